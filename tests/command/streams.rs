//! Input and output.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use symheap_tests::{Run, command, job, program, symheap_path};

use crate::{scripts, sorted_lines};

#[test]
fn lines_are_whole_and_each_pes_are_in_order() {
    let outcome = job(4, program("special/chatter")).succeeds();
    for stream in [&outcome.stdout, &outcome.stderr] {
        let mut next = [0; 4];
        for line in stream.lines() {
            let letter = line.chars().last().unwrap();
            let number = &mut next[letter as usize - 'a' as usize];
            let body = letter.to_string().repeat(if *number == 50 { 200_000 } else { 3000 });
            assert!(line == format!("{number} {body}"), "line {number} of {letter} is broken");
            *number += 1;
        }
        assert_eq!(next, [100; 4]);
    }
}

#[test]
fn output_with_no_newline_arrives_unchanged() {
    assert_eq!(scripts(1, r"printf 'a\0b'").succeeds().stdout, "a\0b");
    assert_eq!(scripts(1, "head -c 3000000 /dev/zero").succeeds().stdout.len(), 3_000_000);
}

#[test]
fn only_pe_0_reads_the_input() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"for PE 0").unwrap();
    drop(writer);
    let outcome = scripts(3, r#"echo "$SYMHEAP_RANK:$(cat)""#).start_with(reader.into()).finish();
    assert_eq!(sorted_lines(&outcome.exits_with(0).stdout), ["0:for PE 0", "1:", "2:"]);
}

#[test]
fn a_reader_that_stalls_does_not_keep_the_launcher_from_obeying_a_signal() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut shell = command("sh");
    // The harness takes the output, so the pipe comes in as the input. The PE's one line is more
    // than the pipe holds.
    let line = r#"exec "$0" run -n 1 sh -c 'head -c 1048576 /dev/zero' >&0 < /dev/null"#;
    let launcher = shell.args(["-c", line]).arg(symheap_path()).start_with(writer.into());
    reader.read_exact(&mut [0]).unwrap();
    launcher.signal(Signal::TERM);
    assert_eq!(launcher.finish().status.signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn a_reader_that_leaves_ends_the_job() {
    let pipeline = ["-c", r#""$0" run -n 2 yes | head -n 1"#];
    assert_eq!(command("sh").args(pipeline).arg(symheap_path()).succeeds().stdout, "y\n");
}
