//! Reads TOML that is laid out as a save is, straight from the parser's events.
//!
//! The `toml` crate holds every token and event of a file at once, and a hash table for each table.
//! This takes a few lines at a time, and only ever adds to the end of the tree. It gives up on a
//! fault, a date, a dotted key, or a header that goes back to an earlier table. Those are left to
//! the crate.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;
use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{Event, EventKind, RecursionGuard, ValidateWhitespace, parse_document};
use toml_parser::{ParseError, Source};

use super::tree::{Entry, Node, Raw, narrow};
use crate::base::Set;

/// Few enough to stay in the processor's cache.
const TOKENS_AT_A_TIME: usize = 1024;
/// The most brackets around a value, or keys in a header. The crate allows more.
const DEEPEST: usize = 40;

type Key<'a> = (Cow<'a, str>, Range<u32>);

struct Reader<'a> {
    source: Source<'a>,
    /// The events of the present lines that are still to be read, last first.
    events: Vec<Event>,
    root: Vec<Entry<'a>>,
    /// The first keys of the headers so far.
    sections: Set<Cow<'a, str>>,
    /// How many keys the last header had. They lead to the last entry of each table.
    depth: usize,
    /// The entries since that header.
    body: Vec<Entry<'a>>,
}

pub(super) fn read(text: &str) -> Option<Node<'_>> {
    let mut reader = Reader {
        source: Source::new(text),
        events: Vec::new(),
        root: Vec::new(),
        sections: Set::default(),
        depth: 0,
        body: Vec::new(),
    };
    let mut tokens = Vec::new();
    let mut open_brackets = 0_usize;
    for token in reader.source.lex() {
        tokens.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => open_brackets += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                open_brackets = open_brackets.checked_sub(1)?;
            }
            TokenKind::Newline if open_brackets == 0 && tokens.len() >= TOKENS_AT_A_TIME => {
                reader.lines(&tokens)?;
                tokens.clear();
            }
            _ => {}
        }
    }
    reader.lines(&tokens)?;
    reader.end_body()?;
    let document = Node {
        span: 0..0,
        raw: Raw::Table(reader.root),
    };
    (!may_repeat_a_key(&document, &mut Vec::new())).then_some(document)
}

impl<'a> Reader<'a> {
    fn lines(&mut self, tokens: &[Token]) -> Option<()> {
        self.parse(tokens)?;
        while let Some(event) = self.events.pop() {
            match event.kind() {
                EventKind::StdTableOpen | EventKind::ArrayTableOpen => self.header(event)?,
                _ => {
                    let entry = self.entry(event)?;
                    self.body.push(entry);
                }
            }
        }
        Some(())
    }

    fn parse(&mut self, tokens: &[Token]) -> Option<()> {
        let mut keep = |event: Event| match event.kind() {
            EventKind::Whitespace | EventKind::Comment | EventKind::Newline => {}
            EventKind::ValueSep => {}
            _ => self.events.push(event),
        };
        let mut validated = ValidateWhitespace::new(&mut keep, self.source);
        let mut guarded = RecursionGuard::new(&mut validated, DEEPEST as u32);
        let mut error: Option<ParseError> = None;
        parse_document(tokens, &mut guarded, &mut error);
        self.events.reverse();
        error.is_none().then_some(())
    }

    fn header(&mut self, open: Event) -> Option<()> {
        self.end_body()?;
        let mut path = Vec::new();
        let close = loop {
            let event = self.events.pop()?;
            match event.kind() {
                EventKind::KeySep => {}
                EventKind::StdTableClose | EventKind::ArrayTableClose => break event,
                _ if path.len() == DEEPEST => return None,
                _ => path.push(self.key(event)?),
            }
        };
        let mut still_open = std::mem::replace(&mut self.depth, path.len());
        let (section, _) = path.first()?;
        // The repeated key would be found at the end, with all the work wasted.
        if !ends_with(&self.root, section) && !self.sections.insert(section.clone()) {
            return None;
        }
        let last_key = path.pop()?;
        let mut table = &mut self.root;
        for (key, key_span) in path {
            if still_open > 0 && ends_with(table, &key) {
                still_open -= 1;
            } else {
                still_open = 0;
                let value = empty_table(key_span.clone());
                table.push(entry((key, key_span), value));
            }
            table = last_table(table)?;
        }
        let span = between(open, close);
        let new = empty_table(span.clone());
        if open.kind() == EventKind::StdTableOpen {
            table.push(entry(last_key, new));
        } else if still_open > 0 && ends_with(table, &last_key.0) {
            let Raw::List(tables) = &mut table.last_mut()?.value.raw else {
                return None;
            };
            tables.push(new);
        } else {
            let raw = Raw::List(vec![new]);
            table.push(entry(last_key, Node { span, raw }));
        }
        Some(())
    }

    fn end_body(&mut self) -> Option<()> {
        let mut table = &mut self.root;
        for _ in 0..self.depth {
            table = last_table(table)?;
        }
        table.reserve_exact(self.body.len());
        table.append(&mut self.body);
        Some(())
    }

