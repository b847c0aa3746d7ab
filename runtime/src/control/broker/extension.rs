//! How a higher layer takes part in a broker's work, by *notes* whose format only it knows.
//!
//! A PE's notes go up through its host's broker to the root broker, and the root's come down to one
//! PE or to all. The brokers route them whether or not they have an extension.

use std::os::fd::BorrowedFd;

use serde::Serialize;

use super::{Broker, Hop, post};
use crate::control::socket::{Failure, Message, encode};

/// Runs on a broker's thread, and is dropped before the broker's sockets close.
pub(crate) trait Extension: Send {
    /// A note from PE `from` has reached the root, or has passed this broker on its way there.
    fn on_note(&mut self, _broker: &mut Broker, _from: usize, _note: &[u8]) {}

    /// Away from the root: a note for all PEs has passed this broker.
    fn on_broadcast(&mut self, _broker: &mut Broker, _note: &[u8]) {}

    /// The job has failed, and this host's PEs are about to be told.
    fn on_failure(&mut self, _broker: &mut Broker) {}

    /// Called after each of the broker's waits. It may fail the job.
    fn progress(&mut self, _broker: &mut Broker) -> Option<Failure> {
        None
    }

    /// Whether `progress` has work that no message will announce.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether the PE that owns the broker must not hear of the failure yet, since it may exit.
    fn delays_exit(&self) -> bool {
        false
    }

    /// A descriptor that ends the broker's wait while it is readable.
    fn wake_fd(&self) -> Option<BorrowedFd<'_>> {
        None
    }
}

/// No extension.
impl Extension for () {}

/// Makes the extension of a broker that turns out to be needed.
pub(crate) type NewExtension = fn() -> Box<dyn Extension>;

impl Broker {
    pub fn job_size(&self) -> usize {
        self.hops.len()
    }

    pub fn is_root(&self) -> bool {
        self.is_root
    }

    pub fn has_failed(&self) -> bool {
        self.failed
    }

    /// Whether this broker is the one to know that `pe` has left the job or died.
    pub fn has_gone(&self, pe: usize) -> bool {
        match self.hops[pe] {
            Hop::Client(index) => self.clients[index].is_none(),
            Hop::Peer(index) => self.is_root && self.peers[index].is_none(),
        }
    }

    /// Away from the root: sends it a note in the name of PE `from`.
    pub fn send_up(&mut self, from: usize, note: &impl Serialize) {
        self.send_to_peers(&Message::Up { from, note: encode(note) }, None);
    }

    /// At the root: sends a note to one PE, or to all.
    pub fn send_down(&mut self, to: Option<usize>, note: &impl Serialize) {
        let message = Message::Down { to, note: encode(note) };
        if let Some(pe) = to {
            return self.send_to(pe, &message);
        }
        self.send_to_peers(&message, None);
        post(&mut self.clients, &message, None);
    }

    /// Sends a note to this host's PEs.
    pub fn send_to_clients(&mut self, note: &impl Serialize) {
        post(&mut self.clients, &Message::Down { to: None, note: encode(note) }, None);
    }
}
