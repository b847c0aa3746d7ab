//! Running a closure as a PE, so that its error cannot leave the others waiting.

use std::fmt::Display;
use std::sync::OnceLock;

use crate::control::BootstrapInfo;
use crate::device::data_path::Choice;
use crate::job::Job;
use crate::{Error, ErrorKind, Pe, Settings};

fn finalize_or_abort<T, E: From<Error> + Display>(pe: Pe, outcome: Result<T, E>) -> Result<T, E> {
    let value = outcome.inspect_err(|error| pe.abort(&error.to_string()))?;
    pe.finalize()?;
    Ok(value)
}

/// Runs `work` as this process's PE: [`Pe::init`] before, and after it [`Pe::finalize`], or
/// [`Pe::abort`] if it returned an error.
///
/// ```
/// symheap::run(|pe| {
///     println!("PE {} of {}", pe.rank(), pe.size());
///     pe.barrier()
/// })?;
/// # Ok::<(), symheap::Error>(())
/// ```
pub fn run<T, E: From<Error> + Display>(work: impl FnOnce(&Pe) -> Result<T, E>) -> Result<T, E> {
    let pe = Pe::init()?;
    let outcome = work(&pe);
    finalize_or_abort(pe, outcome)
}

/// Runs a job of `size` PEs as threads of this process, each as [`run`] would. Returns their values
/// in order, or the error that came first. A PE's panic fails the job, and is then resumed.
///
/// ```
/// let ranks = symheap::run_threads(3, &Default::default(), |pe| pe.barrier().map(|()| pe.rank()))?;
/// assert_eq!(ranks, [0, 1, 2]);
/// # Ok::<(), symheap::Error>(())
/// ```
pub fn run_threads<T, E>(
    size: usize,
    settings: &Settings,
    work: impl Fn(&Pe) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E>
where
    T: Send,
    E: From<Error> + Display + Send,
{
    let first_failed = OnceLock::new();
    let member = |info: BootstrapInfo| {
        let pe = Pe { job: Job::join(info, Ok(settings.clone()), None)? };
        let outcome = work(&pe).inspect_err(|_| _ = first_failed.set(pe.rank()));
        finalize_or_abort(pe, outcome)
    };
    let infos = BootstrapInfo::in_process(size, crate::tools::broker_extension)?;
    let mut outcomes = std::thread::scope(|scope| {
        let start = |info: BootstrapInfo| {
            let thread = std::thread::Builder::new().name(format!("PE {}", info.rank));
            thread
                .spawn_scoped(scope, || member(info))
                .map_err(|cause| Error::system("start a PE's thread", cause))
        };
        let threads = infos.into_iter().map(start).collect::<Result<Vec<_>, _>>()?;
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        Ok::<Vec<_>, Error>(joined.collect())
    })?;
    if let Some(rank) = first_failed.into_inner() {
        outcomes.swap(0, rank);
    }
    outcomes.into_iter().collect()
}

/// What a PE with these settings would choose, found by starting a job of one. Their transport is
/// verbs or TCP.
pub fn try_data_paths(settings: &Settings) -> crate::Result<Choice> {
    let mut choices = run_threads(1, settings, |pe| {
        let paths = pe.device()?.memory.data_paths.get();
        paths.map(|paths| paths.own.clone()).ok_or_else(|| {
            Error::new(ErrorKind::InvalidArgument, "a job with no network has no data path")
        })
    })?;
    Ok(choices.remove(0))
}
