//! The self-checking programs directly under `tests/c`.

use symheap_tests::{Run, c_programs, c_source, compile, job, program};

#[test]
fn every_program_passes_on_one_two_and_three_pes() {
    let names = c_programs();
    assert!(!names.is_empty());
    let failure = |name: &String| {
        let run = |pes| job(pes, program(name)).env("SHMEM_SYMMETRIC_SIZE", "4M").outcome();
        (1..=3).map(run).find(|outcome| !outcome.status.success()).map(|it| it.to_string())
    };
    let failures: Vec<_> = names.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_program_passes_when_shuffled() {
    let settings = [("SHMEM_SYMMETRIC_SIZE", "4M"), ("SYMHEAP_CPU_DISCRETE", "1")];
    for (seed, name) in c_programs().iter().enumerate() {
        job(3, program(name)).envs(settings).env("SYMHEAP_SHUFFLE", seed.to_string()).succeeds();
    }
}

#[test]
fn check_finds_no_bug_in_any_program() {
    let settings =
        [("SYMHEAP_CHECK", "1"), ("SYMHEAP_CPU_DISCRETE", "1"), ("SHMEM_SYMMETRIC_SIZE", "4M")];
    for name in c_programs() {
        job(2, program(&name)).envs(settings).succeeds();
    }
}

#[test]
fn the_device_heap_works_when_the_host_cannot_address_it() {
    let discrete = [("SYMHEAP_DEVICE", "cpu"), ("SYMHEAP_CPU_DISCRETE", "1")];
    job(3, program("device_heap")).envs(discrete).succeeds();
    for transport in ["shm", "tcp"] {
        job(3, program("buffers")).envs(discrete).env("SYMHEAP_TRANSPORT", transport).succeeds();
    }
}

/// It sees the library's allocations, leaks, copies and system calls, as well as the programs' own.
#[test]
#[ignore = "needs gcc's AddressSanitizer"]
fn address_sanitizer_finds_nothing_but_a_planted_fault() {
    let sanitized = |name: &str| {
        let output = format!("asan-{}", name.replace('/', "-"));
        compile(&c_source(name), &output, &["-fsanitize=address"])
    };
    for program in c_programs().iter().map(|name| sanitized(name)) {
        for transport in ["shm", "tcp"] {
            let settings = [("SHMEM_SYMMETRIC_SIZE", "4M"), ("SYMHEAP_TRANSPORT", transport)];
            job(2, &program).envs(settings).succeeds();
        }
    }
    let planted = job(3, sanitized("special/bad_input")).arg("local buffer too short").outcome();
    planted
        .fails_saying(&["AddressSanitizer: heap-buffer-overflow"])
        .fails_saying(&["WRITE of size"]);
}
