//! The two ways to put words on the map.

use std::fmt::Write;

use ttf_parser::{Face, OutlineBuilder};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

use super::labels::Rank;

pub(crate) type Lettering = fn(&str, Rank) -> LetteredLine;

/// One line of words, at a size of 1, with its left end on the baseline at the origin.
pub(crate) struct LetteredLine {
    pub svg: String,
    pub width: f32,
}

/// How many units of an outline make the size of 1.
pub(super) const UNITS: f32 = 100.0;

struct Pen {
    outline: String,
    left: f32,
    scale: f32,
}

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

/// Draws the letters, so that the picture needs no font where it is shown. A letter that a font
/// lacks comes from the plain one, which has more.
pub(crate) fn outlines(words: &str, rank: Rank) -> LetteredLine {
    let (font, spacing) = match rank {
        Rank::Tribe => (dejavu::serif::regular(), 0.3),
        Rank::Clan => (dejavu::serif::bold(), 0.03),
        Rank::Zone => (dejavu::serif::italic(), 0.0),
    };
    let faces: Vec<Face> = [font, dejavu::sans::regular()]
        .into_iter()
        .filter_map(|font| Face::parse(font, 0).ok())
        .collect();
    let mut pen = Pen {
        outline: String::new(),
        left: 0.0,
        scale: 1.0,
    };
    for letter in words.nfc() {
        let found = faces
            .iter()
            .find_map(|face| Some((face, face.glyph_index(letter)?)));
        let Some((face, glyph)) = found.or(faces.first().map(|face| (face, Default::default())))
        else {
            continue;
        };
        pen.scale = UNITS / f32::from(face.units_per_em());
        face.outline_glyph(glyph, &mut pen);
        pen.left += f32::from(face.glyph_hor_advance(glyph).unwrap_or_default()) * pen.scale
            + spacing * UNITS;
    }
    LetteredLine {
        svg: format!(r#"<path d="{}"/>"#, pen.outline),
        width: pen.left / UNITS - spacing,
    }
}

impl Pen {
    fn draw(&mut self, command: char, points: &[(f32, f32)]) {
        self.outline.push(command);
        for (x, y) in points {
            let _ = write!(
                self.outline,
                "{:.1} {:.1} ",
                self.left + x * self.scale,
                -y * self.scale
            );
        }
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.draw('M', &[(x, y)]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.draw('L', &[(x, y)]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.draw('Q', &[(x1, y1), (x, y)]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.draw('C', &[(x1, y1), (x2, y2), (x, y)]);
    }

    fn close(&mut self) {
        self.draw('Z', &[]);
    }
}

/// XML cannot hold control characters at all, even escaped.
pub(super) fn escaped(text: &str) -> String {
    let text = text.replace(
        |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    );
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
