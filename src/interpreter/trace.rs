//! Tells a host that asked for it of each statement, test, roll and store.

use super::Machine;
use crate::base::{Date, Effects, Event, ScriptId, Set, Span, Value, excerpt};
use crate::compile::{Expr, Instruction, Menu, Node, Op, Pc, Script, Slot};
use crate::world::Due;

impl Machine<'_> {
    #[inline]
    pub fn trace(&mut self, span: Span, text: impl FnOnce(&Self) -> String) {
        if self.host.is_tracing {
            self.write_trace(span, &text(self));
        }
    }

    pub(super) fn trace_start(&mut self, script: &Script) {
        self.trace(script.header(), |_| format!("{} starts", script.name()));
    }

    pub(super) fn trace_statement(&mut self, Instruction { op, span }: &Instruction) {
        let is_written = match op {
            Op::Hold(..)
            | Op::Jump(_)
            | Op::JumpUnless(..)
            | Op::Repeat(_)
            | Op::Next(..)
            | Op::Menu(_)
            | Op::BeforeScene
            | Op::OfferToHost => false,
            Op::Perform(Expr {
                node: Node::Take(_),
                ..
            }) => false,
            Op::Return(value) => self
                .script()
                .is_some_and(|script| script.header() != value.span),
            _ => true,
        };
        if is_written {
            self.trace(*span, |machine| {
                excerpt(machine.host.sources.text(*span)).into_owned()
            });
        }
    }

    #[inline]
    pub fn trace_test(&mut self, condition: &Expr, holds: bool) {
        if self.host.is_tracing {
            let mut values = Set::default();
            self.variables_in(condition, &mut values);
            let values = if values.is_empty() {
                String::new()
            } else {
                format!(" ({})", Vec::from_iter(values).join(", "))
            };
            self.write_trace(
                condition.span,
                &format!(
                    "[{}] is {holds}{values}",
                    excerpt(self.host.sources.text(condition.span))
                ),
            );
        }
    }

    #[inline]
    pub(super) fn trace_store(&mut self, target: impl FnOnce(&Self) -> String, value: &Value) {
        self.trace_here(|machine| {
            format!("{} becomes {}", target(machine), machine.literal(value))
        });
    }

    pub(super) fn trace_choice(&mut self, menu: &Menu, body: Pc) {
        if let Some(chosen) = menu
            .responses
            .iter()
            .filter(|_| self.host.is_tracing)
            .find(|response| response.body == body)
        {
            self.write_trace(
                chosen.span,
                &format!("response {} is chosen", chosen.number),
            );
        }
    }

    pub(super) fn trace_queued(&mut self, script: ScriptId, due: Due) {
        self.trace_here(|machine| {
            let (name, calendar) = (
                machine.program.script(script).name(),
                &machine.program.settings.calendar,
            );
            let Due::At(moment) = due else {
                return format!("{name} is due when this run ends");
            };
            let Date {
                year,
                season,
                day,
                hour,
                minute,
            } = calendar.date(moment);
            let time = if (day, hour, minute) == (1, 0, 0) {
                String::new()
            } else {
                format!(", day {day}, {hour:02}:{minute:02}")
            };
            format!(
                "{name} is due in {} of year {year}{time}",
                calendar.seasons[season]
            )
        });
    }

    pub(super) fn trace_roll(&mut self, count: u64, sides: u64, total: f64) {
        self.trace_here(|_| format!("{count}d{sides} rolls {total}"));
    }

    pub(super) fn name_of_local(&self, slot: Slot) -> String {
        let name = self.script().and_then(|script| {
            let loops = script.code.iter().filter_map(|each| {
                if let Op::Next(over, _) = each.op {
                    Some((over.name, over.variable))
                } else {
                    None
                }
            });
            let mut locals = script
                .parameters
                .iter()
                .copied()
                .zip(0..)
                .chain(script.scratch.iter().copied())
                .chain(loops);
            locals.find(|(_, held_in)| *held_in == slot)
        });
        name.map_or_else(String::new, |(name, _)| {
            self.world.spelling(name).to_string()
        })
    }

    /// At the operation that is being carried out, if a script is running.
    #[inline]
    fn trace_here(&mut self, text: impl FnOnce(&Self) -> String) {
        if let Some(frame) = self.run.frames.last().filter(|_| self.host.is_tracing) {
            self.trace(
                self.program.script(frame.script).code[frame.pc as usize].span,
                text,
            );
        }
    }

    #[cold]
    fn write_trace(&mut self, span: Span, text: &str) {
        let place = self.host.sources.place(span);
        // A runaway loop is stopped by its own limit; its trace only must not fill the memory.
        if (self.host.events.len() as u64) < self.limits[crate::base::Limit::Events] {
            self.host.events.push(Event::Trace {
                file: place.file,
                line: place.line,
                text: text.to_owned(),
            });
        }
    }

    /// The variables, stored properties and parts of the date that a condition names, with their values.
    fn variables_in(&mut self, expr: &Expr, values: &mut Set<String>) {
        match self.peek(expr) {
            Some(value) if values.len() < 12 => {
                values.insert(format!(
                    "{} = {}",
                    excerpt(self.host.sources.text(expr.span)),
                    self.literal(&value)
                ));
            }
            None if !matches!(expr.node, Node::Path(..)) => {
                expr.for_each_child(&mut |child| self.variables_in(child, values))
            }
            _ => {}
        }
    }

    /// A value that can be read without running anything.
    fn peek(&mut self, expr: &Expr) -> Option<Value> {
        match &expr.node {
            Node::GlobalOr(name, builtin) if self.world.slot(*name).is_nothing() => {
                self.peek(builtin)
            }
            Node::GlobalOr(name, _) => Some(self.world.variable(*name)),
            Node::SeasonsUntil(_) => self.eval(expr).ok(),
            Node::Builtin(id, given)
                if given.is_empty()
                    && self.program.symbols.signature(*id).effects == Effects::READS_CLOCK =>
            {
                self.eval(expr).ok()
            }
            Node::Global(name) => Some(self.world.variable(*name)),
            Node::Local(slot) => Some(
                self.world
                    .living(&self.run.stack[self.base + *slot as usize]),
            ),
            Node::Path(root, keys) => {
                keys.iter()
                    .try_fold(self.peek(root)?, |owner, key| match key {
                        crate::compile::Key::Named(key) if self.is_stored(key.name) => {
                            Some(self.world.own(owner.as_entity()?, key.name))
                        }
                        _ => None,
                    })
            }
            _ => None,
        }
    }
}
