//! The target's end of one connection: applies frames in order, and never waits for the network.

use std::net::TcpStream;
use std::sync::atomic::Ordering::{Release, SeqCst};
use std::sync::atomic::fence;
use std::{io, slice};

use super::frame::{self, Frame};
use super::socket::{self, LARGE, Outgoing, PIECE, SCRATCH_BYTES};
use super::span::HostSpan;
use super::staged::{DeviceSpan, Download};
use crate::Error;
use crate::base::wait::Wait;
use crate::transport::bounce::{BounceBuffer, BouncePool};
use crate::transport::message::{Inbox, malformed};
use crate::transport::{Host, Reach};

/// Reads and writes in one turn, after which other connections get theirs.
const TURN: usize = 16;
/// The kernel forgets to delay acknowledgements after a pause, so it is told once in so many reads.
const READS_BETWEEN_REMINDERS: u32 = 16;

/// What serving takes besides the connection.
pub struct Resources<'a> {
    pub host: &'a dyn Host,
    /// There if the device heap is staged.
    pub pool: Option<&'a mut BouncePool>,
    /// An application's thread may not: its calls could break a graph capture.
    pub may_use_device: bool,
    /// Set when the device was used, or would have been.
    pub wanted_device: bool,
    /// Set when anything happened.
    pub happened: bool,
}

impl Resources<'_> {
    fn device(&mut self) -> Option<&mut BouncePool> {
        self.wanted_device = true;
        self.pool.as_deref_mut().filter(|_| self.may_use_device)
    }

    /// A bounce buffer, if there is room. Only making room takes the device.
    fn take(&mut self, len: usize) -> crate::Result<Option<BounceBuffer>> {
        match self.pool.as_deref_mut().and_then(|pool| pool.take_if_free(len)) {
            None => self.device().map_or(Ok(None), |pool| pool.take(len)),
            bounce => Ok(bounce),
        }
    }
}

/// Why a connection cannot go on.
pub enum Ending {
    /// The initiator has finished with it.
    Closed,
    Broken(io::Error),
    Failed(Error),
}

impl From<Error> for Ending {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

enum Payload<S> {
    Direct(HostSpan),
    Staged(S),
}

pub struct TcpConnection {
    pub socket: TcpStream,
    pub peer: Option<usize>,
    /// It carries collectives, so nothing else uses the memory of its transfers meanwhile.
    for_collectives: bool,
    reads: u32,
    /// The socket may have bytes; and its end, which no further event will announce.
    pub readable: bool,
    pub hung_up: bool,
    held: Vec<u8>,
    /// What is held has whole frames, which had to wait.
    backlog: bool,
    /// Those frames, from this offset on, if they were left in the pinned memory they came into.
    parked: Option<(BounceBuffer, usize)>,
    /// The rest of a put's payload, and of a get's.
    receiving: Option<Payload<DeviceSpan>>,
    sending: Option<Payload<Box<Download>>>,
    /// Puts are still on their way to the device.
    uploading: bool,
    inbox: Option<Box<Inbox>>,
    pub out: Outgoing,
    /// The initiator waits for what is in `out`.
    asked: bool,
}

impl TcpConnection {
    pub fn new(socket: TcpStream) -> Self {
        Self {
            socket,
            peer: None,
            for_collectives: false,
            reads: 0,
            readable: true,
            hung_up: false,
            held: Vec::new(),
            backlog: false,
            parked: None,
            receiving: None,
            sending: None,
            uploading: false,
            inbox: None,
            out: Outgoing::default(),
            asked: false,
        }
    }

    /// Takes a turn. Returns whether it needs another even if its socket has no news.
    pub fn advance(
        &mut self,
        resources: &mut Resources<'_>,
        scratch: &mut [u8],
    ) -> Result<bool, Ending> {
        for _ in 0..TURN {
            let settled = self.run_atomics(resources)?;
            if self.asked || self.out.is_full() {
                match self.send(resources)? {
                    Some(true) => continue,
                    Some(false) => return Ok(!settled),
                    None => return Ok(true),
                }
            }
            if !self.backlog && !self.readable {
                return Ok(!settled);
            }
            self.receive(resources, scratch)?;
            if self.backlog && !self.asked && !self.out.is_full() {
                return Ok(true);
            }
        }
        Ok(true)
    }

    /// Returns whether the socket took anything, or `None` if this needs the device.
    fn send(&mut self, resources: &mut Resources<'_>) -> Result<Option<bool>, Ending> {
        if let Some(Payload::Direct(span)) = self.sending
            && !self.out.is_full()
            && !span.skips_buffers()
        {
            // SAFETY: the span was checked.
            self.sending =
                unsafe { span.drain(resources.host, &mut self.out) }.map(Payload::Direct);
        }
        let sent = match &mut self.sending {
            Some(Payload::Direct(span)) if span.skips_buffers() => {
                // SAFETY: the span was checked.
                let count =
                    unsafe { self.out.send_with(&self.socket, span.start, span.len, false) };
                let count = count.map_err(Ending::Broken)?;
                self.sending = span.after(count.unwrap_or(0)).map(Payload::Direct);
                count.is_some()
            }
            None | Some(Payload::Direct(_)) => {
                self.out.send(&self.socket).map_err(Ending::Broken)?
            }
            Some(Payload::Staged(download)) => {
                let Some(pool) = resources.device() else { return Ok(None) };
                let sent = download.send(pool, &self.socket, &mut self.out)?;
                let Some(sent) = sent else { return Ok(None) };
                if download.pipeline.is_idle() {
                    self.sending = None;
                }
                sent
            }
        };
        self.asked = self.sending.is_some() || !self.out.is_empty();
        resources.happened |= sent;
        Ok(Some(sent))
    }

