//! Turns a context's or a proxy's operations into events and traffic.

use super::Recorder;
use super::event::{By, Operation, Verb, Way, What, now};

use crate::base::op::{Op, Segment, SymmetricAddress};
use crate::context::Domain;
use crate::context::observer::{ContextEvent, Origin};
use crate::segment::Route;
use crate::tools::Issued;
use crate::{Result, TransportChoice};

/// An operation that is starting. Dropping it records how long that took.
pub(crate) struct Starting<'a>(&'a Recorder, u64, Operation);

impl Drop for Starting<'_> {
    fn drop(&mut self) {
        self.0.record(self.1, What::Operation(self.2));
    }
}

impl Recorder {
    pub(in crate::tools) fn operation(
        &self,
        domain: &Domain,
        issued: &Issued,
    ) -> Result<Option<Starting<'_>>> {
        let remote = issued.op.remote();
        let (verb, bytes) = match issued.op {
            Op::Put { len, .. } => (Verb::Put, len),
            Op::Get { len, .. } => (Verb::Get, len),
            Op::Atomic { atomic, .. } => (Verb::Atomic, atomic.width as u64),
            Op::Signal { .. } => (Verb::Signal, 8),
        };
        let way = match (domain.segments.route(remote, issued.pe)?, domain.settings.transport) {
            (Route::Network, TransportChoice::Verbs) => Way::Verbs,
            (Route::Network, _) => Way::Tcp,
            _ => Way::Mapped,
        };
        let by = match issued.origin {
            Origin::Host => By::Host,
            Origin::Kernel => By::Kernel,
            Origin::Runtime => By::Library,
        };
        let at = (remote.segment as u8, remote.offset);
        let operation = Operation { verb, peer: issued.pe as u32, bytes, way, by, at };
        self.count(&operation);
        // A collective's span stands for its small messages.
        Ok((remote.segment != Segment::Runtime).then(|| Starting(self, now(), operation)))
    }

    pub fn observe(&self, event: ContextEvent) {
        match event {
            ContextEvent::Fence => self.record(now(), What::Fence),
            ContextEvent::Quiet(_) => self.record(now(), What::Quiet),
            _ => {}
        }
    }

    fn count(&self, operation: &Operation) {
        let mut log = self.log.lock();
        log.ledger.add(self.rank as u32, operation);
        log.has_news = true;
    }

    /// Counts a reduction's loads or stores in a mapped peer's memory, which pass no context.
    #[cold]
    pub fn count_in_place(
        &self,
        peer: usize,
        sym_addr: SymmetricAddress,
        bytes: u64,
        stores: bool,
    ) {
        let (verb, at) =
            (if stores { Verb::Put } else { Verb::Get }, (sym_addr.segment as u8, sym_addr.offset));
        self.count(&Operation {
            verb,
            peer: peer as u32,
            bytes,
            way: Way::Mapped,
            by: By::Library,
            at,
        });
    }
}
