//! How PEs that share a secret form a job.
//!
//! On each host, the first to claim an abstract Unix socket named after the secret *leads*: the
//! others connect to it, and it will run the host's broker. So a host is exactly the PEs that can
//! pass each other descriptors. Leaders report their PEs over TCP to one of them, the *root*, which
//! welcomes everybody once every rank has arrived.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};
use serde::{Deserialize, Serialize};

use super::roster::Arrival;
use super::{Position, Terms, failed, gate, gathering};
use crate::base::error::Sent;
use crate::control::connection::{self, Connection, Socket};
use crate::control::socket::{self, Failure};
use crate::control::{BootstrapInfo, Layout, broker};
use crate::net::Secret;
use crate::net::handshake::{Handshake, Refusal, Role};
use crate::{Error, Result};

pub(super) const PURPOSE: &str = "control";
/// A PE waits this much past its time limit, since its leader can tell it who is missing.
const PATIENCE: Duration = Duration::from_secs(1);
const RETRY: Duration = Duration::from_millis(2);

pub(super) struct Meeting {
    pub position: Position,
    pub secret: Secret,
    /// Anyone can work the secret out, so on one host the user's id must vouch for a PE.
    pub secret_is_public: bool,
    pub venue: Venue,
}

/// Where the root is.
pub(super) enum Venue {
    /// There is no other host, so nothing listens on a network.
    ThisHost,
    Here(TcpListener),
    /// It listens there already.
    At(SocketAddr),
    /// The leader of PE 0's host listens on `port`, once PE 0 has arrived.
    HostOfFirstPe {
        host: String,
        port: u16,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Word {
    Arrived(Arrival),
    Welcome(Welcome),
    /// Encoded as a broker's news of failure is: the root may have started its broker by now.
    Failed(Failure),
    Refused(Sent),
    /// A leader's first word to each guest: its rank, by which its death can be told.
    Leader(usize),
}

/// Why a meeting ends with no job.
pub(super) enum Upset {
    /// A PE has gone.
    Failed(Failure),
    Refused(Error),
}

impl Upset {
    /// The connection to `pe` gave `error`.
    pub fn lost(pe: usize, error: &io::Error) -> Self {
        Self::Failed(Failure::new(pe, broker::loss(error, "ended before the job had started")))
    }
}

impl From<Error> for Upset {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Upset> for Error {
    fn from(upset: Upset) -> Self {
        match upset {
            Upset::Failed(failure) => Self::job_failed(failure.pe, &failure.what),
            Upset::Refused(error) => error,
        }
    }
}

/// A guest's connection to its leader, or a leader's to the root.
pub(super) struct Uplink {
    pub connection: Connection,
    /// The PE at the far end, once it has said so.
    leader: Option<usize>,
}

impl Uplink {
    pub fn new(connection: Connection) -> Self {
        Self { connection, leader: None }
    }

    /// The welcome to a job of `size` PEs, if it has come.
    pub fn hear(&mut self, size: usize) -> Result<Option<Welcome>, Upset> {
        loop {
            return match self.connection.receive().map_err(|error| self.lost(&error))? {
                None => Ok(None),
                Some(Word::Leader(rank)) => {
                    self.leader = Some(rank);
                    continue;
                }
                Some(Word::Welcome(it)) if it.layout.size() == size && it.sender < size => {
                    Ok(Some(it))
                }
                Some(Word::Failed(failure)) => Err(Upset::Failed(failure)),
                Some(Word::Refused(why)) => Err(why.to_error().into()),
                _ => Err(failed("a PE sent a start-up message that makes no sense").into()),
            };
        }
    }

    fn lost(&self, error: &io::Error) -> Upset {
        match self.leader {
            Some(leader) => Upset::lost(leader, error),
            None => {
                failed(format!("the PE that was gathering the others has gone: {error}")).into()
            }
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Welcome {
    pub layout: Layout,
    pub crowded: bool,
    /// Makes the job's secret differ from every other job's. On one host it is a secret itself.
    pub salt: Secret,
    /// The PE that says this.
    pub sender: usize,
}

impl Meeting {
    /// Collective. `door` is this host's, if this PE has claimed it already.
    pub fn attend(self, mut door: Option<OwnedFd>, terms: &Terms) -> Result<BootstrapInfo> {
        loop {
            if door.is_none() {
                door = open_local_door(&self.name(), self.secret_is_public)?;
            }
            if let Some(door) = door {
                return gathering::lead(self, door, terms);
            }
            if let Some(leader) = self.knock(terms)? {
                return self.follow(Uplink::new(leader), terms);
            }
            if std::time::Instant::now() > terms.deadline {
                return Err(terms.timed_out("this host's first PE did not answer"));
            }
            std::thread::sleep(RETRY);
        }
    }

    /// What names this host's door. Jobs under two masters may share a secret, a port and a host.
    fn name(&self) -> Secret {
        match &self.venue {
            Venue::HostOfFirstPe { host, .. } => self.secret.derive("master", host.as_bytes()),
            _ => self.secret.clone(),
        }
    }

    /// `None` if the leader does not listen yet, is busy, or has gone.
    fn knock(&self, terms: &Terms) -> Result<Option<Connection>> {
        let mut socket = Socket(local_socket()?);
        match net::connect(&socket, &local_name(&self.name(), self.secret_is_public)) {
            Ok(()) => {}
            Err(Errno::CONNREFUSED | Errno::AGAIN | Errno::INTR) => return Ok(None),
            Err(errno) => return Err(Error::system("reach this host's first PE", errno)),
        }
        if self.secret_is_public && !gate::is_same_user(&socket) {
            return Err(failed("another user holds the job's socket on this host"));
        }
        let handshake = Handshake::new(Role::Caller, &self.secret, PURPOSE);
        match handshake.and_then(|handshake| handshake.complete(&mut socket, terms.deadline)) {
            Ok(()) => Ok(Some(Connection::new(socket))),
            Err(refusal @ (Refusal::Stranger | Refusal::Version(_))) => {
                Err(failed(format!("this host's first PE was refused: {refusal}")))
            }
            Err(_) => Ok(None),
        }
    }

    fn follow(&self, mut leader: Uplink, terms: &Terms) -> Result<BootstrapInfo> {
        let deadline = terms.deadline + PATIENCE;
        let late = || terms.timed_out("not all PEs arrived");
        leader.connection.queue(&Word::Arrived(Arrival::of_this_pe(self.position)));
        leader.connection.flush_by(deadline);
        let welcome = loop {
            match leader.hear(self.position.size)? {
                Some(welcome) => break welcome,
                None if connection::wait(&leader.connection.socket, PollFlags::IN, deadline) => {}
                None => return Err(late()),
            }
        };
        // The PE's socket to the broker comes next.
        loop {
            match socket::receive::<u8>(leader.connection.socket.as_fd()) {
                Ok(Some((_, Some(socket)))) => return Ok(self.seat(socket, welcome)),
                Ok(_) => return Err(leader.lost(&io::ErrorKind::UnexpectedEof.into()).into()),
                Err(Errno::AGAIN)
                    if connection::wait(&leader.connection.socket, PollFlags::IN, deadline) => {}
                Err(Errno::AGAIN) => return Err(late()),
                Err(errno) => return Err(Error::system("receive the control channel", errno)),
            }
        }
    }

    pub fn seat(&self, socket: OwnedFd, welcome: Welcome) -> BootstrapInfo {
        BootstrapInfo {
            secret: Some(self.secret.derive("job", &socket::encode(&welcome.salt))),
            broker_owner: Some(welcome.sender),
            ..BootstrapInfo::new(socket, self.position.rank, welcome.layout, welcome.crowded)
        }
    }
}

fn local_socket() -> Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)
        .map_err(|errno| Error::system("open a Unix socket", errno))
}

/// Abstract, so that it goes with its process. It tells nothing of the secret.
fn local_name(secret: &Secret, per_user: bool) -> SocketAddrUnix {
    let user = per_user.then(|| rustix::process::geteuid().as_raw());
    let digest = socket::encode(&secret.derive("socket name", &socket::encode(&user)));
    let name = format!("symheap-{}", hex::encode(&digest[..16]));
    SocketAddrUnix::new_abstract_name(name.as_bytes()).expect("the name is short")
}

/// Claims the lead on this host. `None` if another PE has it.
pub(super) fn open_local_door(secret: &Secret, per_user: bool) -> Result<Option<OwnedFd>> {
    let door = local_socket()?;
    let name = local_name(secret, per_user);
    match net::bind(&door, &name).and_then(|()| net::listen(&door, gate::BACKLOG)) {
        Ok(()) => Ok(Some(door)),
        Err(Errno::ADDRINUSE) => Ok(None),
        Err(errno) => Err(Error::system("listen for this host's PEs", errno)),
    }
}
