//! Puts and gets. One of no elements may have null pointers.

use symheap::internal::{Raw, invalid};
use symheap::{Result, SignalOp, Strides};
use symheap_cuda_device::link::Coded;

use crate::bytes_of;

#[inline(always)]
pub unsafe fn put<T>(
    on: Raw<'_>,
    dest: *mut T,
    source: *const T,
    nelems: usize,
    pe: i32,
    blocking: bool,
) -> Result<()> {
    let len = bytes_of::<T>(nelems);
    if len == 0 {
        return on.check_pe(pe);
    }
    // SAFETY: the crate's contract, and the checks.
    unsafe {
        on.put(
            on.symmetric("dest", dest, len, 1)?,
            on.local("source", source, len)?,
            len,
            pe,
            blocking,
        )
    }
}

#[inline(always)]
pub unsafe fn get<T>(
    on: Raw<'_>,
    dest: *mut T,
    source: *const T,
    nelems: usize,
    pe: i32,
    blocking: bool,
) -> Result<()> {
    let len = bytes_of::<T>(nelems);
    if len == 0 {
        return on.check_pe(pe);
    }
    let source = on.symmetric("source", source, len, 1)?;
    // SAFETY: the crate's contract, and the checks.
    unsafe { on.get(on.local("dest", dest, len)?, source, len, pe, blocking) }
}

#[inline(always)]
pub unsafe fn put_signal<T>(
    on: Raw<'_>,
    dest: *mut T,
    source: *const T,
    nelems: usize,
    pe: i32,
    blocking: bool,
    (sig_addr, signal, sig_op): (*mut u64, u64, i32),
) -> Result<()> {
    let word = on.word("sig_addr", sig_addr)?;
    let op = signal_op(sig_op)?;
    // SAFETY: the crate's contract, and the checks.
    unsafe {
        if nelems == 0 {
            return on.signal(word, op, signal, pe);
        }
        put(on, dest, source, nelems, pe, blocking)?;
        on.signal_put(word, op, signal, pe)
    }
}

#[inline(always)]
pub fn signal_op(sig_op: i32) -> Result<SignalOp> {
    SignalOp::from_code(sig_op as u64).ok_or_else(|| {
        invalid(format!("sig_op ({sig_op}) is neither SHMEM_SIGNAL_SET nor SHMEM_SIGNAL_ADD"))
    })
}

/// One side of a strided transfer: the names of its pointer and stride, and their values.
struct Side<T>([&'static str; 2], *const T, isize);

pub unsafe fn put_strided<T>(
    on: Raw<'_>,
    dest: *mut T,
    source: *const T,
    [dst, sst]: [isize; 2],
    block: usize,
    blocks: usize,
    pe: i32,
) -> Result<()> {
    // SAFETY: the crate's contract.
    unsafe {
        strided(
            on,
            true,
            [Side(["dest", "dst"], dest, dst), Side(["source", "sst"], source, sst)],
            block,
            blocks,
            pe,
        )
    }
}

pub unsafe fn get_strided<T>(
    on: Raw<'_>,
    dest: *mut T,
    source: *const T,
    [dst, sst]: [isize; 2],
    block: usize,
    blocks: usize,
    pe: i32,
) -> Result<()> {
    // SAFETY: the crate's contract.
    unsafe {
        strided(
            on,
            false,
            [Side(["source", "sst"], source, sst), Side(["dest", "dst"], dest, dst)],
            block,
            blocks,
            pe,
        )
    }
}

unsafe fn strided<T>(
    on: Raw<'_>,
    put: bool,
    [remote, local]: [Side<T>; 2],
    block: usize,
    blocks: usize,
    pe: i32,
) -> Result<()> {
    if block == 0 || blocks == 0 {
        return on.check_pe(pe);
    }
    let stride = |Side([_, name], _, stride): &Side<T>| {
        usize::try_from(*stride).map_err(|_| invalid(format!("{name} ({stride}) is negative")))
    };
    let strides = Strides { remote: stride(&remote)?, local: stride(&local)?, block, blocks };
    // SAFETY: the crate's contract.
    unsafe { on.strided(put, (remote.0[0], remote.1), (local.0[0], local.1), strides, pe) }
}
