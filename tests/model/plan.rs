//! The model: turns wishes into valid steps, each with the state that must follow it.

use std::ops::Range;

use symheap::{Memory, SignalOp, Strides};

use crate::wishes::{Case, Initiator, Kind, LONGEST_BYTES, OpWish, Wish};

/// One PE's memory.
#[derive(Clone, Default)]
pub struct State {
    pub arrays: Vec<Vec<u8>>,
    /// A signal word in the host heap, and one in the device heap.
    pub flags: [u64; 2],
}

pub struct Step {
    pub action: Action,
    /// By PE.
    pub after: Vec<State>,
}

pub enum Action {
    Allocate { memory: Memory, len: usize, align: usize },
    Resize { array: usize, len: usize },
    Free { array: usize, by_drop: bool },
    Turn { pe: usize, by: Initiator, ops: Vec<Op> },
}

/// Positions and lengths are in elements.
#[derive(Clone)]
pub struct Op {
    pub kind: Kind,
    pub pe: usize,
    pub remote: (usize, Range<usize>),
    pub local: Option<(usize, Range<usize>)>,
    pub strides: Strides,
    pub value: u64,
    pub expected: u64,
    pub flag: usize,
    pub signal: SignalOp,
    /// The operation's private buffer, which also takes a fetched value: before it, and after.
    pub buffer: [Vec<u8>; 2],
}

impl Kind {
    fn is_get(self) -> bool {
        matches!(self, Self::Get | Self::GetLater | Self::GetStrided | Self::GetValue)
    }

    fn is_on_a_word(self) -> bool {
        (Self::PutValue as u8..=Self::Xor as u8).contains(&(self as u8))
    }

    fn fetches(self) -> bool {
        (Self::GetValue as u8..=Self::FetchXor as u8).contains(&(self as u8))
    }

    fn signals(self) -> bool {
        matches!(self, Self::PutSignal | Self::PutSignalLater | Self::Signal)
    }

    fn is_blocking(self) -> bool {
        !matches!(self, Self::PutLater | Self::PutSignalLater | Self::GetLater)
    }
}

/// An operation's use of one PE's elements.
struct Access {
    pe: usize,
    /// An array, or a flag counted down from `usize::MAX`.
    object: usize,
    range: Range<usize>,
    writes: bool,
    /// A put, signal or atomic at its target, which a fence orders.
    delivered: bool,
    over_on_return: bool,
    fenced: bool,
}

impl Access {
    fn all_of(op: &Op, actor: usize) -> Vec<Self> {
        let Op { kind, pe, .. } = *op;
        let access = |pe, (object, range), writes, delivered, over_on_return| Self {
            pe,
            object,
            range,
            writes,
            delivered,
            over_on_return,
            fenced: false,
        };
        let over = kind.fetches() || (kind.is_get() && kind.is_blocking());
        let remote = access(pe, op.remote.clone(), !kind.is_get(), !kind.is_get(), over);
        let local = |local| access(actor, local, kind.is_get(), false, kind.is_blocking());
        let flag = || access(pe, (usize::MAX - op.flag, 0..1), true, true, false);
        [Some(remote), op.local.clone().map(local), kind.signals().then(flag)]
            .into_iter()
            .flatten()
            .collect()
    }

    fn conflicts_with(&self, other: &Self) -> bool {
        (self.pe, self.object) == (other.pe, other.object)
            && (self.writes || other.writes)
            && self.range.start.max(other.range.start) < self.range.end.min(other.range.end)
    }
}

/// The weakest of nothing, a fence and a quiet that puts `op` after what is pending.
fn order(pending: &mut Vec<Access>, op: &Op, actor: usize) -> Option<Kind> {
    let accesses = Access::all_of(op, actor);
    let any_conflict = |such: fn(&Access, &Access) -> bool| {
        pending
            .iter()
            .any(|old| accesses.iter().any(|new| old.conflicts_with(new) && such(old, new)))
    };
    let needed = if any_conflict(|old, new| !(old.delivered && new.delivered)) {
        pending.clear();
        Some(Kind::Quiet)
    } else if any_conflict(|old, _| !old.fenced) {
        pending.iter_mut().for_each(|old| old.fenced = true);
        Some(Kind::Fence)
    } else {
        None
    };
    pending.extend(accesses.into_iter().filter(|access| !access.over_on_return));
    needed
}

