//! What a search notes of a run as it goes.

use std::sync::Arc;

use super::gauge::Reading;
use super::steering::{Steering, When};
use crate::base::{Map, ScriptId, Span, Value};
use crate::compile::{Node, Op, Pc, Program};
use crate::interpreter::probe::{self, Observer};
use crate::interpreter::{Machine, frames};
use crate::tools::links::Spot;

/// A guard in a long loop is measured only this often in one move.
const MOST_MEASURES: u32 = 2000;

pub(super) struct Watcher {
    seen: Vec<Vec<bool>>,
    /// The operations that have been come to for the first time, since this was last taken.
    pub fresh: Vec<Spot>,
    pub is_paused: bool,
    /// False while a way is played whose distances are known.
    pub is_measuring: bool,
    pub steering: Option<Arc<Steering>>,
    pub notes: Notes,
    pub repeats: Repeats,
}

/// What one move has shown.
#[derive(Default)]
pub(super) struct Notes {
    /// By aim, and by whether it was measured digit by digit.
    pub nearest: Map<(usize, bool), Nearest>,
    /// How many stores there were into each thing that a guard reads.
    pub stores: Map<usize, u32>,
    /// How many parts of conditions have been measured.
    pub parts: u64,
    measures: u32,
}

/// For each flag that a guard reads: what was last stored in it, and how often in a row. A lock
/// that has cleared `fits` twice is further from opening than one that has cleared it once.
pub(super) type Repeats = Map<usize, (bool, u32)>;

pub(super) struct Nearest {
    pub distance: f64,
    pub values: Vec<(Span, Value)>,
    /// How often the guard was come to, and how often it came out as wanted.
    pub counts: [u32; 2],
}

impl Watcher {
    pub fn new(program: &Program) -> Watcher {
        let scripts = program.scripts.iter();
        Watcher {
            seen: scripts
                .map(|script| vec![false; script.code.len()])
                .collect(),
            fresh: Vec::new(),
            is_paused: false,
            is_measuring: true,
            steering: None,
            notes: Notes::default(),
            repeats: Repeats::default(),
        }
    }

    pub fn has_seen(&self, (id, pc): Spot) -> bool {
        self.seen[id.index()][pc as usize]
    }

    pub fn forget(&mut self, (id, pc): Spot) {
        self.seen[id.index()][pc as usize] = false;
    }
}

impl Observer for Watcher {
    fn observe(&mut self, machine: &mut Machine, script: ScriptId, pc: Pc) {
        if self.is_paused {
            return;
        }
        if !std::mem::replace(&mut self.seen[script.index()][pc as usize], true) {
            self.fresh.push((script, pc));
        }
        let Some(steering) = &self.steering else {
            return;
        };
        if let Some(&holder) = steering.stores.get(&(script, pc)) {
            *self.notes.stores.entry(holder).or_default() += 1;
            if let Some(truth) = stored_truth(&machine.program.script(script).code[pc as usize].op)
            {
                let (last, count) = self.repeats.entry(holder).or_default();
                *count = if *last == truth { *count + 1 } else { 1 };
                *last = truth;
            }
        }
        for &aim in steering.at.get(&(script, pc)).into_iter().flatten() {
            if self.is_measuring && self.notes.measures < MOST_MEASURES {
                self.notes.measure(machine, steering, aim, &self.repeats);
            }
        }
    }
}

fn stored_truth(op: &Op) -> Option<bool> {
    let value = match op {
        Op::Set(_, value) => value,
        Op::Assign(assignment) => &assignment.value,
        _ => return None,
    };
    match &value.node {
        Node::Constant(value) => Some(value.is_true()),
        _ => None,
    }
}

impl Notes {
    /// Measures the aims that wait for no run.
    pub fn measure_standing(&mut self, machine: &mut Machine, steering: &Steering) {
        for &aim in &steering.standing {
            match steering.aims[aim].when {
                When::Standing(Some(script)) => {
                    let _ = frames::consider(machine, script, &[], |machine| {
                        self.measure(machine, steering, aim, &Repeats::default());
                        Ok(())
                    });
                }
                _ => self.measure(machine, steering, aim, &Repeats::default()),
            }
        }
    }

    fn measure(
        &mut self,
        machine: &mut Machine,
        steering: &Steering,
        aim: usize,
        repeats: &Repeats,
    ) {
        self.measures += 1;
        for is_by_digits in [false, true] {
            let mut reading = Reading {
                is_by_digits,
                ..Reading::default()
            };
            let gauge = &steering.aims[aim].gauge;
            let distance = probe::aside(machine, |machine| gauge.distance(machine, &mut reading));
            self.parts += reading.parts;
            let flags = steering.aims[aim]
                .reads
                .iter()
                .filter_map(|read| repeats.get(read));
            let repeated = f64::from(flags.map(|(_, count)| count).sum::<u32>());
            let distance = distance * (1.0 + 0.1 * repeated / (repeated + 10.0));
            let nearest = self.nearest.entry((aim, is_by_digits)).or_insert(Nearest {
                distance: f64::INFINITY,
                values: Vec::new(),
                counts: [0, 0],
            });
            nearest.counts[0] += 1;
            nearest.counts[1] += u32::from(distance == 0.0);
            if distance < nearest.distance {
                nearest.distance = distance;
                nearest.values = reading.values;
            }
            if !reading.has_long_numbers {
                break;
            }
        }
    }
}
