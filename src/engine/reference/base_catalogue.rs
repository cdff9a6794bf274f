//! Writes the page of the base catalogue, and checks the catalogue against the code that uses it.

use std::fmt::Write;
use std::sync::Arc;

use super::keep_page;
use crate::base::{Name, Value};
use crate::compile::{Action, ActionRole, Parameter, ParameterKind, Program, State};
use crate::systems::BASE_CATALOGUE;
use crate::{Game, Options, Playthrough};

fn with_base<T>(read: impl FnOnce(&Program) -> T) -> T {
    let mut play = Playthrough::open(&Game::load([]).unwrap(), Options::default()).unwrap();
    play.inspect(|machine| Ok(read(machine.program))).unwrap()
}

fn joined<S: AsRef<str>>(words: impl IntoIterator<Item = S>, joint: &str) -> String {
    words
        .into_iter()
        .map(|word| word.as_ref().to_owned())
        .collect::<Vec<_>>()
        .join(joint)
}

fn plain(value: &Value) -> String {
    let word = |item: &Value| {
        item.as_text()
            .map(|text| text.to_string())
            .or(item.as_number().map(|n| n.to_string()))
    };
    joined(value.items().iter().filter_map(word), ", ")
}

fn parameters(program: &Program, all: &[Parameter]) -> String {
    let describe = |parameter: &Parameter| {
        let (_, kind) = ParameterKind::ALL
            .into_iter()
            .find(|(kind, _)| *kind == parameter.kind)
            .unwrap();
        let default = parameter
            .default
            .as_ref()
            .map(|value| format!(" ({})", plain(value).replace(',', "")));
        format!(
            "`{}` {kind}{}",
            program.names.text(parameter.name).to_uppercase(),
            default.unwrap_or_default()
        )
    };
    joined(all.iter().map(describe), ", ")
}

/// Two cells of a row.
fn behavior(program: &Program, states: &[Arc<State>], actions: &[Arc<Action>]) -> String {
    let states = states
        .iter()
        .map(|state| format!("`{}`", program.names.text(state.name).folded()));
    let actions = actions
        .iter()
        .filter(|action| action.role == ActionRole::Action);
    let actions = actions.map(|action| joined(&action.verbs, "/"));
    format!("{} | {}", joined(states, ", "), joined(actions, ", "))
}

fn page(program: &Program) -> Result<String, std::fmt::Error> {
    let catalogue = &program.catalogue;
    let mut page = String::from(
        "# The base catalogue\n\n\
         This page is generated from [the files](../catalogue) that are built into Thorp, which \
         hold the wording and the\n\
         checks too. The [guide](catalogue.md) says how to use, amend and replace these. A \
         default stands in parentheses,\n\
         and `/` parts the verbs of one action.\n\n\
         ## Features\n\n| Feature | Parameters | States | Actions |\n|---|---|---|---|\n",
    );
    for kind in catalogue.features.values() {
        let given = parameters(program, &kind.parameters);
        let behavior = behavior(program, &kind.states, &kind.actions);
        writeln!(page, "| `{}` | {given} | {behavior} |", kind.name)?;
    }
    page.push_str(
        "\n## Conditions\n\n| Condition | Parameters | Needs the feature | Holds \
        |\n|---|---|---|---|\n",
    );
    for kind in catalogue.conditions.values() {
        let given = parameters(program, &kind.parameters);
        let needs = joined(&kind.required_features, ", ");
        let tests = kind
            .conditions
            .iter()
            .map(|condition| format!("`{}`", source(program, condition.span)));
        writeln!(
            page,
            "| `{}` | {given} | {needs} | {} |",
            kind.name,
            joined(tests, " ")
        )?;
    }
    page.push_str(
        "\n## Types\n\nThe chest is an item, and the rest are props.\n\n| Type | Words | Materials | States | Actions | Features |\n",
    );
    page.push_str("|---|---|---|---|---|---|\n");
    let mut props: Vec<_> = catalogue.types.values().collect();
    props.sort_by_key(|known| known.name.folded());
    for known in props {
        let [words, materials] =
            [Name::WORDS, Name::MATERIALS].map(|name| plain(known.constant(name)));
        let features = joined(
            known
                .features
                .iter()
                .map(|feature| &catalogue.features[feature.kind].name),
            ", ",
        );
        let behavior = behavior(program, &known.states, &known.actions);
        writeln!(
            page,
            "| `{}` | {words} | {materials} | {behavior} | {features} |",
            known.name
        )?;
    }
    page.push_str("\n## Components\n\n| Component | Props | Drives |\n|---|---|---|\n");
    for (name, component) in &catalogue.components {
        let drives = component.drives.iter().map(|drive| {
            let state = program.names.text(drive.state);
            let condition = source(program, drive.condition.span);
            format!("{} `{state}`, while `{condition}`", drive.prop_type)
        });
        writeln!(
            page,
            "| `{name}` | {} | {} |",
            joined(&component.props, ", "),
            joined(drives, "; ")
        )?;
    }
    write!(
        page,
        "\n## Phrases\n\n```text\n{}```\n",
        phrasebook().replace("\r\n", "\n")
    )?;
    Ok(page)
}

