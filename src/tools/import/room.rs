//! What a room's setup says of it, in the calls of each family of mudlibs.

use std::rc::Rc;

use super::expressions::Call;
use super::operators::{Value, Why};
use super::text::{one_line, plain};
use super::{LpcLine, Notes};
use crate::base::{MAX_WHOLE, Map, Set, excerpt, fold};

const MOST_CLONES: i64 = 1_000;
const DIRECTIONS: [&str; 12] = [
    "north",
    "south",
    "east",
    "west",
    "northeast",
    "northwest",
    "southeast",
    "southwest",
    "up",
    "down",
    "in",
    "out",
];

#[derive(Clone, Copy)]
enum Setting {
    Short,
    Long,
    /// The description, unless there is one for all hours.
    DayLong,
    Light,
    Exit,
    Exits,
    RemoveExit,
    Item,
    Items,
    Sign,
    Clone,
    Clones,
    /// Its first argument names the setting.
    Property,
}

#[derive(Default)]
pub(super) struct Room {
    pub short: Option<String>,
    pub long: Option<String>,
    pub light: Option<i64>,
    pub exits: Map<String, (Rc<str>, LpcLine)>,
    pub items: Vec<Item>,
    pub clones: Vec<(Rc<str>, i64, LpcLine)>,
    pub notes: Notes,
    /// The calls that mean nothing to Thorp.
    pub passed_over: Vec<(Rc<str>, LpcLine)>,
    pub calls_taken: usize,
    /// It tries to make an exit or an item, as only rooms do.
    pub acts_as_room: bool,
    pub has_unread: bool,
    /// All that is known of it is its `short` and `long`, which objects have too.
    pub is_only_described: bool,
    has_called_short: bool,
}

pub(super) struct Item {
    /// Never empty.
    pub names: Vec<String>,
    pub description: String,
    /// It is a sign, which stands out in the room.
    pub inscription: Option<String>,
}

/// `SetShort` and `set_short` are alike.
pub(super) fn plain_name(function: &str) -> String {
    function.to_ascii_lowercase().replace('_', "")
}

pub(super) fn is_taken(function: &str) -> bool {
    setting(function).is_some()
}

fn setting(function: &str) -> Option<Setting> {
    Some(match &*plain_name(function) {
        "setshort" | "setbrief" | "setintshort" => Setting::Short,
        "setlong" | "setintlong" => Setting::Long,
        "setdaylong" => Setting::DayLong,
        "setlight" | "setambientlight" => Setting::Light,
        "addexit" | "addenter" | "addhiddenexit" => Setting::Exit,
        "setexits" | "setenters" => Setting::Exits,
        "removeexit" => Setting::RemoveExit,
        "additem" | "adddetail" | "adddayitem" => Setting::Item,
        "setitems" => Setting::Items,
        "addsign" => Setting::Sign,
        "addclone" => Setting::Clone,
        "setinventory" | "setobjects" => Setting::Clones,
        "set" | "setproperty" => Setting::Property,
        _ => return None,
    })
}

fn property(name: &str) -> Option<Setting> {
    Some(match name {
        "short" | "short_desc" => Setting::Short,
        "long" | "long_desc" => Setting::Long,
        "day long" => Setting::DayLong,
        "light" => Setting::Light,
        "exits" | "dest_dir" => Setting::Exits,
        "items" | "item_desc" => Setting::Items,
        "objects" => Setting::Clones,
        _ => return None,
    })
}

impl Room {
    pub fn take(&mut self, call: &Call, arguments: &[Value], doubt: Option<Why>) {
        let (setting, arguments) = match (setting(&call.name), arguments) {
            (Some(Setting::Property), [Value::Text(name), rest @ ..]) => (property(name), rest),
            (Some(Setting::Property), _) => (None, arguments),
            other => other,
        };
        let Some(setting) = setting else {
            return self.pass_over(&call.name, &call.at);
        };
        self.calls_taken += 1;
        self.has_called_short |= matches!(setting, Setting::Short);
        self.acts_as_room |= matches!(setting, Setting::Exit | Setting::Exits);
        let taken = match doubt {
            Some(why) => Err(format!("it may or may not run, since {why}").into()),
            None => self.set(setting, arguments, &call.at),
        };
        taken.unwrap_or_else(|why| {
            self.notes
                .add(&call.at, format!("`{}` is left out: {why}", call.name))
        });
    }

