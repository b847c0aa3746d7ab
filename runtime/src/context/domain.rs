//! What all of a PE's contexts share.

use std::sync::{Arc, OnceLock, Weak};

use super::buffers::Buffers;
use super::observer::{Event, Observer};
use crate::base::counters::Tally;
use crate::base::health::Health;
use crate::base::op::{Op, Segment};
use crate::control::Control;
use crate::device::DeviceMemory;
use crate::segment::{Route, Segments};
use crate::transport::Transport;
use crate::{DataPath, Error, Result, Settings};

/// The resources that contexts are opened on, as in a libfabric domain. Every thread of the PE holds
/// it, so the memory outlives them all.
pub(crate) struct Domain {
    pub rank: usize,
    pub size: usize,
    /// In a job across hosts, `transport` is the network that `auto` led to.
    pub settings: Settings,
    /// Whether PEs of one host map each other, on every host.
    pub maps_peers: bool,
    /// Whether PEs outnumber cores on every host. Unlike `health.crowded`, all PEs agree on it.
    pub all_crowded: bool,
    pub health: Arc<Health>,
    pub control: Arc<Control>,
    /// The job owns them. It may open the first as late as the device, or then replace it by the second.
    pub transports: [OnceLock<Weak<dyn Transport>>; 2],
    /// Set if a tool sees every call.
    pub observer: Option<Arc<dyn Observer>>,
    pub tally: Tally,
    // These three are in the order of teardown: each may have pinned the memory of the next.
    pub buffers: Buffers,
    pub device: OnceLock<DeviceMemory>,
    pub segments: Segments,
}

impl Domain {
    /// Prints what `SHMEM_DEBUG` asks for.
    pub fn debug(&self, message: std::fmt::Arguments<'_>) {
        if self.settings.debug {
            crate::note!("PE {}: {message}", self.rank);
        }
    }

    /// Shows an event to the observer, if there is one, which may refuse the call.
    #[inline]
    pub fn notify(&self, event: Event<'_>) -> Result<()> {
        self.observer.as_ref().map_or(Ok(()), |observer| observer.observe(self, event))
    }

    /// As [`notify`](Self::notify), for an event that is never refused.
    #[inline]
    pub fn inform(&self, event: Event<'_>) {
        let _ = self.notify(event);
    }

    pub fn transport(&self) -> Option<Arc<dyn Transport>> {
        self.transports.iter().rev().find_map(OnceLock::get)?.upgrade()
    }

    /// The route of an operation on `pe`. Over a link with no atomics, the owner applies them.
    #[inline]
    pub fn route_of(&self, op: &Op, pe: usize) -> Result<Route> {
        let lacks_atomics = || self.device.get().is_some_and(|memory| memory.lacks_atomics[pe]);
        Ok(match self.segments.route(op.remote(), pe)? {
            Route::Device(_) if op.is_atomic() && lacks_atomics() => Route::Network,
            route => route,
        })
    }

    /// How the network reaches `pe`'s device heap, once that is registered.
    #[inline]
    pub fn data_path(&self, pe: usize) -> Option<DataPath> {
        Some(self.device.get()?.data_paths.get()?.of_pe[pe])
    }

    /// Tells host threads and kernels how much of a segment they may use.
    pub fn set_committed(&self, segment: Segment, len: u64) -> Result<()> {
        self.segments.set_committed(segment, len);
        let [host, device] = [Segment::Host, Segment::Device].map(|it| self.segments.committed(it));
        Ok(self.device.get().map_or(Ok(()), |memory| memory.link.set_lengths(host, device))?)
    }

    /// Fails the job for an error that leaves this PE unable to do its part.
    pub fn fail(&self, error: Error) -> Error {
        match error.lost_pe() {
            Some(pe) => {
                self.control.blame(pe, &format!("is out of PE {}'s reach: {error}", self.rank))
            }
            None => self.control.fail(&format!("failed: {error}")),
        }
    }
}
