//! How one context reaches device memory that host threads cannot address.

use std::sync::Arc;

use symheap_cuda_device::{DevicePtr, PinnedBuffer, Priority, Stream};

use super::relay::Relay;
use crate::base::counters::Kind;
use crate::base::op::Atomic;
use crate::base::opaque;
use crate::base::opaque::Whole;
use crate::base::wait::Wait;
use crate::context::Domain;
use crate::device::DeviceMemory;
use crate::transport::bounce;
use crate::{DataPath, Result};

const LANE_BYTES: usize = 512 << 10;
/// Where the NIC reaches the heap, only unregistered device buffers pass through the relay.
const SMALL_RELAY_LANE_BYTES: usize = 128 << 10;

/// A stream and its staging memory. There are two, so the CPU fills one while the other drains.
struct Lane {
    // Dropped first: it waits for the copies that use the staging memory.
    stream: Box<dyn Stream>,
    staging: Box<dyn PinnedBuffer>,
    /// BouncePool bytes that queued copies use.
    used: usize,
    busy: bool,
}

impl Lane {
    fn drain(&mut self, domain: &Domain) -> Result<()> {
        if self.busy {
            domain.health.wait_until(Wait::on_copies, || Ok(self.stream.is_idle()?))?;
            (self.busy, self.used) = (false, 0);
        }
        Ok(())
    }
}

/// For every transfer, the caller promises that the ranges are valid. Host buffers are free again
/// when a call returns, unless it says otherwise; device memory is written by the next [`drain`](Self::drain).
pub(crate) struct DevicePath {
    lanes: [Lane; 2],
    /// There if the context can have device memory that its network does not reach.
    pub relay: Option<Relay>,
    last_atomic: Option<u64>,
    /// Keeps off multiprocessors, which the kernel that waits for this path may have filled.
    copy_engines_only: bool,
    domain: Arc<Domain>,
}

impl DevicePath {
    /// Allocates, and so may wait for running kernels.
    pub fn new(
        domain: &Arc<Domain>,
        memory: &DeviceMemory,
        copy_engines_only: bool,
    ) -> Result<Self> {
        let lane = || -> Result<_> {
            let staging = memory.device.alloc_pinned(LANE_BYTES)?;
            Ok(Lane {
                stream: memory.device.stream(Priority::High)?,
                staging,
                used: 0,
                busy: false,
            })
        };
        let relay_lane_bytes = match domain.data_path(domain.rank) {
            Some(DataPath::Staged) => Some(bounce::lane_bytes(memory.capacity)),
            _ => (!memory.device.info().host_addressable).then_some(SMALL_RELAY_LANE_BYTES),
        };
        let relay = (domain.transport().zip(relay_lane_bytes))
            .map(|(transport, bytes)| Relay::new(&*memory.device, &*transport, bytes));
        Ok(Self {
            lanes: [lane()?, lane()?],
            relay: relay.transpose()?,
            last_atomic: None,
            copy_engines_only,
            domain: domain.clone(),
        })
    }

    /// The current lane, and `len` unused bytes of its staging memory.
    fn stage(&mut self, len: usize) -> Result<(&dyn Stream, *mut u8)> {
        if self.lanes[0].used + len > LANE_BYTES {
            self.lanes.swap(0, 1);
            self.lanes[0].drain(&self.domain)?;
        }
        let lane = &mut self.lanes[0];
        let staged = lane.staging.host().as_ptr().wrapping_add(lane.used);
        (lane.used, lane.busy) = ((lane.used + len).next_multiple_of(16), true);
        Ok((&*lane.stream, staged))
    }

    /// Whether a copy engine can use this host memory as it is. If not, counts the CPU's copy.
    fn goes_in_place(&self, host: *const u8, len: usize) -> bool {
        let in_place = len > 8 && self.domain.buffers.device_reaches(host, len);
        if len > 8 && !in_place {
            self.domain.tally.add(Kind::CopiedByCpu, len as u64);
        }
        in_place
    }

    /// Returns whether `from` is in use until the next drain, as registered memory is.
    ///
    /// # Safety
    /// Both ranges are valid: `to` until the next drain, and `from` while it is in use.
    pub unsafe fn upload(
        &mut self,
        to: DevicePtr,
        from: *const u8,
        len: usize,
        whole: Whole,
    ) -> Result<bool> {
        if self.goes_in_place(from, len) {
            // SAFETY: the caller's promise; the memory is pinned.
            unsafe { self.stage(0)?.0.copy_to_device(to, from, len) }?;
            return Ok(true);
        }
        for (done, part) in opaque::pieces(whole.of(to.0, from as u64), len, LANE_BYTES) {
            let (stream, staged) = self.stage(part)?;
            // SAFETY: the caller's promise; the staging bytes are ours until the lane drains.
            unsafe {
                opaque::copy_out(staged, from.add(done), part);
                stream.copy_to_device(to + done as u64, staged, part)?;
            }
        }
        Ok(false)
    }

