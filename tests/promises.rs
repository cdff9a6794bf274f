//! What a release must keep for ever: its flags and its saves.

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

/// These hold each kind of state that format 2 added, and are never to be made again.
#[test]
fn saves_with_memories_timers_and_an_ending_open_whole_and_play_on() {
    let folder = project("tests/format2");
    let mut all = String::new();
    for (save, typed) in [
        (
            "talking.toml",
            "yes\n2\nstatus\nferry\n2\nwait 3 hours\nstaff\nstatus\nwest",
        ),
        ("over.toml", "status\nferry\nsaga"),
    ] {
        let kept = std::fs::read_to_string(folder.join(save)).unwrap();
        let scratch = Folder::with(&[("old.toml", &kept)]);
        for file in ["game/story.osl", "game/things.dat", "game/world.toml"] {
            scratch.write(file, std::fs::read(folder.join(file)).unwrap());
        }
        let reopened = scratch.thorp("play game --world old.toml --save new.toml");
        assert_eq!(reopened.ends(0).err, "");
        assert_eq!(scratch.read("new.toml"), kept.replace("\r\n", "\n"));
        let typed: Vec<&str> = typed.lines().collect();
        all += &scratch.dialogue("game --world old.toml --builder", &typed);
    }
    snapshot("format2", &all);
}
