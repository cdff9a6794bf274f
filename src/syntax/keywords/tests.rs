//! Ties the tables to the grammar and to the editors' highlighting.

use std::collections::BTreeSet;

use serde_json::Value;

use super::*;

const SCRIPT_GRAMMAR: &str = concat!(
    include_str!("../../../grammar/expression.pest"),
    include_str!("../../../grammar/statement.pest"),
    include_str!("../../../grammar/script.pest"),
);
const CATALOGUE_GRAMMAR: &str = include_str!("../../../grammar/catalogue.pest");
const SCRIPT_COLORS: &str = include_str!("../../../editors/vscode/syntaxes/osl.json");
const CATALOGUE_COLORS: &str = include_str!("../../../editors/vscode/syntaxes/catalogue.json");

type Words = BTreeSet<String>;

/// Single letters are dropped: they are the `d` of dice, a plural's `s` or a pattern's flag.
fn set(words: impl IntoIterator<Item = impl AsRef<str>>) -> Words {
    words
        .into_iter()
        .map(|word| word.as_ref().trim_end_matches(':').to_lowercase())
        .filter(|word| word.len() > 1)
        .collect()
}

fn in_tables() -> Words {
    let mut words = set(RESERVED);
    words.extend(set(COLON_WORDS));
    words.extend(set(BY_PLACE));
    for (keywords, _) in FORMS {
        words.extend(set(keywords.split(' ')));
    }
    words
}

/// Reads `^"wh" ~ (^"ere" | ^"ile")` as two words.
fn in_grammar(grammar: &str) -> Words {
    let mut words = Vec::new();
    let mut prefix = "";
    for part in grammar.split("^\"").skip(1) {
        let (letters, after) = part.split_once('"').unwrap();
        if after == " ~ (" {
            prefix = letters;
            continue;
        }
        words.push(format!("{prefix}{letters}"));
        if after.starts_with(')') {
            prefix = "";
        }
    }
    set(words)
}

fn in_rules(names: &[&str]) -> Words {
    let mut words = Words::new();
    for name in names {
        let (_, rest) = SCRIPT_GRAMMAR.split_once(&format!("\n{name} ")).unwrap();
        let (rule, _) = rest.split_once("}\n").unwrap();
        words.extend(in_grammar(rule));
    }
    words
}

fn in_pattern(pattern: &str) -> Words {
    let mut unescaped = String::new();
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        if letter == '\\' {
            letters.next();
        }
        unescaped.push(letter);
    }
    set(unescaped.split(|c: char| !c.is_ascii_alphabetic() && c != '_'))
}

/// The words of the patterns that give a color, without those that they only look ahead for.
fn in_highlighting(json: &Value) -> Words {
    let mut words = Words::new();
    for key in ["match", "begin"] {
        if let Some(pattern) = json[key].as_str() {
            let colored = pattern.split("(?!").next().unwrap();
            words.extend(in_pattern(colored));
        }
    }
    let children: Vec<&Value> = match json {
        Value::Array(items) => items.iter().collect(),
        Value::Object(fields) => fields.values().collect(),
        _ => Vec::new(),
    };
    for child in children {
        words.extend(in_highlighting(child));
    }
    words
}

/// The grammar spells a unit in the singular, and an editor offers the plural.
fn units() -> Words {
    set(in_rules(&["unit"]).iter().map(|unit| format!("{unit}s")))
}

#[test]
fn each_table_has_the_words_of_its_rules() {
    assert_eq!(set(RESERVED), in_rules(&["reserved"]));
    assert_eq!(set(INFIX_WORDS), in_rules(&["prefix", "operator"]));
    assert_eq!(set(PROSE_WORDS), in_rules(&["say_word"]));
    assert_eq!(set(CUE_WORDS), in_rules(&["cue_word"]));
    assert_eq!(
        set(HEADERS.map(|(word, _)| word)),
        in_rules(&["header_word"])
    );
    let before_colons = [
        "say_word",
        "cue_word",
        "header_word",
        "outcome_word",
        "k_weight",
        "k_response",
        "k_priority",
        "k_repeat",
        "k_label",
        "k_verbs",
        "k_part",
        "k_afterwards",
    ];
    assert_eq!(set(COLON_WORDS), in_rules(&before_colons));
}

#[test]
fn the_tables_and_the_grammar_have_the_same_keywords() {
    let mut parsed = &in_grammar(SCRIPT_GRAMMAR) - &in_rules(&["unit"]);
    parsed.extend(units());
    parsed.extend(set(SIDES));
    parsed.extend(set([MAY_REPEAT]));
    assert_eq!(in_tables(), parsed);
}

#[test]
fn the_tables_and_the_highlighting_have_the_same_keywords() {
    let colored = in_highlighting(&serde_json::from_str(SCRIPT_COLORS).unwrap());
    // These are common names too, and a pattern cannot tell which is meant.
    let uncolored = &units() | &set(SIDES);
    assert_eq!(&in_tables() - &uncolored, colored);
}

#[test]
fn the_keywords_of_catalogues_are_highlighted() {
    let json: Value = serde_json::from_str(CATALOGUE_COLORS).unwrap();
    assert!(in_grammar(CATALOGUE_GRAMMAR).is_subset(&in_highlighting(&json)));

    let rules = json["patterns"].as_array().unwrap();
    let rule = rules
        .iter()
        .find(|rule| rule["name"] == "storage.type.thorp-catalogue")
        .unwrap();
    let (heads, _) = rule["match"].as_str().unwrap().split_once("(?=").unwrap();
    let (types, others) = heads.split_once("_type").unwrap();
    let mut colored = in_pattern(others);
    for kind in in_pattern(types) {
        colored.insert(format!("{kind}_type"));
    }
    assert_eq!(set(DEFINITION_WORDS), colored);
}
