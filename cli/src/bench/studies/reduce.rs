//! A sum on a stream, beside a copy that reads and writes as many bytes.

use anyhow::Result;
use symheap::Stream;

use crate::bench::arena::{Arena, Work};
use crate::bench::figures::{Figures, Measure, named};
use crate::bench::kernel::Kernels;
use crate::bench::operation::Operation;
use crate::bench::samples::{Pace, Timing, timed};
use crate::bench::studies::kernels::BLOCK_WORDS;

const MEASURES: [Measure; 3] = [
    Measure::new("reduce_us", "A sum on a stream, µs"),
    Measure::new("copy_us", "Every PE's copy kernel to the next, µs"),
    Measure::new("percent_of_copy", "The sum against the copy, %"),
];

/// Collective. All PEs map each other. In a sum each reads and writes its buffer's length in all.
pub fn measure(
    (stream, kernels): (&Stream<'_>, &Kernels<'_>),
    arena: &Arena<'_>,
    words: usize,
    timing: Timing,
) -> Result<Figures> {
    let (pe, shape) = (arena.pe, kernels.blocks(words.div_ceil(BLOCK_WORDS) as u32));
    let run = |pace: Pace| {
        let work = arena.work(Operation::Reduce, words, 1, pace);
        let [dest, source] = arena.buffers(work)?;
        let sums = || {
            let sum = |_| stream.reduce(&pe.world(), &dest, &source, symheap::Reduction::Sum);
            (0..pace.count).try_for_each(sum).and_then(|()| stream.synchronize())
        };
        let reduce = arena.checked(work, || Ok(timed(sums)?.into()))?;

        let work = Work { window: BLOCK_WORDS, ..arena.work(Operation::Put, words, 1, pace) };
        let (own, next) = (pe.rank(), (pe.rank() + 1) % pe.size());
        arena.fill(work, words, own)?;
        pe.barrier()?;
        let seconds = timed(|| {
            (0..pace.count)
                .try_for_each(|_| kernels.launch_to(next, "plain_copy", shape, arena, work))?;
            anyhow::Ok(pe.device()?.synchronize()?)
        })?;
        crate::bench::arena::check(&dest, next, |index| work.word(own, index))?;
        let copy = arena.most((seconds * 1e9) as u64)? as f64 / 1e9;
        let each = |seconds: f64| 1e6 * seconds / pace.count as f64;
        Ok((reduce, [each(reduce), each(copy), 100.0 * copy / reduce]))
    };
    Ok(named(MEASURES, timing.sample(run)?))
}
