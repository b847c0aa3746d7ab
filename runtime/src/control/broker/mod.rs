//! The broker of one host's control channel: passes messages on, and announces the first failure.
//! Its *clients* are the host's PEs, and its *peers* the brokers of other hosts.
//!
//! In a job across hosts the brokers form a star: the root's has a connection to each of the others.

mod extension;

use std::collections::VecDeque;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

pub(crate) use extension::{Extension, NewExtension};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::SendFlags;

use super::connection::Connection;
use super::socket::{self, Failure, LONGEST_MESSAGE, Message};
use crate::net::{forks, liveness};

/// How long a wait lasts while there is work that no descriptor will announce.
const RETRY: Duration = Duration::from_millis(1);
/// How long news of a failure may wait for PEs and hosts that do not take it.
pub(crate) const NOTICE_TIME: Duration = Duration::from_secs(1);
pub(super) const NOT_FINALIZED: &str = "ended without finalizing";
const OUT_OF_BOUNDS: &str = "passed on a control message that is out of bounds";

/// Words that continue "PE 3 …", for the PE at the far end of a connection that gave `error`.
pub(crate) fn loss(error: std::io::Error, ended: &str) -> String {
    match error.kind() {
        std::io::ErrorKind::UnexpectedEof | std::io::ErrorKind::ConnectionReset => ended.into(),
        _ => format!("and its host are out of reach: {}", liveness::explain(error)),
    }
}

struct Outgoing {
    bytes: Vec<u8>,
    fd: Option<OwnedFd>,
}

struct Client {
    rank: usize,
    socket: OwnedFd,
    /// Queued, so that a PE stopped in a debugger holds up nobody else.
    outbox: VecDeque<Arc<Outgoing>>,
}

impl Client {
    /// Returns whether the kernel has too many descriptors in flight, which no event will announce.
    fn flush(&mut self) -> bool {
        while let Some(next) = self.outbox.front() {
            let fd = next.fd.as_ref().map(AsFd::as_fd);
            match socket::send(self.socket.as_fd(), &next.bytes, fd, SendFlags::DONTWAIT) {
                Err(Errno::AGAIN) => break,
                Err(Errno::TOOMANYREFS) => return true,
                // Any other failure is the PE's end, which reading reports.
                _ => self.outbox.pop_front(),
            };
        }
        false
    }
}

/// Another host's broker.
pub(crate) struct PeerBroker {
    pub connection: Connection,
    /// The PE in whose process it runs.
    pub owner: usize,
}

/// The way to a PE: an index into the clients or the peers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hop {
    Client(usize),
    Peer(usize),
}

pub(crate) struct Broker {
    clients: Vec<Option<Client>>,
    peers: Vec<Option<PeerBroker>>,
    hops: Vec<Hop>,
    /// Whether client 0 is the PE in whose process this broker runs, and ends.
    owned: bool,
    /// Whether the root is still to be told when the last client has left.
    owes_leave: bool,
    is_root: bool,
    failed: bool,
    /// The failure and its time, until the owner is told. It hears last, since it may then exit.
    held_back: Option<(Message, Instant)>,
    /// When all peers were last read, which is what notices a silent one.
    last_round: Instant,
}

impl Broker {
    /// For a job on one host, with PE `i` on `sockets[i]`. No PE owns this broker.
    pub fn for_one_host(sockets: Vec<OwnedFd>) -> Self {
        let (size, clients) = (sockets.len(), sockets.into_iter().enumerate().collect());
        Self { owned: false, ..Self::new(size, clients, Vec::new(), |_| 0, true) }
    }

    /// The first of `clients` owns the broker. `peer_of` gives the way to each other PE.
    pub fn new(
        size: usize,
        clients: Vec<(usize, OwnedFd)>,
        peers: Vec<PeerBroker>,
        peer_of: impl Fn(usize) -> usize,
        is_root: bool,
    ) -> Self {
        let mut hops: Vec<_> = (0..size).map(|pe| Hop::Peer(peer_of(pe))).collect();
        let client = |(index, (rank, socket)): (usize, (usize, OwnedFd))| {
            hops[rank] = Hop::Client(index);
            forks::withhold(&socket);
            Some(Client { rank, socket, outbox: VecDeque::new() })
        };
        Self {
            clients: clients.into_iter().enumerate().map(client).collect(),
            peers: peers.into_iter().map(Some).collect(),
            hops,
            owned: true,
            owes_leave: !is_root,
            is_root,
            failed: false,
            held_back: None,
            last_round: Instant::now(),
        }
    }

