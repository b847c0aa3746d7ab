//! The initiator's end of one connection, and the counts by which it keeps order.

use std::collections::VecDeque;

use super::VerbsShared;
use super::keys::Key;
use super::linger::OwnChain;
use super::queue_pair::{QueuePair, QueuePairAddress};
use crate::Result;
use crate::base::op::Segment;
use crate::base::opaque;
use crate::transport::message::Outbox;

/// Where a write lands. PCIe keeps a NIC's writes in order only on the way to one of these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MemoryKind {
    Host,
    Device,
}

impl MemoryKind {
    pub const BOTH: [Self; 2] = [Self::Host, Self::Device];

    #[inline]
    pub fn of(segment: Segment) -> Self {
        if segment == Segment::Device { Self::Device } else { Self::Host }
    }

    #[inline]
    pub fn other(self) -> Self {
        if self == Self::Host { Self::Device } else { Self::Host }
    }
}

/// The writes to one [`MemoryKind`] of the peer. A write's completion says only that the peer's NIC
/// has it; a later read of the same memory *settles* it, for that cannot return until it landed.
#[derive(Default, Clone, Copy)]
pub(super) struct Writes {
    /// The last one, if no read has been queued since.
    pub unsettled: Option<Key>,
    /// The number of the last settling read.
    pub settled_by: u64,
    /// Some must land before the next write to the other memory.
    pub go_first: bool,
}

/// What is left to do here when a read completes.
pub(super) enum AfterGet {
    Copy { from: *const u8, to: *mut u8, len: usize },
    FlushNicWrites,
}

/// Does what is left of the gets up to number `last`.
///
/// # Safety
/// Those have completed, and both ends of their copies are valid.
pub(super) unsafe fn finish_gets(
    after_gets: &mut VecDeque<(u64, AfterGet)>,
    last: u64,
    shared: &VerbsShared,
) -> Result<()> {
    let mut flush = false;
    while let Some((_, after_get)) = after_gets.front().filter(|(number, _)| *number <= last) {
        match *after_get {
            // SAFETY: the caller's promise.
            AfterGet::Copy { from, to, len } => unsafe { opaque::copy(to, from, len) },
            AfterGet::FlushNicWrites => flush = true,
        }
        after_gets.pop_front();
    }
    if flush { shared.flush_nic_writes() } else { Ok(()) }
}

/// Work requests and active-message requests are each numbered from 1.
pub(super) struct VerbsEndpoint {
    pub peer: usize,
    pub id: u64,
    pub remote: QueuePairAddress,
    // Dropped first: the progress thread may be posting it to the queue pair.
    pub chain: OwnChain,
    pub queue_pair: QueuePair,
    pub max_message: u64,

    pub queued: u64,
    pub completed: u64,
    /// By the number of their read.
    pub after_gets: VecDeque<(u64, AfterGet)>,
    pub outbox: Outbox,
    /// The same for gets from staged memory, by the number of their request.
    pub after_staged_gets: VecDeque<(u64, AfterGet)>,

    pub writes: [Writes; 2],
    /// Device memory that does not keep order has been written, and no flush asked for since.
    pub unflushed: bool,
    /// How many of the worker's fences this endpoint has taken account of.
    pub fences: u64,
    /// The last active message before the last fence.
    pub fenced_message: u64,
    /// The last put or signal-set that went as an active message.
    pub last_write_message: u64,

    /// Whether it is in the worker's lists of busy peers, and of endpoints with something to send.
    pub listed_busy: bool,
    pub listed_unsent: bool,
}

impl VerbsEndpoint {
    pub fn new(
        peer: usize,
        id: u64,
        queue_pair: QueuePair,
        remote: QueuePairAddress,
        most: u32,
    ) -> Self {
        Self {
            peer,
            id,
            remote,
            max_message: most.min(queue_pair.address.max_message).min(remote.max_message).into(),
            // SAFETY: the order of the fields.
            chain: unsafe { OwnChain::new(peer, queue_pair.send_queue()) },
            queue_pair,
            queued: 0,
            completed: 0,
            after_gets: VecDeque::new(),
            outbox: Outbox::new(),
            after_staged_gets: VecDeque::new(),
            writes: Default::default(),
            unflushed: false,
            fences: 0,
            fenced_message: 0,
            last_write_message: 0,
            listed_busy: false,
            listed_unsent: false,
        }
    }

    /// Makes the writes to `memory` so far land before any later write to the other memory.
    #[inline]
    pub fn order_writes(&mut self, memory: MemoryKind) {
        let writes = &mut self.writes[memory as usize];
        writes.go_first = writes.unsettled.is_some() || writes.settled_by > self.completed;
    }

    /// Whether everything is known to be applied at the peer.
    pub fn is_quiet(&self) -> bool {
        self.completed == self.queued
            && self.outbox.applied() == self.outbox.issued()
            && self.writes.iter().all(|writes| writes.unsettled.is_none())
            && !self.unflushed
    }
}
