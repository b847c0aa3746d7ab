//! What one GPU can do in another's memory.

use std::ffi::c_int;

use cudarc::driver::sys::CUdevice_P2PAttribute::CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED;

use super::driver::query;
use super::gpu::{Gpu, Handle, list};
use super::nvml::{Capability, Nvml, name_of};
use crate::{PeerLink, Result};

/// The link from `own` to the GPU `uuid`, which need not be visible to this process.
pub(super) fn link(own: Handle, uuid: [u8; 16]) -> Result<PeerLink> {
    match Handle::find(|gpu| Ok(gpu.uuid()? == uuid))? {
        Some(peer) => to_visible(own, peer),
        None => Ok(to_hidden(Nvml::open().as_ref(), &name_of(own.uuid()?), &name_of(uuid))),
    }
}

fn to_visible(own: Handle, peer: Handle) -> Result<PeerLink> {
    let (own, peer, atomics) = (own.raw, peer.raw, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED);
    if own == peer {
        return Ok(PeerLink::all_or_none(true));
    }
    // SAFETY: these write only their results.
    unsafe {
        let has_access = query!(cuDeviceCanAccessPeer(_, own, peer))? != 0;
        let has_atomics =
            has_access && query!(cuDeviceGetP2PAttribute(_, atomics, own, peer))? != 0;
        Ok(PeerLink { has_access, has_atomics, is_hidden: false })
    }
}

/// Where NVML has no answer an import may still work, but nothing would show that atomics do.
fn to_hidden(nvml: Option<&Nvml>, own: &str, peer: &str) -> PeerLink {
    let ask = |capability| nvml?.has(own, peer, capability);
    let has_access = [Capability::Read, Capability::Write].iter().all(|&it| ask(it) != Some(false));
    PeerLink {
        has_access,
        has_atomics: has_access && ask(Capability::Atomics) == Some(true),
        is_hidden: true,
    }
}

/// The links from `gpu` to the machine's other GPUs. A visible one is named by its ordinal, and a
/// hidden one by its UUID. Creates no context.
pub fn links_of(gpu: &Gpu) -> Result<Vec<(String, PeerLink)>> {
    let (own, mut links, nvml) = (Handle::at(gpu.ordinal as c_int)?, Vec::new(), Nvml::open());
    let mut hidden = nvml.as_ref().map_or(Vec::new(), Nvml::names);
    for ordinal in 0..list()?.len() {
        let peer = Handle::at(ordinal as c_int)?;
        let name = name_of(peer.uuid()?);
        hidden.retain(|it| *it != name);
        if ordinal != gpu.ordinal {
            links.push((ordinal.to_string(), to_visible(own, peer)?));
        }
    }
    let own = name_of(own.uuid()?);
    links.extend(
        hidden.into_iter().map(|peer| (peer.clone(), to_hidden(nvml.as_ref(), &own, &peer))),
    );
    Ok(links)
}
