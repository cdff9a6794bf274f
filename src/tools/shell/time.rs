//! The shell's words for waiting and for telling the time.

use super::{Shell, say};
use crate::base::{Duration, Error, Name, Outcome, TimeUnit, Value, excerpt, typed_form};
use crate::engine::{Command, Receiver};
use crate::interpreter::builtins::clock;
use crate::interpreter::translation::{self, terms};
use crate::interpreter::{About, Machine, phrasebook};

impl Shell {
    pub(super) fn tell_time(&mut self, receive: Receiver) -> Result<(), Error> {
        let is_placed = self.is_placed();
        say(
            receive,
            self.play
                .inspect_for_reader(|machine| date(machine, is_placed))?,
        );
        Ok(())
    }

    pub(in crate::tools) fn wait(&mut self, span: &str, receive: Receiver) -> Result<(), Error> {
        let is_placed = self.is_placed();
        let typed = span;
        let span = &*self
            .play
            .inspect_for_reader(|machine| Ok(plain_span(machine, span)))?;
        let until_next = if span.is_empty() && !is_placed {
            Some(TimeUnit::Season)
        } else {
            TimeUnit::named(span)
        };
        let span = match until_next {
            Some(unit) => self.play.inspect_for_reader(|machine| {
                let now = machine.world.counters.now;
                Ok(format!(
                    "{} minutes",
                    machine.program.settings.calendar.start_of_next(unit, now) - now
                ))
            })?,
            None if span.is_empty() => "1 hour".to_owned(),
            None if span.parse::<Duration>().is_err() => {
                return self.reply(receive, "no_span", About::what(&*excerpt(typed)));
            }
            None => span.to_owned(),
        };
        match self.play.stream(Command::advance(span), &mut *receive) {
            Err(refusal) => say(receive, refusal.to_string()),
            Ok(()) if self.play.is_waiting() || self.play.is_over() => {}
            Ok(()) => self.tell_time(receive)?,
        }
        Ok(())
    }
}

/// "2 Tage warten" as "warten 2 Tage", for a language whose verb may come last.
pub(super) fn with_wait_first(machine: &Machine, line: &str) -> Option<String> {
    let verbs = translation::translating(machine)?.phrase_list("wait_verbs")?;
    let line = typed_form(line.trim());
    verbs.iter().find_map(|verb| {
        let span = line.strip_suffix(&*typed_form(verb))?;
        let is_span = plain_span(machine, span).parse::<Duration>().is_ok();
        is_span.then(|| format!("{verb} {span}"))
    })
}

/// A span in the player's words, as the calendar reads it.
fn plain_span(machine: &Machine, typed: &str) -> String {
    const UNITS: [&str; 5] = ["minutes", "hours", "days", "seasons", "years"];
    let typed = typed_form(typed);
    let words = typed
        .split_whitespace()
        .filter(|word| !phrasebook::is_among(machine, word, "span_fillers"));
    let plain = words.map(|word| {
        let (digits, rest) = word.split_at(
            word.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(word.len()),
        );
        let position = |list| phrasebook::position_in(machine, rest, list);
        let unit = position("time_units")
            .and_then(|unit| UNITS.get(unit))
            .map(|unit| format!("{digits} {unit}"));
        unit.or_else(|| {
            position("numbers")
                .filter(|_| digits.is_empty())
                .map(|index| (index + 1).to_string())
        })
        .unwrap_or_else(|| {
            if phrasebook::is_among(machine, word, "articles") {
                "1"
            } else {
                word
            }
            .to_owned()
        })
    });
    plain.collect::<Vec<_>>().join(" ").trim().to_owned()
}

fn date(machine: &mut Machine, with_hour: bool) -> Outcome<String> {
    let now = clock::date(machine);
    let season = terms::translated(
        machine,
        &machine.program.settings.calendar.seasons[now.season],
        None,
    );
    let mut date = phrasebook::phrase(
        machine,
        "season_of_year",
        About {
            count: Value::Whole(now.year),
            ..About::what(season)
        },
    )?;
    if with_hour
        || machine.world.of_kind(Name::LOCATION).next().is_some()
        || (now.day, now.hour, now.minute) != (1, 0, 0)
    {
        let day = phrasebook::phrase(
            machine,
            "day_of_season",
            About {
                count: Value::Whole(now.day),
                ..About::what(date)
            },
        )?;
        date = format!("{:02}:{:02}, {day}", now.hour, now.minute);
    }
    phrasebook::phrase(machine, "it_is_now", About::what(date))
}
