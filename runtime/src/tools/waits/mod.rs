//! A PE's long waits: their time limit, and what they say when the job asks.
//!
//! Nothing is described in advance. A thread whose wait has become slow registers itself, and between
//! its naps it looks for an open *wait dump*, to which it adds its own description.

mod kernels;
pub(crate) mod report;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::thread::{Pid, gettid};
use symheap_cuda_device::link::KernelLink;

use super::Tools;
use super::notes::Up;
use crate::base::wait::{Wait, word_wait};
use crate::base::watchdog::{Activity, Stopwatch, WaitObserver};
use crate::context::Domain;
use crate::control::Control;

/// A dump lasts at least this long, for loops of tests; and longer for kernels, which may
/// have to wait for their turn on the device.
const SHORTEST_DUMP: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(200)];
const LONGEST_DUMP: Duration = Duration::from_secs(1);
/// How long the root broker waits for the PEs' answers.
pub(crate) const ANSWER_TIME: Duration = Duration::from_secs(2);
/// How long a PE that has timed out waits for the root broker to fail the job.
const VERDICT_TIME: Duration = Duration::from_secs(5);
/// Threads in an answer, and that can register without an allocation.
const MOST_THREADS: usize = 32;

/// A wait inside a call that cannot be polled.
struct Blocked {
    thread: Pid,
    what: &'static str,
    ticks: u64,
}

#[derive(Default)]
struct Waiters {
    /// A thread is here once for each of its nested waits.
    waiting: Vec<Pid>,
    blocked: Vec<Blocked>,
    answers: Vec<(Pid, Wait)>,
}

impl Waiters {
    fn has_answered(&self, thread: Pid) -> bool {
        self.answers.iter().any(|answer| answer.0 == thread)
    }

    fn silent(&self) -> bool {
        self.waiting.iter().any(|&thread| !self.has_answered(thread))
    }
}

pub(crate) struct Waits {
    /// A wait longer than this fails the job.
    limit: Option<Duration>,
    pub(super) control: OnceLock<Weak<Control>>,
    /// Relaxed: the answers are under `waiters`'s lock.
    is_dumping: AtomicBool,
    waiters: Mutex<Waiters>,
    /// Lets dumps list the waits of kernels too, once the device is open.
    pub(super) domain: OnceLock<Weak<Domain>>,
    /// The proxy's clock, and when it next ticks for kernels.
    kernel_clock: Mutex<(Stopwatch, Duration)>,
    /// The first wait that ran out of time.
    expired: OnceLock<(Instant, String)>,
    gave_up: AtomicBool,
}

impl Waits {
    pub fn new(limit: Option<Duration>) -> Self {
        let waiters = Waiters { waiting: Vec::with_capacity(MOST_THREADS), ..Waiters::default() };
        Self {
            limit,
            control: OnceLock::new(),
            is_dumping: AtomicBool::new(false),
            waiters: Mutex::new(waiters),
            domain: OnceLock::new(),
            kernel_clock: Mutex::new((Stopwatch::start(), Duration::ZERO)),
            expired: OnceLock::new(),
            gave_up: AtomicBool::new(false),
        }
    }

    fn answer(&self, thread: Pid, mut wait: Wait) {
        let current = std::thread::current();
        if let Some(role) = current.name().and_then(|it| it.strip_prefix("symheap-")) {
            wait.text += &format!(" (the {role} thread)");
        }
        let answers = &mut self.waiters.lock().answers;
        answers.retain(|answer| answer.0 != thread);
        answers.push((thread, wait));
    }

