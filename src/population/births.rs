//! Makes an individual of a template: gender, level and kit, and for a person a name and a people.

use super::areas::{self, Community};
use super::death;
use super::jobs::weights;
use super::names::Namer;
use crate::base::{Entity, Name, Outcome, Text, Value, bail};
use crate::compile::{NameStyle, Type};
use crate::interpreter::Bookkeeper;
use crate::interpreter::builtins::entities;
use crate::interpreter::builtins::numbers;
use crate::interpreter::{Machine, finite};
use crate::things;
use crate::things::types;
use crate::world::{Stream, World};

/// About the values that a person takes up, so that the limit on memory sees a crowd coming.
const VISITS_A_BIRTH: usize = 64;

/// Gives births in one community, and remembers the names that it has used.
pub(super) struct Nursery {
    community: Option<Entity>,
    stream: Stream,
    namer: Option<Namer>,
}

/// Finishes a character that `Spawn` has made. It takes after the area that it is in, but does not
/// belong to it.
pub(crate) fn spawned(machine: &mut Machine, being: Entity) -> Outcome {
    let Some(template) = types::type_of(machine, being) else {
        return Ok(());
    };
    if let Some(namesake) =
        holders_of_name(&machine.world, template).find(|&holder| holder != being)
    {
        bail!(
            "\"{}\" is one particular character, who is alive as `{}`",
            template.name,
            machine.world.id(namesake);
            "`Move` that one, or take NAME out of the type"
        );
    }
    if death::is_spent(&machine.world, template) {
        bail!(
            "\"{}\" has died, and with `ONCE true` it is never born again", template.name;
            "take ONCE out of the type, or do not spawn it after its death"
        );
    }
    let area = machine
        .world
        .location_of(being)
        .and_then(|place| areas::area_of(&machine.world, place));
    Nursery::new(area, Stream::Population).raise(machine, being, template, area, None)
}

/// Whether one more of a template may be born. One with a NAME has at most one living holder.
pub(super) fn is_unborn(world: &World, template: &Type) -> bool {
    holders_of_name(world, template).next().is_none() && !death::is_spent(world, template)
}

fn holders_of_name<'w>(world: &'w World, template: &'w Type) -> impl Iterator<Item = Entity> {
    let is_particular = !template.constant(Name::NAME).is_nothing();
    let all = is_particular
        .then(|| world.of_kind(template.entity_kind()))
        .into_iter()
        .flatten();
    all.filter(|&being| {
        world.stored(being, Name::TYPE).as_text() == Some(&template.name) && !world.is_dead(being)
    })
}

/// The style of names that an area's citizenship, or its nearest ancestor, has.
pub(super) fn style_in<'a>(
    machine: &Machine<'a>,
    area: Option<Entity>,
) -> Option<(&'a Text, &'a NameStyle)> {
    let name = areas::inherited(
        &machine.world,
        areas::culture(&machine.world, area),
        Name::NAMES,
    )
    .as_text()?;
    machine.program.catalogue.name_styles.get_key_value(name)
}

impl Nursery {
    pub fn new(community: Option<Entity>, stream: Stream) -> Nursery {
        Nursery {
            community,
            stream,
            namer: None,
        }
    }

    /// A new member of an area's census, who is as yet nowhere.
    pub fn bear(
        &mut self,
        machine: &mut Machine,
        template: &Type,
        area: Option<Entity>,
        job: Option<Entity>,
    ) -> Outcome<Entity> {
        let properties = [
            (Name::TYPE, template.name.clone().into()),
            (Name::AREA, area.into()),
            (Name::JOB, job.into()),
        ];
        let person = entities::create(machine, Name::PERSON, &properties)?;
        things::timers::update(&machine.program.catalogue, machine, person)?;
        self.raise(machine, person, template, area, job)
            .map(|()| person)
    }

    pub fn raise(
        &mut self,
        machine: &mut Machine,
        being: Entity,
        template: &Type,
        area: Option<Entity>,
        job: Option<Entity>,
    ) -> Outcome {
        machine.visit(VISITS_A_BIRTH)?;
        let gender = match template.constant(Name::GENDER) {
            Value::Nothing => ["male", "female"][self.below(machine, 2)].into(),
            given => given.clone(),
        };
        machine.keep(being, Name::GENDER, gender)?;
        let level = self.level(machine, template, area)?;
        machine.keep(being, Name::LEVEL, level)?;
        if template.entity_kind() == Name::PERSON {
            self.identify(machine, being, template, area)?;
            let of_job = |name| {
                job.map(|job| machine.world.own(job, name))
                    .filter(|value| !value.is_nothing())
            };
            let [class, coin] = [Name::CLASS, Name::COIN]
                .map(|name| of_job(name).unwrap_or_else(|| template.constant(name).clone()));
            let purse = finite(numbers::roll_text(machine, &coin, self.stream)?)?;
            machine.keep(being, Name::CLASS, class)?;
            machine.keep(being, Name::PURSE, purse)?;
        }
        let of_job = job.map_or(Value::Nothing, |job| machine.world.own(job, Name::KIT));
        let slots = of_job.fields().map(|(_, types)| {
            types
                .items()
                .iter()
                .filter_map(Value::as_text)
                .cloned()
                .collect()
        });
        let slots: Vec<Vec<Text>> = slots.collect();
        self.equip(
            machine,
            being,
            if of_job.is_nothing() {
                &template.kit
            } else {
                &slots
            },
        )
    }

