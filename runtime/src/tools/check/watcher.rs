//! Follows one context's operations, or the kernels', from their start to their completion.

use super::outstanding::Use;
use super::sources::Put;
use super::{Checker, Site};
use crate::Result;
use crate::base::op::{AtomicOp, CompletionMode, Local, Op};
use crate::context::paths::Paths;
use crate::segment::Space;
use crate::tools::{Issued, Origin, Watcher};
use std::sync::Arc;

/// The context of all kernels' puts.
pub(super) const KERNELS: u64 = u64::MAX;

pub(crate) struct Tracker {
    checker: Arc<Checker>,
    origin: Origin,
    context: u64,
}

impl Tracker {
    pub fn if_wanted(space: &Space, origin: Origin) -> Option<Self> {
        let checker = space.checker.clone()?;
        let context = match origin {
            Origin::Host => checker.outstanding.number_context(),
            Origin::Kernel => KERNELS,
            Origin::Runtime => return None,
        };
        Some(Self { checker, origin, context })
    }

    /// The target may learn of the earlier puts to one PE, or to all.
    fn announce(&self, pe: Option<usize>) {
        let covers = |context, to| context == self.context && pe.is_none_or(|pe| pe == to);
        self.checker.sources.announce(self.origin, |put| covers(put.context, put.pe));
        let is_covered = |it| matches!(it, Use::Put { context, pe } if covers(context, pe));
        self.checker.outstanding.end(is_covered);
    }

    fn note_use(&self, space: &Space, operation: Use, buffers: &[Local]) {
        buffers.iter().for_each(|&buffer| self.checker.note_use(space, operation, buffer));
    }
}

impl Checker {
    pub(super) fn note_use(&self, space: &Space, operation: Use, buffer: Local) {
        let Local::Symmetric(at) = buffer else { return };
        let start = self.books.read().holder(space, at).map(|holder| holder.start());
        start.into_iter().for_each(|start| self.outstanding.add(operation, start));
    }
}

impl Watcher for Tracker {
    fn operation(&mut self, paths: &mut Paths, issued: &Issued) -> Result<()> {
        let (Issued { pe, op, manner, origin }, context) = (*issued, self.context);
        let writes_data = match op {
            Op::Put { .. } => true,
            Op::Atomic { atomic, .. } => atomic.op != AtomicOp::Fetch,
            _ => false,
        };
        if writes_data && pe != paths.space.rank && origin != Origin::Runtime {
            self.checker.mark_written(&paths.space, op.remote());
        }
        let (remote, lingers) =
            (Local::Symmetric(op.remote()), manner == CompletionMode::Nonblocking);
        // A kernel's source may have changed by now, so it is noted when the kernel asks.
        match (op, origin) {
            (Op::Signal { .. }, Origin::Host | Origin::Kernel) => self.announce(Some(pe)),
            (Op::Put { from, len, .. }, Origin::Host) => {
                // The target may wait for a single word, and so know that it has come.
                if len > 8 {
                    let buffers = &[remote, from][..1 + usize::from(lingers)];
                    self.note_use(&paths.space, Use::Put { context, pe }, buffers);
                }
                if lingers {
                    let put = Put { context, pe, from, len, site: Site::here("Scope::put", None) };
                    self.checker.watch_source(paths, origin, put)?;
                }
            }
            (Op::Get { to, .. }, Origin::Host) if lingers => {
                self.note_use(&paths.space, Use::Get { context, pe }, &[remote, to]);
            }
            _ => {}
        }
        Ok(())
    }

    fn fence(&mut self) {
        self.announce(None);
    }

    fn quiet(&mut self, paths: &mut Paths, pe: Option<usize>) -> Result<()> {
        let covers = |context, to| context == self.context && pe.is_none_or(|pe| pe == to);
        self.checker.outstanding.end(|it| match it {
            Use::Put { context, pe } | Use::Get { context, pe } => covers(context, pe),
            Use::Collective { .. } => false,
        });
        let compared =
            self.checker.complete_sources(paths, self.origin, |put| covers(put.context, put.pe));
        match self.origin {
            Origin::Kernel => self.checker.keep_for_host(&paths.space, compared).map(drop),
            _ => compared,
        }
    }
}
