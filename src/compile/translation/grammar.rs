//! The rules of a language: its plurals from CLDR, and the rest from its PO file.

use super::{Book, Plurals};
use crate::base::{Faults, capitalized, excerpt, fault, same_name};

/// How a noun's entry names its gender, in the order of a selector's choices.
const GENDERS: [&str; 3] = ["m", "f", "n"];

/// The translation of an entry of rules, in a language that has no such rules.
const NONE: &str = "-";

pub(crate) struct Grammar {
    pub plurals: Plurals,
    /// These three have their longest patterns first.
    contractions: Vec<(String, String)>,
    plural_endings: Vec<(String, String)>,
    gender_endings: Vec<(String, String)>,
    noun_joints: Vec<String>,
    pronouns: Vec<String>,
    cases: Vec<String>,
    postpositions: Vec<String>,
}

impl Grammar {
    /// The entries that hold rules: each one's context, an example in English, and what it is for.
    pub const ENTRIES: [[&str; 3]; 7] = [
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
        [
            "CASES",
            "nom, acc, dat",
            "Names for the grammatical cases, or - for none. <acc(self)> puts something \
             in one, and <case: he/him/him> gives its forms.",
        ],
        [
            "POSTPOSITIONS",
            "ago, aside",
            "Those of the PREPOSITIONS that follow their noun, or - for none.",
        ],
    ];

    pub(super) fn new(code: &str, book: &Book, faults: &mut Faults) -> Grammar {
        let [
            contractions,
            plurals,
            genders,
            joints,
            pronouns,
            cases,
            postpositions,
        ] = Self::ENTRIES.map(|[context, example, _]| {
            let entry = book.get(context, example);
            Vec::from_iter(entry.into_iter().flat_map(|(text, place)| {
                super::split(example, text)
                    .into_iter()
                    .filter(|item| item != NONE)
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
        let words = |items: Vec<(String, _)>| items.into_iter().map(|(item, _)| item).collect();
        Grammar {
            plurals: Plurals::of(code),
            contractions,
            plural_endings,
            gender_endings,
            noun_joints: words(joints),
            pronouns: words(pronouns),
            cases: words(cases),
            postpositions: words(postpositions),
        }
    }

    /// A language that names no case has one.
    pub fn case_count(&self) -> usize {
        self.cases.len().max(1)
    }

    pub(super) fn cases(&self) -> &[String] {
        &self.cases
    }

    pub fn postpositions(&self) -> &[String] {
        &self.postpositions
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
