//! Lean worlds: one thing that a script reads is at zero, empty or gone.

use super::reads::Read;
use super::survey::ScriptFacts;
use crate::base::{Entity, List, Name, Set, Value};
use crate::world::World;

/// The kinds that are a world's plan, and that play does not take away.
const GROUND: [Name; 6] = [
    Name::LOCATION,
    Name::AREA,
    Name::JOB,
    Name::CITIZENSHIP,
    Name::ZONE,
    Name::PROP,
];

/// What play gave a triggered script, which a lean world leaves alone.
#[derive(Default)]
pub(super) struct Given {
    pub with: Vec<(Name, Value)>,
    pub variables: Set<Name>,
}

pub(super) struct Lean<'l> {
    pub survey: &'l ScriptFacts<'l>,
    pub given: &'l Given,
    pub world: &'l mut World,
}

impl Lean<'_> {
    /// Says what it took, or gives `None` if there was nothing that it may take.
    pub fn take(&mut self, read: &Read) -> Option<String> {
        match read {
            Read::Variable(name) => self.variable(*name),
            Read::Path(root, keys) => self.path(*root, keys),
            Read::Property(property) => self.everywhere(self.world.names().find_text(property)?),
            Read::Kind(kind) => self.kind(self.world.names().find_text(kind)?),
        }
    }

    fn variable(&mut self, name: Name) -> Option<String> {
        let spelling = self.world.spelling(name).clone();
        if self.given.variables.contains(&name)
            || self.given.with.iter().any(|(carried, _)| *carried == name)
        {
            return None;
        } else if let Some(entity) = self.world.entity_with_id(name) {
            return self.may_destroy(entity, &self.held()).then(|| {
                self.world.destroy(entity);
                format!("`{spelling}` is gone")
            });
        }
        let (least, word) = self.least(&self.world.variable(name))?;
        self.world.set_variable(name, least);
        Some(format!("`{spelling}` is {word}"))
    }

    fn path(&mut self, root: Name, keys: &[Name]) -> Option<String> {
        let (&property, before) = keys.split_last()?;
        let carried = self.given.with.iter().find(|(name, _)| *name == root);
        let start = carried.map_or_else(
            || self.world.variable(root),
            |(_, value)| self.world.living(value),
        );
        let owner = before.iter().try_fold(start.as_entity()?, |owner, &key| {
            self.world.own(owner, key).as_entity()
        })?;
        let (least, word) = self
            .least(&self.world.own(owner, property))
            .filter(|_| self.is_games_own(owner, property))?;
        self.world.set_property(owner, property, least);
        Some(format!(
            "`{}.{}` is {word}",
            self.world.id(owner),
            self.world.spelling(property)
        ))
    }

    /// Links such as everybody's `.clan` are how a world is built, so only amounts, flags and lists
    /// go.
    fn everywhere(&mut self, property: Name) -> Option<String> {
        let world = &*self.world;
        let has_it = |&kind: &Name| {
            world
                .of_kind(kind)
                .next()
                .is_some_and(|first| world.column(first, property).is_some())
        };
        let owners = world
            .kinds()
            .filter(has_it)
            .flat_map(|kind| world.of_kind(kind));
        let changes: Vec<_> = owners
            .filter(|&owner| self.is_games_own(owner, property))
            .filter_map(|owner| Some((owner, self.least(&world.own(owner, property))?)))
            .filter(|(_, (least, _))| !least.is_nothing())
            .collect();
        let (_, (_, word)) = *changes.first()?;
        for (owner, (least, _)) in changes {
            self.world.set_property(owner, property, least);
        }
        Some(format!(
            "every `.{}` is {word}",
            self.world.spelling(property)
        ))
    }

    fn kind(&mut self, kind: Name) -> Option<String> {
        let held = self.held();
        let (doomed, spared): (Vec<_>, Vec<_>) = self
            .world
            .of_kind(kind)
            .partition(|&entity| self.may_destroy(entity, &held));
        for &entity in &doomed {
            self.world.destroy(entity);
        }
        let other = if spared.is_empty() { "" } else { "other " };
        (!doomed.is_empty())
            .then(|| format!("every {other}`{}` is gone", self.world.spelling(kind)))
    }

    /// The least that a value of its sort can be, and the word for that. Texts, records and scripts
    /// are a game's settings.
    fn least(&self, value: &Value) -> Option<(Value, &'static str)> {
        match value {
            _ if !value.is_true() => None,
            Value::Whole(_) | Value::Real(_) => Some((Value::Whole(0), "0")),
            Value::Bool(_) => Some((false.into(), "false")),
            Value::List(_) => Some((List::default().into(), "empty")),
            Value::Entity(entity) if !self.is_permanent(*entity) => Some((Value::Nothing, "gone")),
            _ => None,
        }
    }

    fn is_permanent(&self, entity: Entity) -> bool {
        let is_held_by = |name| self.world.slot(name).as_entity() == Some(entity);
        is_held_by(self.survey.program.symbols.subject)
            || is_held_by(Name::PLAYER)
            || GROUND.contains(&self.world.kind(entity))
    }

    /// The entities that the script was given.
    fn held(&self) -> Set<Entity> {
        let carried = self.given.with.iter().map(|(_, value)| value);
        let values = carried.chain(
            self.given
                .variables
                .iter()
                .map(|&name| self.world.slot(name)),
        );
        values
            .flat_map(Value::items)
            .filter_map(Value::as_entity)
            .collect()
    }

    fn may_destroy(&self, entity: Entity, held: &Set<Entity>) -> bool {
        let is_fixture = || {
            self.world
                .names()
                .find_text(&self.world.id(entity))
                .is_some_and(|id| self.survey.fixtures.contains(&id))
        };
        self.world.is_alive(entity)
            && !self.is_permanent(entity)
            && !held.contains(&entity)
            && !is_fixture()
    }

    /// The engine's books, such as where a thing is, must stay in agreement with each other.
    fn is_games_own(&self, owner: Entity, property: Name) -> bool {
        let kind = self.world.kind(owner);
        let is_engines =
            GROUND.contains(&kind) || matches!(kind, Name::PERSON | Name::CREATURE | Name::ITEM);
        !(is_engines && property.is_known()) || matches!(property, Name::SPOUSE | Name::PURSE)
    }
}
