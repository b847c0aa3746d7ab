//! What can be timed, who starts it, and in which heap.

use std::fmt;

use clap::ValueEnum;
use symheap::Memory;

/// The kernels know these by the same names and numbers.
#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Operation {
    Put,
    Get,
    PutSignal,
    PutValue,
    FetchAdd,
    CompareSwap,
    Add,
    Barrier,
    Broadcast,
    Reduce,
    ReduceScatter,
    Fcollect,
    Alltoall,
    BesideBulk,
    Copy,
    ReduceBesideCopy,
    Overlap,
    Staged,
    StartUp,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Initiator {
    Host,
    Stream,
    Kernel,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub enum Heap {
    Host,
    Device,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Moves a range between PE 0 and the target.
    Transfer,
    /// Acts on one word of the target's.
    Word,
    Collective,
    /// Has figures of its own.
    Study,
}

use Operation::*;

impl Operation {
    pub fn family(self) -> Family {
        match self {
            Put | Get | PutSignal => Family::Transfer,
            PutValue | FetchAdd | CompareSwap | Add => Family::Word,
            Barrier | Broadcast | Reduce | ReduceScatter | Fcollect | Alltoall => {
                Family::Collective
            }
            BesideBulk | Copy | ReduceBesideCopy | Overlap | Staged | StartUp => Family::Study,
        }
    }

    pub fn is_default(self) -> bool {
        let rare = [CompareSwap, Add, Broadcast, ReduceScatter, Fcollect, Alltoall, Staged];
        !rare.contains(&self) && self != ReduceBesideCopy
    }

    pub fn has_sizes(self) -> bool {
        matches!(self.family(), Family::Transfer | Family::Collective) && self != Barrier
            || self == ReduceBesideCopy
    }

    /// Whether a buffer holds a block for each PE.
    pub fn is_wide(self) -> bool {
        matches!(self, ReduceScatter | Fcollect | Alltoall)
    }

    /// Whether a job times it for this initiator and heap, if its route allows.
    pub fn suits(self, initiator: Initiator, heap: Heap) -> bool {
        match self {
            PutValue | FetchAdd | CompareSwap | Add => initiator != Initiator::Stream,
            BesideBulk => initiator == Initiator::Kernel,
            Copy => (initiator, heap) == (Initiator::Kernel, Heap::Device),
            ReduceBesideCopy => (initiator, heap) == (Initiator::Stream, Heap::Device),
            Overlap => initiator == Initiator::Host,
            Staged => (initiator, heap) == (Initiator::Host, Heap::Device),
            StartUp => false,
            _ => true,
        }
    }

    /// Why a run may have no figure for it.
    pub fn requirement(self) -> &'static str {
        match self {
            PutValue | FetchAdd | CompareSwap | Add => "it needs the host or a kernel",
            BesideBulk => "it needs a kernel whose puts go through the proxy",
            Copy => "it needs a kernel and a mapped peer's device heap",
            ReduceBesideCopy => "it needs a stream, a compiler, and PEs that all map each other",
            Overlap => "it needs the host",
            Staged => "it needs the host, the device heap and a network",
            _ => "no chosen initiator is available",
        }
    }
}

impl From<Heap> for Memory {
    fn from(heap: Heap) -> Self {
        match heap {
            Heap::Host => Self::Host,
            Heap::Device => Self::Device,
        }
    }
}

macro_rules! display_as_typed {
    ($($ty:ty),*) => {$(
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.to_possible_value().expect("none is skipped").get_name())
            }
        }
    )*};
}
display_as_typed!(Operation, Initiator, Heap);
