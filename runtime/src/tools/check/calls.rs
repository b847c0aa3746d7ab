//! The operands of each kind of call that host threads make.

use std::cell::Cell;

use symheap_cuda_device::combine::DataType;
use symheap_cuda_device::stream_operation::{Opcode, StreamOperation};

use super::outstanding::Use;
use super::{Checker, Operand};
use crate::base::op::{CompletionMode, Local, Op, SymmetricAddress};
use crate::collective::{Operation, Span};
use crate::context::paths::Paths;
use crate::segment::Space;
use crate::tools::Origin;
use crate::{Result, Strides};

thread_local! {
    /// This thread's latest put, for a signal that is part of the same call.
    static LAST_PUT: Cell<[Operand; 2]> = Cell::new([Operand::read("", 0, 0); 2]);
}

/// The dest and source of a put to `pe`, or a get from it.
pub(super) fn ends(
    space: &Space,
    puts: bool,
    [(dest, dest_len), (source, source_len)]: [(u64, u64); 2],
    pe: usize,
) -> [Operand; 2] {
    let (dest, source) =
        (Operand::written("dest", dest, dest_len), Operand::read("source", source, source_len));
    if puts { [dest.on(space, pe), source] } else { [dest, source.on(space, pe)] }
}

pub(super) fn transfer_verb(puts: bool) -> &'static str {
    if puts { "put to" } else { "get from" }
}

pub(super) fn signal_word(space: &Space, address: u64, pe: usize) -> Operand {
    Operand::written("the signal word", address, 8).on(space, pe)
}

impl Checker {
    pub fn operation(
        &self,
        space: &Space,
        pe: usize,
        op: Op,
        manner: CompletionMode,
    ) -> Result<()> {
        let remote = space.address_of(op.remote());
        let examine = |verb, operands: &[Operand]| {
            self.examine(space, format_args!("{verb} PE {pe}"), operands)
        };
        match op {
            Op::Put { from, len, .. } => {
                let operands =
                    ends(space, true, [(remote, len), (space.address_of_local(from), len)], pe);
                LAST_PUT.set(operands);
                examine(transfer_verb(true), &operands)
            }
            Op::Get { to, len, .. } => {
                let addresses = [(space.address_of_local(to), len), (remote, len)];
                examine(transfer_verb(false), &ends(space, false, addresses, pe))
            }
            Op::Atomic { atomic, old, .. } => {
                let word = Operand::written("the word", remote, atomic.width as u64).on(space, pe);
                let fetch = Operand::written("fetch", old.addr() as u64, atomic.width as u64);
                examine("atomic on", &[word, fetch])
            }
            Op::Signal { .. } if manner == CompletionMode::SignalOfPut => {
                let [dest, source] = LAST_PUT.get();
                examine("put with signal to", &[dest, source, signal_word(space, remote, pe)])
            }
            Op::Signal { .. } => examine("signal to", &[signal_word(space, remote, pe)]),
        }
    }

    /// One of this PE's words, which a wait or test reads.
    pub fn watched_word(&self, space: &Space, word: SymmetricAddress, len: usize) -> Result<()> {
        let word = Operand::read("the word", space.address_of(word), len as u64);
        self.examine(space, "wait or test", &[word])
    }

    /// A transfer of blocks of elements of `size` bytes, between `[remote, local]`.
    pub fn strided(
        &self,
        space: &Space,
        puts: bool,
        sides: [Local; 2],
        (strides, size): (Strides, usize),
        pe: usize,
    ) -> Result<()> {
        let bytes = |elements: usize| (elements as u64).saturating_mul(size as u64);
        let mut sides = sides.map(|side| (space.address_of_local(side), bytes(strides.block)));
        let mut steps = [strides.remote, strides.local].map(bytes);
        if !puts {
            sides.reverse();
            steps.reverse();
        }
        let operands = spaced(ends(space, puts, sides, pe), strides.blocks as u64, steps);
        self.examine(space, format_args!("strided {} PE {pe}", transfer_verb(puts)), &operands)
    }

