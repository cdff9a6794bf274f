//! The ways in which typed words can be read as a verb and the things that it is done to.

use super::matching::{is_among, words};
use crate::interpreter::Machine;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reading<'w> {
    /// How many of the verb's words were typed. The longest reading is tried first.
    pub length: usize,
    pub thing: &'w [String],
    pub target: &'w [String],
}

/// `switch on lamp` and `switch lamp on`; with a target, `pour jug into bowl` and
/// `unlock door with key`.
pub(super) fn readings<'w>(
    machine: &Machine,
    verb: &str,
    takes_target: bool,
    typed: &'w [String],
) -> Vec<Reading<'w>> {
    let verb = words(verb);
    let Some((last, head)) = verb.split_last() else {
        return Vec::new();
    };
    let whole = |thing, target| Reading {
        length: verb.len(),
        thing,
        target,
    };
    let mut found = Vec::new();
    if let Some(rest) = typed.strip_prefix(&verb[..]) {
        found.push(whole(rest, &[]));
        let joints = (0..rest.len())
            .filter(|&joint| takes_target && is_among(machine, &rest[joint], "prepositions"));
        found.extend(
            joints
                .take(4)
                .map(|joint| whole(&rest[..joint], &rest[joint + 1..])),
        );
    }
    if let Some(rest) = typed.strip_prefix(head).filter(|_| !head.is_empty()) {
        let joints = (0..rest.len())
            .filter(|&joint| rest[joint] == *last && (takes_target || joint + 1 == rest.len()));
        found.extend(
            joints
                .take(4)
                .map(|joint| whole(&rest[..joint], &rest[joint + 1..])),
        );
        // Players do not know which preposition the designer chose: `pour jug in bowl`.
        let is_other = |&joint: &usize| {
            takes_target && rest[joint] != *last && is_among(machine, &rest[joint], "prepositions")
        };
        let others = (1..rest.len().saturating_sub(1)).filter(is_other).take(4);
        found.extend(others.map(|joint| Reading {
            length: head.len(),
            ..whole(&rest[..joint], &rest[joint + 1..])
        }));
        found.extend(takes_target.then_some(Reading {
            length: head.len(),
            thing: rest,
            target: &[],
        }));
    }
    found
}
