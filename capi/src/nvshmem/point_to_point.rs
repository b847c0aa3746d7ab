//! Transfers, signals, atomics and waits: on the host now, or on a stream.

use std::ptr::null;

use symheap::internal::{AtomicOp, DataType, Opcode, Raw, StreamOperation, invalid};
use symheap::{AtomicValue, Pod, Result};

use super::Call;
use super::stream::Stream;
use crate::{not_null, rma, wait};

/// Evaluates `$body` with `$T` as a type of `$size` bytes, which the header gives.
macro_rules! by_size {
    ($size:expr, $T:ident in [$($ty:ty),*], $body:expr) => {
        match $size {
            $(size if size == size_of::<$ty>() => { type $T = $ty; $body })*
            size => Err(invalid(format!("no element has {size} bytes"))),
        }
    };
}

fn address<T>(pointer: *const T) -> u64 {
    pointer.addr() as u64
}

/// Checks the extents of a transfer's two sides, in bytes.
fn transfer_order(
    on: Raw<'_>,
    opcode: Opcode,
    [dest, source]: [(*const u8, u64); 2],
    count: u64,
    pe: i32,
) -> Result<StreamOperation> {
    on.check_pe(pe)?;
    if count != 0 {
        let mut sides = [("dest", dest), ("source", source)];
        if matches!(opcode, Opcode::Get | Opcode::GetStrided) {
            sides.reverse();
        }
        let [(remote, (there, remote_len)), (local, (here, local_len))] = sides;
        on.on_a_heap(remote, there, remote_len, 1)?;
        on.local(local, here, local_len)?;
    }
    Ok(StreamOperation {
        dest: address(dest.0),
        source: address(source.0),
        count,
        pe,
        ..StreamOperation::new(opcode)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_transfer(
    call: Call,
    get: i32,
    blocking: i32,
    dest: *mut u8,
    source: *const u8,
    nelems: usize,
    size: usize,
    pe: i32,
    stream: Stream,
) {
    let (len, blocking) = (nelems.saturating_mul(size), blocking != 0);
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        match (stream.is_now(), get != 0) {
            (true, false) => rma::put(on, dest, source, len, pe, blocking),
            (true, true) => rma::get(on, dest, source, len, pe, blocking),
            (false, get) => {
                let (opcode, len) = (if get { Opcode::Get } else { Opcode::Put }, len as u64);
                let order = transfer_order(on, opcode, [(dest, len), (source, len)], len, pe)?;
                stream.enqueue(on, StreamOperation { is_nonblocking: (!blocking).into(), ..order })
            }
        }
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_strided(
    call: Call,
    get: i32,
    dest: *mut u8,
    source: *const u8,
    dst: isize,
    sst: isize,
    nelems: usize,
    size: usize,
    pe: i32,
    stream: Stream,
) {
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        if stream.is_now() {
            return by_size!(size, T in [u8, u16, u32, u64, [u64; 2]], {
                let copy = if get != 0 { rma::get_strided::<T> } else { rma::put_strided::<T> };
                copy(on, dest.cast(), source.cast(), [dst, sst], 1, nelems, pe)
            });
        }
        if dst < 1 || sst < 1 {
            return Err(invalid(format!("dst ({dst}) and sst ({sst}) are not both at least 1")));
        }
        if nelems <= 1 || [dst, sst] == [1, 1] {
            symheap_nv_transfer(call, get, 1, dest, source, nelems, size, pe, stream);
            return Ok(());
        }
        let extent = |stride: isize| {
            let last = (nelems - 1).saturating_mul(stride as usize);
            last.saturating_add(1).saturating_mul(size) as u64
        };
        let opcode = if get != 0 { Opcode::GetStrided } else { Opcode::PutStrided };
        let sides = [(dest.cast_const(), extent(dst)), (source, extent(sst))];
        let order = transfer_order(on, opcode, sides, nelems as u64, pe)?;
        stream.enqueue(
            on,
            StreamOperation { strides: [dst as i64, sst as i64], size: size as u8, ..order },
        )
    });
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_put_signal(
    call: Call,
    blocking: i32,
    dest: *mut u8,
    source: *const u8,
    nelems: usize,
    size: usize,
    sig_addr: *mut u64,
    signal: u64,
    sig_op: i32,
    pe: i32,
    stream: Stream,
) {
    let (len, blocking) = (nelems.saturating_mul(size), blocking != 0);
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        if stream.is_now() {
            return rma::put_signal(
                on,
                dest,
                source,
                len,
                pe,
                blocking,
                (sig_addr, signal, sig_op),
            );
        }
        on.on_a_heap("sig_addr", sig_addr, 8, 8)?;
        let (opcode, len) = (if len == 0 { Opcode::Signal } else { Opcode::Put }, len as u64);
        let order = transfer_order(on, opcode, [(dest, len), (source, len)], len, pe)?;
        let (word, op) = (address(sig_addr), rma::signal_op(sig_op)? as u8);
        let is_nonblocking = (!blocking).into();
        stream.enqueue(
            on,
            StreamOperation { word, value: signal, op, is_nonblocking, is_narrow: 1, ..order },
        )
    });
}

/// The value of `size` bytes, at most 8.
unsafe fn bits(value: *const u8, size: usize) -> u64 {
    let mut bytes = [0; 8];
    // SAFETY: the caller's promise.
    bytes[..size].copy_from_slice(unsafe { std::slice::from_raw_parts(value, size) });
    u64::from_le_bytes(bytes)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_put_value(
    call: Call,
    dest: *mut u8,
    value: *const u8,
    size: usize,
    pe: i32,
    stream: Stream,
) {
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        let value = bits(value, size);
        if stream.is_now() {
            return by_size!(size, T in [u8, u16, u32, u64], on.put_word("dest", dest.cast(), value as T, pe));
        }
        on.check_pe(pe)?;
        on.on_a_heap("dest", dest, size as u64, size as u64)?;
        let (dest, size) = (address(dest), size as u8);
        stream.enqueue(on, StreamOperation { dest, value, size, pe, ..StreamOperation::new(Opcode::PutValue) })
    });
}

