//! A PE's view of the job's memory: where each segment lies, and how each peer's is reached.

mod serving;
mod setup;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, OnceLock, Weak};

use symheap_cuda_device::process::ForkHook;
use symheap_cuda_device::{Device, DevicePtr};

use crate::base::counters::Tally;
pub(crate) use crate::base::error::no_such_pe;
use crate::base::health::Health;
use crate::base::op::{Local, Segment, SymmetricAddress};
use crate::context::buffers::Buffers;
use crate::context::observer::{Event, Observer};
use crate::control::Control;
use crate::heap::data_path::DataPaths;
use crate::heap::device::{DeviceMemory, RESERVED};
use crate::heap::globals::GlobalsMap;
use crate::heap::host::HostMemory;
use crate::topology::placement::Placement;
use crate::transport::Transport;
use crate::{Error, ErrorKind, Result, Settings, TransportChoice};

type OpenDevice = fn() -> Result<Arc<dyn Device>>;

/// How host threads reach one segment of one PE.
#[derive(Clone, Copy)]
pub(crate) enum Route {
    /// By loads and stores at this address.
    Direct(*mut u8),
    /// By this PE's device, at this address.
    Device(DevicePtr),
    Network,
}

/// The fields change only inside collective calls, whose barriers order them before their use; so
/// the fast path reads them relaxed.
struct SegmentMap {
    own: AtomicU64,
    committed: AtomicU64,
    /// For each PE, where host threads address its segment, or 0.
    mapped: Box<[AtomicU64]>,
    /// The same for puts, gets, atomics and signals: all 0 in a [watched](crate::tools) job,
    /// and once the job has failed.
    direct: Arc<[AtomicU64]>,
}

/// What a PE's threads share.
pub(crate) struct Space {
    pub rank: usize,
    pub size: usize,
    segments: [SegmentMap; Segment::ALL.len()],
    pub health: Arc<Health>,
    pub control: Arc<Control>,
    /// In a job across hosts, `transport` is the network that `auto` led to.
    pub settings: Settings,
    /// Whether PEs of one host map each other, on every host.
    maps_peers: bool,
    /// The network, if there is one. It may open as late as the device does.
    transport: OnceLock<Weak<dyn Transport>>,
    pub data_paths: OnceLock<DataPaths>,
    pub tally: Tally,
    /// Set if a tool sees every call.
    pub observer: Option<Arc<dyn Observer>>,
    // Before the memory that it may have pinned.
    pub buffers: Buffers,
    pub device: OnceLock<DeviceMemory>,
    /// The device that the program's kernels are tied to, if they are.
    pub given_device: OnceLock<OpenDevice>,
    /// Set by a promise that the program's own CUDA context outlives the PE.
    pub may_adopt_any_context: OnceLock<()>,
    host: Vec<Option<HostMemory>>,
    pub globals: GlobalsMap,
    pub placement: Placement,
    /// Empties the `direct` tables in a forked child, whose operations are then refused.
    _at_fork: ForkHook,
}

impl Space {
    /// Prints what `SHMEM_DEBUG` asks for.
    pub fn debug(&self, message: std::fmt::Arguments<'_>) {
        if self.settings.debug {
            crate::note!("PE {}: {message}", self.rank);
        }
    }

    /// Shows an event to the observer, if there is one, which may refuse the call.
    #[inline]
    pub fn notify(&self, event: Event<'_>) -> Result<()> {
        self.observer.as_ref().map_or(Ok(()), |observer| observer.observe(self, event))
    }

    /// As [`notify`](Self::notify), for an event that is never refused.
    #[inline]
    pub fn inform(&self, event: Event<'_>) {
        let _ = self.notify(event);
    }

    pub fn address_of(&self, at: SymmetricAddress) -> u64 {
        self.own_address(at.segment) + at.offset
    }

    pub fn address_of_local(&self, local: Local) -> u64 {
        match local {
            Local::Private(address) | Local::Registered(address) => address.addr() as u64,
            Local::Symmetric(at) => self.address_of(at),
            Local::Device(address) => address.0,
        }
    }

