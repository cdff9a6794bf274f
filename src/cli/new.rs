//! `thorp new`.

use std::path::PathBuf;

use super::guard::{Guard, Purpose};
use super::output::Output;
use super::{Stop, shell_words};
use crate::base::fault;
use crate::tools::shell::say;

macro_rules! starter {
    ($($path:literal),*) => { [$(($path, include_str!(concat!("../../scripts/starter/", $path)))),*] };
}

const FILES: [(&str, &str); 7] = starter![
    "story.osl",
    "things.dat",
    "world.toml",
    "thorp.toml",
    "locale/es.po",
    "tests/rules.osl",
    "tests/first_day.play"
];

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder to make; if it is there already, it must be empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn new(Arguments { folder }: &Arguments, output: &mut Output) -> Result<(), Stop> {
    let shown = folder.display();
    if folder.is_file() {
        return Err(fault!("{shown} is a file"; "name a new folder for the game").into());
    } else if folder
        .read_dir()
        .is_ok_and(|mut entries| entries.next().is_some())
    {
        return Err(fault!(
            "{shown} is not empty, so nothing was written";
            "name a new folder for the game"
        )
        .into());
    }
    std::fs::create_dir_all(folder)
        .map_err(|error| fault!("cannot make a game in {shown}: {error}"))?;
    let mut guard = Guard::new(std::slice::from_ref(folder), None);
    for (path, text) in FILES {
        guard.write(&folder.join(path), Purpose::Addition, text, output)?;
    }
    let typed = shell_words::path(folder);
    let next = format!(
        "Made a small game in {shown}. Its scenes are in {}.\n\n  thorp play {typed}     plays \
         it\n  \
         thorp check {typed}    looks for slips after an edit\n  thorp test {typed}     tries \
         every response",
        folder.join(FILES[0].0).display()
    );
    output.showing(|receive| say(receive, next))
}
