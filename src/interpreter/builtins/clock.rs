//! Built-ins that read the clock. `NextSeaSeason` and its fellows come from the calendar.

use crate::base::{Date, Value};
use crate::interpreter::{Group, Machine, builtin};

pub(super) const GROUP: Group = Group {
    title: "The clock",
    builtins: &[
        builtin!(Year() READS_CLOCK, "The year, from 1.", "Year" => "2", |machine, _| Ok(Value::Whole(date(machine).year))),
        builtin!(Season() READS_CLOCK as GivesSeason, "The season's name.", "Season" => "Fire",
            |machine, _| Ok(machine.program.settings.calendar.seasons[date(machine).season].clone().into())),
        builtin!(Day() READS_CLOCK, "The day of the season, from 1.", "Day" => "1", |machine, _| Ok(Value::Whole(date(machine).day))),
        builtin!(Hour() READS_CLOCK, "The hour, from 0 to 23.", "Hour" => "8", |machine, _| Ok(Value::Whole(date(machine).hour))),
        builtin!(Minute() READS_CLOCK, "The minute, from 0 to 59.", "Minute" => "0", |machine, _| Ok(Value::Whole(date(machine).minute))),
    ],
};

pub(crate) fn date(machine: &Machine) -> Date {
    machine
        .program
        .settings
        .calendar
        .date(machine.world.counters.now)
}
