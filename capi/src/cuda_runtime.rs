//! Joins the CPU device's CUDA runtime API to this library: to the settings, to the process's PE,
//! and to `cli/cudart`, which replaces NVIDIA's runtime in programs that nvcc built.

use std::ffi::{CStr, c_char};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use symheap::internal::{Raw, cpu_options, invalid};
use symheap::{DeviceChoice, Settings};
use symheap_cpu_device::Options;
use symheap_cpu_device::cuda_runtime::{self, Library};
use symheap_cuda_device::Error;

use crate::state;

/// How launchers give the number of this host's processes, before there is a job.
const LOCAL_SIZES: [&str; 5] = [
    "SYMHEAP_SIZE",
    "LOCAL_WORLD_SIZE",
    "OMPI_COMM_WORLD_LOCAL_SIZE",
    "MPI_LOCALNRANKS",
    // As `4(x2),3`: the first node has the most.
    "SLURM_STEP_TASKS_PER_NODE",
];

// Relaxed: neither flag guards any data.
static HAS_COMPILED_KERNELS: AtomicBool = AtomicBool::new(false);
static SERVES_NVCC: AtomicBool = AtomicBool::new(false);

struct Libshmem;

#[unsafe(export_name = "symheap_cuda_runtime_library")]
static LIBRARY: &dyn Library = &Libshmem;
// This keeps it out of the library's exports.
std::arch::global_asm!(".hidden {}", sym LIBRARY);

impl Library for Libshmem {
    fn options(&self) -> Result<Options, Error> {
        let settings = Settings::from_env().map_err(|error| Error::Invalid(error.to_string()))?;
        if settings.device == DeviceChoice::Cuda {
            let why = "SYMHEAP_DEVICE is cuda, but this program was built with `symheap cc --cpu`, \
                       or has the library of `symheap cudart` preloaded";
            return Err(Error::Invalid(why.into()));
        }
        Ok(cpu_options(&settings))
    }

    fn device_count(&self) -> i32 {
        let read = |name| std::env::var(name).ok()?.split(['(', ',']).next()?.parse::<i32>().ok();
        let in_job = state::try_current().map(|on| on.local_size() as i32);
        LOCAL_SIZES.into_iter().filter_map(read).chain(in_job).fold(1, i32::max)
    }

    fn has_compiled_kernels(&self) -> bool {
        HAS_COMPILED_KERNELS.load(Relaxed)
    }

    fn has_device_heap(&self) -> bool {
        state::try_current().is_some_and(Raw::has_device)
    }

    fn is_in_device_heap(&self, address: u64) -> bool {
        state::try_current().is_some_and(|on| on.is_in_device_heap(address))
    }

    fn complain(&self, call: &str, error: Error) {
        state::complain(call, &error.into());
    }

    fn end_job(&self, call: &str, why: String) -> ! {
        state::end_job(&call, invalid(why))
    }
}

/// Has a PE keep its device heap on the device that the program's own CUDA calls use, if any do.
pub fn lend_device(to: Raw<'_>) -> symheap::Result<()> {
    if LIBRARY.has_compiled_kernels() {
        // Such a program cannot do without the device, so it learns of an obstacle at once.
        cuda_runtime::device()?;
    }
    if cuda_runtime::is_used() || is_preloaded() {
        to.use_device(|| Ok(cuda_runtime::device()?));
    }
    Ok(())
}

/// Each file with kernels that `symheap cc --cpu` built calls this when it is loaded.
#[unsafe(no_mangle)]
extern "C" fn symheap_cuda_choose_cpu() {
    HAS_COMPILED_KERNELS.store(true, Relaxed);
    // A shared object may be loaded in the middle of a job.
    if let Some(on) = state::try_current() {
        state::or_end_job(&"loading kernels", || lend_device(on));
    }
}

/// Whether `cli/cudart` sends the CUDA calls of code that nvcc built to this copy of the library.
pub fn serves_nvcc() -> bool {
    SERVES_NVCC.load(Relaxed)
}

/// Whether `cli/cudart` is in the process, though it may not have been called yet.
fn is_preloaded() -> bool {
    unsafe extern "C" {
        static symheap_cudart_note: u8;
    }
    // This reference has a static link take the note from the archive.
    std::hint::black_box(&raw const symheap_cudart_note);
    // SAFETY: it only looks a C string up.
    !unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"symheap_cudart_preloaded".as_ptr()) }.is_null()
}

// Leads to `lookup`. `struct Note` in `cli/cudart/forward.c` mirrors it.
std::arch::global_asm!(
    ".pushsection .note.symheap, \"a\", %note",
    ".globl symheap_cudart_note",
    ".hidden symheap_cudart_note, {lookup}",
    ".balign 4",
    "symheap_cudart_note:",
    ".long 8, 4, 1",
    ".asciz \"symheap\"",
    ".long {lookup} - .",
    ".popsection",
    lookup = sym lookup,
);

/// # Safety
/// `name` is a C string.
unsafe extern "C" fn lookup(name: *const c_char) -> *const () {
    SERVES_NVCC.store(true, Relaxed);
    // SAFETY: the caller's promise.
    cuda_runtime::lookup(&unsafe { CStr::from_ptr(name) }.to_string_lossy())
}
