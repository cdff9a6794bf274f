//! Work and memory follow what is alive. Nothing is timed: each script runs under limits too low for waste.

use std::ops::ControlFlow;

use proptest::prelude::*;
use thorp::{Command, Playthrough};

use crate::support::{game, new_world, reopen, said, seeded};

fn world_under(limits: &str, script: &str) -> Playthrough {
    let settings = format!("[limits]\n{limits}");
    new_world(&game(&[("a.osl", script), ("thorp.toml", &settings)]), 1)
}

fn says(play: &mut Playthrough, command: Command) -> Vec<String> {
    said(&play.send(command).unwrap())
}

#[track_caller]
fn check_says(limits: &str, script: &str, expected: &str) {
    let mut play = world_under(limits, script);
    assert_eq!(says(&mut play, Command::run("a")), [expected], "{script}");
}

#[test]
fn the_destroyed_cost_nothing_within_a_run() {
    let script = "elder = Create('rat)\nelder.age = 7\nwhile [i < 50000] {\ni += 1\n\
        e = Create('rat)\ne.age = 9\ne.litter = List(1, 2)\ne.parent = elder\nelder.parent = e\nDestroy(e)\n\
        n += Count(All('rat) where 5 < it.age)\n}\ne = Create('rat)\ntext: <n> <elder.age> <e.id>\n";
    check_says(
        "visits = 600000\nmemory = 100000",
        script,
        "50000 7 rat-50002",
    );
}

#[test]
fn the_destroyed_cost_nothing_over_many_runs() {
    let script = "code: hourly\n@eachHour\nDestroy(All('rat))\nforeach i in Range(1, 4) {\n\
        e = Create('rat)\ne.litter = Range(1, 20)\nStartWatching(\"e.age\", seen)\n}\n\
        code: seen\ncode: count\ntext: <Count(All('rat))> <First(All('rat)).id>\n";
    let mut play = world_under("visits = 200\nmemory = 300000", script);
    assert_eq!(says(&mut play, Command::advance("5000 hours")), [""; 0]);
    assert_eq!(says(&mut play, Command::run("count")), ["4 rat-19997"]);
}

#[test]
fn a_property_that_one_entity_has_takes_one_page() {
    let script = "foreach i in Range(1, 20000) { e = Create('rat) }\n\
        foreach i in Range(1, 1000) { e.(\"p<i>\") = i }\ntext: <e.p1000>\n";
    check_says("memory = 4000000", script, "1000");
}

#[test]
fn a_record_is_searched_and_emptied_in_linear_time() {
    for value in ["i", "List(i)"] {
        let script = format!(
            "r = Record\nforeach i in Range(1, 3000) {{\n[NOT (\"k<i>\" in r)] r.(\"k<i>\") = {value}\n}}\n\
             foreach i in Range(1, 2998) {{\n[r] r.(\"k<i>\") = nothing\n}}\nr.k1 = 1\n\
             text: <Count(r)>: <Keys(r)>\n"
        );
        check_says("visits = 150000", &script, "3: k2999, k3000 and k1");
    }
}

#[test]
fn entities_are_appended_in_any_order_in_linear_time() {
    let script = "foreach i in Range(1, 3000) { Create('rat) }\n\
        foreach e in Shuffle(All('rat)) {\n[NOT (e in l)] l += e\nl += e\n}\n\
        e = First(l)\nl -= e\nwas = e in l\nl += e\ntext: <Count(l)> <was> <l.(3000) = e>\n";
    check_says("visits = 100000", script, "3000 false true");
}

#[test]
fn untrigger_looks_only_at_what_may_match() {
    let values = [
        "i",
        "\"k<i>\"",
        "Create('rat)",
        "List(1, List(i))",
        "List(hero, Create('rat))",
        "boxed(i)",
    ];
    for value in values {
        let script = format!(
            "hero = Create('rat)\nsame = 1\ncrowd = List()\nforeach i in Range(1, 2000) {{\nwho = {value}\ncrowd += List(who)\ntrigger later with same, who\n}}\n\
             foreach i in Range(2, 2000) {{\nwho = crowd.(i)\nuntrigger later with same, who\n}}\n\
             code: later\ntext: <who = First(crowd)>\n\
             code: boxed(n)\nr = Record\nr.x = n\nreturn r\n"
        );
        check_says("visits = 60000", &script, "true");
    }
}