    /// # Safety
    /// Both ranges are valid until the call returns.
    pub unsafe fn download(
        &mut self,
        to: *mut u8,
        from: DevicePtr,
        len: usize,
        whole: Whole,
    ) -> Result<()> {
        self.drain_copies()?;
        if self.goes_in_place(to, len) {
            // SAFETY: the caller's promise; the memory is pinned, and the copy is waited for.
            unsafe { self.stage(0)?.0.copy_to_host(to, from, len) }?;
            return self.drain_copies();
        }
        let mut arriving = None;
        let pieces = opaque::pieces(whole.of(to as u64, from.0), len, LANE_BYTES);
        for piece in pieces.map(Some).chain([None]) {
            self.lanes.swap(0, 1);
            let [next, previous] = &mut self.lanes;
            if let Some((done, part)) = piece {
                next.busy = true;
                // SAFETY: the caller's promise; the lane is drained, so its staging is free.
                unsafe {
                    next.stream.copy_to_host(next.staging.host().as_ptr(), from + done as u64, part)
                }?;
            }
            if let Some((done, part)) = std::mem::replace(&mut arriving, piece) {
                previous.drain(&self.domain)?;
                // SAFETY: the caller's promise; the piece has arrived.
                unsafe { opaque::copy(to.add(done), previous.staging.host().as_ptr(), part) };
            }
        }
        Ok(())
    }

    /// # Safety
    /// Both ranges are valid until the next drain.
    pub unsafe fn copy(
        &mut self,
        to: DevicePtr,
        from: DevicePtr,
        len: usize,
        whole: Whole,
    ) -> Result<()> {
        let overlap = to.0.abs_diff(from.0) < len as u64;
        if !self.copy_engines_only && !overlap {
            // SAFETY: the caller's promise; the ranges do not overlap.
            return Ok(unsafe { self.stage(0)?.0.copy_on_device(to, from, len) }?);
        }
        // As `memmove`: each piece is read before another is written over it.
        let (start, backwards) = (whole.of(to.0, from.0), overlap && to.0 > from.0);
        // Seen from the end, word boundaries lie as they do from the negated address.
        let phase = if backwards { (start + len as u64).wrapping_neg() % 8 } else { start };
        for (done, part) in opaque::pieces(phase, len, LANE_BYTES) {
            let done = if backwards { len - done - part } else { done };
            if overlap {
                self.drain_copies()?;
            }
            let (stream, staged) = self.stage(part)?;
            // SAFETY: the caller's promise; the staging bytes are ours until the lane drains.
            unsafe {
                stream.copy_to_host(staged, from + done as u64, part)?;
                stream.copy_to_device(to + done as u64, staged, part)?;
            }
        }
        Ok(())
    }

    /// With `fetch`, waits and returns the old value.
    ///
    /// # Safety
    /// The word is aligned, and valid until the next drain.
    pub unsafe fn atomic(
        &mut self,
        word: DevicePtr,
        atomic: Atomic,
        fetch: bool,
    ) -> Result<Option<u64>> {
        let (health, queue) = (&self.domain.health, &memory(&self.domain).atomics);
        // SAFETY: the caller's promise.
        let submit = || Ok(unsafe { queue.submit(word, atomic, fetch) }?);
        let ticket = health.wait_for(Wait::on_device_atomic, submit)?;
        self.last_atomic = (!fetch).then_some(ticket);
        fetch
            .then(|| health.wait_for(Wait::on_device_atomic, || Ok(queue.take(ticket)?)))
            .transpose()
    }

    pub fn drain_copies(&mut self) -> Result<()> {
        self.lanes.iter_mut().try_for_each(|lane| lane.drain(&self.domain))
    }

    /// Waits for the copies that may use a caller's buffer, even though the job has failed.
    pub fn abandon(&mut self) {
        self.relay.iter_mut().for_each(Relay::abandon);
        for lane in self.lanes.iter().filter(|lane| lane.busy) {
            while matches!(lane.stream.is_idle(), Ok(false)) {
                std::thread::yield_now();
            }
        }
    }

    pub fn drain(&mut self) -> Result<()> {
        self.drain_copies()?;
        let Some(ticket) = self.last_atomic.take() else { return Ok(()) };
        self.domain.health.wait_until(Wait::on_device_atomic, || {
            Ok(memory(&self.domain).atomics.is_applied(ticket)?)
        })
    }
}

fn memory(domain: &Domain) -> &DeviceMemory {
    domain.device.get().expect("a device path is used only after its device is installed")
}
