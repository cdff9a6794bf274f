//! The keywords of scripts and catalogues. Case never matters in them.
//!
//! The grammar and the editors' highlighting cannot read these tables, so they spell the words
//! again. The tests of this module fail when the three disagree.

#[cfg(test)]
mod tests;

#[cfg(feature = "tools")]
use super::characters::is_one_of;
use super::characters::{skip_spaces, split_word};
use crate::base::ScriptKind;

/// The words that cannot be names.
pub(super) const RESERVED: [&str; 22] = [
    "true",
    "false",
    "nothing",
    "it",
    "and",
    "or",
    "not",
    "in",
    "where",
    "else",
    "foreach",
    "while",
    "break",
    "continue",
    "return",
    "call",
    "goto",
    "trigger",
    "untrigger",
    "test",
    "expect",
    "needs",
];

/// The operators that are words.
pub(super) const INFIX_WORDS: [&str; 5] = ["and", "or", "not", "in", "where"];

/// The words that start a line with a colon after them.
pub(super) const COLON_WORDS: [&str; 26] = [
    "text",
    "saga",
    "sagaText",
    "scene",
    "news",
    "quest",
    "code",
    "music",
    "speaker",
    "picture",
    "sound",
    "weight",
    "yes",
    "no",
    "win",
    "lose",
    "Response",
    "ending",
    "action",
    "status",
    "priority",
    "repeat",
    "label",
    "verbs",
    "part",
    "afterwards",
];

/// After one of these and its colon, the rest of the line is prose.
pub(super) const PROSE_WORDS: [&str; 3] = ["text", "saga", "sagaText"];

pub(super) const CUE_WORDS: [&str; 4] = ["music", "speaker", "picture", "sound"];

pub(super) const HEADERS: [(&str, ScriptKind); 7] = [
    ("scene", ScriptKind::Scene),
    ("news", ScriptKind::News),
    ("quest", ScriptKind::Quest),
    ("code", ScriptKind::Code),
    ("ending", ScriptKind::Ending),
    ("action", ScriptKind::Action),
    ("status", ScriptKind::Status),
];

// To the grammar, the words of a staging line are like any other.
pub(super) const SIDES: [&str; 2] = ["left", "right"];
pub(super) const MAY_REPEAT: &str = "mayRepeat";

/// The words that are keywords only at their place in a line, as an editor offers them.
#[cfg(any(test, feature = "tools"))]
const BY_PLACE: [&str; 21] = [
    "then", "from", "by", "with", "vs", "bonus:", "to", SIDES[0], SIDES[1], MAY_REPEAT, "Default",
    "Priority", "minutes", "hours", "days", "seasons", "years", "Response", "as", "for", "always",
];

/// How each statement that starts with a keyword is written.
pub(super) const FORMS: [(&str, &str); 39] = [
    ("if", "if [condition] then { … }"),
    ("else", "else { … }` or `else if [condition] then { … }"),
    ("while", "while [condition] { … }"),
    ("foreach", "foreach name in LIST { … }"),
    ("trigger", "trigger NAME 2 seasons with a, b"),
    ("untrigger", "untrigger NAME with a"),
    ("call", "call NAME"),
    ("goto", "goto NAME"),
    ("test", "test Skill(person) vs Opposition 3, bonus: 1"),
    ("expect", "expect [condition]"),
    ("needs", "needs [condition] \"reason\""),
    ("cast", "cast name from LIST by 'property"),
    ("var", "var name = 0"),
    ("define", "define Name(a, b) = EXPR"),
    ("renamed", "renamed old to new"),
    ("retired", "retired name"),
    (
        "response",
        "Response: what the player reads` or `Response once as NAME for x in LIST @tag: …",
    ),
    ("scene", "scene: one_word"),
    ("news", "news: one_word"),
    ("quest", "quest: one_word"),
    ("code", "code: one_word` or `code: Name(a, b)"),
    ("ending", "ending: one_word"),
    ("action", "action: one_word"),
    ("status", "status: one_word"),
    ("priority", "priority: 1"),
    ("repeat", "repeat: always` or `repeat: 2 seasons"),
    ("label", "label: what the player reads"),
    ("verbs", "verbs: \"raid\" \"go raiding\""),
    ("part", "part: one_word"),
    ("afterwards", "afterwards:"),
    ("ask again", "ask again"),
    ("advance", "advance 6 days"),
    ("once", "once text: prose` or `once { … }"),
    ("in turn", "in turn { … }"),
    ("one of", "one of { … }"),
    ("say", "say WHO: prose"),
    ("text", "text: prose"),
    ("saga", "saga: prose"),
    ("sagaText", "sagaText: prose"),
];

/// The words that start a definition.
pub(crate) const DEFINITION_WORDS: [&str; 9] = [
    "item_type",
    "prop_type",
    "npc_type",
    "feature_type",
    "condition_type",
    "component_type",
    "name_style",
    "material_type",
    "phrasebook",
];

/// How the statement is written that a text starts like.
pub(super) fn form_starting(text: &str) -> Option<&'static str> {
    let (first, rest) = split_word(text);
    let (second, _) = split_word(skip_spaces(rest));
    let is_typed = |keywords: &str| {
        let mut pairs = keywords.split(' ').zip([first, second]);
        pairs.all(|(keyword, typed)| keyword.eq_ignore_ascii_case(typed))
    };
    let (_, form) = FORMS.iter().find(|(keywords, _)| is_typed(keywords))?;
    Some(form)
}

#[cfg(feature = "tools")]
pub(crate) fn is_reserved(word: &str) -> bool {
    is_one_of(word, &RESERVED)
}

/// Each keyword as it is typed, with the form of its statement if it starts one.
#[cfg(feature = "tools")]
pub(crate) fn keywords() -> impl Iterator<Item = (String, Option<&'static str>)> {
    let heads = FORMS
        .iter()
        .map(|(word, _)| *word)
        .filter(|word| !is_one_of(word, &COLON_WORDS) && !is_reserved(word));
    let mut typed = Vec::new();
    for word in RESERVED.into_iter().chain(heads).chain(BY_PLACE) {
        match word {
            "and" | "or" | "not" => typed.push((word.to_uppercase(), None)),
            _ => typed.push((word.to_owned(), form_starting(word))),
        }
    }
    for word in COLON_WORDS {
        // Its number stands before its colon.
        if word != "Response" {
            typed.push((format!("{word}:"), form_starting(word)));
        }
    }
    typed.into_iter()
}
