//! The host's end of the ring. `include/symheap/ring.cuh` is the other.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::abi::{
    BOUNCE_BUFFERS, BOUNCE_BYTES, CheckQuestion, Kind, NARROW_SIGNAL, NO_BOUNCE, OFFSET_BITS,
    PE_BITS, PinnedState, RING_SLOTS, SEGMENT_BITS,
};
use super::{Atomic, AtomicOp, KernelLink, Question, Segment, SignalOp, Status, SymAddr, Width};
use crate::{Error, Result};

const TOP_BIT: u64 = 1 << 63;
/// A run has a value from each lane of a warp at most.
const LONGEST_RUN: usize = 32;

/// A bounce buffer, which is the host's from its request until [`Ring::reply`].
#[derive(Debug, PartialEq, Eq)]
pub struct BounceHandle(usize);

/// What a kernel asks for. Kernels check their arguments, but may scribble: check them again.
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields are those of `abi::Kind`")]
pub enum Request {
    /// A put of the low `len` bytes of `value`.
    Store { pe: usize, to: SymAddr, value: u64, len: u64 },
    /// The values are in `Ring::run` until the next request is taken.
    StoreRun { pe: usize, to: SymAddr, width: u64, len: u64 },
    /// A put from symmetric memory. A blocking one has a `reply`.
    Put { pe: usize, to: SymAddr, from: SymAddr, len: u64, reply: Option<BounceHandle> },
    /// A get into symmetric memory. A blocking one has a `reply`.
    Get { pe: usize, to: SymAddr, from: SymAddr, len: u64, reply: Option<BounceHandle> },
    /// A put of what the kernel has copied to a bounce buffer.
    PutBounced { pe: usize, to: SymAddr, from: BounceHandle, len: u64 },
    /// A get into a bounce buffer, which the kernel then empties.
    GetBounced { pe: usize, to: BounceHandle, from: SymAddr, len: u64 },
    /// The old value goes to `reply`, if the kernel wants it.
    Atomic { pe: usize, at: SymAddr, atomic: Atomic, reply: Option<BounceHandle> },
    /// It follows the earlier puts to the bytes of `data`, or with none, all earlier puts to `pe`.
    Signal { pe: usize, at: SymAddr, op: SignalOp, value: u64, data: Option<(SymAddr, u64)> },
    /// Orders the earlier requests to each PE before the later ones.
    Fence,
    /// It is answered once all earlier requests are complete.
    Quiet { reply: BounceHandle },
    /// Ends the job with this status.
    Exit { status: i32 },
    /// In a checked job, asks whether the call that `reply` describes may go ahead.
    Question { reply: BounceHandle },
}

/// The consumer of a link's ring. A link has one.
pub struct Ring {
    _link: Arc<KernelLink>,
    pinned: NonNull<PinnedState>,
    position: u64,
    run: [u64; LONGEST_RUN],
}

// SAFETY: the pointer is to the link's pinned state, which any thread may use.
unsafe impl Send for Ring {}

impl Ring {
    /// Starts to consume, from the beginning.
    pub fn new(link: Arc<KernelLink>) -> Self {
        Self { pinned: link.pinned_ptr(), _link: link, position: 0, run: [0; LONGEST_RUN] }
    }

    /// Slots taken so far.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Takes the next request if it is a [`Request::Store`], and `serve(pe, to, value, len)` accepts
    /// it. That is the one which comes in floods, and this way it stays in registers.
    #[inline(always)]
    pub fn take_store(&mut self, serve: impl FnOnce(usize, SymAddr, u64, u64) -> bool) -> bool {
        let Some((head, value)) = self.slot(self.position) else { return false };
        let is_served = kind_code(head) <= Kind::Store8 as u64
            && address_in(head)
                .is_some_and(|to| serve(target(head), to, value, 1 << kind_code(head)));
        self.position += u64::from(is_served);
        is_served
    }

    /// Takes the next request, if all of it has arrived.
    #[inline(always)]
    pub fn take(&mut self) -> Result<Option<Request>> {
        let Some((head, value)) = self.slot(self.position) else { return Ok(None) };
        let kind = Kind::from_code(kind_code(head));
        let (kind, at) = kind.zip(address_in(head)).ok_or_else(corrupt)?;
        let pe = target(head);
        let request = match kind {
            Kind::Store1 | Kind::Store2 | Kind::Store4 | Kind::Store8 => {
                Request::Store { pe, to: at, value, len: 1 << kind as u8 }
            }
            Kind::StoreRun => return self.take_run(pe, at),
            Kind::Exit => Request::Exit { status: value as i32 },
            Kind::Put | Kind::Get | Kind::Atomic => {
                let Some(second) = self.slot(self.position + 1) else { return Ok(None) };
                self.position += 1;
                two_slots(kind, pe, at, value, second).ok_or_else(corrupt)?
            }
            Kind::PutBounced | Kind::GetBounced => {
                let len = value >> 16;
                let buffer = buffer(value & 0xffff).filter(|_| len <= BOUNCE_BYTES as u64);
                match (kind, buffer.ok_or_else(corrupt)?) {
                    (Kind::PutBounced, from) => Request::PutBounced { pe, to: at, from, len },
                    (_, to) => Request::GetBounced { pe, to, from: at, len },
                }
            }
            Kind::SignalSet | Kind::SignalAdd => {
                let op = if kind == Kind::SignalSet { SignalOp::Set } else { SignalOp::Add };
                let mut data = None;
                if at.offset & NARROW_SIGNAL as u64 != 0 {
                    let Some((first, len)) = self.slot(self.position + 1) else { return Ok(None) };
                    self.position += 1;
                    data = Some((address_in(first).ok_or_else(corrupt)?, len));
                }
                let at = SymAddr { offset: at.offset & !(NARROW_SIGNAL as u64), ..at };
                Request::Signal { pe, at, op, value, data }
            }
            Kind::Fence => Request::Fence,
            Kind::Question => Request::Question { reply: buffer(value).ok_or_else(corrupt)? },
            Kind::Quiet => Request::Quiet { reply: buffer(value).ok_or_else(corrupt)? },
        };
        self.position += 1;
        Ok(Some(request))
    }

