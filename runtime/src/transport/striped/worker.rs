//! One context's traffic over several rails.
//!
//! Large transfers are cut over all rails, and everything else takes rail 0. A rail orders only its
//! own traffic, so a signal, or anything after a fence, first waits for the other rails.

use std::collections::VecDeque;
use std::sync::Arc;

use super::MAX_RAILS;
use crate::Result;
use crate::base::health::Health;
use crate::base::op::{Local, Op};
use crate::base::wait::Wait;
use crate::transport::{CompletionToken, Host, Worker};

/// A transfer is striped if each rail gets this much. With less, the round trip that a later signal
/// must wait for would cost more than the striping saves.
pub(super) const LEAST_STRIPE: u64 = 256 << 10;
/// A rail copies a private buffer as it sends, and may block the caller meanwhile. Pieces this
/// small let the rails take turns.
const PRIVATE_PIECE: u64 = LEAST_STRIPE;
/// Pieces start at multiples of this in the target's segment, so no element is torn.
const PIECE_ALIGN: u64 = 4 << 10;

/// A set of rails, one bit each.
type Rails = u8;
const FIRST: Rails = 1;
const _: () = assert!(MAX_RAILS <= Rails::BITS as usize);

#[derive(Default, Clone, Copy)]
struct Peer {
    /// The rails whose operations are not known to be complete.
    used: Rails,
    /// Those of them that were used before a fence.
    fenced: Rails,
    /// How many of the worker's fences this takes account of.
    fences: u64,
    listed_busy: bool,
}

pub(super) struct StripedWorker {
    rails: Vec<Box<dyn Worker>>,
    peers: Vec<Peer>,
    fences: u64,
    /// Every rail's busy peers, kept only while rail 0's are not all of them.
    busy: Vec<usize>,
    /// Each rail's part of the tokens that are not known to be reached, the oldest first.
    tokens: VecDeque<[CompletionToken; MAX_RAILS]>,
    /// How many tokens came before those.
    retired: u64,
    health: Arc<Health>,
}

impl StripedWorker {
    pub fn new(rails: Vec<Box<dyn Worker>>, host: &dyn Host) -> Self {
        Self {
            rails,
            peers: vec![Peer::default(); host.size()],
            fences: 0,
            busy: Vec::new(),
            tokens: VecDeque::new(),
            retired: 0,
            health: host.health().clone(),
        }
    }

    /// # Safety
    /// As for [`Worker::submit`].
    unsafe fn start(&mut self, peer: usize, op: Op) -> Result<bool> {
        let state = &mut self.peers[peer];
        if state.fences != self.fences {
            (state.fenced, state.fences) = (state.used, self.fences);
        }
        let Peer { used, fenced, .. } = *state;
        let least = LEAST_STRIPE * self.rails.len() as u64;
        let earlier = match op {
            Op::Put { from: local, len, .. } | Op::Get { to: local, len, .. } if len >= least => {
                self.complete(peer, fenced)?;
                // SAFETY: the caller's promise.
                return unsafe { self.stripe(peer, op, local, len) };
            }
            Op::Signal { .. } => used,
            _ => fenced,
        };
        self.complete(peer, earlier & !FIRST)?;
        self.peers[peer].used |= FIRST;
        if !self.busy.is_empty() && !std::mem::replace(&mut self.peers[peer].listed_busy, true) {
            self.busy.push(peer);
        }
        // SAFETY: the caller's promise.
        unsafe { self.rails[0].submit(peer, op) }
    }

    /// # Safety
    /// As for [`Worker::submit`].
    unsafe fn stripe(&mut self, peer: usize, op: Op, local: Local, len: u64) -> Result<bool> {
        let count = self.rails.len();
        let size = match local {
            Local::Private(_) => PRIVATE_PIECE,
            _ => len.div_ceil(count as u64),
        };
        let start = op.remote().offset;
        let (mut done, mut in_use) = (0, false);
        for rail in (0..count).cycle() {
            let end = ((start + done + size).next_multiple_of(PIECE_ALIGN) - start).min(len);
            self.peers[peer].used |= 1 << rail;
            // SAFETY: the piece lies within the caller's buffer.
            in_use |= unsafe { self.rails[rail].submit(peer, piece(op, done, end - done)) }?;
            self.rails[rail].dispatch()?;
            done = end;
            if done == len {
                break;
            }
        }
        self.list_busy();
        Ok(in_use)
    }

