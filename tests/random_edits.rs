//! Seeded random scripts and edits whose true place is known: no run resumes elsewhere, and few are dropped.
//!
//! `cargo test random_edits -- --nocapture` prints the rates of drops.

use rand::RngExt;
use thorp::{Command, Event, Game};

use crate::support::revisions::{Author, Edit, LIBRARY, WORLD, Written};
use crate::support::{game, new_world, reopen};

/// For each of the seven kinds of edit.
const SAVES: usize = 1500;

const SCRIPTS_IN_A_GAME: usize = 20;

#[derive(Default)]
struct Tally {
    saves: usize,
    /// Those whose question is still there, under the same guards.
    resumable: usize,
    dropped: usize,
}

fn load(scripts: &[Written]) -> Game {
    let mut text = LIBRARY.to_owned();
    for (number, script) in scripts.iter().enumerate() {
        text += &format!("code: main{number}\n{}", script.text);
    }
    game(&[("a.osl", &text), ("world.toml", WORLD)])
}

/// Which question of its first script a save waits at, by the lines of its shape that ask.
fn waiting_at<'a>(save: &str, script: &'a Written) -> &'a (usize, String) {
    let line: usize = save
        .lines()
        .find_map(|line| line.strip_prefix("line = "))
        .unwrap()
        .parse()
        .unwrap();
    let shape = save
        .split_once("[engine.run.shapes]")
        .unwrap()
        .1
        .split("{ is = ")
        .skip(1);
    &script.questions[shape
        .take(line - 1)
        .filter(|line| line.contains("asks = "))
        .count()]
}

/// A save at each question of one random way through a script.
fn saves_of(game: &Game, number: usize, author: &mut Author) -> Vec<String> {
    let mut play = new_world(game, author.dice.random());
    let mut events = play.send(Command::run(format!("main{number}"))).unwrap();
    let mut saves = Vec::new();
    while play.is_waiting() {
        saves.push(play.save().unwrap());
        let answer = match events.last() {
            Some(Event::Menu { responses, .. }) => {
                author.dice.random_range(1..=responses.len()).to_string()
            }
            Some(Event::ChooseYesNo { .. }) => "yes".to_owned(),
            _ => "1".to_owned(),
        };
        events = play.send(Command::answer(answer)).unwrap();
    }
    saves
}

impl Tally {
    fn open(&mut self, save: &str, update: &Game, old: &Written, new: &Written) {
        let question = waiting_at(save, old);
        let is_resumable = new.questions.contains(question);
        let resumed = reopen(update, save);
        if resumed.is_waiting() {
            assert_eq!(
                waiting_at(&resumed.save().unwrap(), new),
                question,
                "{save}\n{}\n{}",
                old.text,
                new.text
            );
        }
        self.saves += 1;
        self.resumable += usize::from(is_resumable);
        self.dropped += usize::from(is_resumable && !resumed.is_waiting());
    }
}

/// The share of the resumable runs that are dropped.
fn rate_of_drops(edit: Edit) -> f64 {
    let mut author = Author::new(edit as u64);
    let mut tally = Tally::default();
    while tally.saves < SAVES {
        let (old, new): (Vec<_>, Vec<_>) = (0..SCRIPTS_IN_A_GAME)
            .map(|_| author.two_versions(edit))
            .unzip();
        let (released, update) = (load(&old), load(&new));
        for number in 0..SCRIPTS_IN_A_GAME {
            for save in saves_of(&released, number, &mut author) {
                tally.open(&save, &update, &old[number], &new[number]);
            }
        }
    }
    #[expect(clippy::disallowed_macros, reason = "`--nocapture` shows the figures")]
    {
        println!(
            "{edit:?}: {} saves, {} resumable, {} of those dropped",
            tally.saves, tally.resumable, tally.dropped
        );
    }
    tally.dropped as f64 / tally.resumable as f64
}

#[test]
fn rewording_drops_no_run() {
    assert_eq!(rate_of_drops(Edit::Words), 0.0);
}

#[test]
fn other_statements_drop_no_run() {
    assert_eq!(rate_of_drops(Edit::Statements), 0.0);
}

#[test]
fn both_at_once_drop_few() {
    assert!(rate_of_drops(Edit::WordsAndStatements) < 0.01);
}

#[test]
fn added_questions_capture_no_run() {
    assert!(rate_of_drops(Edit::AddedQuestions) < 0.03);
}

#[test]
fn removed_questions_hand_their_runs_to_no_other() {
    assert!(rate_of_drops(Edit::RemovedQuestions) < 0.03);
}

#[test]
fn moved_questions_take_their_runs_along() {
    assert!(rate_of_drops(Edit::Moves) < 0.05);
}

#[test]
fn no_run_resumes_under_another_guard() {
    assert!(rate_of_drops(Edit::Guards) < 0.03);
}
