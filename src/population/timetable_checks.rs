//! What can be wrong with a timetable.

use super::checks::Check;
use super::timetable::{self, Destination};
use crate::base::{Fault, Map, Name, Record, Set, Sources, Text, Value, excerpt, fault};
use crate::compile::{Program, Symbol};
use crate::world::{Finding, World};

const KEYS: [&str; 5] = ["hour", "minute", "to", "says", "when"];

/// A person's `timetable` may be a game's own data. So it is checked only if it has the keys of one,
/// and its faults are warnings.
pub(super) fn of_people(
    program: &Program,
    world: &World,
    wordings: &mut Set<Text>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let is_entry = |entry: &Value| {
        let has = |wanted| entry.fields().any(|(key, _)| key.folded() == wanted);
        has("hour") && has("to")
    };
    for person in world
        .of_kind(Name::PERSON)
        .filter(|_| world.has_column(Name::PERSON, Name::TIMETABLE))
    {
        let timetable = world.own(person, Name::TIMETABLE);
        if timetable.items().iter().any(is_entry) && findings.len() < 1000 {
            let mut check = Check {
                program,
                world,
                entity: person,
                name: Name::TIMETABLE,
                findings: &mut findings,
            };
            check.timetable(&timetable, wordings);
        }
    }
    for finding in findings.iter_mut().filter(|it| it.fault.code().is_none()) {
        finding.fault = finding.fault.clone().warning("bad-timetable");
    }
    findings
}

impl Check<'_> {
    pub fn timetable(&mut self, timetable: &Value, wordings: &mut Set<Text>) {
        // Each moment so far, and whether its last entry had a `when`.
        let mut moments = Map::default();
        for (position, entry) in timetable.items().iter().enumerate() {
            let position = &*position.to_string();
            let Value::Record(entry) = entry else {
                return self.must_be(
                    "a list of entries, as in [{ hour = 7, to = \"work\" }]",
                    &[position],
                );
            };
            if let Some((stray, _)) = entry.iter().find(|(key, _)| !KEYS.contains(&key.folded())) {
                let fault = fault!("`{}` has no meaning in a timetable", excerpt(stray))
                    .suggest(stray, KEYS);
                self.keep(
                    fault.hint("an entry has hour, minute, to, says and when"),
                    &[position, stray],
                );
                continue;
            }
            self.moment(entry, position, &mut moments);
            self.destination(entry.field("to"), position);
            self.saying(entry.field("says"), position, wordings);
            self.condition(entry.field("when"), position);
        }
    }

    fn moment(&mut self, entry: &Record, position: &str, moments: &mut Map<i64, bool>) {
        if !matches!(entry.field("hour"), Value::Whole(0..24)) {
            return self.must_be("a whole number from 0 to 23", &[position, "hour"]);
        } else if !matches!(entry.field("minute"), Value::Whole(0..60) | Value::Nothing) {
            return self.must_be("a whole number from 0 to 59", &[position, "minute"]);
        }
        let moment = timetable::moment_of(entry).unwrap_or_default();
        let time = match moment % 60 {
            0 => format!("the hour {}", moment / 60),
            minute => format!("the time {}:{minute:02}", moment / 60),
        };
        let has_condition = !entry.field("when").is_nothing();
        let fault = match moments.insert(moment, has_condition) {
            Some(false) if !has_condition => {
                fault!("this timetable has {time} twice"; "keep one of the two")
            }
            Some(true) if !has_condition => fault!(
                "this entry has no `when`, so the one before it for {time} is never taken";
                "the last that applies is taken, so put the usual one first"
            )
            .warning("bad-timetable"),
            _ => return,
        };
        self.keep(fault, &[position, "hour"]);
    }

    fn destination(&mut self, to: &Value, position: &str) {
        if Destination::read(self.world, to).is_some() {
            return;
        }
        let typed = to.as_text().map_or("", |typed| typed);
        let wrong = match typed {
            "" => String::new(),
            _ => format!(", and \"{}\" is none", excerpt(typed)),
        };
        let places = self
            .world
            .of_kind(Name::LOCATION)
            .take(10_000)
            .map(|place| self.world.id(place));
        let known = ["work".into(), "home".into()].into_iter().chain(places);
        let fault =
            fault!("`to` must be \"work\", \"home\" or a location{wrong}").suggest(typed, known);
        self.keep(fault, &[position, "to"]);
    }

    fn saying(&mut self, says: &Value, position: &str, wordings: &mut Set<Text>) {
        match says {
            Value::Text(says) if !says.contains('<') || !wordings.insert(says.clone()) => {}
            Value::Text(says) => {
                let mut sources = Sources::default();
                let file = sources.add("", says.to_string());
                let compiled =
                    self.program
                        .typed_prose(&sources, file, &mut self.program.names.clone());
                self.keep(compiled.err().map(Fault::unplaced), &[position, "says"]);
            }
            Value::Nothing => {}
            _ => self.must_be("text in quotes", &[position, "says"]),
        }
    }

    fn condition(&mut self, when: &Value, position: &str) {
        let program = self.program;
        let name = match when {
            Value::Text(name) if timetable::define_called(program, name).is_none() => name,
            Value::Text(_) | Value::Nothing => return,
            _ => return self.must_be("the name of a `define`, in quotes", &[position, "when"]),
        };
        let is_define = |symbol: Symbol| matches!(symbol, Symbol::Define { .. });
        let fault = match program
            .names
            .find(name.trim())
            .and_then(|name| program.symbols.get(name))
        {
            Some(symbol) if is_define(symbol) => fault!(
                "`{}` cannot be a timetable's `when`", excerpt(name);
                "it may take one value, which is the person, and must not roll dice or change anything"
            ),
            _ => {
                let defines = program
                    .symbols
                    .all()
                    .filter(|(_, symbol)| is_define(*symbol));
                fault!("there is no `define` called `{}`", excerpt(name))
                    .suggest(name, defines.map(|(name, _)| program.names.text(name)))
                    .hint("`when` takes only a name; write it in a script, as in `define MarketDay = Day % 7 = 0`")
            }
        };
        self.keep(fault, &[position, "when"]);
    }
}
