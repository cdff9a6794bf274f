//! The warnings of `thorp check` that take a look at the whole game.

use crate::support::{Folder, project, snapshot, thorp_in};

const WORLD: &str = r#"[vars]
ourClan = "@elk"
[clan.elk]
cattle = 9
temper = "angry"
[person.asa]
lore = 2
"#;

fn checked(files: &[(&str, &str)]) -> String {
    Folder::with(files).thorp("check g").ends(0).err
}

#[track_caller]
fn assert_clean(files: &[(&str, &str)]) {
    Folder::with(files).thorp("check g --deny-warnings").ends(0);
}

#[test]
fn names_that_are_never_set_or_never_read() {
    let script = "var spare = 1
harvest = 5
visits += 1
[harvset > 3 OR omen] text: <harvest> <.catle> <asa.height> <NextStromSeason>
.cattel += 1
[x > 1] text: <b.name>
test Lroe vs Doubt 1
win: { harvest = 6 }
Response 1: Go.
[Loer > 1] Go. [1]
";
    snapshot(
        "warnings_names",
        &checked(&[
            ("g/a.osl", script),
            ("g/world.toml", &format!("{WORLD}[clan.b]\n")),
        ]),
    );
}

#[test]
fn symbols_and_tags_that_mean_nothing() {
    let script = r#"code: opening
@start
cast sage from All('persn) by 'lroe
[Season = 'Strom OR Season in List('Sea, 'Winter)] text: <Best(All('person), 'loer)>
[.temper = 'angyr OR asa.kind = 'preson] Spawn("chiar")
[IsActive(asa, "ligth") OR FeatureValue(asa, "light", 'rnage)] text: <ScriptsWithTag("@rumour")>
text: <ScriptsWithTag("@rumor")>
StartWatching("elk.cattle")
test Lore(asa) vs Doubt 1

code: yearly
@eachSaeson
text: A season.

code: second
@strat
text: Again.

news: news_Flood
[true]
@rumor @manaul
text: Flood.

news: news_Fire
[true]
@rumro
text: Fire.
"#;
    let types = "item_type \"charm\" { feature \"light\" { condition \"in_season\" { SEASON \"Frie\" } } }\n";
    snapshot(
        "warnings_symbols",
        &checked(&[
            ("g/a.osl", script),
            ("g/types.dat", types),
            ("g/world.toml", WORLD),
        ]),
    );
}

#[test]
fn scripts_that_nothing_reaches() {
    let script = "code: opening
@start
untrigger scene_Lost
text: <TimesPlayed(scene_Lost)>

news: news_Sequel
text: Later.

scene: scene_Lost
trigger news_Sequel 1

scene: scene_Kept
[true]
@manual
text: Kept back.

code: Ping
Pong()

code: Pong
Ping()

code: fragment_goldWillChange
text: Gold.

code: yearly
@eachYear
text: A year.
";
    snapshot("warnings_reach", &checked(&[("g/a.osl", script)]));
}

const TOWN: &str = r#"[person.player]
at = "@road"
[location.road]
exits = { in = "@yard" }
[location.yard]
exits = { down = "@mine" }
[location.mine]
[location.attic] # ALLOW
exits = { down = "@yard" }
[job.miners]
workplace = "@mine"
house = "@yard"
timetable = [
  { hour = 7, to = "work" },
  # ALLOW
  { hour = 19, to = "home" },
]
"#;

#[test]
fn places_that_cannot_be_walked_to() {
    snapshot(
        "warnings_places",
        &checked(&[("g/world.toml", &TOWN.replace("# ALLOW", ""))]),
    );
    assert_clean(&[
        ("g/world.toml", TOWN),
        ("g/a.osl", "mine.exits = Record\nmine.exits.up = attic\n"),
    ]);
}

#[test]
fn a_comment_allows_a_warning_in_every_kind_of_file() {
    let files = [
        (
            "g/world.toml",
            &*TOWN.replace("ALLOW", "allow: no-route, no-entrance"),
        ),
        (
            "g/types.dat",
            "item_type \"charm\" {\n  feature \"light\" { when [omen] }  # allow: never-set\n}\n",
        ),
        (
            "g/a.osl",
            "banner = 1 # allow: never-read\n# Allow: unreachable\nscene: end\ngoto more\nscene: more\ntext: Bye.\n",
        ),
    ];
    assert_clean(&files);
    let as_saved_on_windows =
        files.map(|(name, text)| (name, format!("\u{feff}{}", text.replace('\n', "\r\n"))));
    assert_clean(
        &as_saved_on_windows
            .each_ref()
            .map(|(name, text)| (*name, &**text)),
    );
}

#[test]
fn roundabout_ways_give_no_alarm() {
    let script = r#"define Advisors = All('person)
define clan.wealth = it.cattle * 2
renamed scene_Old to scene_Renamed

code: opening
@start
cast witness from Advisors
StartWatching("debut")
StartWatching("elk.cattle", counter)
debut = true
weather = 'Rain
omen = 'black
book = Record
foreach key in List('debts, 'gifts) { book.(key) = 1 }
x = Create('ghost)
x.chill = 1
x.temper = 'hungry
next = "scene_<weather>"
trigger next 1 with x
next = Draw(ScriptsWithTag("@rumor"))
call fragment_roll
test Lore vs Doubt 1
text: <q> <y> <book.debts> <.wealth> <Sum(All('ghost), 'chill)> <(.temper = 'hungry)> <(asa.gender = 'male)>
Response 1: Go.
[Lore > 1] <speaker> says go. [1]

code: fragment_roll
y = d6 + Count(List(x))
code: fragment_debutWillChange
text: <newValue>
code: counter
text: Counted.
scene: scene_Rain
text: <x>
news: news_Talk
@rumor @rumors @rest
text: Talk.
scene: scene_Vale
text: The vale.
scene: scene_Held
text: Held.
scene: scene_Rung
text: Rung.
scene: scene_Renamed
text: Still here.
"#;
    let more = r#"sequel = "@scene_Held"
[zone.vale]
script = "scene_Vale"
[job.criers]
timetable = [{ hour = 7, to = "work", says = "<actor> sees a <omen> bird." }]
"#;
    let types = "prop_type \"gong\" { action \"ring\" { do { trigger scene_Rung } } }\n";
    assert_clean(&[
        ("g/a.osl", script),
        ("g/types.dat", types),
        ("g/world.toml", &format!("{WORLD}{more}")),
    ]);
}

#[test]
fn a_file_whose_first_script_is_simply_run_gives_no_alarm() {
    let script =
        "code: opening\n@start\ngold = 1\nscene: scene_First\ntext: <gold> <.cattle> <asa.lore>\n";
    Folder::with(&[("a.osl", script)])
        .thorp("check a.osl --deny-warnings")
        .ends(0);
}

#[test]
fn the_example_games_give_no_alarm() {
    let games = std::fs::read_dir(project("scripts"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for game in games
        .filter(|path| path.is_dir())
        .chain([project("docs/examples")])
    {
        thorp_in(&game, "check . --deny-warnings", "").ends(0);
    }
}

#[test]
fn a_long_chain_of_scripts_is_one_warning() {
    let links =
        (0..3000).map(|link| format!("news: news_{link}\ntrigger news_{} 1\n", (link + 1) % 3000));
    let report = checked(&[(
        "g/a.osl",
        &format!("text: Begin.\n{}", links.collect::<String>()),
    )]);
    assert!(
        report.contains("and 2996 more") && report.contains(": 1 warning."),
        "{report}"
    );
}

#[test]
fn habits_that_would_reach_the_player() {
    let script = "scene: scene_Boy
[true]
cast rower from All('person)
text: <rower> has <cattle> cows, or {cattle}, and <he's/she's> <b>glad</b>. <he/she/they> rows.
trigger scene_Prince 3
trigger scene_Prince 4 with rower
trigger scene_Prince
Response 1: [.cattle > 3] Feast.
Response 2: [Lie] Deny it {twice}.

scene: scene_Race
[true]
cast rower from All('person)

scene: scene_Prince
text: He asks for <rower>.
";
    snapshot(
        "warnings_habits",
        &checked(&[("g/a.osl", script), ("g/world.toml", WORLD)]),
    );
}
