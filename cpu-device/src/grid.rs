//! One launch of a kernel: its checked shape and its arguments.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::executor::{Launch, RunThreads, call_owner};
use crate::module::{Body, CpuKernel};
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
        let refusal = |why| format!("cannot launch {}: {why}", kernel.name);
        if let Body::Ptx(kernel) = &kernel.body {
            kernel.check_supported().map_err(|why| Error::Unsupported(refusal(why)))?;
        }
        let blocks = count_blocks(config, multiprocessors)
            .and_then(|blocks| check_arguments(&kernel.parameter_sizes, args).map(|()| blocks))
            .and_then(|blocks| match &kernel.body {
                Body::Native { .. } => Ok(blocks),
                Body::Ptx(kernel) => kernel.check_launch(config, args).map(|()| blocks),
            })
            .map_err(|why| Error::Invalid(refusal(why)))?;
        Ok(Self { kernel, config, blocks, first: 0, arguments: args.concat() })
    }

    /// Leaves out the other blocks.
    pub fn part(self, blocks: Range<u64>) -> Result<Self> {
        if blocks.is_empty() || blocks.end > self.blocks || self.config.cooperative {
            let name = &self.kernel.name;
            return Err(Error::Invalid(format!("cannot launch blocks {blocks:?} of {name} alone")));
        }
        Ok(Self { first: blocks.start, blocks: blocks.end - blocks.start, ..self })
    }

    /// What the executor needs to run any of the blocks.
    pub fn launch<'a>(
        &'a self,
        run: RunThreads,
        failed: &'a AtomicBool,
        arrivals: &'a AtomicU64,
        stalled: &'a &'a dyn Fn(),
    ) -> Launch<'a> {
        Launch {
            run,
            arguments: self.arguments.as_ptr(),
            grid_size: self.config.grid,
            block_size: self.config.block,
            failed,
            stalled: call_owner,
            owner: stalled,
            grid_arrivals: self.config.cooperative.then_some(arrivals),
            shared_bytes: self.config.shared_bytes,
        }
    }
}

fn count_blocks(config: LaunchConfig, multiprocessors: u32) -> std::result::Result<u64, String> {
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
    Ok(blocks)
}

fn check_arguments(sizes: &[usize], args: &[&[u8]]) -> std::result::Result<(), String> {
    let given = || args.iter().map(|arg| arg.len());
    if given().eq(sizes.iter().copied()) {
        return Ok(());
    }
    let given: Vec<_> = given().collect();
    Err(format!("its parameters have {sizes:?} bytes, but the arguments have {given:?}"))
}
