//! What everything that listens or connects shares: the job's secret, its proof, and an address.
//!
//! It uses only `base`. Start with [`handshake`].

pub(crate) mod forks;
pub(crate) mod handshake;
pub(crate) mod interface;
pub(crate) mod liveness;
mod secret;

use std::os::fd::AsFd;
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
pub(crate) use secret::Secret;

/// Waits for `events`. Returns false once `deadline` has passed.
pub(crate) fn wait(socket: impl AsFd, events: PollFlags, deadline: Instant) -> bool {
    let Some(left) = deadline.checked_duration_since(Instant::now()) else { return false };
    // If this fails, so does the next read or write, or the deadline passes.
    let _ = poll(&mut [PollFd::new(&socket, events)], Timespec::try_from(left).ok().as_ref());
    true
}
