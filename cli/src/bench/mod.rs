//! `symheap bench`: times operations by initiator, heap and route, and checks the data they move.
//!
//! With no launcher the PEs are threads. So they can share a GPU without taking turns, and on the
//! CPU device a kernel and the proxy can each have a core.
//! Start with `plan`, which chooses the jobs, and then `job`.

mod arena;
mod cores;
mod figures;
mod host;
mod job;
mod kernel;
mod operation;
mod plan;
mod plot;
mod samples;
mod stream;
mod studies;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use symheap::internal::{has_launcher, parse_size};
use symheap::{DeviceChoice, Pe};

use self::figures::{Skipped, Trial};
use self::operation::{Family, Heap, Initiator, Operation};
use self::plan::Setup;
use self::samples::Timing;
use self::studies::start_up;
pub use self::studies::start_up::empty_pe;
use crate::console::Console;
use crate::options::{DEFAULT_PES, JobOptions};

const LARGEST_SIZE: u64 = 256 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// What to time [default: the commonest]
    #[arg(value_name = "OPERATION")]
    operations: Vec<Operation>,
    /// Time every operation
    #[arg(long, conflicts_with = "operations")]
    all: bool,
    /// Who starts operations [default: each]
    #[arg(long, value_delimiter = ',')]
    initiator: Vec<Initiator>,
    /// The heap that they work in [default: each]
    #[arg(long, value_delimiter = ',')]
    memory: Vec<Heap>,
    /// Bytes in a message: multiples of 8, up to 256M
    #[arg(long, value_delimiter = ',', default_value = "8,1K,32K,1M", value_parser = size)]
    sizes: Vec<usize>,
    /// Use verbs through one NIC a PE: its nearest, its farthest, or each in turn
    #[arg(long)]
    nic: Option<Nics>,
    /// The number of PEs to start [default: 2; under a launcher, be one of its PEs]
    #[arg(short = 'n', value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    pes: Option<u16>,
    #[command(flatten)]
    timing: Timing,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also draw the figures
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    options: JobOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Nics {
    Nearest,
    Farthest,
    Both,
}

fn size(text: &str) -> Result<usize, String> {
    let bytes = parse_size(text.trim())?;
    let fits = (8..=LARGEST_SIZE).contains(&bytes) && bytes % 8 == 0;
    fits.then_some(bytes as usize).ok_or_else(|| "expected a multiple of 8, from 8 to 256M".into())
}

/// The values that were named, or else the `usual` ones: each once, in the enum's order.
fn chosen<T: ValueEnum + PartialEq>(named: &[T], usual: impl Fn(&T) -> bool) -> Vec<T> {
    let is_chosen = |it: &&T| if named.is_empty() { usual(it) } else { named.contains(it) };
    T::value_variants().iter().filter(is_chosen).cloned().collect()
}

impl Args {
    fn operations(&self) -> Vec<Operation> {
        chosen(&self.operations, |it| self.all || it.is_default())
    }
}

pub fn main(args: Args) -> Result<ExitCode> {
    let settings = args.options.settings()?;
    let launched = has_launcher(&settings) || std::env::var_os("SYMHEAP_JOB").is_some();
    ensure!(!launched || args.pes.is_none(), "under a launcher, give -n to the launcher");
    if let Some(file) = &args.plot {
        let has_curves = args.operations().iter().any(|it| it.family() != Family::Study);
        ensure!(has_curves, "--plot draws transfers, atomics and collectives, and none is chosen");
        // Under a launcher, only PE 0's host needs the folder.
        let folder = std::path::absolute(file)?.with_file_name("");
        ensure!(launched || folder.is_dir(), "cannot write {}: no such folder", file.display());
    }
    let (setups, mut skipped) = plan::setups(&args, settings, launched)?;
    let (mut trials, has_jobs) = (Vec::<Trial>::new(), !setups.is_empty());
    for mut setup in setups {
        // So that a fallback to the CPU device is reported once.
        if !launched && trials.iter().any(|it| matches!(it.device, Some((_, false)))) {
            setup.settings.device = DeviceChoice::Cpu;
        }
        let trial = if launched { as_pe(&args, &setup) } else { alone(&args, &setup) }?;
        let Some(mut trial) = trial else { continue };
        trial.skipped.retain(|it| !skipped.contains(it));
        skipped.append(&mut trial.skipped);
        if !args.json && !trial.is_empty() {
            Console::Output.print(table::trial(&trial));
        }
        trials.push(trial);
    }
    // Of the PEs of a job, only the first has a trial.
    if !trials.is_empty() || !has_jobs {
        report(&args, trials, skipped)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs a job whose PEs are threads of this process.
fn alone(args: &Args, setup: &Setup) -> Result<Option<Trial>> {
    let pes = args.pes.map_or(DEFAULT_PES, usize::from);
    let measure = |pe: &Pe| job::measure(pe, args, setup, true);
    let mut trial = symheap::run_threads(pes, &setup.settings, measure)?.swap_remove(0);
    if let Some(trial) = trial.as_mut().filter(|_| setup.times_start_up()) {
        let mut variables = args.options.variables();
        variables.push(("SYMHEAP_TRANSPORT", setup.settings.transport.to_string()));
        variables.push(("SYMHEAP_NIC_CHOICE", setup.settings.nic_choice.to_string()));
        variables.push(("SYMHEAP_MAX_NICS", setup.settings.max_nics.to_string()));
        trial.start_up = start_up::whole_job(pes, &variables, args.timing.runs)?;
    }
    Ok(trial)
}

fn as_pe(args: &Args, setup: &Setup) -> Result<Option<Trial>> {
    let pe = Pe::init_with(setup.settings.clone())?;
    let trial = job::measure(&pe, args, setup, false);
    let trial = trial.inspect_err(|error| pe.abort(&crate::console::describe(error)))?;
    pe.finalize()?;
    let rejoin = || start_up::rejoin(&setup.settings, args.timing.runs);
    let start_up = setup.times_start_up().then(rejoin).transpose()?.unwrap_or_default();
    Ok(trial.map(|trial| Trial { start_up, ..trial }))
}

fn report(args: &Args, mut trials: Vec<Trial>, mut skipped: Vec<Skipped>) -> Result<()> {
    trials.retain(|it| !it.is_empty());
    for operation in args.operations() {
        if !trials.iter().any(|it| it.has(operation)) {
            skipped.push(Skipped::new(operation, operation.requirement()));
        }
    }
    if trials.is_empty() {
        let reasons = skipped.iter().map(|it| format!("\n  {}: {}", it.what, it.reason));
        bail!("nothing that was chosen can be timed{}", reasons.collect::<String>());
    }
    let form = if args.json { figures::json } else { table::ending };
    Console::Output.print(form(&trials, &skipped));
    if let Some(file) = &args.plot {
        let written = std::fs::write(file, plot::svg(&trials)?);
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(())
}
