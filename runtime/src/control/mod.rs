//! The control channel: set-up exchanges, descriptors, handshakes and news of failure.
//!
//! Each PE has one socket to its host's relay, which runs in `symheap run` or else in one of the
//! host's PEs. A PE's death shows as that socket's closing.

pub mod hub;
mod layout;
pub(crate) mod link;
pub(crate) mod notes;
pub(crate) mod relay;
pub(crate) mod socket;

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard, RwLock};
use rustix::net::{SendFlags, Shutdown};
use serde::Serialize;
use serde::de::DeserializeOwned;
use symheap_cuda_device::process::reserve_standard_descriptors;

use crate::base::error::{Sent, invalid};
use crate::base::health::Health;
use crate::net::Secret;
use crate::tools::waits::{Wait, Watchdog};
use crate::topology::placement::Starter;
use crate::transport::Transport;
use crate::{Error, MAX_PES, Result};
pub(crate) use layout::Layout;
use socket::{Failure, FromHub, LONGEST_REASON, ToHub};

/// After the job's failure, how long a C program has to meet it in a call, which the message names.
const LAST_CALL: Duration = Duration::from_secs(1);

/// A place in a job, not yet taken.
pub(crate) struct BootstrapInfo {
    pub socket: OwnedFd,
    pub rank: usize,
    pub size: usize,
    pub layout: Layout,
    pub crowded: bool,
    pub starter: Starter,
    /// Unless the PEs are to make one.
    pub secret: Option<Secret>,
    /// The PE in whose process the relay runs, and for that PE, the relay.
    pub relay_owner: Option<usize>,
    pub relay: Option<JoinHandle<()>>,
}

impl BootstrapInfo {
    pub fn new(socket: OwnedFd, rank: usize, layout: Layout, crowded: bool) -> Self {
        let size = layout.size();
        Self {
            socket,
            rank,
            size,
            layout,
            crowded,
            starter: Starter::Other,
            secret: None,
            relay_owner: None,
            relay: None,
        }
    }

    pub fn in_framework(self) -> Self {
        Self { starter: Starter::Framework, ..self }
    }

    /// The places of a job inside this process. Its relay ends when all are given up.
    pub fn in_process(size: usize) -> Result<Vec<Self>> {
        check_size(size)?;
        reserve_standard_descriptors();
        let pairs = (0..size).map(|_| socket::pair()).collect::<Result<Vec<_>>>()?;
        let (ours, relays): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        crate::spawn("relay", move || relay::serve(relays, None, |_| ()))?;
        let crowded = size > std::thread::available_parallelism().map_or(1, usize::from);
        Ok(ours
            .into_iter()
            .enumerate()
            .map(|(rank, socket)| Self::new(socket, rank, Layout::one_host(size), crowded))
            .collect())
    }
}

pub(crate) fn check_size(size: usize) -> Result<()> {
    if (1..=MAX_PES).contains(&size) {
        return Ok(());
    }
    Err(invalid(format!("a job has 1 to {MAX_PES} PEs, not {size}")))
}

type Part = (Vec<u8>, Option<OwnedFd>);

/// What a PE's exchanges are part of, for reports.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    Init,
    Running,
    Finalize,
}

/// One PE's end of the channel.
pub(crate) struct Control {
    socket: OwnedFd,
    pub rank: usize,
    pub layout: Layout,
    secret: Option<Secret>,
    relay_owner: Option<usize>,
    pub health: Arc<Health>,
    /// For each PE, its parts of exchanges that this one has not finished.
    parts: Mutex<Vec<VecDeque<Part>>>,
    changed: Condvar,
    transport: RwLock<Option<Arc<dyn Transport>>>,
    /// Ends the process when a peer asks for that, whatever its threads are doing.
    pub on_exit: OnceLock<fn(i32) -> !>,
    /// Addresses that a failure clears, so that operations on mapped peers come to notice it.
    pub fast_paths: OnceLock<Vec<Arc<[AtomicU64]>>>,
    /// Set before this PE does what closes the channel.
    closing: OnceLock<()>,
    stage: Mutex<Stage>,
}

/// Listens to the channel. Dropping it leaves the job, as a failure unless [`Control::leave`] came first.
pub(crate) struct Listener {
    control: Arc<Control>,
    thread: Option<JoinHandle<()>>,
    relay: Option<JoinHandle<()>>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.control.closing.set(());
        self.control.wake();
        let _ = rustix::net::shutdown(&self.control.socket, Shutdown::Both);
        let _ = self.thread.take().map(JoinHandle::join);
        // Others may still need the relay, which would end with this process.
        let _ = self.relay.take().map(JoinHandle::join);
        self.control.transport.write().take();
    }
}

