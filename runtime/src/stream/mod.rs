//! Operations on a stream. Each becomes a copy, a memory operation, a launch of a built-in kernel,
//! or two of these. None keeps state on the host, so a captured graph replays it rightly.
//!
//! A front end checks its arguments, gets the operation from [`build`], and passes that to
//! [`StreamEngine::enqueue`]. This module uses the address tables and the device's memory, and no
//! front end.

pub mod build;
mod trap;
mod word_tests;

use std::sync::Arc;

use symheap_cuda_device::combine::DataType;
use symheap_cuda_device::link::SignalOp;
use symheap_cuda_device::stream_operation::{Opcode, StreamKernel, StreamOperation};
use symheap_cuda_device::{Device, DevicePtr, Event, Kernel, LaunchConfig, Stream};

use self::trap::Trap;
use crate::Result;
use crate::base::op::Segment;
use crate::context::Domain;
use crate::device::DeviceMemory;

/// `__launch_bounds__` in `kernels/stream.cu`.
const GPU_THREADS: u32 = 512;

/// What a PE's streams share.
pub(crate) struct StreamEngine {
    /// In the order of [`StreamKernel`].
    kernels: Vec<Arc<dyn Kernel>>,
    /// `None` if the device's streams cannot wait by themselves.
    trap: Option<Trap>,
}

impl StreamEngine {
    /// Loads every kernel at once, since a later load could wait for one that waits.
    pub fn load(device: &dyn Device) -> Result<Self> {
        let kernels = device.stream_kernels()?;
        let trap = || Trap::new(device, kernels[StreamKernel::Trap as usize].clone());
        Ok(Self { trap: device.info().streams_await_words.then(trap).transpose()?, kernels })
    }

    /// Ends the waits that no kernel makes. Call it once the job has failed.
    pub fn end_waits(&self) {
        self.trap.iter().for_each(Trap::fire);
    }

    /// Notes that no graph will be replayed any more, so that a failure which comes too late to
    /// matter leaves the program its context.
    pub fn forget_graphs(&self) {
        self.trap.iter().for_each(Trap::forget_untracked);
    }

    /// Queues `operation`. Returns the event of its end if that had to be recorded.
    pub fn enqueue(
        &self,
        domain: &Domain,
        memory: &DeviceMemory,
        stream: &dyn Stream,
        operation: StreamOperation,
    ) -> Result<Option<Event>> {
        let queue = Queue { engine: self, domain, memory, stream };
        match operation.opcode() {
            Opcode::Put | Opcode::Get => queue.transfer(operation),
            Opcode::Signal => queue.signal(operation),
            Opcode::PutValue if matches!(operation.size, 4 | 8) => {
                queue.write(operation.dest, operation.size, operation)
            }
            Opcode::Wait => return queue.wait(operation),
            _ => queue.launch(operation),
        }
        .map(|()| None)
    }
}

/// One stream, and what decides how an operation is put on it.
struct Queue<'a> {
    engine: &'a StreamEngine,
    domain: &'a Domain,
    memory: &'a DeviceMemory,
    stream: &'a dyn Stream,
}

