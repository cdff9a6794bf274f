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

/// The lines at which a game's only script gives one warning. Its world, if any, follows a `---`.
fn lines_warned(code: &str, game: &str) -> Vec<u64> {
    let files = ["g/a.osl", "g/world.toml"].into_iter();
    let files: Vec<_> = files.zip(game.split("\n---\n")).collect();
    let printed = Folder::with(&files).thorp("check g --json").ends(0).out;
    let warnings = printed
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    warnings
        .filter(|warning| warning["code"] == code)
        .map(|warning| warning["line"].as_u64().unwrap())
        .collect()
}

/// Each slip warns once, at its line, unless that is allowed. No right game warns.
#[track_caller]
fn assert_finds(code: &str, slips: &[(u64, &str)], right: &[&str]) {
    for &(line, game) in slips {
        assert_eq!(lines_warned(code, game), [line], "{game}");
    }
    for game in right {
        assert_eq!(lines_warned(code, game), [0; 0], "{game}");
    }
    let (line, game) = slips[0];
    let allowance = format!("# allow: {code}");
    let mut lines: Vec<&str> = game.lines().collect();
    lines.insert(line as usize - 1, &allowance);
    assert_eq!(lines_warned(code, &lines.join("\n")), [0; 0]);
}

#[test]
fn a_line_at_the_margin_after_indented_bodies() {
    assert_finds(
        "misleading-indent",
        &[
            (
                5,
                "Response 1: A\n  text: a\nResponse 2: B\n  text: b\ntext: Both.\ntext: More.",
            ),
            (
                5,
                "Response 1: A\n text: a\nResponse 2: B\n text: b\ntext: Both.",
            ),
            (
                4,
                "Response 1: A\n\ttext: a\nResponse 2: B\n[d6 > 3] text: Both.",
            ),
            (
                3,
                "Response 1: A\n  text: a\ntext: Next.\nResponse 2: B\n  text: b",
            ),
            (
                8,
                "Response 1: A\n{\n  Response 1: B\n    text: b\n  Response 2: C\n    x = 1\n\n  x = 2\n}",
            ),
            (
                7,
                "Response 1: A\n{\n}\nResponse 2: B\n  needs [false] \"No.\"\n  text: b\ntext: Both.",
            ),
        ],
        &[
            "Response 1: A\ntext: a\nResponse 2: B\ntext: b\ntext: More of b.",
            "  Response 1: A\ntext: a\n  Response 2: B\ntext: b",
            "Response 1: A\n  text: a\nResponse 2: B\n# why\n{\n  text: b\n}\ntext: Both.",
            "Response 1: A\n  text: a\nResponse 2: B\n  text: b\n[Default] Go. [1]\ntext: Both.",
            "Response 1: A\n  return\nResponse 2: B\n  text: b\ntext: Only b comes here.",
            "Response 1: A\nResponse 2: B\n  text: b\nx = 1\n  text: More of b.",
            "Response 1: A\nResponse 2: B\ntext: b",
            "Response 1: A\n  text: a\nResponse 2: B\n  needs [false] \"No.\"\n{\n  text: b\n}",
        ],
    );
}

#[test]
fn an_indented_menu_without_braces() {
    assert_finds(
        "misleading-indent",
        &[(
            3,
            "Response 1: A\n  text: a\n  Response 3: C\n    text: c\n  Response 4: D\nResponse 2: B",
        )],
        &[
            "Response 1: A\n{\n  Response 1: C\n  Response 2: D\n}\nResponse 2: B",
            "[true] Response 1: A\n       Response 2: B",
            "Response 1: A\n Response 2: B",
        ],
    );
}

#[test]
fn a_guard_that_is_a_scripts_condition() {
    assert_finds(
        "misleading-indent",
        &[
            (2, "scene: s1\n[rich]\n    text: Gold.\ntext: Anyway."),
            (3, "scene: s1\n@tag\n[gold > 3]  # why\n    text: Gold."),
        ],
        &[
            "scene: s1\n[rich]\ntext: Gold.",
            "scene: s1\n[true]\n    text: Gold.",
            "scene: s1\n[rich], mayRepeat\n    text: Gold.",
            "scene: s1\n  [rich]\n  text: Gold.",
            "scene: s1\n[rich]\n{\n    text: Gold.\n}",
            "scene: s1\n[rich]\n    text: Gold.\nscene: s2\n[poor]\n    text: Lead.",
        ],
    );
}

#[test]
fn a_name_that_hides_a_builtin_which_is_meant_too() {
    assert_finds(
        "hidden-builtin",
        &[
            (1, "code: season\n@eachSeason\n[Season = 'Fire] text: Hot."),
            (1, "code: year\n@eachSeason\ntext: It is <year>."),
            (1, "year = 1941\ntext: In <year>, your year <Year>."),
            (1, "var day = 1\n[Day > 3] text: Late."),
            (1, "season = 2\n[season = 'Fire] text: Hot."),
            (1, "text: <Year>\n---\n[vars]\nyear = 1941"),
        ],
        &[
            "year = 1941\ntext: In <year>, your year <Year()>.",
            "Day = 1\nDay += 1\ntext: <Day>",
            "count = 0\ntext: <count> <Count(List(1))>",
            "season = Season()\n[season = 'Fire] text: Hot.",
            "trigger Season 1\ntext: <TimesPlayed(Season)>\nscene: season\ntext: Hot.",
            "text: <Year>\n---\n[vars]\nYear = 1941",
        ],
    );
}

