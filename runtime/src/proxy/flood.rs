//! Lets a flood of stores run ahead: reading the slots that a kernel is writing slows both sides.

use std::time::{Duration, Instant};

use crate::base::backoff::Backoff;

/// So many stores, with no gap and no other request, are a flood.
const FLOOD: usize = 32;
const FIRST_HEAD_START: Duration = Duration::from_micros(1);
const LONGEST_HEAD_START: Duration = Duration::from_micros(16);

#[derive(Default)]
pub(super) struct Flood {
    /// Since the last head start.
    stores: usize,
    head_start: Duration,
}

impl Flood {
    #[inline(always)]
    pub fn note_store(&mut self) {
        self.stores += 1;
    }

    #[inline(always)]
    pub fn end(&mut self) {
        *self = Self::default();
    }

    /// Passes the time until the next look at an empty ring.
    pub fn pause(&mut self, backoff: &mut Backoff) {
        if self.stores >= FLOOD && backoff.spins() {
            // It grows slowly, so that the flood's last store waits for a small share of the whole.
            let longer = self.head_start + self.head_start / 8;
            self.head_start = longer.clamp(FIRST_HEAD_START, LONGEST_HEAD_START);
            self.stores = 0;
            let end = Instant::now() + self.head_start;
            while Instant::now() < end {
                std::hint::spin_loop();
            }
            return;
        }
        // Polls that follow each other closely find gaps even in a flood.
        if !backoff.has_just_begun() {
            self.end();
        }
        backoff.pause();
    }
}
