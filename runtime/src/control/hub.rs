//! The launcher's side of starting a job, and how a PE finds it.
//!
//! Each PE inherits a socket, its *door*. To join a job it hands a fresh socket in through the
//! door, so a process can be in one job after another. Nothing has a name that a stranger could
//! connect to, or that could outlive the job.

use std::collections::VecDeque;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::net::{SendFlags, Shutdown};
use symheap_cuda_device::process::inode;

use super::socket::{self, Failure, FromHub};
use super::{BootstrapInfo, Layout, relay};
use crate::tools::waits::report;
use crate::topology::placement::Starter;
use crate::{Error, ErrorKind, MAX_PES, Result, Settings};

/// Changes with the control protocol, and with the layout of what PEs share.
const PROTOCOL: u64 = 3;
const VARIABLE: &str = "SYMHEAP_JOB";
/// Begins the reason for a failure that is the launcher's own.
pub const BY_LAUNCHER: &str = "was failed by its launcher";

/// What one PE's process must inherit.
pub struct Door {
    /// To be left open across `exec`, under the same number.
    pub socket: OwnedFd,
    /// An environment variable and its value.
    pub variable: (&'static str, String),
}

/// Serves the control channels of the jobs that some processes form, from threads that end when
/// the processes have.
pub struct Hub {
    latest: Arc<Mutex<Verdict>>,
    doors: Vec<Weak<OwnedFd>>,
    porch: Arc<Porch>,
}

/// What a report of the PEs' waits needs.
struct Porch {
    /// An event counter. Each running job's relay holds a reference.
    bell: Arc<OwnedFd>,
    /// What each PE is doing while no job runs.
    doings: Mutex<Vec<&'static str>>,
    /// Set if some job's trace could not be written.
    lost_trace: Arc<std::sync::OnceLock<()>>,
}

const BEFORE_INIT: &str = "outside the library, before init";
const AFTER_A_JOB: &str = "outside the library, after a job";

impl Porch {
    fn print(&self, cause: Option<(usize, &str)>) {
        let doings = self.doings.lock().clone();
        let answers: Vec<_> = doings.into_iter().map(|it| Some(vec![it.into()])).collect();
        report::print(cause, &answers);
    }
}

/// What first ended one job early. Each job has its own, for PEs may go on from a failed one.
type Verdict = Arc<std::sync::OnceLock<Failure>>;

impl Hub {
    /// Starts to serve `size` PEs that share `cores` cores, and have these settings.
    pub fn start(size: usize, cores: usize, settings: &Settings) -> Result<(Self, Vec<Door>)> {
        super::check_size(size)?;
        let (mut ours, mut doors) = (Vec::new(), Vec::new());
        for rank in 0..size {
            let (inside, socket) = socket::pair()?;
            let inode = inode(socket.as_raw_fd()).unwrap_or_default();
            let value = format!("{PROTOCOL}:{}:{inode}:{rank}:{size}:{cores}", socket.as_raw_fd());
            ours.push(Some(Arc::new(inside)));
            doors.push(Door { socket, variable: (VARIABLE, value) });
        }
        let latest = Arc::<Mutex<Verdict>>::default();
        let (record, inner_doors) =
            (latest.clone(), ours.iter().flatten().map(Arc::downgrade).collect());
        let bell = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
            .map_err(|errno| Error::system("open an event counter", errno))?;
        let porch = Arc::new(Porch {
            bell: bell.into(),
            doings: vec![BEFORE_INIT; size].into(),
            lost_trace: Arc::default(),
        });
        let (limit, shared) = (settings.start_limit(), porch.clone());
        crate::spawn("hub", move || admit(ours, limit, &shared, &record))?;
        Ok((Self { latest, doors: inner_doors, porch }, doors))
    }

    /// Has what each PE waits for printed on standard error, within seconds. The job goes on.
    pub fn report_waits(&self) {
        if Arc::strong_count(&self.porch.bell) == 1 {
            self.porch.print(None);
        } else {
            let _ = rustix::io::write(&self.porch.bell, &1u64.to_ne_bytes());
        }
    }

    /// Closes the door of a PE whose process has ended, for what it started may hold that open.
    pub fn close_door(&self, rank: usize) {
        if let Some(door) = self.doors[rank].upgrade() {
            let _ = rustix::net::shutdown(&door, Shutdown::Read);
        }
    }

    /// Whether the last job has ended and every door has closed, so that no failure is still to come.
    pub fn is_finished(&self) -> bool {
        // Each of the hub's threads holds a reference.
        Arc::strong_count(&self.latest) == 1 && Arc::strong_count(&self.latest.lock()) == 1
    }

    /// Whether some job's trace could not be written. Its writer has said why.
    pub fn has_lost_a_trace(&self) -> bool {
        self.porch.lost_trace.get().is_some()
    }

