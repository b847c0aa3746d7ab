//! One context's connections: opening them, sharing out resources, and taking in completions.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::chain::{self, Payload, Verb};
use super::domain::Buffer;
use super::handshake::Handshake;
use super::keys::Keys;
use super::link::{Link, land};
use super::private::{PrivatePool, User};
use super::queue_pair::{Endpoint, QueuePair};
use super::queues::{Completion, CompletionQueue, ReceiveQueue, Work};
use super::{GRACE, Limits, Shared, sys};
use crate::base::error::Cause;
use crate::base::op::{Op, Segment};
use crate::base::wait::Wait;
use crate::transport::message::REPLY_BYTES;
use crate::transport::{CompletionToken, Worker};
use crate::{Error, ErrorKind, Result};

/// A work request's id holds its link's index above the low bits of its number.
const NUMBER_BITS: u32 = 32;
const UNCONNECTED: u32 = u32::MAX;
/// For a longer put, posting is too small a part of the cost to wait for.
const LONGEST_LINGERING: u64 = 4 << 10;

/// What has been submitted since the last dispatch or progress.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fresh {
    Nothing,
    /// One short put on this link, which no fence marks as a flag.
    Put(usize),
    Urgent,
}

pub(super) struct VerbsWorker {
    // First, so that the queue pairs go before the queues and buffers that they use.
    pub links: Vec<Link>,
    link_of_peer: Vec<u32>,
    link_of_queue_pair: HashMap<u32, usize>,
    busy: Vec<usize>,
    /// Some of `busy` may have become quiet.
    busy_is_stale: bool,
    /// The links that may have a chain or a batch not yet posted.
    unsent: Vec<usize>,
    fresh: Fresh,
    pub fences: u64,
    in_flight: usize,
    /// Batches begun and not answered. Each has a slot of `replies` waiting for it.
    pub batches: usize,
    pub pool: PrivatePool,
    /// One that staged peers read and write, with its key. Made when first needed.
    pub exposed_pool: Option<(PrivatePool, u32)>,
    replies: ReceiveQueue,
    completions: CompletionQueue,
    polled: [Completion; 16],
    pub keys: Keys,
    pub limits: Limits,
    death: Option<Error>,
    pub shared: Arc<Shared>,
}

// SAFETY: verbs objects belong to no thread, and the caller's pointers are valid on any.
unsafe impl Send for VerbsWorker {}

impl VerbsWorker {
    pub fn new(shared: &Arc<Shared>) -> Result<Self> {
        let Shared { domain, limits, host, .. } = &**shared;
        // When a connection breaks, unsignalled requests complete too.
        let depth = limits.channel_depth + limits.channel_credits;
        Ok(Self {
            links: Vec::new(),
            link_of_peer: vec![UNCONNECTED; host.size()],
            link_of_queue_pair: HashMap::new(),
            busy: Vec::new(),
            busy_is_stale: false,
            unsent: Vec::new(),
            fresh: Fresh::Nothing,
            fences: 0,
            in_flight: 0,
            batches: 0,
            pool: PrivatePool::new(Buffer::new(domain, limits.pool_bytes)?, limits.pool_bytes),
            exposed_pool: None,
            replies: ReceiveQueue::new(domain, limits.channel_credits, REPLY_BYTES)?,
            completions: CompletionQueue::polled(domain, depth)?,
            polled: Default::default(),
            keys: Keys::default(),
            limits: *limits,
            death: None,
            shared: shared.clone(),
        })
    }

    #[inline]
    fn link_to(&self, peer: usize) -> Option<usize> {
        Some(self.link_of_peer[peer]).filter(|&index| index != UNCONNECTED).map(|i| i as usize)
    }

