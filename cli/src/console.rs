//! The command's standard output and error. Text that could not be written fails the command.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use symheap::internal::with_remedy;

/// An error with its causes, and the remedy if the last is a shortage.
pub fn describe(error: &anyhow::Error) -> String {
    // The runtime's messages tell of their own causes.
    let whole = error.chain().position(|cause| cause.is::<symheap::Error>());
    let causes = error.chain().take(whole.map_or(usize::MAX, |at| at + 1));
    with_remedy(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "), error.as_ref())
}

static FIRST_LOSS: OnceLock<String> = OnceLock::new();

/// Why some output was lost, if any was.
pub fn first_loss() -> Option<String> {
    FIRST_LOSS.get().cloned()
}

/// Has a write past `ulimit -f` fail with its cause. The programs that this one starts get the
/// default action back, as they would not if the signal were ignored.
pub fn survive_file_size_limit() {
    if !crate::run::is_ignored(libc::SIGXFSZ) {
        let _ = signal_hook::flag::register(libc::SIGXFSZ, Default::default());
    }
}

/// One of the two streams, with no buffer.
#[derive(Clone, Copy)]
pub enum Console {
    Output,
    Error,
}

impl Console {
    pub fn print(self, text: impl Display) {
        // `write` has noted any loss.
        let _ = self.write(text.to_string().as_bytes());
    }

    pub fn say(self, line: impl Display) {
        self.print(format_args!("{line}\n"));
    }

    /// A reader that has gone, as `head` does, wanted no more: nothing is lost to it.
    pub fn note_loss(self, cause: &io::Error) {
        let name = match self {
            Self::Output => "standard output",
            Self::Error => "standard error",
        };
        if cause.kind() != ErrorKind::BrokenPipe {
            FIRST_LOSS
                .get_or_init(|| with_remedy(format!("cannot write to {name}: {cause}"), cause));
        }
    }

    /// Writes all of `bytes`. The locks keep what one thread writes together.
    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        let written = match self {
            Self::Output => write_whole(io::stdout().lock().as_fd(), bytes),
            Self::Error => write_whole(io::stderr().lock().as_fd(), bytes),
        };
        written.inspect_err(|cause| self.note_loss(cause))
    }
}

fn write_whole(stream: BorrowedFd<'_>, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match rustix::io::write(stream, bytes) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => bytes = &bytes[count..],
            // Any process that shares the stream can make it non-blocking.
            Err(Errno::AGAIN | Errno::INTR) => {
                let _ = poll(&mut [PollFd::new(&stream, PollFlags::OUT)], None);
            }
            Err(errno) => return Err(errno.into()),
        }
    }
    Ok(())
}
