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
pub(crate) mod settings;
pub(crate) mod shortage;
pub(crate) mod wait;
