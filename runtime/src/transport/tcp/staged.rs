//! Payloads on their way between a socket and a staged device heap, at the target.

use symheap_cuda_device::DevicePtr;

use super::socket::PIECE;
use crate::Result;
use crate::base::opaque;
use crate::transport::bounce::{BouncePool, Piece, Ticket};

/// What is left of a transfer's device memory.
#[derive(Clone, Copy)]
pub struct DeviceSpan {
    pub start: DevicePtr,
    pub len: usize,
}

impl DeviceSpan {
    /// How much of it one copy of at most `most` bytes takes, so as to cut no word.
    pub fn piece(self, most: usize) -> usize {
        opaque::piece_len(self.start.0, self.len as u64, most as u64) as usize
    }

    /// What is left after the first `count` bytes, if anything is.
    pub fn after(self, count: usize) -> Option<Self> {
        (count < self.len).then(|| Self { start: self.start + count as u64, len: self.len - count })
    }
}

/// A get's data. The device fills one piece while the socket takes the one before.
pub struct Download {
    unasked: Option<DeviceSpan>,
    arriving: Option<(Piece, Ticket)>,
    /// With how many of its bytes have been sent.
    arrived: Option<(Piece, usize)>,
}

impl Download {
    /// # Safety
    /// The span stays valid for as long as the staging does.
    pub unsafe fn new(span: DeviceSpan) -> Self {
        Self { unasked: Some(span), arriving: None, arrived: None }
    }

    /// The next bytes to send, if they are here.
    pub fn ready(&self) -> Option<(*const u8, usize)> {
        let (piece, sent) = self.arrived.as_ref()?;
        Some((piece.start.wrapping_add(*sent), piece.len - sent))
    }

    /// Works towards that, without waiting.
    pub fn advance(&mut self, staging: &mut BouncePool) -> Result<()> {
        self.ask(staging)?;
        staging.poll()?;
        if let Some((piece, _)) = self.arriving.take_if(|(_, copy)| staging.has_ended(*copy)) {
            self.arrived = Some((piece, 0));
        }
        self.ask(staging)
    }

    fn ask(&mut self, staging: &mut BouncePool) -> Result<()> {
        if let (Some(span), None) = (self.unasked, &self.arriving)
            && let Some(piece) = staging.take(span.piece(PIECE))?
        {
            // SAFETY: `new` was promised the span.
            let copy = unsafe { staging.download(&piece, span.start) }?;
            self.unasked = span.after(piece.len);
            self.arriving = Some((piece, copy));
        }
        Ok(())
    }

    /// Notes that the socket took `count` bytes. Returns whether that was the last of them.
    pub fn sent(&mut self, count: usize) -> bool {
        self.arrived.take_if(|(piece, sent)| {
            *sent += count;
            *sent == piece.len
        });
        self.arrived.is_none() && self.arriving.is_none() && self.unasked.is_none()
    }
}
