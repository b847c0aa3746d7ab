//! The reaper, which clears up after a launcher that is killed outright.
//!
//! `symheap run` is two processes. The outer one only passes on signals and the status. If either
//! is killed, the other ends all that the job started, and removes its files.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use rustix::process::{Pid, WaitOptions, WaitStatus, getpid, set_child_subreaper, waitpid};

use super::processes;

/// Where the PEs compile kernels. The first to need it makes it.
pub static SCRATCH: LazyLock<PathBuf> = LazyLock::new(|| {
    let name = format!("symheap-job-{:016x}", RandomState::new().hash_one(getpid()));
    let folder = std::env::temp_dir().join(name);
    std::path::absolute(&folder).unwrap_or(folder)
});

pub fn remove_scratch() {
    let _ = std::fs::remove_dir_all(&*SCRATCH);
}

/// Returns in the inner process alone.
///
/// # Safety
/// The process has one thread.
pub unsafe fn split() -> Result<()> {
    LazyLock::force(&SCRATCH);
    let (mut lifeline, held) = io::pipe().context("cannot make a pipe")?;
    if !processes::is_ignored(SIGUSR1) {
        // So that asking for a report too early ends nothing.
        signal_hook::flag::register(SIGUSR1, Default::default())?;
    }
    let inherited = processes::children();
    let _ = set_child_subreaper(Some(getpid()));
    // SAFETY: zeros are a signal set, and the caller's promise makes the child a whole copy.
    let (signals, inner) = unsafe {
        let [mut signals, mut before] = std::mem::zeroed::<[libc::sigset_t; 2]>();
        for signal in [SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2] {
            libc::sigaddset(&mut signals, signal);
        }
        // Were it ignored, the inner process would leave no status.
        libc::signal(SIGCHLD, libc::SIG_DFL);
        libc::sigprocmask(libc::SIG_BLOCK, &signals, &mut before);
        let inner = libc::fork();
        if inner < 0 {
            return Err(io::Error::last_os_error()).context("cannot start the launcher");
        } else if inner == 0 {
            libc::sigprocmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        }
        (signals, Pid::from_raw(inner))
    };
    let Some(inner) = inner else {
        drop(held);
        let reap = move || {
            let _ = lifeline.read_to_end(&mut Vec::new());
            clear_up(&[]);
            signal_hook::low_level::exit(1)
        };
        return std::thread::Builder::new().spawn(reap).map(drop).context("cannot start a thread");
    };
    let status = pass_on(&signals, inner);
    if let Some(signal) = status.terminating_signal() {
        clear_up(&inherited);
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    std::process::exit(status.exit_status().unwrap_or(1))
}

fn clear_up(inherited: &[Pid]) {
    processes::end_strays(inherited);
    remove_scratch();
}

/// Hands `signals`, which are blocked, to `inner` until it ends.
fn pass_on(signals: &libc::sigset_t, inner: Pid) -> WaitStatus {
    loop {
        if let Ok(Some((_, status))) = waitpid(Some(inner), WaitOptions::NOHANG) {
            return status;
        }
        // SAFETY: zeros are a `siginfo_t`; `inner` has not been waited for, so the id is its own.
        unsafe {
            let mut info = std::mem::zeroed::<libc::siginfo_t>();
            let signal = libc::sigwaitinfo(signals, &mut info);
            // A terminal's keys signal both processes.
            let from_keys = info.si_code == libc::SI_KERNEL && signal != SIGHUP;
            if signal > 0 && signal != SIGCHLD && !from_keys {
                libc::kill(inner.as_raw_pid(), signal);
            }
        }
    }
}
