//! How one context reaches device memory that host threads cannot address.

use std::sync::Arc;

use symheap_cuda_device::DevicePtr;
use symheap_cuda_device::link::{DeviceCopy, Direction};

use crate::base::counters::Kind;
use crate::base::op::Atomic;
use crate::base::opaque;
use crate::base::opaque::Whole;
use crate::base::wait::Wait;
use crate::context::Domain;
use crate::context::observer::Origin;
use crate::device::DeviceMemory;
use crate::transport::bounce::{self, BounceBuffer, BouncePool, Initiator};
use crate::{DataPath, Result};

/// Two, so that the CPU fills one while the device empties the other.
const LANES: usize = 2;
const LANE_BYTES: usize = 512 << 10;
/// Where the NIC reaches the heap, only unregistered device buffers are staged on their way to it.
const SHORT_NETWORK_LANE_BYTES: usize = 128 << 10;

/// For every transfer, the caller promises that the ranges are valid. Host buffers are free again
/// when a call returns, unless it says otherwise; device memory is written by the next [`drain`](Self::drain).
pub(crate) struct DevicePath {
    pool: BouncePool,
    /// There if the context can have device memory that its network does not reach. It has a pool of
    /// its own, so that copies within the host never wait for a peer.
    pub initiator: Option<Initiator>,
    last_atomic: Option<u64>,
    domain: Arc<Domain>,
}

impl DevicePath {
    /// Allocates, and so may wait for running kernels.
    pub fn new(domain: &Arc<Domain>, memory: &DeviceMemory) -> Result<Self> {
        let has_staged_peer = memory.data_paths.get().is_some_and(|it| it.first_staged.is_some());
        let may_stage = has_staged_peer || !memory.device.info().host_addressable;
        let network_lane_bytes = match domain.data_path(domain.rank) {
            Some(DataPath::Staged) => Some(bounce::lane_bytes(memory.capacity)),
            _ => may_stage.then_some(SHORT_NETWORK_LANE_BYTES),
        };
        let initiator = domain.transport().zip(network_lane_bytes).map(|(transport, bytes)| {
            let pool = BouncePool::new(&*memory.device, &memory.service, bytes)?;
            // SAFETY: the memory is new, and outlives the registration.
            Initiator::new(pool, |memory| unsafe { transport.register_local(memory) })
        });
        Ok(Self {
            pool: BouncePool::with_lanes(&*memory.device, &memory.service, LANES, LANE_BYTES)?,
            initiator: initiator.transpose()?,
            last_atomic: None,
            domain: domain.clone(),
        })
    }

    fn take(&mut self, len: usize) -> Result<BounceBuffer> {
        self.domain.health.wait_for(Wait::on_copies, || self.pool.take(len))
    }

