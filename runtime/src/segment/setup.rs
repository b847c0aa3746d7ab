//! How PEs agree on their settings and map each other's host segments.

use std::os::fd::AsFd;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use symheap_cuda_device::process::ForkHook;

use super::{SegmentMap, Space};
use crate::base::counters::Tally;
use crate::base::op::Segment;
use crate::base::settings::unknown;
use crate::collective::runtime_bytes;
use crate::context::buffers::Buffers;
use crate::context::observer::Observer;
use crate::control::Control;
use crate::heap::globals::{Globals, GlobalsMap};
use crate::heap::host::HostMemory;
use crate::topology::placement::{Applicant, Starter};
use crate::{Error, ErrorKind, Result, Settings};

impl Space {
    /// Collective. Creates this PE's host segments, and maps those of the peers reached that way.
    pub fn new(
        control: Arc<Control>,
        rank: usize,
        size: usize,
        settings: Result<Settings>,
        globals: Option<Globals>,
        starter: Starter,
        observer: Arc<dyn Observer>,
    ) -> Result<Self> {
        let layout = &control.layout;
        let created = settings.and_then(|settings| {
            settings.check()?;
            let applicant = Applicant::new(&settings, layout.local_rank(rank), starter)?;
            let memory = HostMemory::create(runtime_bytes(size), settings.host_span())?;
            Ok((memory, settings, applicant))
        });
        let terms = |settings: &Settings| {
            // On one host, `auto` is `shm`.
            let matters =
                !settings.transport.maps_peers() || control.layout.first_remote().is_some();
            let transport = settings.transport as u8;
            (
                (settings.host_size, settings.device_size, matters.then_some(transport)),
                (settings.check, settings.trace.is_some()),
            )
        };
        let misspelt = unknown::in_environment();
        let offers = control.agree_with_fd(created.as_ref().map_err(Error::clone).map(
            |((memory, file), settings, applicant)| {
                (
                    (terms(settings), memory.heap_start, applicant.claim.clone(), misspelt.clone()),
                    settings.transport.maps_peers().then(|| file.as_fd()),
                )
            },
        ));
        if rank == 0 {
            let everyones = offers.iter().flatten().flat_map(|offer| offer.0.3.clone());
            unknown::report(misspelt.into_iter().chain(everyones));
        }
        let offers = offers?;
        let ((own, _), mut settings, applicant) = created?;
        if let Some(other) = offers.iter().position(|offer| offer.0.0 != offers[0].0.0) {
            let what = match offers[other].0.0.0 == offers[0].0.0.0 {
                true => "SYMHEAP_CHECK, or in whether SYMHEAP_TRACE is set",
                false => "SHMEM_SYMMETRIC_SIZE, SYMHEAP_DEVICE_SIZE or SYMHEAP_TRANSPORT",
            };
            let message = format!("PEs 0 and {other} differ in {what}");
            return Err(Error::new(ErrorKind::Setting, message));
        }
        let neighbours = (0..size).filter(|&pe| layout.host_of(pe) == layout.host_of(rank));
        let claims = neighbours.map(|pe| offers[pe].0.2.clone()).collect();
        let placement = applicant.settle(claims, layout.local_rank(rank), own.span(), &settings);
        let maps_peers = settings.transport.maps_peers();
        let has_mapped_peers = maps_peers
            && (0..size).any(|pe| pe != rank && layout.host_of(pe) == layout.host_of(rank));
        settings.transport = crate::job::network_choice::between_hosts(&control, rank, &settings)?;
        let mut own = Some(own);
        let map = |(pe, ((_, heap_start, ..), file)): (
            usize,
            ((_, u64, _, _), Option<std::os::fd::OwnedFd>),
        )| {
            match file {
                _ if pe == rank => Ok(own.take()),
                Some(file) => HostMemory::map(file.as_fd(), heap_start).map(Some),
                None => Ok(None),
            }
        };
        let host = offers.into_iter().enumerate().map(map).collect::<Result<Vec<_>>>();
        let host = host.map_err(|error| control.fail(&format!("failed: {error}")))?;

        let globals = GlobalsMap::attach(&control, rank, globals, has_mapped_peers)?;

        let segments = std::array::from_fn(|index| {
            let in_file = |base: fn(&HostMemory) -> u64| {
                host.iter().map(|memory| memory.as_ref().map_or(0, base)).collect()
            };
            let (mut bases, len): (Vec<u64>, _) = match Segment::ALL[index] {
                Segment::Host => (in_file(HostMemory::heap_base), settings.host_span()),
                Segment::Runtime => (in_file(HostMemory::runtime_base), runtime_bytes(size)),
                Segment::Globals => (globals.bases.clone(), globals.len),
                Segment::Device => (Vec::new(), 0),
            };
            bases.resize(size, 0);
            // With no NIC to register it with, host memory needs no growth.
            let committed = AtomicU64::new(if settings.uses_network() { 0 } else { len });
            let unless_watched = |&base: &u64| if settings.is_observed() { 0 } else { base };
            SegmentMap {
                own: bases[rank].into(),
                committed,
                direct: bases.iter().map(unless_watched).map(AtomicU64::new).collect(),
                mapped: bases.into_iter().map(AtomicU64::new).collect(),
            }
        });
        let tables: Vec<_> = segments.iter().map(|map: &SegmentMap| map.direct.clone()).collect();
        // Operations on mapped peers notice a failure or a fork by finding no address. Relaxed: a
        // thread that still sees one only notices an operation later.
        let clear = move || {
            tables.iter().flat_map(|table| table.iter()).for_each(|base| base.store(0, Relaxed));
        };
        control.on_failure(clear.clone());
        let _at_fork = ForkHook::in_child(clear);
        let health = control.health.clone();
        Ok(Self {
            rank,
            size,
            segments,
            health,
            control,
            observer: settings.is_observed().then_some(observer),
            settings,
            maps_peers,
            transport: OnceLock::new(),
            data_paths: OnceLock::new(),
            tally: Tally::default(),

            buffers: Buffers::default(),
            device: OnceLock::new(),
            given_device: OnceLock::new(),
            may_adopt_any_context: OnceLock::new(),
            host,
            globals,
            placement,
            _at_fork,
        })
    }
}
