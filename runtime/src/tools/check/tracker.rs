//! Follows one context's operations, or the kernels', from their start to their completion.

use std::sync::Arc;

use super::outstanding::Use;
use super::sources::{Put, Source};
use super::{Checker, Site};
use crate::Result;
use crate::base::op::{AtomicOp, CompletionMode, Local, Op};
use crate::context::Domain;
use crate::context::observer::{ContextEvent, Origin};
use crate::context::paths::Paths;
use crate::tools::Issued;

/// The context of all kernels' puts.
pub(super) const KERNELS: u64 = u64::MAX;

pub(crate) struct Tracker {
    pub checker: Arc<Checker>,
    origin: Origin,
    context: u64,
}

impl Tracker {
    pub fn new(checker: Arc<Checker>, origin: Origin) -> Self {
        let context = match origin {
            Origin::Kernel => KERNELS,
            _ => checker.outstanding.number_context(),
        };
        Self { checker, origin, context }
    }

    pub fn observe(&self, paths: &mut Paths, event: ContextEvent) -> Result<()> {
        match event {
            ContextEvent::Learned => self.checker.release_announced(paths, Origin::Host)?,
            _ if self.origin == Origin::Runtime => {}
            ContextEvent::Fence => self.announce(None),
            ContextEvent::Quiet(pe) => self.quiet(paths, pe)?,
            _ => {}
        }
        Ok(())
    }

    /// The target may learn of the earlier puts to one PE, or to all.
    fn announce(&self, pe: Option<usize>) {
        let covers = |context, to| context == self.context && pe.is_none_or(|pe| pe == to);
        self.checker.sources.announce(self.origin, |put| covers(put.context, put.pe));
        let is_covered = |it| matches!(it, Use::Put { context, pe } if covers(context, pe));
        self.checker.outstanding.end(is_covered);
    }

    pub fn operation(&self, paths: &mut Paths, issued: &Issued) -> Result<()> {
        let (Issued { pe, op, mode, origin }, context) = (*issued, self.context);
        let writes_data = match op {
            Op::Put { .. } => true,
            Op::Atomic { atomic, .. } => atomic.op != AtomicOp::Fetch,
            _ => false,
        };
        if writes_data && pe != paths.domain.rank && origin != Origin::Runtime {
            self.checker.note_written(&paths.domain, op.remote());
        }
        let (remote, lingers) =
            (Local::Symmetric(op.remote()), mode == CompletionMode::Nonblocking);
        // A kernel's source may have changed by now, so it is noted when the kernel asks.
        match (op, origin) {
            (Op::Signal { .. }, Origin::Host | Origin::Kernel) => self.announce(Some(pe)),
            (Op::Put { from, len, .. }, Origin::Host) => {
                // The target may wait for a single word, and so know that it has come.
                if len > 8 {
                    let buffers = &[remote, from][..1 + usize::from(lingers)];
                    self.checker.note_use(&paths.domain, Use::Put { context, pe }, buffers);
                }
                if lingers {
                    let put = Put { context, pe, from, len, site: Site::here("Scope::put", None) };
                    self.checker.watch_source(paths, origin, put)?;
                }
            }
            (Op::Get { to, .. }, Origin::Host) if lingers => {
                self.checker.note_use(&paths.domain, Use::Get { context, pe }, &[remote, to]);
            }
            _ => {}
        }
        Ok(())
    }

    fn quiet(&self, paths: &mut Paths, pe: Option<usize>) -> Result<()> {
        let covers = |context, to| context == self.context && pe.is_none_or(|pe| pe == to);
        self.checker.outstanding.end(|it| match it {
            Use::Put { context, pe } | Use::Get { context, pe } => covers(context, pe),
            Use::Collective { .. } => false,
        });
        let is_complete = |source: &Source| covers(source.put.context, source.put.pe);
        let compared = self.checker.release(paths, self.origin, is_complete);
        match self.origin {
            Origin::Kernel => self.checker.keep_for_host(&paths.domain, compared).map(drop),
            _ => compared,
        }
    }
}

impl Checker {
    pub(super) fn note_use(&self, domain: &Domain, operation: Use, buffers: &[Local]) {
        for buffer in buffers {
            let &Local::Symmetric(at) = buffer else { continue };
            let start = self.allocations.read().holder(domain, at).map(|holder| holder.start());
            start.into_iter().for_each(|start| self.outstanding.add(operation, start));
        }
    }
}
