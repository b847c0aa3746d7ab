//! Launches.

use crate::codes::{COOPERATIVE_LAUNCH_TOO_LARGE, Result};
use crate::config::{CONFIG, attribute};
use crate::context::synchronise_with_lock;
use crate::entry::{exports, rule};
use crate::module::Function;
use crate::protocol::{Launch, Request};
use crate::state::{Handle, state};
use crate::{gpu_process, memory_operations, stream};

/// # Safety
/// `parameters` has a pointer to each of the function's arguments.
unsafe fn launch(
    function: Handle,
    [grid, block]: [[u32; 3]; 2],
    shared_bytes: u32,
    stream: Handle,
    parameters: *const *const u8,
    cooperative: bool,
) -> Result {
    let stream = stream::lookup(stream);
    let Function { module, name, info, loaded, max_shared_bytes } =
        state().functions.get(function).clone();
    // The first launch of a function loads it, and one that needs more stack resizes that.
    let stack_bytes = state().contexts.get(stream.context).stack_bytes;
    if !loaded || info.local_bytes as usize > stack_bytes {
        synchronise_with_lock();
        state().contexts.get(stream.context).stack_bytes =
            stack_bytes.max(info.local_bytes as usize);
    }
    let count = |shape: [u32; 3]| shape.iter().map(|&n| u128::from(n)).product::<u128>();
    rule!(count(grid) != 0 && (1..=info.max_threads.into()).contains(&count(block)), "a bad shape");
    rule!(shared_bytes <= max_shared_bytes, "more shared memory than the function may have");
    rule!(!parameters.is_null() || info.parameter_sizes.is_empty(), "no arguments were given");
    if cooperative && count(grid) > CONFIG.attributes[&attribute::MULTIPROCESSORS] as u128 {
        return Err(COOPERATIVE_LAUNCH_TOO_LARGE);
    }
    let mut state = state();
    state.functions.get(function).loaded = true;
    let module = state.modules.get(module);
    rule!(module.context == stream.context, "the function belongs to another context");
    // SAFETY: by this function's contract.
    let argument = |(i, &len)| unsafe { std::slice::from_raw_parts(*parameters.add(i), len) };
    let request = Request::Launch(Launch {
        gpu: stream.gpu,
        high_priority: stream.high_priority,
        module: module.number,
        kernel: name,
        grid,
        block,
        shared_bytes,
        cooperative,
        arguments: info.parameter_sizes.iter().enumerate().map(argument).map(Vec::from).collect(),
    });
    let (in_use, context) = (module.in_use.clone(), stream.context);
    drop(state);
    stream.queue.submit(move || {
        let _in_use = &in_use;
        gpu_process::run(&request).inspect_err(|&code| memory_operations::end_waits(context, code))
    })
}

exports! {
    fn cuLaunchKernel(
        function: Handle, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32,
        shared: u32, stream: Handle, parameters: *const *const u8, extra: usize,
    ) {
        rule!(extra == 0, "`extra` is not modelled");
        // SAFETY: the caller passes the function's arguments.
        unsafe { launch(function, [[gx, gy, gz], [bx, by, bz]], shared, stream, parameters, false) }
    }

    fn cuLaunchCooperativeKernel(
        function: Handle, gx: u32, gy: u32, gz: u32, bx: u32, by: u32, bz: u32,
        shared: u32, stream: Handle, parameters: *const *const u8,
    ) {
        // SAFETY: the caller passes the function's arguments.
        unsafe { launch(function, [[gx, gy, gz], [bx, by, bz]], shared, stream, parameters, true) }
    }
}
