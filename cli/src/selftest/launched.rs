//! The self-test as a PE of a cluster's launcher: one job, on the routes that its settings give.

use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Instant;

use anyhow::Result;
use symheap::{Pe, Settings};

use super::cases::{Case, HEAP_BYTES};
use super::supervisor::START_ALLOWANCE;
use super::worker::{self, READY};
use super::{Args, say};

pub fn main(args: &Args, mut settings: Settings, cases: &[Case]) -> Result<ExitCode> {
    (settings.host_size, settings.device_size) = (HEAP_BYTES as u64, Some(HEAP_BYTES as u64));
    let pe = Pe::init_with(settings.clone())?;
    let (start, first, size) = (Instant::now(), pe.rank() == 0, pe.size());
    if first {
        let route = crate::options::route(&pe, &settings);
        say(format_args!("{} cases on {size} PEs; route: {route}", cases.len()));
    }
    let (advance, milestones) = mpsc::channel();
    let (mut limit, mut passed) = (args.time_limit.saturating_add(START_ALLOWANCE), 0);
    let outcome = std::thread::scope(|scope| {
        let pe = &pe;
        scope.spawn(move || {
            loop {
                match milestones.recv_timeout(limit) {
                    Ok(()) => limit = args.time_limit,
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => {
                        break pe.abort(&format!("the time limit of {limit:?} ran out"));
                    }
                }
            }
        });
        // Dropped with this closure, which ends the watch.
        let advance = advance;
        worker::run_cases(pe, cases, args.busy_driver, &mut |line| {
            let _ = advance.send(());
            passed += usize::from(line != READY);
            if first && args.verbose {
                say(format_args!("  {line}"));
            }
        })
    });
    let case = cases.get(passed).map_or("the end", |case| &case.name);
    let status =
        worker::conclude(pe, outcome.map_err(|error| error.context(format!("FAILED at {case}"))))?;
    if first && status == ExitCode::SUCCESS {
        say(format_args!("All {passed} cases passed on {size} PEs in {:.1?}", start.elapsed()));
    }
    Ok(status)
}
