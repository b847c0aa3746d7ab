//! Ends the waits that a GPU's streams make by themselves, once the job has failed.
//!
//! Such a wait watches one word and nothing else. A write to that word would end it, but would
//! also tell the stream's later work, and every other reader of the word, that the data had come.
//! A trap ends all the work of the context with an error, as one in a waiting kernel does.

use std::sync::Arc;

use parking_lot::Mutex;
use symheap_cuda_device::{Device, Event, Kernel, LaunchConfig, Priority, Stream};

use crate::Result;
use crate::base::events::Events;

pub(super) struct Trap {
    /// Its priority gets it the first free multiprocessor.
    stream: Box<dyn Stream>,
    kernel: Arc<dyn Kernel>,
    waits: Mutex<Waits>,
}

#[derive(Default)]
struct Waits {
    ends: Events,
    /// Some wait has no event, as one in a graph, which may be replayed at any time.
    has_untracked: bool,
}

impl Trap {
    pub fn new(device: &dyn Device, kernel: Arc<dyn Kernel>) -> Result<Self> {
        Ok(Self { stream: device.stream(Priority::High)?, kernel, waits: Mutex::default() })
    }

    /// Notes a wait that lasts until `end`, or with `None` one that may be under way at any time.
    pub fn arm(&self, end: Option<Event>) {
        let mut waits = self.waits.lock();
        match end {
            Some(end) => waits.ends.push(end),
            None => waits.has_untracked = true,
        }
    }

    /// From now on only a wait that has an event makes it trap.
    pub fn forget_untracked(&self) {
        self.waits.lock().has_untracked = false;
    }

    /// Traps, unless every wait is known to have ended.
    pub fn fire(&self) {
        let mut waits = self.waits.lock();
        if !waits.has_untracked && matches!(waits.ends.have_occurred(), Ok(true)) {
            return;
        }
        // SAFETY: the kernel has no parameter, and touches no memory.
        let launched = unsafe { self.stream.launch(&self.kernel, LaunchConfig::new(1, 1), &[]) };
        // A context refuses launches once some kernel has trapped, which has ended the waits too.
        if let Err(error) = launched {
            tracing::debug!("no trap ends the streams' waits: {error}");
        }
    }
}
