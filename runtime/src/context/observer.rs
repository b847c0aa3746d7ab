//! The observer interface, through which the tools see a job and no lower layer names them.
//!
//! An observed job leaves empty the tables that the fast paths of host threads and kernels read.
//! Each put, get, atomic and signal then takes the slow path, to [`Paths::issue`], and other jobs
//! pay nothing. Waits, `shmem_ptr` and the routes use second tables, which keep the addresses.

use std::fmt::Display;
use std::panic::Location;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use symheap_cuda_device::link::{Question, Status};
use symheap_cuda_device::stream_operation::StreamOperation;

use super::Operand;
use super::paths::{InUse, Paths};
use crate::Result;
use crate::base::op::{CompletionMode, Local, Op, SymAddr};
use crate::base::watchdog::WaitObserver;
use crate::context::Domain;

/// The last bytes of the runtime's segment, which are the observer's own.
pub(crate) const OBSERVER_BYTES: u64 = 4096;

/// Who makes a context's operations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A host thread of the program, in a lock's calls too.
    Host,
    /// A kernel or a stream, in a collective's writes to the program's buffers too. A kernel polls
    /// the host heap by blocking gets.
    Kernel,
    /// The host's collectives, the heaps, and whatever acts on the flags and scratch of kernels' teams.
    Runtime,
}

/// The Rust method that the program called, and where.
pub(crate) type Caller = (&'static str, Option<&'static Location<'static>>);

/// Something that a PE is about to do, or has done.
pub(crate) enum Event<'a> {
    /// A call of this name is about to use these bytes.
    Call(&'a dyn Display, &'a [Operand]),
    /// A host thread of the program is about to issue an operation on a PE.
    Operation(usize, Op, CompletionMode),
    /// An operation is about to be queued on a stream.
    OnStream(&'a StreamOperation),
    /// A block of `len` bytes was allocated, and takes `room` with its red zone.
    Allocated { at: SymAddr, len: u64, room: u64, caller: Caller },
    /// The block at this address was freed.
    Freed(SymAddr, Caller),
    /// The program tried to free or resize an address at which no block starts.
    BadFree(SymAddr),
    /// A team's non-blocking collective of this number uses these buffers.
    CollectiveStarted { team: u64, number: u64, buffers: [Local; 2] },
    /// The program knows that a team's collectives have finished, up to this number.
    CollectiveFinished { team: u64, number: u64 },
    /// A reduction loaded or stored a mapped peer's memory, which passes no context.
    AccessedInPlace { pe: usize, at: SymAddr, len: u64, stores: bool },
    /// The program was given a pointer into this PE's memory.
    PointerGiven(usize),
    /// The host has synchronised with kernels, and can report a finding about them.
    KernelsSynchronized,
    /// A host thread's context was opened. Other threads may lock its paths.
    ContextOpened(&'a Arc<Mutex<Paths>>),
}

/// Sees all that one PE does.
pub(crate) trait Observer: WaitObserver {
    /// An error is a finding about the program, and refuses the call.
    fn observe(&self, domain: &Domain, event: Event<'_>) -> Result<()>;

    /// Counts a call from which the program may learn that a put was delivered. Returns whether the
    /// context's observer wants [`ContextEvent::Learned`].
    fn note_learning(&self) -> bool;

    fn new_context(&self, domain: &Domain, origin: Origin) -> Box<dyn ContextObserver>;
}

/// Something that one context is about to do.
#[derive(Clone, Copy)]
pub(crate) enum ContextEvent {
    Fence,
    /// A quiet of the operations on one PE, or on all.
    Quiet(Option<usize>),
    Progress,
    /// See [`Observer::note_learning`].
    Learned,
    /// The next signal may overtake every put but those to these bytes.
    NarrowSignal(SymAddr, u64),
    /// The program is about to store to a peer itself, so earlier fences must take effect.
    PointerGiven,
    /// The job has failed, and no caller's buffer may be touched again.
    Abandon,
}

/// Stands between one context, or a proxy, and its paths. It is called under the context's lock, and
/// what it does with `paths` is not observed. An error fails the job.
pub(crate) trait ContextObserver: Send {
    /// Starts an operation, or holds it back.
    ///
    /// # Safety
    /// As for [`Paths::issue`].
    unsafe fn issue(
        &mut self,
        paths: &mut Paths,
        pe: usize,
        op: Op,
        mode: CompletionMode,
    ) -> Result<InUse>;

    fn observe(&mut self, paths: &mut Paths, event: ContextEvent) -> Result<()>;

    /// Says whether the call that a kernel asks about may go ahead.
    fn answer(&mut self, paths: &mut Paths, question: &Question) -> Result<Status>;

    /// When the next operation that is held back is due.
    fn next_release(&self) -> Option<Instant>;
}
