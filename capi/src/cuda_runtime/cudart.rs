//! Serves the library that stands in for `libcudart.so.13` (`cli/cudart`), which asks for each call
//! by its name.

use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::errors::{self, Code};
use super::{binaries, capture, copies, device, events, graphs, kernels, launch, memory, nvcc};
use super::{properties, streams, symbols};

/// One call, as `calls!` lists it.
pub(super) struct Call {
    pub name: &'static str,
    pub function: *const (),
    /// The form in which stream 0 is the thread's own, for `--default-stream per-thread`.
    pub per_thread: *const (),
}

macro_rules! without_streams {
    ($($module:ident::$name:ident),* $(,)?) => {
        &[$(Call {
            name: stringify!($name),
            function: $module::$name as _,
            per_thread: $module::$name as _,
        }),*]
    };
}

const CALLS: &[&[Call]] = &[
    capture::CALLS,
    copies::CALLS,
    device::CALLS,
    events::CALLS,
    graphs::CALLS,
    kernels::CALLS,
    launch::CALLS,
    memory::CALLS,
    nvcc::CALLS,
    properties::CALLS,
    streams::CALLS,
    symbols::CALLS,
    without_streams![
        binaries::__cudaInitModule,
        binaries::__cudaRegisterFatBinary,
        binaries::__cudaRegisterFatBinaryEnd,
        binaries::__cudaRegisterFunction,
        binaries::__cudaRegisterManagedVar,
        binaries::__cudaRegisterVar,
        binaries::__cudaUnregisterFatBinary,
        errors::cudaGetErrorName,
        errors::cudaGetErrorString,
        errors::cudaGetLastError,
        errors::cudaPeekAtLastError,
        nvcc::__cudaGetKernel,
    ],
];

/// The stand-in library has chosen this copy of libshmem. Relaxed: it guards no data.
static SERVING: AtomicBool = AtomicBool::new(false);

/// Whether the CUDA calls of code that nvcc built come to this runtime.
pub fn serves_nvcc() -> bool {
    SERVING.load(Relaxed)
}

/// Whether the stand-in library is in the process, though it may not have been called yet.
pub(super) fn is_preloaded() -> bool {
    unsafe extern "C" {
        static symheap_cudart_note: u8;
    }
    // This reference has a static link take the note from the archive.
    std::hint::black_box(&raw const symheap_cudart_note);
    // SAFETY: it only looks a C string up.
    !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"symheap_cudart_preloaded".as_ptr()) }.is_null()
}

// Leads to `lookup`. `struct Note` in `cli/cudart/forward.c` mirrors it.
std::arch::global_asm!(
    ".pushsection .note.symheap, \"a\", %note",
    ".globl symheap_cudart_note",
    ".hidden symheap_cudart_note, {lookup}",
    ".balign 4",
    "symheap_cudart_note:",
    ".long 8, 4, 1",
    ".asciz \"symheap\"",
    ".long {lookup} - .",
    ".popsection",
    lookup = sym lookup,
);

/// The function for a name. If there is none, it says so, and gives one that fails.
///
/// # Safety
/// `name` is a C string.
unsafe extern "C" fn lookup(name: *const c_char) -> *const () {
    extern "C" fn unsupported() -> Code {
        errors::record(Err(Code::NotSupported))
    }
    SERVING.store(true, Relaxed);
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let stem = name.strip_suffix("_ptsz").or(name.strip_suffix("_ptds"));
    let wanted = stem.unwrap_or(&name);
    match CALLS.iter().copied().flatten().find(|call| call.name == wanted) {
        Some(call) if stem.is_some() => call.per_thread,
        Some(call) => call.function,
        None => {
            errors::refuse(wanted, "the CPU device does not have this call", Code::NotSupported);
            unsupported as _
        }
    }
}
