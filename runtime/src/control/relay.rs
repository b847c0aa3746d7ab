//! The centre of one host's control channel: passes messages on, and announces the first failure.
//!
//! In a job across hosts the relays form a star: the root's has a link to each of the others.

mod desk;
mod tracing;

use std::collections::VecDeque;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::net::SendFlags;
use serde::{Deserialize, Serialize};

use super::link::Link;
use super::notes::{Down, Up};
use super::socket::{self, Failure, FromHub, LONGEST_MESSAGE, ToHub};
use crate::net::{forks, liveness};
use desk::Desk;

const RETRY: Duration = Duration::from_millis(1);
/// How long news of a failure may wait for PEs and hosts that do not take it.
pub(super) const NOTICE_TIME: Duration = Duration::from_secs(1);
pub(super) const DESERTED: &str = "ended without finalizing";

/// Words that continue "PE 3 …", for the PE at the far end of a link that gave `error`.
pub(crate) fn loss(error: &std::io::Error, ended: &str) -> String {
    match error.kind() {
        std::io::ErrorKind::UnexpectedEof | std::io::ErrorKind::ConnectionReset => ended.into(),
        _ => format!("and its host are out of reach: {}", liveness::explain(error)),
    }
}

/// What relays say to each other.
#[derive(Serialize, Deserialize)]
pub(crate) enum Between {
    Part {
        from: usize,
        bytes: Vec<u8>,
    },
    Message {
        from: usize,
        to: usize,
        bytes: Vec<u8>,
    },
    Failed(Failure),
    /// Every PE of the sender's host has left. The root answers by closing the link.
    Leave,
    Up {
        from: usize,
        note: Up,
    },
    /// To one PE, or to all.
    Down(Option<usize>, Down),
}

struct Outgoing {
    bytes: Vec<u8>,
    fd: Option<OwnedFd>,
}

struct Member {
    rank: usize,
    socket: OwnedFd,
    /// Queued, so that a PE stopped in a debugger holds up nobody else.
    outbox: VecDeque<Arc<Outgoing>>,
}

impl Member {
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

/// Another host's relay.
pub(crate) struct Neighbour {
    pub link: Link,
    /// The PE in whose process it runs.
    pub owner: usize,
}

/// The way to a PE: an index into the members or the neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hop {
    Member(usize),
    Neighbour(usize),
}

pub(crate) struct Relay {
    members: Vec<Option<Member>>,
    neighbours: Vec<Option<Neighbour>>,
    hops: Vec<Hop>,
    /// Whether member 0 is the PE in whose process this relay runs, and ends.
    owned: bool,
    /// Whether the root is still to be told when the last member has left.
    owes_leave: bool,
    is_root: bool,
    failed: bool,
    /// The failure, which the owner hears of last, and when it happened.
    held_back: Option<(Failure, Instant)>,
    desk: Desk,
    /// When all neighbours were last read, which is what notices a silent one.
    last_round: Instant,
}

/// Serves a job on one host, with PE `i` on `sockets[i]`, until all have gone. `failed` hears of the
/// first failure before any PE does. Adding to the event counter `bell` prints a report of the waits.
/// Returns false if the job's trace could not be written.
pub(super) fn serve(
    sockets: Vec<OwnedFd>,
    bell: Option<Arc<OwnedFd>>,
    failed: impl FnOnce(&Failure),
) -> bool {
    let size = sockets.len();
    let mut relay =
        Relay::new(size, sockets.into_iter().enumerate().collect(), Vec::new(), |_| 0, true);
    relay.desk.bell = bell;
    Relay { owned: false, ..relay }.serve(failed)
}

impl Relay {
    /// The first of `members` owns the relay. `neighbour_of` gives the way to each other PE.
    pub fn new(
        size: usize,
        members: Vec<(usize, OwnedFd)>,
        neighbours: Vec<Neighbour>,
        neighbour_of: impl Fn(usize) -> usize,
        is_root: bool,
    ) -> Self {
        let mut hops: Vec<_> = (0..size).map(|pe| Hop::Neighbour(neighbour_of(pe))).collect();
        let seat = |(index, (rank, socket)): (usize, (usize, OwnedFd))| {
            hops[rank] = Hop::Member(index);
            forks::withhold(&socket);
            Some(Member { rank, socket, outbox: VecDeque::new() })
        };
        Self {
            members: members.into_iter().enumerate().map(seat).collect(),
            neighbours: neighbours.into_iter().map(Some).collect(),
            hops,
            owned: true,
            owes_leave: !is_root,
            is_root,
            failed: false,
            held_back: None,
            desk: Desk::default(),
            last_round: Instant::now(),
        }
    }

