//! The allocations that operations are under way on, for a free to be compared with.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use crate::base::op::SymAddr;

/// An operation that has not been completed. A context is known by its tracker's number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Use {
    Put { context: u64, pe: usize },
    Get { context: u64, pe: usize },
    Collective { team: u64, number: u64 },
}

impl fmt::Display for Use {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Put { pe, .. } => write!(f, "another context's put to PE {pe}"),
            Self::Get { pe, .. } => write!(f, "another context's get from PE {pe}"),
            Self::Collective { .. } => f.write_str("a non-blocking collective"),
        }
    }
}

#[derive(Default)]
pub(super) struct Outstanding {
    /// With the starts of the allocations that each uses.
    uses: Mutex<HashMap<Use, HashSet<SymAddr>>>,
    contexts: AtomicU64,
}

impl Outstanding {
    pub fn number_context(&self) -> u64 {
        // Relaxed: it only has to differ each time.
        self.contexts.fetch_add(1, Relaxed)
    }

    pub fn add(&self, operation: Use, allocation: SymAddr) {
        self.uses.lock().entry(operation).or_default().insert(allocation);
    }

    pub fn end(&self, has_ended: impl Fn(Use) -> bool) {
        self.uses.lock().retain(|&operation, _| !has_ended(operation));
    }

    /// One of the operations on an allocation, all of which are forgotten.
    pub fn take_of(&self, allocation: SymAddr) -> Option<Use> {
        let mut found = None;
        for (&operation, allocations) in self.uses.lock().iter_mut() {
            if allocations.remove(&allocation) {
                found = Some(operation);
            }
        }
        found
    }
}
