//! Small messages between two PEs, in order, for all their teams.
//!
//! Each PE's runtime segment has a ring for each sender. A team is only a number in its messages,
//! so it takes no symmetric memory, and creating one needs nothing from PEs outside its parent.
//! A message takes as few of the ring's cache lines as it can, so a ring is small: a NIC pins them all.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;

use super::tag::Tag;
use crate::Result;
use crate::base::op::{Local, Segment, SignalOp, SymAddr};
use crate::base::opaque;
use crate::context::Context;
use crate::context::observer::OBSERVER_BYTES;

const LINE: usize = 64;
const RING_LINES: u64 = 8;
/// The longest message, in lines. A sender that has a receipt for all but fewer than so many has
/// room for it.
const LONGEST: u64 = RING_LINES / 2;
/// A message is a [`Header`], the team, the tag and the payload, of which 16 bytes fit in one line.
const HEADER: usize = 8;
const LABEL: usize = 8 + size_of::<Tag>();
pub(crate) const PAYLOAD: usize = LONGEST as usize * LINE - HEADER - LABEL;
/// Behind the ring: how many of this PE's lines the sender has taken, for when it has no message to
/// say so in.
const RECEIPT: u64 = RING_LINES * LINE as u64;
const RING_BYTES: u64 = RECEIPT + LINE as u64;

/// The bytes of the runtime's segment in a job of `size` PEs: a multiple of every page size.
pub(crate) fn runtime_bytes(size: usize) -> u64 {
    (size as u64 * RING_BYTES + OBSERVER_BYTES).next_multiple_of(64 << 10)
}

#[inline]
fn ring_of(sender: usize) -> SymAddr {
    SymAddr { segment: Segment::Runtime, offset: sender as u64 * RING_BYTES }
}

/// Where the line at this position of a sender's stream lies.
#[inline]
fn line(sender: usize, position: u64) -> SymAddr {
    ring_of(sender) + position % RING_LINES * LINE as u64
}

/// How many of `len` bytes, from byte `start` of the message at `position`, lie before the ring wraps.
#[inline]
fn before_wrap(position: u64, start: usize, len: usize) -> usize {
    len.min((RING_LINES - position % RING_LINES) as usize * LINE - start)
}

/// A message's first word, written last. From the top: how many lines its sender has taken from the
/// other ring, in 32 bits; its position, in 24; its lines, in 8, so that it is never zero.
#[derive(Clone, Copy)]
struct Header(u64);

impl Header {
    #[inline]
    fn new(taken: u64, position: u64, lines: u64) -> Self {
        Self(taken << 32 | (position & 0xff_ffff) << 8 | lines)
    }

    #[inline]
    fn lines(self) -> u64 {
        self.0 & 0xff
    }

    #[inline]
    fn is_at(self, position: u64) -> bool {
        self.lines() != 0 && (self.0 >> 8 ^ position) & 0xff_ffff == 0
    }

