//! `symheap selftest`: it passes on a sound build, and shows each kind of fault.

mod common;

use common::{FaultyCompiler, run, symheap};

fn listed(filters: &str) -> usize {
    run(&mut symheap(&format!("selftest --list {filters}"))).status(0).text.lines().count()
}

#[test]
fn every_case_passes_on_mapped_memory() {
    run(&mut symheap("selftest --transport shm --device cpu --time-limit 600"))
        .status(0)
        .says(&format!("PASSED: {} cases passed, 0 failed, 0 rows unavailable", 4 * listed("")))
        .says("shm --proxy cpu discrete device");
}

#[test]
fn every_case_passes_over_tcp() {
    run(&mut symheap("selftest -n 3 --transport tcp --device cpu --time-limit 600"))
        .status(0)
        .says(&format!("PASSED: {} cases passed, 0 failed, 0 rows unavailable", 2 * listed("")))
        .says("tcp cpu discrete device");
}

#[test]
fn other_numbers_of_pes_pass() {
    let filters =
        "heap/put-nbi/private signal-add/device quiet/host barrier contended busy full-heap";
    for (pes, flag, routes) in [(1, "", 2), (3, "", 2), (4, "--proxy", 1)] {
        let args = format!("selftest -n {pes} --transport shm --device cpu {flag} {filters}");
        run(symheap(&args).arg("--time-limit=600").env("SYMHEAP_CPU_DISCRETE", "1"))
            .status(0)
            .says(&format!("PASSED: {} cases passed", routes * listed(filters)));
    }
}

#[test]
fn devices_that_do_not_map_each_other_meet_in_shared_memory() {
    let filters = "host/device-heap/large-get/device host/device-heap/atomics/32 \
                   host/device-heap/signal- thread/device-heap/fence";
    let args = format!("selftest --transport shm --proxy --device cpu --time-limit 600 {filters}");
    run(symheap(&args).envs([("SYMHEAP_PEER_ACCESS", "none"), ("SHMEM_DEBUG", "1")]))
        .status(0)
        .says("PE 0: its peer access to PE 1 is none")
        .says(&format!("PASSED: {} cases passed", 2 * listed(filters)));
}

/// Runs cases shuffled on 3 PEs, with a device heap that hosts reach by the device path.
fn shuffled(flags: &str, filters: &str) -> common::Ended {
    let args = format!("selftest -n 3 -v --device cpu --time-limit 600 {flags} {filters}");
    let ended = run(symheap(&args).envs([("SYMHEAP_SHUFFLE", "1"), ("SYMHEAP_CPU_DISCRETE", "1")]));
    ended.status(0).says(" 0 failed, 0 rows unavailable");
    ended
}

#[test]
fn each_ordering_case_fails_without_its_guard_on_every_route() {
    for flags in ["--transport shm --proxy", "--transport tcp"] {
        let ended = shuffled(
            flags,
            "host/host-heap/unguarded host/device-heap/unguarded thread/host-heap/unguarded thread/device-heap/unguarded",
        );
        for guard in ["fence", "signal", "quiet", "barrier", "source-reuse", "early-read"] {
            ended.says(&format!("ok host/host-heap/unguarded/{guard}"));
            ended.says(&format!("ok thread/device-heap/unguarded/{guard}"));
        }
        ended.says("ok thread/device-heap/unguarded/atomics");
    }
}

#[test]
fn a_sample_of_the_cases_passes_when_shuffled() {
    let filters = "host/device-heap/signal-set/host host/device-heap/large-put/device host/device-heap/resize \
        thread/host-heap/fence/device thread/device-heap/quiet/host thread/device-heap/atomics/64 \
        warp/device-heap/signal-add/device warp/device-heap/strided warp/device-heap/source-reuse \
        block/device-heap/barrier block/device-heap/early-read block/device-heap/team/";
    shuffled("--transport shm --proxy", filters).says(&format!("{} cases passed", listed(filters)));
}

