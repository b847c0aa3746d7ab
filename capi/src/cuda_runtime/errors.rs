//! Error codes, and each thread's last.

use std::cell::Cell;

use super::RUNTIME;

pub(super) type Outcome<T = ()> = Result<T, Code>;

/// Those of `symheap/cpu/runtime/errors.h` that the library returns.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub(super) enum Code {
    Success = 0,
    InvalidValue = 1,
    MemoryAllocation = 2,
    InitializationError = 3,
    InvalidConfiguration = 9,
    InvalidPitchValue = 12,
    InvalidMemcpyDirection = 21,
    MissingConfiguration = 52,
    InvalidDeviceFunction = 98,
    InvalidDevice = 101,
    InvalidResourceHandle = 400,
    IllegalState = 401,
    NotReady = 600,
    PeerAccessAlreadyEnabled = 704,
    PeerAccessNotEnabled = 705,
    Assert = 710,
    HostMemoryAlreadyRegistered = 712,
    HostMemoryNotRegistered = 713,
    LaunchFailure = 719,
    CooperativeLaunchTooLarge = 720,
    NotPermitted = 800,
    CaptureUnsupported = 900,
    CaptureInvalidated = 901,
    CaptureMerge = 902,
    CaptureUnmatched = 903,
    CaptureUnjoined = 904,
    CaptureIsolation = 905,
    CaptureImplicit = 906,
    CapturedEvent = 907,
    CaptureWrongThread = 908,
}

thread_local! {
    static LAST: Cell<i32> = const { Cell::new(0) };
}

pub(super) fn record(outcome: Outcome) -> Code {
    let code = outcome.err().unwrap_or(Code::Success);
    if !matches!(code, Code::Success | Code::NotReady) {
        LAST.set(code as i32);
    }
    code
}

/// A kernel's failure cannot be cleared.
fn or_failure(last: i32) -> i32 {
    let failure = RUNTIME.get().and_then(|runtime| runtime.as_ref().ok()?.healthy().err());
    failure.map_or(last, |code| code as i32)
}

#[unsafe(no_mangle)]
extern "C" fn symheap_cudaGetLastError() -> i32 {
    or_failure(LAST.take())
}

#[unsafe(no_mangle)]
extern "C" fn symheap_cudaPeekAtLastError() -> i32 {
    or_failure(LAST.get())
}

#[unsafe(no_mangle)]
extern "C" fn symheap_cuda_fail(code: i32) -> i32 {
    LAST.set(code);
    code
}
