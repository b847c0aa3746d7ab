//! Long runs, which must leave the process holding no more than it did early on.

use std::time::{Duration, Instant};

use symheap::{Memory, Pe, Reduction, Result};
use symheap_tests::eventually;

use crate::traffic::Traffic;

/// Buffers and tables that grow to their largest need may add this much.
const ALLOCATED_SLACK_KIB: usize = 256;
/// The CPU device adds workers as blocks first overlap, and each loads a kernel's variables late.
const MOST_WORKERS: usize = 12;
const WORKER_SLACK_KIB: usize = 512;
/// The allocator keeps some of what is freed.
const RESIDENT_SLACK_KIB: usize = 8 << 10;

#[derive(Debug, Clone, Copy)]
struct Holdings {
    /// Besides the workers.
    threads: usize,
    workers: usize,
    descriptors: usize,
    memory_files: usize,
    allocated_kib: usize,
    resident_kib: usize,
}

impl Holdings {
    fn now() -> Self {
        let read = |file| std::fs::read_to_string(file).unwrap();
        // SAFETY: it has no precondition.
        let heap = unsafe { libc::mallinfo2() };
        let status = read("/proc/self/status");
        let resident = status.split("RssAnon:").nth(1).unwrap().split_whitespace().next().unwrap();
        let tasks = std::fs::read_dir("/proc/self/task").unwrap().flatten();
        let names = tasks.filter_map(|task| std::fs::read(task.path().join("comm")).ok());
        let (workers, others): (Vec<_>, _) = names.partition(|name| name == b"symheap-block\n");
        Self {
            threads: others.len(),
            workers: workers.len(),
            descriptors: std::fs::read_dir("/proc/self/fd").unwrap().count(),
            memory_files: read("/proc/self/maps").matches("memfd:").count(),
            allocated_kib: (heap.uordblks + heap.hblkhd) >> 10,
            resident_kib: resident.parse().unwrap(),
        }
    }

    /// A peer's connection closes, and a thread leaves the list, a moment after it is done with.
    fn assert_no_more_than(early: Self, after: &str) {
        let is_flat = || {
            let now = Self::now();
            let slack = ALLOCATED_SLACK_KIB + now.workers * WORKER_SLACK_KIB;
            now.threads <= early.threads
                && now.workers <= if early.workers == 0 { 0 } else { MOST_WORKERS }
                && now.descriptors <= early.descriptors
                && now.memory_files <= early.memory_files
                && now.allocated_kib <= early.allocated_kib + slack
                && now.resident_kib <= early.resident_kib + RESIDENT_SLACK_KIB
        };
        eventually(&format!("{:?} is no more than {early:?}", Self::now()), is_flat);
        println!("PE {} is flat after {after}: {early:?}, then {:?}", crate::rank(), Self::now());
    }
}

/// Has the allocator give large buffers back. By default glibc raises this threshold as they are
/// freed, and then each thread's arena that a kernel's compilation happens to use keeps megabytes.
fn return_freed_memory() {
    // SAFETY: it has no precondition.
    assert_eq!(unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10) }, 1);
}

/// Whole jobs, one after another.
pub fn cycles(count: u64) -> Result<()> {
    return_freed_memory();
    let cycle = |_| symheap::run(|pe| Traffic::new(pe, true)?.round(1));
    (0..3).try_for_each(cycle)?;
    let early = Holdings::now();
    (0..count).try_for_each(cycle)?;
    Holdings::assert_no_more_than(early, &format!("{count} jobs"));
    Ok(())
}

/// One job, in which allocations and contexts come and go too. It rests for most of the time.
pub fn mixed_traffic(seconds: u64) -> Result<()> {
    /// Enough for every size of transfer to have been near its largest.
    const WARM_UP: u64 = 20;
    return_freed_memory();
    symheap::run(|pe| {
        let (traffic, stop) = (Traffic::new(pe, true)?, pe.alloc::<u64>(Memory::Host, 1)?);
        let step = |round| traffic.round(round).and_then(|()| come_and_go(pe, round));
        (1..=WARM_UP).try_for_each(step)?;
        let (early, start, mut round) = (Holdings::now(), Instant::now(), WARM_UP);
        while stop.at(0)?.get(pe.rank())? == 0 {
            round += 1;
            step(round)?;
            std::thread::sleep(Duration::from_millis(20));
            stop.at(0)?.put((start.elapsed().as_secs() >= seconds).into(), pe.rank())?;
            pe.world().reduce(&stop, &stop, Reduction::Max)?;
        }
        Holdings::assert_no_more_than(early, &format!("{round} rounds"));
        Ok(())
    })
}

fn come_and_go(pe: &Pe, round: u64) -> Result<()> {
    let memory = if round.is_multiple_of(2) { Memory::Host } else { Memory::Device };
    let array = pe.alloc::<u64>(memory, 1 + round as usize * 61 % 1000)?;
    let context = pe.context()?;
    array.via(&context)?.at(0)?.add(round, (pe.rank() + 1) % pe.size())?;
    context.quiet()?;
    pe.barrier()?;
    assert_eq!(array.at(0)?.get(pe.rank())?, round, "wrong data");
    array.free()
}
