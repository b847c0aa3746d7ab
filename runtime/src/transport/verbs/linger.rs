//! Chains that are left to fill up, and that the progress thread posts if no further call comes.

use std::cell::UnsafeCell;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::event::{EventfdFlags, eventfd};

use super::chain::Chain;
use super::queue_pair::SendQueue;
use crate::{Error, Result};

/// The longest that a chain lingers.
const ROUND: Duration = Duration::from_millis(1);

/// The chain is its worker's; either thread's to claim; the progress thread's.
const OWNED: u8 = 0;
const LENT: u8 = 1;
const POSTING: u8 = 2;

struct SharedChain {
    state: AtomicU8,
    chain: UnsafeCell<Chain>,
    peer: usize,
}

// SAFETY: `state` gives the chain to one thread at a time, and verbs objects belong to none.
unsafe impl Send for SharedChain {}
// SAFETY: the same.
unsafe impl Sync for SharedChain {}

/// A worker's hold on a chain.
pub(super) struct OwnChain {
    shared: Arc<SharedChain>,
    is_lent: bool,
}

impl OwnChain {
    /// # Safety
    /// The queue pair outlives this value.
    pub unsafe fn new(peer: usize, queue: SendQueue) -> Self {
        // SAFETY: the caller's promise; dropping this value takes the chain back.
        let chain = UnsafeCell::new(unsafe { Chain::new(queue) });
        let shared = Arc::new(SharedChain { state: AtomicU8::new(OWNED), chain, peer });
        Self { shared, is_lent: false }
    }

    /// Takes the chain back, if it was lent. It may have been posted meanwhile.
    #[inline]
    pub fn get(&mut self) -> &mut Chain {
        if std::mem::take(&mut self.is_lent) {
            // Acquire: pairs with the store in `tend`, which follows the post.
            while self.shared.state.compare_exchange(LENT, OWNED, Acquire, Acquire) == Err(POSTING)
            {
                std::thread::yield_now();
            }
        }
        // SAFETY: the state is `OWNED`, which only this value's owner changes.
        unsafe { &mut *self.shared.chain.get() }
    }
}

impl Drop for OwnChain {
    fn drop(&mut self) {
        self.get();
    }
}

/// The progress thread's side.
pub(super) struct Lingering {
    chains: Mutex<Vec<Weak<SharedChain>>>,
    /// A round is to come. SeqCst, as is lending: a worker lends and then reads this, and a round
    /// clears this and then looks for lent chains, so one of the two sees the other.
    is_due: AtomicBool,
    /// Wakes the thread.
    pub alarm: Arc<OwnedFd>,
}

impl Lingering {
    pub fn new() -> Result<Self> {
        let alarm = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
            .map_err(|cause| Error::system("make an eventfd", cause))?;
        Ok(Self { chains: Mutex::default(), is_due: false.into(), alarm: Arc::new(alarm) })
    }

    pub fn enlist(&self, chain: &OwnChain) {
        let mut chains = self.chains.lock();
        if chains.len() == chains.capacity() {
            chains.retain(|shared| shared.strong_count() > 0);
        }
        chains.push(Arc::downgrade(&chain.shared));
    }

    /// Sees to it that an enlisted chain is posted within a round, unless it is taken back.
    #[inline]
    pub fn take_over(&self, chain: &mut OwnChain) {
        chain.get();
        chain.is_lent = true;
        chain.shared.state.store(LENT, SeqCst);
        if !self.is_due.load(SeqCst) && !self.is_due.swap(true, SeqCst) {
            // A full counter wakes the thread all the same.
            let _ = rustix::io::write(&self.alarm, &1u64.to_ne_bytes());
        }
    }

    /// Posts the lent chains if `next_round` has come, and updates that. An error has its peer.
    pub fn tend(&self, next_round: &mut Option<Instant>) -> Result<(), (usize, io::Error)> {
        // Relaxed: the alarm follows the store, and brings the thread here again.
        if !self.is_due.load(Relaxed) {
            return Ok(());
        }
        let now = Instant::now();
        if now < *next_round.get_or_insert(now + ROUND) {
            return Ok(());
        }
        *next_round = None;
        self.is_due.store(false, SeqCst);
        for shared in self.chains.lock().iter().filter_map(Weak::upgrade) {
            // The success pairs with the store in `take_over`, which follows the chain's writes.
            if shared.state.compare_exchange(LENT, POSTING, SeqCst, SeqCst).is_ok() {
                // SAFETY: the state is `POSTING`, which only this thread changes.
                let posted = unsafe { &mut *shared.chain.get() }.post();
                // Release: pairs with the exchange in `OwnChain::get`.
                shared.state.store(OWNED, Release);
                posted.map_err(|cause| (shared.peer, cause))?;
            }
        }
        Ok(())
    }
}