/// It returns the value, so on a stream it has to wait for that stream.
#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_get_value(
    call: Call,
    value: *mut u8,
    source: *const u8,
    size: usize,
    pe: i32,
    stream: Stream,
) {
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        if !stream.is_now() {
            stream.finish(on)?;
            on.complete()?;
        }
        rma::get(on, value, source, size, pe, true)
    });
}

unsafe fn atomic<T: AtomicValue>(
    on: Raw<'_>,
    op: AtomicOp,
    [dest, operand, expected, old]: [*mut u8; 4],
    pe: i32,
) -> Result<()> {
    // SAFETY: the header passes values of this size.
    unsafe {
        let [operand, expected] = [operand, expected].map(|value| value.cast::<T>().read());
        if old.is_null() {
            return on.update("dest", dest.cast(), op, operand, pe);
        }
        on.fetch("dest", dest.cast(), op, operand, expected, pe).map(|it| old.cast::<T>().write(it))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_atomic(
    call: Call,
    op: i32,
    dest: *mut u8,
    operand: *mut u8,
    expected: *mut u8,
    old: *mut u8,
    size: usize,
    pe: i32,
) {
    let (op, pointers) = (AtomicOp::ALL[op as usize], [dest, operand, expected, old]);
    // SAFETY: the crate's contract.
    call.run(|on| by_size!(size, T in [u32, u64], unsafe { atomic::<T>(on, op, pointers, pe) }));
}

struct Watch {
    ivars: *const u8,
    nelems: usize,
    status: *const i32,
    cmp: i32,
    values: *const u8,
    vector: bool,
}

impl Watch {
    /// The word's bits, if there is just one.
    unsafe fn wait<T: Pod + PartialOrd + std::fmt::Debug>(&self, on: Raw<'_>) -> Result<u64> {
        let (ivars, values) = (self.ivars.cast::<T>(), self.values.cast::<T>());
        // SAFETY: the crate's contract.
        unsafe {
            let values = match (self.vector, self.nelems, self.status.is_null()) {
                (true, ..) => wait::Values::Each(values),
                (_, 1, true) => {
                    let seen = wait::until(on, "ivar", ivars, self.cmp, values.read())?;
                    return Ok(bits((&raw const seen).cast(), size_of::<T>()));
                }
                _ => wait::Values::One(values.read()),
            };
            wait::Set::new(on, ivars, self.nelems, self.status, self.cmp, values, true)?.all()?;
        }
        Ok(0)
    }

    unsafe fn order(&self, on: Raw<'_>, number: DataType) -> Result<StreamOperation> {
        let (size, count) = (number.size(), self.nelems as u64);
        if count != 0 {
            on.on_a_heap("ivars", self.ivars, count.saturating_mul(size), size)?;
            not_null("cmp_values", self.values)?;
        }
        Ok(StreamOperation {
            dest: address(self.ivars),
            source: address(if self.vector { self.values } else { null() }),
            // SAFETY: the header passes one value of this size.
            value: if self.vector { 0 } else { unsafe { bits(self.values, size as usize) } },
            count,
            word: address(self.status),
            op: wait::comparison(self.cmp)? as u8,
            number: number as u8,
            ..StreamOperation::new(Opcode::Wait)
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_wait(
    call: Call,
    number: i32,
    ivars: *const u8,
    nelems: usize,
    status: *const i32,
    cmp: i32,
    values: *const u8,
    vector: i32,
    stream: Stream,
) -> u64 {
    let watch = Watch { ivars, nelems, status, cmp, values, vector: vector != 0 };
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        match DataType::ALL[number as usize] {
            number if !stream.is_now() => stream.enqueue(on, watch.order(on, number)?).map(|()| 0),
            DataType::I16 => watch.wait::<i16>(on),
            DataType::I32 => watch.wait::<i32>(on),
            DataType::I64 => watch.wait::<i64>(on),
            DataType::U16 => watch.wait::<u16>(on),
            DataType::U32 => watch.wait::<u32>(on),
            _ => watch.wait::<u64>(on),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_signal_fetch(sig_addr: *const u64) -> u64 {
    // SAFETY: the word is checked.
    Call::named(c"nvshmem_signal_fetch")
        .run(|on| unsafe { on.observe(on.word("sig_addr", sig_addr)?, 0) })
}

#[unsafe(no_mangle)]
extern "C" fn symheap_nv_fence() {
    Call::named(c"nvshmem_fence").run(Raw::fence);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_quiet(call: Call, stream: Stream) {
    call.run(|on| match stream.is_now() {
        true => on.complete(),
        // SAFETY: the crate's contract.
        false => unsafe { stream.enqueue(on, StreamOperation::new(Opcode::Quiet)) },
    });
}
