//! A decoded function: basic blocks of operations, each of which acts on a set of a warp's lanes.

use std::sync::Arc;

use super::run::{Executed, Lanes};

/// One register of all 32 lanes.
pub type Row = [u64; 32];

/// A row in the frame of the running function.
#[derive(Debug, Clone, Copy)]
pub struct Register(pub u32);

impl Register {
    /// Takes results that nothing reads.
    pub const SINK: Self = Self(0);
}

#[derive(Clone)]
pub enum Source {
    Register(Register),
    Constant(Arc<Row>),
}

impl From<Register> for Source {
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl Source {
    #[inline(always)]
    pub fn row<'a>(&'a self, registers: &'a [Row]) -> &'a Row {
        match self {
            Self::Register(register) => &registers[register.0 as usize],
            Self::Constant(row) => row,
        }
    }
}

/// A predicate register, its negation or a constant. A predicate has a bit for each lane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Predicate {
    pub index: u32,
    keep: u32,
    flip: u32,
}

impl Predicate {
    pub const TRUE: Self = Self { index: 0, keep: 0, flip: !0 };
    /// Takes results that nothing reads.
    pub const SINK: Self = Self::register(0);

    pub const fn register(index: u32) -> Self {
        Self { index, keep: !0, flip: 0 }
    }

    pub fn negated(self) -> Self {
        Self { flip: !self.flip, ..self }
    }

    /// The lanes in which it holds.
    #[inline(always)]
    pub fn lanes(self, predicates: &[u32]) -> u32 {
        predicates[self.index as usize] & self.keep ^ self.flip
    }
}

/// Where an instruction came from. A source line is a file's number and a line in that file.
#[derive(Debug, Clone, Copy, Default)]
pub struct Location {
    pub ptx_line: u32,
    pub source: Option<[u32; 2]>,
    /// The outermost call that the source line was inlined into.
    pub inlined_at: Option<[u32; 2]>,
}

pub type Action = Box<dyn Fn(&mut Lanes<'_>, u32) -> Executed + Send + Sync>;

/// An instruction, or one of the steps that it was decoded into.
pub struct Operation {
    pub guard: Predicate,
    /// Is given the active lanes, of which there is at least one.
    pub action: Action,
    pub location: Location,
}

/// Bytes in the local memory of the running function.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    pub offset: u64,
    pub len: u64,
}

pub struct Call {
    /// The function's address.
    pub callee: Source,
    pub arguments: Vec<Slot>,
    pub results: Vec<Slot>,
}

/// What each lane receives from a warp operation.
#[derive(Clone, Copy)]
pub enum Delivery {
    /// The value of the lane that this register names.
    Shuffle(Register),
    /// The set of lanes whose values equal its own.
    Match,
    /// The same for all: a function of the participating lanes and their values.
    Reduce(fn(u32, &Row) -> u64),
}

/// A warp operation, which waits for all the live lanes of its mask.
pub struct Exchange {
    pub members: Source,
    pub value: Source,
    pub delivery: Delivery,
    pub result: Register,
    /// Operations meet only if their opcodes and modifiers are the same.
    pub name: String,
}

/// One of a block's barriers.
pub struct Barrier {
    /// `None` for the cluster's barrier.
    pub number: Option<Source>,
    /// How many threads take part, if not all.
    pub threads: Option<Source>,
    /// `bar.arrive` does not wait for other warps.
    pub waits: bool,
    pub vote: Predicate,
    /// Receives the number of true votes, and above bit 32 that of false ones.
    pub tally: Register,
}

/// How a basic block ends. Lanes go on to the first successor unless stated.
#[derive(Default)]
pub enum Terminator {
    Jump,
    /// Lanes in which the predicate is false go to the second successor.
    Branch(Predicate),
    /// Each lane has the index of its successor.
    Switch(Source),
    Call(Call),
    Exchange(Exchange),
    Barrier(Barrier),
    Return,
    #[default]
    Exit,
}

#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub target: u32,
    /// Of a warp's divergent lanes, those that came by the edge of least rank run first.
    pub rank: u32,
}

#[derive(Default)]
pub struct BasicBlock {
    pub operations: Vec<Operation>,
    /// How many PTX instructions the operations and the terminator stand for.
    pub instructions: u64,
    pub terminator: Terminator,
    pub successors: Vec<Edge>,
    /// That of its last instruction.
    pub location: Location,
    pub rank: u32,
}

#[derive(Default)]
pub struct Function {
    /// The PTX unit whose files its locations number.
    pub unit: usize,
    /// It starts in the first.
    pub blocks: Vec<BasicBlock>,
    pub registers: u32,
    pub predicates: u32,
    pub local_bytes: u64,
    pub local_alignment: u64,
    /// Offsets are into local memory, or for a kernel into the launch's parameters.
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
    /// The functions that it calls by name, and the shared variables that it names.
    pub callees: Vec<usize>,
    pub shared_variables: Vec<usize>,
}

/// The lanes in a set, from the lowest.
#[inline(always)]
pub fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % 32);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// Those of `lanes` for which `test` holds.
#[inline(always)]
pub fn lanes_where(lanes: u32, test: impl Fn(usize) -> bool) -> u32 {
    each_lane(lanes).fold(0, |found, lane| found | u32::from(test(lane)) << lane)
}
