//! The process's one PE: finding it, and ending its job after an error.

use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use parking_lot::Mutex;
use symheap::internal::{Raw, invalid};
use symheap::{Error, Pe, Result};
use symheap_cuda_device::process::ForkHook;

unsafe extern "C" {
    pub static stdout: *mut libc::FILE;
    /// Flushes as `exit` does. `fflush(NULL)` would wait for a thread that is blocked in a read.
    fn fcloseall() -> i32;
}

/// From `Box::into_raw`, or null outside a job.
static CURRENT: AtomicPtr<Pe> = AtomicPtr::new(null_mut());
/// Whether the process is a forked child of a PE. Relaxed: it is set while there is one thread.
static FORKED: AtomicBool = AtomicBool::new(false);
/// Set while there is a PE.
static AT_FORK: Mutex<Option<ForkHook>> = Mutex::new(None);

/// The PE and its default context. Programs must not use them during or after their last finalize.
#[inline(always)]
pub fn current() -> Result<Raw<'static>> {
    try_current().ok_or_else(not_initialized)
}

#[inline(always)]
pub fn try_current() -> Option<Raw<'static>> {
    // Acquire: pairs with the store in `install`.
    // SAFETY: the PE lives until the last finalize.
    unsafe { CURRENT.load(Acquire).as_ref() }.map(Raw::new)
}

#[cold]
fn not_initialized() -> Error {
    let outside = || invalid("called before shmem_init, or after shmem_finalize".into());
    check_not_forked().err().unwrap_or_else(outside)
}

pub fn check_not_forked() -> Result<()> {
    if FORKED.load(Relaxed) { Err(symheap::internal::in_forked_child()) } else { Ok(()) }
}

/// Makes `pe` the process's PE.
pub fn install(pe: Pe) {
    // A forked child has none of the PE's threads. Relaxed: it has no other threads either.
    *AT_FORK.lock() = Some(ForkHook::in_child(|| {
        CURRENT.store(null_mut(), Relaxed);
        FORKED.store(true, Relaxed);
    }));
    // Release: pairs with the load in `try_current`.
    CURRENT.store(Box::into_raw(Box::new(pe)), Release);
}

/// # Safety
/// There is a PE, and the program has stopped using the library.
pub unsafe fn uninstall() -> Pe {
    AT_FORK.lock().take();
    // SAFETY: the caller's promise; the pointer came from `install`.
    *unsafe { Box::from_raw(CURRENT.swap(null_mut(), Relaxed)) }
}

/// C routines return no errors, so one ends the job with a message that names `call`.
#[inline(always)]
pub fn or_end_job<T>(call: &'static &'static str, work: impl FnOnce() -> Result<T>) -> T {
    work().unwrap_or_else(|error| end_job(call, error))
}

#[cold]
#[inline(never)]
pub fn end_job(call: &&str, error: Error) -> ! {
    if let Some(status) = symheap::internal::exit_status(&error) {
        obey_exit(status);
    }
    let error = symheap::internal::with_caller(call, error);
    complain(call, &error);
    if let Ok(on) = current() {
        on.pe().abort(&format!("{call}: {error}"));
    }
    end_process(1)
}

pub fn complain(call: &str, error: &Error) {
    let rank = current().map(|on| on.pe().rank().to_string()).ok().or_else(launched_rank);
    symheap_cuda_device::note!("PE {}: {call}: {error}", rank.as_deref().unwrap_or("0"));
}

/// For the calls that return a status: 0, or 1 after a message.
pub fn status(call: &str, outcome: Result<()>) -> i32 {
    outcome.inspect_err(|error| complain(call, error)).is_err().into()
}

/// Each unit with kernels calls this when it is loaded. See `symheap/stamp.h`.
#[unsafe(no_mangle)]
extern "C" fn symheap_check_stamp(stamp: u64) {
    if stamp != symheap_cuda_device::link::abi::STAMP {
        symheap_cuda_device::note!(
            "this program's kernels were built with the headers of another release of symheap, \
             and cannot work with this library: compile them again"
        );
        end_process(1);
    }
}

/// The rank that a launcher gave the process, if one started it.
pub fn launched_rank() -> Option<String> {
    let names = ["SYMHEAP_RANK", "RANK", "PMI_RANK", "PMIX_RANK"];
    names.into_iter().find_map(|name| std::env::var(name).ok())
}

/// Skips exit handlers: other threads are running, and a handler may call back into the library.
pub fn end_process(status: i32) -> ! {
    flush_for_the_last_time();
    // SAFETY: it has no precondition.
    unsafe { libc::_exit(status) }
}

fn flush_for_the_last_time() {
    // SAFETY: the stream is libc's own, and `fcloseall` frees none.
    unsafe {
        libc::fflush(stdout);
        fcloseall();
    }
}

/// Ends the process as a peer's `shmem_global_exit` asks, which its launcher must not take for a crash.
pub fn obey_exit(status: i32) -> ! {
    // Before the launcher can hear that the job is over.
    flush_for_the_last_time();
    symheap::internal::leave_launcher();
    end_process(status)
}
