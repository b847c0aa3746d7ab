//! Cores for PEs that are threads, which the runtime binds only to a NUMA node. Linux may leave two
//! threads that wait for each other on one core, and a figure is then the time that each spins.

use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_setaffinity};
use symheap::Pe;
use symheap::internal::topology::row_of;

/// Collective. Binds this PE to its share of the cores. If it `opens_device`, the proxy gets one of
/// those to itself, or else the other PEs' cores: they are idle while PE 0 acts alone.
pub fn bind(pe: &Pe, opens_device: bool) -> Result<()> {
    let (node, first) = (sched_getaffinity(None)?, mask_of(&row_of(pe).share.cpus));
    move_to(None, &first);
    if !opens_device {
        return Ok(());
    }
    // The device's threads inherit this thread's mask, which tells them from other PEs' threads.
    pe.device()?;
    let threads = threads_on(&first);
    pe.barrier()?;
    // Opening the device may have moved the share to the GPU's NUMA node.
    let share = row_of(pe).share.cpus;
    let others = (0..CpuSet::MAX_CPU).filter(|cpu| node.is_set(*cpu) && !share.contains(cpu));
    let (own, proxy) = divide(&share, others.collect());
    move_to(None, &mask_of(own));
    for (thread, is_proxy) in threads {
        move_to(Some(thread), &mask_of(if is_proxy { &proxy } else { own }));
    }
    Ok(())
}

/// The cores of a PE and its kernels, and those of its proxy.
fn divide(share: &[usize], others: Vec<usize>) -> (&[usize], Vec<usize>) {
    match share {
        [own @ .., last] if !own.is_empty() => (own, vec![*last]),
        _ if others.is_empty() => (share, share.to_vec()),
        _ => (share, others),
    }
}

fn mask_of(cpus: &[usize]) -> CpuSet {
    let mut mask = CpuSet::new();
    cpus.iter().for_each(|&cpu| mask.set(cpu));
    mask
}

/// A thread that cannot be bound still runs.
fn move_to(thread: Option<Pid>, mask: &CpuSet) {
    let _ = sched_setaffinity(thread, mask);
}

/// This process's threads that have `mask`, and whether each is a proxy.
fn threads_on(mask: &CpuSet) -> Vec<(Pid, bool)> {
    let describe = |task: std::fs::DirEntry| {
        let thread = Pid::from_raw(task.file_name().to_str()?.parse().ok()?)?;
        let name = std::fs::read_to_string(task.path().join("comm")).ok()?;
        (sched_getaffinity(Some(thread)).ok()? == *mask)
            .then(|| (thread, name.starts_with("symheap-proxy")))
    };
    // A thread takes its name once it runs.
    let deadline = Instant::now() + Duration::from_millis(200);
    loop {
        let tasks = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let threads: Vec<_> = tasks.filter_map(describe).collect();
        if threads.iter().any(|&(_, is_proxy)| is_proxy) || Instant::now() > deadline {
            return threads;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn the_proxy_is_apart_wherever_there_are_two_cores() {
    assert_eq!(divide(&[2, 3, 4], vec![0, 1]), (&[2, 3][..], vec![4]));
    assert_eq!(divide(&[0], vec![1]), (&[0][..], vec![1]));
    assert_eq!(divide(&[0], vec![]), (&[0][..], vec![0]));
}
