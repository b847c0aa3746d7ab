//! Starts PEs' processes so that none outlives the launcher, and ends them.

use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getpid, getppid, getrlimit, kill_process,
    set_child_subreaper, set_parent_process_death_signal, setrlimit, waitpid,
};
use rustix::thread::sched_setaffinity;
use symheap::internal::LaunchInfo;

/// Readies this process to be the parent of a job.
pub fn prepare() {
    // What a PE's wrapper script leaves behind becomes our child, for `end_strays`.
    let _ = set_child_subreaper(Some(getpid()));
    // The launcher holds five descriptors a PE, and each PE receives one for every peer.
    let limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(1 << 16, |hard| hard.min(1 << 16));
    let current = limit.current.map(|soft| soft.max(wanted));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, ..limit });
}

/// The calling thread must outlive the PE, which is killed when that thread ends.
pub fn spawn(mut command: Command, info: LaunchInfo) -> std::io::Result<Child> {
    let (launcher, inherited, mask) = (getpid(), info.socket.as_raw_fd(), info.cpus);
    let in_child = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        if getppid() != Some(launcher) {
            return Err(rustix::io::Errno::SRCH.into());
        }
        // A PE that cannot be bound still runs.
        let _ = mask.map(|mask| sched_setaffinity(None, &mask));
        // SAFETY: clears close-on-exec on a descriptor that `info` holds open.
        unsafe { libc::fcntl(inherited, libc::F_SETFD, 0) };
        Ok(())
    };
    // SAFETY: the closure makes only system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(in_child) };
    command.envs(info.variables).spawn()
}

/// Whether this process was started with the signal ignored, as `nohup` does.
pub fn is_ignored(signal: i32) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: only reads the action, into a structure for which zeros are valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// This process's children, of which it may have inherited some across `exec`.
pub fn children() -> Vec<Pid> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String = threads
        .filter_map(|task| std::fs::read_to_string(task.path().join("children")).ok())
        .collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// Kills and reaps what the PEs of a failed job started and left behind.
pub fn end_strays(inherited: &[Pid]) {
    loop {
        let strays = children().into_iter().filter(|child| !inherited.contains(child));
        // One that runs as another user cannot be killed, and must not be waited for.
        let killed: Vec<_> =
            strays.filter(|&stray| kill_process(stray, Signal::KILL).is_ok()).collect();
        if killed.is_empty() {
            return;
        }
        killed.into_iter().for_each(|stray| _ = waitpid(Some(stray), WaitOptions::empty()));
    }
}
