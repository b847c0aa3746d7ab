//! Keeps a freed block from being reused while work that is queued on any PE can touch it.
//!
//! A free changes only the allocator, alike on every PE. Each allocation then votes on the block that
//! it found. A range that some PE still holds is *withheld* from the allocator on all, and the search
//! starts again. Later allocations vote on giving withheld ranges back. So offsets stay the same on
//! every PE, and nothing waits for queued work unless the heap is otherwise full.

use std::ops::Range;
use std::time::{Duration, Instant};

use symheap_cuda_device::Event;

use super::Collective;
use crate::base::op::{Segment, SymmetricAddress};
use crate::collective::{Call, Tag};
use crate::{Error, ErrorKind, Pe, Reduction, Result};

/// How long a call waits for queued work, which may itself be waiting for this thread.
const PATIENCE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);
/// One vote decides on this many withheld ranges, a bit for each.
const BALLOT: usize = u64::BITS as usize;

impl Pe {
    /// Keeps the blocks around `places` from reuse until the work that was just queued has ended.
    /// `record` gives the event of that end, and is called only if a place lies in a heap.
    pub(crate) fn hold(
        &self,
        places: impl IntoIterator<Item = SymmetricAddress>,
        record: impl FnOnce() -> Result<Option<Event>>,
    ) -> Result<()> {
        let in_heap =
            |place: &SymmetricAddress| matches!(place.segment, Segment::Host | Segment::Device);
        let mut places = places.into_iter().filter(in_heap).peekable();
        // The work is queued already, so the call cannot be refused.
        let event = places.peek().map(|_| record().map_err(|error| self.space().fail(error)));
        let Some(event) = event.transpose()?.flatten() else { return Ok(()) };
        for place in places {
            self.heap(place.segment, |heap| {
                if let Some(block) = heap.layout().block_around(place.offset) {
                    heap.holds.add(block.range(), event.clone());
                }
            });
        }
        Ok(())
    }

    /// As [`hold`](Self::hold), for this PE's addresses, of which any may be no pointer at all.
    pub(crate) fn hold_addresses(
        &self,
        addresses: impl IntoIterator<Item = u64>,
        record: impl FnOnce() -> Result<Option<Event>>,
    ) -> Result<()> {
        self.hold(addresses.into_iter().filter_map(|at| self.space().locate(at)), record)
    }

    /// A barrier that also combines a word from each PE. Work that a PE saw ended before the call has
    /// no operation left in its proxy after it.
    fn vote(&self, _turn: &mut Collective, tag: Tag, op: Reduction, mut word: u64) -> Result<u64> {
        self.complete()?;
        // SAFETY: the call ends before `word` does.
        unsafe { self.teams.engine.run(&self.teams.world, &Call::fold(tag, op, &raw mut word)) }?;
        self.teams.engine.context().note_learning().map(|()| word)
    }

    pub(super) fn first_in_use(
        &self,
        segment: Segment,
        range: Range<u64>,
    ) -> Result<Option<Range<u64>>> {
        let held = self.heap(segment, |heap| heap.holds.first_in_use(range));
        held.map_err(|error| self.space().fail(error))
    }

    /// A barrier that tells whether no PE can touch the free range `wanted`. If one can, a part of the
    /// range is withheld.
    pub(super) fn claim(
        &self,
        turn: &mut Collective,
        tag: Tag,
        segment: Segment,
        wanted: Range<u64>,
    ) -> Result<bool> {
        if self.heap(segment, |heap| std::mem::take(&mut heap.has_freed)) {
            self.quiet_shared_contexts()?;
        }
        let mine = self.first_in_use(segment, wanted.clone())?.unwrap_or_default();
        let end = self.vote(turn, tag, Reduction::Max, mine.end)?;
        if end == 0 {
            return Ok(true);
        }
        let start =
            self.vote(turn, tag, Reduction::Max, u64::from(mine.end == end) * mine.start)?;
        self.heap(segment, |heap| {
            let withheld = heap.layout().withhold(start..end, start.max(wanted.start));
            heap.withheld.push_back(withheld);
        });
        Ok(false)
    }

    /// Collective. Of the withheld ranges that have waited longest for a vote, gives back those that
    /// no PE holds any more. Returns whether there were any.
    pub(super) fn reclaim(
        &self,
        turn: &mut Collective,
        tag: Tag,
        segment: Segment,
    ) -> Result<bool> {
        let ranges: Vec<_> = self
            .heap(segment, |heap| heap.withheld.drain(..heap.withheld.len().min(BALLOT)).collect());
        if ranges.is_empty() {
            return Ok(false);
        }
        let mut mine = 0;
        for (bit, range) in ranges.iter().enumerate() {
            mine |= u64::from(self.first_in_use(segment, range.clone())?.is_some()) << bit;
        }
        let held = self.vote(turn, tag, Reduction::Or, mine)?;
        self.heap(segment, |heap| {
            for (bit, range) in ranges.iter().cloned().enumerate() {
                match held >> bit & 1 {
                    0 => heap.layout().restore(range),
                    _ => heap.withheld.push_back(range),
                }
            }
        });
        Ok((held.count_ones() as usize) < ranges.len())
    }

    /// Collective. Waits until some withheld range has come back to a heap that is `full`.
    pub(super) fn await_reclaim(
        &self,
        turn: &mut Collective,
        tag: Tag,
        segment: Segment,
        full: Error,
    ) -> Result<()> {
        let (count, bytes) = self.heap(segment, |heap| {
            (heap.withheld.len(), heap.withheld.iter().map(|it| it.end - it.start).sum::<u64>())
        });
        if count == 0 {
            return Err(full);
        }
        let sweep = |turn: &mut _| {
            (0..count.div_ceil(BALLOT))
                .try_fold(false, |any, _| Ok(self.reclaim(turn, tag, segment)? || any))
        };
        self.retry(turn, tag, sweep, || format!("{full}; {bytes} freed bytes are still used by"))
    }

    /// Collective. Waits until no PE can touch a live block, which is to move.
    pub(super) fn await_unused(
        &self,
        turn: &mut Collective,
        tag: Tag,
        segment: Segment,
        block: Range<u64>,
    ) -> Result<()> {
        let is_unused = |turn: &mut _| {
            let mine = self.first_in_use(segment, block.clone())?;
            self.quiet_shared_contexts()?;
            Ok(self.vote(turn, tag, Reduction::Max, mine.is_some().into())? == 0)
        };
        self.retry(turn, tag, is_unused, || "the block has to move, but is still used by".into())
    }

    /// Repeats a collective `attempt` until it succeeds, or some PE's patience ends.
    fn retry(
        &self,
        turn: &mut Collective,
        tag: Tag,
        attempt: impl Fn(&mut Collective) -> Result<bool>,
        subject: impl FnOnce() -> String,
    ) -> Result<()> {
        let start = Instant::now();
        while !attempt(turn)? {
            if self.vote(turn, tag, Reduction::Max, (start.elapsed() > PATIENCE).into())? != 0 {
                let message = format!(
                    "{} queued work, which has not ended in {PATIENCE:?}: wait for its stream or \
                     request first",
                    subject()
                );
                return Err(Error::new(ErrorKind::OutOfMemory, message));
            }
            std::thread::sleep(LONGEST_PAUSE.min(start.elapsed() / 4));
        }
        Ok(())
    }
}
