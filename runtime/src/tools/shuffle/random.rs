//! A context's seeded choices: how long an operation is held, and where a put is cut.

use std::ops::Range;
use std::time::Duration;

/// Pieces end at such multiples in the target, so no element of a C type is torn.
const GRAIN: u64 = 16;
/// What is held of each end of a blocking put that is too long to copy.
pub(super) const END_BYTES: u64 = 64 << 10;

pub(super) struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64, rank: usize, context: u64) -> Self {
        let stir = |state, more| fastrand::Rng::with_seed(state).u64(..) ^ more;
        Self(fastrand::Rng::with_seed(stir(stir(seed, rank as u64), context)))
    }

    /// Nearly half go at once, to do the overtaking. The rest must outlast a reader on any route, so
    /// their delays span many scales; the long ones are rare, since right programs wait them out.
    pub fn delay(&mut self) -> Duration {
        let longest = match self.0.u8(..48) {
            0..21 => return Duration::ZERO,
            21..29 => 64,
            29..37 => 256,
            37..45 => 1 << 10,
            45..47 => 4 << 10,
            _ => 16 << 10,
        };
        Duration::from_micros(self.0.u64(longest / 2..=longest))
    }

    /// Three pieces, of which some may be empty, of a put of `len` bytes to this offset.
    pub fn cut(&mut self, offset: u64, len: u64) -> [Range<u64>; 3] {
        let mut border = || if len > GRAIN && self.0.bool() { self.0.u64(..len) } else { 0 };
        let (one, other) = (border(), border());
        pieces(offset, [one.min(other), one.max(other)], len)
    }
}

/// Cuts at these borders, or just before.
pub(super) fn pieces(offset: u64, borders: [u64; 2], len: u64) -> [Range<u64>; 3] {
    let [first, second] = borders.map(|at| at.saturating_sub((offset + at) % GRAIN));
    [0..first, first..second, second..len]
}
