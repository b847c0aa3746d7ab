//! How the proxy sleeps once its ring has long been empty. No kernel can wake it, so a nap delays
//! the next request.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::{Duration, Instant};

use symheap_cuda_device::Device;

use crate::base::backoff::LONGEST_NAP;
use crate::context::Domain;

/// Leaves half of 100 µs for the timer's slack, the wake-up and the request itself.
const SHORT_NAP: Duration = Duration::from_micros(50);
/// Linux lets a thread's timers be 50 µs late unless it asks for less.
const TIMER_SLACK_NANOS: NonZeroU64 = NonZeroU64::new(1000).unwrap();
/// Naps stay short for this long after a kernel, so that a series of launches makes no system call
/// to wake the proxy.
const AFTER_KERNELS: Duration = Duration::from_millis(10);

#[derive(Debug, PartialEq)]
enum Nap {
    /// It only yields its core.
    None,
    Fixed(Duration),
    /// The longest there is, since a launch ends it and no request can come before one.
    UntilLaunch,
}

#[derive(Clone, Copy)]
struct Policy {
    may_sleep: bool,
    /// PEs outnumber cores, so frequent wake-ups would take the time that other PEs need.
    crowded: bool,
}

impl Policy {
    /// `usual` is the nap of any other wait of this length.
    fn nap(self, usual: Duration, since_kernel: Duration) -> Nap {
        if !self.may_sleep {
            Nap::None
        } else if self.crowded {
            Nap::Fixed(usual)
        } else if since_kernel < AFTER_KERNELS {
            Nap::Fixed(usual.min(SHORT_NAP))
        } else {
            Nap::UntilLaunch
        }
    }
}

pub(super) struct Naps {
    policy: Policy,
    device: Arc<dyn Device>,
    /// This thread's cursor in the device's kernel activity.
    cursor: u64,
    last_kernel: Instant,
}

impl Naps {
    /// For the calling thread.
    pub fn new(domain: &Domain, device: Arc<dyn Device>) -> Self {
        // Where a sandbox refuses this, naps are only longer.
        let _ = rustix::thread::set_current_timer_slack(Some(TIMER_SLACK_NANOS));
        let policy =
            Policy { may_sleep: domain.settings.proxy_sleep, crowded: domain.health.crowded };
        Self { policy, device, cursor: 0, last_kernel: Instant::now() }
    }

    /// Unparking the thread ends any nap.
    #[cold]
    pub fn take(&mut self, usual: Duration) {
        let (activity, now) = (self.device.kernel_activity(), Instant::now());
        if activity.has_run(&mut self.cursor) {
            self.last_kernel = now;
        }
        match self.policy.nap(usual, now - self.last_kernel) {
            Nap::None => std::thread::yield_now(),
            Nap::Fixed(time) => std::thread::park_timeout(time),
            Nap::UntilLaunch => activity.park_while_quiet(self.cursor, LONGEST_NAP),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naps_are_short_just_while_kernels_run_on_cores_to_spare() {
        let (us, long) = (Duration::from_micros, Duration::from_millis(4));
        for (may_sleep, crowded, usual, since_kernel, expected) in [
            (true, false, long, us(0), Nap::Fixed(us(50))),
            (true, false, us(40), us(0), Nap::Fixed(us(40))),
            (true, false, long, us(9_999), Nap::Fixed(us(50))),
            (true, false, us(40), us(10_000), Nap::UntilLaunch),
            (true, true, long, us(0), Nap::Fixed(long)),
            (false, false, long, Duration::MAX, Nap::None),
            (false, true, long, us(0), Nap::None),
        ] {
            assert_eq!(Policy { may_sleep, crowded }.nap(usual, since_kernel), expected);
        }
    }
}
