//! Makes a NIC's writes to device memory visible to running kernels, as NCCL does: the NIC reads that
//! memory from itself, and PCIe lets no read pass a write.
//!
//! The driver's own flush could block on the context's lock, and does nothing where a GPU has two
//! paths to the host, as on Grace.

use std::sync::Arc;

use super::domain::{Domain, LOCAL, NicBuffer};
use super::keys::Key;
use super::queue_pair::QueuePair;
use super::queues::{Completion, CompletionQueue, ReceiveQueue};
use super::{VerbsShared, sys};
use crate::Result;

const DOING: &str = "flush writes to device memory";

/// A connection from a port to itself.
pub(super) struct Loopback {
    // In the order of teardown.
    queue_pair: QueuePair,
    completions: CompletionQueue,
    _receives: ReceiveQueue,
    sink: NicBuffer,
    /// Any word of the device's memory will do.
    word: Key,
}

impl Loopback {
    /// `word` stays registered for as long as this is used.
    pub fn new(domain: &Arc<Domain>, word: Key) -> Result<Self> {
        let (completions, receives) =
            (CompletionQueue::new(domain, 2, false)?, ReceiveQueue::new(domain, 1, 8)?);
        // SAFETY: the order of the fields, and of these variables.
        let queue_pair = unsafe { QueuePair::new(&completions, &receives, 1, 0) }?;
        queue_pair
            .connect(&queue_pair.address)
            .map_err(|cause| domain.error("connect a port to itself", cause))?;
        let sink = NicBuffer::new(domain, 8, LOCAL)?;
        Ok(Self { queue_pair, completions, _receives: receives, sink, word })
    }

    /// The wait depends on no peer and no kernel, and ends with an error if the port fails.
    fn read(&mut self) -> Result<()> {
        let (domain, remote) = (&self.completions.domain, (self.word.address, self.word.key));
        // SAFETY: the sink outlives the queue pair, and nothing reads it.
        unsafe {
            self.queue_pair.post_one(0, sys::IBV_WR_RDMA_READ, self.sink.slice(0, 8), remote)
        }
        .map_err(|cause| domain.error(DOING, cause))?;
        loop {
            if let [completion] = self.completions.poll(&mut [Completion::default()])? {
                return completion
                    .failure(domain)
                    .map_or(Ok(()), |cause| Err(domain.error(DOING, cause)));
            }
            std::thread::yield_now();
        }
    }
}

impl VerbsShared {
    /// Makes what this NIC has written to device memory so far visible to running kernels.
    pub(super) fn flush_nic_writes(&self) -> Result<()> {
        #[cfg(test)]
        self.host.note_flush();
        self.loopback.lock().as_mut().map_or(Ok(()), Loopback::read)
    }
}
