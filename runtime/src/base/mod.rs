//! What every layer uses: errors, the job's health, settings, and the byte-level operations.
//!
//! It uses no other layer. Start with [`op`], then [`health`].

pub(crate) mod backoff;
pub(crate) mod counters;
pub(crate) mod error;
pub(crate) mod events;
#[cfg(all(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
pub(crate) mod health;
pub(crate) mod op;
pub(crate) mod opaque;
pub(crate) mod routine;
pub(crate) mod settings;
pub(crate) mod shortage;
pub(crate) mod try_lock;
pub(crate) mod wait;
pub(crate) mod watchdog;

use error::{Error, Result};
use symheap_cuda_device::link::abi;

pub(crate) const MAX_PES: usize = 1 << abi::PE_BITS;
/// What the ring can address, less room for reserved bytes and rounding.
pub(crate) const MAX_HEAP_BYTES: u64 = (1 << abi::OFFSET_BITS) - (1 << 30);

/// Starts one of the runtime's own threads.
pub(crate) fn spawn<T: Send + 'static>(
    role: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<std::thread::JoinHandle<T>> {
    symheap_cuda_device::spawn(format!("symheap-{role}"), work)
        .map_err(|cause| Error::system(format_args!("start the {role} thread"), cause))
}

/// The start of `text`: the characters that begin within its first `bytes`.
pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    text.char_indices().take_while(|(at, _)| *at < bytes).map(|(_, c)| c).collect()
}
