//! Lets `play` save when it is told to go: by SIGTERM, or by the SIGHUP of a terminal that has
//! closed.
//!
//! The signal only ends the input and the output. Play then leaves as it always does, between two
//! commands, and so never saves half of one.

use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub(super) struct Dismissal {
    signal: Arc<OnceLock<i32>>,
    #[cfg(unix)]
    terminal: Option<Terminal>,
}

/// The prompt turns the echo off, and cannot turn it on again once its input has been ended.
#[cfg(unix)]
struct Terminal {
    input: std::os::fd::OwnedFd,
    modes: rustix::termios::Termios,
}

impl Dismissal {
    pub fn has_come(&self) -> bool {
        self.signal.get().is_some()
    }
}

#[cfg(unix)]
impl Dismissal {
    /// Catches the signals from now on.
    pub fn watch(&mut self) -> std::io::Result<()> {
        use rustix::{process, stdio};
        use signal_hook::consts::{SIGHUP, SIGTERM};

        let mut signals = signal_hook::iterator::Signals::new([SIGHUP, SIGTERM])?;
        let nowhere = std::fs::File::options()
            .read(true)
            .write(true)
            .open("/dev/null")?;
        if let Ok(modes) = rustix::termios::tcgetattr(stdio::stdin()) {
            self.terminal = Some(Terminal {
                input: rustix::io::dup(stdio::stdin())?,
                modes,
            });
        }
        let caught = self.signal.clone();
        std::thread::Builder::new().spawn(move || {
            let Some(signal) = signals.forever().next() else {
                return;
            };
            caught.get_or_init(|| signal);
            let _ = stdio::dup2_stdin(&nowhere);
            let _ = stdio::dup2_stdout(&nowhere);
            // A read or a write that is waiting starts again after a signal, and then finds
            // /dev/null.
            let _ = process::kill_process(process::getpid(), process::Signal::TERM);
        })?;
        Ok(())
    }

    /// Ends the program as the signal would have, if one has come.
    pub fn obey(&self) {
        if let Some(&signal) = self.signal.get() {
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    pub fn restore_terminal(&mut self) {
        if self.has_come()
            && let Some(terminal) = self.terminal.take()
        {
            // It may be gone altogether.
            let _ = rustix::termios::tcsetattr(
                terminal.input,
                rustix::termios::OptionalActions::Now,
                &terminal.modes,
            );
        }
    }
}

/// Other systems have no such signals.
#[cfg(not(unix))]
impl Dismissal {
    pub fn watch(&mut self) -> std::io::Result<()> {
        Ok(())
    }

    pub fn obey(&self) {}

    pub fn restore_terminal(&mut self) {}
}
