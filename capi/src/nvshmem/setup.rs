//! Starting and ending, and memory.

use std::ptr::null_mut;

use symheap::internal::{Start, invalid};
use symheap::{Memory, Result, Settings, UniqueId};

use super::{Call, current, mpi, team, units};
use crate::{memory, not_null, output, start, state};

const WITH_MPI_COMM: u32 = 2;
const WITH_SHMEM: u32 = 4;
const WITH_UNIQUEID: u32 = 8;

/// `nvshmemx_init_attr_t`, of which the program may have set only a part.
#[repr(C)]
struct Attributes {
    mpi_comm: *const u8,
    rank: i32,
    size: i32,
    id: [u8; UniqueId::BYTES],
}

unsafe fn join(flags: u32, attributes: *const Attributes) -> Result<()> {
    match flags {
        0 | WITH_SHMEM => state::init(),
        WITH_MPI_COMM => {
            not_null("attributes", attributes)?;
            // SAFETY: the crate's contract.
            unsafe { mpi::init((*attributes).mpi_comm) }
        }
        WITH_UNIQUEID => {
            not_null("attributes", attributes)?;
            // SAFETY: the crate's contract.
            let (rank, size, id) =
                unsafe { ((*attributes).rank, (*attributes).size, (*attributes).id) };
            let ((rank, size), id) = (start::position(rank, size)?, UniqueId::from_bytes(&id)?);
            state::init_by(Start::UniqueId { id: &id, rank, size })
        }
        _ => Err(invalid(format!(
            "flags ({flags:#x}) is neither 0 nor one NVSHMEMX_INIT_WITH_ flag"
        ))),
    }
}

/// A program that sees its kernel trap, and exits, is told why.
extern "C" fn report_fault_at_exit() {
    let cause = state::try_current().and_then(|on| on.cause_of_trap());
    // A global exit is no failure.
    if let Some(cause) = cause.filter(|it| symheap::internal::exit_status(it).is_none()) {
        state::complain("at exit", &cause);
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_init(call: Call, flags: u32, attributes: *const Attributes) -> i32 {
    // SAFETY: the crate's contract.
    let status = call.status(unsafe { join(flags, attributes) });
    if status == 0 {
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: the function lives as long as the library, which is never unloaded.
        ONCE.call_once(|| _ = unsafe { libc::atexit(report_fault_at_exit) });
        call.run(|on| {
            team::make_predefined(on)?;
            if !units::is_open() && on.all_chose_a_device(units::runs_on_cpu())? {
                units::prepare(on)?;
            }
            Ok(())
        });
    }
    status
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_unique_id(id: *mut [u8; UniqueId::BYTES]) -> i32 {
    let made = Settings::from_env().and_then(|settings| UniqueId::new(&settings));
    // SAFETY: the crate's contract.
    let written = made.and_then(|made| unsafe { output("id", id, made.to_bytes()) });
    Call::named(c"nvshmemx_get_uniqueid").status(written)
}

/// One of the `NVSHMEM_STATUS_` constants.
#[unsafe(no_mangle)]
extern "C" fn symheap_nv_status() -> i32 {
    i32::from(team::exist()) + i32::from(units::is_open())
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_finalize() {
    state::finalize().unwrap_or_else(|error| Call::named(c"nvshmem_finalize").end_job(error));
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_global_exit(status: i32) {
    let _never_returns = state::global_exit(status);
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_allocate(
    call: Call,
    count: usize,
    size: usize,
    alignment: usize,
    zeroed: i32,
) -> *mut u8 {
    call.run(|on| {
        units::prepare(on)?;
        memory::allocate(on, Memory::Device, count.saturating_mul(size), alignment, zeroed != 0)
    })
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_free(block: *mut u8) {
    Call::named(c"nvshmem_free").run(|on| memory::free(on, block));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_register_buffer(address: *const u8, len: usize) -> i32 {
    // SAFETY: the crate's contract.
    let outcome = current().and_then(|on| unsafe { on.register("addr", address, len as u64) });
    Call::named(c"nvshmemx_buffer_register").status(outcome)
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_unregister_buffer(address: *const u8) -> i32 {
    let outcome = current().and_then(|on| on.unregister(address));
    Call::named(c"nvshmemx_buffer_unregister").status(outcome)
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_pointer(address: *const u8, pe: i32) -> *mut u8 {
    let found = Call::named(c"nvshmem_ptr").run(|on| Ok(on.device_pointer(address, pe)));
    found.map_or(null_mut(), |address| std::ptr::with_exposed_provenance_mut(address as usize))
}