    fn take_run(&mut self, pe: usize, to: SymAddr) -> Result<Option<Request>> {
        let Some((shape, _)) = self.slot(self.position + 1) else { return Ok(None) };
        let (slots, width) = (shape >> 8, shape & 0xff);
        if !(2..=LONGEST_RUN as u64).contains(&slots) || ![1, 2, 4, 8].contains(&width) {
            return Err(corrupt());
        }
        for index in 0..slots {
            let Some((_, value)) = self.slot(self.position + index) else { return Ok(None) };
            // SAFETY: 8 bytes from here end within `run`. The next value overwrites the excess.
            unsafe {
                self.run().add((index * width) as usize).cast::<u64>().write_unaligned(value)
            };
        }
        self.position += slots;
        Ok(Some(Request::StoreRun { pe, to, width, len: slots * width }))
    }

    /// The bytes of the [`Request::StoreRun`] just taken.
    pub fn run(&mut self) -> *mut u8 {
        self.run.as_mut_ptr().cast()
    }

    /// Hands the slots taken so far back to kernels.
    pub fn release_slots(&self) {
        // Release: pairs with the load in `reserve`, so slots are read before they are reused.
        self.pinned().ring_consumed.word.store(self.position, Release);
    }

    /// A bounce buffer's `BOUNCE_BYTES` bytes of data.
    pub fn data(&self, buffer: &BounceHandle) -> *mut u8 {
        self.pinned().bounce_buffers[buffer.0].data.as_ptr().cast_mut().cast()
    }

    /// Replies to a [`Request::Question`] with what `decide` makes of it.
    pub fn answer<E: From<Error>>(
        &self,
        buffer: BounceHandle,
        decide: impl FnOnce(&Question) -> std::result::Result<Status, E>,
    ) -> std::result::Result<(), E> {
        // SAFETY: a question is atomic words, as a bounce buffer's data is, and shorter.
        let question = unsafe { &*self.data(&buffer).cast::<CheckQuestion>() };
        let status = decide(&Question::read(question).ok_or_else(corrupt)?)?;
        // Relaxed: the reply releases it.
        question.topic.store(status as u64, Relaxed);
        self.reply(buffer);
        Ok(())
    }

    /// Tells the kernel that its request is finished, and gives the bounce buffer back.
    pub fn reply(&self, buffer: BounceHandle) {
        let finished = &self.pinned().bounce_buffers[buffer.0].finished.word;
        // Release: pairs with the load in `await_bounce`, which then reads or rewrites the data.
        finished.store(finished.load(Relaxed) + 1, Release);
    }

    #[inline]
    fn pinned(&self) -> &PinnedState {
        // SAFETY: `_link` keeps the pinned state alive.
        unsafe { self.pinned.as_ref() }
    }

    /// The head and value at `position`, once both words are of its lap.
    #[inline]
    fn slot(&self, position: u64) -> Option<(u64, u64)> {
        let slot = &self.pinned().ring[position as usize % RING_SLOTS];
        let lap = (!(position / RING_SLOTS as u64)) << 63;
        // Acquire: pairs with the store in `write_slot`, which follows the data that it names.
        let (first, second) = (slot.first.load(Acquire), slot.second.load(Acquire));
        (((first ^ lap) | (second ^ lap)) & TOP_BIT == 0)
            .then_some((first << 2 >> 2, (first << 1 & TOP_BIT) | (second & !TOP_BIT)))
    }
}

#[inline]
fn kind_code(head: u64) -> u64 {
    head >> (OFFSET_BITS + PE_BITS + SEGMENT_BITS)
}

#[inline]
fn target(head: u64) -> usize {
    (head >> OFFSET_BITS) as usize & ((1 << PE_BITS) - 1)
}

#[inline]
pub(super) fn address_in(head: u64) -> Option<SymAddr> {
    let segment = Segment::from_code(head >> (OFFSET_BITS + PE_BITS) & ((1 << SEGMENT_BITS) - 1))?;
    Some(SymAddr { segment, offset: head & ((1 << OFFSET_BITS) - 1) })
}

fn buffer(code: u64) -> Option<BounceHandle> {
    (code < BOUNCE_BUFFERS as u64).then_some(BounceHandle(code as usize))
}

fn two_slots(
    kind: Kind,
    pe: usize,
    at: SymAddr,
    value: u64,
    second: (u64, u64),
) -> Option<Request> {
    let reply = |code| if code == NO_BOUNCE as u64 { Some(None) } else { buffer(code).map(Some) };
    let (head, extra) = second;
    Some(match kind {
        Kind::Put => {
            Request::Put { pe, to: at, from: address_in(head)?, len: value, reply: reply(extra)? }
        }
        Kind::Get => {
            Request::Get { pe, to: address_in(head)?, from: at, len: value, reply: reply(extra)? }
        }
        _ => {
            let op = AtomicOp::from_code(head & 0xff)?;
            let width = Width::from_code(head >> 8 & 0xff)?;
            let atomic = Atomic { op, width, operand: value, expected: extra };
            Request::Atomic { pe, at, atomic, reply: reply(head >> 16)? }
        }
    })
}

#[cold]
fn corrupt() -> Error {
    Error::Invalid(
        "the ring holds a malformed request: a kernel wrote over it, or was built with the \
         headers of another version"
            .into(),
    )
}
