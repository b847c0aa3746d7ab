//! What to do about a resource that has run out.

use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

/// Adds the remedy to a message that tells of a shortage. It goes by the words, because most come
/// from other libraries' errors.
pub fn with_remedy(message: String) -> String {
    match remedy(&message) {
        Some(remedy) => format!("{message}; {remedy}"),
        None => message,
    }
}

pub(crate) fn remedy(message: &str) -> Option<String> {
    let ends_in = |errno: Errno| message.ends_with(&format!("(os error {})", errno.raw_os_error()));
    if ends_in(Errno::NFILE) {
        Some("raise `sysctl fs.file-max`".into())
    } else if message.contains("Too many open files") && !message.contains("; raise `") {
        // The loader gives the words without the number.
        Some(format!("raise `ulimit -n`, which is {}", getrlimit(Resource::Nofile).current?))
    } else if message.contains("File too large") && !message.contains("; raise `") {
        // A compiler gives the words without the number too.
        let kib = getrlimit(Resource::Fsize).current? >> 10;
        Some(format!("raise `ulimit -f`, which is {kib} KiB"))
    } else if ends_in(Errno::NOMEM) {
        Some(more_addresses().unwrap_or("free some memory, or use smaller heaps".into()))
    } else if ends_in(Errno::AGAIN) {
        // What starting a thread or a process says, whichever limit it met.
        let tasks = "raise `ulimit -u`, or the container's limit on processes";
        Some(more_addresses().map_or(tasks.into(), |addresses| format!("{addresses}, or {tasks}")))
    } else {
        None
    }
}

/// The remedy for a refused mapping, if the address space has a limit.
pub(crate) fn more_addresses() -> Option<String> {
    let kib = getrlimit(Resource::As).current? >> 10;
    Some(format!("raise `ulimit -v`, which is {kib} KiB"))
}
