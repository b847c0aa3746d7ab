//! Operations that a host thread starts.

use anyhow::Result;
use symheap::{Reduction, SignalOp, Slice};

use super::arena::{Arena, Outcome, Work};
use super::operation::{Family, Operation};
use super::samples::timed;

pub fn run(arena: &Arena<'_>, work: Work) -> Result<Outcome> {
    Ok(match work.operation.family() {
        Family::Transfer => transfers(arena, work)?.into(),
        Family::Word => words(arena, work)?,
        _ => collectives(arena, work)?.into(),
    })
}

/// Each loop is a function of its own, as in a program that has only that one.
#[inline(never)]
fn repeat(work: Work, step: impl FnMut(u64) -> symheap::Result<()>) -> symheap::Result<f64> {
    timed(|| (0..work.pace.count).try_for_each(step))
}

/// Non-blocking, since a blocking put would wait once for its source, and the quiet again.
fn transfers(arena: &Arena<'_>, work: Work) -> symheap::Result<f64> {
    let (ranges, signal) = (arena.ranges(work)?, arena.signal.at(0)?);
    let Arena { pe, target, .. } = *arena;
    repeat(work, |round| {
        pe.nonblocking(|scope| {
            ranges.iter().try_for_each(|[to, from]| match work.operation {
                Operation::Put => scope.put(to, from, target),
                Operation::Get => scope.get(to, from, target),
                _ => {
                    let value = work.seed.wrapping_add(round);
                    scope.put_signal(to, from, signal, value, SignalOp::Set, target)
                }
            })
        })
    })
}

/// Puts single values, with no quiet between them.
#[inline(never)]
fn stream(dest: &Slice<'_, u64>, work: Work, pe: usize) -> symheap::Result<()> {
    let (mask, seed) = (work.window as u64 - 1, work.seed);
    for index in (0..work.pace.count).map(|at| at & mask) {
        dest.at(index as usize)?.put(seed.wrapping_add(index), pe)?;
    }
    Ok(())
}

fn words(arena: &Arena<'_>, work: Work) -> symheap::Result<Outcome> {
    let Arena { pe, target, ref dest, .. } = *arena;
    let (word, seed) = (dest.at(0)?, work.seed);
    let mut fetched = 0u64;
    let mut keep = |old| fetched = fetched.wrapping_add(old);
    let issuing = match (work.operation, work.window) {
        (Operation::PutValue, 1) => {
            repeat(work, |_| word.put(seed, target).and_then(|()| pe.quiet()))
        }
        (Operation::PutValue, _) => timed(|| stream(dest, work, target)),
        (Operation::Add, 1) => repeat(work, |_| word.add(1, target).and_then(|()| pe.quiet())),
        (Operation::Add, _) => repeat(work, |_| word.add(1, target)),
        (Operation::FetchAdd, _) => repeat(work, |_| word.fetch_add(1, target).map(&mut keep)),
        _ => repeat(work, |at| {
            let old = seed.wrapping_add(at);
            word.compare_swap(old, old.wrapping_add(1), target).map(&mut keep)
        }),
    }?;
    Ok(Outcome { seconds: issuing + timed(|| pe.quiet())?, fetched })
}

fn collectives(arena: &Arena<'_>, work: Work) -> symheap::Result<f64> {
    let ([to, from], team) = (&arena.buffers(work)?, arena.pe.world());
    repeat(work, |_| match work.operation {
        Operation::Broadcast => team.broadcast(to, from, 0),
        Operation::Reduce => team.reduce(to, from, Reduction::Sum),
        Operation::ReduceScatter => team.reduce_scatter(to, from, Reduction::Sum),
        Operation::Fcollect => team.fcollect(to, from),
        Operation::Alltoall => team.alltoall(to, from),
        _ => team.barrier(),
    })
}
