//! What the tools of PEs and of the root broker say to each other over the control channel, and the
//! PE's end of that.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::Tools;
use super::trace::{Batch, Reply};
use super::waits::ANSWER_TIME;
use crate::base::wait::Wait;
use crate::control::{Control, NoteHandler};

/// From a PE to the root broker.
#[derive(Serialize, Deserialize)]
pub(crate) enum Up {
    /// A wait has run out of time. The words continue "PE 3 …".
    Overdue(String),
    /// The PE's part of the wait dump of this number.
    Waits { dump: u32, waits: Vec<Wait> },
    /// From PE 0: make the trace file at this path.
    OpenTrace(OsString),
    /// Asks for the time on the root broker's clock.
    AskClock,
    /// The PE's next events.
    Trace(Batch),
}

/// From the root broker to PEs.
#[derive(Serialize, Deserialize)]
pub(crate) enum Down {
    /// Asks what the PE waits for. Wait dumps are numbered from 1.
    DumpWaits(u32),
    Trace(Reply),
}

/// Answers the root broker for one PE.
impl NoteHandler for Tools {
    fn handle(&self, control: &Control, note: &[u8]) {
        match postcard::from_bytes(note) {
            Ok(Down::DumpWaits(dump)) => {
                let waits = self.waits.dump(dump);
                control.note(Up::Waits { dump, waits }, ANSWER_TIME);
            }
            Ok(Down::Trace(reply)) => {
                if let Some(recorder) = self.recorder.get() {
                    recorder.hear(control, reply);
                }
            }
            Err(cause) => tracing::debug!("a broker's note cannot be read: {cause}"),
        }
    }

    fn before_failure(&self, control: &Control) {
        self.recorder.get().inspect(|recorder| recorder.send_the_rest(control));
    }
}
