//! A game's own words without their placeholders.

use crate::base::{Error, Faults, Set, Sources, with_stack};
use crate::compile::Use;
use crate::engine::{Game, plain_code};
use crate::syntax::SourceReader;
use crate::syntax::ast::{Part, Prose};

/// One line for each of the game's lines, or for each one's translation.
pub(crate) fn plain(game: &Game, language: Option<&str>) -> Result<String, Error> {
    let mut sources = Sources::default();
    let mut names = game.program().names.clone();
    let book = language.map(|code| game.book(&plain_code(code), &mut sources, |_| true));
    let book = book
        .transpose()
        .map_err(|fault| fault.into_error(&sources))?;
    let mut bare = Set::default();
    for line in super::lines(game)
        .iter()
        .filter(|line| !super::is_base(game, line))
    {
        let mut words = String::new();
        match (&book, &line.usage) {
            (None, Use::Prose(prose, _)) => write(prose, &mut words),
            (None, Use::Text | Use::Words) => words.clone_from(&line.text),
            _ => {
                let text = book.as_ref().map_or(Some(line.text.clone()), |book| {
                    book.find(line).map(|(text, _)| text)
                });
                let file = sources.add("", text.unwrap_or_default().replace('|', " "));
                let limits = &game.program().settings.limits;
                match SourceReader::new(&sources, file, &mut names, limits, &mut Faults::default())
                    .lone_prose()
                {
                    Ok(prose) => write(&prose, &mut words),
                    Err(_) => words.push_str(sources.file(file)),
                }
            }
        }
        bare.insert(words.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    Ok(bare
        .iter()
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect())
}

/// A choice within a word, as in `cow<n: /s>`, is written with the word's start.
fn write<E>(prose: &Prose<E>, words: &mut String) {
    for part in &prose.parts {
        match part {
            Part::Plain(text) => words.push_str(text),
            Part::Value(_) => {}
            Part::Pronoun { forms, .. } => words.push_str(forms[0]),
            Part::Alternatives { choices, .. } | Part::Selector(_, choices) => {
                let stem = words
                    .rsplit(|c: char| !c.is_alphabetic())
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                for (position, choice) in choices.iter().enumerate() {
                    words.extend(
                        [" ", &stem]
                            .into_iter()
                            .filter(|_| position > 0 && stem.len() < 100),
                    );
                    with_stack(|| write(choice, words));
                }
            }
        }
    }
}
