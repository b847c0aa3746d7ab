//! `symheap selftest`: every operation on every route, memory and initiator of this machine.
//!
//! One job runs all the cases of a route and device. When a case fails, crashes or hangs, that job
//! ends, and another starts at the next case. `supervisor` starts the jobs, and `worker` is their
//! PEs. Most `cases` describe a script and its outcome, which `trial` has the `interpreter` carry out.

mod busy_driver;
mod cases;
mod interpreter;
mod kernels;
mod launched;
mod plan;
mod supervisor;
mod table;
mod trial;
pub mod worker;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::options::JobOptions;
use table::Table;

#[derive(clap::Args)]
pub struct Args {
    /// The number of PEs to start [default: 2; under mpirun, srun or torchrun, be one of their PEs]
    #[arg(short = 'n', value_name = "N")]
    pes: Option<usize>,
    #[command(flatten)]
    options: JobOptions,
    /// How long each case may take
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    time_limit: Duration,
    /// Have another thread of each PE load modules, free memory and fill the launch queue
    #[arg(long)]
    busy_driver: bool,
    /// Name the cases and run none
    #[arg(long)]
    list: bool,
    /// Show each case that passes, with its time
    #[arg(short, long)]
    verbose: bool,
    /// Run only the cases whose names contain one of these
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("expected a positive number of seconds")
}

fn say(line: impl std::fmt::Display) {
    crate::console::Console::Output.say(line);
}

pub fn main(args: Args) -> Result<ExitCode> {
    let cases = cases::matching(&args.filters);
    ensure!(!cases.is_empty(), "no case matches {:?}; --list names them all", args.filters);
    if args.list {
        cases.iter().for_each(|case| say(&case.name));
        return Ok(ExitCode::SUCCESS);
    }
    let settings = args.options.settings()?;
    if args.pes.is_none() && symheap::internal::has_launcher(&settings) {
        return launched::main(&args, settings, &cases);
    }
    let start = Instant::now();
    let mut table = Table::default();
    for setup in plan::setups(&settings) {
        match &setup.obstacle {
            Some(obstacle) => table.add_unavailable(&setup, obstacle),
            None => table.add(&setup, &cases, &supervisor::run(&args, &setup, &cases)?),
        }
    }
    say(format_args!("\n{table}\n{} in {:.1?}", table.summary(), start.elapsed()));
    Ok(if table.all_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
