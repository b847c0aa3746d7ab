//! Ownership of what libibverbs makes.

use std::ffi::c_int;
use std::io;
use std::ptr::NonNull;

type Destroy<T> = unsafe extern "C" fn(*mut T) -> c_int;

/// Destroys its object when dropped. A struct lists it before the things that the object uses.
pub(super) struct Handle<T>(NonNull<T>, Destroy<T>);

// SAFETY: libibverbs calls are thread-safe.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    /// Takes the result of a call that returns null and sets `errno` if it fails.
    ///
    /// # Safety
    /// `destroy` undoes that call. The handle is dropped after the objects that use this one, and
    /// before those that it uses.
    pub unsafe fn new(object: *mut T, destroy: Destroy<T>) -> io::Result<Self> {
        Ok(Self(NonNull::new(object).ok_or_else(io::Error::last_os_error)?, destroy))
    }

    #[inline]
    pub fn as_ptr(&self) -> *mut T {
        self.0.as_ptr()
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: the promise to `new`.
        unsafe { (self.1)(self.as_ptr()) };
    }
}
