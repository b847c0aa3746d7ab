//! `symheap demo grid`: five single-GPU kernels, each launched across the PEs.

mod trial;
mod workloads;

use anyhow::Result;
use clap::ValueEnum;
use symheap::{Pe, Settings};

use super::Say;
use crate::options::{JobOptions, route};
use trial::Trial;
use workloads::{KERNELS, Kind, Workload};

const SOURCE: &str = include_str!("kernels.cu");

#[derive(clap::Args)]
pub struct Args {
    /// The number of PEs to start [default: 2; under mpirun, srun or torchrun, be one of their PEs]
    #[arg(short = 'n', value_name = "N")]
    pub pes: Option<usize>,
    /// The kernels to run [default: all]
    #[arg(value_name = "KERNEL")]
    kinds: Vec<Kind>,
    /// Multiplies the size of the data; from 0.001 to 100
    #[arg(long, default_value_t = 1.0, value_parser = scale)]
    scale: f64,
    /// How often each kernel is timed
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    #[command(flatten)]
    pub options: JobOptions,
}

fn scale(text: &str) -> Result<f64, &'static str> {
    let scale = text.parse().ok().filter(|scale| (0.001..=100.0).contains(scale));
    scale.ok_or("it is not a number from 0.001 to 100")
}

pub fn demonstrate(pe: &Pe, args: &Args, settings: &Settings, say: Say<'_>) -> Result<()> {
    let (device, repeats) = (pe.device()?, args.repeats);
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    say(&format!("PEs:    {} (cores of PE 0: {cores})", pe.size()));
    say(&format!("Device: {}", device.name()));
    say(&format!("Route:  {}", route(pe, settings)));
    say(&format!("Timed:  from inputs to results in PE 0's host memory; the best of {repeats}"));
    say("Alone:  ordinary launches on PE 0's device\n");
    // SAFETY: the source holds only device code.
    let shared = unsafe { pe.world().compile_grid("kernels.cu", SOURCE, KERNELS) }?;
    // SAFETY: the source holds only device code.
    let plain = unsafe { device.compile("kernels.cu", SOURCE, KERNELS) }?;

    let row = |[title, alone, together, gain, moved, last]: [&str; 6]| {
        format!("{title:<44}{alone:>10}{together:>11}{gain:>10}{moved:>13}{last:>16}")
    };
    say(&row(["", "alone", "all PEs", "speed-up", "bytes moved", "in last launch"]));
    let kinds = if args.kinds.is_empty() { Kind::value_variants() } else { &args.kinds };
    for &kind in kinds {
        let workload = &Workload::new(kind, args.scale);
        let trial =
            Trial { pe, workload, plain: &plain[kind as usize], shared: &shared[kind as usize] };
        let (times, [moved, moved_in_last_launch]) = trial.run(repeats)?;
        let [alone, together] = times.map(|time| time.as_secs_f64() * 1e3);
        say(&row([
            &workload.title,
            &format!("{alone:.1} ms"),
            &format!("{together:.1} ms"),
            &format!("{:.2}", alone / together),
            &moved.to_string(),
            &moved_in_last_launch.to_string(),
        ]));
    }
    say(&format!("\nAll {} results match the run on one PE bit for bit", kinds.len()));
    Ok(())
}