    /// Returns when nobody needs the relay, or when the job has failed and the owner has gone:
    /// false if the job's trace could not be written.
    pub fn serve(mut self, failed: impl FnOnce(&Failure)) -> bool {
        let mut failed = Some(failed);
        while let Some(ready) = self.wait() {
            for hop in ready {
                let failure = match hop {
                    Hop::Member(index) => self.hear_member(index),
                    Hop::Neighbour(index) => self.hear_neighbour(index),
                };
                if let Some(failure) = failure
                    && let Some(failed) = failed.take()
                {
                    failed(&failure);
                    self.announce(failure);
                }
            }
            if let Some(failure) = self.tend_desk()
                && let Some(failed) = failed.take()
            {
                failed(&failure);
                self.announce(failure);
            }
        }
        self.desk.tracing.close();
        !self.desk.tracing.is_cut_short
    }

    fn hear_member(&mut self, index: usize) -> Option<Failure> {
        let member = self.members[index].as_ref()?;
        let (from, source) = (member.rank, Hop::Member(index));
        match socket::receive(member.socket.as_fd()) {
            Ok(Some((ToHub::Part(bytes), fd))) => self.spread(from, bytes, fd, source),
            Ok(Some((ToHub::Message { to, bytes }, _))) => self.pass(from, to, bytes),
            Ok(Some((ToHub::Fail(failure), _))) => {
                if failure.pe == from || failure.pe >= self.hops.len() {
                    return Some(Failure { pe: from, ..failure });
                } else if self.is_root {
                    return Some(failure);
                }
                // The blamed PE may have ended because the root is lost, so the root decides.
                self.tell_neighbours(&Between::Failed(failure), source);
            }
            Ok(Some((ToHub::Note(note), _))) => self.note_up(from, note),
            Ok(Some((ToHub::Leave, _))) => self.members[index] = None,
            Ok(None) => {
                self.members[index] = None;
                return Some(Failure::new(from, DESERTED));
            }
            // The sender is not at fault, and must stay to hear why.
            Err(errno @ Errno::MFILE) => {
                let owner = self.members[0].as_ref().filter(|_| self.owned).map(|it| it.rank);
                let whose = if self.owned { "failed" } else { super::hub::BY_LAUNCHER };
                let cause = crate::Error::system("pass on a descriptor", errno);
                return Some(Failure::new(owner.unwrap_or(from), format!("{whose}: {cause}")));
            }
            Err(errno) => {
                self.members[index] = None;
                let what = format!("sent a control message that cannot be read: {errno}");
                return Some(Failure::new(from, what));
            }
        }
        None
    }

    fn hear_neighbour(&mut self, index: usize) -> Option<Failure> {
        let source = Hop::Neighbour(index);
        let what = loop {
            let message = self.neighbours[index].as_mut()?.link.receive();
            let sound = |from: usize, bytes: &[u8]| {
                self.hops.get(from) == Some(&source) && bytes.len() < LONGEST_MESSAGE
            };
            match message {
                Ok(None) => return None,
                Ok(Some(Between::Part { from, bytes })) if sound(from, &bytes) => {
                    self.spread(from, bytes, None, source)
                }
                Ok(Some(Between::Message { from, to, bytes })) if sound(from, &bytes) => {
                    self.pass(from, to, bytes)
                }
                Ok(Some(Between::Failed(failure)))
                    if failure.pe < self.hops.len() && failure.what.len() < LONGEST_MESSAGE =>
                {
                    return Some(failure);
                }
                Ok(Some(Between::Up { from, note })) if self.is_root && sound(from, &[]) => {
                    self.note_up(from, note)
                }
                Ok(Some(Between::Down(to, note))) if !self.is_root => self.note_down(to, note),
                Ok(Some(Between::Leave)) => break None,
                Ok(Some(_)) => {
                    break Some("passed on a control message that is out of bounds".into());
                }
                Err(_) if !self.is_root && !self.owes_leave => break None,
                Err(error) => break Some(loss(&error, DESERTED)),
            }
        };
        let neighbour = self.neighbours[index].take()?;
        Some(Failure::new(neighbour.owner, what?))
    }

    /// Gives one PE's part of an exchange to all. The descriptor stays on this host.
    fn spread(&mut self, from: usize, bytes: Vec<u8>, fd: Option<OwnedFd>, source: Hop) {
        if !self.neighbours.is_empty() {
            self.tell_neighbours(&Between::Part { from, bytes: bytes.clone() }, source);
        }
        post(&mut self.members, &FromHub::Part { from, bytes }, fd);
    }

