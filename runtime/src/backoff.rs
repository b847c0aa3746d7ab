//! How a thread passes the time between polls.

use std::time::{Duration, Instant};

const SPINS: u32 = 400;
const YIELD_FOR: Duration = Duration::from_millis(10);
const LONGEST_NAP: Duration = Duration::from_millis(1);

/// Spins briefly, then yields, then naps for a small share of the time already waited.
pub(crate) struct Backoff {
    spins_left: u32,
    yielding_since: Option<Instant>,
}

impl Backoff {
    #[inline]
    pub fn new(crowded: bool) -> Self {
        Self { spins_left: if crowded { 0 } else { SPINS }, yielding_since: None }
    }

    /// Whether the next pause keeps the core.
    #[inline]
    pub fn spins(&self) -> bool {
        self.spins_left > 0
    }

    /// Whether it has spun for well under a microsecond.
    #[inline]
    pub fn has_just_begun(&self) -> bool {
        self.spins_left > SPINS - 8
    }

    #[inline]
    pub fn pause(&mut self) {
        if self.spins_left > 0 {
            self.spins_left -= 1;
            std::hint::spin_loop();
        } else {
            self.give_way();
        }
    }

    #[cold]
    fn give_way(&mut self) {
        let waited = self.yielding_since.get_or_insert_with(Instant::now).elapsed();
        if waited < YIELD_FOR {
            std::thread::yield_now();
        } else {
            std::thread::park_timeout((waited / 256).min(LONGEST_NAP));
        }
    }
}
