//! What to do about a resource that has run out.

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

/// Adds the remedy to `message`, if its `cause` is a shortage.
pub fn with_remedy(message: String, cause: &(dyn Error + 'static)) -> String {
    match remedy(cause) {
        Some(remedy) => format!("{message}; {remedy}"),
        None => message,
    }
}

pub(crate) fn remedy(cause: &(dyn Error + 'static)) -> Option<String> {
    Some(match errno(cause)? {
        Errno::NFILE => "raise `sysctl fs.file-max`".into(),
        Errno::MFILE => {
            format!("raise `ulimit -n`, which is {}", getrlimit(Resource::Nofile).current?)
        }
        Errno::FBIG => {
            format!("raise `ulimit -f`, which is {} KiB", getrlimit(Resource::Fsize).current? >> 10)
        }
        Errno::NOMEM => more_addresses().unwrap_or("free some memory, or use smaller heaps".into()),
        // What starting a thread or a process says, whichever limit it met.
        Errno::AGAIN => {
            let tasks = "raise `ulimit -u`, or the container's limit on processes";
            more_addresses().map_or(tasks.into(), |addresses| format!("{addresses}, or {tasks}"))
        }
        _ => return None,
    })
}

/// The system's error at the root of `cause`. `None` below a [`crate::Error`], whose message has its
/// remedy already.
fn errno(cause: &(dyn Error + 'static)) -> Option<Errno> {
    if cause.is::<crate::Error>() {
        return None;
    }
    let shared = cause.downcast_ref::<Arc<io::Error>>().map(|shared| &**shared);
    let number = shared.or(cause.downcast_ref()).and_then(Errno::from_io_error);
    number.or_else(|| cause.source().map_or_else(|| errno_in_words(&cause.to_string()), errno))
}

/// The loader, compilers and `tempfile` pass on the C library's words for an error, but no number.
fn errno_in_words(text: &str) -> Option<Errno> {
    let known = [("Too many open files", Errno::MFILE), ("File too large", Errno::FBIG)];
    known.into_iter().find_map(|(words, errno)| text.contains(words).then_some(errno))
}

/// The remedy for a refused mapping, if the address space has a limit.
pub(crate) fn more_addresses() -> Option<String> {
    let kib = getrlimit(Resource::As).current? >> 10;
    Some(format!("raise `ulimit -v`, which is {kib} KiB"))
}
