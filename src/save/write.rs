//! Writes a world as TOML. The order of everything follows from the world alone, and not from
//! how it came to be, so equal worlds give equal bytes.

use std::fmt::{Display, Write};

use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::write_props::is_inline;
use super::{PART_MARK, UpdateNotes, ending};
use crate::base::{Entity, HostValue, Limit, Minutes, Name, Outcome, Set, Value, with_stack};
use crate::compile::Program;
use crate::interpreter::Run;
use crate::world::Agenda;
use crate::world::World;

/// Well within what TOML parsers take.
const DEEPEST_INLINE: usize = 30;
const WIDEST_LINE: usize = 100;

pub(super) struct WorldWriter<'a> {
    pub program: &'a Program,
    pub world: &'a World,
    pub parts: Vec<String>,
    /// The dead whom the save leaves out.
    pub forgotten: Set<Entity>,
    /// The kinds, properties and variables whose names are in the text.
    pub written: Set<Name>,
    text: String,
    /// The bytes of values so far, some of which may not be in `text` yet.
    size: u64,
}

/// An inline table.
#[derive(Default)]
pub(super) struct Inline(Vec<String>);

pub(crate) fn write(
    program: &Program,
    (world, run, agenda): (&World, &Run, &Agenda),
    update_notes: &UpdateNotes,
) -> Outcome<String> {
    let forgotten = super::forgotten::the_dead(program, (world, run, agenda));
    let mut writer = WorldWriter {
        program,
        world,
        forgotten,
        parts: Vec::new(),
        written: Set::default(),
        text: ending::first_lines(),
        size: 0,
    };
    writer.header("[clock]");
    for (key, value, _) in writer.date(world.counters.now) {
        writer.entry(key, value);
    }
    let variables: Vec<_> = world.set_variables().collect();
    if !variables.is_empty() {
        writer.header("[vars]");
        writer.entries(variables)?;
    }
    writer.map();
    let mut kinds: Vec<Name> = world.kinds().collect();
    kinds.sort_by_key(|&kind| world.spelling(kind).folded());
    for kind in kinds {
        for entity in world
            .of_kind(kind)
            .filter(|&entity| kind != Name::PROP || !is_inline(world, entity))
        {
            if writer.forgotten.contains(&entity) {
                continue;
            }
            writer.written.insert(kind);
            writer.header(&format!(
                "[{}.{}]",
                world.spelling(kind).to_toml_key(),
                world.id(entity).to_toml_key()
            ));
            writer.entries(world.own_properties(entity).collect())?;
            if kind == Name::LOCATION {
                writer.props(entity)?;
            }
        }
    }
    writer.engine(run, agenda, update_notes)?;
    writer.header(ending::LAST_LINE);
    writer
        .check_size(writer.text.len() as u64)
        .map(|()| writer.text)
}

pub(super) fn quoted(text: &str) -> String {
    TomlStringBuilder::new(text).as_basic().to_toml_value()
}

pub(super) fn array(items: impl IntoIterator<Item = impl Display>) -> String {
    format!(
        "[{}]",
        items
            .into_iter()
            .map(|item| item.to_string())
            .collect::<Vec<_>>()
            .join(", ")
    )
}

