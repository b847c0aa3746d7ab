//! What the campaign's random faults leave out: going on, stopping, spinning and killed launchers.

use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rustix::process::Signal;
use symheap_tests::{
    Cluster, Run, Running, c_source, command, compile, cpu_program, eventually, job, program,
    running_in_group, scratch,
};

use crate::remedies::failures_have_remedies;

pub const WORKLOAD: &str = env!("CARGO_BIN_EXE_workload");

pub fn variable(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect("a whole number"))
}

/// Has a job use small heaps and the CPU device.
pub fn small(job: &mut Command) -> &mut Command {
    job.envs([("SHMEM_SYMMETRIC_SIZE", "1M"), ("SYMHEAP_DEVICE_SIZE", "1M")]);
    job.envs([("SYMHEAP_DEVICE", "cpu"), ("SYMHEAP_CPU_SMS", "4")])
}

/// The Rust workload as a job of one PE.
pub fn workload() -> Command {
    let mut workload = command(WORKLOAD);
    small(&mut workload);
    workload
}

/// Starts three PEs of one host with no launcher. The listener keeps other tests' jobs apart.
fn unlaunched(program: &Path, scene: &str, transport: &str) -> (Vec<Running>, TcpListener) {
    let store = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = store.local_addr().unwrap().port().to_string();
    let start = |rank: usize| {
        let mut pe = command(program);
        small(&mut pe).envs([("RANK", &*rank.to_string()), ("WORLD_SIZE", "3")]);
        pe.envs([("MASTER_ADDR", "localhost"), ("MASTER_PORT", &port)]);
        pe.env("SYMHEAP_TRANSPORT", transport).arg(scene).start()
    };
    ((0..3).map(start).collect(), store)
}

#[test]
fn rust_pes_drop_a_failed_job_with_its_spinning_kernels_and_start_another() {
    for transport in ["shm", "tcp"] {
        let mut all = job(3, WORKLOAD);
        small(&mut all).env("SYMHEAP_TRANSPORT", transport).arg("abort-and-go-on");
        assert_eq!(all.succeeds().stdout.matches("of 3 went on").count(), 3);

        let (pes, _store) = unlaunched(WORKLOAD.as_ref(), "die-and-go-on", transport);
        for (rank, pe) in pes.into_iter().enumerate().take(2) {
            assert_eq!(pe.finish().exits_with(0).stdout, format!("PE {rank} of 2 went on\n"));
        }
    }
}

#[test]
fn a_c_pe_that_spins_outside_any_wait_is_ended() {
    for scene in ["spin-on-variable", "spin-on-atomic"] {
        let (pes, _store) = unlaunched(&program("faults/scenes"), scene, "shm");
        for pe in pes.into_iter().take(2) {
            pe.finish().exits_with(1).fails_saying(&["PE 2 ended without finalizing"]);
        }
    }
}

#[test]
fn a_program_that_exits_at_its_kernels_trap_names_the_dead_pe() {
    let (pes, _store) = unlaunched(&cpu_program(&["tests/cuda/hangs.cu", "-O0"]), "killed", "shm");
    for pe in pes.into_iter().take(2) {
        pe.finish().fails_saying(&["the job has failed: PE 2 ended without finalizing"]);
    }
}

#[test]
fn pes_in_different_collectives_are_told_both_calls() {
    let outcome = job(3, program("special/bad_input"))
        .arg("sizes differ")
        .env("SYMHEAP_DEVICE", "cpu")
        .outcome();
    failures_have_remedies(&outcome.fails_saying(&["is in an allocation", "but PE"]).stderr);
}

#[test]
fn a_panic_fails_the_job_and_never_unwinds_into_the_caller() {
    let source = c_source("faults/panic").with_extension("cpp");
    let mut job = job(2, compile(&source, "faults-panic", &["-lstdc++"]));
    let outcome = job.env("SYMHEAP_SHUFFLE", "1").outcome().exits_with(128 + libc::SIGABRT);
    assert_eq!(outcome.stdout, "", "{outcome}");
    failures_have_remedies(&outcome.fails_saying(&["the job has failed: PE 1 panicked"]).stderr);
}

#[test]
#[ignore = "needs root and iproute2"]
fn a_stopped_pe_with_full_sockets_outlasts_the_host_timeout() {
    let cluster = Cluster::new(2);
    let mut pes = cluster.start(&[0, 1], program("faults/scenes"), |pe| {
        pe.arg("flood").env("SYMHEAP_HOST_TIMEOUT", "1")
    });
    eventually("the window is full", || cluster.hosts[0].shell("ss -Htno").contains("persist"));
    std::thread::sleep(Duration::from_secs(4));
    assert!(!pes[0].has_ended());
    pes[1].signal(Signal::CONT);
    pes.into_iter().for_each(|pe| drop(pe.finish().exits_with(0)));
}

#[test]
fn a_launcher_that_is_killed_or_interrupted_leaves_no_process_or_file() {
    let tools = tempfile::tempdir_in(scratch()).unwrap();
    let compiler = tools.path().join("endless-compiler");
    // Written by another process: a descriptor open for writing here could leak into a sibling
    // test's child, and make the script unfit to run.
    let script = "#!/bin/sh\n[ \"$1\" = -v ] && exit\nmktemp && touch \"$STARTED\" && sleep 600\n";
    command("sh").args(["-c", r#"printf %s "$1" > "$0""#]).arg(&compiler).arg(script).succeeds();
    std::fs::set_permissions(&compiler, std::fs::Permissions::from_mode(0o755)).unwrap();
    for signal in [Signal::KILL, Signal::INT] {
        let folder = tempfile::tempdir_in(scratch()).unwrap();
        let started = tools.path().join(signal.as_raw().to_string());
        let mut job = job(2, "sh");
        job.args(["-c", r#"sleep 600 & "$0" kernels 1; exit $?"#, WORKLOAD]);
        small(&mut job).env("CXX", &compiler).env("STARTED", &started).env("TMPDIR", folder.path());
        let launcher = job.env("SYMHEAP_CACHE_DIR", tools.path()).start();
        eventually("a kernel is being compiled", || started.exists());
        let is_empty = || folder.path().read_dir().unwrap().count() == 0;
        assert!(!is_empty());
        let group = launcher.group();
        launcher.signal(signal);
        launcher.finish();
        eventually("no process is left", || running_in_group(group) == 0);
        assert!(is_empty());
    }
}