    #[inline]
    fn taken(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

/// A message without its header.
type Body = [u64; (LABEL + PAYLOAD) / 8];

/// The traffic with one peer, counted in lines.
#[derive(Default)]
#[repr(align(128))]
struct Pair {
    sent: AtomicU64,
    /// The peer is known to have taken so many.
    freed: AtomicU64,
    /// Written under the lock.
    taken: AtomicU64,
    /// The peer has been told of so many; too low a count only costs a receipt.
    reported: AtomicU64,
    /// Whether anything is set aside. A hint: it is read again under the lock, or at the next poll.
    backlog: AtomicBool,
    /// Messages taken to get at those behind them, or to make room.
    aside: Mutex<VecDeque<Body>>,
}

pub(super) struct Mailbox {
    pairs: Box<[Pair]>,
    pub context: Context,
}

impl Mailbox {
    pub fn new(context: Context) -> Self {
        Self { pairs: (0..context.domain.size).map(|_| Pair::default()).collect(), context }
    }

    /// Sends a message, unless the ring is full.
    ///
    /// # Safety
    /// `payload` has `len` bytes, no more than [`PAYLOAD`].
    #[inline(always)]
    pub unsafe fn send(
        &self,
        to: usize,
        (team, tag): (u64, Tag),
        payload: *const u8,
        len: usize,
    ) -> Result<bool> {
        let (pair, domain) = (&self.pairs[to], &*self.context.domain);
        let lines = (HEADER + LABEL + len).div_ceil(LINE) as u64;
        let Some(position) = self.reserve(to, lines) else { return Ok(false) };
        // Acquire: pairs with `take`, whose use of the lines comes before the peer reuses them.
        let taken = pair.taken.load(Acquire);
        pair.reported.store(taken, Relaxed);
        let (first, unwrapped) =
            (line(domain.rank, position), before_wrap(position, HEADER + LABEL, len));
        let write = |body: *mut u8| {
            // SAFETY: the caller's promise, and the body has room.
            unsafe {
                opaque::store(body, 8, team);
                (0..tag.0.len()).for_each(|i| opaque::store(body.add(8 + 8 * i), 8, tag.0[i]));
                if len > 0 {
                    opaque::copy(body.add(LABEL), payload, unwrapped);
                }
            }
        };
        // SAFETY: the puts are blocking, and within the body and the payload.
        unsafe {
            if unwrapped < len {
                let rest = Local::Private(payload.add(unwrapped).cast_mut());
                self.context.put(ring_of(domain.rank), rest, (len - unwrapped) as u64, to, true)?;
            }
            let sym_addr = first + HEADER as u64;
            if let Some(body) = domain.segments.direct(sym_addr, to) {
                write(body);
            } else {
                let mut body = Body::default();
                let body = body.as_mut_ptr().cast();
                write(body);
                let len = (LABEL + unwrapped) as u64;
                self.context.put(sym_addr, Local::Private(body), len, to, true)?;
            }
        }
        self.context.signal(first, SignalOp::Set, Header::new(taken, position, lines).0, to)?;
        Ok(true)
    }

    /// Starts to fetch the line that the next message to a peer will take.
    #[inline]
    pub fn prepare_to_send(&self, to: usize) {
        let domain = &self.context.domain;
        let next = line(domain.rank, self.pairs[to].sent.load(Relaxed));
        domain.segments.direct(next, to).into_iter().for_each(opaque::prefetch_to_write);
    }

    /// Starts to fetch the line of the next message from a peer.
    #[inline]
    pub fn prepare_to_receive(&self, from: usize) {
        opaque::prefetch(self.own(line(from, self.pairs[from].taken.load(Relaxed))));
    }

    /// Returns the position of the first line.
    #[inline]
    fn reserve(&self, to: usize, lines: u64) -> Option<u64> {
        let pair = &self.pairs[to];
        // Acquire, as the receipt's load: pairs with `take`, and so with the peer's last accesses.
        let next = |sent: u64| {
            let has_room = |freed: u64| sent + lines <= freed + RING_LINES;
            (has_room(pair.freed.load(Acquire)) || has_room(self.read(ring_of(to) + RECEIPT)))
                .then_some(sent + lines)
        };
        pair.sent.fetch_update(Relaxed, Relaxed, next).ok()
    }

    /// Whether [`receive`](Self::receive) may find something.
    #[inline]
    pub fn has_news(&self, from: usize) -> bool {
        self.arrived(from, 0).is_some() || self.pairs[from].backlog.load(Relaxed)
    }

    /// Takes the team's next message from a peer, if it has come, and returns its tag.
    ///
    /// # Safety
    /// `payload` has room for `len` bytes, no more than [`PAYLOAD`].
    #[inline(always)]
    pub unsafe fn receive(
        &self,
        from: usize,
        team: u64,
        payload: *mut u8,
        len: usize,
    ) -> Result<Option<Tag>> {
        let pair = &self.pairs[from];
        if !self.has_news(from) {
            return Ok(None);
        }
        // SAFETY: a body starts with a label.
        let tag_of = |body: *const u8| unsafe {
            Tag(std::array::from_fn(|i| opaque::load(body.add(8 + 8 * i), 8)))
        };
        let mut aside = pair.aside.lock();
        if let Some(index) = aside.iter().position(|body| body[0] == team) {
            let body = aside[index].as_ptr().cast::<u8>();
            // SAFETY: the caller's promise; a body has that many bytes.
            unsafe { opaque::copy(payload, body.add(LABEL), len) };
            let tag = tag_of(body);
            aside.remove(index);
            pair.backlog.store(!aside.is_empty(), Relaxed);
            return Ok(Some(tag));
        }
        while let Some(header) = self.arrived(from, 0) {
            let body = line(from, pair.taken.load(Relaxed)) + HEADER as u64;
            if self.read(body) != team {
                self.set_aside(from, &mut aside)?;
                continue;
            }
            let tag = tag_of(self.own(body));
            if len > 0 {
                // SAFETY: the caller's promise.
                unsafe { self.copy_out(from, HEADER + LABEL, payload, len) };
            }
            if header.lines() > 1 {
                // Two such messages can fill the ring at any later call, which must not allocate.
                aside.reserve(2);
            }
            return self.take(from, header).map(|()| Some(tag));
        }
        Ok(None)
    }

    /// Frees what a peer may be waiting for in its ring, or all of it if `always`.
    #[cold]
    pub fn make_room(&self, from: usize, always: bool) -> Result<()> {
        if self.arrived(from, 0).is_none() {
            return Ok(());
        }
        let pair = &self.pairs[from];
        let mut aside = pair.aside.lock();
        let mut waiting = 0;
        while let Some(header) = self.arrived(from, waiting) {
            waiting += header.lines();
        }
        if always || waiting > RING_LINES - LONGEST {
            while self.set_aside(from, &mut aside)? {}
            waiting = 0;
        }
        self.report(from, waiting)
    }

    #[cold]
    fn set_aside(&self, from: usize, aside: &mut VecDeque<Body>) -> Result<bool> {
        let Some(header) = self.arrived(from, 0) else { return Ok(false) };
        let mut copy = Body::default();
        let len = size_of::<Body>().min(header.lines() as usize * LINE - HEADER);
        // SAFETY: it is no longer than a body.
        unsafe { self.copy_out(from, HEADER, copy.as_mut_ptr().cast(), len) };
        aside.push_back(copy);
        self.pairs[from].backlog.store(true, Relaxed);
        self.take(from, header).map(|()| true)
    }

    /// Copies from byte `start` of the first message on. The caller holds the pair's lock.
    ///
    /// # Safety
    /// `to` has room for `len` bytes; `start` is in the first line, and the end in the longest message.
    #[inline]
    unsafe fn copy_out(&self, from: usize, start: usize, to: *mut u8, len: usize) {
        let position = self.pairs[from].taken.load(Relaxed);
        let unwrapped = before_wrap(position, start, len);
        // SAFETY: the caller's promise; both parts lie in the ring.
        unsafe {
            opaque::copy(to, self.own(line(from, position) + start as u64), unwrapped);
            if unwrapped < len {
                opaque::copy(to.add(unwrapped), self.own(ring_of(from)), len - unwrapped);
            }
        }
    }

    /// The header of the message `ahead` lines past those taken, if it has come.
    #[inline]
    fn arrived(&self, from: usize, ahead: u64) -> Option<Header> {
        let position = self.pairs[from].taken.load(Relaxed) + ahead;
        let header = Header(self.read(line(from, position)));
        header.is_at(position).then_some(header)
    }

    /// Gives the first message's lines back. The caller holds the pair's lock.
    #[inline(always)]
    fn take(&self, from: usize, header: Header) -> Result<()> {
        let pair = &self.pairs[from];
        let position = pair.taken.load(Relaxed);
        for later in 1..header.lines() {
            // In the next lap, payload left here could pass for a header.
            // SAFETY: the word lies in this PE's segment.
            unsafe { opaque::store(self.own(line(from, position + later)), 8, 0) };
        }
        let sent = pair.sent.load(Relaxed);
        let unread = (sent as u32).wrapping_sub(header.taken());
        // Two of the peer's threads may have sent their counts out of order.
        let freed = sent.saturating_sub(unread.into()).max(pair.freed.load(Relaxed));
        // Release: both pair with `send`.
        pair.freed.store(freed, Release);
        pair.taken.store(position + header.lines(), Release);
        self.report(from, 0)
    }

    /// Sends a receipt if the peer, which has `waiting` lines not yet taken, may lack room without
    /// one. The caller holds the pair's lock.
    #[inline]
    fn report(&self, from: usize, waiting: u64) -> Result<()> {
        let pair = &self.pairs[from];
        let taken = pair.taken.load(Relaxed);
        if taken + waiting <= pair.reported.load(Relaxed) + RING_LINES - LONGEST {
            return Ok(());
        }
        pair.reported.store(taken, Relaxed);
        self.context.signal(ring_of(self.context.domain.rank) + RECEIPT, SignalOp::Set, taken, from)
    }

    #[inline]
    fn own(&self, sym_addr: SymAddr) -> *mut u8 {
        let address = self.context.domain.segments.own_address(Segment::Runtime) + sym_addr.offset;
        std::ptr::with_exposed_provenance_mut(address as usize)
    }

    #[inline]
    fn read(&self, word: SymAddr) -> u64 {
        // SAFETY: the word lies in this PE's segment.
        unsafe { opaque::load_acquire(self.own(word), 8) }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::collective::Purpose;

    /// Far from any team's id.
    const TEAMS: [u64; 2] = [1 << 62, 1 << 62 | 1];

    /// Each word would pass for a header in the lap after that of `position`.
    fn forged(position: u64, len: usize) -> Vec<u8> {
        let word = |i| Header::new(i, position + RING_LINES + (6 + i) / 8, 1).0;
        let words: Vec<u64> = (0..PAYLOAD as u64 / 8).map(word).collect();
        bytemuck::cast_slice(&words)[..len].to_vec()
    }

    /// One PE's part in a job of two threads, which share the messages sent and a count of rounds.
    pub fn exchange_every_length(
        engine: &crate::collective::Engine,
        (sent, checked): &(Mutex<Vec<Vec<u8>>>, Mutex<usize>),
    ) -> Result<()> {
        let (mailbox, tag) = (&engine.mailbox, Tag::plain(Purpose::Reduce));
        let deadline = Instant::now() + Duration::from_secs(120);
        let eventually = |done: &mut dyn FnMut() -> Result<bool>| {
            engine.domain().health.wait_until(
                || "in a test".into(),
                || {
                    assert!(Instant::now() < deadline, "the sender never got room");
                    done()
                },
            )
        };
        let send = |team, len| -> Result<()> {
            let bytes = forged(mailbox.pairs[1].sent.load(Relaxed), len);
            // SAFETY: there are `len` bytes.
            eventually(&mut || unsafe { mailbox.send(1, (team, tag), bytes.as_ptr(), len) })?;
            sent.lock().push(bytes);
            Ok(())
        };
        let receive = |team, sent: &[u8]| -> Result<()> {
            let mut bytes = vec![0; sent.len()];
            // SAFETY: there are so many bytes.
            let heard = unsafe { mailbox.receive(0, team, bytes.as_mut_ptr(), sent.len()) }?;
            assert!(heard == Some(tag) && bytes == sent);
            Ok(())
        };
        for len in 0..=PAYLOAD {
            if engine.domain().rank == 0 {
                send(TEAMS[0], len)?;
                send(TEAMS[1], len * 7 % (PAYLOAD + 1))?;
                send(TEAMS[0], len * 31 % (PAYLOAD + 1))?;
                eventually(&mut || Ok(*checked.lock() > len))?;
            } else {
                eventually(&mut || mailbox.make_room(0, false).map(|()| sent.lock().len() == 3))?;
                let sent = std::mem::take(&mut *sent.lock());
                [1, 0, 2].into_iter().try_for_each(|i| receive(TEAMS[i % 2], &sent[i]))?;
                assert!(mailbox.arrived(0, 0).is_none());
                *checked.lock() += 1;
            }
        }
        Ok(())
    }

    #[test]
    fn an_idle_peer_costs_under_a_kibibyte() {
        let each = (runtime_bytes(4096) - runtime_bytes(2048)) / 2048 + size_of::<Pair>() as u64;
        assert_eq!(each, 704);
    }
}
