//! A comparison with a fixed whole number, in the form that is quickest to make again and again.

#[derive(Clone, Copy)]
pub(crate) struct WholeTest {
    least: i64,
    most: i64,
    pub is_negated: bool,
}

impl WholeTest {
    /// From whether it holds for a number below, at and above a bound.
    pub fn new([below, at, above]: [bool; 3], bound: i64) -> WholeTest {
        let beside = i64::from(!at);
        match (below, above) {
            (true, false) => WholeTest {
                least: i64::MIN,
                most: bound - beside,
                is_negated: false,
            },
            (false, true) => WholeTest {
                least: bound + beside,
                most: i64::MAX,
                is_negated: false,
            },
            _ => WholeTest {
                least: bound,
                most: bound,
                is_negated: !at,
            },
        }
    }

    #[inline]
    pub fn holds(self, number: i64) -> bool {
        ((self.least <= number) & (number <= self.most)) != self.is_negated
    }

    /// The same range among 32-bit numbers, unless it lies wholly beyond them.
    pub fn small_range(self) -> Option<(i32, i32)> {
        Some((
            self.least.max(i32::MIN.into()).try_into().ok()?,
            self.most.min(i32::MAX.into()).try_into().ok()?,
        ))
    }
}
