//! The statements that neither store nor ask: loops, prose, cues and triggers.

use super::Machine;
use crate::base::{Cue, Event, Limit, Name, Outcome, ScriptId, TimeUnit, Value, bail};
use crate::compile::{Expr, Loop, Prose, Trigger, Variable};
use crate::syntax::ast::Audience;
use crate::world::{Due, Queued, SagaLine};

impl Machine<'_> {
    pub(super) fn start_loop(&mut self, over: &Loop, list: &Expr) -> Outcome {
        let value = self.eval(list)?;
        *self.local(over.list) = Value::List(self.list_in(value, list.span, "`foreach`")?);
        *self.local(over.position) = Value::Whole(0);
        Ok(())
    }

    /// Gives the loop's variable the next item that has not been destroyed meanwhile.
    pub(super) fn next_turn(&mut self, over: &Loop) -> bool {
        let taken = self.local(over.position).as_whole().unwrap_or_default() as usize;
        let Value::List(list) = &self.run.stack[self.base + over.list as usize] else {
            return false;
        };
        let mut rest = list
            .iter()
            .enumerate()
            .skip(taken)
            .map(|(index, item)| (index, self.world.living(item)));
        let Some((index, item)) = rest.find(|(_, item)| !item.is_nothing()) else {
            *self.local(over.list) = Value::Nothing;
            return false;
        };
        self.trace_store(
            |machine| machine.world.spelling(over.name).to_string(),
            &item,
        );
        *self.local(over.position) = Value::count(index + 1);
        *self.local(over.variable) = item;
        true
    }

    pub(super) fn say(&mut self, prose: &Prose, audience: Audience) -> Outcome {
        let text = self.render(prose).map(|text| self.shown(text))?;
        if audience == Audience::Player {
            return self.emit(Event::Text { text });
        } else if audience == Audience::Both {
            self.emit(Event::Text { text: text.clone() })?;
        }
        let calendar = &self.program.settings.calendar;
        let date = calendar.date(self.world.counters.now);
        let line = SagaLine {
            text: text.as_str().into(),
            year: date.year as u32,
            season: calendar.seasons[date.season].clone(),
        };
        let season = self.shown_text(&line.season);
        self.emit(Event::Saga {
            text,
            year: line.year,
            season,
        })?;
        self.world.unwatched.write_in_saga(line);
        Ok(())
    }

    pub(super) fn cue(&mut self, cue: Cue, value: &Expr) -> Outcome {
        let value = self.eval(value)?;
        self.visit(value.size() as usize)?;
        self.emit(Event::Cue {
            cue,
            value: self.for_host(&value),
        })?;
        if cue == Cue::Speaker {
            self.store(Variable::Global(Name::SPEAKER), value)
        } else {
            Ok(())
        }
    }

    pub(super) fn eval_script(&mut self, expr: &Expr) -> Outcome<ScriptId> {
        let value = self.eval(expr)?;
        self.script_in(&value, expr.span)
    }

    pub(super) fn trigger(&mut self, trigger: &Trigger) -> Outcome {
        let script = self.eval_script(&trigger.script)?;
        let due = match &trigger.delay {
            Some((delay, unit)) => self
                .due_after(delay, *unit)
                .map_err(|fault| fault.at(delay.span))?,
            None => Due::AfterThisRun,
        };
        let with = self.carried(trigger)?;
        self.limits
            .check(Limit::Queue, self.world.queue().len() as u64 + 1)?;
        self.trace_queued(script, due);
        self.world.enqueue(due, Queued { script, with });
        Ok(())
    }

    pub(super) fn untrigger(&mut self, trigger: &Trigger) -> Outcome {
        let (script, wanted) = (self.eval_script(&trigger.script)?, self.carried(trigger)?);
        let carries = |queued: &Queued, (name, value): &(Name, Value)| {
            queued
                .with
                .iter()
                .any(|(carried, held)| carried == name && self.world.living(held).equals(value))
        };
        let matching = self.world.queue().filter(|(_, queued)| {
            queued.script == script && wanted.iter().all(|each| carries(queued, each))
        });
        let tickets: Vec<_> = matching.map(|(ticket, _)| ticket).collect();
        let queue_length = self.world.queue().len();
        self.visit(queue_length)?;
        tickets
            .into_iter()
            .for_each(|ticket| drop(self.world.dequeue(ticket)));
        Ok(())
    }

    fn carried(&mut self, trigger: &Trigger) -> Outcome<Vec<(Name, Value)>> {
        trigger
            .with
            .iter()
            .map(|(name, variable)| Ok((*name, self.eval(variable)?)))
            .collect()
    }

    fn due_after(&mut self, delay: &Expr, unit: TimeUnit) -> Outcome<Due> {
        let count = self.eval_number(delay, "a delay")?;
        let (calendar, now) = (&self.program.settings.calendar, self.world.counters.now);
        if count < 0.0 {
            bail!("a delay cannot be below 0, but this is {count}"; "use `Max(0, …)`");
        } else if unit == TimeUnit::Season && count.fract() != 0.0 {
            bail!("a delay in seasons must be whole, but this is {count}"; "use `Round(…)`, or give it in days");
        }
        let minutes = (count * calendar.length(unit) as f64).round() as i64;
        let from = if unit == TimeUnit::Season {
            calendar.start_of(unit, now)
        } else {
            now
        };
        Ok(if minutes == 0 {
            Due::AfterThisRun
        } else {
            Due::At(calendar.after(from, minutes)?)
        })
    }
}
