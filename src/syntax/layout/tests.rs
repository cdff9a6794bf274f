//! What a formatter needs of a layout.
#![allow(
    clippy::disallowed_methods,
    reason = "these tests read the example games"
)]

use std::path::{Path, PathBuf};

use super::Layout;
use crate::base::{Faults, Limits, Names, Sources, Span};
use crate::syntax::SourceReader;

fn layout_of(text: &str) -> Layout {
    let mut sources = Sources::default();
    let file = sources.add("test.osl", text.to_owned());
    let mut names = Names::default();
    let mut faults = Faults::default();
    let limits = Limits::default();
    let reader = SourceReader::new(&sources, file, &mut names, &limits, &mut faults);
    reader.script_file().layout
}

fn texts<'a>(text: &'a str, spans: &[Span]) -> Vec<&'a str> {
    spans.iter().map(|span| text[span.range()].trim()).collect()
}

fn scripts_in(folder: &Path) -> Vec<PathBuf> {
    let mut scripts = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            scripts.extend(scripts_in(&path));
        } else if path.extension().is_some_and(|ending| ending == "osl") {
            scripts.push(path);
        }
    }
    scripts
}

#[test]
fn the_layout_accounts_for_every_byte_of_the_example_games() {
    let scripts = scripts_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts"));
    assert!(!scripts.is_empty());
    for path in scripts {
        let text = std::fs::read_to_string(&path).unwrap();
        let layout = layout_of(&text);
        let lines: String = layout
            .lines
            .iter()
            .map(|line| &text[line.range()])
            .collect();
        assert_eq!(lines, text, "{path:?}");

        let mut left = text.clone().into_bytes();
        for list in [&layout.pieces, &layout.prose, &layout.comments] {
            assert!(list.is_sorted_by(|a, b| a.end <= b.start), "{path:?}");
            for span in list {
                left[span.range()].fill(b' ');
            }
        }
        assert_eq!(String::from_utf8(left).unwrap().trim(), "", "{path:?}");
        for &string in &layout.strings {
            assert!(
                layout.pieces.iter().any(|piece| piece.holds(string)),
                "{path:?}"
            );
        }
    }
}

#[test]
fn a_hash_starts_a_comment_only_outside_strings_and_prose() {
    let text = "# above\n\
                if [poor] { name = \"#1\" }  # beside\n\
                text: Room #2\n\
                [Default] Take #3. [1]  # after advice\n\
                [poor] gold = 0  # see [2]\n";
    let layout = layout_of(text);
    assert_eq!(
        texts(text, &layout.comments),
        ["# above", "# beside", "# after advice", "# see [2]"]
    );
    assert_eq!(texts(text, &layout.strings), ["\"#1\""]);
    assert_eq!(texts(text, &layout.prose), ["Room #2", "Take #3. [1]"]);
    let pieces = [
        "if [poor]",
        "{",
        "name = \"#1\"",
        "}",
        "text: Room #2",
        "[Default] Take #3. [1]",
        "[poor]",
        "gold = 0",
    ];
    assert_eq!(texts(text, &layout.pieces), pieces);
}

#[test]
fn what_follows_an_unclosed_bracket_is_recorded_once() {
    let text = "gold = (1 +\nname = \"Ulf\"  # once\n";
    let layout = layout_of(text);
    assert_eq!(
        texts(text, &layout.pieces),
        ["gold = (1 +", "name = \"Ulf\""]
    );
    assert_eq!(texts(text, &layout.strings), ["\"Ulf\""]);
    assert_eq!(texts(text, &layout.comments), ["# once"]);
}
