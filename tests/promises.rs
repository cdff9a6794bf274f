//! What a release must keep for ever: its public API, its flags, and its saves.

use std::collections::BTreeMap;

use crate::support::{Folder, project, snapshot, thorp_in};

#[test]
fn the_help_of_each_command_is_as_released() {
    let help = |command: &str| {
        Folder::with(&[])
            .thorp(&format!("{command} --help"))
            .ends(0)
            .out
            .replace("thorp.exe", "thorp")
    };
    let (mut unvisited, mut all) = (vec![String::new()], String::new());
    while let Some(command) = unvisited.pop() {
        let text = help(&command);
        let listed = text
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .map_while(|line| line.split_whitespace().next());
        unvisited.splice(
            ..0,
            listed
                .filter(|name| *name != "help")
                .map(|name| format!("{command} {name}"))
                .collect::<Vec<_>>()
                .into_iter()
                .rev(),
        );
        all += &format!("$ thorp{command} --help\n{text}\n");
    }
    snapshot("help", &all);
}

/// It reads the source as rustfmt lays it out: each item that `lib.rs` exports, with its public fields, methods and traits.
#[test]
fn the_public_api_is_as_released() {
    let (library, mut items) = (
        std::fs::read_to_string(project("src/lib.rs")).unwrap(),
        BTreeMap::<String, Vec<String>>::new(),
    );
    let exports: Vec<&str> = library
        .split("\npub use ")
        .skip(1)
        .map(|export| export.split(';').next().unwrap())
        .collect();
    let names: Vec<&str> = exports
        .iter()
        .flat_map(|export| export.split(|c: char| !c.is_alphanumeric()))
        .filter(|word| word.starts_with(char::is_uppercase))
        .collect();
    for folder in ["src/base", "src/engine"] {
        for file in crate::support::files_in(folder, "rs")
            .iter()
            .filter(|file| !file.ends_with("base/value.rs"))
        {
            for item in std::fs::read_to_string(file)
                .unwrap()
                .replace("\r\n", "\n")
                .split_inclusive("\n}\n")
                .flat_map(|items| items.split("\n\n///"))
            {
                if let Some((name, lines)) =
                    public_part(item).filter(|(name, _)| names.contains(name))
                {
                    items.entry(name.to_owned()).or_default().push(lines);
                }
            }
        }
    }
    items.values_mut().for_each(|parts| parts.sort());
    snapshot(
        "public_api",
        &format!(
            "{}\n\n{}",
            exports.join("\n"),
            items.into_values().flatten().collect::<Vec<_>>().join("\n")
        ),
    );
}

fn public_part(item: &str) -> Option<(&str, String)> {
    let head = item.lines().find(|line| {
        ["pub struct ", "pub enum ", "impl"]
            .iter()
            .any(|start| line.starts_with(start))
    })?;
    let name = head
        .rsplit(" for ")
        .next()?
        .split(|c: char| !c.is_alphanumeric())
        .find(|word| word.starts_with(char::is_uppercase))?;
    let (attributes, body) = item.split_at(item.find(head)?);
    let lines: Vec<&str> = match head.split(' ').nth(1)? {
        _ if head.contains(" for ") => vec![head],
        _ if head.starts_with("impl") => [head]
            .into_iter()
            .chain(
                body.match_indices("\n    pub fn ")
                    .filter_map(|(at, _)| body[at + 1..].split(" {\n").next()),
            )
            .collect(),
        kind => {
            let is_public = |line: &&str| {
                line.starts_with("pub")
                    || line.starts_with("    pub ")
                    || (kind == "enum" && !line.trim().starts_with("//"))
            };
            let attributes = attributes
                .lines()
                .rev()
                .take_while(|line| line.starts_with("#["));
            attributes.chain(body.lines().filter(is_public)).collect()
        }
    };
    (lines.len() > 1 || !head.starts_with("impl") || head.contains(" for "))
        .then(|| (name, lines.join("\n") + "\n"))
}

/// These saves were written by the first release, and are never to be made again.
#[test]
fn saves_of_format_1_open_whole_and_play_on() {
    let (folder, scratch, mut all) = (project("tests/format1"), Folder::with(&[]), String::new());
    let copy = shlex::try_quote(scratch.path("again.toml").to_str().unwrap())
        .unwrap()
        .into_owned();
    for (save, status, answers) in [
        ("waiting.toml", 3, " --choose yes,Tove"),
        ("town.toml", 0, " --choose 1,Tove"),
    ] {
        assert_eq!(
            thorp_in(
                &folder,
                &format!("run game --world {save} --save {copy}"),
                ""
            )
            .status,
            status
        );
        let [kept, written] = [
            std::fs::read_to_string(folder.join(save))
                .unwrap()
                .replace("\r\n", "\n"),
            scratch.read("again.toml"),
        ];
        // The place of a waiting run is described otherwise now, but its values are the same.
        let contents = |save: &str| {
            let save = save[save.find("[clock]").unwrap()..].replace("\n# End of the save.\n", "");
            let (world, frames) = save
                .split_once("[[engine.run.frames]]")
                .unwrap_or((&save, ""));
            let values = frames
                .split("value = ")
                .skip(1)
                .map(|rest| rest.split('}').next().unwrap());
            format!("{world}{}", values.collect::<String>())
        };
        assert_eq!(
            contents(&written),
            contents(&kept),
            "opening {save} lost or changed something"
        );
        let ran = thorp_in(
            &folder,
            &format!("run game --world {save} --script report --advance 3days{answers}"),
            "",
        )
        .ends(0);
        all += &format!("== {save}\n{}{}", ran.out, ran.err);
    }
    snapshot("format1", &all);
}

/// These were written when format 2 was new, and are never to be made again either.
#[test]
fn saves_of_format_2_open_whole_and_play_on() {
    let folder = project("tests/format1");
    for (save, answers) in [("waiting.toml", "yes,Tove"), ("town.toml", "1,Tove")] {
        let [first, second] = [save.to_owned(), format!("../format2/{save}")].map(|save| {
            let scratch = Folder::with(&[]);
            let copy = shlex::try_quote(scratch.path("on.toml").to_str().unwrap()).unwrap().into_owned();
            let command =
                format!("run game --world {save} --script report --advance 3days --choose {answers} --save {copy}");
            (thorp_in(&folder, &command, "").ends(0), scratch.read("on.toml"))
        });
        assert_eq!(second, first, "{save}");
    }
}
