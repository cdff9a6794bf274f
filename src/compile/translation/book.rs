//! The usable entries of one language's PO files.

use super::{Translatable, Use};
use crate::base::{FileId, Map, Outcome, Sources, Span, fold, po};

#[derive(Default)]
pub(crate) struct Book(Map<String, (String, Span)>);

impl Book {
    /// Adds a file's entries over those of the files before it.
    pub fn read(&mut self, sources: &Sources, file: FileId) -> Outcome {
        let (po, places) = po::read(sources, file)?;
        for (entry, place) in po
            .items
            .iter()
            .zip(places)
            .filter(|(entry, _)| !entry.obsolete && !po::is_fuzzy(entry))
        {
            if let Some(text) = po::translation(entry) {
                let key = Book::key(entry.msgctxt.as_deref().unwrap_or_default(), &entry.msgid);
                self.0.insert(key, (text.to_owned(), place));
            }
        }
        Ok(())
    }

    /// A context may be a script's name, and names ignore letter case.
    pub fn key(context: &str, text: &str) -> String {
        po::key(&fold(context), text)
    }

    pub fn get(&self, context: &str, text: &str) -> Option<(&str, Span)> {
        self.0
            .get(&Book::key(context, text))
            .map(|(text, place)| (&**text, *place))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// An entry written by hand may leave out the context, and may give one word of a list. A later
    /// file's wins.
    pub fn find(&self, line: &Translatable) -> Option<(String, Span)> {
        let owner = line.owner_as_context();
        let owner = owner.filter(|_| matches!(line.usage, Use::Prose(..)));
        let of_owner = owner.and_then(|owner| self.get(owner, &line.text));
        let of_line = self.get(&line.context, &line.text);
        let found = [
            self.get("", &line.text),
            of_owner,
            of_line.filter(|_| !line.context.is_empty()),
        ];
        let whole = found
            .into_iter()
            .flatten()
            .max_by_key(|(_, place)| place.file);
        let word_by_word = || {
            let words: Vec<_> = line
                .text
                .split(',')
                .filter_map(|word| self.get("", word))
                .filter(|(text, _)| !text.contains('<'))
                .collect();
            let text = words
                .iter()
                .filter_map(|(text, _)| text.split('|').next())
                .collect::<Vec<_>>()
                .join(",");
            Some((text, words.first()?.1))
        };
        match (whole, &line.usage) {
            (_, Use::Words) => self
                .get(&line.context, &line.text)
                .map(|(text, place)| (text.to_owned(), place))
                .or_else(word_by_word),
            (whole, _) => whole.map(|(text, place)| (text.to_owned(), place)),
        }
    }
}
