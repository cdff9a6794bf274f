//! Shows text in the reader's language.
//!
//! A run goes on in the source language, exactly as it would with no translation. Whatever it
//! renders is rendered once more, aside, for the reader, and that translation is put in its place
//! when it is shown.

pub(crate) mod agreement;
pub(crate) mod terms;

use super::Machine;
use crate::base::{Event, Map, Outcome, fault};
use crate::compile::{Language, Prose, Translation};
use crate::interpreter::prose;
use crate::interpreter::spacing::Spacing;

#[derive(Clone, Copy, Default)]
pub(crate) struct LanguageMode<'a> {
    language: Option<&'a Language>,
    /// Whether what is being rendered or understood is in that language.
    pub(super) is_translating: bool,
    /// False in a phrase, whose values are in the reader's language already.
    pub(super) translates_values: bool,
    /// The grammatical case that has been asked for, by its position among the language's.
    pub(super) case: usize,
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

/// The language of what is being rendered or understood, unless it is the source's.
#[inline]
pub(crate) fn translating<'a>(machine: &Machine<'a>) -> Option<&'a Language> {
    machine
        .language_mode
        .language
        .filter(|_| machine.language_mode.is_translating)
}

/// Renders and understands in the reader's language. Nothing that is stored may come of it.
pub(crate) fn for_reader<'a, T>(
    machine: &mut Machine<'a>,
    work: impl FnOnce(&mut Machine<'a>) -> T,
) -> T {
    let is_translating = machine.language_mode.language.is_some();
    with_language_mode(
        machine,
        LanguageMode {
            is_translating,
            translates_values: is_translating,
            ..machine.language_mode
        },
        work,
    )
}

pub(crate) fn in_case<'a, T>(
    machine: &mut Machine<'a>,
    case: usize,
    work: impl FnOnce(&mut Machine<'a>) -> T,
) -> T {
    let mode = LanguageMode {
        case,
        ..machine.language_mode
    };
    with_language_mode(machine, mode, work)
}

#[inline]
pub(crate) fn in_source<'a, T>(
    machine: &mut Machine<'a>,
    work: impl FnOnce(&mut Machine<'a>) -> T,
) -> T {
    with_language_mode(
        machine,
        LanguageMode::of(machine.language_mode.language),
        work,
    )
}

#[inline]
pub(super) fn with_language_mode<'a, T>(
    machine: &mut Machine<'a>,
    language_mode: LanguageMode<'a>,
    work: impl FnOnce(&mut Machine<'a>) -> T,
) -> T {
    let outer = std::mem::replace(&mut machine.language_mode, language_mode);
    let done = work(machine);
    machine.language_mode = outer;
    done
}

/// Renders a text, and keeps its translation for when it is `shown`.
pub(crate) fn render_in_both_languages<'a>(
    machine: &mut Machine<'a>,
    render: impl Fn(&mut Machine<'a>) -> Outcome<String>,
) -> Outcome<String> {
    if machine.language_mode.language.is_none() || machine.language_mode.is_translating {
        return render(machine);
    }
    let before = (machine.budget.steps, machine.run.last_named);
    let source = with_language_mode(machine, LanguageMode::default(), &render)?;
    let after = (machine.budget.steps, machine.run.last_named);
    (machine.budget.steps, machine.run.last_named) = before;
    let translation = aside(machine, render);
    (machine.budget.steps, machine.run.last_named) = after;
    machine.host.recent_translations.remember(
        source.clone(),
        translation.unwrap_or_else(|| source.clone()),
    );
    Ok(source)
}

/// Renders something for the reader and leaves no trace in the run. `None` if no language is
/// chosen.
pub(super) fn aside<'a>(
    machine: &mut Machine<'a>,
    render: impl FnOnce(&mut Machine<'a>) -> Outcome<String>,
) -> Option<String> {
    machine.language_mode.language?;
    let steps = machine.budget.steps;
    let rendered = machine.look(|machine| for_reader(machine, render));
    // Steps decide among alternatives, so the work counts toward another limit.
    machine.budget.visits +=
        std::mem::replace(&mut machine.budget.steps, steps).saturating_sub(steps) * 25;
    rendered.ok()
}

/// What the reader gets for a text that has been rendered.
#[inline]
pub(crate) fn shown(machine: &Machine, text: String) -> String {
    if machine.language_mode.language.is_none() || machine.language_mode.is_translating {
        text
    } else {
        recent_translation(machine, &text).unwrap_or(text)
    }
}

pub(crate) fn recent_translation(machine: &Machine, text: &str) -> Option<String> {
    machine
        .host
        .recent_translations
        .by_source
        .get(text)
        .cloned()
}

/// Renders prose that is to be shown.
#[inline]
pub(crate) fn render(machine: &mut Machine, prose: &Prose) -> Outcome<String> {
    render_spaced(machine, prose, Spacing::Tidy)
}

#[inline]
pub(super) fn render_spaced(
    machine: &mut Machine,
    prose: &Prose,
    spacing: Spacing,
) -> Outcome<String> {
    match machine.language_mode.language {
        None => prose::render_as_written(machine, prose, spacing),
        Some(language) => render_with(machine, prose, language.prose.get(&prose.span), spacing),
    }
}

/// For prose that was compiled from a text of the world.
pub(crate) fn render_saying(machine: &mut Machine, prose: &Prose, text: &str) -> Outcome<String> {
    render_with(
        machine,
        prose,
        machine
            .language_mode
            .language
            .and_then(|language| language.sayings.get(text.trim())),
        Spacing::Tidy,
    )
}

#[inline(never)]
fn render_with(
    machine: &mut Machine,
    prose: &Prose,
    translation: Option<&Translation>,
    spacing: Spacing,
) -> Outcome<String> {
    render_in_both_languages(machine, |machine| {
        match translation.and_then(|translation| render_translation(machine, translation, spacing))
        {
            Some(text) => Ok(text),
            None => with_language_mode(machine, LanguageMode::default(), |machine| {
                prose::render_as_written(machine, prose, spacing)
            }),
        }
    })
}

/// `None`, with a warning, if it fails.
fn render_translation(
    machine: &mut Machine,
    translation: &Translation,
    spacing: Spacing,
) -> Option<String> {
    let language = translating(machine)?;
    let events = machine.host.events.len();
    let rendered = prose::render_as_written(machine, &translation.prose, spacing);
    // The source line has warned of whatever is unset.
    let is_ours = |event: &Event| matches!(event, Event::Warning(warning) if warning.code.as_deref() == Some("translation"));
    let kept: Vec<Event> = machine
        .host
        .events
        .drain(events..)
        .filter(is_ours)
        .collect();
    machine.host.events.extend(kept);
    match rendered {
        Ok(text) => return Some(language.grammar.contracted(&text)),
        Err(fault) => {
            let cause = fault.report(&machine.host.sources).text;
            machine.warn(
                "translation",
                fault!(
                    translation.place =>
                    "this translation fails, so its source is shown: {cause}"
                ),
            );
        }
    }
    None
}
