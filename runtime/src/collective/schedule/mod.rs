//! A collective as plain data: the steps that one member takes, in order.
//!
//! Members exchange small messages, and otherwise read and write each other's buffers directly. A
//! member touches another's buffers only between hearing that it has arrived and letting it leave.
//!
//! Every schedule opens alike. It first sends to the next member, and hears from the previous one
//! before it waits for any other; or, in a team that [opens by a tree](Shape::opens_by_tree), it
//! hears from its children and sends to its parent before it waits for any other. Messages name
//! their call, so if any members disagree, two neighbours find out.
//!
//! Nothing here touches memory or a network. Start with [`Step`].

mod broadcast;
mod builder;
#[cfg(test)]
mod checker;
mod movement;
mod reduction;
mod scan;
mod shape;
#[cfg(test)]
mod tests;

use builder::Builder;
pub(crate) use shape::{Limits, Shape};

/// The bytes of a note: where a piece of varying length lies, and its length.
pub(crate) const NOTE: u64 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Buffer {
    Source,
    Dest,
    /// Host memory that only its own member touches.
    Work,
}

/// A byte of one member's buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct At {
    pub member: u32,
    pub buffer: Buffer,
    pub offset: u64,
}

impl std::ops::Add<u64> for At {
    type Output = Self;

    fn add(self, bytes: u64) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }
}

/// Elements that lie apart; all in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spacing {
    pub element: u64,
    pub dest: u64,
    pub source: u64,
}

/// Only `Send` and `Receive` wait for other members. Messages between two members keep their order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    /// Sends a message with `len` bytes of this member's host memory.
    Send { to: u32, from: At, len: u64 },
    /// Takes the next message from a member, whose `len` bytes go to this member's host memory.
    Receive { from: u32, to: At, len: u64 },
    /// A put or a get. Unless both sides are this member's host memory, it lasts until `Complete`.
    Copy { to: At, from: At, len: u64 },
    /// Writes a member's host memory, which that member sees once it has the next message from this
    /// one. Unless it is `blocking`, its source is in use until `Complete`.
    Put { to: At, from: At, len: u64, blocking: bool },
    /// Gets `count` elements, as `Copy` does.
    CopyStrided { to: At, from: At, count: u64, strides: Spacing },
    /// Gets the pieces that the first notes in `Work` name, one from each member, and packs them
    /// into `Dest`, as `Copy` does.
    Gather,
    /// `to`, this member's, is `left op right`. The inputs are read where they lie, on this host.
    /// If `wide`, all three are `f32`.
    Combine { to: At, left: At, right: At, len: u64, wide: bool },
    /// Widens `len` bytes of 16-bit floats on this host to `f32` here, or rounds twice as many back.
    Convert { to: At, from: At, len: u64, widens: bool },
    /// Clears part of `Work`.
    Zero { offset: u64, len: u64 },
    /// Waits for the copies so far.
    Complete,
}

/// What is to be done with `len` bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// A barrier.
    Sync,
    /// From `root` to the others, and to itself if `writes_root`.
    Broadcast { root: u32, writes_root: bool },
    /// `len` bytes from each member.
    Concatenate,
    /// Each member's own note starts in its place among the first notes in `Work`.
    Collect,
    /// `len` bytes between each two members.
    Exchange(Option<Spacing>),
    /// The notes for each member start behind the room for those from each.
    ExchangeVarying,
    /// All members' bytes combined, for all.
    Reduce,
    /// `len` bytes for each member.
    ReduceScatter,
    /// The sum over earlier members, and over itself if `inclusive`.
    Scan { inclusive: bool },
}

/// All that a schedule depends on, besides the team's shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Plan {
    pub pattern: Pattern,
    pub len: u64,
    /// Source or dest is device memory, so no message carries it.
    pub on_device: bool,
    /// The elements are 16-bit floats, whose partial results are kept as `f32`.
    pub wide: bool,
}

impl Plan {
    pub const SYNC: Self = Self { pattern: Pattern::Sync, len: 0, on_device: false, wide: false };
}

#[derive(Debug, Default)]
pub(crate) struct Schedule {
    pub steps: Vec<Step>,
    pub work_bytes: u64,
}

impl Schedule {
    /// Replaces the steps, and allocates only to make room for more.
    pub fn build(&mut self, shape: &Shape, plan: Plan) {
        self.steps.clear();
        self.work_bytes = 0;
        let mut builder = Builder::new(self, shape, plan);
        let len = plan.len;
        match plan.pattern {
            Pattern::Collect => builder.collect(),
            Pattern::ExchangeVarying => builder.exchange_varying(),
            Pattern::Sync => builder.sync_all(),
            _ if len == 0 => builder.sync_all(),
            Pattern::Broadcast { root, writes_root } => builder.broadcast(root, writes_root, len),
            Pattern::Concatenate => builder.concatenate(len),
            Pattern::Exchange(strides) => builder.exchange(len, strides),
            Pattern::Reduce => builder.reduce(len),
            Pattern::ReduceScatter => builder.reduce_scatter(len),
            Pattern::Scan { inclusive } => builder.scan(len, inclusive),
        }
        builder.finish();
    }
}
