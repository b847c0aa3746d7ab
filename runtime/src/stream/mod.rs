//! Operations on a stream. Each is a launch of the built-in stream kernel, which keeps no state on
//! the host, so a captured graph replays it rightly.
//!
//! A front end checks its arguments, gets the kernel's argument from [`build`], and passes that to
//! [`launch`]. This module uses the address tables and the device's memory, and no front end.

pub mod build;

use std::sync::Arc;

use symheap_cuda_device::stream_operation::{Opcode, StreamOperation};
use symheap_cuda_device::{DeviceInfo, Kernel, LaunchConfig};

use crate::Result;
use crate::base::op::Segment;
use crate::context::Domain;
use crate::device::DeviceMemory;

/// A block moves at least this much, so that its launch is worth while.
const BLOCK_BYTES: u64 = 64 << 10;
/// `__launch_bounds__` in `kernels/stream.cu`.
const GPU_THREADS: u32 = 512;

/// Queues a kernel on some stream.
pub type LaunchFn<'a> = &'a dyn Fn(&Arc<dyn Kernel>, LaunchConfig, &[&[u8]]) -> Result<()>;

/// Has `launcher` queue `kernel`, the stream kernel, in the shape that suits the operation.
pub(crate) fn launch(
    domain: &Domain,
    memory: &DeviceMemory,
    kernel: &Arc<dyn Kernel>,
    operation: StreamOperation,
    launcher: LaunchFn<'_>,
) -> Result<()> {
    let handle = memory.link.handle().0.to_ne_bytes();
    let run = |operation: StreamOperation, blocks| {
        let config = LaunchConfig::new(blocks, threads_for(&operation, memory.device.info()));
        launcher(kernel, config, &[&handle, bytemuck::bytes_of(&operation)])
    };
    match blocks_for(&operation, domain, memory) {
        // Only the end of the kernel tells that every block has done its part.
        blocks if blocks > 1 && operation.word != 0 => {
            run(StreamOperation { word: 0, ..operation }, blocks)?;
            run(StreamOperation { opcode: Opcode::Signal as u8, ..operation }, 1)
        }
        blocks => run(operation, blocks),
    }
}

fn threads_for(operation: &StreamOperation, info: &DeviceInfo) -> u32 {
    use Opcode::{Barrier, PutValue, Quiet, Signal, Sync, Wait};
    let serial = [PutValue, Signal, Wait, Quiet, Sync, Barrier].map(|opcode| opcode as u8);
    match info.parallel_threads {
        _ if serial.contains(&operation.opcode) || info.host_addressable => 1,
        false => 32,
        true => GPU_THREADS,
    }
}

/// Several blocks only where they do the copying themselves: the proxy wants one request.
fn blocks_for(operation: &StreamOperation, domain: &Domain, memory: &DeviceMemory) -> u32 {
    let on_host =
        |address| domain.segments.locate(address).is_some_and(|it| it.segment != Segment::Device);
    let copies = [Opcode::Put as u8, Opcode::Get as u8].contains(&operation.opcode)
        && !domain.settings.proxy
        && !domain.settings.is_observed()
        && memory.base_of(operation.pe as usize).is_some()
        && ![operation.dest, operation.source].into_iter().any(on_host);
    let most = if copies { 2 * memory.device.info().multiprocessors } else { 1 };
    (operation.count / BLOCK_BYTES).clamp(1, most.into()) as u32
}
