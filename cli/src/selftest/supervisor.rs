//! Runs the cases of one route and device, in as many jobs as their failures take.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::cases::Case;
use super::plan::Setup;
use super::worker::{PASSED, READY};
use super::{Args, say};
use crate::installation::this_program;
use crate::options::DEFAULT_PES;
use crate::run::{Job, by_line};

/// What a job has, beyond a case's time, to open its device and compile the kernels.
pub const START_ALLOWANCE: Duration = Duration::from_secs(120);

/// Returns whether each case passed.
pub fn run(args: &Args, setup: &Setup, cases: &[Case]) -> Result<Vec<bool>> {
    say(format_args!("{} on {}: {} cases", setup.route, setup.device, cases.len()));
    let mut verdicts = Vec::new();
    while verdicts.len() < cases.len() {
        let (passed, failure) = run_job(args, setup, verdicts.len())?;
        verdicts.extend(std::iter::repeat_n(true, passed.unwrap_or(0)));
        let what = match (passed, cases.get(verdicts.len())) {
            (_, None) if failure.is_empty() => break,
            (None, _) => {
                verdicts.resize(cases.len(), false);
                "the job's start, and with it every case that is left"
            }
            (_, Some(case)) => {
                verdicts.push(false);
                &case.name
            }
            (_, None) => {
                verdicts[cases.len() - 1] = false;
                "the job's end, which counts against its last case"
            }
        };
        say(format_args!("  FAILED {what}"));
        failure.iter().for_each(|line| say(format_args!("    {line}")));
    }
    Ok(verdicts)
}

/// Runs the cases from `first` on. Returns how many passed, or `None` if the job never reached one;
/// and what the launcher and the PEs said of the job's failure, which is empty if it succeeded.
fn run_job(args: &Args, setup: &Setup, first: usize) -> Result<(Option<usize>, Vec<String>)> {
    let &Args { pes, time_limit, verbose, .. } = args;
    let mut command = vec![this_program()?.into(), "selftest-pe".into(), first.to_string().into()];
    command.extend(args.busy_driver.then(|| "--busy-driver".into()));
    command.push("--".into());
    command.extend(args.filters.iter().map(Into::into));
    let mut job = Job::new(pes.unwrap_or(DEFAULT_PES), command, setup.variables.clone());

    let deadline = job.deadline.clone();
    deadline.set_from_now(time_limit.saturating_add(START_ALLOWANCE));
    let ((advance, milestones), (remark, remarks)) = (mpsc::channel(), mpsc::channel());
    let mut since = Instant::now();
    job.stdout = by_line(move |line| {
        if line == READY || line.starts_with(PASSED) {
            deadline.set_from_now(time_limit);
            let _ = advance.send(());
        }
        if verbose {
            say(format_args!("  {line} ({:.1?})", since.elapsed()));
            since = Instant::now();
        }
    });
    job.stderr = by_line(move |line| _ = remark.send(line.to_owned()));

    let failure =
        job.run()?.map(|why| [why.message].into_iter().chain(remarks.try_iter()).collect());
    // What a job that passed had to say.
    remarks.try_iter().for_each(|line| say(format_args!("  {line}")));
    Ok((milestones.try_iter().count().checked_sub(1), failure.unwrap_or_default()))
}
