//! `symheap run`, `info` and `bench`.

mod bench;
mod failures;
mod info;
mod placement;
mod starting;
mod streams;

use std::process::Command;

/// A job whose PEs are shell scripts.
fn scripts(pes: usize, script: &str) -> Command {
    let mut command = symheap_tests::job(pes, "sh");
    command.args(["-c", script]);
    command
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}
