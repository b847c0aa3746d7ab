//! Writes and waits that a stream makes by itself, with no kernel.

use cudarc::driver::sys::CUstreamBatchMemOpType::*;
use cudarc::driver::sys::CUstreamWaitValue_flags::*;
use cudarc::driver::sys::{CUstream, CUstreamBatchMemOpParams as Operation};

use super::driver::call;
use crate::{DevicePtr, Result, WordTest};

fn blank() -> Operation {
    Operation { pad: [0; 6] }
}

/// With no flag, a fence of system scope comes first. A 32-bit value is the low half of the other.
pub(super) fn write(word: DevicePtr, size: u8, value: u64) -> Operation {
    let mut write = blank();
    write.writeValue.operation =
        if size == 4 { CU_STREAM_MEM_OP_WRITE_VALUE_32 } else { CU_STREAM_MEM_OP_WRITE_VALUE_64 };
    write.writeValue.address = word.0;
    write.writeValue.__bindgen_anon_1.value64 = value;
    write
}

/// If it `flushes`, the GPU then completes the remote writes that reached it before the word did.
pub(super) fn wait(word: DevicePtr, size: u8, test: WordTest, flushes: bool) -> Operation {
    let (comparison, value) = match test {
        WordTest::Equals(value) => (CU_STREAM_WAIT_VALUE_EQ, value),
        WordTest::HasReached(value) => (CU_STREAM_WAIT_VALUE_GEQ, value),
        WordTest::HasAnyOf(bits) => (CU_STREAM_WAIT_VALUE_AND, bits),
    };
    let mut wait = blank();
    wait.waitValue.operation =
        if size == 4 { CU_STREAM_MEM_OP_WAIT_VALUE_32 } else { CU_STREAM_MEM_OP_WAIT_VALUE_64 };
    wait.waitValue.address = word.0;
    wait.waitValue.__bindgen_anon_1.value64 = value;
    wait.waitValue.flags =
        comparison as u32 | if flushes { CU_STREAM_WAIT_VALUE_FLUSH as u32 } else { 0 };
    wait
}

/// # Safety
/// The stream is alive, its context has been entered, and the words stay valid until done.
pub(super) unsafe fn submit(stream: CUstream, operations: &mut [Operation]) -> Result<()> {
    let count = operations.len() as u32;
    // SAFETY: the caller's promise. The driver copies the operations before it returns.
    Ok(unsafe { call!(cuStreamBatchMemOp_v2(stream, count, operations.as_mut_ptr(), 0)) }?)
}
