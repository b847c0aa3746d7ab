//! The waits of kernels, which the host times and hears through pinned memory alone.

use std::mem::offset_of;

use symheap_cuda_device::RunningThread;
use symheap_cuda_device::link::abi::{HOST_TEAM, PATIENCE_TICKS, Reserved, TeamState};
use symheap_cuda_device::link::{Awaited, KernelLink, KernelWait};

use super::{Wait, Waits, word_wait};
use crate::base::op::Segment;
use crate::context::Domain;
use crate::device::DeviceMemory;
use crate::segment::named;

/// Kernels' waits in one PE's answer.
const MOST_SHOWN: usize = 8;

pub(super) fn device(domain: &Domain) -> &DeviceMemory {
    domain.device.get().expect("a proxy has a device")
}

impl Waits {
    /// Runs on each turn of the proxy. A late tick is still one tick, so a wait may run out late but
    /// never early.
    pub fn time_kernels(&self, link: &KernelLink) {
        let Some(limit) = self.limit else { return };
        let (stopwatch, next_tick) = &mut *self.kernel_clock.lock();
        let now = stopwatch.read();
        if link.has_overdue_wait() {
            self.expire(&|| "in a kernel's wait".into());
        }
        if now < *next_tick {
            return;
        }
        *next_tick = now + limit / PATIENCE_TICKS as u32;
        link.tick();
        let mut overdue = None;
        for blocked in &mut self.waiters.lock().blocked {
            blocked.ticks += 1;
            overdue = overdue.or((blocked.ticks > PATIENCE_TICKS as u64).then_some(blocked.what));
        }
        if let Some(what) = overdue {
            self.expire(&|| what.into());
        }
    }
}

/// Ends the kernels' part of a wait dump, and describes their waits.
pub(super) fn close_wait_dump(domain: &Domain, number: u32) -> Vec<Wait> {
    let (mut waits, overflowed) = device(domain).link.close_wait_dump(number);
    // A wait on a word of the host heap asks the proxy for it again and again.
    let polls_host = |wait: &KernelWait| {
        wait.is_on_words()
            && domain.segments.locate(wait.address).is_some_and(|at| at.segment != Segment::Device)
    };
    if waits.iter().any(polls_host) {
        waits.retain(|wait| wait.awaited != Awaited::Reply);
    }
    waits.sort_by_key(|wait| (wait.block, wait.thread));
    let mut lines: Vec<_> = waits.iter().map(|wait| describe(domain, wait)).collect();
    lines.extend(own_loops(domain, &waits));
    if overflowed || lines.len() > MOST_SHOWN {
        lines.truncate(MOST_SHOWN);
        lines.push("in more waits of kernels".into());
    }
    lines
}

/// Where threads run that are in none of these waits, and so may spin in a loop of their own.
fn own_loops(domain: &Domain, waits: &[KernelWait]) -> Vec<Wait> {
    let mut threads = device(domain).device.running_threads();
    threads.retain(|it| {
        !waits.iter().any(|wait| (wait.block, wait.thread) == (it.block, it.thread.into()))
    });
    threads.sort_by_key(|it| (it.block, it.thread));
    let mut locations = std::collections::HashSet::new();
    threads.retain(|it| locations.insert(it.location.clone()));
    let describe = |RunningThread { block, thread, is_shared, location }| {
        let others = if is_shared { " and others" } else { "" };
        format!("in a kernel: block {block} thread {thread}{others} running {location}").into()
    };
    threads.into_iter().map(describe).collect()
}

fn describe(domain: &Domain, wait: &KernelWait) -> Wait {
    let KernelWait { address, count, block, thread, held, wanted, compare, .. } = *wait;
    let on_words = |call: &str| {
        let at = domain.segments.locate(address).map_or_else(|| format!("{address:#x}"), named);
        let unused = 64 - 8 * wait.size.clamp(1, 8);
        let integer = |bits: u64| match wait.is_signed {
            true => i128::from((bits << unused) as i64 >> unused),
            false => i128::from(bits),
        };
        let (float, double) = (|bits: u64| f32::from_bits(bits as u32), f64::from_bits);
        match (wait.is_float, wait.size) {
            (true, 4) => word_wait(call, &at, Ok(float(held)), compare, float(wanted)),
            (true, 8) => word_wait(call, &at, Ok(double(held)), compare, double(wanted)),
            _ => word_wait(call, &at, Ok(integer(held)), compare, integer(wanted)),
        }
        .text
    };
    let what = match wait.awaited {
        Awaited::All if count == 1 => on_words("wait_until"),
        Awaited::All => on_words(&format!("wait_until_all of {count} words, one")),
        Awaited::Any => on_words(&format!("wait_until_any of {count} words, one")),
        Awaited::Some => on_words(&format!("wait_until_some of {count} words, one")),
        Awaited::Sync => {
            let teams =
                domain.segments.own_address(Segment::Device) + offset_of!(Reserved, teams) as u64;
            let team = match address.wrapping_sub(teams) / size_of::<TeamState>() as u64 {
                0 => "the world team".into(),
                1 => "the shared team".into(),
                number if number == HOST_TEAM as u64 => "the host's collective".into(),
                number => format!("kernel team {number}"),
            };
            format!("in sync {wanted} of {team}")
        }
        Awaited::Reply => {
            "in a wait for the proxy to complete a quiet, a transfer or a fetch".into()
        }
        Awaited::Room => "in a wait for the proxy to take earlier requests".into(),
    };
    let others = if wait.is_shared { " and others" } else { "" };
    format!("in a kernel: block {block} thread {thread}{others} {what}").into()
}
