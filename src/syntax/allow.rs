//! `# allow: CODE`, which silences a warning.

use super::layout::Layout;
use crate::base::{FileId, Map, Sources, Span};

/// The places in each script that may allow something. They outlive the scripts' trees.
#[derive(Default)]
pub(crate) struct Allowances(Map<FileId, Vec<Span>>);

impl Allowances {
    pub fn add_script(&mut self, sources: &Sources, file: FileId, layout: &Layout) {
        let mut places = Vec::new();
        // In prose or a string the words are shown to the player, but they silence all the same.
        for list in [&layout.comments, &layout.prose, &layout.strings] {
            for &span in list {
                if allowed_codes(sources.text(span)).next().is_some() {
                    places.push(span);
                }
            }
        }
        places.sort();
        self.0.insert(file, places);
    }

    /// Whether the comment ends the warning's line, or stands alone above it.
    pub fn allows(&self, sources: &Sources, warning: Span, code: &str) -> bool {
        let names_code =
            |text: &str| allowed_codes(text).any(|allowed| allowed.eq_ignore_ascii_case(code));
        let lines = with_comments_above(sources, warning);
        let Some(places) = self.0.get(&warning.file) else {
            // Catalogues and world files have no layout.
            return sources.text(lines).lines().any(names_code);
        };
        let first = places.partition_point(|place| place.start < lines.start);
        places[first..]
            .iter()
            .take_while(|place| place.start < lines.end)
            .any(|&place| names_code(sources.text(place)))
    }
}

/// The line of a span, and the lines of comment just above it.
fn with_comments_above(sources: &Sources, span: Span) -> Span {
    let (_, mut lines) = sources.line(span);
    let before = &sources.file(span.file)[..lines.start];
    for above in before.split_inclusive('\n').rev() {
        if !above.trim_start().starts_with('#') {
            break;
        }
        lines.start -= above.len();
    }
    span.file.span(lines)
}

fn allowed_codes(text: &str) -> impl Iterator<Item = &str> {
    text.split('#')
        .skip(1)
        .filter_map(|comment| comment.split_once(':'))
        .filter(|(word, _)| word.trim().eq_ignore_ascii_case("allow"))
        .flat_map(|(_, codes)| codes.split([',', ' ']))
        .map(str::trim)
}