#[test]
fn a_call_that_is_a_picture() {
    assert_finds(
        "call-as-picture",
        &[(
            3,
            "scene: feast\n@tag\nReward  # pay\ntext: Done.\ncode: Reward\ntext: Gold.",
        )],
        &[
            "scene: feast\nReward()\ncode: Reward\ntext: Gold.",
            "scene: feast\n\"Reward\"\ntext: Done.\ncode: Reward\ntext: Gold.",
            "scene: feast\nReward, left\ntext: Done.\ncode: Reward\ntext: Gold.",
            "scene: feast\nfeast\ntext: Done.",
        ],
    );
}

#[test]
fn words_that_run_together() {
    assert_finds(
        "placeholder-form",
        &[
            (2, "calm = true\ntext: I answer<calm: softly>."),
            (2, "calm = true\nResponse 1: Answer<calm: softly/loudly>."),
            (1, "text: Done.<calm: So be it.>"),
        ],
        &[
            "text: I answer <calm: softly><calm: , and smile>.",
            "herd = 3\ntext: The cow<herd: /s>, wol<herd: f/ves> and child<herd: /ren>.",
            "text: The host<woman: ess> and her grand<heir: son/daughter>.",
            "text: 私は<calm: 静かに答える>",
        ],
    );
}

#[test]
fn a_phrase_as_a_selectors_condition() {
    assert_finds(
        "placeholder-form",
        &[
            (1, "text: <first time: Hello/Hello again>"),
            (1, "text: <NOT calm: Go away./Come in.>"),
            (1, "text: <.gold = 3: Three.>"),
        ],
        &[
            "text: <one says: go/another says: stay>",
            "text: We meet <at 10:30/at noon>.",
            "text: <A warning: keep out/Keep out>",
            "text: <first time\\: Hello/Hello again>",
        ],
    );
}

#[test]
fn a_count_as_a_truth() {
    assert_finds(
        "placeholder-form",
        &[
            (2, "visits += 1\ntext: <visits: Welcome back/Hello>"),
            (1, "text: <TimesPlayed(ThisScene): You again/Who are you>"),
            (
                1,
                "text: We have <.cattle: a herd/no cows>.\n---\n[clan.elk]\ncattle = 9",
            ),
        ],
        &[
            "visits += 1\ntext: <visits: Hello/Welcome back> <(visits > 0): Welcome back/Hello>",
            "met = 1\ntext: <met: Welcome back/Hello>",
            "herd = 3\ntext: The <herd: ox goes/oxen go>, <herd: is/are> <herd: a cow/cattle>.",
            "herd = 3\ntext: <herd> <herd: Kuh/Kühe>",
            "herd = 3\ntext: <herd: Daisy/<herd> of them> <herd: plenty>",
        ],
    );
}

#[test]
fn a_verb_that_does_not_fit_they() {
    const PEOPLE: &str = "\n---\n[person.asa]\ngender = \"female\"\nlore = 1\n[person.wren]\n";
    let game = |script: &str| format!("{script}{PEOPLE}");
    assert_finds(
        "pronoun-verb",
        &[
            (1, &game("text: <wren> waves. <he/she> is glad.")),
            (2, &game("text: <wren> waves.\ntext: Is <he/she> glad?")),
            (
                3,
                &game(
                    "scene: s1\ncast who from All('person)\ntext: <who> nods, and <he/she> goes.",
                ),
            ),
            (2, "p = Create('person)\ntext: <p> nods. <he/she>'s glad."),
            (1, "text: A rider comes. <he/she> has news."),
        ],
        &[
            &game("text: <wren> waves to <asa>. <he/she> is glad."),
            &game("text: <wren> waves. <he/she> went, as <his/her> dog does."),
            &game("scene: s1\ncast who from All('person) where it.lore\ntext: <who>: <he/she> is."),
            &game("scene: s1\ncast who from List(asa)\ntext: <who> nods, and <he/she> goes."),
            &game("scene: s1\ncast who from All('person) by 'lore\ntext: <who>: <he/she> is."),
            "p = Create('person)\np.gender = 'male\ntext: <p> nods. <he/she> is glad.",
            "text: <envoy> nods. <he/she> is glad.",
        ],
    );
}

