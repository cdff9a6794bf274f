//! Writes the reference pages that follow from declarations, and runs their examples.

#![allow(
    clippy::disallowed_methods,
    reason = "these tests keep files under docs/"
)]

mod base_catalogue;
mod schema;

use std::fmt::Write;

use crate::base::{Effects, Limit, Signature};
use crate::systems::builtin_groups;
use crate::{Command, Event, File, Game, Options, Playthrough};

const WORLD: &str = include_str!("../../../docs/examples/world.toml");
const TYPES: &str = include_str!("../../../docs/examples/types.dat");
const SCRIPTS: &str = include_str!("../../../docs/examples/scripts.osl");

/// Fails if a page is out of date. With `UPDATE_DOCS` set, rewrites it.
fn keep_page(name: &str, text: &str) {
    let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let page = std::fs::read_to_string(&path)
        .unwrap_or_default()
        .replace("\r\n", "\n");
    assert!(
        page == text,
        "docs/{name} is out of date; run the tests with UPDATE_DOCS=1"
    );
}

fn run_example(signature: &Signature) -> String {
    let script = format!("x = {}\ntext: <x>\n", signature.example.0);
    let files = [
        File::new("world.toml", WORLD),
        File::new("scripts.osl", SCRIPTS),
        File::new("types.dat", TYPES),
        File::new("example.osl", script),
    ];
    let mut play = Playthrough::open(&Game::load(files).unwrap(), Options::default()).unwrap();
    let mut events = play.send(Command::run("example")).unwrap();
    while play.is_waiting() {
        events = ["", "yes", "2"]
            .into_iter()
            .find_map(|answer| play.send(Command::answer(answer)).ok())
            .unwrap();
    }
    let shown = events.iter().rev().find_map(|event| match event {
        Event::Text { text, .. } => Some(text.clone()),
        Event::Error(fault) | Event::Warning(fault) => Some(fault.text.clone()),
        _ => None,
    });
    shown.unwrap_or_default()
}

#[test]
fn every_example_gives_what_it_says() {
    for signature in builtin_groups()
        .flat_map(|group| group.builtins)
        .map(|builtin| &builtin.signature)
    {
        assert_eq!(
            run_example(signature),
            signature.example.1,
            "the example of {}",
            signature.name
        );
    }
}

#[test]
fn the_page_of_builtins_is_current() {
    let mut page = String::from(
        "# Built-ins\n\n\
         This page is generated from the declarations in the source. A `?` marks a value that \
         may be left out, and `…`\n\
         any number of them. Only a pure built-in may stand in a [pure \
         place](language.md#pure-places). Picking from an\n\
         empty list gives `nothing`.\n\n\
         The examples run in a file `example.osl`, with [this world](examples/world.toml), \
         [these types](examples/types.dat) and\n\
         [these scripts](examples/scripts.osl). Questions are answered with `yes`, an empty line \
         or `2`.\n",
    );
    for group in builtin_groups() {
        write!(
            page,
            "\n## {}\n\n| Built-in | Gives or does | Pure | Example | Shows \
             |\n|---|---|---|---|---|\n",
            group.title
        )
        .unwrap();
        for signature in group.builtins.iter().map(|builtin| &builtin.signature) {
            let pure = if signature.effects.any(Effects::IMPURE) {
                "no"
            } else {
                "yes"
            };
            let (example, shown) = signature.example;
            writeln!(
                page,
                "| `{}` | {} | {pure} | `{example}` | {} |",
                signature.usage(),
                signature.doc,
                shown.replace('\n', " ")
            )
            .unwrap();
        }
    }
    keep_page("builtins.md", &page);
}

#[test]
fn the_page_of_limits_is_current() {
    let mut page = String::from(
        "# Limits\n\n\
         This page is generated from the declarations in the source. A game that passes a limit \
         is refused at once, with\n\
         the limit's key and the place. Set one under `[limits]` in \
         [thorp.toml](world.md#settings); a mod cannot.\n\n\
         | Key | Counts | Default | Highest setting |\n|---|---|---|---|\n",
    );
    for about in Limit::ALL.iter().map(|limit| limit.about()) {
        let most = if about.most >= 1 << 53 {
            "any".to_owned()
        } else {
            about.most.to_string()
        };
        writeln!(
            page,
            "| `{}` | {} | {} | {most} |",
            about.key, about.what, about.default
        )
        .unwrap();
    }
    page.push_str(
        "\nChains that stay flat (`1 + 1 + …`, `a.b.c…`, guards, `else if`) do not count as \
         nesting. Characters of texts and\n\
         dice count as visits. A turn is one step however long the loop is, so a long loop that \
         never ends is refused later\n\
         than a short one. The calendar ends with the year 1,000,000, and one pass reports at \
         most 1,000 errors or warnings.\n",
    );
    page.push_str(
        "\n`memory` counts values, entities, names, triggers, the saga, what undo keeps and the \
         events that the host has not\n\
         been handed. A destroyed entity counts until nothing can bring it back. A prop's id \
         counts for good, since it is\nnever given again. A named entity of another kind counts \
         until the world is next opened. Under a lower `memory`, undo\nkeeps less.\n",
    );
    keep_page("limits.md", &page);
}
