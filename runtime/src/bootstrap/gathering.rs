//! A leader's part in a meeting.

use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::event::{Timespec, poll};
use rustix::net::SendFlags;

use super::Terms;
use super::dial::Dial;
use super::gate::{self, Gate};
use super::meeting::{Meeting, Uplink, Upset, Venue, Welcome, Word};
use super::roster::{Arrival, Roster};
use crate::Result;
use crate::base::error::Sent;
use crate::control::BootstrapInfo;
use crate::control::broker::{Broker, PeerBroker};
use crate::control::connection::Connection;
use crate::control::socket::{self, Failure};
use crate::net::Secret;

/// No descriptor announces the deadline, the end of a dial, or room at a gate.
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
/// For last words to PEs and hosts that have stopped reading.
const PARTING_TIME: Duration = Duration::from_secs(1);
/// The roster's label for this host. Another host's is its leader's rank.
const HERE: usize = usize::MAX;

/// A PE of this host, or at the root another host's leader.
struct Guest {
    connection: Connection,
    is_local: bool,
    /// Known from its first word, which is about itself.
    rank: Option<usize>,
}

enum Root {
    ThisPe,
    Sought(Dial),
    Found(Uplink),
}

struct Gathering<'a> {
    meeting: Meeting,
    terms: &'a Terms,
    local_gate: Option<Gate>,
    remote_gate: Option<Gate>,
    guests: Vec<Guest>,
    root: Root,
    /// Complete only at the root.
    roster: Roster,
    unreported: Vec<Arrival>,
}

/// Collective. Gathers this host's PEs, and starts their broker.
pub(super) fn lead(mut meeting: Meeting, door: OwnedFd, terms: &Terms) -> Result<BootstrapInfo> {
    let secret = meeting.secret.clone();
    let dial = |target, patient| Dial::start(target, &secret, terms.deadline, patient);
    let (mut root, mut remote_gate) = (Root::ThisPe, None);
    match std::mem::replace(&mut meeting.venue, Venue::ThisHost) {
        Venue::ThisHost => {}
        Venue::Here(listener) => remote_gate = Some(Gate::new(listener.into(), &secret, false)),
        Venue::At(at) => root = Root::Sought(dial((at.ip().to_string(), at.port()), false)?),
        Venue::HostOfFirstPe { host, port } => {
            if meeting.position.rank != 0 {
                root = Root::Sought(dial((host.clone(), port), true)?);
            }
            meeting.venue = Venue::HostOfFirstPe { host, port };
        }
    }
    let mut gathering = Gathering {
        local_gate: Some(Gate::new(door, &secret, meeting.secret_is_public)),
        remote_gate,
        guests: Vec::new(),
        root,
        roster: Roster::new(meeting.position.size),
        unreported: Vec::new(),
        meeting,
        terms,
    };
    let welcome = gathering.gather();
    // Before anyone hears the outcome, and so before anyone can come to the next job's meeting.
    (gathering.local_gate, gathering.remote_gate) = (None, None);
    match welcome {
        Ok(welcome) => gathering.conclude(welcome),
        Err(upset) => {
            gathering.refuse(&upset);
            Err(upset.into())
        }
    }
}

