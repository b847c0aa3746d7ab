//! Opening a PE's device, and waiting for the work on it.

use std::sync::Arc;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use symheap_cuda_device::{self as backend, Kernel, Priority, Stream};

use super::{Collective, Pe};
use crate::base::op::Segment;
use crate::collective::{Purpose, Tag};
use crate::context::device_path::DevicePath;
use crate::context::observer::Origin;
use crate::context::paths::Paths;
use crate::heap::Heap;
use crate::heap::device::{DeviceMemory, RESERVED};
use crate::proxy::Proxy;
use crate::{Result, transport};

/// What running kernels takes.
pub(crate) struct Kernels {
    pub proxy: Proxy,
    pub stream: Box<dyn Stream>,
    /// Those of every [`Stream`](crate::Stream), so that finalize waits even for a leaked one.
    pub other_streams: Mutex<Vec<Arc<dyn Stream>>>,
    pub stream_kernel: OnceCell<Arc<dyn Kernel>>,
}

/// A stream that the application has leaked would otherwise outlive the memory that it uses.
impl Drop for Kernels {
    fn drop(&mut self) {
        self.proxy.release_kernels();
        self.other_streams.get_mut().iter().for_each(|stream| outlast(&**stream));
    }
}

/// Waits for a stream whose kernels' waits all end, as they do once the job has failed.
pub(crate) fn outlast(stream: &dyn Stream) {
    while stream.is_idle().is_ok_and(|idle| !idle) {
        std::thread::yield_now();
    }
}

impl Pe {
    /// Collective the first time. If a PE has no device, all get its error and the job goes on.
    pub(crate) fn attach_device(&self, collective: &mut Collective) -> Result<&Kernels> {
        if let Some(kernels) = self.kernels.get() {
            return Ok(kernels);
        }
        self.synchronize(collective, Tag::plain(Purpose::OpenDevice))?;
        let space = &self.context.space;
        let memory = space.install_device(DeviceMemory::attach(space)?);
        let mut prepare = || {
            self.heap(Segment::Device, |heap| {
                *heap = Heap::device(&space.settings, memory.capacity)
            });
            if memory.has_split_peers && self.transport.is_none() {
                let tcp = transport::open_tcp(space.clone(), &space.control, &space.settings)?;
                space.install_transport(self.transport_owner.get_or_init(|| tcp.into()));
            }
            self.grow(Segment::Device, RESERVED)?;
            space.pin_buffers(&*memory.device);
            self.context.set_device_path(DevicePath::new(space, memory, false)?);
            self.teams.engine.context().set_device_path(DevicePath::new(space, memory, false)?);
            self.teams.engine.attach_device(&*memory.device)?;
            self.give_contexts_device_paths(memory)?;
            self.teams.numbers.publish()?;
            let mut paths = Paths::new(space, Origin::Kernel)?;
            paths.device = Some(DevicePath::new(space, memory, true)?);
            let stream = memory.device.stream(Priority::Normal)?;
            let proxy = Proxy::start(space.clone(), memory.link.clone(), paths)?;
            self.synchronize(collective, Tag::plain(Purpose::OpenDevice))?;
            Ok(Kernels {
                proxy,
                stream,
                other_streams: Mutex::default(),
                stream_kernel: OnceCell::new(),
            })
        };
        let kernels = prepare().map_err(|error| space.fail(error))?;
        Ok(self.kernels.get_or_init(|| kernels))
    }

    /// Waits for the kernels launched from Rust. A kernel that crashed fails the job.
    pub(crate) fn await_kernels(&self) -> Result<()> {
        let Some(kernels) = self.kernels.get() else { return Ok(()) };
        self.await_idle("in a wait for kernels and streams to end", || {
            // Under the lock, so that the application cannot destroy a stream that is being asked.
            let others = kernels.other_streams.lock();
            others.iter().try_fold(kernels.stream.is_idle()?, |idle, it| Ok(idle && it.is_idle()?))
        })
    }

    pub(crate) fn await_idle(
        &self,
        what: &str,
        is_idle: impl Fn() -> backend::Result<bool>,
    ) -> Result<()> {
        self.space().health.check_process()?;
        let ended = self.context.wait_for(|| what.into(), || Ok(is_idle()?.then_some(())));
        ended.map_err(|error| self.space().fail(error))
    }
}