    /// Waits until what `rails` carry to `peer` is applied there. Other peers are not waited for.
    #[inline]
    fn complete(&mut self, peer: usize, rails: Rails) -> Result<()> {
        if rails == 0 {
            return Ok(());
        }
        let tokens = self.rail_tokens(peer, rails)?;
        let about = || Wait::on_peer("the network to complete operations on", peer);
        let health = self.health.clone();
        health.wait_until(about, || self.advance().map(|_| self.all_reached(&tokens)))?;
        self.peers[peer].used &= !rails;
        self.peers[peer].fenced &= !rails;
        Ok(())
    }

    /// The rails left out get a token that is reached from the start.
    fn rail_tokens(&mut self, peer: usize, rails: Rails) -> Result<[CompletionToken; MAX_RAILS]> {
        let mut tokens = [CompletionToken { peer, counts: [0; 2] }; MAX_RAILS];
        for (index, rail) in self.rails.iter_mut().enumerate() {
            if rails & 1 << index != 0 {
                tokens[index] = rail.completion_token(peer)?;
            }
        }
        Ok(tokens)
    }

    fn all_reached(&self, tokens: &[CompletionToken; MAX_RAILS]) -> bool {
        self.rails.iter().zip(tokens).all(|(rail, &token)| rail.reached(token))
    }

    fn advance(&mut self) -> Result<bool> {
        let mut happened = false;
        for rail in &mut self.rails {
            happened |= rail.progress()?;
        }
        while self.tokens.front().is_some_and(|tokens| self.all_reached(tokens)) {
            self.tokens.pop_front();
            self.retired += 1;
        }
        if !self.busy.is_empty() {
            self.list_busy();
        }
        Ok(happened)
    }

    fn list_busy(&mut self) {
        self.busy.drain(..).for_each(|peer| self.peers[peer].listed_busy = false);
        if self.rails[1..].iter().any(|rail| !rail.busy_peers().is_empty()) {
            let all = self.rails.iter().flat_map(|rail| rail.busy_peers()).copied();
            let is_new =
                |&peer: &usize| !std::mem::replace(&mut self.peers[peer].listed_busy, true);
            self.busy.extend(all.filter(is_new));
        }
    }

    /// One rail's error kills all, for each may hold a piece of the caller's buffer.
    #[inline]
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        work(self).inspect_err(|_| self.abandon())
    }
}

/// `len` bytes of a put or get, from `offset` on.
fn piece(op: Op, offset: u64, len: u64) -> Op {
    match op {
        Op::Put { to, from, .. } => Op::Put { to: to + offset, from: from + offset, len },
        Op::Get { to, from, .. } => Op::Get { to: to + offset, from: from + offset, len },
        _ => unreachable!("only transfers are striped"),
    }
}

impl Worker for StripedWorker {
    unsafe fn submit(&mut self, peer: usize, op: Op) -> Result<bool> {
        // SAFETY: the caller's promise.
        self.guarded(|this| unsafe { this.start(peer, op) })
    }

    fn dispatch(&mut self) -> Result<()> {
        // Only the first rail, which takes all short puts, may let them wait for each other.
        match self.busy.is_empty() && self.tokens.is_empty() {
            true => self.guarded(|this| this.rails.iter_mut().try_for_each(|rail| rail.dispatch())),
            false => self.progress().map(drop),
        }
    }

    fn fence(&mut self) {
        self.fences += 1;
        self.rails.iter_mut().for_each(|rail| rail.fence());
    }

    fn completion_token(&mut self, peer: usize) -> Result<CompletionToken> {
        self.guarded(|this| {
            let tokens = this.rail_tokens(peer, this.peers[peer].used | FIRST)?;
            this.tokens.push_back(tokens);
            Ok(CompletionToken { peer, counts: [this.retired + this.tokens.len() as u64, 0] })
        })
    }

    fn reached(&self, token: CompletionToken) -> bool {
        let waiting = token.counts[0].checked_sub(self.retired + 1);
        waiting.is_none_or(|index| self.all_reached(&self.tokens[index as usize]))
    }

    fn busy_peers(&self) -> &[usize] {
        if self.busy.is_empty() { self.rails[0].busy_peers() } else { &self.busy }
    }

    fn progress(&mut self) -> Result<bool> {
        self.guarded(Self::advance)
    }

    fn abandon(&mut self) {
        self.rails.iter_mut().for_each(|rail| rail.abandon());
    }
}
