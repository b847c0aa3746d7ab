//! Hands tasks to worker threads, as far as multiprocessors are free.
//!
//! A grid begins with one worker for each core, which is all that blocks need unless they wait.
//! It widens, up to the number of multiprocessors, when a block says that it has stalled, or when
//! the watchdog sees no block begin for a while: a spin on a volatile word says nothing.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};
use rustix::thread::sched_getcpu;
use symheap_cuda_device::{Error, KernelActivity, Priority, Result, RunningKernels};

use crate::executor::Executor;
use crate::failed;
use crate::ptx::weak;
use crate::task::Task;
use crate::watchdog::{self, BlockWatchdog};

/// How long one idle worker stays awake, so that the next launch needs no system call.
const LINGER: Duration = Duration::from_micros(20);
const WATCHDOG_PERIOD: Duration = Duration::from_millis(2);

/// Whoever awaits a task's end.
pub(crate) trait Owner: Send + Sync {
    /// Takes note that its task has ended, and returns those that can start now.
    fn advance(self: Arc<Self>, failure: Option<Error>) -> Vec<(Task, Arc<dyn Owner>)>;
}

/// A device's threads. Dropping it ends them; every stream holds it, so they are idle by then.
pub(crate) struct Pool(Arc<Scheduler>);

impl Pool {
    pub fn start(
        multiprocessors: u32,
        cores: u32,
        weak: Option<Arc<weak::Memory>>,
    ) -> Result<Self> {
        let state = Mutex::new(State { free: multiprocessors, ..State::default() });
        let scheduler = Scheduler { multiprocessors, cores, weak, state, ..Scheduler::default() };
        let pool = Self(Arc::new(scheduler));
        pool.0.spawn(&mut pool.0.state.lock(), "symheap-watch", Scheduler::watch)?;
        pool.0.add_worker(&mut pool.0.state.lock())?;
        Ok(pool)
    }

    pub fn multiprocessors(&self) -> u32 {
        self.0.multiprocessors
    }

    pub fn kernel_activity(&self) -> &KernelActivity {
        &self.0.activity
    }

    /// Runs `task`, and then each that `owner` has after it.
    pub fn submit(&self, task: Task, owner: Arc<dyn Owner>) {
        let mut state = self.0.state.lock();
        state.submitter_core = sched_getcpu();
        self.0.admit(&mut state, task, owner);
        self.0.call_worker(&mut state);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.closing = true;
        let threads = std::mem::take(&mut state.threads);
        drop(state);
        self.0.wake_worker.notify_all();
        self.0.wake_watchdog.notify_all();
        for thread in threads {
            // A panic there has been reported already.
            let _ = thread.join();
        }
    }
}

#[derive(Default)]
struct Scheduler {
    multiprocessors: u32,
    cores: u32,
    weak: Option<Arc<weak::Memory>>,
    activity: Arc<KernelActivity>,
    state: Mutex<State>,
    wake_worker: Condvar,
    wake_watchdog: Condvar,
    /// A hint to the lingering worker to look at the state. Relaxed, as the lock orders the rest.
    called: AtomicBool,
    /// A hint that a high-priority task waits for a multiprocessor. Relaxed likewise.
    urgent: AtomicBool,
}

#[derive(Default)]
struct State {
    /// The task at the head of each busy stream, by priority and then by age.
    active: Vec<Active>,
    /// Multiprocessors that no task holds.
    free: u32,
    /// Workers that are awake, or have been woken, and are about to look for a task.
    searching: u32,
    lingering: bool,
    /// Where the latest task came from. A worker that lingered there would hold up the next.
    submitter_core: usize,
    watchdog_awake: bool,
    closing: bool,
    threads: Vec<JoinHandle<()>>,
}

struct Active {
    task: Arc<Task>,
    owner: Arc<dyn Owner>,
    workers: u32,
    /// One for each worker.
    watchdogs: Vec<Arc<BlockWatchdog>>,
    /// The most workers it may have for now.
    width: u32,
    /// Multiprocessors held: one for each worker, or all that a cooperative grid will need.
    held: u32,
    /// Its unclaimed parts when the watchdog last looked.
    last_seen: Option<u64>,
    _running: Option<RunningKernels>,
}

