//! Links and turns in a writer's words.

use super::{Link, Manner, Turn};
use crate::base::{Span, emphasis};
use crate::compile::{Program, Prose};
use crate::syntax::ast::Part;

/// Code or prose on one line.
pub(crate) fn code(program: &Program, span: Span) -> String {
    let words = program.sources.text(span).split_whitespace();
    words.take(100).collect::<Vec<_>>().join(" ")
}

/// With dots for any placeholder but a short one.
pub(crate) fn prose_in_brief(program: &Program, prose: &Prose) -> String {
    const SHORT: usize = 12;
    let mut text = String::new();
    for part in &prose.parts {
        match part {
            Part::Plain(plain) => text += plain,
            Part::Value(value) if value.span.range().len() <= SHORT => {
                text += &format!("<{}>", code(program, value.span));
            }
            _ if text.ends_with('…') => {}
            _ => text.push('…'),
        }
    }
    emphasis::split(text).0.replace('\n', " ")
}

pub(crate) fn turn_in_words(program: &Program, turn: &Turn) -> String {
    match turn {
        Turn::Test(condition, true) => format!("[{}]", code(program, condition.span)),
        Turn::Test(condition, false) => format!("unless [{}]", code(program, condition.span)),
        Turn::Choice(response) => {
            let label = prose_in_brief(program, &response.label);
            format!("“{}”", label.trim_matches(['"', '“', '”']))
        }
        Turn::Contest(contest, _, is_won) => {
            let outcome = if *is_won { "win" } else { "lose" };
            format!("{outcome} at {}", program.names.text(contest.skill))
        }
    }
}

/// What the line of a link does, as in "trigger after 2 seasons".
pub(crate) fn manner_in_words(program: &Program, link: &Link) -> String {
    let manner = match link.manner {
        Manner::Goto => "goto".to_owned(),
        Manner::Call => "call".to_owned(),
        Manner::Trigger(None) => "trigger".to_owned(),
        Manner::Trigger(Some((count, _))) if code(program, count.span) == "0" => {
            "trigger".to_owned()
        }
        Manner::Trigger(Some((count, unit))) => {
            let count = code(program, count.span);
            let ending = if count == "1" { "" } else { "s" };
            let unit = format!("{unit:?}").to_lowercase();
            format!("trigger after {count} {unit}{ending}")
        }
        Manner::Watch => "watch".to_owned(),
        Manner::Mention => "named".to_owned(),
    };
    match link.tag {
        Some(tag) => format!("{manner} by {tag}"),
        None => manner,
    }
}
