//! A bar on the terminal while a long time passes.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::Minutes;
use crate::engine::Playthrough;

/// What is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone, Default)]
pub(super) struct Progress(Arc<Mutex<Option<Passage>>>);

struct Passage {
    began: Instant,
    minutes: Minutes,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn follow(&self, play: &mut Playthrough) {
        let progress = self.clone();
        if io::stderr().is_terminal() {
            play.report_progress_to(move |rest| progress.show(rest));
        }
    }

    /// Makes room for other output. The bar comes back if time goes on passing.
    pub fn hide(&self) {
        if let Some(bar) = self
            .0
            .lock()
            .ok()
            .and_then(|mut passage| passage.take()?.bar)
        {
            bar.finish_and_clear();
        }
    }

    fn show(&self, rest: Minutes) {
        let Ok(mut passage) = self.0.lock() else {
            return;
        };
        let passage = passage.get_or_insert_with(|| Passage {
            began: Instant::now(),
            minutes: rest,
            bar: None,
        });
        if passage.began.elapsed() > PATIENCE {
            let bar = passage
                .bar
                .get_or_insert_with(|| bar("Time passes", passage.minutes as u64));
            bar.set_position((passage.minutes - rest).max(0) as u64);
        }
    }
}

/// It draws only on a terminal.
pub(super) fn bar(what: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%");
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(what)
}
