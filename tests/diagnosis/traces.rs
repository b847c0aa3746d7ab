//! A traced job writes a timeline and a table, however it ends.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use rustix::process::{Signal, kill_process_group};
use serde_json::{Value, json};
use symheap_tests::{Cluster, Outcome, Run, command, eventually, program, symheap};
use tempfile::NamedTempFile;

use crate::hangs::{LOST_SIGNAL, in_c, in_kernels, times_out};

struct Trace(Vec<Value>);

fn nanoseconds(microseconds: &Value) -> u64 {
    (microseconds.as_f64().unwrap() * 1e3).round() as u64
}

fn extent(slice: &Value) -> (u64, u64) {
    (nanoseconds(&slice["ts"]), nanoseconds(&slice["ts"]) + nanoseconds(&slice["dur"]))
}

impl Trace {
    /// Also checks what Perfetto asks for: a track's slices nest.
    fn read(file: impl AsRef<Path>) -> Self {
        let events: Vec<Value> = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        let mut tracks = BTreeMap::<u64, Vec<_>>::new();
        for slice in events.iter().filter(|event| event["ph"] == "X") {
            tracks.entry(slice["tid"].as_u64().unwrap()).or_default().push(extent(slice));
        }
        for (track, mut slices) in tracks {
            assert!(events.iter().any(|it| it["name"] == "thread_name" && it["tid"] == track));
            slices.sort_by_key(|&(start, end)| (start, std::cmp::Reverse(end)));
            let mut open = Vec::new();
            for (start, end) in slices {
                open.retain(|&outer| outer > start);
                assert!(open.iter().all(|&outer| outer >= end), "slices overlap at {start}");
                open.push(end);
            }
        }
        Self(events)
    }

    fn named(&self, pe: usize, name: &str) -> Vec<&Value> {
        self.0.iter().filter(|event| event["pid"] == pe + 1 && event["name"] == name).collect()
    }

    fn track_of(&self, slice: &Value) -> &str {
        let is_name = |it: &&Value| it["name"] == "thread_name" && it["tid"] == slice["tid"];
        self.0.iter().find(is_name).unwrap()["args"]["name"].as_str().unwrap()
    }

    /// Nobody leaves a barrier before all have come, give or take each clock's stated error.
    fn check_clocks(&self, pes: usize) {
        let bounds = |pe| {
            let label = self.named(pe, "process_labels")[0]["args"]["labels"].as_str().unwrap();
            let error = 1000 * label.split(' ').nth(2).unwrap().parse::<u64>().unwrap();
            let (start, end) = extent(self.named(pe, "barrier 1 of the world team")[0]);
            (start.saturating_sub(error), end + error)
        };
        let (starts, ends): (Vec<_>, Vec<_>) = (0..pes).map(bounds).unzip();
        assert!(starts.iter().max() <= ends.iter().min(), "{starts:?} {ends:?}");
    }
}

fn traced(job: &mut Command) -> (Outcome, Trace) {
    let file = NamedTempFile::new().unwrap();
    (job.env("SYMHEAP_TRACE", file.path()).outcome(), Trace::read(&file))
}

/// The operations and bytes of the table's row that starts so.
#[track_caller]
fn row(outcome: &Outcome, start: &str) -> [u64; 2] {
    let numbers = |line: &str| {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let (operations, bytes) = line.strip_prefix(start)?.trim().split_once(' ')?;
        Some([operations.parse().ok()?, bytes.parse().ok()?])
    };
    outcome.stderr.lines().find_map(numbers).unwrap_or_else(|| panic!("no {start} in {outcome}"))
}

#[test]
fn a_trace_has_each_operation_and_the_table_their_sum() {
    for (transport, route) in [("shm", "mapped"), ("tcp", "tcp")] {
        let (mut job, file) = (symheap(), NamedTempFile::new().unwrap());
        job.args(["run", "-n", "2", "--transport", transport, "--trace"]).arg(file.path());
        let outcome = job.arg(program("diagnosis/hangs")).arg("traffic").succeeds();
        let trace = Trace::read(&file);
        for (pe, peer) in [(0, 1), (1, 0)] {
            assert_eq!(trace.named(pe, "process_name")[0]["args"]["name"], format!("PE {pe}"));
            let put = json!({"peer": peer, "bytes": 1000, "route": route, "at": "host heap+0x40"});
            assert_eq!(trace.named(pe, "put").iter().filter(|it| it["args"] == put).count(), 3);
            assert_eq!([trace.named(pe, "atomic").len(), trace.named(pe, "fence").len()], [1, 1]);
            let reduction = trace.named(pe, "reduction 1 of the world team")[0];
            assert_eq!(trace.track_of(reduction), "non-blocking, the world team");

            assert_eq!(row(&outcome, &format!("{pe} {peer} {route} host")), [4, 3008]);
            assert_eq!(row(&outcome, &format!("{peer} {pe} {route} host get")), [1, 16]);
        }
        // Each PE needs half of the other's operands, and then half of its results.
        let reduced = row(&outcome, &format!("all all {route} all"))[1] - 2 * 3024;
        assert_eq!(reduced >> 14, 2 * 8, "{outcome}");
        trace.check_clocks(2);
    }
}

