//! `symheap run`: starts a program's PEs on this machine.

mod job;
mod keeper;
mod output;
mod processes;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::options::{JobOptions, WatchOptions};
pub use job::Job;
pub use output::by_line;

#[derive(clap::Args)]
pub struct Args {
    /// The number of PEs
    #[arg(short = 'n', value_name = "N")]
    pes: usize,
    #[command(flatten)]
    options: JobOptions,
    #[command(flatten)]
    watch: WatchOptions,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn main(args: Args) -> Result<ExitCode> {
    // SAFETY: no thread has been started yet.
    unsafe { keeper::split() }?;
    let mut variables = args.options.variables();
    variables.extend(args.watch.variables());
    to_the_end(Job::new(args.pes, args.command, variables))
}

/// Runs a job, names its first failure, and returns that failure's status.
pub fn to_the_end(job: Job) -> Result<ExitCode> {
    Ok(job.run()?.map_or(ExitCode::SUCCESS, |failure| {
        if failure.status != 0 {
            // The status matters even when nobody reads this.
            let _ = writeln!(std::io::stderr(), "symheap: {}", failure.message);
        }
        ExitCode::from(failure.status)
    }))
}
