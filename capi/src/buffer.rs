//! Registered buffers, and the counters that show their effect.

use symheap::internal::Raw;
use symheap::{ErrorKind, Result};

use crate::pointers::output;
use crate::state;

#[repr(C)]
pub struct shmemx_counters_t {
    fields: [u64; 6],
    /// Programs allocate the struct, so its size can never change.
    reserved: [u64; 10],
}

pub unsafe fn query_counters(on: Raw<'_>, counters: *mut shmemx_counters_t) -> Result<()> {
    let now = on.pe().counters();
    let fields =
        [now.host, now.dma_buf, now.peer_memory, now.staged, now.copy_engine, now.copied_by_cpu];
    // SAFETY: the crate's contract.
    unsafe { output("counters", counters, shmemx_counters_t { fields, reserved: [0; 10] }) }
}

/// A buffer that the NIC or the device refuses can still be used, so that does not end the job.
pub unsafe fn register(on: Raw<'_>, buffer: *const u8, size: usize) -> Result<i32> {
    let misuses = [ErrorKind::InvalidArgument, ErrorKind::OutOfRange];
    // SAFETY: the crate's contract.
    match unsafe { on.register("buffer", buffer, size as u64) } {
        Ok(()) => Ok(0),
        Err(error) if misuses.contains(&error.kind()) => Err(error),
        Err(error) => {
            state::complain("shmemx_buffer_register returns -1", &error);
            Ok(-1)
        }
    }
}
