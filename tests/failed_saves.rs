//! A save that cannot be finished leaves the old file whole.

#![cfg(unix)]

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::Folder;

const OLD: &str = "[vars]\ngold = 3\n";
const RUN: &str = "run a.osl --seed 1 --world saves/w.toml --save saves/w.toml";

fn herd(size: usize) -> Folder {
    Folder::with(&[
        ("a.osl", &format!("herd = Range(1, {size})\n")),
        ("saves/w.toml", OLD),
    ])
}

fn shell(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", line, env!("CARGO_BIN_EXE_thorp")])
        .current_dir(folder.path(""));
    command
}

fn files_beside_the_save(folder: &Folder) -> impl Iterator<Item = std::fs::DirEntry> {
    std::fs::read_dir(folder.path("saves"))
        .unwrap()
        .flatten()
        .filter(|file| file.file_name() != "w.toml")
}

#[track_caller]
fn check_refusal(folder: &Folder, command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(
        error.contains(&format!("cannot write saves/w.toml: {cause}")),
        "{error}"
    );
    assert_eq!(
        (output.status.code(), folder.read("saves/w.toml")),
        (Some(1), OLD.to_owned())
    );
    assert_eq!(files_beside_the_save(folder).count(), 0);
}

#[test]
fn when_room_runs_out_half_way() {
    let folder = herd(5000);
    check_refusal(
        &folder,
        &mut shell(&folder, &format!("ulimit -f 4; exec \"$0\" {RUN}")),
        "File too large",
    );
}

#[test]
fn when_the_folder_or_the_file_is_read_only() {
    let folder = herd(1);
    let permit = |name, mode| {
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(mode)).unwrap()
    };
    // Nothing is read-only to root, so another user runs a copy that it can reach.
    assert!(
        shell(&folder, "cp \"$0\" thorp && chmod -R a+rX .")
            .status()
            .unwrap()
            .success()
    );
    let mut command = shell(&folder, &format!("exec ./thorp {RUN}"));
    if folder.path("thorp").metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    permit("saves", 0o555);
    check_refusal(&folder, &mut command, "Permission denied");
    permit("saves", 0o777);
    permit("saves/w.toml", 0o444);
    check_refusal(&folder, &mut command, "the file is read-only");
}

/// The kill comes as soon as any bytes are seen. If that is too late, the new save must be whole.
#[test]
fn when_the_program_is_killed_while_it_writes() {
    let folder = herd(200_000);
    let mut child = shell(&folder, &format!("exec \"$0\" {RUN}"))
        .spawn()
        .unwrap();
    let has_bytes = |file: std::fs::DirEntry| file.metadata().is_ok_and(|file| file.len() > 0);
    let mut old_file = std::fs::File::open(folder.path("saves/w.toml")).unwrap();
    while child.try_wait().unwrap().is_none() && !files_beside_the_save(&folder).any(has_bytes) {}
    child.kill().unwrap();
    child.wait().unwrap();
    let left = folder.read("saves/w.toml");
    assert_eq!(std::io::read_to_string(&mut old_file).unwrap(), OLD);
    folder.write("saves/w.toml", OLD);
    folder.thorp(RUN).ends(0);
    assert!(left == OLD || left == folder.read("saves/w.toml"));
}
