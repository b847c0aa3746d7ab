//! Tells a host that is cut off from a process that is slow or stopped: only the latter's kernel
//! still answers.
//!
//! The kernel probes an idle connection, and a [`SilenceDetector`] covers one that has bytes to deliver.
//! `TCP_USER_TIMEOUT` would not do for that: it also ends a connection whose reader has stopped.

use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};

use rustix::net::sockopt;

/// How often a [`SilenceDetector`] looks. It is longer than an acknowledgement may be delayed.
pub(crate) const PERIOD: Duration = Duration::from_millis(250);
/// The longest time between probes that Linux takes, in seconds.
const LONGEST_PAUSE: u64 = 32767;

/// Has the kernel end the connection if it is idle, and the other host silent for `limit`.
pub(crate) fn keep_alive(socket: impl AsFd, limit: Duration) -> io::Result<()> {
    let share = |divisor: u64| (limit.as_secs() / divisor).clamp(1, LONGEST_PAUSE);
    let (idle, pause) = (share(4), share(8));
    let probes = limit.as_secs().saturating_sub(idle).div_ceil(pause).max(2);
    sockopt::set_tcp_keepidle(&socket, Duration::from_secs(idle))?;
    sockopt::set_tcp_keepintvl(&socket, Duration::from_secs(pause))?;
    sockopt::set_tcp_keepcnt(&socket, probes as u32)?;
    Ok(sockopt::set_socket_keepalive(&socket, true)?)
}

/// Notices that what one connection sends goes unanswered.
pub(crate) struct SilenceDetector {
    limit: Duration,
    last_look: Instant,
    /// At the last look, the answer may only have been on its way.
    suspicious: bool,
}

impl SilenceDetector {
    pub fn new(limit: Duration) -> Self {
        Self { limit, last_look: Instant::now(), suspicious: false }
    }

    /// For whenever the connection makes no progress. Most calls only read the clock.
    pub fn check(&mut self, socket: impl AsFd) -> io::Result<()> {
        let since = self.last_look.elapsed();
        if since < PERIOD {
            return Ok(());
        }
        self.last_look = Instant::now();
        let silence = unanswered_silence(socket).filter(|&silence| silence >= self.limit);
        let was_suspicious = std::mem::replace(&mut self.suspicious, silence.is_some());
        if was_suspicious && silence.is_some_and(|silence| silence > since) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        Ok(())
    }
}

/// How long the other host has been silent, if it owes an answer.
fn unanswered_silence(socket: impl AsFd) -> Option<Duration> {
    // SAFETY: zeros are a `tcp_info`, of which the kernel fills at most `len` bytes. If the call
    // fails, they say that nothing is owed.
    let info = unsafe {
        let (mut info, fd) = (std::mem::zeroed::<libc::tcp_info>(), socket.as_fd().as_raw_fd());
        let mut len = size_of_val(&info) as libc::socklen_t;
        libc::getsockopt(fd, libc::IPPROTO_TCP, libc::TCP_INFO, (&raw mut info).cast(), &mut len);
        info
    };
    let silence = info.tcpi_last_ack_recv.min(info.tcpi_last_data_recv);
    // Probes of a full window grow to be minutes apart, and a live host may pass over one.
    let owes =
        info.tcpi_probes >= 2 || (info.tcpi_unacked > 0 && info.tcpi_last_data_sent < silence);
    owes.then(|| Duration::from_millis(silence.into()))
}

/// Rewords a time-out, so that it names the setting.
pub(crate) fn explain(cause: io::Error) -> io::Error {
    match cause.kind() {
        kind @ io::ErrorKind::TimedOut => {
            io::Error::new(kind, "no answer within SYMHEAP_HOST_TIMEOUT")
        }
        _ => cause,
    }
}
