//! Finding the bugs of a user's program.
//!
//! `--check`, `--shuffle` and `--trace` watch every operation, and cost other jobs nothing: they
//! leave empty the tables that the fast paths of host threads and kernels read. Each put, get,
//! atomic and signal then takes the slow path, to [`Paths::issue`]. Waits, `shmem_ptr` and the routes
//! themselves use second tables, which always have the addresses.

pub(crate) mod broker;
pub(crate) mod check;
pub(crate) mod notes;
mod shuffle;
pub(crate) mod trace;
pub(crate) mod waits;
mod watch;

use std::sync::Arc;

use crate::base::op::{CompletionMode, Op};
use crate::context::paths::Paths;
use crate::segment::Space;
use crate::{Result, Settings};
pub(crate) use shuffle::{DelayThread, Shuffler};
pub(crate) use watch::Watch;

impl Settings {
    pub(crate) fn is_watched(&self) -> bool {
        self.check || self.shuffle.is_some() || self.trace.is_some()
    }
}

/// Who made an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// A host thread of the program, in a lock's calls too.
    Host,
    /// A kernel or a stream, in a collective's writes to the program's buffers too. A kernel polls
    /// the host heap by blocking gets.
    Kernel,
    /// The host's collectives, the heaps, and whatever acts on the flags and scratch of kernels' teams.
    Runtime,
}

/// An operation as it was made, before any delay. Its PE and places are checked.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Issued {
    /// In the job's numbers.
    pub pe: usize,
    pub op: Op,
    pub manner: CompletionMode,
    pub origin: Origin,
}

/// Sees what one context does, or all of a PE's kernels, under that context's lock. An error fails
/// the job. `paths` can read local buffers, and what is done with it is not watched.
pub(crate) trait Watcher: Send {
    /// Called before the operation starts.
    fn operation(&mut self, paths: &mut Paths, issued: &Issued) -> Result<()>;

    /// Called once it has started, or has been held back.
    fn started(&mut self) {}

    fn fence(&mut self) {}

    /// Called as a quiet begins, of the operations on one PE or on all.
    fn quiet(&mut self, _paths: &mut Paths, _pe: Option<usize>) -> Result<()> {
        Ok(())
    }
}

/// Those that the settings ask for, for a new context or proxy.
fn watchers(space: &Arc<Space>, origin: Origin) -> Vec<Box<dyn Watcher>> {
    let tracker = check::Tracker::if_wanted(space, origin).map(|it| Box::new(it) as _);
    tracker.into_iter().chain(trace::Tracer::if_wanted(space, origin)).collect()
}
