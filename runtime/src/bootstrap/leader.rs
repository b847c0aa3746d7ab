//! A leader's part in a rendezvous: it accepts its host's PEs, reports them to the root or is the
//! root, and then starts the host's broker.

use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{Timespec, poll};
use rustix::net::SendFlags;

use super::Config;
use super::acceptor::{self, Acceptor};
use super::connector::Connector;
use super::rendezvous::{Abort, JobInfo, Message, Rendezvous, RootAddress, Upstream};
use super::roster::{PeInfo, Roster};
use crate::base::error::Sent;
use crate::control::BootstrapInfo;
use crate::control::broker::{Broker, PeerBroker};
use crate::control::connection::Connection;
use crate::control::socket::{self, Failure};
use crate::net::Secret;
use crate::{Error, Result};

/// No descriptor announces the deadline, a connection to the root, or room at an acceptor.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
/// How long news of an abort may wait for PEs and hosts that have stopped reading.
const ABORT_TIME: Duration = Duration::from_secs(1);
/// The roster's label for this host. Another host's is its leader's rank.
const HERE: usize = usize::MAX;

/// A PE of this host, or at the root another host's leader.
struct Follower {
    connection: Connection,
    is_local: bool,
    /// Known from its first message, which is about itself.
    rank: Option<usize>,
}

/// This leader's way to the root.
enum Root {
    ThisPe,
    Connecting(Arc<Connector>),
    Connected(Upstream),
}

impl Root {
    fn connection(&mut self) -> Option<&mut Connection> {
        if let Self::Connected(root) = self { Some(&mut root.connection) } else { None }
    }
}

struct Leader<'a> {
    rendezvous: Rendezvous,
    config: &'a Config,
    local_acceptor: Option<Acceptor>,
    remote_acceptor: Option<Acceptor>,
    followers: Vec<Follower>,
    root: Root,
    /// Complete only at the root.
    roster: Roster,
    /// This host's PEs of which the root has not been told yet.
    unreported: Vec<PeInfo>,
}

/// Collective. Gathers this host's PEs, and starts their broker.
pub(super) fn lead(
    mut rendezvous: Rendezvous,
    listener: OwnedFd,
    config: &Config,
) -> Result<BootstrapInfo> {
    let secret = rendezvous.secret.clone();
    let connect = |host, port, patient| {
        Connector::start(host, port, secret.clone(), config.deadline, patient).map(Root::Connecting)
    };
    let (mut root, mut remote_acceptor) = (Root::ThisPe, None);
    match std::mem::replace(&mut rendezvous.root_address, RootAddress::ThisHost) {
        RootAddress::ThisHost => {}
        RootAddress::Here(tcp) => remote_acceptor = Some(Acceptor::new(tcp.into(), &secret, false)),
        RootAddress::At(at) => root = connect(at.ip().to_string(), at.port(), false)?,
        RootAddress::HostOfFirstPe { host, port } => {
            if rendezvous.position.rank != 0 {
                root = connect(host.clone(), port, true)?;
            }
            rendezvous.root_address = RootAddress::HostOfFirstPe { host, port };
        }
    }
    let mut leader = Leader {
        local_acceptor: Some(Acceptor::new(listener, &secret, rendezvous.secret_is_public)),
        remote_acceptor,
        followers: Vec::new(),
        root,
        roster: Roster::new(rendezvous.position.size),
        unreported: Vec::new(),
        rendezvous,
        config,
    };
    let job = leader.gather();
    // Before anyone hears the outcome, and so before anyone can come to the next job's rendezvous.
    (leader.local_acceptor, leader.remote_acceptor) = (None, None);
    match job {
        Ok(job) => leader.start_broker(job),
        Err(abort) => {
            leader.broadcast_abort(&abort);
            Err(abort.into())
        }
    }
}

