//! Reads the `[engine]` table of a save.

use super::read::WorldReader;
use crate::base::toml_input::{Fields, Item};
use crate::base::{Calendar, Fault, MAX_WHOLE, Name, Outcome, Text, Value, bail, same_name};
use crate::compile::Usage;
use crate::world::Task;
use crate::world::{Dice, Due, History, Queued, SagaLine, Stream, Watched};

const COUNT: std::ops::RangeInclusive<i64> = 0..=MAX_WHOLE;

impl<'a> WorldReader<'a> {
    /// Takes what is needed to read the rest of the file.
    pub fn begin_engine(&mut self, engine: Item<'a>) -> Outcome<Fields<'a>> {
        let mut fields = engine.fields()?;
        fields.take("late_props");
        fields.take("start");
        self.saved.update_notes.renames = fields.texts("renamed")?;
        // First, so that the spelling of a name which somebody has added by hand wins.
        for spelling in fields.texts("spellings")? {
            self.saved.world.spell(&spelling);
        }
        self.parts = fields.list("parts")?.into_iter().map(Some).collect();
        Ok(fields)
    }

    pub fn engine(&mut self, mut fields: Fields<'a>) -> Outcome {
        self.counters(&mut fields)?;
        if let Some(place) = fields.take("player_was_at") {
            self.saved.world.counters.players_place = self.value(place)?.as_entity();
        }
        for history in fields.table("scripts")? {
            self.history(history)?;
        }
        self.memories(fields.table("memories")?)?;
        for queued in fields.list("queue")? {
            self.queued(queued)?;
        }
        for watch in fields.list("watches")? {
            self.watch(watch)?;
        }
        for line in fields.list("saga")? {
            self.saga_line(line)?;
        }
        for task in fields.list("agenda")? {
            self.task(task)?;
        }
        fields.take("run").map_or(Ok(()), |run| self.run(run))?;
        fields.finish()
    }

    fn counters(&mut self, fields: &mut Fields) -> Outcome {
        let counters = &mut self.saved.world.counters;
        // TOML's numbers are signed, so the upper half of the seeds is written below zero.
        counters.dice = Dice::new(fields.whole_or("seed", i64::MIN..=i64::MAX, 0)? as u64);
        if let Some(rolls) = fields.take("rolls") {
            let mut rolls = rolls.fields()?;
            for (stream, key) in Stream::ALL {
                counters
                    .dice
                    .skip(stream, rolls.whole_or(key, 0..=i64::MAX, 0)? as u64);
            }
            rolls.finish()?;
        }
        counters.runs_and_answers = fields.whole_or("occasion", COUNT, 0)? as u64;
        if let Some(ending) = fields.take("ending") {
            counters.ending = Some(self.renames.apply(ending.text()?).into());
        }
        counters.added_time = fields.whole_or("added_minutes", COUNT, 0)?;
        for last in fields.table("last_ids")? {
            let kind = self.saved.world.intern(self.renames.apply(last.key));
            self.saved
                .world
                .reserve_serial(kind, last.whole(COUNT)? as u64);
        }
        Ok(())
    }

    fn history(&mut self, item: Item) -> Outcome {
        let mut fields = item.fields()?;
        let tags = |texts: Vec<String>| texts.into_iter().map(Text::from).collect();
        let history = History {
            times_played: fields.whole_or("played", COUNT, 0)? as u64,
            last_played: fields
                .take("last")
                .map_or(Ok(0), |last| self.moment(last))?,
            has_started: fields.take("started").map_or(Ok(false), Item::truth)?,
            added_tags: tags(fields.texts("added_tags")?),
            removed_tags: tags(fields.texts("removed_tags")?),
            memories: Default::default(),
        };
        match self.program.script_with_key(self.renames.apply(item.key)) {
            // Two scripts may have been renamed to one.
            Some(script) => self.saved.world.history_mut(script).merge(history),
            None => self
                .saved
                .update_notes
                .histories
                .push((item.key.into(), history)),
        }
        fields.finish()
    }

    fn queued(&mut self, item: Item<'a>) -> Outcome {
        let mut fields = item.fields()?;
        let script = fields.need("script")?;
        let due = fields
            .take("due")
            .map_or(Ok(Due::AfterThisRun), |due| self.moment(due).map(Due::At))?;
        let with = self.carried(&mut fields)?;
        if let Some(script) = self.script(script.text()?, script.span(), "its place in the queue") {
            self.saved.world.enqueue(due, Queued { script, with });
        }
        fields.finish()
    }

    fn watch(&mut self, item: Item<'a>) -> Outcome {
        let mut fields = item.fields()?;
        let usage = if item.get("of").is_some() {
            Usage::Property
        } else {
            Usage::Variable
        };
        let name = self.name(Some(usage), fields.need("name")?.text()?);
        let script = fields.need("script")?;
        let watched = match fields.take("of") {
            Some(owner) => Watched::Property(
                self.value(owner)?
                    .as_entity()
                    .ok_or_else(|| owner.must_be("an entity, as \"@id\""))?,
                name,
            ),
            None => Watched::Variable(name),
        };
        let watcher = self.script(script.text()?, script.span(), "its watch");
        self.saved.world.set_watcher(watched, watcher);
        fields.finish()
    }

    fn saga_line(&mut self, item: Item) -> Outcome {
        let mut fields = item.fields()?;
        let text = fields.need("text")?.text()?.into();
        let season = fields.need("season")?.text()?.into();
        let year = fields.need("year")?.whole(1..=Calendar::LAST_YEAR + 1)? as u32;
        self.saved
            .world
            .write_in_saga(SagaLine { text, year, season });
        fields.finish()
    }

    fn task(&mut self, item: Item<'a>) -> Outcome {
        let mut fields = item.fields()?;
        let kind = fields.need("task")?;
        let mut script = |reader: &mut Self| {
            let name = fields.need("script")?;
            Ok::<_, Fault>(reader.script(name.text()?, name.span(), "the request to run it"))
        };
        let task = match kind.text()? {
            "start" => script(self)?.map(Task::Start),
            "hook" => script(self)?.map(Task::Hook),
            "acted" => script(self)?.map(Task::AfterAction),
            "run" => {
                let script = script(self)?;
                let arguments = fields
                    .list("arguments")?
                    .into_iter()
                    .map(|argument| self.optional_value(&mut argument.fields()?));
                let arguments = arguments.collect::<Outcome<_>>()?;
                script.map(|script| Task::Run(script, arguments))
            }
            "assign" => Some(Task::Assign(fields.need("text")?.text()?.to_owned())),
            "advance" => {
                let minutes = fields.need("minutes")?;
                let all = minutes
                    .whole(COUNT)?
                    .saturating_add(self.saved.agenda.minutes_to_pass());
                self.program
                    .settings
                    .calendar
                    .after(self.saved.world.counters.now, all)
                    .map_err(|fault| fault.at(minutes.span()))?;
                Some(Task::Advance(minutes.whole(COUNT)?))
            }
            "round" => Some(Task::Round),
            "triggers" => Some(Task::DueTriggers),
            "draw" => Some(Task::Draw(fields.need("scenes")?.whole(0..=1000)? as u32)),
            _ => {
                bail!(
                    kind.span() =>
                    "this is not a task";
                    "it is start, hook, acted, run, assign, advance, round, triggers or draw"
                )
            }
        };
        if let Some(task) = task {
            self.saved.agenda.push(task);
        }
        fields.finish()
    }

    /// TOML has no `nothing`, so where a value may be that, it stands under a `value` that may be
    /// missing.
    pub fn optional_value(&mut self, fields: &mut Fields<'a>) -> Outcome<Value> {
        let value = fields
            .take("value")
            .map_or(Ok(Value::Nothing), |value| self.value(value))?;
        fields.finish().map(|()| value)
    }

    /// The values that a queued script is to be given.
    fn carried(&mut self, fields: &mut Fields<'a>) -> Outcome<Vec<(Name, Value)>> {
        let mut names = Vec::new();
        let mut values = Vec::new();
        for item in fields.list("with")? {
            let mut fields = item.fields()?;
            names.push(fields.need("name")?.text()?);
            values.push(self.optional_value(&mut fields)?);
        }
        let mut carried = Vec::new();
        for (name, value) in names.iter().zip(values) {
            let is_held = |other: &str| {
                names.iter().any(|given| same_name(given, other))
                    || self.renames.holds_variable(other)
            };
            carried.push((
                self.saved.world.spell(self.renames.follow(name, is_held)),
                value,
            ));
        }
        Ok(carried)
    }
}