impl Active {
    fn wants_worker(&self) -> bool {
        self.workers < self.width && self.task.unclaimed() > 0
    }

    /// The multiprocessors that it must be given to take on another worker.
    fn shortfall(&self) -> u32 {
        match (self.task.needs_multiprocessor, self.task.cooperative()) {
            (false, _) => 0,
            (true, false) => 1,
            // All at once, or two such grids could each hold what the other lacks.
            (true, true) => self.width - self.held,
        }
    }
}

impl State {
    fn startable(&self) -> Option<usize> {
        self.active
            .iter()
            .position(|active| active.wants_worker() && active.shortfall() <= self.free)
    }

    /// The locations of barriers that have been waited in for too long, each with its warning.
    fn overdue_barriers(&self) -> Vec<(String, String)> {
        let grids = self.active.iter().filter_map(|it| Some((it.task.grid()?, &it.watchdogs)));
        let blocks = grids.flat_map(|(grid, all)| all.iter().map(move |it| (grid, it)));
        // SAFETY: an active task keeps its kernel loaded.
        blocks.filter_map(|(grid, watchdog)| unsafe { watchdog.look(&grid.kernel.name) }).collect()
    }

    fn position(&self, task: &Arc<Task>) -> usize {
        let found = self.active.iter().position(|active| Arc::ptr_eq(&active.task, task));
        found.expect("a task stays active while a worker is in it")
    }
}

impl Scheduler {
    fn admit(&self, state: &mut State, task: Task, owner: Arc<dyn Owner>) {
        let resident = task.parts().min(self.multiprocessors.into()) as u32;
        let width = if task.cooperative() { resident } else { resident.min(self.cores) };
        if width < resident && !std::mem::replace(&mut state.watchdog_awake, true) {
            self.wake_watchdog.notify_one();
        }
        let index = match task.priority {
            Priority::Normal => state.active.len(),
            Priority::High => state.active.partition_point(|it| it.task.priority == Priority::High),
        };
        let task = Arc::new(task);
        let (watchdogs, _running) = (Vec::new(), task.grid().map(|_| self.activity.begin()));
        let active = Active {
            task,
            owner,
            workers: 0,
            watchdogs,
            width,
            held: 0,
            last_seen: None,
            _running,
        };
        state.active.insert(index, active);
    }

    /// Follows each change of state. One worker is enough: it calls the next when it takes a task.
    fn call_worker(self: &Arc<Self>, state: &mut State) {
        let starved = |it: &Active| {
            it.task.priority == Priority::High && it.wants_worker() && it.shortfall() > state.free
        };
        self.urgent.store(state.active.iter().any(starved), Relaxed);
        if state.startable().is_none() {
            return;
        }
        if state.searching > 0 {
            self.called.store(true, Relaxed);
        } else if self.wake_worker.notify_one() {
            state.searching += 1;
        } else if let Err(error) = self.add_worker(state) {
            tracing::warn!("work on the CPU device waits for a thread to come free: {error}");
        }
    }

    fn add_worker(self: &Arc<Self>, state: &mut State) -> Result<()> {
        self.spawn(state, "symheap-block", Self::work)?;
        state.searching += 1;
        Ok(())
    }

    fn spawn(self: &Arc<Self>, state: &mut State, name: &str, main: fn(&Arc<Self>)) -> Result<()> {
        let scheduler = self.clone();
        let thread = symheap_cuda_device::spawn(name.to_owned(), move || main(&scheduler));
        state.threads.push(thread.map_err(failed("pthread_create"))?);
        Ok(())
    }

    /// A worker's life. It counts as searching except while it sleeps or is in a task.
    fn work(self: &Arc<Self>) {
        let mut executor = Executor::default();
        let mut state = self.state.lock();
        let mut just_worked = false;
        while !state.closing {
            if let Some(index) = state.startable() {
                self.take_part(&mut state, index, &mut executor);
                just_worked = true;
            } else if std::mem::take(&mut just_worked)
                && !state.lingering
                && state.submitter_core != sched_getcpu()
            {
                self.linger(&mut state);
            } else {
                state.searching -= 1;
                self.wake_worker.wait(&mut state);
            }
        }
    }

