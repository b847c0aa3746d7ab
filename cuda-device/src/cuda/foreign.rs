//! Memory that the application allocated itself.

use std::ffi::{c_int, c_uint};
use std::ops::Range;
use std::sync::Arc;

use cudarc::driver::sys::CUpointer_attribute::*;
use cudarc::driver::sys::{CU_MEMHOSTREGISTER_PORTABLE, CUmemorytype};

use super::context::{Context, Owned};
use super::driver::call;
use crate::{DevicePtr, Pinning, Result};

/// The allocation around `address`, if the driver knows it as memory of the `wanted` type.
pub(super) fn allocation_at(
    context: &Context,
    address: u64,
    wanted: CUmemorytype,
) -> Result<Option<Range<u64>>> {
    // These stay zero for memory that the driver has never heard of.
    let (mut kind, mut start, mut len): (c_uint, u64, usize) = (0, 0, 0);
    let mut which = [
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE,
    ];
    let mut values = [(&raw mut kind).cast(), (&raw mut start).cast(), (&raw mut len).cast()];
    let _entered = context.enter()?;
    // SAFETY: each value has the type of its attribute.
    unsafe { call!(cuPointerGetAttributes(3, which.as_mut_ptr(), values.as_mut_ptr(), address)) }?;
    Ok((kind == wanted as c_uint).then(|| start..start + len as u64))
}

/// The GPU that device memory is on.
pub(super) fn ordinal_at(context: &Context, address: DevicePtr) -> Result<c_int> {
    let (mut ordinal, mut which): (c_int, _) = (-1, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
    let mut value = (&raw mut ordinal).cast();
    let _entered = context.enter()?;
    // SAFETY: the value has the type of its attribute.
    unsafe { call!(cuPointerGetAttributes(1, &mut which, &mut value, address.0)) }?;
    Ok(ordinal)
}

/// # Safety
/// The memory outlives the result.
pub(super) unsafe fn pin(context: &Arc<Context>, start: *mut u8, len: usize) -> Result<Pinning> {
    let pinned = allocation_at(context, start as u64, CUmemorytype::CU_MEMORYTYPE_HOST)?;
    if pinned.is_some_and(|pinned| start as u64 + len as u64 <= pinned.end) {
        return Ok(Box::new(()));
    }
    let _entered = context.enter()?;
    // SAFETY: the caller's promise.
    unsafe { call!(cuMemHostRegister_v2(start.cast(), len, CU_MEMHOSTREGISTER_PORTABLE)) }?;
    // SAFETY: it is unregistered only here.
    let unregister = |start| unsafe { call!(cuMemHostUnregister(start)) };
    Ok(Box::new(Owned::new(context, start.cast(), unregister)))
}
