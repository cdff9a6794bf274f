//! A number that is the same for two worlds when nothing that matters differs between them.

use super::Survey;
use super::relevance::Holder;
use crate::base::{ScriptId, Value, hash_text, mix, with_stack};
use crate::compile::{Memory, Op, Pc};
use crate::engine::Stage;
use crate::world::{Due, History, Task, Watched, World};

/// It is wide enough that no search will meet two worlds with one key.
pub(super) type Key = [u64; 2];

pub(super) struct Digest<'w> {
    world: &'w World,
    pub key: Key,
    /// How many numbers have gone into it.
    pub size: u64,
}

pub(super) fn digest<'w>(survey: &Survey, stage: &'w Stage) -> Digest<'w> {
    let mut digest = Digest::new(stage.world());
    digest.values(survey);
    digest.time(survey);
    for id in survey.program.script_ids() {
        digest.history(survey, id);
    }
    digest.run(survey, stage);
    digest
}

impl<'w> Digest<'w> {
    pub fn new(world: &'w World) -> Digest<'w> {
        Digest {
            world,
            key: [0, 1],
            size: 0,
        }
    }

    fn add(&mut self, number: u64) {
        let [first, second] = self.key;
        self.key = [
            mix(&[first ^ number]),
            mix(&[second.wrapping_add(number), first]),
        ];
        self.size += 1;
    }

    fn add_all(&mut self, numbers: impl IntoIterator<Item = u64>) {
        for number in numbers {
            self.add(number);
        }
    }

    fn text(&mut self, text: &str) {
        self.add(hash_text(text));
        self.size += text.len() as u64 / 8;
    }

    pub fn value(&mut self, value: &Value) {
        let value = self.world.living(value);
        let (sort, number) = match &value {
            Value::Nothing => (0, 0),
            Value::Bool(truth) => (1, u64::from(*truth)),
            Value::Whole(number) => (2, *number as u64),
            Value::Real(number) => (3, number.to_bits()),
            Value::Entity(entity) => (4, u64::from(entity.table) << 32 | u64::from(entity.row)),
            Value::Script(script) => (5, script.0.into()),
            Value::Text(text) => (6, hash_text(text)),
            Value::List(list) => (7, list.len() as u64),
            Value::Record(record) => (8, record.iter().count() as u64),
        };
        self.add(sort);
        self.add(number);
        if let Value::List(list) = &value {
            with_stack(|| list.iter().for_each(|item| self.value(item)));
        }
        for (key, field) in value.fields() {
            self.text(key);
            with_stack(|| self.value(field));
        }
    }

    fn values(&mut self, survey: &Survey) {
        let world = self.world;
        let relevance = &survey.relevance;
        for &name in &survey.variables {
            match (world.slot(name), survey.ceilings.get(&name)) {
                (Value::Whole(count), Some(ceiling)) => {
                    self.value(&Value::Whole(*count.min(ceiling)))
                }
                (value, _) => self.value(value),
            }
        }
        for entity in world.entities() {
            self.value(&Value::Entity(entity));
            for (name, value) in world.own_properties(entity) {
                if relevance.has(Holder::Property(name)) {
                    self.text(world.spelling(name));
                    self.value(&value);
                }
            }
        }
        for (watched, watcher) in world.watches() {
            let (Watched::Variable(name) | Watched::Property(_, name)) = watched;
            if let Watched::Property(owner, _) = watched {
                self.value(&Value::Entity(owner));
            }
            self.text(world.spelling(name));
            self.add(watcher.0.into());
        }
        for line in world.saga().iter().filter(|_| relevance.has_saga) {
            self.text(&line.text);
        }
        self.text(world.counters.ending.as_deref().unwrap_or_default());
        self.value(&world.counters.players_place.into());
    }

    fn time(&mut self, survey: &Survey) {
        let counters = &self.world.counters;
        for part in survey
            .pace
            .reading(&survey.program.settings.calendar, counters.now)
        {
            self.add(part as u64);
        }
        self.add(counters.added_time as u64);
        self.add(self.world.queue().len() as u64);
        for (ticket, queued) in self.world.queue() {
            self.add(match ticket.due {
                Due::AfterThisRun => u64::MAX,
                Due::At(moment) => (moment - counters.now) as u64,
            });
            self.add(queued.script.0.into());
            for (name, value) in &queued.with {
                self.text(self.world.spelling(*name));
                self.value(value);
            }
        }
        // Of two that are put off to one season, the one that was queued first goes first.
        let orders = Vec::from_iter(self.world.queue().map(|(ticket, _)| ticket.order));
        let mut by_age = Vec::from_iter(0..orders.len());
        by_age.sort_by_key(|&position| orders[position]);
        self.add_all(by_age.into_iter().map(|position| position as u64));
    }

    fn history(&mut self, survey: &Survey, id: ScriptId) {
        let history = self.world.history(id);
        let script = survey.program.script(id);
        let since = self.world.counters.now - history.last_played;
        let rest = match script.rest {
            _ if history.times_played == 0 || !survey.may_be_drawn(script) => 0,
            Some(rest) => (rest - since).max(0),
            None => -1,
        };
        let plays = history.times_played * u64::from(survey.relevance.has_play_counts);
        if rest != 0 || plays != 0 {
            self.add_all([id.0.into(), rest as u64, plays]);
        }
        for (sort, tags) in [(1, &history.added_tags), (2, &history.removed_tags)] {
            for tag in tags {
                self.add(sort << 32 | u64::from(id.0));
                self.text(tag.folded());
            }
        }
        if !history.memories.is_empty() {
            self.memories(survey, id, history);
        }
    }

    fn memories(&mut self, survey: &Survey, id: ScriptId, history: &History) {
        let seen = &history.memories;
        let was_used = |memory: &Memory| seen.uses_of(*memory).min(1);
        for (pc, instruction) in (0 as Pc..).zip(&survey.program.script(id).code) {
            if !survey.relevance.matters((id, pc)) {
                continue;
            }
            let uses: Vec<u64> = match &instruction.op {
                Op::Once(memory, _) | Op::Remember(memory, None) => vec![was_used(memory)],
                Op::InTurn(choice) => choice
                    .arms
                    .iter()
                    .map(|arm| was_used(&arm.memory))
                    .collect(),
                Op::OneOf(choice) => {
                    let uses = choice.arms.iter().map(|arm| seen.uses_of(arm.memory));
                    let fewest = uses.clone().min().unwrap_or_default();
                    let onces = choice.arms.iter().flat_map(|arm| &arm.once).map(was_used);
                    uses.map(|uses| uses - fewest).chain(onces).collect()
                }
                _ => continue,
            };
            if uses.iter().any(|&uses| uses > 0) {
                self.add(u64::from(id.0) << 32 | u64::from(pc));
                self.add_all(uses);
            }
        }
        for (memory, elements) in &seen.elements {
            self.add(u64::from(id.0) << 32 | u64::from(*memory));
            elements.iter().for_each(|element| self.text(element));
        }
    }

    fn run(&mut self, survey: &Survey, stage: &Stage) {
        let run = stage.run();
        for frame in &run.frames {
            self.add_all([frame.script.0, frame.pc, frame.kind as u32].map(u64::from));
            let slots = 0..survey.program.script(frame.script).slots;
            for (slot, value) in slots.zip(&run.stack[frame.base..]) {
                if survey
                    .relevance
                    .has(Holder::local(survey.program, frame.script, slot))
                {
                    self.value(value);
                }
            }
        }
        for task in stage.agenda().tasks() {
            let (sort, number) = match task {
                Task::Start(script) => (0, script.0.into()),
                Task::Hook(script) => (1, script.0.into()),
                Task::Run(script, _) => (2, script.0.into()),
                Task::AfterAction(script) => (3, script.0.into()),
                Task::Assign(text) => (4, hash_text(text)),
                Task::Advance(minutes) => (5, *minutes as u64),
                Task::Round => (6, 0),
                Task::DueTriggers => (7, 0),
                Task::Draw(scenes) => (8, (*scenes).into()),
            };
            self.add(sort);
            self.add(number);
        }
    }
}
