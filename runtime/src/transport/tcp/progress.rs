//! Who serves peers: a thread that waits anyway if there is one, else the progress thread.
//!
//! Waking a thread costs as much as the network does. So a thread that has polled lately holds a
//! *lease*: the progress thread then ignores the sockets, and only looks in at each tick.

use std::os::fd::OwnedFd;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};

use super::TcpShared;
use crate::base::health::Helper;
use crate::{Error, Result};

/// How long queued operations, or peers whose server has stopped waiting, go unattended.
pub const TICK: Duration = Duration::from_millis(1);
const LEASE: Duration = Duration::from_micros(100);
/// How often time limits are looked at, while there are any.
const DEADLINE_TICK: Duration = Duration::from_millis(100);
/// A device cannot wake the thread, which polls it this long before it starts to nap.
const STAY_AWAKE: Duration = Duration::from_micros(200);

/// How other threads steer the progress thread. What guards no data is relaxed.
pub struct Wakeup {
    alarm: OwnedFd,
    /// It will look at everything again within a tick.
    pub ticking: AtomicBool,
    /// Peers are using the device, so no lease is given.
    device_in_demand: AtomicBool,
    /// Nanoseconds after `start`.
    lease_ends: AtomicU64,
    start: Instant,
    stopping: AtomicBool,
}

impl Wakeup {
    pub fn new() -> Result<Self> {
        Ok(Self {
            alarm: eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)
                .map_err(|errno| Error::system("make an eventfd", errno))?,
            ticking: AtomicBool::new(false),
            device_in_demand: AtomicBool::new(false),
            lease_ends: AtomicU64::new(0),
            start: Instant::now(),
            stopping: AtomicBool::new(false),
        })
    }

    /// Call it after leaving work for the progress thread. SeqCst: that thread clears `ticking`
    /// and then looks for work, so one of the two sees the other.
    #[inline]
    pub fn wake(&self) {
        if !self.ticking.load(SeqCst) && !self.ticking.swap(true, SeqCst) {
            self.ring();
        }
    }

    pub fn stop(&self) {
        self.stopping.store(true, Relaxed);
        self.ring();
    }

    #[cold]
    fn ring(&self) {
        // A full counter wakes the thread all the same.
        let _ = rustix::io::write(&self.alarm, &1u64.to_ne_bytes());
    }

    fn is_leased(&self) -> bool {
        !self.device_in_demand.load(Relaxed)
            && (self.start.elapsed().as_nanos() as u64) < self.lease_ends.load(Relaxed)
    }

    fn sleep(&self, sockets: Option<&OwnedFd>, limit: Option<Duration>) {
        let mut fds =
            [&self.alarm, sockets.unwrap_or(&self.alarm)].map(|fd| PollFd::new(fd, PollFlags::IN));
        let _ = poll(&mut fds, limit.and_then(|limit| Timespec::try_from(limit).ok()).as_ref());
        if !fds[0].revents().is_empty() {
            let _ = rustix::io::read(&self.alarm, &mut [0; 8]);
        }
    }
}

impl Helper for TcpShared {
    fn help(&self) -> bool {
        // Whoever changes the list may be waiting for the progress thread, which may be in here.
        for traffic in self.workers.try_read().iter().flat_map(|workers| workers.iter()) {
            if let Err(error) = traffic.send_own() {
                self.host.fail(error);
            }
        }
        let wakeup = &self.wakeup;
        if wakeup.device_in_demand.load(Relaxed) {
            return false;
        }
        let Some(outcome) = self.server.try_lock().map(|mut server| server.poll(self)) else {
            return false;
        };
        wakeup.lease_ends.store((wakeup.start.elapsed() + LEASE).as_nanos() as u64, Relaxed);
        if outcome.wanted_device {
            wakeup.device_in_demand.store(true, Relaxed);
            wakeup.ring();
        }
        wakeup.wake();
        outcome.happened
    }
}

/// The progress thread's life.
pub fn run(shared: &TcpShared) {
    let wakeup = &shared.wakeup;
    let mut adopted = false;
    let mut adopt = || {
        // Acquire: pairs with the store in `register`, which follows the device's opening.
        if !adopted && shared.has_pool.load(Acquire) {
            adopted = true;
            shared.host.adopt_thread()?;
        }
        Ok(())
    };
    let (mut last_tick, mut last_work, mut last_device) = (wakeup.start, wakeup.start, None);
    while !wakeup.stopping.load(Relaxed) {
        let leased = wakeup.is_leased();
        let mut outcome = super::server::StepOutcome::default();
        if !leased {
            let mut server = shared.server.lock();
            if let Err(error) = adopt() {
                shared.host.fail(error);
            }
            outcome = server.step(shared, true);
        }
        let now = Instant::now();
        if outcome.happened {
            last_work = now;
        }
        if outcome.wanted_device {
            last_device = Some(now);
        }
        let device_in_demand = last_device.is_some_and(|then| now - then < TICK);
        if !leased {
            wakeup.device_in_demand.store(device_in_demand, Relaxed);
        }
        let workers = shared.workers.read();
        if now - last_tick >= TICK {
            last_tick = now;
            for traffic in workers.iter().filter(|traffic| traffic.is_due()) {
                if let Err(error) = traffic.tick() {
                    shared.host.fail(error);
                }
            }
        }
        let due = workers.iter().any(|traffic| traffic.is_due());
        drop(workers);

        let sockets = (!leased).then_some(&shared.epoll);
        let idle = now - last_work;
        if outcome.unfinished && idle < STAY_AWAKE {
            if !outcome.happened {
                std::thread::yield_now();
            }
        } else if outcome.unfinished {
            wakeup.sleep(sockets, Some((idle / 16).min(TICK)));
        } else if leased || due || device_in_demand {
            wakeup.ticking.store(true, SeqCst);
            wakeup.sleep(sockets, Some(TICK.saturating_sub(now - last_tick)));
        } else if !wakeup.ticking.swap(false, SeqCst) {
            wakeup.sleep(sockets, outcome.has_deadline.then_some(DEADLINE_TICK));
        }
    }
}