fn source(program: &Program, span: crate::base::Span) -> &str {
    program.sources.text(span)
}

fn phrasebook() -> &'static str {
    BASE_CATALOGUE
        .iter()
        .find(|(path, _)| path.ends_with("phrases.dat"))
        .unwrap()
        .1
}

#[test]
fn the_page_of_the_base_catalogue_is_current() {
    keep_page("base-catalogue.md", &with_base(page).unwrap());
}

/// Faults in it are hidden from a game that has a catalogue of its own.
#[test]
fn the_base_catalogue_has_no_fault() {
    assert_eq!(Game::load([]).unwrap().warnings(), []);
}

/// The phrase keys that a source file spells out in a call.
fn keys_in(source: &str) -> Vec<&str> {
    let after = |start: &'static str| source.split(start).skip(1);
    let first_argument = [
        "phrase(",
        "phrase_list(",
        "Refusal::plain(",
        "Refusal::about(",
        "Refusal::Phrase(",
        "then_some(",
        "listing(machine,",
        "reply(receive,",
    ];
    let quoted = first_argument
        .into_iter()
        .flat_map(after)
        .filter_map(|rest| rest.trim_start().strip_prefix('"'));
    quoted.filter_map(|rest| rest.split('"').next()).collect()
}

/// A key that the phrasebook lacks would be shown to the player as it is.
#[test]
fn the_code_and_the_phrasebook_have_the_same_keys() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let sources = files
        .filter(|file| file.file_name() != "base_catalogue.rs")
        .map(|file| std::fs::read_to_string(file.path()).unwrap());
    let code: String = sources
        .filter(|source| {
            ["About", "Refusal", "phrase_list", "is_among"]
                .iter()
                .any(|sign| source.contains(sign))
        })
        .collect();
    let keys = with_base(|program| {
        program
            .catalogue
            .phrases
            .keys()
            .cloned()
            .collect::<Vec<_>>()
    });
    let missing: Vec<_> = keys_in(&code)
        .into_iter()
        .filter(|used| !keys.iter().any(|key| key == used))
        .collect();
    let pages = ["../web/player", "../web/page/story"].map(|folder| root.join(folder));
    let pages: String = pages
        .iter()
        .flat_map(walkdir::WalkDir::new)
        .filter_map(|file| std::fs::read_to_string(file.ok()?.path()).ok())
        .collect();
    let is_on_a_page = |key: &str| {
        key.strip_prefix("page_")
            .is_some_and(|word| pages.contains(word))
    };
    let unused: Vec<_> = keys
        .iter()
        .filter(|key| !code.contains(&format!("\"{key}\"")) && !is_on_a_page(key))
        .collect();
    assert_eq!((missing, unused), (Vec::new(), Vec::new()));
}
