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
fn twenty_years_pass_quietly_and_hold_one_ending() {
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
            "~ Frost, year 20 ~",
        ] {
            assert_eq!(ran.out.matches(once).count(), 1, "{once}, seed {seed}");
        }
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
    let two = "--set tenants.cattle=150 --set tenants.renown=40";
    assert!(ending("").contains("gave the valley to the geese"));
    assert!(ending("--set tenants.cattle=150").contains("kept the deposit"));
    assert!(ending(two).contains("renewed the Lease"));
    assert!(ending(&format!("{two} --set pike.regard=2")).contains("ours for ever"));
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
