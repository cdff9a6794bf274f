//! The built-ins of the language itself. Each is declared once, and that feeds the compiler, the
//! runtime and the reference page.

pub(crate) mod clock;
pub(crate) mod entities;
pub(crate) mod lists;
pub(crate) mod numbers;
mod questions;
mod shortcuts;
mod watching;

use super::{Arguments, Machine};
use crate::base::{Outcome, Signature, Value, bail};
pub(crate) use shortcuts::Shortcut;

pub(crate) const GROUPS: [Group; 6] = [
    lists::GROUP,
    numbers::GROUP,
    entities::GROUP,
    clock::GROUP,
    questions::GROUP,
    watching::GROUP,
];

pub(crate) struct Builtin {
    pub signature: Signature,
    pub run: fn(&mut Machine, &Arguments) -> Outcome<Value>,
    pub shortcut: Option<Shortcut>,
}

impl Builtin {
    pub const fn with_shortcut(self, shortcut: Shortcut) -> Builtin {
        Builtin {
            shortcut: Some(shortcut),
            ..self
        }
    }
}

/// The built-ins under one heading of the reference.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "a test writes the reference page")
    )]
    pub title: &'static str,
    pub builtins: &'static [Builtin],
}

/// Declares a built-in: its name, parameters, effects, doc, example and function. One that the
/// compiler lowers itself has a `Form` in place of the function. One that a tool treats apart has
/// `as` and its `Purpose` after its effects.
macro_rules! builtin {
    (@purpose) => { None };
    (@purpose $purpose:ident) => { Some($crate::base::Purpose::$purpose) };
    (
        $name:ident $parameters:tt $effects:ident,
        $doc:literal, $example:literal => $shown:literal, form $form:expr
    ) => {
        $crate::interpreter::builtin!(
            @ $name $parameters $effects, None, $doc, $example, $shown,
            $form, $crate::interpreter::builtins::lowered
        )
    };
    (
        $name:ident $parameters:tt $effects:ident $(as $purpose:ident)?,
        $doc:literal, $example:literal => $shown:literal, $run:expr
    ) => {
        $crate::interpreter::builtin!(
            @ $name $parameters $effects, $crate::interpreter::builtin!(@purpose $($purpose)?),
            $doc, $example, $shown, $crate::base::Form::Function, $run
        )
    };
    (
        @ $name:ident ($($parameter:literal),*) $effects:ident, $purpose:expr,
        $doc:literal, $example:literal, $shown:literal, $form:expr, $run:expr
    ) => {
        $crate::interpreter::Builtin {
            signature: $crate::base::Signature {
                name: stringify!($name),
                parameters: &[$($parameter),*],
                effects: $crate::base::Effects::$effects,
                form: $form,
                purpose: $purpose,
                doc: $doc,
                example: ($example, $shown),
            },
            run: $run,
            shortcut: None,
        }
    };
}

pub(crate) use builtin;

pub(crate) fn lowered(_: &mut Machine, arguments: &Arguments) -> Outcome<Value> {
    bail!("`{}` cannot be used here", arguments.name)
}
