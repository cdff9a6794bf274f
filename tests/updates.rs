//! Saves under a changed starting world, and `thorp compat`.

use thorp::Command;

use crate::support::{Folder, game, new_world, reopen, said, snapshot};

const WORLD: &str = r#"
[vars]
tax = 1
rent = 1
[location.hall]
name = "Hal"
exits = { south = "@yard", down = "@pit" }
props = [{ type = "chair" }, { type = "table", id = "board" }]
[location.yard]
[location.pit]
[location.shed]
[person.asa]
at = "@hall"
age = 40
lore = 1
"#;

const PLAY: &str = "code: main\nrent = 5\nasa.age += 1\nhall.exits.up = yard\nDestroy(board)\nMove(asa, shed)\npet = Create('dog)\n";

/// Plays in one starting world, saves under each later one, and gives what a line of prose then shows.
fn after_patches(worlds: &[&str], prose: &str) -> String {
    let mut play = new_world(&game(&[("world.toml", worlds[0]), ("a.osl", PLAY)]), 1);
    play.send(Command::run("main")).unwrap();
    for world in &worlds[1..] {
        let game = game(&[
            ("world.toml", world),
            ("a.osl", &format!("code: look\ntext: {prose}\n")),
        ]);
        play = reopen(&game, &play.save().unwrap());
        assert_eq!(
            reopen(&game, &play.save().unwrap()).save().unwrap(),
            play.save().unwrap()
        );
    }
    said(&play.send(Command::run("look")).unwrap()).join("\n")
}

#[test]
fn what_play_has_not_touched_follows_the_patch() {
    let patched = (WORLD
        .replace("Hal", "Hall")
        .replace("= 1\n", "= 2\n")
        .replace("40", "30"))
    .replace("down = \"@pit\"", "east = \"@barn\"")
    .replace("[location.pit]\n[location.shed]", "[location.barn]")
    .replace("}]", "}, { type = \"bed\" }]");
    let shown = after_patches(
        &[WORLD, &patched],
        "<hall>: <Keys(hall.exits)>; <PropsAt(hall)>; <tax> <rent> <asa.age> <asa.lore> <pet>; <All('location)>",
    );
    assert_eq!(
        shown,
        "Hall: south, east and up; the chair and the bed; 2 5 41 2 dog-1; Hall, yard, shed and barn"
    );
}

#[test]
fn a_change_is_still_plays_own_after_a_patch_that_agreed_with_it() {
    let agreeing = WORLD
        .replace("40", "41")
        .replace(", { type = \"table\", id = \"board\" }", "");
    assert_eq!(
        after_patches(&[WORLD, &agreeing, WORLD], "<asa.age> <PropsAt(hall)>"),
        "41 the chair"
    );
}

#[test]
fn a_hand_written_world_follows_no_patch_and_bare_scripts_empty_no_world() {
    let look = "code: look\ntext: <hall>\n";
    let folder = Folder::with(&[
        ("g/world.toml", WORLD),
        ("g/a.osl", look),
        ("mine.toml", WORLD),
    ]);
    folder
        .thorp("run g --world mine.toml --seed 1 --save own.toml")
        .ends(0);
    folder.thorp("run g --seed 1 --save started.toml").ends(0);
    folder.write("g/world.toml", WORLD.replace("Hal", "Hall"));
    folder
        .thorp("run g --world own.toml --script look")
        .prints("Hal\n");
    folder
        .thorp("run g --world started.toml --script look")
        .prints("Hall\n");
    folder
        .thorp("run g/a.osl --world started.toml")
        .prints("Hal\n");
}

#[test]
fn a_patched_map_keeps_what_was_explored_and_settled() {
    let world =
        "[map]\ngrid = ['aaabbb']\n[zone.vale]\nkey = 'a'\n[zone.moor]\nkey = 'b'\n[clan.elk]\n";
    let script = "code: main\nExplore(vale)\nCede(vale, elk)\ncode: look\ntext: <Neighbors(moor)> <IsExplored(vale)> <vale.owner>\n";
    let folder = Folder::with(&[("g/world.toml", world), ("g/a.osl", script)]);
    folder
        .thorp("run g --script main --seed 1 --save s.toml")
        .ends(0);
    folder.write(
        "g/world.toml",
        format!("[zone.fen]\nkey = 'c'\n{}", world.replace("bbb", "bbbcc")),
    );
    folder
        .thorp("run g --world s.toml --script look")
        .prints("vale and fen true elk\n");
}

