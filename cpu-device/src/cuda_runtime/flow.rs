//! Work that waits for other work, on a CPU device: what the streams, events and graphs of a whole
//! CUDA program come down to.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::{Condvar, Mutex};
use symheap_cuda_device::{Error, Kernel, LaunchConfig, Priority, Result};

use crate::grid::Grid;
use crate::scheduler::Owner;
use crate::task::{Task, Work};
use crate::{CpuDevice, Options};

/// Something to do, any number of times. The default is to do nothing.
#[derive(Clone, Default)]
pub struct Action {
    kind: Option<ActionKind>,
    despite_failure: bool,
}

#[derive(Clone)]
enum ActionKind {
    Launch(Grid),
    Call { function: Arc<dyn Fn() + Send + Sync>, on_device: bool },
}

impl Action {
    /// Calls `function` on one of the device's threads. If it stands for work `on_device`, it waits
    /// for a multiprocessor in discrete mode.
    pub fn call(on_device: bool, function: impl Fn() + Send + Sync + 'static) -> Self {
        let kind = Some(ActionKind::Call { function: Arc::new(function), on_device });
        Self { kind, despite_failure: false }
    }

    /// The same, but done even after a kernel has failed.
    pub fn despite_failure(self) -> Self {
        Self { despite_failure: true, ..self }
    }
}

/// One execution of an [`Action`].
#[derive(Clone)]
pub struct Step(Arc<StepState>);

impl Step {
    /// When it ended. What it wrote is visible to whoever sees that.
    pub fn ended(&self) -> Option<Instant> {
        self.0.ended.get().copied()
    }
}

struct StepState {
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
    unmet: usize,
    dependents: Vec<Arc<StepState>>,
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

impl StepState {
    /// Ends it, and returns its dependents.
    fn end(&self) -> Vec<Arc<Self>> {
        let mut links = self.links.lock();
        self.ended.get_or_init(Instant::now);
        let (dependents, awaited) = (std::mem::take(&mut links.dependents), links.awaited);
        drop(links);
        if awaited {
            self.shared.wake();
        }
        dependents
    }
}

/// Tells each node that one of its dependencies has ended, and returns the tasks that can start now.
fn release(mut nodes: Vec<Arc<StepState>>) -> Vec<(Task, Arc<dyn Owner>)> {
    let mut ready = Vec::new();
    while let Some(node) = nodes.pop() {
        let mut links = node.links.lock();
        links.unmet -= 1;
        if links.unmet > 0 {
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

impl Owner for StepState {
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
    /// Its own streams share its multiprocessors with the steps.
    pub device: Arc<CpuDevice>,
    shared: Arc<Shared>,
}

impl Flow {
    /// Opens a device.
    pub fn open(options: Options) -> Result<Self> {
        Ok(Self { device: Arc::new(CpuDevice::new(options)?), shared: Arc::default() })
    }

    /// A launch, checked as by [`Stream::launch`](symheap_cuda_device::Stream::launch).
    pub fn launch(
        &self,
        kernel: &Arc<dyn Kernel>,
        config: LaunchConfig,
        args: &[&[u8]],
    ) -> Result<Action> {
        let grid = Grid::new(kernel, config, args, self.device.pool.multiprocessors())?;
        Ok(Action { kind: Some(ActionKind::Launch(grid)), despite_failure: false })
    }

    /// Does `action` once all of `dependencies` have ended.
    ///
    /// # Safety
    /// The action is sound to do at any time from then until its step has ended.
    pub unsafe fn submit(&self, action: Action, priority: Priority, dependencies: &[Step]) -> Step {
        let Action { kind, despite_failure } = action;
        let task = kind.map(|kind| {
            let (work, needs_multiprocessor) = match kind {
                ActionKind::Launch(grid) => (Work::Grid(grid), true),
                ActionKind::Call { function, on_device } => {
                    (Work::Host(function), on_device && !self.device.info.host_addressable)
                }
            };
            // SAFETY: the caller's promise.
            unsafe { Task::new(work, priority, needs_multiprocessor) }
        });
        // This call counts as a dependency too, so that the step cannot start while it is being linked.
        let unmet = 1 + dependencies.len();
        let links = Mutex::new(Links { task, despite_failure, unmet, ..Links::default() });
        let node =
            Arc::new(StepState { shared: self.shared.clone(), ended: OnceLock::new(), links });
        let mut due = vec![node.clone()];
        for dependency in dependencies {
            let mut links = dependency.0.links.lock();
            let waits = dependency.ended().is_none();
            if waits { &mut links.dependents } else { &mut due }.push(node.clone());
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
