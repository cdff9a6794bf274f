//! Words on the map.

use unicode_width::UnicodeWidthStr;

use super::labels::Rank;

pub(crate) type Lettering<'l> = &'l dyn Fn(&str, Rank) -> LetteredLine;

/// One line of words, at a size of 1, with its left end on the baseline at the origin.
pub(crate) struct LetteredLine {
    pub svg: String,
    pub width: f32,
}

/// How many units of an outline make the size of 1.
pub(crate) const UNITS: f32 = 100.0;

/// Leaves the letters to a browser, so that a published game need not carry fonts. Their width is
/// a guess, to which the browser fits them.
pub(crate) fn live_text(words: &str, rank: Rank) -> LetteredLine {
    let (style, letter_width) = match rank {
        Rank::Tribe => ("", 1.0),
        Rank::Clan => (r#" font-weight="bold""#, 0.6),
        Rank::Zone => (r#" font-style="italic""#, 0.5),
    };
    let width = words.width() as f32 * letter_width;
    LetteredLine {
        svg: format!(
            r#"<text font-family="Georgia,serif" font-size="{UNITS}" textLength="{:.0}"{style}>{}</text>"#,
            width * UNITS,
            escaped(words)
        ),
        width,
    }
}

/// XML cannot hold control characters at all, even escaped.
pub(crate) fn escaped(text: &str) -> String {
    let text = text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
