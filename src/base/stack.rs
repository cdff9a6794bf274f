//! Room on the stack, for the recursions whose depth a game decides.

pub(crate) use platform::{check_stack, with_stack_of};

/// Runs one level of such a recursion.
#[inline]
pub(crate) fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    with_stack_of(160 << 10, level)
}

/// The stack grows when it is running out.
#[cfg(not(target_family = "wasm"))]
mod platform {
    use crate::base::Outcome;

    #[inline]
    pub(crate) fn with_stack_of<T>(bytes: usize, level: impl FnOnce() -> T) -> T {
        stacker::maybe_grow(bytes, (2 * bytes).max(2 << 20), level)
    }

    #[inline]
    pub(crate) fn check_stack() -> Outcome {
        Ok(())
    }
}

/// The stack is the browser's, which can be neither grown nor measured. So levels are counted.
#[cfg(target_family = "wasm")]
mod platform {
    use std::cell::Cell;

    use crate::base::{Cause, Outcome, fault};

    /// A worker in Chromium has room for 350 of the largest.
    const MOST_LEVELS: u32 = 200;

    thread_local! {
        static LEVELS: Cell<u32> = const { Cell::new(0) };
    }

    #[inline]
    pub(crate) fn with_stack_of<T>(_bytes: usize, level: impl FnOnce() -> T) -> T {
        LEVELS.set(LEVELS.get() + 1);
        let result = level();
        LEVELS.set(LEVELS.get() - 1);
        result
    }

    /// Refuses a further call while there is still room to say so.
    pub(crate) fn check_stack() -> Outcome {
        if LEVELS.get() <= MOST_LEVELS {
            return Ok(());
        }
        let too_deep = fault!(
            "the limit `call_depth` is passed: a browser has no room for more calls inside each other";
            "a script that calls itself from a placeholder or a `where` takes the most room"
        );
        Err(too_deep.because(Cause::Limit))
    }
}
