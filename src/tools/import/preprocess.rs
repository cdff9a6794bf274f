//! Obeys the `#` lines of a file, and gives the tokens that are left.

use std::path::PathBuf;
use std::rc::Rc;

use super::evaluate::Evaluator;
use super::macros::Macros;
use super::mudlib::{Mudlib, Source};
use super::tokens::{self, Kind, Token};
use super::{Notes, expressions};
use crate::base::{Set, excerpt, series};

const DEEPEST_INCLUDE: usize = 64;
const MOST_INCLUDES: usize = 2_000;
const MOST_TOKENS: usize = 4_000_000;

/// LPMud 2.4.5 writes a whole room as one of these. Its own definitions move the player by hand,
/// and so hide the exits.
const ROOM_MACROS: [&str; 4] = ["ONE_EXIT", "TWO_EXIT", "THREE_EXIT", "FOUR_EXIT"];

struct Preprocessor<'p, 'm> {
    mudlib: &'p mut Mudlib<'m>,
    notes: &'p mut Notes,
    macros: Macros,
    /// The files that are being read, outermost first.
    open: Vec<Rc<Source>>,
    only_once: Set<PathBuf>,
    includes: usize,
    includes_too_much: bool,
    tokens_read: usize,
    unexpanded: Vec<Token>,
    output: Vec<Token>,
}

/// How far an `#if` has come.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Sought,
    Taken,
    Past,
}

pub(super) fn preprocess(
    mudlib: &mut Mudlib,
    source: &Rc<Source>,
    notes: &mut Notes,
) -> Vec<Token> {
    let mut macros = Macros::default();
    for extra in ["EXTRA_INIT", "EXTRA_LONG"] {
        macros.define(&tokens::read(extra, &source.start, None).0);
    }
    for (name, exits) in ROOM_MACROS.iter().zip(1..) {
        let parameters: String = (0..exits)
            .flat_map(|n| [format!("to{n}, "), format!("way{n}, ")])
            .collect();
        let calls: Vec<String> = (0..exits)
            .map(|n| format!("add_exit(way{n}, to{n});"))
            .collect();
        let body = format!(
            "create() {{ set_short(sh); set_long(lo); set_light(li); {} }} \
             init() {{ EXTRA_INIT }} long(str) {{ EXTRA_LONG }}",
            calls.concat()
        );
        macros.define(
            &tokens::read(
                &format!("{name}({parameters}sh, lo, li) {body}"),
                &source.start,
                None,
            )
            .0,
        );
    }
    let mut preprocessor = Preprocessor {
        mudlib,
        notes,
        macros,
        open: Default::default(),
        only_once: Default::default(),
        includes: Default::default(),
        includes_too_much: Default::default(),
        tokens_read: Default::default(),
        unexpanded: Default::default(),
        output: Default::default(),
    };
    if let Some(header) = preprocessor.mudlib.global_header() {
        // Only its macros are wanted, and its faults are no builder's.
        let notes = std::mem::take(preprocessor.notes);
        preprocessor.file(&header);
        preprocessor.output.clear();
        *preprocessor.notes = notes;
    }
    preprocessor.file(source);
    preprocessor.output
}

impl Preprocessor<'_, '_> {
    fn file(&mut self, source: &Rc<Source>) {
        self.notes.extend(&source.notes);
        self.tokens_read += source.tokens.len();
        self.open.push(source.clone());
        self.name_file();
        let mut branches: Vec<(Branch, &Token)> = Vec::new();
        for line in source.tokens.chunk_by(|_, next| !next.starts_line) {
            let is_live = branches
                .last()
                .is_none_or(|(branch, _)| *branch == Branch::Taken);
            let (name, rest) = match line {
                [mark, name, rest @ ..] if mark.is("#") && name.kind == Kind::Word => (name, rest),
                [mark] if mark.is("#") => continue,
                _ => {
                    self.unexpanded
                        .extend(line.iter().filter(|_| is_live).cloned());
                    continue;
                }
            };
            match (&*name.text, branches.last().map(|(branch, _)| *branch)) {
                ("if" | "ifdef" | "ifndef", _) => branches.push((
                    if is_live {
                        self.test(name, rest)
                    } else {
                        Branch::Past
                    },
                    name,
                )),
                ("elif" | "elseif" | "else", Some(branch)) => {
                    branches.pop();
                    branches.push((
                        if branch == Branch::Sought {
                            self.test(name, rest)
                        } else {
                            Branch::Past
                        },
                        name,
                    ));
                }
                ("endif", Some(_)) => drop(branches.pop()),
                _ if is_live => self.obey(name, rest),
                _ => {}
            }
        }
        for (_, start) in branches {
            self.notes
                .add(&start.at, format!("this `#{}` has no `#endif`", start.text));
        }
        self.flush();
        self.open.pop();
        self.name_file();
    }

    fn name_file(&mut self) {
        let Some(source) = self.open.last() else {
            return;
        };
        let file = self.mudlib.name_of(&source.path);
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        for (name, text) in [("__FILE__", &*file), ("__DIR__", folder)] {
            let name = Token {
                kind: Kind::Word,
                text: name.into(),
                at: source.start.clone(),
                starts_line: false,
                follows_space: true,
            };
            self.macros
                .define(&[name.clone(), name.with(Kind::Text, text)]);
        }
    }

