//! Allocating, registering and finding memory.

use std::ptr::null_mut;

use symheap::Memory;

use super::{CallName, current, units};
use crate::memory;

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_allocate(
    call: CallName,
    count: usize,
    size: usize,
    alignment: usize,
    zeroed: i32,
) -> *mut u8 {
    call.run(|on| {
        units::prepare(on)?;
        memory::allocate(on, Memory::Device, count.saturating_mul(size), alignment, zeroed != 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_free(block: *mut u8) {
    CallName::new(c"nvshmem_free").run(|on| memory::free(on, block));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_register_buffer(address: *const u8, len: usize) -> i32 {
    // SAFETY: the crate's contract.
    let outcome = current().and_then(|on| unsafe { on.register("addr", address, len as u64) });
    CallName::new(c"nvshmemx_buffer_register").status(outcome)
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_unregister_buffer(address: *const u8) -> i32 {
    let outcome = current().and_then(|on| on.unregister(address));
    CallName::new(c"nvshmemx_buffer_unregister").status(outcome)
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_pointer(address: *const u8, pe: i32) -> *mut u8 {
    let found = CallName::new(c"nvshmem_ptr").run(|on| Ok(on.device_pointer(address, pe)));
    found.map_or(null_mut(), |address| std::ptr::with_exposed_provenance_mut(address as usize))
}
