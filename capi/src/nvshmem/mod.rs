//! The untyped calls behind `nvshmem.h`, which `include/symheap/nvshmem/library.h` declares.

mod collective;
mod mpi;
mod point_to_point;
mod setup;
mod stream;
mod team;
mod units;

use std::ffi::{CStr, c_char};

use symheap::internal::{Raw, Routine, invalid};
use symheap::{Error, Result};

use crate::state;

/// The name of the NVSHMEM call, which is read only for a message.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Call(*const c_char);

impl Call {
    const fn named(name: &'static CStr) -> Self {
        Self(name.as_ptr())
    }

    fn name(self) -> &'static str {
        // SAFETY: the header passes `__func__`.
        unsafe { CStr::from_ptr(self.0) }.to_str().unwrap_or_default()
    }

    /// Does the call's work, or ends the job with a message.
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce(Raw<'static>) -> Result<T>) -> T {
        // SAFETY: the header passes `__func__`.
        let on = current().map(|on| on.for_routine(unsafe { Routine::inline(self.0) }));
        on.and_then(work).unwrap_or_else(|error| self.end_job(error))
    }

    #[cold]
    fn end_job(self, error: Error) -> ! {
        // A kernel's wrong call traps, and the device's own error then says only that.
        let cause = state::try_current().and_then(|on| on.kernel_fault().err());
        state::end_job(&self.name(), cause.unwrap_or(error))
    }

    /// For the calls that return a status: 0, or 1 after a message.
    fn status(self, outcome: Result<()>) -> i32 {
        outcome.inspect_err(|error| state::complain(self.name(), error)).is_err().into()
    }
}

#[inline(always)]
fn current() -> Result<Raw<'static>> {
    let outside = || invalid("called before nvshmem_init, or after nvshmem_finalize".into());
    state::try_current().ok_or_else(outside)
}

/// Lets go of what refers to the PE, once the work on the program's streams has ended.
pub fn before_finalize(on: Raw<'static>) -> Result<()> {
    if units::forget_device() | on.has_device() {
        stream::await_all(on).map_err(|error| on.kernel_fault().err().unwrap_or(error))?;
    }
    team::forget_all();
    Ok(())
}
