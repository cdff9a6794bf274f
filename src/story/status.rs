//! Reads a status page. It runs as any script does, and then the journal takes it all back.

use super::actions::label;
use super::deck::is_eligible;
use crate::base::{Event, Outcome, ScriptId, TextPart, emphasis};
use crate::interpreter::{About, Machine, Run, frames, phrasebook, translation};

/// Its `Event::Status`, or `None` if its condition hides it.
pub(crate) fn read(machine: &mut Machine, page: ScriptId) -> Outcome<Option<Event>> {
    let waiting = machine.replace_run(Run::default());
    let mark = machine.world.mark();
    let read = run(machine, page);
    machine.world.go_back_to(&mark);
    machine.replace_run(waiting);
    read
}

fn run(machine: &mut Machine, page: ScriptId) -> Outcome<Option<Event>> {
    machine.renew_budget();
    if !is_eligible(machine, page, &[])? {
        return Ok(None);
    }
    let label = label(machine, page)?.for_reader;
    let first = machine.events().len();
    machine.close_paragraph();
    let ran = frames::run_nested(machine, page, Vec::new(), |_| {});
    machine.close_paragraph();
    let mut lines = Vec::new();
    for event in machine.events().split_off(first) {
        match event {
            Event::Warning(_) | Event::Error(_) | Event::Trace { .. } => {
                machine.events().push(event);
            }
            other => lines.extend(line_of(machine, other)?),
        }
    }
    ran?;
    let is_plain = |part: &TextPart| !part.emphasis && !part.strong;
    let has_emphasis = !lines.iter().flatten().all(is_plain);
    let text_of = |parts: &Vec<TextPart>| parts.iter().map(|part| part.text.as_str()).collect();
    Ok(Some(Event::Status {
        name: machine.program.script(page).name().to_owned(),
        label,
        lines: lines.iter().map(text_of).collect(),
        parts: if has_emphasis { lines } else { Vec::new() },
    }))
}

fn line_of(machine: &mut Machine, event: Event) -> Outcome<Option<Vec<TextPart>>> {
    let Event::Text {
        text,
        speaker_name,
        mut parts,
        ..
    } = event
    else {
        return Ok(None);
    };
    if parts.is_empty() {
        parts.push(TextPart::plain(text));
    }
    let mut line = Vec::new();
    if let Some(name) = speaker_name {
        let speaker = translation::for_reader(machine, |machine| {
            phrasebook::phrase(machine, "speaker", About::what(name))
        })?;
        line.push(TextPart::plain(speaker + " "));
    }
    for part in parts {
        emphasis::append(&mut line, part);
    }
    Ok(Some(line))
}
