//! What PEs and the root relay say to each other for diagnoses.

use std::ffi::OsString;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::net::SendFlags;
use serde::{Deserialize, Serialize};

use super::socket::{self, ToHub};
use super::{Control, link};
use crate::Result;
use crate::tools::trace::{Batch, Reply};
use crate::tools::waits::{ANSWER_TIME, Wait};

/// From a PE to the root relay.
#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    /// A wait has run out of time. The words continue "PE 3 …".
    Overdue(String),
    Answer {
        roll_call: u32,
        waits: Vec<Wait>,
    },
    OpenTrace(OsString),
    AskClock,
    Trace(Batch),
}

/// From the root relay to PEs.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Down {
    RollCall(u32),
    Trace(Reply),
}

impl Control {
    /// Returns whether the relay had room for it in time. It is no wait, so waits may call it.
    pub fn note(&self, note: Up, patience: Duration) -> bool {
        let (bytes, deadline) = (socket::encode(&ToHub::Note(note)), Instant::now() + patience);
        loop {
            match socket::send(self.socket.as_fd(), &bytes, None, SendFlags::DONTWAIT) {
                Err(Errno::AGAIN) if link::wait(&self.socket, PollFlags::OUT, deadline) => {}
                outcome => return outcome.is_ok(),
            }
        }
    }

    /// Waits for room for as long as the job goes on.
    pub fn send_note(&self, note: Up) -> Result<()> {
        self.tell(&ToHub::Note(note), None)
    }

    /// On the listener's thread.
    pub(super) fn heed(&self, note: Down) {
        match note {
            Down::RollCall(roll_call) => {
                let waits = self.health.waits.call_the_roll(roll_call);
                self.note(Up::Answer { roll_call, waits }, ANSWER_TIME);
            }
            Down::Trace(reply) => {
                if let Some(recorder) = self.health.trace.get() {
                    recorder.hear(self, reply);
                }
            }
        }
    }
}
