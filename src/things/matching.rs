//! Which things some typed words mean. Whatever a player can read, they can type.

use super::{naming, sight};
use crate::base::{Entity, Name, Outcome, Set, Value, typed_form};
use crate::compile::{Language, context};
use crate::interpreter::Machine;
use crate::interpreter::phrasebook;
use crate::interpreter::translation;
use crate::things::nouns;
use crate::things::types;

/// The things that some words could mean, in the order they were placed.
#[derive(Clone, Default)]
pub(super) struct Matches {
    pub all: Vec<Entity>,
    /// Those that read exactly as typed, which settles "key" against "iron key".
    pub exact: Vec<Entity>,
    /// Whether the words are the plural of every one of them.
    pub is_plural: bool,
}

impl Matches {
    pub fn only(thing: Entity) -> Matches {
        Matches::any_of(vec![thing])
    }

    pub fn any_of(all: Vec<Entity>) -> Matches {
        Matches {
            all,
            ..Matches::default()
        }
    }
}

/// The words of a text, folded and without accents or punctuation.
pub(crate) fn words(text: &str) -> Vec<String> {
    let is_part = |c: char| c.is_alphanumeric() || unicode_ident::is_xid_continue(c) || c == '\'';
    let folded = typed_form(text).replace(['’', '‘'], "'");
    let words: Vec<String> = folded
        .split(|c| !is_part(c))
        .map(|word| word.trim_matches('\'').to_owned())
        .filter(|word| !word.is_empty())
        .collect();
    // A thing may be called by signs alone.
    if words.is_empty() {
        folded.split_whitespace().map(str::to_owned).collect()
    } else {
        words
    }
}

/// As `words`, but a filler that an apostrophe joins to the next word is a word of its own.
pub(super) fn typed_words(machine: &Machine, text: &str) -> Vec<String> {
    let parted = |word: String| match word
        .split_once('\'')
        .filter(|_| translation::translating(machine).is_some())
    {
        Some((filler, rest)) if is_among(machine, filler, "fillers") => {
            vec![filler.to_owned(), rest.to_owned()]
        }
        _ => vec![word],
    };
    words(text).into_iter().flat_map(parted).collect()
}

pub(super) fn is_among(machine: &Machine, word: &str, list: &str) -> bool {
    phrasebook::is_among(machine, word, list)
}

pub(super) fn are_fillers(machine: &Machine, typed: &[String]) -> bool {
    typed.iter().all(|word| is_among(machine, word, "fillers"))
}

/// The first thing in somebody's reach that a text means.
pub(crate) fn find(machine: &mut Machine, who: Entity, text: &str) -> Outcome<Option<Entity>> {
    let reach = sight::in_reach(machine, who)?;
    find_among(machine, &reach, text)
}

pub(crate) fn find_among(
    machine: &mut Machine,
    things: &[Entity],
    text: &str,
) -> Outcome<Option<Entity>> {
    let found = matching(machine, things, &words(text))?;
    Ok(found.exact.first().or(found.all.first()).copied())
}

pub(super) fn matching(
    machine: &mut Machine,
    among: &[Entity],
    typed: &[String],
) -> Outcome<Matches> {
    machine.visit(among.len().saturating_mul(typed.len()))?;
    let fillers: Set<String> = phrasebook::phrase_list(machine, "fillers")
        .iter()
        .map(|filler| typed_form(filler).into_owned())
        .collect();
    let known = among
        .iter()
        .map(|&thing| Ok((thing, Vocabulary::of(machine, thing)?)))
        .collect::<Outcome<Vec<_>>>()?;
    let meant = |typed: &[String]| {
        let fitting: Vec<_> = known
            .iter()
            .filter(|(_, vocabulary)| vocabulary.covers(typed, &fillers))
            .collect();
        let mut exact: Vec<_> = fitting
            .iter()
            .filter(|(_, vocabulary)| vocabulary.reads_as(typed, &fillers))
            .collect();
        // A filler may be all that tells two things apart, as in "a lamp" and "a lamp (on)".
        if exact.iter().any(|(_, vocabulary)| vocabulary.ends(typed)) {
            exact.retain(|(_, vocabulary)| vocabulary.ends(typed));
        }
        Matches {
            exact: exact.iter().map(|(thing, _)| *thing).collect(),
            all: fitting.iter().map(|(thing, _)| *thing).collect(),
            is_plural: fitting
                .iter()
                .all(|(_, vocabulary)| vocabulary.is_plural(typed)),
        }
    };
    let whole = meant(typed);
    let edges = [
        typed.iter().position(|word| !fillers.contains(word)),
        typed.iter().rposition(|word| !fillers.contains(word)),
    ];
    for (edge, is_first) in edges
        .into_iter()
        .flatten()
        .zip([true, false])
        .filter(|_| whole.all.is_empty())
    {
        let rest = [&typed[..edge], &typed[edge + 1..]].concat();
        let word = &typed[edge];
        let found = meant(&rest);
        let is_count =
            is_first && (is_among(machine, word, "numbers") || word.parse::<u64>().is_ok());
        let is_plural = || {
            known
                .iter()
                .filter(|(thing, _)| found.all.contains(thing))
                .any(|(_, vocabulary)| vocabulary.is_plural(&rest) || vocabulary.has_no_plural())
        };
        match position(machine, word, is_first) {
            _ if found.all.is_empty() => {}
            _ if is_count && is_plural() => return Ok(found),
            Some(position) => {
                return Ok(Matches::any_of(Vec::from_iter(
                    found.all.get(position).copied(),
                )));
            }
            None if is_count => return Ok(found),
            None => {}
        }
    }
    Ok(whole)
}