    #[cold]
    fn connect(&mut self, peer: usize) -> Result<usize> {
        let shared = self.shared.clone();
        let Limits { link_depth, inline_bytes, max_message, .. } = self.limits;
        // SAFETY: it is dropped here or with `links`, which is before the queues.
        let queue_pair = unsafe {
            QueuePair::new(
                &shared.domain,
                &self.completions,
                &self.replies,
                link_depth,
                inline_bytes,
            )
        }?;
        let id = shared.mailbox.new_id();
        Handshake::Connect { id, initiator: queue_pair.endpoint }.send(&*shared.host, peer)?;

        let mut answer = None;
        self.wait_for_peer(peer, |_| {
            answer = answer.take().or_else(|| shared.mailbox.take(id));
            answer.is_some()
        })?;
        let remote = answer.expect("the wait has ended").map_err(|refusal| {
            let doing = format!("connect to PE {peer}");
            self.broken(shared.domain.error(&doing, format!("it says: {refusal}")), None)
        })?;
        let connected = queue_pair.connect(&remote);
        connected.map_err(|cause| self.broken(self.error(peer, &remote, cause), None))?;

        let index = self.links.len();
        self.link_of_peer[peer] = index as u32;
        self.link_of_queue_pair.insert(queue_pair.number(), index);
        self.links.push(Link::new(peer, id, queue_pair, remote, max_message));
        shared.lingering.enlist(&self.links[index].chain);
        self.busy.reserve(self.links.len());
        self.unsent.reserve(self.links.len());
        Ok(index)
    }

    #[cold]
    fn error(&self, peer: usize, remote: &Endpoint, cause: impl Into<Cause>) -> Error {
        self.shared.domain.error(&format!("reach PE {peer} ({remote})"), cause)
    }

    #[cold]
    fn link_error(&self, index: usize, cause: impl Into<Cause>) -> Error {
        self.error(self.links[index].peer, &self.links[index].remote, cause)
    }

    /// Most likely the peer has died or the port is going down, and then that is the thing to name.
    #[cold]
    fn broken(&self, error: Error, silent: Option<usize>) -> Error {
        let failure = self.shared.host.health().wait_till(Instant::now() + GRACE).err();
        failure.unwrap_or_else(|| self.shared.domain.explain(error, silent))
    }

    /// Waits until the link can take a work request, with `staged` bytes of the pool.
    #[inline]
    pub fn make_room(&mut self, index: usize, staged: usize) -> Result<()> {
        let has_room = |this: &Self| {
            let link = &this.links[index];
            link.queued - link.completed < this.limits.link_depth as u64
                && this.in_flight < this.limits.channel_depth
                && (staged == 0 || this.pool.has_room(staged))
        };
        if has_room(self) {
            return Ok(());
        }
        // A full link has posted enough to wait for. Posting the rest would keep its chains short.
        let (link, depth) = (&self.links[index], self.limits.link_depth);
        let (peer, is_full) = (link.peer, link.queued - link.completed >= depth as u64);
        if is_full && depth > chain::LENGTH {
            let completed = link.completed;
            self.wait_for_nic(peer, Some(index), |this| this.links[index].completed > completed)?;
        }
        if has_room(self) { Ok(()) } else { self.wait_for_nic(peer, None, has_room) }
    }

    /// A bounce buffer for the link's next work request, after [`Self::make_room`].
    #[inline]
    pub fn stage(&mut self, index: usize, len: usize) -> sys::ibv_sge {
        let user = User { link: index, request: self.links[index].queued + 1 };
        self.pool.lend(len, user)
    }

    /// Queues a work request, after [`Self::make_room`].
    ///
    /// # Safety
    /// As for [`Chain::push`](super::chain::Chain::push).
    #[inline]
    pub unsafe fn queue(
        &mut self,
        index: usize,
        verb: Verb,
        payload: Payload,
        after_reads: bool,
    ) -> Result<()> {
        self.note_unsent(index);
        self.in_flight += 1;
        let link = &mut self.links[index];
        link.queued += 1;
        let id = (index as u64) << NUMBER_BITS | u64::from(link.queued as u32);
        let chain = link.chain.get();
        // SAFETY: the caller's promise.
        unsafe { chain.push(id, verb, payload, after_reads) };
        if chain.is_full() { self.post(index) } else { Ok(()) }
    }

    #[inline]
    pub fn note_unsent(&mut self, index: usize) {
        let link = &mut self.links[index];
        if !link.listed_unsent {
            link.listed_unsent = true;
            self.unsent.push(index);
        }
        if !link.listed_busy {
            link.listed_busy = true;
            self.busy.push(link.peer);
        }
    }

