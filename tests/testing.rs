//! `thorp test` and `thorp new`.

use crate::support::{Folder, Ran, project, snapshot};

const WORLD: &str = r#"
[vars]
ourClan = "@elk"
rival = "@wolf"
gold = 7
[clan.elk]
farmers = 20
chief = "@asa"
[clan.wolf]
cattle = 9
hostile = true
[clan.hare]
cattle = 4
[person.asa]
lore = 3
onRing = true
[person.player]
name = "Wren"
"#;
const QUICK: &str = "--runs 2 --years 2";

fn game(script: &str) -> Folder {
    Folder::with(&[
        ("it's a game/a.osl", script),
        ("it's a game/world.toml", WORLD),
    ])
}

fn test(folder: &Folder, options: &str) -> Ran {
    folder.thorp(&format!("test \"it's a game\" {options}"))
}

/// Each failure is told once, and the command under it brings the same error at the same place.
#[track_caller]
fn assert_one_repeatable_failure(folder: &Folder, account: &str) {
    let ran = test(folder, QUICK)
        .ends(1)
        .reports("\n1 failure.")
        .reports(account);
    let command = ran
        .err
        .lines()
        .find_map(|line| line.trim().strip_prefix("thorp "))
        .unwrap();
    folder
        .thorp(command)
        .ends(1)
        .reports(ran.err.split("  Found ").next().unwrap());
}

#[test]
fn each_fault_is_found_and_its_command_repeats_it() {
    let cases = [
        (
            "scene: s1\n[true]\nResponse 1: A.\ntext: <(9 / .farmers)>\n",
            "where `elk.farmers` is 0",
        ),
        (
            "scene: s1\n[true]\nx = .chief.lore\n",
            "where `elk.chief` is gone",
        ),
        (
            "scene: s1\n[true]\nrival.cattle = 1\n",
            "where `rival` is gone",
        ),
        (
            "scene: s1\n[true]\nx = First(List(wolf, hare) where it.hostile)\ny = x.cattle\n",
            "where every `.hostile` is false",
        ),
        (
            "scene: s1\n[true]\nx = First(All('clan) - ourClan)\ny = x.id\n",
            "where every other `clan` is gone",
        ),
        ("scene: s1\n[9 / gold > 5]\ntext: Rich.\n", "in the draw"),
        (
            "scene: s1\n[gold = 0]\nx = nobody.lore\n",
            "where `gold` is 0",
        ),
        (
            "scene: s1\n[true]\ntest Lore(asa) vs Odds 99\nwin: { x = nobody.lore }\n",
            "after winning a contest",
        ),
        (
            "scene: s1\n[true]\ntest Lore(asa) vs Odds 0, bonus: 99\nlose: { x = nobody.lore }\n",
            "after losing a contest",
        ),
        (
            "scene: s1\nx = 9 / (ChooseNumber(\"?\", 1, 5000) - 5000)\n",
            "after answering 5000",
        ),
        (
            "scene: s1\nx = ChooseName(\"?\", \"Al\")\ny = nobody.lore\n",
            "after an empty answer",
        ),
        (
            "scene: s1\nResponse 1: A.\nx = 1\nResponse 2: B.\nx = 2\ntrigger n1 3 with x\nnews: n1\ny = 9 / (x - 2)\n",
            "in n1.",
        ),
        (
            "scene: s1\n[true]\nx = share(gold)\ncode: share(n)\nreturn 9 / n\n",
            "in s1, in a lean world",
        ),
        (
            "code: upkeep\n@eachSeason\nx = 9 / gold\n",
            "in upkeep, in a lean world",
        ),
        (
            "code: upkeep\n@eachDay\nx = 9 / (Day - 30)\n",
            "in random play",
        ),
        (
            "code: opening\n@start\n[NOT ChooseYesNo(\"?\")] x = nobody.lore\n",
            "in opening, after answering no",
        ),
        ("code: sums\n@test\nexpect [gold = 8]\n", "in sums."),
        (
            "scene: s1\nx = ChooseYesNo(\"?\")\ny = ChooseFrom(\"?\", Range(1, 9))\nexpect [x OR y <> 7]\n",
            "after answering no and answering 7",
        ),
    ];
    for (script, account) in cases {
        assert_one_repeatable_failure(&game(script), account);
    }
}

#[test]
fn a_fault_in_an_action_is_repeated_by_typing_it() {
    let folder = game("");
    folder.write(
        "it's a game/a.dat",
        "prop_type \"bell\" {\n  action \"ring\" { do { x = nobody.lore } }\n}\n",
    );
    folder.write(
        "it's a game/world.toml",
        format!("{WORLD}at = \"@hall\"\n[location.hall]\nprops = [{{ type = \"bell\" }}]\n"),
    );
    assert_one_repeatable_failure(&folder, "after typing `ring bell`");
}

