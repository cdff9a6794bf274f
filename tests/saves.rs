//! What a save promises: it is whole or refused, it opens whatever play did, and play goes on as if it were not made.

use thorp::{Command, Event, File, Game, Options, Playthrough};

use crate::support::{Folder, game, new_world, project, reopen, said, snapshot, thorp_in};

const HALL: &str =
    "[location.hall]\n[location.yard]\n[person.asa]\nat = \"@hall\"\n[item.ring]\nat = \"@asa\"\n";
const WAIT: &str = "scene: main\nmotto = \"Ævi å\"\nResponse 1: Go on.\ntext: <motto>\n";

fn save_after_main(game: &Game) -> String {
    let mut play = new_world(game, 1);
    let events = play.send(Command::run("main")).unwrap();
    assert!(
        !events.iter().any(|event| matches!(event, Event::Error(_))),
        "{events:?}"
    );
    play.save().unwrap()
}

/// Plays `main`, which asks once, with and without a save at its question. Gives what is said after the answer.
#[track_caller]
fn said_either_way(game: &Game, options: Options) -> Vec<String> {
    let mut straight = Playthrough::open(game, options).unwrap();
    let question = straight.send(Command::run("main")).unwrap().pop();
    let save = straight.save().unwrap();
    let mut loaded = reopen(game, &save);
    assert_eq!(loaded.save().unwrap(), save);
    assert_eq!(loaded.send(Command::resume()).unwrap().pop(), question);
    let events = straight.send(Command::answer("1")).unwrap();
    assert_eq!(loaded.send(Command::answer("1")).unwrap(), events);
    assert_eq!(loaded.save().unwrap(), straight.save().unwrap());
    said(&events)
}

#[track_caller]
fn said_after_saving(world: &str, before: &str, after: &str) -> Vec<String> {
    let script =
        format!("code: main\n{before}\nResponse 1: Go on.\n{after}\ncode: notice\nreturn\n");
    said_either_way(
        &game(&[("a.osl", &script), ("world.toml", world)]),
        Options::default(),
    )
}

#[test]
fn entities_that_share_no_properties_come_back_with_their_own() {
    let before = "foreach i in Range(1, 2000) {\ne = Create('rat)\ne.(\"p<i>\") = i\n}";
    let after = "text: <e.p2000> <e.p1999 + 0> <First(All('rat)).p1>";
    assert_eq!(said_after_saving("", before, after), ["2000 0 1"]);
}

#[test]
fn a_save_opens_alike_with_its_tables_in_another_order() {
    let game = game(&[("a.osl", WAIT), ("world.toml", HALL)]);
    let save = save_after_main(&game);
    let yard = "\n[location.yard]\n";
    assert!(save.contains(yard));
    let shuffled = save.replace(yard, "") + yard;
    assert_eq!(reopen(&game, &shuffled).save().unwrap(), save);
}

#[test]
fn a_save_that_is_cut_at_any_byte_is_refused_by_name() {
    let game = game(&[("a.osl", WAIT), ("world.toml", HALL)]);
    let save = save_after_main(&game);
    let from_windows = save.replace('\n', "\r\n");
    for whole in [save, from_windows] {
        for length in 1..whole.trim_end().len() {
            let cut = File::new("slot.toml", &whole.as_bytes()[..length]);
            let error = Playthrough::open(&game, Options::default().with_world(cut)).unwrap_err();
            let report = error.to_string();
            assert!(
                report.contains("cut short") && report.contains("slot.toml"),
                "at {length}: {report}"
            );
        }
    }
}

#[test]
fn the_refusal_of_a_cut_save_says_what_to_do() {
    let save = save_after_main(&game(&[("a.osl", WAIT)]));
    let mut reports = Vec::new();
    for length in [10, save.find("[engine").unwrap()] {
        let folder = Folder::with(&[("a.osl", WAIT), ("s.toml", &save[..length])]);
        reports.push(folder.thorp("run a.osl --world s.toml").ends(1).err);
    }
    snapshot("cut_saves", &reports.join("\n"));
}

