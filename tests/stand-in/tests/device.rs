//! Finding GPUs, contexts, memory and copies.
#![allow(clippy::undocumented_unsafe_blocks)] // The stand-in checks each call.

use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::Ordering::SeqCst;

use cudarc::driver::{result, sys};
use rustix::io::{FdFlags, fcntl_getfd};
use symheap_cuda_device::cuda::{self, CudaDevice};
use symheap_cuda_device::{Error, MemoryHandle, Priority};

use crate::harness::*;

fn current() -> Option<sys::CUcontext> {
    result::ctx::get_current().unwrap()
}

fn primary_is_active(gpu: i32) -> bool {
    let (mut flags, mut active) = (0, 0);
    unsafe { sys::cuDevicePrimaryCtxGetState(gpu, &mut flags, &mut active) }.result().unwrap();
    active != 0
}

fn unavailable(machine: Machine, words: &str) {
    machine.run(|| match CudaDevice::open(0) {
        Err(Error::Unavailable(why)) => assert!(why.contains(words), "{why}"),
        other => panic!("{:?}", other.err()),
    });
}

#[test]
fn listing_describes_each_gpu_and_makes_no_context() {
    machine().with("STAND_IN_GPUS", "3").with("STAND_IN_ATTRIBUTES", "75=8,76=6").run(|| {
        let gpus = cuda::list().unwrap();
        assert_eq!(gpus.iter().map(|gpu| gpu.ordinal).collect::<Vec<_>>(), [0, 1, 2]);
        assert_eq!(gpus[2].name, "Stand-in 2 (not a GPU)");
        assert_eq!((gpus[2].bus_id.as_str(), gpus[2].memory), ("ffff:a2:00.0", 1 << 30));
        assert_eq!(gpus[2].compute_capability.to_string(), "8.6");
        assert!(!(0..3).any(primary_is_active));
    });
}

#[test]
fn no_gpu_is_explained() {
    unavailable(machine().with("STAND_IN_GPUS", "0"), "CUDA_VISIBLE_DEVICES");
}

#[test]
fn the_toolkits_stub_is_explained() {
    unavailable(machine().with("STAND_IN_FAIL", "cuInit:1:34"), "stubs directory");
}

#[test]
fn a_mismatched_kernel_module_is_explained() {
    unavailable(machine().with("STAND_IN_FAIL", "cuInit:1:803"), "differ in version");
}

#[test]
fn a_missing_fabric_manager_is_explained() {
    unavailable(machine().with("STAND_IN_FAIL", "cuInit:1:802"), "nvidia-fabricmanager");
}

#[test]
fn an_old_driver_is_explained() {
    unavailable(machine().with("STAND_IN_VERSION", "11080"), "CUDA 11.8, and 12.1 is needed");
}

#[test]
fn an_old_gpu_is_explained() {
    unavailable(machine().with("STAND_IN_ATTRIBUTES", "75=6"), "6.0, and 7.0 is needed");
}

#[test]
fn a_gpu_without_vmm_is_explained() {
    unavailable(machine().with("STAND_IN_ATTRIBUTES", "102=0"), "virtual memory management");
}

#[test]
fn a_missing_function_is_an_error() {
    machine().without(&["cuMemAlloc_v2"]).run(|| {
        assert!(
            refusal(open().alloc(8)).starts_with("cuMemAlloc_v2 failed: the CUDA driver has no")
        );
    });
}

#[test]
fn ranks_share_out_the_gpus() {
    machine().run(|| {
        let devices = [0, 1, 2].map(|rank| CudaDevice::open(rank).unwrap());
        let [first, second, third] = devices.each_ref().map(|device| device.info());
        assert_eq!(first, third);
        assert_ne!(first.uuid, second.uuid);
        assert_eq!((first.is_gpu, first.host_addressable), (true, false));
        assert_eq!((first.multiprocessors, first.granularity), (8, UNIT));
        assert_eq!(current(), None);
    });
}

#[test]
fn a_current_primary_context_is_adopted_and_kept_alive() {
    machine().run(|| unsafe {
        result::init().unwrap();
        let context = result::primary_ctx::retain(1).unwrap();
        sys::cuCtxPushCurrent_v2(context).result().unwrap();
        let device = open();
        assert!(device.info().name.starts_with("Stand-in 1"));
        sys::cuCtxPopCurrent_v2(&mut std::ptr::null_mut()).result().unwrap();
        result::primary_ctx::release(1).unwrap();
        let buffer = device.alloc(8).unwrap();
        drop(device);
        assert!(primary_is_active(1) && !primary_is_active(0));
        drop(buffer);
        assert!(!primary_is_active(1));
    });
}

