//! The program's kernels, known by the addresses of their stubs, and their launches.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;

use parking_lot::RwLock;
use symheap_cpu_device::flow::linked_kernel;
use symheap_cuda_device::{Kernel, LaunchConfig};

use super::errors::{Code, Outcome, record};
use super::{Handle, Out, Runtime, give, require};

const DEFAULT_SHARED_BYTES: usize = 48 << 10;
const MAX_SHARED_BYTES: usize = 227 << 10;
const MAX_THREADS: i32 = 1024;

#[derive(Clone)]
struct Registered {
    kernel: Arc<dyn Kernel>,
    /// The most dynamic shared memory that a launch may ask for.
    shared_bytes: usize,
}

static KERNELS: RwLock<BTreeMap<usize, Registered>> = RwLock::new(BTreeMap::new());

fn find(stub: usize) -> Outcome<Registered> {
    KERNELS.read().get(&stub).cloned().ok_or(Code::InvalidDeviceFunction)
}

#[repr(C)]
struct Dim3([u32; 3]);

struct Shape {
    grid: Dim3,
    block: Dim3,
    shared_bytes: usize,
    stream: Handle,
}

thread_local! {
    /// The `<<<…>>>` of launches whose arguments are being evaluated, which may launch too. It is
    /// never dropped, since static destructors may launch after a thread's own have run.
    static CONFIGURED: std::mem::ManuallyDrop<RefCell<Vec<Shape>>> =
        const { std::mem::ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// # Safety
/// `arguments` is null, or points to the address of each of the kernel's arguments.
unsafe fn launch(
    runtime: &Runtime,
    stub: usize,
    shape: Shape,
    arguments: *const *const u8,
    cooperative: bool,
) -> Outcome {
    let Registered { kernel, shared_bytes } = find(stub)?;
    require(shape.shared_bytes <= shared_bytes, Code::InvalidValue)?;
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
    let checked = |config, code| runtime.flow.launch(&kernel, config, &arguments).or(Err(code));
    let mut action = checked(config, Code::InvalidConfiguration)?;
    if cooperative {
        action = checked(config.cooperative(), Code::CooperativeLaunchTooLarge)?;
    }
    runtime.enqueue(shape.stream, action).map(drop)
}

/// # Safety
/// `record` is the `KernelRecord` of the kernel whose stub is at `stub`, and `name` a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_cuda_register(
    stub: usize,
    record: *const c_void,
    name: *const c_char,
) {
    // SAFETY: the caller's promise; a program unloads no code while its kernels are queued.
    let kernel = unsafe { linked_kernel(&CStr::from_ptr(name).to_string_lossy(), record) };
    KERNELS.write().insert(stub, Registered { kernel, shared_bytes: DEFAULT_SHARED_BYTES });
}

/// Returns how many there were before.
#[unsafe(no_mangle)]
extern "C" fn symheap_cuda_push_configuration(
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
    let shape = CONFIGURED.with(|shapes| shapes.borrow_mut().pop());
    record(shape.ok_or(Code::MissingConfiguration).and_then(|shape| {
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

    fn cudaFuncSetAttribute(_, stub: usize, attribute: i32, value: i32) {
        const MAX_DYNAMIC_SHARED: i32 = 8;
        const CARVEOUT: i32 = 9;
        let mut kernels = KERNELS.write();
        let kernel = kernels.get_mut(&stub).ok_or(Code::InvalidDeviceFunction)?;
        match (attribute, value as usize) {
            (MAX_DYNAMIC_SHARED, bytes @ ..=MAX_SHARED_BYTES) => kernel.shared_bytes = bytes,
            _ => require(attribute == CARVEOUT && (-1..=100).contains(&value), Code::InvalidValue)?,
        }
        Ok(())
    }

    // A block takes a whole multiprocessor, whatever its size.
    fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        _, blocks: Out<'_, i32>, stub: usize, threads: i32, shared_bytes: usize,
    ) {
        give(blocks, || {
            require(threads > 0, Code::InvalidValue)?;
            Ok((shared_bytes <= find(stub)?.shared_bytes && threads <= MAX_THREADS).into())
        })
    }
}
