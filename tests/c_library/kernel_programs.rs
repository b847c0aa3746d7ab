//! Whole programs that use the kernel API, on the CPU device.

use std::path::PathBuf;

use symheap_tests::{Run, command, cpu_cc, cpu_program, job, program, scratch};

const ROUTES: [(&str, &str); 3] =
    [("SYMHEAP_TRANSPORT", "shm"), ("SYMHEAP_PROXY", "1"), ("SYMHEAP_TRANSPORT", "tcp")];

fn teams() -> PathBuf {
    cpu_program(&["tests/cuda/teams.cu", "-O1"])
}

#[test]
fn the_mixture_of_experts_matches_its_serial_result() {
    let program = cpu_program(&["examples/experts.cu", "-O1"]);
    for (pes, (name, value)) in [4, 2, 3].into_iter().zip(ROUTES) {
        let ran = job(pes, &program).env(name, value).env("SYMHEAP_CPU_DISCRETE", "1").succeeds();
        assert_eq!(ran.stdout.matches(": 3072 of 3072 values match").count(), pes, "{ran}");
    }
}

#[test]
fn rows_and_columns_reduce_at_once_in_a_replayed_graph() {
    for (name, value) in ROUTES {
        assert_eq!(job(5, teams()).env(name, value).succeeds().stderr, "");
    }
}

#[test]
fn a_kernels_global_exit_gives_the_job_its_status() {
    let ended = job(3, teams()).arg("exit").outcome().exits_with(42);
    assert_eq!(ended.stderr, "symheap: PE 1 called shmem_global_exit(42)\n");
}

#[test]
fn a_c_program_launches_one_kernel_across_its_pes() {
    let grid = || {
        let mut job = job(3, program("special/grid"));
        job.env("SYMHEAP_DEVICE", "cpu");
        job
    };
    grid().succeeds();
    grid().env("SYMHEAP_TRANSPORT", "tcp").env("SYMHEAP_CPU_DISCRETE", "1").succeeds();
    let stray = ["shmemx_grid_launch", "block (0, 11, 0)", "read array `in` at offset 0 "];
    grid().arg("stray").outcome().fails_saying(&stray);
}

#[test]
fn a_freed_block_is_not_reused_under_a_stream() {
    let program = cpu_program(&["tests/cuda/early_free.cu", "-O0"]);
    for (name, value) in ROUTES {
        job(2, &program).env(name, value).succeeds();
    }
}

#[test]
fn kernels_that_were_built_for_another_layout_are_refused() {
    let folder = tempfile::tempdir_in(scratch()).unwrap();
    let (source, app) = (folder.path().join("old.cu"), folder.path().join("old"));
    let text = "#define SYMHEAP_STAMP SYMHEAP_STAMP = 1, UNUSED\n#include <symheap/abi.cuh>\n\
                #undef SYMHEAP_STAMP\n#include <symheap.cuh>\nint main() {}";
    std::fs::write(&source, text).unwrap();
    cpu_cc().arg("-O0").arg(&source).arg("-o").arg(&app).succeeds();
    command(&app).outcome().fails_saying(&["another release", "compile them again"]);
}
