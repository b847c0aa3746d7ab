//! Allocation, where C wants a null pointer for a request that cannot be met.

use std::ptr::null_mut;

use symheap::internal::Raw;
use symheap::{ErrorKind, Memory, Result};

use crate::state;

fn or_null(on: Raw<'_>, outcome: Result<*mut u8>) -> Result<*mut u8> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::OutOfMemory => {
            // Few programs test for null, so the cause is worth a line before the crash.
            if on.pe().rank() == 0 {
                state::complain("an allocation returns NULL", &error);
            }
            Ok(null_mut())
        }
        outcome => outcome,
    }
}

pub fn allocate(
    on: Raw<'_>,
    memory: Memory,
    size: usize,
    alignment: usize,
    zeroed: bool,
) -> Result<*mut u8> {
    if size == 0 {
        return Ok(null_mut());
    }
    or_null(on, on.allocate(memory, size as u64, alignment as u64, zeroed))
}

pub fn reallocate(on: Raw<'_>, ptr: *mut u8, size: usize) -> Result<*mut u8> {
    match (ptr.is_null(), size) {
        (true, _) => allocate(on, Memory::Host, size, 1, false),
        (_, 0) => free(on, ptr).map(|()| null_mut()),
        _ => or_null(on, on.reallocate("ptr", ptr, size as u64)),
    }
}

pub fn free(on: Raw<'_>, ptr: *mut u8) -> Result<()> {
    if ptr.is_null() { Ok(()) } else { on.free("ptr", ptr) }
}
