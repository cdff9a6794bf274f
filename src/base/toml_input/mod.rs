//! Reads TOML that people write: keys ignore case, and every refusal has its place.

mod orderly;
mod tree;
mod typography;

use std::ops::RangeInclusive;

use super::{
    Duration, Fault, Faults, FileId, Map, Outcome, Sources, Span, bail, excerpt, fault, fold,
    same_name, series,
};
use tree::widen;
pub(crate) use tree::{Node, Raw};
pub(crate) use typography::straighten;
#[cfg(feature = "tools")]
pub(crate) use typography::{Replacement, replacements};

/// A value in a TOML file.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    file: FileId,
    value: &'a Node<'a>,
    /// The key that it stands under, or that its array does.
    pub key: &'a str,
    pub key_span: Span,
}

/// The keys of a table that have not been taken yet.
pub(crate) struct Fields<'a> {
    span: Span,
    untaken: Vec<Item<'a>>,
    known: Vec<&'static str>,
}

pub(crate) fn parse<'a>(
    sources: &'a Sources,
    file: FileId,
    faults: &mut Faults,
) -> Option<Node<'a>> {
    if let Some(document) = orderly::read(sources.file(file)) {
        return Some(document);
    }
    let (document, errors) = Node::recover(sources.file(file));
    if errors.is_empty() {
        return Some(document);
    }
    let mut last_line = 0;
    for error in errors.into_iter().take(100_000) {
        let span = file.span(error.span().unwrap_or_default());
        // One slip often confuses the rest of its line.
        if std::mem::replace(&mut last_line, sources.line(span).0) != last_line {
            let line = &sources.file(file)[sources.line(span).1];
            faults.push(explain(error.message(), sources.text(span), line).at(span));
        }
    }
    None
}

fn explain(message: &str, found: &str, line: &str) -> Fault {
    if message.starts_with("duplicate key") {
        fault!(
            "`{}` is a duplicate: it is given twice", excerpt(found);
            "an id or a key may be given only once"
        )
    } else if found.starts_with("```") {
        fault!(
            "this is a Markdown fence, which is not part of TOML";
            "remove the lines that start with ```"
        )
    } else if message.contains("recursion") {
        fault!(
            "this is past the limit of TOML: more than 80 levels of brackets or dotted keys";
            "keep it flatter"
        )
    } else if message.contains("expected `\"`") && line.contains(['“', '”']) {
        fault!(
            "this text has a straight quote at one end and a curly one at the other";
            "write \" at both ends"
        )
    } else if message.contains("must be quoted") {
        fault!("text needs quotes around it"; "write \"{}\"", excerpt(found))
    } else {
        fault!("this is not valid TOML: {message}")
    }
}

