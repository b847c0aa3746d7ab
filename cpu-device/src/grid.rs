//! One launch of a kernel: its checked shape and its arguments.

use std::any::Any;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use crate::Checked;
use crate::module::{Body, CpuKernel};
use crate::ptx::{Counts, weak};
use symheap_cuda_device::{Error, Kernel, LaunchConfig, Result};

// The limits of compute capability 9.0.
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];
const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];
pub(crate) const MAX_THREADS: u32 = 1024;
pub(crate) const MAX_SHARED_BYTES: u32 = 227 << 10;

#[derive(Clone)]
pub(crate) struct Grid {
    pub kernel: Arc<CpuKernel>,
    pub config: LaunchConfig,
    /// How many blocks run, from the one numbered `first`.
    pub blocks: u64,
    pub first: u64,
    /// Packed without padding.
    pub arguments: Vec<u8>,
    /// Those of the device that it was checked for.
    pub multiprocessors: u32,
}

/// What the workers of a running task share.
#[derive(Default)]
pub(crate) struct LaunchState {
    /// Unlike that of any other launch.
    pub number: u64,
    /// Tells the other blocks to give up. Relaxed: the failure is read after they have.
    pub failed: AtomicBool,
    /// Counted by the blocks of a cooperative grid, at its barriers.
    pub arrivals: AtomicU64,
    /// What the workers that have left a launch of PTX did in it.
    pub counts: Mutex<Counts>,
    /// In the weak mode, the launch of PTX that they are in.
    pub weak: Mutex<Weak<weak::Launch>>,
}

impl Grid {
    pub fn new(
        kernel: &Arc<dyn Kernel>,
        config: LaunchConfig,
        args: &[&[u8]],
        multiprocessors: u32,
    ) -> Result<Self> {
        let kernel: Arc<dyn Any + Send + Sync> = kernel.clone();
        let kernel: Arc<CpuKernel> = kernel
            .downcast()
            .map_err(|_| Error::Invalid("the kernel is not one of a CPU device".to_owned()))?;
        let (blocks, first, arguments) = (0, 0, args.concat());
        let grid = Self { kernel, config, blocks, first, arguments, multiprocessors };
        let refusal = |why| format!("cannot launch {}: {why}", grid.kernel.name);
        if let Body::Ptx(kernel) = &grid.kernel.body {
            kernel.check_supported().map_err(|why| Error::Unsupported(refusal(why)))?;
        }
        Ok(Self { blocks: check(&grid, args).map_err(|why| Error::Invalid(refusal(why)))?, ..grid })
    }

    /// Leaves out the other blocks.
    pub fn part(self, blocks: Range<u64>) -> Result<Self> {
        if blocks.is_empty() || blocks.end > self.blocks || self.config.cooperative {
            let name = &self.kernel.name;
            return Err(Error::Invalid(format!("cannot launch blocks {blocks:?} of {name} alone")));
        }
        Ok(Self { first: blocks.start, blocks: blocks.end - blocks.start, ..self })
    }
}

/// Returns the number of blocks, or why the kernel cannot be launched so.
fn check(grid: &Grid, args: &[&[u8]]) -> Checked<u64> {
    let &Grid { ref kernel, config, multiprocessors, .. } = grid;
    let LaunchConfig { grid, block, shared_bytes, cooperative, .. } = config;
    for (what, size, limit) in [("grid", grid, MAX_GRID), ("block", block, MAX_BLOCK)] {
        if size.iter().zip(limit).any(|(size, limit)| !(1..=limit).contains(size)) {
            return Err(format!("a {what} of {size:?} is not between [1, 1, 1] and {limit:?}"));
        }
    }
    let threads: u32 = block.iter().product();
    if threads > MAX_THREADS {
        return Err(format!("a block has at most {MAX_THREADS} threads, not {threads}"));
    }
    if shared_bytes > MAX_SHARED_BYTES {
        return Err(format!(
            "a block has at most {MAX_SHARED_BYTES} bytes of shared memory, not {shared_bytes}"
        ));
    }
    let blocks = grid.into_iter().map(u64::from).product();
    if cooperative && blocks > u64::from(multiprocessors) {
        return Err(format!(
            "a cooperative grid has at most {multiprocessors} blocks on this device, not {blocks}"
        ));
    }
    let (sizes, given) = (&kernel.parameter_sizes, args.iter().map(|arg| arg.len()));
    if given.clone().ne(sizes.iter().copied()) {
        let lens: Vec<_> = given.collect();
        return Err(format!(
            "its parameters have {sizes:?} bytes, but the arguments have {lens:?}"
        ));
    }
    match &kernel.body {
        Body::Native { .. } => Ok(blocks),
        Body::Ptx(kernel) => kernel.check_launch(config, given.sum()).map(|()| blocks),
    }
}
