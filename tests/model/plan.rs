//! The model: turns drafts into valid actions, each with the state that must follow it.

use std::ops::Range;

use symheap::{Memory, SignalOp, Strides};

use crate::generate::{Case, Draft, LONGEST_BYTES, OpDraft};
use crate::interpreter::{Initiator, Op, Step};

/// One PE's memory.
#[derive(Clone, Default)]
pub struct State {
    pub arrays: Vec<Vec<u8>>,
    /// A signal word in the host heap, and one in the device heap.
    pub flags: [u64; 2],
}

pub struct Stage {
    pub action: Action,
    /// By PE.
    pub after: Vec<State>,
}

pub enum Action {
    Allocate { memory: Memory, len: usize, align: usize },
    Resize { array: usize, len: usize },
    Free { array: usize, by_drop: bool },
    Turn { pe: usize, by: Initiator, on_context: bool, turn: Turn },
}

/// What one PE does while the others wait.
pub struct Turn {
    pub steps: Vec<Step>,
    /// The PE's private memory before the steps, and after them.
    pub private: [Vec<u8>; 2],
}

fn is_on_a_word(op: Op) -> bool {
    !op.is_transfer() && op != Op::Signal
}

fn fetches(op: Op) -> bool {
    use Op::*;
    matches!(op, GetValue | Fetch | Swap | CompareSwap | FetchAdd | FetchAnd | FetchOr | FetchXor)
}

