//! Prints what an hour and a command cost in a world with few idle things, and in one with many.

#![allow(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    clippy::disallowed_macros,
    reason = "it times things"
)]

mod measuring;

use std::fmt::Write;

use measuring::{median, timed};
use thorp::{Command, Event, File, Game, Options, Playthrough};

/// One timer waits for its state, and the other counts but is far from due.
const TYPES: &str = r#"
item_type "candle" {
  feature "onoff" {}
  timer "burn" { WHILE "on"  AFTER "30 minutes"  do { Destroy(self) } }
  timer "yellow" { AFTER "50 years"  do { self.color = "yellow" } }
}
"#;
const ROUNDS: usize = 500;

fn main() {
    println!("| Candles in the next room | An hour | Dropping and taking one |\n|---|---|---|");
    for candles in [10, 10_000] {
        let files = [
            File::new("world.toml", world(candles)),
            File::new("a.dat", TYPES),
        ];
        let game = Game::load(files).expect("the game loads");
        let mut play = Playthrough::open(&game, Options::default()).expect("the world opens");
        let hour = microseconds(&mut play, &[Command::advance("1 hour")]);
        let handling = [Command::act("drop candle"), Command::act("take candle")];
        let commands = microseconds(&mut play, &handling);
        println!("| {candles} | {hour:.1} µs | {commands:.0} µs |");
    }
}

fn microseconds(play: &mut Playthrough, commands: &[Command]) -> f64 {
    let mut round = || {
        for command in commands {
            let events = play.send(command.clone()).expect("the command is taken");
            let is_amiss = |event: &Event| {
                matches!(event, Event::Error(_) | Event::Acted { worked: false, .. })
            };
            assert!(!events.iter().any(is_amiss), "{events:?}");
        }
    };
    median((0..ROUNDS).map(|_| timed(&mut round).1).collect()) * 1e6
}

fn world(candles: usize) -> String {
    let mut text = String::from(
        "[location.hall]\nexits = { east = '@store' }\nprops = [{ type = 'door', exit = 'east' }]\n\
         [location.store]\nexits = { west = '@hall' }\n[person.player]\nat = '@hall'\n\
         [item]\nmine = { type = 'candle', at = '@player' }\n",
    );
    for number in 0..candles {
        let _ = writeln!(
            text,
            "candle{number} = {{ type = 'candle', at = '@store' }}"
        );
    }
    text
}
