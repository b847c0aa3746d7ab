//! What is drawn at random. Any numbers will do: the plan reduces them to valid ones.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use symheap::{Memory, SignalOp};

use crate::interpreter::{Initiator, Op};

/// More than two of a kernel's bounce buffers.
pub const LONGEST_BYTES: usize = 20_000;
pub const MOST_OPS: usize = 12;

#[derive(Debug, Clone)]
pub struct Case {
    pub pes: usize,
    /// Bytes in an element.
    pub width: usize,
    pub drafts: Vec<Draft>,
}

#[derive(Debug, Clone)]
pub enum Draft {
    Allocate { memory: Memory, bytes: usize, align: usize },
    Resize { array: usize, bytes: usize },
    Free { array: usize, by_drop: bool },
    Turn { pe: usize, by: Initiator, on_context: bool, ops: Vec<OpDraft> },
}

#[derive(Debug, Clone)]
pub struct OpDraft {
    pub op: Op,
    pub is_strided: bool,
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

fn op() -> impl Strategy<Value = OpDraft> {
    use Op::*;
    let transfers = select(&[Put, PutNbi, PutSignal, PutSignalNbi, Get, GetNbi][..]);
    let strided = select(&[Put, Get][..]).prop_map(|op| (op, true));
    let plain = |op| (op, false);
    let words = select(&[PutValue, GetValue, Signal][..]);
    let atomics = select(
        &[Fetch, Swap, CompareSwap, FetchAdd, FetchAnd, FetchOr, FetchXor, Set, Add, And, Or, Xor]
            [..],
    );
    // Mostly the first few elements, so that operations conflict.
    let location = || (0..4usize, prop_oneof![3 => 0..3usize, 1 => 0..LONGEST_BYTES]);
    let signal = select(&[SignalOp::Set, SignalOp::Add][..]);
    let op = prop_oneof![
        9 => transfers.prop_map(plain),
        3 => strided,
        4 => words.prop_map(plain),
        8 => atomics.prop_map(plain),
    ];
    (
        op,
        0..6usize,
        location(),
        proptest::option::of(location()),
        bytes(),
        any::<u64>(),
        0..2usize,
        signal,
    )
        .prop_map(|((op, is_strided), pe, remote, local, bytes, value, flag, signal)| {
            OpDraft { op, is_strided, pe, remote, local, bytes, value, flag, signal }
        })
}

fn draft() -> impl Strategy<Value = Draft> {
    use Initiator::*;
    let memory = select(&[Memory::Host, Memory::Device][..]);
    let by =
        select(&[(Host, false), (Host, true), (Thread, false), (Warp, false), (Block, false)][..]);
    prop_oneof![
        1 => (memory, bytes(), 0..15usize).prop_map(|(memory, bytes, shift)| Draft::Allocate { memory, bytes, align: 1usize << shift }),
        1 => (0..4usize, bytes()).prop_map(|(array, bytes)| Draft::Resize { array, bytes }),
        1 => (0..4usize, any::<bool>()).prop_map(|(array, by_drop)| Draft::Free { array, by_drop }),
        8 => (0..6usize, by, vec(op(), 1..=MOST_OPS)).prop_map(|(pe, (by, on_context), ops)| Draft::Turn { pe, by, on_context, ops }),
    ]
}

pub fn case() -> impl Strategy<Value = Case> {
    (1..=3usize, select(&[1, 4, 8][..]), vec(draft(), 1..24))
        .prop_map(|(pes, width, drafts)| Case { pes, width, drafts })
}
