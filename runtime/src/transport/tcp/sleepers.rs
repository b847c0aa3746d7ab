//! Lets threads that wait for the network sleep, where PEs outnumber cores.
//!
//! A sleeper wakes for the server's sockets, for any endpoint's, and when another thread has taken
//! in what it may be waiting for. Its time limit covers two sleepers that want the same event.

use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use rustix::event::epoll::{self, EventData, EventFlags};
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};

use crate::{Error, Result};

/// SeqCst: a sleeper raises `count` and then reads `news`, and a waker does the opposite, so one of
/// the two sees the other.
pub struct Sleepers {
    /// Has the endpoints' sockets and the alarm, all edge-triggered.
    epoll: OwnedFd,
    alarm: OwnedFd,
    count: AtomicU64,
    news: AtomicU64,
}

impl Sleepers {
    pub fn new() -> Result<Self> {
        let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)
            .map_err(|errno| Error::system("make an epoll instance", errno))?;
        let alarm = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
            .map_err(|errno| Error::system("make an eventfd", errno))?;
        let sleepers = Self { epoll, alarm, count: AtomicU64::new(0), news: AtomicU64::new(0) };
        sleepers.watch(&sleepers.alarm).map(|()| sleepers)
    }

    /// Closing the socket undoes it.
    pub fn watch(&self, socket: impl AsFd) -> Result<()> {
        let flags = EventFlags::IN | EventFlags::OUT | EventFlags::ET;
        epoll::add(&self.epoll, socket, EventData::new_u64(0), flags)
            .map_err(|errno| Error::system("watch a socket", errno))
    }

    pub fn news(&self) -> u64 {
        self.news.load(SeqCst)
    }

    /// Call it after moving anything through a socket.
    pub fn tell(&self) {
        self.news.fetch_add(1, SeqCst);
        if self.count.load(SeqCst) > 0 {
            // Each write is an edge, so the counter is never read.
            let _ = rustix::io::write(&self.alarm, &1u64.to_ne_bytes());
        }
    }

    /// `server` is the epoll instance of the server's sockets.
    pub fn sleep(&self, server: &OwnedFd, seen: u64, limit: Duration) {
        self.count.fetch_add(1, SeqCst);
        if self.news() == seen {
            let mut fds = [&self.epoll, server].map(|fd| PollFd::new(fd, PollFlags::IN));
            let _ = poll(&mut fds, Timespec::try_from(limit).ok().as_ref());
            if !fds[0].revents().is_empty() {
                let mut events = [MaybeUninit::uninit(); 64];
                let _ = epoll::wait(&self.epoll, &mut events, Some(&Timespec::default()));
            }
        }
        self.count.fetch_sub(1, SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::net::UnixStream;

    use super::*;

    /// A wake-up that is missed hangs the test.
    #[test]
    fn a_sleeper_wakes_for_a_socket_and_for_news_before_or_after() {
        let (sleepers, server) = (Sleepers::new().unwrap(), Sleepers::new().unwrap());
        let (watched, mut other) = UnixStream::pair().unwrap();
        sleepers.watch(&watched).unwrap();
        // Uses up the edges of the new descriptors' room to write.
        [&sleepers, &server].iter().for_each(|it| it.sleep(&it.epoll, 0, Duration::ZERO));
        let sleep = |seen| sleepers.sleep(&server.epoll, seen, Duration::from_secs(1 << 20));
        other.write_all(b"!").unwrap();
        sleep(0);
        for round in 0..200 {
            std::thread::scope(|scope| {
                scope.spawn(|| sleepers.tell());
                while sleepers.news() == round {
                    sleep(round);
                }
            });
            sleep(round);
        }
        assert_eq!((sleepers.news(), sleepers.count.load(SeqCst)), (200, 0));
    }
}
