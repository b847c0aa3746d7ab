//! Collectives, and the requests of non-blocking ones.

use std::ptr::{null, null_mut};

use symheap::internal::{Arguments, Operation, Raw, invalid};
use symheap::{Request, Result, Team};
use symheap_cuda_device::combine::DataType;

use crate::handles::Handles;
use crate::long_double::LongDouble;
use crate::pointers::{elements, not_null, output};

pub type shmemx_req_h = usize;

const INVALID: usize = 0;

static PENDING: Handles<Request<'static>> = Handles::new();

/// Stand for the 16-bit floats, which C passes as `void *`.
pub type Half = [u16; 1];
pub type Bfloat16 = [i16; 1];

pub trait Reducible {
    const NUMBER: DataType;
}

macro_rules! reducible {
    ($($ty:ty: $number:ident),*) => {$(
        impl Reducible for $ty {
            const NUMBER: DataType = DataType::$number;
        }
    )*};
}
reducible!(i8: I8, i16: I16, i32: I32, i64: I64, u8: U8, u16: U16, u32: U32, u64: U64);
reducible!(Half: F16, Bfloat16: BF16, f32: F32, f64: F64, LongDouble: LongDouble);
reducible!([f32; 2]: C32, [f64; 2]: C64);

#[inline(always)]
pub fn arguments<'a, T>(
    operation: Operation<'a>,
    dest: *mut T,
    source: *const T,
    count: usize,
) -> Arguments<'a> {
    let (dest, source) = (dest.cast(), source.cast());
    let (received, sync, work) = (null_mut(), null(), null());
    Arguments { operation, dest, source, count, element: size_of::<T>(), received, sync, work }
}

pub unsafe fn counts<'a>(team: &Team<'_>, counts: *const usize) -> Result<&'a [usize]> {
    // SAFETY: the crate's contract.
    unsafe { elements("source_counts", counts, team.size()) }
}

pub fn count(nreduce: i32) -> Result<usize> {
    nreduce.try_into().map_err(|_| invalid(format!("nreduce ({nreduce}) is negative")))
}

/// One copy of the engine serves every type.
#[inline(never)]
pub unsafe fn run(on: Raw<'static>, team: &Team<'static>, arguments: Arguments<'_>) -> Result<i32> {
    // SAFETY: the crate's contract.
    unsafe { on.run(team, arguments) }.map(|()| 0)
}

#[inline(never)]
pub unsafe fn start(
    on: Raw<'static>,
    team: &Team<'static>,
    arguments: Arguments<'_>,
    request: *mut shmemx_req_h,
) -> Result<i32> {
    // SAFETY: the crate's contract.
    unsafe { hand_out(request, || on.start(team, arguments)) }
}

/// Gives the program a handle to the request that `start` makes.
pub unsafe fn hand_out(
    request: *mut shmemx_req_h,
    start: impl FnOnce() -> Result<Request<'static>>,
) -> Result<i32> {
    not_null("request", request)?;
    // SAFETY: the crate's contract.
    unsafe { output("request", request, PENDING.insert(start()?)) }.map(|()| 0)
}

/// 0 once it has finished, which ends the request; 1 before; -1 for `SHMEMX_REQ_INVALID`.
pub unsafe fn finish(request: *mut shmemx_req_h, wait: bool) -> Result<i32> {
    not_null("request", request)?;
    // SAFETY: the crate's contract.
    unsafe {
        let handle = request.read();
        if handle == INVALID {
            return Ok(-1);
        }
        let ended = || invalid(format!("request ({handle:#x}) is a copy of one that has ended"));
        if !wait && !PENDING.get(handle).ok_or_else(ended)?.test()? {
            return Ok(1);
        }
        request.write(INVALID);
        PENDING.remove(handle).ok_or_else(ended)?.wait().map(|()| 0)
    }
}

/// Waits for the requests that the program has not ended, and ends them.
pub fn end_requests() {
    PENDING.remove_if(|_| true);
}
