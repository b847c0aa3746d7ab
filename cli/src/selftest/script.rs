//! A list of operations that any initiator can carry out, so that each case is written once.

use bytemuck::Pod;
use symheap::{Compare, Element, SignalOp};

use super::host;

macro_rules! operations {
    ($($name:ident),*) => {
        /// Each is the call of that name. Those that end in `Signal` act on a signal word.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Op { $($name),* }

        /// The same enum for `kernels.cu`.
        pub const OP_IN_CPP: &str = concat!("enum class Op : unsigned {", stringify!($($name),*), "};");
    };
}

operations! {
    Put, PutNbi, Get, GetNbi, PutSignal, PutSignalNbi, Signal, WaitSignal, Fence, Quiet, Barrier,
    Sync,
    PutValue, GetValue, Fetch, Set, Swap, Wait, Test,
    CompareSwap, Add, FetchAdd, And, FetchAnd, Or, FetchOr, Xor, FetchXor
}

/// One call. Offsets are in bytes, and values are bit patterns.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub op: Op,
    pub pe: usize,
    /// Where in the data, where in the source or sink, and how much.
    pub remote: usize,
    pub local: usize,
    pub len: usize,
    /// Where in the words or signals.
    pub word: usize,
    pub value: u64,
    /// What a compare-swap compares with.
    pub comparand: u64,
    pub compare: Compare,
    pub signal: SignalOp,
    /// What the call must return: its value, or 0.
    pub returns: u64,
}

impl Step {
    pub fn new(op: Op, pe: usize) -> Self {
        Self {
            op,
            pe,
            remote: 0,
            local: 0,
            len: 0,
            word: 0,
            value: 0,
            comparand: 0,
            compare: Compare::Eq,
            signal: SignalOp::Set,
            returns: 0,
        }
    }

    pub fn bytes(self, remote: usize, local: usize, len: usize) -> Self {
        Self { remote, local, len, ..self }
    }

    pub fn word<T: Word>(self, index: usize, value: T) -> Self {
        Self { word: index * size_of::<T>(), value: value.bits(), ..self }
    }

    pub fn returning<T: Word>(self, value: T) -> Self {
        Self { returns: value.bits(), ..self }
    }
}

/// The type of a script's words.
pub trait Word: Pod + Default {
    /// Its place in `with_type` of `kernels.cu`.
    const CODE: u32;

    /// Carries out a step on one word from the host.
    fn apply(word: Element<'_, Self>, step: &Step) -> symheap::Result<u64>;

    fn bits(self) -> u64 {
        let mut bytes = [0; 8];
        bytes[..size_of::<Self>()].copy_from_slice(bytemuck::bytes_of(&self));
        u64::from_le_bytes(bytes)
    }

    /// From the low bits.
    fn of(bits: u64) -> Self {
        bytemuck::pod_read_unaligned(&bits.to_le_bytes()[..size_of::<Self>()])
    }
}

macro_rules! words {
    ($($ty:ty = $code:literal $apply:ident),*) => {$(
        impl Word for $ty {
            const CODE: u32 = $code;

            fn apply(word: Element<'_, Self>, step: &Step) -> symheap::Result<u64> {
                host::$apply(word, step)
            }
        }
    )*};
}

words! {
    u8 = 0 on_value, u16 = 1 on_value, f32 = 2 on_atomic, f64 = 3 on_atomic,
    u32 = 4 on_integer, i32 = 5 on_integer, u64 = 6 on_integer, i64 = 7 on_integer
}
