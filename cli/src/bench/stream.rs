//! Operations on a stream. The host queues a window of them, and waits for the stream.

use anyhow::Result;
use symheap::{Reduction, SignalOp, Stream};

use super::arena::{Arena, Outcome, Work};
use super::operation::{Family, Operation};
use super::samples::timed;

pub fn run(stream: &Stream<'_>, arena: &Arena<'_>, work: Work) -> Result<Outcome> {
    let ranges = match work.operation.family() {
        Family::Collective => vec![arena.buffers(work)?],
        _ => arena.ranges(work)?,
    };
    let (signal, team, target) = (arena.signal.at(0)?, &arena.pe.world(), arena.target);
    let window = |round| {
        let value = work.seed.wrapping_add(round);
        ranges.iter().try_for_each(|[to, from]| match work.operation {
            Operation::Put => stream.put(to, from, target),
            Operation::Get => stream.get(to, from, target),
            Operation::PutSignal => {
                stream.put_signal(to, from, signal, value, SignalOp::Set, target)
            }
            Operation::Broadcast => stream.broadcast(team, to, from, 0),
            Operation::Reduce => stream.reduce(team, to, from, Reduction::Sum),
            Operation::ReduceScatter => stream.reduce_scatter(team, to, from, Reduction::Sum),
            Operation::Fcollect => stream.fcollect(team, to, from),
            Operation::Alltoall => stream.alltoall(team, to, from),
            _ => stream.barrier(team),
        })?;
        stream.synchronize()
    };
    Ok(timed(|| (0..work.pace.count).try_for_each(window))?.into())
}
