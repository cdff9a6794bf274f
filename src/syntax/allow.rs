//! `# allow: CODE`, which silences a warning.

use crate::base::{Sources, Span};

/// Whether the comment ends the warning's line, or stands alone above it. Prose takes no comments,
/// so there it must stand above.
pub(crate) fn is_allowed(sources: &Sources, span: Span, code: &str) -> bool {
    let text = sources.file(span.file);
    let (_, line) = sources.line(span);
    let comments_above = text[..line.start]
        .lines()
        .rev()
        .take_while(|above| above.trim_start().starts_with('#'));
    let allows = |comment: &str| {
        let (word, codes) = comment.split_once(':').unwrap_or_default();
        word.trim().eq_ignore_ascii_case("allow")
            && codes
                .split([',', ' '])
                .any(|allowed| allowed.trim().eq_ignore_ascii_case(code))
    };
    comments_above
        .chain([&text[line]])
        .any(|line| line.split('#').skip(1).any(allows))
}
