//! The world's dice: PCG-64 (XSL RR 128/64), in streams that do not disturb each other.

use std::sync::{Arc, Mutex};

use rand::Rng;
use rand_pcg::Pcg64;

use crate::base::mix;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Stream {
    Scripts,
    Population,
    Loading,
}

/// A save holds only the seed and how far each stream has gone.
#[derive(Clone)]
pub(crate) struct Dice {
    seed: u64,
    streams: [(Pcg64, u64); 3],
    /// Shared, so that going back to a mark does not forget what has been rolled since.
    rigging: Option<Arc<Mutex<Rigging>>>,
}

/// Decides each roll in place of chance, so that a search can try every fall of the dice.
#[derive(Default)]
pub(crate) struct Rigging {
    /// The falls, each with how many there could be. Rolls beyond them fall 0, and are added.
    pub falls: Vec<(u64, u64)>,
    pub rolled: usize,
    /// Whether something took random bits, whose falls are too many to try.
    pub is_open_ended: bool,
}

impl Stream {
    pub const ALL: [(Stream, &'static str); 3] = [
        (Stream::Scripts, "scripts"),
        (Stream::Population, "population"),
        (Stream::Loading, "loading"),
    ];
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        let generator = |stream: u64| {
            let state =
                u128::from(mix(&[seed, stream, 0])) << 64 | u128::from(mix(&[seed, stream, 1]));
            Pcg64::new(state, stream.into())
        };
        Dice {
            seed,
            streams: [0, 1, 2].map(|stream| (generator(stream), 0)),
            rigging: None,
        }
    }

    #[cfg(feature = "tools")]
    pub fn rig(&mut self, rigging: Arc<Mutex<Rigging>>) {
        self.rigging = Some(rigging);
    }

    pub fn is_rigged(&self) -> bool {
        self.rigging.is_some()
    }

    /// The fall of the next roll, if the dice are rigged.
    #[inline]
    pub fn rigged_fall(&self, bound: u64) -> Option<u64> {
        let mut rigging = self.rigging.as_ref()?.lock().ok()?;
        let position = rigging.rolled;
        rigging.rolled += 1;
        if position == rigging.falls.len() {
            rigging.falls.push((0, bound));
        }
        Some(rigging.falls[position].0.min(bound.saturating_sub(1)))
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn rolls(&self, stream: Stream) -> u64 {
        self.streams[stream as usize].1
    }

    pub fn skip(&mut self, stream: Stream, rolls: u64) {
        let (generator, count) = &mut self.streams[stream as usize];
        generator.advance(rolls.into());
        *count += rolls;
    }

    pub fn bits(&mut self, stream: Stream) -> u64 {
        if let Some(Ok(mut rigging)) = self.rigging.as_ref().map(|shared| shared.lock()) {
            rigging.is_open_ended = true;
        }
        let (generator, count) = &mut self.streams[stream as usize];
        *count += 1;
        generator.next_u64()
    }

    /// From 0 up to but not `bound`.
    pub fn below(&mut self, stream: Stream, bound: u64) -> u64 {
        self.rigged_fall(bound)
            .unwrap_or_else(|| Dice::scale(self.bits(stream), bound))
    }

    /// A position, with odds by its weight. `None` if no weight is above 0.
    pub fn weighted(&mut self, stream: Stream, weights: &[f64]) -> Option<usize> {
        let last = weights.iter().rposition(|&weight| weight > 0.0)?;
        if self.is_rigged() {
            let possible = || (0..=last).filter(|&position| weights[position] > 0.0);
            return possible().nth(self.rigged_fall(possible().count() as u64)? as usize);
        }
        // Dividing by the largest keeps the sum finite.
        let largest = weights.iter().copied().fold(0.0, f64::max);
        let shares = || weights.iter().map(|weight| weight.max(0.0) / largest);
        let mut rest =
            (self.bits(stream) >> 11) as f64 / (1_u64 << 53) as f64 * shares().sum::<f64>();
        let chosen = shares().position(|share| {
            rest -= share;
            rest < 0.0
        });
        chosen.or(Some(last))
    }

    /// Turns random bits into a number below `bound`. `rand`'s own ranges may change between its
    /// versions, and saves must not.
    pub fn scale(bits: u64, bound: u64) -> u64 {
        ((u128::from(bits) * u128::from(bound)) >> 64) as u64
    }
}
