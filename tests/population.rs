//! Towns: seeded random ones for what must always hold, and small ones for what users are told.

use std::fmt::Write;

use proptest::prelude::*;
use thorp::{Command, Event, Game, Playthrough};

use crate::support::{Folder, game, new_world, project, reopen, said, seeded, snapshot};

const TYPES: &str = r#"
npc_type "hand" { SENTIENT true  CHATTER "<self> yawns."  kit "hand" { "stick" } }
npc_type "chief" { SENTIENT true  NAME "Ulf" }
npc_type "lodger" { SENTIENT true  RESIDENT true }
npc_type "rat" { kit "paw" { "stick" } }
item_type "stick" {}
name_style "hill" { MALE "Orm" "Ketil"  FEMALE "Asa" "Runa"  FAMILY "Ashby" }
"#;

const SCRIPTS: &str = r#"
code: opening
@start
Staff(town)

code: edit(what, n)
p = Census(town).(n % Max(1, Count(Census(town))) + 1)
l = All('location).(n % Count(All('location)) + 1)
j = All('job).(n % Count(All('job)) + 1)
[what = 0] Staff(town)
[what = 1 AND p] Kill(p)
[what = 2] j.seats += 1
[what = 3] l.house = true
[what = 4 AND p] Destroy(p)
[what = 5] Sweep(town)

code: loading(n)
l = All('location).(n % Count(All('location)) + 1)
if [l.loaded] { Unload(l) } else { Load(l) }

