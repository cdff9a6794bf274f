//! Asking, and going on from an answer.

use std::sync::Arc;

use super::Machine;
use super::execute::Flow;
use super::menu::{self, Choice};
use crate::base::{Event, List, Outcome, QuestionKind, Span, Value, bail};
use crate::compile::{Node, Op, Pc, Slot};
use crate::interpreter::execute;
use crate::interpreter::host_values;
use crate::interpreter::prose;
use crate::interpreter::translation;
use crate::interpreter::values;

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
    /// Its body, and the element that it stands for if it has a `for`.
    Response(Pc, Value),
    Value(Value),
    Returned(Value),
}

pub(super) fn put_question(machine: &mut Machine, question: Question, event: Event) -> Flow {
    machine.close_paragraph();
    machine.run.question = Some(question);
    machine.host.events.push(event);
    Flow::Wait
}

pub(super) fn ask(
    machine: &mut Machine,
    kind: QuestionKind,
    arguments: &[(Slot, Span)],
    result: Slot,
) -> Outcome<Flow> {
    machine.scope.is_rendering_question = true;
    let flow = render_question(machine, kind, arguments, result);
    machine.scope.is_rendering_question = false;
    flow
}

fn render_question(
    machine: &mut Machine,
    kind: QuestionKind,
    arguments: &[(Slot, Span)],
    result: Slot,
) -> Outcome<Flow> {
    let argument = |machine: &Machine, position: usize| match arguments.get(position) {
        Some(&(slot, span)) => (
            machine
                .world
                .living(&machine.run.stack[machine.scope.base + slot as usize]),
            span,
        ),
        None => (Value::Nothing, Span::default()),
    };
    let text = |machine: &mut Machine, position| match argument(machine, position).0 {
        Value::Nothing => Ok(String::new()),
        value => machine.look(|machine| prose::show(machine, &value)),
    };
    let prompt = text(machine, 0)?;
    let prompt = arguments
        .first()
        .and_then(|&held| translated_argument(machine, held))
        .unwrap_or(prompt);
    Ok(match kind {
        QuestionKind::YesNo => {
            put_question(machine, Question::YesNo, Event::ChooseYesNo { prompt })
        }
        QuestionKind::Name => {
            let default = text(machine, 1)?;
            let shown = arguments
                .get(1)
                .and_then(|&held| translated_argument(machine, held))
                .unwrap_or_else(|| default.clone());
            put_question(
                machine,
                Question::Name { default },
                Event::ChooseName {
                    prompt,
                    default: shown,
                },
            )
        }
        QuestionKind::Number => {
            let [min, max] = [1, 2]
                .map(|position| argument(machine, position))
                .map(|(value, span)| values::number_in(machine, &value, span, "`ChooseNumber`"));
            let min = min?;
            let max = max?;
            if min > max {
                bail!(
                    "no number lies from {min} to {max}";
                    "the least comes first; guard the question if there may be nothing to choose"
                );
            }
            put_question(
                machine,
                Question::Number { min, max },
                Event::ChooseNumber { prompt, min, max },
            )
        }
        QuestionKind::From => {
            let (list, span) = argument(machine, 1);
            let list = values::list_in(machine, list, span, "`ChooseFrom`")?;
            if list.is_empty() {
                give_result(machine, arguments, result, Value::Nothing);
                return Ok(Flow::Next);
            }
            let options = machine.look(|machine| {
                let option = |value| {
                    translation::render_in_both_languages(machine, |machine| {
                        prose::show(machine, value)
                    })
                    .map(|text| translation::shown(machine, text))
                };
                list.iter().map(option).collect::<Outcome<Vec<_>>>()
            })?;
            let event = Event::ChooseFrom {
                prompt,
                options: options.clone(),
                values: list
                    .iter()
                    .map(|value| host_values::for_host(machine, value))
                    .collect(),
            };
            put_question(
                machine,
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
fn translated_argument(machine: &mut Machine, (slot, span): (Slot, Span)) -> Option<String> {
    translation::aside(machine, |machine| {
        let value = machine
            .world
            .living(&machine.run.stack[machine.scope.base + slot as usize]);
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
            (Some(prose), Value::Text(text)) => translation::recent_translation(machine, text)
                .map_or_else(|| translation::render(machine, prose), Ok),
            _ => prose::show(machine, &value),
        }
    })
}

pub(super) fn offer_to_host(machine: &mut Machine) -> Outcome<Flow> {
    let script = machine.program.script(machine.frame().script);
    let arguments = machine.run.stack[machine.scope.base..][..script.parameters.len()]
        .iter()
        .map(|value| host_values::for_host(machine, value))
        .collect();
    Ok(put_question(
        machine,
        Question::HostCall,
        Event::HostCall {
            script: script.name().to_owned(),
            arguments,
        },
    ))
}

/// The `@host` script at whose start the run stands.
pub(crate) fn offered_script(machine: &Machine) -> Option<crate::base::ScriptId> {
    let frame = machine.run.frames.last()?;
    matches!(
        machine.program.script(frame.script).code[frame.pc as usize].op,
        Op::OfferToHost
    )
    .then_some(frame.script)
}

/// Goes on with the run from an answer.
pub(crate) fn answer(machine: &mut Machine, answer: Answer) -> Outcome {
    machine.renew_budget();
    machine.budget.end_row_of_scripts();
    machine.world.count_turn();
    let frame = *machine.frame();
    machine.scope.base = frame.base;
    match (
        answer,
        &machine.program.script(frame.script).code[frame.pc as usize].op,
    ) {
        (Answer::Returned(value), _) => return execute::go_on_with(machine, Flow::Return(value)),
        (Answer::Response(body, element), Op::Menu(menu)) => {
            menu::choose(machine, menu, body, element);
        }
        (
            Answer::Value(value),
            Op::Ask {
                arguments, result, ..
            },
        ) => {
            give_result(machine, arguments, *result, value);
            machine.frame().pc += 1;
        }
        (Answer::Value(_) | Answer::Response(..), _) => {}
    }
    execute::go_on(machine)
}

fn give_result(machine: &mut Machine, arguments: &[(Slot, Span)], result: Slot, value: Value) {
    for &(slot, _) in arguments {
        *machine.local(slot) = Value::Nothing;
    }
    *machine.local(result) = value;
}
