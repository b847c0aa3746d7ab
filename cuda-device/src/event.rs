//! The end of some queued work.

use std::sync::Arc;

use crate::Result;

/// Tells whether some queued work has ended. It may outlive the stream that it came from.
#[derive(Clone)]
pub struct Event(Arc<dyn Fn() -> Result<bool> + Send + Sync>);

impl Event {
    /// `query` never blocks, and once it has said true, the work's writes are visible.
    pub fn new(query: impl Fn() -> Result<bool> + Send + Sync + 'static) -> Self {
        Self(Arc::new(query))
    }

    /// Whether the work has ended.
    pub fn has_occurred(&self) -> Result<bool> {
        (self.0)()
    }
}

/// The ends of all the work that uses something.
#[derive(Clone, Default)]
pub struct Events {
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
