//! The typed, safe front end: the Rust API.
//!
//! Its types borrow a [`Pe`], check lengths and ownership, and pass byte-level operations to `job`
//! and the layers below it. Start with `pe`, then `slice` and `element`.

mod array;
mod buffer;
mod collective;
mod context;
mod device;
pub(crate) mod element;
mod kernel;
mod lock;
mod nonblocking;
mod pe;
mod request;
mod run;
mod slice;
mod stream;
mod strided;
mod team;

pub use array::Array;
pub use buffer::{DeviceBuffer, HostBuffer};
pub use collective::Number;
pub(crate) use collective::data_type_of;
pub use context::Context;
pub use device::Device;
pub use element::{AtomicInteger, AtomicValue, Element};
pub use kernel::{Kernel, KernelArg};
pub(crate) use kernel::{NVSHMEM_INFO, check_sizes};
pub use lock::LockGuard;
pub use nonblocking::Scope;
pub use pe::Pe;
pub use request::Request;
pub use run::{run, run_threads, try_data_paths};
pub use slice::{Destination, Slice, Source};
pub use stream::Stream;
pub use team::Team;
