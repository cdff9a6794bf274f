//! What the player can do between scenes, and read at any time: actions, offers and status pages.

use super::requests::CommandRunner;
use crate::base::{ActionOffer, Cause, Entity, Event, Outcome, ScriptId, Value, excerpt, fault};
use crate::compile::{Hook, context};
use crate::interpreter::{About, Machine, phrasebook, translation};
use crate::story::actions::{self, Standing};
use crate::story::status;
use crate::things::rules::{self, Occasion};
use crate::things::{self, Offerer, telling, words};
use crate::world::{Due, Queued, Task};

impl CommandRunner<'_> {
    /// Whether the player may do more than look.
    pub fn may_act(&self) -> bool {
        self.machine.run().frames.is_empty() && !self.machine.world.is_over()
    }

    /// Takes the game's action that a line names. `None` if it names none.
    pub fn take_action(&mut self, typed: &str, who: Option<Entity>) -> Outcome<Option<bool>> {
        let player = things::player(&self.machine);
        if self.machine.program.actions().is_empty() || (who.is_some() && who != player) {
            return Ok(None);
        }
        let refusal = match action_called(&mut self.machine, typed)? {
            None if player.is_some() => return Ok(None),
            _ if !self.may_act() => self.phrase(things::why_only_looking(&self.machine))?,
            None | Some((_, Standing::Hidden)) => self.phrase("cannot_now")?,
            Some((script, _)) => return self.begin_action(script).map(Some),
        };
        telling::reply(&mut self.machine, player, refusal)?;
        Ok(Some(false))
    }

    /// Takes an action past the hooks and its `needs`, and returns whether it will play.
    fn begin_action(&mut self, script: ScriptId) -> Outcome<bool> {
        let begin = |machine: &mut Machine| {
            let occasion = occasion_of(machine, script);
            if !rules::run_hooks_before(machine, &occasion)? {
                return Ok(false);
            }
            if let Standing::Locked(reason) = actions::standing(machine, script)? {
                return telling::reply(machine, occasion.who, reason).map(|()| false);
            }
            let with = Vec::new();
            machine
                .world
                .enqueue(Due::AfterThisRun, Queued { script, with });
            Ok(true)
        };
        let has_begun = self.undoably(begin, |has_begun| *has_begun)?;
        if has_begun && !self.machine.program.hooks(Hook::AfterAction).is_empty() {
            self.agenda.push_first(Task::AfterAction(script));
        }
        Ok(has_begun)
    }

    pub fn finish_action(&mut self, script: ScriptId) -> Outcome {
        let occasion = occasion_of(&self.machine, script);
        rules::run_hooks_after(&mut self.machine, &occasion)
    }

    pub fn offers(&mut self) {
        let may_act = self.may_act();
        let machine = &mut self.machine;
        let mut actions = Vec::new();
        for &action in machine.program.actions().iter().filter(|_| may_act) {
            match offer_of(machine, action) {
                Ok(offer) => actions.extend(offer),
                Err(fault) => machine.report(fault),
            }
        }
        let mut exits = Ok(Vec::new());
        let mut things = Ok(Vec::new());
        if let Some(player) = things::player(machine) {
            translation::for_reader(machine, |machine| {
                let mut offerer = Offerer::new(machine, player, may_act);
                exits = offerer.exits();
                things = offerer.things(usize::MAX);
            });
        }
        let exits = exits.map_err(|fault| machine.report(fault));
        let things = things.map_err(|fault| machine.report(fault));
        machine.events().push(Event::Offers {
            actions,
            exits: exits.unwrap_or_default(),
            things: things.unwrap_or_default(),
        });
    }

    pub fn status(&mut self, name: Option<&str>) -> Outcome {
        let machine = &mut self.machine;
        let pages = match name {
            Some(name) => vec![page_called(machine, name)?],
            None => machine.program.status_pages().to_vec(),
        };
        for page in pages {
            match status::read(machine, page) {
                Ok(event) => machine.events().extend(event),
                Err(fault) => machine.report(fault),
            }
        }
        Ok(())
    }

    fn phrase(&mut self, key: &str) -> Outcome<String> {
        translation::for_reader(&mut self.machine, |machine| {
            phrasebook::phrase(machine, key, About::default())
        })
    }
}

fn occasion_of(machine: &Machine, action: ScriptId) -> Occasion {
    Occasion {
        who: things::player(machine),
        verb: machine.program.script(action).name().into(),
        thing: Value::Nothing,
        target: Value::Nothing,
    }
}

/// The action that a line names, of those that are not hidden. An open one comes first.
pub(crate) fn action_called(
    machine: &mut Machine,
    typed: &str,
) -> Outcome<Option<(ScriptId, Standing)>> {
    let typed = words(typed);
    let mut locked = None;
    for &action in machine.program.actions() {
        let is_named = verbs_of(machine, action).any(|verb| words(verb) == typed);
        // A fault in one action must not stand in the way of every other line.
        let standing = match actions::standing(machine, action) {
            Err(_) if !is_named => continue,
            standing => standing?,
        };
        if standing == Standing::Hidden || !(is_named || has_label(machine, action, &typed)) {
            continue;
        }
        if standing == Standing::Open {
            return Ok(Some((action, standing)));
        }
        locked = locked.or(Some((action, standing)));
    }
    Ok(locked)
}

/// What can be typed for an action besides its label: its verbs, the reader's first, and its name.
pub(crate) fn verbs_of<'a>(
    machine: &mut Machine<'a>,
    action: ScriptId,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let script = machine.program.script(action);
    let verbs = &script.offer.verbs;
    let language = translation::for_reader(machine, |machine| translation::translating(machine));
    let translated = language.map_or(&[][..], |language| language.list(context::VERBS, verbs));
    translated
        .iter()
        .map(String::as_str)
        .chain(verbs.iter().map(|verb| &**verb))
        .chain([script.name()])
}

/// `None` if it is hidden.
pub(crate) fn offer_of(machine: &mut Machine, action: ScriptId) -> Outcome<Option<ActionOffer>> {
    let locked = match actions::standing(machine, action)? {
        Standing::Hidden => return Ok(None),
        Standing::Locked(reason) => Some(reason),
        Standing::Open => None,
    };
    Ok(Some(ActionOffer {
        name: machine.program.script(action).name().to_owned(),
        label: actions::label(machine, action)?.for_reader,
        locked,
    }))
}

fn has_label(machine: &mut Machine, script: ScriptId, typed: &[String]) -> bool {
    let first = machine.events().len();
    let label = actions::label(machine, script);
    // Nobody is shown this label, so what is unset in it is not worth a warning here.
    machine.events().truncate(first);
    label.is_ok_and(|label| words(&label.for_reader) == typed || words(&label.in_source) == typed)
}

fn page_called(machine: &mut Machine, name: &str) -> Outcome<ScriptId> {
    let program = machine.program;
    let typed = words(name);
    let mut pages = program.status_pages().iter().copied();
    let by_name = pages
        .clone()
        .find(|&page| words(program.script(page).name()) == typed);
    let found = by_name.or_else(|| pages.find(|&page| has_label(machine, page, &typed)));
    found.ok_or_else(|| {
        let names = program.status_pages().iter();
        fault!("there is no status page called `{}`", excerpt(name))
            .suggest(name, names.map(|&page| program.script(page).name()))
            .because(Cause::UnknownName)
    })
}
