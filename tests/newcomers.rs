//! What people write and type before they have read the manual.

use crate::support::{Folder, snapshot};

fn hub(questions: [[&str; 2]; 2]) -> String {
    let mut script = "scene: s\n".to_owned();
    for [label, reply] in questions {
        script += &format!("Response once: {label}\ntext: {reply}\nask again\n");
    }
    script + "Response: Leave.\n"
}

const SHIP: [&str; 2] = ["Ask about the ship.", "Friday."];
const CAPTAIN: [&str; 2] = ["Ask about the captain.", "A drunk."];

/// The player has asked about the ship, and the game is then updated.
fn updated_to(script: &str) -> Folder {
    let folder = Folder::with(&[("old/a.osl", &hub([SHIP, CAPTAIN])), ("new/a.osl", script)]);
    folder
        .thorp("run old --script s --seed 1 --choose 1 --save s.toml")
        .ends(3);
    folder
}

#[test]
fn a_question_that_is_reworded_and_moved_stays_asked() {
    let folder = updated_to(&hub([
        ["Who is the captain?", "He drinks, they say."],
        ["When does the ship sail?", "On Friday, at dawn."],
    ]));
    folder
        .thorp("run new --world s.toml")
        .prints("  1. Who is the captain?\n  2. Leave.\n");
    let report = folder.thorp("compat old new s.toml").ends(0).err;
    assert_eq!(
        report,
        "Saves of the old game lose nothing in the new one.\n"
    );
}

