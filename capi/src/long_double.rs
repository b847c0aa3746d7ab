//! The work behind `c/long_double.c`.

use crate::context::{self, shmem_ctx_t};
use crate::{rma, state};

/// As many bytes as a C `long double`.
pub type LongDouble = [u64; 2];

type Transfer = unsafe extern "C" fn(shmem_ctx_t, *mut LongDouble, *const LongDouble, i32, i32);

/// The C side declares it hidden, which keeps it out of the library's exports.
#[unsafe(no_mangle)]
static symheap_long_double_transfers: [Transfer; 2] = [put, get];

unsafe extern "C" fn put(
    ctx: shmem_ctx_t,
    dest: *mut LongDouble,
    value: *const LongDouble,
    pe: i32,
    context_form: i32,
) {
    let call = if context_form == 0 { &"shmem_longdouble_p" } else { &"shmem_ctx_longdouble_p" };
    // SAFETY: the handle is the program's, and `value` is the C side's own variable.
    state::or_end_job(call, || unsafe { rma::put(context::on(ctx)?, dest, value, 1, pe, true) });
}

unsafe extern "C" fn get(
    ctx: shmem_ctx_t,
    value: *mut LongDouble,
    source: *const LongDouble,
    pe: i32,
    context_form: i32,
) {
    let call = if context_form == 0 { &"shmem_longdouble_g" } else { &"shmem_ctx_longdouble_g" };
    // SAFETY: as in `put`.
    state::or_end_job(call, || unsafe { rma::get(context::on(ctx)?, value, source, 1, pe, true) });
}
