//! Checks each access against its address space, counts it, and carries it out.

use std::ops::Range;

use symheap_cuda_device::FailureCause;

use super::block::BlockState;
use super::window::{self, SHARED_STRIDE};
use super::{Executed, Fault};
use crate::address_map::{Mapping, Region};
use crate::ptx::access::{self, Access, Modify, Order, Scope};
use crate::ptx::code::{Row, Slot};
use crate::ptx::link::DYNAMIC_SHARED;
use crate::ptx::syntax::Space;

/// Memory that a GPU would not have cleared starts as this, which shows up code that counts on zeros.
pub const GARBAGE: u8 = 0xa5;

/// libcu++ makes an atomic of 1 or 2 bytes out of accesses to the 4 around it. So a strong access of
/// 4 bytes may reach this far past the end of a variable or an allocation.
pub const SLACK: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Semantics {
    pub order: Order,
    pub scope: Scope,
}

impl Semantics {
    pub const WEAK: Self = Self { order: Order::Weak, scope: Scope::Sys };
}

/// An address as one lane gave it.
#[derive(Debug, Clone, Copy)]
pub struct Pointer {
    pub address: u64,
    /// `None` for a generic address.
    pub space: Option<Space>,
    pub lane: usize,
}

impl Pointer {
    #[inline(always)]
    fn generic(self) -> u64 {
        self.space.map_or(self.address, |space| window::to_generic(space, self.address))
    }

    /// The space that the instruction names, or else the one whose window the address is in.
    #[inline(always)]
    pub fn state_space(self) -> Space {
        match (self.space, window::space_of(self.address)) {
            (None, found) => found,
            (Some(Space::Shared), _) => Space::Shared,
            (_, Space::Parameter) => Space::Parameter,
            (Some(Space::Local | Space::Parameter), _) => Space::Local,
            _ => Space::Global,
        }
    }
}

/// Tells a warp that waits from one that works. It guides scheduling, and never changes a result.
#[derive(Default)]
pub struct Polls {
    /// The address and value of recent strong reads, and which entry the next new address takes.
    recent: [(u64, u64); 16],
    oldest: usize,
    /// Sleeps, and strong reads that found what the last one did, since the last global store.
    pub fruitless: u32,
    pub has_stored: bool,
}

impl Polls {
    fn read(&mut self, address: u64, value: u64) {
        match self.recent.iter_mut().find(|entry| entry.0 == address) {
            Some(entry) => {
                self.fruitless += u32::from(std::mem::replace(&mut entry.1, value) == value)
            }
            None => {
                self.recent[self.oldest] = (address, value);
                self.oldest = (self.oldest + 1) % self.recent.len();
            }
        }
    }
}

/// Memory as the lanes of one warp see it.
pub struct Memory<'a> {
    pub block: &'a mut BlockState,
    /// Each lane's local memory, and the part of it that is the running function's.
    pub stacks: &'a mut [Vec<u8>; 32],
    pub frame: Range<u64>,
    pub polls: &'a mut Polls,
    pub first_thread: u32,
    /// The lowest active lane, which alone tells whether the warp is waiting.
    pub leader: usize,
}

enum Target<'a> {
    /// Only this block's OS thread reaches it, yet an acquire or release here orders global memory.
    Private(&'a mut [u8]),
    Global(Region),
}

