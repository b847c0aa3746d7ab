//! One operation of a script, and the types of word that it may act on.

use bytemuck::Pod;
use symheap::{Compare, Element, SignalOp, Strides};

use super::host;

macro_rules! operations {
    ($($name:ident),*) => {
        /// Each is the call of that name. Those that end in `Signal` act on a signal word.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Op { $($name),* }

        /// The same enum for `kernel.cu`.
        pub const OP_IN_CPP: &str = concat!("enum class Op : unsigned {", stringify!($($name),*), "};");
    };
}

operations! {
    Put, PutNbi, Get, GetNbi, PutSignal, PutSignalNbi, Signal, WaitSignal, Fence, Quiet, Barrier,
    Sync,
    PutValue, GetValue, Fetch, Set, Swap, Wait, Test,
    CompareSwap, Add, FetchAdd, And, FetchAnd, Or, FetchOr, Xor, FetchXor
}

impl Op {
    pub fn is_get(self) -> bool {
        matches!(self, Self::Get | Self::GetNbi)
    }

    pub fn is_transfer(self) -> bool {
        self.is_get()
            || matches!(self, Self::Put | Self::PutNbi | Self::PutSignal | Self::PutSignalNbi)
    }

    pub fn is_on_a_signal(self) -> bool {
        matches!(self, Self::PutSignal | Self::PutSignalNbi | Self::Signal | Self::WaitSignal)
    }
}

/// One call. Offsets and lengths are in bytes, and values are bit patterns.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub op: Op,
    pub pe: usize,
    /// Which of the script's data or words it acts on, and which of its signals.
    pub array: usize,
    pub flag: usize,
    /// Which of the data holds a transfer's local side. `None` is private memory.
    pub local_array: Option<usize>,
    /// Where each side of a transfer starts, and how much it spans.
    pub remote: usize,
    pub local: usize,
    pub len: usize,
    /// Makes a blocking put or get strided.
    pub strides: Option<Strides>,
    /// The thread that makes a call which has no group form, modulo the group's size. The group then
    /// synchronises. With `None` its first thread does, and the others go on.
    pub caller: Option<usize>,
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
            array: 0,
            flag: 0,
            local_array: None,
            strides: None,
            caller: None,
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

    /// What the step must leave in the low bits of a word that held `old`, and what it must return.
    pub fn effect(&self, old: u64) -> (u64, u64) {
        use Op::*;
        let new = match self.op {
            PutValue | Set | Swap => self.value,
            CompareSwap if old == self.comparand => self.value,
            Add | FetchAdd => old.wrapping_add(self.value),
            And | FetchAnd => old & self.value,
            Or | FetchOr => old | self.value,
            Xor | FetchXor => old ^ self.value,
            _ => old,
        };
        (new, if matches!(self.op, PutValue | Set | Add | And | Or | Xor) { 0 } else { old })
    }
}

/// The type of a script's words.
pub trait Word: Pod + Default {
    /// Its case in `with_type` of `kernel.cu`.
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
