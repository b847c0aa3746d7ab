//! Private device memory and pinned host memory.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use cudarc::driver::sys::{CU_MEMHOSTALLOC_DEVICEMAP, CU_MEMHOSTALLOC_PORTABLE};

use super::context::{Context, Owned};
use super::driver::{call, query};
use crate::{DeviceBuffer, DevicePtr, Error, PinnedBuffer, Result};

pub(super) fn alloc(context: &Arc<Context>, len: usize) -> Result<Owned<DevicePtr>> {
    let _entered = context.enter()?;
    // SAFETY: writes only its result. The driver refuses a length of zero.
    let ptr = unsafe { query!(cuMemAlloc_v2(_, len.max(1))) }
        .map_err(|failure| failure.allocating(len as u64))?;
    // SAFETY: it is freed only here.
    Ok(Owned::new(context, DevicePtr(ptr), |ptr| unsafe { call!(cuMemFree_v2(ptr.0)) }))
}

impl DeviceBuffer for Owned<DevicePtr> {
    fn ptr(&self) -> DevicePtr {
        self.raw
    }
}

pub(super) struct Pinned {
    allocation: Owned<*mut c_void>,
    /// The bytes before the allocation's first page boundary.
    skip: usize,
    device: DevicePtr,
}

impl Pinned {
    pub fn new(context: &Arc<Context>, len: usize) -> Result<Self> {
        // The driver promises no alignment, so a spare page gives room to align.
        let page = rustix::param::page_size();
        let padded = len.checked_add(page).ok_or(Error::OutOfMemory(len as u64))?;
        let flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
        let _entered = context.enter()?;
        // SAFETY: writes only its result.
        let raw = unsafe { query!(cuMemHostAlloc(_, padded, flags)) }
            .map_err(|failure| failure.allocating(len as u64))?;
        // SAFETY: it is freed only here.
        let allocation = Owned::new(context, raw, |raw| unsafe { call!(cuMemFreeHost(raw)) });
        let skip = raw.addr().next_multiple_of(page) - raw.addr();
        // SAFETY: `skip + len` is less than the allocation's length.
        unsafe { raw.cast::<u8>().add(skip).write_bytes(0, len) };
        // SAFETY: writes only its result.
        let mapped = unsafe { query!(cuMemHostGetDevicePointer_v2(_, raw, 0))? };
        Ok(Self { allocation, skip, device: DevicePtr(mapped) + skip as u64 })
    }
}

// SAFETY: it owns its memory.
unsafe impl PinnedBuffer for Pinned {
    fn host(&self) -> NonNull<u8> {
        // SAFETY: the allocation is not null, and is longer than `skip`.
        unsafe { NonNull::new_unchecked(self.allocation.raw.cast::<u8>().add(self.skip)) }
    }

    fn device(&self) -> DevicePtr {
        self.device
    }
}
