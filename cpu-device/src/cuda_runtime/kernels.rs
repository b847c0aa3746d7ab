//! The program's kernels, known by the addresses of their stubs, and their attributes.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::sync::Arc;

use parking_lot::RwLock;
use symheap_cuda_device::Kernel;

use super::errors::{Code, Outcome};
use super::fatbin::ARCHITECTURE;
use super::{Out, Runtime, binaries, give, require};
use crate::executor::Record;
use crate::grid::{MAX_SHARED_BYTES, MAX_THREADS};
use crate::module::CpuKernel;
use crate::ptx;

pub(super) const DEFAULT_SHARED_BYTES: usize = 48 << 10;

/// `cudaFuncAttributes`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct FuncAttributes {
    static_shared_bytes: usize,
    constant_bytes: usize,
    local_bytes: usize,
    pub max_threads: u32,
    registers: u32,
    ptx_version: u32,
    binary_version: u32,
    cache_mode: i32,
    /// The most that a launch may ask for.
    pub dynamic_shared_bytes: u32,
    carveout: i32,
    clusters_and_reserved: [i32; 22],
}

#[derive(Clone)]
pub(super) struct RegisteredKernel {
    pub kernel: Arc<dyn Kernel>,
    pub attributes: FuncAttributes,
}

impl RegisteredKernel {
    fn new(kernel: Arc<dyn Kernel>, ptx_version: Option<u32>) -> Self {
        let mut attributes = FuncAttributes {
            max_threads: MAX_THREADS,
            // Registers limit nothing here. This many leave room for the largest block.
            registers: 64,
            ptx_version: ptx_version.unwrap_or(ARCHITECTURE),
            binary_version: ARCHITECTURE,
            carveout: -1,
            ..FuncAttributes::default()
        };
        if let Some(declared) = ptx::attributes(&*kernel) {
            attributes.static_shared_bytes = declared.static_shared_bytes as usize;
            attributes.local_bytes = declared.local_bytes as usize;
            attributes.max_threads = declared.max_threads;
        }
        attributes.dynamic_shared_bytes =
            DEFAULT_SHARED_BYTES.saturating_sub(attributes.static_shared_bytes) as u32;
        Self { kernel, attributes }
    }
}

/// Those that `symheap cc --cpu` built, and those of PTX that have been used.
static KERNELS: RwLock<BTreeMap<usize, RegisteredKernel>> = RwLock::new(BTreeMap::new());

pub(super) fn find(runtime: &Runtime, stub: usize) -> Outcome<RegisteredKernel> {
    if let Some(known) = KERNELS.read().get(&stub) {
        return Ok(known.clone());
    }
    let (kernel, architecture) = binaries::kernel(runtime, stub)?;
    let fresh = RegisteredKernel::new(kernel, Some(architecture));
    Ok(KERNELS.write().entry(stub).or_insert(fresh).clone())
}

pub(super) fn forget<'a>(stubs: impl Iterator<Item = &'a usize>) {
    let mut kernels = KERNELS.write();
    stubs.for_each(|stub| drop(kernels.remove(stub)));
}

/// # Safety
/// `record` is the `KernelRecord` of the kernel whose stub is at `stub`, and `name` a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn symheap_cuda_register(stub: usize, record: &Record, name: *const c_char) {
    // SAFETY: the caller's promise; a program unloads no code while its kernels are queued.
    let kernel = unsafe { CpuKernel::new(&CStr::from_ptr(name).to_string_lossy(), record, None) };
    KERNELS.write().insert(stub, RegisteredKernel::new(Arc::new(kernel), None));
}

/// A block takes a whole multiprocessor, whatever its size.
fn resident_blocks(runtime: &Runtime, stub: usize, threads: i32, shared: usize) -> Outcome<i32> {
    require(threads > 0, Code::InvalidValue)?;
    let FuncAttributes { max_threads, dynamic_shared_bytes, .. } = find(runtime, stub)?.attributes;
    Ok((shared <= dynamic_shared_bytes as usize && threads as u32 <= max_threads).into())
}

calls! {
    fn cudaFuncGetAttributes(runtime, attributes: Out<'_, FuncAttributes>, stub: usize) {
        give(attributes, || Ok(find(runtime, stub)?.attributes))
    }

    fn cudaFuncSetAttribute(runtime, stub: usize, attribute: i32, value: i32) {
        const MAX_DYNAMIC_SHARED: i32 = 8;
        const CARVEOUT: i32 = 9;
        let taken = find(runtime, stub)?.attributes.static_shared_bytes;
        let room = (MAX_SHARED_BYTES as usize).saturating_sub(taken);
        let mut kernels = KERNELS.write();
        let attributes = &mut kernels.get_mut(&stub).ok_or(Code::InvalidDeviceFunction)?.attributes;
        match attribute {
            MAX_DYNAMIC_SHARED if value as usize <= room => {
                attributes.dynamic_shared_bytes = value as u32;
            }
            CARVEOUT if (-1..=100).contains(&value) => attributes.carveout = value,
            _ => return Err(Code::InvalidValue),
        }
        Ok(())
    }

    fn cudaFuncSetCacheConfig(runtime, stub: usize, preference: u32) {
        find(runtime, stub).and(require(preference < 4, Code::InvalidValue))
    }

    fn cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        runtime, blocks: Out<'_, i32>, stub: usize, threads: i32, shared_bytes: usize,
    ) {
        give(blocks, || resident_blocks(runtime, stub, threads, shared_bytes))
    }

    fn cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        runtime, blocks: Out<'_, i32>, stub: usize, threads: i32, shared_bytes: usize, flags: u32,
    ) {
        require(flags < 2, Code::InvalidValue)?;
        give(blocks, || resident_blocks(runtime, stub, threads, shared_bytes))
    }
}
