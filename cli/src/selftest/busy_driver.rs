//! The calls in which the CUDA driver waits for running kernels while it keeps the context's lock.
//! No other thread can then copy or launch, and waiting kernels must be served all the same.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use symheap::Pe;
use symheap_cuda_device::cuda::{self, CudaDevice};
use symheap_cuda_device::{Device, Kernel, LaunchConfig, Priority};

/// More than any driver's launch queue holds.
const MOST_LAUNCHES: usize = 4096;
/// Between the calls of the other thread, and the time that it has for a burst of launches.
const PAUSE: Duration = Duration::from_millis(2);

const EMPTY_KERNEL: &str =
    ".version 8.0\n.target sm_70\n.address_size 64\n.visible .entry empty() { ret; }";

/// The PE's CUDA context as the rest of a program uses it, unknown to the PE. `None` with no GPU.
pub fn context_of(pe: &Pe) -> Result<Option<Arc<dyn Device>>> {
    if !pe.device()?.is_gpu() {
        return Ok(None);
    }
    let own = symheap::internal::topology::row_of(pe).share.gpu.map(|gpu| gpu.to_string());
    let ordinal = cuda::list()?.iter().position(|gpu| Some(&gpu.bus_id) == own.as_ref());
    Ok(Some(CudaDevice::open(ordinal.expect("a PE's GPU is visible to it"))?))
}

pub fn load_module(context: &dyn Device) -> Result<Arc<dyn Kernel>> {
    Ok(context.load_ptx(EMPTY_KERNEL, &["empty"])?.kernel("empty")?)
}

/// Launches until the queue has surely been full, or for `time`.
pub fn fill_launch_queue(time: Duration, launch: impl Fn() -> Result<()>) -> Result<()> {
    let start = Instant::now();
    (0..MOST_LAUNCHES).take_while(|_| start.elapsed() < time).try_for_each(|_| launch())
}

/// Runs `work` while another thread loads modules, frees memory and fills the launch queue.
pub fn beside(pe: &Pe, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let Some(context) = context_of(pe)? else { return work() };
    let (working, end) = mpsc::channel::<()>();
    let disturb = move || -> Result<()> {
        let stream = context.stream(Priority::Normal)?;
        let goes_on = || end.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout);
        for turn in (0..).take_while(|_| goes_on()) {
            // Freeing is the cheapest way to take the lock, so it has most of the turns.
            if turn % 32 != 0 {
                drop(context.alloc(1)?);
                continue;
            }
            let kernel = load_module(&*context)?;
            // SAFETY: the kernel has no parameter, and touches no memory.
            let launch = || Ok(unsafe { stream.launch(&kernel, LaunchConfig::new(1, 1), &[]) }?);
            fill_launch_queue(PAUSE, launch)?;
        }
        Ok(())
    };
    let thread = std::thread::spawn(disturb);
    let outcome = work();
    drop(working);
    // After a failure the thread may be waiting for a kernel, which only the job's end releases.
    outcome?;
    thread.join().expect("the thread does not panic")
}
