//! What one PE makes and all others need in order to meet: a secret, and perhaps an address.

use std::fmt;
use std::net::{SocketAddr, TcpListener};
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::meeting::{self, Meeting, Venue};
use super::{Board, LONGEST_POST, Position, Terms, failed, gate, variable};
use crate::control::BootstrapInfo;
use crate::control::socket::encode;
use crate::net::handshake::PROTOCOL;
use crate::net::{Secret, interface};
use crate::{Error, ErrorKind, Result, Settings};

#[derive(Serialize, Deserialize)]
struct Ticket {
    secret: Secret,
    /// Where other hosts find the root, unless there are none.
    address: Option<SocketAddr>,
}

/// The sockets that a ticket leads to. They listen before anyone else has the ticket.
struct Doors {
    local: OwnedFd,
    remote: Option<TcpListener>,
}

impl Ticket {
    fn issue(settings: &Settings, across_hosts: bool) -> Result<(Self, Doors)> {
        let listen = || {
            let address = interface::choose(settings.interface.as_deref())?.address;
            gate::listen_tcp((address, settings.port.unwrap_or(0)).into())
        };
        let remote = across_hosts.then(listen).transpose()?;
        let address = remote.as_ref().map(TcpListener::local_addr).transpose();
        let address = address.map_err(|cause| Error::system("find the port of a socket", cause))?;
        let ticket = Self { secret: Secret::random()?, address };
        let local = meeting::open_local_door(&ticket.full_secret(), false)?;
        let local = local.ok_or_else(|| failed("a new job's random name is taken"))?;
        Ok((ticket, Doors { local, remote }))
    }

    /// With `SYMHEAP_SECRET`, whoever overhears the ticket still cannot join.
    fn full_secret(&self) -> Secret {
        self.secret.derive("variable", variable("SYMHEAP_SECRET").unwrap_or_default().as_bytes())
    }

    fn attend(
        &self,
        position: Position,
        doors: Option<Doors>,
        terms: &Terms,
    ) -> Result<BootstrapInfo> {
        let (local, remote) = doors.map_or((None, None), |doors| (Some(doors.local), doors.remote));
        let venue = match (remote, self.address) {
            (Some(listener), _) => Venue::Here(listener),
            (None, Some(address)) => Venue::At(address),
            (None, None) => Venue::ThisHost,
        };
        Meeting { position, secret: self.full_secret(), secret_is_public: false, venue }
            .attend(local, terms)
    }
}

/// Collective. PE 0 learns whether the job spans hosts, and then posts its ticket.
pub(super) fn through(board: &mut dyn Board, terms: &Terms) -> Result<BootstrapInfo> {
    let position = board.position();
    let first = position.rank == 0;
    let networks =
        board.share(&network_name()?, 0..if first { position.size } else { 0 }, terms)?;
    let across_hosts = networks.iter().any(|network| *network != networks[0]);
    let issued = first.then(|| Ticket::issue(&terms.settings, across_hosts));
    let post = issued.as_ref().map_or_else(Vec::new, |issued| {
        let brief = |error: &Error| crate::base::shortened(&error.to_string(), LONGEST_POST - 16);
        encode(&(PROTOCOL, issued.as_ref().map(|(ticket, _)| ticket).map_err(brief)))
    });
    let posted = board.share(&post, 0..1, terms)?;
    if let Some((ticket, doors)) = issued.transpose()? {
        return ticket.attend(position, Some(doors), terms);
    }
    match postcard::from_bytes::<(u32, Result<Ticket, String>)>(&posted[0]) {
        Ok((PROTOCOL, Ok(ticket))) => ticket.attend(position, None, terms),
        Ok((PROTOCOL, Err(why))) => Err(failed(format!("PE 0: {why}"))),
        _ => Err(failed("what PE 0 posted is not from this version of symheap")),
    }
}

/// Equal for processes in one network namespace of one running kernel.
fn network_name() -> Result<Vec<u8>> {
    match (super::roster::machine(), std::fs::metadata("/proc/thread-self/ns/net")) {
        (Some(machine), Ok(namespace)) => Ok(encode(&(machine, namespace.ino()))),
        // Equal to nobody's: the meeting itself then shows who shares a host.
        _ => Ok(encode(&Secret::random()?)),
    }
}

/// Names a job that has yet to start. One of its PEs makes it, and the application hands it to the
/// others, who all call [`Pe::init_with_id`](crate::Pe::init_with_id).
///
/// It serves for one start, and holds the job's secret: keep it off command lines and out of logs.
#[derive(Clone)]
pub struct UniqueId([u8; Self::BYTES]);

/// An id is plain bytes, so the sockets of those that this process made wait here for its PE.
static UNUSED: Mutex<Vec<(UniqueId, Doors)>> = Mutex::new(Vec::new());

const MAGIC: [u8; 8] = *b"symheap\x01";

impl UniqueId {
    /// The length of [`to_bytes`](Self::to_bytes).
    pub const BYTES: usize = 128;

    /// Makes an id, and listens for the PEs that will use it. One of them must be in this process.
    pub fn new(settings: &Settings) -> Result<Self> {
        symheap_cuda_device::process::reserve_standard_descriptors();
        let (ticket, doors) = Ticket::issue(settings, true)?;
        let mut id = Self([0; Self::BYTES]);
        let bytes = encode(&(MAGIC, PROTOCOL, ticket));
        id.0[..bytes.len()].copy_from_slice(&bytes);
        UNUSED.lock().push((id.clone(), doors));
        Ok(id)
    }

    /// The id, for sending.
    pub fn to_bytes(&self) -> [u8; Self::BYTES] {
        self.0
    }

    /// Refuses bytes that [`to_bytes`](Self::to_bytes) did not give.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let id = bytes.try_into().map(Self).map_err(|_| not_an_id())?;
        id.ticket().map(|_| id)
    }

    fn ticket(&self) -> Result<Ticket> {
        match postcard::from_bytes(&self.0) {
            Ok((MAGIC, PROTOCOL, ticket)) => Ok(ticket),
            _ => Err(not_an_id()),
        }
    }

    pub(super) fn attend(&self, position: Position, terms: &Terms) -> Result<BootstrapInfo> {
        let doors = UNUSED.lock().extract_if(.., |(id, _)| id.0 == self.0).next();
        self.ticket()?.attend(position, doors.map(|(_, doors)| doors), terms)
    }
}

fn not_an_id() -> Error {
    Error::new(
        ErrorKind::InvalidArgument,
        "the bytes are not a unique id of this version of symheap",
    )
}

impl fmt::Debug for UniqueId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("UniqueId(..)")
    }
}
