//! A game's lines in the order of its files, each with its script and its speaker.

use super::bare::bare;
use crate::base::{Map, Name, Span, Value};
use crate::compile::{Expr, Hook, Node, Op, Origin, Translatable, Use};
use crate::engine::Game;
use crate::syntax::ast::LineTags;

/// What a translator is told of the texts that are read as sentences. Other texts are names, or
/// words to type.
const SENTENCES: [&str; 3] = ["a text", "description", "inscription"];

pub(super) struct Row<'g> {
    pub span: Span,
    /// Its script's name, or else the type or the entity that it belongs to.
    pub owner: String,
    /// Empty unless it is a `say` line.
    pub speaker: String,
    pub tags: Option<&'g LineTags>,
    /// With its placeholders.
    pub text: String,
    pub bare: String,
}

/// What stands before the colon of a line of prose.
struct Head<'g> {
    speaker: Option<&'g Expr>,
    tags: &'g LineTags,
}

pub(super) fn rows(game: &Game) -> Vec<Row<'_>> {
    let heads = heads(game);
    let script_names = script_names(game);
    let program = game.program();
    let tests = program.hooks(Hook::Test).iter();
    let tests: Vec<Span> = tests.map(|&test| program.script(test).span).collect();
    let mut rows: Vec<Row> = Vec::new();
    for line in super::all_lines(game) {
        let Some(span) = line.span.filter(|span| !game.is_base(span.file)) else {
            continue;
        };
        if tests.iter().any(|test| test.holds(span)) {
            continue;
        }
        let head = heads.get(&span);
        let is_listed = rows
            .last()
            .is_some_and(|last| is_part_of(&line, span, last));
        if line.text.is_empty() || is_listed || (head.is_none() && !is_sentence(&line)) {
            continue;
        }
        let speaker = head.and_then(|head| head.speaker);
        // A name in quotes is the speaker of this line, and no line of its own.
        if let Some(speaker) = speaker {
            while rows.pop_if(|last| speaker.span.holds(last.span)).is_some() {}
        }
        let (owner, _) = split_about(&line);
        rows.push(Row {
            span,
            owner: script_names.get(owner).unwrap_or(&owner).to_string(),
            speaker: speaker.map_or_else(String::new, |speaker| name_of(game, speaker)),
            tags: head.map(|head| head.tags),
            bare: match line.usage {
                Use::Prose(prose, _) => bare(prose),
                _ => line.text.clone(),
            },
            text: line.text,
        });
    }
    rows
}

/// By the span of each one's prose.
fn heads(game: &Game) -> Map<Span, Head<'_>> {
    let scripts = &game.program().scripts;
    let mut heads = Map::default();
    for instruction in scripts.iter().flat_map(|script| &script.code) {
        match &instruction.op {
            Op::Say(prose, delivery) => {
                let speaker = delivery.speaker.as_ref();
                let tags = &delivery.tags;
                heads.insert(prose.span, Head { speaker, tags });
            }
            Op::Menu(menu) => {
                for response in &menu.responses {
                    let head = Head {
                        speaker: None,
                        tags: &response.tags,
                    };
                    heads.insert(response.label.span, head);
                }
            }
            _ => {}
        }
    }
    heads
}

/// A string in a placeholder is part of its line, and types that inherit a text share it.
fn is_part_of(line: &Translatable, span: Span, row: &Row) -> bool {
    row.span.holds(span) && (row.span != span || row.text == line.text)
}

fn is_sentence(line: &Translatable) -> bool {
    let what = split_about(line).1.to_lowercase();
    line.has_words()
        && match line.usage {
            Use::Prose(..) | Use::Saying => true,
            Use::Text => SENTENCES.contains(&what.as_str()),
            Use::Words | Use::PhraseList => false,
        }
}

/// What it belongs to, and what it is there.
fn split_about<'l>(line: &'l Translatable) -> (&'l str, &'l str) {
    line.about.split_once(": ").unwrap_or_default()
}

/// A role or any other value that only play can tell stands as it was typed.
fn name_of(game: &Game, speaker: &Expr) -> String {
    let world = game.starting_world();
    let name = match &speaker.node {
        Node::Constant(value) => value.clone(),
        Node::Global(id) if let Some(entity) = world.entity_with_id(*id) => {
            world.own(entity, Name::NAME)
        }
        _ => Value::Nothing,
    };
    match name.as_text() {
        Some(name) => name.to_string(),
        None => game.program().sources.text(speaker.span).to_owned(),
    }
}

/// By what a translator is told of each, such as "scene ford".
fn script_names(game: &Game) -> Map<String, &str> {
    let scripts = game.program().scripts.iter();
    scripts
        .filter(|script| script.origin != Origin::Action)
        .map(|script| (script.title(), script.name()))
        .collect()
}
