//! The arguments by which a command finds its game and its world.

use std::path::PathBuf;

use super::{Output, Stop, files};
use crate::engine::{Game, Options, Playthrough};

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
}

impl Opening {
    pub fn game(&self) -> Result<Game, Stop> {
        files::load_game(&self.paths)
    }

    /// A new world with no seed takes 0.
    pub fn open_as_it_is(&self, game: &Game, options: Options) -> Result<Playthrough, Stop> {
        let world = self.world.as_deref().map(|path| files::read_world(path, game)).transpose()?;
        Ok(Playthrough::open(game, Options { world, seed: self.seed, ..options })?)
    }

    /// A new world with no seed takes a random one.
    pub fn open(&self, game: &Game, options: Options, output: &mut Output) -> Result<Playthrough, Stop> {
        let mut play = self.open_as_it_is(game, options)?;
        if self.seed.is_none() && !play.was_saved().0 {
            let seed = rand::random::<u32>();
            play.reseed(seed.into());
            output.note(&format!("New world, with --seed {seed}"));
        }
        output.progress.follow(&mut play);
        Ok(play)
    }
}
