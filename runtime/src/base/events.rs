//! The ends of all the queued work that uses something.

use symheap_cuda_device::{Event, Result};

#[derive(Clone, Default)]
pub(crate) struct Events {
    pending: Vec<Event>,
    /// How many were left when they were last pruned.
    survivors: usize,
}

impl Events {
    /// They are not looked at until there are this many.
    const LEAST_PRUNED: usize = 8;

    /// Adds one. Pruning at each doubling bounds the list, at two queries or fewer for each.
    pub fn push(&mut self, event: Event) {
        if self.pending.len() >= Self::LEAST_PRUNED.max(2 * self.survivors) {
            self.pending.retain(|event| !matches!(event.has_occurred(), Ok(true)));
            self.survivors = self.pending.len();
        }
        self.pending.push(event);
    }

    /// Whether all the work has ended.
    pub fn have_occurred(&mut self) -> Result<bool> {
        while let Some(event) = self.pending.last() {
            if !event.has_occurred()? {
                return Ok(false);
            }
            self.pending.pop();
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constant_use_keeps_few_events_and_loses_none() {
        let mut events = Events::default();
        events.push(Event::new(|| Ok(false)));
        (0..1000).for_each(|_| events.push(Event::new(|| Ok(true))));
        assert!(events.pending.len() <= Events::LEAST_PRUNED);
        assert!(!events.have_occurred().unwrap());
    }
}
