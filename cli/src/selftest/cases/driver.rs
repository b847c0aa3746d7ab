//! A kernel waits for its peer while its own host is blocked inside the CUDA driver.

use std::time::Duration;

use anyhow::Result;
use symheap::{LaunchConfig, Memory};

use crate::selftest::busy_driver::{context_of, fill_launch_queue, load_module};
use crate::selftest::trial::{Trial, same};

/// How long PE 0 has to get into the driver before the kernels that it waits for are launched.
const HEAD_START: Duration = Duration::from_millis(50);
/// Long enough to count as a long copy, and no multiple of a word.
const LEN: usize = 5003;

/// What blocks the host.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    LoadModule,
    Free,
    FillLaunchQueue,
}

/// Data goes once round the PEs' kernels, from PE 0's, which meanwhile keeps its host in `call`.
pub fn blocked_in(t: &Trial<'_>, call: Call) -> Result<()> {
    let (pe, me) = (t.pe, t.pe.rank());
    let context = context_of(pe)?;
    let memory = context.as_ref().map(|context| context.alloc(1)).transpose()?;
    let data =
        t.filled(Memory::Device, &[t.bytes(me, 0, LEN), t.bytes(me, 1, LEN + 1)].concat())?;
    let flags = t.filled(Memory::Device, &[0u64; 3])?;
    pe.barrier()?;
    if me != 0 {
        std::thread::sleep(HEAD_START);
    }
    let (one, kernel) = (LaunchConfig::new(1, 1), &t.kernels().pass_round);
    // SAFETY: these are the kernel's parameters, and the arrays outlive `synchronize`.
    let launch = |len: u64| Ok(unsafe { kernel.launch(one, &[pe, &data, &len, &flags]) }?);
    launch(LEN as u64)?;
    match (call, &context) {
        (Call::LoadModule, Some(context)) if me == 0 => drop(load_module(&**context)?),
        (Call::FillLaunchQueue, _) if me == 0 => fill_launch_queue(HEAD_START, || launch(0))?,
        _ => drop(memory),
    }
    pe.device()?.synchronize()?;
    pe.barrier()?;
    same("the flags", &flags.to_vec(me)?, &[1, 1, 1])?;
    let expected = [t.bytes(me, 0, LEN), t.bytes(me, 1, 1), t.bytes(t.previous(), 0, LEN)];
    same("the data", &data.to_vec(me)?, &expected.concat())
}
