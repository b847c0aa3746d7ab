//! What loads, stores, atomics, fences and barriers do to memory's histories.
//!
//! A release publishes the thread's own writes to its block. At device scope it also publishes all
//! that the block has been given, and at system scope it takes all that the device has been given
//! to real memory. That makes releases cumulative. An acquire advances the thread's times.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::mem::take;
use std::sync::atomic::{Ordering::SeqCst, fence};
use std::time::{Duration, Instant};

use super::history::{Bytes, History, start_of};
use super::time::{ThreadId, Time, Times};
use crate::ptx::access::{Access, Modify, Order, Scope};

/// How long a write can stay unseen.
pub(super) const LONGEST_HOLD: Duration = Duration::from_millis(100);
/// The histories, and the writes, that a device remembers before it drains.
pub(super) const CAPACITY: usize = 1 << 16;
/// How many plain loads may miss a word's latest value. A spin on one is a race, but often works.
const STALE_WEAK_READS: u32 = 256;

/// A write's history, and the time of its issue. The write may be gone, if all threads see it.
type WriteId = (u64, Time);

/// What a thread, a block or a device would hand on at its next release of wider scope.
#[derive(Clone)]
struct Holder {
    writes: Vec<WriteId>,
    acquired: Times,
}

/// A block's part of the model.
pub(super) struct Threads {
    launch: Time,
    start: Time,
    each: Vec<Holder>,
    block: Holder,
    last_strong_read: Time,
    /// The device's count of drains when the lists were last emptied.
    drains: u64,
    pub narrow_scopes: u64,
}

impl Threads {
    fn id(&self, thread: usize) -> ThreadId {
        ThreadId { launch: self.launch, block: self.start, thread }
    }
}

pub(super) struct Model {
    now: Time,
    histories: HashMap<u64, History>,
    device: Holder,
    /// Relaxed stores, by when each is due in real memory.
    timers: BinaryHeap<Reverse<(Instant, WriteId)>>,
    last_tick: Instant,
    last_drain: Instant,
    drains: u64,
    writes_since_drain: usize,
    launches: u32,
    native_launches: u32,
    last_native_end: Time,
    random: fastrand::Rng,
}

