//! The builder's commands. They change the world being played, and keep a list of what `write` is
//! to put into the starting world's files.

mod arguments;
mod digging;
mod jobs;
mod people;
mod props;
mod timetable_text;
pub(crate) mod world_files;

use super::shell::{Errand, Shell, say};
use super::table::table;
use super::why;
use crate::base::{Entity, Error, Event, HostValue, Name, Outcome, Value, excerpt, fault, fold};
use crate::engine::{Command, Receiver};
use crate::interpreter::Machine;
use crate::interpreter::host_values;
use crate::things;
use crate::world::World;
pub(crate) use world_files::apply;

const COMMANDS: &[(&str, &str)] = &[
    ("dig DIRECTION ID", "adds a location, with an exit each way"),
    ("props types", "the types of prop"),
    (
        "props list",
        "the props here, with their overrides and state",
    ),
    ("props add TYPE [key=value…]", "adds a prop here"),
    (
        "props set THING key=value…",
        "overrides properties; key= removes one",
    ),
    (
        "props reset THING [key…]",
        "resets its states, or those keys",
    ),
    ("props remove THING", "removes a prop"),
    (
        "vacancy add JOB SEATS a*6,b*3",
        "declares a job here, with its types by weight",
    ),
    (
        "vacancy timetable JOB HOUR DEST [message]",
        "sends holders to work, home or a place",
    ),
    ("vacancy spot JOB [PLACE]", "adds a spot where it is worked"),
    (
        "vacancy kit JOB SLOT a,b",
        "the items that a new hire rolls among",
    ),
    ("vacancy house JOB [PLACE]", "lodges its holders"),
    ("vacancy class JOB CLASS", "the class of new hires"),
    (
        "vacancy remove JOB",
        "removes a job; `none` as a value removes one setting",
    ),
    ("vacancies [JOB]", "the jobs of this area, or one in full"),
    (
        "poi KIND [key=value…]",
        "makes this location a point of interest",
    ),
    (
        "staff [AREA]",
        "fills the empty seats, and houses everybody",
    ),
    (
        "census [AREA]",
        "who belongs to this area, and where they are",
    ),
    ("houses [AREA]", "who lives where"),
    ("as PERSON", "plays somebody else"),
    ("teleport PLACE", "goes to a location"),
    ("run SCRIPT", "plays a script"),
    ("do STATEMENT", "runs a statement"),
    ("= EXPR", "shows a value"),
    (
        "why SUBJECT",
        "explains a script, a person, an exit, THING.FEATURE, THING.VERB or THING.STATE",
    ),
    ("reload", "reads the game's files again"),
    ("write", "puts these changes into the starting world"),
];

#[derive(Default)]
pub(crate) struct Builder {
    /// Each with the number of changes that the playthrough had once it was made.
    edits: Vec<(usize, Edit)>,
    /// How many of the edits are in the files.
    written: usize,
}

#[derive(Clone)]
pub(crate) struct Edit {
    kind: String,
    id: String,
    /// For a prop that may be missing from the files: its location's id and its type.
    listing: Option<(String, String)>,
    change: Change,
}

/// Only what the builder typed. The rest of a list or a record may be as play has left it, and is
/// not to be written.
#[derive(Clone)]
enum Change {
    Add,
    Remove,
    /// `nothing` removes the key.
    Set(String, HostValue),
    /// Adds to a list, unless it has the value.
    Include {
        key: String,
        value: HostValue,
    },
    /// Sets one field of a record, or removes it with `nothing`.
    SetField {
        key: String,
        field: String,
        value: HostValue,
    },
    /// Sets a timetable's entry for one moment, but for any that has a `when`. A `to` of `nothing` removes it.
    SetHour(Hour),
}

#[derive(Clone)]
struct Hour {
    /// The minute of the day.
    moment: i64,
    to: HostValue,
    says: HostValue,
}

/// The world, for the length of one command.
struct Bench<'b, 'a> {
    machine: &'b mut Machine<'a>,
    starting_world: &'b World,
    edits: Vec<Edit>,
}

pub(super) fn command_words() -> impl Iterator<Item = &'static str> {
    COMMANDS
        .iter()
        .filter_map(|(form, _)| form.split(' ').next())
}

