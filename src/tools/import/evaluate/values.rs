//! Works expressions out.

use std::rc::Rc;

use super::Evaluator;
use crate::base::{excerpt, with_stack};
use crate::tools::import::expressions::{Bound, Expression, Unary};
use crate::tools::import::operators::{Value, Why, binary};

impl Evaluator {
    pub(super) fn value(&mut self, expression: &Expression) -> Value {
        let value = with_stack(|| self.try_value(expression)).unwrap_or_else(Value::Unknown);
        self.paid_for(value)
    }

    fn paid_for(&mut self, value: Value) -> Value {
        self.steps += if self.is_spent() { 0 } else { value.weight() };
        if self.is_spent() {
            Value::Unknown("it takes too long to work out".into())
        } else {
            value
        }
    }

    fn try_value(&mut self, expression: &Expression) -> Result<Value, Why> {
        Ok(match expression {
            Expression::Constant(value) => value.clone(),
            Expression::Unread(why) => return Err(why.clone()),
            Expression::Variable(name) => {
                let found = self
                    .frames
                    .last()
                    .and_then(|frame| frame.locals.get(name))
                    .or(self.globals.get(name));
                found
                    .cloned()
                    .ok_or_else(|| format!("`{}` has no known value", excerpt(name)))?
            }
            Expression::Array(items) => {
                Value::Array(items.iter().map(|item| self.value(item)).collect())
            }
            Expression::Mapping(entries) => Value::Mapping(
                entries
                    .iter()
                    .map(|entry| entry.each_ref().map(|part| self.value(part)))
                    .collect(),
            ),
            Expression::Call(call) => self.call(call)?,
            Expression::Chain(first, rest) => {
                let first = self.value(first);
                rest.iter().fold(first, |left, (operator, right)| {
                    self.joined(left, operator, right)
                })
            }
            Expression::Applied(operand, operators) => {
                let first = self.value(operand);
                operators.iter().fold(first, |value, operator| {
                    self.applied(operand, value, operator)
                        .unwrap_or_else(Value::Unknown)
                })
            }
            Expression::Choice(parts) => match self.value(&parts[0]).truth() {
                Ok(holds) => self.value(&parts[if holds { 1 } else { 2 }]),
                Err(why) => {
                    self.doubting(&why, |evaluator| {
                        for part in parts[1..].iter() {
                            drop(evaluator.value(part));
                        }
                    });
                    return Err(why);
                }
            },
            Expression::Assignment(sides, operator) => {
                let [target, source] = &**sides;
                let value = if operator.is_empty() {
                    self.value(source)
                } else {
                    let old = self.value(target);
                    self.joined(old, operator, source)
                };
                self.assign(target, value.clone());
                value
            }
            Expression::Declaration(variables) => {
                for (name, value) in variables {
                    let value = self.value(value);
                    self.declare(name, value);
                }
                Value::Number(0)
            }
            Expression::Sequence(parts) => parts
                .iter()
                .fold(Value::Number(0), |_, part| self.value(part)),
        })
    }

    fn joined(&mut self, left: Value, operator: &str, right: &Expression) -> Value {
        match (operator, left.truth()) {
            ("&&", Ok(false)) | ("||", Ok(true)) => left,
            ("&&" | "||", Ok(_)) => self.value(right),
            ("&&" | "||", Err(why)) => {
                self.doubting(&why, |evaluator| evaluator.value(right));
                left
            }
            _ => {
                let joined =
                    binary(operator, &left, &self.value(right)).unwrap_or_else(Value::Unknown);
                // A long text is paid for by the piece, or one of many pieces would cost its
                // square.
                if joined.text().is_ok() {
                    joined
                } else {
                    self.paid_for(joined)
                }
            }
        }
    }

    fn applied(
        &mut self,
        operand: &Expression,
        value: Value,
        operator: &Unary,
    ) -> Result<Value, Why> {
        match operator {
            Unary::Prefix(sign) | Unary::Step(sign) => match &**sign {
                "!" => Ok((!value.truth()?).into()),
                "-" => binary("-", &Value::Number(0), &value),
                "~" => Ok(Value::Number(!value.number()?)),
                _ => {
                    let new = binary(&sign[..1], &value, &Value::Number(1))
                        .unwrap_or_else(Value::Unknown);
                    self.assign(operand, new.clone());
                    Ok(if matches!(operator, Unary::Step(_)) {
                        value
                    } else {
                        new
                    })
                }
            },
            Unary::Index(bound) => value.at(&self.key(&value, bound, -1)?),
            Unary::Range([first, last]) => value.range(
                self.key(&value, first, 0)?.number()?,
                self.key(&value, last, i64::MAX)?.number()?,
            ),
            Unary::Method(call) if value == Value::This => self.call(call),
            Unary::Method(call) => {
                let arguments = call.arguments.iter();
                let arguments: Vec<Value> = arguments.map(|given| self.value(given)).collect();
                if call.name.starts_with("move_") {
                    self.call_in_visit(call, &arguments);
                }
                self.pass_over(&format!("->{}", call.name), &call.at);
                Err(format!("it asks another object for `{}`", excerpt(&call.name)).into())
            }
        }
    }

    fn key(
        &mut self,
        collection: &Value,
        bound: &Option<Bound>,
        default: i64,
    ) -> Result<Value, Why> {
        let Some(Bound {
            is_from_end,
            position,
        }) = bound
        else {
            return Ok(Value::Number(default));
        };
        let key = self.value(position);
        if *is_from_end {
            binary("-", &Value::Number(collection.length()? as i64), &key)
        } else {
            Ok(key)
        }
    }

    pub(super) fn declare(&mut self, name: &Rc<str>, value: Value) {
        if let Some(frame) = self.frames.last_mut() {
            frame.locals.insert(name.clone(), value);
        }
    }

    fn assign(&mut self, target: &Expression, value: Value) {
        match target {
            Expression::Variable(name) => {
                let value = self.present_doubt().map_or(value, Value::Unknown);
                if self
                    .frames
                    .last()
                    .is_some_and(|frame| frame.locals.contains_key(name))
                {
                    return self.declare(name, value);
                }
                self.globals.insert(name.clone(), value);
                self.assigned_at
                    .extend(self.at.clone().map(|at| (name.clone(), at)));
            }
            Expression::Applied(collection, operators) => {
                let old = self.value(collection);
                let new = match &operators[..] {
                    [Unary::Index(bound)] => self
                        .key(&old, bound, -1)
                        .and_then(|key| old.with(&key, value)),
                    _ => Err("a part of it is assigned to".into()),
                };
                self.assign(collection, new.unwrap_or_else(Value::Unknown));
            }
            _ => {}
        }
    }
}
