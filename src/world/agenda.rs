//! What is still to be done once the present run is over.
//!
//! The agenda is saved with a waiting run, so time can stop passing at a question and go on later.

use std::collections::VecDeque;

use crate::base::{Minutes, ScriptId, Value};

#[derive(Clone, Default)]
pub(crate) struct Agenda(VecDeque<Task>);

#[derive(Clone)]
pub(crate) enum Task {
    Start(ScriptId),
    Hook(ScriptId),
    Run(ScriptId, Vec<Value>),
    Assign(String),
    /// The `@afterAction` hooks of an action that has played.
    AfterAction(ScriptId),
    /// The minutes that are still to pass.
    Advance(Minutes),
    /// What timers and the population do at this minute.
    Round,
    DueTriggers,
    /// The scenes that are still to be drawn this season.
    Draw(u32),
}

impl Agenda {
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.0.iter()
    }

    pub fn push(&mut self, task: Task) {
        self.0.push_back(task);
    }

    pub fn push_first(&mut self, task: Task) {
        self.0.push_front(task);
    }

    pub fn pop(&mut self) -> Option<Task> {
        self.0.pop_front()
    }

    /// Lengthens the time that is to pass before the next script which the host has asked for.
    pub fn add_time(&mut self, added: Minutes) {
        let is_run = |task: &Task| matches!(task, Task::Run(..));
        let position = self.0.iter().position(is_run).unwrap_or(self.0.len());
        match position.checked_sub(1).map(|last| &mut self.0[last]) {
            Some(Task::Advance(minutes)) => *minutes += added,
            _ => self.0.insert(position, Task::Advance(added)),
        }
    }

    pub fn drop_time(&mut self) {
        self.0.retain(|task| !matches!(task, Task::Advance(_)));
    }

    /// Whether the world is still being set up.
    pub fn is_opening(&self) -> bool {
        self.tasks()
            .any(|task| matches!(task, Task::Start(_) | Task::Assign(_)))
    }

    pub fn will_start(&self, script: ScriptId) -> bool {
        self.tasks()
            .any(|task| matches!(task, Task::Start(pending) if *pending == script))
    }

    pub fn minutes_to_pass(&self) -> Minutes {
        self.tasks()
            .map(|task| {
                if let Task::Advance(minutes) = task {
                    *minutes
                } else {
                    0
                }
            })
            .fold(0, Minutes::saturating_add)
    }
}
