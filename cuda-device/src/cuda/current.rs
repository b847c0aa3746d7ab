//! Which GPU a program has chosen, asked without loading or starting CUDA.

use std::ffi::CStr;

use cudarc::driver::sys;

use super::driver::query;
use super::gpu::{Gpu, Handle};
use crate::Result;
use crate::process::any_loaded_object;

/// The GPU of the calling thread's context, if the program has loaded the driver and made one.
pub fn current() -> Result<Option<Gpu>> {
    // SAFETY: runs only the initialisers of a driver, or of the toolkit's stub of one.
    if !any_loaded_object(&mut is_driver) || !unsafe { sys::is_culib_present() } {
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

fn is_driver(object: &libc::dl_phdr_info, _: &[libc::Elf64_Phdr]) -> bool {
    // SAFETY: the loader's name for an object is null or a C string.
    let path = (!object.dlpi_name.is_null()).then(|| unsafe { CStr::from_ptr(object.dlpi_name) });
    let name = path.and_then(|path| path.to_bytes().rsplit(|&byte| byte == b'/').next());
    name.is_some_and(|name| name.starts_with(b"libcuda.so"))
}
