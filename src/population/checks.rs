//! What can be wrong with a job, an area, a citizenship, or what a location says of its people.
//!
//! Only what is there is checked, so a game may use these kinds for its own ends.

use super::areas::{self, DEEPEST_CHAIN};
use super::jobs::weights;
use super::timetable_checks;
use crate::base::{DiceText, Duration, Entity, Fault, Name, Outcome, Set, Text, Value};
use crate::base::{excerpt, fault, nearest, series};
use crate::compile::{Program, TypeKind};
use crate::interpreter::Machine;
use crate::things;
use crate::world::{Finding, World};

pub(crate) const POINTS_OF_INTEREST: [&str; 7] = [
    "entrance",
    "pub",
    "shop",
    "square",
    "crossroads",
    "shrine",
    "bodyguard",
];

const SETTINGS: [(Name, &[Name]); 4] = [
    (
        Name::JOB,
        &[
            Name::AREA,
            Name::SEATS,
            Name::WORKPLACE,
            Name::TYPES,
            Name::SPOTS,
            Name::HOUSE,
            Name::COIN,
            Name::KIT,
            Name::TIMETABLE,
        ],
    ),
    (
        Name::AREA,
        &[
            Name::PARENT,
            Name::CITIZENSHIP,
            Name::LEVEL,
            Name::LEVEL_SWING,
            Name::REPOPULATE_AFTER,
            Name::MAP_FINAL,
        ],
    ),
    (
        Name::CITIZENSHIP,
        &[Name::PARENT, Name::ENEMIES, Name::NAMES, Name::RACES],
    ),
    (
        Name::LOCATION,
        &[
            Name::AREA,
            Name::CLONES,
            Name::POI,
            Name::WATCH,
            Name::CITIZENS_ONLY,
        ],
    ),
];

/// Checks one property of one entity.
pub(super) struct Check<'c> {
    pub program: &'c Program,
    pub world: &'c World,
    pub entity: Entity,
    pub name: Name,
    pub findings: &'c mut Vec<Finding>,
}

/// In a save, what an edit of the game has broken is only a warning, so that the save still opens.
pub(crate) fn check_world(program: &Program, world: &World, has_begun: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut wordings = Set::default();
    for (kind, settings) in SETTINGS {
        for entity in world.of_kind(kind) {
            for &name in settings
                .iter()
                .filter(|&&name| !world.stored(entity, name).is_nothing())
            {
                Check {
                    program,
                    world,
                    entity,
                    name,
                    findings: &mut findings,
                }
                .run(&mut wordings);
            }
            if !has_begun && kind != Name::LOCATION {
                findings.extend(slips(program, world, entity, settings));
            }
            if findings.len() > 1000 {
                break;
            }
        }
    }
    findings.extend(timetable_checks::of_people(program, world, &mut wordings));
    for finding in findings.iter_mut().filter(|_| has_begun) {
        // Play can make a chain too long from its top, where no store sees it.
        let is_bearable =
            finding.property != Name::PARENT || has_too_many_parents(world, finding.entity);
        if is_bearable && finding.fault.code().is_none() {
            finding.fault = finding.fault.clone().warning("bad-population");
        }
    }
    findings
}

/// Refuses a store that a world file would be refused for.
pub(super) fn check_store(machine: &mut Machine, entity: Entity, name: Name) -> Outcome {
    let program = machine.program;
    let world = &*machine.world;
    let mut findings = Vec::new();
    let is_setting = SETTINGS
        .iter()
        .any(|(kind, settings)| *kind == world.kind(entity) && settings.contains(&name));
    if is_setting && !world.stored(entity, name).is_nothing() {
        Check {
            program,
            world,
            entity,
            name,
            findings: &mut findings,
        }
        .run(&mut Set::default());
    }
    findings
        .into_iter()
        .map(|finding| finding.fault)
        .find(|fault| fault.code().is_none())
        .map_or(Ok(()), Err)
}

fn has_too_many_parents(world: &World, entity: Entity) -> bool {
    areas::chain(world, entity).count() == DEEPEST_CHAIN
        && areas::chain(world, entity).collect::<Set<_>>().len() == DEEPEST_CHAIN
}

/// A key that is one slip from a setting, and that no script speaks of.
fn slips(program: &Program, world: &World, entity: Entity, settings: &[Name]) -> Vec<Finding> {
    let missing = || {
        settings
            .iter()
            .filter(|&&name| world.stored(entity, name).is_nothing())
            .map(|&name| world.spelling(name))
    };
    let slip = |(name, _): (Name, Value)| {
        let typed = Some(world.spelling(name))
            .filter(|typed| name == Name::TYPE || program.names.find(typed).is_none())?;
        let slip = fault!(
            "`{}` means nothing to the engine", excerpt(typed);
            "did you mean `{}`?", nearest(typed, missing())?
        );
        Some(Finding::new(entity, name, slip.warning("misspelt-setting")))
    };
    world.own_properties(entity).filter_map(slip).collect()
}

