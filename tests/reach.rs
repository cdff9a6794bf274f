//! `thorp reach` on puzzles, and what `thorp test` makes of the same search.
//!
//! In tests/puzzles, a comment `#$ GOAL STATUS` asks for a goal, and gives the verdict.

use crate::support::{Folder, files_in, project, snapshot, thorp_in};

#[test]
fn each_puzzle_gets_its_verdict_and_each_way_replays() {
    let errand = project("tests/puzzles/errand/errand.osl");
    for file in files_in("tests/puzzles", "osl").into_iter().chain([errand]) {
        let text = std::fs::read_to_string(&file).unwrap();
        let world = std::fs::read_to_string(file.with_file_name("world.toml")).unwrap_or_default();
        for asked in text.lines().filter_map(|line| line.strip_prefix("#$ ")) {
            let (goal, status) = asked.rsplit_once(' ').unwrap();
            let folder = Folder::with(&[("g/a.osl", &text), ("g/world.toml", &world)]);
            // Giving up takes all of the effort.
            let effort = if status == "4" { 1 } else { 100 };
            let ran = folder.thorp(&format!(
                "reach g {goal} --effort {effort} --out g/tests/way.play"
            ));
            assert_eq!(
                ran.status.to_string(),
                status,
                "{} {goal}\n{}{}",
                file.display(),
                ran.out,
                ran.err
            );
            if status == "0" {
                folder
                    .thorp("test g --runs 0")
                    .ends(0)
                    .reports("1 transcript");
            }
        }
    }
}

#[test]
fn each_verdict_says_why() {
    let mut told = String::new();
    for asked in [
        "unwinnable.osl both",
        "unwinnable.osl ruin",
        "unwinnable.osl orphan",
        "unwinnable.osl 'gold < 0'",
        "unwinnable.osl hasSword",
        "unwinnable.osl runi",
        "unwinnable.osl 'glod > 3'",
        "typed.osl odd --effort 1",
        "economy.osl 'gold > 1000000' --effort 1",
    ] {
        let ran = thorp_in(&project("tests/puzzles"), &format!("reach {asked}"), "");
        told += &format!(
            "$ thorp reach {asked}\n{}{}status {}\n\n",
            ran.out, ran.err, ran.status
        );
    }
    snapshot("reach_verdicts", &told);
}

