//! `symheap bench`. Its figures are only checked against each other.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;
use symheap_tests::{Outcome, Run, job, symheap, symheap_path};

fn with(mut command: Command, flags: &str) -> Outcome {
    command.args(["bench", "--run-time=1", "--device=cpu"]).args(flags.split(' ')).outcome()
}

fn bench(flags: &str) -> Outcome {
    with(symheap(), flags)
}

fn report(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.exits_with(0).stdout).unwrap()
}

/// Each row's operation, initiator and heap, and `proxy` if it goes through that.
fn rows(trial: &Value) -> BTreeSet<String> {
    let name = |row: &Value| {
        let words = ["operation", "initiator", "memory"].map(|key| row[key].as_str().unwrap());
        words.join(" ") + if row["through_proxy"] == true { " proxy" } else { "" }
    };
    trial["rows"].as_array().unwrap().iter().map(name).collect()
}

#[test]
fn every_operation_has_a_figure_and_a_panel() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = symheap();
    command.current_dir(&folder);
    let report =
        report(with(command, "--all --transport=shm --runs=1 --sizes=72 --json --plot=a.svg"));
    let [mapped, proxied] = [0, 1].map(|at| rows(&report["trials"][at]));
    // Nine operations for six ways, four for four, and four studies.
    assert_eq!((mapped.len(), proxied.len()), (9 * 6 + 4 * 4 + 5, 9 * 2 + 4 + 1), "{mapped:?}");
    for row in ["alltoall stream device", "beside-bulk kernel host proxy", "copy kernel device"] {
        assert!(mapped.contains(row), "{row}");
    }
    assert!(mapped.contains("reduce-beside-copy stream device"));
    assert!(proxied.iter().all(|row| row.ends_with(" device proxy")), "{proxied:?}");
    assert!(report["trials"][0]["start_up"]["job_ms"]["median"].as_f64().unwrap() > 0.0);
    let skipped = report["skipped"].as_array().unwrap().iter().map(|it| &it["what"]);
    let on_a_stream = "put-value, fetch-add, compare-swap, add on a stream";
    assert_eq!(skipped.collect::<Vec<_>>(), [on_a_stream, "staged"]);

    let plot = std::fs::read_to_string(folder.path().join("a.svg")).unwrap();
    for text in ["<svg", "fcollect over shm with --proxy", "kernel, device heap", "compare-swap"] {
        assert!(plot.contains(text), "{text}");
    }
}

#[test]
fn under_a_launcher_one_pe_reports_each_size() {
    let flags = "put alltoall staged start-up --initiator=host --memory=device --transport=tcp \
                 --runs=3 --sizes=3k,8 --json";
    let report = report(with(job(3, symheap_path()), flags));
    let [trial, staged] = [0, 1].map(|at| &report["trials"][at]);
    assert!(trial["route"] == "tcp" && trial["size"] == 3 && trial["threads"] == false, "{trial}");
    for (at, bytes) in [8.0, 3072.0, 8.0, 3072.0].into_iter().enumerate() {
        let figure = |name, which| trial["rows"][at][name][which].as_f64().unwrap();
        let spread = ["least", "median", "most"].map(|which| figure("latency_us", which));
        assert!(spread[0] > 0.0 && spread.is_sorted(), "{report}");
        let moved = figure("million_per_second", "median") * bytes;
        assert!((moved / figure("megabytes_per_second", "median") - 1.0).abs() < 1e-9);
    }
    assert!(trial["start_up"]["init_and_finalize_ms"].is_object(), "{trial}");
    assert!(staged["rows"][0]["between_devices_percent"].is_object(), "{staged}");
}

#[test]
fn with_no_compiler_kernels_are_skipped_unless_named() {
    let without_compiler = |flags: &str| {
        let mut command = symheap();
        command.env("CXX", "/no/such/compiler");
        with(command, &format!("put --transport=shm --memory=host --runs=1 --sizes=64k{flags}"))
    };
    let text = without_compiler("").exits_with(0).stdout;
    for part in ["\n  PE 0: cores ", "By a stream", "put        64K ", "Skipped kernels: "] {
        assert!(text.contains(part), "{text}");
    }
    without_compiler(" --initiator=kernel").fails_saying(&["/no/such/compiler"]);
}

#[test]
fn bad_flags_are_named() {
    bench("--nic=both --transport=tcp").fails_saying(&["--nic", "the transport is tcp"]);
    bench("add --initiator=stream").fails_saying(&["add: it needs the host or a kernel"]);
    bench("overlap --plot=a.svg").fails_saying(&["--plot draws"]);
    bench("--plot=/no/such/a.svg").fails_saying(&["cannot write /no/such/a.svg"]);
    with(job(1, symheap_path()), "put").fails_saying(&["at least 2 PEs"]);
    with(job(2, symheap_path()), "-n3").fails_saying(&["give -n to the launcher"]);
    for size in ["0", "12", "1G"] {
        assert!(bench(&format!("--sizes={size}")).exits_with(2).stderr.contains("from 8 to 256M"));
    }
}
