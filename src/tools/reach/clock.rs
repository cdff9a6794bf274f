//! How much of the time of day and year can make a difference in a game.

use crate::base::{Calendar, Effects, Minutes, Purpose, TimeUnit};
use crate::compile::{Expr, Hook, Node, Op, Program};
use crate::tools::links;

/// What the code that matters reads of the clock.
#[derive(Default)]
pub(super) struct ClockUse {
    units: Vec<TimeUnit>,
    /// The highest number that `Year` is compared with.
    last_year: f64,
    /// Whether `Year` is used in any other way.
    counts_years: bool,
    /// Whether a script's rest can decide anything in the middle of a season.
    looks_at_the_deck: bool,
}

/// What a search must know of time.
pub(super) struct Pace {
    /// Whatever a player does within one of these, they could have done at its start.
    /// `None` if waiting can change nothing.
    pub grain: Option<TimeUnit>,
    /// The waits that are worth a try.
    pub waits: Vec<TimeUnit>,
    /// Whether the game is played by the season. If not, waiting for one is slow and seldom any use.
    pub has_seasons: bool,
    /// The span after which the clock reads the same, for all that the game can tell.
    period: Option<TimeUnit>,
    /// From this year on, every year reads the same.
    settled_year: Option<i64>,
}

impl ClockUse {
    /// Notes the parts of one expression.
    pub fn read(&mut self, program: &Program, parts: &[&Expr]) {
        let unit_of = |expr: &Expr| {
            let expr = match &expr.node {
                Node::GlobalOr(_, builtin) => builtin,
                _ => expr,
            };
            let Node::Builtin(id, _) = expr.node else {
                return None;
            };
            let signature = program.symbols.signature(id);
            TimeUnit::named(signature.name).filter(|_| signature.effects.any(Effects::READS_CLOCK))
        };
        let mut years = 0;
        for part in parts {
            match &part.node {
                Node::SeasonsUntil(_) => self.units.push(TimeUnit::Season),
                Node::Builtin(id, _) => {
                    let purpose = program.symbols.signature(*id).purpose;
                    self.looks_at_the_deck |=
                        matches!(purpose, Some(Purpose::Draws | Purpose::GivesDeck));
                    self.units.extend(unit_of(part));
                    years += i64::from(unit_of(part) == Some(TimeUnit::Year));
                }
                Node::Compare(_, sides) => {
                    for [year, bound] in [[&sides[0], &sides[1]], [&sides[1], &sides[0]]] {
                        if unit_of(year) == Some(TimeUnit::Year)
                            && let Node::Constant(bound) = &bound.node
                            && let Some(bound) = bound.as_number()
                        {
                            self.last_year = self.last_year.max(bound);
                            years -= 1;
                        }
                    }
                }
                _ => {}
            }
        }
        self.counts_years |= years > 0;
        self.units.sort();
        self.units.dedup();
    }
}

impl Pace {
    /// `can_intervene` is whether anything depends on the very moment at which the player stops
    /// waiting, as an action does. `has_own_time` is whether the world has timers or triggers.
    pub fn of(program: &Program, used: &ClockUse, can_intervene: bool, has_own_time: bool) -> Pace {
        let mut stops = Vec::new();
        for (hook, unit) in [
            (Hook::EachSeason, TimeUnit::Season),
            (Hook::EachDay, TimeUnit::Day),
            (Hook::EachHour, TimeUnit::Hour),
        ] {
            stops.extend((!program.hooks(hook).is_empty()).then_some(unit));
        }
        let mut delays = Vec::new();
        for instruction in program.scripts.iter().flat_map(|script| &script.code) {
            if let Op::Trigger(trigger) = &instruction.op {
                delays.extend(trigger.delay.as_ref().map(|(_, unit)| *unit));
            }
        }
        let has_deck = program.scripts.iter().any(|script| script.is_card());
        if has_deck || delays.contains(&TimeUnit::Season) {
            stops.push(TimeUnit::Season);
        }
        let read: Vec<TimeUnit> = used
            .units
            .iter()
            .map(|&unit| unit.min(TimeUnit::Season))
            .collect();

        let mut grain = read.iter().min().copied();
        let has_seasons = stops.contains(&TimeUnit::Season) || !has_own_time;
        // A trigger whose script cannot play is put off to the next season.
        let mut waits = [&read[..], &stops, &delays].concat();
        if has_own_time || !delays.is_empty() {
            stops.push(TimeUnit::Season);
        }
        if !stops.is_empty() {
            let finest = stops.iter().copied().min().filter(|_| can_intervene);
            grain = grain
                .into_iter()
                .chain(finest)
                .chain([TimeUnit::Season])
                .min();
        }
        // These count from the minute at which they are set off.
        let has_free_delay = delays.iter().any(|&unit| unit != TimeUnit::Season);
        if can_intervene && (has_free_delay || has_own_time || rests_matter(program, used)) {
            grain = Some(TimeUnit::Minute);
        }

        waits.extend(has_own_time.then_some(TimeUnit::Hour));
        for unit in &mut waits {
            *unit = grain
                .map_or(*unit, |grain| grain.max(*unit))
                .min(TimeUnit::Season);
        }
        // Seasons pass slowly where people walk about, and may bring nothing.
        waits.extend(grain.filter(|_| !has_own_time).map(|_| TimeUnit::Season));
        waits.sort();
        waits.dedup();

        let cycles = used.units.iter().map(|unit| match unit {
            TimeUnit::Minute => TimeUnit::Hour,
            TimeUnit::Hour => TimeUnit::Day,
            TimeUnit::Day => TimeUnit::Season,
            TimeUnit::Season | TimeUnit::Year => TimeUnit::Year,
        });
        Pace {
            grain,
            waits,
            has_seasons,
            period: cycles.chain(stops).max(),
            settled_year: (!used.counts_years).then_some(used.last_year as i64 + 1),
        }
    }

    /// Whether the clock has shown, between two moments, every reading that is still to come.
    pub fn has_come_round(&self, calendar: &Calendar, start: Minutes, now: Minutes) -> bool {
        let lap_start = now - self.period.map_or(0, |period| calendar.length(period));
        let is_settled = |year| calendar.date(lap_start).year >= year;
        lap_start > start && self.settled_year.is_some_and(is_settled)
    }

    /// The same for two moments that the game cannot tell apart.
    pub fn reading(&self, calendar: &Calendar, now: Minutes) -> [i64; 2] {
        let year = calendar.date(now).year;
        [
            self.settled_year.map_or(year, |settled| year.min(settled)),
            self.period
                .map_or(0, |period| now - calendar.start_of(period, now)),
        ]
    }
}

/// Whether a script that rests may be played or looked at between the season's draws.
fn rests_matter(program: &Program, used: &ClockUse) -> bool {
    let rests = |script: &crate::compile::Script| script.rest.is_some_and(|rest| rest > 0);
    program.scripts.iter().any(rests)
        && (used.looks_at_the_deck
            || links::links(program)
                .iter()
                .any(|link| rests(program.script(link.to))))
}
