//! Operations that the host queues on a stream.

use anyhow::Result;
use symheap::{Compare, Memory, Reduction, SignalOp};

use crate::selftest::trial::{Trial, same};

/// Each length starts where the last one ended, so most are misaligned.
const LENGTHS: [usize; 6] = [1, 7, 64, 1001, 4096, 70_001];

/// Puts from the device heap, and gets the same bytes back.
pub fn transfers(t: &Trial<'_>) -> Result<()> {
    let (pe, me, total) = (t.pe, t.pe.rank(), LENGTHS.iter().sum());
    let stream = pe.device()?.stream()?;
    let source = t.filled(Memory::Device, &t.bytes(me, 0, total))?;
    let inbox = t.filled(t.memory, &t.bytes(me, 1, total + 1))?;
    let sink = t.filled(Memory::Device, &t.bytes(me, 2, total))?;
    pe.barrier()?;
    let mut start = 0;
    for len in LENGTHS {
        let (part, there) = (start..start + len, inbox.slice(start..start + len)?);
        stream.put(&there, &source.slice(part.clone())?, t.next())?;
        stream.quiet()?;
        stream.get(&sink.slice(part)?, &there, t.next())?;
        start += len;
    }
    stream.synchronize()?;
    same("what was got", &sink.to_vec(me)?, &t.bytes(me, 0, total))?;
    pe.barrier()?;
    let expected = [&t.bytes(t.previous(), 0, total)[..], &t.bytes(me, 1, total + 1)[total..]];
    same("what was put", &inbox.to_vec(me)?, &expected.concat())
}

/// Each PE's stream waits for its predecessor's data, and passes that on.
pub fn signals(t: &Trial<'_>) -> Result<()> {
    const LEN: usize = 5000;
    let (pe, me) = (t.pe, t.pe.rank());
    let stream = pe.device()?.stream()?;
    let source = t.filled(Memory::Device, &t.bytes(me, 0, LEN))?;
    let forwarded = t.filled(Memory::Device, &t.bytes(me, 1, LEN))?;
    let inbox = t.filled(t.memory, &t.bytes(me, 2, LEN))?;
    let (first, second) = (t.filled(Memory::Device, &[5u64])?, t.filled(t.memory, &[5u64])?);
    pe.barrier()?;
    stream.put_signal(&forwarded, &source, first.at(0)?, 1, SignalOp::Set, t.next())?;
    stream.wait_until(first.at(0)?, Compare::Eq, 1)?;
    stream.put_signal(&inbox, &forwarded, second.at(0)?, 2, SignalOp::Add, t.next())?;
    second.at(0)?.wait_until(Compare::Eq, 7)?;
    let origin = (t.previous() + pe.size() - 1) % pe.size();
    same("the forwarded data", &inbox.to_vec(me)?, &t.bytes(origin, 0, LEN))?;
    stream.synchronize()?;
    Ok(pe.barrier()?)
}

/// Each collective takes what the one before it gave, with no wait on the host between them.
pub fn collectives(t: &Trial<'_>) -> Result<()> {
    const LEN: usize = 300;
    let (pe, world, me, size) = (t.pe, t.pe.world(), t.pe.rank(), t.pe.size());
    let stream = pe.device()?.stream()?;
    let words = |owner| (0..LEN as u64).map(move |index| (t.bits(owner, 0) >> 32) + index);
    let own = t.filled(t.memory, &words(me).collect::<Vec<_>>())?;
    let (all, swapped) = (pe.alloc(t.memory, size * LEN)?, pe.alloc(t.memory, size * LEN)?);
    let (share, sum) = (pe.alloc(t.memory, LEN)?, pe.alloc(t.memory, LEN)?);
    pe.barrier()?;
    stream.fcollect(&world, &all, &own)?;
    // Every block of `swapped` is this PE's own words again.
    stream.alltoall(&world, &swapped, &all)?;
    stream.reduce_scatter(&world, &share, &swapped, Reduction::Max)?;
    stream.reduce(&world, &sum, &share, Reduction::Sum)?;
    stream.broadcast(&world, &share, &own, size - 1)?;
    stream.barrier(&world)?;
    stream.synchronize()?;
    let greatest = (0..size).max_by_key(|&owner| words(owner).next()).unwrap_or(me);
    same("the gathered words", &all.to_vec(me)?, &(0..size).flat_map(words).collect::<Vec<_>>())?;
    same("the swapped words", &swapped.to_vec(me)?, &words(me).collect::<Vec<_>>().repeat(size))?;
    let sums: Vec<_> = words(greatest).map(|word| word * size as u64).collect();
    same("the sum", &sum.to_vec(me)?, &sums)?;
    same("the broadcast", &share.to_vec(me)?, &words(size - 1).collect::<Vec<_>>())
}
