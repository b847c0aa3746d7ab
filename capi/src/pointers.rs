//! Checked use of the pointers that a program passes.

use symheap::Result;
use symheap::internal::invalid;

pub fn not_null<T>(name: &str, pointer: *const T) -> Result<()> {
    if pointer.is_null() { Err(invalid(format!("{name} is a null pointer"))) } else { Ok(()) }
}

/// Writes a result through the program's pointer.
pub unsafe fn output<T>(name: &str, pointer: *mut T, value: T) -> Result<()> {
    not_null(name, pointer)?;
    // SAFETY: the crate's contract.
    unsafe { pointer.write(value) };
    Ok(())
}

/// The program's array, whose pointer may be null if it is empty.
pub unsafe fn elements<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    not_null(name, first)?;
    // SAFETY: the crate's contract.
    Ok(unsafe { std::slice::from_raw_parts(first, count) })
}
