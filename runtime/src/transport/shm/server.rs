//! The target's side: a progress thread that carries out each channel's requests on the device heap.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::fence;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::ShmShared;
use super::channel::{Action, Channel, Request};
use crate::Result;
use crate::base::counters::copies_count;
use crate::base::op::{Segment, SymAddr};
use crate::base::opaque;
use crate::transport::bounce::{BounceBuffer, BouncePool, CopyId};
use crate::transport::{Host, Reach, Started};

/// How long the thread polls after its last request, since waking it takes longer than most do.
const STAY_AWAKE: Duration = Duration::from_micros(200);

/// A request that has started.
enum Running {
    Done,
    Upload(CopyId),
    /// With where in the channel's data the buffer goes.
    Download(CopyId, BounceBuffer, usize),
    Atomic {
        ticket: u64,
    },
}

/// How far one channel has got.
#[derive(Default)]
struct Cursor {
    completed: u64,
    running: VecDeque<Running>,
}

impl Cursor {
    fn started(&self) -> u64 {
        self.completed + self.running.len() as u64
    }
}

pub struct Server {
    /// There if the heap is staged.
    pool: Option<BouncePool>,
    cursors: Vec<Cursor>,
}

impl Server {
    /// Returns once the thread has made its calls to the driver, which the program's kernels could block.
    pub fn start(shared: Arc<ShmShared>, pool: Option<BouncePool>) -> Result<JoinHandle<Self>> {
        let mut server =
            Self { pool, cursors: shared.inboxes.iter().map(|_| Cursor::default()).collect() };
        let (has_started, start) = std::sync::mpsc::channel::<()>();
        let thread = crate::spawn("shm", move || {
            let adopted = shared.host.adopt_thread();
            drop(has_started);
            if let Err(error) = adopted.and_then(|()| server.run(&shared)) {
                shared.host.fail(error);
            }
            server
        })?;
        let _ = start.recv();
        Ok(thread)
    }

    fn run(&mut self, shared: &ShmShared) -> Result<()> {
        let (host, inbox) = (&*shared.host, &shared.inboxes[shared.rank]);
        let (mut backoff, mut last_work) = (host.health().backoff(), Instant::now());
        while !shared.is_stopping.load(Relaxed) {
            self.pool.as_mut().map(BouncePool::poll).transpose()?;
            let mut happened = false;
            for peer in 0..self.cursors.len() {
                happened |= self.finish(host, inbox.channel(peer), peer)?;
                while self.start_next(host, inbox.channel(peer), peer)? {
                    happened = true;
                }
            }
            // Relaxed: `start_next` reads it again.
            let is_due = |(peer, it): (_, &Cursor)| {
                inbox.channel(peer).submitted.0.load(Relaxed) > it.completed
            };
            let has_work = || self.cursors.iter().enumerate().any(is_due);
            if happened {
                (backoff, last_work) = (host.health().backoff(), Instant::now());
            } else if last_work.elapsed() < STAY_AWAKE || has_work() {
                backoff.pause();
            } else {
                inbox.sleep_unless(|| has_work() || shared.is_stopping.load(Relaxed));
            }
        }
        Ok(())
    }

    /// Starts a channel's next request, if it has one that can start. Returns whether it did.
    fn start_next(&mut self, host: &dyn Host, channel: &Channel, peer: usize) -> Result<bool> {
        let cursor = &mut self.cursors[peer];
        // Acquire: pairs with the store in `ShmWorker::send`, which follows the slot and the data.
        if channel.submitted.0.load(Acquire) <= cursor.started() {
            return Ok(false);
        }
        let slot = channel.slot(cursor.started());
        let Request { offset, action, is_ordered } = slot.read()?;
        let must_wait_for = |earlier: &Running| match earlier {
            Running::Done => false,
            // The device keeps its own atomics in order, but a copy could pass one that a fence follows.
            Running::Atomic { .. } => !matches!(action, Action::Atomic(_)),
            Running::Upload(_) | Running::Download(..) => is_ordered,
        };
        if cursor.running.iter().any(must_wait_for) {
            return Ok(false);
        }
        let at = SymAddr { segment: Segment::Device, offset };
        let running = match action {
            Action::Atomic(atomic) => match host.start_atomic(at, atomic)? {
                Started::Busy => None,
                Started::Pending(ticket) => Some(Running::Atomic { ticket }),
                Started::Done(old) => {
                    slot.result.store(old, Relaxed);
                    Some(Running::Done)
                }
            },
            Action::Put { start, len } | Action::Get { start, len } => {
                let reach = host.own_memory(at, len as u64)?;
                // SAFETY: the slot's data and the heap's range have both been checked.
                let running =
                    unsafe { start_copy(self.pool.as_mut(), reach, channel, action, start, len) }?;
                if running.is_some() && copies_count(Segment::Device, len as u64) {
                    host.count_copy(len as u64);
                }
                running
            }
        };
        Ok(running.map(|running| cursor.running.push_back(running)).is_some())
    }

    /// Completes the oldest requests of a channel that have ended. Returns whether there were any.
    fn finish(&mut self, host: &dyn Host, channel: &Channel, peer: usize) -> Result<bool> {
        let Cursor { completed, running } = &mut self.cursors[peer];
        let (before, has_ended) =
            (*completed, |copy: &CopyId| self.pool.as_ref().is_some_and(|it| it.has_ended(*copy)));
        while let Some(oldest) = running.front() {
            match oldest {
                Running::Upload(copy) | Running::Download(copy, ..) if !has_ended(copy) => break,
                Running::Done | Running::Upload(_) => {}
                // SAFETY: the data's range was checked, and the buffer is as long.
                Running::Download(_, buffer, start) => unsafe {
                    opaque::copy(channel.data(*start), buffer.start, buffer.len)
                },
                Running::Atomic { ticket } => match host.finish_atomic(*ticket)? {
                    Some(old) => channel.slot(*completed).result.store(old, Relaxed),
                    None => break,
                },
            }
            running.pop_front();
            *completed += 1;
            // Release: pairs with the load in `Endpoint::finish`, which then reads the results.
            channel.completed.0.store(*completed, Release);
        }
        Ok(*completed > before)
    }
}

/// Starts a put or get between `heap` and the channel's data, unless it must wait for a bounce buffer.
///
/// # Safety
/// Both have `len` bytes, the data from `start` on.
unsafe fn start_copy(
    pool: Option<&mut BouncePool>,
    heap: Reach,
    channel: &Channel,
    action: Action,
    start: usize,
    len: usize,
) -> Result<Option<Running>> {
    let (data, puts) = (channel.data(start), matches!(action, Action::Put { .. }));
    // SAFETY: the caller's promise; a heap outlives the pool.
    unsafe {
        let heap = match heap {
            Reach::Staged(heap) => heap,
            Reach::Direct(heap) => {
                // Any put may be a signal or follow a fence: pairs with a waiter's acquire.
                fence(Release);
                if puts {
                    opaque::copy(heap, data, len)
                } else {
                    opaque::copy_out(data, heap, len)
                };
                return Ok(Some(Running::Done));
            }
        };
        let pool = pool.expect("a staged heap has a pool");
        let Some(buffer) = pool.take_if_free(len) else { return Ok(None) };
        Ok(Some(if puts {
            opaque::copy(buffer.start, data, len);
            Running::Upload(pool.upload(heap, buffer.start, len)?)
        } else {
            Running::Download(pool.download(&buffer, heap)?, buffer, start)
        }))
    }
}
