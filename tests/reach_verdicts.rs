//! Both verdicts of `thorp reach`, against brute force on small random games.
//!
//! The brute force shares nothing with the search. It plays through the public API, opens a save
//! for every move with several seeds, and waits for any number of half days whatever the game reads.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use thorp::{Command, Event, File, Game, Options, Playthrough};

use crate::support::{Folder, game};

const SETTINGS: &str = "[calendar]\nseasons = [\"Wet\", \"Dry\"]\ndays_per_season = 2\n";
const GOALS: [&str; 3] = ["first", "second", "third"];

struct Author(Pcg64);

impl Author {
    fn pick(&mut self, among: &[&str]) -> String {
        among[self.0.random_range(0..among.len())].to_owned()
    }

    fn condition(&mut self) -> String {
        let variable = self.pick(&["red", "blue"]);
        let number = self.0.random_range(0..4);
        let plain = format!(
            "{variable} {} {number}",
            self.pick(&["=", "=", ">", "<", "<>"])
        );
        match self.0.random_range(0..8) {
            0 => format!("{plain} AND {}", self.condition()),
            1 => format!(
                "{plain} AND {}",
                self.pick(&["Day = 2", "Season = 'Dry", "Hour = 12"])
            ),
            _ => plain,
        }
    }

    fn statement(&mut self) -> String {
        let variable = self.pick(&["red", "blue"]);
        match self.0.random_range(0..12) {
            0..=2 => format!(
                "{variable} = ({variable} + {}) % 4",
                self.pick(&["1", "2", "red"])
            ),
            3 => format!("{variable} = {}", self.pick(&["0", "2", "d2", "blue"])),
            4 => format!("[{}] {}", self.condition(), self.statement()),
            5 => format!("[{}] text: <red>", self.condition()),
            6 => format!("once {{\n{variable} = 3\n}}"),
            7 => format!("trigger echo {}", self.pick(&["1", "1 day", "12 hours"])),
            8 => format!("advance {}", self.pick(&["1 day", "1 season"])),
            _ => format!(
                "[{} AND {}] trigger {}",
                self.condition(),
                self.condition(),
                self.pick(&GOALS)
            ),
        }
    }

    fn menu(&mut self) -> String {
        let [a, b, c] = [(); 3].map(|()| self.statement());
        format!(
            "Response 1: A.\n{a}\n[{}] Response 2: B.\n{b}\nResponse 3: C.\n{c}\n",
            self.condition()
        )
    }

    fn story(&mut self) -> String {
        let mut story = format!(
            "var red = 0\nvar blue = 0\nvar acts = 0\ncode: opening\n@start\n{}",
            self.menu()
        );
        if self.0.random() {
            story += &format!("action: act\n[acts < 2]\nacts += 1\n{}", self.menu());
        }
        if self.0.random() {
            story += &format!("scene: card\n[{}]\n{}", self.condition(), self.menu());
        }
        let hook = self.pick(&["eachSeason", "eachDay"]);
        story += &format!(
            "code: tick\n@{hook}\n[{}] red = (red + 1) % 4\n",
            self.condition()
        );
        story += &format!(
            "[{} AND {}] trigger first\n",
            self.condition(),
            self.condition()
        );
        story += "code: echo\nblue = (blue + 1) % 4\nending: late\n[Year > 1]\ntext: Late.\n";
        story += "ending: first\ntext: first.\n";
        for goal in ["second", "third"] {
            let (one, other) = (self.condition(), self.condition());
            story +=
                &format!("ending: {goal}\n[red + blue > 1 AND {one} AND {other}]\ntext: {goal}.\n");
        }
        story
    }
}

fn endings_by_brute_force(game: &Game) -> BTreeSet<String> {
    let mut endings = BTreeSet::new();
    let mut seen = BTreeSet::new();
    let mut unvisited = vec![None];
    while let Some(save) = unvisited.pop() {
        let moves = [1, 2, 3].map(Command::answer).into_iter();
        let waits = ["12 hours", "24 hours", "36 hours", "48 hours"].map(Command::advance);
        for command in moves.chain(waits).chain([Command::act("act")]) {
            for seed in 0..12 {
                let mut options = Options::default().with_seed(seed);
                options.world = save
                    .as_ref()
                    .map(|save: &String| File::new("save", &**save));
                let mut play = Playthrough::open(game, options).unwrap();
                play.send(Command::resume()).unwrap();
                let is_answer = matches!(command, Command::Answer { .. });
                if play.is_waiting() != is_answer {
                    break;
                }
                for event in play.send(command.clone()).unwrap_or_default() {
                    if let Event::Over { ending, .. } = event {
                        endings.insert(ending);
                    }
                }
                let after = play.save().unwrap();
                let has_rolled = !after.contains("rolls = {}");
                let is_state = |line: &&str| {
                    !["seed", "rolls", "occasion"]
                        .iter()
                        .any(|key| line.starts_with(key))
                };
                let state: String = after.lines().filter(is_state).collect();
                if !play.is_over() && seen.insert(state) {
                    unvisited.push(Some(after));
                }
                if !has_rolled {
                    break;
                }
            }
        }
    }
    endings
}

#[test]
fn a_verdict_agrees_with_brute_force() {
    let games = std::env::var("GAMES").map_or(30, |count| count.parse().unwrap());
    let mut counts = [0; 5];
    for seed in 0..games {
        let story = Author(Pcg64::seed_from_u64(seed)).story();
        let files = [("a.osl", &*story), ("thorp.toml", SETTINGS)];
        let reachable = endings_by_brute_force(&game(&files));
        let folder = Folder::with(&files);
        for goal in GOALS {
            let ran = folder.thorp(&format!("reach . {goal} --effort 3"));
            let is_right = match ran.status {
                0 => ran.out.contains(&format!("\n{goal}.\n")) && reachable.contains(goal),
                1 => ran.out.contains("cannot be reached") && !reachable.contains(goal),
                _ => ran.status == 4 && !reachable.contains(goal),
            };
            assert!(
                is_right,
                "seed {seed}, {goal}:\n{story}\n{}{}",
                ran.out, ran.err
            );
            counts[ran.status as usize] += 1;
            counts[2] += u64::from(ran.out.contains("Every way"));
        }
    }
    let [reached, _, exhausted, _, undecided] = counts;
    assert!(
        reached > games / 10 && exhausted > games / 5 && undecided < games / 2,
        "{counts:?}"
    );
}
