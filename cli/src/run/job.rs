//! One job on this machine, from start to exit status.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM, SIGUSR1};
use signal_hook::iterator::Signals;
use signal_hook::low_level::signal_name;
use symheap::internal::{Launcher, with_remedy};

use super::output::{Forwarder, Sink};
use super::{processes, reaper};
use crate::console::Console;

/// After a failure, how long PEs have to end by themselves and say why; then to obey SIGTERM.
const GRACE: Duration = Duration::from_millis(100);
const TERM_GRACE: Duration = Duration::from_secs(1);
/// The PE that failed first is already ending, and its own status is wanted: a core dump or a
/// large heap can take this long.
const CULPRIT_GRACE: Duration = Duration::from_secs(2);
/// How long the PEs of a failed job have to send the rest of a trace; then the broker to write it.
const TRACE_GRACE: Duration = Duration::from_secs(3);
/// How often to look for a failure that has ended no process.
const POLL: Duration = Duration::from_millis(50);

/// A job to launch. A process runs only one at a time, since it takes over signals and children.
pub struct Job {
    pub pes: usize,
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Settings that override the environment's.
    pub variables: Vec<(&'static str, String)>,
    pub deadline: Deadline,
    pub stdout: Sink,
    pub stderr: Sink,
}

/// When a job is ended for taking too long: never, until it is set. It may move while the job runs.
#[derive(Clone, Default)]
pub struct Deadline(Arc<Mutex<Option<(Instant, Duration)>>>);

impl Deadline {
    pub fn set_from_now(&self, limit: Duration) {
        *self.0.lock().expect("no holder panics") = Some((Instant::now(), limit));
    }

    fn exceeded(&self) -> Option<Duration> {
        let (start, limit) = (*self.0.lock().expect("no holder panics"))?;
        (start.elapsed() > limit).then_some(limit)
    }
}

/// Why a job did not succeed.
pub struct Failure {
    /// As a shell would give it.
    pub status: u8,
    pub message: String,
}

impl Failure {
    fn new(status: i32, message: impl Into<String>) -> Self {
        Self { status: status as u8, message: message.into() }
    }
}

impl Job {
    pub fn new(pes: usize, command: Vec<OsString>, variables: Vec<(&'static str, String)>) -> Self {
        let stdout: Sink = Box::new(|bytes| Console::Output.write(bytes));
        let stderr: Sink = Box::new(|bytes| Console::Error.write(bytes));
        Self { pes, command, variables, deadline: Deadline::default(), stdout, stderr }
    }

    /// Runs the job to its end. PE 0 reads the launcher's input. If the launcher is told to end, it
    /// ends the job and then itself.
    pub fn run(self) -> Result<Option<Failure>> {
        let settings = symheap::internal::settings_with(&self.variables)?;
        processes::prepare();
        let inherited = processes::children();
        let (launcher, pes) = Launcher::start(self.pes, &settings)?;
        let launcher = Arc::new(launcher);
        let server = &launcher.server;
        let heeded = |&signal: &i32| !processes::is_ignored(signal);
        let heeded = [SIGINT, SIGTERM, SIGHUP, SIGUSR1].into_iter().filter(heeded);
        let mut signals = Signals::new(heeded.chain([SIGCHLD]))?;
        let (listening, (sender, events)) = (signals.handle(), mpsc::channel());
        let asked = launcher.clone();
        let handle = move |signal| {
            if signal == SIGUSR1 {
                asked.report_waits();
                return Ok(());
            }
            sender.send(signal)
        };
        std::thread::Builder::new().spawn(move || signals.forever().try_for_each(handle))?;

        let mut monitor =
            Monitor { pes: Vec::new(), launcher: &launcher, events, interrupted: None };
        let (mut streams, mut failure) = (Vec::new(), None);
        for (rank, info) in pes.into_iter().enumerate() {
            match processes::spawn(self.command_of(rank), info) {
                Ok(mut child) => {
                    streams.extend(child.stdout.take().map(|pipe| (pipe.into(), 0)));
                    streams.extend(child.stderr.take().map(|pipe| (pipe.into(), 1)));
                    monitor.pes.push((child, None));
                }
                Err(cause) => {
                    let status = if cause.kind() == ErrorKind::NotFound { 127 } else { 126 };
                    let program = self.command[0].display();
                    let message = format!("cannot start {program} as PE {rank}: {cause}");
                    failure = Some(Failure::new(status, with_remedy(message, &cause)));
                    break;
                }
            }
        }
        let output = Forwarder::start(streams, [self.stdout, self.stderr])?;
        let failure = failure.or_else(|| monitor.first_failure(&self.deadline));
        let trace_grace = if settings.trace.is_some() { TRACE_GRACE } else { Duration::ZERO };
        if failure.is_some() {
            if server.first_failure().is_some() {
                monitor.wait(trace_grace, Monitor::all_ended);
            }
            monitor.end_all();
            processes::end_strays(&inherited);
        }
        reaper::remove_scratch();
        output.finish(|| monitor.is_interrupted());
        let ended = Instant::now();
        while !server.is_finished() && ended.elapsed() < trace_grace {
            std::thread::sleep(Duration::from_millis(1));
        }
        listening.close();
        if let Some(signal) = monitor.interrupted {
            signal_hook::low_level::emulate_default_handler(signal)?;
        }
        let lost = Failure::new(1, "the job's trace is incomplete");
        Ok(failure.or(launcher.has_lost_a_trace().then_some(lost)))
    }

    fn command_of(&self, rank: usize) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).envs(self.variables.iter().cloned());
        command.env("SYMHEAP_RANK", rank.to_string()).env("SYMHEAP_SIZE", self.pes.to_string());
        command.env(symheap_cuda_device::SCRATCH_VARIABLE, &*reaper::SCRATCH);
        // Loading a module lazily waits for running kernels, which may be waiting for it.
        if std::env::var_os("CUDA_MODULE_LOADING").is_none() {
            command.env("CUDA_MODULE_LOADING", "EAGER");
        }
        let stdin = if rank == 0 { Stdio::inherit() } else { Stdio::null() };
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// Reaps the PEs' processes, and works out which failed first.
struct Monitor<'a> {
    pes: Vec<(Child, Option<ExitStatus>)>,
    launcher: &'a Launcher,
    events: Receiver<i32>,
    interrupted: Option<i32>,
}

impl Monitor<'_> {
    /// Reaps PEs until `done`, for at most `limit`. Returns whether it was done.
    fn wait(&mut self, limit: Duration, done: impl Fn(&Self) -> bool) -> bool {
        let start = Instant::now();
        loop {
            let running = self.pes.iter_mut().enumerate().filter(|(_, pe)| pe.1.is_none());
            for (rank, (child, status)) in running {
                if let Ok(Some(ended)) = child.try_wait() {
                    *status = Some(ended);
                    self.launcher.server.disconnect(rank);
                }
            }
            let left = limit.saturating_sub(start.elapsed());
            if done(self) || left.is_zero() {
                return done(self);
            }
            let signal = self.events.recv_timeout(left.min(POLL)).ok();
            self.interrupted = self.interrupted.or(signal.filter(|&signal| signal != SIGCHLD));
        }
    }