    /// What first ended the last job early. It is set before any other PE learns of it.
    pub fn first_failure(&self) -> Option<Failure> {
        self.latest.lock().get().cloned()
    }
}

/// Starts a job whenever every PE has handed in a socket.
fn admit(
    mut doors: Vec<Option<Arc<OwnedFd>>>,
    (patience, variable): (Duration, &str),
    porch: &Porch,
    latest: &Mutex<Verdict>,
) {
    let mut waiting: Vec<VecDeque<OwnedFd>> = doors.iter().map(|_| VecDeque::new()).collect();
    let (mut obstacle, mut deadline) = (None, None);
    while doors.iter().any(Option::is_some) {
        if let Some(rank) = next_knock(&doors, deadline) {
            match doors[rank].as_ref().map(|door| socket::receive::<u8>(door.as_fd())) {
                Some(Ok(Some((_, Some(seat))))) => {
                    porch.doings.lock()[rank] = "in init";
                    waiting[rank].push_back(seat);
                }
                Some(Err(errno)) => {
                    let cause = Error::system("admit it", errno);
                    let failure = Failure::new(rank, format!("{BY_LAUNCHER}: {cause}"));
                    let _ = latest.lock().set(obstacle.get_or_insert(failure).clone());
                    doors[rank] = None;
                }
                _ => {
                    doors[rank] = None;
                    porch.doings.lock()[rank] = "ended";
                    obstacle.get_or_insert(Failure::new(rank, "ended before the job had started"));
                }
            }
        } else if let Some(late) = waiting.iter().position(VecDeque::is_empty) {
            let what = format!("did not start within {patience:?} ({variable})");
            porch.print(Some((late, &what)));
            let timed_out = variable == "SYMHEAP_TIMEOUT";
            obstacle.get_or_insert(Failure { timed_out, ..Failure::new(late, what) });
        }
        if waiting.iter().all(|seats| !seats.is_empty()) {
            deadline = None;
            let seats = waiting.iter_mut().filter_map(VecDeque::pop_front).collect();
            let (record, bell) = (Verdict::default(), porch.bell.clone());
            porch.doings.lock().fill(AFTER_A_JOB);
            *latest.lock() = record.clone();
            let lost_trace = porch.lost_trace.clone();
            // `record` outlasts the relay, and so the hub is not finished before its trace is.
            let serve = move || {
                if !relay::serve(seats, Some(bell), |it| drop(record.set(it.clone()))) {
                    let _ = lost_trace.set(());
                }
            };
            // If no thread starts, the seats close, and each PE reports that.
            if let Err(cause) = crate::spawn("relay", serve) {
                let what = format!("{BY_LAUNCHER}: {cause}");
                let _ = latest.lock().set(Failure::new(0, what));
            }
        } else if let Some(failure) = &obstacle {
            let notice = socket::encode(&FromHub::Failed(failure.clone()));
            for seat in waiting.iter_mut().flat_map(std::mem::take) {
                let _ = latest.lock().set(failure.clone());
                let _ = socket::send(seat.as_fd(), &notice, None, SendFlags::DONTWAIT);
            }
        }
        let someone_waits = waiting.iter().any(|seats| !seats.is_empty());
        deadline = someone_waits.then(|| deadline.unwrap_or_else(|| Instant::now() + patience));
    }
}

/// Waits for a door with something to read, until the deadline.
fn next_knock(doors: &[Option<Arc<OwnedFd>>], deadline: Option<Instant>) -> Option<usize> {
    let open = doors.iter().enumerate().filter_map(|(rank, door)| Some((rank, door.as_ref()?)));
    let (ranks, mut fds): (Vec<_>, Vec<_>) =
        open.map(|(rank, door)| (rank, PollFd::new(door, PollFlags::IN))).unzip();
    loop {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let _ = poll(&mut fds, left.and_then(|left| Timespec::try_from(left).ok()).as_ref());
        if let Some(ready) = fds.iter().position(|fd| !fd.revents().is_empty()) {
            return Some(ranks[ready]);
        }
        if left.is_some_and(|left| left.is_zero()) {
            return None;
        }
    }
}

/// Joins the next job of the launcher that started this process, if one did.
pub(crate) fn knock() -> Result<Option<BootstrapInfo>> {
    let Some(value) = std::env::var_os(VARIABLE) else { return Ok(None) };
    let refuse = |why: &str| Error::new(ErrorKind::Setting, format!("{VARIABLE}={value:?} {why}"));
    let numbers: Option<Vec<u64>> =
        value.to_string_lossy().split(':').map(|n| n.parse().ok()).collect();
    let (fd, door_inode, rank, size, cores) = match numbers.as_deref() {
        Some(&[PROTOCOL, fd, inode, rank, size, cores])
            if rank < size && size <= MAX_PES as u64 =>
        {
            (fd as RawFd, inode, rank, size, cores)
        }
        _ => return Err(refuse("was not set by this version of `symheap run`")),
    };
    if inode(fd) != Some(door_inode) {
        return Err(refuse(
            "names a descriptor that this process did not inherit: a wrapper must leave it open, \
             and a PE's child must unset the variable to run alone",
        ));
    }
    // SAFETY: the descriptor is the inherited door, which nothing in this process closes.
    let door = unsafe { BorrowedFd::borrow_raw(fd) };
    let (ours, theirs) = socket::pair()?;
    fcntl_setfd(door, FdFlags::CLOEXEC)
        .and_then(|()| socket::send(door, &[0], Some(theirs.as_fd()), SendFlags::empty()))
        .map_err(|errno| Error::system("reach the launcher", errno))?;
    let seat =
        BootstrapInfo::new(ours, rank as usize, Layout::one_host(size as usize), size > cores);
    Ok(Some(BootstrapInfo { starter: Starter::SymheapRun, ..seat }))
}
