//! Puts a menu of responses to the player.

use super::execute::Flow;
use super::{Machine, Question};
use crate::base::{self, Event, Outcome, Span, fault};
use crate::compile::{Menu, Pc, Response};

/// A visible response: where it leads, or why it is locked.
#[derive(Clone)]
pub(crate) struct Choice {
    pub number: u32,
    pub body: Result<Pc, String>,
}

impl Machine<'_> {
    pub(super) fn offer_menu(&mut self, menu: &Menu, span: Span) -> Outcome<Flow> {
        self.is_rendering_question = true;
        let rendered = self.look(|machine| machine.render_menu(menu));
        self.is_rendering_question = false;
        let (choices, event) = rendered?;
        if choices.iter().all(|choice| choice.body.is_err()) {
            let empty = fault!(span => "this menu has nothing to choose, so it is skipped"; "give it one response with no guard and no `needs`");
            self.warn("empty-menu", empty);
            return Ok(Flow::Jump(menu.end));
        }
        Ok(self.put_question(Question::Menu(choices), event))
    }

    fn render_menu(&mut self, menu: &Menu) -> Outcome<(Vec<Choice>, Event)> {
        let (mut choices, mut responses) = (
            Vec::<Choice>::with_capacity(menu.responses.len()),
            Vec::with_capacity(menu.responses.len()),
        );
        let mut highest = None;
        for response in &menu.responses {
            let Some(shown) = self.look(|machine| machine.render_response(response))? else {
                continue;
            };
            if highest >= Some(shown.number)
                && choices.iter().any(|choice| choice.number == shown.number)
            {
                return Err(
                    fault!(response.span => "two responses numbered {} are visible at once", shown.number;
                    "give them different numbers, or guards that never both hold"),
                );
            }
            highest = highest.max(Some(shown.number));
            choices.push(Choice {
                number: shown.number,
                body: shown.locked.clone().map_or(Ok(response.body), Err),
            });
            responses.push(shown);
        }
        let advice = self.advise(&menu.advice, &choices)?;
        Ok((choices, Event::Menu { responses, advice }))
    }

    /// `None` if it is hidden.
    fn render_response(&mut self, response: &Response) -> Outcome<Option<base::Response>> {
        if let Some(guard) = &response.guard {
            let holds = self.holds(guard)?;
            self.trace_test(guard, holds);
            if !holds {
                return Ok(None);
            }
        }
        let (label, mut locked) = (
            self.render(&response.label)
                .map(|label| self.shown(label))?,
            None,
        );
        for (condition, reason) in &response.needs {
            let holds = self.holds(condition)?;
            self.trace_test(condition, holds);
            if !holds {
                locked = Some(self.render(reason).map(|reason| self.shown(reason))?);
                break;
            }
        }
        Ok(Some(base::Response {
            number: response.number,
            label,
            locked,
        }))
    }
}