    /// LPMud 2.4.5 describes a room by assigning to its variables.
    pub fn take_variable(&mut self, name: &str, value: &Value, at: &LpcLine) {
        let is_wanted = match name {
            "short_desc" => self.short.is_none(),
            "long_desc" => self.long.is_none(),
            "dest_dir" => self.exits.is_empty(),
            "items" => self.items.is_empty() && value.array().is_ok() && !self.has_called_short,
            _ => false,
        };
        if let Some(setting) = property(name).filter(|_| is_wanted && value != &Value::Number(0)) {
            self.acts_as_room |= name == "dest_dir";
            let taken = self.set(setting, std::slice::from_ref(value), at);
            taken.unwrap_or_else(|why| self.notes.add(at, format!("`{name}` is left out: {why}")));
        }
    }

    pub fn pass_over(&mut self, name: &str, at: &LpcLine) {
        self.passed_over.push((name.into(), at.clone()));
    }

    fn set(&mut self, setting: Setting, arguments: &[Value], at: &LpcLine) -> Result<(), Why> {
        match (setting, arguments) {
            (Setting::Short, [text, ..]) => self.short = Some(one_line(&text.text()?)),
            (Setting::Long, [text, ..]) => self.long = Some(plain(&text.text()?)),
            (Setting::DayLong, [text, ..]) => drop(self.long.get_or_insert(plain(&text.text()?))),
            (Setting::Light, [level, ..]) => {
                self.light = Some(
                    Some(level.number()?)
                        .filter(|level| (-MAX_WHOLE..=MAX_WHOLE).contains(level))
                        .ok_or("it is too large")?,
                )
            }
            (Setting::Exit, [first, second, ..]) => {
                // The CD and Nightmare mudlibs give the place first.
                let is_path = |value: &Value| value.text().is_ok_and(|text| text.contains('/'));
                let is_way =
                    |value: &Value| value.text().is_ok_and(|text| DIRECTIONS.contains(&&*text));
                let is_swapped =
                    is_path(first) && !is_path(second) || is_way(second) && !is_way(first);
                if is_swapped {
                    self.exit(second, first, at)?
                } else {
                    self.exit(first, second, at)?
                }
            }
            (Setting::RemoveExit, [way]) => drop(self.exits.shift_remove(&*fold(&way.text()?))),
            (Setting::Item, [names, rest @ ..]) if !rest.is_empty() => self.item(names, rest)?,
            (Setting::Sign, [description, inscription, names @ ..]) => {
                self.sign(description, inscription, names)?
            }
            (Setting::Clone, [file, rest @ ..]) => {
                self.cloned(file, rest.first().unwrap_or(&Value::Number(1)), at)?
            }
            (Setting::Exits, [Value::Array(places), Value::Array(ways), ..]) => {
                self.each(ways.iter().zip(places.iter()), at, |room, way, place| {
                    room.exit(way, place, at)
                })
            }
            (Setting::Exits, [Value::Array(flat)]) => {
                self.each(pairs(flat), at, |room, place, way| {
                    room.exit(way, place, at)
                })
            }
            (Setting::Exits, [table]) => self.each(entries(table)?, at, |room, way, place| {
                room.exit(way, place, at)
            }),
            (Setting::Items, [Value::Array(names), Value::Array(texts)]) => {
                self.items(names.iter().zip(texts.iter()), at)
            }
            (Setting::Items, [Value::Array(flat)]) => self.items(pairs(flat), at),
            (Setting::Items, [table]) => self.items(entries(table)?, at),
            (Setting::Clones, [table]) => self.each(entries(table)?, at, |room, file, count| {
                room.cloned(file, count, at)
            }),
            _ => {
                for argument in arguments {
                    argument.truth().map(drop)?;
                }
                return Err("its values are not the usual ones".into());
            }
        }
        Ok(())
    }

