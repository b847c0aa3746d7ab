//! Atomics on device memory for host threads. `include/symheap/service.cuh` is the other end.
//!
//! Only the device's own atomics are atomic with its kernels', so the host queues them. Any kernel
//! that waits drains the queue, and so does a short service kernel when it gets a multiprocessor.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::fence;

use parking_lot::Mutex;

use super::abi::QUEUE_SLOTS;
use super::{Atomic, AtomicOp, KernelLink};
use crate::{BuiltIn, Device, DevicePtr, Kernel, LaunchConfig, Priority, Result, Stream};

/// One in so many fruitless polls asks after the stream, which on a GPU takes the context's lock.
const POLLS_PER_QUERY: u64 = 64;

/// Atomics are applied in the order in which they are submitted. A link has one queue.
pub struct AtomicQueue {
    // Dropped first: it waits for the service kernels, which use the link.
    stream: Box<dyn Stream>,
    service: Arc<dyn Kernel>,
    link: Arc<KernelLink>,
    state: Mutex<QueueState>,
}

struct QueueState {
    submitted: u64,
    /// Atomics before this one are applied, and their slots are free.
    collected: u64,
    services_launched: u64,
    fruitless_polls: u64,
    wanted: [bool; QUEUE_SLOTS],
    old_values: HashMap<u64, u64>,
}

impl AtomicQueue {
    /// Loads the service kernel, which may synchronise.
    ///
    /// # Safety
    /// The link is of `device`, and has had no other queue.
    pub unsafe fn new(device: &dyn Device, link: Arc<KernelLink>) -> Result<Self> {
        Ok(Self {
            stream: device.stream(Priority::High)?,
            service: device.built_in(BuiltIn::Service)?,
            link,
            state: Mutex::new(QueueState {
                submitted: 0,
                collected: 0,
                services_launched: 0,
                fruitless_polls: 0,
                wanted: [false; QUEUE_SLOTS],
                old_values: HashMap::new(),
            }),
        })
    }

    /// Queues an atomic, which completes with no further call, and returns its ticket; `None` if
    /// the queue is full. With `fetch`, its old value is kept for [`take`](Self::take).
    ///
    /// # Safety
    /// `word` is aligned device memory that stays valid until the atomic is applied.
    pub unsafe fn submit(
        &self,
        word: DevicePtr,
        atomic: Atomic,
        fetch: bool,
    ) -> Result<Option<u64>> {
        let mut state = self.state.lock();
        let ticket = state.submitted;
        if ticket - state.collected == QUEUE_SLOTS as u64 {
            self.collect(&mut state, ticket - QUEUE_SLOTS as u64)?;
            if ticket - state.collected == QUEUE_SLOTS as u64 {
                return Ok(None);
            }
        }
        let pinned = self.link.pinned();
        let index = ticket as usize % QUEUE_SLOTS;
        let slot = &pinned.queue[index];
        // Every call in a kernel has the code that applies these, so it has one case fewer.
        let is_fetch = atomic.op == AtomicOp::Fetch;
        let atomic =
            if is_fetch { Atomic { op: AtomicOp::Add, operand: 0, ..atomic } } else { atomic };
        slot.address.store(word.0, Relaxed);
        slot.what.store((atomic.width as u64) << 8 | atomic.op as u64, Relaxed);
        slot.operand.store(atomic.operand, Relaxed);
        slot.expected.store(atomic.expected, Relaxed);
        state.wanted[index] = fetch;
        state.submitted += 1;
        // Release: pairs with the load in `serve`, which then reads the slot.
        pinned.queue_head.word.store(state.submitted, Release);

        // Pairs with the fence in `symheap_service`: a kernel that has not been seen to start
        // will see this atomic, so at most one ever waits for a multiprocessor.
        fence(SeqCst);
        if pinned.services_started.word.load(Relaxed) == state.services_launched {
            let handle = self.link.handle();
            let args = [bytemuck::bytes_of(&handle)];
            // SAFETY: the kernel takes the handle, and the link outlives the stream.
            unsafe { self.stream.launch(&self.service, LaunchConfig::new(1, 1), &args) }?;
            state.services_launched += 1;
        }
        Ok(Some(ticket))
    }

    /// Whether this atomic, and so each before it, is applied.
    pub fn is_applied(&self, ticket: u64) -> Result<bool> {
        let mut state = self.state.lock();
        self.collect(&mut state, ticket)?;
        Ok(ticket < state.collected)
    }

    /// The old value of a fetching atomic once it is applied, given exactly once.
    pub fn take(&self, ticket: u64) -> Result<Option<u64>> {
        let mut state = self.state.lock();
        self.collect(&mut state, ticket)?;
        Ok(state.old_values.remove(&ticket))
    }

    fn collect(&self, state: &mut QueueState, awaited: u64) -> Result<()> {
        let pinned = self.link.pinned();
        // Acquire: pairs with the store in `serve`, which follows the results.
        let done = pinned.queue_done.word.load(Acquire).clamp(state.collected, state.submitted);
        for ticket in state.collected..done {
            let index = ticket as usize % QUEUE_SLOTS;
            if state.wanted[index] {
                state.old_values.insert(ticket, pinned.queue_results[index].load(Relaxed));
            }
        }
        state.collected = done;
        if awaited >= done {
            state.fruitless_polls += 1;
            if state.fruitless_polls.is_multiple_of(POLLS_PER_QUERY) {
                // A device that has failed would never get to it.
                self.stream.is_idle()?;
            }
        }
        Ok(())
    }
}