#[test]
fn untrigger_takes_the_destroyed_for_nothing_in_a_long_queue() {
    let script = "foreach i in Range(1, 40) {\nwho = Create('rat)\ntrigger later with who\n}\n\
        Destroy(All('rat) - who)\nwho = 0\nuntrigger later with who\ncode: later\ntext: <who.id>\n";
    check_says("", script, "rat-40");
}

#[test]
fn untrigger_follows_what_is_destroyed_in_linear_time() {
    for value in ["e", "List(e)", "List(7, List(e))"] {
        let script = format!(
            "foreach i in Range(1, 2000) {{\ne = Create('rat)\nrats.(\"k<i>\") = e\nwho = {value}\ntrigger later with i, who\n}}\n\
             foreach i in Range(2, 2000) {{\ne = rats.(\"k<i>\")\nwho = {value}\nDestroy(e)\nuntrigger later with who\n}}\n\
             code: later\ntext: <i>\n"
        );
        // A record of them all would be searched for the destroyed at every reading.
        let script = format!("rats = Create('nest)\n{script}");
        check_says("visits = 250000", &script, "1");
    }
}

#[test]
fn untrigger_finds_a_value_that_has_shrunk_or_been_restored() {
    let script = "foreach i in Range(1, 100) { Create('rat) }\n\
        foreach i in Range(1, 20) { trigger other 1 }\n\
        crowd = All('rat)\ntrigger later 1 with crowd\n\
        crowd = List(First(crowd), crowd.(100))\ntrigger later 1 with crowd\n\
        code: cull\nDestroy(All('rat) - First(crowd))\n\
        code: miss\nuntrigger later with other_name\n\
        code: cancel\nuntrigger later with crowd\ncode: later\ncode: other\n";
    let mut play = world_under("", script);
    let mut left_after = |commands: Vec<Command>| {
        for command in commands {
            assert_eq!(says(&mut play, command), [""; 0]);
        }
        play.save().unwrap().matches("script = \"later\"").count()
    };
    let run = Command::run;
    assert_eq!(left_after(vec![run("a"), run("miss"), run("cull")]), 2);
    assert_eq!(left_after(vec![run("cancel")]), 0);
    assert_eq!(left_after(vec![Command::undo(), run("miss")]), 2);
    let back = vec![Command::undo(), Command::undo(), run("cancel")];
    assert_eq!(left_after(back), 1);
}

#[test]
fn entities_are_stored_at_positions_in_linear_time() {
    let script = "foreach i in Range(1, 3000) { Create('rat) }\nl = Range(1, 3000)\n\
        foreach e in Shuffle(All('rat)) {\nn += 1\nl.(n) = e\nl.(n) = e\n}\n\
        old = l.(5)\nl.(5) = l.(9)\nl.(20) = l.(1)\n\
        text: <Count(l)> <old in l> <l.(2998) = e>\n";
    check_says("visits = 100000", script, "2998 false true");
}