    /// The caller keeps `transport` alive until the control channel's listener has stopped.
    pub fn install_transport(&self, transport: &Arc<dyn Transport>) {
        let receiver = Arc::downgrade(transport);
        self.control.on_message(move |from, message| {
            receiver.upgrade().inspect(|transport| transport.deliver(from, message));
        });
        self.transport.get_or_init(|| Arc::downgrade(transport));
    }

    pub fn transport(&self) -> Option<Arc<dyn Transport>> {
        self.transport.get()?.upgrade()
    }

    pub fn has_rdma(&self) -> bool {
        self.transport().is_some_and(|transport| transport.capabilities().rdma)
    }

    pub fn install_device(&self, memory: DeviceMemory) -> &DeviceMemory {
        let memory = self.device.get_or_init(|| memory);
        let map = &self.segments[Segment::Device as usize];
        map.own.store(memory.own().base().0, Relaxed);
        if memory.device.info().host_addressable {
            for (pe, (mapped, direct)) in map.mapped.iter().zip(&*map.direct).enumerate() {
                let base = memory.base_of(pe).map_or(0, |base| base.0);
                mapped.store(base, Relaxed);
                direct.store(if self.settings.is_observed() { 0 } else { base }, Relaxed);
            }
        }
        memory
    }

    /// The number of `pe`'s host. Hosts are numbered from 0, in the order of their lowest PEs. PEs of
    /// one host are [mapped](Self::is_mapped) unless a network was asked for by name.
    pub fn host_of(&self, pe: usize) -> usize {
        self.control.layout.host_of(pe)
    }

    /// This PE's number among those of its host.
    pub fn local_rank(&self) -> usize {
        self.control.layout.local_rank(self.rank)
    }

    /// A number that is equal for two PEs just if they map each other's memory.
    pub fn mapped_set(&self, pe: usize) -> usize {
        if self.maps_peers { self.host_of(pe) } else { pe }
    }

    pub fn is_mapped(&self, pe: usize) -> bool {
        self.host[pe].is_some()
    }

    /// Where this PE's own segment starts: a device address for the device heap.
    #[inline(always)]
    pub fn own_address(&self, segment: Segment) -> u64 {
        self.segments[segment as usize].own.load(Relaxed)
    }

    #[inline(always)]
    pub fn committed(&self, segment: Segment) -> u64 {
        // Acquire: pairs with `set_committed`, for the threads that serve peers and kernels.
        self.segments[segment as usize].committed.load(Acquire)
    }

    pub fn set_committed(&self, segment: Segment, len: u64) -> Result<()> {
        self.segments[segment as usize].committed.store(len, Release);
        match self.device.get() {
            Some(memory) => Ok(memory
                .link
                .set_lengths(self.committed(Segment::Host), self.committed(Segment::Device))?),
            None => Ok(()),
        }
    }

    /// The address of `place` on `pe`, if that is a PE and host threads can use one.
    #[inline(always)]
    pub fn mapped(&self, place: SymmetricAddress, pe: usize) -> Option<*mut u8> {
        address_in(&self.segments[place.segment as usize].mapped, place, pe)
    }

    /// As [`mapped`](Self::mapped), if an operation may be served there unseen.
    #[inline(always)]
    pub fn direct(&self, place: SymmetricAddress, pe: usize) -> Option<*mut u8> {
        address_in(&self.segments[place.segment as usize].direct, place, pe)
    }

    pub fn route(&self, place: SymmetricAddress, pe: usize) -> Result<Route> {
        self.check_pe(pe)?;
        if let Some(address) = self.mapped(place, pe) {
            return Ok(Route::Direct(address));
        }
        let base = self
            .device
            .get()
            .filter(|_| place.segment == Segment::Device)
            .and_then(|memory| memory.base_of(pe));
        Ok(base.map_or(Route::Network, |base| Route::Device(base + place.offset)))
    }

    /// A local buffer's address, if host threads can use one.
    #[inline(always)]
    pub fn local_address(&self, local: Local) -> Option<*mut u8> {
        match local {
            Local::Private(address) => Some(address),
            Local::Symmetric(place) => self.mapped(place, self.rank),
            Local::Device(_) | Local::Registered(_) => None,
        }
    }

    /// How this PE reaches a local buffer.
    #[inline]
    pub fn local_route(&self, local: Local) -> Result<Route> {
        match local {
            Local::Private(address) => Ok(Route::Direct(address)),
            Local::Symmetric(place) => self.route(place, self.rank),
            Local::Device(address) => Ok(Route::Device(address)),
            Local::Registered(_) => unreachable!("only transports are given it"),
        }
    }

