//! However a job ends, the launcher names the cause and leaves nothing behind.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use rustix::process::{Pid, Signal, kill_process};
use symheap_tests::{Outcome, Run, command, eventually, job, program, scratch, symheap_path};

use crate::scripts;

fn pids(output: &str) -> Vec<i32> {
    let number = |rest: &str| rest.split_once('\n')?.0.parse().ok();
    output.split("pid ").skip(1).filter_map(number).collect()
}

/// An orphan stays a zombie where nothing reaps it, as in some containers.
fn is_running(pid: i32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// `ending.c` on three PEs, directly and under a script that starts something else too.
fn endings(arguments: [&str; 3]) -> [Command; 2] {
    let wrapper = r#"sleep 600 & echo "pid $!"; "$0" "$@"; exit $?"#;
    let (mut direct, mut wrapped) = (job(3, program("special/ending")), scripts(3, wrapper));
    direct.args(arguments);
    wrapped.arg(program("special/ending")).args(arguments);
    [direct, wrapped]
}

/// Runs in an empty folder, which is also its temporary one.
#[track_caller]
fn leaves_nothing(mut job: Command) -> Outcome {
    let folder = tempfile::tempdir_in(scratch()).unwrap();
    let outcome = job.current_dir(&folder).env("TMPDIR", folder.path()).outcome();
    assert!(!pids(&outcome.stdout).into_iter().any(is_running), "{outcome}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    outcome
}

#[test]
fn the_first_failure_gives_the_status_whatever_the_others_do() {
    for others in ["wait", "compute", "stubborn"] {
        for job in endings(["exit", "7", others]) {
            let outcome = leaves_nothing(job).exits_with(7);
            assert!(outcome.stderr.ends_with("symheap: PE 1 exited with status 7\n"), "{outcome}");
            assert!(pids(&outcome.stdout).len() >= 3, "{outcome}");
        }
    }
}

#[test]
fn a_signal_is_named() {
    for (signal, name) in [(9, "SIGKILL"), (15, "SIGTERM"), (10, "SIGUSR1")] {
        let [direct, wrapped] = endings(["signal", &signal.to_string(), "wait"]);
        leaves_nothing(direct).exits_with(128 + signal).fails_saying(&["PE 1 was killed by", name]);
        leaves_nothing(wrapped).exits_with(128 + signal).fails_saying(&["PE 1 exited"]);
    }
}

#[test]
fn leaving_without_finalize_fails_the_job() {
    for job in ["wait", "compute"].into_iter().flat_map(|others| endings(["exit", "0", others])) {
        leaves_nothing(job).exits_with(1).fails_saying(&["symheap: PE 1 ended without finalizing"]);
    }
}

#[test]
fn ending_before_init_fails_the_job() {
    for job in endings(["before-init", "3", "wait"]) {
        leaves_nothing(job).exits_with(3).fails_saying(&["PE 1 exited with status 3"]);
    }
    for job in endings(["before-init", "0", "wait"]) {
        leaves_nothing(job)
            .exits_with(1)
            .fails_saying(&["symheap: PE 1 ended before the job had started"]);
    }
}

#[test]
fn programs_that_never_join_are_judged_by_their_status() {
    scripts(3, "true").succeeds();
    let one_fails = scripts(3, "[ $SYMHEAP_RANK = 2 ] && exit 9; exec sleep 600").outcome();
    one_fails.exits_with(9).fails_saying(&["PE 2 exited with status 9"]);
}

#[test]
fn a_launcher_that_is_told_to_end_takes_the_job_with_it() {
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        for (mut job, processes) in endings(["never", "0", "compute"]).into_iter().zip([3, 6]) {
            let running = job.start();
            eventually("the PEs have started", || pids(&running.stdout()).len() == processes);
            running.signal(signal);
            let outcome = running.finish();
            assert_eq!(outcome.status.signal(), Some(signal.as_raw()), "{outcome}");
            assert!(!pids(&outcome.stdout).into_iter().any(is_running), "{outcome}");
        }
    }
}

/// Ends the processes if the test fails, since their launcher no longer can.
struct Orphans(Vec<i32>);

impl Drop for Orphans {
    fn drop(&mut self) {
        let running = self.0.iter().filter(|&&pid| is_running(pid));
        running.for_each(|&pid| _ = kill_process(Pid::from_raw(pid).unwrap(), Signal::KILL));
    }
}

#[test]
fn pes_do_not_outlive_a_killed_launcher() {
    for wrapper in [r#"exec "$0" "$@""#, r#""$0" "$@"; exit $?"#] {
        for others in ["wait", "compute"] {
            let running = scripts(3, wrapper)
                .arg(program("special/ending"))
                .args(["never", "0", others])
                .start();
            eventually("the PEs have started", || pids(&running.stdout()).len() == 3);
            let pes = Orphans(pids(&running.stdout()));
            running.signal(Signal::KILL);
            eventually("the PEs have ended", || !pes.0.iter().copied().any(is_running));
        }
    }
}

#[test]
fn a_job_has_no_file_that_a_crash_could_leave() {
    let running = job(2, program("special/ending")).args(["never", "0", "compute"]).start();
    eventually("the PEs have started", || pids(&running.stdout()).len() == 2);
    let maps =
        std::fs::read_to_string(format!("/proc/{}/maps", pids(&running.stdout())[0])).unwrap();
    let shared: Vec<_> = maps.lines().filter(|line| line.contains(" rw-s ")).collect();
    assert!(!shared.is_empty() && shared.iter().all(|line| line.ends_with("(deleted)")), "{maps}");
}

#[test]
fn a_pe_that_never_starts_is_named() {
    let mut job = scripts(3, r#"[ "$SYMHEAP_RANK" = 1 ] && exec sleep 600; exec "$0""#);
    let outcome = job.arg(program("ring")).env("SYMHEAP_START_TIMEOUT", "1").outcome();
    outcome.fails_saying(&["did not start within 1s (SYMHEAP_START_TIMEOUT)"]);
}

fn in_bash(script: &str) -> Command {
    let mut bash = command("bash");
    bash.args(["-c", script]).arg(symheap_path()).current_dir(scratch());
    bash
}

#[test]
fn a_failed_job_spares_the_process_that_reads_its_output() {
    let script = r#"exec > >(sleep 0.5; cat) 2>&1; exec "$0" run -n 1 sh -c 'echo hello; exit 3'"#;
    // The outer pipe ends only once the slow reader has.
    let outcome = in_bash(&format!("set -o pipefail; ({script}) | cat")).outcome().exits_with(3);
    assert_eq!(outcome.stdout, "hello\nsymheap: PE 0 exited with status 3\n");
}

#[test]
fn a_job_under_nohup_outlives_a_hang_up() {
    let script =
        r#"trap '' HUP; exec "$0" run -n 1 sh -c 'kill -HUP $PPID $$; sleep 0.3; echo alive'"#;
    assert_eq!(in_bash(script).succeeds().stdout, "alive\n");
}
