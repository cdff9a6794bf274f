//! Reads what follows a builder's command: words, quoted texts and `key=value`.

use crate::base::{Entity, List, Name, Outcome, Value, bail, excerpt, fault, fold, same_name};
use crate::interpreter::Machine;
use crate::syntax::is_name;

/// The keys whose values are lists, even of one.
const LISTS: [Name; 2] = [Name::WORDS, Name::LANGUAGES];

pub(super) struct Arguments {
    pub words: Vec<String>,
    pub settings: Vec<(Name, Value)>,
}

/// Words that follow a value belong to it, so `short=old chair` needs no quotes.
pub(super) fn read(machine: &mut Machine, line: &str) -> Outcome<Arguments> {
    let mut words = Vec::new();
    let mut pairs = Vec::<(String, String, bool)>::new();
    for (piece, quoted_from) in pieces(line)? {
        let key = piece
            .split_once('=')
            .filter(|(key, _)| quoted_from.is_none_or(|start| key.len() < start));
        match (key, pairs.last_mut()) {
            (Some((key, value)), _) if is_name(key) => {
                pairs.push((key.to_owned(), value.to_owned(), quoted_from.is_some()))
            }
            (Some(_), _) => {
                bail!(
                    "`{}` does not set a property", excerpt(&piece);
                    "write key=value with no space around the `=`"
                )
            }
            (None, Some((_, value, _))) => value.extend([" ", &piece]),
            (None, None) => words.push(piece),
        }
    }
    let settings = pairs.into_iter().map(|(key, value, is_quoted)| {
        let name = machine.world.intern(&key);
        Ok((name, setting(machine, name, &value, is_quoted)?))
    });
    Ok(Arguments {
        words,
        settings: settings.collect::<Outcome<_>>()?,
    })
}

/// Each piece between spaces, and where in it a quoted part starts.
pub(super) fn pieces(line: &str) -> Outcome<Vec<(String, Option<usize>)>> {
    let mut pieces = Vec::new();
    let mut chars = line.chars().peekable();
    while chars.peek().is_some() {
        let mut piece = String::new();
        let mut quoted_from = None;
        let mut closers = &[][..];
        while let Some(c) = chars
            .next()
            .filter(|c| !closers.is_empty() || !c.is_whitespace())
        {
            let may_open = closers.is_empty() && (piece.is_empty() || piece.ends_with('='));
            match c {
                '\\' if chars.next_if_eq(&'n').is_some() => piece.push('\n'),
                '\\' => piece.push(
                    chars
                        .next_if(|next| matches!(next, '"' | '\\'))
                        .unwrap_or(c),
                ),
                '"' | '“' | '”' if may_open => {
                    (quoted_from, closers) = (Some(piece.len()), &['"', '”', '“'][..])
                }
                _ if closers.contains(&c) => closers = &[],
                _ => piece.push(c),
            }
        }
        if !closers.is_empty() {
            bail!("a quote is never closed"; "end the text with \"");
        }
        pieces.extend(
            Some((piece, quoted_from))
                .filter(|(piece, quoted_from)| !piece.is_empty() || quoted_from.is_some()),
        );
    }
    Ok(pieces)
}

fn setting(machine: &Machine, name: Name, typed: &str, is_quoted: bool) -> Outcome<Value> {
    let listed = || {
        typed
            .trim_matches(['[', ']'])
            .split(',')
            .map(|item| item.trim().trim_matches('"'))
            .filter(|item| !item.is_empty())
    };
    Ok(match &*fold(typed) {
        "" => Value::Nothing,
        _ if LISTS.contains(&name) => listed().collect::<List>().into(),
        _ if is_quoted => typed.into(),
        "true" | "yes" => true.into(),
        "false" | "no" => false.into(),
        _ if let Some(id) = typed.strip_prefix('@') => machine
            .world
            .find_by_id(id)
            .ok_or_else(|| fault!("no entity has the id `{}`", excerpt(id)))?
            .into(),
        _ => typed
            .parse()
            .ok()
            .and_then(Value::number)
            .unwrap_or_else(|| typed.into()),
    })
}

/// An entity of a kind, by its id or its name.
pub(super) fn entity(machine: &Machine, kind: Name, typed: &str) -> Outcome<Entity> {
    let world = &*machine.world;
    let typed = typed
        .trim()
        .trim_matches(['"', '“', '”'])
        .trim_start_matches('@');
    let is_named = |entity: &Entity| {
        world
            .stored(*entity, Name::NAME)
            .as_text()
            .is_some_and(|name| same_name(name, typed))
    };
    let by_id = world
        .find_by_id(typed)
        .filter(|&entity| world.kind(entity) == kind);
    by_id
        .or_else(|| world.of_kind(kind).find(is_named))
        .ok_or_else(|| {
            let ids = world
                .of_kind(kind)
                .take(10_000)
                .map(|entity| world.id(entity));
            fault!(
                "there is no {} called `{}`",
                world.spelling(kind),
                excerpt(typed)
            )
            .suggest(typed, ids)
        })
}