impl Queue<'_> {
    /// Where the stream itself may touch `pe`'s copy of a symmetric address, if anywhere. The tools
    /// see only what a kernel does.
    fn mapped(&self, address: u64, pe: usize) -> Option<DevicePtr> {
        let Domain { segments, settings, .. } = self.domain;
        let at = segments.locate(address).filter(|at| at.segment == Segment::Device)?;
        let base = self.memory.base_of(pe)?;
        (!settings.proxy && !settings.is_observed()).then(|| base + at.offset)
    }

    /// The destination and source of a transfer that a copy engine can do.
    fn ends_of_copy(&self, operation: &StreamOperation) -> Option<[DevicePtr; 2]> {
        let StreamOperation { dest, source, count, pe, .. } = *operation;
        let puts = operation.opcode() == Opcode::Put;
        let (remote, local) = if puts { (dest, source) } else { (source, dest) };
        let remote = self.mapped(remote, pe as usize)?;
        let on_host =
            self.domain.segments.locate(local).is_some_and(|at| at.segment != Segment::Device);
        let ends = if puts { [remote, DevicePtr(local)] } else { [DevicePtr(local), remote] };
        (count != 0 && !on_host && remote.0.abs_diff(local) >= count).then_some(ends)
    }

    fn transfer(&self, operation: StreamOperation) -> Result<()> {
        let Some([to, from]) = self.ends_of_copy(&operation) else { return self.launch(operation) };
        // SAFETY: the front end has checked both ranges, which do not overlap. A heap stays
        // committed while the PE lives, and any other buffer is the program's to keep.
        unsafe { self.stream.copy_on_device(to, from, operation.count as usize) }?;
        match operation.word {
            0 => Ok(()),
            _ => self.signal(StreamOperation { opcode: Opcode::Signal as u8, ..operation }),
        }
    }

    /// A signal that is not narrow also follows the requests that kernels have left in the ring,
    /// and only a kernel can wait for those.
    fn signal(&self, operation: StreamOperation) -> Result<()> {
        match operation.op == SignalOp::Set as u8 && operation.is_narrow != 0 {
            true => self.write(operation.word, 8, operation),
            false => self.launch(operation),
        }
    }

    /// Carries out an operation that only stores its value in the `size` bytes at `address`.
    fn write(&self, address: u64, size: u8, operation: StreamOperation) -> Result<()> {
        let can_write = self.memory.device.info().streams_write_words;
        match self.mapped(address, operation.pe as usize).filter(|_| can_write) {
            // SAFETY: the front end has checked the word, which stays committed while the PE lives.
            Some(word) => Ok(unsafe { self.stream.write_word(word, size, operation.value) }?),
            None => self.launch(operation),
        }
    }

    fn wait(&self, operation: StreamOperation) -> Result<Option<Event>> {
        let Domain { rank, settings, health, .. } = self.domain;
        // Only a trap ends the stream's own wait, and only a kernel's wait is timed and reported.
        // Only a kernel applies the network's signal-adds with no call to the driver, which may block.
        let is_alone = settings.timeout.is_none() && self.domain.transport().is_none();
        let trap = self.engine.trap.as_ref().filter(|_| operation.traps != 0 && is_alone);
        let (Some(trap), Some(word), Some(plan)) =
            (trap, self.mapped(operation.dest, *rank), word_tests::plan(&operation))
        else {
            return self.launch(operation).map(|()| None);
        };
        let size = DataType::ALL[usize::from(operation.data_type)].size() as u8;
        // SAFETY: the front end has checked the word, which stays committed while the PE lives.
        unsafe { self.stream.await_word(word, size, &plan.tests) }?;
        let confirmed = if plan.is_exact { Ok(()) } else { self.launch(operation) };
        let end = confirmed.and_then(|()| Ok(self.stream.record()?));
        trap.arm(end.as_ref().ok().cloned().flatten());
        let end = end.map_err(|error| self.domain.fail(error));
        // The proxy may have heard of a failure, and found nothing to end, since the last check.
        if health.check().is_err() {
            trap.fire();
        }
        end
    }

    fn launch(&self, operation: StreamOperation) -> Result<()> {
        let (kernel, info) = (operation.opcode().kernel(), self.memory.device.info());
        let threads = if kernel.is_parallel() { info.threads_for_copying(GPU_THREADS) } else { 1 };
        let handle = self.memory.link.handle().0.to_ne_bytes();
        let (kernel, config) =
            (&self.engine.kernels[kernel as usize], LaunchConfig::new(1, threads));
        // SAFETY: these are the kernel's parameters, and it checks the symmetric addresses again.
        Ok(unsafe {
            self.stream.launch(kernel, config, &[&handle, bytemuck::bytes_of(&operation)])
        }?)
    }
}
