//! What a command cannot write fails it, with the cause.

use std::io::Read;

use symheap_tests::{Run, program};

use crate::shell;

#[test]
fn a_full_disk_fails_every_command_that_prints() {
    let commands = ["run -n 2 echo result", "run -n 1 printf x", "run -n 2 yes", "info", "--help"];
    for command in commands {
        let outcome = shell(&format!(r#""$0" {command} > /dev/full"#)).outcome().exits_with(1);
        assert_eq!(outcome.stderr.lines().count(), 1, "{outcome}");
        outcome.fails_saying(&["cannot write to standard output", "No space left on device"]);
    }
    shell(r#""$0" selftest --list > /dev/full"#).outcome().fails_saying(&["No space left"]);
    shell(r#""$0" run -n 1 sh -c 'echo x >&2' 2> /dev/full"#).outcome().exits_with(1);
    shell(r#""$0" run -n 1 sh -c 'echo x; exit 7' > /dev/full"#).outcome().exits_with(7);
    shell(r#""$0" run -n 1 true > /dev/full"#).succeeds();
}

#[test]
fn other_write_errors_are_named_too() {
    let folder = tempfile::tempdir().unwrap();
    let mut limited = shell(r#"ulimit -f 4; "$0" run -n 1 seq 10000 > "$1""#);
    let outcome = limited.arg(folder.path().join("output")).outcome().exits_with(1);
    outcome.fails_saying(&["standard output", "raise `ulimit -f`, which is 4 KiB"]);
    let outcome = shell(r#""$0" run -n 1 echo x 1< /dev/null"#).outcome().exits_with(1);
    outcome.fails_saying(&["standard output", "Bad file descriptor"]);
}

#[test]
fn a_trace_that_is_cut_short_fails_the_launcher() {
    let folder = tempfile::tempdir().unwrap();
    // The limit is the launcher's alone, and its messages go through a pipe.
    let line = r#"set -o pipefail; (ulimit -S -f 1
        "$0" run -n 2 --trace "$1" sh -c 'ulimit -f unlimited; exec "$0"' "$2") 2>&1 | cat >&2"#;
    let outcome = shell(line).arg(folder.path().join("trace")).arg(program("ring")).outcome();
    outcome.exits_with(1).fails_saying(&["could not write all of the trace", "File too large"]);
}

#[test]
fn a_non_blocking_output_loses_nothing() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&writer, true).unwrap();
    // The harness takes the output, so the pipe comes in as the input. Each line overfills it.
    let line = r#"exec "$0" run -n 2 head -c 3000000 /dev/zero >&0 < /dev/null"#;
    let launcher = shell(line).start_with(writer.into());
    assert_eq!(reader.read_to_end(&mut Vec::new()).unwrap(), 6_000_000);
    launcher.finish().exits_with(0);
}
