//! Whole CUDA programs on the CPU device: the language, and the runtime API.

use std::path::PathBuf;

use symheap_tests::{Outcome, Run, command, cpu_program, eventually, job, repository};

const MAIN: &str = "tests/cuda/program/main.cu";

fn program() -> PathBuf {
    cpu_program(&[MAIN])
}

fn run(case: &str) -> Outcome {
    command(program()).arg(case).succeeds()
}

/// As a diagnostic names the line of the program that has `text`.
fn place(text: &str) -> String {
    let source = std::fs::read_to_string(repository().join(MAIN)).unwrap();
    format!("{MAIN}:{}", 1 + source.lines().position(|line| line.contains(text)).unwrap())
}

#[test]
fn every_case_passes_quietly_in_both_modes() {
    let cases = "launches every_thread_once whole_rows spins variables memory default_stream \
                 events graphs bad_captures forms edges groups numbers stale_pointers";
    for (case, discrete) in cases.split(' ').flat_map(|case| [(case, "0"), (case, "1")]) {
        let ran = command(program()).env("SYMHEAP_CPU_DISCRETE", discrete).arg(case).succeeds();
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn an_urgent_stream_gets_the_next_multiprocessor() {
    command(program()).env("SYMHEAP_CPU_SMS", "1").arg("priorities").succeeds();
}

#[test]
fn there_is_a_device_for_each_local_pe() {
    let line = |count| format!("{count} x CPU device with 5 multiprocessors\n");
    let printed = |mut it: std::process::Command| {
        it.env("SYMHEAP_CPU_SMS", "5").arg("devices").succeeds().stdout
    };
    assert_eq!(printed(command(program())), line(1));
    assert_eq!(printed(job(3, program())), line(3).repeat(3));
    let mut under_mpi = command(program());
    under_mpi.env("OMPI_COMM_WORLD_LOCAL_SIZE", "4");
    assert_eq!(printed(under_mpi), line(4));
}

#[test]
fn a_job_has_its_heap_on_the_programs_device() {
    assert_eq!(run("in_a_job").stderr, "");
    for discrete in ["0", "1"] {
        let mut job = job(2, program());
        let ran =
            job.env("SYMHEAP_CPU_DISCRETE", discrete).args(["variables", "in_a_job"]).succeeds();
        assert_eq!(ran.stderr, "");
    }
    let mut on_a_gpu = command(program());
    on_a_gpu
        .env("SYMHEAP_DEVICE", "cuda")
        .arg("in_a_job")
        .outcome()
        .fails_saying(&["cuda", "--cpu"]);
}

#[test]
fn a_failed_kernel_is_named_and_spoils_later_calls() {
    for (case, words) in [
        ("asserts", vec!["thread (41, 0, 0)".into(), place("void asserts")]),
        ("traps", vec!["__trap".into()]),
        ("parts_ways", vec![place("the first barrier"), place("the second barrier")]),
        ("half_a_warp_waits", vec!["deadlocked".into(), place("< 16) __syncthreads")]),
        ("rotate", vec!["not cooperative".into()]),
    ] {
        let said = run(case).stderr;
        assert!(said.contains(case) && words.iter().all(|word| said.contains(word)), "{said}");
    }
}

#[test]
fn work_whose_call_has_returned_a_failure_never_runs() {
    let narrow = [("SYMHEAP_CPU_SMS", "1"), ("SYMHEAP_CPU_DISCRETE", "1")];
    command(program()).envs(narrow).arg("late_fill").succeeds();
}

#[test]
fn a_failure_that_cannot_be_printed_is_still_returned() {
    command("sh").args(["-c", r#""$0" traps 2> /dev/full"#]).arg(program()).succeeds();
}

#[test]
fn a_barrier_that_returned_threads_miss_is_reported_once() {
    let said = run("leaves_early").stderr;
    assert!(said.contains(&place("the lonely barrier")) && said.contains("16 of the 64"), "{said}");
    assert_eq!(said.lines().count(), 1);
}

#[test]
fn a_barrier_or_a_spin_that_lasts_for_long_is_reported() {
    let running = command(program()).arg("holds_up").start();
    eventually("it warns", || running.stderr().matches('\n').count() == 2);
    let said = running.stderr();
    let who = "in holds_up_a_barrier, 59 threads of block (1, 0, 0)";
    let spin = "spins_in_vain: warning: the threads of block (0, 0, 0) that can run have only spun";
    for words in [&place("that is held up"), who, "for threads 3, 60 to 63.", spin] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn an_assert_on_the_host_ends_the_process() {
    let ran = command(program()).args(["variables", "unheard of"]).outcome();
    ran.fails_saying(&[&place("the host knows the case"), "Assertion"]);
}
