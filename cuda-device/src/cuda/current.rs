//! Which GPU a program has chosen, asked without loading or starting CUDA.

use std::ffi::{CStr, c_int, c_void};

use cudarc::driver::sys;

use super::driver::query;
use super::gpu::{Gpu, Handle};
use crate::Result;

/// The GPU of the calling thread's context, if the program has loaded the driver and made one.
pub fn current() -> Result<Option<Gpu>> {
    // SAFETY: runs only the initialisers of a driver, or of the toolkit's stub of one.
    if !is_loaded() || !unsafe { sys::is_culib_present() } {
        return Ok(None);
    }
    // SAFETY: writes only its result. Before `cuInit` it fails, and does nothing else.
    if !unsafe { query!(cuCtxGetCurrent(_)) }.is_ok_and(|context| !context.is_null()) {
        return Ok(None);
    }
    // SAFETY: writes only its result.
    let device = unsafe { query!(cuCtxGetDevice(_))? };
    Handle::find(|gpu| Ok(gpu.raw == device))?.map(Handle::describe).transpose()
}

fn is_loaded() -> bool {
    unsafe extern "C" fn is_driver(
        object: *mut libc::dl_phdr_info,
        _: usize,
        _: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes a valid record, whose name is null or a C string.
        let path = unsafe {
            let path = (*object).dlpi_name;
            (!path.is_null()).then(|| CStr::from_ptr(path))
        };
        let name = path.and_then(|path| path.to_bytes().rsplit(|&byte| byte == b'/').next());
        name.is_some_and(|name| name.starts_with(b"libcuda.so")).into()
    }
    // SAFETY: the callback uses no data. The walk ends at its first nonzero answer, and returns it.
    unsafe { libc::dl_iterate_phdr(Some(is_driver), std::ptr::null_mut()) != 0 }
}
