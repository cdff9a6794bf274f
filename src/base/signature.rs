//! What the checker, the reference and the runtime all know of a built-in.

use std::ops::{BitOr, BitOrAssign};

pub(crate) struct Signature {
    pub name: &'static str,
    /// A trailing `?` marks an optional one and `…` any number. Some words also declare what the
    /// argument names: see [`Signature::named_by`].
    pub parameters: &'static [&'static str],
    pub effects: Effects,
    pub form: Form,
    pub purpose: Option<Purpose>,
    #[cfg_attr(
        not(any(test, feature = "tools")),
        expect(dead_code, reason = "a test writes the reference page")
    )]
    pub doc: &'static str,
    /// An expression and how a placeholder shows its value. A test runs it.
    #[cfg_attr(
        not(any(test, feature = "tools")),
        expect(dead_code, reason = "a test writes the reference page")
    )]
    pub example: (&'static str, &'static str),
}

/// What an argument of a built-in is the name of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Named {
    Property,
    Kind,
    Type,
    Feature,
    /// A parameter of the feature that the argument before it names.
    Parameter,
    Tag,
    /// Taken as the script itself, even if that script is a function.
    Script,
    /// The same, for a script that is to watch something.
    Watcher,
    /// A variable, or a path to a property.
    Watched,
}

/// What a built-in does, for the few that the compiler or a tool must treat apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    MakesList,
    Sums,
    Counts,
    Draws,
    Creates,
    Destroys,
    Moves,
    TestsType,
    GivesSeason,
    GivesSaga,
    GivesDeck,
    AddsTag,
    RemovesTag,
    FindsByTag,
    StartsWatch,
    /// Shows its text to the player.
    Tells,
    /// Gives its argument in other words.
    Rewords,
    FindsPeople,
    MeasuresLight,
    /// Its result depends on whether a feature is active.
    ReadsFeature,
}

/// Most built-ins are functions of their arguments; the compiler lowers the others itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Function,
    /// Evaluates only the argument that it gives.
    If,
    Question(QuestionKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum QuestionKind {
    YesNo,
    Name,
    Number,
    From,
}

/// What running some code may do, beyond reading variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects(u8);

impl Effects {
    pub const NONE: Effects = Effects(0);
    pub const READS_CLOCK: Effects = Effects(1);
    /// Reads entities, history or anything else that the index of conditions does not follow.
    pub const READS_WORLD: Effects = Effects(2);
    pub const ROLLS: Effects = Effects(4);
    pub const CHANGES: Effects = Effects(8);
    pub const RUNS_CODE: Effects = Effects(16);
    /// Asks a question or leaves by `goto`.
    pub const ASKS: Effects = Effects(32);
    pub const IMPURE: Effects = Effects(4 | 8 | 16 | 32);

    pub fn any(self, of: Effects) -> bool {
        self.0 & of.0 != 0
    }

    /// The worst of these effects, to follow "this".
    pub fn describe(self) -> &'static str {
        let wordings = [
            (Effects::RUNS_CODE, "runs a code script"),
            (Effects::ASKS, "asks a question"),
            (Effects::CHANGES, "changes the world"),
            (Effects::ROLLS, "rolls dice"),
        ];
        wordings
            .into_iter()
            .find(|(effect, _)| self.any(*effect))
            .map_or("only reads", |(_, wording)| wording)
    }
}

impl BitOr for Effects {
    type Output = Effects;
    fn bitor(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }
}

impl BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Effects) {
        self.0 |= other.0;
    }
}

impl Signature {
    pub fn takes(&self, count: usize) -> bool {
        let required = self
            .parameters
            .iter()
            .filter(|name| !name.ends_with(['?', '…']))
            .count();
        let is_open = self
            .parameters
            .last()
            .is_some_and(|last| last.ends_with('…'));
        count >= required && (is_open || count <= self.parameters.len())
    }

    pub fn parameter(&self, position: usize) -> &'static str {
        let name = self.parameters.get(position).or(self.parameters.last());
        name.map_or("", |name| name.trim_end_matches(['?', '…']))
    }

    /// What the argument at a position names. The parameter's own word declares it.
    pub fn named_by(&self, position: usize) -> Option<Named> {
        Some(match self.parameter(position) {
            "property" => Named::Property,
            "kind" => Named::Kind,
            "type" => Named::Type,
            "feature" => Named::Feature,
            "parameter" => Named::Parameter,
            "tag" => Named::Tag,
            "script" => Named::Script,
            "watcher" => Named::Watcher,
            "name" => Named::Watched,
            _ => return None,
        })
    }

    /// Whether the argument at a position is only put before the player.
    pub fn shows(&self, position: usize) -> bool {
        match self.parameter(position) {
            "prompt" => true,
            "text" => self.is_for(Purpose::Tells),
            _ => false,
        }
    }

    pub fn is_for(&self, purpose: Purpose) -> bool {
        self.purpose == Some(purpose)
    }

    /// As in `Best(list, property)`.
    pub fn usage(&self) -> String {
        match self.parameters {
            [] => self.name.to_owned(),
            parameters => format!("{}({})", self.name, parameters.join(", ")),
        }
    }
}