impl Model {
    pub fn new(seed: u64) -> Self {
        Self {
            now: 0,
            histories: HashMap::new(),
            device: Holder { writes: Vec::new(), acquired: Times::all(0) },
            timers: BinaryHeap::new(),
            last_tick: Instant::now(),
            last_drain: Instant::now(),
            drains: 0,
            writes_since_drain: 0,
            launches: 0,
            native_launches: 0,
            last_native_end: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    fn advance(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    pub fn start_launch(&mut self, instant: Instant) -> Time {
        if self.launches == 0 {
            (self.last_tick, self.last_drain) = (instant, instant);
        }
        self.launches += 1;
        self.advance()
    }

    pub fn end_launch(&mut self, launch: Time) {
        self.launches -= 1;
        if self.launches == 0 {
            return self.drain();
        }
        let now = self.advance();
        self.histories.values_mut().for_each(|history| history.complete_launch(launch, now));
        self.complete_published();
    }

    pub fn start_native(&mut self) {
        self.native_launches += 1;
        self.advance();
        self.complete_published();
    }

    pub fn end_native(&mut self) {
        self.native_launches -= 1;
        self.last_native_end = self.advance();
    }

    pub fn start_block(&mut self, launch: Time, threads: usize) -> Threads {
        let block = Holder { writes: Vec::new(), acquired: Times::all(launch) };
        Threads {
            launch,
            start: self.advance(),
            each: vec![block.clone(); threads],
            block,
            last_strong_read: launch,
            drains: self.drains,
            narrow_scopes: 0,
        }
    }

    /// Completes every write, in a seeded order, and forgets all history.
    pub fn drain(&mut self) {
        let mut histories: Vec<_> =
            self.histories.drain().filter(|(_, history)| history.has_pending()).collect();
        histories.sort_unstable_by_key(|(address, _)| *address);
        self.random.shuffle(&mut histories);
        histories.iter_mut().for_each(|(_, history)| history.settle(Bytes::ALL));
        self.device.writes.clear();
        self.timers.clear();
        (self.last_drain, self.writes_since_drain) = (self.last_tick, 0);
        self.drains += 1;
    }

    pub fn tick(&mut self, instant: Instant) {
        self.last_tick = instant;
        if instant.saturating_duration_since(self.last_drain) >= LONGEST_HOLD {
            return self.drain();
        }
        while let Some(&Reverse((_, write))) = self.timers.peek().filter(|it| it.0.0 <= instant) {
            self.timers.pop();
            self.advance();
            self.complete(write);
        }
    }

    /// Lets a millisecond pass, which brings the periodic drain no nearer.
    pub fn step(&mut self) {
        self.last_drain = self.last_tick + Duration::from_millis(1);
        self.tick(self.last_drain);
    }

    /// Begins an access, and returns its history and the seeded generator.
    ///
    /// # Safety
    /// The access is aligned, and its memory stays mapped until its launch ends or a drain.
    unsafe fn history(
        &mut self,
        threads: &mut Threads,
        access: Access,
    ) -> (&mut History, &mut fastrand::Rng) {
        if self.histories.len().max(self.writes_since_drain) >= CAPACITY {
            self.drain();
        }
        if threads.drains != self.drains {
            threads.drains = self.drains;
            threads.each.iter_mut().chain([&mut threads.block]).for_each(|it| it.writes.clear());
        }
        let (address, now) = (start_of(access), self.advance());
        let history = self.histories.entry(address).and_modify(|history| history.sample(now));
        // SAFETY: the caller's promise. After a launch's end, only a new access samples its histories.
        let history = history.or_insert_with(|| unsafe { History::new(address, now) });
        if access.order != Order::Weak && history.is_scope_too_narrow(access, threads.start) {
            threads.narrow_scopes += 1;
        }
        (history, &mut self.random)
    }

    /// # Safety
    /// As for [`history`](Self::history).
    pub unsafe fn load(&mut self, threads: &mut Threads, access: Access) -> u128 {
        let (bytes, thread) = (Bytes::of(access), access.thread);
        // SAFETY: the caller's promise.
        let (history, random) = unsafe { self.history(threads, access) };
        let mut stale = history.stale(bytes, threads.id(thread), threads.each[thread].acquired);
        if stale.is_some() {
            history.stale_reads += 1;
            let patience = match access.order {
                Order::Weak => STALE_WEAK_READS,
                _ => random.u32(1..4),
            };
            if history.stale_reads > patience {
                history.settle(bytes);
                stale = None;
            }
        }
        let value = stale.unwrap_or_else(|| history.latest(bytes));
        self.end_read(threads, access);
        value
    }

    /// # Safety
    /// As for [`history`](Self::history).
    pub unsafe fn store(&mut self, threads: &mut Threads, access: Access, value: u128) {
        if access.order.releases() {
            self.release(threads, access.thread, access.scope);
        }
        // SAFETY: the caller's promise.
        let (history, random) = unsafe { self.history(threads, access) };
        history.write(Bytes::of(access), value, threads.id(access.thread));
        // A flag that arrives at once overtakes the most, and one held for long is overtaken.
        let micros = match (access.order, random.u8(..8)) {
            (Order::Weak, _) => None,
            (Order::Relaxed, 0) => Some(random.u64(..4000)),
            (Order::Relaxed, 1..4) => Some(random.u64(..50)),
            _ => Some(0),
        };
        let write = self.end_write(threads, access);
        match micros.map(Duration::from_micros) {
            Some(Duration::ZERO) => self.complete(write),
            Some(hold) => self.timers.push(Reverse((self.last_tick + hold, write))),
            None => {}
        }
    }

    /// # Safety
    /// As for [`history`](Self::history).
    pub unsafe fn update(&mut self, threads: &mut Threads, access: Access, new: Modify<'_>) -> u64 {
        if access.order.releases() {
            self.release(threads, access.thread, access.scope);
        }
        // SAFETY: the caller's promise.
        let (history, _) = unsafe { self.history(threads, access) };
        let old = history.update(Bytes::of(access), new, threads.id(access.thread));
        self.end_write(threads, access);
        self.end_read(threads, access);
        old
    }

    fn end_write(&mut self, threads: &mut Threads, access: Access) -> WriteId {
        let write = (start_of(access), self.now);
        threads.each[access.thread].writes.push(write);
        self.writes_since_drain += 1;
        write
    }

    fn end_read(&mut self, threads: &mut Threads, access: Access) {
        if access.order != Order::Weak {
            threads.last_strong_read = self.advance();
        }
        if access.order.acquires() {
            self.acquire(threads, access.thread, access.order, access.scope, self.now);
        }
    }

    pub fn fence(&mut self, threads: &mut Threads, thread: usize, order: Order, scope: Scope) {
        if order.releases() {
            self.release(threads, thread, scope);
        }
        if order == Order::Sc {
            // Pairs with the sequentially consistent fences of the host and of other devices.
            fence(SeqCst);
            let now = self.advance();
            self.acquire(threads, thread, order, scope, now);
        } else if order.acquires() {
            // Such a fence brings only what an earlier strong read has met, so a later load can
            // still pass an earlier store.
            self.acquire(threads, thread, order, scope, threads.last_strong_read);
        }
    }

    pub fn barrier(&mut self, threads: &mut Threads, members: &[usize]) {
        members.iter().for_each(|&thread| self.release(threads, thread, Scope::Cta));
        members
            .iter()
            .for_each(|&thread| self.acquire(threads, thread, Order::Acquire, Scope::Cta, 0));
    }

    fn release(&mut self, threads: &mut Threads, thread: usize, scope: Scope) {
        let Threads { each, block, .. } = threads;
        self.advance();
        publish(&mut self.histories, &mut each[thread], block, |times| times.block = self.now);
        if scope >= Scope::Gpu {
            publish(&mut self.histories, block, &mut self.device, |times| times.device = self.now);
        }
        if scope == Scope::Sys || scope == Scope::Gpu && self.native_launches > 0 {
            self.complete_published();
        }
    }

    /// Lets the thread see what was published beyond its block before `time`. Within the block it
    /// sees all published so far, since threads may have met in shared memory.
    fn acquire(
        &mut self,
        threads: &mut Threads,
        thread: usize,
        order: Order,
        scope: Scope,
        time: Time,
    ) {
        let block = self.advance();
        let native = if self.native_launches > 0 { time } else { time.min(self.last_native_end) };
        let acquired = &mut threads.each[thread].acquired;
        acquired.raise_to(threads.block.acquired);
        acquired.raise_to(match scope {
            Scope::Cta => Times { block, device: 0, system: 0 },
            Scope::Gpu => {
                Times { block, device: time, system: native.max(self.device.acquired.system) }
            }
            Scope::Sys => Times { block, device: time, system: time },
        });
        // An operation that does both also releases what it has just acquired.
        if order.releases() {
            self.release(threads, thread, scope);
        }
    }

    fn complete_published(&mut self) {
        take(&mut self.device.writes).into_iter().for_each(|write| self.complete(write));
    }

    fn complete(&mut self, (address, issued): WriteId) {
        if let Some(history) = self.histories.get_mut(&address) {
            history.complete(issued, self.now);
        }
    }
}

/// Hands all that `from` holds to the next wider scope.
fn publish(
    histories: &mut HashMap<u64, History>,
    from: &mut Holder,
    to: &mut Holder,
    date: impl Fn(&mut Times),
) {
    to.acquired.raise_to(from.acquired);
    for write @ (address, issued) in from.writes.drain(..) {
        if let Some(times) =
            histories.get_mut(&address).and_then(|history| history.published(issued))
        {
            date(times);
            to.writes.push(write);
        }
    }
}
