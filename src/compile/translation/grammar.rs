//! The rules of a language: its plurals from CLDR, and the rest from its PO file.

use intl_pluralrules::{PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

use super::Book;
use crate::base::{Faults, Value, capitalized, excerpt, fault, same_name};

/// How a noun's entry names its gender, in the order of a selector's choices.
const GENDERS: [&str; 3] = ["m", "f", "n"];

pub(crate) struct Grammar {
    rules: Option<PluralRules>,
    /// The plural categories that whole numbers have, in CLDR's order, each with a number that has
    /// it.
    categories: Vec<(u8, usize)>,
    /// These three have their longest patterns first.
    contractions: Vec<(String, String)>,
    plural_endings: Vec<(String, String)>,
    gender_endings: Vec<(String, String)>,
    noun_joints: Vec<String>,
    pronouns: Vec<String>,
}

impl Grammar {
    /// The entries that hold rules: each one's context, an example in English, and what it is for.
    pub const ENTRIES: [[&str; 3]; 5] = [
        [
            "CONTRACTIONS",
            "can not=cannot, a e*=an e",
            "Words that change when they meet. A * lets the last word go on. The longest match \
             wins.",
        ],
        [
            "PLURAL_ENDINGS",
            "y=ies, s=ses, =s",
            "How a word's ending changes in the plural, unless its noun gives one. The longest \
             match wins.",
        ],
        [
            "GENDER_ENDINGS",
            "ess=f, =n",
            "A noun's gender by the ending of its first word, unless the noun gives one.",
        ],
        [
            "NOUN_JOINTS",
            "of, with",
            "From one of these words on, a noun stays as it is in the plural.",
        ],
        [
            "PRONOUNS",
            "he/she/they, him/her/them",
            "Placeholders that go by the person last named.",
        ],
    ];

    pub(super) fn new(code: &str, book: &Book, faults: &mut Faults) -> Grammar {
        let [contractions, plurals, genders, joints, pronouns] =
            Self::ENTRIES.map(|[context, example, _]| {
                let entry = book.get(context, example);
                Vec::from_iter(entry.into_iter().flat_map(|(text, place)| {
                    super::split(example, text)
                        .into_iter()
                        .map(move |item| (item, place))
                }))
            });
        let [contractions, plural_endings, gender_endings] =
            [contractions, plurals, genders].map(|items| {
                let mut pairs = Vec::new();
                for (item, place) in items {
                    match item.split_once('=') {
                        Some((from, to)) => {
                            pairs.push((from.trim().to_owned(), to.trim().to_owned()))
                        }
                        None => faults.push(
                            fault!(
                                place =>
                                "the rule \"{}\" has no `=`", excerpt(&item);
                                "write it as the source's are written"
                            )
                            .warning("translation"),
                        ),
                    }
                }
                pairs.sort_by_key(|(from, _)| usize::MAX - from.len());
                pairs
            });
        let [noun_joints, pronouns] =
            [joints, pronouns].map(|items| items.into_iter().map(|(item, _)| item).collect());
        let rules = [code, code.split('-').next().unwrap_or(code)]
            .into_iter()
            .find_map(|code| {
                PluralRules::create(
                    code.parse::<LanguageIdentifier>().ok()?,
                    PluralRuleType::CARDINAL,
                )
                .ok()
            });
        let category = |count: usize| Some((rules.as_ref()?.select(count).ok()? as u8, count));
        let mut categories: Vec<_> = (1..200).chain([0]).filter_map(category).collect();
        categories.sort_by_key(|(category, _)| *category);
        categories.dedup_by_key(|(category, _)| *category);
        Grammar {
            rules,
            categories,
            contractions,
            plural_endings,
            gender_endings,
            noun_joints,
            pronouns,
        }
    }

    /// One number for each plural form, in the order of a selector's choices.
    pub fn sample_counts(&self) -> Vec<usize> {
        if self.categories.len() < 2 {
            vec![1, 2]
        } else {
            self.categories.iter().map(|(_, count)| *count).collect()
        }
    }

    /// The choice for a number. With fewer choices than the language has forms, the first is the
    /// singular.
    pub fn plural_position(&self, count: f64, choices: usize) -> usize {
        let mut shown = String::new();
        Value::write_number(count, &mut shown);
        let category = |number: &str| Some(self.rules.as_ref()?.select(number).ok()? as u8);
        let position = match category(&shown).filter(|_| self.categories.len() > 1) {
            Some(own) if choices < self.categories.len() => {
                usize::from(Some(own) != category("1")) * choices
            }
            Some(own) => self
                .categories
                .iter()
                .position(|(known, _)| *known == own)
                .unwrap_or(choices),
            None => usize::from(shown != "1"),
        };
        position.min(choices.saturating_sub(1))
    }

    pub fn plural(&self, noun: &str) -> String {
        let mut is_head = true;
        let words = noun.split(' ').map(|word| {
            is_head &= !self.noun_joints.iter().any(|joint| same_name(joint, word));
            let mut endings = self
                .plural_endings
                .iter()
                .filter(|_| is_head && !word.is_empty());
            let plural =
                endings.find_map(|(one, many)| Some(format!("{}{many}", word.strip_suffix(one)?)));
            plural.unwrap_or_else(|| word.to_owned())
        });
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn gender(&self, noun: &str) -> Option<usize> {
        let first = noun.split_whitespace().next()?.to_lowercase();
        Self::gender_called(
            &self
                .gender_endings
                .iter()
                .find(|(ending, _)| first.ends_with(ending))?
                .1,
        )
    }

    pub(super) fn gender_called(letter: &str) -> Option<usize> {
        GENDERS
            .iter()
            .position(|known| known.eq_ignore_ascii_case(letter.trim()))
    }

    /// The forms of the pronoun that two words are, in either order.
    pub(super) fn pronoun(&self, [a, b]: [&str; 2]) -> Option<Vec<&str>> {
        let mut all = self
            .pronouns
            .iter()
            .map(|forms| forms.split('/').collect::<Vec<_>>());
        all.find(|forms| {
            let is_pair = |a, b| matches!(forms[..], [male, female, ..] if same_name(male, a) && same_name(female, b));
            is_pair(a, b) || is_pair(b, a)
        })
    }

    pub fn contracted(&self, text: &str) -> String {
        let mut done = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let starts_word = next.is_alphabetic() && !done.ends_with(char::is_alphanumeric);
            let contraction = |(from, to): &(String, String)| {
                let (words, may_go_on) = from
                    .strip_suffix('*')
                    .map_or((&**from, false), |words| (words, true));
                let (first, more) = words.split_at(words.chars().next()?.len_utf8());
                let after = rest[next.len_utf8()..].strip_prefix(more)?;
                let fits = next
                    .to_lowercase()
                    .eq(first.chars().flat_map(char::to_lowercase))
                    && (may_go_on || !after.starts_with(char::is_alphanumeric));
                fits.then(|| {
                    (
                        if next.is_uppercase() {
                            capitalized(to)
                        } else {
                            to.clone()
                        },
                        after,
                    )
                })
            };
            match starts_word
                .then(|| self.contractions.iter().find_map(contraction))
                .flatten()
            {
                Some((joined, after)) => {
                    done.push_str(&joined);
                    rest = after;
                }
                None => {
                    done.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        done
    }
}
