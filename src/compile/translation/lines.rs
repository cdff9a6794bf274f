//! A line that a player may read or type, and what tells it from others that read the same.

use std::sync::Arc;

use crate::base::{Name, Span, Text, with_stack};
use crate::compile::{Prose, Slot};
use crate::syntax::ast::{LineTags, Part};

/// The contexts that tell one word's meanings apart. A phrase's context is its name.
pub(crate) mod context {
    pub const NOUN: &str = "NOUN";
    pub const ADJECTIVE: &str = "ADJECTIVE";
    pub const FEATURE: &str = "FEATURE";
    pub const VERBS: &str = "VERBS";
    pub const WORDS: &str = "WORDS";
    pub const ALL: [&str; 5] = [NOUN, ADJECTIVE, FEATURE, VERBS, WORDS];
}

pub(super) const CATALOGUE_LOCALS: [(Name, Slot); 3] =
    [(Name::SELF, 0), (Name::ACTOR, 1), (Name::TARGET, 2)];

#[derive(Clone)]
pub(crate) struct Translatable<'p> {
    pub context: String,
    pub text: String,
    pub usage: Use<'p>,
    /// The name of the script, type or entity that has it. It may be empty.
    pub(super) owner: Text,
    /// Whether stars in it, and in its translations, are emphasis.
    pub has_emphasis: bool,
    /// What it belongs to and what it is there, for the translator.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only `thorp strings` writes comments")
    )]
    pub about: String,
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only `thorp strings` writes comments")
    )]
    pub span: Option<Span>,
}

#[derive(Clone)]
pub(crate) enum Use<'p> {
    /// With the local names that a translation may use.
    Prose(&'p Prose, Arc<[(Name, Slot)]>),
    Saying,
    Text,
    Words,
    PhraseList,
}

#[derive(Clone)]
pub(crate) struct Owner {
    /// As the translator reads it.
    pub(super) title: String,
    pub(super) name: Text,
}

impl Owner {
    pub fn new(title: String, name: &str) -> Owner {
        Owner {
            title,
            name: name.into(),
        }
    }

    pub fn nameless(title: &str) -> Owner {
        Owner::new(title.to_owned(), "")
    }
}

impl Translatable<'_> {
    /// The `msgctxt` that translates it apart from others that read the same.
    pub fn owner_as_context(&self) -> Option<&str> {
        let can_differ = match self.usage {
            Use::Prose(..) => true,
            Use::Text => ["", context::NOUN].contains(&&*self.context),
            _ => false,
        };
        (can_differ && !self.owner.is_empty()).then_some(&*self.owner)
    }

    /// Whether it is the phrasebook's. Any other prose has no context, or its line's id.
    pub fn is_phrase(&self) -> bool {
        !self.context.is_empty() && !LineTags::is_id(&self.context)
    }

    /// Whether it is more than placeholders and signs.
    pub fn has_words(&self) -> bool {
        fn has_words(prose: &Prose) -> bool {
            prose.parts.iter().any(|part| match part {
                Part::Plain(text) => text.contains(char::is_alphabetic),
                Part::Value(_) => false,
                Part::Pronoun { .. } => true,
                Part::Selector(_, choices) | Part::Alternatives { choices, .. } => {
                    with_stack(|| choices.iter().any(has_words))
                }
            })
        }
        if let Use::Prose(prose, _) = self.usage {
            has_words(prose)
        } else {
            self.text.contains(char::is_alphabetic)
        }
    }
}

pub(super) fn joined<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let items: Vec<String> = items
        .into_iter()
        .map(|item| item.as_ref().to_owned())
        .collect();
    items.join(
        if items
            .iter()
            .any(|item| item.contains(',') || item.len() > 40)
        {
            "\n"
        } else {
            ", "
        },
    )
}