#[test]
fn a_valley_save_that_has_lost_its_end_is_refused_as_a_starting_world_too() {
    let folder = Folder::with(&[("g/a.osl", "")]);
    let valley = shlex::try_quote(project("scripts/valley").to_str().unwrap())
        .unwrap()
        .into_owned();
    thorp_in(
        &folder.path(""),
        &format!("run {valley} --seed 1 --auto --save s.toml"),
        "",
    )
    .ends(0);
    let save = folder.read("s.toml");
    folder.write("g/world.toml", &save[..save.find("[engine").unwrap()]);
    folder.thorp("check g").ends(1).reports("cut short");
}

#[test]
fn a_save_that_was_edited_by_hand_opens() {
    let game = game(&[("a.osl", WAIT)]);
    let save = save_after_main(&game).replace("Ævi å", "Mine");
    let without_comments: Vec<&str> = save.lines().filter(|line| !line.starts_with('#')).collect();
    let edits = [
        format!("\u{feff}{}", save.replace('\n', "\r\n")),
        format!("# Before the raid\n{save}\n# Mine\n[item.harp]\nname = \"Harp\"\n"),
        save.replace('\n', "  \n  "),
        save.trim_end().to_owned(),
        without_comments.join("\n"),
    ];
    for edited in edits {
        assert_eq!(
            said(&reopen(&game, &edited).send(Command::answer("1")).unwrap()),
            ["Mine"]
        );
    }
}

#[test]
fn a_hand_written_world_needs_no_last_line() {
    let game = game(&[("a.osl", "text: <gold>\n")]);
    for format in ["", "format = 1\n", "format = 2\n"] {
        let mut play = reopen(&game, &format!("{format}[vars]\ngold = 4\n"));
        assert_eq!(said(&play.send(Command::run("a")).unwrap()), ["4"]);
    }
}

#[test]
fn a_store_that_no_world_may_hold_is_refused_at_its_line() {
    let cases = [
        (
            "Move(hall, asa)",
            "the location hall would be inside itself",
        ),
        ("hall.at = ring", "the location hall would be inside itself"),
        (
            "yard.at = ring; Move(asa, yard)",
            "the person asa would be inside itself",
        ),
        (
            "c = Create('cart); Move(asa, c); c.at = asa",
            "the cart cart-1 would be inside itself",
        ),
        ("hall.grid = true", "a grid is a list of texts"),
        (
            "hall.(\"GRID\") = List(\"..\", 2)",
            "a grid is a list of texts",
        ),
    ];
    for (statements, cause) in cases {
        let script = format!("code: main\n{}\n", statements.replace("; ", "\n"));
        let folder = Folder::with(&[("g/a.osl", &script), ("g/world.toml", HALL)]);
        let line = format!("a.osl:{}:", script.lines().count());
        folder
            .thorp("run g --script main --seed 1")
            .ends(1)
            .reports(cause)
            .reports(&line);
    }
}

#[test]
fn a_host_cannot_store_it_either() {
    let game = game(&[("a.osl", ""), ("world.toml", HALL)]);
    let mut play = new_world(&game, 1);
    let before = play.save().unwrap();
    let refusal = play.send(Command::set("hall.grid", true)).unwrap_err();
    assert!(
        refusal.to_string().contains("a grid is a list of texts"),
        "{refusal}"
    );
    assert_eq!(play.save().unwrap(), before);
}

#[test]
fn what_the_first_release_let_play_store_opens() {
    let game = game(&[("a.osl", "text: <hall.grid> <ring.location>\n")]);
    let world = HALL.replace(
        "[location.hall]\n",
        "[location.hall]\nat = \"@asa\"\ngrid = true\n",
    );
    let mut play = reopen(&game, &format!("format = 1\n{world}[engine]\n"));
    assert_eq!(
        said(&play.send(Command::run("a")).unwrap()),
        ["warning: bad-grid", "true hall"]
    );
}

#[test]
fn things_that_hold_each_other_are_refused_even_in_a_save() {
    let world = "[item.bag]\nat = \"@box\"\n[item.box]\nat = \"@bag\"\n[engine]\n";
    let folder = Folder::with(&[("a.osl", ""), ("w.toml", world)]);
    folder
        .thorp("run a.osl --world w.toml")
        .ends(1)
        .reports("`bag` is inside itself");
}

