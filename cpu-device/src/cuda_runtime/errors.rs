//! Error codes, and each thread's last.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::fmt::Display;

use symheap_cuda_device::{Error, FailureCause};

use super::{LIBRARY, RUNTIME};

pub(super) type Outcome<T = ()> = Result<T, Code>;

macro_rules! codes {
    ($($variant:ident = $number:literal, $text:literal;)*) => {
        /// Those of `symheap/cpu/runtime/errors.h`, without their prefix.
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[repr(i32)]
        pub(super) enum Code {
            Success = 0,
            $($variant = $number),*
        }

        /// Each code, its name with a final NUL, and its description.
        const DESCRIPTIONS: &[(Code, &str, &CStr)] = &[
            (Code::Success, "cudaSuccess\0", c"no error"),
            $((Code::$variant, concat!("cudaError", stringify!($variant), "\0"), $text)),*
        ];
    };
}

codes! {
    InvalidValue = 1, c"invalid argument";
    MemoryAllocation = 2, c"out of memory";
    InitializationError = 3, c"the device could not be opened";
    CudartUnloading = 4, c"the runtime is shutting down";
    InvalidConfiguration = 9, c"the grid or block has an illegal shape";
    InvalidPitchValue = 12, c"a row is wider than its pitch";
    InvalidSymbol = 13, c"not a device variable";
    InvalidDevicePointer = 17, c"not a device pointer";
    InvalidMemcpyDirection = 21, c"no such kind of copy";
    InsufficientDriver = 35, c"the driver is too old";
    MissingConfiguration = 52, c"a __global__ function was called without <<<...>>>";
    InvalidDeviceFunction = 98, c"not a __global__ function";
    NoDevice = 100, c"there is no device";
    InvalidDevice = 101, c"no device has that number";
    InvalidKernelImage = 200, c"the program's kernels cannot be read";
    NoKernelImageForDevice = 209, c"the kernel was not compiled for this device";
    UnsupportedLimit = 215, c"no such limit";
    InvalidPtx = 218, c"the program's PTX cannot be linked";
    InvalidResourceHandle = 400, c"no such stream or event, or an unsuitable one";
    IllegalState = 401, c"the stream is in the wrong state for that";
    NotReady = 600, c"the work has not ended yet";
    IllegalAddress = 700, c"a kernel made an illegal memory access";
    LaunchOutOfResources = 701, c"the launch needs more than the device has";
    PeerAccessAlreadyEnabled = 704, c"peer access is on already";
    PeerAccessNotEnabled = 705, c"peer access is not on";
    Assert = 710, c"a kernel failed an assert";
    HostMemoryAlreadyRegistered = 712, c"the memory is registered already";
    HostMemoryNotRegistered = 713, c"the memory is not registered";
    IllegalInstruction = 715, c"a kernel used an unsupported instruction";
    MisalignedAddress = 716, c"a kernel used a misaligned address";
    LaunchFailure = 719, c"a kernel failed";
    CooperativeLaunchTooLarge = 720, c"the cooperative grid cannot all be resident";
    NotPermitted = 800, c"a host function in a stream may not call the runtime";
    NotSupported = 801, c"the CPU device cannot do that";
    StreamCaptureUnsupported = 900, c"that is forbidden during stream capture";
    StreamCaptureInvalidated = 901, c"an earlier error has spoilt the capture";
    StreamCaptureMerge = 902, c"that would join two separate captures";
    StreamCaptureUnmatched = 903, c"the capture began in another stream";
    StreamCaptureUnjoined = 904, c"a captured stream was not joined back";
    StreamCaptureIsolation = 905, c"a capture cannot wait for work outside it";
    StreamCaptureImplicit = 906, c"the default stream would wait for a capturing stream";
    CapturedEvent = 907, c"the event was last recorded in a capture";
    StreamCaptureWrongThread = 908, c"the capture began in another thread";
    Unknown = 999, c"unknown error";
}

impl From<FailureCause> for Code {
    fn from(cause: FailureCause) -> Self {
        let row = DESCRIPTIONS.iter().find(|row| row.0 as i32 == cause as i32);
        row.map_or(Self::LaunchFailure, |row| row.0)
    }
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

/// Says on standard error what a code alone could not, and returns the code.
pub(super) fn refuse(call: &str, why: impl Display, code: Code) -> Code {
    LIBRARY.complain(call, Error::Invalid(why.to_string()));
    code
}

/// A kernel's failure cannot be cleared.
fn or_failure(last: i32) -> i32 {
    let failure = RUNTIME.get().and_then(|runtime| runtime.as_ref().ok()?.healthy().err());
    failure.map_or(last, |code| code as i32)
}

#[unsafe(export_name = "symheap_cudaGetLastError")]
pub(super) extern "C" fn cudaGetLastError() -> i32 {
    or_failure(LAST.take())
}

#[unsafe(export_name = "symheap_cudaPeekAtLastError")]
pub(super) extern "C" fn cudaPeekAtLastError() -> i32 {
    or_failure(LAST.get())
}

/// A code's name and description, as C strings.
fn describe(code: i32) -> [*const c_char; 2] {
    let row = DESCRIPTIONS.iter().find(|row| row.0 as i32 == code);
    let unknown = c"unrecognized error code".as_ptr();
    row.map_or([unknown; 2], |(_, name, text)| [name.as_ptr().cast(), text.as_ptr()])
}

#[unsafe(export_name = "symheap_cudaGetErrorName")]
pub(super) extern "C" fn cudaGetErrorName(code: i32) -> *const c_char {
    describe(code)[0]
}

#[unsafe(export_name = "symheap_cudaGetErrorString")]
pub(super) extern "C" fn cudaGetErrorString(code: i32) -> *const c_char {
    describe(code)[1]
}

#[unsafe(no_mangle)]
extern "C" fn symheap_cuda_fail(code: i32) -> i32 {
    LAST.set(code);
    code
}
