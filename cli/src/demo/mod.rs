//! `symheap demo`: heat spreads through a plate whose rows are shared among the PEs' devices.

pub mod grid;
mod picture;
mod plate;
pub mod solver;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::console::Console;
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
    #[command(flatten)]
    problem: Problem,
    #[command(flatten)]
    options: JobOptions,
}

#[derive(clap::Args)]
pub struct Problem {
    /// Rows and columns of the plate, up to 16384
    #[arg(long, default_value_t = 512, value_parser = clap::value_parser!(u32).range(1..=16384))]
    size: u32,
    /// Time steps
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// Write the final temperatures as a picture
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
}

impl Problem {
    fn check_shared_by(&self, pes: usize) -> Result<()> {
        let rows = self.size;
        ensure!(
            pes <= rows as usize,
            "{pes} PEs cannot share {rows} rows: lower -n or raise --size"
        );
        Ok(())
    }

    fn command(&self) -> Result<Vec<OsString>> {
        let mut command = vec![
            std::env::current_exe().context("cannot find this program")?.into(),
            "demo-pe".into(),
            format!("--size={}", self.size).into(),
            format!("--steps={}", self.steps).into(),
        ];
        if let Some(path) = &self.picture {
            command.push(OsString::from_iter(["--picture=".as_ref(), path.as_os_str()]));
        }
        Ok(command)
    }
}

pub fn main(Args { other, pes, problem, options }: Args) -> Result<ExitCode> {
    if let Some(Other::Grid(args)) = other {
        return grid::main(args);
    }
    let settings = options.settings()?;
    if pes.is_none() && symheap::internal::has_launcher(&settings) {
        let mut progress = Progress::new(problem.steps.into());
        return solver::as_pe(&problem, settings, &mut |line| progress.show(line));
    }
    let pes = pes.unwrap_or(DEFAULT_PES);
    problem.check_shared_by(pes)?;
    let mut job = Job::new(pes, problem.command()?, options.variables());
    let mut progress = Progress::new(problem.steps.into());
    job.stdout = run::by_line(move |line| progress.show(line));
    run::to_the_end(job)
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
        let print = |line: &str| Console::Output.say(line);
        match (line.strip_prefix(PROGRESS).and_then(|done| done.parse::<u64>().ok()), &self.bar) {
            (None, _) => print(line),
            (Some(done), Some(bar)) if done == self.steps => bar.finish_and_clear(),
            (Some(done), Some(bar)) => bar.set_position(done),
            (Some(done), None) => {
                let tenths = done * 10 / self.steps;
                if std::mem::replace(&mut self.tenths_shown, tenths) < tenths {
                    print(&format!("step {done} of {}", self.steps));
                }
            }
        }
    }
}
