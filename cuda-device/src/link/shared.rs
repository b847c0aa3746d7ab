//! The memory that a PE shares with its kernels.

use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use parking_lot::Mutex;

use super::abi::{PeInfo, PinnedState, State, TEAMS, TeamState};
use super::{Call, Status};
use crate::{Device, DeviceBuffer, DevicePtr, PinnedBuffer, Priority, Result, Stream};

/// Where a PE's heaps lie.
#[derive(Debug, Clone, Copy)]
pub struct Heaps {
    /// The device heap's first address.
    pub device_base: DevicePtr,
    /// The host heap's first address.
    pub host_base: u64,
}

/// A team, as one member's kernels see it.
#[derive(Debug, Clone, Copy, Default)]
pub struct TeamInfo {
    /// The number of members; 0 for no team.
    pub size: usize,
    /// This PE's number among them.
    pub rank: usize,
    /// The job's number for member 0.
    pub start: usize,
    /// From one member's number in the job to the next one's.
    pub stride: isize,
}

/// A call that a kernel got wrong, and that therefore did nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fault {
    /// What was wrong.
    pub status: Status,
    /// The family of the call.
    pub call: Call,
    /// Its target PE; for a collective its team, or its root if that is what was wrong.
    pub pe: i64,
    /// The address that it was given.
    pub address: u64,
    /// The bytes that it was asked to touch.
    pub len: u64,
    /// In a [`Status::Mismatch`], this member's call and that of `pe`.
    pub calls: [super::Signature; 2],
}

/// Reads and writes the kernels' words, by way of pinned memory.
struct CopyStream {
    stream: Box<dyn Stream>,
    staging: Box<dyn PinnedBuffer>,
}

impl CopyStream {
    fn finish(&self) -> Result<()> {
        // Copies need no multiprocessor and no peer, so this ends.
        while !self.stream.is_idle()? {
            std::thread::yield_now();
        }
        Ok(())
    }
}

/// A PE's [`State`] and [`PinnedState`]. Kernels that hold its handle must end before it is dropped.
pub struct KernelLink {
    copy_stream: Mutex<CopyStream>,
    state: Box<dyn DeviceBuffer>,
    pinned: Box<dyn PinnedBuffer>,
    device_base: DevicePtr,
}

impl KernelLink {
    /// `peers` has each PE's device heap as kernels may address it, or `None` for the ring.
    pub fn new(
        device: &dyn Device,
        rank: usize,
        heaps: Heaps,
        peers: &[Option<DevicePtr>],
    ) -> Result<Arc<Self>> {
        let mut image = vec![0; size_of::<State>() / 8];
        image.extend(peers.iter().chain(peers).map(|base| base.map_or(0, |base| base.0)));
        let bytes = size_of_val(&*image);
        let link = Self {
            device_base: heaps.device_base,
            state: device.alloc(bytes)?,
            pinned: device.alloc_pinned(size_of::<PinnedState>())?,
            copy_stream: Mutex::new(CopyStream {
                staging: device.alloc_pinned(bytes.max(TEAMS * size_of::<TeamState>()))?,
                stream: device.stream(Priority::High)?,
            }),
        };
        for (offset, value) in [
            (offset_of!(PeInfo, rank), rank as u64),
            (offset_of!(PeInfo, size), peers.len() as u64),
            (offset_of!(PeInfo, pinned), link.pinned.device().0),
            (offset_of!(PeInfo, device_base), heaps.device_base.0),
            (offset_of!(PeInfo, host_base), heaps.host_base),
        ] {
            image[(offset_of!(State, info) + offset) / 8] = value;
        }
        link.write_state(0, &image)?;
        Ok(Arc::new(link))
    }

    /// What a kernel takes as its `symheap::Pe`.
    pub fn handle(&self) -> DevicePtr {
        self.state.ptr()
    }

    /// Sends every operation on the job's `size` PEs through the ring. Peer pointers still work.
    pub fn divert_to_ring(&self, size: usize) -> Result<()> {
        self.write_state(size_of::<State>(), &vec![0; size])
    }

    /// After [`divert_to_ring`](Self::divert_to_ring), keeps stores by a peer pointer from overtaking
    /// a fence, as `lend_pointer` in `address.cuh` does.
    pub fn complete_at_fences(&self) -> Result<()> {
        self.write_state(offset_of!(State, ring_mixed), &[u64::MAX])
    }

