//! One context's connections: opening them, sharing out resources, and taking in completions.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use super::chain::{self, Opcode, Payload};
use super::domain::LOCAL;
use super::endpoint::{VerbsEndpoint, finish_gets};
use super::handshake::ConnectMessage;
use super::keys::Keys;
use super::private::{PrivatePool, User};
use super::queue_pair::{QueuePair, QueuePairAddress};
use super::queues::{Completion, CompletionQueue, ReceiveQueue, Work};
use super::{GRACE, Limits, VerbsShared, sys};
use crate::base::error::Cause;
use crate::base::op::{Op, Segment};
use crate::base::wait::Wait;
use crate::transport::message::REPLY_BYTES;
use crate::transport::{CompletionToken, Worker};
use crate::{Error, ErrorKind, Result};

/// A work request's id holds its endpoint's index above the low bits of its number.
const NUMBER_BITS: u32 = 32;
const UNCONNECTED: u32 = u32::MAX;
/// For a longer put, posting is too small a part of the cost to wait for.
const LONGEST_LINGERING: u64 = 4 << 10;

/// What has been submitted since the last dispatch or progress.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fresh {
    Nothing,
    /// One short put on this endpoint, which no fence shows to be a flag.
    Put(usize),
    Urgent,
}

pub(super) struct VerbsWorker {
    // First, so that the queue pairs go before the queues and buffers that they use.
    pub endpoints: Vec<VerbsEndpoint>,
    endpoint_of_peer: Vec<u32>,
    endpoint_of_queue_pair: HashMap<u32, usize>,
    busy: Vec<usize>,
    /// Some of `busy` may have become quiet.
    busy_is_stale: bool,
    /// The endpoints that may have a chain or a batch not yet posted.
    unsent: Vec<usize>,
    fresh: Fresh,
    pub fences: u64,
    in_flight: usize,
    /// Batches begun and not answered. Each has a slot of `replies` waiting for it.
    pub batches: usize,
    pub pool: PrivatePool,
    /// One that staged peers read and write. Made when first needed.
    pub exposed_pool: Option<PrivatePool>,
    replies: ReceiveQueue,
    completions: CompletionQueue,
    polled: [Completion; 16],
    pub keys: Keys,
    pub limits: Limits,
    death: Option<Error>,
    pub shared: Arc<VerbsShared>,
}

// SAFETY: verbs objects belong to no thread, and the caller's pointers are valid on any.
unsafe impl Send for VerbsWorker {}

impl VerbsWorker {
    pub fn new(shared: &Arc<VerbsShared>) -> Result<Self> {
        let VerbsShared { domain, limits, host, .. } = &**shared;
        // When a connection breaks, unsignalled requests complete too.
        let depth = limits.worker_depth + limits.worker_credits;
        Ok(Self {
            endpoints: Vec::new(),
            endpoint_of_peer: vec![UNCONNECTED; host.size()],
            endpoint_of_queue_pair: HashMap::new(),
            busy: Vec::new(),
            busy_is_stale: false,
            unsent: Vec::new(),
            fresh: Fresh::Nothing,
            fences: 0,
            in_flight: 0,
            batches: 0,
            pool: PrivatePool::new(shared, LOCAL)?,
            exposed_pool: None,
            replies: ReceiveQueue::new(domain, limits.worker_credits, REPLY_BYTES)?,
            completions: CompletionQueue::new(domain, depth, false)?,
            polled: Default::default(),
            keys: Keys::default(),
            limits: *limits,
            death: None,
            shared: shared.clone(),
        })
    }

    #[inline]
    fn endpoint_to(&self, peer: usize) -> Option<usize> {
        Some(self.endpoint_of_peer[peer]).filter(|&index| index != UNCONNECTED).map(|i| i as usize)
    }

    #[cold]
    fn connect(&mut self, peer: usize) -> Result<usize> {
        let shared = self.shared.clone();
        let Limits { endpoint_depth: depth, inline_bytes: inline, max_message, .. } = self.limits;
        // SAFETY: it is dropped here or with `endpoints`, which is before the queues.
        let queue_pair =
            unsafe { QueuePair::new(&self.completions, &self.replies, depth, inline) }?;
        let id = shared.next_id.fetch_add(1, Ordering::Relaxed);
        ConnectMessage::Connect { id, initiator: queue_pair.address }.send(&shared, peer)?;

        self.wait_for_peer(peer, |_| shared.answers.lock().contains_key(&id))?;
        let answer = shared.answers.lock().remove(&id).expect("the wait has ended");
        let remote = answer.map_err(|refusal| {
            let doing = format!("connect to PE {peer}");
            self.broken(shared.domain.error(&doing, format!("it says: {refusal}")), None)
        })?;
        let connected = queue_pair.connect(&remote);
        connected.map_err(|cause| self.broken(self.error(peer, &remote, cause), None))?;

        let index = self.endpoints.len();
        self.endpoint_of_peer[peer] = index as u32;
        self.endpoint_of_queue_pair.insert(queue_pair.address.number, index);
        self.endpoints.push(VerbsEndpoint::new(peer, id, queue_pair, remote, max_message));
        shared.lingering.enlist(&self.endpoints[index].chain);
        self.busy.reserve(self.endpoints.len());
        self.unsent.reserve(self.endpoints.len());
        Ok(index)
    }

