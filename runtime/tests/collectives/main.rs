//! Teams and collectives in whole jobs, whose PEs are threads.
//!
//! The device and the route come from the environment, which is how they run on a GPU and over each
//! network too.

mod allocations;
mod errors;
mod model;
mod requests;
mod teams;

use std::process::Command;

use symheap::{DeviceChoice, Pe, Result, Settings, TransportChoice};

fn settings() -> Settings {
    let mut settings = Settings::from_env().unwrap();
    if settings.device == DeviceChoice::Auto {
        settings.device = DeviceChoice::Cpu;
    }
    settings.cpu_discrete = true;
    settings
}

fn job<T: Send>(size: usize, work: impl Fn(&Pe) -> Result<T> + Sync) -> Result<Vec<T>> {
    symheap::run_threads(size, &settings(), work)
}

fn is_mapped() -> bool {
    !matches!(settings().transport, TransportChoice::Verbs | TransportChoice::Tcp)
}

fn is_verbs() -> bool {
    settings().transport == TransportChoice::Verbs
}

/// The first on mapped memory; the second on a network, which here is far slower.
fn effort(mapped: usize, network: usize) -> usize {
    if is_mapped() { mapped } else { network }
}

/// Runs the other tests again, as the rest of `command`.
fn again(command: &mut Command, transport: &str) {
    let output = command
        .arg(format!("SYMHEAP_TRANSPORT={transport}"))
        .arg(std::env::current_exe().unwrap())
        .args(["--test-threads=1", "--skip=over_", "--skip=allocate_nothing"])
        .args((transport == "tcp").then_some("--skip=need_no_allocation"))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    println!("{report}{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && report.contains("serial_result ... ok"));
}

#[test]
fn over_tcp() {
    again(&mut Command::new("env"), "tcp");
}

#[test]
fn over_shuffled_memory() {
    let sample = ["long_buffers", "use_trees", "floating_point_sums", "makes_no_call"];
    let mut tests = Command::new(std::env::current_exe().unwrap());
    let output = tests.env("SYMHEAP_SHUFFLE", "1").args(sample).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 4 passed"), "{report}");
}

#[test]
#[ignore = "needs qemu and the other tools of scripts/guest-run"]
fn over_soft_roce() {
    let guest_run = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/guest-run");
    // One NIC for all PEs: the emulated wire between the two is slow.
    again(
        Command::new(guest_run).env("TIMEOUT", "1500").args(["env", "SYMHEAP_NIC=rxe0"]),
        "verbs",
    );
}
