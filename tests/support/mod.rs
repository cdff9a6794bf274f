//! What the tests share: a scratch folder to run the binary in, and short ways to use the API.

pub mod editor;
pub mod games;
pub mod revisions;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use thorp::{Event, File, Game, Options, Playthrough};

pub struct Folder(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files of a folder of the project that have an extension, in order.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(project(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect();
    files.sort();
    assert!(!files.is_empty(), "no .{extension} files in {folder}");
    files
}

pub fn snapshot(name: &str, text: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, text));
}

pub fn thorp_in(folder: &Path, arguments: &str, input: &str) -> Ran {
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_thorp"))
        .args(shlex::split(arguments).unwrap())
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A run that asks nothing may be over before its input is written.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().expect("it was killed"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn thorp(&self, arguments: &str) -> Ran {
        self.typing(arguments, "")
    }

    /// A session of `thorp play`, with each command set before its reply. The game must not write to its own files.
    pub fn dialogue(&self, arguments: &str, commands: &[&str]) -> String {
        let (mut dialogue, mut before) = (String::new(), (0, 0));
        for count in 0..=commands.len() {
            let ran = self
                .typing(
                    &format!("play {arguments} --seed 1"),
                    &commands[..count].join("\n"),
                )
                .ends(0);
            let err = ran.err.trim_end_matches(
                "The builder's last changes were not written to the starting world.\n",
            );
            dialogue.extend(
                commands[..count]
                    .last()
                    .map(|command| format!("> {command}\n")),
            );
            dialogue.extend([&ran.out[before.0..], &err[before.1..]]);
            before = (ran.out.len(), err.len());
        }
        dialogue
    }

    pub fn typing(&self, arguments: &str, input: &str) -> Ran {
        thorp_in(self.0.path(), arguments, input)
    }
}

impl Ran {
    #[track_caller]
    pub fn ends(self, status: i32) -> Ran {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, out: &str) -> Ran {
        assert_eq!(self.out, out, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn reports(self, piece: &str) -> Ran {
        assert!(self.err.contains(piece), "no {piece:?} in:\n{}", self.err);
        self
    }
}

pub fn game(files: &[(&str, &str)]) -> Game {
    Game::load(files.iter().map(|(name, text)| File::new(*name, *text)))
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn new_world(game: &Game, seed: u64) -> Playthrough {
    Playthrough::open(game, Options::default().with_seed(seed)).unwrap()
}

pub fn reopen(game: &Game, save: &str) -> Playthrough {
    let options = Options::default().with_world(File::new("save.toml", save));
    Playthrough::open(game, options).unwrap_or_else(|error| panic!("{error}\n{save}"))
}

/// The prose among some events, with any error or warning.
pub fn said(events: &[Event]) -> Vec<String> {
    let line = |event: &Event| match event {
        Event::Text { text, .. } => Some(text.clone()),
        Event::Error(error) => Some(format!("error: {}", error.text)),
        Event::Warning(warning) => Some(format!(
            "warning: {}",
            warning.code.as_deref().unwrap_or_default()
        )),
        _ => None,
    };
    events.iter().filter_map(line).collect()
}

/// The same cases on every run, and no files of past failures.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
