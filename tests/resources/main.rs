//! What jobs cost a process. These measure the whole process, so they are one test.

use symheap::{DeviceChoice, LaunchConfig, Memory, Pe, Result, Settings, run_threads};
use symheap_tests::eventually;

fn entries(folder: &str) -> usize {
    std::fs::read_dir(folder).unwrap().count()
}

/// Threads, descriptors and mappings of memory files.
fn holdings() -> [usize; 3] {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    [entries("/proc/self/task"), entries("/proc/self/fd"), maps.matches("memfd:").count()]
}

fn resident_mib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap() >> 10
}

fn untouched_heap_costs_no_memory() {
    let mut settings = Settings::default();
    settings.host_size = 64 << 30;
    let before = resident_mib();
    let job = run_threads(2, &settings, |pe| -> Result<()> {
        let mut array = pe.alloc::<u8>(Memory::Host, 1 << 30)?;
        array.resize(2 << 30)?;
        array.at(array.len() - 1)?.put(1, 1 - pe.rank())?;
        pe.barrier()?;
        assert!(resident_mib() < before + 64, "{} MiB after {before}", resident_mib());
        Ok(())
    });
    job.unwrap();
}

fn busy_job(pe: &Pe, fails: bool) -> Result<()> {
    let source = "#include <symheap.cuh>\n__global__ void k(symheap::Pe pe) { pe.barrier(); }";
    // SAFETY: the source holds only device code.
    let [kernel] = unsafe { pe.device()?.compile("barrier.cu", source, ["k"]) }?;
    let (_context, _array) = (pe.context()?, pe.alloc::<u8>(Memory::Device, 1 << 20)?);
    if fails && pe.rank() == 1 {
        return pe.quiet_pe(9);
    }
    // SAFETY: that is the kernel's parameter.
    unsafe { kernel.launch(LaunchConfig::new(1, 1), &[pe]) }
}

#[test]
fn jobs_cost_only_what_they_touch_and_leave_nothing() {
    let before = holdings();
    untouched_heap_costs_no_memory();
    let mut settings = Settings::default();
    settings.device = DeviceChoice::Cpu;
    for round in 0..24 {
        (settings.proxy, settings.cpu_discrete) = (round & 1 != 0, round & 2 != 0);
        let fails = round & 4 != 0;
        assert_eq!(run_threads(3, &settings, |pe| busy_job(pe, fails)).is_err(), fails);
    }
    // A thread is listed for a moment after it has been joined.
    eventually(&format!("{:?} is back to {before:?}", holdings()), || holdings() == before);
}
