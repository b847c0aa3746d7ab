//! Stages a context's own device memory on its way to and from a network that cannot reach it.
//!
//! The transport sees only puts and gets on registered pinned memory, a lane at a time.

use symheap_cuda_device::{Device, DevicePtr};

use crate::Result;
use crate::base::health::Health;
use crate::base::op::{Local, Op, SymmetricAddress};
use crate::base::wait::Wait;
use crate::transport::bounce::{BouncePool, Piece, Ticket};
use crate::transport::{
    CompletionToken, LocalMemory, LocalRegistration, NicAccess, Transport, Worker,
};

/// Each is looked at whenever the context makes progress.
const MOST_LOANS: usize = 256;

/// A piece that the network uses until it reaches a mark.
struct Loan {
    piece: Piece,
    mark: CompletionToken,
    /// Where a get's data goes then.
    landing: Option<DevicePtr>,
}

pub(crate) struct Relay {
    loans: Vec<Loan>,
    // Before the memory, so that the NIC lets go of it first.
    _registration: LocalRegistration,
    staging: BouncePool,
}

impl Relay {
    /// Allocates, and so may wait for running kernels.
    pub fn new(device: &dyn Device, transport: &dyn Transport, lane_bytes: usize) -> Result<Self> {
        Self::over(BouncePool::new(device, lane_bytes)?, transport)
    }

    pub fn over(staging: BouncePool, transport: &dyn Transport) -> Result<Self> {
        let ((address, len), access) = (staging.extent(), NicAccess::Address);
        let memory = LocalMemory { address, len, access, on_device: false, orders_writes: true };
        // SAFETY: the memory is new, and outlives the registration.
        let _registration = unsafe { transport.register_local(&memory) }?;
        Ok(Self { loans: Vec::new(), _registration, staging })
    }

    /// Returns once `from` may be reused.
    ///
    /// # Safety
    /// `from` has `len` bytes.
    pub unsafe fn put(
        &mut self,
        (network, health): (&mut dyn Worker, &Health),
        peer: usize,
        to: SymmetricAddress,
        from: DevicePtr,
        len: u64,
    ) -> Result<()> {
        let mut arriving: Option<(u64, Piece, Ticket)> = None;
        for next in self.parts(to, len).map(Some).chain([None]) {
            if let Some((_, _, copy)) = arriving {
                self.wait_for(network, health, |this| {
                    Ok(this.staging.has_ended(copy).then_some(()))
                })?;
            }
            // The device fills the next piece while the network is given this one.
            let arrived = arriving.take();
            if let Some((done, part)) = next {
                let piece = self.take(network, health, part)?;
                // SAFETY: the caller's promise; this call waits for the copy.
                let copy = unsafe { self.staging.download(&piece, from + done) }?;
                arriving = Some((done, piece, copy));
            }
            let Some((done, piece, _)) = arrived else { continue };
            let (from, len) = (Local::Registered(piece.start), piece.len as u64);
            // SAFETY: the piece is kept for as long as it is in use.
            if unsafe { network.submit(peer, Op::Put { to: to + done, from, len }) }? {
                self.loans.push(Loan {
                    piece,
                    mark: network.completion_token(peer)?,
                    landing: None,
                });
            }
            if next.is_some() {
                network.progress()?;
            }
        }
        Ok(())
    }

    /// The data is in place once a later mark is reached, and this no longer [lags](Self::lags).
    ///
    /// # Safety
    /// `to` has `len` bytes that may be written until then.
    pub unsafe fn get(
        &mut self,
        (network, health): (&mut dyn Worker, &Health),
        peer: usize,
        to: DevicePtr,
        from: SymmetricAddress,
        len: u64,
    ) -> Result<()> {
        for (done, part) in self.parts(from, len) {
            let piece = self.take(network, health, part)?;
            let local = Local::Registered(piece.start);
            // SAFETY: the piece is kept for as long as it is in use.
            unsafe {
                network.submit(peer, Op::Get { to: local, from: from + done, len: part as u64 })
            }?;
            self.loans.push(Loan {
                piece,
                mark: network.completion_token(peer)?,
                landing: Some(to + done),
            });
            if done + (part as u64) < len {
                network.progress()?;
            }
        }
        Ok(())
    }

    /// The start and length of each piece. They are nearly equal, so that none is so short that a
    /// transport would copy it, and meet between the words of `remote`.
    fn parts(
        &self,
        remote: SymmetricAddress,
        len: u64,
    ) -> impl Iterator<Item = (u64, usize)> + use<> {
        const UNIT: u64 = 64;
        let lead = if len > self.staging.lane_bytes as u64 { remote.offset % 8 } else { 0 };
        let span = lead + len;
        let (units, count) = (span.div_ceil(UNIT), span.div_ceil(self.staging.lane_bytes as u64));
        let border = move |index: u64| {
            ((index * (units / count) + index.min(units % count)) * UNIT).clamp(lead, span) - lead
        };
        (0..count).map(move |index| (border(index), (border(index + 1) - border(index)) as usize))
    }

    fn take(&mut self, network: &mut dyn Worker, health: &Health, len: usize) -> Result<Piece> {
        let take = |this: &mut Self| {
            (this.loans.len() < MOST_LOANS).then(|| this.staging.take_if_free(len)).flatten()
        };
        take(self).map_or_else(|| self.wait_for(network, health, |this| Ok(take(this))), Ok)
    }

    fn wait_for<T>(
        &mut self,
        network: &mut dyn Worker,
        health: &Health,
        poll: impl Fn(&mut Self) -> Result<Option<T>>,
    ) -> Result<T> {
        let about = || "in a wait for the network or the device to free a staging buffer".into();
        health.wait_for(about, || {
            if !self.loans.is_empty() {
                network.progress()?;
                self.recall(network)?;
            }
            self.staging.poll()?;
            poll(self)
        })
    }

    /// Takes back what the network has finished with, and starts gets' copies to the device.
    fn recall(&mut self, network: &dyn Worker) -> Result<()> {
        for Loan { piece, landing, .. } in self.loans.extract_if(.., |it| network.reached(it.mark))
        {
            if let Some(to) = landing {
                // SAFETY: `get` was promised the destination.
                unsafe { self.staging.upload(to, piece.start, piece.len) }?;
            }
        }
        Ok(())
    }

    /// Puts in place all that the network has delivered. It waits only for copy engines.
    pub fn catch_up(&mut self, network: &dyn Worker, health: &Health) -> Result<()> {
        self.recall(network)?;
        health.wait_until(Wait::on_copies, || self.staging.poll())
    }

    /// Whether some get that the network has completed is not yet in place.
    pub fn lags(&self, network: &dyn Worker) -> bool {
        self.staging.is_busy()
            || self.loans.iter().any(|loan| loan.landing.is_some() && network.reached(loan.mark))
    }

    /// Makes sure that no caller's buffer is touched again. The channel is dead already.
    pub fn abandon(&mut self) {
        self.loans.clear();
        while matches!(self.staging.poll(), Ok(false)) {
            std::thread::yield_now();
        }
    }
}