#[test]
fn calls_leave_the_applications_context_current() {
    machine().run(|| unsafe {
        let on_primary = CudaDevice::open(1).unwrap();
        let mut own = std::ptr::null_mut();
        sys::cuCtxCreate_v4(&mut own, std::ptr::null_mut(), 0x4, 1).result().unwrap();
        let refused = CudaDevice::open(0).err().unwrap().to_string();
        assert!(refused.contains("not its GPU's primary one"), "{refused}");
        let adopted = CudaDevice::open_in_any_context(0).unwrap();
        assert_eq!(adopted.info(), on_primary.info());
        let flags = || {
            let mut flags = 0;
            sys::cuCtxGetFlags(&mut flags).result().unwrap();
            flags
        };
        // Copies become synchronous in the device's own context alone, and other flags stay.
        for (device, expected) in [(on_primary, 0x0c), (adopted, 0x8c)] {
            let range = device.reserve(UNIT).unwrap();
            range.commit(0, UNIT).unwrap();
            write(&*device, range.base(), 7);
            assert_eq!((current(), flags()), (Some(own), expected));
            let elsewhere = std::thread::spawn(move || {
                assert_eq!(read(&*device, range.base()), 7);
                drop(range);
                assert_eq!(current(), None);
            });
            elsewhere.join().unwrap();
        }
        sys::cuCtxDestroy_v2(own).result().unwrap();
    });
}

fn reaches_its_peer(peers: &str, expected: bool) {
    machine().with("STAND_IN_PEERS", peers).run(|| {
        let (device, peer) = (open(), CudaDevice::open(1).unwrap());
        let link = |uuid| {
            device.peer_link(uuid).map(|it| [it.has_access, it.has_atomics, it.is_hidden]).unwrap()
        };
        assert_eq!(link(peer.info().uuid), [peers != "none", expected, false]);
        assert_eq!(link(device.info().uuid), [true, true, false]);
        // Nothing is known of this one, so only an import can tell.
        assert_eq!(link([1; 16]), [true, false, true]);
    });
}

#[test]
fn a_peer_with_atomics_is_reached() {
    reaches_its_peer("atomics", true);
}

#[test]
fn a_peer_without_atomics_is_not_reached() {
    reaches_its_peer("access", false);
}

#[test]
fn a_peer_without_access_is_not_reached() {
    reaches_its_peer("none", false);
}

#[test]
fn committed_memory_is_shared_and_outlives_its_owner() {
    machine().run(|| {
        let (owner, peer) = (open(), CudaDevice::open(1).unwrap());
        let (own, view) = (owner.reserve(4 * UNIT).unwrap(), peer.reserve(3 * UNIT).unwrap());
        assert_eq!(own.base().0 % UNIT, 0);
        let memory = own.commit(2 * UNIT, 2 * UNIT).unwrap();
        assert_eq!(fcntl_getfd(memory.require_descriptor().unwrap()).unwrap(), FdFlags::CLOEXEC);
        view.import(UNIT, 2 * UNIT, &memory).unwrap();
        drop(memory);
        write(&*peer, view.base() + (3 * UNIT - 8), 42);
        assert_eq!(read(&*owner, own.base() + (4 * UNIT - 8)), 42);

        unsafe { own.release(0) };
        unsafe { own.release(2 * UNIT) };
        own.commit(3 * UNIT, UNIT).unwrap();
        write(&*owner, own.base() + (4 * UNIT - 8), 43);
        assert_eq!(read(&*peer, view.base() + (3 * UNIT - 8)), 42);
    });
}

#[test]
fn bad_pieces_are_refused_before_the_driver_sees_them() {
    machine().run(|| {
        let device = open();
        assert!(refusal(device.reserve(0)).contains("not a positive multiple"));
        assert!(refusal(device.reserve(UNIT + 1)).contains("not a positive multiple"));
        let range = device.reserve(4 * UNIT).unwrap();
        for (offset, len) in [(1, UNIT), (0, 1), (0, 0)] {
            assert!(refusal(range.commit(offset, len)).contains("not whole granules"));
        }
        for offset in [4 * UNIT, !(UNIT - 1)] {
            assert!(refusal(range.commit(offset, UNIT)).contains("run past"));
        }
        let memory = range.commit(UNIT, 2 * UNIT).unwrap();
        assert!(refusal(range.commit(2 * UNIT, UNIT)).contains("overlap"));
        assert!(refusal(range.import(0, 2 * UNIT, &memory)).contains("overlap"));
        assert!(refusal(range.import(0, UNIT, &memory)).starts_with("cuMemMap failed"));
        let stranger = OwnedFd::from(tempfile::tempfile().unwrap()).into();
        assert!(refusal(range.import(0, UNIT, &stranger)).starts_with("cuMemImport"));
        let bare = MemoryHandle { descriptor: None, ..memory };
        assert!(refusal(range.import(0, UNIT, &bare)).contains("no descriptor"));
    });
}

