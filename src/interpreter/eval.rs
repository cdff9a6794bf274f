//! The one evaluator of expressions.

use super::{Arguments, Machine};
use crate::base::{Limit, Outcome, Span, Value, fault, with_stack};
use crate::compile::{BuiltinId, DefineId, Expr, Node};
use crate::world::Stream;

impl Machine<'_> {
    #[inline]
    pub fn eval(&mut self, expr: &Expr) -> Outcome<Value> {
        match &expr.node {
            Node::Constant(value) => Ok(value.clone()),
            Node::Global(name) => Ok(self.world.variable(*name)),
            Node::Local(slot) => Ok(self
                .world
                .living(&self.run.stack[self.base + *slot as usize])),
            _ => self.eval_compound(expr),
        }
    }

    #[inline]
    pub fn holds(&mut self, expr: &Expr) -> Outcome<bool> {
        if let Node::Compare(comparison, sides) = &expr.node
            && let [Some(left), Some(right)] =
                [self.whole_at_hand(&sides[0]), self.whole_at_hand(&sides[1])]
            && let Some(holds) = comparison.decides(left.cmp(&right))
        {
            return Ok(holds);
        }
        self.eval(expr).map(|value| value.is_true())
    }

    /// The whole number that a constant or a variable acts as, read in place.
    #[inline]
    pub(super) fn whole_at_hand(&self, expr: &Expr) -> Option<i64> {
        match &expr.node {
            Node::Constant(value) => value.as_whole(),
            Node::Global(name) => self.world.slot(*name).as_whole(),
            Node::Local(slot) => self.run.stack[self.base + *slot as usize].as_whole(),
            _ => None,
        }
    }

    pub fn eval_number(&mut self, expr: &Expr, user: &str) -> Outcome<f64> {
        let value = self.eval(expr)?;
        self.number_in(&value, expr.span, user)
    }

    /// Evaluates with `it` standing for a value.
    pub fn with_it<T>(&mut self, it: Value, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.it, it);
        let result = evaluate(self);
        self.it = outer;
        result
    }

    pub fn roll(&mut self, stream: Stream, count: u64, sides: u64) -> Outcome<f64> {
        self.limits.check(Limit::Dice, count)?;
        self.visit(count as usize)?;
        let total = (0..count)
            .map(|_| (self.world.dice().below(stream, sides) + 1) as f64)
            .sum::<f64>()
            + 0.0;
        self.trace_roll(count, sides, total);
        Ok(total)
    }

    pub(super) fn call_define(&mut self, id: DefineId, arguments: &[Expr]) -> Outcome<Value> {
        let (define, arguments) = (self.program.define(id), self.values(arguments)?);
        self.step()?;
        self.check_call_depth()?;
        let (base, callers_base, advisor) = (self.run.stack.len(), self.base, self.advisor.take());
        self.run.stack.extend(arguments);
        (self.base, self.open_defines) = (base, self.open_defines + 1);
        let value = self.eval(&define.body);
        (self.base, self.open_defines, self.advisor) =
            (callers_base, self.open_defines - 1, advisor);
        self.run.stack.truncate(base);
        value.map_err(|fault| fault.within(&define.name, define.body.span))
    }

    fn eval_compound(&mut self, expr: &Expr) -> Outcome<Value> {
        with_stack(|| self.evaluate(expr)).map_err(|fault| fault.at(expr.span))
    }

    fn evaluate(&mut self, expr: &Expr) -> Outcome<Value> {
        Ok(match &expr.node {
            Node::Constant(_) | Node::Global(_) | Node::Local(_) => return self.eval(expr),
            Node::Take(slot) => {
                let held = std::mem::take(self.local(*slot));
                self.world.living(&held)
            }
            Node::CallersScratch(name) => self.callers_scratch(*name),
            Node::It => self.world.living(&self.it),
            Node::GlobalOr(name, builtin) => match self.world.variable(*name) {
                Value::Nothing => return self.eval(builtin),
                own => own,
            },
            Node::AdvisorsOr(name, otherwise) => {
                match self
                    .advisor
                    .map(|advisor| self.property(advisor, *name))
                    .transpose()?
                {
                    Some(own) if !own.is_nothing() => own,
                    _ => return self.eval(otherwise),
                }
            }
            Node::Path(root, keys) => return self.follow(root, keys),
            Node::Prose(prose) => self.in_source(|machine| machine.render(prose))?.into(),
            &Node::Dice { count, sides } => finite(self.roll(Stream::Scripts, count, sides)?)?,
            Node::SeasonsUntil(season) => {
                let calendar = &self.program.settings.calendar;
                let (present, seasons) = (
                    calendar.date(self.world.counters.now).season,
                    calendar.seasons.len(),
                );
                Value::count((season + seasons - present) % seasons)
            }
            Node::Not(inner) => (!self.holds(inner)?).into(),
            Node::Negate(inner) => finite(-self.eval_number(inner, "`-`")?)?,
            Node::Arithmetic(first, rest) => {
                let (mut value, mut span) = (self.eval(first)?, first.span);
                for (operator, term) in rest {
                    let right = self.eval(term)?;
                    value = self.arithmetic(*operator, (value, span), (right, term.span))?;
                    span = span.to(term.span);
                }
                value
            }
            Node::Compare(comparison, sides) => {
                let (left, right) = (self.eval(&sides[0])?, self.eval(&sides[1])?);
                self.compare(*comparison, &left, &right, sides[1].span)?
                    .into()
            }
            Node::And(terms) => (!self.any_is(false, terms)?).into(),
            Node::Or(terms) => self.any_is(true, terms)?.into(),
            Node::If(parts) => {
                let chosen = if self.holds(&parts[0])? {
                    &parts[1]
                } else {
                    &parts[2]
                };
                return self.eval(chosen);
            }
            Node::Where(list, filters) => return self.filter(list, filters),
            Node::Builtin(id, arguments) => return self.call_builtin(*id, arguments, expr.span),
            Node::Define(id, arguments) => return self.call_define(*id, arguments),
            Node::Call(script, arguments) => {
                let arguments = self.values(arguments)?;
                return self.run_nested(*script, arguments, |_| {});
            }
            Node::Ask(..) => {
                return Err(
                    fault!("a question cannot be asked here"; "ask it in a statement before this one"),
                );
            }
            Node::Contestant(skill, person) => self.contestant(*skill, person.as_deref())?.into(),
        })
    }

    fn any_is(&mut self, decisive: bool, terms: &[Expr]) -> Outcome<bool> {
        for term in terms {
            if self.holds(term)? == decisive {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn call_builtin(&mut self, id: BuiltinId, exprs: &[Expr], span: Span) -> Outcome<Value> {
        let builtin = self.rules.builtins[id.0 as usize];
        let liveness_stamp = self.world.liveness_stamp();
        let mut values = self.values(exprs)?;
        if self.world.liveness_stamp() != liveness_stamp {
            values
                .iter_mut()
                .for_each(|value| *value = self.world.living(value));
        }
        (builtin.run)(
            self,
            &Arguments {
                values: &values,
                exprs,
                name: builtin.signature.name,
                span,
            },
        )
    }
}

/// A result of arithmetic as a value, unless it has overflowed.
pub(crate) fn finite(number: f64) -> Outcome<Value> {
    Value::number(number).ok_or_else(
        || fault!("this number is too large: the arithmetic overflows"; "keep it in bounds with `Clamp` or `%`"),
    )
}
