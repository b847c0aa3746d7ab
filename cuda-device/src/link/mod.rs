//! The link between running kernels and their PE.
//!
//! Kernels send requests through the [`Ring`]; the host sends atomics on device memory through the
//! [`AtomicQueue`]. Both live in pinned memory, each word of which only one side writes: over PCIe,
//! CPU and GPU read-modify-writes are not atomic with each other. Start reading at [`abi`].

pub mod abi;
mod atomic_queue;
mod question;
mod ring;
mod shared;
mod signature;
pub(crate) mod vocabulary;
mod wait_dump;

pub use atomic_queue::AtomicQueue;
pub use question::{Position, Question, Topic};
pub use ring::{BounceHandle, LONGEST_RUN, Request, Ring};
pub use shared::{Fault, Heaps, InfoCopy, KernelLink, Observation, TeamInfo};
pub use signature::{Pattern, Signature};
pub use vocabulary::{
    Atomic, AtomicOp, Awaited, Call, Coded, Compare, Segment, SignalOp, Status, SymAddr, Width,
};
pub use wait_dump::KernelWait;
