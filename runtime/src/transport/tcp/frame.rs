//! What goes over a connection after the handshake.
//!
//! A frame starts with two little-endian words: a kind, a segment and a 48-bit length; then an
//! offset. Fields that a kind does not use are zero.

use crate::base::op::{Segment, SymAddr};
use crate::transport::message::{BATCH_BYTES, REPLY_BYTES, malformed};
use crate::{MAX_HEAP_BYTES, MAX_PES, Result};

pub const HEADER: usize = 16;
/// A payload this short is parsed only once all of it has come, and is copied in one go.
pub const WHOLE: u64 = 1024;
const _: () = assert!(MAX_HEAP_BYTES < 1 << 48);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frame<'a> {
    /// The initiator's first frame. It says whether the connection carries only collectives.
    Hello { pe: usize, for_collectives: bool },
    /// The payload follows. An ordered put waits for all that came before it.
    Put { to: SymAddr, len: u64, ordered: bool },
    /// Answered by `Data` once all that came before it is applied.
    Get { from: SymAddr, len: u64 },
    /// A batch of active messages. Its `Reply` travels with the next answer.
    Atomics(&'a [u8]),
    /// Answered by `Ack` once all that came before it is applied.
    Flush,
    /// The payload follows.
    Data { len: u64 },
    /// The answer to `Atomics`.
    Reply(&'a [u8]),
    /// The answer to `Flush`.
    Ack,
    /// Means nothing, in either direction. See [`pad`].
    Padding,
}

const HELLO: u8 = 1;
const PUT: u8 = 2;
const ORDERED_PUT: u8 = 3;
const GET: u8 = 4;
const ATOMICS: u8 = 5;
const FLUSH: u8 = 6;
const DATA: u8 = 7;
const REPLY: u8 = 8;
const ACK: u8 = 9;
const PADDING: u8 = 10;

impl<'a> Frame<'a> {
    #[inline(always)]
    pub fn append_to(self, out: &mut Vec<u8>) {
        let (kind, segment, len, offset) = match self {
            Self::Hello { pe, for_collectives } => (HELLO, for_collectives.into(), 0, pe as u64),
            Self::Put { to, len, ordered } => {
                (if ordered { ORDERED_PUT } else { PUT }, to.segment as u8, len, to.offset)
            }
            Self::Get { from, len } => (GET, from.segment as u8, len, from.offset),
            Self::Atomics(batch) => (ATOMICS, 0, batch.len() as u64, 0),
            Self::Flush => (FLUSH, 0, 0, 0),
            Self::Data { len } => (DATA, 0, len, 0),
            Self::Reply(reply) => (REPLY, 0, reply.len() as u64, 0),
            Self::Ack => (ACK, 0, 0, 0),
            Self::Padding => (PADDING, 0, 0, 0),
        };
        let words = [u64::from(kind) | u64::from(segment) << 8 | len << 16, offset];
        out.extend_from_slice(&bytemuck::cast::<_, [u8; HEADER]>(words.map(u64::to_le)));
        if let Self::Atomics(bytes) | Self::Reply(bytes) = self {
            out.extend_from_slice(bytes);
        }
    }

    /// The first frame and what follows it, or `None` if more bytes are needed. Whether an address
    /// exists is for the receiver to check.
    #[inline(always)]
    pub fn parse(bytes: &'a [u8]) -> Result<Option<(Self, &'a [u8])>> {
        let Some((header, rest)) = bytes.split_first_chunk::<HEADER>() else { return Ok(None) };
        let [word, offset] = bytemuck::cast::<_, [u64; 2]>(*header).map(u64::from_le);
        let (kind, segment, len) = (header[0], header[1], word >> 16);
        let address = || match Segment::from_code(segment.into()) {
            Some(segment) => Ok(SymAddr { segment, offset }),
            None => Err(bad_header(header)),
        };
        let with_payload =
            |frame| (len > WHOLE || rest.len() as u64 >= len).then_some((frame, rest));
        let enclosing = |frame: fn(&'a [u8]) -> Self| {
            rest.split_at_checked(len as usize).map(|(bytes, rest)| (frame(bytes), rest))
        };
        Ok(match (kind, segment, len, offset) {
            (PUT | ORDERED_PUT, _, 1.., _) => {
                with_payload(Self::Put { to: address()?, len, ordered: kind == ORDERED_PUT })
            }
            (GET, _, 1.., _) => Some((Self::Get { from: address()?, len }, rest)),
            (DATA, 0, 1.., 0) => with_payload(Self::Data { len }),
            (ATOMICS, 0, _, 0) if len <= BATCH_BYTES as u64 => enclosing(Self::Atomics),
            (REPLY, 0, _, 0) if len <= REPLY_BYTES as u64 => enclosing(Self::Reply),
            (FLUSH, 0, 0, 0) => Some((Self::Flush, rest)),
            (ACK, 0, 0, 0) => Some((Self::Ack, rest)),
            (PADDING, 0, 0, 0) => Some((Self::Padding, rest)),
            (HELLO, 0 | 1, 0, pe) if pe < MAX_PES as u64 => {
                Some((Self::Hello { pe: pe as usize, for_collectives: segment == 1 }, rest))
            }
            _ => return Err(bad_header(header)),
        })
    }
}

/// Pads `out`, which a header and then `payload` are to follow in one send.
///
/// The kernel often starts a send on a fresh page. Its `rep movsb` on AMD's Zen 3 runs at a third of
/// its speed if the two sides' places in their pages differ by 1 to 31 bytes, as a lone header makes them.
pub fn pad(out: &mut Vec<u8>, payload: *const u8) {
    let is_slow = |queued: usize| {
        let shift = (queued + HEADER).wrapping_sub(payload.addr()) % 4096;
        (1..32).contains(&shift.min(4096 - shift))
    };
    while is_slow(out.len()) {
        Frame::Padding.append_to(out);
    }
}

/// Whether a put is among the initiator's frames in `bytes`.
pub fn has_put(mut bytes: &[u8]) -> bool {
    loop {
        match Frame::parse(bytes) {
            Ok(Some((Frame::Put { .. }, _))) => return true,
            Ok(Some((_, rest))) => bytes = rest,
            _ => return false,
        }
    }
}

/// How many more bytes it takes to parse the frame that `bytes` are a part of the start of.
pub fn missing(bytes: &[u8]) -> usize {
    let payload = match bytes.first_chunk::<HEADER>() {
        Some(header) => u64::from_le(bytemuck::cast::<_, [u64; 2]>(*header)[0]) >> 16,
        None => 0,
    };
    HEADER + payload as usize - bytes.len()
}

#[cold]
fn bad_header(header: &[u8; HEADER]) -> crate::Error {
    malformed(&format!("a frame with the malformed header {header:02x?}"))
}
