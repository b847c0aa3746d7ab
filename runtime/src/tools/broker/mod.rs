//! The tools' part in the control channel's brokers: the root's prints hang reports and writes the
//! trace. [`Launcher`] gives the brokers of `symheap run` the same.

mod hang_reporter;
mod trace_collector;

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, OnceLock};

use rustix::event::{EventfdFlags, eventfd};

use self::hang_reporter::HangReporter;
use self::trace_collector::TraceCollector;
use super::notes::{Down, Up};
use super::waits::report;
use crate::control::broker::{Broker, Extension};
use crate::control::launcher::{LaunchInfo, LaunchServer, LauncherExtension};
use crate::control::socket::Failure;
use crate::{Error, Result, Settings};

#[derive(Default)]
struct BrokerTools {
    hangs: HangReporter,
    trace: TraceCollector,
    launcher: Option<LauncherTools>,
}

/// For a broker that runs in a PE's process.
pub(crate) fn extension() -> Box<dyn Extension> {
    Box::<BrokerTools>::default()
}

impl Extension for BrokerTools {
    fn on_note(&mut self, broker: &mut Broker, from: usize, note: &[u8]) {
        match postcard::from_bytes(note) {
            Ok(Up::Overdue(what)) => self.hangs.start(broker, Some((from, what))),
            Ok(Up::Waits { dump, waits }) => self.hangs.record(from, dump, waits),
            Ok(note) => self.trace.on_note(broker, from, note),
            Err(cause) => tracing::debug!("a note of PE {from} cannot be read: {cause}"),
        }
    }

    fn on_broadcast(&mut self, broker: &mut Broker, note: &[u8]) {
        if let Ok(Down::DumpWaits(dump)) = postcard::from_bytes(note) {
            hang_reporter::answer_for_finalized(broker, dump);
        }
    }

    fn on_failure(&mut self, broker: &mut Broker) {
        self.trace.flush_clients(broker);
    }

    fn progress(&mut self, broker: &mut Broker) -> Option<Failure> {
        self.trace.progress(broker);
        if self.wake_fd().is_some_and(|requests| rustix::io::read(requests, &mut [0; 8]).is_ok()) {
            self.hangs.start(broker, None);
        }
        self.hangs.progress(broker)
    }

    fn is_busy(&self) -> bool {
        self.hangs.is_busy() || self.trace.is_flushing()
    }

    fn delays_exit(&self) -> bool {
        self.trace.is_flushing()
    }

    fn wake_fd(&self) -> Option<BorrowedFd<'_>> {
        self.launcher.as_ref().map(|launcher| launcher.dump_requests.as_fd())
    }
}

impl Drop for BrokerTools {
    fn drop(&mut self) {
        self.trace.close();
        if let Some(launcher) = self.launcher.as_ref().filter(|_| self.trace.is_incomplete) {
            let _ = launcher.lost_trace.set(());
        }
    }
}

/// What a launcher shares with the brokers of its jobs.
#[derive(Clone)]
struct LauncherTools {
    /// An event counter, by which the launcher asks for a hang report. Besides the launcher, only
    /// running jobs hold a reference.
    dump_requests: Arc<OwnedFd>,
    lost_trace: Arc<OnceLock<()>>,
}

impl LauncherExtension for LauncherTools {
    fn new_job(&self) -> Box<dyn Extension> {
        let mut tools = Box::<BrokerTools>::default();
        tools.launcher = Some(self.clone());
        tools
    }

    fn start_timed_out(&self, failure: &Failure, states: &[&str]) {
        report_states(Some((failure.pe, &failure.what)), states);
    }
}

/// The hang report of PEs that are in no job.
fn report_states(cause: Option<(usize, &str)>, states: &[&str]) {
    let answers: Vec<_> = states.iter().map(|&state| Some(vec![state.into()])).collect();
    report::print(cause, &answers);
}

/// The runtime's part of `symheap run`: a launch server whose jobs have the tools.
pub struct Launcher {
    /// Starts the jobs, and knows how they ended.
    pub server: LaunchServer,
    tools: Arc<LauncherTools>,
}

impl Launcher {
    /// Starts to serve `size` PEs that have these settings. A trace file that cannot be made
    /// is an error here, before any PE has started.
    pub fn start(size: usize, settings: &Settings) -> Result<(Self, Vec<LaunchInfo>)> {
        settings.trace.as_deref().map(super::trace::create_file).transpose()?;
        let counter = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
            .map_err(|errno| Error::system("open an event counter", errno))?;
        let tools =
            Arc::new(LauncherTools { dump_requests: counter.into(), lost_trace: Arc::default() });
        let (server, pes) = LaunchServer::start(size, settings, tools.clone())?;
        Ok((Self { server, tools }, pes))
    }

    /// Has what each PE waits for printed on standard error, within seconds. The job goes on.
    pub fn report_waits(&self) {
        if Arc::strong_count(&self.tools.dump_requests) == 1 {
            report_states(None, &self.server.states());
        } else {
            let _ = rustix::io::write(&self.tools.dump_requests, &1u64.to_ne_bytes());
        }
    }

    /// Whether some job's trace could not be written. Its writer has said why.
    pub fn has_lost_a_trace(&self) -> bool {
        self.tools.lost_trace.get().is_some()
    }
}
