//! The process's one PE: starting it, finding it, and ending it.

use std::ptr::null_mut;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use parking_lot::Mutex;
use symheap::internal::{Raw, Start, invalid};
use symheap::{Error, Pe, Result};
use symheap_cuda_device::process::ForkHook;

use crate::{context, info, output};

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    /// Flushes as `exit` does. `fflush(NULL)` would wait for a thread that is blocked in a read.
    fn fcloseall() -> i32;
}

pub const THREAD_MULTIPLE: i32 = 3;

/// From `Box::into_raw`, or null outside a job.
static CURRENT: AtomicPtr<Pe> = AtomicPtr::new(null_mut());
/// Whether the process is a forked child of a PE. Relaxed: it is set while there is one thread.
static FORKED: AtomicBool = AtomicBool::new(false);
/// Set while there is a PE.
static AT_FORK: Mutex<Option<ForkHook>> = Mutex::new(None);
/// Initialisations that no finalize has matched yet.
static DEPTH: Mutex<usize> = Mutex::new(0);

/// The PE and its default context. Programs must not use them during or after their last finalize.
#[inline(always)]
pub fn current() -> Result<Raw<'static>> {
    try_current().ok_or_else(not_initialized)
}

#[inline(always)]
pub fn try_current() -> Option<Raw<'static>> {
    // Acquire: pairs with the store in `init`.
    // SAFETY: the PE lives until the last finalize.
    unsafe { CURRENT.load(Acquire).as_ref() }.map(Raw::new)
}

#[cold]
fn not_initialized() -> Error {
    if FORKED.load(Relaxed) {
        return symheap::internal::in_forked_child();
    }
    invalid("called before shmem_init, or after shmem_finalize".into())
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

fn launched_rank() -> Option<String> {
    ["SYMHEAP_RANK", "RANK", "PMI_RANK", "PMIX_RANK"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok())
}

/// Skips exit handlers: other threads are running, and a handler may call back into the library.
fn end_process(status: i32) -> ! {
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
fn obey_exit(status: i32) -> ! {
    // Before the launcher can hear that the job is over.
    flush_for_the_last_time();
    symheap::internal::leave_launcher();
    end_process(status)
}

pub fn init() -> Result<()> {
    init_by(Start::Launcher)
}

/// Inside a job, it only counts.
pub fn init_by(start: Start<'_>) -> Result<()> {
    if FORKED.load(Relaxed) {
        return Err(not_initialized());
    }
    let mut depth = DEPTH.lock();
    if *depth == 0 {
        // SAFETY: these are the executable's globals, and CUDA's contract covers its context.
        let pe =
            unsafe { symheap::internal::init_for_c(start, crate::globals::share(), obey_exit) }?;
        crate::cuda_runtime::lend_device(Raw::new(&pe))?;
        buffer_by_line();
        *AT_FORK.lock() = Some(ForkHook::in_child(forget_pe));
        info::announce(&pe);
        CURRENT.store(Box::into_raw(Box::new(pe)), Release);
    }
    *depth += 1;
    Ok(())
}

/// The launcher's pipe would hold lines back, and lose them when the job is ended.
fn buffer_by_line() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    if launched_rank().is_some() {
        // SAFETY: the stream is libc's own.
        ONCE.call_once(|| _ = unsafe { libc::setvbuf(stdout, null_mut(), libc::_IOLBF, 0) });
    }
}

/// A forked child has none of the PE's threads. Relaxed: it has no other threads either.
fn forget_pe() {
    CURRENT.store(null_mut(), Relaxed);
    FORKED.store(true, Relaxed);
}

pub unsafe fn init_thread(requested: i32, provided: *mut i32) -> Result<i32> {
    if !(0..=THREAD_MULTIPLE).contains(&requested) {
        return Err(invalid(format!("requested ({requested}) is no SHMEM_THREAD_ level")));
    }
    if !provided.is_null() {
        // SAFETY: the crate's contract.
        unsafe { output("provided", provided, THREAD_MULTIPLE) }?;
    }
    Ok(init().inspect_err(|error| complain("shmem_init_thread", error)).is_err().into())
}

/// Whether the program has begun to end the job, so that exit handlers must not wait for peers.
/// Relaxed: it guards no data.
static EXITING: AtomicBool = AtomicBool::new(false);

pub fn start_pes() -> Result<()> {
    unsafe extern "C" {
        fn on_exit(handler: extern "C" fn(i32, *mut u8), argument: *mut u8) -> i32;
    }
    /// A program that exits with a failure must not wait for peers that may be waiting for it.
    extern "C" fn finalize_at_exit(status: i32, _: *mut u8) {
        while status == 0 && current().is_ok() && !EXITING.load(Relaxed) {
            or_end_job(&"the implicit shmem_finalize", finalize);
        }
    }
    if current().is_err() {
        init()?;
        // SAFETY: registers a function that lives as long as the library, which is never unloaded.
        unsafe { on_exit(finalize_at_exit, null_mut()) };
    }
    Ok(())
}

/// With no PE it does nothing, as old programs that call it twice expect.
pub fn finalize() -> Result<()> {
    let (Ok(on), false) = (current(), EXITING.load(Relaxed)) else { return Ok(()) };
    let mut depth = DEPTH.lock();
    *depth -= 1;
    if *depth > 0 {
        return on.pe().barrier();
    }
    crate::nvshmem::before_finalize(on)?;
    crate::collective::end_requests();
    crate::grid::destroy_all();
    context::destroy_all();
    crate::team::destroy_all();
    AT_FORK.lock().take();
    // SAFETY: the pointer came from `init`, and the program has stopped using the library.
    unsafe { Box::from_raw(CURRENT.swap(null_mut(), Relaxed)) }.finalize()
}

pub fn global_exit(status: i32) -> Result<()> {
    if EXITING.swap(true, Relaxed) {
        end_process(status);
    }
    // SAFETY: the stream is libc's own. `exit` flushes the others.
    unsafe { libc::fflush(stdout) };
    if let Ok(on) = current() {
        on.announce_exit(status);
    }
    std::process::exit(status)
}