impl Memory<'_> {
    /// Where an argument or a result of 4 or 8 bytes is in the running function's frame, and its size.
    fn in_frame(&self, lane: usize, slot: Slot) -> (Pointer, u64) {
        let (address, space) = (self.frame.start + slot.offset, Some(Space::Local));
        (Pointer { address, space, lane }, if slot.len == 4 { 4 } else { 8 })
    }

    pub fn load_slot(&mut self, lane: usize, slot: Slot) -> Executed<u64> {
        let (from, size) = self.in_frame(lane, slot);
        Ok(self.load(from, size, Semantics::WEAK)? as u64)
    }

    pub fn store_slot(&mut self, lane: usize, slot: Slot, bits: u64) -> Executed {
        let (to, size) = self.in_frame(lane, slot);
        self.store(to, size, Semantics::WEAK, bits.into())
    }

    #[inline(always)]
    pub fn thread(&self, lane: usize) -> usize {
        self.first_thread as usize + lane
    }

    #[inline(always)]
    fn resolve(&mut self, at: Pointer, size: u64, order: Order, write: bool) -> Option<Target<'_>> {
        let address = at.generic();
        if address & (size - 1) != 0 {
            return None;
        }
        let slack = if size == 4 && order != Order::Weak { SLACK } else { 0 };
        let (bytes, offset) = match at.state_space() {
            Space::Shared => {
                let offset = address - window::SHARED;
                let bytes = self.block.shared_variable(offset / SHARED_STRIDE)?;
                let len = bytes.len() - SLACK + slack;
                (&mut bytes[..len], offset % SHARED_STRIDE)
            }
            Space::Local => {
                let stack = &mut self.stacks[at.lane][..self.frame.end as usize];
                (stack, address.wrapping_sub(window::LOCAL))
            }
            Space::Parameter if write => return None,
            Space::Parameter => (&mut self.block.parameters[..], address - window::PARAMETERS),
            _ => return self.block.region(address, size - slack as u64).map(Target::Global),
        };
        bytes.get_mut(offset as usize..offset.wrapping_add(size) as usize).map(Target::Private)
    }

    #[inline(always)]
    fn count(&mut self, region: Region, size: u64, reads: bool, writes: bool) {
        let counts = &mut self.block.counts;
        match region {
            Region::Device => counts.local_loads += u64::from(reads),
            Region::Host => counts.host_reads += u64::from(reads),
            Region::Peer | Region::PeerWithoutAtomics => {
                counts.peer_loads += u64::from(reads);
                counts.peer_stores += u64::from(writes);
                counts.peer_bytes += size;
            }
        }
    }

    #[inline(always)]
    pub fn load(&mut self, from: Pointer, size: u64, semantics: Semantics) -> Executed<u128> {
        let (Semantics { order, scope }, thread) = (semantics, self.thread(from.lane));
        let bits = match self.resolve(from, size, order, false) {
            Some(Target::Private(bytes)) => {
                let bits = read(bytes);
                if order.acquires() {
                    self.fence(thread, Order::Acquire, scope);
                }
                bits
            }
            Some(Target::Global(region)) => {
                self.count(region, size, from.space != Some(Space::Constant), false);
                self.block.counts.acquires += u64::from(order.acquires());
                let access = Access { thread, address: from.address, size, order, scope, region };
                // SAFETY: the bytes are aligned, and exposed to kernels. The end of an exposure
                // drains the weak memory.
                unsafe {
                    match &mut self.block.weak {
                        None => access::load(access),
                        Some(weak) => weak.load(access),
                    }
                }
            }
            None => return Err(self.refuse("read", from, size)),
        };
        if order != Order::Weak && from.lane == self.leader {
            self.polls.read(from.address, bits as u64);
        }
        Ok(bits)
    }

    /// Loads for a whole warp with one look-up, if every lane rightly reads the same shared variable.
    pub fn gather(&mut self, bases: &Row, offset: u64, size: u64) -> Option<Row> {
        let address = |base: u64| u64::from(base.wrapping_add(offset) as u32);
        let stride = address(bases[0]) / SHARED_STRIDE;
        let bytes = self.block.shared_variable(stride)?;
        let (bytes, mut row) = (&bytes[..bytes.len() - SLACK], [0; 32]);
        for (value, &base) in row.iter_mut().zip(bases) {
            let at = address(base).checked_sub(stride * SHARED_STRIDE);
            let at = at.filter(|at| at & (size - 1) == 0)?;
            *value = read(bytes.get(at as usize..(at + size) as usize)?) as u64;
        }
        Some(row)
    }

    #[inline(always)]
    pub fn store(&mut self, to: Pointer, size: u64, semantics: Semantics, bits: u128) -> Executed {
        let (Semantics { order, scope }, thread) = (semantics, self.thread(to.lane));
        match self.resolve(to, size, order, true) {
            Some(Target::Private(bytes)) => {
                write(bytes, bits);
                if order.releases() {
                    self.fence(thread, Order::Release, scope);
                }
            }
            Some(Target::Global(region)) => {
                self.count(region, size, false, true);
                (self.polls.fruitless, self.polls.has_stored) = (0, true);
                let access = Access { thread, address: to.address, size, order, scope, region };
                // SAFETY: as in `load`.
                unsafe {
                    match &mut self.block.weak {
                        None => access::store(access, bits),
                        Some(weak) => weak.store(access, bits),
                    }
                }
            }
            None => return Err(self.refuse("wrote", to, size)),
        }
        Ok(())
    }

    /// Replaces a word atomically, and returns its old value.
    pub fn update(
        &mut self,
        at: Pointer,
        size: u64,
        semantics: Semantics,
        new: Modify<'_>,
    ) -> Executed<u64> {
        let (Semantics { order, scope }, thread) = (semantics, self.thread(at.lane));
        let old = match self.resolve(at, size, order, true) {
            Some(Target::Private(bytes)) if at.state_space() == Space::Shared => {
                let old = read(bytes) as u64;
                write(bytes, new(old).into());
                if order != Order::Relaxed {
                    self.fence(thread, order, scope);
                }
                old
            }
            Some(Target::Global(Region::PeerWithoutAtomics)) => {
                let what =
                    "made an atomic access to a peer's memory, over a link that has no atomics";
                return Err(Fault::new(at.lane, what).caused_by(FailureCause::IllegalAddress));
            }
            Some(Target::Global(region)) => {
                self.count(region, size, true, true);
                self.block.counts.acquires += u64::from(order.acquires());
                let access = Access { thread, address: at.address, size, order, scope, region };
                // SAFETY: as in `load`.
                unsafe {
                    match &mut self.block.weak {
                        None => access::update(access, new),
                        Some(weak) => weak.update(access, new),
                    }
                }
            }
            Some(Target::Private(_)) => {
                let what = "made an atomic access to an illegal address, in local memory";
                return Err(Fault::new(at.lane, what).caused_by(FailureCause::IllegalAddress));
            }
            None => return Err(self.refuse("updated", at, size)),
        };
        if at.lane == self.leader {
            self.polls.read(at.address, old);
        }
        Ok(old)
    }

    pub fn fence(&mut self, thread: usize, order: Order, scope: Scope) {
        match &mut self.block.weak {
            None => access::fence(order, scope),
            Some(weak) => weak.fence(thread, order, scope),
        }
    }

    #[cold]
    fn refuse(&mut self, verb: &str, pointer: Pointer, size: u64) -> Fault {
        let (address, Pointer { address: given, lane, .. }) = (pointer.generic(), pointer);
        if address & (size - 1) != 0 {
            let what = format!("{verb} {size} bytes at the misaligned address {given:#x}");
            return Fault::new(lane, what).caused_by(FailureCause::MisalignedAddress);
        }
        let detail = match pointer.state_space() {
            Space::Shared => self.describe_shared(address - window::SHARED),
            Space::Local => {
                format!("outside the thread's {} bytes of local memory", self.frame.end)
            }
            Space::Parameter => "outside the kernel's parameters, which it may only read".into(),
            _ => self.describe_global(address),
        };
        let what = format!("{verb} {size} bytes at the illegal address {given:#x}, {detail}");
        Fault::new(lane, what).caused_by(FailureCause::IllegalAddress)
    }

    fn describe_global(&self, address: u64) -> String {
        let nearest = self.block.program.environment.addresses.nearest(address);
        match nearest.filter(|it| address.abs_diff(it.start).min(address.abs_diff(it.end)) < NEAR) {
            Some(Mapping { start, end, .. }) => {
                let offset = address.wrapping_sub(start) as i64;
                format!("at offset {offset} of an allocation of {} bytes", end - start)
            }
            None => {
                "which is not device memory, nor host memory that is pinned or registered".into()
            }
        }
    }

    fn describe_shared(&mut self, address: u64) -> String {
        // An address just below a variable was meant for that one.
        let number = (address + NEAR) / SHARED_STRIDE;
        let offset = address.wrapping_sub(number * SHARED_STRIDE) as i64;
        match self.block.shared_variable(number).map(|it| it.len() - SLACK) {
            Some(len) if number == DYNAMIC_SHARED as u64 + 1 => {
                format!("at offset {offset} of {len} bytes of dynamic shared memory")
            }
            Some(len) => format!("at offset {offset} of a shared variable of {len} bytes"),
            None => "which is in no shared variable".into(),
        }
    }
}

/// An address this close to an allocation is taken for an overrun of it.
const NEAR: u64 = 4096;

#[inline(always)]
fn read(bytes: &[u8]) -> u128 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]).into(),
        _ => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)),
    }
}

#[inline(always)]
fn write(bytes: &mut [u8], bits: u128) {
    let source = bits.to_le_bytes();
    // A length that the compiler knows becomes one store.
    match bytes.len() {
        4 => bytes.copy_from_slice(&source[..4]),
        8 => bytes.copy_from_slice(&source[..8]),
        len => bytes.copy_from_slice(&source[..len]),
    }
}
