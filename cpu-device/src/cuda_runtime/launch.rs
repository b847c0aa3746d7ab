//! Launches of the program's kernels.

use std::cell::RefCell;

use symheap_cuda_device::{Error, LaunchConfig};

use super::errors::{Code, Outcome, record, refuse};
use super::kernels::{self, RegisteredKernel};
use super::{Handle, Runtime, require};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Dim3([u32; 3]);

/// What stands between `<<<` and `>>>`, laid out as at the start of a `cudaLaunchConfig_t`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Shape {
    pub grid: Dim3,
    pub block: Dim3,
    pub shared_bytes: usize,
    pub stream: Handle,
}

thread_local! {
    /// The `<<<…>>>` of launches whose arguments are being evaluated, which may launch too. It is
    /// never dropped, since static destructors may launch after a thread's own have run.
    static CONFIGURED: std::mem::ManuallyDrop<RefCell<Vec<Shape>>> =
        const { std::mem::ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// # Safety
/// `arguments` is null, or points to the address of each of the kernel's arguments.
pub(super) unsafe fn launch(
    runtime: &Runtime,
    stub: usize,
    shape: Shape,
    arguments: *const *const u8,
    cooperative: bool,
) -> Outcome {
    let RegisteredKernel { kernel, attributes } = kernels::find(runtime, stub)?;
    require(shape.shared_bytes <= attributes.dynamic_shared_bytes as usize, Code::InvalidValue)?;
    let sizes = kernel.parameter_sizes().unwrap_or_default();
    require(sizes.is_empty() || !arguments.is_null(), Code::InvalidValue)?;
    // SAFETY: the caller's promise.
    let argument = |(index, &size): (usize, &usize)| unsafe {
        let bytes = *arguments.add(index);
        require(!bytes.is_null(), Code::InvalidValue)?;
        Ok(std::slice::from_raw_parts(bytes, size))
    };
    let arguments = sizes.iter().enumerate().map(argument).collect::<Outcome<Vec<_>>>()?;
    let config =
        LaunchConfig::shaped(shape.grid.0, shape.block.0).shared_bytes(shape.shared_bytes as u32);
    let checked = |config, code| {
        runtime.flow.launch(&kernel, config, &arguments).map_err(|why| match why {
            // A GPU would have taken this launch, so the program may not be checking it.
            Error::Unsupported(_) => refuse("launching a kernel", why, Code::NotSupported),
            _ => code,
        })
    };
    let mut action = checked(config, Code::InvalidConfiguration)?;
    if cooperative {
        action = checked(config.cooperative(), Code::CooperativeLaunchTooLarge)?;
    }
    runtime.enqueue(shape.stream, action).map(drop)
}

/// Returns how many there were before.
#[unsafe(no_mangle)]
pub(super) extern "C" fn symheap_cuda_push_configuration(
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
) -> usize {
    CONFIGURED.with(|shapes| {
        let mut shapes = shapes.borrow_mut();
        shapes.push(Shape { grid, block, shared_bytes, stream });
        shapes.len() - 1
    })
}

pub(super) fn pop_configuration() -> Outcome<Shape> {
    CONFIGURED.with(|shapes| shapes.borrow_mut().pop()).ok_or(Code::MissingConfiguration)
}

/// If it is still there, what was called was no kernel.
#[unsafe(no_mangle)]
extern "C" fn symheap_cuda_end_configuration(depth: usize) {
    CONFIGURED.with(|shapes| {
        let mut shapes = shapes.borrow_mut();
        record(require(shapes.len() <= depth, Code::InvalidDeviceFunction));
        shapes.truncate(depth);
    });
}

/// # Safety
/// As for [`launch`].
#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_cuda_launch_configured(
    stub: usize,
    arguments: *const *const u8,
) -> Code {
    record(pop_configuration().and_then(|shape| {
        // SAFETY: the caller's promise.
        unsafe { launch(Runtime::usable()?, stub, shape, arguments, false) }
    }))
}

calls! {
    fn cudaLaunchKernel(
        runtime, stub: usize, grid: Dim3, block: Dim3,
        arguments: *const *const u8, shared_bytes: usize, stream: Handle,
    ) {
        // SAFETY: the module's contract.
        unsafe { launch(runtime, stub, Shape { grid, block, shared_bytes, stream }, arguments, false) }
    }

    fn cudaLaunchCooperativeKernel(
        runtime, stub: usize, grid: Dim3, block: Dim3,
        arguments: *const *const u8, shared_bytes: usize, stream: Handle,
    ) {
        // SAFETY: the module's contract.
        unsafe { launch(runtime, stub, Shape { grid, block, shared_bytes, stream }, arguments, true) }
    }
}
