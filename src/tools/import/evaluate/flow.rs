//! Follows statements. Under an unknown condition every branch is read in doubt, to find what it
//! would change.

use std::rc::Rc;

use super::Evaluator;
use crate::base::with_stack;
use crate::tools::import::expressions::Expression;
use crate::tools::import::operators::{Value, Why};
use crate::tools::import::statements::Statement;

const MOST_TURNS: usize = 2_000;

pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
    /// A `break` or a `continue` may have been taken.
    MayHaveLeft(Why),
}

impl Evaluator {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Flow {
        for (position, statement) in statements.iter().enumerate() {
            match with_stack(|| self.statement(statement)) {
                Flow::Next => {}
                Flow::MayHaveLeft(why) => {
                    self.in_doubt(&why, &statements[position + 1..]);
                    return Flow::MayHaveLeft(why);
                }
                other => return other,
            }
        }
        Flow::Next
    }

    fn statement(&mut self, statement: &Statement) -> Flow {
        self.steps += 1;
        match statement {
            _ if self.is_spent() => {
                return Flow::Return(Value::Unknown("it takes too long to work out".into()));
            }
            Statement::Simple(Expression::Unread(why), at) => {
                self.note(at, format!("this statement is left out: {why}"));
                self.room.has_unread = true;
            }
            Statement::Simple(expression, at) => {
                self.at = Some(at.clone());
                self.value(expression);
            }
            Statement::Stray(sign) => {
                self.note(&sign.at, format!("a stray `{}` is left out", sign.text))
            }
            Statement::Block(statements) => return self.block(statements),
            Statement::If(condition, branches) => {
                return match self.value(condition).truth() {
                    Ok(holds) => self.block(std::slice::from_ref(&branches[usize::from(!holds)])),
                    Err(why) => self.in_doubt(&why, &branches[..]),
                };
            }
            Statement::Switch(subject, body) => return self.switch(subject, body),
            Statement::Loop {
                condition,
                step,
                body,
                tests_first,
            } => {
                return self.repeat(body, |evaluator, turn| {
                    for step in step.iter().filter(|_| turn > 0) {
                        drop(evaluator.value(step));
                    }
                    if turn == 0 && !tests_first {
                        Ok(true)
                    } else {
                        evaluator.value(condition).truth()
                    }
                });
            }
            Statement::Foreach(names, collection, body) => {
                return self.foreach(names, collection, body);
            }
            Statement::Return(value, at) => {
                if self.doubt.is_some() && self.frames.len() == 1 {
                    self.note(
                        at,
                        "only play can tell if the setup returns here; what follows is imported"
                            .to_owned(),
                    );
                }
                return Flow::Return(
                    value
                        .as_ref()
                        .map_or(Value::Number(0), |value| self.value(value)),
                );
            }
            Statement::Break => return Flow::Break,
            Statement::Continue => return Flow::Continue,
            Statement::Label(_) => {}
        }
        Flow::Next
    }

    pub(super) fn doubting<T>(&mut self, why: &Why, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.doubt.replace(why.clone());
        let done = work(self);
        self.doubt = outer;
        done
    }

    fn in_doubt(&mut self, why: &Why, statements: &[Statement]) -> Flow {
        let mut flow = Flow::Next;
        for statement in statements {
            match self.doubting(why, |evaluator| {
                evaluator.block(std::slice::from_ref(statement))
            }) {
                Flow::Next => {}
                Flow::Return(_) => {
                    if let Some(frame) = self.frames.last_mut() {
                        frame.may_have_returned = Some(why.clone());
                    }
                }
                _ => flow = Flow::MayHaveLeft(why.clone()),
            }
        }
        flow
    }

    fn switch(&mut self, subject: &Expression, body: &[Statement]) -> Flow {
        let subject = self.value(subject);
        let flow = match self.label_for(&subject, body) {
            Ok(start) => self.block(&body[start..]),
            Err(why) => self.in_doubt(&why, body),
        };
        if matches!(flow, Flow::Break | Flow::MayHaveLeft(_)) {
            Flow::Next
        } else {
            flow
        }
    }

    fn label_for(&mut self, subject: &Value, body: &[Statement]) -> Result<usize, Why> {
        subject.truth()?;
        let mut default = body.len();
        for (position, statement) in body.iter().enumerate() {
            let Statement::Label(ends) = statement else {
                continue;
            };
            match &ends.iter().map(|end| self.value(end)).collect::<Vec<_>>()[..] {
                [] => default = position,
                [only] if only.truth().map(|_| only == subject)? => return Ok(position),
                [first, last]
                    if (first.number()?..=last.number()?).contains(&subject.number()?) =>
                {
                    return Ok(position);
                }
                _ => {}
            }
        }
        Ok(default)
    }

    fn foreach(&mut self, names: &[Rc<str>], collection: &Expression, body: &Statement) -> Flow {
        let collection = self.value(collection);
        self.repeat(body, |evaluator, turn| {
            let row = match collection.mapping() {
                Ok(entries) => Ok(entries.get(turn).map(|entry| &entry[..])),
                Err(_) => collection.array().map(|items| items.get(turn..=turn)),
            };
            for (nth, name) in names.iter().enumerate() {
                let value = row.clone().map(|row| {
                    row.and_then(|row| row.get(nth))
                        .cloned()
                        .unwrap_or(Value::Number(0))
                });
                evaluator.declare(name, value.unwrap_or_else(Value::Unknown));
            }
            row.map(|row| row.is_some())
        })
    }

    fn repeat(
        &mut self,
        body: &Statement,
        mut goes_on: impl FnMut(&mut Self, usize) -> Result<bool, Why>,
    ) -> Flow {
        let body = std::slice::from_ref(body);
        let mut doubt = "a loop does not end".into();
        for turn in 0..MOST_TURNS {
            match goes_on(self, turn).map(|goes_on| {
                if goes_on {
                    self.block(body)
                } else {
                    Flow::Break
                }
            }) {
                Ok(Flow::Break) => return Flow::Next,
                Ok(Flow::Next | Flow::Continue) => {}
                Ok(Flow::Return(value)) => return Flow::Return(value),
                Ok(Flow::MayHaveLeft(why)) | Err(why) => {
                    doubt = why;
                    break;
                }
            }
        }
        let _ = self.doubting(&doubt, |evaluator| goes_on(evaluator, 1));
        self.in_doubt(&doubt, body);
        Flow::Next
    }
}