impl WorldWriter<'_> {
    pub fn header(&mut self, header: &str) {
        self.text.extend(["\n", header, "\n"]);
    }

    pub fn entry(&mut self, key: &str, value: impl Display) {
        // Writing to a `String` cannot fail.
        let _ = writeln!(self.text, "{} = {value}", key.to_toml_key());
    }

    /// An array, with an item to a line if it is long. An empty one is left out.
    pub fn array_entry(&mut self, key: &str, items: Vec<impl Display>) {
        let items: Vec<String> = items.iter().map(ToString::to_string).collect();
        if items.iter().map(|item| item.len() + 2).sum::<usize>() > WIDEST_LINE && items.len() > 1 {
            self.entry(key, format_args!("[\n  {},\n]", items.join(",\n  ")));
        } else if !items.is_empty() {
            self.entry(key, array(items));
        }
    }

    /// `None` for `nothing`.
    pub fn value(&mut self, value: &Value) -> Outcome<Option<String>> {
        let value = self.world.living(value);
        (!value.is_nothing())
            .then(|| self.nested_value(&value, 0))
            .transpose()
    }

    /// A moment as an inline table, without the parts that are at their defaults.
    pub fn moment(&self, moment: Minutes) -> Inline {
        let parts = self
            .date(moment)
            .into_iter()
            .filter(|(.., is_default)| !is_default);
        parts.fold(Inline::default(), |table, (key, value, _)| {
            table.with(key, value)
        })
    }

    fn date(&self, moment: Minutes) -> [(&'static str, String, bool); 5] {
        let calendar = &self.program.settings.calendar;
        let date = calendar.date(moment);
        [
            ("year", date.year.to_string(), false),
            ("season", quoted(&calendar.seasons[date.season]), false),
            ("day", date.day.to_string(), date.day == 1),
            ("hour", date.hour.to_string(), date.hour == 0),
            ("minute", date.minute.to_string(), date.minute == 0),
        ]
    }

    fn entries(&mut self, mut entries: Vec<(Name, Value)>) -> Outcome {
        let world = self.world;
        entries.sort_by_key(|(name, _)| (*name != Name::NAME, world.spelling(*name).folded()));
        for (name, value) in entries {
            self.written.insert(name);
            match &value {
                Value::List(list) if !list.is_empty() => {
                    let items = list
                        .iter()
                        .map(|item| self.nested_value(item, 1))
                        .collect::<Outcome<_>>()?;
                    self.array_entry(world.spelling(name), items);
                }
                _ => self
                    .nested_value(&value, 0)
                    .map(|value| self.entry(world.spelling(name), value))?,
            }
        }
        Ok(())
    }

    fn nested_value(&mut self, value: &Value, depth: usize) -> Outcome<String> {
        if depth == DEEPEST_INLINE && value.summary().is_some() {
            let part = self.nested_value(value, 0)?;
            self.parts.push(part);
            return Ok(quoted(&format!("{PART_MARK}{}", self.parts.len() - 1)));
        }
        let marked = |value: HostValue| quoted(&value.to_marked().unwrap_or_default());
        let mut inner = |item| with_stack(|| self.nested_value(item, depth + 1));
        let text = match value {
            Value::List(list) => array(list.iter().map(inner).collect::<Outcome<Vec<_>>>()?),
            Value::Record(record) => record
                .iter()
                .try_fold(Inline::default(), |table, (key, field)| {
                    Ok::<_, crate::base::Fault>(table.with(key, inner(field)?))
                })?
                .to_string(),
            Value::Nothing => "false".to_owned(),
            Value::Bool(truth) => truth.to_string(),
            Value::Whole(whole) => whole.to_string(),
            Value::Real(real) => format!("{real:?}"),
            Value::Text(text) => marked(HostValue::Text(text.to_string())),
            Value::Entity(entity) => marked(HostValue::Entity(self.world.id(*entity).to_string())),
            Value::Script(script) => marked(HostValue::Script(
                self.program.script(*script).key.to_string(),
            )),
        };
        self.size += if value.summary().is_some() {
            2
        } else {
            text.len() as u64 + 2
        };
        self.check_size(self.size).map(|()| text)
    }

    /// A save that is too large to open again is not written.
    fn check_size(&self, size: u64) -> Outcome {
        self.program.settings.limits.check(Limit::WorldBytes, size)
    }
}

impl Inline {
    pub fn with(mut self, key: &str, value: impl Display) -> Inline {
        self.0.push(format!("{} = {value}", key.to_toml_key()));
        self
    }

    pub fn with_any(self, key: &str, value: Option<impl Display>) -> Inline {
        value
            .into_iter()
            .fold(self, |table, value| table.with(key, value))
    }

    /// An empty text is left out.
    pub fn with_text(self, key: &str, text: &str) -> Inline {
        self.with_any(key, (!text.is_empty()).then(|| quoted(text)))
    }

    /// An empty array is left out.
    pub fn with_array(self, key: &str, items: Vec<impl Display>) -> Inline {
        self.with_any(key, (!items.is_empty()).then(|| array(items)))
    }
}

impl Display for Inline {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.0.is_empty() {
            f.write_str("{}")
        } else {
            write!(f, "{{ {} }}", self.0.join(", "))
        }
    }
}