    fn flush(&mut self) {
        let expanded = self
            .macros
            .expand(std::mem::take(&mut self.unexpanded), self.notes);
        self.output.extend(expanded);
    }

    fn obey(&mut self, name: &Token, rest: &[Token]) {
        self.flush();
        match (&*name.text, rest.first()) {
            ("define", Some(first))
                if first.is_any(&ROOM_MACROS)
                    && rest.iter().any(|token| token.is("move_player")) => {}
            ("define", _) if self.macros.define(rest).is_some() => {}
            ("undef", Some(first)) => self.macros.forget(&first.text),
            ("include", Some(_)) => self
                .include(rest)
                .unwrap_or_else(|why| self.notes.add(&name.at, why)),
            ("pragma", Some(first)) if first.is("once") => self
                .only_once
                .extend(self.open.last().map(|file| file.path.clone())),
            ("pragma" | "echo" | "line" | "warn" | "warning", _) => {}
            (other, _) => self.notes.add(
                &name.at,
                format!("this `#{}` line is left out", excerpt(other)),
            ),
        }
    }

    fn test(&mut self, name: &Token, rest: &[Token]) -> Branch {
        let is_defined = rest.first().map(|first| self.macros.has(&first.text));
        let holds = match &*name.text {
            "else" => Some(true),
            "ifdef" => is_defined,
            "ifndef" => is_defined.map(|is_defined| !is_defined),
            _ => self.condition(rest),
        };
        match holds {
            Some(true) => Branch::Taken,
            Some(false) => Branch::Sought,
            None => {
                self.notes.add(
                    &name.at,
                    "this condition cannot be worked out, so all up to its `#endif` is left out",
                );
                Branch::Past
            }
        }
    }

    fn condition(&mut self, mut rest: &[Token]) -> Option<bool> {
        let mut plain = Vec::new();
        while let Some((first, after)) = rest.split_first() {
            let (name, after) = match after {
                [open, name, close, after @ ..]
                    if first.is("defined") && open.is("(") && close.is(")") =>
                {
                    (Some(name), after)
                }
                [name, after @ ..] if first.is("defined") => (Some(name), after),
                _ => (None, after),
            };
            let truth = name.map(|name| {
                first.with(
                    Kind::Number,
                    if self.macros.has(&name.text) {
                        "1"
                    } else {
                        "0"
                    },
                )
            });
            plain.push(truth.unwrap_or_else(|| first.clone()));
            rest = after;
        }
        let mut expanded = self.macros.expand(plain, self.notes);
        for word in expanded.iter_mut().filter(|token| token.kind == Kind::Word) {
            *word = word.with(Kind::Number, "0");
        }
        Evaluator::constant(&expressions::expression(&expanded))
            .truth()
            .ok()
    }

    fn include(&mut self, rest: &[Token]) -> Result<(), String> {
        let (name, is_quoted) = self
            .header_name(rest)
            .ok_or("the name of this header cannot be worked out")?;
        let from = [self.open.len() - 1, 0].map(|nth| &*self.open[nth].path);
        let shown = excerpt(&name);
        let found = self
            .mudlib
            .header(&name, is_quoted, from)
            .map_err(|why| format!("the header {shown} {why}"))?;
        let source = found.ok_or_else(|| format!("the header {shown} is not found"))?;
        if self.only_once.contains(&source.path) {
            return Ok(());
        }
        // A header with a guard may come round once more, and will then be empty.
        let is_guarded = source
            .tokens
            .get(1)
            .is_some_and(|directive| directive.is_any(&["ifndef", "if"]));
        let mut earlier = (0..self.open.len())
            .rev()
            .filter(|&nth| self.open[nth].path == source.path);
        if let Some(latest) = earlier
            .next()
            .filter(|_| !is_guarded || earlier.next().is_some())
        {
            let circle = series(
                self.open[latest..].iter().map(|file| &*file.start.file),
                "and",
            );
            return Err(format!(
                "the circular include of {shown} is refused; the circle is {circle}"
            ));
        }
        self.includes += 1;
        if self.open.len() > DEEPEST_INCLUDE
            || self.includes > MOST_INCLUDES
            || self.tokens_read > MOST_TOKENS
        {
            let is_first = !std::mem::replace(&mut self.includes_too_much, true);
            return if is_first {
                Err(format!(
                    "the header {shown} is refused, with any after it: one room includes too much"
                ))
            } else {
                Ok(())
            };
        }
        self.file(&source);
        Ok(())
    }

    fn header_name(&mut self, rest: &[Token]) -> Option<(String, bool)> {
        let is_plain = rest.first()?.is("<") || rest.first()?.kind == Kind::Text && rest.len() == 1;
        let mut tokens = if is_plain {
            rest.to_vec()
        } else {
            self.macros.expand(rest.to_vec(), self.notes)
        };
        tokens.pop_if(|last| last.is(";"));
        if tokens.first()?.is("<") {
            return Some((
                tokens[1..]
                    .iter()
                    .take_while(|token| !token.is(">"))
                    .map(|token| &*token.text)
                    .collect(),
                false,
            ));
        }
        Some((
            Evaluator::constant(&expressions::expression(&tokens))
                .text()
                .ok()?
                .to_string(),
            true,
        ))
    }
}
