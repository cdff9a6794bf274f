//! Holds every change to what the first release printed and saved for its example games.

use crate::support::{Folder, Ran, project, thorp_in};

/// One line of `tests/released/runs.txt`.
struct ReleasedRun {
    name: String,
    command: String,
}

fn kept(path: &str) -> String {
    std::fs::read_to_string(project("tests/released").join(path)).unwrap()
}

fn released_runs() -> Vec<ReleasedRun> {
    let mut runs = Vec::new();
    for line in kept("runs.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let (name, command) = line.split_once(' ').unwrap();
        runs.push(ReleasedRun {
            name: name.to_owned(),
            command: command.trim().to_owned(),
        });
    }
    runs
}

/// Runs a command beside the released games, and gives what it printed and saved.
fn run_and_save(command: &str, typed: &str) -> (Ran, String) {
    let scratch = Folder::with(&[]);
    let save = scratch.path("save.toml");
    let save = save.to_str().unwrap();
    let command = format!("{command} --save {}", shlex::try_quote(save).unwrap());
    let mut ran = thorp_in(&project("tests/released"), &command, typed);
    ran.err = ran.err.replace(save, "SAVE");
    (ran, scratch.read("save.toml"))
}

/// The base catalogue grows, so a trace gives other line numbers in it.
fn without_base_lines(printed: &str) -> String {
    let mut kept = String::new();
    for line in printed.split_inclusive('\n') {
        match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [file, _, rest] if file.starts_with("<base>/") => kept.extend([file, ":", rest]),
            _ => kept.push_str(line),
        }
    }
    kept
}

/// A later format may add lines, and describes a waiting run in its own way.
fn assert_holds_all_of(save: &str, released: &str, name: &str) {
    let mut lines = save.lines();
    let world = released
        .lines()
        .take_while(|line| *line != "[[engine.run.frames]]");
    for wanted in world.filter(|line| *line != "format = 1") {
        assert!(
            lines.any(|line| line == wanted),
            "{name}: the save lacks `{wanted}`"
        );
    }
}

#[test]
fn the_released_games_print_and_save_what_they_did() {
    for ReleasedRun { name, command } in released_runs() {
        let typed = std::fs::read_to_string(project(&format!("tests/released/typed/{name}.txt")));
        let (ran, save) = run_and_save(&command, &typed.unwrap_or_default());
        let printed = format!("{}--- status {}\n{}", ran.out, ran.status, ran.err);
        let released = kept(&format!("printed/{name}.txt"));
        assert_eq!(
            without_base_lines(&printed),
            without_base_lines(&released),
            "{name}"
        );
        assert_holds_all_of(&save, &kept(&format!("saves/{name}.toml")), &name);

        let game = command.split(' ').nth(1).unwrap();
        let (_, reopened) = run_and_save(&format!("run {game} --world saves/{name}.toml"), "");
        assert_eq!(
            reopened, save,
            "{name}: the released save opens as another world"
        );
    }
}
