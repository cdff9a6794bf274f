//! Loads, checks, saves and opens a game of the usual size and one ten times as large, each in a process of its own.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, clippy::disallowed_macros, reason = "it times things")]

mod measuring;

use std::fmt::Write;
use std::process::Command;

use measuring::{best_time, peak_megabytes};
use thorp::{File, Game, Options, Playthrough};

const SCRIPTS: usize = 1600;
const ENTITIES: usize = 10_000;
const FIGURES: [&str; 5] = ["Loading, ms", "Checking, ms", "Saving, ms", "Opening the save, ms", "Peak memory, MB"];

fn main() {
    if let Some(scale) = std::env::args().nth(1).and_then(|scale| scale.parse().ok()) {
        return measure(scale).iter().for_each(|figure| println!("{figure}"));
    }
    let [usual, large] = ["1", "10"].map(|scale| {
        let output = Command::new(std::env::current_exe().expect("this program")).arg(scale).output().expect("it runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout)
            .lines()
            .map(|figure| figure.parse().expect("a figure"))
            .collect::<Vec<f64>>()
    });
    println!("| | Usual | Ten times | Growth |\n|---|---|---|---|");
    for ((name, usual), large) in FIGURES.iter().zip(usual).zip(large) {
        println!("| {name} | {usual:.0} | {large:.0} | {:.1} |", large / usual);
    }
}

fn measure(scale: usize) -> [f64; 5] {
    let (folder, mut files) =
        (tempfile::tempdir().expect("a scratch folder"), vec![("world.toml".to_owned(), world(ENTITIES * scale))]);
    files.extend(
        (0..SCRIPTS * scale / 20)
            .map(|file| (format!("part{file}.osl"), (0..20).map(|scene| script(file * 20 + scene)).collect())),
    );
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).expect("writing the game"));
    let load = || Game::load(files.iter().map(|(name, text)| File::new(&**name, &**text))).expect("the game loads");
    let loading = best_time(5, || drop(load()));
    let checking = best_time(5, || {
        assert!(
            Command::new(env!("CARGO_BIN_EXE_thorp"))
                .arg("check")
                .arg(folder.path())
                .output()
                .is_ok_and(|ran| ran.status.success())
        );
    });
    let game = load();
    let mut play = Playthrough::open(&game, Options::default()).expect("the world opens");
    play.send(thorp::Command::advance("1 season")).expect("time passes");
    let saving = best_time(5, || drop(play.save()));
    let mut options = Options::default();
    options.world = Some(File::new("save.toml", play.save().expect("the world is saved")));
    let opening = best_time(5, || drop(Playthrough::open(&game, options.clone()).expect("the save opens")));
    [loading * 1e3, checking * 1e3, saving * 1e3, opening * 1e3, peak_megabytes()]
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
    let (mut text, places) =
        (String::from("[vars]\nourClan = '@elk'\n[clan.elk]\ncattle = 50\nchief = '@person0'\n"), entities / 10);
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