#[test]
fn a_question_that_takes_anothers_place_is_pointed_out_and_can_be_told_apart() {
    let folder = updated_to(&hub([["Ask about the murder.", "Hush."], CAPTAIN]));
    folder
        .thorp("compat old new")
        .ends(0)
        .reports(r#"write `retired "ask about the ship."`"#);
    folder.write("new/history.osl", "retired \"Ask about the ship.\"\n");
    let resumed = folder.thorp("run new --world s.toml");
    assert!(resumed.out.starts_with("  1. Ask about the murder.\n"));
    folder
        .thorp("compat old new s.toml")
        .ends(0)
        .reports("That leaves out what it retires");
}

#[test]
fn scenes_that_name_each_other_are_both_known_under_new_names() {
    let story = "scene: chat\ntext: She pours the tea, and talks of the harvest.\ntrigger letter 1\n\
        scene: letter\ntext: A letter comes by the evening post.\ntrigger chat 1\n";
    let renamed = story
        .replace("chat", "visit")
        .replace(" letter 1", " mail 1");
    let renamed = renamed.replace(": letter", ": mail");
    let folder = Folder::with(&[("old/a.osl", story), ("new/a.osl", &renamed)]);
    let report = folder.thorp("compat old new").ends(1).out;
    assert!(report.contains("\nrenamed chat to visit\n"), "{report}");
    assert!(report.contains("\nrenamed letter to mail\n"), "{report}");
}

#[test]
fn a_story_that_nothing_starts_is_told_how_to_start_and_is_tested_as_a_page_plays_it() {
    let story = "scene: quay\nResponse: Stay.\ngoto home\nending: home\ntext: Supper.\n";
    let folder = Folder::with(&[("g/a.osl", story)]);
    folder.thorp("play g").reports("@start\n    goto quay");
    folder
        .thorp("export g --out g.html")
        .reports("falls back on its first script, `quay`");
    let summary = folder.thorp("test g").ends(0);
    assert!((summary.out + &summary.err).contains("home  100%"));
}

#[test]
fn the_lines_that_are_advised_do_start_the_story() {
    for story in [
        "text: Dawn.\n",
        "scene: quay\ntext: Dawn.\n",
        "scene: Opening\ntext: Dawn.\ncode: opening2\n",
    ] {
        let folder = Folder::with(&[("g/my tale.osl", story)]);
        let advice = folder.thorp("play g --seed 1").ends(0).err;
        let (_, lines) = advice.split_once('\n').unwrap();
        folder.write("g/my tale.osl", format!("{lines}{story}"));
        let played = folder.thorp("play g --seed 1").ends(0);
        assert!(played.out.contains("Dawn."), "{story}");
        assert_eq!(played.err, "");
    }
}

#[test]
fn words_from_other_languages_are_given_their_thorp_forms() {
    for (script, hint) in [
        ("if [d6 = 1] {\n}\notherwise {\n}\n", "else {"),
        ("Nora: Hello.\n", "`say \"Nora\":`"),
        ("[yes] text: So.\n", "write `true`"),
        ("[off] text: So.\n", "write `false`"),
    ] {
        let folder = Folder::with(&[("a.osl", script)]);
        folder.thorp("check a.osl").reports(hint);
    }
}

#[test]
fn a_menu_with_no_way_out_is_warned_of() {
    let menu = "scene: s\nResponse: Sorry.\ntext: Hm.\nask again\nResponse: Shrug.\nask again\n";
    let check = |script: &str| Folder::with(&[("a.osl", script)]).thorp("check a.osl");
    check(menu).reports("the player cannot leave it");
    for sound in [
        menu.replace("Response:", "Response once:"),
        menu.replace("text: Hm.", "[d6 = 1] return"),
        format!("{menu}Response: Go.\n"),
    ] {
        check(&sound).reports("nothing is amiss");
    }
}

#[test]
fn a_locked_door_and_a_shop_take_the_words_that_players_try() {
    let things = "item_type \"key\" { PRICE 3 }\nitem_type \"spoon\" {}\n\
        npc_type \"dealer\" { SENTIENT true  feature \"trader\" {}  topic \"key\" { ME \"Brass.\" } }\n";
    let world = "[location.shop]\nexits = { east = '@shop' }\n\
        props = [{ type = 'door', exit = 'east', key = 'key', locked = true }]\n\
        [person]\nplayer = { at = '@shop', purse = 5 }\n\
        grub = { type = 'dealer', name = 'Grub', at = '@shop' }\n\
        [item]\nbrass = { type = 'key', at = '@grub' }\nspoon = { type = 'spoon', at = '@player' }\n";
    let folder = Folder::with(&[("g/a.dat", things), ("g/world.toml", world)]);
    let typed = "talk to grub about the key; talk to grub; buy key; i; use spoon on door; open door; \
        use key on door; use the key with the door; open door with key; pay grub; opne door";
    let typed: Vec<&str> = typed.split("; ").collect();
    snapshot("newcomer_shop", &folder.dialogue("g", &typed));
    folder.write("g/world.toml", world.replace("purse", "money"));
    folder.thorp("check g").reports("call it `purse`");
}

#[test]
fn counts_names_with_stops_and_stacked_things_read_as_a_player_means_them() {
    let things = "item_type \"sheep\" {}\nitem_type \"pea\" {}\nitem_type \"tray\" { feature \"supporter\" {} }\n";
    let mut world = "[location.pen]\nprops = [{ type = 'table', id = 'board' }]\n[person]\n\
        player = { at = '@pen' }\nsmith = { name = 'Mr. Smith', at = '@pen' }\n\
        [item]\ntray = { type = 'tray', at = '@board' }\n"
        .to_owned();
    for n in 1..=3 {
        world += &format!("s{n} = {{ type = 'sheep', at = '@pen' }}\n");
        world += &format!("p{n} = {{ type = 'pea', at = '@tray' }}\n");
    }
    let folder = Folder::with(&[("g/a.dat", things), ("g/world.toml", &world)]);
    let typed = [
        "take 2 sheep",
        "take 2 pea",
        "look Mr. Smith then i",
        "x mr. smith. i",
    ];
    snapshot("newcomer_counts", &folder.dialogue("g", &typed));
}

#[test]
fn an_actions_hook_runs_before_the_ending_that_it_brings() {
    let script = "action: eat\nResponse for c in List(1): Eat <c>.\nfed = true\n\
        code: noted(verb)\n@afterAction\ntext: After <verb>.\nending: e\n[fed]\ntext: Full.\n";
    let folder = Folder::with(&[("a.osl", script)]);
    folder.thorp("check a.osl").reports("nothing is amiss");
    let played = folder.dialogue("a.osl", &["eat", "1"]);
    assert!(played.contains("After eat.\nFull.\n"), "{played}");
}
