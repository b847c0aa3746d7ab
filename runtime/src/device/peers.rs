//! Decides what a PE's device does itself in the heap of each other PE of its host.

use std::os::fd::AsFd;

use symheap_cuda_device::process::making_files;
use symheap_cuda_device::{Device, MemoryHandle, PeerLink};

use crate::control::Control;
use crate::{Error, PeerAccess, Result};

/// How a PE's device reaches one heap.
#[derive(Debug, Clone)]
pub struct PeerRoute {
    /// What it does there itself.
    pub access: PeerAccess,
    /// Why it does no more, unless a setting says so.
    pub obstacle: Option<String>,
    /// Only an import can confirm the access.
    pub is_unconfirmed: bool,
}

impl PeerRoute {
    /// The route over `link`, within the setting's `limit`.
    pub fn over(link: &PeerLink, limit: PeerAccess) -> Self {
        let (best, obstacle) = match *link {
            PeerLink { has_atomics: true, .. } => (PeerAccess::Atomics, None),
            PeerLink { has_access: true, is_hidden: true, .. } => (
                PeerAccess::LoadStore,
                Some("the peer's GPU is hidden from CUDA, and NVML reports no peer atomics"),
            ),
            PeerLink { has_access: true, .. } => {
                (PeerAccess::LoadStore, Some("the link has no peer atomics"))
            }
            _ => (PeerAccess::None, Some("the devices have no peer access")),
        };
        let access = best.min(limit);
        let obstacle = obstacle.filter(|_| best < limit).map(String::from);
        Self { access, obstacle, is_unconfirmed: link.is_hidden && access > PeerAccess::None }
    }

    /// The route to a heap that cannot be mapped.
    pub(super) fn refused(obstacle: String) -> Self {
        Self { access: PeerAccess::None, obstacle: Some(obstacle), is_unconfirmed: false }
    }
}

/// Collective. Settles each unconfirmed route by importing `len` bytes of the peer's device.
pub(super) fn confirm(
    routes: &mut [Option<PeerRoute>],
    device: &dyn Device,
    len: u64,
    control: &Control,
) -> Result<()> {
    let export = || making_files(|| device.reserve(len)?.commit(0, len));
    let own = export().map_err(Error::from);
    let offer = own.as_ref().map_err(Error::clone);
    let samples = control.agree_with_fd(
        offer.map(|it| (it.bytes.clone(), it.descriptor.as_ref().map(AsFd::as_fd))),
    )?;
    for (route, (bytes, descriptor)) in routes.iter_mut().zip(samples) {
        let Some(route) = route.as_mut().filter(|route| route.is_unconfirmed) else { continue };
        let sample = MemoryHandle { bytes, descriptor };
        match device.reserve(len).and_then(|range| range.import(0, len, &sample)) {
            Ok(()) => route.is_unconfirmed = false,
            Err(error) => {
                *route = PeerRoute::refused(format!(
                    "the peer's GPU is hidden from this process, and its memory cannot be imported \
                     ({error}); give each task all of the node's GPUs, as with srun --gpus-per-node"
                ));
            }
        }
    }
    Ok(())
}
