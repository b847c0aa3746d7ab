//! The stand-in's rules fire. Each test breaks one through the driver's own calls.
#![allow(clippy::undocumented_unsafe_blocks)] // The point is that the stand-in refuses them.

use std::ffi::CString;
use std::ptr::null_mut;

use cudarc::driver::sys::*;
use symheap_cuda_device::{DevicePtr, Priority};

use crate::harness::*;

const LEN: usize = UNIT as usize;
const BY_DESCRIPTOR: CUmemAllocationHandleType =
    CUmemAllocationHandleType::CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
const GPU: CUmemLocation =
    CUmemLocation { type_: CUmemLocationType::CU_MEM_LOCATION_TYPE_DEVICE, id: 0 };

/// The result that a call writes through its first parameter.
fn get<T>(call: impl FnOnce(*mut T) -> CUresult) -> T {
    let mut value = std::mem::MaybeUninit::zeroed();
    call(value.as_mut_ptr()).result().unwrap();
    unsafe { value.assume_init() }
}

fn enter(gpu: i32) {
    unsafe {
        cuInit(0);
        cuCtxPushCurrent_v2(get(|it| cuDevicePrimaryCtxRetain(it, gpu)));
    }
}

fn stream() -> CUstream {
    get(|it| unsafe { cuStreamCreateWithPriority(it, 1, 0) })
}

fn alloc() -> CUdeviceptr {
    get(|it| unsafe { cuMemAlloc_v2(it, 64) })
}

fn reserve() -> CUdeviceptr {
    get(|it| unsafe { cuMemAddressReserve(it, LEN, 0, 0, 0) })
}

/// Neither shareable nor for a NIC.
fn create(len: usize) -> CUmemGenericAllocationHandle {
    let mut properties: CUmemAllocationProp = unsafe { std::mem::zeroed() };
    (properties.type_, properties.location) =
        (CUmemAllocationType::CU_MEM_ALLOCATION_TYPE_PINNED, GPU);
    get(|it| unsafe { cuMemCreate(it, len, &properties, 0) })
}

fn map() -> CUdeviceptr {
    let address = reserve();
    unsafe { cuMemMap(address, LEN, 0, create(LEN), 0) }.result().unwrap();
    address
}

/// A module, and one of its kernels, not yet loaded.
fn function(name: &str) -> (CUmodule, CUfunction) {
    let [image, symbol] = [KERNELS, name].map(|text| CString::new(text).unwrap());
    let image = image.as_ptr().cast();
    let module = get(|it| unsafe { cuModuleLoadDataEx(it, image, 0, null_mut(), null_mut()) });
    (module, get(|it| unsafe { cuModuleGetFunction(it, module, symbol.as_ptr()) }))
}

fn start(function: CUfunction, stream: CUstream, threads: u32, shared: u32, mut argument: u64) {
    let parameters = &mut [(&raw mut argument).cast()];
    let parameters = parameters.as_mut_ptr();
    unsafe {
        cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, shared, stream, parameters, null_mut())
    };
}

/// Queues `count` writes of 64 bits.
fn write_words(address: CUdeviceptr, flags: u32, count: usize) -> CUresult {
    let mut write = CUstreamBatchMemOpParams { pad: [0; 6] };
    write.writeValue.operation = CUstreamBatchMemOpType::CU_STREAM_MEM_OP_WRITE_VALUE_64;
    (write.writeValue.address, write.writeValue.flags) = (address, flags);
    unsafe { cuStreamBatchMemOp_v2(stream(), count as u32, vec![write; count].as_mut_ptr(), 0) }
}

/// Each body runs with GPU 0's primary context current.
macro_rules! rules {
    ($($name:ident: $complaint:literal => $body:expr;)*) => {$(
        #[test]
        #[allow(unused_unsafe)]
        fn $name() {
            machine().with("STAND_IN_PATIENCE", "1").rejects($complaint, || unsafe {
                enter(0);
                let _ = $body;
            });
        }
    )*};
}

