//! The least that a game needs in order to host Thorp: load, play, save at a question, and go on.

#![allow(clippy::disallowed_macros, reason = "a host does the printing")]

use thorp::{Command, Event, File, Game, Options, Playthrough};

fn main() -> Result<(), thorp::Error> {
    let game = Game::load([
        File::new("ford.osl", include_str!("../scripts/ford/ford.osl")),
        File::new("world.toml", include_str!("../scripts/ford/world.toml")),
    ])?;

    let options = Options::default().with_seed(7);
    let mut play = Playthrough::open(&game, options)?;
    show(play.send(Command::run("scene_Ford"))?);

    // The save holds the waiting question.
    let options = Options::default().with_world(File::new("save.toml", play.save()?));
    let mut play = Playthrough::open(&game, options)?;
    play.send(Command::resume())?;

    show(play.send(Command::answer(1))?);
    show(play.send(Command::advance("1 season"))?);
    show(play.send(Command::evaluate(".cattle"))?);
    Ok(())
}

fn show(events: Vec<Event>) {
    for event in events {
        match event {
            Event::Text { text, .. } | Event::Value { text, .. } => println!("{text}"),
            Event::Menu { responses, .. } => responses
                .iter()
                .for_each(|each| println!("  {}. {}", each.number, each.label)),
            Event::Error(fault) | Event::Warning(fault) => eprintln!("{fault}"),
            _ => {}
        }
    }
}
