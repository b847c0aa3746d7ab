//! What the library says of itself.

use std::ffi::c_char;

use symheap::internal::{Raw, describe_settings};
use symheap::{Pe, Result};

use crate::pointers::{not_null, output};

/// `shmem.h` repeats these, and a test compares them.
const VERSION: (i32, i32) = (1, 6);
const NAME: &std::ffi::CStr = c"symheap";

pub unsafe fn version(major: *mut i32, minor: *mut i32) -> Result<()> {
    // SAFETY: the crate's contract.
    unsafe { output("major", major, VERSION.0).and_then(|()| output("minor", minor, VERSION.1)) }
}

pub unsafe fn name(name: *mut c_char) -> Result<()> {
    not_null("name", name)?;
    // SAFETY: the crate's contract gives the buffer SHMEM_MAX_NAME_LEN bytes.
    unsafe { name.copy_from_nonoverlapping(NAME.as_ptr(), NAME.count_bytes() + 1) };
    Ok(())
}

/// Prints what `SHMEM_VERSION` and `SHMEM_INFO` ask for.
pub fn announce(pe: &Pe) {
    let settings = Raw::new(pe).settings();
    if pe.rank() != 0 || !(settings.print_version || settings.print_info) {
        return;
    }
    let mut text =
        format!("symheap {}, OpenSHMEM {}.{}\n", env!("CARGO_PKG_VERSION"), VERSION.0, VERSION.1);
    for (variable, value, meaning) in
        describe_settings(settings).into_iter().filter(|_| settings.print_info)
    {
        text += &format!("{variable}={value}\n    {meaning}\n");
    }
    let _ = std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes());
}
