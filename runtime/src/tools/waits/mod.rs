//! A PE's long waits: their time limit, and what they say when the job asks.
//!
//! Nothing is described in advance. A thread whose wait has become slow signs in, and between its
//! naps it looks for a *roll call*, which it answers itself.

mod kernels;
pub(crate) mod report;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::thread::{Pid, gettid};

use crate::base::health::Health;
pub(crate) use crate::base::wait::{Wait, pe_list, word_wait};
use crate::control::Control;
use crate::segment::Space;
use crate::tools::notes::Up;
use crate::tools::trace::{Category, Span};
pub(crate) use kernels::KernelWatch;

/// A shorter wait is neither reported nor timed.
pub(crate) const SLOW: Duration = crate::base::settings::SHORTEST_TIMEOUT;
/// A roll call lasts at least this long, for loops of tests; and longer for kernels, which may
/// have to wait for their turn on the device.
const SHORTEST_CALL: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(200)];
const LONGEST_CALL: Duration = Duration::from_secs(1);
/// How long the root relay waits for the PEs' answers.
pub(crate) const ANSWER_TIME: Duration = Duration::from_secs(2);
/// How long a PE that has timed out waits for the root relay to fail the job.
const VERDICT_TIME: Duration = Duration::from_secs(5);
/// Threads in an answer, and that can sign in without an allocation.
const MOST_THREADS: usize = 32;

/// Leaves out the time for which the process was stopped.
struct Stopwatch {
    last: Instant,
    total: Duration,
}

impl Stopwatch {
    fn start() -> Self {
        Self { last: Instant::now(), total: Duration::ZERO }
    }

    fn read(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.last, Instant::now());
        self.total += (self.last - before).min(Duration::from_secs(1));
        self.total
    }
}

/// A wait inside a call that cannot be polled.
struct Blocked {
    thread: Pid,
    what: &'static str,
    ticks: u64,
}

#[derive(Default)]
struct Board {
    /// A thread is here once for each of its nested waits.
    waiting: Vec<Pid>,
    blocked: Vec<Blocked>,
    answers: Vec<(Pid, Wait)>,
}

impl Board {
    fn has_answered(&self, thread: Pid) -> bool {
        self.answers.iter().any(|answer| answer.0 == thread)
    }

    fn silent(&self) -> bool {
        self.waiting.iter().any(|&thread| !self.has_answered(thread))
    }
}

pub(crate) struct Waits {
    limit: OnceLock<(Duration, Weak<Control>)>,
    /// The open roll call's number, or 0. Relaxed: the answers are under `board`'s lock.
    roll_call: AtomicU32,
    board: Mutex<Board>,
    /// While the proxy runs.
    kernels: Mutex<Option<Arc<Space>>>,
    /// The first wait that ran out of time.
    expired: OnceLock<(Instant, String)>,
    gave_up: AtomicBool,
}

impl Waits {
    pub fn new() -> Self {
        let board = Board { waiting: Vec::with_capacity(MOST_THREADS), ..Board::default() };
        Self {
            limit: OnceLock::new(),
            roll_call: AtomicU32::new(0),
            board: Mutex::new(board),
            kernels: Mutex::new(None),
            expired: OnceLock::new(),
            gave_up: AtomicBool::new(false),
        }
    }

    /// From now on a wait longer than `limit` fails the job, through `control`.
    pub fn bound(&self, limit: Duration, control: &Arc<Control>) {
        self.limit.get_or_init(|| (limit, Arc::downgrade(control)));
    }

    fn limit(&self) -> Option<Duration> {
        self.limit.get().map(|limit| limit.0)
    }

    /// Whether a roll call is open.
    #[inline(always)]
    pub fn are_asked(&self) -> bool {
        self.roll_call.load(Relaxed) != 0
    }

    /// Answers the open roll call for a thread that polls in a loop of its own.
    #[cold]
    pub fn mention(&self, about: &dyn Fn() -> Wait) {
        let thread = gettid();
        if !self.board.lock().has_answered(thread) {
            self.answer(thread, about());
        }
    }

    fn answer(&self, thread: Pid, mut wait: Wait) {
        if let Some(role) = std::thread::current().name().and_then(|it| it.strip_prefix("symheap-"))
        {
            wait.text += &format!(" (the {role} thread)");
        }
        let answers = &mut self.board.lock().answers;
        answers.retain(|answer| answer.0 != thread);
        answers.push((thread, wait));
    }