#[test]
fn a_chain_that_play_has_lengthened_from_its_top_opens() {
    for (kind, link, length) in [("item", "at", 150), ("area", "parent", 1001)] {
        let before = format!(
            "top = Create('{kind})\nforeach n in Range(2, {length}) {{\nt = Create('{kind})\ntop.{link} = t\ntop = t\n}}"
        );
        assert_eq!(
            said_after_saving("", &before, &format!("text: <Count(All('{kind}))>")),
            [length.to_string()]
        );
    }
}

#[test]
fn a_world_that_components_have_filled_past_the_limit_opens() {
    let script = "code: main\nhall.components = List(\"smithy\")\nResponse 1: Go on.\ntext: <Count(PropsAt(hall))>\n";
    let game = game(&[
        ("a.osl", script),
        ("world.toml", HALL),
        ("thorp.toml", "[limits]\nentities = 4\n"),
    ]);
    assert_eq!(said_either_way(&game, Options::default()), ["3"]);
}

#[test]
fn the_deck_takes_the_same_steps_whether_or_not_it_was_looked_at_before() {
    let wording = "text: <a/b/c/d/e/f/g/h><a/b/c/d/e/f/g/h><a/b/c/d/e/f/g/h>";
    let script = format!(
        "var gold = 5\ndefine Rich = gold > 3\n\
         code: main\nx = Count(EligibleScenes)\nResponse 1: Go on.\ntext: <Count(EligibleScenes)>\n{wording}\n\
         scene: feast\n[Rich]\nreturn\nscene: fast\n[NOT Rich]\nreturn\n"
    );
    assert_eq!(
        said_either_way(&game(&[("a.osl", &script)]), Options::default())[0],
        "1"
    );
}

#[test]
fn the_options_of_a_question_read_the_same_after_a_save() {
    let script = "define cow.name = \"<a/b/c/d/e/f/g/h><a/b/c/d/e/f/g/h>\"\n\
                  code: main\nforeach n in Range(1, 3) { Create('cow) }\nc = ChooseFrom(\"Which?\", All('cow))\ntext: <c.id>\n";
    assert_eq!(
        said_either_way(&game(&[("a.osl", script)]), Options::default()),
        ["cow-1"]
    );
}

#[test]
fn a_name_keeps_its_spelling_when_the_last_thing_that_had_it_is_gone() {
    let wolf = "w = Create('wolf)\ntext: <w.kind>";
    assert_eq!(
        said_after_saving("", "Destroy(Create('Wolf))", wolf),
        ["Wolf"]
    );
    assert_eq!(
        said_after_saving("[WOLF.grey]\n", "Destroy(All('Wolf))", wolf),
        ["WOLF"]
    );
    let key = "r = Record\nr.lore = 1\ntext: <Keys(r)>";
    assert_eq!(
        said_after_saving("[person.asa]\nLORE = 1\n", "asa.lore = nothing", key),
        ["LORE"]
    );
    let luck = "asa.(\"Luck\") = 1\nasa.(\"luck\") = nothing";
    assert_eq!(
        said_after_saving(HALL, luck, "w = Create('LUCK)\ntext: <w.kind>"),
        ["Luck"]
    );
    let watch = "StartWatching(\"Wolf\", notice)\nStopWatching(\"wolf\")";
    assert_eq!(said_after_saving("", watch, wolf), ["Wolf"]);
}

#[test]
fn so_does_a_name_of_a_hand_written_world() {
    let script = "code: main\nasa.lore = nothing\nResponse 1: Go on.\nr = Record\nr.lore = 1\ntext: <Keys(r)>\n";
    let game = game(&[
        ("a.osl", script),
        ("world.toml", "[person.asa]\nLore = 1\n"),
    ]);
    let options = Options::default().with_world(File::new("w.toml", "[person.asa]\nLORE = 1\n"));
    assert_eq!(said_either_way(&game, options), ["LORE"]);
}

