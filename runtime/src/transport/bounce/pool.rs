//! The allocator of bounce buffers, and the device's copies on them.
//!
//! A pool is cut into lanes, so that one side fills or empties some while the other side works on
//! the rest. A lane is reused as a whole, so a stalled peer holds up only the lanes that it is in.
//! Only [`BouncePool::poll`] and the copies reach the device, and none waits for its driver.

use std::sync::Arc;

use symheap_cuda_device::link::{CopyStream, DeviceCopy, Service};
use symheap_cuda_device::{Device, DevicePtr, PinnedBuffer};

use crate::Result;

/// The lanes of a pool that a network uses.
pub(crate) const LANES: usize = 4;
pub(crate) const SHORTEST_LANE: usize = 256 << 10;
/// Long enough that starting a copy costs a small part of its time over PCIe 5.
const LONGEST_LANE: usize = 1 << 20;
/// Buffers start on cache lines, so that no two engines share one.
const ALIGN: usize = 64;

/// The length of a lane for a staged heap of this capacity. A small heap has no long transfers.
pub(crate) fn lane_bytes(capacity: u64) -> usize {
    (capacity as usize / 32).next_power_of_two().clamp(SHORTEST_LANE, LONGEST_LANE)
}

#[derive(Default)]
struct Lane {
    used: usize,
    /// How many copies have been queued, and how many are known to have ended.
    queued: u64,
    ended: u64,
    /// Each buffer has a clone. Buffers are dropped by whoever has the pool, so the count is exact.
    holders: Arc<()>,
}

impl Lane {
    #[inline]
    fn is_held(&self) -> bool {
        Arc::strong_count(&self.holders) > 1
    }

    #[inline]
    fn is_copying(&self) -> bool {
        self.ended < self.queued
    }

    #[inline]
    fn is_free(&self) -> bool {
        !self.is_copying() && !self.is_held()
    }
}

/// Bytes that are not handed out again until this is dropped and the copies on them have ended.
pub(crate) struct BounceBuffer {
    pub start: *mut u8,
    pub len: usize,
    _hold: Arc<()>,
}

// SAFETY: a pool's memory is valid on any thread.
unsafe impl Send for BounceBuffer {}

/// Names a queued copy.
#[derive(Clone, Copy)]
pub(crate) struct CopyId {
    lane: usize,
    number: u64,
}

pub(crate) struct BouncePool {
    /// One for each lane, if the memory is pinned. Dropped first: they wait for their copies.
    streams: Vec<Box<dyn CopyStream>>,
    lanes: Vec<Lane>,
    current: usize,
    start: u64,
    pub lane_bytes: usize,
    _pinned: Option<Box<dyn PinnedBuffer>>,
}

impl BouncePool {
    /// Allocates [`LANES`] lanes. That, and dropping the result, may wait for running kernels.
    pub fn new(device: &dyn Device, service: &Service, lane_bytes: usize) -> Result<Self> {
        Self::with_lanes(device, service, LANES, lane_bytes)
    }

    pub fn with_lanes(
        device: &dyn Device,
        service: &Service,
        lanes: usize,
        lane_bytes: usize,
    ) -> Result<Self> {
        let memory = device.alloc_pinned(lanes * lane_bytes)?;
        let streams = (0..lanes).map(|_| Ok(service.copy_stream()?));
        Ok(Self::pinned(memory, streams.collect::<Result<_>>()?, lane_bytes))
    }

    /// `memory` has room for a lane for each stream.
    pub fn pinned(
        memory: Box<dyn PinnedBuffer>,
        streams: Vec<Box<dyn CopyStream>>,
        lane_bytes: usize,
    ) -> Self {
        let pool = Self::unpinned(memory.host().as_ptr() as u64, streams.len(), lane_bytes);
        Self { streams, _pinned: Some(memory), ..pool }
    }

    /// A pool for the CPU's copies alone, over memory that the caller keeps.
    pub fn unpinned(start: u64, lanes: usize, lane_bytes: usize) -> Self {
        let lanes = (0..lanes).map(|_| Lane::default()).collect();
        Self { streams: Vec::new(), lanes, current: 0, start, lane_bytes, _pinned: None }
    }

    /// The address and length of all its memory.
    pub fn extent(&self) -> (u64, u64) {
        (self.start, (self.lanes.len() * self.lane_bytes) as u64)
    }

    /// A lane that was left takes no more until it is free, so that its stream comes to rest.
    #[inline]
    fn lane_for(&self, len: usize) -> Option<usize> {
        debug_assert!(len <= self.lane_bytes);
        if self.lanes[self.current].used + len <= self.lane_bytes {
            return Some(self.current);
        }
        self.lanes.iter().position(Lane::is_free)
    }

    /// As of the last [`poll`](Self::poll).
    #[inline]
    pub fn has_room(&self, len: usize) -> bool {
        self.lane_for(len).is_some()
    }