    fn pass(&mut self, from: usize, to: usize, bytes: Vec<u8>) {
        match self.hops.get(to) {
            Some(&Hop::Member(index)) => {
                post(&mut self.members[index..=index], &FromHub::Message { from, bytes }, None)
            }
            Some(&Hop::Neighbour(index)) => {
                if let Some(neighbour) = &mut self.neighbours[index] {
                    neighbour.link.queue(&Between::Message { from, to, bytes });
                }
            }
            None => {}
        }
    }

    fn announce(&mut self, failure: Failure) {
        self.failed = true;
        self.hurry_trace();
        self.tell_neighbours(&Between::Failed(failure.clone()), Hop::Member(0));
        post(&mut self.members[self.owned.into()..], &FromHub::Failed(failure.clone()), None);
        self.held_back = self.owned.then(|| (failure, Instant::now()));
    }

    fn tell_neighbours(&mut self, message: &Between, except: Hop) {
        for (index, neighbour) in self.neighbours.iter_mut().enumerate() {
            if let Some(neighbour) = neighbour.as_mut().filter(|_| Hop::Neighbour(index) != except)
            {
                neighbour.link.queue(message);
            }
        }
    }

    /// Sends what can be sent, waits, and returns who has something to read. `None` at the end.
    fn wait(&mut self) -> Option<Vec<Hop>> {
        let deserted = self.members.iter().all(Option::is_none);
        if deserted && std::mem::take(&mut self.owes_leave) {
            self.tell_neighbours(&Between::Leave, Hop::Member(0));
        }
        let congested =
            self.members.iter_mut().flatten().fold(false, |any, member| member.flush() | any);
        self.neighbours.iter_mut().flatten().for_each(|neighbour| neighbour.link.flush());

        let flushed = self.members.iter().flatten().all(|member| member.outbox.is_empty())
            && self.neighbours.iter().flatten().all(|neighbour| neighbour.link.is_flushed());
        let is_hurrying = self.desk.tracing.is_hurrying();
        let due = |(_, since): &mut (Failure, Instant)| flushed || since.elapsed() > NOTICE_TIME;
        if let Some((failure, _)) = self.held_back.take_if(|it| due(it) && !is_hurrying) {
            post(&mut self.members[..1], &FromHub::Failed(failure), None);
        }
        let owner_gone = self.owned && self.members[0].is_none();
        if (self.failed && owner_gone && self.held_back.is_none())
            || (deserted && self.neighbours.iter().all(Option::is_none))
        {
            return None;
        }

        let members = self.members.iter().enumerate().filter_map(|(index, member)| {
            let member = member.as_ref()?;
            let mut events = PollFlags::IN;
            events.set(PollFlags::OUT, !congested && !member.outbox.is_empty());
            Some((Hop::Member(index), PollFd::new(&member.socket, events)))
        });
        let neighbours = self.neighbours.iter().enumerate().filter_map(|(index, neighbour)| {
            Some((Hop::Neighbour(index), neighbour.as_ref()?.link.poll_fd()))
        });
        let (hops, mut fds): (Vec<_>, Vec<_>) = members.chain(neighbours).unzip();
        fds.extend(self.desk.bell.iter().map(|bell| PollFd::new(bell, PollFlags::IN)));
        let has_chores = congested || self.held_back.is_some() || self.desk.is_busy();
        let limit = has_chores.then_some(RETRY);
        let limit = limit.or((!self.neighbours.is_empty()).then_some(liveness::PERIOD));
        // An interrupted wait finds nothing ready, and is simply made again.
        let _ = poll(&mut fds, limit.and_then(|limit| Timespec::try_from(limit).ok()).as_ref());
        let round_is_due = self.last_round.elapsed() >= liveness::PERIOD;
        if round_is_due {
            self.last_round = Instant::now();
        }
        let ready = |(hop, fd): &(Hop, &PollFd<'_>)| {
            !(fd.revents() - PollFlags::OUT).is_empty()
                || (round_is_due && matches!(hop, Hop::Neighbour(_)))
        };
        Some(hops.into_iter().zip(&fds).filter(ready).map(|(hop, _)| hop).collect())
    }
}

fn post(recipients: &mut [Option<Member>], message: &FromHub, fd: Option<OwnedFd>) {
    let outgoing = Arc::new(Outgoing { bytes: socket::encode(message), fd });
    for member in recipients.iter_mut().flatten() {
        member.outbox.push_back(outgoing.clone());
    }
}
