//! Finds what a save from one version of a game could hold that the next cannot resolve.
//!
//! The report is itself a script: comments that say what is lost, each followed by the line that
//! mends it.

mod clashes;
mod memories;
mod names;
mod questions;

use crate::base::{Diagnostic, Event, Set, Span, Text, nearest};
use crate::compile::Program;
use crate::engine::{File, Game, Options, Playthrough};
use crate::syntax::{is_name, plain_code};
use names::{Category, Inventory};

/// One thing that an update would lose.
pub(crate) struct Loss {
    pub what: String,
    pub mend: Option<String>,
}

pub(crate) struct Comparison {
    pub losses: Vec<Loss>,
    /// What saves keep only by a guess, which the writer should check.
    pub guesses: Vec<String>,
}

pub(crate) fn compare(old: &Game, new: &Game) -> Comparison {
    let before = Inventory::of(old);
    let after = Inventory::of(new);
    let mut losses = Vec::new();
    let mut mended = Set::<Text>::default();
    let mut renames = new.renames_since(old);
    for category in Category::ALL {
        for name in before.saved(category) {
            renames.hold(category.namespace(), name);
        }
    }
    for category in Category::ALL {
        let renamed = |name: &Text| Text::from(renames.of(category.namespace(), name));
        let is_lost = |name: &Text| {
            let now = renamed(name);
            !after.knows(category, &now)
                && !is_accepted(old, new, &now)
                && !is_accepted(old, new, name)
        };
        let lost: Vec<_> = before
            .held(category)
            .filter(|(name, _)| is_lost(name))
            .collect();
        let targets: Set<Text> = before
            .held(category)
            .map(|(name, _)| renamed(name))
            .collect();
        let mut fresh: Vec<&Text> = after
            .known(category)
            .filter(|name| !before.knows(category, name) && !targets.contains(*name))
            .collect();
        let is_only_one = lost.len() == 1 && fresh.len() == 1;
        for (name, span) in lost {
            let now = &*renamed(name);
            let place = span
                .map(|span| format!("{}: ", old.program().sources.place(span)))
                .unwrap_or_default();
            let what = format!(
                "{place}the {} `{name}` is gone{}",
                category.word(),
                if now == &**name {
                    String::new()
                } else {
                    format!(", and so is `{now}`, its new name")
                }
            );
            let heir = if is_only_one {
                Some(0)
            } else {
                heir(category, name, (old.program(), new.program()), &fresh)
            };
            let (what, mend) = match heir.map(|heir| fresh.remove(heir)) {
                Some(heir) => (
                    format!(
                        "{what}. If this guess is wrong, name the right one or write `retired {}`.",
                        word(now)
                    ),
                    renamed_line(now, heir),
                ),
                None => (
                    format!(
                        "{what}. If it has a new name, write `renamed {} to NEW` instead.",
                        word(now)
                    ),
                    format!("retired {}", word(now)),
                ),
            };
            losses.push(Loss {
                what,
                mend: mended.insert(now.into()).then_some(mend),
            });
        }
    }
    losses.extend(clashes::losses(&before, &renames, |name| {
        is_accepted(old, new, name)
    }));
    losses.extend(questions::losses(old, new, &renames));
    let memories = memories::compare(old, new, &renames);
    losses.extend(memories.losses);
    losses.extend(lost_shelf(old, new));
    Comparison {
        losses,
        guesses: memories.guesses,
    }
}

/// The names whose loss the update accepts.
pub(crate) fn newly_retired(old: &Game, new: &Game) -> Vec<String> {
    let program = new.program();
    let names = program.symbols.retired.keys();
    let names = names.map(|&name| program.names.text(name));
    let accepted = names.filter(|name| is_accepted(old, new, name));
    accepted.map(|name| word(name)).collect()
}

