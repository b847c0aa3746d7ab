//! What a job that does nothing takes.

use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use symheap::{Pe, Settings};

use crate::bench::figures::{Figures, Measure};
use crate::bench::samples::{Summary, timed};

const WHOLE_JOB: Measure = Measure::new("job_ms", "Start and end of a job of processes, ms");
const REJOIN: Measure = Measure::new("init_and_finalize_ms", "Init and finalize once more, ms");

/// From the start of `symheap run` to its exit.
pub fn whole_job(pes: usize, variables: &[(&str, String)], runs: u16) -> Result<Figures> {
    let program = crate::installation::this_program()?;
    let mut job = Command::new(&program);
    job.args(["run", "-n", &pes.to_string()]).arg(&program).arg("bench-pe");
    job.envs(variables.iter().cloned()).stdin(Stdio::null());
    milliseconds(WHOLE_JOB, runs, || {
        let status = job.status().context("cannot start this program")?;
        ensure!(status.success(), "an empty job failed ({status})");
        Ok(())
    })
}

/// A PE of that job.
pub fn empty_pe() -> Result<ExitCode> {
    Pe::init()?.finalize()?;
    Ok(ExitCode::SUCCESS)
}

/// Collective, under a launcher: further jobs among processes that are running already.
pub fn rejoin(settings: &Settings, runs: u16) -> Result<Figures> {
    milliseconds(REJOIN, runs, || Ok(Pe::init_with(settings.clone())?.finalize()?))
}

fn milliseconds(
    measure: Measure,
    runs: u16,
    mut run: impl FnMut() -> Result<()>,
) -> Result<Figures> {
    let seconds = (0..runs).map(|_| timed(&mut run)).collect::<Result<Vec<_>>>()?;
    Ok(vec![(measure, Summary::of(seconds.into_iter().map(|it| 1e3 * it)))])
}
