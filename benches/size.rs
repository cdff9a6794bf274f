//! Loads, checks, saves and opens a game of the usual size and one ten times as large, each in a process of its own.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times things"
)]

mod measuring;

use std::fmt::Write;
use std::process::Command;

use measuring::{median, peak_megabytes, timed};
use thorp::{File, Game, Options, Playthrough};

/// As in the command, so that checking and loading can be compared.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SCRIPTS: usize = 1600;
const ENTITIES: usize = 10_000;
const ROUNDS: usize = 9;
const FIGURES: [&str; 5] = [
    "Loading, ms",
    "Checking, ms",
    "Saving, ms",
    "Opening the save, ms",
    "Peak memory, MB",
];

fn main() {
    if let Some(scale) = std::env::args().nth(1).and_then(|scale| scale.parse().ok()) {
        return measure(scale)
            .iter()
            .for_each(|figure| println!("{figure}"));
    }
    // The sizes take turns, so that a busy minute on the machine does not fall on one alone.
    let rounds: Vec<_> = (0..ROUNDS)
        .map(|_| ["1", "10"].map(in_a_new_process))
        .collect();
    println!("| | Usual | Ten times | Growth |\n|---|---|---|---|");
    for (figure, name) in FIGURES.iter().enumerate() {
        let [usual, large] =
            [0, 1].map(|size| median(rounds.iter().map(|round| round[size][figure]).collect()));
        println!(
            "| {name} | {usual:.0} | {large:.0} | {:.1} |",
            large / usual
        );
    }
}

fn in_a_new_process(scale: &str) -> Vec<f64> {
    let output = Command::new(std::env::current_exe().expect("this program"))
        .arg(scale)
        .output()
        .expect("it runs");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|figure| figure.parse().expect("a figure"))
        .collect()
}

fn measure(scale: usize) -> [f64; 5] {
    let (folder, mut files) = (
        tempfile::tempdir().expect("a scratch folder"),
        vec![("world.toml".to_owned(), world(ENTITIES * scale))],
    );
    files.extend((0..SCRIPTS * scale / 20).map(|file| {
        (
            format!("part{file}.osl"),
            (0..20).map(|scene| script(file * 20 + scene)).collect(),
        )
    }));
    files.iter().for_each(|(name, text)| {
        std::fs::write(folder.path().join(name), text).expect("writing the game")
    });
    let mut check = Command::new(env!("CARGO_BIN_EXE_thorp"));
    let (checked, checking) = timed(|| check.arg("check").arg(folder.path()).output());
    assert!(
        checked.is_ok_and(|ran| ran.status.success()),
        "the game has errors"
    );
    let (game, loading) =
        timed(|| Game::load(files.into_iter().map(|(name, text)| File::new(name, text))));
    let game = game.expect("the game loads");
    let mut play = Playthrough::open(&game, Options::default()).expect("the world opens");
    play.send(thorp::Command::advance("1 season"))
        .expect("time passes");
    let (save, saving) = timed(|| play.save());
    let mut options = Options::default();
    options.world = Some(File::new("save.toml", save.expect("the world is saved")));
    let (opened, opening) = timed(|| Playthrough::open(&game, options));
    opened.expect("the save opens");
    [
        loading * 1e3,
        checking * 1e3,
        saving * 1e3,
        opening * 1e3,
        peak_megabytes(),
    ]
}

fn script(number: usize) -> String {
    format!(
        "scene: scene_{number}\n[.cattle > {} AND NOT seen{number}], mayRepeat\nseen{number} = true\n\
         text: A stranger <rides/walks> up to <.chief>, and asks for {number} cows.\n\
         Response 1: Agree.\n{{\n.cattle -= d6\nsagaText: We have <.cattle> left.\n}}\n\
         Response 2: Refuse.\n{{\ntest Lore(.chief) vs Pride 3\nwin: {{ .cattle += 1 }}\nlose: {{ trigger scene_{} 2 }}\n}}\n\
         [Default] Be careful. [2]\n",
        number % 100,
        number / 2,
    )
}

/// A tenth are locations, and the rest are people in them.
fn world(entities: usize) -> String {
    let (mut text, places) = (
        String::from("[vars]\nourClan = '@elk'\n[clan.elk]\ncattle = 50\nchief = '@person0'\n"),
        entities / 10,
    );
    for place in 0..places {
        let _ = writeln!(
            text,
            "[location.place{place}]\nname = 'Place {place}'\nexits = {{ east = '@place{}' }}",
            (place + 1) % places
        );
    }
    for person in 0..entities - places {
        let _ = writeln!(
            text,
            "[person.person{person}]\nname = 'Person {person}'\nlore = {}\nat = '@place{}'",
            person % 7,
            person % places
        );
    }
    text
}