    /// Returns whether a copy engine uses the `host` end as it is. If not, counts the CPU's copy.
    ///
    /// # Safety
    /// Both ranges are valid until the next drain.
    unsafe fn copy_in_place(&mut self, host: *const u8, copy: DeviceCopy) -> Result<bool> {
        let is_pinned = copy.len > 8 && self.domain.buffers.device_reaches(host, copy.len);
        // SAFETY: the caller's promise; the memory is pinned.
        let in_place = is_pinned && unsafe { self.pool.copy_in_place(copy) }?;
        if copy.len > 8 && !in_place {
            self.domain.tally.add(Kind::CopiedByCpu, copy.len as u64);
        }
        Ok(in_place)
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
        // SAFETY: the caller's promise.
        if unsafe { self.copy_in_place(from, DeviceCopy::upload(to, from, len)) }? {
            return Ok(true);
        }
        for (done, part) in opaque::pieces(whole.of(to.0, from as u64), len, LANE_BYTES) {
            let buffer = self.take(part)?;
            // SAFETY: the caller's promise; the buffer is not reused until its copy has ended.
            unsafe {
                opaque::copy_out(buffer.start, from.add(done), part);
                self.pool.upload(to + done as u64, buffer.start, part)?;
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
        // SAFETY: the caller's promise; the copy is waited for.
        if unsafe { self.copy_in_place(to, DeviceCopy::download(to, from, len)) }? {
            return self.drain_copies();
        }
        let mut arriving = None;
        let pieces = opaque::pieces(whole.of(to as u64, from.0), len, LANE_BYTES);
        for piece in pieces.map(Some).chain([None]) {
            // The device fills the next buffer while the CPU empties this one.
            let arrived = arriving.take();
            if let Some((done, part)) = piece {
                let buffer = self.take(part)?;
                // SAFETY: the caller's promise.
                let copy = unsafe { self.pool.download(&buffer, from + done as u64) }?;
                arriving = Some((done, copy, buffer));
            }
            if let Some((done, copy, buffer)) = arrived {
                let has_ended = || self.pool.poll().map(|_| self.pool.has_ended(copy));
                self.domain.health.wait_until(Wait::on_copies, has_ended)?;
                // SAFETY: the caller's promise; the piece has arrived.
                unsafe { opaque::copy(to.add(done), buffer.start, buffer.len) };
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
        origin: Origin,
    ) -> Result<()> {
        let overlap = to.0.abs_diff(from.0) < len as u64;
        // The proxy keeps off multiprocessors, which the kernel that waits for it may have filled.
        if origin != Origin::Kernel && !overlap {
            let copy =
                DeviceCopy { to: to.0, from: from.0, len, direction: Direction::OnDevice(whole) };
            // SAFETY: the caller's promise; the ranges do not overlap.
            return unsafe { self.pool.copy_on_device(copy) };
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
            let buffer = self.take(part)?;
            // SAFETY: the caller's promise; the copies on one buffer run in order.
            unsafe {
                self.pool.download(&buffer, from + done as u64)?;
                self.pool.upload(to + done as u64, buffer.start, part)?;
            }
        }
        Ok(())
    }

    /// Sets a word after all earlier copies. A stream's order does that with no wait, if they are
    /// all on one.
    ///
    /// # Safety
    /// The word is aligned, and valid until the next drain.
    pub unsafe fn set_signal(&mut self, word: DevicePtr, value: u64) -> Result<()> {
        let buffer = self.take(8)?;
        if !self.pool.would_be_last(&buffer) {
            self.drain_copies()?;
        }
        // SAFETY: the caller's promise; the buffer is not reused until its copy has ended.
        unsafe {
            opaque::store(buffer.start, 8, value);
            self.pool.upload(word, buffer.start, 8).map(drop)
        }
    }

    /// It may wait for a multiprocessor or for the driver, so no kernel may be waiting for it.
    ///
    /// # Safety
    /// The range is in a heap.
    pub unsafe fn zero(&mut self, start: DevicePtr, len: usize) -> Result<()> {
        self.drain_copies()?;
        // SAFETY: a heap outlives the service.
        let end = unsafe { memory(&self.domain).service.zero(start, len) }?;
        self.domain.health.wait_until(Wait::on_copies, || Ok(end.has_occurred()?))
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
        let (health, queue) = (&self.domain.health, &memory(&self.domain).service);
        // SAFETY: the caller's promise.
        let submit = || Ok(unsafe { queue.submit(word, atomic, fetch) }?);
        let ticket = health.wait_for(Wait::on_device_atomic, submit)?;
        self.last_atomic = (!fetch).then_some(ticket);
        fetch
            .then(|| health.wait_for(Wait::on_device_atomic, || Ok(queue.take(ticket)?)))
            .transpose()
    }

    pub fn drain_copies(&mut self) -> Result<()> {
        self.domain.health.wait_until(Wait::on_copies, || self.pool.poll())
    }

    /// Waits for the copies that may use a caller's buffer, even though the job has failed.
    pub fn abandon(&mut self) {
        self.initiator.iter_mut().for_each(Initiator::abandon);
        self.pool.outlast_copies();
    }

    pub fn drain(&mut self) -> Result<()> {
        self.drain_copies()?;
        let Some(ticket) = self.last_atomic.take() else { return Ok(()) };
        self.domain.health.wait_until(Wait::on_device_atomic, || {
            Ok(memory(&self.domain).service.is_applied(ticket)?)
        })
    }
}

fn memory(domain: &Domain) -> &DeviceMemory {
    domain.device.get().expect("a device path is used only after its device is installed")
}
