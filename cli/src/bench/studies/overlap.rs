//! How much of a non-blocking sum is hidden behind other work.
//!
//! That work lasts several times as long as the blocking sum. It either sleeps, as a host thread
//! does that waits for its GPU, which leaves the progress thread a core; or it computes, which does
//! so only if each PE has two. Hidden is the share of the blocking time that the caller loses
//! neither to the two calls nor to slower work.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use symheap::Reduction;

use crate::bench::arena::Arena;
use crate::bench::figures::{Figures, Measure, named};
use crate::bench::host;
use crate::bench::operation::Operation;
use crate::bench::samples::{Pace, Timing};

const MEASURES: [Measure; 7] = [
    Measure::new("blocking_us", "A blocking sum, µs"),
    Measure::new("sleeping_start_us", "The caller sleeps: start, µs"),
    Measure::new("sleeping_wait_us", "The caller sleeps: wait, µs"),
    Measure::new("sleeping_hidden_percent", "The caller sleeps: hidden, %"),
    Measure::new("computing_start_us", "The caller computes: start, µs"),
    Measure::new("computing_wait_us", "The caller computes: wait, µs"),
    Measure::new("computing_hidden_percent", "The caller computes: hidden, %"),
];

/// Collective.
pub fn measure(arena: &Arena<'_>, words: usize, timing: Timing) -> Result<Figures> {
    let [blocking] = timing.sample(|pace| {
        let work = arena.work(Operation::Reduce, words, 1, pace);
        let seconds = arena.checked(work, || host::run(arena, work))?;
        Ok((seconds, [1e6 * seconds / pace.count as f64]))
    })?;
    let length = Duration::from_secs_f64(4e-6 * blocking.median).max(Duration::from_millis(1));

    // `other` returns the seconds that the sum has cost it.
    let beside = |other: &dyn Fn() -> f64| {
        timing.sample(|pace: Pace| {
            let work = arena.work(Operation::Reduce, words, 1, pace);
            let ([to, from], team) = (&arena.buffers(work)?, arena.pe.world());
            let (mut start, mut lost, mut wait) = (0.0, 0.0, 0.0);
            let seconds = arena.checked(work, || {
                let first = Instant::now();
                for _ in 0..pace.count {
                    team.sync()?;
                    let before = Instant::now();
                    let request = team.start_reduce(to, from, Reduction::Sum)?;
                    start += before.elapsed().as_secs_f64();
                    lost += other();
                    let before = Instant::now();
                    request.wait()?;
                    wait += before.elapsed().as_secs_f64();
                }
                Ok(first.elapsed().as_secs_f64().into())
            })?;
            let [start, lost, wait] = [start, lost, wait].map(|it| 1e6 * it / pace.count as f64);
            let hidden = (1.0 - (start + lost + wait) / blocking.median).max(0.0);
            Ok((seconds, [start, wait, 100.0 * hidden]))
        })
    };
    let [a, b, c] = beside(&|| {
        std::thread::sleep(length);
        0.0
    })?;
    let [d, e, f] = beside(&|| compute(length))?;
    Ok(named(MEASURES, [blocking, a, b, c, d, e, f]))
}

/// Computes for `length` of this thread's processor time. Returns the seconds that it went without.
fn compute(length: Duration) -> f64 {
    let used = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: it writes only `time`.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    };
    let (start, before, mut value) = (Instant::now(), used(), 1.0);
    while used() - before < length {
        (0..2000).for_each(|_| value = black_box(value * 0.5 + 1.0));
    }
    start.elapsed().saturating_sub(used() - before).as_secs_f64()
}
