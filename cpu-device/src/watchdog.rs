//! Warns of a barrier that part of a block has kept the rest waiting in for long, and of a block
//! that has long done nothing but spin. Neither is known to be hopeless: the host may yet end it.

use std::ffi::{CStr, c_char};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU16, AtomicU32};
use std::time::Duration;

use parking_lot::Mutex;

/// The time between looks. They are counted, so that a pause in a debugger is only one.
pub(crate) const PERIOD: Duration = Duration::from_secs(1);
/// The looks without progress after which a block is warned of.
const LIMIT: u32 = 10;
const MOST_RANGES: usize = 8;

#[derive(Default)]
#[repr(C)]
struct SourceLocation {
    file: AtomicPtr<c_char>,
    line: AtomicU32,
}

/// Begins as `BlockWatchdog` of `executor/watchdog.h`, which says why its accesses are relaxed.
#[repr(C)]
pub(crate) struct BlockWatchdog {
    location: SourceLocation,
    block: [AtomicU32; 3],
    threads: AtomicU32,
    events: AtomicU32,
    arrivals: AtomicU32,
    is_spinning: AtomicU32,
    arrived: [AtomicU16; 1024],
    /// The watchdog's own: the events and arrivals that it last saw, and how often since.
    seen: Mutex<([u32; 2], u32)>,
}

impl Default for BlockWatchdog {
    fn default() -> Self {
        let (location, block, threads, events, arrivals, is_spinning, seen) = Default::default();
        let arrived = std::array::from_fn(|_| AtomicU16::new(0));
        Self { location, block, threads, events, arrivals, is_spinning, arrived, seen }
    }
}

impl BlockWatchdog {
    /// If the limit has just been reached: the barrier's location or else the kernel's name, and what to say of it.
    ///
    /// # Safety
    /// The kernel that the executor runs stays loaded during the call.
    pub unsafe fn look(&self, kernel: &str) -> Option<(String, String)> {
        let now = [&self.events, &self.arrivals].map(|word| word.load(Relaxed));
        let (seen, looks) = &mut *self.seen.lock();
        *looks = if std::mem::replace(seen, now) == now { looks.saturating_add(1) } else { 0 };
        let ([_, arrivals], file) = (now, self.location.file.load(Relaxed));
        if *looks != LIMIT {
            return None;
        }
        let [x, y, z] = self.block.each_ref().map(|index| index.load(Relaxed));
        if arrivals == 0 || file.is_null() {
            let warning = format!(
                "the threads of block ({x}, {y}, {z}) that can run have only spun for {LIMIT} s. \
                 Unless another block, the host or a peer ends that, the kernel will never end"
            );
            return (self.is_spinning.load(Relaxed) != 0).then(|| (kernel.to_owned(), warning));
        }
        // SAFETY: it is a literal in the kernel's code.
        let file = unsafe { CStr::from_ptr(file) }.to_string_lossy();
        let arrived = self.arrived.iter().take(arrivals as usize);
        let arrived: Vec<u32> = arrived.map(|rank| rank.load(Relaxed).into()).collect();
        let absent = (0..self.threads.load(Relaxed)).filter(|rank| !arrived.contains(rank));
        let warning = format!(
            "in {kernel}, {arrivals} threads of block ({x}, {y}, {z}) have waited {LIMIT} s in \
             this __syncthreads() for {}. If those wait for something that comes after it, the \
             kernel will never end",
            name_threads(&absent.collect::<Vec<_>>())
        );
        Some((format!("{file}:{}", self.location.line.load(Relaxed)), warning))
    }
}

fn name_threads(ranks: &[u32]) -> String {
    let runs = ranks.chunk_by(|a, b| a + 1 == *b).enumerate().take(MOST_RANGES + 1);
    let names = runs.map(|(index, run)| match run {
        _ if index == MOST_RANGES => "and more".to_owned(),
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    });
    let noun = if ranks.len() == 1 { "thread" } else { "threads" };
    format!("{noun} {}", names.collect::<Vec<_>>().join(", "))
}
