//! What is left of a transfer's memory on this PE.

use std::mem::offset_of;

use symheap_cuda_device::link::abi::Reserved;

use super::frame::WHOLE;
use super::socket::{LARGE, Outgoing, SCRATCH_BYTES};
use crate::Result;
use crate::base::counters::copies_count;
use crate::base::op::{Local, Segment, SymAddr};
use crate::base::opaque;
use crate::transport::{Host, Reach};

/// Memory that host threads, and so sockets, can address.
#[derive(Clone, Copy)]
pub struct HostSpan {
    pub start: *mut u8,
    pub len: usize,
    /// None of it is to go through a buffer.
    pub in_place: bool,
    /// Others may use it meanwhile. The kernel cuts a socket's copies at any byte, so all of it goes
    /// through buffers, and is copied in whole words.
    pub shared: bool,
    /// Copies of it go into the PE's counters.
    pub counts: bool,
}

// SAFETY: the memory is valid on any thread.
unsafe impl Send for HostSpan {}

/// Whether a transfer brings a chunk of a kernel's collective to the staging buffer, which ends the
/// reserved bytes. Nothing uses either end until its flag, which is a short transfer, has come.
#[inline(always)]
fn is_staged_chunk(remote: SymAddr, len: u64) -> bool {
    let staging = offset_of!(Reserved, staging) as u64..size_of::<Reserved>() as u64;
    len >= LARGE && remote.segment == Segment::Device && staging.contains(&remote.offset)
}

impl HostSpan {
    /// For a transfer whose target is `remote`.
    #[inline(always)]
    pub fn at(start: *mut u8, len: u64, remote: SymAddr) -> Self {
        let counts = copies_count(remote.segment, len);
        Self {
            start,
            len: len as usize,
            in_place: false,
            shared: !is_staged_chunk(remote, len),
            counts,
        }
    }

    /// The initiator's side of such a transfer. Checks that symmetric memory is there.
    #[inline(always)]
    pub fn local(host: &dyn Host, local: Local, len: u64, remote: SymAddr) -> Result<Self> {
        let reach = match local {
            Local::Private(start) | Local::Registered(start) => Reach::Direct(start),
            Local::Symmetric(at) => host.own_memory(at, len)?,
            Local::Device(start) => Reach::Staged(start),
        };
        let Reach::Direct(start) = reach else { unreachable!("the route stages local buffers") };
        let in_place = matches!(local, Local::Registered(_)) && len > WHOLE;
        let shared = matches!(local, Local::Symmetric(_)) && !is_staged_chunk(remote, len);
        Ok(Self { in_place, shared, ..Self::at(start, len, remote) })
    }

    /// The same memory, which nothing else uses meanwhile if `is_alone`.
    #[inline(always)]
    pub fn alone_if(self, is_alone: bool) -> Self {
        Self { shared: self.shared && !is_alone, ..self }
    }

    /// Whether it goes straight between the socket and its memory.
    #[inline(always)]
    pub fn skips_buffers(self) -> bool {
        self.in_place || (!self.shared && self.len as u64 >= LARGE)
    }

    /// Notes that the CPU copies `count` of its bytes.
    #[inline(always)]
    pub fn count_copy(self, host: &dyn Host, count: usize) {
        if self.counts {
            host.count_copy(count as u64);
        }
    }

    /// Fills its start from the start of `bytes`, and returns how many that took: none, if they
    /// are less than a word that must be written whole.
    ///
    /// # Safety
    /// Its memory may be written.
    #[inline(always)]
    pub unsafe fn fill(self, host: &dyn Host, bytes: &[u8]) -> usize {
        let count = if self.shared { self.piece(bytes.len()) } else { self.len.min(bytes.len()) };
        self.count_copy(host, count);
        // SAFETY: the caller's promise.
        unsafe { opaque::copy(self.start, bytes.as_ptr(), count) };
        count
    }

    /// Queues a copy of its start, up to the size of a buffer, and returns what is left.
    ///
    /// # Safety
    /// Its memory may be read, and `out` is not full.
    #[inline(always)]
    pub unsafe fn drain(self, host: &dyn Host, out: &mut Outgoing) -> Option<Self> {
        let count = self.piece(SCRATCH_BYTES - out.bytes.len());
        self.count_copy(host, count);
        // SAFETY: the caller's promise.
        unsafe { out.append(self.start, count) };
        self.after(count)
    }

    #[inline(always)]
    fn piece(self, most: usize) -> usize {
        opaque::piece_len(self.start.addr() as u64, self.len as u64, most as u64) as usize
    }

    /// What is left after the first `count` bytes, if anything is.
    #[inline(always)]
    pub fn after(self, count: usize) -> Option<Self> {
        let start = self.start.wrapping_add(count);
        (count < self.len).then(|| Self { start, len: self.len - count, ..self })
    }
}
