//! Programs that hang are told what each PE waits for.
//!
//! A slow machine may give a report before the PEs have reached their last waits. So each test asks
//! again, or allows more time, until the report is the one that it expects.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::Signal;
use symheap::{Compare, ErrorKind, Memory, Settings};
use symheap_tests::{Cluster, Outcome, Run, Running, command, cpu_program, job, program, symheap};

use crate::remedies::has_remedy;

const HEADING: &str = "What each PE waits for:\n";
const TIMEOUTS: [&str; 6] = ["0.4", "1", "2", "5", "12", "30"];
pub const LOST_SIGNAL: &[&str] = &[
    "PEs 0-2 in barrier 41 of the world team",
    "PE 3 in wait_until at host heap+0x8, holds 6, wants >= 7",
];

pub fn in_c(case: &str) -> Command {
    let mut command = job(4, program("diagnosis/hangs"));
    command.arg(case);
    command
}

pub fn in_kernels(case: &str) -> Command {
    let mut command = job(4, cpu_program(&["tests/cuda/hangs.cu", "-O0"]));
    command.arg(case).env("SYMHEAP_CPU_DISCRETE", "1");
    command
}

fn last_report(stderr: &str) -> Vec<&str> {
    let report = stderr.rsplit_once(HEADING).map_or("", |(_, report)| report);
    report
        .lines()
        .map_while(|line| line.strip_prefix("  ").filter(|it| it.starts_with("PE")))
        .collect()
}

/// Whether the launcher handles SIGUSR1 yet.
fn heeds_the_signal(running: &Running) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", running.id())).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:\t")).unwrap();
    u64::from_str_radix(caught, 16).unwrap() >> (Signal::USR1.as_raw() - 1) & 1 == 1
}

