//! What everything that listens or connects shares: the job's secret, its proof, and an address.
//!
//! It uses only `base`. Start with [`handshake`].

pub(crate) mod forks;
pub(crate) mod handshake;
pub(crate) mod interface;
pub(crate) mod liveness;
mod secret;

pub(crate) use secret::Secret;
