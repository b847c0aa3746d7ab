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