/// A wanted line may have one `…`, for any words.
#[track_caller]
fn ask_until(running: &Running, wanted: &[&str]) {
    wanted.iter().for_each(|line| has_remedy("Hangs", line));
    let is_right = |report: Vec<&str>| {
        report.len() == wanted.len()
            && report.iter().zip(wanted).all(|(line, wanted)| match wanted.split_once('…') {
                Some((start, end)) => line.starts_with(start) && line.ends_with(end),
                None => line == wanted,
            })
    };
    let start = Instant::now();
    while !is_right(last_report(&running.stderr())) {
        assert!(start.elapsed().as_secs() < 100, "wanted {wanted:#?} in\n{}", running.stderr());
        if heeds_the_signal(running) {
            running.signal(Signal::USR1);
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[track_caller]
fn reports_when_asked(job: &mut Command, wanted: &[&str]) {
    ask_until(&job.start(), wanted);
}

/// The first run whose only report `is_right`. `run` takes the timeout.
#[track_caller]
pub fn times_out(run: impl Fn(&str) -> Outcome, is_right: impl Fn(&[&str]) -> bool) -> Outcome {
    let mut last = None;
    for outcome in TIMEOUTS.into_iter().map(run) {
        if is_right(&last_report(&outcome.stderr)) {
            assert_eq!(outcome.stderr.matches(HEADING).count(), 1, "{outcome}");
            last_report(&outcome.stderr).iter().for_each(|line| has_remedy("Hangs", line));
            return outcome;
        }
        last = Some(outcome);
    }
    panic!("a wrong report from {}", last.unwrap());
}

#[test]
fn a_timeout_fails_the_job_with_one_report() {
    for transport in ["shm", "tcp"] {
        let run = |seconds: &str| {
            let flags = ["run", "-n", "4", "--transport", transport, "--timeout", seconds];
            symheap().args(flags).arg(program("diagnosis/hangs")).arg("lost-signal").outcome()
        };
        times_out(run, |report| report == LOST_SIGNAL).exits_with(124).fails_saying(&[
            "symheap: PE",
            "timed out after",
            "(SYMHEAP_TIMEOUT) in ",
        ]);
    }
}

#[test]
fn a_pe_that_never_calls_init_is_named() {
    let wanted = ["PEs 0, 2-3 in init", "PE 1 outside the library, before init"];
    reports_when_asked(&mut in_c("late"), &wanted);
    let run = |seconds: &str| in_c("late").env("SYMHEAP_TIMEOUT", seconds).outcome();
    times_out(run, |report| report == wanted)
        .exits_with(124)
        .fails_saying(&["PE 1 did not start within", "(SYMHEAP_TIMEOUT)"]);
}

#[test]
fn a_job_goes_on_after_it_was_asked() {
    let (input, end_of_input) = std::io::pipe().unwrap();
    let running = in_c("input").env("SYMHEAP_TIMEOUT", "1000").start_with(Stdio::from(input));
    ask_until(&running, &["PE 0 outside the library", "PEs 1-3 in finalize"]);
    drop(end_of_input);
    running.finish().exits_with(0);
}

#[test]
fn sets_and_signals_show_a_word_that_is_wanting() {
    let wanted = [
        "PE 0 in wait_until_all of 3 words, one at host heap+0x10, holds 0, wants == -5",
        "PE 1 in wait_until_any of 3 words, one at host heap+0x8, holds 0, wants != 0",
        "PE 2 in wait_until_some of 3 words, one at host heap+0x0, holds 0, wants < 0",
        "PE 3 in wait_until at host heap+0x0, holds 0, wants == 18446744073709551615",
    ];
    reports_when_asked(&mut in_c("sets"), &wanted);
}

#[test]
fn collectives_show_their_team_and_number() {
    let wanted = [
        "PE 0 in barrier 1 of the team of split 1 (PEs 0 to 2 by 2)",
        "PE 1 in an allocation of 100 bytes at host heap+0x40",
        "PE 2 outside the library",
        "PE 3 in non-blocking reduction 2 of the team of split 2 (PEs 0-3), of 8 bytes \
         (sum of i64) from host heap+0x0 to host heap+0x0",
    ];
    reports_when_asked(&mut in_c("teams"), &wanted);
}

#[test]
fn a_skipped_free_or_opening_of_the_device_is_shown() {
    let absent = "PE 3 outside the library";
    reports_when_asked(&mut in_c("skipped-free"), &["PEs 0-2 in a free at host heap+0x0", absent]);
    reports_when_asked(&mut in_c("skipped-device"), &["PEs 0-2 in opening the device", absent]);
}

#[test]
fn pes_that_hang_after_finalize_are_not_said_to_be_before_init() {
    let wanted = ["PE 0 ended", "PEs 1-3 outside the library, after a job"];
    reports_when_asked(&mut in_c("after-finalize"), &wanted);
}

#[test]
fn a_lock_shows_its_holder() {
    let wanted =
        ["PEs 0-1, 3 in a wait for the lock at host heap+0x10, held by PE 2", "PE 2 in finalize"];
    reports_when_asked(&mut in_c("lock"), &wanted);
}

#[test]
fn each_thread_is_shown_and_so_is_a_loop_of_tests() {
    let wanted = [
        "PEs 0-1 in wait_until at host heap+0x0, holds 0, wants > 0 (2 threads)",
        "PEs 0-1 in wait_until at host heap+0x8, holds 0, wants > 0",
        "PE 2 outside the library",
        "PE 3 in wait_until at host heap+0x0, holds 0, wants == 1 (by a loop of tests)",
    ];
    reports_when_asked(&mut in_c("threads"), &wanted);
}

#[test]
fn a_stopped_pe_holds_up_the_network_but_not_the_report() {
    let wanted = [
        "PEs 0-1 in a wait for the network to complete operations on PE 3",
        "PE 2 in a wait for room to send to PE 3",
        "PE 3 not answering: stopped in a debugger, or by a signal?",
    ];
    reports_when_asked(in_c("stopped").env("SYMHEAP_TRANSPORT", "tcp"), &wanted);
}

#[test]
fn kernels_and_streams_show_their_waits() {
    let first = symheap_cuda_device::link::abi::RESERVED_BYTES;
    let (first, second) =
        (format!("device heap+{first:#x}"), format!("device heap+{:#x}", first + 4));
    let wanted = [
        "PEs 0-1, 3 outside the library",
        &format!(
            "PE 0 in a kernel: block 1 thread 5 and others in wait_until at {first}, holds 0, wants < -7"
        ),
        &format!(
            "PE 1 in a kernel: block 0 thread 0 in wait_until_any of 3 words, one at {second}, holds 0, wants == 1"
        ),
        "PE 2 in finalize, in a wait for kernels and streams to end",
        &format!(
            "PE 2 in a kernel: block 0 thread 0 in wait_until at {first}, holds 0, wants >= 9"
        ),
        "PE 3 in a kernel: block 0 thread 0 in sync 3 of the world team",
    ];
    reports_when_asked(&mut in_kernels("kinds"), &wanted);
}

#[test]
#[ignore = "needs nvcc"]
fn an_interpreted_kernel_shows_the_line_of_its_own_spin() {
    let app = symheap_tests::scratch().join("own-spin");
    let flags = ["cc", "--nvcc", "-cudart", "shared", "-arch=compute_90", "-lineinfo", "-o"];
    let source = symheap_tests::repository().join("tests/cuda/own_spin.cu");
    symheap().args(flags).arg(&app).arg(&source).succeeds();
    let first = symheap_cuda_device::link::abi::RESERVED_BYTES;
    let wanted = [
        "PE 0 outside the library",
        &format!(
            "PE 0 in a kernel: block 0 thread 0 in wait_until at device heap+{first:#x}, holds 0, wants == 1"
        ),
        &format!(
            "PE 0 in a kernel: block 0 thread 40 and others running in wait_twice, at {}:7 (…)",
            source.display()
        ),
    ];
    reports_when_asked(symheap().args(["run", "--device", "cpu"]).arg(&app), &wanted);
}

#[test]
fn a_full_device_and_a_proxy_that_is_held_up_are_shown() {
    let wanted = [
        "PE 0 in a wait for an atomic on device memory, which needs a free multiprocessor",
        // For a connection or an answer, by when PE 3 stopped.
        "PE 1 in a wait for … PE 3 (the proxy thread)",
        "PE 1 in a kernel: block 0 thread 0 in a wait for the proxy to complete a quiet, a \
         transfer or a fetch",
        "PE 2 outside the library",
        "PE 3 not answering: stopped in a debugger, or by a signal?",
    ];
    let narrow = [("SYMHEAP_TRANSPORT", "tcp"), ("SYMHEAP_CPU_SMS", "1")];
    reports_when_asked(in_kernels("obstacles").envs(narrow), &wanted);
}

#[test]
fn a_kernels_wait_times_out_and_its_report_is_bounded() {
    let run = |seconds: &str| in_kernels("many").env("SYMHEAP_TIMEOUT", seconds).outcome();
    let is_right = |report: &[&str]| {
        report.starts_with(&["PEs 0-3 outside the library"])
            && report.contains(&"PEs 0-3 in more waits of kernels")
    };
    let outcome = times_out(run, is_right).exits_with(124);
    assert!(last_report(&outcome.stderr).len() <= 2 + 4 * 8, "{outcome}");
    outcome.fails_saying(&["(SYMHEAP_TIMEOUT) in a kernel's wait"]);
}

#[test]
fn pes_that_are_threads_get_an_error_and_a_report() {
    const INSIDE: &str = "SECONDS_FOR_THREADS";
    if let Ok(seconds) = std::env::var(INSIDE) {
        let mut settings = Settings::default();
        settings.timeout = Some(Duration::from_secs_f64(seconds.parse().unwrap()));
        let outcome = symheap::run_threads(3, &settings, |pe| {
            let word = pe.alloc::<f32>(Memory::Host, 1)?;
            if pe.rank() == 1 {
                word.at(0)?.wait_until(Compare::Gt, 0.5)?;
            }
            pe.barrier()
        });
        let error = outcome.unwrap_err();
        assert!(error.kind() == ErrorKind::JobFailed && error.to_string().contains("timed out"));
        return;
    }
    let run = |seconds: &str| {
        let name = "hangs::pes_that_are_threads_get_an_error_and_a_report";
        let mut again = command(std::env::current_exe().unwrap());
        again.args(["--exact", "--nocapture", name]).env(INSIDE, seconds).outcome()
    };
    let wanted = [
        "PEs 0, 2 in barrier 1 of the world team",
        "PE 1 in wait_until at host heap+0x0, holds 0.0, wants > 0.5",
    ];
    times_out(run, |report| report == wanted).exits_with(0);
}

#[test]
#[ignore = "needs root, for network namespaces"]
fn the_report_crosses_hosts() {
    let cluster = Cluster::new(3);
    let run = |seconds: &str| {
        // Only the PE that is farthest from the root has a short limit.
        let start = |(rank, host)| {
            let mut pe = cluster.pe(host, rank, 4, program("diagnosis/hangs"));
            pe.arg("lost-signal").env("SYMHEAP_START_TIMEOUT", seconds.replace("0.4", "1"));
            pe.env("SYMHEAP_TIMEOUT", if rank == 3 { seconds } else { "1000" }).start()
        };
        let pes: Vec<_> = [0, 1, 2, 2].into_iter().enumerate().map(start).collect();
        let mut outcomes: Vec<_> = pes.into_iter().map(|pe| pe.finish().exits_with(1)).collect();
        let all = outcomes.iter().map(|outcome| &*outcome.stderr).collect();
        let mut first = outcomes.swap_remove(0);
        first.stderr = all;
        first
    };
    let outcome = times_out(run, |report| report == LOST_SIGNAL);
    outcome.fails_saying(&["symheap: PE 3 timed out", "in wait_until", HEADING.trim()]);
}

#[test]
fn a_senseless_timeout_is_refused() {
    for seconds in ["0", "-1", "NaN", "1e30"] {
        let outcome = symheap().args(["run", "-n", "1", "--timeout", seconds, "true"]).outcome();
        outcome.exits_with(1).fails_saying(&["SYMHEAP_TIMEOUT", "seconds from 0.01 to 1000000"]);
    }
}