pub(super) fn is_command(word: &str) -> bool {
    command_words().any(|known| known == fold(word))
}

pub(super) fn help() -> String {
    table(
        ["Builder's command", "What it does"],
        COMMANDS
            .iter()
            .map(|(form, what)| [form.to_string(), what.to_string()]),
    )
}

/// What may follow a builder's command.
pub(super) fn nouns(machine: &Machine) -> Vec<String> {
    let second_words = COMMANDS
        .iter()
        .filter_map(|(form, _)| form.split(' ').nth(1))
        .filter(|word| word.starts_with(char::is_lowercase));
    let scripts = machine
        .program
        .script_ids()
        .map(|id| machine.program.script(id).name());
    let types = machine
        .program
        .catalogue
        .type_names(None)
        .map(|name| &**name);
    let ids = [Name::LOCATION, Name::JOB]
        .into_iter()
        .flat_map(|kind| machine.world.of_kind(kind).take(1000));
    second_words
        .chain(scripts)
        .chain(types)
        .map(str::to_owned)
        .chain(ids.map(|entity| machine.world.id(entity).to_string()))
        .collect()
}

/// Refuses a command with the forms that it has.
fn usage(start: &str) -> crate::base::Fault {
    let forms = COMMANDS
        .iter()
        .map(|(form, _)| *form)
        .filter(|form| form.starts_with(start));
    fault!(
        "that is not how `{}` is written", start.trim();
        "write {}", crate::base::series(forms.map(|form| format!("`{form}`")), "or")
    )
}

impl Builder {
    pub fn unwritten(&self) -> Vec<Edit> {
        self.edits[self.written..]
            .iter()
            .map(|(_, edit)| edit.clone())
            .collect()
    }

    pub fn mark_written(&mut self) {
        self.written = self.edits.len();
    }

    /// For a playthrough that has been opened anew, where none of them can be undone.
    pub fn outlive_undo(&mut self) {
        for (changes, _) in &mut self.edits {
            *changes = 0;
        }
    }

    /// Drops the edits that `undo` has taken back, and says so if the files already have them.
    pub(super) fn forget_after(&mut self, changes: usize) -> String {
        self.edits.retain(|(made_at, _)| *made_at <= changes);
        let was_written = self.written > self.edits.len();
        self.written = self.written.min(self.edits.len());
        if was_written {
            "That change had been written, and the files still have it.".to_owned()
        } else {
            String::new()
        }
    }
}

impl Shell {
    pub(super) fn build(
        &mut self,
        first: &str,
        rest: &str,
        receive: Receiver,
    ) -> Result<Option<Errand>, Error> {
        let (second, more) = super::shell::split_command(rest);
        match (&*fold(first), &*fold(second)) {
            ("write", "") => return Ok(Some(Errand::Write)),
            ("reload", "") => return Ok(Some(Errand::Reload)),
            ("vacancy", _) => self.edit(receive, |bench| jobs::vacancy(bench, rest))?,
            ("dig", _) => self.edit(receive, |bench| digging::dig(bench, rest))?,
            ("poi", _) => self.edit(receive, |bench| jobs::poi(bench, rest))?,
            ("staff", _) => self.edit(receive, |bench| jobs::staff(bench, rest))?,
            ("vacancies", _) => say(
                receive,
                self.play
                    .inspect(|machine| people::vacancies(machine, rest))?,
            ),
            ("census", _) => say(
                receive,
                self.play.inspect(|machine| people::census(machine, rest))?,
            ),
            ("houses", _) => say(
                receive,
                self.play.inspect(|machine| people::houses(machine, rest))?,
            ),
            ("props", "types") => say(receive, self.play.inspect(props::types)?),
            ("props", "list" | "") => say(receive, self.play.inspect(props::list)?),
            ("props", "add") => self.edit(receive, |bench| props::add(bench, more))?,
            ("props", "set") => self.edit(receive, |bench| props::set(bench, more))?,
            ("props", "reset") => self.edit(receive, |bench| props::reset(bench, more))?,
            ("props", "remove") => self.edit(receive, |bench| props::remove(bench, more))?,
            (command, _) if rest.is_empty() || command == "props" => {
                return self.play.inspect(|_| Err(usage(command)));
            }
            ("run", _) => self.play.stream(Command::run(rest), receive)?,
            ("why", _) => say(receive, why::render(&why::why(&mut self.play, rest)?)),
            ("do", _) => self.play.perform(receive, rest)?,
            ("=", _) => self.play.stream(
                Command::Evaluate {
                    expression: rest.to_owned(),
                },
                |event| match event {
                    Event::Value {
                        value: HostValue::Nothing,
                        ..
                    } => receive(Event::Message {
                        to: Vec::new(),
                        text: "nothing".to_owned(),
                        player: true,
                    }),
                    Event::Value { text, .. } => receive(Event::Message {
                        to: Vec::new(),
                        text,
                        player: true,
                    }),
                    other => receive(other),
                },
            )?,
            ("as", _) => {
                self.play.edit(receive, |machine| act_as(machine, rest))?;
                self.look(receive)?;
            }
            ("teleport", _) => {
                self.play.edit(receive, |machine| {
                    things::put(
                        machine,
                        player(machine)?,
                        arguments::entity(machine, Name::LOCATION, rest)?,
                    )
                })?;
                self.look(receive)?;
            }
            (command, _) => return self.play.inspect(|_| Err(usage(command))),
        }
        Ok(None)
    }

