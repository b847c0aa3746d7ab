//! How a C program joins its job, learns of it and ends it.

use super::Raw;
use crate::bootstrap::Start;
use crate::heap::globals::Globals;
use crate::{Pe, Result, Settings};

/// As [`Pe::init`], with symmetric globals. `exit` ends the process when a peer asks for that.
///
/// # Safety
/// Peers may write all of `globals` at any time, and the CUDA context that the device adopts
/// outlives the PE.
pub unsafe fn init_for_c(start: Start<'_>, globals: Globals, exit: fn(i32) -> !) -> Result<Pe> {
    let pe = Pe::start(start, Settings::from_env(), Some(globals))?;
    pe.space().may_adopt_any_context.get_or_init(|| ());
    pe.space().control.on_exit.get_or_init(|| exit);
    Ok(pe)
}

impl<'pe> Raw<'pe> {
    /// The job's settings.
    pub fn settings(self) -> &'pe Settings {
        &self.pe.space().settings
    }

    /// How many PEs this host has.
    pub fn local_size(self) -> usize {
        let space = self.pe.space();
        (0..space.size).filter(|&pe| space.host_of(pe) == space.host_of(space.rank)).count()
    }

    /// Ends the job on purpose: every other PE exits with `status`.
    pub fn announce_exit(self, status: i32) {
        self.pe.space().control.exit(status);
    }
}
