//! The one place that every operation, fence and quiet of a watched job passes.

use std::sync::Arc;
use std::time::Instant;

use super::shuffle::Shuffle;
use super::{Issued, Origin, Watcher, watchers};
use crate::Result;
use crate::base::op::{CompletionMode, Op, Segment, SymmetricAddress};
use crate::context::paths::{InUse, Paths};
use crate::heap::device::RESERVED;
use crate::segment::Space;

/// What watches one [`Paths`].
pub(crate) struct Watch {
    pub origin: Origin,
    watchers: Vec<Box<dyn Watcher>>,
    shuffle: Option<Shuffle>,
}

impl Watch {
    pub fn if_wanted(space: &Arc<Space>, origin: Origin) -> Option<Box<Self>> {
        let watch = || {
            Box::new(Self {
                origin,
                watchers: watchers(space, origin),
                shuffle: Shuffle::if_wanted(space),
            })
        };
        space.settings.is_watched().then(watch)
    }
}

impl Paths {
    /// Shows an operation to the watchers, if any, and [starts](Self::start) it or holds it back.
    ///
    /// # Safety
    /// As for `start`. For a blocking one, the caller settles what this returns; any other's
    /// buffer is valid until the next quiet.
    #[inline(always)]
    pub unsafe fn issue(&mut self, pe: usize, op: Op, manner: CompletionMode) -> Result<InUse> {
        let watched = self.watched(|watch, paths| {
            paths.space.check_pe(pe)?;
            let is_reserved =
                op.remote().segment == Segment::Device && op.remote().offset < RESERVED;
            let origin = if is_reserved { Origin::Runtime } else { watch.origin };
            let issued = Issued { pe, op, manner, origin };
            watch.watchers.iter_mut().try_for_each(|it| it.operation(paths, &issued))?;
            // SAFETY: the caller's promise.
            let in_use = unsafe {
                match &mut watch.shuffle {
                    Some(shuffle) => shuffle.start(paths, &issued),
                    None => paths.start(pe, op),
                }
            };
            watch.watchers.iter_mut().for_each(|it| it.started());
            in_use
        });
        // SAFETY: the caller's promise.
        watched.unwrap_or_else(|| unsafe { self.start(pe, op) })
    }

    #[inline(always)]
    pub fn announce_fence(&mut self) -> Result<()> {
        let watched = self.watched(|watch, paths| {
            watch.watchers.iter_mut().for_each(|it| it.fence());
            watch.shuffle.as_mut().map_or(Ok(()), |shuffle| shuffle.fence(paths))
        });
        watched.unwrap_or(Ok(()))
    }

    /// For a quiet of the operations on one PE, or on all.
    #[inline(always)]
    pub fn announce_quiet(&mut self, pe: Option<usize>) -> Result<()> {
        let watched = self.watched(|watch, paths| {
            watch.watchers.iter_mut().try_for_each(|it| it.quiet(paths, pe))?;
            watch.shuffle.as_mut().map_or(Ok(()), |shuffle| shuffle.quiet(paths, pe))
        });
        watched.unwrap_or(Ok(()))
    }

    /// Lets the next signal overtake every put but those to these bytes.
    pub fn narrow_next_signal(&mut self, first: SymmetricAddress, len: u64) {
        if let Some(shuffle) = self.watch.as_mut().and_then(|watch| watch.shuffle.as_mut()) {
            shuffle.narrow_next_signal(first, len);
        }
    }

    /// Starts the held operations whose time has come.
    #[inline(always)]
    pub fn release_due(&mut self) -> Result<()> {
        self.shuffled(Shuffle::release_due)
    }

    pub(super) fn next_release(&self) -> Option<Instant> {
        self.watch.as_ref()?.shuffle.as_ref()?.next_due()
    }

    /// Makes good the fences so far, for a program that is about to store to a peer.
    pub(super) fn fence_exposed(&mut self) -> Result<()> {
        self.shuffled(|shuffle, paths| shuffle.release_exposed(paths).and_then(|()| paths.fence()))
    }

    pub fn abandon_held(&mut self) {
        self.watch.iter_mut().flat_map(|watch| &mut watch.shuffle).for_each(Shuffle::abandon);
    }

    #[inline(always)]
    fn shuffled(&mut self, work: impl FnOnce(&mut Shuffle, &mut Self) -> Result<()>) -> Result<()> {
        self.watched(|watch, paths| Some(work(watch.shuffle.as_mut()?, paths)))
            .flatten()
            .unwrap_or(Ok(()))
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