rules! {
    a_leak: "leaked contexts: 1, streams: 1, memory handles: 1, reservations: 1, allocations and mappings: 2" =>
        (stream(), alloc(), map());
    a_leaked_module: "modules: 1" => function("nothing");
    no_such_gpu: "there is no GPU 2" => enter(2);
    no_context: "cuMemAlloc_v2: no context is current" => std::thread::spawn(alloc).join();
    a_dead_context: "not a live Context" => (cuDevicePrimaryCtxRelease_v2(0), alloc());
    a_release_too_many: "not retained" => cuDevicePrimaryCtxRelease_v2(1);
    a_context_in_use: "the context ends while" => (alloc(), cuDevicePrimaryCtxRelease_v2(0));
    unbalanced_pushes: "never popped" => (0..20).for_each(|_| enter(0));
    context_flags: "not flags that can be set" => cuCtxSetFlags(0x88);
    a_stream_of_another_context: "not current" => {
        let stream = stream();
        enter(1);
        cuStreamQuery(stream)
    };
    a_destroyed_stream: "not a live Stream" => {
        let stream = stream();
        (cuStreamDestroy_v2(stream), cuStreamQuery(stream))
    };
    a_gpu_as_its_own_peer: "not its own peer" => {
        let atomics = CUdevice_P2PAttribute::CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED;
        cuDeviceGetP2PAttribute(&mut 0, atomics, 0, 0)
    };

    an_empty_allocation: "must not be 0" => cuMemAlloc_v2(&mut 0, 0);
    a_double_free: "not a live allocation" => {
        let address = alloc();
        (cuMemFree_v2(address), cuMemFree_v2(address))
    };
    pinned_but_not_mapped: "not mapped pinned memory" =>
        cuMemHostGetDevicePointer_v2(&mut 0, get(|it| cuMemHostAlloc(it, 8, 0)), 0);
    granularity: "not a multiple of the granularity" => create(4096);
    alignment: "no power of two" => cuMemAddressReserve(&mut 0, LEN, 3, 0, 0);
    flags: "flags must be 0" => cuMemAddressReserve(&mut 0, LEN, 0, 0, 1);
    mapping_at_an_offset: "the offset and flags" => cuMemMap(reserve(), LEN, LEN, create(2 * LEN), 0);
    mapping_past_the_reservation: "not reserved" => cuMemMap(reserve(), 2 * LEN, 0, create(2 * LEN), 0);
    mapping_twice: "already mapped" => cuMemMap(map(), LEN, 0, create(LEN), 0);
    mapping_a_released_handle: "not a live Physical" => {
        let handle = create(LEN);
        (cuMemRelease(handle), cuMemMap(reserve(), LEN, 0, handle, 0))
    };
    access_before_mapping: "cuMemSetAccess: not a whole mapping" => {
        let flags = CUmemAccess_flags::CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        cuMemSetAccess(reserve(), LEN, &CUmemAccessDesc { location: GPU, flags }, 1)
    };
    copying_before_access: "given no access" => cuMemcpyAsync(map(), alloc(), 8, stream());
    copying_past_the_end: "not all mapped" => cuMemcpyAsync(alloc(), alloc(), 65, stream());
    copying_onto_itself: "overlap" => {
        let address = alloc();
        cuMemcpyAsync(address + 4, address, 8, stream())
    };
    copying_the_wrong_way: "not host memory" => cuMemcpyHtoDAsync_v2(alloc(), alloc() as _, 8, stream());
    unmapping_a_part: "cuMemUnmap: not a whole mapping" => cuMemUnmap(map(), LEN / 2);
    freeing_a_part: "not a whole reservation" => cuMemAddressFree(reserve(), LEN / 2);
    freeing_while_mapped: "still has mappings" => cuMemAddressFree(map(), LEN);
    exporting_private_memory: "not created for this handle type" =>
        cuMemExportToShareableHandle([0].as_mut_ptr().cast(), create(LEN), BY_DESCRIPTOR, 0);
    importing_a_pointer: "not a pointer to it" =>
        cuMemImportFromShareableHandle(&mut 0, [0].as_mut_ptr().cast(), BY_DESCRIPTOR);
    a_dma_buf_of_plain_memory: "gpuDirectRDMACapable" => {
        let kind = CUmemRangeHandleType::CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD;
        cuMemGetHandleForAddressRange([0].as_mut_ptr().cast(), map(), LEN, kind, 0)
    };

    a_misaligned_word: "not aligned" => write_words(alloc() + 4, 0, 1);
    a_write_with_no_fence: "takes no flag" => write_words(alloc(), 1, 1);
    too_long_a_batch: "1 to 255" => write_words(alloc(), 0, 256);
    querying_a_capture: "spoils its capture" => {
        let (stream, mode) = (stream(), CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_GLOBAL);
        (cuStreamBeginCapture_v2(stream, mode), cuStreamQuery(stream))
    };

    too_many_threads: "a bad shape" => start(function("nothing").1, stream(), 1025, 0, 0);
    shared_memory_without_asking: "more shared memory" => start(function("nothing").1, stream(), 1, (48 << 10) + 1, 0);
    asking_for_too_much_shared_memory: "exceed the GPU's" => {
        let limit = CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        cuFuncSetAttribute(function("through_shared").1, limit, 99 << 10)
    };
    a_function_of_an_unloaded_module: "not a live Function" => {
        let (module, function) = function("nothing");
        (cuModuleUnload(module), start(function, stream(), 1, 0, 0))
    };
    a_function_of_another_context: "belongs to another context" => {
        let function = function("nothing").1;
        (enter(1), start(function, stream(), 1, 0, 0))
    };
    unloading_a_running_kernel: "has not ended" => {
        let (module, function) = function("spin");
        (start(function, stream(), 1, 0, get(|it| cuMemHostAlloc(it, 8, 2)) as u64), cuModuleUnload(module))
    };

    the_default_stream: "a default stream" => cuMemcpyAsync(alloc(), alloc(), 8, null_mut());
    a_blocking_stream: "a blocking stream" => cuStreamCreateWithPriority(&mut null_mut(), 0, 0);
    a_pageable_copy: "pageable" => cuMemcpyHtoDAsync_v2(alloc(), [0u8].as_ptr().cast(), 1, stream());
    lazy_loading_beside_a_kernel: "cuLaunchKernel: deadlock" => {
        let (function, stream) = (function("nothing").1, stream());
        let _spinner = Spinner::start(&*open(), 1);
        start(function, stream, 1, 0, 0)
    };
    resizing_the_stack_beside_a_kernel: "cuLaunchKernel: deadlock" => {
        let (function, stream) = (function("deep").1, stream());
        (cuFuncLoad(function), Spinner::start(&*open(), 1), start(function, stream, 1, 0, 0))
    };
    filling_the_launch_queue: "the launch queue stays full" => {
        let (word, spinner) = (DevicePtr(alloc()), Spinner::start(&*open(), 1));
        (0..4096).for_each(|_| spinner.stream.write_word(word, 8, 1).unwrap())
    };
    a_stream_in_a_blocked_hardware_queue: "cuStreamSynchronize: deadlock" => {
        let (word, streams) = (alloc(), [(); 8].map(|()| stream()));
        let spinner = Spinner::start(&*open(), 1);
        (spinner.stream.write_word(DevicePtr(word), 8, 1), cuMemsetD8Async(word, 0, 8, streams[0]), cuStreamSynchronize(streams[0]))
    };
    allocating_beside_a_kernel: "cuMemAlloc_v2: deadlock" => (Spinner::start(&*open(), 1), alloc());
    allocating_on_an_adopted_thread: "an adopted thread" => (open().adopt_thread(), alloc());
    waiting_on_an_adopted_thread: "cuStreamSynchronize: an adopted thread" =>
        (open().stream(Priority::High), open().adopt_thread());
    a_background_thread_that_is_not_adopted: "relaxed capture mode" => {
        let stream = open().stream(Priority::High).unwrap();
        let thread = std::thread::Builder::new().name("symheap-proxy".into());
        thread.spawn(move || stream.is_idle()).unwrap().join()
    };
}

#[test]
fn a_call_before_init() {
    machine().rejects("cuInit has not been called", || unsafe {
        cuDeviceGetCount(&mut 0);
    });
}
