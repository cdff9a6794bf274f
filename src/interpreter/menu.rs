//! Puts a menu of responses to the player.

use super::execute::Flow;
use super::{Machine, Question};
use crate::base::{self, Event, Outcome, Span, fault};
use crate::compile::{Menu, Pc, Response};
use crate::interpreter::advice;
use crate::interpreter::questions;
use crate::interpreter::trace;
use crate::interpreter::translation;

/// A visible response: where it leads, or why it is locked.
#[derive(Clone)]
pub(crate) struct Choice {
    pub number: u32,
    pub body: Result<Pc, String>,
}

pub(super) fn offer_menu(machine: &mut Machine, menu: &Menu, span: Span) -> Outcome<Flow> {
    machine.scope.is_rendering_question = true;
    let rendered = machine.look(|machine| render_menu(machine, menu));
    machine.scope.is_rendering_question = false;
    let (choices, event) = rendered?;
    if choices.iter().all(|choice| choice.body.is_err()) {
        let empty = fault!(
            span =>
            "this menu has nothing to choose, so it is skipped";
            "give it one response with no guard and no `needs`"
        );
        machine.warn("empty-menu", empty);
        return Ok(Flow::Jump(menu.end));
    }
    Ok(questions::put_question(
        machine,
        Question::Menu(choices),
        event,
    ))
}

fn render_menu(machine: &mut Machine, menu: &Menu) -> Outcome<(Vec<Choice>, Event)> {
    let mut choices = Vec::<Choice>::with_capacity(menu.responses.len());
    let mut responses = Vec::with_capacity(menu.responses.len());
    let mut highest = None;
    for response in &menu.responses {
        let Some(shown) = machine.look(|machine| render_response(machine, response))? else {
            continue;
        };
        if highest >= Some(shown.number)
            && choices.iter().any(|choice| choice.number == shown.number)
        {
            return Err(fault!(
                response.span =>
                "two responses numbered {} are visible at once", shown.number;
                "give them different numbers, or guards that never both hold"
            ));
        }
        highest = highest.max(Some(shown.number));
        choices.push(Choice {
            number: shown.number,
            body: shown.locked.clone().map_or(Ok(response.body), Err),
        });
        responses.push(shown);
    }
    let advice = advice::advise(machine, &menu.advice, &choices)?;
    Ok((choices, Event::Menu { responses, advice }))
}

/// `None` if it is hidden.
fn render_response(machine: &mut Machine, response: &Response) -> Outcome<Option<base::Response>> {
    if let Some(guard) = &response.guard {
        let holds = machine.holds(guard)?;
        trace::trace_test(machine, guard, holds);
        if !holds {
            return Ok(None);
        }
    }
    let label = translation::render(machine, &response.label)
        .map(|label| translation::shown(machine, label))?;
    let mut locked = None;
    for (condition, reason) in &response.needs {
        let holds = machine.holds(condition)?;
        trace::trace_test(machine, condition, holds);
        if !holds {
            locked = Some(
                translation::render(machine, reason)
                    .map(|reason| translation::shown(machine, reason))?,
            );
            break;
        }
    }
    Ok(Some(base::Response {
        number: response.number,
        label,
        locked,
    }))
}
