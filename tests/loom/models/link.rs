//! The pinned memory, with a ring and a queue so short that they wrap at once.

use std::ptr::NonNull;

use crate::sync::AtomicU64;

pub mod abi {
    pub use symheap_cuda_device::link::abi::*;

    pub use super::PinnedState;

    pub const RING_SLOTS: usize = 2;
    pub const QUEUE_SLOTS: usize = 2;
}

#[derive(Default)]
pub struct Line {
    pub word: AtomicU64,
}

#[derive(Default)]
pub struct Slot {
    pub first: AtomicU64,
    pub second: AtomicU64,
}

#[derive(Default)]
pub struct BounceBuffer {
    pub finished: Line,
    pub data: [AtomicU64; 1],
}

#[derive(Default)]
pub struct QueuedCommand {
    pub address: AtomicU64,
    pub what: AtomicU64,
    pub operand: AtomicU64,
    pub expected: AtomicU64,
}

#[derive(Default)]
pub struct PinnedState {
    pub ring_consumed: Line,
    pub ring_used: Line,
    pub queue_head: Line,
    pub queue_done: Line,
    pub services_started: Line,
    pub queue: [QueuedCommand; abi::QUEUE_SLOTS],
    pub queue_results: [AtomicU64; abi::QUEUE_SLOTS],
    pub ring: [Slot; abi::RING_SLOTS],
    pub bounce_buffers: [BounceBuffer; 1],
}

#[derive(Default)]
pub struct KernelLink(PinnedState);

impl KernelLink {
    pub fn pinned(&self) -> &PinnedState {
        &self.0
    }

    pub fn pinned_ptr(&self) -> NonNull<PinnedState> {
        NonNull::from(&self.0)
    }
}
