//! The progress thread: accepts connections, and runs the active messages that come over them.

use std::collections::HashMap;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::domain::{LOCAL, NicBuffer};
use super::events::AsyncEvents;
use super::handshake::ConnectMessage;
use super::queue_pair::{QueuePair, QueuePairAddress};
use super::queues::{Completion, CompletionQueue, ReceiveQueue, Work};
use super::rendezvous::{FRAGMENT_BIT, FRAGMENTS, ForConnection, RendezvousTarget};
use super::{GRACE, VerbsShared, sys};
use crate::base::error::Cause;
use crate::transport::message::{BATCH_BYTES, CREDITS, Inbox, REPLY_BYTES};
use crate::{Error, Result};

/// How long the thread keeps polling after it last had work.
const STAY_AWAKE: Duration = Duration::from_micros(200);
/// A device cannot wake the thread, so it is polled at least this often.
const LONGEST_NAP: Duration = Duration::from_millis(1);
/// How long a stopped queue pair gets to give back a receive slot that it was filling.
const LINGER: Duration = Duration::from_millis(100);

pub(super) enum Command {
    Accept { peer: usize, id: u64, initiator: QueuePairAddress },
    Close { peer: usize, id: u64 },
    Fail(Error),
    Stop,
}

/// Dropping it ends the thread.
pub(super) struct ProgressThread {
    commands: mpsc::Sender<Command>,
    alarm: Arc<OwnedFd>,
    thread: Option<JoinHandle<()>>,
}

impl ProgressThread {
    pub fn start(shared: &Arc<VerbsShared>, host_timeout: Duration) -> Result<Self> {
        let VerbsShared { domain, limits, .. } = &**shared;
        let alarm = shared.lingering.alarm.clone();
        let (commands, inbox) = mpsc::channel();
        let slots = limits.server_slots;
        let server = VerbsServer {
            connections: HashMap::new(),
            working: Vec::new(),
            ending: Vec::new(),
            rendezvous: RendezvousTarget::new(),
            free_replies: (0..slots).collect(),
            replies: NicBuffer::new(domain, slots * REPLY_BYTES, LOCAL)?,
            requests: ReceiveQueue::new(domain, slots, BATCH_BYTES)?,
            completions: CompletionQueue::new(domain, 2 * slots + FRAGMENTS, true)?,
            events: AsyncEvents::new(domain, host_timeout)?,
            commands: inbox,
            next_round: None,
            stopping: false,
            shared: shared.clone(),
        };
        let thread = crate::spawn("verbs", move || server.run())?;
        Ok(Self { commands, alarm, thread: Some(thread) })
    }

    pub fn tell(&self, command: Command) {
        // The thread has ended only if it failed the job, and a full counter still wakes it.
        let _ = self.commands.send(command);
        let _ = rustix::io::write(&self.alarm, &1u64.to_ne_bytes());
    }
}

impl Drop for ProgressThread {
    fn drop(&mut self) {
        self.tell(Command::Stop);
        // A host that delivers to itself may let go of the transport on this very thread.
        if let Some(thread) = self.thread.take_if(|t| t.thread().id() != thread::current().id()) {
            let _ = thread.join();
        }
    }
}

/// The target's end of one connection.
struct VerbsConnection {
    peer: usize,
    id: u64,
    remote: QueuePairAddress,
    queue_pair: QueuePair,
    inbox: Inbox,
    replies_in_flight: usize,
    /// It ended with transfers undone, so nothing that followed them may be applied.
    lost_data: bool,
    state: State,
}

enum State {
    Open,
    /// Since when and why, and the peer if it did not answer. That is no fault if the initiator
    /// turns out to have closed it, or died.
    Broken(Instant, Error, Option<usize>),
    Closed(Instant),
}

struct VerbsServer {
    /// By queue pair number. First, so that they go before the queues and buffers that they use.
    connections: HashMap<u32, VerbsConnection>,
    /// Those whose inbox is not idle, and those that are not open.
    working: Vec<u32>,
    ending: Vec<u32>,
    rendezvous: RendezvousTarget,
    free_replies: Vec<usize>,
    replies: NicBuffer,
    requests: ReceiveQueue,
    completions: CompletionQueue,
    events: AsyncEvents,
    commands: mpsc::Receiver<Command>,
    /// When to post the chains that linger, if any may.
    next_round: Option<Instant>,
    stopping: bool,
    shared: Arc<VerbsShared>,
}

