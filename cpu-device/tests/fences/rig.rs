//! Two PEs on devices in weak mode, and a scenario's run on them.
//!
//! The host works on the blocks' own threads, after each of their rounds and before any held store
//! ages. So what it sees does not depend on how fast or how busy the machine is.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use symheap_cpu_device::ptx::{self, PtxModule};
use symheap_cpu_device::{CpuDevice, Options, Region};
use symheap_cuda_device::link::abi::{PE_BITS, PeInfo, RESERVED_BYTES};
use symheap_cuda_device::link::{Heaps, KernelLink, Observation, TeamInfo};
use symheap_cuda_device::{Device, DevicePtr, LaunchConfig, Module, Priority};

use crate::host::Host;

const DEVICE_HEAP_BYTES: usize = RESERVED_BYTES + (32 << 10);
const HOST_HEAP_BYTES: usize = 4096;

pub struct Rig {
    pes: [(PtxModule, CpuDevice); 2],
    /// It is there while a scenario runs.
    host: Arc<Mutex<Option<Host>>>,
}

impl Rig {
    pub fn new(ptx: &str, seed: u64) -> Self {
        let host = Arc::new(Mutex::new(None));
        let pes = [0, 1].map(|rank| {
            let options = Options { weak_seed: Some(2 * seed + rank), ..Options::default() };
            let device = CpuDevice::new(options).unwrap();
            let host = host.clone();
            device.observe_weak_memory(move || host.lock().iter_mut().for_each(Host::catch_up));
            (device.link_ptx(&[ptx]).unwrap(), device)
        });
        Self { pes, host }
    }

    /// Returns what went wrong, if anything.
    pub fn run(&self, scenario: &'static str, limit: Duration) -> Result<(), String> {
        let devices = self.pes.each_ref().map(|(_, device)| device);
        let kernels = self.pes.each_ref().map(|(module, _)| module.kernel(scenario).unwrap());
        let device_heaps =
            devices.map(|device| device.alloc(DEVICE_HEAP_BYTES + (1 << PE_BITS)).unwrap());
        let host_heaps = devices.map(|device| device.alloc_pinned(HOST_HEAP_BYTES).unwrap());
        let buffers = devices.map(|device| device.alloc(4096).unwrap());
        let heaps = [0, 1].map(|rank| Heaps {
            // Only a heap that is aligned as real ones are is found quickly.
            device_base: DevicePtr(device_heaps[rank].ptr().0.next_multiple_of(1 << PE_BITS)),
            device_span: DEVICE_HEAP_BYTES as u64,
            host_base: host_heaps[rank].device().0,
            host_span: HOST_HEAP_BYTES as u64,
        });
        let _exposures = [0, 1].map(|rank| {
            let start = heaps[1 - rank].device_base.0;
            // SAFETY: the heap outlives the exposure.
            unsafe { devices[rank].expose(start..start + DEVICE_HEAP_BYTES as u64, Region::Peer) }
        });
        let route = scenario.split('_').next().unwrap();
        let links = [0, 1].map(|rank| link(devices[rank], rank, heaps, route));
        let streams = devices.map(|device| device.stream(Priority::Normal).unwrap());
        // SAFETY: the host is taken out below, before the heaps go.
        *self.host.lock() = Some(unsafe { Host::new(&links, heaps, scenario) });
        for rank in 0..2 {
            let [own, other] =
                [rank, 1 - rank].map(|pe| heaps[pe].device_base.0 + RESERVED_BYTES as u64);
            let variable =
                Module::variable(&self.pes[rank].0, c"symheap_nv_info", size_of::<PeInfo>());
            // SAFETY: nvshmem.h gives this name to a `PeInfo`, and the result is dropped at once.
            unsafe { links[rank].copy_info(variable.unwrap().unwrap()) }.unwrap();
            let stage =
                [links[rank].handle().0, own, other, heaps[rank].host_base, buffers[rank].ptr().0];
            let (config, stage) =
                (LaunchConfig::new(2, 64).cooperative(), bytemuck::bytes_of(&stage));
            // SAFETY: every scenario takes a `Stage`, and the streams are dropped first.
            unsafe { streams[rank].launch(&kernels[rank], config, &[stage]) }.unwrap();
        }

        let start = Instant::now();
        let watch = || loop {
            let idle = [0, 1].map(|rank| streams[rank].is_idle().map_err(|why| why.to_string()));
            self.host.lock().iter().try_for_each(Host::outcome)?;
            match idle {
                [Err(why), _] | [_, Err(why)] => return Err(why),
                [Ok(true), Ok(true)] => return Ok(()),
                _ if start.elapsed() > limit => return Err("it hangs".to_owned()),
                _ => std::thread::sleep(Duration::from_micros(200)),
            }
        };
        let outcome = watch();
        self.host.lock().take();
        links.iter().for_each(|link| link.abort());
        outcome?;
        match kernels.iter().any(|it| ptx::last_counts(&**it).unwrap().narrow_scopes > 0) {
            true => Err("a scope leaves out a user of its word".to_owned()),
            false => Ok(()),
        }
    }
}

fn link(device: &CpuDevice, rank: usize, heaps: [Heaps; 2], route: &str) -> Arc<KernelLink> {
    assert!(["mapped", "ring", "watched"].contains(&route), "{route} is no route");
    let peers = heaps.map(|heaps| (route != "ring").then_some(heaps.device_base));
    let is_watched = route == "watched";
    let observation = Observation { diverts: is_watched, checks: is_watched, shuffles: false };
    let link = KernelLink::new(device, rank, heaps[rank], &peers, observation).unwrap();
    link.set_lengths(HOST_HEAP_BYTES as u64, DEVICE_HEAP_BYTES as u64).unwrap();
    let node_size = if route == "mapped" { 2 } else { 1 };
    let world = TeamInfo { size: 2, rank, start: 0, stride: 1, node_size, node_spacing: 1 };
    let alone = TeamInfo { size: 1, rank: 0, start: rank, node_size: 1, ..world };
    // SAFETY: the heap has its reserved bytes, which are zeros.
    unsafe { link.set_team(0, Some(world)).and(link.set_team(1, Some(alone))) }.unwrap();
    link
}