impl<'a> Item<'a> {
    pub fn new(file: FileId, value: &'a Node<'a>) -> Item<'a> {
        Item {
            file,
            value,
            key: "the file",
            key_span: file.span(widen(&value.span)),
        }
    }

    pub fn span(self) -> Span {
        self.file.span(widen(&self.value.span))
    }

    pub fn raw(self) -> &'a Raw<'a> {
        &self.value.raw
    }

    pub fn text(self) -> Outcome<&'a str> {
        self.raw()
            .as_text()
            .ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn truth(self) -> Outcome<bool> {
        match self.raw() {
            Raw::Truth(truth) => Ok(*truth),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn whole(self, range: RangeInclusive<i64>) -> Outcome<i64> {
        let is_exact = |real: f64| real.fract() == 0.0 && real.abs() < super::MAX_WHOLE as f64;
        let whole = match *self.raw() {
            Raw::Whole(whole) => whole,
            Raw::Real(real) if is_exact(real) => Some(real as i64),
            _ => None,
        };
        whole.filter(|whole| range.contains(whole)).ok_or_else(|| {
            match (*range.start(), *range.end()) {
                (i64::MIN, i64::MAX) => self.must_be("a whole number"),
                (least, i64::MAX) => self.must_be(&format!("a whole number, {least} or more")),
                (least, most) => self.must_be(&format!("a whole number from {least} to {most}")),
            }
        })
    }

    pub fn duration(self) -> Outcome<Duration> {
        let text = self
            .raw()
            .as_text()
            .ok_or_else(|| self.must_be("a span of time in quotes, such as \"5 years\""))?;
        text.parse().map_err(|fault: Fault| fault.at(self.span()))
    }

    pub fn items(self) -> Outcome<impl Iterator<Item = Item<'a>>> {
        let Raw::List(array) = self.raw() else {
            return Err(self.must_be("a list in [ ]"));
        };
        Ok(array.iter().map(move |value| Item { value, ..self }))
    }

    /// A table's entries as written, even if two keys differ only in case.
    pub fn exact_entries(self) -> Outcome<impl Iterator<Item = Item<'a>>> {
        let Raw::Table(table) = self.raw() else {
            return Err(self.must_be("a table"));
        };
        let file = self.file;
        Ok(table.iter().map(move |entry| Item {
            file,
            value: &entry.value,
            key: &entry.key,
            key_span: file.span(widen(&entry.key_span)),
        }))
    }

    /// One entry of a table, whatever its letter case.
    pub fn get(self, key: &str) -> Option<Item<'a>> {
        self.exact_entries()
            .ok()?
            .find(|entry| same_name(entry.key, key))
    }

    /// What stands under a key or at a position from 0, or else the whole.
    pub fn part(self, step: &str) -> Item<'a> {
        self.get(step)
            .or_else(|| self.items().ok()?.nth(step.parse().ok()?))
            .unwrap_or(self)
    }

    pub fn entries(self) -> Outcome<Vec<Item<'a>>> {
        let entries: Vec<Item> = self.exact_entries()?.collect();
        // Keys in lower case are already known to differ.
        if entries.iter().any(|entry| fold(entry.key) != entry.key) {
            let mut seen = Map::default();
            for entry in &entries {
                if let Some(first) = seen.insert(fold(entry.key), entry.key_span) {
                    let twice = fault!(
                        entry.key_span =>
                        "`{}` is a duplicate: it is given twice", excerpt(entry.key);
                        "keys ignore letter case"
                    );
                    return Err(twice.related("it is first given here", first));
                }
            }
        }
        Ok(entries)
    }

    pub fn fields(self) -> Outcome<Fields<'a>> {
        Ok(Fields {
            span: self.span(),
            untaken: self.entries()?,
            known: Vec::new(),
        })
    }

    pub fn must_be(self, what: &str) -> Fault {
        let fault = fault!(self.span() => "`{}` must be {what}", excerpt(self.key));
        let quoted = self
            .raw()
            .as_text()
            .and_then(|text| text.trim().parse::<i64>().ok());
        match quoted.filter(|_| what.contains("number")) {
            Some(number) => fault.hint(format!("write {number} without quotes")),
            None => fault,
        }
    }
}

impl<'a> Fields<'a> {
    pub fn take(&mut self, key: &'static str) -> Option<Item<'a>> {
        self.known.push(key);
        let position = self
            .untaken
            .iter()
            .position(|item| same_name(item.key, key))?;
        Some(self.untaken.remove(position))
    }

    pub fn need(&mut self, key: &'static str) -> Outcome<Item<'a>> {
        self.take(key).ok_or_else(|| {
            let slip = self
                .untaken
                .iter()
                .find(|item| super::nearest(item.key, [key]).is_some());
            match slip {
                Some(slip) => {
                    fault!(
                        slip.key_span =>
                        "`{}` is not a setting here", excerpt(slip.key);
                        "did you mean `{key}`?"
                    )
                }
                None => fault!(self.span => "`{key}` is missing here"),
            }
        })
    }

    pub fn whole_or(
        &mut self,
        key: &'static str,
        range: RangeInclusive<i64>,
        default: i64,
    ) -> Outcome<i64> {
        self.take(key).map_or(Ok(default), |item| item.whole(range))
    }

    /// The items of a list that may be left out.
    pub fn list(&mut self, key: &'static str) -> Outcome<Vec<Item<'a>>> {
        self.take(key)
            .map_or(Ok(Vec::new()), |list| Ok(list.items()?.collect()))
    }

    /// The entries of a table that may be left out.
    pub fn table(&mut self, key: &'static str) -> Outcome<Vec<Item<'a>>> {
        self.take(key).map_or(Ok(Vec::new()), Item::entries)
    }

    pub fn texts(&mut self, key: &'static str) -> Outcome<Vec<String>> {
        self.list(key)?
            .into_iter()
            .map(|item| item.text().map(str::to_owned))
            .collect()
    }

    /// Refuses any key that nobody took.
    pub fn finish(&self) -> Outcome {
        let Some(stray) = self.untaken.first() else {
            return Ok(());
        };
        if let Some(near) = super::nearest(stray.key, &self.known) {
            bail!(
                stray.key_span =>
                "`{}` is not a setting here", excerpt(stray.key);
                "did you mean `{near}`?"
            );
        }
        bail!(stray.key_span => "`{}` is not a setting here", excerpt(stray.key);
            "the settings here are {}", series(&self.known, "and"))
    }
}
