//! Asking, and going on from an answer.

use std::sync::Arc;

use super::Machine;
use super::execute::Flow;
use super::menu::Choice;
use crate::base::{Event, List, Outcome, QuestionKind, Span, Value, bail};
use crate::compile::{Node, Op, Pc, Slot};

/// What an answer must be.
#[derive(Clone)]
pub(crate) enum Question {
    Menu(Vec<Choice>),
    YesNo,
    Name {
        default: String,
    },
    Number {
        min: f64,
        max: f64,
    },
    From {
        values: Arc<List>,
        options: Vec<String>,
    },
    HostCall,
}

/// An answer that fits its question.
pub(crate) enum Answer {
    Response(Pc),
    Value(Value),
    Returned(Value),
}

impl Machine<'_> {
    pub(super) fn put_question(&mut self, question: Question, event: Event) -> Flow {
        self.run.question = Some(question);
        self.host.events.push(event);
        Flow::Wait
    }

    pub(super) fn ask(
        &mut self,
        kind: QuestionKind,
        arguments: &[(Slot, Span)],
        result: Slot,
    ) -> Outcome<Flow> {
        self.is_rendering_question = true;
        let flow = self.render_question(kind, arguments, result);
        self.is_rendering_question = false;
        flow
    }

    fn render_question(
        &mut self,
        kind: QuestionKind,
        arguments: &[(Slot, Span)],
        result: Slot,
    ) -> Outcome<Flow> {
        let argument = |machine: &Self, position: usize| match arguments.get(position) {
            Some(&(slot, span)) => (
                machine
                    .world
                    .living(&machine.run.stack[machine.base + slot as usize]),
                span,
            ),
            None => (Value::Nothing, Span::default()),
        };
        let text = |machine: &mut Self, position| match argument(machine, position).0 {
            Value::Nothing => Ok(String::new()),
            value => machine.look(|machine| machine.show(&value)),
        };
        let prompt = text(self, 0)?;
        let prompt = arguments
            .first()
            .and_then(|&held| self.translated_argument(held))
            .unwrap_or(prompt);
        Ok(match kind {
            QuestionKind::YesNo => {
                self.put_question(Question::YesNo, Event::ChooseYesNo { prompt })
            }
            QuestionKind::Name => {
                let default = text(self, 1)?;
                let shown = arguments
                    .get(1)
                    .and_then(|&held| self.translated_argument(held))
                    .unwrap_or_else(|| default.clone());
                self.put_question(
                    Question::Name { default },
                    Event::ChooseName {
                        prompt,
                        default: shown,
                    },
                )
            }
            QuestionKind::Number => {
                let [min, max] = [1, 2]
                    .map(|position| argument(self, position))
                    .map(|(value, span)| self.number_in(&value, span, "`ChooseNumber`"));
                let (min, max) = (min?, max?);
                if min > max {
                    bail!("no number lies from {min} to {max}"; "the least comes first; guard the question if there may be nothing to choose");
                }
                self.put_question(
                    Question::Number { min, max },
                    Event::ChooseNumber { prompt, min, max },
                )
            }
            QuestionKind::From => {
                let (list, span) = argument(self, 1);
                let list = self.list_in(list, span, "`ChooseFrom`")?;
                if list.is_empty() {
                    self.give_result(arguments, result, Value::Nothing);
                    return Ok(Flow::Next);
                }
                let options = self.look(|machine| {
                    let option = |value| {
                        machine
                            .render_in_both_languages(|machine| machine.show(value))
                            .map(|text| machine.shown(text))
                    };
                    list.iter().map(option).collect::<Outcome<Vec<_>>>()
                })?;
                let event = Event::ChooseFrom {
                    prompt,
                    options: options.clone(),
                    values: list.iter().map(|value| self.for_host(value)).collect(),
                };
                self.put_question(
                    Question::From {
                        values: list,
                        options,
                    },
                    event,
                )
            }
        })
    }

    /// `None` if no language is chosen.
    fn translated_argument(&mut self, (slot, span): (Slot, Span)) -> Option<String> {
        self.aside(|machine| {
            let value = machine
                .world
                .living(&machine.run.stack[machine.base + slot as usize]);
            // A save holds the text in the source language.
            let code = machine
                .run
                .frames
                .last()
                .map_or(&[][..], |frame| &machine.program.script(frame.script).code);
            let written = code.iter().find_map(|instruction| match &instruction.op {
                Op::Hold(_, expr)
                    if let Node::Prose(prose) = &expr.node
                        && expr.span == span =>
                {
                    Some(prose)
                }
                _ => None,
            });
            match (written, &value) {
                (_, Value::Nothing) => Ok(String::new()),
                (Some(prose), Value::Text(text)) => machine
                    .recent_translation(text)
                    .map_or_else(|| machine.render(prose), Ok),
                _ => machine.show(&value),
            }
        })
    }

    pub(super) fn offer_to_host(&mut self) -> Outcome<Flow> {
        let script = self.program.script(self.frame().script);
        let arguments = self.run.stack[self.base..][..script.parameters.len()]
            .iter()
            .map(|value| self.for_host(value))
            .collect();
        Ok(self.put_question(
            Question::HostCall,
            Event::HostCall {
                script: script.name().to_owned(),
                arguments,
            },
        ))
    }

    /// The `@host` script at whose start the run stands.
    pub fn offered_script(&self) -> Option<crate::base::ScriptId> {
        let frame = self.run.frames.last()?;
        matches!(
            self.program.script(frame.script).code[frame.pc as usize].op,
            Op::OfferToHost
        )
        .then_some(frame.script)
    }

    /// Goes on with the run from an answer.
    pub fn answer(&mut self, answer: Answer) -> Outcome {
        self.renew_budget();
        self.scripts_in_a_row = 0;
        self.world.count_turn();
        let frame = *self.frame();
        self.base = frame.base;
        match (
            answer,
            &self.program.script(frame.script).code[frame.pc as usize].op,
        ) {
            (Answer::Returned(value), _) => return self.go_on_with(Flow::Return(value)),
            (Answer::Response(body), Op::Menu(menu)) => {
                self.trace_choice(menu, body);
                self.frame().pc = body;
            }
            (
                Answer::Value(value),
                Op::Ask {
                    arguments, result, ..
                },
            ) => {
                self.give_result(arguments, *result, value);
                self.frame().pc += 1;
            }
            (Answer::Value(_) | Answer::Response(_), _) => {}
        }
        self.go_on()
    }

    fn give_result(&mut self, arguments: &[(Slot, Span)], result: Slot, value: Value) {
        arguments
            .iter()
            .for_each(|&(slot, _)| *self.local(slot) = Value::Nothing);
        *self.local(result) = value;
    }
}