    fn entry(&mut self, first: Event) -> Option<Entry<'a>> {
        let key = self.key(first)?;
        self.events
            .pop_if(|event| event.kind() == EventKind::KeyValSep)?;
        let next = self.events.pop()?;
        Some(entry(key, self.value(next)?))
    }

    fn key(&self, event: Event) -> Option<Key<'a>> {
        if event.kind() != EventKind::SimpleKey {
            return None;
        }
        let mut key = Cow::Borrowed("");
        let mut error: Option<ParseError> = None;
        self.source.get(event)?.decode_key(&mut key, &mut error);
        error.is_none().then_some((key, between(event, event)))
    }

    fn value(&mut self, first: Event) -> Option<Node<'a>> {
        let mut last = first;
        let raw = match first.kind() {
            EventKind::Scalar => self.scalar(first)?,
            EventKind::ArrayOpen => {
                let mut items = Vec::new();
                last = self.events.pop()?;
                while last.kind() != EventKind::ArrayClose {
                    items.push(self.value(last)?);
                    last = self.events.pop()?;
                }
                Raw::List(items)
            }
            EventKind::InlineTableOpen => {
                let mut entries = Vec::new();
                last = self.events.pop()?;
                while last.kind() != EventKind::InlineTableClose {
                    entries.push(self.entry(last)?);
                    last = self.events.pop()?;
                }
                Raw::Table(entries)
            }
            _ => return None,
        };
        let span = between(first, last);
        Some(Node { span, raw })
    }

    fn scalar(&self, event: Event) -> Option<Raw<'a>> {
        let mut text = Cow::Borrowed("");
        let mut error: Option<ParseError> = None;
        let raw = match self.source.get(event)?.decode_scalar(&mut text, &mut error) {
            ScalarKind::String => Raw::Text(text),
            ScalarKind::Integer(radix) => Raw::whole(&text, radix.value()),
            ScalarKind::Float => Raw::real(&text),
            ScalarKind::Boolean(truth) => Raw::Truth(truth),
            ScalarKind::DateTime => return None,
        };
        error.is_none().then_some(raw)
    }
}

fn between(first: Event, last: Event) -> Range<u32> {
    narrow(first.span().start()..last.span().end())
}

fn entry<'a>((key, key_span): Key<'a>, value: Node<'a>) -> Entry<'a> {
    Entry {
        key,
        key_span,
        value,
    }
}

fn empty_table<'a>(span: Range<u32>) -> Node<'a> {
    let raw = Raw::Table(Vec::new());
    Node { span, raw }
}

fn ends_with(table: &[Entry], key: &str) -> bool {
    table.last().is_some_and(|last| last.key == key)
}

/// The table under the last key, or the last of the tables there.
fn last_table<'t, 'a>(table: &'t mut [Entry<'a>]) -> Option<&'t mut Vec<Entry<'a>>> {
    let raw = match &mut table.last_mut()?.value.raw {
        Raw::List(tables) => &mut tables.last_mut()?.raw,
        other => other,
    };
    match raw {
        Raw::Table(entries) => Some(entries),
        _ => None,
    }
}

/// Sorting reads memory in order, which a hash table of every id would not.
fn may_repeat_a_key(node: &Node, hashes: &mut Vec<u64>) -> bool {
    match &node.raw {
        Raw::List(items) => items.iter().any(|item| may_repeat_a_key(item, hashes)),
        Raw::Table(entries) => {
            hashes.clear();
            for entry in entries {
                hashes.push(FxBuildHasher.hash_one(&entry.key));
            }
            hashes.sort_unstable();
            hashes.dedup();
            let mut values = entries.iter().map(|entry| &entry.value);
            hashes.len() < entries.len() || values.any(|value| may_repeat_a_key(value, hashes))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const LINES: &[&str] = &[
        "[a]",
        "[b]",
        "[a.b]",
        "[ a . 'c' ]",
        "[a.b.c]",
        "[b.b]",
        "[[a]]",
        "[[a.b]]",
        "[[a.b.c]]",
        "[]",
        "[a.]",
        "[a] b = 1",
        "a = 1",
        "b = [{ c = 0x1f }]",
        "b = {}",
        "\"\\u0062\" = -1_0.5e3",
        "c = [\n  true, # Why.\n  [],\n]",
        "c = '''\n[a]\n'''",
        "d = 99999999999999999999",
        "d = { a = \"\\n\", b = [1] }",
        "d = { a = 1, a = 2 }",
        "d = [1 2]",
        "d = [,]",
        "d = [",
        "d = 1979-13-27",
        "d = word",
        "d =",
        "a.b = 1",
        "= 1",
        "# \u{1}",
        "",
    ];

    #[test]
    fn a_long_save_is_read_as_the_crate_reads_it() {
        let mut text = String::from("format = 2\n");
        for number in 0..500 {
            text += &format!("[rat.r{number}]\nkin = [\n  'a',\n  {{ b = {number} }},\n]\n");
        }
        text += "[engine]\n[engine.run]\n[[engine.run.frames]]\n[[engine.run.frames]]\na = 1\n";
        assert_eq!(read(&text), Some(Node::recover(&text).0));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn it_agrees_with_the_crate_or_gives_up(
            lines in prop::collection::vec(prop::sample::select(LINES), 0..6)
        ) {
            let text = lines.join("\n");
            if let Some(document) = read(&text) {
                prop_assert_eq!((document, Vec::new()), Node::recover(&text));
            }
        }
    }
}
