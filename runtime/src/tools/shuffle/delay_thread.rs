//! What a shuffled PE's contexts share, and the thread that delivers what they hold when the program
//! makes no further call.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Once, OnceLock, Weak};
use std::thread::{JoinHandle, Thread};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::random::Random;
use crate::Result;
use crate::context::Domain;
use crate::context::observer::ContextEvent;
use crate::context::paths::Paths;
use crate::transport::Host;

/// How soon the delay thread comes back to a context that was in use.
const RETRY: Duration = Duration::from_micros(500);

/// A peer whose memory the program may store to itself.
struct Exposure {
    /// Relaxed: each context's lock orders it with that context's fences.
    is_exposed: AtomicBool,
    caught_up: Once,
}

#[derive(Default)]
pub(crate) struct Shuffler {
    seed: u64,
    /// Rust has no store to symmetric memory, but a put to its own PE.
    pub(super) puts_are_stores: bool,
    peers: Box<[Exposure]>,
    streams_made: AtomicU64,
    /// The next operation's number, and the highest among the writes started. Relaxed: they only
    /// choose how long to wait.
    pub(super) numbered: AtomicU64,
    pub(super) newest_started: AtomicU64,
    contexts: Mutex<Vec<Weak<Mutex<Paths>>>>,
    delay_thread: OnceLock<Thread>,
    /// Relaxed: joining the thread orders the rest.
    stop: AtomicBool,
}

impl Shuffler {
    pub fn new(seed: u64, rank: usize, size: usize, is_c: bool) -> Self {
        let peer =
            |pe| Exposure { is_exposed: (is_c && pe == rank).into(), caught_up: Once::new() };
        let peers = (0..size).map(peer).collect();
        Self { seed, puts_are_stores: !is_c, peers, ..Self::default() }
    }

    /// Has the delay thread look after a context. A proxy looks after itself.
    pub fn add_context(&self, context: &Arc<Mutex<Paths>>) {
        let mut contexts = self.contexts.lock();
        contexts.retain(|context| context.strong_count() > 0);
        contexts.push(Arc::downgrade(context));
    }

    /// For when the program is given a pointer into `pe`'s memory. A fence orders stores too, and they
    /// cannot be held: so what is fenced goes now, and from now on at each fence.
    pub fn expose(&self, pe: usize) {
        self.peers[pe].caught_up.call_once(|| {
            self.peers[pe].is_exposed.store(true, Relaxed);
            let fence = |paths: &mut Paths| paths.notify(ContextEvent::PointerGiven);
            // An error has failed the job, which the next wait reports.
            self.contexts().iter().for_each(|it| drop(it.lock().or_fail(fence)));
        });
    }

    pub(super) fn is_exposed(&self, pe: usize) -> bool {
        self.peers[pe].is_exposed.load(Relaxed)
    }

    pub(super) fn new_random(&self, rank: usize) -> Random {
        Random::new(self.seed, rank, self.streams_made.fetch_add(1, Relaxed))
    }

    pub(super) fn wake_delay_thread(&self) {
        self.delay_thread.get().into_iter().for_each(Thread::unpark);
    }

    fn contexts(&self) -> Vec<Arc<Mutex<Paths>>> {
        self.contexts.lock().iter().filter_map(Weak::upgrade).collect()
    }

    fn deliver(&self, domain: &Domain) {
        let mut adopted = false;
        let next_release = |paths: &Paths| paths.observer.as_ref()?.next_release();
        while !self.stop.load(Relaxed) {
            let mut visit = |paths: &mut Paths| {
                if !adopted && paths.device.is_some() {
                    adopted = true;
                    domain.adopt_thread()?;
                }
                if next_release(paths).is_some() {
                    paths.progress()?;
                }
                Ok(next_release(paths))
            };
            let next = |context: Arc<Mutex<Paths>>| match context.try_lock() {
                Some(mut paths) => paths.or_fail(&mut visit).unwrap_or(None),
                None => Some(Instant::now() + RETRY),
            };
            let next = self.contexts().into_iter().filter_map(next).min();
            // Never for good: a wait in a visit may have used up a wake-up.
            let nap = next.map_or(100 * RETRY, |due| due.saturating_duration_since(Instant::now()));
            std::thread::park_timeout(nap);
        }
    }
}

pub(crate) struct DelayThread {
    shuffler: Arc<Shuffler>,
    thread: Option<JoinHandle<()>>,
}

impl DelayThread {
    pub fn start(domain: &Arc<Domain>, shuffler: &Arc<Shuffler>) -> Result<Self> {
        let (own, served) = (shuffler.clone(), domain.clone());
        let thread = crate::spawn("shuffle", move || own.deliver(&served))?;
        shuffler.delay_thread.get_or_init(|| thread.thread().clone());
        Ok(Self { shuffler: shuffler.clone(), thread: Some(thread) })
    }
}

impl Drop for DelayThread {
    fn drop(&mut self) {
        self.shuffler.stop.store(true, Relaxed);
        self.shuffler.wake_delay_thread();
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