    #[cold]
    fn error(&self, peer: usize, remote: &QueuePairAddress, cause: impl Into<Cause>) -> Error {
        self.shared.domain.error(&format!("reach PE {peer} ({remote})"), cause)
    }

    #[cold]
    fn endpoint_error(&self, index: usize, cause: impl Into<Cause>) -> Error {
        self.error(self.endpoints[index].peer, &self.endpoints[index].remote, cause)
    }

    /// Most likely the peer has died or the port is going down, and then that is the thing to name.
    #[cold]
    fn broken(&self, error: Error, silent: Option<usize>) -> Error {
        let failure = self.shared.host.health().wait_till(Instant::now() + GRACE).err();
        failure.unwrap_or_else(|| self.shared.domain.explain(error, silent))
    }

    /// Waits until the endpoint can take a work request, with `staged` bytes of the pool.
    #[inline]
    pub fn make_room(&mut self, index: usize, staged: usize) -> Result<()> {
        let has_room = |this: &Self| {
            let endpoint = &this.endpoints[index];
            endpoint.queued - endpoint.completed < this.limits.endpoint_depth as u64
                && this.in_flight < this.limits.worker_depth
                && (staged == 0 || this.pool.has_room(staged))
        };
        if has_room(self) {
            return Ok(());
        }
        // A full endpoint has posted enough to wait for. Posting more would keep its chains short.
        let (endpoint, depth) = (&self.endpoints[index], self.limits.endpoint_depth);
        let (peer, is_full) = (endpoint.peer, endpoint.queued - endpoint.completed >= depth as u64);
        if is_full && depth > chain::LENGTH {
            let completed = endpoint.completed;
            self.wait_for_nic(peer, Some(index), |this| {
                this.endpoints[index].completed > completed
            })?;
        }
        if has_room(self) { Ok(()) } else { self.wait_for_nic(peer, None, has_room) }
    }

    /// A bounce buffer for the endpoint's next work request, after [`Self::make_room`].
    #[inline]
    pub fn stage(&mut self, index: usize, len: usize) -> sys::ibv_sge {
        let user = User { endpoint: index, request: self.endpoints[index].queued + 1 };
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
        opcode: Opcode,
        payload: Payload,
        after_reads: bool,
    ) -> Result<()> {
        self.note_unsent(index);
        self.in_flight += 1;
        let endpoint = &mut self.endpoints[index];
        endpoint.queued += 1;
        let id = (index as u64) << NUMBER_BITS | u64::from(endpoint.queued as u32);
        let chain = endpoint.chain.get();
        // SAFETY: the caller's promise.
        unsafe { chain.push(id, opcode, payload, after_reads) };
        if chain.is_full() { self.post(index) } else { Ok(()) }
    }

    #[inline]
    pub fn note_unsent(&mut self, index: usize) {
        let endpoint = &mut self.endpoints[index];
        if !endpoint.listed_unsent {
            endpoint.listed_unsent = true;
            self.unsent.push(index);
        }
        if !endpoint.listed_busy {
            endpoint.listed_busy = true;
            self.busy.push(endpoint.peer);
        }
    }

    pub fn post(&mut self, index: usize) -> Result<()> {
        self.endpoints[index].chain.get().post().map_err(|cause| self.endpoint_error(index, cause))
    }

    /// Leaves the endpoint's chain to fill up, if the NIC has enough to do meanwhile.
    fn linger(&mut self, index: usize) -> Result<bool> {
        let waiting = self.endpoints[index].chain.get().len();
        // Once for each chain, so that the load is not an old one.
        while waiting == 1 && self.reap()? {}
        let endpoint = &mut self.endpoints[index];
        let posted = (endpoint.queued - endpoint.completed) as usize - waiting;
        let lingers = posted >= self.limits.load && endpoint.outbox.open_batch().is_empty();
        if lingers && waiting > 0 {
            self.shared.lingering.take_over(&mut endpoint.chain);
        }
        Ok(lingers)
    }

    /// Posts every batch and chain. Returns whether there was any.
    fn send_all(&mut self) -> Result<bool> {
        let mut sent = false;
        while let Some(&index) = self.unsent.last() {
            self.send_batch(index)?;
            sent |= self.endpoints[index].chain.get().len() > 0;
            self.post(index)?;
            self.endpoints[index].listed_unsent = false;
            self.unsent.pop();
        }
        Ok(sent)
    }

    /// Unless `done` already, waits for it, which takes the progress thread of the endpoint's peer.
    #[inline]
    pub fn wait_unless(&mut self, index: usize, done: impl Fn(&Self) -> bool) -> Result<()> {
        if done(self) { Ok(()) } else { self.wait_for_peer(self.endpoints[index].peer, done) }
    }

    #[cold]
    fn wait_for_peer(&mut self, peer: usize, done: impl FnMut(&Self) -> bool) -> Result<()> {
        self.send_all()?;
        self.wait_for_nic(peer, None, done)
    }