    fn take_part(
        self: &Arc<Self>,
        state: &mut MutexGuard<'_, State>,
        index: usize,
        executor: &mut Executor,
    ) {
        let granted = state.active[index].shortfall();
        state.free -= granted;
        state.searching -= 1;
        let active = &mut state.active[index];
        active.held += granted;
        active.workers += 1;
        active.watchdogs.push(executor.watchdog.clone());
        let task = active.task.clone();
        self.call_worker(state);

        let preemptible = task.priority == Priority::Normal && !task.cooperative();
        MutexGuard::unlocked(state, || {
            let give_way = || preemptible && self.urgent.load(Relaxed);
            let _native =
                self.weak.as_ref().filter(|_| task.is_native()).map(|it| it.native_launch());
            task.work(executor, &|| self.widen(&task), give_way);
        });

        let index = state.position(&task);
        drop(task);
        let active = &mut state.active[index];
        active.workers -= 1;
        active.watchdogs.retain(|watchdog| !Arc::ptr_eq(watchdog, &executor.watchdog));
        let all_claimed = active.task.unclaimed() == 0;
        if all_claimed || !active.task.cooperative() {
            let kept = active.held.min(active.workers);
            let freed = std::mem::replace(&mut active.held, kept) - kept;
            state.free += freed;
        }
        if !all_claimed || state.active[index].workers > 0 {
            state.searching += 1;
            return;
        }

        let Active { task, owner, .. } = state.active.remove(index);
        let task = Arc::into_inner(task).expect("workers let go of a task under the lock");
        let failure = MutexGuard::unlocked(state, || task.finish());
        // Before the stream is seen to be idle, so that its next launch wakes no other worker.
        state.searching += 1;
        for (next, owner) in MutexGuard::unlocked(state, || owner.advance(failure)) {
            self.admit(state, next, owner);
        }
    }

    fn linger(&self, state: &mut MutexGuard<'_, State>) {
        state.lingering = true;
        self.called.store(false, Relaxed);
        MutexGuard::unlocked(state, || {
            let start = Instant::now();
            while !self.called.load(Relaxed) && start.elapsed() < LINGER {
                std::hint::spin_loop();
            }
        });
        state.lingering = false;
    }

    /// Lets one more block begin, in the place of one that waits.
    fn widen(self: &Arc<Self>, task: &Arc<Task>) {
        if task.cooperative() || task.unclaimed() == 0 {
            return;
        }
        let mut state = self.state.lock();
        let index = state.position(task);
        let active = &mut state.active[index];
        active.width = self.multiprocessors.min(active.width + 1);
        self.call_worker(&mut state);
    }

    /// The watchdog's life. While no grid could be wider, it wakes only to look at barriers.
    fn watch(self: &Arc<Self>) {
        let mut state = self.state.lock();
        let (mut looked, mut told) = (Instant::now(), HashSet::new());
        while !state.closing {
            if looked.elapsed() >= watchdog::PERIOD {
                looked = Instant::now();
                let mut overdue = state.overdue_barriers();
                overdue.retain(|(location, _)| told.insert(location.clone()));
                for (location, warning) in overdue {
                    MutexGuard::unlocked(&mut state, || {
                        symheap_cuda_device::note!("{location}: warning: {warning}")
                    });
                }
                continue;
            }
            if !state.watchdog_awake {
                self.wake_watchdog.wait_until(&mut state, looked + watchdog::PERIOD);
                continue;
            }
            self.wake_watchdog.wait_for(&mut state, WATCHDOG_PERIOD);
            let mut watching = false;
            for active in state.active.iter_mut().filter(|active| !active.task.cooperative()) {
                let unclaimed = active.task.unclaimed();
                if unclaimed == 0 || active.task.parts() == 1 {
                    continue;
                }
                let stuck = active.last_seen.replace(unclaimed) == Some(unclaimed);
                if stuck && active.workers == active.width {
                    active.width = self.multiprocessors.min(active.width * 2);
                }
                watching |= active.width < self.multiprocessors;
            }
            state.watchdog_awake = watching;
            self.call_worker(&mut state);
        }
    }
}