impl VerbsServer {
    fn run(mut self) {
        if let Err(error) = self.serve() {
            self.shared.host.fail(error);
        }
    }

    fn serve(&mut self) -> Result<()> {
        let health = self.shared.host.health().clone();
        while !self.stopping {
            let (idle_since, mut backoff) = (Instant::now(), health.backoff());
            while !self.step()? {
                let idle = idle_since.elapsed();
                if idle < STAY_AWAKE {
                    backoff.pause();
                    continue;
                }
                self.completions.arm()?;
                if self.step()? {
                    break;
                }
                let limit = if self.working.is_empty() {
                    (!self.ending.is_empty()).then_some(LINGER)
                } else {
                    Some((idle / 16).min(LONGEST_NAP))
                };
                let round = self.next_round.map(|at| at.saturating_duration_since(Instant::now()));
                let limit = [limit, round, self.events.time_left()].into_iter().flatten().min();
                let alarm = self.shared.lingering.alarm.as_fd();
                self.completions.sleep([alarm, self.events.descriptor()], limit)?;
                // Only here: a card or port that has failed brings no work to keep the thread awake.
                self.events.check()?;
                // Cleared before the commands are read, so that none is slept through.
                let _ = rustix::io::read(alarm, &mut [0; 8]);
            }
        }
        Ok(())
    }

