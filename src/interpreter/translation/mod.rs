//! Shows text in the reader's language.
//!
//! A run goes on in the source language, exactly as it would with no translation. Whatever it renders is
//! rendered once more, aside, for the reader, and that translation is put in its place when it is shown.

mod agreement;
mod terms;

use super::Machine;
use crate::base::{Event, Map, Outcome, fault};
use crate::compile::{Language, Prose, Translation};

#[derive(Clone, Copy, Default)]
pub(crate) struct LanguageMode<'a> {
    language: Option<&'a Language>,
    /// Whether what is being rendered or understood is in that language.
    pub(super) is_translating: bool,
    /// False in a phrase, whose values are in the reader's language already.
    pub(super) translates_values: bool,
}

/// What was rendered lately, each with its translation.
#[derive(Default)]
pub(crate) struct RecentTranslations {
    by_source: Map<String, String>,
    bytes: usize,
}

impl<'a> LanguageMode<'a> {
    pub fn of(language: Option<&'a Language>) -> LanguageMode<'a> {
        LanguageMode {
            language,
            ..LanguageMode::default()
        }
    }

    pub(super) fn for_phrase(self) -> LanguageMode<'a> {
        LanguageMode {
            translates_values: false,
            ..self
        }
    }
}

impl RecentTranslations {
    const MOST_BYTES: usize = 8 << 20;

    fn remember(&mut self, source: String, translation: String) {
        let size = |source: &str, translation: &str| 100 + source.len() + translation.len();
        if self.bytes > Self::MOST_BYTES {
            self.by_source.drain(..self.by_source.len().div_ceil(2));
            self.bytes = self
                .by_source
                .iter()
                .map(|(source, translation)| size(source, translation))
                .sum();
        }
        self.bytes += size(&source, &translation);
        self.bytes -= self
            .by_source
            .get(&source)
            .map_or(0, |old| size(&source, old));
        self.by_source.insert(source, translation);
    }
}

impl<'a> Machine<'a> {
    /// The language of what is being rendered or understood, unless it is the source's.
    #[inline]
    pub fn translating(&self) -> Option<&'a Language> {
        self.language_mode
            .language
            .filter(|_| self.language_mode.is_translating)
    }

    /// Renders and understands in the reader's language. Nothing that is stored may come of it.
    pub fn for_reader<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let is_translating = self.language_mode.language.is_some();
        self.with_language_mode(
            LanguageMode {
                is_translating,
                translates_values: is_translating,
                ..self.language_mode
            },
            work,
        )
    }

    #[inline]
    pub fn in_source<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.with_language_mode(LanguageMode::of(self.language_mode.language), work)
    }

    #[inline]
    pub(super) fn with_language_mode<T>(
        &mut self,
        language_mode: LanguageMode<'a>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.language_mode, language_mode);
        let done = work(self);
        self.language_mode = outer;
        done
    }

    /// Renders a text, and keeps its translation for when it is `shown`.
    pub fn render_in_both_languages(
        &mut self,
        render: impl Fn(&mut Self) -> Outcome<String>,
    ) -> Outcome<String> {
        if self.language_mode.language.is_none() || self.language_mode.is_translating {
            return render(self);
        }
        let before = (self.spent.steps, self.run.last_named);
        let source = self.with_language_mode(LanguageMode::default(), &render)?;
        let after = (self.spent.steps, self.run.last_named);
        (self.spent.steps, self.run.last_named) = before;
        let translation = self.aside(render);
        (self.spent.steps, self.run.last_named) = after;
        self.host.recent_translations.remember(
            source.clone(),
            translation.unwrap_or_else(|| source.clone()),
        );
        Ok(source)
    }

    /// Renders something for the reader and leaves no trace in the run. `None` if no language is chosen.
    pub(super) fn aside(
        &mut self,
        render: impl FnOnce(&mut Self) -> Outcome<String>,
    ) -> Option<String> {
        self.language_mode.language?;
        let steps = self.spent.steps;
        let rendered = self.look(|machine| machine.for_reader(render));
        // Steps decide among alternatives, so the work counts toward another limit.
        self.spent.visits +=
            std::mem::replace(&mut self.spent.steps, steps).saturating_sub(steps) * 25;
        rendered.ok()
    }

    /// What the reader gets for a text that has been rendered.
    #[inline]
    pub fn shown(&self, text: String) -> String {
        if self.language_mode.language.is_none() || self.language_mode.is_translating {
            text
        } else {
            self.recent_translation(&text).unwrap_or(text)
        }
    }

    pub(super) fn recent_translation(&self, text: &str) -> Option<String> {
        self.host.recent_translations.by_source.get(text).cloned()
    }

    #[inline]
    pub fn render(&mut self, prose: &Prose) -> Outcome<String> {
        match self.language_mode.language {
            None => self.render_as_written(prose),
            Some(language) => self.render_with(prose, language.prose.get(&prose.span)),
        }
    }

    /// For prose that was compiled from a text of the world.
    pub fn render_saying(&mut self, prose: &Prose, text: &str) -> Outcome<String> {
        self.render_with(
            prose,
            self.language_mode
                .language
                .and_then(|language| language.sayings.get(text.trim())),
        )
    }

    #[inline(never)]
    fn render_with(&mut self, prose: &Prose, translation: Option<&Translation>) -> Outcome<String> {
        self.render_in_both_languages(|machine| {
            match translation.and_then(|translation| machine.render_translation(translation)) {
                Some(text) => Ok(text),
                None => machine.with_language_mode(LanguageMode::default(), |machine| {
                    machine.render_as_written(prose)
                }),
            }
        })
    }

    /// `None`, with a warning, if it fails.
    fn render_translation(&mut self, translation: &Translation) -> Option<String> {
        let (language, events) = (self.translating()?, self.host.events.len());
        let rendered = self.render_as_written(&translation.prose);
        // The source line has warned of whatever is unset.
        let is_ours = |event: &Event| matches!(event, Event::Warning(warning) if warning.code.as_deref() == Some("translation"));
        let kept: Vec<Event> = self.host.events.drain(events..).filter(is_ours).collect();
        self.host.events.extend(kept);
        match rendered {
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