    pub fn post(&mut self, index: usize) -> Result<()> {
        self.links[index].chain.get().post().map_err(|cause| self.link_error(index, cause))
    }

    /// Leaves the link's chain to fill up, if the NIC has enough to do meanwhile.
    fn linger(&mut self, index: usize) -> Result<bool> {
        let waiting = self.links[index].chain.get().len();
        // Once for each chain, so that the load is not an old one.
        while waiting == 1 && self.reap()? {}
        let link = &mut self.links[index];
        let posted = (link.queued - link.completed) as usize - waiting;
        let lingers = posted >= self.limits.load && link.outbox.open_batch().is_empty();
        if lingers && waiting > 0 {
            self.shared.lingering.take_over(&mut link.chain);
        }
        Ok(lingers)
    }

    /// Posts every batch and chain. Returns whether there was any.
    fn send_all(&mut self) -> Result<bool> {
        let mut sent = false;
        while let Some(&index) = self.unsent.last() {
            self.send_batch(index)?;
            sent |= self.links[index].chain.get().len() > 0;
            self.post(index)?;
            self.links[index].listed_unsent = false;
            self.unsent.pop();
        }
        Ok(sent)
    }

    /// Waits for something that takes a peer's progress thread.
    #[cold]
    pub fn wait_for_peer(&mut self, peer: usize, done: impl FnMut(&Self) -> bool) -> Result<()> {
        self.send_all()?;
        self.wait_for_nic(peer, None, done)
    }

    /// Posts every chain but that of link `kept`, and waits for work requests. Sending a batch may
    /// come here, so this leaves batches alone.
    #[cold]
    fn wait_for_nic(
        &mut self,
        peer: usize,
        kept: Option<usize>,
        mut done: impl FnMut(&Self) -> bool,
    ) -> Result<()> {
        for position in 0..self.unsent.len() {
            if Some(self.unsent[position]) != kept {
                self.post(self.unsent[position])?;
            }
        }
        let shared = self.shared.clone();
        shared.host.health().wait_until(
            || Wait::on_peer("a connection or room to send to", peer),
            || {
                self.reap()?;
                if done(self) {
                    Ok(true)
                } else if shared.closed.load(Ordering::Relaxed) {
                    Err(shared.domain.error("send", "this PE has left the job"))
                } else {
                    Ok(false)
                }
            },
        )
    }

    /// Takes in completions. Returns whether there were any.
    fn reap(&mut self) -> Result<bool> {
        let count = self.completions.poll(&mut self.polled)?.len();
        for position in 0..count {
            self.complete(self.polled[position])?;
        }
        if count > 0 {
            self.pool.take_back(|user| self.links[user.link].completed >= user.request);
            self.busy_is_stale = true;
        }
        Ok(count > 0)
    }

    fn complete(&mut self, completion: Completion) -> Result<()> {
        let work = completion.work();
        let index = match work {
            Work::Sent { id } => (id >> NUMBER_BITS) as usize,
            Work::Received { .. } => self.link_of_queue_pair[&completion.queue_pair()],
        };
        if let Some(cause) = completion.failure(&self.shared.domain) {
            let silent = completion.went_unanswered().then_some(self.links[index].peer);
            return Err(self.broken(self.link_error(index, cause), silent));
        }
        match work {
            Work::Sent { id } => self.complete_up_to(index, id as u32),
            Work::Received { slot, len } => {
                let outbox = &mut self.links[index].outbox;
                // SAFETY: the completion has just named the slot.
                unsafe { self.replies.consume(slot, len, |reply| outbox.take_reply(reply)) }?
                    .map_err(|cause| self.link_error(index, cause))?;
                self.batches -= 1;
                let (link, host) = (&mut self.links[index], &*self.shared.host);
                // SAFETY: as in `complete_up_to`, with the exposed pool.
                unsafe { land(&mut link.staged_landings, link.outbox.applied(), host) }?;
                if let Some((pool, _)) = &mut self.exposed_pool {
                    pool.take_back(|it| self.links[it.link].outbox.applied() >= it.request);
                }
                Ok(())
            }
        }
    }

