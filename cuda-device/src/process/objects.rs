//! The executable and the shared objects that are loaded.

use std::ffi::{c_int, c_void};

use libc::{Elf64_Phdr, dl_phdr_info};

type Test<'a> = &'a mut dyn FnMut(&dl_phdr_info, &[Elf64_Phdr]) -> bool;

/// Shows `test` each object and its program headers, the executable first, until one passes.
pub fn any_loaded_object(mut test: Test<'_>) -> bool {
    unsafe extern "C" fn visit(object: *mut dl_phdr_info, _: usize, test: *mut c_void) -> c_int {
        // SAFETY: the loader describes a loaded object, and `test` is the argument above.
        unsafe {
            let (object, test) = (&*object, &mut *test.cast::<Test<'_>>());
            let headers = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            test(object, headers).into()
        }
    }
    // SAFETY: `visit` is given what it expects. The walk returns its first nonzero answer.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut test).cast()) != 0 }
}
