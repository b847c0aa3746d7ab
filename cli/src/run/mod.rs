//! `symheap run`: starts a program's PEs on this machine.
//!
//! Start with [`job`], which runs them to their end; [`reaper`] clears up if the launcher is killed.

mod job;
mod output;
mod processes;
mod reaper;

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use symheap::DeviceChoice;

use crate::console::{Console, first_loss};
use crate::options::{JobOptions, ToolOptions};
pub use job::Job;
pub use output::by_line;
pub use processes::is_ignored;

#[derive(clap::Args)]
pub struct Args {
    /// The number of PEs
    #[arg(short = 'n', value_name = "N", default_value_t = 1)]
    pes: usize,
    #[command(flatten)]
    options: JobOptions,
    #[command(flatten)]
    tools: ToolOptions,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    command: Vec<OsString>,
}

pub fn main(args: Args) -> Result<ExitCode> {
    // SAFETY: no thread has been started yet.
    unsafe { reaper::split() }?;
    let mut variables = args.options.variables();
    variables.extend(args.tools.variables());
    if symheap::internal::settings_with(&variables)?.device == DeviceChoice::Cpu {
        variables.extend(crate::cudart::variables());
    }
    to_the_end(Job::new(args.pes, args.command, variables))
}

/// Runs a job, names its first failure, and returns that failure's status.
pub fn to_the_end(job: Job) -> Result<ExitCode> {
    // Such a PE only wrote to a pipe that the launcher had closed, and `main` names the cause.
    let is_symptom = |status| status == 128 + libc::SIGPIPE as u8 && first_loss().is_some();
    Ok(job.run()?.filter(|failure| !is_symptom(failure.status)).map_or(
        ExitCode::SUCCESS,
        |failure| {
            if failure.status != 0 {
                Console::Error.say(format_args!("symheap: {}", failure.message));
            }
            ExitCode::from(failure.status)
        },
    ))
}
