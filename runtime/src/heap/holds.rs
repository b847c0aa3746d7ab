//! The parts of a heap that this PE's queued work can still touch.

use std::collections::BTreeMap;
use std::ops::Range;

use symheap_cuda_device::Event;

use crate::Result;
use crate::base::events::Events;

#[derive(Clone, Default)]
struct Hold {
    end: u64,
    /// The range is in use until all of these have occurred.
    events: Events,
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
            if !hold.events.have_occurred()? {
                return Ok(Some(start..hold.end));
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
}
