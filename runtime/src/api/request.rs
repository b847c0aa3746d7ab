//! Collectives in flight.

use std::sync::Arc;

use symheap_cuda_device::Event;

use crate::collective::{Call, about_queue};
use crate::context::observer;
use crate::{Result, Team};

/// A collective that has been started, and advances with no further call. Until it has finished,
/// its source must not be written, nor its dest read.
///
/// A team's collectives finish in the order in which they started. Dropping a request waits for it.
///
/// ```
/// # let pe = symheap::Pe::init()?;
/// let gradients = pe.alloc::<f32>(symheap::Memory::Host, 1 << 10)?;
/// let request = pe.world().start_reduce(&gradients, &gradients, symheap::Reduction::Sum)?;
/// // Other work.
/// request.wait()?;
/// # Ok::<(), symheap::Error>(())
/// ```
///
/// Its arrays stay borrowed:
///
/// ```compile_fail,E0505
/// # let pe = symheap::Pe::init().unwrap();
/// let array = pe.alloc::<u8>(symheap::Memory::Host, 8).unwrap();
/// let request = pe.world().start_broadcast(&array, &array, 0).unwrap();
/// drop(array);
/// request.wait().unwrap();
/// ```
#[derive(Debug)]
#[must_use = "dropping a request waits for it at once"]
pub struct Request<'a> {
    team: Team<'a>,
    number: u64,
}

impl<'pe> Team<'pe> {
    /// # Safety
    /// The call's private buffers are valid.
    #[inline(always)]
    pub(crate) unsafe fn run(&self, call: Call<'_>) -> Result<()> {
        self.prepare_buffers(&call)?;
        // SAFETY: the caller's promise.
        unsafe { self.pe.job.teams.engine.run(&self.comm, &call) }?;
        self.pe.job.context.note_learning()
    }

    /// # Safety
    /// The call's private buffers are valid until it has finished. Symmetric ones need no promise:
    /// they stay mapped while the PE lives, even if the request is leaked.
    pub(crate) unsafe fn start(&self, call: Call<'_>) -> Result<Request<'pe>> {
        self.prepare_buffers(&call)?;
        let (teams, domain, buffers) = (&self.pe.job.teams, self.pe.domain(), call.buffers());
        let sym_addrs = call.sym_addrs();
        // SAFETY: the caller's promise.
        let number = unsafe { teams.progress.start(&teams.engine, &self.comm, call) }?;
        domain.inform(observer::Event::CollectiveStarted { team: self.comm.id, number, buffers });
        // The request may be leaked, and in C it borrows nothing.
        self.pe.job.heaps.hold(sym_addrs.into_iter().flatten(), || {
            // The progress thread keeps a team alive while it has work.
            let team = Arc::downgrade(&self.comm);
            let has_finished =
                move || team.upgrade().is_none_or(|it| it.queue.has_finished(number));
            Ok(Some(Event::new(move || Ok(has_finished()))))
        })?;
        Ok(Request { team: self.clone(), number })
    }

    /// Completes the puts to this PE that a collective on device memory may read: a put is how the
    /// host writes its own device memory.
    #[inline(always)]
    fn prepare_buffers(&self, call: &Call<'_>) -> Result<()> {
        self.pe.job.context.note_learning()?;
        if call.uses_device() { self.pe.quiet_pe(self.pe.rank()) } else { Ok(()) }
    }
}

impl Request<'_> {
    /// Whether it has finished. If not, and the job has failed, that is an error.
    pub fn test(&self) -> Result<bool> {
        let finished = || Ok(self.team.comm.queue.has_finished(self.number).then_some(()));
        let finished =
            self.team.pe.job.context.test(|| about_queue(&self.team.comm), finished)?.is_some();
        if finished {
            self.note_finished()?;
        } else {
            // The progress thread may be waiting for this core.
            std::thread::yield_now();
        }
        Ok(finished)
    }

    /// Waits until it has finished.
    pub fn wait(self) -> Result<()> {
        self.finish()
    }

    fn finish(&self) -> Result<()> {
        self.team.pe.job.teams.engine.wait(&self.team.comm, self.number)?;
        self.note_finished()
    }

    fn note_finished(&self) -> Result<()> {
        let Team { pe, comm } = &self.team;
        pe.domain()
            .inform(observer::Event::CollectiveFinished { team: comm.id, number: self.number });
        pe.job.context.note_learning()
    }
}

impl Drop for Request<'_> {
    fn drop(&mut self) {
        // A wait that fails has failed the job, which the PE's next wait reports.
        if !std::thread::panicking() {
            let _ = self.finish();
        }
    }
}
