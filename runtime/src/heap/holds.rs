//! The parts of a heap that this PE's queued work can still touch.

use std::collections::BTreeMap;
use std::ops::Range;

use symheap_cuda_device::Event;

use crate::Result;

/// A range's events are not looked at until it has this many.
const LEAST_PRUNED: usize = 8;

#[derive(Clone, Default)]
struct Hold {
    end: u64,
    /// The range is in use until all of these have occurred.
    events: Vec<Event>,
    /// How many events were left when they were last pruned.
    survivors: usize,
}

/// Ranges by their starts. Each was a live block when work was queued on it, and stays here, freed
/// or not, until [`first_in_use`](Self::first_in_use) sees that the work has ended. No block is
/// placed before that, so no two ranges overlap.
#[derive(Default)]
pub(super) struct Holds(BTreeMap<u64, Hold>);

impl Holds {
    /// Notes that a live block is in use until `event`.
    pub fn add(&mut self, block: Range<u64>, event: Event) {
        let hold = self.0.entry(block.start).or_default();
        hold.end = block.end;
        // Pruning at each doubling bounds the list, at two queries or fewer for each event.
        if hold.events.len() >= LEAST_PRUNED.max(2 * hold.survivors) {
            hold.events.retain(|event| !matches!(event.has_occurred(), Ok(true)));
            hold.survivors = hold.events.len();
        }
        hold.events.push(event);
    }

    /// Gives the tail of a block that shrinks a hold of its own, which later work does not prolong.
    pub fn split(&mut self, start: u64, at: u64) {
        if let Some(head) = self.0.get_mut(&start).filter(|head| at < head.end) {
            let tail = head.clone();
            head.end = at;
            self.0.insert(at, tail);
        }
    }

    /// A held range that overlaps `range`, if there is one. It forgets those whose work has ended.
    pub fn first_in_use(&mut self, range: Range<u64>) -> Result<Option<Range<u64>>> {
        while !range.is_empty()
            && let Some((&start, hold)) = self.0.range_mut(..range.end).next_back()
            && hold.end > range.start
        {
            while let Some(event) = hold.events.last() {
                if !event.has_occurred()? {
                    return Ok(Some(start..hold.end));
                }
                hold.events.pop();
            }
            self.0.remove(&start);
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    fn pending() -> (Event, Arc<AtomicBool>) {
        let flag = Arc::new(AtomicBool::new(false));
        let seen = flag.clone();
        (Event::new(move || Ok(seen.load(Relaxed))), flag)
    }

    #[test]
    fn a_tail_is_held_only_by_the_work_before_the_split() {
        let (mut holds, (early, has_ended), (late, _)) = (Holds::default(), pending(), pending());
        holds.add(64..256, early);
        holds.split(64, 128);
        holds.add(64..128, late);
        assert_eq!(holds.first_in_use(0..64).unwrap(), None);
        assert_eq!(holds.first_in_use(192..512).unwrap(), Some(128..256));
        has_ended.store(true, Relaxed);
        assert_eq!(holds.first_in_use(128..512).unwrap(), None);
        assert_eq!(holds.first_in_use(0..512).unwrap(), Some(64..128));
    }

    #[test]
    fn a_block_in_constant_use_keeps_few_events_and_loses_none() {
        let (mut holds, (stuck, _)) = (Holds::default(), pending());
        holds.add(0..64, stuck);
        (0..1000).for_each(|_| holds.add(0..64, Event::new(|| Ok(true))));
        assert!(holds.0[&0].events.len() <= LEAST_PRUNED);
        assert_eq!(holds.first_in_use(0..64).unwrap(), Some(0..64));
    }
}
