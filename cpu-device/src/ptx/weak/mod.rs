//! The weak mode: global memory that is as disorderly as chapter 8 of the PTX ISA allows.
//!
//! A device keeps a short history of all that its kernels touch (`history.rs`). A write stays
//! out of real memory, where the host and other devices would see it, until a release of system
//! scope. It stays hidden from the device's other threads until a release has published it and they
//! have acquired since (`model.rs`). A change made from outside is hidden in the same way.
//!
//! Wherever the model is coarser than the ISA it shows a write too early, never too late. So it
//! can miss a fault, but a correct program passes.

mod history;
mod model;
#[cfg(test)]
mod tests;
mod time;

use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

use parking_lot::Mutex;

use self::model::{Model, Threads};
use self::time::Time;
use super::access::{Access, Modify, Order, Scope};

/// One device's weak memory. One lock covers it, so the device's accesses have a total order.
pub(crate) struct Memory {
    model: Mutex<Model>,
    /// What looks at real memory before each step, if steps take the place of the clock.
    pub observer: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl Memory {
    pub fn new(seed: u64) -> Arc<Self> {
        Arc::new(Self { model: Mutex::new(Model::new(seed)), observer: OnceLock::new() })
    }

    /// Adds a worker to a PTX kernel, whose workers all pass the same `running`. The first starts
    /// the kernel, which sees all that was written before.
    pub fn join(self: &Arc<Self>, running: &Mutex<Weak<Launch>>) -> Arc<Launch> {
        let mut running = running.lock();
        running.upgrade().unwrap_or_else(|| {
            let start = self.model.lock().start_launch(Instant::now());
            let launch = Arc::new(Launch { memory: self.clone(), start });
            *running = Arc::downgrade(&launch);
            launch
        })
    }

    /// Starts a kernel that runs natively. It uses real memory and yet is within device scope, so
    /// while it runs, device scope does all that system scope does.
    pub fn native_launch(self: &Arc<Self>) -> NativeLaunch {
        self.model.lock().start_native();
        NativeLaunch(self.clone())
    }

    /// Completes every write. It must be called before memory that kernels have used is unmapped.
    pub fn drain(&self) {
        self.model.lock().drain();
    }
}

/// A running PTX kernel. When its last worker leaves, it publishes the kernel's writes.
pub(crate) struct Launch {
    memory: Arc<Memory>,
    start: Time,
}

impl Launch {
    pub fn block(self: &Arc<Self>, threads: usize) -> Block {
        let threads = self.memory.model.lock().start_block(self.start, threads);
        Block { launch: self.clone(), threads }
    }
}

impl Drop for Launch {
    fn drop(&mut self) {
        self.memory.model.lock().end_launch(self.start);
    }
}

/// A running native kernel.
pub(crate) struct NativeLaunch(Arc<Memory>);

impl Drop for NativeLaunch {
    fn drop(&mut self) {
        self.0.model.lock().end_native();
    }
}

/// A running block. Its end publishes nothing, as on a GPU.
pub struct Block {
    launch: Arc<Launch>,
    threads: Threads,
}

impl Block {
    /// # Safety
    /// The access is aligned, and its memory stays mapped until the launch ends or a drain.
    #[cold]
    pub unsafe fn load(&mut self, access: Access) -> u128 {
        // SAFETY: the caller's promise.
        unsafe { self.launch.memory.model.lock().load(&mut self.threads, access) }
    }

    /// # Safety
    /// As for [`load`](Self::load).
    #[cold]
    pub unsafe fn store(&mut self, access: Access, value: u128) {
        // SAFETY: the caller's promise.
        unsafe { self.launch.memory.model.lock().store(&mut self.threads, access, value) }
    }

    /// # Safety
    /// As for [`load`](Self::load).
    #[cold]
    pub unsafe fn update(&mut self, access: Access, new: Modify<'_>) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.launch.memory.model.lock().update(&mut self.threads, access, new) }
    }

    pub fn fence(&mut self, thread: usize, order: Order, scope: Scope) {
        self.launch.memory.model.lock().fence(&mut self.threads, thread, order, scope);
    }

    pub fn barrier(&mut self, threads: impl Iterator<Item = usize>) {
        self.launch.memory.model.lock().barrier(&mut self.threads, &threads.collect::<Vec<_>>());
    }

    /// Completes the writes that have been held for long enough.
    pub fn tick(&mut self) {
        let Memory { model, observer, .. } = &*self.launch.memory;
        let Some(observe) = observer.get() else { return model.lock().tick(Instant::now()) };
        observe();
        model.lock().step();
    }

    /// How many strong accesses found that one to their word had too narrow a scope.
    pub fn narrow_scopes(&self) -> u64 {
        self.threads.narrow_scopes
    }
}