    fn complete_up_to(&mut self, index: usize, low_bits: u32) -> Result<()> {
        let link = &mut self.links[index];
        let count = low_bits.wrapping_sub(link.completed as u32);
        let last = link.completed + u64::from(count);
        // SAFETY: the bounce buffers are not yet taken back, and `submit` was promised that
        // a destination stays valid until a mark after its read is reached.
        unsafe { land(&mut link.landings, last, &*self.shared.host) }?;
        link.completed = last;
        self.in_flight -= count as usize;
        Ok(())
    }

    /// Runs `work` if the channel is alive, and kills the channel if it fails.
    #[inline]
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        match &self.death {
            Some(death) => Err(death.clone()),
            None => work(self).map_err(|error| self.fail(error)),
        }
    }

    /// Operations that peers may be waiting for are lost, so the job cannot go on.
    #[cold]
    fn fail(&mut self, error: Error) -> Error {
        let host = &self.shared.host;
        let failure = host.health().check().err().unwrap_or_else(|| host.fail(error));
        self.disconnect();
        self.death.insert(failure).clone()
    }

    /// Stops the hardware, and forgets the caller's buffers.
    fn disconnect(&mut self) {
        for link in self.links.drain(..) {
            // If the control channel is gone, so is the need to tell the peer.
            let _ = Handshake::Close { id: link.id }.send(&*self.shared.host, link.peer);
        }
        self.link_of_peer.fill(UNCONNECTED);
    }
}

impl Worker for VerbsWorker {
    unsafe fn submit(&mut self, peer: usize, op: Op) -> Result<bool> {
        if let Op::Put { len: 0, .. } | Op::Get { len: 0, .. } = op {
            return self.guarded(|_| Ok(false));
        }
        self.guarded(|this| {
            let index = match this.link_to(peer) {
                Some(index) => index,
                None => this.connect(peer)?,
            };
            let is_short_put = matches!(op, Op::Put { to, len: ..=LONGEST_LINGERING, .. }
                if to.segment != Segment::Runtime);
            let is_alone = this.fresh == Fresh::Nothing && this.links[index].fences == this.fences;
            this.fresh = if is_short_put && is_alone { Fresh::Put(index) } else { Fresh::Urgent };
            // SAFETY: the caller's promise.
            unsafe { this.start(index, op) }
        })
    }

    fn dispatch(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.fresh, Fresh::Nothing) {
            Fresh::Put(index) if self.guarded(|this| this.linger(index))? => Ok(()),
            _ => self.progress().map(drop),
        }
    }

    fn fence(&mut self) {
        self.fences += 1;
    }

    fn completion_token(&mut self, peer: usize) -> Result<CompletionToken> {
        self.fresh = Fresh::Urgent;
        self.guarded(|this| {
            let Some(index) = this.link_to(peer) else {
                return Ok(CompletionToken { peer, counts: [0; 2] });
            };
            this.confirm(index)?;
            let link = &this.links[index];
            Ok(CompletionToken { peer, counts: [link.queued, link.outbox.issued()] })
        })
    }

    fn reached(&self, mark: CompletionToken) -> bool {
        let [queued, issued] = mark.counts;
        self.link_to(mark.peer).map_or(mark.counts == [0; 2], |index| {
            let link = &self.links[index];
            link.completed >= queued && link.outbox.applied() >= issued
        })
    }

    fn busy_peers(&self) -> &[usize] {
        &self.busy
    }

    fn progress(&mut self) -> Result<bool> {
        self.fresh = Fresh::Nothing;
        self.guarded(|this| {
            let happened = this.send_all()? | (!this.busy.is_empty() && this.reap()?);
            // Only here, so that a caller can walk the list while it takes marks.
            if std::mem::take(&mut this.busy_is_stale) {
                this.busy.retain(|&peer| {
                    let link = &mut this.links[this.link_of_peer[peer] as usize];
                    link.listed_busy = !link.is_quiet();
                    link.listed_busy
                });
            }
            Ok(happened)
        })
    }

    fn abandon(&mut self) {
        self.disconnect();
        self.death.get_or_insert_with(|| {
            let abandoned = || Error::new(ErrorKind::Network, "this context has been abandoned");
            self.shared.host.health().check().err().unwrap_or_else(abandoned)
        });
    }
}

impl Drop for VerbsWorker {
    fn drop(&mut self) {
        self.disconnect();
    }
}
