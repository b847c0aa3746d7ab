//! A PE's device, and the device heaps that it can address.

use std::os::fd::AsFd;
use std::sync::Arc;

use symheap_cuda_device::link::abi::RESERVED_BYTES;
use symheap_cuda_device::link::{AtomicQueue, Heaps, KernelLink};
use symheap_cuda_device::process::making_files;
use symheap_cuda_device::{AddressRange, Device, DevicePtr, MemoryHandle, cuda};

use crate::base::op::Segment;
use crate::segment::Space;
use crate::{DeviceChoice, Error, ErrorKind, MAX_HEAP_BYTES, Result, TransportChoice};

/// Every device aligns its heap to this at least.
pub(crate) const MAX_ALIGN: u64 = 64 << 10;
/// The heap's first bytes, which are for the teams of kernels.
pub(crate) const RESERVED: u64 = RESERVED_BYTES as u64;

pub(crate) struct DeviceMemory {
    pub atomics: AtomicQueue,
    pub link: Arc<KernelLink>,
    /// For each PE whose heap this device can address, where.
    ranges: Vec<Option<Box<dyn AddressRange>>>,
    pub device: Arc<dyn Device>,
    /// The unit of growth that suits every PE.
    pub granularity: u64,
    /// Bytes that allocations may take.
    pub capacity: u64,
    /// Some PE of the job maps another's host memory, and reaches its device heap by the network.
    pub has_split_peers: bool,
    rank: usize,
}

/// How the settings ask the CPU device to behave.
pub fn cpu_options(settings: &crate::Settings) -> symheap_cpu_device::Options {
    symheap_cpu_device::Options {
        discrete: settings.cpu_discrete,
        multiprocessors: settings.cpu_multiprocessors,
        weak_seed: settings.shuffle,
        refuses_nic: !settings.cpu_rdma,
        print_counts: settings.ptx_counts,
    }
}

/// The device that the settings ask for, and why it is not a GPU if `auto` fell back.
fn open(space: &Space, gpu: usize) -> Result<(Arc<dyn Device>, Option<String>)> {
    let settings = &space.settings;
    let open_gpu = || match space.may_adopt_any_context.get() {
        // SAFETY: the program has promised its context.
        Some(()) => unsafe { cuda::CudaDevice::open_in_any_context(gpu) },
        None => cuda::CudaDevice::open(gpu),
    };
    let fallback = match settings.device {
        DeviceChoice::Cpu => None,
        choice => match open_gpu() {
            Ok(gpu) => return Ok((gpu, None)),
            Err(symheap_cuda_device::Error::Unavailable(why)) if choice == DeviceChoice::Auto => {
                Some(why)
            }
            Err(error) => return Err(error.into()),
        },
    };
    Ok((symheap_cpu_device::CpuDevice::open(cpu_options(settings))?, fallback))
}

