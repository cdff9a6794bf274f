//! The example game in scripts/valley.

use crate::support::{Ran, project, thorp_in};

fn valley(command: &str, options: &str, input: &str) -> Ran {
    thorp_in(
        &project("scripts"),
        &format!("{command} valley {options}"),
        input,
    )
    .ends(0)
}

/// Answers to the opening questions, which name the clan Wagtail.
const OPENING: &str = "2,1,1,Wagtail,1";

fn typed(commands: &str) -> String {
    valley(
        "play",
        "--seed 1",
        &format!("{OPENING},{commands}").replace(',', "\n"),
    )
    .out
}

#[test]
fn the_valley_has_no_warnings() {
    valley("check", "--deny-warnings", "");
}

#[test]
fn the_years_pass_quietly_and_stop_at_one_ending() {
    for seed in 1..=3 {
        let ran = valley(
            "run",
            &format!("--advance 20years --auto --seed {seed}"),
            "",
        );
        assert_eq!(ran.err, "", "seed {seed}");
        for once in [
            "It is the Snail clan",
            "A pear tree grows",
            "THE END",
            "~ Frost, year 10 ~",
        ] {
            assert_eq!(ran.out.matches(once).count(), 1, "{once}, seed {seed}");
        }
        assert!(!ran.out.contains("year 11"), "seed {seed}");
    }
}

#[test]
fn the_ending_depends_on_the_clan() {
    let ending = |changes: &str| {
        valley(
            "run",
            &format!("--seed 1 --choose {OPENING},1 --script scene_Landlady {changes}"),
            "",
        )
        .out
    };
    let two = "--set tenants.cattle=200 --set tenants.renown=50";
    assert!(ending("").contains("gave the valley to the geese"));
    assert!(ending("--set tenants.cattle=200").contains("kept the deposit"));
    assert!(ending(two).contains("renewed the Lease"));
    assert!(ending(&format!("{two} --set pike.regard=2")).contains("ours for ever"));
}

#[test]
fn a_war_band_can_drive_the_landlady_out() {
    let options =
        format!("--seed 1 --choose {OPENING},4,1 --script scene_Landlady --set tenants.spears=50");
    assert!(valley("run", &options, "").out.contains("with her sister"));
}

#[test]
fn released_saves_lose_nothing_and_keep_their_terms() {
    let released = |command: &str, input: &str| thorp_in(&project(""), command, input).ends(0);
    released("compat tests/released/games/valley scripts/valley", "");
    for save in ["valley", "valley_asked", "valley_opening"] {
        let game = format!("scripts/valley --world tests/released/saves/{save}.toml");
        let ran = released(&format!("run {game} --advance 10years --auto"), "");
        assert_eq!(ran.err, "", "{save}");
        assert_eq!(ran.out.matches("under \"actions\"").count(), 1, "{save}");
        assert!(ran.out.ends_with("THE END\n"), "{save}");
        let lease = released(&format!("play {game}"), "status lease\n").out;
        assert!(lease.contains("of 150 cattle"), "{save}: {lease}");
    }
}

#[test]
fn the_recap_is_written_in_the_saga() {
    let recap = "We are the Wagtail clan. We fled from the sea, carried a plough";
    assert_eq!(typed("saga").matches(recap).count(), 2);
}

#[test]
fn the_smith_leaves_the_forge_for_the_pub() {
    let out = typed("down,south,east,wait 10 hours,look,west,west");
    let (day, evening) = out.split_once("banks the forge").unwrap();
    assert!(
        day.contains("forge (lit)") && !evening.contains("forge (lit)"),
        "{out}"
    );
    assert!(
        evening
            .split_once("The Arrears")
            .unwrap()
            .1
            .contains("(smith)"),
        "{out}"
    );
}

#[test]
fn a_bare_unit_waits_for_the_next_one_to_begin() {
    assert!(typed("wait day").ends_with("00:00, day 2 of Thaw, year 1.\n"));
    assert!(typed("wait season").contains("~ Hay, year 1 ~"));
}
