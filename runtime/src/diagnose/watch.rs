//! The one place that every operation, fence and quiet of a watched job passes.

use std::sync::Arc;

use super::{Issued, Origin, Watcher, watchers};
use crate::Result;
use crate::heap::device::RESERVED;
use crate::op::{Manner, Op, Segment};
use crate::route::paths::{InUse, Paths};
use crate::space::Space;

/// What watches one [`Paths`].
pub(crate) struct Watch {
    origin: Origin,
    watchers: Vec<Box<dyn Watcher>>,
}

impl Watch {
    pub fn if_wanted(space: &Arc<Space>, origin: Origin) -> Option<Box<Self>> {
        let watch = || Box::new(Self { origin, watchers: watchers(space, origin) });
        space.settings.is_watched().then(watch)
    }
}

impl Paths {
    /// Shows an operation to the watchers, if any, and [starts](Self::start) it.
    ///
    /// # Safety
    /// As for `start`. For a blocking one, the caller settles what this returns.
    #[inline(always)]
    pub unsafe fn issue(&mut self, pe: usize, op: Op, manner: Manner) -> Result<InUse> {
        let watched = self.watched(|watch, paths| {
            paths.space.check_pe(pe)?;
            let is_reserved =
                op.remote().segment == Segment::Device && op.remote().offset < RESERVED;
            let origin = if is_reserved { Origin::Runtime } else { watch.origin };
            let issued = Issued { pe, op, manner, origin };
            watch.watchers.iter_mut().try_for_each(|it| it.operation(paths, &issued))?;
            // SAFETY: the caller's promise.
            let in_use = unsafe { paths.start(pe, op) };
            watch.watchers.iter_mut().for_each(|it| it.started());
            in_use
        });
        // SAFETY: the caller's promise.
        watched.unwrap_or_else(|| unsafe { self.start(pe, op) })
    }

    #[inline(always)]
    pub fn announce_fence(&mut self) -> Result<()> {
        let watched = self.watched(|watch, _| {
            watch.watchers.iter_mut().for_each(|it| it.fence());
            Ok(())
        });
        watched.unwrap_or(Ok(()))
    }

    /// For a quiet of the operations on one PE, or on all.
    #[inline(always)]
    pub fn announce_quiet(&mut self, pe: Option<usize>) -> Result<()> {
        let watched = self.watched(|watch, paths| {
            watch.watchers.iter_mut().try_for_each(|it| it.quiet(paths, pe))
        });
        watched.unwrap_or(Ok(()))
    }

    /// Runs `work` if there is a watch, which is out of `self` meanwhile.
    #[inline(always)]
    fn watched<T>(&mut self, work: impl FnOnce(&mut Watch, &mut Self) -> T) -> Option<T> {
        #[cold]
        #[inline(never)]
        fn run<T>(paths: &mut Paths, work: impl FnOnce(&mut Watch, &mut Paths) -> T) -> Option<T> {
            let mut watch = paths.watch.take()?;
            let outcome = work(&mut watch, paths);
            paths.watch = Some(watch);
            Some(outcome)
        }
        if self.watch.is_some() { run(self, work) } else { None }
    }
}