impl DeviceMemory {
    /// Collective. Opens the device and reserves addresses; nothing is committed yet.
    pub fn attach(space: &Space) -> Result<Self> {
        let allgather = |gpus| space.control.agree_on_host(gpus);
        let gpu = space.placement.choose_gpu(space.rank, &space.settings, allgather)?;
        let opened = match space.given_device.get() {
            Some(open) => open().map(|device| (device, None)),
            None => open(space, gpu),
        };
        let offers =
            space.control.agree(opened.as_ref().map_err(Error::clone).map(|(device, _)| {
                let info = device.info();
                (info.host_addressable, info.uuid, info.memory, info.granularity)
            }))?;
        let (device, fallback) = opened?;
        if let (0, Some(why)) = (space.rank, fallback) {
            crate::note!("using the CPU device (SYMHEAP_DEVICE=cpu asks for it quietly): {why}");
        }
        space.debug(format_args!("the device is {}", device.info().name));
        let smallest = offers.iter().map(|offer| offer.2).min().unwrap_or(0);
        let capacity = space.settings.device_size.unwrap_or(smallest).min(MAX_HEAP_BYTES);
        let granularity = offers.iter().map(|offer| offer.3).fold(MAX_ALIGN, u64::max);

        let reserve = |pe: usize| -> Result<_> {
            if !space.is_mapped(pe) {
                return Ok(None);
            }
            if offers[pe].0 != offers[space.rank].0 || !device.reaches(offers[pe].1)? {
                if space.settings.transport != TransportChoice::Shm {
                    return Ok(None);
                }
                let why = format!(
                    "SYMHEAP_TRANSPORT=shm cannot be used: this PE's device cannot map the device \
                     memory of PE {pe}, for want of peer access or peer atomics"
                );
                return Err(Error::new(ErrorKind::Unavailable, why));
            }
            Ok(Some(device.reserve(
                (RESERVED + space.settings.heap_extent(capacity)).next_multiple_of(granularity),
            )?))
        };
        let attached =
            (0..space.size).map(reserve).collect::<Result<Vec<_>>>().and_then(|ranges| {
                let bases: Vec<_> =
                    ranges.iter().map(|range| range.as_ref().map(|range| range.base())).collect();
                let heaps = Heaps {
                    device_base: bases[space.rank].expect("a PE maps itself"),
                    host_base: space.own_address(Segment::Host),
                };
                let for_kernels = if space.settings.proxy { vec![None; space.size] } else { bases };
                let link = KernelLink::new(&*device, space.rank, heaps, &for_kernels)?;
                if space.settings.is_observed() {
                    link.divert_to_ring(space.size)?;
                }
                if space.settings.check {
                    link.require_questions()?;
                }
                if space.settings.shuffle.is_some() {
                    link.allow_narrow_signals()?;
                }
                // SAFETY: the link is new, and of this device.
                let atomics = unsafe { AtomicQueue::new(&*device, link.clone()) }?;
                Ok(Self {
                    atomics,
                    link,
                    ranges,
                    device: device.clone(),
                    granularity,
                    capacity,
                    has_split_peers: false,
                    rank: space.rank,
                })
            });
        let first_split = |memory: &Self| {
            (0..space.size).find(|&pe| space.is_mapped(pe) && memory.ranges[pe].is_none())
        };
        let splits =
            space.control.agree(attached.as_ref().map(first_split).map_err(Error::clone))?;
        let split = splits.iter().enumerate().find_map(|(pe, peer)| Some((pe, (*peer)?)));
        if let (0, Some((pe, peer))) = (space.rank, split) {
            crate::note!(
                "the device of PE {pe} cannot map that of PE {peer}, for want of peer \
                 access or peer atomics, so such pairs meet through the network"
            );
        }
        attached.map(|memory| Self { has_split_peers: split.is_some(), ..memory })
    }

    pub fn own(&self) -> &dyn AddressRange {
        self.ranges[self.rank].as_deref().expect("a PE maps itself")
    }

    /// Where this device addresses `pe`'s heap.
    pub fn base_of(&self, pe: usize) -> Option<DevicePtr> {
        Some(self.ranges[pe].as_ref()?.base())
    }

    /// Collective. Backs a piece of every PE's heap; after an error, [`release`](Self::release) it.
    pub fn commit(&self, space: &Space, offset: u64, len: u64) -> Result<()> {
        let own = making_files(|| self.own().commit(offset, len)).map_err(Error::from);
        // A peer may reach this device although this device does not reach the peer's.
        let shared = (0..space.size).any(|pe| pe != self.rank && space.is_mapped(pe));
        let offer = own.as_ref().map_err(Error::clone).map(|handle| {
            (handle.bytes.clone(), handle.descriptor.as_ref().filter(|_| shared).map(AsFd::as_fd))
        });
        let pieces = space.control.agree_with_fd(offer)?;
        let mut peers =
            self.ranges.iter().zip(pieces).enumerate().filter(|(pe, _)| *pe != self.rank);
        let imported = peers.try_for_each(|(_, peer)| match peer {
            (Some(range), (bytes, descriptor)) => {
                Ok(range.import(offset, len, &MemoryHandle { bytes, descriptor })?)
            }
            _ => Ok(()),
        });
        space.control.agree(imported).map(drop)
    }

    /// # Safety
    /// The piece at `offset` was never put into use.
    pub unsafe fn release(&self, offset: u64) {
        for range in self.ranges.iter().flatten() {
            // SAFETY: the caller's promise.
            unsafe { range.release(offset) };
        }
    }
}
