//! Checks each access against its address space, counts it, and carries it out.

use std::ops::Range;

use symheap_cuda_device::FailureCause;

use super::Fault;
use super::block::BlockState;
use super::window::{self, SHARED_STRIDE};
use crate::address_map::{Mapping, Region};
use crate::ptx::code::Row;
use crate::ptx::link::DYNAMIC_SHARED;
use crate::ptx::port::{Access, Order, Scope};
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
    /// Only this block's OS thread reaches it.
    Private(&'a mut [u8]),
    Global(Region),
}

impl Memory<'_> {
    pub fn in_frame(&self, lane: usize, offset: u64) -> Pointer {
        Pointer { address: self.frame.start + offset, space: Some(Space::Local), lane }
    }

    #[inline(always)]
    fn thread(&self, lane: usize) -> u32 {
        self.first_thread + lane as u32
    }

    #[inline(always)]
    fn resolve(
        &mut self,
        pointer: Pointer,
        size: u64,
        order: Order,
        writes: bool,
    ) -> Option<Target<'_>> {
        let address = pointer.generic();
        if address & (size - 1) != 0 {
            return None;
        }
        let slack = if size == 4 && order != Order::Weak { SLACK } else { 0 };
        let (bytes, offset) = match pointer.state_space() {
            Space::Shared => {
                let offset = address - window::SHARED;
                let bytes = self.block.shared_variable(offset / SHARED_STRIDE)?;
                let len = bytes.len() - SLACK + slack;
                (&mut bytes[..len], offset % SHARED_STRIDE)
            }
            Space::Local => (
                &mut self.stacks[pointer.lane][..self.frame.end as usize],
                address.wrapping_sub(window::LOCAL),
            ),
            Space::Parameter if writes => return None,
            Space::Parameter => (&mut self.block.parameters[..], address - window::PARAMETERS),
            _ => return self.block.region(address, size - slack as u64).map(Target::Global),
        };
        bytes.get_mut(offset as usize..offset.wrapping_add(size) as usize).map(Target::Private)
    }

    #[inline(always)]
    fn count(&mut self, region: Region, size: u64, reads: bool, writes: bool) {
        let counts = &mut self.block.counts;
        match region {
            Region::Device => {}
            Region::Host => counts.host_reads += u64::from(reads),
            Region::Peer => {
                counts.peer_loads += u64::from(reads);
                counts.peer_stores += u64::from(writes);
                counts.peer_bytes += size;
            }
        }
    }

    #[inline(always)]
    pub fn load(&mut self, from: Pointer, size: u64, semantics: Semantics) -> Result<u128, Fault> {
        let (Semantics { order, scope }, thread) = (semantics, self.thread(from.lane));
        let bits = match self.resolve(from, size, order, false) {
            Some(Target::Private(bytes)) => {
                let bits = read(bytes);
                self.order_private(thread, order.acquires(), Order::Acquire, scope);
                bits
            }
            Some(Target::Global(region)) => {
                self.count(region, size, true, false);
                let access = Access { address: from.address, size, order, scope, region };
                // SAFETY: the bytes are aligned, and exposed to kernels.
                unsafe { self.block.port.load(thread, access) }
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
            let at = address(base)
                .checked_sub(stride * SHARED_STRIDE)
                .filter(|at| at & (size - 1) == 0)?;
            *value = read(bytes.get(at as usize..(at + size) as usize)?) as u64;
        }
        Some(row)
    }

    #[inline(always)]
    pub fn store(
        &mut self,
        to: Pointer,
        size: u64,
        semantics: Semantics,
        bits: u128,
    ) -> Result<(), Fault> {
        let (Semantics { order, scope }, thread) = (semantics, self.thread(to.lane));
        match self.resolve(to, size, order, true) {
            Some(Target::Private(bytes)) => {
                write(bytes, bits);
                self.order_private(thread, order.releases(), Order::Release, scope);
            }
            Some(Target::Global(region)) => {
                self.count(region, size, false, true);
                (self.polls.fruitless, self.polls.has_stored) = (0, true);
                let access = Access { address: to.address, size, order, scope, region };
                // SAFETY: the bytes are aligned, and exposed to kernels.
                unsafe { self.block.port.store(thread, access, bits) }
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
        new: &dyn Fn(u64) -> u64,
    ) -> Result<u64, Fault> {
        let (Semantics { order, scope }, thread) = (semantics, self.thread(at.lane));
        let old = match self.resolve(at, size, order, true) {
            Some(Target::Private(bytes)) if at.state_space() == Space::Shared => {
                let old = read(bytes) as u64;
                write(bytes, new(old).into());
                self.order_private(thread, order != Order::Relaxed, order, scope);
                old
            }
            Some(Target::Global(region)) => {
                self.count(region, size, true, true);
                let access = Access { address: at.address, size, order, scope, region };
                // SAFETY: the bytes are aligned, and exposed to kernels.
                unsafe { self.block.port.update(thread, access, new) }
            }
            Some(Target::Private(_)) => {
                return Err(Fault::new(
                    at.lane,
                    "made an atomic access to an illegal address, in local memory".into(),
                )
                .caused_by(FailureCause::IllegalAddress));
            }
            None => return Err(self.refuse("updated", at, size)),
        };
        if at.lane == self.leader {
            self.polls.read(at.address, old);
        }
        Ok(old)
    }

    /// An acquire or a release in shared memory orders global memory too.
    #[inline(always)]
    fn order_private(&mut self, thread: u32, applies: bool, order: Order, scope: Scope) {
        if applies {
            self.block.port.fence(thread, order, scope);
        }
    }

    pub fn fence(&mut self, lane: usize, Semantics { order, scope }: Semantics) {
        self.block.port.fence(self.thread(lane), order, scope);
    }

    #[cold]
    fn refuse(&mut self, verb: &str, pointer: Pointer, size: u64) -> Fault {
        let address = pointer.generic();
        if address & (size - 1) != 0 {
            let what =
                format!("{verb} {size} bytes at the misaligned address {:#x}", pointer.address);
            return Fault::new(pointer.lane, what).caused_by(FailureCause::MisalignedAddress);
        }
        let place = match pointer.state_space() {
            Space::Shared => self.place_in_shared(address - window::SHARED),
            Space::Local => {
                format!("outside the thread's {} bytes of local memory", self.frame.end)
            }
            Space::Parameter => "outside the kernel's parameters, which it may only read".into(),
            _ => match self.block.program.environment.addresses.nearest(address) {
                Some(Mapping { start, end, .. })
                    if address.abs_diff(start).min(address.abs_diff(end)) < NEAR =>
                {
                    format!(
                        "at offset {} of an allocation of {} bytes",
                        address.wrapping_sub(start) as i64,
                        end - start
                    )
                }
                _ => "which is not device memory, nor host memory that is pinned or registered"
                    .into(),
            },
        };
        let what =
            format!("{verb} {size} bytes at the illegal address {:#x}, {place}", pointer.address);
        Fault::new(pointer.lane, what).caused_by(FailureCause::IllegalAddress)
    }

    fn place_in_shared(&mut self, address: u64) -> String {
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
