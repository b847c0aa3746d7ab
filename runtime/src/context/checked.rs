//! Where a context's calls meet the checker of `--check`.

use super::Context;
use crate::Result;
use crate::base::op::{CompletionMode, Op};
use crate::tools::check::{Checker, Routine};

impl Context {
    /// Starts a non-blocking operation of a C routine.
    ///
    /// # Safety
    /// As for [`Paths::start`](super::Paths::start).
    #[inline(never)]
    pub(super) unsafe fn start_for(&self, routine: Routine, pe: usize, op: Op) -> Result<()> {
        // SAFETY: the caller's promise.
        let start = || unsafe { self.indirectly(pe, op, CompletionMode::Nonblocking) };
        if self.checker.is_some() { routine.run(start) } else { start() }
    }

    /// # Safety
    /// As for [`Paths::start`](super::Paths::start).
    #[cold]
    pub(super) unsafe fn checked(
        &self,
        checker: &Checker,
        pe: usize,
        op: Op,
        manner: CompletionMode,
    ) -> Result<()> {
        checker.operation(&self.space, pe, op, manner)?;
        let fetches = match op {
            Op::Atomic { old, .. } => !old.is_null(),
            _ => matches!(op, Op::Get { .. }),
        };
        // Before, since it may write to a put's source; after, for the puts of other threads.
        let note = || if fetches { self.note_learning() } else { Ok(()) };
        note()?;
        // SAFETY: the caller's promise.
        unsafe { self.issue(pe, op, manner) }?;
        note()
    }

    /// For a call from which the program may learn that a put has been delivered.
    #[inline(always)]
    pub fn note_learning(&self) -> Result<()> {
        self.space.checker.as_ref().map_or(Ok(()), |checker| self.learn(checker))
    }

    #[cold]
    fn learn(&self, checker: &Checker) -> Result<()> {
        if checker.learns() { self.with_paths(|paths| checker.learned(paths)) } else { Ok(()) }
    }
}
