//! What PEs are started with, and what is refused.

use std::collections::BTreeSet;

use rustix::thread::{CpuSet, sched_getaffinity};
use symheap_tests::{Run, c_source, command, job, program, symheap};

use crate::{scripts, sorted_lines};

#[test]
fn a_program_started_alone_is_a_job_of_one_pe() {
    command(program("ring")).succeeds();
}

#[test]
fn sixty_four_pes_work() {
    job(64, program("locks")).succeeds();
}

#[test]
fn a_wrapper_can_run_one_job_after_another() {
    scripts(3, r#""$0" && "$0""#).arg(program("ring")).succeeds();
}

#[test]
fn arguments_after_the_program_are_the_programs() {
    let outcome = job(1, "printf")
        .args(["[%s]", "-n", "3", "--proxy", "", "a b", "--help", "-np", "--"])
        .succeeds();
    assert_eq!(outcome.stdout, "[-n][3][--proxy][][a b][--help][-np][--]");
    assert_eq!(job(1, "echo").args(["--proxy", "-n"]).succeeds().stdout, "--proxy -n\n");
}

#[test]
fn flags_are_variables_and_override_them() {
    let script =
        "echo $SYMHEAP_RANK/$SYMHEAP_SIZE $SYMHEAP_TRANSPORT $SYMHEAP_DEVICE $SYMHEAP_PROXY";
    let variables =
        [("SYMHEAP_TRANSPORT", "auto"), ("SYMHEAP_DEVICE", "cuda"), ("SYMHEAP_PROXY", "0")];
    let inherited = scripts(2, script).envs(variables).succeeds();
    assert_eq!(sorted_lines(&inherited.stdout), ["0/2 auto cuda 0", "1/2 auto cuda 0"]);
    let flags = ["run", "-n", "1", "--transport", "shm", "--device", "cpu", "--proxy"];
    let overridden = symheap().args(flags).args(["sh", "-c", script]).envs(variables).succeeds();
    assert_eq!(overridden.stdout, "0/1 shm cpu 1\n");
}

#[test]
fn cuda_loads_eagerly_unless_told_otherwise_and_sees_every_gpu() {
    let mut job = scripts(1, "echo $CUDA_MODULE_LOADING ${CUDA_VISIBLE_DEVICES-unset}");
    job.env_remove("CUDA_MODULE_LOADING").env_remove("CUDA_VISIBLE_DEVICES");
    assert_eq!(job.succeeds().stdout, "EAGER unset\n");
    assert_eq!(job.env("CUDA_MODULE_LOADING", "LAZY").succeeds().stdout, "LAZY unset\n");
}

#[test]
fn pes_share_out_the_cores() {
    let mask = sched_getaffinity(None).unwrap();
    let allowed: BTreeSet<_> = (0..CpuSet::MAX_CPU).filter(|&cpu| mask.is_set(cpu)).collect();
    let shares = |pes, bind| -> Vec<BTreeSet<usize>> {
        let script = "grep Cpus_allowed_list /proc/self/status | cut -f 2";
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            first.parse().unwrap()..=last.parse::<usize>().unwrap()
        };
        let lists = scripts(pes, script).env("SYMHEAP_BIND", bind).succeeds().stdout;
        lists.lines().map(|list| list.split(',').flat_map(range).collect()).collect()
    };
    assert_eq!(shares(2, "0"), [allowed.clone(), allowed.clone()]);
    for pes in [1, 2, allowed.len() + 1] {
        let shares = shares(pes, "1");
        assert_eq!(shares.iter().flatten().copied().collect::<BTreeSet<_>>(), allowed);
        assert_eq!(shares.iter().flatten().count(), allowed.len().max(pes));
    }
}

#[test]
fn a_bad_setting_is_named_and_starts_nothing() {
    for (variable, value) in [
        ("SHMEM_SYMMETRIC_SIZE", "-1"),
        ("SHMEM_SYMMETRIC_SIZE", "9999t"),
        ("SMA_SYMMETRIC_SIZE", "lots"),
        ("SYMHEAP_DEVICE_SIZE", "1x"),
        ("SYMHEAP_TRANSPORT", "pigeon"),
        ("SYMHEAP_DEVICE", "abacus"),
        ("SYMHEAP_PROXY", "maybe"),
        ("SYMHEAP_CPU_SMS", "0"),
    ] {
        let launched = scripts(2, "echo started").env(variable, value).outcome();
        assert_eq!(launched.fails_saying(&[variable, value]).stdout, "");
        command(program("ring")).env(variable, value).outcome().fails_saying(&[
            "shmem_init",
            variable,
            value,
        ]);
    }
}

#[test]
fn settings_that_a_wrapper_changes_on_one_pe_are_named() {
    let run = |size| {
        let script =
            format!(r#"[ $SYMHEAP_RANK = 2 ] && export SHMEM_SYMMETRIC_SIZE={size}; exec "$0""#);
        scripts(3, &script).arg(program("ring")).outcome()
    };
    run("1m").fails_saying(&["PEs 0 and 2 differ", "SHMEM_SYMMETRIC_SIZE"]);
    run("big").fails_saying(&["PE 2", "SHMEM_SYMMETRIC_SIZE", "big"]);
}

#[test]
fn a_bad_command_line_is_refused() {
    let run = |arguments: &[&str]| symheap().arg("run").args(arguments).outcome();
    run(&["-n", "0", "true"]).fails_saying(&["1 to", "not 0"]);
    run(&["-n", "1000000", "true"]).fails_saying(&["not 1000000"]);
    run(&["-n", "two", "true"]).fails_saying(&["'two'"]);
    run(&["-n", "2"]).fails_saying(&["<PROGRAM>"]);
    run(&["-n", "2", "--transport", "pigeon", "true"]).fails_saying(&["pigeon", "shm"]);
}

#[test]
fn a_program_that_cannot_start_has_a_shells_status() {
    job(2, "./no-such-program")
        .outcome()
        .exits_with(127)
        .fails_saying(&["no-such-program", "No such file"]);
    job(2, c_source("ring"))
        .outcome()
        .exits_with(126)
        .fails_saying(&["ring.c", "Permission denied"]);
}