    /// Whether the launcher has been told to end, by now.
    fn is_interrupted(&mut self) -> bool {
        let signal = self.events.try_iter().find(|&signal| signal != SIGCHLD);
        self.interrupted = self.interrupted.or(signal);
        self.interrupted.is_some()
    }

    fn all_ended(&self) -> bool {
        self.pes.iter().all(|(_, status)| status.is_some())
    }

    fn unsuccessful(&self) -> Option<usize> {
        self.pes.iter().position(|(_, status)| status.is_some_and(|status| !status.success()))
    }

    fn first_failure(&mut self, deadline: &Deadline) -> Option<Failure> {
        let server = &self.launcher.server;
        let settled = |monitor: &Self| {
            // A PE that ends with status 0 in mid-job has failed it too.
            let has_failed = server
                .first_failure()
                .is_some_and(|failure| failure.timed_out || monitor.pes[failure.pe].1.is_some());
            monitor.all_ended()
                || monitor.unsuccessful().is_some()
                || monitor.interrupted.is_some()
                || has_failed
        };
        while !self.wait(POLL, settled) {
            if let Some(limit) = deadline.exceeded() {
                return Some(Failure::new(124, format!("the time limit of {limit:?} ran out")));
            }
        }
        if let Some(signal) = self.interrupted {
            return Some(Failure::new(128 + signal, "the launcher was told to end"));
        }
        // The processes can be reaped before the broker has read what they left in their sockets.
        let reaped = Instant::now();
        while server.first_failure().is_none() && !server.is_finished() && reaped.elapsed() < GRACE
        {
            std::thread::sleep(Duration::from_micros(100));
        }
        // Peers that merely heard of a failure may end before the PE that caused it.
        let first = server.first_failure();
        let pe = first.as_ref().map(|failure| failure.pe).or_else(|| self.unsuccessful())?;
        if let Some(failure) = first.as_ref().filter(|failure| failure.timed_out) {
            return Some(Failure::new(124, format!("PE {pe} {}", failure.what)));
        }
        self.wait(CULPRIT_GRACE, |monitor| monitor.pes[pe].1.is_some());
        if let Some(status) = server.first_failure().and_then(|failure| failure.exit_status) {
            // The PEs are flushing their output, and the first may be running exit handlers.
            self.wait(TERM_GRACE, Self::all_ended);
            let message = format!("PE {pe} called shmem_global_exit({status})");
            return Some(Failure::new(status, message));
        }
        // A PE that is still running is treated as one that ended with status 0.
        let status = self.pes[pe].1.unwrap_or_default();
        let (status, how) = match (status.signal(), status.code()) {
            (Some(signal), _) => match signal_name(signal) {
                Some(name) => (128 + signal, format!("was killed by {name}")),
                None => (128 + signal, format!("was killed by signal {signal}")),
            },
            (_, Some(code @ 1..)) => match first.filter(|failure| failure.by_launcher) {
                // The PE may have heard no reason.
                Some(failure) => (code, failure.what),
                None => (code, format!("exited with status {code}")),
            },
            _ => (1, first?.what),
        };
        Some(Failure::new(status, format!("PE {pe} {how}")))
    }

    fn end_all(&mut self) {
        for (grace, signal) in [(GRACE, Signal::TERM), (TERM_GRACE, Signal::KILL)] {
            self.wait(grace, Self::all_ended);
            let running = self.pes.iter().filter(|(_, status)| status.is_none());
            // These have not been waited for, so their ids are still their own.
            running.for_each(|(child, _)| _ = kill_process(Pid::from_child(child), signal));
        }
        self.wait(Duration::MAX, Self::all_ended);
    }
}
