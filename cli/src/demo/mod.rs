//! `symheap demo`: heat spreads through a plate whose rows are shared among the PEs' devices.
//! It uses only the public API. Start with `solver`.

mod grid;
mod picture;
mod plate;
mod solver;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use symheap::{Pe, Settings};

use crate::console::Console;
use crate::installation::this_program;
use crate::options::{DEFAULT_PES, JobOptions};
use crate::run::{self, Job};

/// Starts the line in which PE 0 tells the launcher how many steps are done.
const PROGRESS: &str = "step ";

#[derive(clap::Subcommand)]
enum Other {
    /// Launch five single-GPU kernels across the PEs, and print each speed-up
    Grid(grid::Args),
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    other: Option<Other>,
    /// The number of PEs to start [default: 2; under mpirun, srun or torchrun, be one of their PEs]
    #[arg(short = 'n', value_name = "N")]
    pes: Option<usize>,
    /// Rows and columns of the plate, up to 16384
    #[arg(long, default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..=16384))]
    size: u32,
    /// Time steps
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// Write the final temperatures as a picture
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
    #[command(flatten)]
    options: JobOptions,
}

impl Args {
    fn check_shared_by(&self, pes: usize) -> Result<()> {
        let rows = self.size as usize;
        ensure!(pes <= rows, "{pes} PEs cannot share {rows} rows: lower -n or raise --size");
        Ok(())
    }
}

pub fn main(args: Args) -> Result<ExitCode> {
    let (pes, options) = match &args.other {
        Some(Other::Grid(grid)) => (grid.pes, &grid.options),
        None => (args.pes, &args.options),
    };
    let (settings, mut progress) = (options.settings()?, Progress::new(args.steps.into()));
    if pes.is_none() && symheap::internal::has_launcher(&settings) {
        return as_pe(&args, settings, &mut |line| progress.show(line));
    }
    // Each PE is `symheap demo-pe`, with the arguments that `symheap demo` was given.
    let mut command = vec![this_program()?.into(), "demo-pe".into()];
    command.extend(std::env::args_os().skip(2));
    let mut job = Job::new(pes.unwrap_or(DEFAULT_PES), command, options.variables());
    if args.other.is_none() {
        args.check_shared_by(job.pes)?;
        job.stdout = run::by_line(move |line| progress.show(line));
    }
    run::to_the_end(job)
}

/// A PE of the job that [`main`] starts.
pub fn started_pe(args: Args) -> Result<ExitCode> {
    as_pe(&args, Settings::from_env()?, &mut |line| Console::Output.say(line))
}

/// Takes each line of a PE's output.
type Say<'a> = &'a mut dyn FnMut(&str);

/// Runs either demo as one PE. Only PE 0's lines reach `say`.
fn as_pe(args: &Args, settings: Settings, say: Say<'_>) -> Result<ExitCode> {
    let pe = Pe::init_with(settings.clone())?;
    let say: Say<'_> = if pe.rank() == 0 { say } else { &mut |_| () };
    let outcome = match &args.other {
        Some(Other::Grid(grid)) => grid::demonstrate(&pe, grid, &settings, say),
        None => solver::demonstrate(&pe, args, &settings, say),
    };
    outcome.inspect_err(|error| pe.abort(&error.to_string()))?;
    pe.finalize()?;
    Ok(ExitCode::SUCCESS)
}

/// Shows PE 0's output: its progress as a bar on a terminal, and elsewhere as a line for each tenth.
struct Progress {
    steps: u64,
    bar: Option<ProgressBar>,
    tenths_shown: u64,
}

impl Progress {
    fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:40} step {pos} of {len}, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(steps), ProgressDrawTarget::stdout())
            .with_style(style.expect("the template is valid"));
        let drawn = std::io::stdout().is_terminal() && !bar.is_hidden();
        Self { steps, bar: drawn.then_some(bar), tenths_shown: 0 }
    }

    fn show(&mut self, line: &str) {
        match (line.strip_prefix(PROGRESS).and_then(|done| done.parse::<u64>().ok()), &self.bar) {
            (None, _) => Console::Output.say(line),
            (Some(done), Some(bar)) if done == self.steps => bar.finish_and_clear(),
            (Some(done), Some(bar)) => bar.set_position(done),
            (Some(done), None) => {
                let tenths = done * 10 / self.steps;
                if std::mem::replace(&mut self.tenths_shown, tenths) < tenths {
                    Console::Output.say(format_args!("step {done} of {}", self.steps));
                }
            }
        }
    }
}
