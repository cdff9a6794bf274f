//! The built-in verbs, and the ways in which typed words can be read as a verb and its things.

use super::matching::{is_among, words};
use crate::compile::Hook;
use crate::interpreter::{Machine, phrasebook};

/// The verbs that need no catalogue.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Common {
    Look,
    Inventory,
    Read,
    Go,
    Take,
    Drop,
    Put,
    Give,
    Talk,
    Ask,
    Tell,
    Attack,
}

/// The words for a built-in verb.
pub(super) struct VerbList {
    pub verb: Common,
    /// Its name in the phrasebook.
    pub list: &'static str,
    pub takes_target: bool,
    /// Whether it is tried only after all else, so that a game's own verb wins whatever its length.
    pub yields: bool,
}

const LISTS: [VerbList; 15] = [
    VerbList::new(Common::Look, "look_verbs"),
    VerbList::new(Common::Inventory, "inventory_verbs"),
    VerbList::new(Common::Read, "read_verbs"),
    VerbList::new(Common::Go, "go_verbs"),
    VerbList::new(Common::Take, "take_from_verbs").with_target(),
    VerbList::new(Common::Take, "take_verbs"),
    VerbList::new(Common::Drop, "drop_verbs"),
    VerbList::new(Common::Put, "put_verbs").with_target(),
    VerbList::new(Common::Put, "put_on_verbs")
        .with_target()
        .yielding(),
    VerbList::new(Common::Take, "take_off_verbs")
        .with_target()
        .yielding(),
    VerbList::new(Common::Give, "give_verbs")
        .with_target()
        .yielding(),
    VerbList::new(Common::Talk, "talk_verbs").yielding(),
    VerbList::new(Common::Ask, "ask_verbs")
        .with_target()
        .yielding(),
    VerbList::new(Common::Tell, "tell_verbs")
        .with_target()
        .yielding(),
    VerbList::new(Common::Attack, "attack_verbs")
        .with_target()
        .yielding(),
];

impl Common {
    const NAMES: [(Common, &str); 12] = [
        (Common::Look, "look"),
        (Common::Inventory, "inventory"),
        (Common::Read, "read"),
        (Common::Go, "go"),
        (Common::Take, "take"),
        (Common::Drop, "drop"),
        (Common::Put, "put"),
        (Common::Give, "give"),
        (Common::Talk, "talk"),
        (Common::Ask, "ask"),
        (Common::Tell, "tell"),
        (Common::Attack, "attack"),
    ];

    /// What rules and hooks know it by.
    pub fn name(self) -> &'static str {
        Common::NAMES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Common> {
        let found = Common::NAMES.iter().find(|(_, known)| *known == name);
        found.map(|(verb, _)| *verb)
    }

    pub fn needs_target(self) -> bool {
        matches!(self, Common::Put | Common::Give)
    }
}

impl VerbList {
    const fn new(verb: Common, list: &'static str) -> VerbList {
        VerbList {
            verb,
            list,
            takes_target: false,
            yields: false,
        }
    }

    const fn with_target(self) -> VerbList {
        VerbList {
            takes_target: true,
            ..self
        }
    }

    const fn yielding(self) -> VerbList {
        VerbList {
            yields: true,
            ..self
        }
    }
}

/// Attacking is a verb only in a game that has rules for it.
pub(super) fn lists(machine: &Machine) -> impl Iterator<Item = &'static VerbList> + use<> {
    let has_combat = !machine.program.hooks(Hook::OnAttack).is_empty();
    LISTS
        .iter()
        .filter(move |list| has_combat || list.verb != Common::Attack)
}

/// The two parts of a verb that takes a second thing: "cut" and "with".
pub(super) fn around_thing<'v>(machine: &Machine<'v>, verb: &'v str) -> (&'v str, &'v str) {
    let usual = || first_of(machine, "prepositions").unwrap_or_default();
    verb.rsplit_once(' ').unwrap_or_else(|| (verb, usual()))
}

/// The first word of a list in the phrasebook.
pub(super) fn first_of<'a>(machine: &Machine<'a>, list: &str) -> Option<&'a str> {
    let forms = *phrasebook::phrase_list(machine, list).first()?;
    forms.split('/').next()
}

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
