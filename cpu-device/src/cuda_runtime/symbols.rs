//! `__device__`, `__constant__` and `__managed__` variables, as the host names them.

use std::ops::Range;

use symheap_cuda_device::process::any_loaded_object;

use super::copies::{self, DEFAULT, DEVICE_TO_DEVICE, DEVICE_TO_HOST, HOST_TO_DEVICE, Rows};
use super::errors::{Code, Outcome};
use super::{Handle, LIBRARY, Out, Runtime, binaries, give, require};

/// Whether `bytes` may be a variable that `symheap cc --cpu` built. Such a variable is an ordinary
/// one, so any part of the program or of a shared object may.
pub(super) fn is_a_variable(bytes: Range<usize>) -> bool {
    let mut has_bytes = |object: &libc::dl_phdr_info, headers: &[libc::Elf64_Phdr]| {
        headers.iter().filter(|header| header.p_type == libc::PT_LOAD).any(|header| {
            let start = (object.dlpi_addr + header.p_vaddr) as usize;
            start <= bytes.start && bytes.end <= start + header.p_memsz as usize
        })
    };
    LIBRARY.has_compiled_kernels() && any_loaded_object(&mut has_bytes)
}

/// The device's address of `len` bytes at `offset` in a variable.
fn locate(runtime: &Runtime, symbol: usize, offset: usize, len: usize) -> Outcome<usize> {
    let variable = match binaries::variable(runtime, symbol)? {
        Some(variable) => variable,
        // The header knows such a variable's size, and has checked against it.
        None if is_a_variable(symbol..symbol) => symbol..usize::MAX,
        None => return Err(Code::InvalidSymbol),
    };
    let fits = offset.checked_add(len).is_some_and(|end| end <= variable.len());
    require(fits, Code::InvalidValue).map(|()| variable.start + offset)
}

/// A copy between a variable and `other`. Its `usual` kind says which way it goes.
fn copy(
    runtime: &Runtime,
    (symbol, offset, other): (usize, usize, usize),
    len: usize,
    (kind, usual): (i32, i32),
    stream: Option<Handle>,
) -> Outcome {
    require([usual, DEVICE_TO_DEVICE, DEFAULT].contains(&kind), Code::InvalidMemcpyDirection)?;
    let variable = locate(runtime, symbol, offset, len)?;
    let (to, from) = if usual == HOST_TO_DEVICE { (variable, other) } else { (other, variable) };
    copies::copy(runtime, Rows::one(to, len), Rows::one(from, len), kind, stream)
}

calls! {
    fn cudaMemcpyToSymbol(runtime, symbol: usize, from: usize, len: usize, offset: usize, kind: i32) {
        copy(runtime, (symbol, offset, from), len, (kind, HOST_TO_DEVICE), None)
    }

    fn cudaMemcpyToSymbolAsync(
        runtime, symbol: usize, from: usize, len: usize, offset: usize, kind: i32, stream: Handle,
    ) {
        copy(runtime, (symbol, offset, from), len, (kind, HOST_TO_DEVICE), Some(stream))
    }

    fn cudaMemcpyFromSymbol(runtime, to: usize, symbol: usize, len: usize, offset: usize, kind: i32) {
        copy(runtime, (symbol, offset, to), len, (kind, DEVICE_TO_HOST), None)
    }

    fn cudaMemcpyFromSymbolAsync(
        runtime, to: usize, symbol: usize, len: usize, offset: usize, kind: i32, stream: Handle,
    ) {
        copy(runtime, (symbol, offset, to), len, (kind, DEVICE_TO_HOST), Some(stream))
    }

    fn cudaGetSymbolAddress(runtime, pointer: Out<'_, usize>, symbol: usize) {
        give(pointer, || locate(runtime, symbol, 0, 0))
    }
}
