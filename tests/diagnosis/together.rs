//! `--check`, `--shuffle`, `--trace` and `--timeout` each do their work beside the others.

use std::path::Path;
use std::process::Command;

use symheap_tests::{Run, cpu_program, program, symheap};

use crate::failures::{WORKLOAD, small};
use crate::hangs::{LOST_SIGNAL, times_out};

fn watched(pes: usize, timeout: &str, program: impl AsRef<Path>) -> Command {
    let mut job = symheap();
    job.args(["run", "-n", &pes.to_string(), "--timeout", timeout]);
    job.args(["--check", "--shuffle", "5", "--trace", "/dev/null"]).arg(program.as_ref());
    small(&mut job).env("SYMHEAP_CPU_DISCRETE", "1");
    job
}

#[test]
fn right_programs_get_only_the_table() {
    for transport in ["shm", "tcp"] {
        let mut jobs = [watched(3, "100", program("faults/traffic")), watched(3, "100", WORKLOAD)];
        jobs[1].arg("kernels");
        for mut job in jobs {
            let said = job.arg("5").env("SYMHEAP_TRANSPORT", transport).succeeds().stderr;
            assert!(
                said.starts_with("symheap: wrote") && said.matches("symheap").count() == 1,
                "{said}"
            );
        }
    }
}

#[test]
fn each_wrong_program_still_gets_its_message() {
    let hang = |seconds: &str| {
        watched(4, seconds, program("diagnosis/hangs")).arg("lost-signal").outcome()
    };
    let is_right = |report: &[&str]| {
        // A checked heap starts with a red zone.
        report.len() == 2 && report[0] == LOST_SIGNAL[0] && report[1].ends_with("6, wants >= 7")
    };
    times_out(hang, is_right).exits_with(124).fails_saying(&["symheap: wrote"]);

    let mut overrun = watched(2, "100", cpu_program(&["tests/cuda/hangs.cu", "-O0"]));
    overrun.arg("overrun").outcome().fails_saying(&["after the end of allocation 1"]);

    let mut unfenced = watched(3, "100", program("special/unordered"));
    let outcome = unfenced.args(["wrong", "5000", "fence"]).succeeds();
    assert!(outcome.stdout.contains("fence: stale in round"), "{outcome}");
}
