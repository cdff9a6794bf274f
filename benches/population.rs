//! Staffs and runs 10,000 people and 100,000, and prints how time and memory grow.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times things"
)]

mod measuring;

use std::fmt::Write;
use std::time::Instant;

use thorp::{Command, Event, File, Game, Options, Playthrough};

const TYPES: &str = r#"
npc_type "worker" { SENTIENT true }
name_style "hill" { MALE "Ormund" "Ketil" "Bjarni" "Haukur"  FEMALE "Asdis" "Runa" "Signy" "Thora" }
"#;
const SCRIPTS: &str = "code: hire\nforeach a in All('area) { Staff(a) }\n";
/// Of one town's square of locations.
const SIDE: usize = 10;
const JOBS: usize = 40;
const QUIET_HOURS: usize = 9;

fn main() {
    println!(
        "| People | Locations | Staffing and three days | An hour with nobody due | Peak memory |\n|---|---|---|---|---|"
    );
    let [small, large] = [10, 100].map(|towns| {
        let game = Game::load([
            File::new("world.toml", world(towns)),
            File::new("a.dat", TYPES),
            File::new("a.osl", SCRIPTS),
        ]);
        let runs: Vec<_> = (0..3)
            .map(|_| measure(game.as_ref().expect("the game loads")))
            .collect();
        let [busy, quiet] =
            [0, 1].map(|figure| runs.iter().map(|run| run[figure]).fold(f64::MAX, f64::min));
        println!(
            "| {} | {} | {busy:.2} s | {:.1} µs | {:.0} MB |",
            towns * 1000,
            towns * SIDE * SIDE,
            quiet * 1e6,
            measuring::peak_megabytes()
        );
        busy
    });
    println!(
        "\nTen times the people take {:.1} times as long.",
        large / small
    );
}

fn measure(game: &Game) -> [f64; 2] {
    let mut play = Playthrough::open(game, Options::default()).expect("the world opens");
    let mut time = |command| {
        let start = Instant::now();
        let events = play.send(command).expect("the command is taken");
        assert!(
            !events
                .iter()
                .any(|event| matches!(event, Event::Error(_) | Event::Warning(_))),
            "{events:?}"
        );
        start.elapsed().as_secs_f64()
    };
    let busy = time(Command::run("hire")) + time(Command::advance("3 days"));
    // On until each town has had its sweep, and everybody is at work.
    time(Command::advance("2 days 9 hours"));
    let hours = (0..QUIET_HOURS)
        .map(|_| time(Command::advance("1 hour")))
        .collect();
    // The median, since one of them also frees what `undo` had kept of the days before.
    [busy, measuring::median(hours)]
}

/// Towns of 1,000 people, who each cross theirs twice a day.
fn world(towns: usize) -> String {
    let mut text = String::from("[citizenship.dale]\nnames = 'hill'\n");
    for town in 0..towns {
        let _ = writeln!(
            text,
            "[area.town{town}]\ncitizenship = '@dale'\nlevel = 5\nlevel_swing = 2"
        );
        let place = |cell: usize| format!("t{town}_{cell}");
        for cell in 0..SIDE * SIDE {
            let (x, y) = (cell % SIDE, cell / SIDE);
            let ways = [
                ("west", x > 0, -1),
                ("east", x + 1 < SIDE, 1),
                ("north", y > 0, -10),
                ("south", y + 1 < SIDE, 10),
            ];
            let exits = ways.iter().filter(|(_, is_open, _)| *is_open);
            let exits: Vec<_> = exits
                .map(|(way, _, step)| {
                    format!("{way} = '@{}'", place(cell.wrapping_add_signed(*step)))
                })
                .collect();
            let _ = writeln!(
                text,
                "[location.{}]\narea = '@town{town}'\nexits = {{ {} }}",
                place(cell),
                exits.join(", ")
            );
        }
        for job in 0..JOBS {
            let (work, house) = (
                place(job * 37 % (SIDE * SIDE)),
                place((job * 11 + 5) % (SIDE * SIDE)),
            );
            let _ = writeln!(
                text,
                "[job.j{town}_{job}]\narea = '@town{town}'\nseats = 25\nworkplace = '@{work}'\nhouse = '@{house}'\n\
                 types = {{ worker = 1 }}\ntimetable = [{{ hour = 7, to = 'work' }}, {{ hour = 19, to = 'home' }}]"
            );
        }
    }
    text
}
