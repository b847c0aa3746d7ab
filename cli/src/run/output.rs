//! Forwards PEs' output by whole lines.

use std::io::{ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

/// A longer line goes out in pieces, so that memory stays bounded.
const LONGEST_LINE: usize = 1 << 20;
/// Between looks at a reader that is slow to take the last output.
const LOOK: Duration = Duration::from_millis(500);

/// Where one of the PEs' streams goes.
pub type Sink = Arc<Mutex<dyn Write + Send>>;

/// A sink that hands each line to `take`.
pub fn by_line(take: impl FnMut(&str) + Send + 'static) -> Sink {
    struct Lines<F>(F);

    impl<F: FnMut(&str)> Write for Lines<F> {
        fn write(&mut self, lines: &[u8]) -> std::io::Result<usize> {
            String::from_utf8_lossy(lines).lines().for_each(&mut self.0);
            Ok(lines.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }

    Arc::new(Mutex::new(Lines(take)))
}

struct Pipe {
    source: std::fs::File,
    unfinished: Vec<u8>,
    sink: Sink,
}

impl Pipe {
    /// Forwards what has come. `Ok(0)` at the end.
    fn pump(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.source.read(buffer)?;
        let before = self.unfinished.len();
        self.unfinished.extend_from_slice(&buffer[..count]);
        // A carriage return ends a line too, so that progress bars move.
        match buffer[..count].iter().rposition(|byte| b"\n\r".contains(byte)) {
            Some(last) => self.forward(before + last + 1)?,
            None if self.unfinished.len() >= LONGEST_LINE => self.forward(self.unfinished.len())?,
            None => {}
        }
        Ok(count)
    }

    fn forward(&mut self, len: usize) -> std::io::Result<()> {
        let mut sink = self.sink.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        sink.write_all(self.unfinished.drain(..len).as_slice())?;
        sink.flush()
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.forward(self.unfinished.len());
    }
}

/// A thread of its own, so that a slow reader never delays the handling of a PE's death.
pub struct Forwarder {
    stop: std::io::PipeWriter,
    /// Disconnects when the thread has forwarded all.
    ended: Receiver<()>,
}

impl Forwarder {
    pub fn start(streams: Vec<(OwnedFd, Sink)>) -> std::io::Result<Self> {
        let mut pipes = Vec::new();
        for (source, sink) in streams {
            rustix::io::ioctl_fionbio(&source, true)?;
            pipes.push(Pipe { source: source.into(), unfinished: Vec::new(), sink });
        }
        let (stopped, stop) = std::io::pipe()?;
        let (running, ended) = mpsc::channel();
        std::thread::Builder::new().name("output".into()).spawn(move || {
            forward(pipes, &stopped);
            drop(running);
        })?;
        Ok(Self { stop, ended })
    }

    /// Forwards what the PEs wrote before they ended. A reader that has stalled is waited for until
    /// `gives_up`, which is called between looks.
    pub fn finish(self, mut gives_up: impl FnMut() -> bool) {
        drop(self.stop);
        while self.ended.recv_timeout(LOOK) == Err(RecvTimeoutError::Timeout) && !gives_up() {}
    }
}

fn forward(mut pipes: Vec<Pipe>, stopped: &std::io::PipeReader) {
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
        // Closing a pipe whose sink is gone gives its PE the SIGPIPE that it would have had.
        pipes.retain_mut(|pipe| {
            let open = !(ready.next() == Some(true) || last_round)
                || pipe
                    .pump(&mut buffer)
                    .map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |count| count > 0);
            open && !last_round
        });
    }
}