impl Leader<'_> {
    fn gather(&mut self) -> Result<JobInfo, Abort> {
        self.enter(PeInfo::of_this_pe(self.rendezvous.position), HERE)?;
        loop {
            self.accept()?;
            self.receive_from_followers()?;
            if let Some(job) = self.poll_root()? {
                return Ok(job);
            }
            // The root knows who is missing, so it gets a moment in which to say so.
            let grace = self.root.connection().map_or(Duration::ZERO, |_| ABORT_TIME / 2);
            if Instant::now() > self.config.deadline + grace {
                return Err(self.timed_out().into());
            }
            let acceptors = self.local_acceptor.iter().chain(&self.remote_acceptor);
            let mut fds: Vec<_> = acceptors.flat_map(Acceptor::poll_fds).collect();
            fds.extend(self.followers.iter().map(|follower| follower.connection.poll_fd()));
            fds.extend(self.root.connection().map(|root| root.poll_fd()));
            // An interrupted wait is simply made again.
            let _ = poll(&mut fds, Some(&TICK));
        }
    }

    fn timed_out(&self) -> Error {
        match &self.root {
            Root::ThisPe => self.config.timed_out(self.roster.missing() + " did not arrive"),
            Root::Connecting(connector) => {
                let (target, cause) = (connector.target(), connector.last_error());
                let why = format!("the job's root at {target} ({cause}) was not reached");
                self.config.timed_out(why).with_source(cause)
            }
            Root::Connected(_) => self.config.timed_out("not all PEs arrived"),
        }
    }

    fn accept(&mut self) -> Result<()> {
        let both = [(&mut self.local_acceptor, true), (&mut self.remote_acceptor, false)];
        for (acceptor, is_local) in both {
            for mut connection in acceptor.as_mut().map_or(Ok(Vec::new()), Acceptor::accept)? {
                if !is_local {
                    connection.watch(self.config.settings.host_timeout)?;
                }
                connection.queue(&Message::Leader(self.rendezvous.position.rank));
                connection.flush();
                self.followers.push(Follower { connection, is_local, rank: None });
            }
        }
        let mut acceptors: Vec<_> =
            self.local_acceptor.iter_mut().chain(&mut self.remote_acceptor).collect();
        acceptor::free_descriptors(&mut acceptors)
    }

    fn receive_from_followers(&mut self) -> Result<(), Abort> {
        let mut index = 0;
        while let Some(follower) = self.followers.get_mut(index) {
            match (follower.connection.receive(), follower.rank) {
                (Ok(None), _) => index += 1,
                (Ok(Some(Message::Arrived(info))), rank)
                    if rank.is_none() || !follower.is_local =>
                {
                    let leader = *follower.rank.insert(rank.unwrap_or(info.rank));
                    let label = if follower.is_local { HERE } else { leader };
                    self.enter(info, label)?;
                }
                (Ok(Some(Message::Failed(failure))), _) => return Err(Abort::Failed(failure)),
                (outcome, Some(rank)) => {
                    let error = outcome.err().unwrap_or(std::io::ErrorKind::InvalidData.into());
                    return Err(Abort::lost(rank, error));
                }
                // Such as this PE's own connection, made before it turned out to be the root.
                (_, None) => drop(self.followers.swap_remove(index)),
            }
        }
        Ok(())
    }

    fn enter(&mut self, info: PeInfo, label: usize) -> Result<()> {
        self.roster.enter(&info, label)?;
        if let (0, RootAddress::HostOfFirstPe { port, .. }) =
            (info.rank, &self.rendezvous.root_address)
        {
            self.root = Root::ThisPe;
            let listener = acceptor::listen_everywhere(*port)?;
            self.remote_acceptor =
                Some(Acceptor::new(listener.into(), &self.rendezvous.secret, false));
        }
        if !matches!(self.root, Root::ThisPe) {
            self.unreported.push(info);
        }
        Ok(())
    }

    /// Reports new PEs to the root. Returns the job's description once every PE has arrived.
    fn poll_root(&mut self) -> Result<Option<JobInfo>, Abort> {
        if let Root::Connecting(connector) = &self.root
            && let Some(mut connection) = connector.outcome().transpose()?
        {
            connection.watch(self.config.settings.host_timeout)?;
            self.root = Root::Connected(Upstream::new(connection));
        }
        match &mut self.root {
            Root::Connecting(_) => Ok(None),
            Root::Connected(root) => {
                for info in self.unreported.drain(..) {
                    root.connection.queue(&Message::Arrived(info));
                }
                root.connection.flush();
                root.receive(self.rendezvous.position.size)
            }
            Root::ThisPe => {
                let Some(layout) = self.roster.layout() else { return Ok(None) };
                let (crowded, sender) =
                    (self.roster.is_crowded(HERE), self.rendezvous.position.rank);
                Ok(Some(JobInfo { layout, crowded, salt: Secret::random()?, sender }))
            }
        }
    }

    fn broadcast_abort(&mut self, abort: &Abort) {
        let (message, failure) = match abort {
            Abort::Failed(failure) => (Message::Failed(failure.clone()), failure.clone()),
            Abort::Refused(error) => (
                Message::Refused(Sent::of(error)),
                Failure::new(self.rendezvous.position.rank, format!("gave up: {error}")),
            ),
        };
        let deadline = Instant::now() + ABORT_TIME;
        for follower in &mut self.followers {
            follower.connection.send_by(&message, deadline);
        }
        if let Some(root) = self.root.connection() {
            root.send_by(&Message::Failed(failure), deadline);
        }
    }

    fn start_broker(self, job: JobInfo) -> Result<BootstrapInfo> {
        let Self { rendezvous, followers, root, roster, config, .. } = self;
        let (rank, size) = (rendezvous.position.rank, rendezvous.position.size);
        let mut peers = Vec::new();
        let is_root = matches!(root, Root::ThisPe);
        if let Root::Connected(Upstream { connection, .. }) = root {
            peers.push(PeerBroker { connection, owner: job.sender });
        }
        let job = JobInfo { sender: rank, ..job };
        let (own, broker_end) = socket::pair()?;
        let mut clients = vec![(rank, broker_end)];
        for Follower { mut connection, is_local, rank } in followers {
            let Some(rank) = rank else { continue };
            if is_local {
                // If the PE has gone, its socket closes here, and the broker announces that.
                let (theirs, broker_end) = socket::pair()?;
                if connection.send_by(&Message::Start(job.clone()), config.deadline + ABORT_TIME) {
                    let socket = connection.socket.as_fd();
                    let _ = socket::send(socket, &[0], Some(theirs.as_fd()), SendFlags::empty());
                }
                clients.push((rank, broker_end));
            } else {
                let crowded = roster.is_crowded(rank);
                connection.queue(&Message::Start(JobInfo { crowded, ..job.clone() }));
                peers.push(PeerBroker { connection, owner: rank });
            }
        }
        peers.sort_by_key(|peer| peer.owner);
        let owners: Vec<_> = peers.iter().map(|peer| peer.owner).collect();
        // Away from the root, other hosts' PEs have no label, and the one peer is the way.
        let peer_of = |pe| {
            roster.label_of(pe).and_then(|label| owners.binary_search(&label).ok()).unwrap_or(0)
        };
        let broker = Broker::new(size, clients, peers, peer_of, is_root);
        let broker = broker.spawn((config.extension)(), |_| ())?;
        Ok(BootstrapInfo { broker: Some(broker), ..rendezvous.bootstrap_info(own, job) })
    }
}
