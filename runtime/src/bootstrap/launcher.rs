//! Which launcher started this process, and the process's one connection to it.

use std::sync::Once;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Config, KeyValueStore, environment, handle, pmi, pmix, variable};
use crate::control::{self, BootstrapInfo};
use crate::{BootstrapChoice, Error, ErrorKind, Result, Settings};

/// A connection to a launcher, which takes an exit without `finalize` for a crash.
pub(super) trait Launcher: KeyValueStore + Send {
    fn finalize(&mut self);
}

/// A launcher knows processes, not PEs. The connection stays until exit, for MPI and later jobs.
static CONNECTION: Mutex<Option<Box<dyn Launcher>>> = Mutex::new(None);
/// The process that connected, as opposed to its forked children. Relaxed: it guards no data.
static PROCESS: AtomicU32 = AtomicU32::new(0);

/// One launcher may start another, and the inner one is the PE's.
fn detect(is_set: impl Fn(&str) -> bool) -> BootstrapChoice {
    let signs = [
        ("TORCHELASTIC_RUN_ID", BootstrapChoice::Env),
        ("OMPI_COMM_WORLD_SIZE", BootstrapChoice::Pmix),
        ("PMI_FD", BootstrapChoice::Pmi),
        ("PMI_PORT", BootstrapChoice::Pmi),
        ("PMIX_RANK", BootstrapChoice::Pmix),
    ];
    let found = signs.into_iter().find(|(name, _)| is_set(name)).map(|(_, choice)| choice);
    let has_variables = is_set("RANK") && is_set("WORLD_SIZE");
    found.unwrap_or(if has_variables { BootstrapChoice::Env } else { BootstrapChoice::Auto })
}

fn choice(settings: &Settings) -> BootstrapChoice {
    match settings.bootstrap {
        BootstrapChoice::Auto => detect(|name| variable(name).is_some()),
        named => named,
    }
}

/// Whether a launcher other than `symheap run` started this process as a PE.
pub fn has_launcher(settings: &Settings) -> bool {
    !matches!(choice(settings), BootstrapChoice::Auto | BootstrapChoice::None)
}

/// Names the unknown `SYMHEAP_` variables on behalf of this process and all that it starts. A PE of
/// another launcher's job leaves that to PE 0.
///
/// # Safety
/// The process has one thread.
pub unsafe fn announce_unknown_variables() {
    if !has_launcher(&Settings::from_env().unwrap_or_default()) {
        // SAFETY: the caller's promise.
        unsafe { crate::base::settings::unknown::announce() }
    }
}

/// Joins the job of this process's launcher, or else makes a job of one PE.
pub(super) fn bootstrap(config: &Config) -> Result<BootstrapInfo> {
    if let Some(info) = control::launcher::connect()? {
        return Ok(info);
    }
    let connect = match choice(&config.settings) {
        BootstrapChoice::Pmix => pmix::connect,
        BootstrapChoice::Pmi => pmi::connect,
        BootstrapChoice::Env => {
            return environment::bootstrap(config).map(BootstrapInfo::in_framework);
        }
        BootstrapChoice::Auto if variable("SLURM_STEP_NUM_TASKS").is_some_and(|n| n != "1") => {
            let why = "srun started several tasks, but gave them no way to meet: pass --mpi=pmix or \
                       --mpi=pmi2, or set SYMHEAP_BOOTSTRAP=none to run each alone";
            return Err(Error::new(ErrorKind::Setting, why));
        }
        BootstrapChoice::Auto | BootstrapChoice::None => {
            return Ok(BootstrapInfo::in_process(1, config.extension)?.remove(0));
        }
    };
    let mut connection = CONNECTION.lock();
    let mut launcher = connection.take().map_or_else(|| connect(config), Ok)?;
    // After an error it is dropped without `finalize`, so that the launcher ends the other PEs.
    let info = handle::join_through(&mut *launcher, config)?;
    *connection = Some(launcher);
    PROCESS.store(std::process::id(), Relaxed);
    extern "C" fn at_exit() {
        leave_launcher();
    }
    static ONCE: Once = Once::new();
    // SAFETY: registers a function that does not unwind.
    ONCE.call_once(|| _ = unsafe { libc::atexit(at_exit) });
    Ok(info)
}

/// Tells the launcher that the process is about to end on purpose. `exit` does that by itself.
pub fn leave_launcher() {
    if PROCESS.load(Relaxed) == std::process::id()
        // Held meanwhile, so that another thread cannot end the process in the middle of it.
        && let Some(mut connection) = CONNECTION.try_lock_for(Duration::from_secs(2))
        && let Some(mut launcher) = connection.take()
    {
        launcher.finalize();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_launcher_is_chosen() {
        let under = |set: &[&str]| detect(|name| set.contains(&name)).to_string();
        assert_eq!(under(&["RANK"]), "auto");
        assert_eq!(under(&["RANK", "WORLD_SIZE"]), "env");
        assert_eq!(under(&["PMIX_RANK", "RANK", "WORLD_SIZE"]), "pmix");
        assert_eq!(under(&["PMIX_RANK", "PMI_FD"]), "pmi");
        assert_eq!(under(&["PMI_FD", "OMPI_COMM_WORLD_SIZE", "PMIX_RANK"]), "pmix");
        assert_eq!(under(&["PMIX_RANK", "PMI_FD", "TORCHELASTIC_RUN_ID"]), "env");
    }
}
