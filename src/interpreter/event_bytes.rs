//! An estimate of the memory that an event takes until the host is handed it.

use crate::base::{Event, HostValue};

// Fixed, so that a limit is passed at the same point on every machine.
pub(super) const EVENT_BYTES: u64 = 128;
const ITEM_BYTES: u64 = 32;
/// The first node of a record's tree.
const RECORD_BYTES: u64 = 640;

/// What the texts and values of an event take, if one run can send many of its sort.
pub(super) fn bytes_in(event: &Event) -> u64 {
    match event {
        Event::Text {
            text,
            speaker,
            speaker_name,
            tags,
            id,
            parts,
        } => {
            let names = speaker.iter().chain(speaker_name).chain(tags).chain(id);
            let others = names.chain(parts.iter().map(|part| &part.text));
            text.len() as u64 + others.map(|other| of_text(other)).sum::<u64>()
        }
        Event::Saga { text, .. } => text.len() as u64,
        Event::Message { to, text, .. } => to.iter().chain([text]).map(|text| of_text(text)).sum(),
        Event::Moved { who, from, to } => {
            let ids = from.iter().chain(to).chain([who]);
            ids.map(|id| of_text(id)).sum()
        }
        Event::Contest {
            who,
            skill,
            opposition,
            ..
        } => of_text(who) + of_text(skill) + of_text(opposition),
        Event::Cue { value, .. } => of_value(value),
        _ => 0,
    }
}

fn of_value(value: &HostValue) -> u64 {
    let held = match value {
        HostValue::Text(text) | HostValue::Entity(text) | HostValue::Script(text) => of_text(text),
        HostValue::List(items) => items.iter().map(of_value).sum(),
        HostValue::Record(fields) => {
            let each = fields
                .iter()
                .map(|(key, field)| 2 * of_text(key) + of_value(field));
            RECORD_BYTES + each.sum::<u64>()
        }
        _ => 0,
    };
    ITEM_BYTES + held
}

fn of_text(text: &str) -> u64 {
    ITEM_BYTES + text.len() as u64
}
