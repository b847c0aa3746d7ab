//! The transport against Soft-RoCE, with a mock host. All cases share one boot of the guest.

mod failures;
mod job;
mod ordering;
mod staged;
mod transfers;

use std::process::Command;
use std::time::Instant;

const IN_GUEST: &str = "SYMHEAP_TEST_IN_GUEST";
/// Set it to run only the cases whose names contain it.
const ONLY: &str = "SYMHEAP_TEST_CASE";

macro_rules! cases {
    ($($case:path,)*) => { &[$((stringify!($case), $case)),*] };
}

/// They run one at a time, for some count the process's threads or change its limits.
const CASES: &[(&str, fn())] = cases![
    transfers::every_size_and_memory,
    transfers::every_size_and_memory_on_a_small_device,
    transfers::a_word_that_straddles_local_chunks_is_one_request,
    transfers::a_stream_of_puts_to_every_peer,
    transfers::segments_grow_while_channels_work,
    transfers::every_atomic,
    transfers::atomics_from_all_sides_lose_nothing,
    transfers::operations_arrive_with_no_further_call,
    transfers::short_puts_share_a_post_under_load,
    transfers::ports_with_different_mtus_agree,
    ordering::a_fence_holds_writes_behind_messages,
    ordering::a_stalled_device_holds_up_no_other_connection,
    ordering::credits_run_out_and_come_back,
    ordering::a_signal_never_passes_its_data,
    ordering::an_unordered_device_is_flushed,
    ordering::writes_to_one_memory_settle_before_the_other,
    staged::every_size_and_memory,
    staged::nothing_passes_a_staged_put,
    staged::a_channel_that_ends_early_signals_no_lost_data,
    failures::ports_are_listed_and_chosen,
    failures::events_that_end_a_port_are_told_from_those_that_do_not,
    failures::a_low_memlock_limit_is_named,
    failures::refused_memory_is_named,
    failures::a_failed_write_names_both_ends,
    failures::a_dead_peer_is_named_rather_than_the_network,
    failures::bad_messages_fail_the_job,
    failures::ports_that_cannot_talk_say_so,
    failures::a_connection_that_breaks_at_the_target_is_reported,
    failures::a_device_with_less_inline_room_is_accepted,
    failures::an_abandoned_channel_forgets_its_buffers,
    failures::an_idle_progress_thread_sleeps,
    failures::teardown_leaves_nothing,
];

#[test]
#[ignore = "needs qemu and the other tools of scripts/guest-run"]
fn soft_roce() {
    let only = std::env::var(ONLY).unwrap_or_default();
    if std::env::var_os(IN_GUEST).is_some() {
        return run_cases(&only);
    }
    let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/guest-run"))
        .args(["env", &format!("{IN_GUEST}=1"), &format!("{ONLY}={only}")])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "verbs::tests::soft_roce"])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    println!("{report}{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && report.contains("1 passed"));
}

fn run_cases(only: &str) {
    let mut outcomes = Vec::new();
    for (name, case) in CASES.iter().filter(|(name, _)| name.contains(only)) {
        let start = Instant::now();
        let passed = std::panic::catch_unwind(case).is_ok();
        println!("{name}: {} in {:.1?}", if passed { "ok" } else { "FAILED" }, start.elapsed());
        outcomes.push(passed);
    }
    assert!(!outcomes.is_empty() && !outcomes.contains(&false));
}
