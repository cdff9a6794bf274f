//! An explanation as data, and as text.

use serde::Serialize;

use crate::base::{Place, Span};
use crate::interpreter::Machine;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Reason {
    pub text: String,
    /// `None` for a plain fact, such as a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holds: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Reason>,
}

impl Reason {
    pub(super) fn fact(text: impl Into<String>) -> Reason {
        Reason {
            text: text.into(),
            holds: None,
            place: None,
            children: Vec::new(),
        }
    }

    pub(super) fn verdict(holds: bool, text: impl Into<String>) -> Reason {
        Reason {
            holds: Some(holds),
            ..Reason::fact(text)
        }
    }

    pub(super) fn at(self, machine: &Machine, span: impl Into<Option<Span>>) -> Reason {
        Reason {
            place: span.into().map(|span| machine.sources().place(span)),
            ..self
        }
    }

    pub(super) fn because(mut self, causes: impl IntoIterator<Item = Reason>) -> Reason {
        self.children.extend(causes);
        self
    }

    /// A place is left out where it is the same line as the one above it in the tree.
    fn write(&self, [branch, indent]: [&str; 2], outer: Option<&Place>, lines: &mut Vec<String>) {
        let mark = self
            .holds
            .map_or("", |holds| if holds { "✓ " } else { "✗ " });
        let is_new = |place: &&Place| {
            outer.is_none_or(|outer| (&outer.file, outer.line) != (&place.file, place.line))
        };
        let place = self
            .place
            .as_ref()
            .filter(is_new)
            .map(|place| format!("  ({}:{})", place.file, place.line));
        lines.push(
            format!("{branch}{mark}{}{}", self.text, place.unwrap_or_default()).replace('\n', " "),
        );
        for (position, child) in self.children.iter().enumerate() {
            let prefixes = if position + 1 == self.children.len() {
                ["└─ ", "   "]
            } else {
                ["├─ ", "│  "]
            };
            let [branch, indent] = prefixes.map(|prefix| format!("{indent}{prefix}"));
            child.write([&branch, &indent], self.place.as_ref().or(outer), lines);
        }
    }
}

/// Draws trees one below the other.
pub(crate) fn render(trees: &[Reason]) -> String {
    let mut lines = Vec::new();
    for tree in trees {
        tree.write(["", ""], None, &mut lines);
    }
    lines.join("\n")
}