    /// Serves from a new thread, which ends when nobody needs the broker, or when the job has failed
    /// and the owner has gone. `failed` hears of the first failure before any PE does, and is dropped
    /// last.
    pub fn spawn(
        mut self,
        mut extension: Box<dyn Extension>,
        failed: impl Fn(&Failure) + Send + 'static,
    ) -> crate::Result<JoinHandle<()>> {
        crate::spawn("broker", move || {
            self.serve(&mut *extension, &failed);
            drop(extension);
            drop(self);
        })
    }

    fn serve(&mut self, extension: &mut dyn Extension, failed: &dyn Fn(&Failure)) {
        while let Some(ready) = self.wait(extension) {
            // The extension has the last turn.
            for hop in ready.into_iter().map(Some).chain([None]) {
                let failure = match hop {
                    Some(Hop::Client(index)) => self.receive_from_client(index, extension),
                    Some(Hop::Peer(index)) => self.receive_from_peer(index, extension),
                    None => extension.progress(self),
                };
                if let Some(failure) = failure.filter(|_| !self.failed) {
                    self.failed = true;
                    failed(&failure);
                    extension.on_failure(self);
                    self.announce(failure);
                }
            }
        }
    }

    fn receive_from_client(
        &mut self,
        index: usize,
        extension: &mut dyn Extension,
    ) -> Option<Failure> {
        let client = self.clients[index].as_ref()?;
        let (from, source) = (client.rank, Hop::Client(index));
        match socket::receive(client.socket.as_fd()) {
            Ok(Some((Message::Failed(failure), _))) => {
                if failure.pe == from || failure.pe >= self.hops.len() {
                    return Some(Failure { pe: from, ..failure });
                } else if self.is_root {
                    return Some(failure);
                }
                // The blamed PE may have ended because the root is lost, so the root decides.
                self.send_to_peers(&Message::Failed(failure), None);
            }
            Ok(Some((Message::Leave, _))) => self.clients[index] = None,
            Ok(Some((message, fd))) => {
                let is_valid = self.route(source, &message, fd, extension);
                return (!is_valid).then(|| Failure::new(from, OUT_OF_BOUNDS));
            }
            Ok(None) => {
                self.clients[index] = None;
                return Some(Failure::new(from, NOT_FINALIZED));
            }
            // The sender is not at fault, and must stay to hear why.
            Err(errno @ Errno::MFILE) => {
                let cause = crate::Error::system("pass on a descriptor", errno);
                if !self.owned {
                    return Some(Failure::of_launcher(from, &cause));
                }
                let owner = self.clients[0].as_ref().map_or(from, |owner| owner.rank);
                return Some(Failure::new(owner, format!("failed: {cause}")));
            }
            Err(errno) => {
                self.clients[index] = None;
                let what = format!("sent a control message that cannot be read: {errno}");
                return Some(Failure::new(from, what));
            }
        }
        None
    }

    fn receive_from_peer(
        &mut self,
        index: usize,
        extension: &mut dyn Extension,
    ) -> Option<Failure> {
        let what = loop {
            match self.peers[index].as_mut()?.connection.receive() {
                Ok(None) => return None,
                Ok(Some(Message::Failed(failure)))
                    if failure.pe < self.hops.len() && failure.what.len() < LONGEST_MESSAGE =>
                {
                    return Some(failure);
                }
                Ok(Some(Message::Leave)) => break None,
                Ok(Some(message)) if self.route(Hop::Peer(index), &message, None, extension) => {}
                Ok(Some(_)) => break Some(OUT_OF_BOUNDS.into()),
                Err(_) if !self.is_root && !self.owes_leave => break None,
                Err(error) => break Some(loss(error, NOT_FINALIZED)),
            }
        };
        let peer = self.peers[index].take()?;
        Some(Failure::new(peer.owner, what?))
    }

    /// Passes a message on, and returns whether `source` may send it. `fd` stays on this host.
    fn route(
        &mut self,
        source: Hop,
        message: &Message,
        fd: Option<OwnedFd>,
        extension: &mut dyn Extension,
    ) -> bool {
        let is_valid = |from: usize, bytes: &[u8]| {
            self.hops.get(from) == Some(&source) && bytes.len() < LONGEST_MESSAGE
        };
        let is_from_root = !self.is_root && matches!(source, Hop::Peer(_));
        match *message {
            Message::Part { from, ref bytes } if is_valid(from, bytes) => {
                self.send_to_peers(message, Some(source));
                post(&mut self.clients, message, fd);
            }
            Message::Direct { from, to, ref bytes } if is_valid(from, bytes) => {
                self.send_to(to, message)
            }
            Message::Up { from, ref note } if !is_from_root && is_valid(from, note) => {
                extension.on_note(self, from, note);
                if !self.is_root {
                    self.send_to_peers(message, None);
                }
            }
            Message::Down { to: Some(pe), .. } if is_from_root => self.send_to(pe, message),
            Message::Down { to: None, ref note } if is_from_root => {
                post(&mut self.clients, message, None);
                extension.on_broadcast(self, note);
            }
            _ => return false,
        }
        true
    }

