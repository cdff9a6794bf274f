//! Plays a game as a host would, and checks what must hold of any world.

use thorp::{Command, Error, Event, File, Game, Options, Playthrough, Value};

pub struct Session {
    game: Game,
    play: Playthrough,
    turn: usize,
}

/// Putting an error into words must not fail either.
pub fn shown<T>(outcome: Result<T, Error>) -> Option<T> {
    outcome
        .map_err(|error| assert!(!error.to_string().is_empty()))
        .ok()
}

fn open(game: &Game, world: Option<&[u8]>) -> Result<Playthrough, Error> {
    let mut options = Options::default();
    options.world = world.map(|bytes| File::new("input.toml", bytes));
    Playthrough::open(game, options)
}

impl Session {
    pub fn open(game: &Game, world: Option<&[u8]>) -> Option<Session> {
        Some(Session {
            game: game.clone(),
            play: shown(open(game, world))?,
            turn: 0,
        })
    }

    pub fn translated(game: &Game, language: &str) -> Option<Session> {
        let options = Options::default().with_language(language);
        Some(Session {
            game: game.clone(),
            play: shown(Playthrough::open(game, options))?,
            turn: 0,
        })
    }

    /// Sends a command and answers the first few questions that follow.
    pub fn send(&mut self, mut command: Command) {
        for asked in 0..6 {
            let events = shown(self.play.send(command)).unwrap_or_default();
            let Some(question) = events.iter().rfind(|event| event.is_question()) else {
                return;
            };
            if asked == 0 && self.turn < 3 {
                self.check_save();
            }
            command = Command::answer(self.answer(question));
        }
        shown(self.play.send(Command::abandon()));
    }

    /// Walks about, lets time pass, and takes the last step back.
    pub fn wander(&mut self) {
        self.send(Command::resume());
        for typed in ["look", "take all", "inventory", "north", "east", "drop all"] {
            self.send(Command::act(typed));
        }
        self.take_offers();
        for span in ["90 minutes", "26 hours", "1 hour"] {
            self.send(Command::advance(span));
        }
        self.send(Command::undo());
    }

    /// Reads the status pages, and takes the first few actions and verbs that are offered.
    pub fn take_offers(&mut self) {
        self.send(Command::status());
        let mut lines = Vec::new();
        for event in shown(self.play.send(Command::offers())).unwrap_or_default() {
            if let Event::Offers {
                actions, things, ..
            } = event
            {
                lines.extend(actions.into_iter().take(3).map(|action| action.name));
                let verbs = things.into_iter().flat_map(|thing| thing.verbs);
                lines.extend(verbs.take(4).map(|verb| verb.line));
            }
        }
        for line in lines {
            self.send(Command::act(line));
        }
    }

    /// A save opens, and saves to the same bytes.
    pub fn check_save(&self) {
        let Some(save) = shown(self.play.save()) else {
            return;
        };
        let reopened = open(&self.game, Some(save.as_bytes()));
        let again = reopened
            .and_then(|play| play.save())
            .unwrap_or_else(|error| panic!("{error}\n{save}"));
        // A @start script that failed is tried again when the save is opened.
        if again.matches(r#"task = "start""#).count() > save.matches(r#"task = "start""#).count() {
            return;
        }
        let difference = save
            .lines()
            .zip(again.lines())
            .find(|(first, second)| first != second);
        assert!(
            save == again,
            "a save changed by being opened: {difference:?}\n{save}"
        );
    }

    fn answer(&mut self, question: &Event) -> Value {
        self.turn += 1;
        match question {
            Event::Menu { responses, .. } => {
                let open: Vec<_> = responses
                    .iter()
                    .filter(|response| response.locked.is_none())
                    .collect();
                open[self.turn % open.len()].number.into()
            }
            Event::ChooseYesNo { .. } => self.turn.is_multiple_of(2).into(),
            Event::ChooseNumber { max, .. } => (*max).into(),
            Event::ChooseFrom { options, .. } => ((self.turn % options.len() + 1) as f64).into(),
            _ => "@Asa \"<x>\"".into(),
        }
    }
}
