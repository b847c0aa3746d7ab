//! The thread that does a stream's work, in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use crate::codes::Result;
use crate::config::CONFIG;
use crate::context::current;
use crate::entry::rule;
use crate::hardware_queue::HardwareQueue;

/// Work starts this late unless someone asks after it, so that code which does not wait for a
/// copy sees stale data.
const DELAY: Duration = Duration::from_millis(2);

/// A graph does the same work many times.
pub type Work = Arc<dyn Fn() -> Result + Send + Sync>;

struct Progress {
    /// Each with its position in the hardware queue.
    waiting: VecDeque<(u64, Work)>,
    submitted: u64,
    /// Work up to this count starts without delay.
    hurried: u64,
    done: u64,
    /// The first failure, after which no work runs.
    outcome: Result,
    closed: bool,
    /// The work of the graph that is being captured.
    captured: Option<Vec<Work>>,
}

pub struct Queue {
    progress: Mutex<Progress>,
    changed: Condvar,
    hardware: Arc<HardwareQueue>,
}

impl Queue {
    pub fn start(hardware: Arc<HardwareQueue>) -> Arc<Self> {
        let progress = Mutex::new(Progress {
            waiting: VecDeque::new(),
            submitted: 0,
            hurried: 0,
            done: 0,
            outcome: Ok(()),
            closed: false,
            captured: None,
        });
        let queue = Arc::new(Self { progress, changed: Condvar::new(), hardware });
        let (served, thread) = (queue.clone(), std::thread::Builder::new());
        thread.name("stand-in-stream".into()).spawn(move || served.serve()).expect("a thread");
        queue
    }

    fn serve(&self) {
        let mut progress = self.progress.lock();
        loop {
            self.changed.wait_while(&mut progress, |it| it.waiting.is_empty() && !it.closed);
            self.changed.wait_while_for(&mut progress, |it| it.hurried <= it.done, DELAY);
            let Some((position, work)) = progress.waiting.pop_front() else { return };
            parking_lot::MutexGuard::unlocked(&mut progress, || self.hardware.start(position));
            if progress.outcome.is_ok() {
                let outcome = parking_lot::MutexGuard::unlocked(&mut progress, move || work());
                progress.outcome = outcome;
            }
            progress.done += 1;
            self.changed.notify_all();
        }
    }

    /// While the hardware queue is full, it waits with the context's lock.
    pub fn submit(&self, work: impl Fn() -> Result + Send + Sync + 'static) -> Result {
        current().with_lock(|| {
            let has_room = self.hardware.wait_for_room(Instant::now() + CONFIG.patience);
            rule!(has_room, "deadlock: the launch queue stays full");
            self.push(work)
        })
    }

    fn push(&self, work: impl Fn() -> Result + Send + Sync + 'static) -> Result {
        let mut progress = self.progress.lock();
        progress.outcome?;
        if let Some(captured) = &mut progress.captured {
            captured.push(Arc::new(work));
            return Ok(());
        }
        progress.waiting.push_back((self.hardware.push(), Arc::new(work)));
        progress.submitted += 1;
        self.changed.notify_all();
        Ok(())
    }

    /// Begins a capture, or with `None` ends one. Returns the capture that was under way.
    pub fn set_capture(&self, capture: Option<Vec<Work>>) -> Option<Vec<Work>> {
        std::mem::replace(&mut self.progress.lock().captured, capture)
    }

    pub fn is_capturing(&self) -> bool {
        self.progress.lock().captured.is_some()
    }

    pub fn submitted(&self) -> u64 {
        self.progress.lock().submitted
    }

    /// Whether the first `count` pieces of work ended before the deadline.
    pub fn wait_for(&self, count: u64, deadline: Instant) -> bool {
        let mut progress = self.progress.lock();
        if progress.hurried < count {
            progress.hurried = count;
            self.changed.notify_all();
        }
        if Instant::now() < deadline {
            self.changed.wait_while_until(&mut progress, |it| it.done < count, deadline);
        }
        progress.done >= count
    }

    pub fn outcome(&self) -> Result {
        self.progress.lock().outcome
    }

    pub fn close(&self) {
        self.progress.lock().closed = true;
        self.changed.notify_all();
    }
}
