//! Bindings to the C++ in `executor/`, which runs a block's threads.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use symheap_cuda_device::stream_operation::StreamKernel;
use symheap_cuda_device::{FailureCause, KernelFailure};

use crate::watchdog::BlockWatchdog;

pub(crate) type RunThreads = unsafe extern "C" fn(*mut c_void, *const u8, c_uint);

/// `KernelRecord` of `symheap/cpu/abi.h`.
#[repr(C)]
pub(crate) struct Record {
    pub run: RunThreads,
    pub parameter_sizes: *const usize,
    pub parameter_count: usize,
}

/// `Launch` of `executor.cpp`.
#[repr(C)]
pub(crate) struct Launch<'a> {
    pub run: RunThreads,
    pub arguments: *const u8,
    pub grid_size: [u32; 3],
    pub block_size: [u32; 3],
    pub failed: &'a AtomicBool,
    pub stalled: extern "C" fn(&&'a dyn Fn()),
    pub owner: &'a &'a dyn Fn(),
    pub grid_arrivals: Option<&'a AtomicU64>,
    pub shared_bytes: c_uint,
}

/// The value for [`Launch::stalled`].
pub(crate) extern "C" fn call_owner(owner: &&dyn Fn()) {
    owner();
}

unsafe extern "C" {
    pub(crate) safe static symheap_cpu_collective: Record;
    pub(crate) safe static symheap_cpu_service: Record;
    pub(crate) safe static symheap_cpu_stream: [Record; StreamKernel::ALL.len()];
    fn symheap_cpu_executor_new(watchdog: *const c_void) -> Option<NonNull<c_void>>;
    fn symheap_cpu_executor_free(executor: NonNull<c_void>);
    fn symheap_cpu_executor_rest(executor: NonNull<c_void>);
    fn symheap_cpu_run_blocks(
        executor: NonNull<c_void>,
        launch: *const c_void,
        first: u64,
        end: u64,
        cause: &mut FailureCause,
    ) -> *const c_char;
}

/// One worker's fibers and dynamic shared memory, made when first needed. Kernels remember the
/// shared memory's address for each OS thread, so a thread must keep one executor for life.
#[derive(Default)]
pub(crate) struct Executor {
    state: Option<NonNull<c_void>>,
    pub watchdog: Arc<BlockWatchdog>,
}

impl Executor {
    /// Stops the timers that preempt kernels, whose signal would interrupt the program's own code.
    pub fn rest(&mut self) {
        if let Some(executor) = self.state {
            // SAFETY: it came from `symheap_cpu_executor_new`, and no block is running.
            unsafe { symheap_cpu_executor_rest(executor) }
        }
    }

    /// Runs blocks to their end, or says why one failed.
    ///
    /// # Safety
    /// The shape is legal, `blocks` are in the grid, and the kernel is sound with its arguments.
    pub unsafe fn run(
        &mut self,
        launch: &Launch<'_>,
        blocks: Range<u64>,
    ) -> Result<(), KernelFailure> {
        // SAFETY: the watchdog outlives the state, which writes it only atomically.
        let new = || unsafe { symheap_cpu_executor_new(Arc::as_ptr(&self.watchdog).cast()) };
        self.state = self.state.or_else(new);
        let executor =
            self.state.ok_or_else(|| "there is no memory for a block's state".to_owned())?;
        let (launch, mut cause) = ((&raw const *launch).cast(), FailureCause::Other);
        // SAFETY: the executor is ours alone, and the caller vouches for the rest.
        let failure = unsafe {
            symheap_cpu_run_blocks(executor, launch, blocks.start, blocks.end, &mut cause)
        };
        if failure.is_null() {
            return Ok(());
        }
        // SAFETY: it is a C string that lasts until the executor's next block.
        let reason = unsafe { CStr::from_ptr(failure) }.to_string_lossy().into_owned();
        Err(KernelFailure { cause, reason })
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        if let Some(executor) = self.state {
            // SAFETY: it came from `symheap_cpu_executor_new`, and no block is running.
            unsafe { symheap_cpu_executor_free(executor) }
        }
    }
}
