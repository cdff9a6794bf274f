//! Finds what a typed subject means.

use super::{Inquiry, MOST_MEMBERS, Reason, called};
use crate::base::{Entity, Limit, Name, Outcome, Text, Value, excerpt, fault, same_name, series};
use crate::compile::Symbol;
use crate::interpreter::Machine;
use crate::interpreter::phrasebook;
use crate::interpreter::properties;
use crate::interpreter::values;
use crate::syntax::is_name;
use crate::things::types;
use crate::things::{self, features};

/// The phrasebook's lists of the verbs that need no catalogue and no second thing.
const COMMON_VERBS: [&str; 5] = [
    "talk_verbs",
    "take_verbs",
    "drop_verbs",
    "read_verbs",
    "look_verbs",
];

impl Inquiry<'_> {
    pub fn subject(&mut self, machine: &mut Machine, typed: &str) -> Outcome<Vec<Reason>> {
        machine
            .limits
            .check(Limit::SourceBytes, typed.len() as u64)?;
        let typed = typed.trim();
        if let Some(script) = machine.program.script_with_key(typed) {
            return Ok(vec![self.script(machine, script)]);
        }
        let name = machine
            .world
            .names()
            .find(typed)
            .filter(|&name| machine.world.variable(name).as_entity().is_none());
        let symbols = &machine.program.symbols;
        let is_value = name.is_some_and(|name| {
            symbols.get(name).is_some()
                || symbols.stores.contains_key(&name)
                || !machine.world.slot(name).is_nothing()
        });
        if is_value || typed.starts_with('.') || typed.contains(['(', '<', '>', '=', '≥', '≤', '≠'])
        {
            return self.expression(machine, typed);
        }
        let here = things::player(machine).and_then(|player| machine.world.location_of(player));
        if let Some(here) = here.filter(|_| machine.world.find_by_id(typed).is_none())
            && let Some(exit) = self.exit(machine, here, &typed.into())?
        {
            return Ok(vec![exit]);
        }
        let whole = entities(machine, typed)?;
        let mut reasons = Vec::new();
        for &entity in &whole {
            reasons.extend(self.entity(machine, entity)?);
        }
        if !whole.is_empty() {
            return Ok(reasons);
        } else if let Ok(script) = machine.program.script_called(typed) {
            return Ok(vec![self.script(machine, script)]);
        }
        let (owner, member) = typed.rsplit_once('.').unwrap_or((typed, ""));
        let owners = entities(machine, owner.trim())?;
        for &owner in &owners {
            reasons.extend(self.member(machine, owner, &member.trim().into())?);
        }
        match owners.first() {
            _ if !reasons.is_empty() => Ok(reasons),
            Some(&owner) => Err(unknown_member(machine, owner, member.trim())),
            None if owner.split_once('.').is_some_and(|(root, _)| is_name(root)) => {
                self.expression(machine, typed)
            }
            None => Err(unknown(machine, owner.trim())),
        }
    }

    fn expression(&mut self, machine: &mut Machine, typed: &str) -> Outcome<Vec<Reason>> {
        const LABEL: &str = "the subject";
        fn forget_typed_places(reason: &mut Reason) {
            reason.place.take_if(|place| place.file == LABEL);
            reason.children.iter_mut().for_each(forget_typed_places);
        }
        let file = machine.sources_mut().add(LABEL, typed.to_owned());
        let expr = machine.compile_typed(|program, sources, names| {
            program.typed_expression(sources, file, names)
        });
        let reason = expr.map(|expr| self.value(machine, &expr));
        machine.sources_mut().pop();
        let mut reason = reason.map_err(|fault| fault.unplaced())?;
        forget_typed_places(&mut reason);
        Ok(vec![reason])
    }

    fn entity(&mut self, machine: &mut Machine, entity: Entity) -> Outcome<Vec<Reason>> {
        let name = called(machine, entity);
        let mut reasons = Vec::new();
        match machine.world.kind(entity) {
            Name::PERSON | Name::CREATURE => return Ok(vec![self.person(machine, entity)]),
            Name::JOB => return Ok(vec![self.job(machine, entity)]),
            Name::LOCATION => reasons.extend(self.attendance(machine, entity)),
            _ => {
                let states = types::type_of(machine, entity)
                    .into_iter()
                    .flat_map(|known| &known.states);
                for state in states
                    .filter(|state| types::driver(machine, entity, state.name).is_some())
                    .collect::<Vec<_>>()
                {
                    reasons.push(self.state(machine, entity, state.name)?);
                }
                reasons.extend(
                    features::all(machine, entity)
                        .iter()
                        .map(|feature| self.feature(machine, entity, feature)),
                );
                reasons.extend(self.timers(machine, entity));
            }
        }
        if reasons.is_empty() {
            let members = series(members(machine, entity).iter().take(12), "or");
            let advice = if members.is_empty() {
                String::new()
            } else {
                format!("; after a dot, ask about {members}")
            };
            reasons.push(Reason::fact(format!(
                "{name} is {}{advice}",
                values::describe(machine, &entity.into())
            )));
        }
        Ok(reasons)
    }

    /// All that goes by the name: `lamp.light` is a feature and a verb.
    fn member(
        &mut self,
        machine: &mut Machine,
        thing: Entity,
        member: &Text,
    ) -> Outcome<Vec<Reason>> {
        if machine.world.kind(thing) == Name::LOCATION
            && let Some(exit) = self.exit(machine, thing, member)?
        {
            return Ok(vec![exit]);
        }
        let of_kind = features::called(machine, thing, member.folded());
        let mut reasons: Vec<Reason> = of_kind
            .map(|feature| self.feature(machine, thing, feature))
            .collect();
        let actor = actor(machine, thing);
        let verb = member.replace('_', " ");
        let mut attempts = things::attempts(machine, thing, actor.unwrap_or(thing));
        attempts.retain(|attempt| {
            attempt.action.name == *member
                || attempt
                    .action
                    .verbs
                    .iter()
                    .any(|known| known == member || same_name(known, &verb))
        });
        let is_common = attempts.is_empty()
            && types::is_thing(machine, thing)
            && COMMON_VERBS
                .iter()
                .flat_map(|list| phrasebook::phrase_list(machine, list))
                .any(|known| same_name(known, &verb));
        match actor {
            Some(actor) if is_common => {
                reasons.push(self.common_verb(machine, actor, &verb, thing)?)
            }
            Some(_) => {
                for attempt in attempts {
                    self.action(machine, attempt)
                        .map(|tree| reasons.push(tree))?;
                }
            }
            None if reasons.is_empty() && (is_common || !attempts.is_empty()) => {
                return Err(fault!(
                    "this world has nobody to try `{}`", excerpt(&verb);
                    "give a person the id `player`"
                ));
            }
            None => {}
        }
        let name = machine
            .world
            .names()
            .find_text(member)
            .filter(|_| reasons.is_empty());
        if let Some(name) = name.filter(|&name| properties(machine, thing).contains(&name)) {
            reasons.push(self.state(machine, thing, name)?);
        }
        Ok(reasons)
    }

    fn state(&mut self, machine: &mut Machine, owner: Entity, name: Name) -> Outcome<Reason> {
        let value = machine.property(owner, name)?;
        let text = format!(
            "{}.{} is {}",
            machine.world.id(owner),
            machine.world.spelling(name),
            values::literal(machine, &value)
        );
        let holds = if let Value::Bool(truth) = value {
            Some(truth)
        } else {
            None
        };
        Ok(Reason {
            holds,
            ..Reason::fact(text)
        }
        .because(self.property(machine, owner, name)))
    }
}