    fn below(&self, machine: &mut Machine, bound: usize) -> usize {
        machine.world.dice().below(self.stream, bound as u64) as usize
    }

    fn level(
        &self,
        machine: &mut Machine,
        template: &Type,
        area: Option<Entity>,
    ) -> Outcome<Value> {
        if let given @ (Value::Whole(_) | Value::Real(_)) = template.constant(Name::LEVEL) {
            return Ok(given.clone());
        }
        let setting = |name| {
            Some(areas::inherited(&machine.world, area, name)).filter(|value| !value.is_nothing())
        };
        let base = setting(Name::LEVEL)
            .and_then(Value::as_number)
            .unwrap_or(1.0);
        let swing = setting(Name::LEVEL_SWING)
            .and_then(Value::as_whole)
            .filter(|_| template.constant(Name::NAME).is_nothing());
        let swing = swing.unwrap_or_default().max(0);
        let offset = self.below(machine, 2 * swing as usize + 1) as f64 - swing as f64;
        finite(
            (base
                + template
                    .constant(Name::LEVEL_MODIFIER)
                    .as_number()
                    .unwrap_or_default()
                + offset)
                .max(1.0),
        )
    }

    fn identify(
        &mut self,
        machine: &mut Machine,
        person: Entity,
        template: &Type,
        area: Option<Entity>,
    ) -> Outcome {
        let [high, low] = [(); 2].map(|()| u128::from(machine.world.dice().bits(self.stream)));
        let uuid = uuid::Builder::from_random_bytes((high << 64 | low).to_be_bytes()).into_uuid();
        let culture = areas::culture(&machine.world, area);
        let given = template
            .constant(Name::CITIZENSHIP)
            .as_text()
            .and_then(|id| machine.world.find_by_id(id.trim_start_matches('@')));
        let citizenship = given.or(culture.map(|culture| areas::root(&machine.world, culture)));
        let race = match template.constant(Name::RACE) {
            Value::Nothing => {
                let (races, odds): (Vec<_>, Vec<_>) =
                    weights(areas::inherited(&machine.world, culture, Name::RACES))
                        .into_iter()
                        .unzip();
                machine
                    .world
                    .dice()
                    .weighted(self.stream, &odds)
                    .map(|drawn| races[drawn].clone())
                    .into()
            }
            given => given.clone(),
        };
        let name = self.name(machine, person, template, area)?;
        for (property, value) in [
            (
                Name::UUID,
                uuid.hyphenated()
                    .encode_lower(&mut uuid::Uuid::encode_buffer())
                    .to_owned()
                    .into(),
            ),
            (Name::NAME, name),
            (Name::RACE, race),
            (Name::CITIZENSHIP, citizenship.into()),
        ] {
            machine.keep(person, property, value)?;
        }
        Ok(())
    }

    fn name(
        &mut self,
        machine: &mut Machine,
        person: Entity,
        template: &Type,
        area: Option<Entity>,
    ) -> Outcome<Value> {
        let mut name = template.constant(Name::NAME).as_text().cloned();
        if let Some(style) = style_in(machine, area).filter(|_| name.is_none()) {
            if self.namer.is_none() {
                let neighbors = self
                    .community
                    .map(|area| Community::of(&machine.world, area).census(&machine.world))
                    .unwrap_or_default();
                machine.visit(neighbors.len())?;
                self.namer = Some(Namer::avoiding(&machine.world, neighbors));
            }
            let gender = machine.world.own(person, Name::GENDER);
            name = self
                .namer
                .as_mut()
                .and_then(|namer| namer.given_name(machine, style, &gender));
        }
        name.map_or_else(
            || machine.property(person, Name::SHORT),
            |name| Ok(name.into()),
        )
    }

    /// One roll for each slot. What can be worn is put on by the catalogue's own action, so its
    /// checks hold.
    fn equip(&self, machine: &mut Machine, being: Entity, slots: &[Vec<Text>]) -> Outcome {
        let catalogue = &machine.program.catalogue;
        for choices in slots.iter().filter(|choices| !choices.is_empty()) {
            let drawn = catalogue
                .types
                .get(&choices[self.below(machine, choices.len())]);
            let Some(known) = drawn.filter(|known| known.entity_kind() == Name::ITEM) else {
                continue;
            };
            let item = things::spawn(machine, known, Some(being))?;
            let wear = things::attempts(machine, item, being)
                .into_iter()
                .find(|attempt| {
                    attempt.feature.is_some_and(|feature| {
                        catalogue.features[feature.kind].name.folded() == "wear"
                    })
                });
            if let Some(wear) = wear
                && wear.obstacle(machine)?.is_none()
            {
                wear.perform_quietly(machine)?;
            }
        }
        Ok(())
    }
}
