//! The link between running kernels and their PE.
//!
//! Kernels send requests through the [`Ring`]; the host sends atomics on device memory through the
//! [`AtomicQueue`]. Both live in pinned memory, each word of which only one side writes: over PCIe,
//! CPU and GPU read-modify-writes are not atomic with each other.

pub mod abi;
mod atomic_queue;
mod question;
mod ring;
mod roll_call;
mod shared;
mod signature;
pub(crate) mod vocabulary;

pub use atomic_queue::AtomicQueue;
pub use question::{Position, Question, Topic};
pub use ring::{Cell, Request, Ring};
pub use roll_call::KernelWait;
pub use shared::{Fault, Heaps, Link, TeamFacts};
pub use signature::Signature;
pub use vocabulary::{
    Atomic, AtomicOp, Awaited, Call, Coded, Compare, Segment, SignalOp, Status, SymmetricAddress,
    Width,
};
