//! What a job that does nothing takes.

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use symheap::{Pe, Settings};

use crate::bench::figures::{Figures, Measure};
use crate::bench::samples::{Summary, timed};

const WHOLE_JOB: Measure = Measure::new("job_ms", "Start and end of a job of processes, ms");
const REJOIN: Measure = Measure::new("init_and_finalize_ms", "Init and finalize once more, ms");

/// From the start of `symheap run` to its exit.
pub fn whole_job(pes: usize, variables: &[(&str, String)], runs: usize) -> Result<Figures> {
    let program = std::env::current_exe().context("cannot find this program")?;
    let mut job = Command::new(&program);
    job.args(["run", "-n", &pes.to_string()]).arg(&program).arg("bench-pe");
    job.envs(variables.iter().cloned()).stdin(Stdio::null());
    milliseconds(WHOLE_JOB, runs, || {
        let start = Instant::now();
        let status = job.status().context("cannot start this program")?;
        ensure!(status.success(), "an empty job failed ({status})");
        Ok(start.elapsed().as_secs_f64())
    })
}

/// A PE of that job.
pub fn empty_pe() -> Result<ExitCode> {
    Pe::init()?.finalize()?;
    Ok(ExitCode::SUCCESS)
}

/// Collective, under a launcher: further jobs among processes that are running already.
pub fn rejoin(settings: &Settings, runs: usize) -> Result<Figures> {
    milliseconds(REJOIN, runs, || Ok(timed(|| Pe::init_with(settings.clone())?.finalize())?))
}

fn milliseconds(
    measure: Measure,
    runs: usize,
    mut run: impl FnMut() -> Result<f64>,
) -> Result<Figures> {
    let seconds = (0..runs).map(|_| run()).collect::<Result<Vec<_>>>()?;
    Ok(vec![(measure, Summary::of(seconds.into_iter().map(|it| 1e3 * it)))])
}
