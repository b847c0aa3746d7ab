//! What PEs and the root relay say to each other for diagnoses.

use std::os::fd::AsFd;

use rustix::net::SendFlags;
use serde::{Deserialize, Serialize};

use super::Control;
use super::socket::{self, ToHub};
use crate::diagnose::waits::Wait;

/// From a PE to the root relay.
#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    /// A wait has run out of time. The words continue "PE 3 …".
    Overdue(String),
    Answer {
        roll_call: u32,
        waits: Vec<Wait>,
    },
}

/// From the root relay to PEs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Down {
    RollCall(u32),
}

impl Control {
    /// Never waits. Returns whether the relay had room for it.
    pub fn note(&self, note: Up) -> bool {
        let bytes = socket::encode(&ToHub::Note(note));
        socket::send(self.socket.as_fd(), &bytes, None, SendFlags::DONTWAIT).is_ok()
    }

    /// On the listener's thread.
    pub(super) fn heed(&self, note: Down) {
        match note {
            Down::RollCall(roll_call) => {
                let waits = self.health.waits.call_the_roll(roll_call);
                self.note(Up::Answer { roll_call, waits });
            }
        }
    }
}