/// For "3" and "three".
pub(super) fn count(machine: &Machine, word: &str) -> Option<usize> {
    word.parse()
        .ok()
        .or_else(|| Some(phrasebook::position_in(machine, word, "numbers")? + 1))
}

/// From 0, for "3", "3rd", "third", and "three" after the noun.
fn position(machine: &Machine, word: &str, is_first: bool) -> Option<usize> {
    let listed = |list| phrasebook::position_in(machine, word, list);
    let digits = word.trim_end_matches(|c: char| !c.is_ascii_digit());
    let number = digits
        .parse::<usize>()
        .ok()
        .filter(|_| word.len() - digits.len() <= 2)
        .map(|number| number.wrapping_sub(1));
    number
        .or_else(|| listed("ordinals"))
        .or_else(|| listed("numbers").filter(|_| !is_first))
}

pub(super) struct Vocabulary {
    pub all: Set<String>,
    /// Those of its words that are only for several.
    plurals: Set<String>,
    /// The words of its label: for one, for several, and then in a translation's other forms.
    readings: Vec<Vec<String>>,
}

/// What a translation may print for a thing in one grammatical case, where an article may be a
/// part of the word.
struct Forms {
    /// The words of its label: bare, and with each article.
    labels: [Vec<String>; 3],
    for_one: Vec<String>,
    for_several: Vec<String>,
}

impl Forms {
    fn of(machine: &mut Machine, thing: Entity, language: &Language) -> Outcome<Forms> {
        let label = naming::label(machine, thing)?;
        let labels = [
            label.tagged(label.one.clone()),
            naming::definite(machine, thing)?,
            label.tagged(naming::indefinite(machine, &label, thing)?),
        ];
        let labels = labels.map(|label| words(&label));
        let mut for_one = labels.concat();
        // A sentence names a thing by its noun alone.
        if let Some(name) = nouns::common_name(machine, thing)? {
            for_one.extend(words(&name));
        }
        for_one.retain(|word| !is_among(machine, word, "fillers"));
        let mut for_several = Vec::new();
        for &count in language.grammar.plurals.sample_counts() {
            for_several.extend(words(&naming::plural(machine, thing, count)?));
        }
        Ok(Forms {
            labels,
            for_one,
            for_several,
        })
    }
}

impl Vocabulary {
    pub fn of(machine: &mut Machine, thing: Entity) -> Outcome<Vocabulary> {
        let label = naming::label(machine, thing)?;
        let nouns = [label.one.clone(), naming::plural(machine, thing, 2)?];
        let mut readings = Vec::from(nouns.map(|noun| words(&label.tagged(noun))));
        let mut all: Set<String> = readings[0].iter().cloned().collect();
        let mut plurals: Set<String> = readings[1].iter().cloned().collect();
        let of_type = types::type_of(machine, thing)
            .map(|known| known.constant(Name::WORDS).clone())
            .unwrap_or_default();
        let material = machine.property(thing, Name::MATERIAL)?;
        let adjective = material
            .as_text()
            .map(|material| naming::adjective(machine, material, thing, 1))
            .into();
        let short = nouns::wording(machine, thing, Name::SHORT)?.into();
        let color = naming::color(machine, thing, 1)?.into();
        for value in [of_type, machine.world.own(thing, Name::WORDS)] {
            let nouns = value.items().iter().filter_map(Value::as_text);
            if let Some(language) = translation::translating(machine) {
                for noun in language.list(context::WORDS, nouns.clone()) {
                    all.extend(words(noun));
                    plurals.extend(words(&language.grammar.plural(noun)));
                }
            }
            for noun in nouns {
                all.extend(words(noun));
                plurals.extend(words(&super::english::plural(noun)));
            }
        }
        all.extend(
            [short, material, adjective, color]
                .iter()
                .filter_map(Value::as_text)
                .flat_map(|text| words(text)),
        );
        if let Some(language) = translation::translating(machine) {
            for case in 0..language.grammar.case_count() {
                let forms = translation::in_case(machine, case, |machine| {
                    Forms::of(machine, thing, language)
                })?;
                all.extend(forms.for_one);
                readings.extend(forms.labels);
                plurals.extend(forms.for_several);
            }
            // A line that is not translated speaks of the thing in the source's words.
            let source = translation::in_source(machine, |machine| Vocabulary::of(machine, thing))?;
            all.extend(&source.all - &source.plurals);
            plurals.extend(source.plurals);
        }
        plurals.retain(|word| !all.contains(word));
        all.extend(plurals.iter().cloned());
        plurals.retain(|word| !is_among(machine, word, "fillers"));
        Ok(Vocabulary {
            all,
            plurals,
            readings,
        })
    }

    fn covers(&self, typed: &[String], fillers: &Set<String>) -> bool {
        let is_telling = typed.iter().any(|word| !fillers.contains(word))
            || self.readings[0].iter().all(|word| typed.contains(word));
        is_telling
            && !typed.is_empty()
            && typed
                .iter()
                .all(|word| self.all.contains(word) || fillers.contains(word))
    }

    fn reads_as(&self, typed: &[String], fillers: &Set<String>) -> bool {
        let is_telling = |word: &&String| !fillers.contains(*word);
        self.readings.iter().any(|reading| {
            reading
                .iter()
                .filter(is_telling)
                .eq(typed.iter().filter(is_telling))
        })
    }

    fn ends(&self, typed: &[String]) -> bool {
        self.readings.iter().any(|reading| typed.ends_with(reading))
    }

    /// As "sheep" has none, or any noun in Japanese.
    fn has_no_plural(&self) -> bool {
        self.readings[0] == self.readings[1]
    }

    fn is_plural(&self, typed: &[String]) -> bool {
        typed.iter().any(|word| self.plurals.contains(word))
    }
}
