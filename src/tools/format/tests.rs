//! That formatting changes no program: for every source in the project, and for random games.
#![allow(
    clippy::disallowed_methods,
    reason = "these tests read the project's games"
)]

#[path = "../../../tests/support/games.rs"]
mod games;

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Reading, format};
use crate::base::{Limits, mix};
use crate::engine::{File, Game, Role, Trees};
use crate::syntax::Sort;
use crate::tools::lints;

fn is_source(file: &File) -> bool {
    matches!(file.role(), Some(Role::Script | Role::Catalogue))
}

fn with_bytes(file: &File, bytes: impl Into<Vec<u8>>) -> File {
    let mut changed = file.clone();
    changed.bytes = bytes.into();
    changed
}

fn formatted(file: &File) -> File {
    with_bytes(file, format(file, &Limits::default()).unwrap())
}

fn text(file: &File) -> &str {
    std::str::from_utf8(&file.bytes).unwrap()
}

/// With other blanks around its lexemes. `None` if it has errors.
fn mangled(file: &File, seed: u64) -> Option<File> {
    let reading = Reading::of(file, &file.bytes, &Limits::default()).ok()?;
    let mut mangled = String::new();
    let mut reached = 0;
    let mut is_after_bracket = false;
    for lexeme in &reading.lexemes {
        let gap = &reading.text()[reached..lexeme.range.start];
        let blanks = ["", " ", "   ", "\t", "\u{a0}", "         "];
        let blank = blanks[(mix(&[seed, reached as u64]) % 6) as usize];
        let is_sign = matches!(lexeme.sort, Sort::Suffix | Sort::CloseBracket);
        if gap.contains('\n') {
            mangled.extend([blank, &gap.replace(' ', ""), blank]);
        } else if !gap.is_empty() || is_sign || is_after_bracket {
            mangled.extend([gap, blank]);
        }
        mangled.push_str(&reading.text()[lexeme.range.clone()]);
        reached = lexeme.range.end;
        is_after_bracket = matches!(lexeme.sort, Sort::OpenBracket | Sort::OpenArguments);
    }
    Some(with_bytes(file, mangled))
}

/// Its operations and its lines without their places, or else its errors.
fn compiled(files: &[File]) -> Vec<String> {
    let game = match Game::load(files.to_vec()) {
        Ok(game) => game,
        Err(error) => return error.diagnostics.into_iter().map(|own| own.text).collect(),
    };
    let program = game.program();
    let mut parts = Vec::new();
    for script in &program.scripts {
        parts.push(format!("{} {:?}", script.key, script.condition));
        parts.push(format!("{:?} {:?}", script.weight, script.priority));
        parts.push(format!("{:?} {:?}", script.code, script.outline));
    }
    for define in &program.defines {
        parts.push(format!("{} {:?}", define.name, define.body));
    }
    for line in game.lines(&|_, _| None) {
        parts.push(format!("{} {} {}", line.about, line.context, line.text));
    }
    parts.iter().map(|part| without_spans(part)).collect()
}

fn without_spans(shown: &str) -> String {
    let mut pieces = shown.split("Span { file");
    let mut kept = pieces.next().unwrap().to_owned();
    for piece in pieces {
        kept.push_str(piece.split_once('}').unwrap().1);
    }
    kept
}

fn assert_only_blanks_differ(before: &File, after: &File) {
    let path = before.full_path();
    let signs = |file| text(file).replace(char::is_whitespace, "");
    assert_eq!(signs(before), signs(after), "{path}");
    for line in text(before).lines() {
        if let Some((_, comment)) = line.split_once("# ") {
            assert!(text(after).contains(comment.trim()), "{path}: {line}");
        }
    }
    assert_eq!(text(&formatted(after)), text(after), "{path}");
}

fn assert_formatting_keeps(files: &[File], seed: u64) {
    let mut laid_out = Vec::new();
    for file in files {
        match is_source(file).then(|| mangled(file, seed)).flatten() {
            Some(mangled) => {
                assert_only_blanks_differ(file, &formatted(file));
                assert_only_blanks_differ(file, &formatted(&mangled));
                laid_out.push(formatted(&mangled));
            }
            None => laid_out.push(file.clone()),
        }
    }
    assert_eq!(compiled(files), compiled(&laid_out));
    let mut trees = Trees::default();
    if let Ok(game) = Game::load_with(laid_out, &mut trees) {
        for warning in lints::warnings_with(&game, &trees) {
            let code = warning.warning_code();
            assert_ne!(code, Some("misleading-indent"), "{warning:?}");
        }
    }
}

fn paths_below(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match path.is_dir() {
            true => paths.extend(paths_below(&path)),
            false => paths.push(path),
        }
    }
    paths.sort();
    paths
}

/// A folder with a starting world is one game. Any other file is a game by itself.
fn games_in(folder: &Path) -> Vec<Vec<File>> {
    let read = |path: &Path| {
        let name = path.strip_prefix(folder).unwrap().to_string_lossy();
        File::new(name, std::fs::read(path).unwrap()).in_folder(folder.to_string_lossy())
    };
    if folder.join("world.toml").exists() || folder.join("world").exists() {
        return vec![paths_below(folder).iter().map(|path| read(path)).collect()];
    }
    let mut games = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        match path.is_dir() {
            true => games.extend(games_in(&path)),
            false => games.push(vec![read(&path)]),
        }
    }
    games
}

#[test]
fn every_source_of_the_project_compiles_as_it_did() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut count = 0;
    for folder in ["scripts", "catalogue", "tests", "docs", "benches/suite"] {
        for files in games_in(&project.join(folder)) {
            if files.iter().any(is_source) {
                assert_formatting_keeps(&files, 1);
                count += 1;
            }
        }
    }
    assert!(count > 20, "only {count} games were found");
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_random_game_compiles_as_it_did(script in games::game_text(true), seed: u64) {
        let script = File::new("a.osl", script.replace("{\n", "{ # opens\n"));
        let files = [script.clone(), File::new("world.toml", games::WORLD)];
        prop_assert!(Game::load(files.clone()).is_ok());
        assert_formatting_keeps(&files, seed);
        let mangled = mangled(&script, seed).unwrap();
        prop_assert_eq!(formatted(&mangled).bytes, formatted(&script).bytes);
    }
}
