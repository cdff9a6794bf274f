//! `play --save` keeps what was played, however it is told to go.

#![cfg(unix)]

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::{io::FdFlags, pty, termios};

use crate::support::Folder;

const GAME: &str = "code: opening\n@start\ntext: Begin.\n\ncode: chatter\nforeach i in Range(1, 9000) {\n\
    text: These words go on and on, until they are more than any pipe can hold.\n}\ntalked = true\n";

fn play(folder: &Folder) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_thorp"));
    command
        .args(["play", "a.osl", "--seed", "1", "--save", "s.toml"])
        .current_dir(folder.path(""));
    command
        .env("TERM", "xterm")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    command
}

fn read_until(output: &mut impl Read, wanted: &str) {
    let mut seen = Vec::new();
    while !seen.ends_with(wanted.as_bytes()) {
        let mut byte = [0];
        assert!(
            output.read_exact(&mut byte).is_ok(),
            "no {wanted:?} in {}",
            String::from_utf8_lossy(&seen)
        );
        seen.extend(byte);
    }
}

/// The input stays open, so only the signal can end it.
fn dismiss(mut child: Child, signal: Signal) {
    let _input = child.stdin.take();
    kill_process(Pid::from_child(&child), signal).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
}

/// A game that has passed a year and waits at its prompt, and the player's end of its terminal.
fn at_a_terminal(folder: &Folder) -> (Child, File) {
    let ours = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    rustix::io::fcntl_setfd(&ours, FdFlags::CLOEXEC).unwrap();
    pty::grantpt(&ours).unwrap();
    pty::unlockpt(&ours).unwrap();
    let name = pty::ptsname(&ours, Vec::new()).unwrap();
    let theirs = rustix::fs::open(
        name,
        OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC,
        Mode::empty(),
    )
    .unwrap();
    let child = play(folder)
        .stdin(theirs.try_clone().unwrap())
        .stdout(theirs)
        .spawn()
        .unwrap();
    let mut terminal = File::from(ours);
    read_until(&mut terminal, "> ");
    terminal.write_all(b"wait year\r").unwrap();
    read_until(&mut terminal, "year 2");
    read_until(&mut terminal, "> ");
    (child, terminal)
}

#[test]
fn on_a_signal_while_it_waits_for_a_line() {
    let json = "{\"command\":\"advance\",\"span\":\"1 year\"}\n";
    for signal in [Signal::TERM, Signal::HUP] {
        for (flag, typed, reply) in [
            ("--builder", "wait year\nwait year", "year 2"),
            ("--json", json, "ready"),
        ] {
            let folder = Folder::with(&[("a.osl", GAME)]);
            let mut child = play(&folder).arg(flag).spawn().unwrap();
            child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(typed.as_bytes())
                .unwrap();
            read_until(child.stdout.as_mut().unwrap(), reply);
            dismiss(child, signal);
            assert!(folder.read("s.toml").contains("[clock]\nyear = 2\n"));
        }
    }
}

#[test]
fn on_a_signal_while_nobody_reads_its_output() {
    let folder = Folder::with(&[("a.osl", GAME)]);
    let mut child = play(&folder).arg("--builder").spawn().unwrap();
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(b"run chatter\n")
        .unwrap();
    read_until(child.stdout.as_mut().unwrap(), "These words");
    dismiss(child, Signal::TERM);
    assert!(folder.read("s.toml").contains("talked = true"));
}

#[test]
fn on_a_signal_at_the_prompt_and_the_terminal_echoes_again() {
    let folder = Folder::with(&[("a.osl", GAME)]);
    let (child, terminal) = at_a_terminal(&folder);
    dismiss(child, Signal::TERM);
    assert!(folder.read("s.toml").contains("[clock]\nyear = 2\n"));
    assert!(
        termios::tcgetattr(terminal)
            .unwrap()
            .local_modes
            .contains(termios::LocalModes::ECHO)
    );
}

#[test]
fn when_its_terminal_closes() {
    let folder = Folder::with(&[("a.osl", GAME)]);
    let (mut child, terminal) = at_a_terminal(&folder);
    drop(terminal);
    child.wait().unwrap();
    assert!(folder.read("s.toml").contains("[clock]\nyear = 2\n"));
}

#[test]
fn but_not_for_a_stray_byte() {
    let folder = Folder::with(&[("a.osl", GAME)]);
    let (mut child, mut terminal) = at_a_terminal(&folder);
    terminal.write_all(b"\xff").unwrap();
    read_until(&mut terminal, "> ");
    terminal.write_all(b"wait year\r").unwrap();
    read_until(&mut terminal, "year 3");
    read_until(&mut terminal, "> ");
    terminal.write_all(b"quit\r").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
