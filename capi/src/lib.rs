//! OpenSHMEM's C interface: thin shims over the runtime, generated from `table/`.
//!
//! Every `unsafe` function here has one contract: the program's pointers and handles are valid as
//! the OpenSHMEM specification requires. What can be checked is, and a failed check ends the job.
//! A panic cannot leave an `extern "C"` function, and ends the process there.

#![warn(clippy::print_stderr)]

mod buffer;
mod collective;
mod context;
mod cuda_runtime;
mod globals;
mod grid;
mod handles;
mod info;
mod long_double;
mod memory;
mod nvshmem;
mod rma;
mod start;
mod state;
mod team;
mod wait;

use buffer::shmemx_counters_t;
use collective::shmemx_req_h;
use context::{shmem_ctx_session_config_t, shmem_ctx_t};
use grid::{shmemx_grid_arg_t, shmemx_grid_array_t, shmemx_grid_config_t, shmemx_grid_kernel_t};
use start::{shmemx_allgather_t, shmemx_uniqueid_t};
use symheap::Result;
use symheap::internal::{bytes_of, invalid};
use team::{shmem_team_config_t, shmem_team_t};

/// As many bytes as a C `long double`.
type LongDouble = [u64; 2];

#[allow(
    unused,
    improper_ctypes_definitions,
    clippy::all,
    clippy::undocumented_unsafe_blocks,
    non_snake_case,
    reason = "generated"
)]
mod shims {
    use symheap::Memory::{Device, Host};
    use symheap::internal::{Arguments, Operation, Raw, Routine};
    use symheap::{Compare, Reduction, SignalOp};
    use symheap_cuda_device::link::AtomicOp;

    use crate::collective::Reducible;
    use crate::*;

    macro_rules! jump_to_c {
        ($exported:ident, $target:ident) => {
            #[unsafe(no_mangle)]
            #[unsafe(naked)]
            unsafe extern "C" fn $exported() {
                unsafe extern "C" {
                    fn $target();
                }
                #[cfg(target_arch = "x86_64")]
                std::arch::naked_asm!("jmp {}", sym $target);
                #[cfg(target_arch = "aarch64")]
                std::arch::naked_asm!("b {}", sym $target);
            }
        };
    }

    include!(concat!(env!("OUT_DIR"), "/shims.rs"));
}

fn not_null<T>(name: &str, pointer: *const T) -> Result<()> {
    if pointer.is_null() { Err(invalid(format!("{name} is a null pointer"))) } else { Ok(()) }
}

/// Writes a result through the program's pointer.
unsafe fn output<T>(name: &str, pointer: *mut T, value: T) -> Result<()> {
    not_null(name, pointer)?;
    // SAFETY: the crate's contract.
    unsafe { pointer.write(value) };
    Ok(())
}