fn noise(mut seed: u64, len: usize) -> Vec<u8> {
    let next = |_| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 56) as u8
    };
    (0..len).map(next).collect()
}

pub fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

struct Model {
    width: usize,
    pes: Vec<State>,
}

impl Model {
    /// An array, and the rest of it from some index on.
    fn tail(&self, (array, index): (usize, usize)) -> (usize, Range<usize>) {
        let array = array % self.pes[0].arrays.len();
        let len = self.pes[0].arrays[array].len() / self.width;
        (array, index % len.max(1)..len)
    }

    fn bytes(&mut self, pe: usize, array: usize, start: usize, len: usize) -> &mut [u8] {
        &mut self.pes[pe].arrays[array][start * self.width..][..len * self.width]
    }

    fn make_valid(&self, wish: &OpWish, actor: usize, by: Initiator) -> Op {
        let (pe, (array, remote)) = (wish.pe % self.pes.len(), self.tail(wish.remote));
        let on_host = matches!(by, Initiator::Host | Initiator::Context);
        let kind = match wish.kind {
            Kind::PutStrided if !on_host => Kind::Put,
            Kind::GetStrided if !on_host => Kind::Get,
            kind if kind.is_on_a_word() && remote.is_empty() => Kind::Put,
            // Bytes have no atomics.
            kind if kind.fetches() && self.width == 1 => Kind::GetValue,
            kind if kind.is_on_a_word() && self.width == 1 => Kind::PutValue,
            kind => kind,
        };
        // The two sides of a transfer may not overlap.
        let local = wish.local.map(|place| self.tail(place));
        let local = local.filter(|local| !kind.is_on_a_word() && (pe, array) != (actor, local.0));
        let room = remote.len().min(local.as_ref().map_or(usize::MAX, |local| local.1.len()));
        let len = match kind {
            Kind::Signal => 0,
            kind if kind.is_on_a_word() => 1,
            _ => room.min(wish.bytes / self.width),
        };
        let strides = if matches!(kind, Kind::PutStrided | Kind::GetStrided) {
            let [block, remote_gap, local_gap] =
                [0, 8, 16].map(|at| (wish.value >> at) as usize % 4);
            let (remote, local) = (block + remote_gap, block + local_gap);
            Strides { remote, local, block, blocks: (len / remote.max(local).max(1)).min(20) }
        } else {
            Strides { remote: len, local: len, block: len, blocks: 1 }
        };
        let buffer = noise(wish.value, if local.is_some() { 0 } else { len * self.width });
        Op {
            kind,
            pe,
            remote: (array, remote.start..remote.start + len),
            local: local.map(|(array, range)| (array, range.start..range.start + len)),
            strides,
            value: wish.value,
            expected: 0,
            flag: wish.flag,
            signal: wish.signal,
            buffer: [buffer.clone(), buffer],
        }
    }

    fn transfer(&mut self, op: &mut Op, actor: usize) {
        let (Strides { remote, local, block, blocks }, width) = (op.strides, self.width);
        for index in 0..blocks {
            let far = op.remote.1.start + index * remote;
            let mut theirs = self.bytes(op.pe, op.remote.0, far, block).to_vec();
            let ours = match &op.local {
                Some((array, range)) => {
                    self.bytes(actor, *array, range.start + index * local, block)
                }
                None => &mut op.buffer[1][index * local * width..][..block * width],
            };
            if op.kind.is_get() {
                ours.copy_from_slice(&theirs);
            } else {
                theirs.copy_from_slice(ours);
                self.bytes(op.pe, op.remote.0, far, block).copy_from_slice(&theirs);
            }
        }
    }

