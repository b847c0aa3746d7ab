//! Collectives on device memory, which one kernel runs for streams and for the host alike.
//!
//! `include/symheap/collectives.cuh` has the algorithms. Start with [`DeviceEngine::enqueue`]; a
//! host's call reaches it through [`host_call`].

pub(super) mod host_call;
pub(super) mod kernel_ids;
mod launcher;
mod nodes;

use parking_lot::Mutex;
use symheap_cuda_device::collective_operation::CollectiveOperation;
use symheap_cuda_device::{BuiltIn, PinnedBuffer, Priority, Stream};

use self::host_call::Turns;
pub(super) use self::launcher::Launcher;
use self::nodes::Nodes;
use super::{Communicator, Engine};
use crate::Result;
use crate::device::DeviceMemory;

/// What all of a PE's collectives on device memory share.
pub(crate) struct DeviceEngine {
    /// For the host's calls. Dropped first: it waits for kernels that use the rest.
    pub(super) stream: Box<dyn Stream>,
    pub(super) launcher: Launcher,
    /// For operands of a schedule that the kernel cannot address.
    pub(super) operands: Mutex<Box<dyn PinnedBuffer>>,
    nodes: Nodes,
    turns: Mutex<Turns>,
}

impl Engine {
    /// Collective. Loads the kernel now, since loading can wait for running kernels.
    pub fn attach_device(&self, memory: &DeviceMemory) -> Result<()> {
        let (domain, device) = (self.domain(), &*memory.device);
        let layout = &domain.control.layout;
        let neighbours =
            (0..domain.size).filter(|&pe| layout.host_of(pe) == layout.host_of(domain.rank));
        // On a processor, more blocks than this PE's share of the cores would only take turns.
        let cores = symheap_cuda_device::process::library_cores() / neighbours.count() as u32;
        let usual = if device.info().parallel_threads { u32::MAX } else { cores.max(1) };
        let most_blocks =
            (domain.settings.collective_blocks).unwrap_or(usual.min(device.info().multiprocessors));
        let kernel = device.built_in(BuiltIn::Collective)?;
        let engine = DeviceEngine {
            stream: device.stream(Priority::High)?,
            launcher: Launcher::new(device.info(), kernel, memory.link.handle(), most_blocks),
            operands: Mutex::new(device.alloc_pinned(super::combine::STAGED_BYTES)?),
            nodes: Nodes::agree(domain, memory)?,
            turns: Mutex::default(),
        };
        self.on_device.get_or_init(|| engine);
        Ok(())
    }

    /// The device is open.
    pub fn on_device(&self) -> &DeviceEngine {
        self.on_device.get().expect("device memory has a device")
    }
}

impl DeviceEngine {
    /// Queues a collective of `team`, whose number `operation` has.
    ///
    /// # Safety
    /// The stream is of this PE's device, and any buffer outside the heaps outlives the work.
    pub unsafe fn enqueue(
        &self,
        stream: &dyn Stream,
        team: &Communicator,
        operation: CollectiveOperation,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.launcher.collective(stream, operation, team.members.size) }?)
    }
}
