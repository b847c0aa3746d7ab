//! Launches the built-in reduction kernel, `cuda-device/kernels/combine.cu`.

use std::sync::Arc;

use symheap_cuda_device::{Device, DevicePtr, Kernel, LaunchConfig, Priority, Result, Stream};

use super::Arithmetic;

/// That kernel, and a stream for it.
pub struct CombineKernel {
    stream: Box<dyn Stream>,
    kernel: Arc<dyn Kernel>,
    most_blocks: u64,
}

impl CombineKernel {
    /// May synchronise.
    pub fn new(device: &dyn Device, kernel: Arc<dyn Kernel>) -> Result<Self> {
        let most_blocks = 8 * u64::from(device.info().multiprocessors);
        Ok(Self { stream: device.stream(Priority::High)?, kernel, most_blocks })
    }

    /// Queues the combination of `len` bytes, more than none.
    ///
    /// # Safety
    /// As for [`host::combine`](super::host::combine), until [`is_idle`](Self::is_idle). The type is not `LongDouble`.
    pub unsafe fn start(
        &self,
        (ty, op): Arithmetic,
        to: DevicePtr,
        [left, right]: [DevicePtr; 2],
        len: u64,
    ) -> Result<()> {
        const THREADS: u32 = 256;
        let blocks = (len / ty.size()).div_ceil(THREADS.into()).min(self.most_blocks);
        let [to, left, right, len] = [to.0, left.0, right.0, len].map(u64::to_le_bytes);
        let [ty, op] = [ty as u32, op as u32].map(u32::to_le_bytes);
        let args: [&[u8]; 6] = [&to, &left, &right, &len, &ty, &op];
        let config = LaunchConfig::new(blocks as u32, THREADS);
        // SAFETY: the caller's promise; these are the kernel's parameters.
        unsafe { self.stream.launch(&self.kernel, config, &args) }
    }

    /// Whether all that was started has ended.
    pub fn is_idle(&self) -> Result<bool> {
        self.stream.is_idle()
    }
}