impl Control {
    pub fn open(seat: BootstrapInfo) -> Result<(Arc<Self>, Listener)> {
        crate::net::forks::withhold(&seat.socket);
        let control = Arc::new(Self {
            socket: seat.socket,
            rank: seat.rank,
            layout: seat.layout,
            secret: seat.secret,
            relay_owner: seat.relay_owner,
            health: Arc::new(Health::new(seat.crowded)),
            parts: Mutex::new((0..seat.size).map(|_| VecDeque::new()).collect()),
            changed: Condvar::new(),
            transport: RwLock::new(None),
            on_exit: OnceLock::new(),
            fast_paths: OnceLock::new(),
            closing: OnceLock::new(),
            stage: Mutex::new(Stage::Init),
        });
        let listening = control.clone();
        let thread = Some(crate::spawn("control", move || listening.listen())?);
        Ok((control.clone(), Listener { control, thread, relay: seat.relay }))
    }

    /// Hands peers' messages to `transport` from now on.
    pub fn deliver_to(&self, transport: Arc<dyn Transport>) {
        *self.transport.write() = Some(transport);
    }

    pub fn send(&self, to: usize, bytes: &[u8]) -> Result<()> {
        self.tell(&ToHub::Message { to, bytes: bytes.to_vec() }, None)
    }

    /// Fails the job in this PE's name, unless it has failed already; `what` continues "PE 3 …".
    /// Returns the first failure.
    pub fn fail(&self, what: &str) -> Error {
        self.blame(self.rank, what)
    }

    /// As [`fail`](Self::fail), in the name of `pe`.
    pub fn blame(&self, pe: usize, what: &str) -> Error {
        self.announce(Failure::new(pe, shortened(what, LONGEST_REASON)))
    }

    /// Ends the job on purpose, and asks every other PE to exit with `status`.
    pub fn exit(&self, status: i32) {
        let what = format!("ended it with status {status}");
        self.announce(Failure { exit_status: Some(status), ..Failure::new(self.rank, what) });
    }

    fn announce(&self, failure: Failure) -> Error {
        if let Err(forked) = self.health.check_process() {
            return forked;
        }
        if self.health.check().is_ok() {
            self.health.trace.get().inspect(|recorder| recorder.send_the_rest(self));
            let told = self.tell(&ToHub::Fail(failure.clone()), None).is_ok();
            let unheard = |_: &mut _| self.health.check().is_ok();
            if told && failure.pe != self.rank {
                // That PE may only have ended on news that is still to come. The relay knows.
                self.changed.wait_while(&mut self.parts.lock(), unheard);
            } else if self.relay_owner == Some(self.rank) {
                // The process may be about to end. Its relay tells it last, when all others know.
                let deadline = Instant::now() + 2 * relay::NOTICE_TIME;
                self.changed.wait_while_until(&mut self.parts.lock(), unheard, deadline);
            }
        }
        self.record(&failure)
    }

    /// Collective. The job's secret. If start-up made none, the channel never leaves this host, and
    /// PE 0 sends one through it.
    pub fn secret(&self) -> Result<Secret> {
        match &self.secret {
            Some(secret) => Ok(secret.clone()),
            None => Ok(self.agree(Secret::random())?.swap_remove(0)),
        }
    }

    pub fn begin(&self, stage: Stage) {
        *self.stage.lock() = stage;
    }

    fn about_exchange(&self) -> Wait {
        match *self.stage.lock() {
            Stage::Init => "in init".into(),
            Stage::Running => "in a set-up exchange, to open the device or to grow a heap".into(),
            Stage::Finalize => "in the last exchange of finalize".into(),
        }
    }

    pub fn leave(&self) {
        let _ = self.closing.set(());
        let _ = self.tell(&ToHub::Leave, None);
    }

    /// Gives every PE each one's `outcome`. If any is an error, all get the lowest PE's.
    pub fn agree<T: Serialize + DeserializeOwned>(&self, outcome: Result<T>) -> Result<Vec<T>> {
        let parts = self.agree_with_fd(outcome.map(|value| (value, None)))?;
        Ok(parts.into_iter().map(|(value, _)| value).collect())
    }