const REFURNISH: &str = "\
forge = Create('location)
code: refurnish(count)
foreach i in Range(1, count) {
    Destroy(All('prop))
    forge.furnished = nothing
    forge.components = List('smithy)
    e = First(All('prop))
    e.soot = Range(1, 500)
}
text: <e.id>
";

#[test]
fn a_destroyed_prop_keeps_only_its_id() {
    let mut play = world_under("memory = 1500000", REFURNISH);
    says(&mut play, Command::run("a"));
    let refurnish = |count: u32| Command::run_with("refurnish", [count]);
    assert_eq!(says(&mut play, refurnish(500)), ["location-1/forge/500"]);
    assert_eq!(says(&mut play, refurnish(20)), ["location-1/forge/520"]);
    play.send(Command::undo()).unwrap();
    assert_eq!(says(&mut play, refurnish(1)), ["location-1/forge/501"]);
}

#[test]
fn endless_loops_are_refused_whatever_they_use_up() {
    let bodies = [
        "Create('rat)",
        "Create(\"k<i>\")",
        "e.(\"p<i>\") = 1",
        "music: l",
        "saga: Again.",
        "trigger later 1",
        "trigger later 1\nuntrigger later",
        "StartWatching(\"v<i>\", later)",
        "r.(\"k<i>\") = List(List(), Record)",
    ];
    for body in bodies {
        let script = format!(
            "e = Create('rat)\nl = Range(1, 99)\nr = Record\nwhile [true] {{\ni += 1\n{body}\n}}\ncode: later\n"
        );
        let mut play = world_under("memory = 500000\nsteps = 50000", &script);
        let lines = says(&mut play, Command::run("a"));
        let last = lines.last().unwrap();
        assert!(last.contains("limit `memory`"), "{body}: {last}");
    }
}

#[test]
fn time_stops_passing_when_its_runs_have_used_up_the_memory() {
    for body in ["text: Again.", "saga: Again.", "Create('rat)"] {
        let script = format!("code: hourly\n@eachHour\n{body}\n");
        let mut play = world_under("memory = 200000", &script);
        let lines = says(&mut play, Command::advance("100000 hours"));
        let errors: Vec<_> = lines
            .iter()
            .filter(|line| line.starts_with("error"))
            .collect();
        assert!((1..=2).contains(&errors.len()), "{body}: {}", errors.len());
        assert!(errors.iter().all(|error| error.contains("limit `memory`")));
    }
}

#[test]
fn events_that_the_host_has_taken_count_for_nothing() {
    let mut play = world_under("memory = 200000", "code: hourly\n@eachHour\ntext: Again.\n");
    let mut lines = Vec::new();
    let take = |event| {
        lines.extend(said(&[event]));
        ControlFlow::Continue(())
    };
    play.stream(Command::advance("5000 hours"), take).unwrap();
    assert_eq!(lines, ["Again."; 5000]);
}

const CHURN: &str = "\
code: bear(count, kept)
foreach i in Range(1, count) {
    e = Create('rat)
    e.age = i
    e.parent = First(All('rat))
    [i % 7 = 0] e.mark = List(i, e.parent)
    [i % kept != 0] Destroy(e)
}
code: cull(count, kept)
foreach e in All('rat) { [e.age % kept != 0] Destroy(e) }
code: age(count, kept)
foreach e in All('rat) { e.(\"age<kept>\") += count }
code: fail(count, kept)
bear(count, kept)
cull(count, 2)
x = 1 / 0
code: check
expect [(All('rat) where 100 <= it.age) = (All('rat) where it.age + 0 >= 100)]
expect [(SortBy(All('rat), 'age) where 100 > it.age) = SortBy(All('rat) where it.age + 0 < 100, 'age)]
";

proptest! {
    #![proptest_config(seeded(12))]

    /// Few survivors among many rows leave pages missing, and some behind the window.
    #[test]
    fn undo_and_saves_are_exact_through_churn(
        commands in prop::collection::vec((0..6usize, 1..4000u32, prop::sample::select(vec![3u32, 40, 1500, 9999])), 1..8)
    ) {
        let game = game(&[("a.osl", CHURN)]);
        let mut play = new_world(&game, 1);
        let mut saves = Vec::new();
        for (script, count, kept) in commands {
            let script = ["bear", "bear", "bear", "cull", "age", "fail"][script];
            let command = Command::run_with(script, [count, kept]);
            let before = play.save().unwrap();
            let mut reopened = reopen(&game, &before);
            prop_assert_eq!(says(&mut play, command.clone()), says(&mut reopened, command));
            prop_assert_eq!(play.save().unwrap(), reopened.save().unwrap());
            prop_assert_eq!(says(&mut reopened, Command::run("check")), [""; 0]);
            saves.push(before);
        }
        while let Some(save) = saves.pop() {
            play.send(Command::undo()).unwrap();
            prop_assert_eq!(play.save().unwrap(), save);
        }
    }
}