impl Check<'_> {
    fn run(&mut self, wordings: &mut Set<Text>) {
        let world = self.world;
        let value = &self.world.own(self.entity, self.name);
        match self.name {
            Name::PARENT => self.parent(value),
            // A game with no areas may use `area` for a plain word.
            Name::AREA
                if world.revision(Name::AREA, &[]) == 0
                    && world.kind(self.entity) == Name::LOCATION => {}
            Name::AREA | Name::CITIZENSHIP => self.entity_of(self.name, value, &[]),
            Name::WORKPLACE | Name::HOUSE => self.entity_of(Name::LOCATION, value, &[]),
            Name::SPOTS | Name::ENEMIES => {
                let kind = if self.name == Name::SPOTS {
                    Name::LOCATION
                } else {
                    Name::CITIZENSHIP
                };
                for (at, each) in value.items().iter().enumerate() {
                    self.entity_of(kind, each, &[&at.to_string()]);
                }
            }
            Name::SEATS | Name::LEVEL_SWING => self.count(value, &[]),
            Name::LEVEL if value.as_number().is_none() => self.must_be("a number", &[]),
            Name::MAP_FINAL | Name::CITIZENS_ONLY if !matches!(value, Value::Bool(_)) => {
                self.must_be("true or false, without quotes", &[])
            }
            Name::COIN if value.as_number().is_none() => match value.as_text() {
                Some(dice) => self.keep(dice.parse::<DiceText>().err(), &[]),
                None => self.must_be("a number, or dice in quotes", &[]),
            },
            Name::REPOPULATE_AFTER => match value.as_text() {
                Some(span) => self.keep(span.parse::<Duration>().err(), &[]),
                None => self.must_be("a span of time in quotes, such as \"20 days\"", &[]),
            },
            Name::TYPES => self.types(value),
            Name::RACES => self.weights(value),
            Name::NAMES => self.style(value),
            Name::KIT => self.kit(value),
            Name::CLONES => self.clones(value),
            Name::TIMETABLE => self.timetable(value, wordings),
            Name::POI | Name::WATCH => self.post(value),
            _ => {}
        }
    }

    pub fn keep(&mut self, fault: impl Into<Option<Fault>>, inside: &[&str]) {
        let inside = inside.iter().map(|&step| step.to_owned()).collect();
        self.findings.extend(fault.into().map(|fault| Finding {
            inside,
            ..Finding::new(self.entity, self.name, fault)
        }));
    }

    pub fn must_be(&mut self, what: &str, inside: &[&str]) {
        let key = inside
            .last()
            .copied()
            .filter(|step| step.parse::<usize>().is_err())
            .unwrap_or(self.world.spelling(self.name));
        self.keep(fault!("`{}` must be {what}", excerpt(key)), inside);
    }

    fn count(&mut self, value: &Value, inside: &[&str]) {
        if !matches!(value, Value::Whole(0..)) {
            self.must_be("a whole number, 0 or more", inside);
        }
    }

    fn entity_of(&mut self, kind: Name, value: &Value, inside: &[&str]) {
        let world = self.world;
        let key = self.world.spelling(self.name);
        let wanted = self.world.spelling(kind);
        let fault = match value {
            Value::Entity(entity) if world.kind(*entity) == kind => return,
            Value::Entity(other) => fault!(
                "`{key}` needs a `{wanted}`, but `{}` is a `{}`",
                world.id(*other),
                world.spelling(world.kind(*other))
            ),
            Value::Text(id) if world.find_by_id(id).is_some() => {
                fault!("`{key}` needs an @ before the id"; "write \"@{}\"", excerpt(id))
            }
            Value::Text(id) => fault!("there is no {wanted} `{}`", excerpt(id)).suggest(
                id,
                world
                    .of_kind(kind)
                    .take(10_000)
                    .map(|entity| world.id(entity)),
            ),
            _ => fault!("`{key}` needs a `{wanted}`"),
        };
        self.keep(
            fault.hint(format!("name a [{wanted}.id] as \"@id\"")),
            inside,
        );
    }

    fn parent(&mut self, value: &Value) {
        let world = self.world;
        let entity = self.entity;
        self.entity_of(world.kind(entity), value, &[]);
        if let Some(length) = areas::chain(world, entity)
            .skip(1)
            .position(|ancestor| ancestor == entity)
        {
            let ids: Vec<String> = areas::chain(world, entity)
                .take((length + 2).min(12))
                .map(|each| format!("`{}`", world.id(each)))
                .collect();
            self.keep(
                fault!("this is a cycle: {}", ids.join(" is under "); "remove one `parent`"),
                &[],
            );
        } else if has_too_many_parents(world, entity) {
            self.keep(
                fault!(
                    "a chain of parents may be at most {} long",
                    DEEPEST_CHAIN - 1
                ),
                &[],
            );
        }
    }

    fn weights(&mut self, table: &Value) {
        for (name, _) in table.fields().filter(|(_, weight)| {
            !matches!(weight, Value::Whole(_) | Value::Real(_)) || weight.as_number() < Some(0.0)
        }) {
            self.must_be("a weight: a number, 0 or more", &[name]);
        }
        if weights(table).iter().all(|(_, weight)| *weight == 0.0) {
            let key = self.world.spelling(self.name);
            self.keep(
                fault!(
                    "`{key}` has a weight of zero in all, so nothing can be drawn";
                    "give one a weight above 0, as in {key} = {{ some = 6, other = 1 }}"
                ),
                &[],
            );
        }
    }

    fn type_called(&self, name: &Text, kind: TypeKind) -> Option<Fault> {
        let catalogue = &self.program.catalogue;
        match catalogue.types.get(name) {
            Some(known) if known.kind == kind => None,
            Some(known) => Some(fault!(
                "\"{name}\" is defined by `{}`", known.kind.word();
                "name a type that `{}` defines", kind.word()
            )),
            None if self.program.is_retired(name) => None,
            None => Some(
                fault!("the catalogue has no {} \"{}\"", kind.word(), excerpt(name))
                    .suggest(name, catalogue.type_names(Some(kind)))
                    .hint("define it in a .dat file"),
            ),
        }
    }

    fn types(&mut self, table: &Value) {
        self.weights(table);
        for (name, _) in weights(table) {
            let is_creature = self
                .program
                .catalogue
                .types
                .get(&name)
                .is_some_and(|known| known.entity_kind() == Name::CREATURE);
            let creature = || {
                fault!(
                    "\"{name}\" is a creature, which cannot hold a job";
                    "add `SENTIENT true` to its type"
                )
            };
            self.keep(
                self.type_called(&name, TypeKind::Character)
                    .or_else(|| is_creature.then(creature)),
                &[&name],
            );
        }
        if self.world.stored(self.entity, Name::AREA).is_nothing() {
            let lost = fault!(
                "the job `{}` is in no area, so nothing can staff it", self.world.id(self.entity);
                "add area = \"@id\""
            );
            self.keep(lost.warning("no-area"), &[]);
        }
    }

    fn style(&mut self, value: &Value) {
        let styles = &self.program.catalogue.name_styles;
        match value.as_text() {
            Some(name) if styles.contains_key(name) => {}
            Some(name) => {
                let unknown = fault!("the catalogue has no name_style \"{}\"", excerpt(name));
                self.keep(
                    unknown
                        .suggest(name, styles.keys())
                        .hint("define it in a .dat file"),
                    &[],
                );
            }
            None => self.must_be("the name of a `name_style`, in quotes", &[]),
        }
    }

    fn kit(&mut self, kit: &Value) {
        if !matches!(kit, Value::Record(_)) {
            self.must_be(
                "a table of slots, as in { hand = [\"spear\", \"axe\"] }",
                &[],
            );
        }
        for (slot, choices) in kit.fields() {
            for (position, choice) in choices.items().iter().enumerate() {
                match choice.as_text() {
                    Some(name) => self.keep(
                        self.type_called(name, TypeKind::Item),
                        &[slot, &position.to_string()],
                    ),
                    None => self.must_be("a list of item types, each in quotes", &[slot]),
                }
            }
        }
    }

    fn clones(&mut self, table: &Value) {
        if !matches!(table, Value::Record(_)) {
            self.must_be("a table of numbers, as in { rat = 2 }", &[]);
        }
        for (name, share) in table.fields() {
            self.count(share, &[name]);
            let wanted = share.as_whole().unwrap_or_default().max(0) as u64;
            self.keep(
                self.program
                    .settings
                    .limits
                    .check(crate::base::Limit::Entities, wanted)
                    .err(),
                &[name],
            );
            self.keep(
                self.type_called(name, TypeKind::Character)
                    .map(|fault| fault.warning("unknown-type")),
                &[name],
            );
        }
    }

    fn post(&mut self, value: &Value) {
        let known: Vec<Text> = match self.name {
            Name::POI => POINTS_OF_INTEREST.map(Text::from).into(),
            _ => things::exits(self.world, self.entity)
                .map(|(exit, _)| exit.clone())
                .collect(),
        };
        let Some(typed) = value.as_text().filter(|typed| !known.contains(typed)) else {
            return;
        };
        let what = if self.name == Name::POI {
            "point of interest"
        } else {
            "exit here for a guard to watch"
        };
        let fault = fault!("\"{}\" is no {what}", excerpt(typed)).suggest(typed, &known);
        self.keep(
            fault
                .hint(if known.is_empty() {
                    "add the exit".to_owned()
                } else {
                    format!("use {}", series(known, "or"))
                })
                .warning("bad-post"),
            &[],
        );
    }
}