    fn edit(
        &mut self,
        receive: Receiver,
        command: impl FnOnce(&mut Bench) -> Outcome<String>,
    ) -> Result<(), Error> {
        let game = self.play.game().clone();
        let (reply, edits) = self.play.edit(receive, |machine| {
            let mut bench = Bench {
                machine,
                starting_world: game.starting_world(),
                edits: Vec::new(),
            };
            Ok((command(&mut bench)?, bench.edits))
        })?;
        let changes = self.play.changes();
        if let Some(builder) = &mut self.builder {
            builder
                .edits
                .extend(edits.iter().map(|edit| (changes, edit.clone())));
        }
        say(receive, reply);
        Ok(())
    }
}

fn act_as(machine: &mut Machine, typed: &str) -> Outcome {
    let nearby = crate::things::player(machine)
        .map(|player| things::find(machine, player, typed))
        .transpose()?
        .flatten();
    let nearby = nearby.filter(|&found| things::is_being(machine, found));
    let person =
        arguments::entity(machine, Name::PERSON, typed).or_else(|unknown| nearby.ok_or(unknown))?;
    let from = crate::things::player(machine).and_then(|player| machine.world.location_of(player));
    machine.state_mut::<crate::things::State>().acting_as = Some(person);
    (things::people(machine).moved)(machine, person, from)
}

fn player(machine: &Machine) -> Outcome<Entity> {
    crate::things::player(machine).ok_or_else(|| {
        fault!(
            "this world has no player";
            "choose somebody with `as PERSON`, or give a person the id `player`"
        )
    })
}

fn here(machine: &Machine) -> Outcome<Entity> {
    let player = player(machine)?;
    machine.world.location_of(player).ok_or_else(|| {
        fault!(
            "`{}` is in no location", excerpt(&machine.world.id(player));
            "go to one with `teleport PLACE`"
        )
    })
}

impl Bench<'_, '_> {
    fn note(&mut self, entity: Entity, change: Change) {
        let world = &*self.machine.world;
        let listing = world
            .link(entity, Name::AT)
            .zip(world.stored(entity, Name::TYPE).as_text());
        let listing = listing
            .filter(|_| world.kind(entity) == Name::PROP)
            .map(|(place, type_name)| (world.id(place).to_string(), type_name.to_string()));
        self.edits.push(Edit {
            kind: world.spelling(world.kind(entity)).to_string(),
            id: world.id(entity).to_string(),
            listing,
            change,
        });
    }

    fn set(&mut self, entity: Entity, name: Name, value: Value) -> Outcome {
        self.note(
            entity,
            Change::Set(
                self.machine.world.spelling(name).to_string(),
                host_values::for_host(self.machine, &value),
            ),
        );
        self.machine.store_property(entity, name, value)
    }
}