    /// Has kernels put a [`Question`](super::Question) before each call that takes the ring.
    pub fn require_questions(&self) -> Result<()> {
        self.write_state(offset_of!(State, info.checked), &[1])
    }

    /// Has kernels say which signals need follow only their own data, at a second slot for each.
    pub fn allow_narrow_signals(&self) -> Result<()> {
        self.write_state(offset_of!(State, info.shuffled), &[1])
    }

    /// Tells kernels how many bytes of each heap are committed.
    pub fn set_lengths(&self, host: u64, device: u64) -> Result<()> {
        self.write_state(offset_of!(State, info.host_len), &[host])?;
        self.write_state(offset_of!(State, info.device_len), &[device])
    }

    /// Gives the teams numbered from `first` on these members, and no history.
    ///
    /// # Safety
    /// The device heap's reserved bytes are committed.
    pub unsafe fn set_teams(&self, first: usize, teams: &[TeamInfo]) -> Result<()> {
        const WORDS: usize = size_of::<TeamState>() / 8;
        assert!(first + teams.len() <= TEAMS);
        let mut image = vec![0; teams.len() * WORDS];
        for (words, team) in image.chunks_mut(WORDS).zip(teams) {
            words[offset_of!(TeamState, size) / 8] = team.size as u64;
            words[offset_of!(TeamState, rank) / 8] = team.rank as u64;
            words[offset_of!(TeamState, start) / 8] = team.start as u64;
            words[offset_of!(TeamState, stride) / 8] = team.stride as u64;
        }
        self.write(self.device_base + (first * size_of::<TeamState>()) as u64, &image)
    }

    /// The ring position after every request of the kernels that have ended.
    pub fn ring_tail(&self) -> Result<u64> {
        let copy_stream = self.copy_stream.lock();
        let staging = copy_stream.staging.host().as_ptr();
        let tail = self.state.ptr() + offset_of!(State, ring_tail) as u64;
        // SAFETY: both buffers are ours, and the copy ends before the lock is released.
        unsafe { copy_stream.stream.copy_to_host(staging, tail, 8) }?;
        copy_stream.finish()?;
        // SAFETY: the staging buffer is page-aligned, and the copy has ended.
        Ok(unsafe { staging.cast::<u64>().read() })
    }

    /// Ends every wait in this PE's kernels, now and later.
    pub fn abort(&self) {
        // Relaxed: the flag guards no data.
        self.pinned().aborted.word.store(1, Relaxed);
    }

    /// The first wrong call that kernels have made since this was last asked.
    pub fn take_fault(&self) -> Option<Fault> {
        let _one_reader = self.copy_stream.lock();
        let PinnedState { fault, faults_read, .. } = self.pinned();
        // Acquire: pairs with the store of `count` in `report`, which follows the other fields.
        let count = fault.count.load(Acquire);
        if count == faults_read.word.load(Relaxed) {
            return None;
        }
        let taken = Fault {
            status: Status::from_code(fault.status.load(Relaxed))?,
            call: Call::from_code(fault.call.load(Relaxed))?,
            pe: fault.pe.load(Relaxed) as i64,
            address: fault.address.load(Relaxed),
            len: fault.len.load(Relaxed),
            calls: (fault.calls.each_ref())
                .map(|call| super::Signature(call.each_ref().map(|word| word.load(Relaxed)))),
        };
        // Release: pairs with the load in `report`, after which the fields are written again.
        faults_read.word.store(count, Release);
        Some(taken)
    }

    #[inline]
    pub(super) fn pinned_ptr(&self) -> std::ptr::NonNull<PinnedState> {
        self.pinned.host().cast()
    }

    pub(super) fn pinned(&self) -> &PinnedState {
        // SAFETY: the buffer is aligned, large enough and ours, and a `PinnedState` is all atomics.
        unsafe { self.pinned_ptr().as_ref() }
    }

    fn write_state(&self, offset: usize, words: &[u64]) -> Result<()> {
        self.write(self.state.ptr() + offset as u64, words)
    }

    fn write(&self, to: DevicePtr, words: &[u64]) -> Result<()> {
        let copy_stream = self.copy_stream.lock();
        let staging = copy_stream.staging.host().as_ptr();
        // SAFETY: callers write a part of the state or of the teams, either of which fits the staging
        // buffer, and the copy ends before the lock is released.
        unsafe {
            staging.cast::<u64>().copy_from_nonoverlapping(words.as_ptr(), words.len());
            copy_stream.stream.copy_to_device(to, staging, size_of_val(words))?;
        }
        copy_stream.finish()
    }
}