/// By id or variable, else by name, else as the player would mean it, else by type.
fn entities(machine: &mut Machine, typed: &str) -> Outcome<Vec<Entity>> {
    let world = &*machine.world;
    let typed = Text::from(typed.trim_start_matches('@'));
    let held = || world.variable(world.names().find_text(&typed)?).as_entity();
    if let Some(entity) = world.find_by_id(&typed).or_else(held) {
        return Ok(vec![entity]);
    } else if typed.contains('.') {
        return Ok(Vec::new());
    }
    let such_that = |machine: &Machine, fits: &dyn Fn(Entity) -> bool| -> Vec<Entity> {
        let all = machine
            .world
            .kinds()
            .flat_map(|kind| machine.world.of_kind(kind));
        all.filter(|&entity| fits(entity))
            .take(MOST_MEMBERS)
            .collect()
    };
    let mut found = such_that(machine, &|entity| {
        world.stored(entity, Name::NAME).as_text() == Some(&typed)
    });
    if let Some(player) = crate::things::player(machine).filter(|_| found.is_empty()) {
        found.extend(things::find(machine, player, &typed)?);
    }
    Ok(if found.is_empty() {
        such_that(machine, &|entity| types::is_a(machine, entity, &typed))
    } else {
        found
    })
}

/// The player, else whoever carries the thing or stands by it, else anybody.
fn actor(machine: &Machine, thing: Entity) -> Option<Entity> {
    let world = &*machine.world;
    let carrier = || {
        world
            .holders(thing)
            .skip(1)
            .find(|&holder| world.kind(holder) == Name::PERSON)
    };
    let bystander = || {
        world
            .linked(Name::PERSON, Name::AT, world.location_of(thing)?)
            .next()
    };
    crate::things::player(machine)
        .or_else(carrier)
        .or_else(bystander)
        .or_else(|| world.of_kind(Name::PERSON).next())
}

