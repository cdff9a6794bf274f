//! `thorp play` as a player meets it, and what the catalogue puts into saves.

use thorp::Command;

use crate::support::{Folder, game, new_world, project, reopen, said, snapshot};

const TYPES: &str = include_str!("catalogue/types.dat");

fn room(props: &str, more: &str) -> Folder {
    let world = format!(
        "[person.player]\nname = \"Asa\"\nat = \"@hall\"\n[location.hall]\nprops = [{props}]\n{more}"
    );
    Folder::with(&[("g/types.dat", TYPES), ("g/world.toml", &world)])
}

#[test]
fn the_inn_can_be_played_to_its_end() {
    let commands = [
        "read sign",
        "n",
        "take sword",
        "tip chair",
        "look chair on its side",
        "d",
        "up",
        "1",
        "3",
        "wield blade",
        "d",
        "1",
        "look sword",
        "read rune",
        "undo",
        "1",
        "saga",
        "wait",
        "help",
        "quit",
        "look",
    ];
    let inn = project("tests/released/games/inn");
    snapshot(
        "play_inn",
        &Folder::with(&[]).dialogue(&shlex::try_quote(inn.to_str().unwrap()).unwrap(), &commands),
    );
}

#[test]
fn a_command_that_makes_no_sense_gets_a_short_reply() {
    let commands = [
        "xyzzy",
        "lok",
        "chair",
        "take chair",
        "take unicorn",
        "lie on chair",
        "drink",
        "north",
        "read chair",
        "read",
        "drop all",
        "look chair 2",
        "wait forever",
        "undo",
        "save",
        "props list",
    ];
    snapshot(
        "play_refusals",
        &room("{ type = \"chair\" }", "").dialogue("g", &commands),
    );
}

#[test]
fn a_reply_to_which_finishes_the_command() {
    let things = [
        ("red", "bag"),
        ("blue", "bag"),
        ("pink", "fish"),
        ("grey", "fish"),
    ];
    let items = things.map(|(color, kind)| {
        format!("[item.{color}]\ntype = \"{kind}\"\ncolor = \"{color}\"\nat = \"@hall\"\n")
    });
    let commands = [
        "put fish in bag",
        "grey",
        "the blue bag",
        "look blue bag",
        "look bag",
        "i",
        "red",
    ];
    snapshot(
        "play_which",
        &room("", &items.concat()).dialogue("g", &commands),
    );
}

#[test]
fn a_frame_fits_wide_and_combining_characters() {
    let ran = room(
        "{ type = \"sign\", inscription = \"日本語\\ncafe\\u0301\" }",
        "",
    )
    .typing("play g", "read sign");
    assert!(
        ran.out
            .ends_with("┌────────┐\n│ 日本語 │\n│ cafe\u{301}   │\n└────────┘\n"),
        "{}",
        ran.out
    );
}

#[test]
fn a_foreign_inscription_keeps_its_shape_and_gives_no_word_away() {
    const TEXT: &str = "Ten paces north, a bell lies in 12 feet of mud.";
    let folder = room(
        &format!("{{ type = \"rune\", inscription = \"{TEXT}\", language = \"Old\" }}"),
        "",
    );
    let read = |flags: &str| {
        let out = folder
            .typing(
                &format!("play g --builder {flags}"),
                "read\ndo player.languages = List('old)\nread",
            )
            .out;
        out.lines()
            .filter_map(|line| Some(line.strip_prefix("│ ")?.trim_end_matches(" │").to_owned()))
            .collect::<Vec<_>>()
    };
    let [garbled, plain] = &read("--seed 1")[..] else {
        panic!("there are two readings")
    };
    let shape = |text: &str| text.replace(char::is_alphanumeric, "x");
    assert_eq!((shape(garbled), plain.as_str()), (shape(TEXT), TEXT));
    assert!(
        garbled
            .split(' ')
            .all(|word| !TEXT.split(' ').any(|real| real.eq_ignore_ascii_case(word))),
        "{garbled}"
    );
    assert_eq!(&read("--seed 2")[0], garbled);
}

#[test]
fn a_game_amends_or_replaces_base_types_and_a_mod_does_so_in_turn() {
    let folder = room(
        "{ type = \"chair\" }, { type = \"stool\" }, { type = \"well\" }",
        "",
    );
    folder.write(
        "g/own.dat",
        "prop_type \"chair\" extends \"chair\" { MATERIALS \"cane\" }\nprop_type \"well\" { action \"wish\" {} }",
    );
    folder.write(
        "m/own.dat",
        "prop_type \"well\" extends \"well\" { SHORT \"pit\" }\nphrasebook \"engine\" { DONE \"Plop.\" }",
    );
    let seen = |paths: &str| {
        folder
            .typing(&format!("play {paths}"), "wish\ndrink")
            .out
            .lines()
            .skip(2)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        seen("g"),
        "You see a cane chair, a cane stool and a well. Done. Nothing here lets you do that."
    );
    assert_eq!(
        seen("g m"),
        "You see a cane chair, a cane stool and a pit. Plop. Nothing here lets you do that."
    );
}

