//! A game's own words without their placeholders.

use super::bare::bare;
use crate::base::{Error, Faults, Set, Sources};
use crate::compile::Use;
use crate::engine::{Game, plain_code};
use crate::syntax::SourceReader;

/// One line for each of the game's lines, or for each one's translation.
pub(crate) fn plain(game: &Game, language: Option<&str>) -> Result<String, Error> {
    let mut sources = Sources::default();
    let mut names = game.program().names.clone();
    let book = language.map(|code| game.book(&plain_code(code), &mut sources, |_| true));
    let book = book
        .transpose()
        .map_err(|fault| fault.into_error(&sources))?;
    let mut all = Set::default();
    for line in super::lines(game)
        .iter()
        .filter(|line| !super::is_base(game, line))
    {
        let words = match (&book, &line.usage) {
            (None, Use::Prose(prose, _)) => bare(prose),
            (None, Use::Text | Use::Words) => line.text.clone(),
            _ => {
                let text = book.as_ref().map_or(Some(line.text.clone()), |book| {
                    book.find(line).map(|(text, _)| text)
                });
                let file = sources.add("", text.unwrap_or_default().replace('|', " "));
                let limits = &game.program().settings.limits;
                match SourceReader::new(&sources, file, &mut names, limits, &mut Faults::default())
                    .lone_prose()
                {
                    Ok(prose) => bare(&prose),
                    Err(_) => sources.file(file).to_owned(),
                }
            }
        };
        all.insert(words.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    Ok(all
        .iter()
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect())
}
