//! Turns a context's or a proxy's operations into events and traffic.

use std::sync::Arc;

use super::Recorder;
use super::event::{By, Operation, Verb, Way, What, now};
use crate::base::health::Health;
use crate::base::op::{Op, Segment, SymmetricAddress};
use crate::context::paths::Paths;
use crate::segment::{Route, Space};
use crate::tools::{Issued, Origin, Watcher};
use crate::{Result, TransportChoice};

pub(crate) struct Tracer {
    health: Arc<Health>,
    origin: Origin,
    /// The operation that is starting, and since when.
    starting: Option<(u64, Operation)>,
}

impl Tracer {
    pub fn if_wanted(space: &Space, origin: Origin) -> Option<Box<dyn Watcher>> {
        space.settings.trace.as_ref()?;
        Some(Box::new(Self { health: space.health.clone(), origin, starting: None }))
    }

    fn mark(&self, what: What) {
        if let Some(recorder) = self.health.trace.get().filter(|_| self.origin != Origin::Runtime) {
            recorder.record(now(), what);
        }
    }
}

impl Watcher for Tracer {
    fn operation(&mut self, paths: &mut Paths, issued: &Issued) -> Result<()> {
        let (space, remote) = (&paths.space, issued.op.remote());
        let Some(recorder) = self.health.trace.get() else { return Ok(()) };
        let (verb, bytes) = match issued.op {
            Op::Put { len, .. } => (Verb::Put, len),
            Op::Get { len, .. } => (Verb::Get, len),
            Op::Atomic { atomic, .. } => (Verb::Atomic, atomic.width as u64),
            Op::Signal { .. } => (Verb::Signal, 8),
        };
        let way = match (space.route(remote, issued.pe)?, space.settings.transport) {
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
        recorder.count(&operation);
        // A collective's span stands for its small messages.
        self.starting = (remote.segment != Segment::Runtime).then(|| (now(), operation));
        Ok(())
    }

    fn started(&mut self) {
        if let Some(((start, operation), recorder)) =
            self.starting.take().zip(self.health.trace.get())
        {
            recorder.record(start, What::Operation(operation));
        }
    }

    fn fence(&mut self) {
        self.mark(What::Fence);
    }

    fn quiet(&mut self, _: &mut Paths, _: Option<usize>) -> Result<()> {
        self.mark(What::Quiet);
        Ok(())
    }
}

impl Recorder {
    fn count(&self, operation: &Operation) {
        let mut log = self.log.lock();
        log.ledger.add(self.rank as u32, operation);
        log.has_news = true;
    }

    /// Counts a reduction's loads or stores in a mapped peer's memory, which pass no context.
    #[cold]
    pub fn count_in_place(&self, peer: usize, place: SymmetricAddress, bytes: u64, stores: bool) {
        let (verb, at) =
            (if stores { Verb::Put } else { Verb::Get }, (place.segment as u8, place.offset));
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