    /// Runs `call`, which blocks until kernels have ended. The proxy keeps its time.
    pub fn blocked<T>(&self, what: &'static str, call: impl FnOnce() -> T) -> T {
        let thread = gettid();
        self.board.lock().blocked.push(Blocked { thread, what, ticks: 0 });
        let outcome = call();
        self.board.lock().blocked.retain(|blocked| blocked.thread != thread);
        outcome
    }

    /// What this PE's threads and kernels wait for. Takes about a second at most.
    pub fn call_the_roll(&self, number: u32) -> Vec<Wait> {
        let kernels = self.kernels.lock();
        self.board.lock().answers.clear();
        self.roll_call.store(number, Relaxed);
        kernels.iter().for_each(|space| kernels::open_roll_call(space, number));
        let start = Instant::now();
        std::thread::sleep(SHORTEST_CALL[usize::from(kernels.is_some())]);
        while self.board.lock().silent() && start.elapsed() < LONGEST_CALL {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.roll_call.store(0, Relaxed);

        let mut board = self.board.lock();
        let silent = board.silent().then_some("in a wait whose thread does not answer");
        let mut waits: Vec<_> = board.answers.drain(..).map(|answer| answer.1).collect();
        waits.extend(board.blocked.iter().map(|it| it.what).chain(silent).map(Wait::from));
        drop(board);
        let mut waits = crate::base::wait::summarize(waits, MOST_THREADS);
        if waits.is_empty() {
            waits.push("outside the library".into());
        }
        waits.extend(kernels.iter().flat_map(|space| kernels::close_roll_call(space, number)));
        waits
    }

    /// Asks the root relay to report and to fail the job. The caller goes on waiting, so that it
    /// is in the report, and calls this again: if the relay is silent, the PE fails by itself.
    #[cold]
    fn expire(&self, about: &dyn Fn() -> Wait) {
        let Some((limit, control)) = self.limit.get() else { return };
        let Some(control) = control.upgrade() else { return };
        let Some((since, what)) = self.expired.get() else {
            let seconds = limit.as_secs_f64();
            let what = format!("timed out after {seconds} s (SYMHEAP_TIMEOUT) {}", about().text);
            if self.expired.set((Instant::now(), what.clone())).is_ok() {
                control.note(Up::Overdue(what), ANSWER_TIME);
            }
            return;
        };
        if since.elapsed() > VERDICT_TIME && !self.gave_up.swap(true, Relaxed) {
            let why = "no other PE can be asked, since a process that relays does not answer";
            control.fail(&format!("{what}; {why}"));
        }
    }
}

/// A wait that has stopped spinning.
pub(crate) struct Watchdog<'a> {
    waits: &'a Waits,
    _span: Option<Span<'a>>,
    stopwatch: Stopwatch,
    /// Set once it has signed in.
    thread: Option<Pid>,
    answered: u32,
}

impl<'a> Watchdog<'a> {
    #[cold]
    pub fn new(health: &'a Health, about: &dyn Fn() -> Wait) -> Self {
        let span = health.trace.get().and_then(|it| it.span(Category::Wait, &|| about().text));
        Self {
            waits: &health.waits,
            _span: span,
            stopwatch: Stopwatch::start(),
            thread: None,
            answered: 0,
        }
    }

    /// For each turn of the wait. No lock of the control channel is held.
    #[cold]
    pub fn attend(&mut self, about: &dyn Fn() -> Wait) {
        let (waits, waited) = (self.waits, self.stopwatch.read());
        if waited < SLOW {
            return;
        }
        let thread = *self.thread.get_or_insert_with(|| {
            let thread = gettid();
            waits.board.lock().waiting.push(thread);
            thread
        });
        let number = waits.roll_call.load(Relaxed);
        if number != 0 && std::mem::replace(&mut self.answered, number) != number {
            waits.answer(thread, about());
        }
        if waits.limit().is_some_and(|limit| waited >= limit) {
            waits.expire(about);
        }
    }
}

impl Drop for Watchdog<'_> {
    #[cold]
    fn drop(&mut self) {
        let Some(thread) = self.thread else { return };
        let waiting = &mut self.waits.board.lock().waiting;
        if let Some(index) = waiting.iter().position(|&it| it == thread) {
            waiting.swap_remove(index);
        }
    }
}
