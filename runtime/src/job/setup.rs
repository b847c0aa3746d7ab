//! How PEs agree on their settings and map each other's host segments.

use std::os::fd::{AsFd, OwnedFd};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::network_choice;
use crate::base::settings::unknown;
use crate::collective::runtime_bytes;
use crate::context::Domain;
use crate::context::observer::Observer;
use crate::control::Control;
use crate::segment::Segments;
use crate::segment::globals::{Globals, GlobalsMap};
use crate::segment::host::HostMemory;
use crate::topology::placement::{Constraints, LaunchKind, PendingPlacement, Placement};
use crate::{Error, ErrorKind, Result, Settings, TransportChoice};

/// What a PE tells the others, beside its memory file.
#[derive(Serialize, Deserialize)]
struct Offer {
    /// The heaps' sizes and the transport, which all PEs must share.
    memory: (u64, Option<u64>, Option<u8>),
    /// Whether it is checked and whether it is traced, which all must share too.
    tools: (bool, bool),
    heap_start: u64,
    crowded: bool,
    constraints: Constraints,
    unknown_variables: Vec<String>,
}

/// Collective. Creates this PE's host segments, and maps those of the peers reached that way.
pub(super) fn open_domain(
    control: &Arc<Control>,
    settings: Result<Settings>,
    globals: Option<Globals>,
    launch_kind: LaunchKind,
    observer: Option<Arc<dyn Observer>>,
) -> Result<(Domain, Placement)> {
    let (rank, layout, size) = (control.rank, &control.layout, control.layout.size());
    let created = settings.and_then(|settings| {
        let pending = PendingPlacement::new(&settings, layout.local_rank(rank), launch_kind)?;
        // The network between hosts is chosen later, so the file has room for either.
        let transport = layout.first_remote().map_or(settings.transport, |_| TransportChoice::Tcp);
        let memory = HostMemory::create(runtime_bytes(size, transport), settings.host_span())?;
        Ok((memory, settings, pending))
    });
    let misspelt = unknown::in_environment();
    let own = created.as_ref().map_err(Error::clone).map(|((memory, file), settings, pending)| {
        // On one host, `auto` is `shm`.
        let matters = !settings.transport.maps_peers() || layout.first_remote().is_some();
        let transport = matters.then_some(settings.transport as u8);
        let offer = Offer {
            memory: (settings.host_size, settings.device_size, transport),
            tools: (settings.check, settings.trace.is_some()),
            heap_start: memory.heap_start,
            crowded: control.health.crowded,
            constraints: pending.constraints.clone(),
            unknown_variables: misspelt.clone(),
        };
        (offer, settings.transport.maps_peers().then(|| file.as_fd()))
    });
    let offers = control.agree_with_fd(own);
    if rank == 0 {
        let all = offers.iter().flatten().flat_map(|(offer, _)| offer.unknown_variables.clone());
        unknown::report(misspelt.into_iter().chain(all));
    }
    let (offers, files): (Vec<_>, Vec<_>) = offers?.into_iter().unzip();
    let ((own, _), mut settings, pending) = created?;
    let differs = |it: &Offer| (it.memory, it.tools) != (offers[0].memory, offers[0].tools);
    if let Some(other) = offers.iter().position(differs) {
        let what = match offers[other].memory == offers[0].memory {
            true => "SYMHEAP_CHECK, or in whether SYMHEAP_TRACE is set",
            false => "SHMEM_SYMMETRIC_SIZE, SYMHEAP_DEVICE_SIZE or SYMHEAP_TRANSPORT",
        };
        let message = format!("PEs 0 and {other} differ in {what}");
        return Err(Error::new(ErrorKind::Setting, message));
    }
    let neighbours = (0..size).filter(|&pe| layout.host_of(pe) == layout.host_of(rank));
    let constraints: Vec<_> = neighbours.map(|pe| offers[pe].constraints.clone()).collect();
    let maps_peers = settings.transport.maps_peers();
    let has_mapped_peers = maps_peers && constraints.len() > 1;
    let placement = pending.resolve(constraints, layout.local_rank(rank), own.span(), &settings);
    settings.transport = network_choice::between_hosts(control, &settings)?;
    let mut own = Some(own);
    let map = |(pe, file): (usize, Option<OwnedFd>)| match file {
        _ if pe == rank => Ok(own.take()),
        Some(file) => HostMemory::map(file.as_fd(), offers[pe].heap_start).map(Some),
        None => Ok(None),
    };
    let host = files.into_iter().enumerate().map(map).collect::<Result<Vec<_>>>();
    let host = host.map_err(|error| control.fail(&format!("failed: {error}")))?;
    let globals = GlobalsMap::attach(control, globals, has_mapped_peers)?;
    let runtime = runtime_bytes(size, settings.transport);
    let domain = Domain {
        rank,
        size,
        maps_peers,
        all_crowded: offers.iter().all(|offer| offer.crowded),
        health: control.health.clone(),
        control: control.clone(),
        transports: Default::default(),
        observer: observer.filter(|_| settings.is_observed()),
        tally: Default::default(),
        buffers: Default::default(),
        device: OnceLock::new(),
        segments: Segments::new(control, &settings, host, runtime, globals),
        settings,
    };
    Ok((domain, placement))
}
