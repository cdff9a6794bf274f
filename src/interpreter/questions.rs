//! Asking, and taking answers.

use std::sync::Arc;

use super::Machine;
use super::execute::Flow;
use super::menu::Choice;
use crate::base::{
    Event, HostValue, Limit, List, Outcome, QuestionKind, Span, Value, bail, excerpt, fault, fold, same_name, series,
};
use crate::compile::{Op, Pc, Slot};

/// What an answer must be.
#[derive(Clone)]
pub(crate) enum Question {
    Menu(Vec<Choice>),
    YesNo,
    Name { default: String },
    Number { min: f64, max: f64 },
    From { values: Arc<List>, options: Vec<String> },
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

    pub(super) fn ask(&mut self, kind: QuestionKind, arguments: &[(Slot, Span)], result: Slot) -> Outcome<Flow> {
        let argument = |machine: &Self, position: usize| match arguments.get(position) {
            Some(&(slot, span)) => (machine.world.living(&machine.run.stack[machine.base + slot as usize]), span),
            None => (Value::Nothing, Span::default()),
        };
        let text = |machine: &mut Self, position| match argument(machine, position).0 {
            Value::Nothing => Ok(String::new()),
            value => machine.look(|machine| machine.show(&value)),
        };
        let prompt = text(self, 0)?;
        Ok(match kind {
            QuestionKind::YesNo => self.put_question(Question::YesNo, Event::ChooseYesNo { prompt }),
            QuestionKind::Name => {
                let default = text(self, 1)?;
                self.put_question(Question::Name { default: default.clone() }, Event::ChooseName { prompt, default })
            }
            QuestionKind::Number => {
                let [min, max] = [1, 2]
                    .map(|position| argument(self, position))
                    .map(|(value, span)| self.number_in(&value, span, "`ChooseNumber`"));
                let (min, max) = (min?, max?);
                if min > max {
                    bail!("no number lies from {min} to {max}"; "the least comes first; guard the question if there may be nothing to choose");
                }
                self.put_question(Question::Number { min, max }, Event::ChooseNumber { prompt, min, max })
            }
            QuestionKind::From => {
                let (list, span) = argument(self, 1);
                let list = self.list_in(list, span, "`ChooseFrom`")?;
                if list.is_empty() {
                    self.give_result(arguments, result, Value::Nothing);
                    return Ok(Flow::Next);
                }
                let options =
                    self.look(|machine| list.iter().map(|value| machine.show(value)).collect::<Outcome<Vec<_>>>())?;
                let event = Event::ChooseFrom {
                    prompt,
                    options: options.clone(),
                    values: list.iter().map(|value| self.for_host(value)).collect(),
                };
                self.put_question(Question::From { values: list, options }, event)
            }
        })
    }

    pub(super) fn offer_to_host(&mut self) -> Outcome<Flow> {
        let script = self.program.script(self.frame().script);
        let arguments =
            self.run.stack[self.base..][..script.parameters.len()].iter().map(|value| self.for_host(value)).collect();
        Ok(self.put_question(Question::HostCall, Event::HostCall { script: script.name().to_owned(), arguments }))
    }

    /// Checks an answer against the waiting question, and changes nothing.
    pub fn understand(&self, answer: &HostValue) -> Outcome<Answer> {
        if let (Some(Question::Menu(choices)), HostValue::Number(number)) = (&self.run.question, answer)
            && let Some(Choice { body: Ok(body), .. }) =
                choices.iter().find(|choice| f64::from(choice.number) == *number)
        {
            return Ok(Answer::Response(*body));
        }
        let typed = match answer {
            HostValue::Text(text) => text.trim().to_owned(),
            HostValue::Number(number) => number.to_string(),
            HostValue::Bool(truth) => if *truth { "yes" } else { "no" }.to_owned(),
            other => other.to_marked().unwrap_or_default(),
        };
        let refusal = |hint: String| fault!("\"{}\" is not an answer to this question", excerpt(&typed)).hint(hint);
        let number = typed.replace(['–', '−'], "-").parse::<f64>().ok();
        Ok(Answer::Value(match &self.run.question {
            None => bail!("no question is waiting for an answer"),
            Some(Question::HostCall) => return self.taken_from_host(answer).map(Answer::Returned),
            Some(Question::Menu(choices)) => {
                let open =
                    || choices.iter().filter(|choice| choice.body.is_ok()).map(|choice| choice.number.to_string());
                let hint = || format!("answer {}", series(open(), "or"));
                return match choices.iter().find(|choice| Some(f64::from(choice.number)) == number) {
                    Some(Choice { body: Ok(body), .. }) => Ok(Answer::Response(*body)),
                    Some(Choice { body: Err(reason), number }) => {
                        Err(fault!("response {number} is locked: {reason}").hint(hint()))
                    }
                    None => Err(refusal(hint())),
                };
            }
            Some(Question::YesNo) => match &*fold(&typed) {
                "yes" | "y" | "true" => true.into(),
                "no" | "n" | "false" => false.into(),
                _ => return Err(refusal("answer yes or no".to_owned())),
            },
            Some(Question::Name { default }) => {
                self.limits.check(Limit::ValueSize, typed.chars().count() as u64)?;
                if typed.is_empty() { default.as_str().into() } else { typed.as_str().into() }
            }
            &Some(Question::Number { min, max }) => {
                let is_whole = min.fract() == 0.0 && max.fract() == 0.0;
                let fitting =
                    number.filter(|number| (min..=max).contains(number) && (!is_whole || number.fract() == 0.0));
                let hint =
                    || format!("answer with a {}number from {min} to {max}", if is_whole { "whole " } else { "" });
                fitting.and_then(Value::number).ok_or_else(|| refusal(hint()))?
            }
            Some(Question::From { values, options }) => {
                let is_meant = |index: &usize| match number {
                    Some(position) => (index + 1) as f64 == position,
                    None => same_name(&options[*index], &typed) || self.for_host(&values[*index]) == *answer,
                };
                let mut meant = (0..values.len()).filter(is_meant);
                match (meant.next(), meant.next()) {
                    (Some(index), None) => values[index].clone(),
                    _ => return Err(refusal(format!("answer with a position from 1 to {}", values.len()))),
                }
            }
        }))
    }

    /// Goes on with the run from an answer.
    pub fn answer(&mut self, answer: Answer) -> Outcome {
        self.renew_budget();
        self.scripts_in_a_row = 0;
        self.world.counters.occasion += 1;
        let frame = *self.frame();
        self.base = frame.base;
        match (answer, &self.program.script(frame.script).code[frame.pc as usize].op) {
            (Answer::Returned(value), _) => return self.go_on_with(Flow::Return(value)),
            (Answer::Response(body), Op::Menu(menu)) => {
                self.trace_choice(menu, body);
                self.frame().pc = body;
            }
            (Answer::Value(value), Op::Ask { arguments, result, .. }) => {
                self.give_result(arguments, *result, value);
                self.frame().pc += 1;
            }
            (Answer::Value(_) | Answer::Response(_), _) => {}
        }
        self.go_on()
    }

    fn give_result(&mut self, arguments: &[(Slot, Span)], result: Slot, value: Value) {
        arguments.iter().for_each(|&(slot, _)| *self.local(slot) = Value::Nothing);
        *self.local(result) = value;
    }
}
