//! Checks that pure places stay pure, and that nothing asks where a run cannot wait.

use super::{Compiler, DefineId};
use crate::base::{Effects, Fault, Faults, Map, Name, ScriptId, Span, fault};

/// Something that is compiled by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Unit {
    Script(ScriptId),
    Define(DefineId),
    /// Nothing can call it.
    Loose,
}

/// What the code being compiled may not do, and what to call its place.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    forbidden: Effects,
    place: &'static str,
}

/// Who uses whom. What a unit does is known only once all are compiled.
#[derive(Default)]
pub(super) struct Graph {
    pub stores: Map<Name, Span>,
    effects: Map<Unit, Effects>,
    users: Map<Unit, Vec<Unit>>,
    unchecked_uses: Vec<(Unit, Context, Span)>,
}

impl Context {
    pub fn pure(place: &'static str) -> Context {
        Context {
            forbidden: Effects::IMPURE,
            place,
        }
    }

    pub fn silent(place: &'static str) -> Context {
        Context {
            forbidden: Effects::ASKS,
            place,
        }
    }

    pub fn forbids(self, effects: Effects) -> bool {
        self.forbidden.any(effects)
    }

    fn refusal(self, effects: Effects, span: Span) -> Option<Fault> {
        let place = self.place;
        if !self.forbids(effects) {
            None
        } else if self.forbids(Effects::ROLLS) {
            Some(fault!(
                span =>
                "{place} must be pure, but this {}", effects.describe();
                "looking must not change the world, so work it out in a statement and use \
                 the variable here"
            ))
        } else {
            Some(
                fault!(span => "{place} cannot ask a question or `goto`, but this leads to one";
                "`trigger` a scene that does it"),
            )
        }
    }
}

impl Graph {
    /// Spreads each unit's effects to its users, and checks every use.
    pub fn settle(&mut self, faults: &mut Faults) -> Map<Unit, Effects> {
        let mut effects = std::mem::take(&mut self.effects);
        let mut changed: Vec<Unit> = effects.keys().copied().collect();
        while let Some(unit) = changed.pop() {
            let spread = effects[&unit];
            for &user in self.users.get(&unit).into_iter().flatten() {
                let known = effects.entry(user).or_default();
                if std::mem::replace(known, *known | spread) != *known {
                    changed.push(user);
                }
            }
        }
        self.check(&effects, faults);
        effects
    }

    pub fn check(&self, effects: &Map<Unit, Effects>, faults: &mut Faults) {
        for (unit, context, span) in &self.unchecked_uses {
            if let Some(refusal) = effects
                .get(unit)
                .and_then(|&effects| context.refusal(effects, *span))
            {
                faults.push(refusal);
            }
        }
    }
}

impl Compiler<'_> {
    /// Compiles something in a stricter place. A pure one stays pure.
    pub(super) fn within<T>(
        &mut self,
        context: Context,
        compile: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.context;
        if !outer.forbids(Effects::ROLLS) {
            self.context = context;
        }
        let compiled = compile(self);
        self.context = outer;
        compiled
    }

    /// Notes what the code at a span does by itself.
    pub(super) fn does(&mut self, effects: Effects, span: Span) {
        match self.context.refusal(effects, span) {
            Some(refusal) => self.faults.push(refusal),
            None if effects.any(Effects::IMPURE) => {
                *self.graph.effects.entry(self.unit).or_default() |= effects
            }
            None => {}
        }
    }

    /// Notes that the code at a span runs another unit.
    pub(super) fn uses(&mut self, unit: Unit, span: Span) {
        if self.context.forbids(Effects::ASKS) {
            self.demand(unit, self.context, span);
        }
        if !self.context.forbids(Effects::ROLLS) {
            self.graph.users.entry(unit).or_default().push(self.unit);
        }
    }

    pub(super) fn demand(&mut self, unit: Unit, context: Context, span: Span) {
        self.graph.unchecked_uses.push((unit, context, span));
    }
}
