//! What only kernels have: the cost of a request, a shared proxy, and a put by a whole grid.

use anyhow::Result;
use symheap::LaunchConfig;

use crate::bench::arena::{Arena, Work, expect};
use crate::bench::figures::{Figures, Measure, named};
use crate::bench::kernel::Kernels;
use crate::bench::operation::Operation;
use crate::bench::samples::{Pace, Summary, Timing, timed};

const ISSUE: [Measure; 1] = [Measure::new("issue_ns", "Issuing one, ns")];
const BESIDE_BULK: [Measure; 6] = [
    Measure::new("read_alone_us", "8-byte put, until it reads back, µs"),
    Measure::new("read_beside_bulk_us", "While another block streams puts, µs"),
    Measure::new("slowdown", "Slowdown, times"),
    Measure::new("bulk_megabytes_per_second", "That stream, MB/s"),
    Measure::new("quiet_alone_us", "8-byte put + quiet, µs"),
    Measure::new("quiet_beside_bulk_us", "Beside the stream, which it completes, µs"),
];
const COPY: [Measure; 3] = [
    Measure::new("put_megabytes_per_second", "Block puts by a grid, MB/s"),
    Measure::new("copy_megabytes_per_second", "A plain copy kernel, MB/s"),
    Measure::new("percent_of_copy", "Puts against the copy, %"),
];

/// What each block of a grid moves: 64 KiB.
pub const BLOCK_WORDS: usize = 8 << 10;

pub struct Study<'a> {
    pub kernels: &'a Kernels<'a>,
    pub arena: &'a Arena<'a>,
    pub timing: Timing,
}

impl Study<'_> {
    /// Of single values, which go round `window` words.
    pub fn issue(&self, window: usize) -> Result<Figures> {
        let Self { kernels, arena, timing } = *self;
        let run = |pace: Pace| {
            let (work, mut issuing) = (arena.work(Operation::PutValue, 1, window, pace), 0);
            let seconds = arena.checked(work, || {
                let whole;
                [whole, issuing, _] =
                    kernels.results_of("issue", LaunchConfig::new(1, 1), arena, work)?;
                Ok((whole as f64 / 1e9).into())
            })?;
            Ok((seconds, [issuing as f64 / pace.count as f64]))
        };
        Ok(named(ISSUE, timing.sample(run)?))
    }

    /// The stream is of `window` puts of `words` at a time.
    pub fn beside_bulk(&self, words: usize, window: usize) -> Result<Figures> {
        let [alone, beside, slowdown, bulk] = self.small_puts("read_beside_bulk", words, window)?;
        let [quiet_alone, quiet_beside, ..] =
            self.small_puts("quiet_beside_bulk", words, window)?;
        Ok(named(BESIDE_BULK, [alone, beside, slowdown, bulk, quiet_alone, quiet_beside]))
    }

    /// Their microseconds alone and beside the stream, the ratio, and the stream's MB/s.
    fn small_puts(&self, kernel: &str, words: usize, window: usize) -> Result<[Summary; 4]> {
        let Self { kernels, arena, timing } = *self;
        let run = |blocks, work: Work| {
            let shape = kernels.blocks(blocks).cooperative();
            let results = kernels.results_of(kernel, shape, arena, work)?;
            let last = work.seed.wrapping_add(work.pace.count - 1);
            expect("the small put", arena.signal.at(0)?.get(arena.target)?, last)?;
            anyhow::Ok(results.map(|it| it as f64))
        };
        // Each has its own count, for one may be thousands of times as slow.
        let [alone] = timing.sample(|pace| {
            let [nanoseconds, ..] = run(1, arena.work(Operation::Put, words, window, pace))?;
            Ok((nanoseconds / 1e9, [nanoseconds / 1e3 / pace.count as f64]))
        })?;
        let [beside, slowdown, bulk] = timing.sample(|pace| {
            let (work, mut bulk) = (arena.work(Operation::Put, words, window, pace), 0.0);
            let seconds = arena.checked(work, || {
                let [nanoseconds, windows, streaming] = run(2, work)?;
                bulk = 1e3 * windows * (8 * words * window) as f64 / streaming;
                Ok((nanoseconds / 1e9).into())
            })?;
            let each = 1e6 * seconds / pace.count as f64;
            Ok((seconds, [each, each / alone.median, bulk]))
        })?;
        Ok([alone, beside, slowdown, bulk])
    }

    /// The target's dest is mapped.
    pub fn copy(&self, words: usize) -> Result<Figures> {
        let Self { kernels, arena, timing } = *self;
        let shape = kernels.blocks(words.div_ceil(BLOCK_WORDS) as u32);
        let seconds_of = |kernel: &str, pace: Pace| {
            let work = arena.work(Operation::Put, words, 1, pace);
            let shared_out = Work { window: BLOCK_WORDS, ..work };
            let launches = || {
                (0..pace.count)
                    .try_for_each(|_| kernels.launch(kernel, shape, arena, shared_out))?;
                anyhow::Ok(arena.pe.device()?.synchronize()?)
            };
            arena.checked(work, || Ok(timed(launches)?.into()))
        };
        let run = |pace: Pace| {
            let put = seconds_of("grid_put", pace)?;
            let copy = seconds_of("plain_copy", pace)?;
            let megabytes = (8 * words) as f64 * pace.count as f64 / 1e6;
            Ok((put, [megabytes / put, megabytes / copy, 100.0 * copy / put]))
        };
        Ok(named(COPY, timing.sample(run)?))
    }
}
