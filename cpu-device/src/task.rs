//! A launch, a copy or a host function, in parts that workers claim.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};
use std::sync::{Arc, OnceLock};

use crate::executor::{Executor, Launch, call_owner};
use crate::grid::{Grid, LaunchState};
use crate::module::Body;
use crate::ptx;
use symheap_cuda_device::{DevicePtr, Error, KernelFailure, Priority};

/// A copy between addresses that stay valid until it is done.
pub(crate) struct Transfer {
    pub to: u64,
    pub from: u64,
    pub len: usize,
}

impl Transfer {
    /// # Safety
    /// Both ranges are valid, and do not overlap.
    pub unsafe fn run(&self) {
        let Self { to, from, len } = *self;
        // Pairs with the acquire of a kernel that polls what is copied: it sees earlier copies.
        fence(Release);
        // SAFETY: the caller vouches for the ranges.
        unsafe { symheap_cuda_device::copy::copy_whole_on_both_sides(to as _, from as _, len) };
        // Pairs with the release of a kernel whose flag was copied: later copies see its data.
        fence(Acquire);
    }
}

/// Stores the low `size` bytes of `value`, 4 or 8.
///
/// # Safety
/// The word is valid and aligned.
pub(crate) unsafe fn write_word(word: DevicePtr, size: u8, value: u64) {
    // SAFETY: the caller's promise. Release: pairs with the acquire of whoever waits on the word.
    unsafe {
        match size {
            4 => AtomicU32::from_ptr(word.0 as _).store(value as u32, Release),
            _ => AtomicU64::from_ptr(word.0 as _).store(value, Release),
        }
    }
}

pub(crate) enum Work {
    Transfer(Transfer),
    Host(Arc<dyn Fn() + Send + Sync>),
    Grid(Grid),
}

pub(crate) struct Task {
    work: Work,
    pub priority: Priority,
    pub needs_multiprocessor: bool,
    /// Parts claimed so far; it may run past their number. Relaxed, as it guards no data.
    claimed: AtomicU64,
    failure: OnceLock<Error>,
    state: LaunchState,
}

impl Task {
    /// # Safety
    /// The work is sound to do at any time from when the task is submitted until it is dropped.
    pub unsafe fn new(work: Work, priority: Priority, needs_multiprocessor: bool) -> Self {
        // Relaxed: it guards no data.
        static TASKS: AtomicU64 = AtomicU64::new(1);
        let state = LaunchState { number: TASKS.fetch_add(1, Relaxed), ..LaunchState::default() };
        let (claimed, failure) = Default::default();
        let is_exempt = matches!(&work, Work::Grid(grid) if !grid.kernel.needs_multiprocessor);
        let needs_multiprocessor = needs_multiprocessor && !is_exempt;
        Self { work, priority, needs_multiprocessor, claimed, failure, state }
    }

    pub fn grid(&self) -> Option<&Grid> {
        if let Work::Grid(grid) = &self.work { Some(grid) } else { None }
    }

    pub fn parts(&self) -> u64 {
        self.grid().map_or(1, |grid| grid.blocks)
    }

    pub fn is_native(&self) -> bool {
        self.grid().is_some_and(|grid| matches!(grid.kernel.body, Body::Native { .. }))
    }

    pub fn cooperative(&self) -> bool {
        self.grid().is_some_and(|grid| grid.config.cooperative)
    }

    pub fn unclaimed(&self) -> u64 {
        if self.state.failed.load(Relaxed) {
            return 0;
        }
        self.parts().saturating_sub(self.claimed.load(Relaxed))
    }

    fn claim(&self, count: u64) -> Range<u64> {
        let first = self.claimed.fetch_add(count, Relaxed);
        first..self.parts().min(first + count)
    }

    /// How many blocks to claim. Claims of many small ones would contend, but the first go singly,
    /// since they may count on being `resident` together.
    fn batch(&self, resident: u64) -> u64 {
        if self.claimed.load(Relaxed) < resident {
            return 1;
        }
        (self.parts() / (resident * 4)).clamp(1, 64)
    }

    /// Does parts until none is left or it is time to `give_way`.
    pub fn work(&self, executor: &mut Executor, stalled: &dyn Fn(), give_way: impl Fn() -> bool) {
        match &self.work {
            Work::Transfer(transfer) => {
                // SAFETY: promised to `new`.
                self.claim(1).for_each(|_| unsafe { transfer.run() });
            }
            Work::Host(function) => {
                executor.rest();
                self.claim(1).for_each(|_| function());
            }
            Work::Grid(grid) => match &grid.kernel.body {
                Body::Native { run, .. } => {
                    let launch = Launch {
                        run: *run,
                        arguments: grid.arguments.as_ptr(),
                        grid_size: grid.config.grid,
                        block_size: grid.config.block,
                        failed: &self.state.failed,
                        stalled: call_owner,
                        owner: &stalled,
                        grid_arrivals: grid.config.cooperative.then_some(&self.state.arrivals),
                        shared_bytes: grid.config.shared_bytes,
                    };
                    // SAFETY: `Grid` checked the shape, and the rest was promised to `new`.
                    let run = |blocks| unsafe { executor.run(&launch, blocks) };
                    self.run_blocks(grid, give_way, run);
                }
                Body::Ptx(kernel) => {
                    // SAFETY: `Grid` had the kernel check the launch, and the rest was promised to `new`.
                    let mut runner =
                        unsafe { ptx::Runner::new(kernel, grid, &self.state, stalled) };
                    self.run_blocks(grid, give_way, |blocks| runner.run(blocks));
                }
            },
        }
    }

    fn run_blocks(
        &self,
        grid: &Grid,
        give_way: impl Fn() -> bool,
        mut run: impl FnMut(Range<u64>) -> Result<(), KernelFailure>,
    ) {
        while self.unclaimed() > 0 {
            let blocks = self.claim(self.batch(grid.multiprocessors.into()));
            if let Err(mut failure) = run(grid.first + blocks.start..grid.first + blocks.end) {
                failure.reason = format!("in {}, {failure}", grid.kernel.name);
                self.failure.get_or_init(|| Error::Kernel(failure));
                self.state.failed.store(true, Relaxed);
            }
            if give_way() {
                break;
            }
        }
    }

    /// Winds up a task that no worker is in any more, and returns its failure.
    pub fn finish(self) -> Option<Error> {
        if let Work::Grid(grid) = &self.work {
            grid.kernel.flush_output();
            if let Body::Ptx(kernel) = &grid.kernel.body {
                kernel.record(&grid.kernel.name, self.state.counts.into_inner());
            }
        }
        self.failure.into_inner()
    }
}