#[test]
fn what_play_cannot_bring_is_no_alarm() {
    let scripts = [
        "scene: s1\n[.farmers > 0]\ntext: <(9 / .farmers)>\n",
        "scene: s1\n[true]\ncast envoy from All('person) where it.onRing\nx = envoy.lore\n",
        "scene: s1\n[true]\nResponse 1: A.\nneeds [gold] \"No.\"\nx = 9 / gold\nResponse 2: B.\nx = 1\n",
        "scene: s1\n[true]\nx = Count(All('person)) + Count(All('clan)) + player.lore + ourClan.farmers + hare.cattle\n",
        "scene: s1\n[gold > 0]\ntrigger n1\nnews: n1\nx = 9 / gold\n",
        "scene: s1\n[gold > 0]\ngoto n1\nnews: n1\nx = 9 / gold\n",
        "scene: s1\n[true]\nguest = asa\nsum = 3\ntrigger n1 2 with guest, sum\nnews: n1\nx = guest.lore / sum\n",
        "scene: s1\n[true]\nguest = asa\ntrigger n1 2\nnews: n1\nx = guest.lore\n",
        "scene: s1\n[true]\nx = share(3)\ny = 2\ncall part\ncode: share(n)\nreturn 9 / n\ncode: part\nz = 9 / y\n",
        "scene: s1\n[true]\nguest = asa\nnext = Draw(ScriptsWithTag(\"@talk\"))\n[next] goto next\nnews: n1\n@talk\nx = guest.lore\n",
        "code: yearly\n@eachSeason\nguest = First(All('clan))\nscene: s1\n[guest]\nx = guest.farmers\n",
        "scene: s1\n[false]\nx = nobody.lore\n",
        "scene: s1\n[true]\n# allow: lean-world\ntext: <(9 / gold)>\n",
        "scene: s1\n[true]\nwhile [true] {\nx = ChooseYesNo(\"Again?\")\n}\n",
    ];
    for script in scripts {
        test(&game(script), "--runs 1 --years 2")
            .ends(0)
            .reports("Nothing failed.");
    }
}

#[test]
fn results_depend_on_neither_cores_nor_shards() {
    let folder = game("scene: s1\n[true], mayRepeat\nx = 9 / (d20 - 1)\ny = 9 / gold\n");
    let on = |cores: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_thorp"));
        command
            .args(["test", "it's a game", "--years", "3", "--report", "r.html"])
            .current_dir(folder.path(""));
        (
            String::from_utf8(
                command
                    .env("RAYON_NUM_THREADS", cores)
                    .output()
                    .unwrap()
                    .stderr,
            )
            .unwrap(),
            folder.read("r.html"),
        )
    };
    let whole = on("1");
    assert!(whole.0.contains("2 failures"), "{}", whole.0);
    assert_eq!(whole, on("5"));
    let shards = ["1/2", "2/2"].map(|shard| {
        test(&folder, &format!("--years 3 --shard {shard}"))
            .reports("10 playthroughs")
            .err
    });
    for failure in whole.0.split("\n\n").take(2) {
        assert!(
            shards.iter().any(|shard| shard.contains(failure)),
            "{failure}"
        );
    }
    test(&folder, "--shard 0/2")
        .ends(2)
        .reports("counting from 1");
}

#[test]
fn a_transcript_is_filled_in_then_held_to() {
    let folder = game("scene: s1\n[true]\ntext: # Hail.\nResponse 1: Nod.\ntext: > Nodded.\n");
    let path = "it's a game/tests/one.play";
    folder.write(
        path,
        "\u{feff}# seed: 4\r\n>wait\r\n\r\n# Now answer.\r\n> 1\r\n",
    );
    test(&folder, "--runs 0").ends(1).reports("one.play:1");
    test(&folder, "--runs 0 --update")
        .ends(0)
        .reports("Rewrote");
    let written = folder.read(path);
    assert!(written.starts_with("\u{feff}# seed: 4\r\n"), "{written}");
    assert!(
        written.contains(
            "> wait\r\n\\# Hail.\r\n  1. Nod.\r\n\r\n# Now answer.\r\n> 1\r\n\\> Nodded.\r\n"
        ),
        "{written}"
    );
    test(&folder, "--runs 0 --seed 9")
        .ends(0)
        .reports("1 transcript");

    folder.write(
        "it's a game/a.osl",
        "scene: s1\n[true]\ntext: # Hail.\nResponse 1: Bow.\n",
    );
    snapshot("transcript_differs", &test(&folder, "--runs 0").ends(1).err);
    folder.write("it's a game/a.osl", "scene: s1\n[true]\nx = nobody.lore\n");
    test(&folder, "--runs 0 --update")
        .ends(1)
        .reports("a.osl:3")
        .reports("one.play:3");
    assert_eq!(folder.read(path), written);
}

