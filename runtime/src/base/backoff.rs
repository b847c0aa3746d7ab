//! How a thread passes the time between polls.

use std::time::{Duration, Instant};

/// Either lasts some tens of microseconds: of polls that read memory, and that make system calls.
pub(crate) const SPINS_ON_MEMORY: u32 = 400;
pub(crate) const SPINS_ON_SOCKETS: u32 = 32;
const YIELD_FOR: Duration = Duration::from_millis(10);
/// Long enough that an idle proxy's wake-ups take about 1% of a core at most.
pub(crate) const LONGEST_NAP: Duration = Duration::from_millis(4);

/// Spins briefly, then yields, then naps for a small share of the time already waited.
pub(crate) struct Backoff {
    spun: u32,
    spins: u32,
    yielding_since: Option<Instant>,
}

impl Backoff {
    #[inline]
    pub fn new(spins: u32) -> Self {
        Self { spun: 0, spins, yielding_since: None }
    }

    /// Whether the next pause keeps the core.
    #[inline]
    pub fn spins(&self) -> bool {
        self.spun < self.spins
    }

    /// Whether it has spun only a few times.
    #[inline]
    pub fn has_just_begun(&self) -> bool {
        self.spun < self.spins.min(8)
    }

    /// Whether the next pause is a sleep.
    #[inline]
    pub fn naps(&self) -> bool {
        self.nap().is_some()
    }

    /// How long the next pause sleeps, if it does.
    #[inline]
    pub fn nap(&self) -> Option<Duration> {
        let waited = self.yielding_since?.elapsed();
        (waited >= YIELD_FOR).then(|| (waited / 256).min(LONGEST_NAP))
    }

    #[inline]
    pub fn pause(&mut self) {
        if self.spins() {
            self.spun += 1;
            std::hint::spin_loop();
        } else {
            self.give_way();
        }
    }

    #[cold]
    fn give_way(&mut self) {
        self.yielding_since.get_or_insert_with(Instant::now);
        self.nap().map_or_else(std::thread::yield_now, std::thread::park_timeout);
    }
}