    /// Posts every chain but that of endpoint `kept`, and waits for work requests. Sending a
    /// batch may come here, so this leaves batches alone.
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
        let about = || Wait::on_peer("a connection or room to send to", peer);
        shared.host.health().wait_until(about, || {
            self.reap()?;
            let is_done = done(self);
            if !is_done && shared.closed.load(Ordering::Relaxed) {
                return Err(shared.domain.error("send", "this PE has left the job"));
            }
            Ok(is_done)
        })
    }

    /// Takes in completions. Returns whether there were any.
    fn reap(&mut self) -> Result<bool> {
        let count = self.completions.poll(&mut self.polled)?.len();
        for position in 0..count {
            self.complete(self.polled[position])?;
        }
        if count > 0 {
            self.pool.take_back(|user| self.endpoints[user.endpoint].completed >= user.request);
            self.busy_is_stale = true;
        }
        Ok(count > 0)
    }

    fn complete(&mut self, completion: Completion) -> Result<()> {
        let work = completion.work();
        let index = match work {
            Work::Sent { id } => (id >> NUMBER_BITS) as usize,
            Work::Received { .. } => self.endpoint_of_queue_pair[&completion.queue_pair()],
        };
        if let Some(cause) = completion.failure(&self.shared.domain) {
            let silent = completion.went_unanswered().then_some(self.endpoints[index].peer);
            return Err(self.broken(self.endpoint_error(index, cause), silent));
        }
        match work {
            Work::Sent { id } => {
                let endpoint = &mut self.endpoints[index];
                let count = (id as u32).wrapping_sub(endpoint.completed as u32);
                let last = endpoint.completed + u64::from(count);
                // SAFETY: the bounce buffers are not yet taken back, and `submit` was promised that
                // a destination stays valid until a token after its read is reached.
                unsafe { finish_gets(&mut endpoint.after_gets, last, &self.shared) }?;
                endpoint.completed = last;
                self.in_flight -= count as usize;
            }
            Work::Received { slot, len } => {
                let outbox = &mut self.endpoints[index].outbox;
                // SAFETY: the completion has just named the slot.
                unsafe { self.replies.consume(slot, len, |reply| outbox.take_reply(reply)) }?
                    .map_err(|cause| self.endpoint_error(index, cause))?;
                self.batches -= 1;
                let (endpoint, shared) = (&mut self.endpoints[index], &*self.shared);
                // SAFETY: as above, with the exposed pool.
                unsafe {
                    finish_gets(&mut endpoint.after_staged_gets, endpoint.outbox.applied(), shared)
                }?;
                if let Some(pool) = &mut self.exposed_pool {
                    pool.take_back(|it| self.endpoints[it.endpoint].outbox.applied() >= it.request);
                }
            }
        }
        Ok(())
    }

    /// Runs `work` if the worker is alive, and kills the worker if it fails.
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
        for endpoint in self.endpoints.drain(..) {
            // If the control channel is gone, so is the need to tell the peer.
            let _ = ConnectMessage::Close { id: endpoint.id }.send(&self.shared, endpoint.peer);
        }
        self.endpoint_of_peer.fill(UNCONNECTED);
    }
}

impl Worker for VerbsWorker {
    unsafe fn submit(&mut self, peer: usize, op: Op) -> Result<bool> {
        if let Op::Put { len: 0, .. } | Op::Get { len: 0, .. } = op {
            return self.guarded(|_| Ok(false));
        }
        self.guarded(|this| {
            let index = this.endpoint_to(peer).map_or_else(|| this.connect(peer), Ok)?;
            let is_short_put = matches!(op, Op::Put { to, len: ..=LONGEST_LINGERING, .. }
                if to.segment != Segment::Runtime);
            let is_alone =
                this.fresh == Fresh::Nothing && this.endpoints[index].fences == this.fences;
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
            let Some(index) = this.endpoint_to(peer) else {
                return Ok(CompletionToken { peer, counts: [0; 2] });
            };
            this.confirm(index)?;
            let endpoint = &this.endpoints[index];
            Ok(CompletionToken { peer, counts: [endpoint.queued, endpoint.outbox.issued()] })
        })
    }

    fn reached(&self, token: CompletionToken) -> bool {
        let [queued, issued] = token.counts;
        self.endpoint_to(token.peer).map_or(token.counts == [0; 2], |index| {
            let endpoint = &self.endpoints[index];
            endpoint.completed >= queued && endpoint.outbox.applied() >= issued
        })
    }

    fn busy_peers(&self) -> &[usize] {
        &self.busy
    }

    fn progress(&mut self) -> Result<bool> {
        self.fresh = Fresh::Nothing;
        self.guarded(|this| {
            let happened = this.send_all()? | (!this.busy.is_empty() && this.reap()?);
            // Only here, so that a caller can walk the list while it takes tokens.
            if std::mem::take(&mut this.busy_is_stale) {
                this.busy.retain(|&peer| {
                    let endpoint = &mut this.endpoints[this.endpoint_of_peer[peer] as usize];
                    endpoint.listed_busy = !endpoint.is_quiet();
                    endpoint.listed_busy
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
