//! Joining a job, and the calls that concern a whole PE.

use crate::bootstrap::{Start, UniqueId};
use crate::collective::Purpose;
use crate::context::Domain;
use crate::job::Job;
use crate::{Counters, Result, Settings};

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
    pub(crate) job: Job,
}

impl Pe {
    /// Joins the job that a launcher started, with settings from the environment: `symheap run`,
    /// `mpirun`, `mpiexec`, `srun` or `torchrun`. A program started alone is a job of one PE.
    /// Collective.
    pub fn init() -> Result<Self> {
        Self::start(Start::Launcher, Settings::from_env())
    }

    /// As [`init`](Self::init), with these settings.
    pub fn init_with(settings: Settings) -> Result<Self> {
        Self::start(Start::Launcher, Ok(settings))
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
        Self::start(Start::UniqueId { id, rank, size }, Ok(settings))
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
        Self::start(Start::Allgather { allgather, rank, size }, Ok(settings))
    }

    fn start(start: Start<'_>, settings: Result<Settings>) -> Result<Self> {
        Ok(Self { job: Job::start(start, settings, None)? })
    }

    /// This PE's number, from 0.
    #[inline]
    pub fn rank(&self) -> usize {
        self.domain().rank
    }

    /// The number of PEs in the job.
    #[inline]
    pub fn size(&self) -> usize {
        self.domain().size
    }

    /// The number of hosts in the job. PEs are on one host if they can share memory.
    pub fn hosts(&self) -> usize {
        (0..self.size()).map(|pe| self.domain().control.layout.host_of(pe) + 1).max().unwrap_or(1)
    }

    /// This PE's number among those of its host, from 0.
    pub fn local_rank(&self) -> usize {
        self.domain().control.layout.local_rank(self.rank())
    }

    /// Orders this PE's puts, atomics and signals to each PE: earlier ones arrive before later ones.
    #[inline]
    pub fn fence(&self) -> Result<()> {
        self.job.context.fence()
    }

    /// Waits until all operations started on the default [context](crate::Context) are complete.
    #[inline]
    pub fn quiet(&self) -> Result<()> {
        self.job.context.quiet()
    }

    /// As [`quiet`](Self::quiet), for the operations on `pe` alone.
    pub fn quiet_pe(&self, pe: usize) -> Result<()> {
        self.job.context.quiet_pe(pe)
    }

    /// Completes the operations of this PE's default context and of its kernels that have ended, and
    /// waits until every PE has done so. Then reports a kernel's wrong call, if any. Collective.
    pub fn barrier(&self) -> Result<()> {
        self.job.barrier(Purpose::Barrier)?;
        self.job.kernel_fault()
    }

    /// Waits for this PE's kernels, operations and peers, and leaves the job. Collective.
    pub fn finalize(self) -> Result<()> {
        self.job.leave()
    }

    /// Fails the job: every PE's pending and later waits return an error that names this PE and
    /// gives `reason`, and waits in kernels end.
    pub fn abort(&self, reason: &str) {
        self.domain().control.fail(&format!("gave up: {reason}"));
    }

    /// The bytes that this PE has moved so far, by path.
    pub fn counters(&self) -> Counters {
        self.domain().tally.sum()
    }

    #[inline(always)]
    pub(crate) fn domain(&self) -> &Domain {
        self.job.domain()
    }
}

impl std::fmt::Debug for Pe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PE {} of {}", self.rank(), self.size())
    }
}
