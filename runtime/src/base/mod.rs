//! What every layer uses: errors, the job's health, settings, and the byte-level operations.
//!
//! It uses no other layer. Start with [`op`], then [`health`].

pub(crate) mod backoff;
pub(crate) mod counters;
pub(crate) mod error;
#[cfg(all(test, feature = "fuzzing"))]
pub(crate) mod fuzz;
pub(crate) mod health;
pub(crate) mod op;
pub(crate) mod opaque;
pub(crate) mod routine;
pub(crate) mod settings;
pub(crate) mod shortage;
pub(crate) mod wait;
pub(crate) mod watchdog;

/// The start of `text`: the characters that begin within its first `bytes`.
pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    text.char_indices().take_while(|(at, _)| *at < bytes).map(|(_, c)| c).collect()
}
