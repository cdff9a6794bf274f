//! Puts a menu of responses to the player.

use super::execute::Flow;
use super::{Machine, Question, advice, questions, speech, trace, translation, values, varying};
use crate::base::{self, Event, Outcome, Span, Value, emphasis, fault};
use crate::compile::{Expr, Menu, Pc, Prose, Response};

/// A visible response: where it leads, or why it is locked.
#[derive(Clone)]
pub(crate) struct Choice {
    /// As shown.
    pub number: u32,
    /// As advice knows it.
    pub written: u32,
    pub body: Result<Pc, String>,
    /// What it stands for, if it has a `for`.
    pub element: Value,
}

/// A menu as it is being put together.
#[derive(Default)]
struct Shown {
    choices: Vec<Choice>,
    responses: Vec<base::Response>,
    highest: Option<u32>,
    has_used_up_any: bool,
}

pub(super) fn offer_menu(machine: &mut Machine, menu: &Menu, span: Span) -> Outcome<Flow> {
    machine.scope.is_rendering_question = true;
    let rendered = machine.look(|machine| {
        let shown = render_responses(machine, menu)?;
        advice::advise(machine, &menu.advice, &shown.choices).map(|advice| (shown, advice))
    });
    machine.scope.is_rendering_question = false;
    let (shown, advice) = rendered?;
    if shown.has_used_up_any && shown.choices.is_empty() {
        return Ok(Flow::Jump(menu.end));
    }
    if shown.choices.iter().all(|choice| choice.body.is_err()) {
        let empty = fault!(
            span =>
            "this menu has nothing to choose, so it is skipped";
            "give it one response with no guard and no `needs`"
        );
        machine.warn("empty-menu", empty);
        return Ok(Flow::Jump(menu.end));
    }
    let event = Event::Menu {
        responses: shown.responses,
        advice,
    };
    Ok(questions::put_question(
        machine,
        Question::Menu(shown.choices),
        event,
    ))
}

/// Moves the run to the body of a response.
pub(super) fn choose(machine: &mut Machine, menu: &Menu, body: Pc, element: Value) {
    if let Some(chosen) = menu.responses.iter().find(|response| response.body == body) {
        trace::trace(machine, chosen.span, |_| {
            format!("response {} is chosen", chosen.number)
        });
        if let Some((over, _)) = &chosen.each {
            *machine.local(over.variable) = element;
        }
    }
    machine.frame().pc = body;
}

/// The reason of the first `needs` that fails, in the reader's language.
pub(crate) fn lock(machine: &mut Machine, needs: &[(Expr, Prose)]) -> Outcome<Option<String>> {
    for (condition, reason) in needs {
        let holds = machine.holds(condition)?;
        trace::trace_test(machine, condition, holds);
        if !holds {
            let reason = translation::render(machine, reason)?;
            return Ok(Some(translation::shown(machine, reason)));
        }
    }
    Ok(None)
}

fn render_responses(machine: &mut Machine, menu: &Menu) -> Outcome<Shown> {
    let mut shown = Shown {
        choices: Vec::with_capacity(menu.responses.len()),
        responses: Vec::with_capacity(menu.responses.len()),
        ..Shown::default()
    };
    for response in &menu.responses {
        let Some((over, list)) = &response.each else {
            machine.look(|machine| shown.add(machine, menu, response, Value::Nothing))?;
            continue;
        };
        let value = machine.eval(list)?;
        let elements = values::list_in(machine, value, list.span, "`for`")?;
        // Its variable may be a scratch one, which looking must leave as it was.
        let before = std::mem::take(machine.local(over.variable));
        let added = elements.iter().try_for_each(|element| {
            machine.step()?;
            *machine.local(over.variable) = element.clone();
            machine.look(|machine| shown.add(machine, menu, response, element.clone()))
        });
        *machine.local(over.variable) = before;
        added?;
    }
    Ok(shown)
}

impl Shown {
    /// Adds a response, unless it is hidden.
    fn add(
        &mut self,
        machine: &mut Machine,
        menu: &Menu,
        response: &Response,
        element: Value,
    ) -> Outcome {
        if let Some(memory) = response.once
            && varying::was_chosen(machine, memory, &element)?
        {
            trace::trace(machine, response.span, |_| {
                "this `once` response has been chosen before".to_owned()
            });
            self.has_used_up_any = true;
            return Ok(());
        }
        if let Some(guard) = &response.guard {
            let holds = machine.holds(guard)?;
            trace::trace_test(machine, guard, holds);
            if !holds {
                return Ok(());
            }
        }
        let label = translation::render(machine, &response.label)?;
        let (label, parts) = emphasis::split(translation::shown(machine, label));
        let locked = lock(machine, &response.needs)?;
        let number = self.number_for(menu, response)?;
        self.choices.push(Choice {
            number,
            written: response.number,
            body: locked.clone().map_or(Ok(response.body), Err),
            element,
        });
        self.responses.push(base::Response {
            number,
            label,
            locked,
            tags: speech::tags_for_host(&response.tags),
            id: speech::id_for_host(&response.tags),
            parts,
        });
        Ok(())
    }

    fn number_for(&mut self, menu: &Menu, response: &Response) -> Outcome<u32> {
        if !menu.is_numbered {
            return Ok(self.choices.len() as u32 + 1);
        }
        let number = response.number;
        if self.highest >= Some(number) && self.choices.iter().any(|choice| choice.number == number)
        {
            return Err(fault!(
                response.span =>
                "two responses numbered {number} are visible at once";
                "give them different numbers, or guards that never both hold"
            ));
        }
        self.highest = self.highest.max(Some(number));
        Ok(number)
    }
}
