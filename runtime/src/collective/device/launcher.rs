//! Chooses the grids for the built-in kernel, `cuda-device/kernels/collective.cu`.

use std::sync::Arc;

use symheap_cuda_device::collective_operation::{CollectiveOperation, Launch, MOST_THREADS};
use symheap_cuda_device::link::Pattern;
use symheap_cuda_device::{DeviceInfo, DevicePtr, Kernel, LaunchConfig, Result, Stream};

use crate::collective::combine::Arithmetic;

/// One block moves this much in about the time that a second launch takes.
const LONGEST_FOR_ONE_BLOCK: u64 = 64 << 10;
/// A large collective gets a block for each so many bytes of its longer buffer.
const BYTES_PER_BLOCK: u64 = 32 << 10;
const WARP: u32 = 32;

pub(crate) struct Launcher {
    kernel: Arc<dyn Kernel>,
    handle: DevicePtr,
    threads: u32,
    most_blocks: u32,
}

impl Launcher {
    pub fn new(
        device: &DeviceInfo,
        kernel: Arc<dyn Kernel>,
        handle: DevicePtr,
        most_blocks: u32,
    ) -> Self {
        Self { kernel, handle, threads: device.threads_for_copying(MOST_THREADS), most_blocks }
    }

    fn blocks_for(&self, len: u64) -> u32 {
        let wanted = if len <= LONGEST_FOR_ONE_BLOCK { 1 } else { len.div_ceil(BYTES_PER_BLOCK) };
        wanted.min(self.most_blocks.into()) as u32
    }

    /// # Safety
    /// The stream is of the kernel's device, and any buffer outside the heaps outlives the work.
    pub unsafe fn collective(
        &self,
        stream: &dyn Stream,
        operation: CollectiveOperation,
        members: usize,
    ) -> Result<()> {
        let is_sync = operation.pattern == Pattern::Sync as u8;
        let threads = if is_sync { self.threads.min(WARP) } else { self.threads };
        // SAFETY: the caller's promise; the kernel checks the symmetric addresses again.
        let launch = |part, blocks| unsafe {
            self.launch(stream, part, LaunchConfig::new(blocks, threads), operation)
        };
        match self.blocks_for(operation.extent(members)) {
            1 => launch(Launch::Whole, 1),
            blocks => launch(Launch::Begin, 1).and_then(|()| launch(Launch::Finish, blocks)),
        }
    }

    /// Queues the combination of `len` bytes, more than none.
    ///
    /// # Safety
    /// As for `host::combine`, until the stream is idle. The type is not `LongDouble`.
    pub unsafe fn combine(
        &self,
        stream: &dyn Stream,
        (data_type, op): Arithmetic,
        [to, left, right]: [DevicePtr; 3],
        len: u64,
    ) -> Result<()> {
        let plain = CollectiveOperation::new(Pattern::Reduce, [to.0, left.0], len);
        let operation =
            CollectiveOperation { source_counts: right.0, ..plain.combining(data_type, op) };
        let config = LaunchConfig::new(self.blocks_for(len), self.threads);
        // SAFETY: the caller's promise.
        unsafe { self.launch(stream, Launch::Combine, config, operation) }
    }

    /// # Safety
    /// What the kernel does with the operation is sound.
    unsafe fn launch(
        &self,
        stream: &dyn Stream,
        part: Launch,
        config: LaunchConfig,
        operation: CollectiveOperation,
    ) -> Result<()> {
        let operation = CollectiveOperation { launch: part as u8, ..operation };
        let arguments = [&self.handle.0.to_ne_bytes(), bytemuck::bytes_of(&operation)];
        // SAFETY: the caller's promise; these are the kernel's parameters.
        unsafe { stream.launch(&self.kernel, config, &arguments) }
    }
}
