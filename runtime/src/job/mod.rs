//! A PE's life: joining a job, meeting its peers, and leaving.

mod contexts;
mod faults;
mod kernels;
pub(crate) mod network_choice;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use symheap_cuda_device::process::ParentOnly;

use self::contexts::OtherContexts;
pub(crate) use self::kernels::{Kernels, outlast};
use crate::base::op::Segment;
use crate::bootstrap::{Start, UniqueId};
use crate::collective::{Purpose, Tag, runtime_bytes};
use crate::context::observer::Origin;
use crate::context::paths::Paths;
use crate::context::{Context, Sharing};
use crate::control::{BootstrapInfo, Control, Listener, Stage};
use crate::heap::Heap;
use crate::heap::globals::Globals;
use crate::segment::Space;
use crate::team::Teams;
use crate::tools::{ToolThreads, Tools};
use crate::transport::{self, Transport};
use crate::{Error, Result, Settings};

/// One processing element: a member of a job, with its own symmetric heaps.
///
/// Any thread may use it. Calls marked *collective* must be made by every PE, in the same order and
/// with the same arguments; PEs that disagree fail the job with a message that shows both sides.
///
/// Dropping it is [`finalize`](Self::finalize), except in a panic, when it fails the job at once.
///
/// A forked child is no PE. Its gets from its parent's rank read a private copy, made at the fork.
/// Its other operations return an error, and what it drops stays the parent's.
///
/// ```
/// let pe = symheap::Pe::init()?;
/// println!("PE {} of {}", pe.rank(), pe.size());
/// pe.barrier()?;
/// pe.finalize()?;
/// # Ok::<(), symheap::Error>(())
/// ```
pub struct Pe {
    // In the order of teardown: each field may use those after it.
    tools: ParentOnly<ToolThreads>,
    pub(crate) kernels: ParentOnly<OnceLock<Kernels>>,
    pub(crate) teams: ParentOnly<Teams>,
    pub(crate) context: ParentOnly<Context>,
    contexts: ParentOnly<Mutex<OtherContexts>>,

    _listener: ParentOnly<Listener>,
    /// Keeps the transport, also one for device memory alone, until the listener has stopped.
    transport_owner: ParentOnly<OnceLock<Arc<dyn Transport>>>,
    /// The network that host memory is on.
    pub(crate) transport: ParentOnly<Option<Arc<dyn Transport>>>,
    pub(crate) collective: Mutex<Collective>,
    /// By segment. Not under `collective`, so that dropping an array never waits for a barrier.
    heaps: Mutex<[Heap; 2]>,
}

/// What collective calls take turns with.
#[derive(Default)]
pub(crate) struct Collective {
    finalized: bool,
}

impl Pe {
    /// Joins the job that a launcher started, with settings from the environment: `symheap run`,
    /// `mpirun`, `mpiexec`, `srun` or `torchrun`. A program started alone is a job of one PE.
    /// Collective.
    pub fn init() -> Result<Self> {
        Self::start(Start::Launcher, Settings::from_env(), None)
    }

    /// As [`init`](Self::init), with these settings.
    pub fn init_with(settings: Settings) -> Result<Self> {
        Self::start(Start::Launcher, Ok(settings), None)
    }

    /// Joins the job that `id` names, as PE `rank` of `size`, whatever started the process.
    /// Collective.
    ///
    /// ```no_run
    /// # use symheap::{Pe, Settings, UniqueId};
    /// # let (rank, size, broadcast) = (0, 1, |_: &mut [u8]| ());
    /// let settings = Settings::from_env()?;
    /// let mut bytes = [0; UniqueId::BYTES];
    /// if rank == 0 {
    ///     bytes = UniqueId::new(&settings)?.to_bytes();
    /// }
    /// broadcast(&mut bytes);
    /// let pe = Pe::init_with_id(&UniqueId::from_bytes(&bytes)?, rank, size, settings)?;
    /// # Ok::<(), symheap::Error>(())
    /// ```
    pub fn init_with_id(
        id: &UniqueId,
        rank: usize,
        size: usize,
        settings: Settings,
    ) -> Result<Self> {
        Self::start(Start::UniqueId { id, rank, size }, Ok(settings), None)
    }