    fn update(&mut self, op: &mut Op) {
        let bytes = self.bytes(op.pe, op.remote.0, op.remote.1.start, 1);
        let (old, value) = (word(bytes), op.value);
        // Half of the compare-swaps fail, by the word's top bit alone.
        op.expected = old ^ ((value & 1) << (8 * bytes.len() - 1));
        let new = match op.kind {
            Kind::PutValue | Kind::Swap | Kind::Set => value,
            Kind::CompareSwap if op.expected == old => value,
            Kind::Add | Kind::FetchAdd => old.wrapping_add(value),
            Kind::And | Kind::FetchAnd => old & value,
            Kind::Or | Kind::FetchOr => old | value,
            Kind::Xor | Kind::FetchXor => old ^ value,
            _ => old,
        };
        if op.kind.fetches() {
            op.buffer[1].copy_from_slice(bytes);
        }
        bytes.copy_from_slice(&new.to_le_bytes()[..bytes.len()]);
    }

    fn turn(&mut self, actor: usize, by: Initiator, wishes: &[OpWish]) -> Vec<Op> {
        let (mut ops, mut pending) = (Vec::new(), Vec::new());
        for wish in wishes {
            let mut op = self.make_valid(wish, actor, by);
            if let Some(kind) = order(&mut pending, &op, actor) {
                ops.push(Op { kind, buffer: Default::default(), ..op.clone() });
            }
            if op.kind.is_on_a_word() {
                self.update(&mut op)
            } else {
                self.transfer(&mut op, actor)
            }
            if op.kind.signals() {
                let flag = &mut self.pes[op.pe].flags[op.flag];
                *flag = op.value.wrapping_add(if op.signal == SignalOp::Add { *flag } else { 0 });
            }
            ops.push(op);
        }
        ops
    }

    fn grant(&mut self, wish: &Wish) -> Option<Action> {
        let (width, arrays) = (self.width, self.pes[0].arrays.len());
        let every = self.pes.iter_mut().map(|state| &mut state.arrays);
        Some(match *wish {
            Wish::Allocate { memory, bytes, align } => {
                every.for_each(|arrays| arrays.push(vec![0; bytes / width * width]));
                Action::Allocate { memory, len: bytes / width, align }
            }
            Wish::Resize { array, bytes } => {
                every.for_each(|all| all[array % arrays].resize(bytes / width * width, 0));
                Action::Resize { array: array % arrays, len: bytes / width }
            }
            Wish::Free { .. } if arrays <= 2 => return None,
            Wish::Free { array, by_drop } => {
                every.for_each(|all| drop(all.remove(array % arrays)));
                Action::Free { array: array % arrays, by_drop }
            }
            Wish::Turn { pe, by, ref ops } => {
                let pe = pe % self.pes.len();
                Action::Turn { pe, by, ops: self.turn(pe, by, ops) }
            }
        })
    }
}

/// An array in each heap, full of noise on every PE, and then the case's wishes.
pub fn plan(case: &Case) -> Vec<Step> {
    let bytes = LONGEST_BYTES;
    let allocate = |memory| Wish::Allocate { memory, bytes, align: 1 };
    let fill = |index: usize| OpWish {
        kind: Kind::Put,
        pe: index / 2,
        remote: (index % 2, 0),
        local: None,
        bytes,
        value: index as u64,
        flag: 0,
        signal: SignalOp::Set,
    };
    let fill =
        Wish::Turn { pe: 0, by: Initiator::Host, ops: (0..2 * case.pes).map(fill).collect() };
    let mut model = Model { width: case.width, pes: vec![State::default(); case.pes] };
    let step = |wish| Some(Step { action: model.grant(wish)?, after: model.pes.clone() });
    let opening = [allocate(Memory::Host), allocate(Memory::Device), fill];
    opening.iter().chain(&case.wishes).filter_map(step).collect()
}
