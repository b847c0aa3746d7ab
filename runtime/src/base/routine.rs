//! Which routine of the C library this thread is in, for reports.

use std::cell::Cell;
use std::ffi::{CStr, c_char};

/// The name of the C routine that is running, in a form that costs its fast path nothing.
#[derive(Clone, Copy)]
pub enum Routine {
    /// The caller is no C routine.
    None,
    /// One of `shmem.h`.
    Exported(&'static &'static str),
    /// One of `nvshmem.h`.
    Inline(CName),
}

/// A C string that only [`Routine::inline`] can vouch for.
#[derive(Clone, Copy)]
pub struct CName(*const c_char);

thread_local!(static RUNNING: Cell<Routine> = const { Cell::new(Routine::None) });

impl Routine {
    /// One of `nvshmem.h`.
    ///
    /// # Safety
    /// `name` is a C string that outlives every use of the result.
    #[inline(always)]
    pub unsafe fn inline(name: *const c_char) -> Self {
        Self::Inline(CName(name))
    }

    /// Runs `work`, in which [`running`](Self::running) names this routine.
    pub(crate) fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let outer = RUNNING.replace(self);
        let outcome = work();
        RUNNING.set(outer);
        outcome
    }

    /// The name of the C routine that this thread is in.
    pub(crate) fn running() -> Option<String> {
        Some(match RUNNING.get() {
            Self::None => return None,
            Self::Exported(name) => (*name).into(),
            // SAFETY: the promise made to `inline`.
            Self::Inline(name) => unsafe { CStr::from_ptr(name.0) }.to_string_lossy().into(),
        })
    }
}
