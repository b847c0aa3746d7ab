//! What transports say to each other over the control channel.

use std::collections::HashMap;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::VerbsShared;
use super::queue_pair::QueuePairAddress;
use crate::Result;

/// `id` names a connection among all that its initiator ever opens.
#[derive(Serialize, Deserialize)]
pub(super) enum ConnectMessage {
    Connect { id: u64, initiator: QueuePairAddress },
    Answer { id: u64, target: Answer },
    Close { id: u64 },
}

/// The target's end of a new connection, or why there is none.
pub(super) type Answer = Result<QueuePairAddress, String>;

impl ConnectMessage {
    pub fn send(&self, shared: &VerbsShared, to: usize) -> Result<()> {
        let bytes = postcard::to_stdvec(&(shared.rail, self)).expect("plain data always encodes");
        shared.host.send(to, &bytes)
    }
}

/// Where answers wait for the workers that asked.
#[derive(Default)]
pub(super) struct AnswerSlots(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    last_id: u64,
    answers: HashMap<u64, Answer>,
}

impl AnswerSlots {
    pub fn new_id(&self) -> u64 {
        let mut slots = self.0.lock();
        slots.last_id += 1;
        slots.last_id
    }

    pub fn put(&self, id: u64, answer: Answer) {
        self.0.lock().answers.insert(id, answer);
    }

    pub fn take(&self, id: u64) -> Option<Answer> {
        self.0.lock().answers.remove(&id)
    }
}