    /// The place of one of this PE's addresses in symmetric memory.
    #[inline(always)]
    pub fn locate(&self, address: u64) -> Option<SymmetricAddress> {
        let within = |segment, first| {
            let offset = address.wrapping_sub(self.own_address(segment));
            (offset >= first && offset < self.committed(segment))
                .then_some(SymmetricAddress { segment, offset })
        };
        within(Segment::Host, 0)
            .or_else(|| within(Segment::Globals, 0))
            .or_else(|| within(Segment::Device, RESERVED))
    }

    /// Where host threads find `pe`'s copy of an aligned word of this PE's host memory.
    #[inline(always)]
    pub fn mapped_word(&self, address: u64, len: u64, pe: usize) -> Option<*mut u8> {
        let within = |segment| {
            let offset = address.wrapping_sub(self.own_address(segment));
            // Segments are whole pages, so an aligned word that starts in one lies in it.
            (offset < self.committed(segment))
                .then(|| self.direct(SymmetricAddress { segment, offset }, pe))
        };
        if address & (len - 1) != 0 {
            return None;
        }
        within(Segment::Host).or_else(|| within(Segment::Globals))?
    }

    #[inline(always)]
    pub fn check_pe(&self, pe: usize) -> Result<()> {
        if pe < self.size { Ok(()) } else { Err(no_such_pe(pe as i64, "job", self.size)) }
    }

    /// Checks that `len` bytes at `place` are committed, and aligned to `align`, a power of two.
    #[inline(always)]
    pub fn check_range(&self, place: SymmetricAddress, len: u64, align: u64) -> Result<()> {
        let committed = self.committed(place.segment);
        if place.offset <= committed
            && len <= committed - place.offset
            && place.offset & (align - 1) == 0
        {
            Ok(())
        } else {
            Err(bad_range(place, len, align, committed))
        }
    }

    /// Fails the job for an error that leaves this PE unable to do its part.
    pub fn fail(&self, error: Error) -> Error {
        match error.lost_pe() {
            Some(pe) => {
                self.control.blame(pe, &format!("is out of PE {}'s reach: {error}", self.rank))
            }
            None => self.control.fail(&format!("failed: {error}")),
        }
    }
}

impl Settings {
    /// For a PE's settings, in which `auto` is left only if all PEs are on one host.
    pub(crate) fn uses_network(&self) -> bool {
        matches!(self.transport, TransportChoice::Verbs | TransportChoice::Tcp)
    }
}

#[inline(always)]
fn address_in(bases: &[AtomicU64], place: SymmetricAddress, pe: usize) -> Option<*mut u8> {
    let base = bases.get(pe)?.load(Relaxed);
    (base != 0).then(|| std::ptr::with_exposed_provenance_mut((base + place.offset) as usize))
}

/// What [`Space::direct`] reads for one segment. A loop that holds it keeps it in registers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shortcut<'a>(&'a [AtomicU64]);

impl<'a> Shortcut<'a> {
    #[inline]
    pub fn new(space: &'a Space, segment: Segment) -> Self {
        Self(&space.segments[segment as usize].direct)
    }

    /// `place` is in its segment.
    #[inline(always)]
    pub fn to(self, place: SymmetricAddress, pe: usize) -> Option<*mut u8> {
        address_in(self.0, place, pe)
    }
}

pub(crate) fn named(place: SymmetricAddress) -> String {
    let segment = match place.segment {
        Segment::Host => "host heap",
        Segment::Device => "device heap",
        Segment::Runtime => "runtime segment",
        Segment::Globals => "globals",
    };
    format!("{segment}+{:#x}", place.offset)
}

#[cold]
fn bad_range(place: SymmetricAddress, len: u64, align: u64, committed: u64) -> Error {
    let at = named(place);
    if place.offset & (align - 1) != 0 {
        Error::new(ErrorKind::Misaligned, format!("{at} is not aligned to {align} bytes"))
    } else {
        Error::new(
            ErrorKind::OutOfRange,
            format!("{len} bytes at {at} run past the segment's end at {committed:#x}"),
        )
    }
}
