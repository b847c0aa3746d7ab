//! Who serves peers: a thread that waits anyway if there is one, else the progress thread.
//!
//! Waking a thread costs as much as the network does. So a thread that has polled lately holds a
//! *lease*: the progress thread then ignores the sockets, and only looks in at each tick.

use std::os::fd::OwnedFd;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use rustix::event::{EventfdFlags, PollFd, PollFlags, Timespec, eventfd, poll};

use super::Shared;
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
pub struct Pulse {
    alarm: OwnedFd,
    /// It will look at everything again within a tick.
    ticking: AtomicBool,
    /// Peers are using the device, so no lease is given.
    device_in_demand: AtomicBool,
    /// Nanoseconds after `start`.
    lease_ends: AtomicU64,
    start: Instant,
    stopping: AtomicBool,
}

impl Pulse {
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
    pub fn rouse(&self) {
        if !self.ticking.load(SeqCst) && !self.ticking.swap(true, SeqCst) {
            self.ring();
        }
    }

    #[cfg(test)]
    pub fn is_ticking(&self) -> bool {
        self.ticking.load(SeqCst)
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

impl Helper for Shared {
    fn help(&self) -> bool {
        // Whoever changes the list may be waiting for the progress thread, which may be in here.
        for traffic in self.channels.try_read().iter().flat_map(|channels| channels.iter()) {
            if let Err(error) = traffic.send_own() {
                self.host.fail(error);
            }
        }
        let pulse = &self.pulse;
        if pulse.device_in_demand.load(Relaxed) {
            return false;
        }
        let Some(report) = self.server.try_lock().map(|mut server| server.poll(self)) else {
            return false;
        };
        pulse.lease_ends.store((pulse.start.elapsed() + LEASE).as_nanos() as u64, Relaxed);
        if report.wanted_device {
            pulse.device_in_demand.store(true, Relaxed);
            pulse.ring();
        }
        pulse.rouse();
        report.happened
    }
}

/// The progress thread's life.
pub fn run(shared: &Shared) {
    let pulse = &shared.pulse;
    let mut adopted = false;
    let mut adopt = || {
        // Acquire: pairs with the store in `register`, which follows the device's opening.
        if !adopted && shared.has_pool.load(Acquire) {
            adopted = true;
            shared.host.adopt_thread()?;
        }
        Ok(())
    };
    let (mut last_tick, mut last_work, mut last_device) = (pulse.start, pulse.start, None);
    while !pulse.stopping.load(Relaxed) {
        let leased = pulse.is_leased();
        let mut report = super::server::Report::default();
        if !leased {
            let mut server = shared.server.lock();
            if let Err(error) = adopt() {
                shared.host.fail(error);
            }
            report = server.step(shared, true);
        }
        let now = Instant::now();
        if report.happened {
            last_work = now;
        }
        if report.wanted_device {
            last_device = Some(now);
        }
        let device_in_demand = last_device.is_some_and(|then| now - then < TICK);
        if !leased {
            pulse.device_in_demand.store(device_in_demand, Relaxed);
        }
        let channels = shared.channels.read();
        if now - last_tick >= TICK {
            last_tick = now;
            for traffic in channels.iter().filter(|traffic| traffic.is_due()) {
                if let Err(error) = traffic.tick() {
                    shared.host.fail(error);
                }
            }
        }
        let due = channels.iter().any(|traffic| traffic.is_due());
        drop(channels);

        let sockets = (!leased).then_some(&shared.epoll);
        let idle = now - last_work;
        if report.unfinished && idle < STAY_AWAKE {
            if !report.happened {
                std::thread::yield_now();
            }
        } else if report.unfinished {
            pulse.sleep(sockets, Some((idle / 16).min(TICK)));
        } else if leased || due || device_in_demand {
            pulse.ticking.store(true, SeqCst);
            pulse.sleep(sockets, Some(TICK.saturating_sub(now - last_tick)));
        } else if !pulse.ticking.swap(false, SeqCst) {
            pulse.sleep(sockets, report.has_deadline.then_some(DEADLINE_TICK));
        }
    }
}
