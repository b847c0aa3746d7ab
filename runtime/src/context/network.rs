//! Hands operations to the network, by the way that suits each one's local buffer.

use std::cell::RefCell;
use std::collections::BTreeSet;

use symheap_cuda_device::DevicePtr;

use super::observer::ContextEvent;
use super::paths::{InUse, Paths};
use crate::base::op::{Local, Op, Segment};
use crate::base::wait::{Wait, pe_list};
use crate::transport::{CompletionToken, Worker};
use crate::{DataPath, Result};

/// A shorter registered buffer in host memory is copied all the same, which frees it at once.
const LEAST_IN_PLACE: u64 = 1025;

/// How a transfer's local buffer meets the network.
enum Way {
    AsItIs,
    Registered(*mut u8),
    /// With its length.
    Relayed(DevicePtr, u64),
}

fn registered_at(start: *mut u8, mut op: Op) -> Op {
    if let Op::Put { from: local, .. } | Op::Get { to: local, .. } = &mut op {
        *local = Local::Registered(start);
    }
    op
}

impl Paths {
    /// # Safety
    /// As for [`start`](Self::start).
    #[inline]
    pub(super) unsafe fn start_on_network(&mut self, pe: usize, op: Op) -> Result<InUse> {
        let remote = op.remote();
        let mut way = Way::AsItIs;
        if let Op::Put { from: local, len, .. } | Op::Get { to: local, len, .. } = &op {
            let near;
            (way, near) = self.way(local, *len);
            let far = self.domain.data_path(pe).filter(|_| remote.segment == Segment::Device);
            if remote.segment != Segment::Runtime {
                self.domain.tally.add(near.max(far).into(), *len);
            }
        }
        let network: &mut dyn Worker = match &mut self.network {
            Some(network) => &mut **network,
            // The network opened with the device, after this context did.
            none => {
                let transport = self.domain.transport().expect("an unmapped peer has a transport");
                &mut **none.insert(transport.worker()?)
            }
        };
        // SAFETY: the caller's promise.
        let in_use = unsafe {
            match way {
                // Untouched: copying an operation that was just written stalls the processor.
                Way::AsItIs => network.submit(pe, op)?,
                Way::Registered(start) => network.submit(pe, registered_at(start, op))?,
                Way::Relayed(local, len) => {
                    let relay = self.device.as_mut().and_then(|device| device.relay.as_mut());
                    let relay = relay.expect("each context has a relay before it is needed");
                    let link = (network, &*self.domain.health);
                    match op {
                        Op::Put { .. } => {
                            relay.put(link, pe, remote, local, len).map(|()| false)?
                        }
                        _ => relay.get(link, pe, local, remote, len).map(|()| true)?,
                    }
                }
            }
        };
        Ok(if in_use { InUse::ByNetwork } else { InUse::No })
    }

    /// Also gives the path at this end, if the buffer is device memory.
    #[inline]
    fn way(&self, local: &Local, len: u64) -> (Way, Option<DataPath>) {
        let domain = &*self.domain;
        let registered = |start: u64| domain.buffers.network_reaches(start, len);
        let (own, staged) = (|| domain.data_path(domain.rank), Some(DataPath::Staged));
        match *local {
            Local::Private(start) if len >= LEAST_IN_PLACE && registered(start as u64) => {
                (Way::Registered(start), None)
            }
            Local::Symmetric(at) if at.segment == Segment::Device && own() == staged => (
                Way::Relayed(DevicePtr(domain.segments.own_address(at.segment) + at.offset), len),
                staged,
            ),
            Local::Symmetric(at) if at.segment == Segment::Device => (Way::AsItIs, own()),
            Local::Device(start) if registered(start.0) => (Way::Registered(start.0 as _), own()),
            Local::Device(start) => (Way::Relayed(start, len), staged),
            _ => (Way::AsItIs, None),
        }
    }

    /// Sends what is queued, and takes in completions. Returns whether anything happened.
    pub fn progress(&mut self) -> Result<bool> {
        self.notify(ContextEvent::Progress)?;
        let Some(network) = &mut self.network else { return Ok(false) };
        let happened = network.progress()?;
        if let Some(relay) = self.device.as_mut().and_then(|device| device.relay.as_mut()) {
            relay.catch_up(&**network, &self.domain.health)?;
        }
        Ok(happened)
    }

    pub fn reached(&self, marks: &[CompletionToken]) -> bool {
        let Some(network) = &self.network else { return true };
        let relay = self.device.as_ref().and_then(|device| device.relay.as_ref());
        marks.iter().all(|&mark| network.reached(mark))
            && !relay.is_some_and(|relay| relay.lags(&**network))
    }

    pub fn await_marks(&mut self, marks: &[CompletionToken]) -> Result<()> {
        if self.network.is_none() {
            return Ok(());
        }
        let this = RefCell::new(self);
        let health = this.borrow().domain.health.clone();
        health.wait_until(
            || this.borrow().about_marks(marks),
            || {
                let mut this = this.borrow_mut();
                this.progress()?;
                Ok(this.reached(marks))
            },
        )
    }

    #[cold]
    pub fn about_marks<'a>(&self, marks: impl IntoIterator<Item = &'a CompletionToken>) -> Wait {
        let is_due =
            |mark: &&CompletionToken| self.network.as_ref().is_some_and(|it| !it.reached(**mark));
        let peers: BTreeSet<_> = marks.into_iter().filter(is_due).map(|mark| mark.peer).collect();
        if peers.is_empty() {
            return Wait::on_copies();
        }
        format!(
            "in a wait for the network to complete operations on {}",
            pe_list(&Vec::from_iter(peers))
        )
        .into()
    }

    /// Completes what the network carries to `pe`.
    pub fn quiet_network(&mut self, pe: usize) -> Result<()> {
        self.await_buffer(pe, InUse::ByNetwork)
    }

    /// Completes what the network carries to those of `peers` whose host memory is mapped: loads
    /// and stores would overtake it.
    #[inline]
    pub(super) fn quiet_split_peers(&mut self, peers: impl Fn(usize) -> bool) -> Result<()> {
        let is_split = self.domain.device.get().is_some_and(|memory| memory.has_split_peers);
        let Some(network) = self.network.as_mut().filter(|_| is_split) else { return Ok(()) };
        let busy = network.busy_peers().iter().copied();
        let split: Vec<_> =
            busy.filter(|&pe| peers(pe) && self.domain.segments.is_mapped(pe)).collect();
        let marks =
            split.into_iter().map(|pe| network.completion_token(pe)).collect::<Result<Vec<_>>>()?;
        if marks.is_empty() { Ok(()) } else { self.await_marks(&marks) }
    }
}
