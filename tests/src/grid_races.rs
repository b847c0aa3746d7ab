//! Races and broken marks in a launch across three PEs, for any kind of device. Each gives what one
//! device could, or the same error on every member.

use bytemuck::{Pod, Zeroable};
use symheap::{
    ErrorKind, Footprint, GridArg, GridKernel, LaunchConfig, Memory, Pe, Reduction, Result,
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Store {
    value: u64,
    block: u32,
    offset: u32,
    width: u32,
    adds: u32,
}

fn store(block: u32, offset: u32, width: u32, value: u64) -> Store {
    Store { value, block, offset, width, adds: 0 }
}

fn refused<T: std::fmt::Debug>(outcome: Result<T>, kind: ErrorKind, words: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{words}: {error}");
}

/// The bytes of 1,500 elements of `N` bytes after the stores, which all members must agree on even
/// after an error.
fn after<const N: usize>(
    pe: &Pe,
    kernel: &GridKernel<'_>,
    is_written: bool,
    stores: &[Store],
) -> Result<Vec<u8>>
where
    [u8; N]: Pod,
{
    let world = pe.world();
    let list = world.grid_array("list", pe.alloc(Memory::Device, stores.len())?)?;
    let out = world.grid_array("out", pe.alloc::<[u8; N]>(Memory::Device, 1500)?)?;
    let runs = world.grid_array("runs", pe.alloc::<u32>(Memory::Device, 3)?)?;
    list.write(0, stores, 0)?;
    let marked = if is_written { out.updates() } else { out.reads() };
    let args = [list.reads(), GridArg::value(stores.len() as i32), marked, runs.updates()];
    // SAFETY: these are the kernel's parameters, and callers keep within the array.
    let outcome = unsafe { kernel.launch(LaunchConfig::new(3, 1), &args) };
    let bytes = out.to_vec()?.concat();
    let copies = pe.alloc::<u8>(Memory::Host, bytes.len())?;
    copies.put(&bytes, pe.rank())?;
    let counts = runs.to_vec()?;
    pe.barrier()?;
    assert!(copies.to_vec(0)? == bytes, "PE {} has other data than PE 0", pe.rank());
    pe.barrier()?;
    outcome?;
    assert_eq!(counts, [1; 3]);
    Ok(bytes)
}

/// What one device leaves if it runs the blocks in order.
fn in_order(len: usize, stores: &[Store]) -> Vec<u8> {
    let mut bytes = vec![0; len];
    for it in stores {
        let word = &mut bytes[it.offset as usize..][..it.width as usize];
        let old = word.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
        let new = it.value + if it.adds != 0 { old } else { 0 };
        word.copy_from_slice(&new.to_le_bytes()[..it.width as usize]);
    }
    bytes
}

fn stores_that_share_an_element(pe: &Pe, kernel: &GridKernel<'_>) -> Result<()> {
    let race =
        |offset, width, second| [store(0, offset, width, 1), store(2, offset, width, second)];
    let conflict = |outcome, words| refused(outcome, ErrorKind::Conflict, words);
    conflict(after::<2>(pe, kernel, true, &race(2998, 2, 256)).map(drop), "(element 1499)");
    conflict(after::<4>(pe, kernel, true, &race(8, 4, 256)).map(drop), "(element 2)");
    conflict(after::<8>(pe, kernel, true, &race(264, 8, 1 << 32)).map(drop), "(element 33)");

    macro_rules! matches_one_device {
        ($bytes:literal, $stores:expr) => {
            let stores = $stores;
            let found = after::<$bytes>(pe, kernel, true, &stores)?;
            assert!(found == in_order(1500 * $bytes, &stores), "elements of {}", $bytes);
        };
    }
    // Races in a field of a struct. Element 1365 of 12 bytes straddles the end of a piece.
    matches_one_device!(6, race(602, 2, 256));
    matches_one_device!(12, race(16384, 4, 256));
    matches_one_device!(24, race(256, 8, 1 << 32));
    // Separate fields, or bytes, of one element.
    let adding = |it| Store { adds: 1, ..it };
    matches_one_device!(3, [store(0, 30, 1, 1), store(1, 31, 1, 2), store(2, 32, 1, 3)]);
    matches_one_device!(4, [store(0, 4, 1, 1), adding(store(1, 5, 1, 2)), store(2, 6, 2, 3)]);
    matches_one_device!(8, [store(0, 0, 4, 1), adding(store(2, 4, 4, 1))]);
    // One value from all.
    matches_one_device!(8, race(8, 8, 1));
    Ok(())
}

/// The array is of bytes, and only the kernel's parameter says that its elements are wider.
fn a_race_in_a_wider_parameter(pe: &Pe, kernel: &GridKernel<'_>) -> Result<()> {
    let out = pe.world().grid_array("out", pe.alloc::<u8>(Memory::Device, 19)?)?;
    let null = GridArg::value(0u64);
    let args = [null.clone(), null, out.writes(), GridArg::value(1u64 << 32)];
    // SAFETY: these are the kernel's parameters, and it touches bytes 8 to 15.
    let outcome = unsafe { kernel.launch(LaunchConfig::new(3, 1), &args) };
    refused(outcome, ErrorKind::Conflict, "`out` at offset 8 ");
    Ok(())
}

fn stores_to_what_is_only_read(pe: &Pe, kernel: &GridKernel<'_>) {
    let stores = [store(0, 0, 4, 7), store(1, 4, 4, 7), store(2, 17_000, 4, 7)];
    let words = "PE 0: kernel store wrote array `out` between offsets 0 and 16384, which is marked";
    refused(after::<12>(pe, kernel, false, &stores).map(drop), ErrorKind::OutOfRange, words);
    let last_byte = [store(1, 1499, 1, 1)];
    refused(after::<1>(pe, kernel, false, &last_byte).map(drop), ErrorKind::OutOfRange, "PE 1: ");
}

fn plain_accesses_to_totals(pe: &Pe, kernel: &GridKernel<'_>) -> Result<()> {
    let world = pe.world();
    let sums = world.grid_array("sums", pe.alloc::<i32>(Memory::Device, 128)?)?;
    let out = world.grid_array("out", pe.alloc::<i32>(Memory::Device, 1)?)?;
    let launch = |how: i32, sums, out| {
        // SAFETY: these are the kernel's parameters, and what breaks their marks is stopped.
        unsafe { kernel.launch(LaunchConfig::new(3, 1), &[GridArg::value(how), sums, out]) }
    };
    let all = sums.accumulates(Reduction::Sum);
    launch(0, all.clone(), out.writes())?;
    assert_eq!(sums.to_vec()?[..2], [9, 0]);
    let first_two = all.clone().within(Footprint::tiles([2], [0]));
    for (how, sums, words) in [
        (1, &all, "wrote array `sums` at offset 0 (element 0), which is marked as accumulated"),
        (2, &all, "array `sums` at offset 4 (element 1), which is marked as accumulated"),
        (3, &all, "read array `sums` at offset 0 (element 0), which is marked as accumulated"),
        (4, &first_two, "an atomic on array `sums` at offset 400 (element 100), outside its"),
    ] {
        let outcome = launch(how, sums.clone(), out.writes());
        refused(outcome.clone(), ErrorKind::OutOfRange, "PE 1: block (1, 0, 0) of kernel total");
        refused(outcome, ErrorKind::OutOfRange, words);
    }
    Ok(())
}

fn accesses_outside_a_footprint(pe: &Pe, kernel: &GridKernel<'_>) -> Result<()> {
    let world = pe.world();
    let list = world.grid_array("list", pe.alloc(Memory::Device, 1)?)?;
    let out = world.grid_array("out", pe.alloc::<u64>(Memory::Device, 300)?)?;
    let runs = world.grid_array("runs", pe.alloc::<u32>(Memory::Device, 3)?)?;
    let launch = |offset| {
        list.write(0, &[store(2, offset, 8, 1)], 0)?;
        let own = out.writes().within(Footprint::tiles([300], [100]));
        let args = [list.reads(), GridArg::value(1), own, runs.updates()];
        // SAFETY: these are the kernel's parameters, and what leaves its footprint is stopped.
        unsafe { kernel.launch(LaunchConfig::new(3, 1), &args) }
    };
    launch(1600)?;
    assert_eq!(out.to_vec()?[199..202], [0, 1, 0]);
    refused(launch(1592), ErrorKind::OutOfRange, "(element 199), outside its footprint");
    Ok(())
}

/// Plays every case, on each PE of a job of three.
pub fn play_grid_races(pe: &Pe) -> Result<()> {
    let source = include_str!("../cuda/races.cu");
    // SAFETY: the source holds only device code.
    let [store, total, wide] = unsafe {
        pe.world().compile_grid("races.cu", source, ["store", "total", "merge<long long>"])
    }?;
    stores_that_share_an_element(pe, &store)?;
    a_race_in_a_wider_parameter(pe, &wide)?;
    stores_to_what_is_only_read(pe, &store);
    plain_accesses_to_totals(pe, &total)?;
    accesses_outside_a_footprint(pe, &store)
}