    /// Forms a job with the processes or threads that `allgather` reaches, as PE `rank` of `size`.
    /// Collective.
    ///
    /// `allgather(mine, all)` must fill `all` with every PE's `mine`, in the order of their ranks.
    /// It is called twice, on this thread, and carries the job's secret.
    pub fn init_with_allgather<E: std::fmt::Display>(
        rank: usize,
        size: usize,
        settings: Settings,
        mut allgather: impl FnMut(&[u8], &mut [u8]) -> Result<(), E>,
    ) -> Result<Self> {
        let allgather =
            &mut |mine: &[u8], all: &mut [u8]| allgather(mine, all).map_err(|why| why.to_string());
        Self::start(Start::Allgather { allgather, rank, size }, Ok(settings), None)
    }

    pub(crate) fn start(
        start: Start<'_>,
        settings: Result<Settings>,
        globals: Option<Globals>,
    ) -> Result<Self> {
        Self::join(start.bootstrap(&settings, crate::tools::broker::extension)?, settings, globals)
    }

    pub(crate) fn join(
        info: BootstrapInfo,
        settings: Result<Settings>,
        globals: Option<Globals>,
    ) -> Result<Self> {
        let BootstrapInfo { rank, size, starter, .. } = info;
        // Declared first, so that it outlives the listener on an error too.
        let transport_owner = OnceLock::new();
        let usable = settings.clone().ok().filter(|it| it.check().is_ok()).unwrap_or_default();
        let tools = Tools::new(rank, size, &usable, globals.is_some());
        let (control, listener) = Control::open(info, tools.clone())?;
        tools.install(&control);
        // Every PE gets such an error alike, so none needs to hear of it.
        let unanimous = |_: &Error| control.leave();
        let space = Arc::new(
            Space::new(control.clone(), rank, size, settings, globals, starter, tools.clone())
                .inspect_err(unanimous)?,
        );
        let tools = tools.start(&space).inspect_err(unanimous)?;
        // For the default context, and for collectives.
        let two_paths = || {
            Ok::<_, Error>([
                Paths::new(&space, Origin::Host)?,
                Paths::new(&space, Origin::Runtime)?,
            ])
        };
        let (transport, [paths, collective_paths]) = match space.settings.uses_network() {
            false => (None, two_paths()?),
            true => {
                let nics = || network_choice::nics(&control, &space.placement, &space.settings);
                let opened = transport::open(space.clone(), &control, &space.settings, nics);
                let opened = opened.and_then(|transport| {
                    space.debug(format_args!("peers are reached through {}", transport.describe()));
                    let transport = transport_owner.get_or_init(|| Arc::from(transport));
                    space.install_transport(transport);
                    Ok((two_paths()?, transport.clone()))
                });
                control
                    .agree(opened.as_ref().map(drop).map_err(Error::clone))
                    .inspect_err(unanimous)?;
                opened.map(|(paths, transport)| (Some(transport), paths))?
            }
        };
        let pe = Self {
            tools: tools.into(),
            kernels: OnceLock::new().into(),
            heaps: Mutex::new([Heap::host(&space.settings), Heap::device(&space.settings, 0)]),
            teams: Teams::new(Context::new(collective_paths, None, Sharing::FREE)).into(),
            context: Context::new(paths, None, Sharing::FREE).into(),
            contexts: Mutex::<OtherContexts>::default().into(),

            _listener: listener.into(),
            transport_owner: transport_owner.into(),
            transport: transport.into(),
            collective: Mutex::default(),
        };
        if pe.transport.is_some() {
            let fixed = [
                (Segment::Runtime, runtime_bytes(size)),
                (Segment::Globals, pe.space().globals.len),
            ];
            for (segment, len) in fixed.into_iter().filter(|&(_, len)| len > 0) {
                pe.grow(segment, len).inspect_err(|error| drop(pe.space().fail(error.clone())))?;
            }
            control.agree(Ok(()))?;
        }
        control.begin(Stage::Running);
        let (space, process) = (pe.space(), std::process::id());
        let heap = space.own_address(Segment::Host);
        space.debug(format_args!(
            "process {process} is one of {size} PEs, with its host heap at {heap:#x}"
        ));
        space.debug(format_args!("it has {}", space.placement.row()));
        Ok(pe)
    }

