//! Where an instruction reads a value, or writes one.

use crate::base::Name;

/// A position in a frame: its locals first, and then its temporaries.
pub(super) type Register = u32;

/// Constants are numbered from beyond any register, so that one test of bounds tells them apart.
const FIRST_CONSTANT: u32 = 1 << 31;

/// A value that is read in place.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Operand {
    pub home: Home,
    pub index: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    Local,
    /// It is read once. A list or record is then let go, so that its owner can change it without a
    /// copy.
    Temporary,
    /// A slot that has held a value across a call. It is read once, and a number may stay in it.
    Held,
    Variable,
    Constant,
}

impl Operand {
    pub fn local(index: Register) -> Operand {
        Operand {
            home: Home::Local,
            index,
        }
    }

    pub fn temporary(index: Register) -> Operand {
        Operand {
            home: Home::Temporary,
            index,
        }
    }

    pub fn held(index: Register) -> Operand {
        Operand {
            home: Home::Held,
            index,
        }
    }

    pub fn variable(name: Name) -> Operand {
        Operand {
            home: Home::Variable,
            index: name.index() as u32,
        }
    }

    pub fn constant(position: usize) -> Operand {
        Operand {
            home: Home::Constant,
            index: FIRST_CONSTANT + position as u32,
        }
    }

    /// Where a constant is among those of its code.
    #[inline(always)]
    pub fn position(self) -> usize {
        self.index.wrapping_sub(FIRST_CONSTANT) as usize
    }
}
