//! Allocation.

use anyhow::{Result, ensure};
use symheap::{Array, ErrorKind, Memory, Pe};

use super::transfers;
use crate::selftest::interpreter::{Initiator, Op};
use crate::selftest::trial::{Buffer, Trial, refused, same};

/// The size of each heap. It is small, because a NIC may be slow to register memory.
pub const HEAP_BYTES: usize = 16 << 20;
/// All cases but `growth` and `full` fit in this much.
const GROWN_BYTES: usize = HEAP_BYTES / 2;

/// Grows a heap step by step, so that large arrays lie across the borders of its chunks.
pub fn grow_in_chunks(pe: &Pe, memory: Memory) -> Result<()> {
    for share in [16, 8, 4, 2, 1] {
        pe.alloc::<u8>(memory, GROWN_BYTES / share * 3 / 4)?.free()?;
    }
    Ok(())
}

/// Checks that an array is at the same address on the next PE, by filling it there.
fn exchange(trial: &Trial<'_>, array: &Array<'_, u8>, purpose: u8) -> Result<()> {
    trial.pe.barrier()?;
    array.put(&trial.bytes(trial.pe.rank(), purpose, array.len()), trial.next())?;
    trial.pe.barrier()?;
    holds(trial, array, purpose)
}

/// Checks that an array still has what `exchange` put in it.
fn holds(trial: &Trial<'_>, array: &Array<'_, u8>, purpose: u8) -> Result<()> {
    let expected = trial.bytes(trial.previous(), purpose, array.len());
    same("an array", &array.to_vec(trial.pe.rank())?, &expected)
}

/// Arrays are zeroed, also in reused memory, and do not overlap.
pub fn allocate_and_free(trial: &Trial<'_>) -> Result<()> {
    let mut arrays: Vec<(u8, Array<'_, u8>)> = Vec::new();
    for (purpose, len) in (0..).zip([1, 0, 63, 4096, 100_001, 257, 64, 70_000, 5]) {
        let array = trial.pe.alloc(trial.memory, len)?;
        same("a new array", &array.to_vec(trial.next())?, &vec![0; len])?;
        exchange(trial, &array, purpose)?;
        arrays.push((purpose, array));
        if purpose % 3 == 2 {
            arrays.remove(arrays.len() - 2).1.free()?;
        }
    }
    arrays.iter().try_for_each(|(purpose, array)| holds(trial, array, *purpose))
}

pub fn align(trial: &Trial<'_>) -> Result<()> {
    let most = if trial.memory == Memory::Host { 2 << 20 } else { 64 << 10 };
    let mut arrays = Vec::new();
    for (purpose, align) in (0..).zip([1, 8, 512, 4096, 32 << 10, most]) {
        let array = trial.pe.alloc_aligned(trial.memory, 100, align)?;
        let address = array.address();
        ensure!(address % align as u64 == 0, "{address:#x} is not aligned to {align} bytes");
        exchange(trial, &array, purpose)?;
        arrays.push(array);
    }
    let aligned = |align| trial.pe.alloc_aligned::<u8>(trial.memory, 1, align);
    refused(aligned(0), ErrorKind::InvalidArgument)?;
    refused(aligned(24), ErrorKind::InvalidArgument)?;
    refused(aligned(1 << 40), ErrorKind::OutOfMemory)
}

/// Resizing keeps the content and zeroes the rest, whether or not the array has to move.
pub fn resize(trial: &Trial<'_>) -> Result<()> {
    let mut array = trial.pe.alloc(trial.memory, 1000)?;
    let obstacle = trial.pe.alloc(trial.memory, 1000)?;
    exchange(trial, &obstacle, u8::MAX)?;
    for (purpose, len) in (0..).zip([1001, 600_000, 700_000, 10, 5000, 0, 64]) {
        exchange(trial, &array, purpose)?;
        let mut expected = trial.bytes(trial.previous(), purpose, array.len());
        expected.resize(len, 0);
        array.resize(len)?;
        same("a resized array", &array.to_vec(trial.pe.rank())?, &expected)?;
    }
    holds(trial, &obstacle, u8::MAX)
}

/// Kernels and hosts reach memory that the heap has grown by, and old arrays stay as they were.
pub fn growth(trial: &Trial<'_>) -> Result<()> {
    let old = trial.pe.alloc(trial.memory, 4096)?;
    exchange(trial, &old, 0)?;
    let _filler = trial.pe.alloc::<u8>(trial.memory, GROWN_BYTES + (1 << 20))?;
    for initiator in [trial.initiator, Initiator::Host] {
        for op in [Op::Put, Op::Get] {
            transfers::every_size(&Trial { initiator, ..*trial }, op, Buffer::Heap(trial.memory))?;
        }
    }
    holds(trial, &old, 0)
}

/// Every PE is refused alike, nothing is harmed, and freeing makes room again.
pub fn full(trial: &Trial<'_>) -> Result<()> {
    let alloc = |len| trial.pe.alloc::<u8>(trial.memory, len);
    refused(alloc(HEAP_BYTES + 1), ErrorKind::OutOfMemory)?;
    refused(alloc(usize::MAX), ErrorKind::OutOfMemory)?;
    let (most, mut last) = (alloc(HEAP_BYTES - 4096)?, alloc(4096)?);
    exchange(trial, &last, 0)?;
    refused(alloc(1), ErrorKind::OutOfMemory)?;
    refused(last.resize(8192), ErrorKind::OutOfMemory)?;
    holds(trial, &last, 0)?;
    most.free()?;
    exchange(trial, &alloc(8192)?, 1)
}
