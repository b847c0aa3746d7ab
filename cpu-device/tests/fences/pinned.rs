//! The weakenings that no scenario can show. Each is pinned instead: the instruction must be at its
//! place in the PTX, so weakening it in the header fails a test all the same.

use self::Reason::*;
use crate::sites::Mutant;

#[derive(Debug)]
pub enum Reason {
    /// It keeps an earlier load ahead of another party's later store. The interpreter performs each
    /// load in program order, so no load can see a later store.
    OrdersLoads,
    /// The ISA needs it, but a neighbouring release or acquire on another word does its work in the
    /// weak mode, where each covers all that the thread has done.
    Overshadowed,
    /// It hands on writes from outside the device, which all of the device's threads can acquire
    /// from real memory by themselves.
    Cumulative,
    /// Whether a run shows it depends on the order in which threads happen to run.
    OrdersExecution,
    /// The word's other user is a copy of the host's, which the interpreter does not see.
    HostsCopy,
    /// Its value goes only into a hang report.
    Diagnostic,
}

#[derive(Debug)]
pub struct Pin {
    /// A part of the line's text.
    source: &'static str,
    /// The start of [`Mutant::change`].
    change: &'static str,
    /// How many mutants that describes.
    pub count: usize,
    #[allow(dead_code, reason = "a failure prints it")]
    reason: Reason,
}

impl Pin {
    pub fn covers(&self, mutant: &Mutant) -> bool {
        mutant.source.contains(self.source) && mutant.change.starts_with(self.change)
    }
}

const fn pin(reason: Reason, count: usize, change: &'static str, source: &'static str) -> Pin {
    Pin { source, change, count, reason }
}

const ACQUIRE_SYS: &str = "ld.acquire.sys -> ld.relaxed";

const CLAIM: &str = "atom.acquire.gpu -> atom.relaxed";
const RAISE: &str = "red.release.gpu -> red.relaxed";

pub const PINNED: &[Pin] = &[
    pin(OrdersLoads, 1, ACQUIRE_SYS, "load_acquire(&pinned->faults_read.word)"),
    pin(OrdersLoads, 1, CLAIM, "gpu_replace_acquire(&state->bounce_claims[buffer]"),
    pin(OrdersLoads, 1, "bar.warp.sync", "the crew has read the buffer"),
    pin(OrdersLoads, 1, RAISE, "gpu_add_release(&here(state)->bounce_claims"),
    pin(OrdersLoads, 1, "bar.warp.sync", "every lane has read the verdict"),
    pin(OrdersLoads, 1, "bar.warp.sync", "all have read the last verdict"),
    pin(OrdersExecution, 2, "bar.", "every thread now knows the outcome"),
    pin(HostsCopy, 1, "ld.relaxed.sys", "load(&directory->serials["),
    pin(Overshadowed, 1, "fence.sc.sys -> fence.acq_rel", "Ordering::Completion) fence_full()"),
    pin(Overshadowed, 1, RAISE, "ring_completed.word, first_word(data)"),
    pin(Overshadowed, 1, CLAIM, "gpu_replace_acquire(&state->queue_claim.word"),
    pin(Overshadowed, 1, ACQUIRE_SYS, "load_acquire(&pinned_state(state)->queue_head.word)"),
    pin(
        Overshadowed,
        1,
        "st.release.gpu -> st.relaxed",
        "gpu_store_release(&state->queue_claim.word",
    ),
    pin(Cumulative, 2, "fence.acq_rel.sys", "any of them may be a signal"),
    pin(OrdersExecution, 2, "bar.", "fence now covers the signal"),
    pin(OrdersExecution, 3, "fence.sc.sys", "the host sees the bit, or this sees its head"),
    pin(Diagnostic, 1, "ld.relaxed.sys", "load(word(named))"),
];
