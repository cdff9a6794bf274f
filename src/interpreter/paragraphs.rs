//! Joins `text+:` and `+text:` lines into one event.
//!
//! A host is handed events only when a run ends or asks, and either closes the paragraph. So the
//! event that a line joins is always still at hand.

use super::{Machine, prose};
use crate::base::{Event, Outcome, TextPart, emphasis, writing};
use crate::compile::Expr;
use crate::syntax::ast::Delivery;

/// No space is put before these.
const CLOSING_SIGNS: &str = ",.;:!?)]}”’»";

#[derive(Clone, Copy)]
pub(super) struct Paragraph {
    /// Its position among the pending events.
    event: usize,
    is_open: bool,
}

/// The paragraph that a line will join, if any.
pub(super) fn joined_by(machine: &Machine, line: &Delivery<Expr>) -> Option<Paragraph> {
    machine
        .paragraph
        .filter(|last| line.speaker.is_none() && (last.is_open || line.joins_last))
}

pub(super) fn is_mid_sentence(machine: &Machine, paragraph: Paragraph) -> bool {
    matches!(
        machine.host.events.get(paragraph.event),
        Some(Event::Text { text, .. }) if !prose::starts_sentence(text)
    )
}

/// Shows a line's `Event::Text`. It is `None` for a line that has come to nothing.
pub(super) fn show(machine: &mut Machine, line: &Delivery<Expr>, text: Option<Event>) -> Outcome {
    let event = match (joined_by(machine, line), text) {
        (Some(paragraph), None) => paragraph.event,
        (Some(paragraph), Some(text)) => {
            machine.count_event(&text)?;
            if let Some(last) = machine.host.events.get_mut(paragraph.event) {
                join(last, text);
            }
            paragraph.event
        }
        (None, Some(text)) => {
            machine.emit(text)?;
            machine.host.events.len() - 1
        }
        (None, None) => return Ok(()),
    };
    machine.paragraph = Some(Paragraph {
        event,
        is_open: line.stays_open,
    });
    Ok(())
}

fn join(last: &mut Event, next: Event) {
    let Event::Text {
        text,
        tags,
        id,
        parts,
        ..
    } = last
    else {
        return;
    };
    let Event::Text {
        text: next_text,
        tags: next_tags,
        id: next_id,
        parts: next_parts,
        ..
    } = next
    else {
        return;
    };
    let joint = joint(text, &next_text);
    if !parts.is_empty() || !next_parts.is_empty() {
        if parts.is_empty() {
            emphasis::append(parts, TextPart::plain(text.clone()));
        }
        emphasis::append(parts, TextPart::plain(joint.to_owned()));
        if next_parts.is_empty() {
            emphasis::append(parts, TextPart::plain(next_text.clone()));
        }
        for part in next_parts {
            emphasis::append(parts, part);
        }
    }
    text.extend([joint, &next_text]);
    for tag in next_tags {
        if !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    if id.is_none() {
        *id = next_id;
    }
}

fn joint(before: &str, after: &str) -> &'static str {
    let is_closing = after.starts_with(|c: char| CLOSING_SIGNS.contains(c));
    if is_closing {
        ""
    } else {
        writing::gap(before, after)
    }
}
