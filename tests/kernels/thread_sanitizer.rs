//! The kernel headers' ring, bounce buffers, queue and waits under ThreadSanitizer.

use std::path::{Path, PathBuf};

use symheap_tests::{Outcome, Run, command, repository, scratch};

const SCENARIOS: [&str; 7] = [
    "full_ring",
    "transfers",
    "bounce_handover",
    "put_and_wait",
    "mapped_put_and_wait",
    "queue",
    "abort_ends_waits",
];

const RACE: &str = "ThreadSanitizer: data race";

/// A header, an expression in it, and a faulty one; the scenario that must notice, and how.
/// The `fences` test of the CPU device weakens every ordering, but it cannot delay a load.
const FAULTS: [[&str; 5]; 2] = [
    [
        "ring",
        "has_room(here(state), here(position), static_cast<int>(shape.slots()))",
        "true",
        "full_ring",
        "nothing_is_lost",
    ],
    [
        "ring",
        "gpu_add_release(&here(state)->bounce_claims[shape.buffer()], 1)",
        "void(gpu_fetch_add(&state->bounce_claims[shape.buffer()], 1))",
        "bounce_handover",
        RACE,
    ],
];

fn build(include: &Path, name: &str) -> PathBuf {
    let output = scratch().join(name);
    // It cannot follow bare fences, and says so; no scenario rests on one.
    command("g++")
        .args(["-std=c++17", "-g1", "-fsanitize=thread", "-pthread"])
        .args(["-Wall", "-Wextra", "-Werror", "-Wno-tsan", "-I"])
        .arg(include)
        .arg(repository().join("tests/cuda/sanitized/scenarios.cpp"))
        .arg("-o")
        .arg(&output)
        .succeeds();
    output
}

fn run(program: &Path, arguments: &[&str]) -> Outcome {
    let run = |command: &mut std::process::Command| {
        command.args(arguments).env("TSAN_OPTIONS", "halt_on_error=1").outcome()
    };
    // gcc 12's runtime cannot start under the wider address randomisation of newer kernels.
    match command("setarch").args(["-R", "true"]).outcome().status.success() {
        true => run(command("setarch").arg("-R").arg(program)),
        false => run(&mut command(program)),
    }
}

#[test]
#[ignore = "needs ThreadSanitizer"]
fn the_headers_have_no_race() {
    let program = build(&repository().join("include"), "sanitized");
    for scenario in SCENARIOS {
        run(&program, &[scenario]).exits_with(0);
    }
}

#[test]
#[ignore = "needs ThreadSanitizer"]
fn each_planted_fault_is_noticed() {
    let copy = tempfile::tempdir_in(scratch()).unwrap();
    command("cp").arg("-R").arg(repository().join("include")).arg(copy.path()).succeeds();
    let include = copy.path().join("include");
    for (number, [header, sound, faulty, ..]) in FAULTS.iter().enumerate() {
        let path = include.join(format!("symheap/{header}.cuh"));
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(text.matches(sound).count(), 1, "{sound} in {header}.cuh");
        let either = format!("(planted_fault == {number} ? {faulty} : {sound})");
        std::fs::write(path, text.replace(sound, &either)).unwrap();
    }
    let program = build(&include, "sanitized-with-faults");
    for (number, [.., scenario, symptom]) in FAULTS.into_iter().enumerate() {
        run(&program, &[scenario]).exits_with(0);
        run(&program, &[scenario, &number.to_string()]).fails_saying(&[symptom]);
    }
}