    /// This PE's number, from 0.
    #[inline]
    pub fn rank(&self) -> usize {
        self.space().rank
    }

    /// The number of PEs in the job.
    #[inline]
    pub fn size(&self) -> usize {
        self.space().size
    }

    /// The number of hosts in the job. PEs are on one host if they can share memory.
    pub fn hosts(&self) -> usize {
        (0..self.size()).map(|pe| self.space().host_of(pe) + 1).max().unwrap_or(1)
    }

    /// This PE's number among those of its host, from 0.
    pub fn local_rank(&self) -> usize {
        self.space().local_rank()
    }

    /// Orders this PE's puts, atomics and signals to each PE: earlier ones arrive before later ones.
    #[inline]
    pub fn fence(&self) -> Result<()> {
        self.context.fence()
    }

    /// Waits until all operations started on the default [context](crate::Context) are complete.
    #[inline]
    pub fn quiet(&self) -> Result<()> {
        self.context.quiet()
    }

    /// As [`quiet`](Self::quiet), for the operations on `pe` alone.
    pub fn quiet_pe(&self, pe: usize) -> Result<()> {
        self.context.quiet_pe(pe)
    }

    /// Completes the operations of this PE's default context and of its kernels that have ended, and
    /// waits until every PE has done so. Then reports a kernel's wrong call, if any. Collective.
    pub fn barrier(&self) -> Result<()> {
        self.complete()?;
        self.teams.meet(&self.teams.world, Tag::plain(Purpose::Barrier))?;
        self.kernel_fault()
    }

    /// Waits for this PE's kernels, operations and peers, and leaves the job. Collective.
    pub fn finalize(self) -> Result<()> {
        self.leave()
    }

    /// Fails the job: every PE's pending and later waits return an error that names this PE and
    /// gives `reason`, and waits in kernels end.
    pub fn abort(&self, reason: &str) {
        self.space().control.fail(&format!("gave up: {reason}"));
    }

    #[inline(always)]
    pub(crate) fn space(&self) -> &Space {
        &self.context.space
    }

    pub(crate) fn heap<T>(&self, segment: Segment, work: impl FnOnce(&mut Heap) -> T) -> T {
        work(&mut self.heaps.lock()[segment as usize])
    }

    /// Completes the operations of the default context, and of kernels that have ended.
    #[inline]
    pub(crate) fn complete(&self) -> Result<()> {
        self.space().health.check_process()?;
        if let Some(kernels) = self.kernels.get() {
            kernels.proxy.complete(self.space()).map_err(|error| self.space().fail(error))?;
        }
        self.context.quiet()
    }

    /// A barrier inside a longer collective call.
    pub(crate) fn synchronize(&self, _turn: &mut Collective, tag: Tag) -> Result<()> {
        self.complete()?;
        self.teams.meet(&self.teams.world, tag)
    }

    pub(crate) fn leave(&self) -> Result<()> {
        self.space().health.check_process()?;
        let mut collective = self.collective.lock();
        if std::mem::replace(&mut collective.finalized, true) {
            return Ok(());
        }
        self.await_kernels()?;
        self.quiet_other_contexts()?;
        self.synchronize(&mut collective, Tag::plain(Purpose::Finalize))?;
        self.teams.progress.stop();
        self.space().control.begin(Stage::Finalize);
        // The barrier's own writes must land before any connection closes.
        self.teams.engine.context().quiet()?;
        if self.space().transport().is_some() {
            self.space().control.agree(Ok(()))?;
        }
        self.tools.finish();
        self.space().control.leave();
        self.kernel_fault()
    }
}

impl Drop for Pe {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.space().control.fail("panicked");
        } else {
            let _ = self.leave();
        }
    }
}

impl std::fmt::Debug for Pe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PE {} of {}", self.rank(), self.size())
    }
}
