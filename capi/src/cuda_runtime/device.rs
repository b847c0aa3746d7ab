//! The device. It answers to one number for each PE of this host, as programs that pick a GPU by
//! their local rank expect.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use symheap::internal::Raw;

use super::errors::{Code, Outcome};
use super::{Out, RUNTIME, Runtime, State, give, require};
use crate::state;

/// How launchers give the number of this host's processes, before there is a job.
const LOCAL_SIZES: [&str; 5] = [
    "SYMHEAP_SIZE",
    "LOCAL_WORLD_SIZE",
    "OMPI_COMM_WORLD_LOCAL_SIZE",
    "MPI_LOCALNRANKS",
    // As `4(x2),3`: the first node has the most.
    "SLURM_STEP_TASKS_PER_NODE",
];

/// The program has kernels for the CPU device. Relaxed: it guards no data.
static CHOSEN: AtomicBool = AtomicBool::new(false);

thread_local! {
    pub(super) static CURRENT: Cell<i32> = const { Cell::new(0) };
}

/// Has a PE keep its device heap on the device that the program's own CUDA calls use, if any do.
pub fn lend_device(to: Raw<'_>) -> symheap::Result<()> {
    if CHOSEN.load(Relaxed) || RUNTIME.get().is_some() {
        to.use_device(Runtime::get().as_ref().map_err(Clone::clone)?.flow.device());
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "C" fn symheap_cuda_choose_cpu() {
    CHOSEN.store(true, Relaxed);
    // A shared object may be loaded in the middle of a job.
    if let Some(on) = state::try_current() {
        state::or_end_job(&"loading kernels", || lend_device(on));
    }
}

fn count() -> i32 {
    let launched = LOCAL_SIZES
        .into_iter()
        .filter_map(|name| std::env::var(name).ok()?.split(['(', ',']).next()?.parse::<i32>().ok());
    launched.chain(state::try_current().map(|on| on.local_size() as i32)).fold(1, i32::max)
}

fn check(device: i32) -> Outcome {
    require(device == CURRENT.get() || (0..count()).contains(&device), Code::InvalidDevice)
}

fn towards(peer: i32) -> Outcome<(i32, i32)> {
    require(peer != CURRENT.get(), Code::InvalidDevice)?;
    check(peer).map(|()| (CURRENT.get(), peer))
}

/// `symheap_cuda_facts` of `symheap/cpu/runtime/types.h`.
#[repr(C)]
struct Facts {
    name: [u8; 256],
    uuid: [u8; 16],
    memory: usize,
    multiprocessors: i32,
}

calls! {
    fn cudaGetDeviceCount(_, devices: Out<'_, i32>) {
        give(devices, || Ok(count()))
    }

    fn cudaGetDevice(_, device: Out<'_, i32>) {
        give(device, || Ok(CURRENT.get()))
    }

    fn cudaSetDevice(_, device: i32) {
        check(device).map(|()| CURRENT.set(device))
    }

    fn cudaDeviceEnablePeerAccess(runtime, peer: i32, flags: u32) {
        require(flags == 0, Code::InvalidValue)?;
        let pair = towards(peer)?;
        require(runtime.state.lock().peers.insert(pair), Code::PeerAccessAlreadyEnabled)
    }

    fn cudaDeviceDisablePeerAccess(runtime, peer: i32) {
        let pair = towards(peer)?;
        require(runtime.state.lock().peers.remove(&pair), Code::PeerAccessNotEnabled)
    }

    fn cuda_describe(runtime, facts: Out<'_, Facts>, device: i32) {
        give(facts, || {
            check(device)?;
            let device = runtime.flow.device();
            let info = device.info();
            let mut name = [0; 256];
            name[..info.name.len()].copy_from_slice(info.name.as_bytes());
            let (memory, multiprocessors) = (info.memory as usize, info.multiprocessors as i32);
            Ok(Facts { name, uuid: info.uuid, memory, multiprocessors })
        })
    }

    fn cudaDeviceSynchronize(runtime) {
        runtime.state.lock().forbid_captures(|_| true)?;
        runtime.drain()
    }

    fn cudaDeviceReset(runtime) {
        runtime.drain()?;
        *runtime.state.lock() = State::default();
        runtime.allocations.lock().keep_stream_ordered();
        Ok(())
    }
}