    fn receive(&mut self, resources: &mut Resources<'_>, scratch: &mut [u8]) -> Result<(), Ending> {
        if let Some(Payload::Direct(span)) = self.receiving
            && span.skips_buffers()
            && self.held.is_empty()
            && !self.backlog
        {
            // SAFETY: the span was checked.
            let count = unsafe { socket::receive(&self.socket, span.start, span.len) };
            let count = count.map_err(Ending::Broken)?;
            self.readable = count == span.len || (self.hung_up && count > 0);
            self.receiving = span.after(count).map(Payload::Direct);
            resources.happened |= count > 0;
            return Ok(());
        }
        if resources.pool.is_some() {
            return self.receive_pinned(resources);
        }
        let filled = self.fill(scratch)?;
        let mut bytes = &scratch[..filled];
        // SAFETY: there is no pool.
        self.backlog = !unsafe { self.consume(resources, &mut bytes) }?;
        resources.happened |= bytes.len() < filled;
        self.held = bytes.to_vec();
        Ok(())
    }

    /// Any read may bring bytes for the device, so each goes where a copy engine can take them.
    fn receive_pinned(&mut self, resources: &mut Resources<'_>) -> Result<(), Ending> {
        let was_parked = self.parked.is_some();
        let (bounce, start) = match self.parked.take() {
            Some(parked) => parked,
            None => {
                let len = match self.receiving {
                    Some(Payload::Staged(span)) => span.len.clamp(SCRATCH_BYTES, PIECE),
                    _ => SCRATCH_BYTES,
                };
                let Some(mut bounce) = resources.take(len.max(self.held.len()))? else {
                    return Ok(());
                };
                // SAFETY: the buffer is ours alone, and pinned memory starts as zeros.
                let filled =
                    self.fill(unsafe { slice::from_raw_parts_mut(bounce.start, bounce.len) })?;
                resources.pool.iter_mut().for_each(|pool| pool.shorten(&mut bounce, filled));
                (bounce, 0)
            }
        };
        // SAFETY: nothing writes the buffer while we hold it.
        let mut bytes = &unsafe { slice::from_raw_parts(bounce.start, bounce.len) }[start..];
        // SAFETY: they lie in it.
        self.backlog = !unsafe { self.consume(resources, &mut bytes) }?;
        let consumed = bounce.len - bytes.len();
        resources.happened |= consumed > start;
        if !self.backlog || (self.receiving.is_none() && !frame::has_put(bytes)) {
            self.held = bytes.to_vec();
        } else if was_parked
            || resources.pool.as_deref().is_some_and(BouncePool::has_lanes_to_spare)
        {
            self.parked = Some((bounce, consumed));
        } else {
            // What these frames wait for may depend on another connection's reads.
            resources.host.count_copy(bytes.len() as u64);
            self.held = bytes.to_vec();
        }
        Ok(())
    }

