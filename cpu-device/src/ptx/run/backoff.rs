//! What a block's OS thread does while all its warps wait.

use std::time::{Duration, Instant};

const NAP_AFTER: Duration = Duration::from_millis(4);
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// Warps run at least this long between naps, since what looks like a wait may be work.
const BURST: Duration = Duration::from_micros(100);

/// When the wait began, and when the latest nap ended.
#[derive(Default)]
pub struct Backoff(Option<[Instant; 2]>);

impl Backoff {
    pub fn reset(&mut self) {
        self.0 = None;
    }

    /// Follows a round in which the warps only polled.
    pub fn idle(&mut self) {
        let now = Instant::now();
        let [began, woke] = self.0.get_or_insert([now; 2]);
        if now - *began < NAP_AFTER {
            std::thread::yield_now();
        } else if now - *woke >= BURST {
            // A nap adds little to the wait so far.
            std::thread::sleep(((now - *began) / 64).min(LONGEST_NAP));
            *woke = Instant::now();
        }
    }
}
