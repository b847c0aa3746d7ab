//! Binding threads to processors, and memory to a node. A PE that cannot be bound still runs.

use std::ffi::{c_int, c_ulong};
use std::ops::Range;

use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};
use symheap_cuda_device::process::{bind_library_threads, reserve_standard_descriptors};

use super::Cpus;

const VARIABLE: &str = "SYMHEAP_JOB_CORES";

/// Tells a PE that `symheap run` bound it to `share` out of `pool`, and that it may move in that.
pub(crate) fn launcher_variable(share: &Cpus, pool: &Cpus) -> (&'static str, String) {
    (VARIABLE, format!("{share}/{pool}"))
}

/// What `symheap run` shared out, unless a wrapper or the program has bound the PE since.
pub(super) fn launcher_pool(current: &Cpus) -> Option<Cpus> {
    let value = std::env::var(VARIABLE).ok()?;
    let (share, pool) = value.split_once('/')?;
    Cpus::from_list(pool).filter(|_| Cpus::from_list(share).as_ref() == Some(current))
}

/// The processors that a thread, or else this one, may run on.
pub(crate) fn affinity(thread: Option<Pid>) -> Option<Cpus> {
    let mask = sched_getaffinity(thread).ok()?;
    Some((0..CpuSet::MAX_CPU).filter(|&cpu| mask.is_set(cpu)).take(mask.count() as usize).collect())
}

/// Which of a process's threads are a PE's to move.
#[derive(Clone, Copy)]
pub(super) enum Movable {
    All,
    One(Pid),
    /// Those that symheap starts.
    Library,
}

/// Where a PE's threads run. Threads started later go there too, and dropping it undoes it.
pub(super) struct Binding {
    original: Cpus,
    current: Cpus,
    movable: Movable,
}

impl Binding {
    pub fn new(original: Cpus, movable: Movable) -> Self {
        Self { current: original.clone(), original, movable }
    }

    /// Leaves alone any thread that the program has bound itself.
    pub fn move_to(&mut self, cpus: &Cpus) {
        if *cpus == self.current || cpus.is_empty() {
            return;
        }
        let mask = cpus.mask();
        let unless_rebound = |thread| {
            if affinity(Some(thread)).as_ref() == Some(&self.current) {
                let _ = sched_setaffinity(Some(thread), &mask);
            }
        };
        match self.movable {
            Movable::All => all_threads().for_each(unless_rebound),
            Movable::One(thread) => unless_rebound(thread),
            Movable::Library => bind_library_threads(&mask, *cpus != self.original),
        }
        self.current = cpus.clone();
    }
}

impl Drop for Binding {
    fn drop(&mut self) {
        self.move_to(&self.original.clone());
    }
}

fn all_threads() -> impl Iterator<Item = Pid> {
    reserve_standard_descriptors();
    let tasks = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    tasks.filter_map(|task| Pid::from_raw(task.file_name().to_str()?.parse().ok()?))
}

/// Has the pages of a shared mapping come from `node` while it has any, whichever PE touches them
/// first. A policy that the user set, as with `numactl`, stays.
pub(super) fn prefer_node(mapping: &Range<u64>, node: u32) {
    const BITS: usize = c_ulong::BITS as usize;
    let node = node as usize;
    let mut mask: Vec<c_ulong> = vec![0; node / BITS + 1];
    mask[node / BITS] = 1 << (node % BITS);
    let mut policy: c_int = libc::MPOL_DEFAULT;
    let none = 0usize;
    // SAFETY: the first call writes only `policy`. The second changes no byte of the mapping, and
    // reads one bit fewer of the mask than it is told.
    unsafe {
        libc::syscall(libc::SYS_get_mempolicy, &raw mut policy, none, none, none, none);
        if policy == libc::MPOL_DEFAULT {
            let (len, bits) = (mapping.end - mapping.start, mask.len() * BITS + 1);
            let (mode, nodes) = (libc::MPOL_PREFERRED as usize, mask.as_ptr());
            libc::syscall(libc::SYS_mbind, mapping.start, len, mode, nodes, bits, none);
        }
    }
}
