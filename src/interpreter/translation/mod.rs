//! Shows text in the reader's language.
//!
//! A run goes on in the source language, exactly as it would with no translation. Whatever it words is
//! worded once more, aside, for the reader, and that twin is put in its place when it is shown.

mod agreement;
mod terms;

use super::Machine;
use crate::base::{Event, Map, Outcome, fault};
use crate::compile::{Language, Prose, Translation};

#[derive(Clone, Copy, Default)]
pub(crate) struct Voice<'a> {
    language: Option<&'a Language>,
    /// Whether what is being worded or understood is in that language.
    pub(super) is_translating: bool,
    /// False in a phrase, whose values are in the reader's language already.
    pub(super) translates_values: bool,
}

/// What was worded lately, each with its translation.
#[derive(Default)]
pub(crate) struct Twins {
    by_source: Map<String, String>,
    bytes: usize,
}

impl<'a> Voice<'a> {
    pub fn of(language: Option<&'a Language>) -> Voice<'a> {
        Voice { language, ..Voice::default() }
    }

    pub(super) fn for_phrase(self) -> Voice<'a> {
        Voice { translates_values: false, ..self }
    }
}

impl Twins {
    const MOST_BYTES: usize = 8 << 20;

    fn remember(&mut self, source: String, translation: String) {
        let size = |source: &str, translation: &str| 100 + source.len() + translation.len();
        if self.bytes > Self::MOST_BYTES {
            self.by_source.drain(..self.by_source.len().div_ceil(2));
            self.bytes = self.by_source.iter().map(|(source, translation)| size(source, translation)).sum();
        }
        self.bytes += size(&source, &translation);
        self.bytes -= self.by_source.get(&source).map_or(0, |old| size(&source, old));
        self.by_source.insert(source, translation);
    }
}

impl<'a> Machine<'a> {
    /// The language of what is being worded or understood, unless it is the source's.
    #[inline]
    pub fn translating(&self) -> Option<&'a Language> {
        self.voice.language.filter(|_| self.voice.is_translating)
    }

    /// Words and understands in the reader's language. Nothing that is stored may come of it.
    pub fn for_reader<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_translating = self.voice.language.is_some();
        self.with_voice(Voice { is_translating, translates_values: is_translating, ..self.voice }, work)
    }

    #[inline]
    pub fn in_source<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_voice(Voice::of(self.voice.language), work)
    }

    #[inline]
    pub(super) fn with_voice<T>(&mut self, voice: Voice<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.voice, voice);
        let done = work(self);
        self.voice = outer;
        done
    }

    /// Words a text, and keeps its translation for when it is `shown`.
    pub fn twinned(&mut self, word: impl Fn(&mut Self) -> Outcome<String>) -> Outcome<String> {
        if self.voice.language.is_none() || self.voice.is_translating {
            return word(self);
        }
        let before = (self.spent.steps, self.run.last_named);
        let source = self.with_voice(Voice::default(), &word)?;
        let after = (self.spent.steps, self.run.last_named);
        (self.spent.steps, self.run.last_named) = before;
        let translation = self.aside(word);
        (self.spent.steps, self.run.last_named) = after;
        self.host.twins.remember(source.clone(), translation.unwrap_or_else(|| source.clone()));
        Ok(source)
    }

    /// Words something for the reader and leaves no trace in the run. `None` if no language is chosen.
    pub(super) fn aside(&mut self, word: impl FnOnce(&mut Self) -> Outcome<String>) -> Option<String> {
        self.voice.language?;
        let steps = self.spent.steps;
        let worded = self.look(|machine| machine.for_reader(word));
        // Steps decide among alternatives, so the work counts toward another limit.
        self.spent.visits += std::mem::replace(&mut self.spent.steps, steps).saturating_sub(steps) * 25;
        worded.ok()
    }

    /// What the reader gets for a text that has been worded.
    #[inline]
    pub fn shown(&self, text: String) -> String {
        if self.voice.language.is_none() || self.voice.is_translating { text } else { self.twin(&text).unwrap_or(text) }
    }

    pub(super) fn twin(&self, text: &str) -> Option<String> {
        self.host.twins.by_source.get(text).cloned()
    }

    #[inline]
    pub fn word(&mut self, prose: &Prose) -> Outcome<String> {
        match self.voice.language {
            None => self.word_as_written(prose),
            Some(language) => self.word_with(prose, language.prose.get(&prose.span)),
        }
    }

    /// For prose that was compiled from a text of the world.
    pub fn word_saying(&mut self, prose: &Prose, text: &str) -> Outcome<String> {
        self.word_with(prose, self.voice.language.and_then(|language| language.sayings.get(text.trim())))
    }

    #[inline(never)]
    fn word_with(&mut self, prose: &Prose, translation: Option<&Translation>) -> Outcome<String> {
        self.twinned(|machine| match translation.and_then(|translation| machine.word_translation(translation)) {
            Some(text) => Ok(text),
            None => machine.with_voice(Voice::default(), |machine| machine.word_as_written(prose)),
        })
    }

    /// `None`, with a warning, if it fails.
    fn word_translation(&mut self, translation: &Translation) -> Option<String> {
        let (language, events) = (self.translating()?, self.host.events.len());
        let worded = self.word_as_written(&translation.prose);
        // The source line has warned of whatever is unset.
        let is_ours =
            |event: &Event| matches!(event, Event::Warning(warning) if warning.code.as_deref() == Some("translation"));
        let kept: Vec<Event> = self.host.events.drain(events..).filter(is_ours).collect();
        self.host.events.extend(kept);
        match worded {
            Ok(text) => return Some(language.grammar.contracted(&text)),
            Err(fault) => {
                let cause = fault.report(&self.host.sources).text;
                self.warn(
                    "translation",
                    fault!(translation.place => "this translation fails, so its source is shown: {cause}"),
                );
            }
        }
        None
    }
}
