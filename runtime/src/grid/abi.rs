//! Mirrors the layouts of `include/symheap/grid`. Every field is a 64-bit word.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};

/// The unit in which changes are found and data moves.
pub const PAGE: u64 = 256;
/// A piece's result has a bit for each of its pages.
pub const PIECE_PAGES: u64 = 64;
pub const MOST_ARRAYS: usize = 64;
pub const NO_CONFLICT: u64 = u64::MAX;
/// In a merge's result: two members changed different bytes of the element at the offset below it.
pub const MIXED: u64 = 1 << 32;

/// What a kernel does with an array.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// Loads.
    Read,
    /// Stores, and perhaps loads.
    Write,
    /// `atomicAdd` and `atomicSub`.
    Add,
    /// `atomicMin` on signed integers.
    SignedMin,
    /// `atomicMax` on signed integers.
    SignedMax,
    /// `atomicMin` on unsigned integers.
    UnsignedMin,
    /// `atomicMax` on unsigned integers.
    UnsignedMax,
    /// An accumulation that cannot be merged, which a launch refuses.
    Unsupported,
}

impl Use {
    pub(super) fn accumulates(self) -> bool {
        !matches!(self, Self::Read | Self::Write)
    }
}

#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u64)]
#[allow(dead_code, reason = "kernels make these")]
pub enum Fault {
    WrongAtomic = 1,
    FloatAtomic,
    UsedResult,
    StrayRead,
    StrayWrite,
    StrayAtomic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Axis {
    pub size: u64,
    pub tile: u64,
    pub origin: u64,
    pub halo: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Argument {
    pub begin: u64,
    pub bytes: u64,
    pub element: u64,
    pub usage: u64,
    pub wraps: u64,
    pub axes: [Axis; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    pub fault: u64,
    pub argument: u64,
    pub offset: u64,
    pub block: [u64; 3],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LaunchInfo {
    pub report: Report,
    pub count: u64,
    pub arguments: [Argument; MOST_ARRAYS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    pub mine: u64,
    pub snapshot: u64,
    pub theirs: u64,
    pub bytes: u64,
    pub usage: u64,
    pub element: u64,
    pub phase: u64,
    pub result: u64,
}
