//! Private device memory and pinned host memory.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use cudarc::driver::sys::{CU_MEMHOSTALLOC_DEVICEMAP, CU_MEMHOSTALLOC_PORTABLE};

use super::context::Context;
use super::driver::{call, query};
use crate::{DeviceBuffer, DevicePtr, Error, PinnedBuffer, Result};

pub(super) struct Private {
    context: Arc<Context>,
    ptr: DevicePtr,
}

impl Private {
    pub fn new(context: &Arc<Context>, len: usize) -> Result<Self> {
        let _entered = context.enter()?;
        // SAFETY: writes only its result. The driver refuses a length of zero.
        let ptr = unsafe { query!(cuMemAlloc_v2(_, len.max(1))) }
            .map_err(|failure| failure.allocating(len as u64))?;
        Ok(Self { context: context.clone(), ptr: DevicePtr(ptr) })
    }
}

impl DeviceBuffer for Private {
    fn ptr(&self) -> DevicePtr {
        self.ptr
    }
}

impl Drop for Private {
    fn drop(&mut self) {
        // SAFETY: allocated in `new`, and freed only here.
        self.context.clean_up(|| unsafe { call!(cuMemFree_v2(self.ptr.0)) });
    }
}

pub(super) struct Pinned {
    context: Arc<Context>,
    allocation: *mut c_void,
    host: NonNull<u8>,
    device: DevicePtr,
}

// SAFETY: it owns its memory, and only hands out the addresses.
unsafe impl Send for Pinned {}
// SAFETY: as above.
unsafe impl Sync for Pinned {}

impl Pinned {
    pub fn new(context: &Arc<Context>, len: usize) -> Result<Self> {
        // The driver promises no alignment, so a spare page gives room to align.
        let page = rustix::param::page_size();
        let padded = len.checked_add(page).ok_or(Error::OutOfMemory(len as u64))?;
        let flags = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
        let _entered = context.enter()?;
        // SAFETY: writes only its result.
        let allocation = unsafe { query!(cuMemHostAlloc(_, padded, flags)) }
            .map_err(|failure| failure.allocating(len as u64))?;
        let skip = allocation.addr().next_multiple_of(page) - allocation.addr();
        // SAFETY: the allocation is not null, and `skip + len` is less than its length.
        let host = unsafe {
            let host = NonNull::new_unchecked(allocation.cast::<u8>().add(skip));
            host.write_bytes(0, len);
            host
        };
        let mut pinned = Self { context: context.clone(), allocation, host, device: DevicePtr(0) };
        // SAFETY: writes only its result.
        let mapped = unsafe { query!(cuMemHostGetDevicePointer_v2(_, allocation, 0))? };
        pinned.device = DevicePtr(mapped) + skip as u64;
        Ok(pinned)
    }
}

// SAFETY: it owns its memory.
unsafe impl PinnedBuffer for Pinned {
    fn host(&self) -> NonNull<u8> {
        self.host
    }

    fn device(&self) -> DevicePtr {
        self.device
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: allocated in `new`, and freed only here.
        self.context.clean_up(|| unsafe { call!(cuMemFreeHost(self.allocation)) });
    }
}
