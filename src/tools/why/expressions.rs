//! The tree of an expression, with the present value of each part.

use super::{Inquiry, Reason, called, code, failure, or_failure, some_of};
use crate::base::{Entity, Name, Outcome, Purpose, Value};
use crate::compile::{DefineId, Expr, Key, Node};
use crate::interpreter::Machine;
use crate::interpreter::eval;
use crate::interpreter::properties;
use crate::interpreter::values;

impl Inquiry<'_> {
    /// An expression whose truth is what matters.
    pub fn condition(&mut self, machine: &mut Machine, expr: &Expr) -> Reason {
        let value = machine.eval(expr);
        let code = code(machine, expr.span);
        let (holds, text) = match &value {
            Ok(Value::Bool(holds)) if !matches!(expr.node, Node::Global(_) | Node::Path(..)) => {
                (*holds, code)
            }
            Ok(value) => (
                value.is_true(),
                format!("{code} is {}", values::literal(machine, value)),
            ),
            Err(_) => (false, format!("{code} fails")),
        };
        Reason::verdict(holds, text)
            .at(machine, expr.span)
            .because(self.causes(machine, expr, value))
    }

    pub fn value(&mut self, machine: &mut Machine, expr: &Expr) -> Reason {
        if matches!(
            expr.node,
            Node::Compare(..) | Node::And(_) | Node::Or(_) | Node::Not(_)
        ) {
            return self.condition(machine, expr);
        }
        let value = machine.eval(expr);
        let code = code(machine, expr.span);
        let reason = match &value {
            Ok(Value::List(list)) if list.is_empty() => Reason::fact(format!("{code} is empty")),
            Ok(value) => Reason::fact(format!("{code} is {}", values::literal(machine, value))),
            Err(_) => Reason::verdict(false, format!("{code} fails")),
        };
        reason
            .at(machine, expr.span)
            .because(self.causes(machine, expr, value))
    }

    /// What a property is worked out from, if it is not simply stored.
    pub fn property(&mut self, machine: &mut Machine, owner: Entity, name: Name) -> Vec<Reason> {
        if let Some(define) = properties::derivation(machine, owner, name) {
            eval::with_it(machine, owner.into(), |machine| {
                self.define(machine, define, Vec::new())
            })
        } else if matches!(name, Name::AT | Name::LOCATION)
            && machine.world.link(owner, Name::JOB).is_some()
        {
            vec![self.person(machine, owner)]
        } else {
            self.driven(machine, owner, name).into_iter().collect()
        }
    }

    /// An error is told once, at the innermost part that has it.
    fn causes(&mut self, machine: &mut Machine, expr: &Expr, value: Outcome<Value>) -> Vec<Reason> {
        let mut causes = self.deeper(|inquiry| inquiry.parts(machine, expr));
        if let Err(fault) = value
            && !causes.iter().any(|cause| cause.text.ends_with(" fails"))
        {
            causes.push(failure(machine, fault));
        }
        causes
    }

    fn parts(&mut self, machine: &mut Machine, expr: &Expr) -> Vec<Reason> {
        match &expr.node {
            Node::And(terms) => self.terms(machine, terms, false),
            Node::Or(terms) => self.terms(machine, terms, true),
            Node::Not(inner) => vec![self.condition(machine, inner)],
            Node::If(parts) => {
                let chosen = machine
                    .holds(&parts[0])
                    .map(|holds| &parts[if holds { 1 } else { 2 }]);
                [
                    vec![self.condition(machine, &parts[0])],
                    self.operands(machine, chosen.ok()),
                ]
                .concat()
            }
            Node::Where(list, filters) => self.filtered(machine, list, filters),
            Node::Define(id, arguments) => {
                let mut parts = self.operands(machine, arguments);
                if let Ok(values) = values(machine, arguments) {
                    parts.extend(self.define(machine, *id, values));
                }
                parts
            }
            Node::Builtin(id, arguments) => {
                let purpose = machine.program.symbols.signature(*id).purpose;
                let values = values(machine, arguments);
                let mut parts = self.operands(machine, arguments);
                match (purpose, values.as_deref()) {
                    (Some(Purpose::FindsPeople), Ok([Value::Entity(place)])) => {
                        parts.extend(self.attendance(machine, *place))
                    }
                    (Some(Purpose::MeasuresLight), Ok([Value::Entity(spot)])) => {
                        parts.extend(self.lights(machine, *spot))
                    }
                    (
                        Some(Purpose::ReadsFeature),
                        Ok([Value::Entity(thing), Value::Text(feature), ..]),
                    ) => {
                        parts.extend(self.features(machine, *thing, feature));
                    }
                    _ => {}
                }
                parts
            }
            Node::Path(root, keys) => self.path(machine, expr, root, keys),
            Node::Global(name) if machine.world.variable(*name).is_nothing() => {
                vec![match machine.program.symbols.stores.get(name) {
                    Some(&store) => Reason::fact("a script can set it").at(machine, store),
                    None => Reason::fact("no script sets it"),
                }]
            }
            Node::GlobalOr(..) => Vec::new(),
            _ => {
                let mut operands = Vec::new();
                expr.for_each_child(&mut |operand| operands.push(operand));
                self.operands(machine, operands)
            }
        }
    }

    /// Leaves out what speaks for itself, and what has been said.
    fn operands<'e>(
        &mut self,
        machine: &mut Machine,
        operands: impl IntoIterator<Item = &'e Expr>,
    ) -> Vec<Reason> {
        let mut reasons = Vec::<Reason>::new();
        for operand in operands {
            let is_plain = match &operand.node {
                Node::Constant(_) | Node::It => true,
                Node::Local(_) => code(machine, operand.span) == "self",
                Node::Negate(inner) => matches!(inner.node, Node::Constant(_)),
                Node::Global(name) => machine.world.entity_with_id(*name).is_some(),
                _ => false,
            };
            if !is_plain && self.reasons < super::MOST_REASONS {
                let reason = self.value(machine, operand);
                reasons.extend(
                    reasons
                        .iter()
                        .all(|said| said.text != reason.text)
                        .then_some(reason),
                );
            }
        }
        reasons
    }

    /// The terms after the one that decides are shown too, unless they can only be evaluated
    /// without it.
    fn terms(&mut self, machine: &mut Machine, terms: &[Expr], decisive: bool) -> Vec<Reason> {
        let mut is_decided = false;
        let term = |term: &Expr| match machine.holds(term) {
            Err(_) if is_decided => {
                Reason::fact(format!("{} is not looked at", code(machine, term.span)))
            }
            holds => {
                is_decided |= holds.ok().is_none_or(|holds| holds == decisive);
                self.condition(machine, term)
            }
        };
        terms.iter().map(term).collect()
    }

    fn filtered(&mut self, machine: &mut Machine, list: &Expr, filters: &[Expr]) -> Vec<Reason> {
        let source = self.value(machine, list);
        let members = machine.eval(list).unwrap_or_default();
        let members = some_of(members.items(), |member| {
            let name = member.as_entity().map_or_else(
                || values::literal(machine, member),
                |entity| called(machine, entity),
            );
            let tests = eval::with_it(machine, member.clone(), |machine| {
                self.terms(machine, filters, false)
            });
            let is_kept = tests.iter().all(|test| test.holds == Some(true));
            Reason::verdict(
                is_kept,
                format!("{name} is {}", if is_kept { "kept" } else { "left out" }),
            )
            .because(tests)
        });
        [vec![source], members].concat()
    }

    fn define(
        &mut self,
        machine: &mut Machine,
        id: DefineId,
        arguments: Vec<Value>,
    ) -> Vec<Reason> {
        let body = &machine.program.define(id).body;
        let explained = eval::with_slots(machine, arguments, |machine| {
            Ok(self.operands(machine, [body]))
        });
        or_failure(machine, explained)
    }

    fn path(
        &mut self,
        machine: &mut Machine,
        whole: &Expr,
        root: &Expr,
        keys: &[Key],
    ) -> Vec<Reason> {
        let Some((last, before)) = keys.split_last() else {
            return Vec::new();
        };
        let mut owner = root.clone();
        if let Some(key) = before.last() {
            let end = match key {
                Key::Named(key) => key.span.end,
                Key::Computed(key) => key.span.end + 1,
            };
            owner.node = Node::Path(root.clone().into(), before.into());
            owner.span = whole.span;
            owner.span.end = end;
        }
        let entity = machine
            .eval(&owner)
            .ok()
            .and_then(|owner| owner.as_entity());
        // Whose property `.cattle` is goes without saying.
        let is_subject = entity.is_some() && owner.span.range().is_empty();
        let mut parts = self.operands(machine, Some(&owner).filter(|_| !is_subject));
        match (last, entity) {
            (Key::Computed(key), _) => parts.extend(self.operands(machine, [key])),
            (Key::Named(key), Some(entity)) => {
                parts.extend(self.property(machine, entity, key.name))
            }
            (Key::Named(_), None) => {}
        }
        parts
    }
}

fn values(machine: &mut Machine, exprs: &[Expr]) -> Outcome<Vec<Value>> {
    exprs.iter().map(|expr| machine.eval(expr)).collect()
}
