//! A block's way to global memory: straight to real memory, or through the weak mode's model.

use super::{direct, weak};
use crate::address_map::Region;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Weak,
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    Sc,
}

impl Order {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::Sc)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::Sc)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Cta,
    Gpu,
    Sys,
}

#[derive(Debug, Clone, Copy)]
pub struct Access {
    /// A multiple of the size.
    pub address: u64,
    /// 1, 2, 4 or 8 bytes; a load or a store may have 16, on which CUB's scans count.
    pub size: u64,
    pub order: Order,
    pub scope: Scope,
    pub region: Region,
}

/// Threads are numbered within the block.
pub struct Port(pub Option<weak::Block>);

impl Port {
    /// # Safety
    /// The access's bytes are exposed to kernels.
    #[inline(always)]
    pub unsafe fn load(&mut self, thread: u32, access: Access) -> u128 {
        // SAFETY: the caller's promise. The end of an exposure drains the weak memory.
        unsafe {
            match &mut self.0 {
                None => direct::load(access),
                Some(weak) => weak.load(thread, access),
            }
        }
    }

    /// # Safety
    /// As for [`load`](Self::load).
    #[inline(always)]
    pub unsafe fn store(&mut self, thread: u32, access: Access, bits: u128) {
        // SAFETY: as in `load`.
        unsafe {
            match &mut self.0 {
                None => direct::store(access, bits),
                Some(weak) => weak.store(thread, access, bits),
            }
        }
    }

    /// Replaces a word atomically, and returns its old value.
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn update(&mut self, thread: u32, access: Access, new: &dyn Fn(u64) -> u64) -> u64 {
        // SAFETY: as in `load`.
        unsafe {
            match &mut self.0 {
                None => direct::update(access, new),
                Some(weak) => weak.update(thread, access, new),
            }
        }
    }

    pub fn fence(&mut self, thread: u32, order: Order, scope: Scope) {
        match &mut self.0 {
            None => direct::fence(order, scope),
            Some(weak) => weak.fence(thread, order, scope),
        }
    }

    /// These threads have met at a barrier.
    pub fn barrier(&mut self, threads: impl Iterator<Item = u32>) {
        if let Some(weak) = &mut self.0 {
            weak.barrier(threads);
        }
    }

    /// Each of the block's warps has had a turn.
    pub fn tick(&mut self) {
        if let Some(weak) = &mut self.0 {
            weak.tick();
        }
    }
}
