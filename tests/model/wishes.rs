//! What is drawn at random. Any numbers will do: the plan reduces them to valid ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use symheap::{Memory, SignalOp};

/// More than two of a kernel's bounce cells.
pub const LONGEST_BYTES: usize = 20_000;
pub const MOST_OPS: usize = 12;

#[derive(Debug, Clone)]
pub struct Case {
    pub pes: usize,
    /// Bytes in an element.
    pub width: usize,
    pub wishes: Vec<Wish>,
}

#[derive(Debug, Clone)]
pub enum Wish {
    Allocate { memory: Memory, bytes: usize, align: usize },
    Resize { array: usize, bytes: usize },
    Free { array: usize, by_drop: bool },
    Turn { pe: usize, by: Initiator, ops: Vec<OpWish> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Initiator {
    Host,
    Context,
    Thread,
    Warp,
    Block,
}

/// `tests/cuda/interpreter.cu` has the same numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Put = 0,
    PutLater = 1,
    PutSignal = 2,
    PutSignalLater = 3,
    Get = 4,
    GetLater = 5,
    Signal = 6,
    Fence = 7,
    Quiet = 8,
    PutValue = 9,
    GetValue = 10,
    Fetch = 11,
    Swap = 12,
    CompareSwap = 13,
    FetchAdd = 14,
    FetchAnd = 15,
    FetchOr = 16,
    FetchXor = 17,
    Set = 18,
    Add = 19,
    And = 20,
    Or = 21,
    Xor = 22,
    PutStrided = 23,
    GetStrided = 24,
}

#[derive(Debug, Clone)]
pub struct OpWish {
    pub kind: Kind,
    pub pe: usize,
    /// An array and an index.
    pub remote: (usize, usize),
    /// The same, or private memory.
    pub local: Option<(usize, usize)>,
    pub bytes: usize,
    pub value: u64,
    pub flag: usize,
    pub signal: SignalOp,
}

fn bytes() -> impl Strategy<Value = usize> {
    prop_oneof![0..40usize, 0..600usize, 0..=LONGEST_BYTES]
}

fn op() -> impl Strategy<Value = OpWish> {
    use Kind::*;
    let transfers = select(
        &[Put, PutLater, PutSignal, PutSignalLater, Get, GetLater, PutStrided, GetStrided][..],
    );
    let words = select(&[PutValue, GetValue, Signal][..]);
    let atomics = select(
        &[Fetch, Swap, CompareSwap, FetchAdd, FetchAnd, FetchOr, FetchXor, Set, Add, And, Or, Xor]
            [..],
    );
    // Mostly the first few elements, so that operations meet.
    let place = || (0..4usize, prop_oneof![3 => 0..3usize, 1 => 0..LONGEST_BYTES]);
    let signal = select(&[SignalOp::Set, SignalOp::Add][..]);
    let kind = prop_oneof![3 => transfers, 1 => words, 2 => atomics];
    (
        kind,
        0..6usize,
        place(),
        proptest::option::of(place()),
        bytes(),
        any::<u64>(),
        0..2usize,
        signal,
    )
        .prop_map(|(kind, pe, remote, local, bytes, value, flag, signal)| OpWish {
            kind,
            pe,
            remote,
            local,
            bytes,
            value,
            flag,
            signal,
        })
}

fn wish() -> impl Strategy<Value = Wish> {
    use Initiator::*;
    let memory = select(&[Memory::Host, Memory::Device][..]);
    let by = select(&[Host, Context, Thread, Warp, Block][..]);
    prop_oneof![
        1 => (memory, bytes(), 0..15usize).prop_map(|(memory, bytes, shift)| Wish::Allocate { memory, bytes, align: 1usize << shift }),
        1 => (0..4usize, bytes()).prop_map(|(array, bytes)| Wish::Resize { array, bytes }),
        1 => (0..4usize, any::<bool>()).prop_map(|(array, by_drop)| Wish::Free { array, by_drop }),
        8 => (0..6usize, by, vec(op(), 1..=MOST_OPS)).prop_map(|(pe, by, ops)| Wish::Turn { pe, by, ops }),
    ]
}

pub fn case() -> impl Strategy<Value = Case> {
    (1..=3usize, select(&[1, 4, 8][..]), vec(wish(), 1..24)).prop_map(|(pes, width, wishes)| Case {
        pes,
        width,
        wishes,
    })
}