    /// A collective of elements of `size` bytes, with the arrays that deprecated ones have besides.
    pub fn collective(
        &self,
        space: &Space,
        operation: Operation<'_>,
        [dest, source]: [Span; 2],
        size: u64,
        others: &[Operand],
    ) -> Result<()> {
        use Operation::{AllToAllStrided, Broadcast, Reduce, Scan};
        let [to, mut from] = [dest, source].map(|it| (space.address_of(it.place), it.len));
        let operands = match operation {
            AllToAllStrided { dest: to_stride, source: from_stride } if dest.len > 0 => {
                let steps = [to_stride, from_stride].map(|it| size.saturating_mul(it as u64));
                let one = ends(space, true, [(to.0, size), (from.0, size)], space.rank);
                spaced(one, (dest.len - size) / steps[0] + 1, steps)
            }
            _ => {
                if matches!(operation, Broadcast { .. } | Reduce(..) | Scan { .. }) && to == from {
                    from.1 = 0;
                }
                ends(space, true, [to, from], space.rank)
            }
        };
        self.examine(space, "collective", &[&operands, others].concat())
    }

    /// What a stream is to do. A collective has been checked as the host's are.
    pub fn order(&self, space: &Space, order: &StreamOperation) -> Result<()> {
        let (pe, size) = (order.pe as usize, u64::from(order.size));
        let signal = signal_word(space, order.word, pe);
        let examine = |verb, operands: &[Operand]| {
            self.examine(space, format_args!("{verb} PE {pe} on a stream"), operands)
        };
        let both = |puts, len| ends(space, puts, [(order.dest, len), (order.source, len)], pe);
        match Opcode::from_code(order.opcode.into()) {
            Some(opcode @ (Opcode::Put | Opcode::Get)) => {
                let [dest, source] = both(opcode == Opcode::Put, order.count);
                examine(transfer_verb(opcode == Opcode::Put), &[dest, source, signal])
            }
            Some(opcode @ (Opcode::PutStrided | Opcode::GetStrided)) => {
                let (puts, steps) =
                    (opcode == Opcode::PutStrided, order.strides.map(|it| it as u64 * size));
                examine(transfer_verb(puts), &spaced(both(puts, size), order.count, steps))
            }
            Some(Opcode::PutValue) => examine(transfer_verb(true), &both(true, size)),
            Some(Opcode::Signal) => examine("signal to", &[signal]),
            Some(Opcode::Wait) => {
                let len = order.count * DataType::ALL[order.number as usize].size();
                let operands = [
                    Operand::written("ivars", order.dest, len),
                    Operand::read("status", order.word, order.count * size_of::<i32>() as u64),
                    Operand::read("cmp_values", order.source, len),
                ];
                self.examine(space, "wait on a stream", &operands)
            }
            _ => Ok(()),
        }
    }

    /// Counts a call that may tell host threads of other PEs. If it returns true,
    /// [`learned`](Self::learned) must follow.
    pub fn learns(&self) -> bool {
        self.sources.note_learning(Origin::Host)
    }

    pub fn learned(&self, paths: &mut Paths) -> Result<()> {
        self.release_announced(paths, Origin::Host)
    }

    /// A team's non-blocking collective of this number uses these buffers.
    pub fn started(&self, space: &Space, team: u64, number: u64, buffers: [Local; 2]) {
        for buffer in buffers {
            self.note_use(space, Use::Collective { team, number }, buffer);
        }
    }

    /// The program knows that a team's collectives have finished, up to this number.
    pub fn finished(&self, id: u64, last: u64) {
        let is_over =
            |it| matches!(it, Use::Collective { team, number } if team == id && number <= last);
        self.outstanding.end(is_over);
    }
}

pub(super) fn spaced([a, b]: [Operand; 2], blocks: u64, steps: [u64; 2]) -> [Operand; 2] {
    [a.repeated(blocks, steps[0]), b.repeated(blocks, steps[1])]
}