#[test]
fn a_driven_state_is_never_stored_assigned_or_watched() {
    let folder = room(
        "{ type = \"forge\", id = \"fire\" }",
        "components = [\"smithy\"]\n",
    );
    folder.write("g/a.osl", "code: work\nplayer.workplace = hall\ntext: <fire.lit>\ncode: assign\nfire.lit = true\ncode: watch\nStartWatching(\"fire.lit\", work)\n");
    folder
        .thorp("run g --script work --save w.toml")
        .prints("true\n");
    assert!(!folder.read("w.toml").contains("lit"));
    for script in ["assign", "watch"] {
        folder
            .thorp(&format!("run g --script {script}"))
            .ends(1)
            .reports("`.lit` is driven");
    }
}

#[test]
fn mistakes_in_locations_are_warned_of_with_their_lines() {
    let more = "exits = { up = \"loft\" }\ncomponents = [\"smity\"]\n[item.cod]\ntype = \"fish\"\nat = \"hall\"\nx = \"2\"\n";
    snapshot(
        "location_warnings",
        &room("{ type = \"chiar\" }, { type = \"rod\" }", more)
            .thorp("check g")
            .ends(0)
            .err,
    );
}

#[test]
fn a_thing_whose_type_is_gone_is_kept_until_the_type_comes_back() {
    let world = (
        "world.toml",
        "[location.hall]\nprops = [{ type = \"gong\", dents = 2 }]\n",
    );
    let save = new_world(&game(&[world, ("a.dat", "prop_type \"gong\" {}")]), 1)
        .save()
        .unwrap();
    let mut play = reopen(&game(&[world]), &save);
    assert_eq!(
        said(&play.send(Command::resume()).unwrap()),
        ["warning: unknown-type"]
    );
    assert_eq!(play.save().unwrap(), save);
}

#[test]
fn a_plain_prop_takes_at_most_60_bytes_of_a_save() {
    const PROPS: usize = 1000;
    let size = |listed: usize, script: &str| {
        let world = format!(
            "[location.yard]\n[location.hall]\nprops = [{}]\n",
            "{ type = \"fireplace\" },".repeat(listed)
        );
        let mut play = new_world(&game(&[("world.toml", &world), ("a.osl", script)]), 1);
        assert_eq!(said(&play.send(Command::run("a")).unwrap()), [""; 0]);
        play.save().unwrap().len()
    };
    let used = "foreach p in PropsAt(hall) {\np.lit = true\np.lit = false\n}";
    let spawned =
        format!("foreach i in Range(1, {PROPS}) {{ Spawn(\"fireplace\", If(i % 2, hall, yard)) }}");
    let each = [size(PROPS, used), size(0, &spawned)].map(|whole| (whole - size(0, used)) / PROPS);
    assert!(each.iter().all(|&bytes| bytes <= 60), "{each:?}");
}

#[test]
fn several_things_are_handled_at_once_and_it_is_the_last_one_named() {
    let items = ["apple", "apple", "apple", "apple", "cap", "sack"]
        .iter()
        .zip(1..);
    let items: String = items
        .map(|(kind, id)| format!("[item.item{id}]\ntype = '{kind}'\nat = '@hall'\n"))
        .collect();
    let folder = room("", &items);
    let types = r#"item_type "apple" {} item_type "cap" { feature "wear" { BODY_PART "head" } }
        item_type "sack" { feature "container" { CAPACITY 2 } }"#;
    folder.write("g/types.dat", types);
    let typed = "wear it\ntake two apples\ntake all apples\ntake all apples\ntake cap and the sack\nput 3 apples in sack\n\
        look cap\nwear it\ndrop cap and moon\ndrop all apples\nexits\nwait an hour\ntalk\n";
    snapshot(
        "several",
        &folder.typing("play g --seed 1", typed).ends(0).out,
    );
}

#[test]
fn a_short_form_of_a_command_is_a_name_at_a_name_question() {
    let script = "code: opening\n@start\nx = ChooseName(\"Who?\")\ntext: Hello, <x>.\n";
    let folder = Folder::with(&[("g/a.osl", script)]);
    for command in ["play g", "play g --language es"] {
        let played = |typed| folder.typing(command, typed).ends(0).out;
        assert!(played("?\nQ\n").contains("Hello, Q."));
        assert!(!played("quit\nQ\n").contains("Hello"));
    }
}

#[test]
fn prompts_messages_and_descriptions_have_no_gaps() {
    let script = "code: opening\n@start\nTell(player, \"You nod <calm: softly>.\")\n\
        x = ChooseName(\"Who <calm: else>?\", \"A <calm: calm> man\")\ntext: <x>.\n";
    let folder = Folder::with(&[
        ("g/a.osl", script),
        (
            "g/a.dat",
            "prop_type \"urn\" { DESCRIPTION \"It is <calm: very> old.\" }",
        ),
        (
            "g/world.toml",
            "[person.player]\nat = \"@hall\"\n[location.hall]\nprops = [{ type = \"urn\" }]",
        ),
    ]);
    let shown = folder.typing("play g", "\nlook urn\n").ends(0).out;
    for line in ["You nod.", "Who?", "A  man.", "It is old."] {
        assert!(shown.contains(line), "{shown}");
    }
}