    /// A buffer of at most a lane's length, if there is room as of the last [`poll`](Self::poll).
    #[inline]
    pub fn take_if_free(&mut self, len: usize) -> Option<BounceBuffer> {
        self.current = self.lane_for(len)?;
        let lane = &mut self.lanes[self.current];
        let used = if lane.is_free() { 0 } else { lane.used };
        lane.used = used + len.next_multiple_of(ALIGN);
        let start = (self.start as *mut u8).wrapping_add(self.current * self.lane_bytes + used);
        Some(BounceBuffer { start, len, _hold: lane.holders.clone() })
    }

    /// A buffer of at most a lane's length, if there is room now.
    pub fn take(&mut self, len: usize) -> Result<Option<BounceBuffer>> {
        match self.take_if_free(len) {
            None => self.poll().map(|_| self.take_if_free(len)),
            buffer => Ok(buffer),
        }
    }

    /// Gives back the end of the buffer that was taken last.
    pub fn shorten(&mut self, buffer: &mut BounceBuffer, len: usize) {
        self.lanes[self.current].used -=
            buffer.len.next_multiple_of(ALIGN) - len.next_multiple_of(ALIGN);
        buffer.len = len;
    }

    /// Whether at least half of the lanes have no buffer out.
    pub fn has_lanes_to_spare(&self) -> bool {
        self.lanes.iter().filter(|lane| lane.is_held()).count() <= self.lanes.len() / 2
    }

    /// # Safety
    /// `from` lies in a buffer, and `to` stays valid until the copy has ended.
    pub unsafe fn upload(&mut self, to: DevicePtr, from: *const u8, len: usize) -> Result<CopyId> {
        // SAFETY: the caller's promise.
        unsafe { self.queue_on(self.lane_of(from), DeviceCopy::upload(to, from, len)) }
    }

    /// # Safety
    /// `from` has the buffer's length, and stays valid until the copy has ended.
    pub unsafe fn download(&mut self, to: &BounceBuffer, from: DevicePtr) -> Result<CopyId> {
        let BounceBuffer { start, len, .. } = *to;
        // SAFETY: the caller's promise.
        unsafe { self.queue_on(self.lane_of(start), DeviceCopy::download(start, from, len)) }
    }

    /// Queues a copy within device memory, to be polled with the others.
    ///
    /// # Safety
    /// Both ranges stay valid until the copy has ended.
    pub unsafe fn copy_on_device(&mut self, copy: DeviceCopy) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.queue_on(self.current, copy) }.map(drop)
    }

    /// The same to or from the application's pinned memory. Returns whether that was possible now.
    ///
    /// # Safety
    /// Both ranges stay valid until the copy has ended.
    pub unsafe fn copy_in_place(&mut self, copy: DeviceCopy) -> Result<bool> {
        // SAFETY: the caller's promise.
        let is_queued = unsafe { self.streams[self.current].copy_by_engine(copy) }?;
        self.lanes[self.current].queued += u64::from(is_queued);
        Ok(is_queued)
    }

    fn lane_of(&self, byte: *const u8) -> usize {
        (byte.addr() - self.start as usize) / self.lane_bytes
    }

    /// # Safety
    /// As for [`CopyStream::copy`].
    unsafe fn queue_on(&mut self, lane: usize, copy: DeviceCopy) -> Result<CopyId> {
        // SAFETY: the caller's promise.
        unsafe { self.streams[lane].copy(copy) }?;
        self.lanes[lane].queued += 1;
        Ok(CopyId { lane, number: self.lanes[lane].queued })
    }

    /// Learns which copies have ended. Returns whether all have.
    pub fn poll(&mut self) -> Result<bool> {
        for (lane, stream) in self.lanes.iter_mut().zip(&mut self.streams) {
            if lane.is_copying() && stream.is_idle()? {
                lane.ended = lane.queued;
            }
        }
        Ok(!self.is_copying())
    }

    /// As of the last [`poll`](Self::poll).
    pub fn is_copying(&self) -> bool {
        self.lanes.iter().any(Lane::is_copying)
    }

    /// Whether a copy on `buffer` would start only after every copy that is queued, as of the last
    /// [`poll`](Self::poll).
    pub fn would_be_last(&self, buffer: &BounceBuffer) -> bool {
        let own = self.lane_of(buffer.start);
        self.lanes.iter().enumerate().all(|(index, lane)| index == own || !lane.is_copying())
    }

    /// As of the last [`poll`](Self::poll).
    pub fn has_ended(&self, copy: CopyId) -> bool {
        self.lanes[copy.lane].ended >= copy.number
    }

    /// Waits for the copies even though the job has failed, since they may use a caller's memory.
    pub fn outlast_copies(&mut self) {
        let copying =
            self.lanes.iter().zip(&mut self.streams).filter(|(lane, _)| lane.is_copying());
        copying.for_each(|(_, stream)| stream.outlast());
    }
}
