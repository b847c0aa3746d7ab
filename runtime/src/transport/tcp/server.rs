//! Accepts connections, keeps strangers out, and gives each connection its turn.

use std::collections::BTreeMap;
use std::io;
use std::mem::MaybeUninit;
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::Timespec;
use rustix::event::epoll::{self, EventData, EventFlags};
use rustix::io::Errno;
use symheap_cuda_device::process::new_descriptor;

use super::connection::{Ending, Resources, TcpConnection};
use super::socket::{self, SCRATCH_BYTES};
use super::{TcpShared, purpose};
use crate::net::handshake::{Handshake, Role, Step};
use crate::transport::GRACE;
use crate::transport::bounce::BouncePool;
use crate::{Error, ErrorKind, Result};

const LISTENER: u64 = 0;
/// The most callers that have yet to prove themselves. One more pushes out the oldest.
pub const CALLERS: usize = 64;
const TIME_TO_PROVE: Duration = Duration::from_secs(10);
/// How many times a spinning thread reads the likely connection before it looks at the others.
const GUESSES: u32 = 7;

struct Unauthenticated {
    socket: TcpStream,
    handshake: Handshake,
    since: Instant,
}

pub struct TcpServer {
    /// Closed if it fails, so that it does not wake the progress thread for ever.
    listener: Option<TcpListener>,
    /// Each by a number that grows, and that names it to epoll.
    callers: BTreeMap<u64, Unauthenticated>,
    connections: BTreeMap<u64, TcpConnection>,
    last_number: u64,
    /// The connections that need a turn.
    working: Vec<u64>,
    /// The connection that last had news, and the steps left that read it without asking epoll.
    likely: (u64, u32),
    /// That is no fault of the network's if the peer turns out to have died.
    broken: Option<(Instant, Error)>,
    scratch: Box<[u8]>,
    spare: Vec<u8>,
    pub pool: Option<BouncePool>,
}

/// What came of a [`TcpServer::step`].
#[derive(Default)]
pub struct StepOutcome {
    pub happened: bool,
    pub wanted_device: bool,
    /// There is work that no socket will announce.
    pub unfinished: bool,
    pub has_deadline: bool,
}

impl TcpServer {
    pub fn new(listener: TcpListener, epoll: &OwnedFd) -> Result<Self> {
        epoll::add(epoll, &listener, EventData::new_u64(LISTENER), EventFlags::IN)
            .map_err(|errno| Error::system("watch a socket", errno))?;
        Ok(Self {
            listener: Some(listener),
            callers: BTreeMap::new(),
            connections: BTreeMap::new(),
            last_number: LISTENER,
            working: Vec::new(),
            likely: (LISTENER, 0),
            broken: None,
            scratch: vec![0; SCRATCH_BYTES].into(),
            spare: Vec::new(),
            pool: None,
        })
    }

    /// As [`step`](Self::step), for a thread that spins. The next request most often comes where the
    /// last did, and just reading there is sooner than asking epoll first.
    pub fn poll(&mut self, shared: &TcpShared) -> StepOutcome {
        let (number, guesses) = self.likely;
        if guesses == 0 || !self.connections.contains_key(&number) {
            // Where PEs outnumber cores, each wrong guess would cost a turn of the scheduler.
            self.likely.1 = if shared.host.health().crowded { 0 } else { GUESSES };
            return self.step(shared, false);
        }
        self.likely.1 -= 1;
        self.notify(number, EventFlags::IN);
        self.take_turns(shared, false)
    }

    /// Does what can be done without waiting for the network. An error fails the job.
    pub fn step(&mut self, shared: &TcpShared, may_use_device: bool) -> StepOutcome {
        let mut events = [MaybeUninit::uninit(); 64];
        let events = epoll::wait(&shared.epoll, &mut events, Some(&Timespec::default()));
        let events: &[epoll::Event] = events.map_or(&[], |(events, _)| events);
        for &epoll::Event { flags, data, .. } in events {
            match data.u64() {
                LISTENER => self.accept(shared),
                number if self.callers.contains_key(&number) => self.challenge(number, flags),
                number => self.notify(number, flags),
            }
        }
        let mut outcome = self.take_turns(shared, may_use_device);
        outcome.happened |= !events.is_empty();
        while let Some(oldest) = self.callers.first_entry()
            && oldest.get().since.elapsed() >= TIME_TO_PROVE
        {
            oldest.remove();
        }
        if let Some((_, error)) = self.broken.take_if(|(since, _)| since.elapsed() >= GRACE) {
            shared.host.fail(error);
        }
        outcome.has_deadline = self.broken.is_some() || !self.callers.is_empty();
        outcome
    }