#[test]
fn check_finds_no_bug_in_a_sample() {
    let filters = "signal-add thread/device-heap/put-nbi warp/device-heap/team resize full-heap";
    let args = format!("selftest --transport shm --proxy --device cpu --time-limit 600 {filters}");
    run(symheap(&args).envs([("SYMHEAP_CHECK", "1"), ("SYMHEAP_CPU_DISCRETE", "1")]))
        .status(0)
        .says(&format!("PASSED: {} cases passed", listed(filters)));
}

#[test]
fn flags_and_filters_narrow_the_run() {
    run(&mut symheap("selftest --transport shm --proxy --device cpu -v host/host-heap/values"))
        .status(0)
        .says("ok host/host-heap/values")
        .says("shm --proxy cpu host 1 ok - - - shm --proxy cpu device - - - -")
        .says("2 cases passed")
        .does_not_say("shm cpu");
}

#[test]
fn an_unavailable_route_is_skipped_unless_it_was_asked_for() {
    let selftest = |flags: &str| {
        let args = format!("selftest --device cpu host/host-heap/values {flags}");
        run(symheap(&args).env("SYMHEAP_NIC", "no-such-nic"))
    };
    selftest("").status(0).says("verbs cpu skipped: ").says("6 cases passed, 0 failed, 2 rows");
    selftest("--transport verbs").status(1).says("verbs cpu FAILED, asked for but unavailable: ");

    let no_gpu = |args| run(symheap(args).env("CUDA_VISIBLE_DEVICES", ""));
    no_gpu("selftest host/host-heap/values").status(0).says("shm cuda skipped: ");
    no_gpu("selftest --device cuda").status(1).says("shm cuda FAILED, asked for but unavailable");
}

#[test]
fn wrong_data_a_crash_and_a_hang_each_fail_their_case_and_the_rest_still_run() {
    let compiler = FaultyCompiler::new(&[
        ["symheap/copy.cuh", "left > 0; left -= step", "left > 8; left -= step"],
        // Where the request is made: the library's own, sound kernel may be the one that applies it.
        ["symheap.cuh", "bit_xor, Op::Xor", "bit_xor, Op::Or"],
        ["symheap.cuh", "Status fence() const {", "& if (rank() == 1) raise(SIGKILL);"],
        [
            "symheap.cuh",
            "Status barrier(int team = WORLD_TEAM) const {",
            "& if (rank() == 0) raise(SIGSTOP);",
        ],
    ]);
    let cases = ["put/private", "fence/device", "barrier", "test", "atomics/32", "atomics/float"];
    let mut selftest = symheap("selftest --transport shm --proxy --device cpu -v --time-limit 15");
    selftest.args(cases.map(|case| format!("thread/device-heap/{case}")));
    run(compiler.install(&mut selftest).env("SYMHEAP_CPU_DISCRETE", "1"))
        .status(1)
        .says("FAILED thread/device-heap/put/private PE ")
        .says("wrong data in the symmetric data")
        .says("FAILED thread/device-heap/fence/device-flag PE 1 was killed by SIGKILL")
        .says("FAILED thread/device-heap/barrier the time limit of 15s ran out")
        .says("ok thread/device-heap/test")
        .says("FAILED thread/device-heap/atomics/32-bit")
        .says("u32: wrong data in the words")
        .says("ok thread/device-heap/atomics/float")
        .says("device - FAILED 4/6 - -")
        .says("FAILED: 2 cases passed, 4 failed");
}

#[test]
fn a_job_that_cannot_start_fails_its_cases_with_the_cause() {
    run(symheap("selftest --transport shm --device cpu block/").env("CXX", "no-such-compiler"))
        .status(1)
        .says("FAILED the job's start")
        .says("`no-such-compiler`, which cannot be run")
        .says(&format!("0 cases passed, {} failed", 4 * listed("block/")));
}

#[test]
fn bad_input_is_refused_by_name() {
    run(&mut symheap("selftest nothing-is-called-this")).status(1).says("no case matches");
    run(&mut symheap("selftest --time-limit 0")).status(2).says("positive number of seconds");
    run(&mut symheap("selftest --time-limit nan")).status(2).says("positive number of seconds");
    run(&mut symheap("selftest -n 0")).status(1).does_not_say("PASSED");
    run(symheap("selftest").env("SYMHEAP_PROXY", "maybe")).status(1).says("SYMHEAP_PROXY");
}
