//! A launch, a copy or a host function, in parts that workers claim.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, fence};
use std::sync::{Arc, OnceLock};

use crate::executor::Executor;
use crate::grid::Grid;
use crate::module::Body;
use crate::ptx;
use parking_lot::Mutex;
use symheap_cuda_device::{Error, KernelFailure, Priority};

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

pub(crate) enum Work {
    Transfer(Transfer),
    #[cfg_attr(not(feature = "cuda-runtime"), expect(dead_code))]
    Host(Arc<dyn Fn() + Send + Sync>),
    Grid(Grid),
}

pub(crate) struct Task {
    work: Work,
    pub priority: Priority,
    pub needs_multiprocessor: bool,
    /// Parts claimed so far; it may run past their number. Relaxed, as it guards no data.
    claimed: AtomicU64,
    /// Tells the other blocks to give up. Relaxed: `failure` is read after they have.
    failed: AtomicBool,
    failure: OnceLock<Error>,
    /// Counted by the blocks of a cooperative grid, at its barriers.
    arrivals: AtomicU64,
    number: u64,
    /// What the workers that have left a launch of PTX did in it.
    counts: Mutex<ptx::Counts>,
}

impl Task {
    /// # Safety
    /// The work is sound to do at any time from when the task is submitted until it is dropped.
    pub unsafe fn new(work: Work, priority: Priority, needs_multiprocessor: bool) -> Self {
        // Relaxed: it guards no data.
        static TASKS: AtomicU64 = AtomicU64::new(1);
        let number = TASKS.fetch_add(1, Relaxed);
        let (claimed, failed, failure, arrivals, counts) = Default::default();
        Self {
            work,
            priority,
            needs_multiprocessor,
            claimed,
            failed,
            failure,
            arrivals,
            number,
            counts,
        }
    }

    pub fn parts(&self) -> u64 {
        match &self.work {
            Work::Transfer(_) | Work::Host(_) => 1,
            Work::Grid(grid) => grid.blocks,
        }
    }

    pub fn kernel_name(&self) -> Option<&str> {
        if let Work::Grid(grid) = &self.work { Some(&grid.kernel.name) } else { None }
    }

    pub fn is_native(&self) -> bool {
        matches!(&self.work, Work::Grid(grid) if matches!(grid.kernel.body, Body::Native { .. }))
    }

    pub fn cooperative(&self) -> bool {
        matches!(&self.work, Work::Grid(grid) if grid.config.cooperative)
    }

    pub fn unclaimed(&self) -> u64 {
        if self.failed.load(Relaxed) {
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
    pub fn work(
        &self,
        executor: &mut Executor,
        multiprocessors: u64,
        stalled: &dyn Fn(),
        give_way: impl Fn() -> bool,
    ) {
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
                    let launch = grid.launch(*run, &self.failed, &self.arrivals, &stalled);
                    // SAFETY: `Grid` checked the shape, and the rest was promised to `new`.
                    let run = |blocks| unsafe { executor.run(&launch, blocks) };
                    self.run_blocks(grid, multiprocessors, give_way, run);
                }
                Body::Ptx(kernel) => {
                    let launch = ptx::Launch {
                        kernel,
                        name: &grid.kernel.name,
                        config: grid.config,
                        arguments: &grid.arguments,
                        number: self.number,
                        multiprocessors: multiprocessors as u32,
                        failed: &self.failed,
                        stalled,
                        grid_workspace: grid.config.cooperative.then_some(&self.arrivals),
                    };
                    // SAFETY: `Grid` had the kernel check the launch, and the rest was promised to `new`.
                    let mut runner = unsafe { ptx::Runner::new(launch) };
                    self.run_blocks(grid, multiprocessors, give_way, |blocks| runner.run(blocks));
                    *self.counts.lock() += runner.counts();
                }
            },
        }
    }

    fn run_blocks(
        &self,
        grid: &Grid,
        multiprocessors: u64,
        give_way: impl Fn() -> bool,
        mut run: impl FnMut(Range<u64>) -> Result<(), KernelFailure>,
    ) {
        while self.unclaimed() > 0 {
            let blocks = self.claim(self.batch(multiprocessors));
            if let Err(mut failure) = run(grid.first + blocks.start..grid.first + blocks.end) {
                failure.reason = format!("in {}, {failure}", grid.kernel.name);
                self.failure.get_or_init(|| Error::Kernel(failure));
                self.failed.store(true, Relaxed);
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
                kernel.record(&grid.kernel.name, self.counts.into_inner());
            }
        }
        self.failure.into_inner()
    }
}
