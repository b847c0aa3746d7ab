//! Pinned memory that the copy engines share with a NIC or a socket.
//!
//! It is cut into lanes, each with a stream, so that the network fills or empties some while the
//! device works on others. Only [`BouncePool::poll`] and the copies call the device, and none waits.

use std::sync::Arc;

use symheap_cuda_device::{Device, DevicePtr, PinnedBuffer, Priority, Stream};

use crate::Result;

pub(crate) const LANES: usize = 4;
pub(crate) const SHORTEST_LANE: usize = 256 << 10;
/// Long enough that starting a copy costs a small part of its time over PCIe 5.
const LONGEST_LANE: usize = 1 << 20;
/// Pieces start on cache lines, so that no two engines share one.
const ALIGN: usize = 64;

/// The length of a lane for a staged heap of this capacity. A small heap has no long transfers.
pub(crate) fn lane_bytes(capacity: u64) -> usize {
    (capacity as usize / 32).next_power_of_two().clamp(SHORTEST_LANE, LONGEST_LANE)
}

struct Lane {
    stream: Box<dyn Stream>,
    used: usize,
    /// How many copies have been queued, and how many are known to have ended.
    queued: u64,
    ended: u64,
    /// Each piece has a clone.
    holders: Arc<()>,
}

impl Lane {
    fn is_held(&mut self) -> bool {
        Arc::get_mut(&mut self.holders).is_none()
    }
}

/// Bytes that are not handed out again until this is dropped and the copies on them have ended.
pub(crate) struct Piece {
    pub start: *mut u8,
    pub len: usize,
    _hold: Arc<()>,
}

// SAFETY: pinned memory is valid on any thread.
unsafe impl Send for Piece {}

/// Names a queued copy.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    lane: usize,
    number: u64,
}

pub(crate) struct BouncePool {
    // Dropped first: the streams wait for the copies that use the memory.
    lanes: Vec<Lane>,
    current: usize,
    pub lane_bytes: usize,
    memory: Box<dyn PinnedBuffer>,
}

impl BouncePool {
    /// Allocates. That, and dropping the result, may wait for running kernels.
    pub fn new(device: &dyn Device, lane_bytes: usize) -> Result<Self> {
        let memory = device.alloc_pinned(LANES * lane_bytes)?;
        Self::over(memory, lane_bytes, || Ok(device.stream(Priority::High)?))
    }

    /// `memory` has room for [`LANES`] lanes.
    pub fn over(
        memory: Box<dyn PinnedBuffer>,
        lane_bytes: usize,
        stream: impl Fn() -> Result<Box<dyn Stream>>,
    ) -> Result<Self> {
        let lane =
            |_| Ok(Lane { stream: stream()?, used: 0, queued: 0, ended: 0, holders: Arc::new(()) });
        Ok(Self {
            lanes: (0..LANES).map(lane).collect::<Result<_>>()?,
            current: 0,
            lane_bytes,
            memory,
        })
    }

    /// The address and length of all its memory.
    pub fn extent(&self) -> (u64, u64) {
        (self.memory.host().as_ptr() as u64, (LANES * self.lane_bytes) as u64)
    }

    /// A piece of at most a lane's length, if there is room as of the last [`poll`](Self::poll).
    pub fn take_if_free(&mut self, len: usize) -> Option<Piece> {
        debug_assert!(len <= self.lane_bytes);
        let (first, lane_bytes) = (self.current, self.lane_bytes);
        self.current = (first..first + LANES).map(|index| index % LANES).find(|&index| {
            let lane = &mut self.lanes[index];
            if lane.ended == lane.queued && !lane.is_held() {
                lane.used = 0;
            }
            // A lane that was left takes no more, so that its stream comes to rest.
            lane.used == 0 || (index == first && lane.used + len <= lane_bytes)
        })?;
        let lane = &mut self.lanes[self.current];
        let start = self.memory.host().as_ptr().wrapping_add(self.current * lane_bytes + lane.used);
        lane.used += len.next_multiple_of(ALIGN);
        Some(Piece { start, len, _hold: lane.holders.clone() })
    }

    /// A piece of at most a lane's length, if there is room now.
    pub fn take(&mut self, len: usize) -> Result<Option<Piece>> {
        match self.take_if_free(len) {
            None => self.poll().map(|_| self.take_if_free(len)),
            piece => Ok(piece),
        }
    }

    /// Gives back the end of the piece that was taken last.
    pub fn shorten(&mut self, piece: &mut Piece, len: usize) {
        self.lanes[self.current].used -=
            piece.len.next_multiple_of(ALIGN) - len.next_multiple_of(ALIGN);
        piece.len = len;
    }

    /// Whether at least half of the lanes have no piece out.
    pub fn has_lanes_to_spare(&mut self) -> bool {
        self.lanes.iter_mut().map(|lane| usize::from(lane.is_held())).sum::<usize>() <= LANES / 2
    }

    /// # Safety
    /// `from` lies in a piece, and `to` stays valid until the copy has ended.
    pub unsafe fn upload(&mut self, to: DevicePtr, from: *const u8, len: usize) -> Result<Ticket> {
        // SAFETY: the caller's promise.
        self.queue(from, |stream| unsafe { stream.copy_to_device(to, from, len) })
    }

    /// # Safety
    /// `from` has the piece's length, and stays valid until the copy has ended.
    pub unsafe fn download(&mut self, to: &Piece, from: DevicePtr) -> Result<Ticket> {
        // SAFETY: the caller's promise.
        self.queue(to.start, |stream| unsafe { stream.copy_to_host(to.start, from, to.len) })
    }

    fn queue(
        &mut self,
        pinned: *const u8,
        copy: impl FnOnce(&dyn Stream) -> symheap_cuda_device::Result<()>,
    ) -> Result<Ticket> {
        let index = (pinned.addr() - self.memory.host().addr().get()) / self.lane_bytes;
        let lane = &mut self.lanes[index];
        copy(&*lane.stream)?;
        lane.queued += 1;
        Ok(Ticket { lane: index, number: lane.queued })
    }

    /// Learns which copies have ended. Returns whether all have.
    pub fn poll(&mut self) -> Result<bool> {
        let mut idle = true;
        for lane in self.lanes.iter_mut().filter(|lane| lane.ended < lane.queued) {
            if lane.stream.is_idle()? {
                lane.ended = lane.queued;
            } else {
                idle = false;
            }
        }
        Ok(idle)
    }

    /// Whether some copy had not ended, as of the last [`poll`](Self::poll).
    pub fn is_busy(&self) -> bool {
        self.lanes.iter().any(|lane| lane.ended < lane.queued)
    }

    /// As of the last [`poll`](Self::poll).
    pub fn has_ended(&self, ticket: Ticket) -> bool {
        self.lanes[ticket.lane].ended >= ticket.number
    }
}