code: positions
foreach p in All('person) {
  text: <p.id> <p> <If(p.at, p.at, 'nowhere)>
}

code: books
foreach j in All('job) {
  expect [Count(Holders(j)) <= j.seats]
  expect [Holders(j) = (All('person) where it.job = j)]
}
expect [Census(town) = All('person)]
expect [Count(All('person) where IsA(it, "chief")) <= 1]
foreach p in Census(town) {
  expect [p.at AND NOT p.dead]
  [p.home] expect [p in Residents(p.home) AND Count(Residents(p.home)) <= 2]
  [p.spouse] expect [p.spouse.dead OR (p.spouse.spouse = p AND p.spouse.home = p.home AND p.spouse.family = p.family)]
}
"#;

/// Some locations with any exits between them, so that routes may be missing, and jobs with any hours.
fn towns() -> impl Strategy<Value = String> {
    let place = (
        prop::collection::vec(0..8_usize, 0..4),
        any::<bool>(),
        0..3_u8,
        0..3_u8,
    );
    let job = (0..8_usize, 0..6_u8, 0..12_u8, 12..24_u8, any::<bool>());
    (prop::collection::vec(place, 8), prop::collection::vec(job, 1..4)).prop_map(|(places, jobs)| {
        let mut world = String::from(
            "[citizenship.dale]\nnames = 'hill'\n[area.shire]\ncitizenship = '@dale'\nmap_final = true\n\
             repopulate_after = '5 hours'\n[area.town]\nparent = '@shire'\n[area.elsewhere]\n",
        );
        for (number, (exits, is_house, rats, lodgers)) in places.iter().enumerate() {
            let exits: Vec<_> = exits.iter().enumerate().map(|(way, to)| format!("way{way} = '@place{to}'")).collect();
            let (exits, clones) = (exits.join(", "), format!("rat = {rats}, lodger = {lodgers}"));
            writeln!(world, "[location.place{number}]\narea = '@town'\nhouse = {is_house}").unwrap();
            writeln!(world, "exits = {{ {exits} }}\nclones = {{ {clones} }}").unwrap();
        }
        for (number, (place, seats, start, end, speaks)) in jobs.iter().enumerate() {
            let says = if *speaks { ", says = '<actor> goes.'" } else { "" };
            writeln!(world, "[job.job{number}]\narea = '@town'\nseats = {seats}\nworkplace = '@place{place}'").unwrap();
            writeln!(world, "types = {{ hand = 3, chief = 1 }}").unwrap();
            writeln!(world, "timetable = [{{ hour = {start}, to = 'work'{says} }}, {{ hour = {end}, to = 'home' }}]")
                .unwrap();
        }
        world
    })
}

fn town(world: &str) -> Game {
    game(&[
        ("world.toml", world),
        ("types.dat", TYPES),
        ("scripts.osl", SCRIPTS),
    ])
}

/// Sends a command that must not fail, and gives its prose.
fn send(play: &mut Playthrough, command: Command) -> Vec<String> {
    let mut events = play.send(command).unwrap();
    assert!(
        !events.iter().any(|event| matches!(event, Event::Error(_))),
        "{:?}",
        said(&events)
    );
    events.retain(|event| matches!(event, Event::Text { .. }));
    said(&events)
}

fn call(script: &str, arguments: &[u32]) -> Command {
    Command::run_with(script, arguments.iter().copied())
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_long_time_equals_its_pieces_with_saves_between(
        world in towns(),
        pieces in prop::collection::vec(prop_oneof![Just(60_u32), 1..200_u32], 1..30),
        victim in 0..20_u32,
    ) {
        let game = town(&world);
        let [mut whole, mut split] = [(); 2].map(|()| new_world(&game, 3));
        for play in [&mut whole, &mut split] {
            send(play, call("edit", &[1, victim]));
        }
        send(&mut whole, Command::advance(format!("{} minutes", pieces.iter().sum::<u32>())));
        for minutes in pieces {
            send(&mut split, Command::advance(format!("{minutes} minutes")));
            split = reopen(&game, &split.save().unwrap());
        }
        prop_assert_eq!(whole.save().unwrap(), split.save().unwrap());
    }

    #[test]
    fn where_people_are_does_not_depend_on_what_was_loaded(world in towns(), steps in prop::collection::vec((0..8_u32, 1..300_u32), 1..12)) {
        let game = town(&world);
        let [mut watched, mut unwatched] = [(); 2].map(|()| new_world(&game, 4));
        for (place, minutes) in steps {
            send(&mut watched, call("loading", &[place]));
            let [seen, unseen] = [&mut watched, &mut unwatched].map(|play| {
                send(play, Command::advance(format!("{minutes} minutes")));
                send(play, Command::run("positions"))
            });
            prop_assert_eq!(seen, unseen);
        }
    }

    #[test]
    fn census_seats_and_houses_agree(world in towns(), edits in prop::collection::vec((0..6_u32, 0..50_u32, 0..4_u32), 1..20)) {
        let mut play = new_world(&town(&world), 5);
        for (what, which, hours) in edits {
            send(&mut play, call("edit", &[what, which]));
            send(&mut play, Command::advance(format!("{hours} hours")));
            send(&mut play, Command::run("books"));
        }
    }
}

#[test]
fn a_day_in_the_example_town() {
    let typed = "vacancies\nvacancies day_watch\ncensus\nhouses\nwait 70 minutes\nlook\nn\nn\ns\ne\nlook forge\nwait 10 hours\nlook\n";
    let arguments = format!(
        "play {} --builder --seed 2",
        shlex::try_quote(project("scripts/town").to_str().unwrap()).unwrap()
    );
    snapshot(
        "town_day",
        &Folder::with(&[]).typing(&arguments, typed).ends(0).out,
    );
}

#[test]
fn faulty_jobs_and_areas_are_refused_with_their_lines() {
    let world = r#"[area.town]
parent = "@shire"
repopulate_after = "soon"
[area.shire]
parent = "@town"
[citizenship.dale]
parent = "@dale"
names = "hil"
[location.yard]
area = "town"
[job.one]
area = "@town"
workplace = "@dale"
types = { hnad = 1, rat = 1 }
kit = { hand = ["stick", "stik"] }
timetable = [
  { hour = 24, to = "work" },
  { hour = 7, to = "hom" },
  { hour = 8, to = "home", says = "<actor goes" },
]
[job.two]
area = "@town"
seats = -1
types = { hand = 0 }
"#;
    snapshot(
        "town_errors",
        &Folder::with(&[("g/world.toml", world), ("g/types.dat", TYPES)])
            .thorp("check g")
            .ends(1)
            .err,
    );
}

#[test]
fn the_builder_writes_jobs_and_not_their_holders() {
    let world = "[area.town] # small\n\n[location.yard]\narea = \"@town\"\nexits = { north = \"@yard\" }\n\n[person.player]\nat = \"@yard\"\n";
    let folder = Folder::with(&[("g/world.toml", world), ("g/types.dat", TYPES)]);
    let typed = "vacancy add hands 2 hand*6,chief\nvacancy timetable hands 7 work <actor> says \"up\".\nvacancy spot hands\n\
        vacancy kit hands hand stick\nvacancy house hands\nvacancy class hands serf\nvacancy add gone 1 hand\nvacancy remove gone\n\
        poi entrance watch=north citizens_only=true\nstaff\nvacancy add bad 1 hnad\nvacancy timetable hands 24 home\nwrite\n";
    folder
        .typing("play g --builder --seed 1", typed)
        .ends(0)
        .reports("did you mean `hand`?")
        .reports("from 0 to 23");
    snapshot("town_written", &folder.read("g/world.toml"));
}

#[test]
fn the_dead_stay_in_a_save_only_while_something_refers_to_them() {
    let script = "code: die\nmourned = Spawn(\"chief\")\nKill(mourned)\nKill(Spawn(\"lodger\"))\ncode: forget\ntext: <mourned>\nmourned = 0\n";
    let game = game(&[("types.dat", TYPES), ("a.osl", script)]);
    let mut play = new_world(&game, 1);
    send(&mut play, Command::run("die"));
    let save = play.save().unwrap();
    assert_eq!(save.matches("[person.").count(), 1);
    let mut play = reopen(&game, &save);
    assert_eq!(send(&mut play, Command::run("forget")), ["Ulf"]);
    assert!(!play.save().unwrap().contains("[person."));
}