    fn send_to(&mut self, pe: usize, message: &Message) {
        match self.hops.get(pe) {
            Some(&Hop::Client(index)) => post(&mut self.clients[index..=index], message, None),
            Some(&Hop::Peer(index)) => self.send_to_peer(index, message),
            None => {}
        }
    }

    fn announce(&mut self, failure: Failure) {
        let message = Message::Failed(failure);
        self.send_to_peers(&message, None);
        post(&mut self.clients[self.owned.into()..], &message, None);
        self.held_back = self.owned.then(|| (message, Instant::now()));
    }

    fn send_to_peer(&mut self, index: usize, message: &Message) {
        if let Some(peer) = &mut self.peers[index] {
            peer.connection.queue(message);
        }
    }

    fn send_to_peers(&mut self, message: &Message, except: Option<Hop>) {
        for index in (0..self.peers.len()).filter(|&index| Some(Hop::Peer(index)) != except) {
            self.send_to_peer(index, message);
        }
    }

    /// Sends what can be sent, waits, and returns who has something to read. `None` at the end.
    fn wait(&mut self, extension: &dyn Extension) -> Option<Vec<Hop>> {
        let no_clients = self.clients.iter().all(Option::is_none);
        if no_clients && std::mem::take(&mut self.owes_leave) {
            self.send_to_peers(&Message::Leave, None);
        }
        let congested =
            self.clients.iter_mut().flatten().fold(false, |any, client| client.flush() | any);
        self.peers.iter_mut().flatten().for_each(|peer| peer.connection.flush());

        let flushed = self.clients.iter().flatten().all(|client| client.outbox.is_empty())
            && self.peers.iter().flatten().all(|peer| peer.connection.is_flushed());
        let due = |(_, since): &mut (Message, Instant)| flushed || since.elapsed() > NOTICE_TIME;
        if let Some((news, _)) = self.held_back.take_if(|it| due(it) && !extension.delays_exit()) {
            post(&mut self.clients[..1], &news, None);
        }
        let owner_gone = self.owned && self.clients[0].is_none();
        if (self.failed && owner_gone && self.held_back.is_none())
            || (no_clients && self.peers.iter().all(Option::is_none))
        {
            return None;
        }

        let clients = self.clients.iter().enumerate().filter_map(|(index, client)| {
            let client = client.as_ref()?;
            let mut events = PollFlags::IN;
            events.set(PollFlags::OUT, !congested && !client.outbox.is_empty());
            Some((Hop::Client(index), PollFd::new(&client.socket, events)))
        });
        let peers = self.peers.iter().enumerate().filter_map(|(index, peer)| {
            Some((Hop::Peer(index), peer.as_ref()?.connection.poll_fd()))
        });
        let (hops, mut fds): (Vec<_>, Vec<_>) = clients.chain(peers).unzip();
        fds.extend(extension.wake_fd().map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        let is_busy = congested || self.held_back.is_some() || extension.is_busy();
        let limit = is_busy.then_some(RETRY);
        let limit = limit.or((!self.peers.is_empty()).then_some(liveness::PERIOD));
        // An interrupted wait finds nothing ready, and is simply made again.
        let _ = poll(&mut fds, limit.and_then(|limit| Timespec::try_from(limit).ok()).as_ref());
        let round_is_due = self.last_round.elapsed() >= liveness::PERIOD;
        if round_is_due {
            self.last_round = Instant::now();
        }
        let ready = |(hop, fd): &(Hop, &PollFd<'_>)| {
            !(fd.revents() - PollFlags::OUT).is_empty()
                || (round_is_due && matches!(hop, Hop::Peer(_)))
        };
        Some(hops.into_iter().zip(&fds).filter(ready).map(|(hop, _)| hop).collect())
    }
}

fn post(recipients: &mut [Option<Client>], message: &Message, fd: Option<OwnedFd>) {
    let outgoing = Arc::new(Outgoing { bytes: socket::encode(message), fd });
    for client in recipients.iter_mut().flatten() {
        client.outbox.push_back(outgoing.clone());
    }
}
