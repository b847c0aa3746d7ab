//! Runs a command under a time limit, and judges what it did.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Far more than any test needs on a busy machine: it only turns a hang into a failure.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Polls until `done`, and panics with `what` if the time limit passes first.
#[track_caller]
pub fn eventually(what: &str, done: impl FnMut() -> bool) {
    assert!(within(TIME_LIMIT, done), "timed out waiting until {what}");
}

fn within(limit: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > limit {
            return false;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    true
}

/// The time on a clock that all processes share.
pub fn shared_clock() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` may be written.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

/// How many processes of a group still run. An orphan stays a zombie where nothing reaps it.
pub fn running_in_group(group: Pid) -> usize {
    if rustix::process::test_kill_process_group(group).is_err() {
        return 0;
    }
    let is_member = |entry: &std::fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        // SAFETY: it takes any number.
        (unsafe { libc::getpgid(pid.as_raw_pid()) } == group.as_raw_pid()).then_some(())?;
        Some(!std::fs::read_to_string(entry.path().join("stat")).ok()?.contains(") Z "))
    };
    std::fs::read_dir("/proc").unwrap().flatten().filter(|it| is_member(it) == Some(true)).count()
}

/// Ways to run a [`Command`].
pub trait Run {
    /// Starts it with this input, collecting its output.
    fn start_with(&mut self, input: Stdio) -> Running;

    /// Starts it with no input.
    fn start(&mut self) -> Running {
        self.start_with(Stdio::null())
    }

    /// Runs it to its end, whatever its status.
    #[track_caller]
    fn outcome(&mut self) -> Outcome {
        self.start().finish()
    }

    /// Runs it, and panics unless it exits with 0.
    #[track_caller]
    fn succeeds(&mut self) -> Outcome {
        self.outcome().exits_with(0)
    }
}

impl Run for Command {
    fn start_with(&mut self, input: Stdio) -> Running {
        // Files, unlike pipes, never block the writer, and a stray process cannot hold them open.
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        self.stdin(input).stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
        // A shell's background job ignores these, and would pass that on.
        let heed_signals = || {
            for signal in [libc::SIGINT, libc::SIGHUP] {
                // SAFETY: restores the default action.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: `signal` is safe between fork and exec.
        unsafe { self.pre_exec(heed_signals) };
        let command = format!("{self:?}");
        let child = self.process_group(0).spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot start {command}: {error}"));
        Running { command, child, stdout, stderr }
    }
}

/// A started command. Dropped before it ends, it is killed with its process group.
pub struct Running {
    command: String,
    child: Child,
    stdout: File,
    stderr: File,
}

fn text(file: &File) -> String {
    let mut bytes = vec![0; file.metadata().unwrap().len() as usize];
    file.read_exact_at(&mut bytes, 0).unwrap();
    String::from_utf8_lossy(&bytes).into()
}

impl Running {
    /// What it has printed so far.
    pub fn stdout(&self) -> String {
        text(&self.stdout)
    }

    /// What it has printed so far on standard error.
    pub fn stderr(&self) -> String {
        text(&self.stderr)
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// The process group of it and of all that it starts.
    pub fn group(&self) -> Pid {
        Pid::from_child(&self.child)
    }

    /// Whether it has ended.
    pub fn has_ended(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Signals the process alone, not its children.
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for its end.
    #[track_caller]
    pub fn finish(self) -> Outcome {
        self.finish_within(TIME_LIMIT)
    }

    /// Waits for its end, and panics if that takes longer than `limit`.
    #[track_caller]
    pub fn finish_within(mut self, limit: Duration) -> Outcome {
        let ended = within(limit, || self.child.try_wait().unwrap().is_some());
        let (stdout, stderr) = (text(&self.stdout), text(&self.stderr));
        assert!(ended, "{} did not end within {limit:?}\n{stdout}\n{stderr}", self.command);
        let status = self.child.wait().unwrap();
        Outcome { command: self.command.clone(), status, stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.wait();
        }
    }
}

/// What a command did. Its `Display` has everything, for a failed assertion.
pub struct Outcome {
    command: String,
    /// How it ended.
    pub status: ExitStatus,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Outcome {
    /// Panics unless it exited with `code`.
    #[track_caller]
    pub fn exits_with(self, code: i32) -> Self {
        assert!(self.status.code() == Some(code), "expected status {code} from {self}");
        self
    }

    /// Panics unless it failed, with one line of standard error that has all of `words`.
    #[track_caller]
    pub fn fails_saying(self, words: &[&str]) -> Self {
        let said = self.stderr.lines().any(|line| words.iter().all(|word| line.contains(word)));
        assert!(!self.status.success() && said, "expected a failure with {words:?} from {self}");
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { command, status, stdout, stderr } = self;
        write!(out, "{command}\n{status}\n--- stdout\n{stdout}--- stderr\n{stderr}")
    }
}
