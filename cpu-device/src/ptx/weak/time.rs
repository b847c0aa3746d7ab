//! The logical times that decide which thread sees which write.

/// Counts a device's operations. A launch, a block and a write are named by when they began.
pub(super) type Time = u64;

/// A time for each scope. A write has those at which it was published so far, and a thread those up
/// to which it has acquired. The thread sees the write if one of its times is the later.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub block: Time,
    pub device: Time,
    pub system: Time,
}

impl Times {
    pub const NEVER: Self = Self::all(Time::MAX);

    pub const fn all(time: Time) -> Self {
        Self { block: time, device: time, system: time }
    }

    pub fn raise_to(&mut self, other: Self) {
        self.block = self.block.max(other.block);
        self.device = self.device.max(other.device);
        self.system = self.system.max(other.system);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ThreadId {
    pub launch: Time,
    pub block: Time,
    pub thread: usize,
}