    /// Whether all that is left to do will be announced by a socket.
    pub fn is_idle(&self) -> bool {
        self.working.is_empty()
    }

    fn notify(&mut self, number: u64, flags: EventFlags) {
        let Some(connection) = self.connections.get_mut(&number) else { return };
        self.likely.0 = number;
        connection.readable |= flags != EventFlags::OUT;
        connection.hung_up |=
            flags.intersects(EventFlags::RDHUP | EventFlags::HUP | EventFlags::ERR);
        if !self.working.contains(&number) {
            self.working.push(number);
        }
    }

    fn take_turns(&mut self, shared: &TcpShared, may_use_device: bool) -> StepOutcome {
        let (host, pool) = (&*shared.host, self.pool.as_mut());
        let mut resources =
            Resources { host, pool, may_use_device, wanted_device: false, happened: false };
        self.working.retain(|number| {
            let connection = self.connections.get_mut(number).expect("it is removed only here");
            connection.out.borrow_from(&mut self.spare);
            let outcome = connection.advance(&mut resources, &mut self.scratch);
            connection.out.return_to(&mut self.spare);
            let describe = |cause| match connection.peer {
                Some(peer) => shared.error("serve", peer, cause),
                None => Error::caused(ErrorKind::Network, "cannot serve a peer over TCP", cause),
            };
            match outcome {
                Ok(unfinished) => return unfinished,
                Err(Ending::Closed) => {}
                Err(Ending::Broken(cause)) => {
                    // One that has asked for nothing may have given up on this connection for another.
                    if let Some(peer) = connection.peer {
                        let loss = || (Instant::now(), shared.loss("serve", peer, cause));
                        self.broken.get_or_insert_with(loss);
                    }
                }
                Err(Ending::Failed(cause)) => drop(host.fail(describe(cause))),
            }
            // A forked child may hold the socket too, and then closing it would not do this.
            let _ = epoll::delete(&shared.epoll, &connection.socket);
            self.connections.remove(number);
            false
        });
        let Resources { happened, wanted_device, .. } = resources;
        let unfinished = !self.working.is_empty();
        StepOutcome { happened, wanted_device, unfinished, has_deadline: false }
    }

    fn accept(&mut self, shared: &TcpShared) {
        let Some(listener) = &self.listener else { return };
        let cause = match new_descriptor(|| listener.accept().map(|(socket, _)| socket.into())) {
            Ok(socket) => return drop(self.admit(shared, socket.into())),
            Err(cause) => cause,
        };
        // Any other error belongs to the caller's connection alone.
        let exhausted = [Errno::MFILE, Errno::NFILE, Errno::NOBUFS, Errno::NOMEM];
        if Errno::from_io_error(&cause).is_some_and(|errno| exhausted.contains(&errno))
            && self.callers.pop_first().is_none()
        {
            let what = "cannot accept a TCP connection";
            shared.host.fail(Error::caused(ErrorKind::Network, what, cause));
            let _ = epoll::delete(&shared.epoll, listener);
            self.listener = None;
        }
    }

    /// On an error the caller is hung up on, and a peer tries again.
    fn admit(&mut self, shared: &TcpShared, socket: TcpStream) -> io::Result<()> {
        socket::prepare(&socket, shared.host_timeout)?;
        let handshake = Handshake::new(Role::Listener, &shared.secret, &purpose(shared.rank))
            .map_err(io::Error::other)?;
        self.last_number += 1;
        let flags = EventFlags::IN | EventFlags::OUT | EventFlags::RDHUP | EventFlags::ET;
        epoll::add(&shared.epoll, &socket, EventData::new_u64(self.last_number), flags)?;
        if self.callers.len() == CALLERS {
            self.callers.pop_first();
        }
        self.callers
            .insert(self.last_number, Unauthenticated { socket, handshake, since: Instant::now() });
        Ok(())
    }

    fn challenge(&mut self, number: u64, flags: EventFlags) {
        let Some(mut caller) = self.callers.remove(&number) else { return };
        match caller.handshake.advance(&caller.socket) {
            Ok(Step::Done) => {
                self.connections.insert(number, TcpConnection::new(caller.socket));
                self.notify(number, flags);
            }
            Ok(Step::Wants(_)) => drop(self.callers.insert(number, caller)),
            Err(refusal) => tracing::debug!("hung up on a caller: {refusal}"),
        }
    }
}
