//! Work that waits for other work, on a CPU device: what the streams, events and graphs of a whole
//! CUDA program come down to. It serves the C library.

use std::ffi::c_void;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use crate::grid::Grid;
use crate::module::CpuKernel;
use crate::scheduler::Owner;
use crate::task::{Task, Transfer, Work};
use crate::{CpuDevice, Options};
use symheap_cuda_device::{Device, Error, Kernel, LaunchConfig, Priority, Result};

/// A kernel that is linked into this process.
///
/// # Safety
/// `record` is a `KernelRecord` of `symheap/cpu/abi.h`, whose code outlasts the kernel's launches.
pub unsafe fn linked_kernel(name: &str, record: *const c_void) -> Arc<dyn Kernel> {
    // SAFETY: the caller's promise.
    Arc::new(unsafe { CpuKernel::linked(name, &*record.cast()) })
}

/// Copies as a stream does: an aligned word is never torn.
///
/// # Safety
/// Both ranges are valid, and do not overlap.
pub unsafe fn copy(to: usize, from: usize, len: usize) {
    // SAFETY: the caller's promise.
    unsafe { Transfer { to: to as u64, from: from as u64, len }.run() }
}

/// Something to do, any number of times. The default is to do nothing.
#[derive(Clone, Default)]
pub struct Action {
    deed: Option<Deed>,
    despite_failure: bool,
}

#[derive(Clone)]
enum Deed {
    Launch(Grid),
    Call { function: Arc<dyn Fn() + Send + Sync>, on_device: bool },
}

impl Action {
    /// Calls `function` on one of the device's threads. If it stands for work `on_device`, it waits
    /// for a multiprocessor in discrete mode.
    pub fn call(on_device: bool, function: impl Fn() + Send + Sync + 'static) -> Self {
        let deed = Some(Deed::Call { function: Arc::new(function), on_device });
        Self { deed, despite_failure: false }
    }

    /// The same, but done even after a kernel has failed.
    pub fn despite_failure(self) -> Self {
        Self { despite_failure: true, ..self }
    }
}

/// One doing of an [`Action`].
#[derive(Clone)]
pub struct Step(Arc<Node>);

impl Step {
    /// When it ended. What it wrote is visible to whoever sees that.
    pub fn ended(&self) -> Option<Instant> {
        self.0.ended.get().copied()
    }
}

struct Node {
    shared: Arc<Shared>,
    /// Set under the lock of `links`.
    ended: OnceLock<Instant>,
    links: Mutex<Links>,
}

#[derive(Default)]
struct Links {
    task: Option<Task>,
    despite_failure: bool,
    /// How many steps it still waits for.
    leaders: usize,
    followers: Vec<Arc<Node>>,
    awaited: bool,
}

#[derive(Default)]
struct Shared {
    failure: OnceLock<Error>,
    /// Held to sleep on `changed`, and taken before waking it, so that no wake-up is lost.
    sleepers: Mutex<()>,
    changed: Condvar,
}

impl Shared {
    fn wake(&self) {
        drop(self.sleepers.lock());
        self.changed.notify_all();
    }
}

impl Node {
    /// Ends it, and returns its followers.
    fn end(&self) -> Vec<Arc<Self>> {
        let mut links = self.links.lock();
        self.ended.get_or_init(Instant::now);
        let (followers, awaited) = (std::mem::take(&mut links.followers), links.awaited);
        drop(links);
        if awaited {
            self.shared.wake();
        }
        followers
    }
}

/// Tells each node that one of its leaders has ended, and returns the tasks that can start now.
fn release(mut nodes: Vec<Arc<Node>>) -> Vec<(Task, Arc<dyn Owner>)> {
    let mut ready = Vec::new();
    while let Some(node) = nodes.pop() {
        let mut links = node.links.lock();
        links.leaders -= 1;
        if links.leaders > 0 {
            continue;
        }
        let may_start = links.despite_failure || node.shared.failure.get().is_none();
        let task = links.task.take().filter(|_| may_start);
        drop(links);
        match task {
            Some(task) => ready.push((task, node as Arc<dyn Owner>)),
            None => nodes.extend(node.end()),
        }
    }
    ready
}

impl Owner for Node {
    fn advance(self: Arc<Self>, failure: Option<Error>) -> Vec<(Task, Arc<dyn Owner>)> {
        if let Some(failure) = failure {
            self.shared.failure.get_or_init(|| {
                // A C program gets only a code, and may never ask for that.
                symheap_cuda_device::note!("{failure}");
                failure
            });
            self.shared.wake();
        }
        release(self.end())
    }
}

/// A CPU device with its steps. After a kernel has failed, no step starts. Nor does any after it has
/// been dropped.
pub struct Flow {
    device: Arc<CpuDevice>,
    shared: Arc<Shared>,
}

impl Flow {
    /// Opens a device.
    pub fn open(options: Options) -> Result<Self> {
        Ok(Self { device: Arc::new(CpuDevice::new(options)?), shared: Arc::default() })
    }

    /// The device, whose own streams share its multiprocessors with the steps.
    pub fn device(&self) -> Arc<dyn Device> {
        self.device.clone()
    }

    /// The device, for what only the CPU device can do.
    pub fn cpu_device(&self) -> &CpuDevice {
        &self.device
    }

    /// A launch, checked as by [`Stream::launch`](symheap_cuda_device::Stream::launch).
    pub fn launch(
        &self,
        kernel: &Arc<dyn Kernel>,
        config: LaunchConfig,
        args: &[&[u8]],
    ) -> Result<Action> {
        let grid = Grid::new(kernel, config, args, self.device.pool.multiprocessors())?;
        Ok(Action { deed: Some(Deed::Launch(grid)), despite_failure: false })
    }

    /// Does `action` once all of `leaders` have ended.
    ///
    /// # Safety
    /// The action is sound to do at any time from then until its step has ended.
    pub unsafe fn submit(&self, action: Action, priority: Priority, leaders: &[Step]) -> Step {
        let Action { deed, despite_failure } = action;
        let task = deed.map(|deed| {
            let (work, needs_multiprocessor) = match deed {
                Deed::Launch(grid) => (Work::Grid(grid), true),
                Deed::Call { function, on_device } => {
                    (Work::Host(function), on_device && !self.device.info.host_addressable)
                }
            };
            // SAFETY: the caller's promise.
            unsafe { Task::new(work, priority, needs_multiprocessor) }
        });
        // This call counts as a leader too, so that the step cannot start while it is being linked.
        let links = Mutex::new(Links {
            task,
            despite_failure,
            leaders: 1 + leaders.len(),
            ..Links::default()
        });
        let node = Arc::new(Node { shared: self.shared.clone(), ended: OnceLock::new(), links });
        let mut due = vec![node.clone()];
        for leader in leaders {
            let mut links = leader.0.links.lock();
            let waits = leader.ended().is_none();
            if waits { &mut links.followers } else { &mut due }.push(node.clone());
        }
        for (task, owner) in release(due) {
            self.device.pool.submit(task, owner);
        }
        Step(node)
    }

    /// Why the first kernel to fail did.
    pub fn failure(&self) -> Option<&Error> {
        self.shared.failure.get()
    }

    /// Waits until `step` has ended or any kernel has failed, since it may wait for that kernel.
    pub fn wait(&self, step: &Step) {
        step.0.links.lock().awaited = true;
        let mut sleepers = self.shared.sleepers.lock();
        let pending = |_: &mut ()| step.ended().is_none() && self.failure().is_none();
        self.shared.changed.wait_while(&mut sleepers, pending);
    }
}
