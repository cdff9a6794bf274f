//! What the catalogue gives an entity: defaults from its type, and driven states.

use super::Machine;
use crate::base::{Entity, List, Name, Outcome, Text, Value};
use crate::compile::{Drive, Type};

impl<'a> Machine<'a> {
    /// `None` for what is no thing, has no type, or has one that the game has lost.
    #[inline]
    pub fn type_of(&self, entity: Entity) -> Option<&'a Type> {
        let name = self
            .world
            .stored(entity, Name::TYPE)
            .as_text()
            .filter(|_| self.is_thing(entity))?;
        self.program.catalogue.types.get(name)
    }

    pub fn is_thing(&self, entity: Entity) -> bool {
        matches!(
            self.world.kind(entity),
            Name::ITEM | Name::PROP | Name::PERSON | Name::CREATURE
        )
    }

    pub fn is_a(&self, entity: Entity, name: &Text) -> bool {
        match self.type_of(entity) {
            Some(known) => known.lineage.contains(name),
            None => self.world.stored(entity, Name::TYPE).as_text() == Some(name),
        }
    }

    /// Evaluates code of the catalogue, with these values in its slots.
    pub fn with_slots<T>(
        &mut self,
        slots: impl IntoIterator<Item = Value>,
        evaluate: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.step()?;
        self.check_call_depth()?;
        let (base, callers_base, advisor) = (self.run.stack.len(), self.base, self.advisor.take());
        self.run.stack.extend(slots);
        (self.base, self.open_defines) = (base, self.open_defines + 1);
        let result = crate::base::with_stack(|| evaluate(self));
        (self.base, self.open_defines, self.advisor) =
            (callers_base, self.open_defines - 1, advisor);
        self.run.stack.truncate(base);
        result
    }

    /// The component's rule that decides a prop's state, if one does, and the prop's location.
    pub fn driver(&self, prop: Entity, state: Name) -> Option<(&'a Drive, Entity)> {
        let catalogue = &self.program.catalogue;
        let place = (self.world.kind(prop) == Name::PROP && catalogue.driven.contains(&state))
            .then(|| self.world.link(prop, Name::AT))??;
        let names = self
            .world
            .stored(place, Name::COMPONENTS)
            .items()
            .iter()
            .filter_map(Value::as_text);
        let mut drives = names
            .filter_map(|name| catalogue.components.get(name))
            .flat_map(|component| &component.drives);
        drives
            .find(|drive| drive.state == state && self.is_a(prop, &drive.prop_type))
            .map(|drive| (drive, place))
    }

    /// A property that the game does not derive.
    #[inline]
    pub(super) fn own_or_typed(&mut self, entity: Entity, name: Name) -> Outcome<Value> {
        if let Some((drive, place)) = self.driver(entity, name) {
            let slots = [place.into(), Value::Nothing, Value::Nothing];
            return self
                .look(|machine| {
                    machine.with_slots(slots, |machine| machine.holds(&drive.condition))
                })
                .map(Value::Bool);
        }
        match self.world.own(entity, name) {
            Value::Nothing => self.fall_back(entity, name),
            own => Ok(own),
        }
    }

    /// Whether a property follows from where things are.
    pub(super) fn is_positional(&self, entity: Entity, name: Name) -> bool {
        match name {
            Name::LOCATION => self.world.link(entity, Name::AT).is_some(),
            Name::PROPS => self.world.kind(entity) == Name::LOCATION,
            _ => false,
        }
    }

    fn fall_back(&mut self, entity: Entity, name: Name) -> Outcome<Value> {
        match name {
            Name::LOCATION if self.is_positional(entity, name) => {
                return Ok(self.world.location_of(entity).into());
            }
            Name::PROPS if self.is_positional(entity, name) => {
                return Ok(self
                    .world
                    .linked(Name::PROP, Name::AT, entity)
                    .collect::<List>()
                    .into());
            }
            _ => {}
        }
        match self
            .type_of(entity)
            .and_then(|known| known.defaults.get(&name))
        {
            Some(default) if let crate::compile::Node::Constant(value) = &default.node => {
                Ok(value.clone())
            }
            Some(wording) => {
                let slots = [entity.into(), Value::Nothing, Value::Nothing];
                self.look(|machine| {
                    machine.run.last_named = Some(entity);
                    machine.with_slots(slots, |machine| machine.eval(wording))
                })
            }
            None => Ok(Value::Nothing),
        }
    }
}
