//! Opens a connection to a peer.

use std::io;
use std::io::ErrorKind::{BrokenPipe, ConnectionReset};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{TcpShared, purpose, socket};
use crate::Result;
use crate::base::wait::Wait;
use crate::net::handshake::{Handshake, Refusal, Role, Step};
use crate::net::liveness::SilenceDetector;

/// A listener with too many callers hangs up on some. The pause after each attempt doubles.
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub fn dial(shared: &TcpShared, peer: usize) -> Result<TcpStream> {
    // Only pauses count, so that time in a debugger does not.
    let (mut pause, mut paused) = (Duration::from_millis(1), Duration::ZERO);
    loop {
        let refusal = match try_once(shared, peer)? {
            Ok(socket) => return Ok(socket),
            Err(refusal) => refusal,
        };
        let (hung_up, cause) = match refusal {
            Refusal::Io(cause) => (matches!(cause.kind(), BrokenPipe | ConnectionReset), cause),
            Refusal::Closed | Refusal::WrongSecret => (true, io::Error::other(refusal)),
            _ => (false, io::Error::other(refusal)),
        };
        if !hung_up || paused >= shared.host_timeout {
            return Err(shared.broken("connect to", peer, cause));
        }
        pause = LONGEST_PAUSE.min(2 * pause);
        paused += pause;
        shared.host.health().wait_till(Instant::now() + pause)?;
    }
}

/// The outer error is the job's failure.
fn try_once(shared: &TcpShared, peer: usize) -> Result<Result<TcpStream, Refusal>> {
    let health = shared.host.health();
    let socket = match socket::connect(shared.addresses[peer], shared.host_timeout) {
        Ok(socket) => socket,
        Err(cause) => return Ok(Err(cause.into())),
    };
    // For the peer's kernel to answer. The handshake has no limit: the peer may be in a debugger.
    let deadline = Instant::now() + shared.host_timeout;
    let about = || Wait::on_peer("a connection to", peer);
    let answered = health.wait_for(about, || {
        let late = Instant::now() >= deadline;
        let ready = poll(&mut [PollFd::new(&socket, PollFlags::OUT)], Some(&Timespec::default()));
        Ok((ready == Ok(1) || late).then_some(ready == Ok(1)))
    })?;
    if !answered {
        let why = "no answer; a firewall may be in the way, or SYMHEAP_INTERFACE may need setting";
        return Ok(Err(io::Error::other(why).into()));
    }
    let mut handshake = match Handshake::new(Role::Caller, &shared.secret, &purpose(peer)) {
        Ok(handshake) => handshake,
        Err(refusal) => return Ok(Err(refusal)),
    };
    // If the connection failed, the first write says why.
    let mut watch = SilenceDetector::new(shared.host_timeout);
    let outcome = health.wait_for(about, || {
        Ok(match handshake.advance(&socket) {
            Ok(Step::Done) => Some(Ok(())),
            Ok(_) => watch.check(&socket).err().map(|cause| Err(cause.into())),
            Err(refusal) => Some(Err(refusal)),
        })
    })?;
    Ok(outcome.map(|()| socket))
}
