//! How a game begins that has no `@start` script, no deck, no action and no place to stand.

use crate::base::{ScriptId, ScriptKind};
use crate::compile::{Hook, Origin, Script};
use crate::engine::Game;

/// What `thorp run` would play of the game's first file.
pub(crate) fn first_script(game: &Game) -> Option<String> {
    let scripts = || game.program().scripts.iter();
    let own = scripts().find(|script| script.origin == Origin::File);
    let first =
        own.or(scripts().find(|script| script.origin == Origin::Header && script.can_open_game()));
    first.map(|script| script.key.to_string())
}

/// The script that a published page plays in a new world, if a player could do nothing else.
pub(crate) fn opener(game: &Game) -> Option<ScriptId> {
    let program = game.program();
    let starts_itself = |script: &Script| {
        let is_hook = |hook: &Hook| !matches!(hook, Hook::Test | Hook::Host | Hook::BeforeScene);
        script.is_card() || script.kind == ScriptKind::Action || script.hooks.iter().any(is_hook)
    };
    let is_placed = game.starting_world().place_of_player().is_some();
    if is_placed || program.scripts.iter().any(starts_itself) {
        return None;
    }
    program.script_with_key(&first_script(game)?)
}

/// Tells a writer how to say where such a game begins.
#[cfg(feature = "cli")]
pub(crate) fn advice(game: &Game) -> Option<String> {
    let program = game.program();
    let first = program.script(opener(game)?);
    let name = first.name();
    let is_taken = |header: &str| {
        let mut scripts = program.scripts.iter();
        scripts.any(|script| crate::base::same_name(script.name(), header))
    };
    let mut header = "opening".to_owned();
    let mut number = 1;
    while is_taken(&header) {
        number += 1;
        header = format!("opening{number}");
    }
    let start = format!("\n    code: {header}\n    @start");
    let remedy = match first.origin {
        // No `goto` can name a file's own script.
        Origin::File => format!("put these lines at the top of its file:{start}"),
        _ => format!("add these lines:{start}\n    goto {name}"),
    };
    Some(format!(
        "Nothing starts this game. A published page falls back on its first script, `{name}`. To \
         begin there everywhere, {remedy}"
    ))
}
