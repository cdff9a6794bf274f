//! Random answers and actions, for playing a game unattended.

#![cfg(feature = "tools")]

use super::{Playthrough, action_called, verbs_of};
use crate::base::{HostValue, Minutes, mix};
use crate::interpreter::Question;
use crate::story::actions;
use crate::world::Dice;

/// Keeps these rolls apart from those that vary the wording.
const STREAM: u64 = u64::from_be_bytes(*b"--auto--");

impl Playthrough {
    pub(crate) fn now(&self) -> Minutes {
        self.state.world.counters.now
    }

    /// What a player would type for an open action, about every other time. It too leaves no trace.
    pub(crate) fn random_action(&mut self) -> Option<String> {
        let seed = self.state.world.counters.dice.seed();
        let bits = mix(&[seed, STREAM, STREAM, self.now() as u64]);
        let open = self.inspect(|machine| Ok(actions::open(machine))).ok()?;
        let action = open.get(Dice::scale(bits, 2 * open.len() as u64) as usize)?;
        let typed = self.inspect(|machine| {
            let verb = verbs_of(machine, *action).next().unwrap_or_default();
            let meant = action_called(machine, verb)?.map(|(script, _)| script);
            let name = machine.program.script(*action).name();
            Ok(if meant == Some(*action) { verb } else { name }.to_owned())
        });
        typed.ok()
    }

    /// An answer that the waiting question takes. It follows from the seed and the count of runs
    /// and answers, so it leaves no trace in a save, and choosing the same by hand gives the same
    /// world.
    pub(crate) fn random_answer(&self) -> Option<HostValue> {
        let counters = &self.state.world.counters;
        let bits = mix(&[counters.dice.seed(), STREAM, counters.runs_and_answers]);
        let below = |bound: usize| Dice::scale(bits, bound as u64) as usize;
        Some(match self.state.run.question.as_ref()? {
            Question::Menu(choices) => {
                let open = || choices.iter().filter(|choice| choice.body.is_ok());
                open().nth(below(open().count()))?.number.into()
            }
            Question::YesNo => (below(2) == 0).into(),
            Question::Name { .. } => "".into(),
            Question::Number { min, max } => (min
                + Dice::scale(bits, (max - min + 1.0) as u64) as f64)
                .min(*max)
                .into(),
            Question::From { values, .. } => ((below(values.len()) + 1) as f64).into(),
            Question::HostCall => HostValue::Nothing,
        })
    }
}
