//! The arguments by which a command finds its game and its world.

use std::path::{Path, PathBuf};

use super::guard::Guard;
use super::{Output, Stop, files};
use crate::base::Event;
use crate::engine::{Command, Game, Options, Playthrough};

#[derive(clap::Args)]
pub(super) struct Opening {
    /// Game folders or single files; a later folder is a mod
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A save or a hand-written world to open, in place of the starting world; it is only read
    #[arg(long, value_name = "FILE")]
    pub world: Option<PathBuf>,
    /// The seed of the dice; on a save it reseeds them
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// The language to read and type in, such as es; it changes no roll
    #[arg(long, value_name = "L", value_parser = super::strings::language)]
    pub language: Option<String>,
}

impl Opening {
    pub fn game(&self) -> Result<Game, Stop> {
        files::load_game(&self.paths)
    }

    /// The same game and language, with a save as it was left or with a new world.
    pub fn with_world(&self, world: Option<&Path>) -> Opening {
        Opening {
            paths: self.paths.clone(),
            world: world.map(Path::to_owned),
            seed: self.seed.filter(|_| world.is_none()),
            language: self.language.clone(),
        }
    }

    pub fn guard(&self) -> Guard<'_> {
        Guard::new(&self.paths, self.world.as_deref())
    }

    /// A new world with no seed takes 0.
    pub fn open_as_it_is(&self, game: &Game, options: Options) -> Result<Playthrough, Stop> {
        let world = self
            .world
            .as_deref()
            .map(|path| files::read_world(path, game))
            .transpose()?;
        Ok(Playthrough::open(
            game,
            Options {
                world,
                seed: self.seed,
                language: self.language.clone(),
                ..options
            },
        )?)
    }

    /// A new world is as its @start scripts leave it, or as it stands at their first question. The
    /// same command is to show the same, so it does not get a random seed.
    pub fn open_to_look_at(&self, game: &Game, output: &mut Output) -> Result<Playthrough, Stop> {
        let mut play = self.open_as_it_is(game, Options::default())?;
        let events = if play.was_saved().0 {
            Vec::new()
        } else {
            play.send(Command::Resume)?
        };
        for event in events
            .iter()
            .filter(|event| matches!(event, Event::Error(_) | Event::Warning(_)))
        {
            output.event(event)?;
        }
        if events.iter().any(|event| matches!(event, Event::Error(_))) {
            Err(Stop::Failed)
        } else {
            Ok(play)
        }
    }

    /// A new world with no seed takes a random one.
    pub fn open(
        &self,
        game: &Game,
        options: Options,
        output: &mut Output,
    ) -> Result<Playthrough, Stop> {
        let mut play = self.open_as_it_is(game, options)?;
        if self.seed.is_none() && !play.was_saved().0 {
            let seed = rand::random::<u32>();
            play.reseed(seed.into());
            output.note(&format!("New world, with --seed {seed}"));
        }
        output.progress.follow(&mut play);
        output.captions = play.captions();
        Ok(play)
    }
}