#[test]
fn a_look_at_a_name_or_a_failed_run_does_not_decide_its_spelling() {
    let script = "code: doomed\nCreate('WOlf)\nexpect [false]\ncode: main\nw = Create('Wolf)\ntext: <w.kind>\n";
    let mut play = new_world(&game(&[("a.osl", script)]), 1);
    play.send(Command::evaluate("All('WOLF)")).unwrap();
    play.send(Command::run("doomed")).unwrap();
    assert_eq!(said(&play.send(Command::run("main")).unwrap()), ["Wolf"]);
}

#[test]
fn a_legend_keeps_the_case_of_its_keys_just_while_two_differ_only_in_that() {
    let world = "[location.fen]\nlegend = { a = 1, A = 2 }\n";
    assert_eq!(
        said_after_saving(world, "fen.legend.a = nothing", "text: <fen.legend.a>"),
        ["2"]
    );
    assert_eq!(
        said_after_saving(
            world,
            "fen.legend.(\"B\") = 3",
            "text: <(fen.legend.b + 0)>"
        ),
        ["0"]
    );
    assert_eq!(
        said_after_saving(
            world,
            "kept = Keys(fen.legend)",
            "text: <Count(kept where it = \"A\")>"
        ),
        ["2"]
    );
}

#[test]
fn a_finished_loop_does_not_keep_the_dead() {
    let before = "Create('person)\nforeach one in All('person) {\nKill(one)\n}";
    assert_eq!(
        said_after_saving("", before, "text: <Count(All('person))>"),
        ["0"]
    );
    let game = game(&[(
        "a.osl",
        &format!("code: main\n{before}\nResponse 1: Go on.\n"),
    )]);
    assert!(!save_after_main(&game).contains("[person."));
}

#[test]
fn somebody_who_lies_dead_in_a_location_is_kept() {
    let before = "p = Create('person)\np.at = yard\np.dead = true\np = nothing";
    assert_eq!(
        said_after_saving(HALL, before, "text: <Count(PeopleAt(yard))>"),
        ["1"]
    );
}

#[test]
fn a_variable_that_held_what_is_destroyed_gives_way_to_the_builtin() {
    assert_eq!(
        said_after_saving(
            "[vars]\nseason = \"@oak\"\n[tree.oak]\n",
            "Destroy(oak)",
            "text: <Season>"
        ),
        ["Sea"]
    );
}

#[test]
fn the_id_of_a_destroyed_prop_is_not_given_out_again() {
    let before = "hall.components = List(\"smithy\")\nDestroy(PropsAt(hall))";
    let after = "hall.furnished = nothing\np = First(PropsAt(hall))\ntext: <p.id>";
    assert_eq!(said_after_saving(HALL, before, after), ["hall/forge/2"]);
}

#[test]
fn a_zone_keeps_its_ground_whatever_play_does_to_its_key() {
    let world = "[map]\ngrid = [\"abc.\"]\n[zone.fen]\nkey = \"a\"\n[zone.moor]\nkey = \"b\"\n[zone.wood]\nkey = \"c\"\n";
    let before = "fen.key = \"c\"\nmoor.key = nothing\nz = Create('zone)\nz.key = \".\"";
    assert_eq!(
        said_after_saving(world, before, "text: <Neighbors(moor)>; <Neighbors(wood)>"),
        ["fen and wood; moor"]
    );
}

#[test]
fn the_place_that_a_change_of_player_has_left_is_unloaded_after_a_save() {
    let world = "[vars]\nplayer = \"@asa\"\n[location.hall]\nclones = { rat = 2 }\n[location.yard]\n\
                 [person.asa]\nat = \"@hall\"\n[person.orm]\nat = \"@yard\"\n";
    let script = "code: main\nplayer = orm\nResponse 1: Go on.\ntrigger census\n\
                  code: census\ntext: <Count(CreaturesAt(hall))> <hall.counted.rat>\n";
    let game = game(&[
        ("a.osl", script),
        ("a.dat", "npc_type \"rat\" { }"),
        ("world.toml", world),
    ]);
    assert_eq!(said_either_way(&game, Options::default()), ["0 2"]);
}
