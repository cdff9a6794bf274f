//! The world as it was when the waiting scene began, for when an edit takes away the place at which
//! that scene waits.
#![cfg(feature = "tools")]

use std::collections::VecDeque;

use super::requests::CommandRunner;
use super::{Game, Playthrough, Receiver};
use crate::base::{Error, HostValue, Outcome, ScriptId, Set, Value};
use crate::compile::Program;
use crate::interpreter::{FrameKind, Machine, Run, host_values};
use crate::save;

/// Each is a whole save, and only undo makes an earlier one of use.
const MOST_KEPT: usize = 10;

/// The latest last, each with the number of changes that the playthrough had once it had begun.
#[derive(Default)]
pub(super) struct SceneStarts(VecDeque<(usize, SceneStart)>);

/// It names nothing by position, so that another version of the game can read it.
#[derive(Clone)]
struct SceneStart {
    save: String,
    arguments: Vec<HostValue>,
    with: Vec<(String, HostValue)>,
}

/// A playthrough in a new version of its game, just before the scene that it was waiting in.
pub(crate) struct Rewind {
    pub play: Playthrough,
    /// The same scene in the new version, under whatever name.
    pub scene: Option<ScriptId>,
    kind: FrameKind,
    start: SceneStart,
}

impl CommandRunner<'_> {
    /// Only a scene that has come to a question is worth a save.
    pub fn keep_scene_start(&mut self) {
        let changes = self.undo.height();
        let starts = &mut self.scene_starts.0;
        starts.retain(|(begun_at, _)| *begun_at <= changes);
        let entry = self.machine.take_entry();
        let Some(entry) = entry.filter(|_| self.machine.run().question.is_some()) else {
            return;
        };
        let machine = &self.machine;
        let mut world = machine.world.clone();
        world.go_back_to(&entry.mark);
        let state = (&world, &Run::default(), &*self.agenda);
        let Ok(save) = save::write(machine.program, state, self.update_notes) else {
            return starts.clear();
        };
        let carried = |value| host_values::for_host(machine, value);
        let with = entry.with.iter();
        let start = SceneStart {
            save,
            arguments: entry.arguments.iter().map(carried).collect(),
            with: with
                .map(|(name, value)| (world.spelling(*name).to_string(), carried(value)))
                .collect(),
        };
        if starts.len() == MOST_KEPT {
            starts.pop_front();
        }
        starts.push_back((changes, start));
    }
}

impl Playthrough {
    pub(crate) fn keep_scene_starts(&mut self) {
        self.host.notes_entries = true;
    }

    /// For the same world in another version of the game, where nothing can be undone.
    pub(super) fn take_scene_start_from(&mut self, old: &Playthrough) {
        self.host.notes_entries = old.host.notes_entries;
        let latest = old.scene_starts.0.back().map(|(_, start)| start.clone());
        self.scene_starts.0.extend(latest.map(|start| (0, start)));
    }

    /// The script that the waiting run began with, or last went to.
    pub(crate) fn waiting_scene(&self) -> Option<ScriptId> {
        self.state.run.frames.first().map(|frame| frame.script)
    }

    /// `None` if the scene's start is not known, as when a save was opened in the middle of it.
    pub(crate) fn rewound(&self, game: &Game) -> Result<Option<Rewind>, Error> {
        let frame = self.state.run.frames.first();
        let Some((frame, (_, start))) = frame.zip(self.scene_starts.0.back()) else {
            return Ok(None);
        };
        Ok(Some(Rewind {
            play: self.reopened_from(start.save.clone(), game)?,
            scene: successor(self.game.program(), frame.script, game.program()),
            kind: frame.kind,
            start: start.clone(),
        }))
    }
}

impl Rewind {
    /// Gives the playthrough, with the scene begun again ahead of all that is pending.
    pub fn replay(self, receive: Receiver) -> Playthrough {
        let Rewind {
            mut play,
            scene,
            kind,
            start,
        } = self;
        play.with_runner(receive, |runner| {
            if let Some(scene) = scene {
                runner.machine.renew_budget();
                runner.attempt(|runner| begin_again(runner, scene, kind, &start));
            }
            runner.deliver();
            runner.work();
        });
        play
    }
}

fn begin_again(
    runner: &mut CommandRunner,
    scene: ScriptId,
    kind: FrameKind,
    start: &SceneStart,
) -> Outcome {
    let machine = &runner.machine;
    let taken = machine.program.script(scene).parameters.len();
    let arguments = start.arguments.iter().take(taken);
    let arguments = arguments.map(|value| surviving(machine, value)).collect();
    let mut with = Vec::new();
    for (name, value) in &start.with {
        let name = machine.world.names().find(name);
        with.extend(name.map(|name| (name, surviving(machine, value))));
    }
    runner.play(scene, kind, arguments, &with)
}

/// A value that names what the edit has removed is `nothing`, as it would be in a save.
fn surviving(machine: &Machine, value: &HostValue) -> Value {
    host_values::taken_from_host(machine, value).unwrap_or_default()
}

/// The script of the same name, or else the new script that has the most of its lines.
fn successor(old: &Program, script: ScriptId, new: &Program) -> Option<ScriptId> {
    if let Some(same) = new.script_with_key(&old.script(script).key) {
        return Some(same);
    }
    let lines = lines_of(old, script);
    let shared = |id: &ScriptId| lines_of(new, *id).intersection(&lines).count();
    new.script_ids()
        .filter(|&id| old.script_with_key(&new.script(id).key).is_none())
        .max_by_key(shared)
        .filter(|likest| shared(likest) > 0)
}

fn lines_of(program: &Program, script: ScriptId) -> Set<&str> {
    let text = program.sources.text(program.script(script).span);
    let lines = text.lines().map(str::trim);
    lines
        .filter(|line| line.contains(char::is_alphanumeric))
        .collect()
}