    /// As [`agree`](Self::agree), and each PE may pass a descriptor to those of its host.
    pub fn agree_with_fd<T: Serialize + DeserializeOwned>(
        &self,
        outcome: Result<(T, Option<BorrowedFd<'_>>)>,
    ) -> Result<Vec<(T, Option<OwnedFd>)>> {
        let (part, fd) = match outcome {
            Ok((value, fd)) => (Ok(value), fd),
            Err(error) => {
                let mut sent = Sent::of(&error);
                sent.message = shortened(&sent.message, LONGEST_REASON);
                (Err(sent), None)
            }
        };
        self.tell(&ToHub::Part(socket::encode(&part)), fd)
            .map_err(|error| self.fail(&format!("failed: {error}")))?;
        let (mut watchdog, mut parts) = (None, self.parts.lock());
        while parts.iter().any(VecDeque::is_empty) {
            self.health.check()?;
            if self.changed.wait_for(&mut parts, Duration::from_millis(10)).timed_out() {
                let about = || self.about_exchange();
                MutexGuard::unlocked(&mut parts, || {
                    watchdog
                        .get_or_insert_with(|| Watchdog::new(&self.health, &about))
                        .attend(&about)
                });
            }
        }
        let round: Vec<Part> = parts.iter_mut().filter_map(VecDeque::pop_front).collect();
        drop(parts);
        let decode = |(pe, (bytes, fd)): (usize, Part)| match postcard::from_bytes::<Result<T, Sent>>(
            &bytes,
        ) {
            Ok(Ok(value)) => Ok((value, fd)),
            Ok(Err(sent)) => Err(sent.on_pe(pe)),
            Err(_) => Err(self.fail(&format!("is not at the same step of set-up as PE {pe}"))),
        };
        round.into_iter().enumerate().map(decode).collect()
    }

    fn tell(&self, message: &ToHub, fd: Option<BorrowedFd<'_>>) -> Result<()> {
        let bytes = socket::encode(message);
        let about = || "in a wait for room in the control channel".into();
        self.health.wait_until(about, || {
            match socket::send(self.socket.as_fd(), &bytes, fd, SendFlags::empty()) {
                Ok(()) => Ok(true),
                // With the relay gone, the listener is about to learn why.
                Err(
                    rustix::io::Errno::TOOMANYREFS
                    | rustix::io::Errno::PIPE
                    | rustix::io::Errno::CONNRESET,
                ) => Ok(false),
                Err(errno) => Err(Error::system("write to the control channel", errno)),
            }
        })
    }

    fn record(&self, failure: &Failure) -> Error {
        let first = self
            .health
            .fail(Error::job_failed(failure.pe, &failure.what).exiting(failure.exit_status));
        // Relaxed: a thread that still sees an address only notices an operation later.
        let addresses = self.fast_paths.get().into_iter().flatten().flat_map(|table| table.iter());
        addresses.for_each(|address| address.store(0, Relaxed));
        self.wake();
        first
    }

    fn wake(&self) {
        // Under the lock, so that no waiter can miss it between its check and its sleep.
        let _parts = self.parts.lock();
        self.changed.notify_all();
    }

    /// Ends a C program that makes no call after `failure`: it may be spinning on a variable.
    fn end_if_unheeded(&self, failure: &Error) {
        let Some(exit) = self.on_exit.get() else { return };
        let is_open = |_: &mut _| self.closing.get().is_none();
        if self.changed.wait_while_for(&mut self.parts.lock(), is_open, LAST_CALL).timed_out() {
            symheap_cuda_device::note!("PE {}: {failure}", self.rank);
            exit(crate::base::error::exit_status(failure).unwrap_or(1));
        }
    }

    fn listen(&self) {
        loop {
            match socket::receive(self.socket.as_fd()) {
                Ok(Some((FromHub::Part { from, bytes }, fd))) => {
                    let mut parts = self.parts.lock();
                    parts[from].push_back((bytes, fd));
                    if parts.iter().all(|queue| !queue.is_empty()) {
                        self.changed.notify_all();
                    }
                }
                Ok(Some((FromHub::Message { from, bytes }, _))) => {
                    if let Some(transport) = &*self.transport.read() {
                        transport.deliver(from, &bytes);
                    }
                }
                Ok(Some((FromHub::Note(note), _))) => self.heed(note),
                Ok(Some((FromHub::Failed(failure), _))) => {
                    let first = self.record(&failure);
                    match (failure.exit_status, self.on_exit.get()) {
                        (Some(status), Some(exit)) if failure.pe != self.rank => exit(status),
                        (Some(_), _) => {}
                        (None, _) => self.end_if_unheeded(&first),
                    }
                }
                Ok(None) => {
                    let was_sound = self.health.check().is_ok();
                    let first = self.record(&match self.relay_owner {
                        Some(owner) => Failure::new(owner, relay::DESERTED),
                        None => Failure::new(self.rank, "has lost its launcher"),
                    });
                    // Under a wrapper script, nothing else would end a PE that only computes.
                    let orphaned = self.relay_owner.is_none() && self.closing.get().is_none();
                    if let Some(exit) = self.on_exit.get().filter(|_| orphaned) {
                        exit(1);
                    } else if was_sound {
                        self.end_if_unheeded(&first);
                    }
                    return;
                }
                Err(errno) => {
                    let cause = Error::system("read the control channel", errno);
                    let failure = Failure::new(self.rank, format!("failed: {cause}"));
                    // Not `fail`, which may wait for this very thread.
                    let _ = self.tell(&ToHub::Fail(failure.clone()), None);
                    return self.end_if_unheeded(&self.record(&failure));
                }
            }
        }
    }
}

pub(crate) fn shortened(text: &str, bytes: usize) -> String {
    text.char_indices().take_while(|(at, _)| *at < bytes).map(|(_, c)| c).collect()
}
