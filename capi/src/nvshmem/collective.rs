//! Barriers and collectives: the host's own, or the kernels' on a stream.

use symheap::internal::{Arguments, Operation, Raw, invalid, on_stream};
use symheap::{Reduction, Result, Team};
use symheap_cuda_device::combine::DataType;
use symheap_cuda_device::link::Coded;

use super::stream::Stream;
use super::{CallName, team, units};
use crate::collective::arguments;

/// A call that every PE makes also opens the device.
fn enter(on: Raw<'static>, team: i32) -> Result<Team<'static>> {
    if team == team::WORLD {
        units::prepare(on)?;
    }
    team::valid(on, team)
}

unsafe fn run(call: CallName, team: i32, arguments: Arguments<'_>, stream: Stream) -> i32 {
    // SAFETY: the crate's contract.
    call.run(|on| unsafe {
        let team = enter(on, team)?;
        match stream.is_now() {
            true => crate::collective::run(on, &team, arguments),
            false => {
                let operation = on.collective_on_stream(&team, arguments)?;
                stream.enqueue_collective(on, &team, operation).map(|()| 0)
            }
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_meet(
    call: CallName,
    number: i32,
    completes: i32,
    stream: Stream,
) -> i32 {
    call.run(|on| {
        let team = enter(on, number)?;
        match (stream.is_now(), completes != 0) {
            (true, true) => team.barrier(),
            (true, false) => team.sync(),
            // SAFETY: the crate's contract.
            (false, completes) => unsafe {
                stream.enqueue_collective(on, &team, on_stream::sync(completes))
            },
        }
    });
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_move(
    call: CallName,
    movement: i32,
    team: i32,
    dest: *mut u8,
    source: *const u8,
    count: usize,
    element: usize,
    root: i32,
    stream: Stream,
) -> i32 {
    let broadcast = Operation::Broadcast { root: root as usize, writes_root: true };
    let operation = [broadcast, Operation::FixedCollect, Operation::AllToAll][movement as usize];
    let arguments = Arguments { element, ..arguments(operation, dest, source, count) };
    // SAFETY: the crate's contract.
    unsafe { run(call, team, arguments, stream) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_alltoallv(
    call: CallName,
    team: i32,
    dest: *mut u8,
    source: *const u8,
    room: usize,
    size: usize,
    dest_counts: *mut usize,
    source_counts: *const usize,
    stream: Stream,
) -> i32 {
    call.run(|on| {
        let team = enter(on, team)?;
        if room != 0 {
            on.check_in_heap("dest", dest, (room as u64).saturating_mul(size as u64), 1)?;
        }
        if source_counts.is_null() || !source_counts.is_aligned() || !dest_counts.is_aligned() {
            return Err(invalid(
                "source_counts is null, or an array of counts is misaligned".into(),
            ));
        }
        let buffers = [dest.addr(), source.addr()].map(|at| at as u64);
        let counts = [dest_counts.addr(), source_counts.addr()].map(|at| at as u64);
        let operation = on_stream::all_to_all_varying(buffers, (room, size), counts);
        // SAFETY: the crate's contract.
        unsafe { stream.enqueue_collective(on, &team, operation) }.map(|()| 0)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_nv_reduce(
    call: CallName,
    data_type: i32,
    op: i32,
    scatters: i32,
    team: i32,
    dest: *mut u8,
    source: *const u8,
    count: usize,
    stream: Stream,
) -> i32 {
    let (data_type, op) = (DataType::ALL[data_type as usize], Reduction::ALL[op as usize]);
    let reduce = if scatters != 0 { Operation::ReduceScatter } else { Operation::Reduce };
    let element = data_type.size() as usize;
    let arguments = Arguments { element, ..arguments(reduce(data_type, op), dest, source, count) };
    // SAFETY: the crate's contract.
    unsafe { run(call, team, arguments, stream) }
}
