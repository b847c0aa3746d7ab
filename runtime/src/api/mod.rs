//! The typed, safe front end.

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
pub(crate) use collective::number_of;
pub use context::Context;
pub use device::Device;
pub use element::{AtomicInteger, AtomicValue, Element};
pub use kernel::{Kernel, KernelArg};
pub(crate) use kernel::{NVSHMEM_HANDLE, check_sizes};
pub use lock::LockGuard;
pub use nonblocking::Scope;
pub use pe::Pe;
pub use request::Request;
pub use run::{run, run_threads, try_data_paths};
pub use slice::{Destination, Slice, Source};
pub use stream::Stream;
pub use strided::Strides;
pub use team::Team;

/// Users come to rely on these traits, and a private field could take one away unnoticed.
#[cfg(test)]
const _: () = {
    use crate::*;

    const fn shared<T: Send + Sync + std::fmt::Debug>() {}
    const fn printable<T: std::fmt::Debug>() {}

    shared::<(Pe, Settings, UniqueId, Error, Counters, Context, Scope, Team, Request, LockGuard)>();
    shared::<(Array<u8>, Slice<u8>, Element<u8>, HostBuffer<u8>, Strides)>();
    shared::<(Device, Kernel, Stream, LaunchConfig)>();
    printable::<DeviceBuffer<u8>>();
};
