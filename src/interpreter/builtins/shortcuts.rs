//! The commonest built-ins, whose usual cases the evaluator's inner loop does without a call.

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shortcut {
    Min,
    Max,
    Abs,
    Round,
    Floor,
    Clamp,
    Count,
    First,
}

impl Shortcut {
    /// The number of arguments with which it applies.
    pub fn arity(self) -> usize {
        match self {
            Shortcut::Min | Shortcut::Max => 2,
            Shortcut::Clamp => 3,
            _ => 1,
        }
    }
}
