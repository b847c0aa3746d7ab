//! `shmem_global_exit`, and the implicit finalize of `start_pes`.

use symheap_tests::{Run, command, job, program};

#[test]
fn global_exit_gives_its_status_and_flushes_every_pe() {
    for others in ["wait", "compute", "read"] {
        for status in [0, 42] {
            let arguments = ["global-exit", &*status.to_string(), others].map(String::from);
            let outcome =
                job(3, program("special/ending")).args(arguments).outcome().exits_with(status);
            for text in ["[unflushed 0]", "[unflushed 1]", "[unflushed 2]", "exit handler of PE 1"]
            {
                assert!(outcome.stdout.contains(text), "no {text} from {outcome}");
            }
            let said =
                if status == 0 { "" } else { "symheap: PE 1 called shmem_global_exit(42)\n" };
            assert_eq!(outcome.stderr, said);
        }
    }
}

#[test]
fn global_exit_on_every_pe_gives_one_of_their_statuses() {
    let arguments = ["all-global-exit", "10", "wait"];
    let outcome = job(4, program("special/ending")).args(arguments).outcome();
    assert!(matches!(outcome.status.code(), Some(10..=13)), "{outcome}");
    command(program("special/ending")).args(arguments).outcome().exits_with(10);
}

#[test]
fn a_failing_exit_after_start_pes_does_not_wait_for_peers() {
    let outcome = job(3, program("special/ending")).args(["start-pes", "5", "wait"]).outcome();
    outcome.exits_with(5).fails_saying(&["PE 1 exited with status 5"]);
}
