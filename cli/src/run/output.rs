//! Forwards PEs' output by whole lines.

use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

/// A longer line goes out in pieces, so that memory stays bounded.
const LONGEST_LINE: usize = 1 << 20;
/// How often to ask whether to give up on a reader that is slow to take the last output.
const POLL: Duration = Duration::from_millis(500);

/// Where the PEs' standard output, or their standard error, goes.
pub type Sink = Box<dyn FnMut(&[u8]) -> io::Result<()> + Send>;

/// A sink that hands each line to `take`.
pub fn by_line(mut take: impl FnMut(&str) + Send + 'static) -> Sink {
    Box::new(move |lines| {
        String::from_utf8_lossy(lines).lines().for_each(&mut take);
        Ok(())
    })
}

/// One stream of one PE.
struct Pipe {
    source: std::fs::File,
    unfinished: Vec<u8>,
    /// The index of its sink.
    sink: usize,
}

impl Pipe {
    /// Forwards the whole lines that have come. Returns whether the pipe is to stay open: closing
    /// one whose sink is gone gives its PE the SIGPIPE that it would have had.
    fn pump(&mut self, buffer: &mut [u8], sink: &mut Sink) -> bool {
        let count = match self.source.read(buffer) {
            Ok(count) => count,
            Err(error) => return error.kind() == ErrorKind::WouldBlock,
        };
        let before = self.unfinished.len();
        self.unfinished.extend_from_slice(&buffer[..count]);
        // A carriage return ends a line too, so that progress bars move.
        let len = match buffer[..count].iter().rposition(|byte| b"\n\r".contains(byte)) {
            Some(last) => before + last + 1,
            None if self.unfinished.len() >= LONGEST_LINE => self.unfinished.len(),
            None => return count > 0,
        };
        sink(self.unfinished.drain(..len).as_slice()).is_ok()
    }
}

/// A thread of its own, so that a slow reader never delays the handling of a PE's death.
pub struct Forwarder {
    stop: io::PipeWriter,
    /// Disconnects when the thread has forwarded all.
    ended: Receiver<()>,
}

impl Forwarder {
    /// Each stream comes with the index of its sink.
    pub fn start(streams: Vec<(OwnedFd, usize)>, sinks: [Sink; 2]) -> io::Result<Self> {
        let mut pipes = Vec::new();
        for (source, sink) in streams {
            rustix::io::ioctl_fionbio(&source, true)?;
            pipes.push(Pipe { source: source.into(), unfinished: Vec::new(), sink });
        }
        let (stopped, stop) = io::pipe()?;
        let (running, ended) = mpsc::channel();
        std::thread::Builder::new().name("output".into()).spawn(move || {
            forward(pipes, sinks, &stopped);
            drop(running);
        })?;
        Ok(Self { stop, ended })
    }

    /// Forwards what the PEs wrote before they ended. A reader that has stalled is waited for until
    /// `gives_up`, which is called periodically.
    pub fn finish(self, mut gives_up: impl FnMut() -> bool) {
        drop(self.stop);
        while self.ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) && !gives_up() {}
    }
}

fn forward(mut pipes: Vec<Pipe>, mut sinks: [Sink; 2], stopped: &io::PipeReader) {
    // As large as a pipe can be made, so that one read empties it.
    let mut buffer = vec![0; 1 << 20];
    while !pipes.is_empty() {
        let mut fds: Vec<_> =
            pipes.iter().map(|pipe| PollFd::new(&pipe.source, PollFlags::IN)).collect();
        fds.push(PollFd::new(stopped, PollFlags::IN));
        let _ = poll(&mut fds, None);
        let ready: Vec<bool> = fds.iter().map(|fd| !fd.revents().is_empty()).collect();
        let last_round = ready[pipes.len()];
        let mut ready = ready.into_iter();
        pipes.retain_mut(|pipe| {
            let (is_due, sink) = (ready.next() == Some(true) || last_round, &mut sinks[pipe.sink]);
            let has_ended = is_due && !pipe.pump(&mut buffer, sink);
            if has_ended || last_round {
                let _ = sink(&pipe.unfinished);
            }
            !has_ended && !last_round
        });
    }
}