fn properties(machine: &Machine, entity: Entity) -> Vec<Name> {
    let states = types::type_of(machine, entity)
        .into_iter()
        .flat_map(|known| &known.states)
        .map(|state| state.name);
    let defaults = types::type_of(machine, entity)
        .into_iter()
        .flat_map(|known| known.defaults.keys().copied());
    let derived = machine
        .program
        .names
        .all()
        .filter(|&name| properties::derivation(machine, entity, name).is_some());
    let place = machine.world.link(entity, Name::AT).map(|_| Name::LOCATION);
    let own = machine.world.own_properties(entity).map(|(name, _)| name);
    states
        .chain(derived)
        .chain(own)
        .chain(defaults)
        .chain(place)
        .collect()
}

fn members(machine: &Machine, entity: Entity) -> crate::base::Set<Text> {
    let kinds = &machine.program.catalogue.features;
    let features = features::all(machine, entity)
        .iter()
        .map(|feature| &kinds[feature.kind].name);
    let verbs = things::attempts(machine, entity, entity)
        .into_iter()
        .map(|attempt| &attempt.action.verbs[0]);
    let properties = properties(machine, entity)
        .into_iter()
        .map(|name| machine.world.spelling(name));
    let exits = things::exits(&machine.world, entity).map(|(name, _)| name);
    features
        .chain(verbs)
        .chain(exits)
        .chain(properties)
        .cloned()
        .collect()
}

fn unknown_member(machine: &Machine, owner: Entity, typed: &str) -> crate::base::Fault {
    let known = members(machine, owner);
    let unknown = fault!(
        "{} has no feature, verb or state called `{}`",
        called(machine, owner),
        excerpt(typed)
    );
    match known.is_empty() {
        true => unknown,
        false => unknown
            .suggest(typed, &known)
            .hint(format!("it has {}", series(known.iter().take(12), "and"))),
    }
}

fn unknown(machine: &Machine, typed: &str) -> crate::base::Fault {
    let world = &*machine.world;
    let program = machine.program;
    let entities = || {
        world
            .kinds()
            .flat_map(|kind| world.of_kind(kind))
            .take(100_000)
    };
    let texts =
        |name| entities().filter_map(move |entity| world.stored(entity, name).as_text().cloned());
    let symbols = program.symbols.all().filter(|(_, symbol)| {
        !matches!(
            symbol,
            Symbol::Define {
                parameters: 1..,
                ..
            }
        )
    });
    let names = symbols
        .map(|(name, _)| name)
        .chain(program.symbols.stores.keys().copied());
    let known = names
        .map(|name| world.spelling(name).clone())
        .chain(entities().map(|entity| world.id(entity)));
    fault!(
        "there is no script, person or thing called `{}`",
        excerpt(typed)
    )
    .suggest(
        typed,
        known.chain(texts(Name::NAME)).chain(texts(Name::TYPE)),
    )
    .hint("name a script, a person, an exit, THING.FEATURE, THING.VERB or THING.STATE")
}
