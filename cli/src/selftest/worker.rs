//! A PE of the self-test. PE 0 tells the supervisor of each milestone in a line of its output.

use std::process::ExitCode;

use anyhow::Result;
use symheap::Pe;

use super::cases::{self, Case};
use super::interpreter::Initiator;
use super::kernels::Kernels;
use super::trial::{MEMORIES, Noise, Trial};

pub const READY: &str = "started";
/// Followed by the case's name.
pub const PASSED: &str = "ok ";

/// Runs the cases that match `filters`, but for the first `done` of them.
pub fn main(done: usize, busy_driver: bool, filters: &[String]) -> Result<ExitCode> {
    let cases = cases::matching(filters);
    let pe = Pe::init()?;
    let first = pe.rank() == 0;
    let outcome = run_cases(&pe, cases.get(done..).unwrap_or_default(), busy_driver, &mut |line| {
        if first {
            println!("{line}");
        }
    });
    conclude(pe, outcome)
}

pub fn conclude(pe: Pe, outcome: Result<()>) -> Result<ExitCode> {
    let Err(error) = outcome else {
        pe.finalize()?;
        return Ok(ExitCode::SUCCESS);
    };
    // A PE that only heard of another's failure has nothing to add.
    let culprit = error.downcast_ref().and_then(symheap::Error::failed_pe);
    if culprit.is_none_or(|culprit| culprit == pe.rank()) {
        eprintln!("PE {}: {}", pe.rank(), crate::console::describe(&error));
    }
    pe.abort("a case failed");
    Ok(ExitCode::FAILURE)
}

pub fn run_cases(
    pe: &Pe,
    cases: &[Case],
    busy_driver: bool,
    report: &mut dyn FnMut(&str),
) -> Result<()> {
    let mut milestone = |line: &str| -> Result<()> {
        pe.barrier()?;
        report(line);
        // No PE starts the next case, and so none can fail it, before the line is out.
        Ok(pe.barrier()?)
    };
    let needs_kernels = cases.iter().any(|case| case.initiator != Initiator::Host);
    let kernels = needs_kernels.then(|| Kernels::compile(pe, cases)).transpose()?;
    let kernels = kernels.as_ref();
    for memory in MEMORIES {
        if cases.iter().any(|case| case.memory == memory) {
            cases::grow_in_chunks(pe, memory)?;
        }
    }
    let noise = &Noise::new();
    milestone(READY)?;
    let mut run_all = || {
        for (number, case) in cases.iter().enumerate() {
            let &Case { memory, initiator, .. } = case;
            (case.run)(&Trial { pe, memory, initiator, kernels, noise, number, guarded: true })?;
            milestone(&format!("{PASSED}{}", case.name))?;
        }
        Ok(())
    };
    if busy_driver { super::busy_driver::beside(pe, run_all) } else { run_all() }
}
