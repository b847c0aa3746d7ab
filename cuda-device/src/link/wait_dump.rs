//! Asks kernels what they wait for, and keeps their time. It makes no call to the device, so it
//! never waits for a kernel. include/symheap/wait_dump.cuh is the other end.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::abi::{ABORT_BIT, DUMP_SHIFT, WaitReport};
use super::{Awaited, Coded, Compare, KernelLink};

/// What some of a kernel's threads wait for.
#[derive(Debug, Clone, Copy)]
pub struct KernelWait {
    /// The kind of wait.
    pub awaited: Awaited,
    /// The word last looked at, or the team's state.
    pub address: u64,
    /// Words in the set.
    pub count: u64,
    /// Bytes in a word.
    pub size: u64,
    /// Whether a word has a sign.
    pub is_signed: bool,
    /// Whether a word is a floating-point number.
    pub is_float: bool,
    /// The word's bits.
    pub held: u64,
    /// How it is to compare with `wanted`.
    pub compare: Compare,
    /// The bits compared with, or the sync's number.
    pub wanted: u64,
    /// The lowest block that waits so, with x counting fastest.
    pub block: u64,
    /// That block's lowest thread that does.
    pub thread: u64,
    /// Whether other threads do too.
    pub is_shared: bool,
}

impl KernelWait {
    /// Whether it is a wait on the program's own words.
    pub fn is_on_words(&self) -> bool {
        matches!(self.awaited, Awaited::All | Awaited::Any | Awaited::Some)
    }

    fn read(report: &WaitReport, number: u64) -> Option<Self> {
        // Acquire: pairs with the store in `answer_dump`, which follows the other fields.
        if report.wait_dump.load(Acquire) != number {
            return None;
        }
        let (what, first) = (report.what.load(Relaxed), report.first.load(Relaxed));
        Some(Self {
            awaited: Awaited::from_code(what & 0xff)?,
            compare: Compare::from_code(what >> 8 & 0xff)?,
            size: what >> 16 & 0xff,
            is_signed: what >> 24 & 1 != 0,
            is_float: what >> 25 & 1 != 0,
            count: what >> 32,
            address: report.address.load(Relaxed),
            held: report.held.load(Relaxed),
            wanted: report.wanted.load(Relaxed),
            block: first >> 10,
            thread: first & 0x3ff,
            is_shared: report.shared.load(Relaxed) == number,
        })
    }
}

// The words here guard no data, so accesses are relaxed.
impl KernelLink {
    /// Advances the clock by which kernels time their waits. One thread calls this.
    pub fn tick(&self) {
        self.pinned().notice.word.fetch_add(1, Relaxed);
    }

    /// Whether some wait has lasted more than [`PATIENCE_TICKS`](super::abi::PATIENCE_TICKS).
    pub fn has_overdue_wait(&self) -> bool {
        self.pinned().overdue.word.load(Relaxed) != 0
    }

    /// Asks waiting threads to describe themselves. Numbers rise from 1.
    pub fn open_wait_dump(&self, number: u32) {
        self.raise_dump_field(2 * u64::from(number) + 1);
    }

    /// Kernels copy the notice by a maximum, so no field of it may fall.
    fn raise_dump_field(&self, value: u64) {
        let field = (1 << ABORT_BIT) - (1 << DUMP_SHIFT);
        let raised = |notice: u64| Some(notice.max(notice & !field | value << DUMP_SHIFT & field));
        let _ = self.pinned().notice.word.fetch_update(Relaxed, Relaxed, raised);
    }

    /// The answers so far, and whether some found no room.
    pub fn close_wait_dump(&self, number: u32) -> (Vec<KernelWait>, bool) {
        let (pinned, number) = (self.pinned(), u64::from(number));
        self.raise_dump_field(2 * number + 2);
        let waits = pinned.waits.iter().filter_map(|report| KernelWait::read(report, number));
        (waits.collect(), pinned.waits_overflowed.word.load(Relaxed) == number)
    }
}
