//! Many jobs, and a long one, leave a process's memory, threads and descriptors flat.
//!
//! `SOAK_CYCLES` and `SOAK_SECONDS` give their lengths. The workload makes the comparison.

use std::time::Duration;

use symheap_tests::{Run, job};

use crate::failures::{WORKLOAD, small, variable};

/// Runs a scene on both routes at once. `length` is in jobs or seconds, and a job takes far less.
fn stays_flat(scene: &str, length: u64) {
    let jobs = [("shm", "0"), ("tcp", "1")].map(|(transport, discrete)| {
        let mut job = job(2, WORKLOAD);
        job.envs([("SYMHEAP_TRANSPORT", transport), ("SYMHEAP_CPU_DISCRETE", discrete)]);
        (transport, small(&mut job).args([scene, &length.to_string()]).start())
    });
    for (transport, job) in jobs {
        let outcome = job.finish_within(Duration::from_secs(300 + 2 * length)).exits_with(0);
        assert_eq!(outcome.stdout.matches("is flat").count(), 2, "{outcome}");
        assert!(!outcome.stdout.contains("wrong data"), "{outcome}");
        println!("{transport}:\n{}", outcome.stdout);
    }
}

#[test]
fn init_and_finalize_cycles() {
    stays_flat("cycles", variable("SOAK_CYCLES", 20));
}

#[test]
fn mixed_traffic() {
    stays_flat("soak", variable("SOAK_SECONDS", 2));
}