#[test]
fn compat_prints_lines_that_mend_what_it_finds() {
    let story = "scene: scene_Ford\n[true]\n.herd += 1\nResponse 1: Wade.\nResponse 2: Wait.\nscene: scene_Gone\n[true]\ncode: helper\nreturn 1\n";
    let folder = Folder::with(&[
        ("old/a.osl", story),
        ("old/a.dat", "item_type \"Moth Lamp\" {}"),
        ("old/world.toml", "[clan.ourClan]\n[location.hal]\n"),
        (
            "new/a.osl",
            "scene: scene_Ford\n[true]\n.herds += 1\nResponse 1: Swim.\n",
        ),
        ("new/a.dat", "item_type \"Moth Lantern\" {}"),
        ("new/world.toml", "[clan.ourClan]\n[location.hall]\n"),
        (
            "new/thorp.toml",
            "[calendar]\nseasons = ['Sea', 'Fire', 'Earth', 'Darkness']\ndays_per_season = 10\n",
        ),
    ]);
    let report = folder.thorp("compat old new").ends(1).out;
    snapshot("compat", &report);
    folder
        .thorp("run old --script scene_Ford --save s.toml")
        .ends(3);
    assert!(
        folder
            .thorp("compat old new s.toml")
            .ends(1)
            .out
            .contains("its run is dropped")
    );
    folder.write("new/history.osl", report + "retired scene_Ford\n");
    folder.write(
        "late.toml",
        "[clock]\nseason = 'Storm'\nday = 50\n[engine]\n",
    );
    folder.thorp("compat old new late.toml").ends(0).prints("");
    folder.thorp("compat old old").ends(0);
    folder.thorp("compat old new s.toml").ends(0);
}

#[test]
fn a_variable_and_a_property_of_one_name_are_renamed_apart() {
    let script = |variable: &str, property: &str| {
        format!("code: earn\n{variable} += 1\n.{property} += 7\ntext: <{variable}> <.{property}>\n")
    };
    for (variable, property) in [("silver", "gold"), ("gold", "silver"), ("silver", "silver")] {
        let (world, new) = (
            "[vars]\nourClan = '@elk'\n[clan.elk]\n",
            script(variable, property) + "renamed gold to silver\n",
        );
        let folder = Folder::with(&[
            ("old/a.osl", &script("gold", "gold")),
            ("old/world.toml", world),
            ("new/a.osl", &new),
        ]);
        folder.write("new/world.toml", format!("{world}name = 'Elk'\n"));
        folder
            .thorp("run old --script earn --save save.toml")
            .ends(0);
        folder.thorp("compat old new save.toml").ends(0);
        assert_eq!(
            folder
                .thorp("run new --world save.toml --script earn")
                .ends(0)
                .out,
            "2 14\n"
        );
    }
}

#[test]
fn a_changed_guard_is_renamed_or_its_loss_is_accepted_once() {
    let raid = |guard: &str, more: &str| {
        format!("{more}\nscene: raid\n[NOT {guard}] {{\nResponse 1: Now.\ntext: Ride.\n}}\n")
    };
    let folder = Folder::with(&[
        ("v1/a.osl", &raid("war", "")),
        ("v2/a.osl", &raid("feud", "")),
    ]);
    folder
        .thorp("run v1 --script raid --save save.toml")
        .ends(3);
    snapshot("compat_guard", &folder.thorp("compat v1 v2").ends(1).out);
    folder.write("v2/a.osl", raid("feud", "retired raid"));
    folder.thorp("compat v1 v2 save.toml").ends(0);
    folder.write("v3/a.osl", raid("siege", "retired raid"));
    folder.thorp("compat v2 v3").ends(1);
    folder.write(
        "v2/a.osl",
        raid("feud", "renamed \"[not war]\" to \"[NOT feud]\""),
    );
    folder.thorp("compat v1 v2 save.toml").ends(0);
    assert!(
        folder
            .thorp("run v2 --world save.toml --choose 1")
            .ends(0)
            .out
            .ends_with("Ride.\n")
    );
}

#[test]
fn compat_names_the_values_that_renames_would_lose() {
    let old = "code: earn\ngold = 1\nsilver = 2\ntin = 3\nlead = 4\nx = d6\nResponse 1: Go on.\ntext: <x>\n";
    let new = "code: earn\nsilver = 1\ncopper = 2\nlead = 4\ny = d8 + 1\nResponse 1: Go on.\ngain = y\n\
               renamed gold to silver\nrenamed silver to copper\nrenamed tin to lead\n";
    let folder = Folder::with(&[("old/a.osl", old), ("new/a.osl", new)]);
    snapshot(
        "compat_renames",
        &folder.thorp("compat old new").ends(1).out,
    );
    let reordered = new.replace("renamed gold to silver\n", "");
    folder.write(
        "new/a.osl",
        reordered + "renamed gold to silver\nretired tin\nrenamed x to y\n",
    );
    folder.thorp("compat old new").ends(0);
}