#[test]
fn the_marks_of_other_tools_in_prose() {
    assert_finds(
        "code-in-prose",
        &[
            (1, "text: It is {cold|wet}."),
            (1, "text: I am {calm: fine|cross}."),
            (1, "Response 1: Pay {$gold}."),
            (1, "text: You go out. -> yard"),
            (1, "Response 1: Leave ->Yard\nscene: yard\ntext: Mud."),
        ],
        &[
            "text: A brace {like this}, a bar | and {$5}.",
            "Response 1: Trade wood -> planks",
            "text: The sign says Ford -> Harbour",
            "text: It goes from 3 -> 4",
        ],
    );
}

#[test]
fn advice_that_nobody_gives() {
    let menu = "Response 1: Go.\n[Default] Go. [1]\n[Default] Do. [1]\n";
    assert_finds(
        "no-advisors",
        &[(2, menu)],
        &[
            &format!("{menu}define Advisors = All('person)"),
            &format!("Advisors = All('person)\n{menu}"),
            &format!("{menu}---\n[vars]\nAdvisors = [\"@asa\"]\n[person.asa]"),
        ],
    );
}

#[test]
fn a_cue_without_its_quotes() {
    assert_finds(
        "missing-quotes",
        &[
            (1, "sound: knock.ogg"),
            (1, "speaker: Harris"),
            (1, "music: songs/slow-air.mp3"),
            (1, "picture: hall.png\n---\n[location.hall]"),
        ],
        &[
            "sound: \"knock.ogg\"\nmusic: 'drums",
            "speaker: harris\n---\n[person.harris]",
            "picture: asa.portrait\nspeaker: asa",
            "envoy = 1\nspeaker: envoi",
        ],
    );
    assert_eq!(
        lines_warned("never-set", "sound: knock.ogg\nspeaker: Harris\n---\n"),
        [0; 0]
    );
}

#[test]
fn a_placeholder_in_a_world_file() {
    let hall = |text: &str| format!("[location.hall]\ndescription = \"{text}\"\n");
    for text in [
        "It holds <gold> coins.",
        "It is <lit: bright/dark>.",
        "<Cold/Damp> air.",
    ] {
        let report = checked(&[("g/world.toml", &hall(text))]);
        assert!(
            report.contains("code-in-prose") && report.contains("world.toml:2:"),
            "{report}"
        );
        let allowed = hall(text).replace("\"\n", "\"  # allow: code-in-prose\n");
        assert_clean(&[("g/world.toml", &allowed)]);
    }
    for text in [
        "It is <b>long</b>.",
        "One<br>two, and 1 < 2 > 0.",
        "Write to <a@b.c>.",
    ] {
        assert_clean(&[("g/world.toml", &hall(text))]);
    }
}

#[test]
fn a_draw_of_what_must_rest_for_years() {
    let greeting = "\nnews: hello\nmayRepeat\n@greeting\ntext: Hello.\n";
    let by_tag = format!("g = Draw(ScriptsWithTag(\"@greeting\"))\ncall g{greeting}");
    assert_finds(
        "long-rest",
        &[
            (1, &by_tag),
            (
                2,
                &format!("l = List(hello)\ng = Draw(l)\ncall g{greeting}"),
            ),
        ],
        &[&by_tag.replace("mayRepeat\n", "")],
    );
    assert_clean(&[
        ("g/a.osl", &by_tag),
        ("g/thorp.toml", "[deck]\nrepeat_after = \"1 day\"\n"),
    ]);
}

#[test]
fn a_text_does_not_read_the_variable_that_it_spells() {
    assert_finds(
        "never-read",
        &[(1, "gold = 2"), (1, "mood = 2\nx = 'mood\ntext: <x>")],
        &["gold = 2\nforeach v in List('gold) { StartWatching(v, seen) }\ncode: seen\ntext: Hm."],
    );
}

#[test]
fn what_is_said_of_slips_that_look_right() {
    let script = "scene: gate
[rich]
    text: It is year <Year>, or <year>. I answer<rich: softly>, <first time: Hello/Hi>.
year = 1941
rich = true
visits += 1
sound: knock.ogg
text: <visits: Welcome back/Hello>, <asa>. <he/she> is {rich: fine|cross}. -> yard
g = Draw(List(yard))
Response 1: Knock.
    call g
    Response 3: Knock again.
Response 2: Wait.
    goto barn
text: The gate opens.
[Default] Knock. [1]

scene: yard
mayRepeat
Reward()

scene: barn
Reward
code: Reward
";
    let world = "[person.asa]\ndescription = \"Worth <gold>.\"\n";
    snapshot(
        "warnings_slips",
        &checked(&[("g/a.osl", script), ("g/world.toml", world)]),
    );
}

#[test]
fn a_count_of_warnings_that_stops_says_so() {
    let slips = |count| "text: {a|b}\n".repeat(count);
    assert!(checked(&[("g/a.osl", &slips(1000))]).ends_with(": 1000 warnings.\n"));
    for script in [slips(1001), "text: <Year / 2>\n".repeat(1001)] {
        let report = checked(&[("g/a.osl", &script)]);
        assert!(report.contains("there are more warnings than these"));
        assert!(report.ends_with(": more than 1000 warnings.\n"));
    }
}