    /// Returns whether anything happened.
    fn step(&mut self) -> Result<bool> {
        let mut happened = false;
        let mut polled = [Completion::default(); 16];
        for completion in self.completions.poll(&mut polled)? {
            self.complete(completion)?;
            happened = true;
        }
        if !happened {
            self.retire()?;
        }
        self.shared.lingering.tend(&mut self.next_round).map_err(|(peer, cause)| {
            self.shared.domain.error(&format!("reach PE {peer}"), cause)
        })?;
        let mut position = 0;
        while let Some(&number) = self.working.get(position) {
            happened |= self.advance(number)?;
            if self.connections[&number].inbox.is_idle() {
                self.working.swap_remove(position);
            } else {
                position += 1;
            }
        }
        happened |=
            self.rendezvous.advance(&self.shared, &|number, id, opcode, local, remote| {
                let connection = &self.connections[&number];
                // SAFETY: the pipeline keeps the request's memory until its completion.
                unsafe { connection.queue_pair.post_one(id, opcode, local, remote) }
                    .map_err(|cause| connection.error(&self.shared, cause))
            })?;
        // After the replies: a PE that has seen an atomic arrive may end at once.
        while let Ok(command) = self.commands.try_recv() {
            self.obey(command)?;
            happened = true;
        }
        Ok(happened)
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Accept { peer, id, initiator } => {
                let target = self.accept(peer, id, initiator).map_err(|error| error.to_string());
                // A peer that cannot be told has died, which the control channel reports.
                let _ = ConnectMessage::Answer { id, target }.send(&self.shared, peer);
            }
            Command::Close { peer, id } => {
                let mut all = self.connections.iter_mut();
                if let Some((&number, connection)) = all.find(|(_, c)| (c.peer, c.id) == (peer, id))
                {
                    connection.queue_pair.stop()?;
                    if matches!(connection.state, State::Open) {
                        self.ending.push(number);
                    }
                    connection.state = State::Closed(Instant::now());
                }
            }
            Command::Fail(error) => return Err(error),
            Command::Stop => self.stopping = true,
        }
        Ok(())
    }

    fn accept(
        &mut self,
        peer: usize,
        id: u64,
        remote: QueuePairAddress,
    ) -> Result<QueuePairAddress> {
        let VerbsShared { domain, limits, .. } = &*self.shared;
        let depth = CREDITS + FRAGMENTS;
        // SAFETY: it is dropped here or with `connections`, which is before the queues.
        let queue_pair = unsafe {
            QueuePair::new(&self.completions, &self.requests, depth, limits.inline_bytes)
        }?;
        queue_pair
            .connect(&remote)
            .map_err(|cause| domain.error(&format!("accept PE {peer} ({remote})"), cause))?;
        let address = queue_pair.address;
        let (inbox, state) = (Inbox::default(), State::Open);
        let connection = VerbsConnection {
            peer,
            id,
            remote,
            queue_pair,
            inbox,
            replies_in_flight: 0,
            lost_data: false,
            state,
        };
        self.connections.insert(address.number, connection);
        Ok(address)
    }

    fn complete(&mut self, completion: &Completion) -> Result<()> {
        let number = completion.queue_pair();
        let failure = completion.failure(&self.shared.domain);
        let mut connection = self.connections.get_mut(&number);
        match completion.work() {
            Work::Sent { id } if id & FRAGMENT_BIT != 0 => {
                self.rendezvous.complete(id, failure.is_none())
            }
            Work::Sent { id } => {
                self.free_replies.push(id as usize);
                connection.iter_mut().for_each(|connection| connection.replies_in_flight -= 1);
            }
            Work::Received { slot, len } => {
                // The slot goes straight back, so a stalled connection holds up no other.
                let receive = |batch: &[u8]| match &mut connection {
                    Some(connection) if failure.is_none() && !connection.lost_data => {
                        if connection.inbox.is_idle() {
                            self.working.push(number);
                        }
                        let received = connection.inbox.receive(batch);
                        received.map_err(|cause| connection.error(&self.shared, cause))
                    }
                    _ => Ok(()),
                };
                // SAFETY: the completion has just named the slot.
                unsafe { self.requests.consume(slot, len, receive) }??;
            }
        }
        if let (Some(cause), Some(connection)) = (failure, connection)
            && matches!(connection.state, State::Open)
        {
            let error = connection.error(&self.shared, cause);
            let silent = completion.went_unanswered().then_some(connection.peer);
            connection.state = State::Broken(Instant::now(), error, silent);
            self.ending.push(number);
        }
        Ok(())
    }

    /// Runs a connection's requests and sends its replies, as far as that takes no waiting.
    fn advance(&mut self, number: u32) -> Result<bool> {
        let connection = self.connections.get_mut(&number).expect("only idle ones are retired");
        if !matches!(connection.state, State::Open) && connection.inbox.has_transfers() {
            (connection.inbox, connection.lost_data) = (Inbox::default(), true);
            self.rendezvous.cancel(number);
        }
        let shared = &*self.shared;
        let mut client = ForConnection { target: &mut self.rendezvous, shared, connection: number };
        let advanced = connection.inbox.advance(&*shared.host, Some(&mut client));
        let mut happened = advanced.map_err(|cause| connection.error(&self.shared, cause))?;
        if !matches!(connection.state, State::Open) {
            while connection.inbox.take_reply().is_some() {}
        }
        while connection.replies_in_flight < CREDITS
            && let Some(&slot) = self.free_replies.last()
            && let Some(reply) = connection.inbox.take_reply()
        {
            self.free_replies.pop();
            connection.replies_in_flight += 1;
            let bytes = reply.bytes();
            let local = self.replies.slice(slot * REPLY_BYTES, bytes.len());
            // SAFETY: the slot was free, and is this reply's until it completes.
            unsafe {
                bytes.as_ptr().copy_to_nonoverlapping(local.addr as _, bytes.len());
                connection.queue_pair.post_one(slot as u64, sys::IBV_WR_SEND, local, (0, 0))
            }
            .map_err(|cause| connection.error(&self.shared, cause))?;
            happened = true;
        }
        Ok(happened)
    }

    /// Destroys closed connections, and reports broken ones that nothing has explained. Only for
    /// when no completion is waiting: destroying a queue pair discards its completions.
    fn retire(&mut self) -> Result<()> {
        let mut position = 0;
        while let Some(&number) = self.ending.get(position) {
            let connection = &self.connections[&number];
            let drained = connection.inbox.is_idle()
                && connection.replies_in_flight == 0
                && !self.rendezvous.has_posted_on(number);
            match &connection.state {
                State::Broken(since, error, silent) if since.elapsed() >= GRACE => {
                    return Err(self.shared.domain.explain(error.clone(), *silent));
                }
                State::Closed(since) if drained && since.elapsed() >= LINGER => {
                    self.connections.remove(&number);
                    self.ending.swap_remove(position);
                }
                _ => position += 1,
            }
        }
        Ok(())
    }
}

impl VerbsConnection {
    #[cold]
    fn error(&self, shared: &VerbsShared, cause: impl Into<Cause>) -> Error {
        shared.domain.error(&format!("serve PE {} ({})", self.peer, self.remote), cause)
    }
}
