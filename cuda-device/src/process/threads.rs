//! Starting the library's own threads, and the notes that any thread prints.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{Builder, JoinHandle};

use parking_lot::Mutex;
use rustix::process::getpid;
use rustix::thread::{CpuSet, Pid, gettid, sched_setaffinity};

use super::signals::{without_signals, without_sigxfsz};

const STACK_BYTES: usize = 2 << 20;

static THREADS: Mutex<Threads> = Mutex::new(Threads { running: Vec::new(), cpus: None });

struct Threads {
    /// Each one's process and its own id. A forked child inherits the list, but not the threads.
    running: Vec<(Pid, Pid)>,
    /// Where new ones go. With none, a thread stays where its creator is.
    cpus: Option<CpuSet>,
}

/// Moves the threads that [`spawn`] has started to `cpus`, and if `later_ones`, those that it will
/// start. A thread that cannot be bound still runs.
pub fn bind_library_threads(cpus: &CpuSet, later_ones: bool) {
    let (mut threads, this_process) = (THREADS.lock(), getpid());
    threads.cpus = later_ones.then_some(*cpus);
    for &(_, thread) in threads.running.iter().filter(|(process, _)| *process == this_process) {
        let _ = sched_setaffinity(Some(thread), cpus);
    }
}

/// How many cores the threads that this one would [`spawn`] can keep busy.
pub fn library_cores() -> u32 {
    let here = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    THREADS.lock().cpus.map_or(here, |cpus| cpus.count().min(here))
}

fn as_library_thread<T>(work: impl FnOnce() -> T) -> T {
    let this = (getpid(), gettid());
    {
        let mut threads = THREADS.lock();
        threads.running.push(this);
        let _ = threads.cpus.as_ref().map(|cpus| sched_setaffinity(None, cpus));
    }
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| std::process::abort());
    THREADS.lock().running.retain(|&thread| thread != this);
    outcome
}

/// Prints a line to standard error, whole. Unlike `eprintln!`, it never panics.
#[macro_export]
macro_rules! note {
    ($($words:tt)*) => { $crate::print_note(format_args!($($words)*)) };
}

#[doc(hidden)]
pub fn print_note(words: std::fmt::Arguments<'_>) {
    let _ = without_sigxfsz(|| io::stderr().write_all(format!("symheap: {words}\n").as_bytes()));
}

/// Starts a thread that others wait for. So a panic in it ends the process, and with that the job.
/// It takes none of the process's signals.
pub fn spawn<T: Send + 'static>(
    name: String,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    without_signals(|| builder(name).spawn(|| as_library_thread(work)))
}

/// A thread with room for its stack. The C library takes thread-local variables out of that, and in
/// a program for the CPU device they include the `__shared__` arrays of every kernel.
fn builder(name: String) -> Builder {
    let mut bytes = STACK_BYTES;
    super::any_loaded_object(&mut |_, headers| {
        let local = headers.iter().filter(|header| header.p_type == libc::PT_TLS);
        bytes += local.map(|header| header.p_memsz as usize).sum::<usize>();
        false
    });
    Builder::new().name(name).stack_size(bytes)
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    #[test]
    fn a_panic_in_a_library_thread_ends_the_process() {
        const INSIDE: &str = "PANIC_IN_A_THREAD";
        if std::env::var_os(INSIDE).is_some() {
            let _ = super::spawn("doomed".into(), || panic!("on purpose")).unwrap().join();
            return;
        }
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        let ended = again.arg("a_panic_in_a_library_thread").env(INSIDE, "1").output().unwrap();
        assert_eq!(ended.status.signal(), Some(libc::SIGABRT));
    }
}