/// Each can be won, by something that a careless proof would leave out.
#[test]
fn nothing_that_can_be_reached_is_ruled_out() {
    let win = "\nending: won\ntext: Won.\n";
    for script in [
        "code: a\n@start\ngoto If(ChooseName(\"Who?\") = \"x\", won, a2)\ncode: a2\n",
        "code: a\n@start\nword = \"w\"\ncall b\ncode: b\ntrigger First(List(\"<word>on\"))\n",
        "code: a\n@start\nr = Record\nr.x = ChooseYesNo(\"X?\")\nResponse 1: On.\n[r.x] goto won\n",
        "code: a\n@start\nStartWatching(\"gold\")\ngold = 1\n[seen = 9] goto won\ncode: fragment_goldWillChange\nseen = newValue + 8\n",
        "code: a\n@start\nword = \"<this/that>\"\n[word = \"that\"] goto won\n",
        "action: a\n[Day = 30 AND Hour = 5]\ngoto won\n",
        "action: a\nin turn {\ntext: One.\ntext: Two.\ngoto won\n}\n",
        "action: a\n[TimesPlayed(a) = 7] goto won\n",
        "action: a\nsagaText: Again.\n[Count(Saga) = 5] goto won\n",
        "scene: a\n[Year > 30]\ngoto won\n",
        "action: a\nneeds [false] \"No.\"\ncode: b\n@beforeAction\ntrigger won\n",
        "code: a\n@start\nforeach i in Range(1, 3) {\np = Create('person)\np.n = i\n}\ngoto b\nscene: b\ncast who from All('person)\n[who.n = 2] goto won\n",
        "ending: noon\n[Hour >= 12]\ntext: Lost.\nending: next\n[Day = 2 AND Hour = 3]\ngoto won\n",
        "code: a\n@start\n[10d6 > 52] goto won\n",
        "code: a\n@start\n[ChooseNumber(\"N?\", 0, 0.9) > 0.5] goto won\n",
    ] {
        let folder = Folder::with(&[("a.osl", &format!("{script}{win}"))]);
        let ran = folder.thorp("reach a.osl won");
        assert_eq!(ran.status, 0, "{script}\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn what_a_host_could_bring_about_is_not_ruled_out() {
    for script in [
        "code: a\n@start\n[Battle()] goto won\ncode: Battle\n@host\nreturn false\n",
        "code: a\n@start\nx = 0\n# allow: unreachable\ncode: b\ngoto won\n",
    ] {
        let folder = Folder::with(&[("g/a.osl", &format!("{script}ending: won\ntext: Won.\n"))]);
        assert!(
            folder
                .thorp("reach g won --effort 1")
                .ends(4)
                .out
                .contains("a host may")
        );
    }
}

#[test]
fn a_way_from_a_save_carries_the_save_and_play_goes_on_from_it() {
    let script = "var steps = 0\naction: climb\nsteps += 1\ntext: Step <steps>.\n";
    let folder = Folder::with(&[("g/a.osl", script)]);
    folder
        .typing("play g --seed 3 --save s.toml", "climb\nclimb\n")
        .ends(0);
    folder
        .thorp("reach g 'steps = 4' --world s.toml --out way.play")
        .ends(0)
        .reports("2 steps");
    let played = folder
        .typing("play g --replay way.play", "climb\n")
        .ends(0)
        .out;
    assert!(
        played.ends_with("> climb\nStep 3.\n> climb\nStep 4.\nStep 5.\n"),
        "{played}"
    );
    folder
        .thorp("reach g 'steps = 1' --out g/a.osl")
        .ends(1)
        .reports("must end in .play");
}

#[test]
fn the_result_does_not_depend_on_the_cores() {
    let ways = ["1", "3"].map(|threads| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_thorp"));
        command
            .current_dir(project("tests/puzzles"))
            .env("RAYON_NUM_THREADS", threads);
        command
            .args(["reach", "lock_by_turning.osl", "opened"])
            .output()
            .unwrap()
            .stdout
    });
    assert!(ways[0] == ways[1] && ways[0].ends_with(b"\"quit\".\n"));
}

#[test]
fn test_finds_a_crash_behind_ten_right_answers() {
    let script = "code: quiz\n@start\nforeach i in Range(1, 10) {\n\
        score += ChooseFrom(\"Which?\", List(0, 1, 2)) = i % 3\n}\n[score = 10] prize = 100 / (score - 10)\n";
    let folder = Folder::with(&[("g/a.osl", script)]);
    let told = folder
        .thorp("test g")
        .ends(1)
        .reports("division by zero")
        .err;
    let command = told
        .lines()
        .find_map(|line| line.trim().strip_prefix("thorp "))
        .unwrap();
    folder.typing(command, "").reports("division by zero");
}

#[test]
fn a_dead_end_fails_only_a_game_with_endings() {
    let story = "code: a\n@start\ngoto fork\nscene: fork\nResponse 1: Left.\ngoto bog\nResponse 2: Right.\ngoto home\n\
        scene: bog\ntext: Stuck.\ncode: count\n@eachSeason\nseasons += 1\n";
    let folder = Folder::with(&[
        ("g/a.osl", story),
        ("g/b.osl", "ending: home\ntext: Home.\n"),
    ]);
    folder
        .thorp("test g")
        .ends(1)
        .reports("stops without an ending")
        .reports("scene: bog");
    folder.write("g/c.osl", "ending: drowned\n[seasons > 30]\ntext: Glug.\n");
    folder
        .thorp("test g")
        .ends(0)
        .reports("g/.thorp/endings/drowned.play");
    assert!(
        folder
            .read("g/.thorp/endings/drowned.play")
            .contains("Glug.")
    );
    folder.write("g/b.osl", "scene: home\ntext: Home.\n");
    folder.write("g/c.osl", "");
    folder.thorp("test g").ends(0);
}

#[test]
fn the_summary_keeps_four_standings_apart() {
    let script = "var gold = 10\nvar luck = 1\ncode: turn\n@eachSeason\ngold = Max(gold, 10)\nluck += d2\ncall aside\n\
        scene: aside\ntext: Called.\nscene: poor\n[gold <= 0]\ntext: Lean.\n\
        scene: never\n[luck < 0]\ntext: Never.\nscene: late\n[luck * luck = 7]\ntext: Perhaps.\n";
    let folder = Folder::with(&[("g/a.osl", script)]);
    snapshot(
        "reach_summary",
        &folder
            .thorp("test g --effort 1 --report r.html")
            .ends(0)
            .err,
    );
    let report = folder.read("r.html");
    for heading in ["Cannot be reached", "Not found", "Only in a lean world"] {
        assert!(report.contains(&format!("<h2>{heading}")), "{heading}");
    }
    assert!(report.contains(
        "<code>aside</code><td class=\"wide\"><span class=\"bar\"><span style=\"width:100.0%"
    ));
}