/// A published page finds its players' saves by the game's id, or else its title and author.
fn lost_shelf(old: &Game, new: &Game) -> Option<Loss> {
    let [before, after] = [old, new].map(|game| game.program().settings.title_page.shelf());
    let id = before.filter(|before| Some(before) != after.as_ref())?;
    let id = toml_writer::TomlStringBuilder::new(&id).as_basic();
    Some(Loss {
        what: format!(
            "a published page would no longer find its saves. Under [game] in thorp.toml, write id = {}",
            toml_writer::ToTomlValue::to_toml_value(&id)
        ),
        mend: None,
    })
}

/// A line that the old game had too was written for some earlier loss, so this one needs another.
fn is_accepted(old: &Game, new: &Game, name: &str) -> bool {
    new.program().times_retired(name) > old.program().times_retired(name)
}

/// What opening a real save in the new version refuses or warns of.
pub(crate) fn try_save(old: &Game, new: &Game, save: File) -> Vec<Loss> {
    let reports: Vec<Diagnostic> = match Playthrough::open(
        new,
        Options {
            world: Some(save),
            ..Options::default()
        },
    ) {
        Ok(play) => play
            .pending_events()
            .iter()
            .filter_map(|event| {
                if let Event::Warning(warning) = event {
                    Some((**warning).clone())
                } else {
                    None
                }
            })
            .collect(),
        Err(refusal) => refusal.diagnostics,
    };
    let is_loss = |report: &Diagnostic| {
        let dropped = report
            .text
            .split('`')
            .nth(1)
            .filter(|_| matches!(report.code.as_deref(), Some("run-dropped" | "memory-lost")));
        !dropped.is_some_and(|script| is_accepted(old, new, script))
            && !new.warnings().iter().any(|known| known.text == report.text)
    };
    reports
        .into_iter()
        .filter(is_loss)
        .map(|report| Loss {
            what: report.one_line(),
            mend: None,
        })
        .collect()
}

/// The position of the new name that an old one has most likely become: a script that says the
/// same, or a name like it.
fn heir(
    category: Category,
    name: &Text,
    (old, new): (&Program, &Program),
    fresh: &[&Text],
) -> Option<usize> {
    let body = |program: &Program, key: &str| {
        let script = program.script(program.script_with_key(key)?);
        Some(plain_code(
            &program.sources,
            Span {
                start: script.header().end,
                ..script.span
            },
            &program.settings.limits,
        ))
    };
    let fresh = &fresh[..fresh.len().min(2000)];
    let said = body(old, name).filter(|said| category == Category::Script && !said.is_empty());
    let twin = said.and_then(|said| {
        fresh
            .iter()
            .position(|other| body(new, other).as_ref() == Some(&said))
    });
    let contains = |a: &Text, b: &Text| b.len() > 3 && a.folded().contains(b.folded());
    let text = |program: &Program, key: &str| {
        let script = program.script(program.script_with_key(key)?);
        let body = Span {
            start: script.header().end,
            ..script.span
        };
        Some(program.sources.text(body).to_owned()).filter(|_| category == Category::Script)
    };
    // Other renamings may have changed a few of its words.
    let near_twin = || {
        const NEARLY_THE_SAME: f64 = 0.8;
        let before = text(old, name)?;
        let likeness = |other| Some(strsim::sorensen_dice(&before, &text(new, other)?));
        let scored = fresh.iter().take(200).enumerate();
        let scored = scored.filter_map(|(position, other)| Some((position, likeness(other)?)));
        let (best, likeness) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (likeness >= NEARLY_THE_SAME).then_some(best)
    };
    twin.or_else(near_twin)
        .or_else(|| {
            nearest(name, fresh).and_then(|near| fresh.iter().position(|other| other == near))
        })
        .or_else(|| {
            fresh
                .iter()
                .position(|other| contains(other, name) || contains(name, other))
        })
}

pub(crate) fn renamed_line(old: &str, new: &str) -> String {
    format!("renamed {} to {}", word(old), word(new))
}

fn word(name: &str) -> String {
    if is_name(name) {
        name.to_owned()
    } else if name.contains('"') {
        format!("“{name}”")
    } else {
        format!("\"{name}\"")
    }
}