/// An operation's use of one PE's bytes.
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
    fn all_of(step: &Step, actor: usize, width: usize) -> Vec<Self> {
        let Step { op, pe, len, .. } = *step;
        let access = |pe, (object, range), writes, delivered, over_on_return| Self {
            pe,
            object,
            range,
            writes,
            delivered,
            over_on_return,
            fenced: false,
        };
        let reads = op.is_get() || op == Op::GetValue;
        let is_blocking = !matches!(op, Op::PutNbi | Op::PutSignalNbi | Op::GetNbi);
        let range = match is_on_a_word(op) {
            true => step.word..step.word + width,
            false => step.remote..step.remote + len,
        };
        let remote = access(pe, (step.array, range), !reads, !reads, fetches(op) || op == Op::Get);
        let local =
            |array| access(actor, (array, step.local..step.local + len), reads, false, is_blocking);
        let flag = || access(pe, (usize::MAX - step.flag, 0..1), true, true, false);
        [Some(remote), step.local_array.map(local), op.is_on_a_signal().then(flag)]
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

/// The weakest of nothing, a fence and a quiet that puts `accesses` after those pending.
fn order(pending: &mut Vec<Access>, accesses: Vec<Access>) -> Option<Op> {
    let any_conflict = |such: fn(&Access, &Access) -> bool| {
        pending
            .iter()
            .any(|old| accesses.iter().any(|new| old.conflicts_with(new) && such(old, new)))
    };
    let needed = if any_conflict(|old, new| !(old.delivered && new.delivered)) {
        pending.clear();
        Some(Op::Quiet)
    } else if any_conflict(|old, _| !old.fenced) {
        pending.iter_mut().for_each(|old| old.fenced = true);
        Some(Op::Fence)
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

fn word(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

struct Model {
    width: usize,
    pes: Vec<State>,
}

impl Model {
    /// An array, the offset of some element of it, and the number of elements from there on.
    fn tail(&self, (array, index): (usize, usize)) -> (usize, usize, usize) {
        let array = array % self.pes[0].arrays.len();
        let len = self.pes[0].arrays[array].len() / self.width;
        let index = index % len.max(1);
        (array, index * self.width, len - index)
    }

    /// A transfer's private memory is still to be chosen.
    fn make_valid(&self, draft: &OpDraft, actor: usize, by: Initiator) -> Step {
        let (pe, (array, remote, room)) = (draft.pe % self.pes.len(), self.tail(draft.remote));
        let op = match draft.op {
            op if is_on_a_word(op) && room == 0 => Op::Put,
            // Bytes have no atomics.
            op if fetches(op) && self.width == 1 => Op::GetValue,
            op if is_on_a_word(op) && self.width == 1 => Op::PutValue,
            op => op,
        };
        let OpDraft { value, flag, signal, .. } = *draft;
        let step = Step { array, flag, value, signal, ..Step::new(op, pe) };
        if !op.is_transfer() {
            return Step { word: if op == Op::Signal { 0 } else { remote }, ..step };
        }
        // The two sides of a transfer may not overlap.
        let local = draft.local.map(|location| self.tail(location));
        let local = local.filter(|local| (pe, array) != (actor, local.0));
        let len = room.min(local.map_or(usize::MAX, |local| local.2)).min(draft.bytes / self.width);
        let strides = (draft.is_strided && by == Initiator::Host).then(|| {
            let [block, remote_gap, local_gap] = [0, 8, 16].map(|at| (value >> at) as usize % 4);
            let (remote, local) = (block + remote_gap, block + local_gap);
            Strides { remote, local, block, blocks: (len / remote.max(local).max(1)).min(20) }
        });
        let step = step.bytes(remote, local.map_or(0, |local| local.1), len * self.width);
        Step { local_array: local.map(|local| local.0), strides, ..step }
    }

    fn transfer(&mut self, step: &Step, actor: usize, private: &mut [u8]) {
        let (width, len) = (self.width, step.len / self.width);
        let whole = Strides { remote: len, local: len, block: len, blocks: 1 };
        let Strides { remote, local, block, blocks } = step.strides.unwrap_or(whole);
        for index in 0..blocks {
            let part = |start: usize, stride: usize| {
                start + index * stride * width..start + (index * stride + block) * width
            };
            let theirs = self.pes[step.pe].arrays[step.array][part(step.remote, remote)].to_vec();
            let ours = match step.local_array {
                Some(array) => &mut self.pes[actor].arrays[array][part(step.local, local)],
                None => &mut private[part(step.local, local)],
            };
            if step.op.is_get() {
                ours.copy_from_slice(&theirs);
            } else {
                let ours = ours.to_vec();
                self.pes[step.pe].arrays[step.array][part(step.remote, remote)]
                    .copy_from_slice(&ours);
            }
        }
    }

    fn update(&mut self, step: &mut Step) {
        let bytes = &mut self.pes[step.pe].arrays[step.array][step.word..][..self.width];
        let old = word(bytes);
        // Half of the compare-swaps fail, by the word's top bit alone.
        step.comparand = old ^ ((step.value & 1) << (8 * self.width - 1));
        let new;
        (new, step.returns) = step.effect(old);
        bytes.copy_from_slice(&new.to_le_bytes()[..self.width]);
    }

    fn turn(&mut self, actor: usize, by: Initiator, drafts: &[OpDraft]) -> Turn {
        let mut valid: Vec<_> =
            drafts.iter().map(|draft| self.make_valid(draft, actor, by)).collect();
        // Each transfer has private memory of its own. The interpreter wants the gets' last.
        let mut before = Vec::new();
        for is_get in [false, true] {
            for step in valid.iter_mut().filter(|step| step.op.is_get() == is_get) {
                if step.op.is_transfer() && step.local_array.is_none() {
                    step.local = before.len();
                    before.extend(noise(step.value, step.len));
                }
            }
        }
        let (mut steps, mut pending, mut after) = (Vec::new(), Vec::new(), before.clone());
        for mut step in valid {
            let ordering = order(&mut pending, Access::all_of(&step, actor, self.width));
            steps.extend(ordering.map(|op| Step::new(op, actor)));
            if step.op.is_transfer() {
                self.transfer(&step, actor, &mut after);
            } else {
                // The threads of a group take turns at the calls that one thread makes.
                step.caller = Some(steps.len());
            }
            if is_on_a_word(step.op) {
                self.update(&mut step);
            }
            if step.op.is_on_a_signal() {
                let flag = &mut self.pes[step.pe].flags[step.flag];
                *flag =
                    step.value.wrapping_add(if step.signal == SignalOp::Add { *flag } else { 0 });
            }
            steps.push(step);
        }
        steps.push(Step::new(Op::Quiet, actor));
        Turn { steps, private: [before, after] }
    }

    fn apply(&mut self, draft: &Draft) -> Option<Action> {
        let (width, arrays) = (self.width, self.pes[0].arrays.len());
        let every = self.pes.iter_mut().map(|state| &mut state.arrays);
        Some(match *draft {
            Draft::Allocate { memory, bytes, align } => {
                every.for_each(|arrays| arrays.push(vec![0; bytes / width * width]));
                Action::Allocate { memory, len: bytes / width, align }
            }
            Draft::Resize { array, bytes } => {
                every.for_each(|all| all[array % arrays].resize(bytes / width * width, 0));
                Action::Resize { array: array % arrays, len: bytes / width }
            }
            Draft::Free { .. } if arrays <= 2 => return None,
            Draft::Free { array, by_drop } => {
                every.for_each(|all| drop(all.remove(array % arrays)));
                Action::Free { array: array % arrays, by_drop }
            }
            Draft::Turn { pe, by, on_context, ref ops } => {
                let pe = pe % self.pes.len();
                Action::Turn { pe, by, on_context, turn: self.turn(pe, by, ops) }
            }
        })
    }
}

/// An array in each heap, full of noise on every PE, and then the case's drafts.
pub fn plan(case: &Case) -> Vec<Stage> {
    let bytes = LONGEST_BYTES;
    let allocate = |memory| Draft::Allocate { memory, bytes, align: 1 };
    let fill = |index: usize| OpDraft {
        op: Op::Put,
        is_strided: false,
        pe: index / 2,
        remote: (index % 2, 0),
        local: None,
        bytes,
        value: index as u64,
        flag: 0,
        signal: SignalOp::Set,
    };
    let fill = Draft::Turn {
        pe: 0,
        by: Initiator::Host,
        on_context: false,
        ops: (0..2 * case.pes).map(fill).collect(),
    };
    let mut model = Model { width: case.width, pes: vec![State::default(); case.pes] };
    let stage = |draft| Some(Stage { action: model.apply(draft)?, after: model.pes.clone() });
    let opening = [allocate(Memory::Host), allocate(Memory::Device), fill];
    opening.iter().chain(&case.drafts).filter_map(stage).collect()
}
