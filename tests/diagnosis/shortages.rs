//! A job that is short of something says what to raise, whichever step it has reached.

use std::process::Command;

use symheap_tests::{
    Host, Outcome, Run, c_source, command, compile, eventually, job, program, symheap_path,
};

use crate::failures::{WORKLOAD, small, workload};
use crate::remedies::failures_have_remedies;

/// Raises a limit until the job succeeds. Each job before that must fail cleanly, naming `remedy`.
fn sweep(limits: impl Iterator<Item = u64>, remedy: &str, run: impl Fn(u64) -> Vec<Outcome>) {
    for (failures, limit) in limits.enumerate() {
        let outcomes = run(limit);
        let all: String = outcomes.iter().map(Outcome::to_string).collect();
        if outcomes.iter().all(|outcome| outcome.status.success()) {
            return assert!(failures > 0, "{limit} is no shortage");
        }
        let is_clean = |outcome: &Outcome| matches!(outcome.status.code(), Some(0 | 1 | 126));
        assert!(outcomes.iter().all(is_clean) && !all.contains("panicked"), "at {limit}: {all}");
        assert!(outcomes.iter().any(|it| it.stderr.contains(remedy)), "at {limit}: {all}");
        failures_have_remedies(&all);
    }
    panic!("the job never succeeded");
}

/// Shell that runs its arguments, with `limit` set first if they are PE 1.
fn on_pe_1(limit: &str) -> [String; 2] {
    ["-c".into(), format!(r#"[ "${{SYMHEAP_RANK:-$RANK}}" = 1 ] && {limit}; exec "$0" "$@""#)]
}

/// Two PEs with kernels, one of which has a limit.
fn limited_job(transport: &str, limit: &str) -> Command {
    let mut job = job(2, "sh");
    small(&mut job).env("SYMHEAP_TRANSPORT", transport).args(on_pe_1(limit));
    job.args([WORKLOAD, "kernels", "1"]);
    job
}

fn compile_the_kernels() {
    workload().args(["kernels", "1"]).succeeds();
}

#[test]
fn a_pe_with_too_few_descriptors() {
    compile_the_kernels();
    for transport in ["shm", "tcp"] {
        sweep(4..100, "raise `ulimit -n`", |limit| {
            vec![limited_job(transport, &format!("ulimit -n {limit}")).outcome()]
        });
    }
}

#[test]
fn a_launcher_with_too_few_descriptors() {
    sweep(4..100, "raise `ulimit -n`", |limit| {
        let mut launcher = command("sh");
        launcher.args(["-c", &format!(r#"ulimit -n {limit}; exec "$0" run -n 3 "$1" 1"#)]);
        vec![small(&mut launcher).arg(symheap_path()).arg(program("faults/traffic")).outcome()]
    });
}

#[test]
#[ignore = "needs root and iproute2"]
fn strangers_cannot_use_up_the_descriptors_of_a_rendezvous() {
    let host = Host::alone("localhost");
    let pe = |rank: &str| {
        let mut pe = host.command("sh");
        small(&mut pe).args(["-c", r#"ulimit -n 32; exec "$0" 1"#]).arg(program("faults/traffic"));
        pe.envs([("RANK", rank), ("WORLD_SIZE", "2"), ("LOCAL_WORLD_SIZE", "1")]);
        pe.envs([("MASTER_ADDR", "127.0.0.1"), ("MASTER_PORT", "1"), ("SYMHEAP_PORT", "7000")]);
        pe.env("SYMHEAP_SECRET", "known only inside this test's namespace").start()
    };
    let root = pe("0");
    eventually("the root listens", || host.shell("ss -Hltn").contains(":7000"));
    let calls = "for _ in {1..60}; do exec {fd}<> /dev/tcp/127.0.0.1/7000; done
                 read -rn 1 -u $fd && echo the last is greeted && sleep 600";
    let strangers = host.command("bash").args(["-c", calls]).start();
    eventually("stalled strangers have made way", || !strangers.stdout().is_empty());
    [pe("1"), root].into_iter().for_each(|pe| drop(pe.finish().exits_with(0)));
}

#[test]
fn threads_that_cannot_be_started() {
    compile_the_kernels();
    let shim = compile(&c_source("faults/few_threads"), "few_threads.so", &["-shared", "-fPIC"]);
    let few = |limit| format!("export LD_PRELOAD='{}' THREADS={limit}", shim.display());
    sweep(0..100, "raise `ulimit -u`", |limit| vec![limited_job("tcp", &few(limit)).outcome()]);
    sweep(0..100, "raise `ulimit -u`", |limit| {
        let mut launcher = command("sh");
        let line = format!(r#"{}; exec "$0" run -n 2 env -u LD_PRELOAD "$1" 1"#, few(limit));
        small(&mut launcher).args(["-c", &line]).arg(symheap_path()).arg(program("faults/traffic"));
        vec![launcher.outcome()]
    });
}

/// Each heap is far larger than all else, so each limit falls well inside one of them.
#[test]
fn too_little_address_space() {
    compile_the_kernels();
    sweep((2..64).step_by(4), "`ulimit -v`", |gib| {
        let mut job = limited_job("shm", &format!("ulimit -v {}", gib << 20));
        vec![job.envs([("SHMEM_SYMMETRIC_SIZE", "3G"), ("SYMHEAP_DEVICE_SIZE", "4G")]).outcome()]
    });
}
