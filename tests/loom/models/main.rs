//! The product's lock-free files, as `build.rs` copies them, under loom. Their surroundings, and the
//! kernels' ends of the link, are models. Each test also shows that every ordering is needed.

/// Declares the module that holds a copy.
macro_rules! product {
    ($file:literal) => {
        #[allow(dead_code, clippy::wrong_self_convention, reason = "a model uses a part")]
        #[allow(clippy::needless_update, reason = "a model has fewer fields")]
        mod product {
            include!(concat!(env!("OUT_DIR"), "/", $file));
        }
    };
}

mod context;
mod link;
mod lock;
mod mailbox;
mod ring;
mod service_queue;
mod sync;

use context::{self as base, op, segment};
use symheap::ErrorKind;
use symheap_cuda_device::DevicePtr;

type Result<T> = std::result::Result<T, Error>;

/// The errors of both crates.
#[derive(Debug)]
#[allow(dead_code, reason = "only shown")]
enum Error {
    Invalid(String),
}

impl Error {
    fn new(_: ErrorKind, message: &str) -> Self {
        Self::Invalid(message.into())
    }
}
