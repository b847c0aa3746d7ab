//! Many initiators at once.

use anyhow::Result;
use symheap::{Compare, KernelArg, LaunchConfig, Memory, SignalOp, Slice};

use crate::selftest::kernels::FLOOD_VALUES;
use crate::selftest::trial::{Stale, Trial, same};

/// Adds between two fetching atomics. Two engines on one word lose few updates, so there are many.
const BURST_LEN: u32 = 64;
const KERNEL_BURSTS: u32 = 2;
const HOST_BURSTS: u32 = 64;

/// The host and the kernel threads of every PE update the same counters on PE 0. Unguarded, they
/// draw their tickets by a get and a put.
pub fn contended_counters(trial: &Trial<'_>) -> Result<()> {
    const BLOCKS: u32 = 2;
    const THREADS: u32 = 32;
    let (pe, burst_len) = (trial.pe, if trial.guarded { BURST_LEN } else { 1 });
    let started = pe.alloc::<u64>(trial.memory, 1)?;
    let wide = pe.alloc::<u64>(trial.memory, 4)?;
    let narrow = pe.alloc::<u32>(trial.memory, 4)?;
    let guarded = u32::from(trial.guarded);
    let args: &[&dyn KernelArg] =
        &[pe, &started, &wide, &narrow, &KERNEL_BURSTS, &burst_len, &guarded];
    // SAFETY: these are the kernel's parameters, and the arrays outlive `synchronize`.
    unsafe { trial.kernels().contend.launch(LaunchConfig::new(BLOCKS, THREADS), args) }?;
    started.at(0)?.wait_until(Compare::Eq, 1)?;
    (0..HOST_BURSTS).try_for_each(|_| burst(&wide, &narrow, burst_len, trial.guarded))?;
    pe.device()?.synchronize()?;
    pe.barrier()?;

    let pes = pe.size() as u32;
    let bursts = pes * (HOST_BURSTS + KERNEL_BURSTS * BLOCKS * THREADS);
    let swaps = pes * (HOST_BURSTS + KERNEL_BURSTS * BLOCKS);
    same("the 32-bit counters", &narrow.to_vec(0)?, &[0, bursts * burst_len, swaps, 0])?;
    // Each ticket was drawn once, so they add up to 0 + 1 + 2 + …
    let (bursts, updates) = (u64::from(bursts), u64::from(burst_len) + 1);
    let expected = [bursts * updates, bursts, bursts * (bursts - 1) / 2, 0];
    Ok(same("the 64-bit counters", &wide.to_vec(0)?, &expected).map_err(Stale)?)
}

/// One burst, as in `contend` of `stress.cu`.
fn burst(wide: &Slice<'_, u64>, narrow: &Slice<'_, u32>, len: u32, guarded: bool) -> Result<()> {
    for _ in 0..len {
        wide.at(0)?.add(1, 0)?;
        narrow.at(1)?.add(1, 0)?;
    }
    wide.at(0)?.signal(1, SignalOp::Add, 0)?;
    let tickets = wide.at(1)?;
    let ticket = if guarded { tickets.fetch_add(1, 0) } else { tickets.get(0) }?;
    if !guarded {
        tickets.put(ticket + 1, 0)?;
    }
    wide.at(2)?.add(ticket, 0)?;
    let mut guess = 0;
    loop {
        match narrow.at(2)?.compare_swap(guess, guess + 1, 0)? {
            seen if seen == guess => return Ok(()),
            seen => guess = seen,
        }
    }
}

/// A thousand threads ask for more than the ring and the bounce pool hold, and nothing is lost.
pub fn full_ring(trial: &Trial<'_>) -> Result<()> {
    let pe = trial.pe;
    let values = pe.alloc::<u64>(trial.memory, FLOOD_VALUES)?;
    let (first, peer) = (trial.bits(pe.rank(), 0), trial.next() as i32);
    // SAFETY: these are the kernel's parameters, and `values` outlives `synchronize`.
    unsafe {
        trial.kernels().flood.launch(LaunchConfig::new(4, 256), &[pe, &values, &first, &peer])
    }?;
    pe.device()?.synchronize()?;
    pe.barrier()?;
    let first = trial.bits(trial.previous(), 0);
    let expected: Vec<_> = (0..FLOOD_VALUES as u64).map(|i| first.wrapping_add(i)).collect();
    same("the values", &values.to_vec(pe.rank())?, &expected)
}

/// A host's atomics on device memory complete while the kernel that waits for them fills the device.
pub fn busy_device(trial: &Trial<'_>) -> Result<()> {
    const ROUNDS: u64 = 8;
    let (pe, next, device) = (trial.pe, trial.next(), trial.pe.device()?);
    let words = pe.alloc::<u64>(Memory::Device, 2)?;
    let (blocks_started, counter) = (words.at(0)?, words.at(1)?);
    // A GPU's multiprocessor holds up to two such blocks, and the CPU device's holds one of any size.
    let blocks = 3 * device.multiprocessors();
    let config = LaunchConfig::new(blocks, if device.is_gpu() { 1024 } else { 32 });
    // SAFETY: these are the kernel's parameters, and `words` outlives `synchronize`.
    unsafe { trial.kernels().occupy.launch(config, &[pe, &words, &(2 * ROUNDS)]) }?;
    blocks_started.wait_until(Compare::Ge, device.multiprocessors().into())?;
    pe.barrier()?;

    let mut seen = Vec::new();
    for _ in 0..ROUNDS {
        seen.push(counter.fetch_add(1, next)?);
        counter.add(1, next)?;
        pe.quiet()?;
    }
    device.synchronize()?;
    pe.barrier()?;
    same("the old values", &seen, &(0..ROUNDS).map(|round| 2 * round).collect::<Vec<_>>())?;
    same("the counters", &words.to_vec(pe.rank())?, &[blocks.into(), 2 * ROUNDS])
}