impl Gathering<'_> {
    fn gather(&mut self) -> Result<Welcome, Upset> {
        self.enter(Arrival::of_this_pe(self.meeting.position), HERE)?;
        loop {
            self.admit()?;
            self.hear_guests()?;
            if let Some(welcome) = self.consult_root()? {
                return Ok(welcome);
            }
            // The root knows who is missing, so it gets a moment in which to say so.
            let grace =
                if matches!(self.root, Root::Found(_)) { PARTING_TIME / 2 } else { Duration::ZERO };
            if Instant::now() > self.terms.deadline + grace {
                return Err(self
                    .terms
                    .timed_out(match &self.root {
                        Root::ThisPe => format!("{} did not arrive", self.roster.missing()),
                        Root::Sought(dial) => {
                            format!(
                                "the job's root at {} ({}) was not reached",
                                dial.target,
                                dial.last_error()
                            )
                        }
                        Root::Found(_) => "not all PEs arrived".into(),
                    })
                    .into());
            }
            let gates = self.local_gate.iter().chain(&self.remote_gate).flat_map(Gate::poll_fds);
            let mut fds: Vec<_> =
                gates.chain(self.guests.iter().map(|guest| guest.connection.poll_fd())).collect();
            if let Root::Found(root) = &self.root {
                fds.push(root.connection.poll_fd());
            }
            // An interrupted wait is simply made again.
            let _ = poll(&mut fds, Some(&TICK));
        }
    }

    fn admit(&mut self) -> Result<()> {
        for (gate, is_local) in [(&mut self.local_gate, true), (&mut self.remote_gate, false)] {
            for mut connection in gate.as_mut().map_or(Ok(Vec::new()), Gate::admit)? {
                if !is_local {
                    connection.watch(self.terms.settings.host_timeout)?;
                }
                connection.queue(&Word::Leader(self.meeting.position.rank));
                connection.flush();
                self.guests.push(Guest { connection, is_local, rank: None });
            }
        }
        let mut gates: Vec<_> = self.local_gate.iter_mut().chain(&mut self.remote_gate).collect();
        gate::free_descriptors(&mut gates)
    }

    fn hear_guests(&mut self) -> Result<(), Upset> {
        let mut index = 0;
        while let Some(guest) = self.guests.get_mut(index) {
            match (guest.connection.receive(), guest.rank) {
                (Ok(None), _) => index += 1,
                (Ok(Some(Word::Arrived(arrival))), rank) if rank.is_none() || !guest.is_local => {
                    let leader = *guest.rank.insert(rank.unwrap_or(arrival.rank));
                    let label = if guest.is_local { HERE } else { leader };
                    self.enter(arrival, label)?;
                }
                (Ok(Some(Word::Failed(failure))), _) => return Err(Upset::Failed(failure)),
                (outcome, Some(rank)) => {
                    let error = outcome.err().unwrap_or(std::io::ErrorKind::InvalidData.into());
                    return Err(Upset::lost(rank, &error));
                }
                // Such as this PE's own call, made before it turned out to be the root.
                (_, None) => drop(self.guests.swap_remove(index)),
            }
        }
        Ok(())
    }

    fn enter(&mut self, arrival: Arrival, label: usize) -> Result<()> {
        self.roster.enter(&arrival, label)?;
        if let (0, Venue::HostOfFirstPe { port, .. }) = (arrival.rank, &self.meeting.venue) {
            self.root = Root::ThisPe;
            let listener = gate::listen_everywhere(*port)?;
            self.remote_gate = Some(Gate::new(listener.into(), &self.meeting.secret, false));
        }
        if !matches!(self.root, Root::ThisPe) {
            self.unreported.push(arrival);
        }
        Ok(())
    }

    /// This host's welcome, once every PE of the job has arrived.
    fn consult_root(&mut self) -> Result<Option<Welcome>, Upset> {
        if let Root::Sought(dial) = &self.root
            && let Some(mut connection) = dial.outcome().transpose()?
        {
            connection.watch(self.terms.settings.host_timeout)?;
            self.root = Root::Found(Uplink::new(connection));
        }
        match &mut self.root {
            Root::Sought(_) => Ok(None),
            Root::Found(root) => {
                let connection = &mut root.connection;
                self.unreported
                    .drain(..)
                    .for_each(|arrival| connection.queue(&Word::Arrived(arrival)));
                connection.flush();
                root.hear(self.meeting.position.size)
            }
            Root::ThisPe => {
                let Some(layout) = self.roster.layout() else { return Ok(None) };
                let (crowded, sender) = (self.roster.is_crowded(HERE), self.meeting.position.rank);
                Ok(Some(Welcome { layout, crowded, salt: Secret::random()?, sender }))
            }
        }
    }

    fn refuse(&mut self, upset: &Upset) {
        let (word, failure) = match upset {
            Upset::Failed(failure) => (Word::Failed(failure.clone()), failure.clone()),
            Upset::Refused(error) => (
                Word::Refused(Sent::of(error)),
                Failure::new(self.meeting.position.rank, format!("gave up: {error}")),
            ),
        };
        let (for_root, deadline) = (Word::Failed(failure), Instant::now() + PARTING_TIME);
        let root =
            if let Root::Found(root) = &mut self.root { Some(&mut root.connection) } else { None };
        let guests = self.guests.iter_mut().map(|guest| (&mut guest.connection, &word));
        for (connection, word) in guests.chain(root.map(|connection| (connection, &for_root))) {
            connection.queue(word);
            connection.flush_by(deadline);
        }
    }

    fn conclude(self, welcome: Welcome) -> Result<BootstrapInfo> {
        let Self { meeting, guests, root, roster, terms, .. } = self;
        let (rank, size) = (meeting.position.rank, meeting.position.size);
        let mut peers = Vec::new();
        let is_root = matches!(root, Root::ThisPe);
        if let Root::Found(Uplink { connection, .. }) = root {
            peers.push(PeerBroker { connection, owner: welcome.sender });
        }
        let welcome = Welcome { sender: rank, ..welcome };
        let (own, brokers) = socket::pair()?;
        let mut clients = vec![(rank, brokers)];
        for Guest { mut connection, is_local, rank } in guests {
            let Some(rank) = rank else { continue };
            if is_local {
                // If the PE has gone, its socket closes here, and the broker announces that.
                let (theirs, brokers) = socket::pair()?;
                connection.queue(&Word::Welcome(welcome.clone()));
                if connection.flush_by(terms.deadline + PARTING_TIME) {
                    let door = connection.socket.as_fd();
                    let _ = socket::send(door, &[0], Some(theirs.as_fd()), SendFlags::empty());
                }
                clients.push((rank, brokers));
            } else {
                let crowded = roster.is_crowded(rank);
                connection.queue(&Word::Welcome(Welcome { crowded, ..welcome.clone() }));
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
        let broker = broker.spawn((terms.extension)(), |_| ())?;
        Ok(BootstrapInfo { broker: Some(broker), ..meeting.seat(own, welcome) })
    }
}