#[test]
fn the_report_and_the_xml_keep_text_as_text() {
    let script = "scene: s1\n[true], mayRepeat\ngold += 1\nResponse 1: A.\nexpect [\"\\<b>&\" = 1]\n\
        [gold = 999] Response 2: \\<script>\u{1}\nx = 1\nscene: s2\n[Year < 0]\nx = 1\ncode: fine\n@test\nexpect [gold = 7]\n";
    let folder = game(script);
    test(&folder, &format!("{QUICK} --report r.html --junit j.xml"))
        .ends(1)
        .reports("1 of 2 scenes, 1 of 2 responses");
    let page = folder.read("r.html");
    for piece in [
        "Response 2: \\&lt;script&gt;\u{fffd}",
        "needs <code>[Year &lt; 0]</code>",
        "<code>gold</code><span>ends at 8 (8 to 8)",
    ] {
        assert!(page.contains(piece), "no {piece} in {page}");
    }
    assert!(!page.contains("<script") && !page.contains("http"));
    let xml = folder.read("j.xml");
    assert!(
        xml.contains("tests=\"4\" failures=\"2\"") && xml.contains("name=\"fine\"></testcase>"),
        "{xml}"
    );
    assert!(
        xml.contains("&lt;b&gt;&amp;") && !xml.contains("<b>"),
        "{xml}"
    );
    test(&folder, "--report r.html --plot d6")
        .ends(1)
        .reports("pure");
}

#[test]
fn a_new_game_passes_and_is_never_written_over() {
    let folder = Folder::with(&[]);
    assert!(
        folder
            .thorp("new 'my game'")
            .ends(0)
            .out
            .contains("thorp play 'my game'")
    );
    folder.thorp("check 'my game' --deny-warnings").ends(0);
    folder
        .thorp(&format!("test 'my game' {QUICK}"))
        .ends(0)
        .reports("1 test, 1 transcript")
        .reports("7 of 7 responses");
    assert!(
        folder
            .read("my game/thorp.toml")
            .contains("emphasis = true")
    );
    folder.write("my game/story.osl", "mine");
    folder
        .thorp("new 'my game'")
        .ends(1)
        .reports("is not empty");
    assert_eq!(folder.read("my game/story.osl"), "mine");
}

#[test]
fn the_examples_give_no_alarm() {
    for (example, options) in [
        ("ford", QUICK),
        ("inn", "--runs 1 --years 1"),
        ("luggage", QUICK),
        ("valley", "--runs 1 --years 2"),
    ] {
        let ran = crate::support::thorp_in(
            &project("scripts"),
            &format!("test {example} {options}"),
            "",
        )
        .ends(0);
        assert!(ran.err.starts_with("Ran "), "{}", ran.err);
    }
}

#[test]
fn a_hook_is_made_lean_in_each_season_and_with_what_it_comes_to_trigger() {
    let seasonal = "code: year\n@eachSeason\n[Season = 'Darkness] gold = 100 / .farmers\n";
    assert_one_repeatable_failure(&game(seasonal), "`elk.farmers` is 0");
    let late = "code: days\n@eachDay\n[Day = 9 AND .farmers >= 0] trigger levy\n\nnews: levy\ngold = 100 / .farmers\n";
    assert_one_repeatable_failure(&game(late), "`elk.farmers` is 0");
}

#[test]
fn the_report_has_the_warnings_and_writes_numbers_in_full() {
    let script = "var debt = 0\nvar rate = 0.01\nvar hoard = 1400000\n\
        code: yearly\n@eachSeason\ndebt -= 50000\nrate += 0.01\nourClan.gold += 1\ntext: <title>\n";
    let world = "[clan.elk]\ngold = 1\n[vars]\nourClan = \"@elk\"\n";
    let folder = Folder::with(&[("game/a.osl", script), ("game/world.toml", world)]);
    let plots = "--plot debt --plot rate+0*Year --plot hoard --plot .glod";
    let slip = "nothing in this game has a property `glod`, so it is not plotted";
    folder
        .thorp(&format!(
            "test game --years 1 --runs 1 --report r.html {plots}"
        ))
        .reports(slip)
        .reports("did you mean `gold`?")
        .ends(0);
    let report = folder.read("r.html");
    for piece in [
        slip,
        "text: &lt;title&gt;",
        ">-200,000<",
        ">0.04<",
        "ends at 1,400,000",
    ] {
        assert!(report.contains(piece), "{piece} is not in {report}");
    }
    assert_eq!(report.matches("<figure>").count(), 3);
}