#[test]
fn running_out_of_memory_is_its_own_error() {
    machine().run(|| {
        let (device, huge) = (open(), 2 << 30);
        let range = device.reserve(huge).unwrap();
        for error in [
            range.commit(0, huge).err(),
            device.alloc(huge as usize).err(),
            device.alloc_pinned(huge as usize).err(),
        ] {
            assert!(matches!(error, Some(Error::OutOfMemory(len)) if len == huge), "{error:?}");
        }
        assert!(refusal(device.reserve(1 << 60)).ends_with("bytes of addresses"));
        assert!(matches!(device.alloc_pinned(usize::MAX), Err(Error::OutOfMemory(_))));
        range.commit(0, UNIT).unwrap();
    });
}

#[test]
fn buffers_are_aligned_and_pinned_ones_zeroed() {
    machine().run(|| {
        let device = open();
        assert_eq!(device.alloc(0).unwrap().ptr().0 % 256, 0);
        let pinned = device.alloc_pinned(10_000).unwrap();
        assert_eq!(pinned.host().addr().get() % rustix::param::page_size(), 0);
        assert_eq!(
            unsafe { std::slice::from_raw_parts(pinned.host().as_ptr(), 10_000) },
            [0; 10_000]
        );
        write(&*device, pinned.device(), 9);
        assert_eq!(word(&*pinned).load(SeqCst), 9);
    });
}

#[test]
fn copies_cross_the_edges_of_pieces() {
    machine().run(|| {
        let device = open();
        let (range, buffer) = (device.reserve(2 * UNIT).unwrap(), device.alloc(8).unwrap());
        range.commit(0, UNIT).unwrap();
        range.commit(UNIT, UNIT).unwrap();
        let (edge, stream) = (range.base() + (UNIT - 3), device.stream(Priority::High).unwrap());
        write(&*device, edge, 0x0102_0304_0506_0708);
        unsafe { stream.copy_on_device(buffer.ptr(), edge, 8) }.unwrap();
        drop(stream);
        assert_eq!(read(&*device, buffer.ptr()), 0x0102_0304_0506_0708);
    });
}

#[test]
fn the_host_faults_on_a_device_address() {
    let output = machine().output(|| {
        let buffer = open().alloc(8).unwrap();
        rustix::process::set_dumpable_behavior(rustix::process::DumpableBehavior::NotDumpable)
            .unwrap();
        unsafe { (buffer.ptr().0 as *const u64).read_volatile() };
    });
    assert_eq!(output.unwrap().status.signal(), Some(libc::SIGSEGV));
}

fn dma_buf() -> symheap_cuda_device::Result<OwnedFd> {
    mapped_dma_buf(false)
}

fn mapped_dma_buf(over_pcie: bool) -> symheap_cuda_device::Result<OwnedFd> {
    let device = open();
    let range = device.reserve(2 * UNIT).unwrap();
    range.commit(UNIT, UNIT).unwrap();
    device.dma_buf(range.base() + UNIT, UNIT, over_pcie)
}

#[test]
fn a_nic_gets_a_dma_buf() {
    machine().run(|| assert_eq!(fcntl_getfd(dma_buf().unwrap()).unwrap(), FdFlags::CLOEXEC));
}

#[test]
fn a_nic_gets_an_address_where_there_is_no_dma_buf() {
    machine().with("STAND_IN_ATTRIBUTES", "124=0").run(|| {
        assert!(refusal(dma_buf()).contains("open kernel modules"));
        open().admit_nic().unwrap();
    });
}

#[test]
fn a_nic_gets_nothing_without_gpudirect() {
    machine().with("STAND_IN_ATTRIBUTES", "110=0").run(|| {
        assert!(refusal(dma_buf()).contains("GPUDirect RDMA"));
        assert!(refusal(open().admit_nic()).contains("GPUDirect RDMA"));
    });
}

fn asks_for_pcie(attributes: &str, is_grace: bool) {
    machine().with("STAND_IN_ATTRIBUTES", attributes).run(|| {
        let info = open().info().clone();
        assert_eq!([info.has_coherent_link, info.orders_nic_writes], [is_grace; 2]);
        mapped_dma_buf(true).unwrap();
        assert_eq!(
            crate::streams::calls("cuMemGetHandleForAddressRange"),
            if is_grace { 1 } else { 2 }
        );
    });
}

#[test]
fn a_gpu_with_a_coherent_link_maps_a_dma_buf_by_pcie() {
    asks_for_pcie("86=1,118=200", true);
}

#[test]
fn a_driver_that_refuses_the_pcie_mapping_gives_its_usual_one() {
    asks_for_pcie("", false);
}
