//! What transports say to each other over the control channel.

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