    fn each<'v>(
        &mut self,
        entries: impl Iterator<Item = (&'v Value, &'v Value)>,
        at: &LpcLine,
        take: impl Fn(&mut Room, &Value, &Value) -> Result<(), Why>,
    ) {
        for (key, value) in entries {
            if let Err(why) = take(self, key, value) {
                let key = key
                    .several()
                    .first()
                    .and_then(|key| key.text().ok())
                    .unwrap_or("?".into());
                self.notes.add(
                    at,
                    format!("the entry `{}` is left out: {why}", excerpt(&key)),
                );
            }
        }
    }

    fn exit(&mut self, ways: &Value, place: &Value, at: &LpcLine) -> Result<(), Why> {
        // Dead Souls may give a function after the place.
        let place = place.several().first().unwrap_or(place).text()?;
        if let Some(refusal) = place.strip_prefix('#') {
            let refusal = one_line(refusal);
            return Err(format!("it only refuses, with \"{}\"", excerpt(&refusal)).into());
        }
        for way in ways.several() {
            let way = Some(one_line(&way.text()?))
                .filter(|way| !way.is_empty())
                .ok_or("the exit has no name")?;
            self.exits
                .insert(fold(&way).into_owned(), (place.clone(), at.clone()));
        }
        Ok(())
    }

    fn items<'v>(&mut self, entries: impl Iterator<Item = (&'v Value, &'v Value)>, at: &LpcLine) {
        self.each(entries, at, |room, names, text| {
            room.item(names, std::slice::from_ref(text))
        });
    }

    fn item(&mut self, names: &Value, mut rest: &[Value]) -> Result<(), Why> {
        let mut names = names.several().to_vec();
        // Lima lists each name as an argument, and the text last.
        while let [
            name @ Value::Text(text),
            Value::Text(_) | Value::Mapping(_) | Value::Unknown(_),
            ..,
        ] = rest
            && !text.contains(['.', '\n'])
        {
            names.push(name.clone());
            rest = &rest[1..];
        }
        let mut names = names
            .iter()
            .map(|name| Ok(one_line(&name.text()?)))
            .collect::<Result<Vec<_>, Why>>()?;
        names.retain(|name| !name.is_empty());
        let description = plain(&look_text(rest.first().ok_or("it has no text")?)?);
        if names.is_empty() {
            return Err("it has no name".into());
        }
        self.acts_as_room = true;
        self.items.retain(|earlier| earlier.names != names);
        self.items.push(Item {
            names,
            description,
            inscription: None,
        });
        Ok(())
    }

    /// After its texts Discworld gives a sign's short description, and then its names.
    fn sign(
        &mut self,
        description: &Value,
        inscription: &Value,
        rest: &[Value],
    ) -> Result<(), Why> {
        let given = rest.iter().take(2).flat_map(Value::several);
        let mut names = Set::default();
        for name in given.filter_map(|name| name.text().ok()) {
            names.insert(one_line(&name));
        }
        names.insert("sign".to_owned());
        names.shift_remove("");
        self.items.push(Item {
            names: names.into_iter().collect(),
            description: plain(&description.text()?),
            inscription: Some(plain(&inscription.text().unwrap_or_default())),
        });
        Ok(())
    }

    fn cloned(&mut self, file: &Value, count: &Value, at: &LpcLine) -> Result<(), Why> {
        // Dead Souls marks what is unique by -1.
        let count = Some(count.number()?)
            .filter(|count| (-1..=MOST_CLONES).contains(count))
            .ok_or("its count is out of range")?;
        self.clones
            .extend(Some((file.text()?, count.abs(), at.clone())).filter(|_| count != 0));
        Ok(())
    }
}

/// An item may have a text for each verb, as pairs or as a mapping.
fn look_text(texts: &Value) -> Result<Rc<str>, Why> {
    let by_verb: Vec<(&Value, &Value)> = match texts {
        Value::Array(only) if only.len() == 1 => return only[0].text(),
        Value::Array(flat) => pairs(flat).collect(),
        Value::Mapping(_) => entries(texts)?.collect(),
        text => return text.text(),
    };
    let is_looking = |verb: &Value| {
        verb.text()
            .is_ok_and(|verb| ["long", "look", "examine", "default"].contains(&&*verb))
    };
    by_verb
        .into_iter()
        .find(|(verbs, _)| verbs.several().iter().any(is_looking))
        .ok_or("it has no text for looking at it")?
        .1
        .text()
}

fn pairs(flat: &[Value]) -> impl Iterator<Item = (&Value, &Value)> {
    flat.iter().step_by(2).zip(flat.iter().skip(1).step_by(2))
}

fn entries(table: &Value) -> Result<impl Iterator<Item = (&Value, &Value)>, Why> {
    Ok(table.mapping()?.iter().map(|[key, value]| (key, value)))
}
