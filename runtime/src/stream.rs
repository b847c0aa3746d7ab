//! Operations on a stream. Each is a launch of the built-in stream kernel, which keeps no state on
//! the host, so a captured graph replays it rightly.

use std::sync::Arc;

use symheap_cuda_device::stream_operation::{Opcode, StreamOperation};
use symheap_cuda_device::{Event, Kernel, LaunchConfig};

use crate::base::op::Segment;
use crate::collective::Operation;
use crate::context::observer;
use crate::{Device, Result, Team};

/// A block moves at least this much, so that its launch is worth while.
const BLOCK_BYTES: u64 = 64 << 10;
/// `__launch_bounds__` in `kernels/stream.cu`.
const GPU_THREADS: u32 = 512;

/// Queues a kernel on some stream.
pub type Launcher<'a> = &'a dyn Fn(&Arc<dyn Kernel>, LaunchConfig, &[&[u8]]) -> Result<()>;

impl Device<'_> {
    /// The first call may synchronise.
    pub(crate) fn stream_kernel(&self) -> Result<&Arc<dyn Kernel>> {
        Ok(self.kernels.stream_kernel.get_or_try_init(|| self.memory.device.stream_kernel())?)
    }

    /// Has `launch` queue the order, whose addresses and PE have been checked.
    pub(crate) fn enqueue(&self, order: StreamOperation, launch: Launcher<'_>) -> Result<()> {
        let space = self.pe.space();
        space.health.check()?;
        space.notify(observer::Event::OnStream(&order))?;
        let (kernel, handle) = (self.stream_kernel()?, self.handle().to_ne_bytes());
        let run = |order: StreamOperation, blocks| {
            let config = LaunchConfig::new(blocks, self.threads_for(&order));
            launch(kernel, config, &[&handle, bytemuck::bytes_of(&order)])
        };
        match self.blocks_for(&order) {
            // Only the end of the kernel tells that every block has done its part.
            blocks if blocks > 1 && order.word != 0 => {
                run(StreamOperation { word: 0, ..order }, blocks)?;
                run(StreamOperation { opcode: Opcode::Signal as u8, ..order }, 1)
            }
            blocks => run(order, blocks),
        }
    }

    /// Keeps the blocks and the team of an order that was just queued from reuse until it has ended.
    /// `record` gives the event of that end.
    pub(crate) fn hold(
        &self,
        order: &StreamOperation,
        record: impl FnOnce() -> Result<Option<Event>>,
    ) -> Result<()> {
        // The world and the shared team last as long as the PE.
        let Ok(team @ 2..) = usize::try_from(order.team) else {
            return self.pe.hold_addresses(order.addresses(), record);
        };
        let event = record().map_err(|error| self.pe.space().fail(error))?;
        event.iter().for_each(|event| self.pe.teams.numbers.hold(team, event.clone()));
        self.pe.hold_addresses(order.addresses(), || Ok(event))
    }

    fn threads_for(&self, order: &StreamOperation) -> u32 {
        use Opcode::{Barrier, PutValue, Quiet, Signal, Sync, Wait};
        let alone = [PutValue, Signal, Wait, Quiet, Sync, Barrier].map(|opcode| opcode as u8);
        let info = self.memory.device.info();
        match info.parallel_threads {
            _ if alone.contains(&order.opcode) || info.host_addressable => 1,
            false => 32,
            true => GPU_THREADS,
        }
    }

    /// Several blocks only where they do the copying themselves: the proxy wants one request.
    fn blocks_for(&self, order: &StreamOperation) -> u32 {
        let space = self.pe.space();
        let on_host =
            |address| space.locate(address).is_some_and(|it| it.segment != Segment::Device);
        let copies = [Opcode::Put as u8, Opcode::Get as u8].contains(&order.opcode)
            && !space.settings.proxy
            && !space.settings.is_observed()
            && self.memory.base_of(order.pe as usize).is_some()
            && ![order.dest, order.source].into_iter().any(on_host);
        let most = if copies { 2 * self.multiprocessors() } else { 1 };
        (order.count / BLOCK_BYTES).clamp(1, most.into()) as u32
    }
}

/// The order for a collective of `count` elements of `size` bytes, whose buffers have been checked.
pub(crate) fn collective(
    team: &Team<'_>,
    operation: Operation<'_>,
    [dest, source]: [u64; 2],
    (count, size): (usize, usize),
) -> Result<StreamOperation> {
    let moving =
        |opcode| StreamOperation { count: (count * size) as u64, ..StreamOperation::new(opcode) };
    let reducing = |opcode, number, op| StreamOperation {
        count: count as u64,
        number,
        op,
        ..StreamOperation::new(opcode)
    };
    let order = match operation {
        Operation::Broadcast { root, .. } => {
            StreamOperation { pe: root as i32, ..moving(Opcode::Broadcast) }
        }
        Operation::FixedCollect => moving(Opcode::FixedCollect),
        Operation::AllToAll => moving(Opcode::AllToAll),
        Operation::Reduce(number, op) => reducing(Opcode::Reduce, number as u8, op as u8),
        Operation::ReduceScatter(number, op) => {
            reducing(Opcode::ReduceScatter, number as u8, op as u8)
        }
        _ => unreachable!("no front end offers it on a stream"),
    };
    Ok(StreamOperation { dest, source, team: team.kernel_id()?, ..order })
}