    /// Puts what was held into `buffer`, and unless that has to be worked off first, what has come.
    #[inline(always)]
    fn fill(&mut self, buffer: &mut [u8]) -> Result<usize, Ending> {
        let between_frames = self.held.is_empty() && self.receiving.is_none();
        let held = socket::restore(&mut self.held, buffer);
        if self.backlog {
            return Ok(held);
        }
        let room = &mut buffer[held..];
        // SAFETY: what was held is less than a short frame, so there is room.
        let count = unsafe { socket::receive(&self.socket, room.as_mut_ptr(), room.len()) };
        let count = count.map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof if between_frames => Ending::Closed,
            _ => Ending::Broken(cause),
        })?;
        if count > 0 && self.for_collectives {
            if self.reads.is_multiple_of(READS_BETWEEN_REMINDERS) {
                socket::delay_acks(&self.socket);
            }
            self.reads = self.reads.wrapping_add(1);
        }
        // A short read has emptied the socket.
        self.readable = count == room.len() || (self.hung_up && count > 0);
        Ok(held + count)
    }

    /// Applies the frames at the start of `bytes`. Returns false if one of them has to wait.
    ///
    /// # Safety
    /// If `resources` has a bounce pool, `bytes` lie in a buffer of it.
    pub unsafe fn consume(
        &mut self,
        resources: &mut Resources<'_>,
        bytes: &mut &[u8],
    ) -> crate::Result<bool> {
        while !bytes.is_empty() {
            if let Some(payload) = &self.receiving {
                // SAFETY: the span was checked, and with a pool, `bytes` lie in a buffer of it.
                let (count, rest) = unsafe {
                    match *payload {
                        Payload::Direct(span) => {
                            let count = span.fill(resources.host, bytes);
                            (count, span.after(count).map(Payload::Direct))
                        }
                        Payload::Staged(span) => {
                            let Some(pool) = resources.device() else { return Ok(false) };
                            let count = span.piece(bytes.len());
                            if count > 0 {
                                self.uploading = true;
                                pool.upload(span.start, bytes.as_ptr(), count)?;
                            }
                            (count, span.after(count).map(Payload::Staged))
                        }
                    }
                };
                if count == 0 {
                    // The start of a word waits for its end.
                    break;
                }
                (self.receiving, *bytes) = (rest, &bytes[count..]);
                continue;
            }
            if self.sending.is_some() || self.out.is_full() {
                return Ok(false);
            }
            let Some((frame, rest)) = Frame::parse(bytes)? else { break };
            if !matches!(frame, Frame::Put { ordered: false, .. } | Frame::Padding)
                && !self.settle(resources, frame)?
            {
                return Ok(false);
            }
            self.apply(resources, frame)?;
            *bytes = rest;
        }
        Ok(true)
    }

    /// Completes all that came before `next`, if that can be done now.
    fn settle(&mut self, resources: &mut Resources<'_>, next: Frame<'_>) -> crate::Result<bool> {
        // The inbox keeps atomics in order among themselves.
        if !matches!(next, Frame::Atomics(_)) && !self.run_atomics(resources)? {
            return Ok(false);
        }
        if self.uploading {
            let health = resources.host.health();
            let Some(pool) = resources.device() else { return Ok(false) };
            health.wait_until(Wait::on_copies, || pool.poll())?;
            self.uploading = false;
        }
        // Pairs with the acquire of whoever waits on what is written next.
        fence(Release);
        Ok(true)
    }

    #[inline(always)]
    fn apply(&mut self, resources: &mut Resources<'_>, frame: Frame<'_>) -> crate::Result<()> {
        match (frame, self.peer) {
            (Frame::Put { to, len, .. }, Some(_)) => {
                self.receiving = Some(match resources.host.own_memory(to, len)? {
                    Reach::Direct(start) => {
                        Payload::Direct(HostSpan::at(start, len, to).alone_if(self.for_collectives))
                    }
                    Reach::Staged(start) => {
                        Payload::Staged(DeviceSpan { start, len: len as usize })
                    }
                });
            }
            (Frame::Get { from, len }, Some(_)) => {
                let reach = resources.host.own_memory(from, len)?;
                // The answer also tells that earlier stores are visible to all.
                fence(SeqCst);
                if let (Reach::Direct(start), true) = (reach, self.for_collectives && len >= LARGE)
                {
                    frame::pad(&mut self.out.bytes, start);
                }
                Frame::Data { len }.append_to(&mut self.out.bytes);
                match reach {
                    Reach::Direct(start) if len < LARGE => {
                        HostSpan::at(start, len, from).count_copy(resources.host, len as usize);
                        // SAFETY: the range was checked.
                        unsafe { self.out.append(start, len as usize) };
                    }
                    Reach::Direct(start) => {
                        let span = HostSpan::at(start, len, from).alone_if(self.for_collectives);
                        self.sending = Some(Payload::Direct(span));
                    }
                    Reach::Staged(start) => {
                        // SAFETY: the range was checked, and the host outlives the pool.
                        let download = unsafe { Download::new(start, from.offset, len) };
                        self.sending = Some(Payload::Staged(Box::new(download)));
                    }
                }
                self.asked = true;
            }
            (Frame::Atomics(batch), Some(_)) => {
                self.inbox.get_or_insert_default().receive(batch)?;
                self.run_atomics(resources)?;
            }
            (Frame::Flush, Some(_)) => {
                // Earlier stores are visible to all before the initiator hears of it.
                fence(SeqCst);
                Frame::Ack.append_to(&mut self.out.bytes);
                self.asked = true;
            }
            (Frame::Padding, Some(_)) => {}
            (Frame::Hello { pe, for_collectives }, None) if pe < resources.host.size() => {
                (self.peer, self.for_collectives) = (Some(pe), for_collectives);
            }
            _ => return Err(malformed("a frame that is out of place")),
        }
        Ok(())
    }

    /// Returns whether all are applied. None is left when a get begins, so no reply splits its data.
    fn run_atomics(&mut self, resources: &mut Resources<'_>) -> crate::Result<bool> {
        let Some(inbox) = self.inbox.as_mut().filter(|inbox| !inbox.is_idle()) else {
            return Ok(true);
        };
        if resources.pool.is_some() && inbox.involves_device() && resources.device().is_none() {
            return Ok(false);
        }
        resources.happened |= inbox.advance(resources.host, None)?;
        while let Some(reply) = inbox.take_reply() {
            Frame::Reply(reply.bytes()).append_to(&mut self.out.bytes);
        }
        Ok(inbox.is_idle())
    }
}
