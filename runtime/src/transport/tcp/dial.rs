//! Opens a connection to a peer.

use std::io;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Shared, purpose, socket};
use crate::Result;
use crate::diagnose::waits::Wait;
use crate::net::handshake::{Handshake, Refusal, Role, Step};

/// For the peer's kernel to answer. The handshake has no limit: the peer may be in a debugger.
const PATIENCE: Duration = Duration::from_secs(60);
/// A listener with too many callers hangs up on some. The pause after each attempt doubles.
const ATTEMPTS: u32 = 12;

pub fn dial(shared: &Shared, peer: usize) -> Result<TcpStream> {
    let mut attempt = 0;
    loop {
        let refusal = match try_once(shared, peer)? {
            Ok(socket) => return Ok(socket),
            Err(refusal) => refusal,
        };
        let (hung_up, advice) = match &refusal {
            Refusal::Closed | Refusal::WrongSecret => (true, ""),
            Refusal::Io(cause) => {
                use io::ErrorKind::{BrokenPipe, ConnectionReset};
                (matches!(cause.kind(), BrokenPipe | ConnectionReset), socket::advice(cause))
            }
            _ => (false, ""),
        };
        attempt += 1;
        if !hung_up || attempt == ATTEMPTS {
            return Err(shared.broken("connect to", peer, format_args!("{refusal}{advice}")));
        }
        let again = Instant::now() + Duration::from_millis(1 << attempt);
        shared.host.health().wait_till(again)?;
    }
}

/// The outer error is the job's failure.
fn try_once(shared: &Shared, peer: usize) -> Result<Result<TcpStream, Refusal>> {
    let health = shared.host.health();
    let socket = match socket::connect(shared.addresses[peer]) {
        Ok(socket) => socket,
        Err(cause) => return Ok(Err(cause.into())),
    };
    let deadline = Instant::now() + PATIENCE;
    let about = || Wait::on_peer("a connection to", peer);
    let answered = health.wait_for(about, || {
        let ready = poll(&mut [PollFd::new(&socket, PollFlags::OUT)], Some(&Timespec::default()));
        Ok((ready == Ok(1) || Instant::now() >= deadline).then_some(ready == Ok(1)))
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
    let outcome = health.wait_for(about, || {
        Ok(handshake.advance(&socket).map(|step| (step == Step::Done).then_some(())).transpose())
    })?;
    Ok(outcome.map(|()| socket))
}
