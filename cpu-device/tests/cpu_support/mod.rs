//! What the CPU device's tests share.
#![allow(dead_code, reason = "each test program uses a part")]

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::{Duration, Instant};

use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::{
    Device, DevicePtr, Kernel, LaunchConfig, PinnedBuffer, Priority, Result, Source, Stream,
};

pub fn plain() -> Arc<dyn Device> {
    CpuDevice::open(Options::default()).unwrap()
}

pub fn open(discrete: bool, multiprocessors: u32) -> Arc<dyn Device> {
    CpuDevice::open(Options {
        discrete,
        multiprocessors: Some(multiprocessors),
        ..Options::default()
    })
    .unwrap()
}

/// Compiles all of `kernels`, so that tests of one text share a cache entry, and returns `name`.
pub fn kernel(device: &dyn Device, text: &str, kernels: &[&str], name: &str) -> Arc<dyn Kernel> {
    // SAFETY: the source holds only device code.
    let module = unsafe { device.compile(Source { name: "test.cu", text, kernels }) };
    module.unwrap_or_else(|error| panic!("{error}")).kernel(name).unwrap()
}

/// Ends the process if `done` never holds: unwinding would wait for the stuck stream.
pub fn until(mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > Duration::from_secs(120) {
            let message = format!("{:?} is stuck\n", std::thread::current().name());
            let _ = std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes());
            std::process::abort();
        }
        std::thread::sleep(Duration::from_micros(50));
    }
}

pub fn finish(stream: &dyn Stream) -> Result<()> {
    until(|| !matches!(stream.is_idle(), Ok(false)));
    stream.is_idle().map(drop)
}

/// Zeroed words that the host and kernels share.
pub struct Words {
    buffer: Box<dyn PinnedBuffer>,
    len: usize,
}

impl Words {
    pub fn new(device: &dyn Device, len: usize) -> Self {
        Self { buffer: device.alloc_pinned(len * 4).unwrap(), len }
    }

    fn words(&self) -> &[AtomicU32] {
        // SAFETY: the buffer is aligned, initialised, this long, and lives as `self` does.
        unsafe { std::slice::from_raw_parts(self.host().cast(), self.len) }
    }

    pub fn host(&self) -> *mut u8 {
        self.buffer.host().as_ptr()
    }

    pub fn ptr(&self) -> DevicePtr {
        self.buffer.device()
    }

    pub fn get(&self, index: usize) -> u32 {
        self.words()[index].load(SeqCst)
    }

    pub fn set(&self, index: usize, value: u32) {
        self.words()[index].store(value, SeqCst);
    }

    pub fn all(&self) -> Vec<u32> {
        (0..self.len).map(|index| self.get(index)).collect()
    }
}

/// Queues a kernel whose one parameter is `words`.
///
/// # Safety
/// The kernel stays within the memory at `words`, which outlives the launch.
pub unsafe fn launch(
    stream: &dyn Stream,
    kernel: &Arc<dyn Kernel>,
    config: LaunchConfig,
    words: DevicePtr,
) -> Result<()> {
    // SAFETY: the caller's promise.
    unsafe { stream.launch(kernel, config, &[bytemuck::bytes_of(&words)]) }
}

/// Runs a kernel that uses at most `len` zeroed words, and returns them.
pub fn run(
    device: &dyn Device,
    kernel: &Arc<dyn Kernel>,
    config: LaunchConfig,
    len: usize,
) -> Result<Vec<u32>> {
    let words = Words::new(device, len);
    let stream = device.stream(Priority::Normal)?;
    // SAFETY: each test asks for as many words as its kernel uses, and the stream drops first.
    unsafe { launch(&*stream, kernel, config, words.ptr()) }?;
    finish(&*stream).map(|()| words.all())
}
