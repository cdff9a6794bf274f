//! Tells a whole save from one that has been cut short.
//!
//! A save announces its last line at its top. Both lines are comments, so a hand-written world
//! needs neither, and a tool that drops comments drops both. The last line may stand anywhere,
//! since people add to the end of a save.

use super::FORMAT;
use crate::base::toml_input::straighten;
use crate::base::{Cause, FileId, Limit, Limits, Outcome, Sources, fault};

const ANNOUNCEMENT: &str = "# This save is whole only with its last line: # End of the save.";
pub(super) const LAST_LINE: &str = "# End of the save.";

/// The lines that every save starts with.
pub(super) fn first_lines() -> String {
    format!("format = {FORMAT}\n{ANNOUNCEMENT}\n")
}

/// Adds a world that a host has given to the sources.
pub(crate) fn decode(
    sources: &mut Sources,
    path: &str,
    bytes: &[u8],
    limits: &Limits,
) -> Outcome<FileId> {
    match sources.decode(path, bytes, (limits, Limit::WorldBytes), straighten) {
        Ok(decoded) => check_beginning(sources, decoded).map(|()| decoded),
        Err(fault) => {
            // A cut through a letter, or the zeros that a crash leaves, would pass for another
            // encoding.
            if let Some(damage) = fault.span() {
                check_end(sources, damage.file)?;
            }
            Err(fault)
        }
    }
}

/// Refuses a file that announces its last line and does not have it.
pub(super) fn check_end(sources: &Sources, file: FileId) -> Outcome {
    let text = sources.file(file);
    let mut top = text.lines().take_while(|line| !line.starts_with('['));
    let is_announced = top.any(|line| line.trim() == ANNOUNCEMENT);
    if is_announced && !text.lines().rev().any(|line| line.trim() == LAST_LINE) {
        let end = text.trim_end().len();
        let cut = fault!(
            file.span(end..end) =>
            "this save has been cut short: its last line, `{LAST_LINE}`, is missing";
            "open another copy of it; if you removed that line yourself, put it back"
        );
        return Err(cut.because(Cause::CutSave));
    }
    Ok(())
}

/// Refuses what is left of a save that was cut before it could announce anything.
fn check_beginning(sources: &Sources, file: FileId) -> Outcome {
    let text = sources.file(file);
    // An empty file is a world with nothing in it.
    if !text.is_empty() && first_lines().starts_with(text) {
        let cut = fault!(
            file.span(0..0) =>
            "this save has been cut short: it ends within its first lines";
            "open another copy of it"
        );
        return Err(cut.because(Cause::CutSave));
    }
    Ok(())
}
