//! What the runtime and the C library that exports it need of each other.

use std::sync::Arc;

use symheap_cuda_device::{Device, Error, Result};

use super::errors::{Code, Outcome};
use super::{Handle, RUNTIME, Runtime};
use crate::Options;

/// The C library, which knows the settings and the process's PE, if there is one.
pub trait Library: Sync {
    /// How to open the device.
    fn options(&self) -> Result<Options>;
    /// How many device numbers a program may choose from.
    fn device_count(&self) -> i32;
    /// Whether the program has kernels that `symheap cc --cpu` built.
    fn has_compiled_kernels(&self) -> bool;
    /// Whether a PE has opened its device.
    fn has_device_heap(&self) -> bool;
    /// Whether `address` lies in a device heap that this process maps.
    fn is_in_device_heap(&self, address: u64) -> bool;
    /// Prints why `call` failed.
    fn complain(&self, call: &str, error: Error);
    /// Ends the job, for a failure that `call` has no way to return.
    fn end_job(&self, call: &str, why: String) -> !;
}

// The linker supplies it. Nothing could register it in time: a program's constructors may call the
// runtime, and a static link takes only the objects that something refers to.
unsafe extern "Rust" {
    #[link_name = "symheap_cuda_runtime_library"]
    pub(super) safe static LIBRARY: &'static dyn Library;
}

/// The device of the program's CUDA calls. The first use opens it.
pub fn device() -> Result<Arc<dyn Device>> {
    Ok(Runtime::get().as_ref().map_err(Clone::clone)?.flow.device.clone())
}

/// Whether anything has used the runtime yet.
pub fn is_used() -> bool {
    RUNTIME.get().is_some()
}

pub(super) fn with_runtime<T>(work: impl FnOnce(&Runtime) -> Outcome<T>) -> Result<T> {
    Runtime::usable().and_then(work).map_err(|code| {
        let failure = RUNTIME.get().and_then(|runtime| runtime.as_ref().ok()?.flow.failure());
        match (code, failure) {
            (Code::InvalidResourceHandle, _) => Error::Invalid("there is no such stream".into()),
            (_, Some(failure)) => failure.clone(),
            _ => Error::Invalid(format!("the stream refused it with CUDA error {}", code as i32)),
        }
    })
}

/// Waits for the work on a `cudaStream_t`.
pub fn await_stream(stream: Handle) -> Result<()> {
    with_runtime(|runtime| {
        let steps = runtime.state.lock().outstanding(stream)?;
        runtime.wait(&steps)
    })
}

/// Waits for the work on every stream.
pub fn await_all() -> Result<()> {
    if is_used() { with_runtime(Runtime::drain) } else { Ok(()) }
}
