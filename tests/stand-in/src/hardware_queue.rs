//! The queues through which a context's streams feed the GPU. Streams share them in turn.

use std::time::Instant;

use parking_lot::{Condvar, Mutex};

/// Commands that a queue holds before the driver waits for room. NVIDIA documents no number.
const DEPTH: u64 = 256;

/// Its commands start in order, so one that waits for its own stream holds up other streams'.
#[derive(Default)]
pub struct HardwareQueue {
    counts: Mutex<Counts>,
    changed: Condvar,
}

#[derive(Default)]
struct Counts {
    pushed: u64,
    started: u64,
}

impl HardwareQueue {
    /// Whether there was room before the deadline.
    pub fn wait_for_room(&self, deadline: Instant) -> bool {
        let (mut counts, is_full) =
            (self.counts.lock(), |it: &mut Counts| it.pushed - it.started >= DEPTH);
        self.changed.wait_while_until(&mut counts, is_full, deadline);
        !is_full(&mut counts)
    }

    /// Returns the command's position.
    pub fn push(&self) -> u64 {
        let mut counts = self.counts.lock();
        counts.pushed += 1;
        counts.pushed - 1
    }

    /// Starts the command at `position`, once every earlier one has started.
    pub fn start(&self, position: u64) {
        let mut counts = self.counts.lock();
        self.changed.wait_while(&mut counts, |it| it.started < position);
        counts.started += 1;
        self.changed.notify_all();
    }
}
