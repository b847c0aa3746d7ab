//! Random calls, and what each should leave in its destination.

use fastrand::Rng;
use symheap::{Memory, Reduction};

use crate::numbers::Modelled;

/// Inputs repeat after so many elements, so that long results cost little to work out. It is a
/// prime, so no misplaced piece of a power of two goes unseen.
const PERIOD: usize = 1021;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Barrier,
    Broadcast,
    Fcollect,
    Alltoall,
    Alltoallv,
    Reduce,
    ReduceScatter,
}
use Kind::*;

pub const KINDS: [Kind; 7] =
    [Barrier, Broadcast, Fcollect, Alltoall, Alltoallv, Reduce, ReduceScatter];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Caller {
    Host,
    Request,
    Stream,
    Kernel,
}

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub kind: Kind,
    pub caller: Caller,
    pub op: Reduction,
    pub root: usize,
    /// The elements that one member has for another; with counts, at most.
    pub count: usize,
    /// Of dest and source.
    pub memory: [Memory; 2],
    /// The elements before dest and before source, past a boundary of 16.
    pub skews: [usize; 2],
    pub in_place: bool,
    /// The world, the world backwards, a row or a column.
    pub team: usize,
    pub seed: u64,
}

impl Call {
    /// Its longer buffer has up to `longest` bytes in a team of `size`.
    pub fn random<T: Modelled>(
        random: &mut Rng,
        callers: &[Caller],
        size: usize,
        longest: usize,
    ) -> Self {
        let kind = KINDS[random.usize(..KINDS.len() + 2).min(Reduce as usize + random.usize(..2))];
        let blocks = if matches!(kind, Broadcast | Reduce) { 1 } else { size };
        // One shot has up to 8 KiB, and 32 KiB from all; from 32 KiB on some data is forwarded.
        let bytes = match random.usize(..6) {
            0 => random.usize(..40),
            1 => random.usize(..2000),
            2 => (32 << 10) / size.max(4) + random.usize(..32) - 16,
            _ => random.usize(longest / 4..longest) / blocks,
        };
        let is_aligned = random.bool();
        let mut memory = || if random.usize(..8) == 0 { Memory::Host } else { Memory::Device };
        Self {
            memory: [memory(), memory()],
            kind,
            caller: callers[random.usize(..callers.len())],
            op: T::OPERATIONS[random.usize(..T::OPERATIONS.len() + 2) % T::OPERATIONS.len()],
            root: random.usize(..size),
            count: bytes / size_of::<T>(),
            skews: [(); 2].map(|()| if is_aligned { 0 } else { random.usize(..5) }),
            in_place: matches!(kind, Broadcast | Reduce) && random.bool(),
            team: random.usize(..8).saturating_sub(4),
            seed: random.u64(..),
        }
    }

    /// Of dest and source.
    pub fn lengths(self, size: usize) -> [usize; 2] {
        let (one, all) = (self.count, size * self.count);
        match self.kind {
            Barrier => [0, 0],
            Fcollect => [all, one],
            Alltoall | Alltoallv => [all, all],
            ReduceScatter => [one, all],
            Broadcast | Reduce => [one, one],
        }
    }

    /// What `from` sends `to` with counts; often nothing.
    pub fn share(self, from: usize, to: usize) -> usize {
        (from + 2 * to + self.count) % 4 * self.count / 3
    }

    fn period<T: Modelled>(self, member: usize) -> Vec<T> {
        let mut random = Rng::with_seed(self.seed ^ member as u64);
        (0..PERIOD).map(|_| T::from_noise(random.u64(..), self.op)).collect()
    }

    pub fn source<T: Modelled>(self, member: usize, size: usize) -> Vec<T> {
        repeated(&self.period(member), 0, self.lengths(size)[1])
    }

    /// The start of dest. Only a call with counts leaves any of it alone.
    pub fn serial<T: Modelled>(self, me: usize, size: usize) -> Vec<T> {
        let (count, periods) =
            (self.count, Vec::from_iter((0..size).map(|it| self.period::<T>(it))));
        let packed = |range: &dyn Fn(usize) -> (usize, usize)| {
            let piece = |from: usize| repeated(&periods[from], range(from).0, range(from).1);
            Vec::from_iter((0..size).map(piece)).concat()
        };
        let reduced = |start| {
            let column =
                |at| T::reduced(&Vec::from_iter(periods.iter().map(|it: &Vec<T>| it[at])), self.op);
            repeated(&Vec::from_iter((0..PERIOD).map(column)), start, count)
        };
        let sent_before = |from| (0..me).map(|to| self.share(from, to)).sum();
        match self.kind {
            Barrier => Vec::new(),
            Broadcast => repeated(&periods[self.root % size], 0, count),
            Fcollect => packed(&|_| (0, count)),
            Alltoall => packed(&|_| (me * count, count)),
            Alltoallv => packed(&|from| (sent_before(from), self.share(from, me))),
            Reduce => reduced(0),
            ReduceScatter => reduced(me * count),
        }
    }
}

fn repeated<T: Copy>(period: &[T], start: usize, len: usize) -> Vec<T> {
    period.repeat(len / PERIOD + 2)[start % PERIOD..][..len].to_vec()
}
