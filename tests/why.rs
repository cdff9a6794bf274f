//! `thorp why`: what it shows, and that its verdicts are those of play.

use proptest::prelude::*;
use serde_json::Value as Json;
use thorp::{Command, Event, Playthrough, Value};

use crate::support::games::{WORLD, number};
use crate::support::{Folder, game, new_world, reopen, seeded, snapshot};

const STORY: &str = "define Elders = All('person) where it.lore > 1
define Rich(clan) = clan.wealth > 50
define clan.wealth = it.cattle * 2
define Endless = Endless + 1

code: opening
@start
guest = orm
trigger news_Visit 2 with guest
guest = nothing
trigger scene_Again
trigger scene_Once

scene: scene_Feast
[Rich(elk) OR NOT (rival AND rival.cattle > 3)]
weight: .cattle / 10
text: Feast.

scene: scene_Council
[true]
cast first from Elders
cast second from Elders
cast third from Elders
text: Council.

scene: scene_Again
[true], mayRepeat
text: Again.

scene: scene_Once
[true]
@manual
weight: 0
text: Once.

news: news_Visit
[guest.lore > 0]
text: A visit.

news: news_Calm
[true]
text: Calm.
";

const TOWN: &str = r#"[clock]
hour = 18
[location.yard]
components = ["smithy"]
exits = { north = "@lane" }
[location.lane]
exits = { south = "@yard", north = "@hut" }
[location.hut]
[location.isle]
[job.smiths]
workplace = "@yard"
timetable = [
  { hour = 7, to = "work" },
  { hour = 19, to = "home" },
]
[person.player]
at = "@yard"
[person.orm]
job = "@smiths"
workplace = "@yard"
home = "@hut"
at = "@yard"
[person.asa]
job = "@smiths"
at = "@lane"
[person.wren]
job = "@smiths"
home = "@isle"
at = "@lane"
[item.lamp]
type = "lamp"
at = "@player"
"#;

const TYPES: &str = r#"item_type "lamp" {
  feature "onoff" {}
  feature "light" {
    condition "when_on" {}
    any { when [Hour < 6]  not { condition "when_carried" {} } }
  }
}
"#;

fn answers(folder: &Folder, subjects: &[&str]) -> String {
    let answer = |subject: &&str| {
        let ran = folder.thorp(&format!("why g {subject}"));
        format!(
            "$ thorp why g {subject}\n{}{}status {}\n",
            ran.out, ran.err, ran.status
        )
    };
    subjects.iter().map(answer).collect::<Vec<_>>().join("\n")
}

#[test]
fn scripts_are_explained() {
    let subjects = [
        "scene_Feast",
        "scene_Council",
        "scene_Again",
        "SCENE_ONCE",
        "news_Visit",
        "opening",
        "'.cattle > 3'",
        "scene_Faest",
    ];
    snapshot(
        "why_scripts",
        &answers(
            &Folder::with(&[("g/a.osl", STORY), ("g/world.toml", WORLD)]),
            &subjects,
        ),
    );
}

#[test]
fn a_define_that_calls_itself_is_cut_short() {
    let tree = Folder::with(&[("g/a.osl", STORY), ("g/world.toml", WORLD)])
        .thorp("why g Endless")
        .ends(0)
        .out;
    assert!(
        tree.contains("error:") && tree.lines().count() < 100,
        "{tree}"
    );
}

#[test]
fn things_and_people_are_explained_to_the_builder() {
    let folder = Folder::with(&[("g/world.toml", TOWN), ("g/types.dat", TYPES)]);
    let commands = [
        "why lamp.light",
        "why lamp.drop",
        "why asa",
        "wait 1 hour 3 minutes",
        "why forge.warm",
        "why forge.lti",
        "why",
        "inventory",
    ];
    snapshot("why_builder", &folder.dialogue("g --builder", &commands));
}

#[test]
fn asking_changes_nothing() {
    let folder = Folder::with(&[("g/world.toml", TOWN), ("g/types.dat", TYPES)]);
    folder
        .typing(
            "play g --builder --seed 1 --save plain.toml",
            "wait 2 hours",
        )
        .ends(0);
    folder
        .typing(
            "play g --builder --seed 1 --save asked.toml",
            "why lamp.drop\nwhy forge.warm\nwhy orm\nwait 2 hours",
        )
        .ends(0);
    assert_eq!(folder.read("asked.toml"), folder.read("plain.toml"));
}

fn staging() -> impl Strategy<Value = String> {
    let pure = || number(false).prop_map(|number| number.replace("d6", "(6 / mood)"));
    (
        pure(),
        any::<bool>(),
        prop::bool::weighted(0.2),
        prop::option::of(pure()),
        0..4_usize,
        0..3,
    )
        .prop_map(|(condition, may_repeat, is_manual, weight, roles, least)| {
            let roles = (0..roles)
                .map(|role| format!("cast role{role} from All('person) where it.lore > {least}\n"));
            format!(
                "[{condition}]{}\n{}{}{}mood += d3 - 2\n",
                if may_repeat { ", mayRepeat" } else { "" },
                if is_manual { "@manual\n" } else { "" },
                weight
                    .map(|weight| format!("weight: {weight}\n"))
                    .unwrap_or_default(),
                roles.collect::<String>()
            )
        })
}

fn has_played(play: &mut Playthrough, command: Command, script: &str) -> bool {
    play.send(command)
        .unwrap()
        .iter()
        .any(|event| matches!(event, Event::Script { name, .. } if name == script))
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_verdict_is_that_of_the_deck_and_of_play(staging in staging(), seasons in 0..4, seed in 0..100_u64) {
        let script = format!(
            "var gold = 5\ndefine Advisors = All('person)\ncode: opening\n@start\nbook = Record\n\
             define Boast(n) = n + 1\ncode: invite\ntrigger scene_One\nscene: scene_One\n{staging}"
        );
        let files = [("a.osl", &*script), ("world.toml", WORLD), ("thorp.toml", "[deck]\nrepeat_after = \"2 seasons\"")];
        let game = game(&files);
        let mut play = new_world(&game, seed);
        // A minute before the draw, so that only the cool-down and the hour can differ by then.
        play.send(Command::advance(format!("{seasons} seasons 55 days 23 hours 59 minutes"))).unwrap();
        let (save, folder) = (play.save().unwrap(), Folder::with(&files));
        folder.write("save.toml", &save);
        let tree: Json = serde_json::from_str(&folder.thorp("why . scene_One --world save.toml --json").ends(0).out).unwrap();
        let (verdict, causes) = (tree["holds"] == true, tree["children"].as_array().unwrap());
        let fails = |cause: &&Json| cause["holds"] == false;
        prop_assert_eq!(verdict, !causes.iter().any(|cause| fails(&cause)), "{}", tree);

        let deck = play.send(Command::evaluate("scene_One in EligibleScenes"));
        let is_dealt = deck.is_ok_and(|events| matches!(events[..], [Event::Value { value: Value::Bool(true), .. }]));
        prop_assert_eq!(verdict, is_dealt, "{}", tree);

        let is_staging = |cause: &Json| ["its condition", "its roles"].iter().any(|start| cause["text"].as_str().unwrap().starts_with(start));
        let can_play = !causes.iter().filter(fails).any(is_staging);
        prop_assert_eq!(can_play, has_played(&mut reopen(&game, &save), Command::run("invite"), "scene_One"), "{}", tree);

        if !staging.contains("Hour") && !tree.to_string().contains("cool-down") {
            prop_assert_eq!(verdict, has_played(&mut play, Command::advance("1 minute"), "scene_One"), "{}", tree);
        }
    }
}