    /// What this PE's threads and kernels wait for. Takes about a second at most.
    pub fn dump(&self, number: u32) -> Vec<Wait> {
        let kernels =
            self.domain.get().and_then(Weak::upgrade).filter(|it| it.device.get().is_some());
        self.waiters.lock().answers.clear();
        self.is_dumping.store(true, Relaxed);
        kernels.iter().for_each(|domain| kernels::device(domain).link.open_wait_dump(number));
        let start = Instant::now();
        std::thread::sleep(SHORTEST_DUMP[usize::from(kernels.is_some())]);
        while self.waiters.lock().silent() && start.elapsed() < LONGEST_DUMP {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.is_dumping.store(false, Relaxed);

        let mut waiters = self.waiters.lock();
        let silent = waiters.silent().then_some("in a wait whose thread does not answer");
        let mut waits: Vec<_> = waiters.answers.drain(..).map(|answer| answer.1).collect();
        waits.extend(waiters.blocked.iter().map(|it| it.what).chain(silent).map(Wait::from));
        drop(waiters);
        let mut waits = summarize(waits, MOST_THREADS);
        if waits.is_empty() {
            waits.push("outside the library".into());
        }
        waits.extend(kernels.iter().flat_map(|domain| kernels::close_wait_dump(domain, number)));
        waits
    }

    /// Asks the root broker to report and to fail the job. The caller goes on waiting, so that it
    /// is in the report, and calls this again: if the broker is silent, the PE fails by itself.
    #[cold]
    fn expire(&self, about: &dyn Fn() -> Wait) {
        let control = self.control.get().and_then(Weak::upgrade);
        let (Some(limit), Some(control)) = (self.limit, control) else { return };
        let Some((since, what)) = self.expired.get() else {
            let seconds = limit.as_secs_f64();
            let what = format!("timed out after {seconds} s (SYMHEAP_TIMEOUT) {}", about().text);
            if self.expired.set((Instant::now(), what.clone())).is_ok() {
                control.note(Up::Overdue(what), ANSWER_TIME);
            }
            return;
        };
        if since.elapsed() > VERDICT_TIME && !self.gave_up.swap(true, Relaxed) {
            let why =
                "no other PE can be asked, since a process that runs a broker does not answer";
            control.fail(&format!("{what}; {why}"));
        }
    }
}

impl WaitObserver for Tools {
    fn begin_span(&self, activity: Activity<'_>, text: &dyn Fn() -> String) -> bool {
        self.recorder.get().is_some_and(|recorder| recorder.begin(activity, text))
    }

    fn end_span(&self, activity: Activity<'_>) {
        self.recorder.get().inspect(|recorder| recorder.end(activity));
    }

    fn set_waiting(&self, is_waiting: bool) {
        let (thread, waiting) = (gettid(), &mut self.waits.waiters.lock().waiting);
        if is_waiting {
            waiting.push(thread);
        } else if let Some(index) = waiting.iter().position(|&it| it == thread) {
            waiting.swap_remove(index);
        }
    }

    fn polled(&self, waited: Duration, about: &dyn Fn() -> Wait) {
        let waits = &self.waits;
        if waits.is_dumping.load(Relaxed) && !waits.waiters.lock().has_answered(gettid()) {
            waits.answer(gettid(), about());
        }
        if waits.limit.is_some_and(|limit| waited >= limit) {
            waits.expire(about);
        }
    }

    fn set_blocked(&self, what: Option<&'static str>) {
        let (thread, blocked) = (gettid(), &mut self.waits.waiters.lock().blocked);
        blocked.retain(|blocked| blocked.thread != thread);
        blocked.extend(what.map(|what| Blocked { thread, what, ticks: 0 }));
    }

    fn proxy_turned(&self, link: &KernelLink) {
        self.waits.time_kernels(link);
    }
}

/// Counts the threads that wait alike, and keeps `most` kinds.
fn summarize(mut waits: Vec<Wait>, most: usize) -> Vec<Wait> {
    waits.sort();
    let counted = |alike: &[Wait]| match alike.len() {
        1 => alike[0].clone(),
        count => format!("{} ({count} threads)", alike[0].text).into(),
    };
    let mut kinds: Vec<_> = waits.chunk_by(Wait::eq).map(counted).collect();
    if kinds.len() > most {
        let rest = kinds.drain(most..).count();
        kinds.push(format!("in {rest} more waits").into());
    }
    kinds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_threads_make_a_short_answer() {
        let waits = ["in c", "in a", "in d", "in b", "in a"].map(Wait::from).to_vec();
        let wanted = ["in a (2 threads)", "in b", "in 2 more waits"].map(Wait::from);
        assert_eq!(summarize(waits, 2), wanted);
    }
}
