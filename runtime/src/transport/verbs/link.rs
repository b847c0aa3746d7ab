//! The initiator's end of one connection, and the counts by which it keeps order.

use std::collections::VecDeque;

use super::keys::Key;
use super::linger::OwnChain;
use super::queue_pair::{Endpoint, QueuePair};
use crate::Result;
use crate::base::op::Segment;
use crate::base::opaque;
use crate::transport::Host;
use crate::transport::message::Outbox;

/// Where a write lands. PCIe keeps a NIC's writes in order only on the way to one of these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Memory {
    Host,
    Device,
}

impl Memory {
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

/// The writes to one [`Memory`] of the peer. A write's completion says only that the peer's NIC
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
pub(super) enum Landing {
    Copy { from: *const u8, to: *mut u8, len: usize },
    FlushNicWrites,
}

/// Does what is left of the gets up to number `last`.
///
/// # Safety
/// Those have completed, and both ends of their copies are valid.
pub(super) unsafe fn land(
    landings: &mut VecDeque<(u64, Landing)>,
    last: u64,
    host: &dyn Host,
) -> Result<()> {
    let mut flush = false;
    while let Some((_, landing)) = landings.front().filter(|(number, _)| *number <= last) {
        match *landing {
            // SAFETY: the caller's promise.
            Landing::Copy { from, to, len } => unsafe { opaque::copy(to, from, len) },
            Landing::FlushNicWrites => flush = true,
        }
        landings.pop_front();
    }
    if flush { host.flush_nic_writes() } else { Ok(()) }
}

/// Work requests and active-message requests are each numbered from 1.
pub(super) struct Link {
    pub peer: usize,
    pub id: u64,
    pub remote: Endpoint,
    // Dropped first: the progress thread may be posting it to the queue pair.
    pub chain: OwnChain,
    pub queue_pair: QueuePair,
    pub max_message: u64,

    pub queued: u64,
    pub completed: u64,
    /// By the number of their read.
    pub landings: VecDeque<(u64, Landing)>,
    pub outbox: Outbox,
    /// The same for gets from staged memory, by the number of their request.
    pub staged_landings: VecDeque<(u64, Landing)>,

    pub writes: [Writes; 2],
    /// Device memory that does not keep order has been written, and no flush asked for since.
    pub unflushed: bool,
    /// How many of the channel's fences this link has taken account of.
    pub fences: u64,
    /// The last active message before the last fence.
    pub fenced_message: u64,
    /// The last put or signal-set that went as an active message.
    pub last_write_message: u64,

    /// Whether it is in the channel's lists of busy peers, and of links with something to send.
    pub listed_busy: bool,
    pub listed_unsent: bool,
}

impl Link {
    pub fn new(peer: usize, id: u64, queue_pair: QueuePair, remote: Endpoint, most: u32) -> Self {
        Self {
            peer,
            id,
            remote,
            max_message: most.min(queue_pair.endpoint.max_message).min(remote.max_message).into(),
            // SAFETY: the order of the fields.
            chain: unsafe { OwnChain::new(peer, queue_pair.send_queue()) },
            queue_pair,
            queued: 0,
            completed: 0,
            landings: VecDeque::new(),
            outbox: Outbox::new(),
            staged_landings: VecDeque::new(),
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
    pub fn order_writes(&mut self, memory: Memory) {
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
