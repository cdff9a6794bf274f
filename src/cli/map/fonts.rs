//! Turns the map's names into outlines, so that the picture needs no font where it is shown.

use std::cell::RefCell;
use std::fmt::Write;
use std::path::PathBuf;

use resvg::tiny_skia::PathSegment;
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, Node};

use crate::base::{Outcome, Set};
use crate::cli::files;
use crate::map::draw::labels::Rank;
use crate::map::draw::lettering::{LetteredLine, UNITS, escaped};

pub(super) struct Fonts {
    of_game: Vec<FontData>,
    /// The letters that no font has had.
    missing: RefCell<Set<String>>,
}

/// The fonts for one line: the first, and those that fill its gaps.
struct Stack<'f>(&'f [FontData]);

impl Fonts {
    pub fn of_game(paths: &[PathBuf]) -> Outcome<Fonts> {
        let mut of_game = Vec::new();
        for bytes in files::read_fonts(paths)? {
            of_game.push(FontData::new(bytes, 0));
        }
        Ok(Fonts {
            of_game,
            missing: RefCell::default(),
        })
    }

    pub fn missing_letters(self) -> String {
        self.missing.into_inner().into_iter().collect()
    }

    /// A line is set in the first font that has all its letters, or else in a mixture.
    pub fn outlines(&self, words: &str, rank: Rank) -> LetteredLine {
        let (usual, spacing) = match rank {
            Rank::Tribe => (dejavu::serif::regular(), 0.3),
            Rank::Clan => (dejavu::serif::bold(), 0.03),
            Rank::Zone => (dejavu::serif::italic(), 0.0),
        };
        let mut fonts = vec![FontData::new(usual, 0)];
        fonts.extend(self.of_game.iter().cloned());
        fonts.push(FontData::new(dejavu::sans::regular(), 0));
        let mut alone = fonts.chunks(1).filter_map(|font| set(words, spacing, font));
        let whole = alone.find(|text| missing_in(text).is_empty());
        let Some(text) = whole.or_else(|| set(words, spacing, &fonts)) else {
            return LetteredLine {
                svg: String::new(),
                width: 0.0,
            };
        };
        self.missing.borrow_mut().extend(missing_in(&text));
        LetteredLine {
            svg: format!(r#"<path d="{}"/>"#, path_data(&text)),
            width: text.bounding_box().width() / UNITS,
        }
    }
}

impl FontResolver for Stack<'_> {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, used: &[FontKey]) -> Option<FontKey> {
        (used.len() < self.0.len()).then_some(FontKey(used.len() as u64))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.0.get(key.0 as usize).cloned()
    }
}

/// The library joins the letters and puts them in order, as their script demands.
fn set(words: &str, spacing: f32, fonts: &[FontData]) -> Option<usvg::Text> {
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><text font-size="{UNITS}" letter-spacing="{}">{}</text></svg>"#,
        spacing * UNITS,
        escaped(words)
    );
    let resolvers = usvg::Resolvers {
        font: &Stack(fonts),
        ..usvg::Resolvers::default()
    };
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).ok()?;
    match tree.root().children() {
        [Node::Text(text)] => Some((**text).clone()),
        _ => None,
    }
}

fn missing_in(text: &usvg::Text) -> Vec<String> {
    let spans = text.layouted().iter();
    let glyphs = spans.flat_map(|span| &span.positioned_glyphs);
    let missing = glyphs.filter(|glyph| glyph.id.0 == 0);
    missing.map(|glyph| glyph.text.clone()).collect()
}

fn path_data(text: &usvg::Text) -> String {
    let mut data = String::new();
    for node in text.flattened().children() {
        let Node::Path(path) = node else {
            continue;
        };
        for segment in path.data().segments() {
            let (command, points) = match segment {
                PathSegment::MoveTo(to) => ('M', vec![to]),
                PathSegment::LineTo(to) => ('L', vec![to]),
                PathSegment::QuadTo(via, to) => ('Q', vec![via, to]),
                PathSegment::CubicTo(first, second, to) => ('C', vec![first, second, to]),
                PathSegment::Close => ('Z', vec![]),
            };
            data.push(command);
            for point in points {
                let _ = write!(data, "{:.1} {:.1} ", point.x, point.y);
            }
        }
    }
    data
}