#[test]
fn kernels_requests_are_on_the_proxys_track() {
    let (outcome, trace) = traced(&mut in_kernels("traffic"));
    let puts: Vec<_> =
        trace.named(3, "put").into_iter().filter(|it| it["cat"] == "kernel").collect();
    assert_eq!(puts.iter().map(|put| &put["args"]["bytes"]).collect::<Vec<_>>(), [100, 4]);
    assert!(puts.iter().all(|put| trace.track_of(put).starts_with("proxy ")));
    assert_eq!(row(&outcome.exits_with(0), "3 0 mapped kernel"), [2, 104]);
}

#[test]
fn every_event_is_written_or_counted_as_dropped() {
    let file = NamedTempFile::new().unwrap();
    let outcome = in_c("flood").env("SYMHEAP_TRACE", file.path()).succeeds();
    assert_eq!(row(&outcome, "0 1 mapped host"), [100_000, 800_000]);
    let number_after = |word| {
        let rest = outcome.stderr.split_once(word).map_or("0", |(_, rest)| rest);
        rest.split([' ', ',']).next().unwrap().parse::<usize>().unwrap()
    };
    let text = std::fs::read_to_string(&file).unwrap();
    assert_eq!(text.matches(r#""ph":"X""#).count(), number_after("wrote "));
    let puts = text.matches(r#""cat":"host","name":"put""#).count();
    assert!(puts <= 100_000 && puts + number_after("dropped ") >= 100_000, "{outcome}");
}

#[test]
fn a_job_that_times_out_shows_its_unfinished_waits() {
    let file = NamedTempFile::new().unwrap();
    let run = |seconds: &str| {
        let mut job = in_c("lost-signal");
        job.env("SYMHEAP_TRACE", file.path()).env("SYMHEAP_TIMEOUT", seconds).outcome()
    };
    // A PE that is starved for a second is left out.
    let is_whole = |outcome: &Outcome| !outcome.stderr.contains("are missing");
    let mut outcomes = (0..5).map(|_| times_out(run, |report| report == LOST_SIGNAL));
    let outcome = outcomes.find(is_whole).unwrap();
    assert_eq!(row(&outcome.exits_with(124), "0 3 mapped host"), [1, 8]);
    let trace = Trace::read(&file);
    let finished = |pe, name| trace.named(pe, name)[0]["args"]["finished"].as_bool().unwrap();
    assert!(finished(0, "barrier 40 of the world team"));
    assert!(!finished(0, "barrier 41 of the world team"));
    assert!(!finished(3, "wait_until at host heap+0x8"));
}

#[test]
fn the_others_traces_outlive_a_killed_pe() {
    let is_whole = |(outcome, _): &(Outcome, _)| outcome.stderr.contains("moments of PE 3 are");
    let (outcome, trace) = (0..5).map(|_| traced(&mut in_c("killed"))).find(is_whole).unwrap();
    assert_eq!(row(&outcome.exits_with(128 + 9), "2 3 mapped host"), [1, 8]);
    assert!(!trace.named(0, "an allocation of 32 bytes at host heap+0x0").is_empty());
}

#[test]
fn ctrl_c_leaves_a_whole_file_and_the_table() {
    let file = NamedTempFile::new().unwrap();
    let running = in_c("lost-signal").env("SYMHEAP_TRACE", file.path()).start();
    let has_events = || std::fs::read_to_string(&file).unwrap().contains("barrier 40");
    eventually("the job hangs", has_events);
    kill_process_group(running.group(), Signal::INT).unwrap();
    running.finish().fails_saying(&["symheap: wrote"]);
    Trace::read(&file);
}

#[test]
fn a_file_that_cannot_be_written_is_refused_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    let words = ["cannot write the trace to", "absent/trace.json", "No such file"];
    let file = folder.path().join("absent/trace.json");
    let mut job = symheap();
    job.args(["run", "-n", "2", "--trace"]).arg(&file).args(["echo", "started"]);
    assert_eq!(job.outcome().exits_with(1).fails_saying(&words).stdout, "");
    let mut alone = command(program("diagnosis/hangs"));
    alone.arg("traffic").env("SYMHEAP_TRACE", &file).outcome().fails_saying(&words);
}

#[test]
#[ignore = "needs root, for network namespaces"]
fn hosts_share_one_file_and_one_clock() {
    let (cluster, folder) = (Cluster::new(2), tempfile::tempdir().unwrap());
    // Without time namespaces, the hosts' clocks are equal to begin with.
    let skewed = ["--time", "--fork", "--kill-child", "--monotonic=1000"];
    let can_skew = command("unshare").args(skewed).arg("true").outcome().status.success();
    let start = |(rank, host): (usize, usize)| {
        let mut pe = cluster.pe(host, rank, 4, "unshare");
        pe.args(if can_skew && host == 1 { &skewed[..] } else { &[] });
        pe.arg(program("diagnosis/hangs")).arg("traffic");
        pe.env("SYMHEAP_TRACE", folder.path().join(rank.to_string())).start()
    };
    let pes: Vec<_> = [0, 0, 1, 1].into_iter().enumerate().map(start).collect();
    let outcomes: Vec<_> = pes.into_iter().map(|pe| pe.finish().exits_with(0)).collect();
    let writer = outcomes.iter().find(|outcome| outcome.stderr.contains("wrote")).unwrap();
    assert_eq!(row(writer, "1 2 tcp host"), [4, 3008]);
    assert_eq!(row(writer, "2 3 mapped host"), [4, 3008]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    Trace::read(folder.path().join("0")).check_clocks(4);
}
