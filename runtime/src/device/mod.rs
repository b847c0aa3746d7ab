//! The state of a PE's open device: the heaps that it maps, the link to its kernels, and how the
//! network reaches it.
//!
//! It uses the address tables, the transports and the control channel. Start with [`DeviceMemory`].

pub(crate) mod data_path;

use std::os::fd::AsFd;
use std::sync::{Arc, OnceLock};

use data_path::DataPaths;
use symheap_cuda_device::link::{Heaps, KernelLink, Observation, Service};
use symheap_cuda_device::process::making_files;
use symheap_cuda_device::{AddressRange, Device, DevicePtr, MemoryHandle};

use crate::base::op::Segment;
use crate::control::Control;
use crate::segment::{RESERVED, Segments};
use crate::{Error, ErrorKind, MAX_HEAP_BYTES, Result, Settings, TransportChoice};

/// Every device aligns its heap to this at least.
pub(crate) const MAX_ALIGN: u64 = 64 << 10;

pub(crate) struct DeviceMemory {
    pub service: Service,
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
    /// Set once the heap is on a network.
    pub data_paths: OnceLock<DataPaths>,
    /// Whether this PE maps some other PE's host memory.
    has_neighbours: bool,
    rank: usize,
}

impl DeviceMemory {
    /// Collective. Reserves addresses on each PE's `device`, and enters them in `segments`. Nothing is
    /// committed yet. If any PE has no device, all get its error.
    pub fn attach(
        device: Result<Arc<dyn Device>>,
        segments: &Segments,
        control: &Control,
        settings: &Settings,
    ) -> Result<Self> {
        let (rank, size) = (control.rank, control.layout.size());
        let offers = control.agree(device.as_ref().map_err(Error::clone).map(|device| {
            let info = device.info();
            (info.host_addressable, info.uuid, info.memory, info.granularity)
        }))?;
        let device = device?;
        let smallest = offers.iter().map(|offer| offer.2).min().unwrap_or(0);
        let capacity = settings.device_size.unwrap_or(smallest).min(MAX_HEAP_BYTES);
        let granularity = offers.iter().map(|offer| offer.3).fold(MAX_ALIGN, u64::max);

        let device_span = (RESERVED + settings.heap_extent(capacity)).next_multiple_of(granularity);

        let reserve = |pe: usize| -> Result<_> {
            if !segments.is_mapped(pe) {
                return Ok(None);
            }
            if offers[pe].0 != offers[rank].0 || !device.reaches(offers[pe].1)? {
                if settings.transport != TransportChoice::Shm {
                    return Ok(None);
                }
                let why = format!(
                    "SYMHEAP_TRANSPORT=shm cannot be used: this PE's device cannot map the device \
                     memory of PE {pe}, for want of peer access or peer atomics"
                );
                return Err(Error::new(ErrorKind::Unavailable, why));
            }
            Ok(Some(device.reserve(device_span)?))
        };
        let attached = (0..size).map(reserve).collect::<Result<Vec<_>>>().and_then(|ranges| {
            let bases: Vec<_> =
                ranges.iter().map(|range| range.as_ref().map(|range| range.base())).collect();
            let heaps = Heaps {
                device_base: bases[rank].expect("a PE maps itself"),
                device_span,
                host_base: segments.own_address(Segment::Host),
                host_span: settings.host_span(),
            };
            let mapped = bases.iter().flatten().map(|base| base.0..base.0 + device_span).collect();
            let for_kernels = if settings.proxy { vec![None; size] } else { bases };
            let observation = Observation {
                diverts: settings.is_observed(),
                checks: settings.check,
                shuffles: settings.shuffle.is_some(),
            };
            let link = KernelLink::new(&*device, rank, heaps, &for_kernels, observation)?;
            // SAFETY: the link is new, and of this device.
            let service = unsafe { Service::new(device.clone(), link.clone(), mapped) }?;
            Ok(Self {
                service,
                link,
                ranges,
                device: device.clone(),
                granularity,
                capacity,
                has_split_peers: false,
                data_paths: OnceLock::new(),
                has_neighbours: (0..size).any(|pe| pe != rank && segments.is_mapped(pe)),
                rank,
            })
        });
        let first_split = |memory: &Self| {
            (0..size).find(|&pe| segments.is_mapped(pe) && memory.ranges[pe].is_none())
        };
        let splits = control.agree(attached.as_ref().map(first_split).map_err(Error::clone))?;
        let split = splits.iter().enumerate().find_map(|(pe, peer)| Some((pe, (*peer)?)));
        if let (0, Some((pe, peer))) = (rank, split) {
            crate::note!(
                "the device of PE {pe} cannot map that of PE {peer}, for want of peer \
                 access or peer atomics, so such pairs meet through the network"
            );
        }
        let memory = Self { has_split_peers: split.is_some(), ..attached? };
        let bases = (0..size).map(|pe| memory.base_of(pe)).collect();
        segments.map_device_heaps(bases, device.info().host_addressable, settings);
        Ok(memory)
    }

    /// Where this device addresses `pe`'s heap.
    pub fn base_of(&self, pe: usize) -> Option<DevicePtr> {
        Some(self.ranges[pe].as_ref()?.base())
    }

    /// Collective. Backs a piece of every PE's heap; after an error, [`release`](Self::release) it.
    pub fn commit(&self, control: &Control, offset: u64, len: u64) -> Result<()> {
        let range = self.ranges[self.rank].as_ref().expect("a PE maps itself");
        let own = making_files(|| range.commit(offset, len)).map_err(Error::from);
        // A peer may reach this device although this device does not reach the peer's.
        let shared = self.has_neighbours;
        let offer = own.as_ref().map_err(Error::clone).map(|handle| {
            (handle.bytes.clone(), handle.descriptor.as_ref().filter(|_| shared).map(AsFd::as_fd))
        });
        let pieces = control.agree_with_fd(offer)?;
        let mut peers =
            self.ranges.iter().zip(pieces).enumerate().filter(|(pe, _)| *pe != self.rank);
        let imported = peers.try_for_each(|(_, peer)| match peer {
            (Some(range), (bytes, descriptor)) => {
                Ok(range.import(offset, len, &MemoryHandle { bytes, descriptor })?)
            }
            _ => Ok(()),
        });
        control.agree(imported).map(drop)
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
