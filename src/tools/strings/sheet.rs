//! A game's lines as CSV, for a spreadsheet.

use super::rows::rows;
use crate::base::{Outcome, fault};
use crate::engine::Game;

const HEADINGS: [&str; 7] = ["id", "script", "speaker", "tags", "text", "file", "line"];

/// Without it, Excel takes UTF-8 for the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Also returns how many lines it lists.
pub(crate) fn sheet(game: &Game) -> Outcome<(Vec<u8>, usize)> {
    let sources = &game.program().sources;
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let failed = |error: &dyn std::fmt::Display| fault!("cannot make the CSV file: {error}");
    writer
        .write_record(HEADINGS)
        .map_err(|error| failed(&error))?;
    let rows = rows(game);
    for row in &rows {
        let tags = row.tags.cloned().unwrap_or_default();
        let others: Vec<&str> = tags.others.iter().map(|tag| &**tag).collect();
        let cells: [&str; 7] = [
            tags.id.as_ref().map_or("", |(id, _)| id),
            &row.owner,
            &row.speaker,
            &others.join(" "),
            &row.text,
            sources.path(row.span.file),
            &sources.line(row.span).0.to_string(),
        ];
        writer
            .write_record(cells.map(as_plain_text))
            .map_err(|error| failed(&error))?;
    }
    let bytes = writer.into_inner().map_err(|error| failed(&error))?;
    Ok((bytes, rows.len()))
}

/// A spreadsheet would run a cell that starts like a formula.
fn as_plain_text(cell: &str) -> String {
    match cell.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        true => format!("'{cell}"),
        false => cell.to_owned(),
    }
}
