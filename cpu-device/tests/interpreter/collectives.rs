//! What the built-in kernel's collectives cost each of 8 mapped PEs, as the interpreter counts it.
//! docs/performance.md has the table.

use std::sync::Arc;

use symheap_cpu_device::ptx::{self, Counts};
use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::collective_operation::{CollectiveOperation, Launch, MOST_THREADS};
use symheap_cuda_device::combine::{DataType, Reduction};
use symheap_cuda_device::link::abi::RESERVED_BYTES;
use symheap_cuda_device::link::{Heaps, KernelLink, Observation, Pattern, TeamInfo};
use symheap_cuda_device::{AddressRange, BuiltIn, Device, Kernel, LaunchConfig, Priority};

use crate::cpu_support::finish;

const PES: usize = 8;
const PEERS: u64 = PES as u64 - 1;
const BUFFER_BYTES: u64 = 512 << 10;
const HEAP_BYTES: u64 = (RESERVED_BYTES as u64 + 2 * BUFFER_BYTES).next_multiple_of(2 << 20);
/// What one sync stores to peers.
const FLAG_BYTES: u64 = 8 * PEERS;

struct Member {
    link: Arc<KernelLink>,
    kernel: Arc<dyn Kernel>,
    dest: u64,
    _heaps: Vec<Box<dyn AddressRange>>,
    device: CpuDevice,
}

struct Rig(Vec<Member>);

impl Rig {
    fn new() -> Self {
        let options = Options { interprets_built_ins: true, ..Options::default() };
        let devices = Vec::from_iter((0..PES).map(|_| CpuDevice::new(options).unwrap()));
        let reserve =
            |device: &CpuDevice| (0..PES).map(|_| device.reserve(HEAP_BYTES).unwrap()).collect();
        let ranges: Vec<Vec<_>> = devices.iter().map(reserve).collect();
        for (pe, own) in ranges.iter().enumerate() {
            let memory = own[pe].commit(0, HEAP_BYTES).unwrap();
            for other in (0..PES).filter(|&other| other != pe) {
                ranges[other][pe].import(0, HEAP_BYTES, &memory).unwrap();
            }
        }
        let member = |(rank, (device, heaps)): (usize, (CpuDevice, Vec<Box<dyn AddressRange>>))| {
            let device_base = heaps[rank].base();
            let own = Heaps { device_base, device_span: HEAP_BYTES, ..Heaps::default() };
            let bases = Vec::from_iter(heaps.iter().map(|heap| Some(heap.base())));
            let link = KernelLink::new(&device, rank, own, &bases, Observation::default()).unwrap();
            link.set_lengths(0, HEAP_BYTES).unwrap();
            let team =
                TeamInfo { size: PES, rank, start: 0, stride: 1, node_size: PES, node_spacing: 1 };
            // SAFETY: the heap has its reserved bytes, which are zeros.
            unsafe { link.set_team(0, Some(team)) }.unwrap();
            let (kernel, dest) = (
                device.built_in(BuiltIn::Collective).unwrap(),
                device_base.0 + RESERVED_BYTES as u64,
            );
            Member { link, kernel, dest, _heaps: heaps, device }
        };
        Self(devices.into_iter().zip(ranges).enumerate().map(member).collect())
    }

    /// Each member's counts.
    fn launch(&self, operation: CollectiveOperation, part: Launch, blocks: u32) -> Vec<Counts> {
        let start = |Member { link, kernel, dest, device, .. }: &Member| {
            let (dest, source, launch) = (*dest, dest + BUFFER_BYTES, part as u8);
            let operation = CollectiveOperation { dest, source, launch, traps: 1, ..operation };
            let arguments = [&link.handle().0.to_ne_bytes(), bytemuck::bytes_of(&operation)];
            let stream = device.stream(Priority::Normal).unwrap();
            // SAFETY: these are the kernel's parameters, and the interpreter checks every access.
            unsafe { stream.launch(kernel, LaunchConfig::new(blocks, MOST_THREADS), &arguments) }
                .unwrap();
            stream
        };
        Vec::from_iter(self.0.iter().map(start)).iter().for_each(|it| finish(&**it).unwrap());
        self.0.iter().map(|member| ptx::last_counts(&*member.kernel).unwrap()).collect()
    }

    fn on_a_grid(&self, operation: CollectiveOperation) -> Vec<Counts> {
        let mut counts = self.launch(operation, Launch::Begin, 1);
        let rest = self.launch(operation, Launch::Finish, 3);
        counts.iter_mut().zip(rest).for_each(|(counts, rest)| *counts += rest);
        counts
    }
}

fn sum(data_type: DataType, len: u64) -> CollectiveOperation {
    CollectiveOperation::new(Pattern::Reduce, [0; 2], len).combining(data_type, Reduction::Sum)
}

#[test]
fn a_small_sum_is_one_flight_of_stores_with_no_load_from_a_peer_and_no_fence() {
    let rig = Rig::new();
    // The team's first small collective takes its packet buffer.
    rig.launch(sum(DataType::F32, 4), Launch::Whole, 1);
    for (data_type, len) in [(DataType::F64, 8), (DataType::BF16, 4096), (DataType::I8, 4096)] {
        for counts in rig.launch(sum(data_type, len), Launch::Whole, 1) {
            assert_eq!([counts.peer_loads, counts.system_fences], [0, 0]);
            // One sync's flags travel with the packets, and there is no other.
            assert_eq!(counts.peer_stores, PEERS * (len / 8 + 1));
            assert_eq!(counts.peer_bytes, PEERS * 2 * len + FLAG_BYTES);
        }
    }
}

#[test]
fn a_blocks_barrier_is_one_round_and_one_fence() {
    let barrier =
        CollectiveOperation { completes: 1, ..CollectiveOperation::new(Pattern::Sync, [0; 2], 0) };
    for counts in Rig::new().launch(barrier, Launch::Whole, 1) {
        assert_eq!([counts.system_fences, counts.peer_stores, counts.peer_loads], [1, PEERS, 0]);
    }
}

#[test]
fn a_large_sum_moves_the_least_that_it_can_16_bytes_at_a_time() {
    let (rig, each_way) = (Rig::new(), PEERS * BUFFER_BYTES / PES as u64);
    for data_type in [DataType::BF16, DataType::F32, DataType::U8] {
        for counts in rig.on_a_grid(sum(data_type, BUFFER_BYTES)) {
            assert_eq!(counts.peer_bytes, 2 * each_way + 2 * FLAG_BYTES);
            assert_eq!(
                [counts.peer_loads, counts.peer_stores],
                [each_way / 16, each_way / 16 + 2 * PEERS]
            );
            assert_eq!(counts.system_fences, 2);
        }
    }
}

#[test]
fn a_large_broadcast_leaves_its_root_once() {
    let counts =
        Rig::new().on_a_grid(CollectiveOperation::new(Pattern::Broadcast, [0; 2], BUFFER_BYTES));
    assert_eq!(counts[0].peer_bytes, 2 * FLAG_BYTES);
    // Each of the others' threads also reads where the source is.
    let loads: u64 = counts.iter().map(|counts| counts.peer_loads).sum();
    assert_eq!(loads, BUFFER_BYTES / 16 + PEERS * u64::from(MOST_THREADS));
}
