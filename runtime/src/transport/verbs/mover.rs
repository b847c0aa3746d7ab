//! Carries out peers' transfers on a staged device heap, a piece at a time.
//!
//! A put is an RDMA read into pinned memory and then a copy to the device; a get is the reverse.
//! Pieces are in different stages at once, and transfers take turns.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use symheap_cuda_device::DevicePtr;

use super::domain::{Domain, Region};
use super::{Shared, sys};
use crate::Result;
use crate::base::op::{Segment, SymmetricAddress};
use crate::base::opaque;
use crate::transport::bounce::{BouncePool, Piece, Ticket};
use crate::transport::message::{self, Motion, Transfer, malformed};
use crate::transport::{Host, NicAccess, Reach};

/// The most pieces under way, each with at most one work request.
pub(super) const MOVES: usize = 32;
/// Set in the ids of their work requests, above the piece's index.
pub(super) const MOVE: u64 = 1 << 62;

/// Pinned memory that both the device and the NIC reach.
pub(super) struct Depot {
    // First, so that the NIC lets go of the memory before it is freed.
    region: Region,
    staging: BouncePool,
}

impl Depot {
    pub fn new(domain: &Arc<Domain>, staging: BouncePool) -> Result<Self> {
        let (address, len) = staging.extent();
        // SAFETY: the memory outlives the region. No peer is told its key.
        let region = unsafe { Region::expose(domain, address, len, &NicAccess::Address) }?;
        Ok(Self { region, staging })
    }
}

/// A transfer, or a part of one.
#[derive(Clone, Copy)]
struct Job {
    ticket: u64,
    connection: u32,
    device: DevicePtr,
    len: usize,
    motion: Motion,
}

impl Job {
    /// What is left after the first `count` bytes, if anything is.
    fn after(mut self, count: usize) -> Option<Self> {
        if let Motion::Pull { address, .. } | Motion::Push { address, .. } = &mut self.motion {
            *address = address.wrapping_add(count as u64);
        }
        (self.device, self.len) = (self.device + count as u64, self.len - count);
        (self.len > 0).then_some(self)
    }
}

#[derive(Clone, Copy)]
enum Stage {
    New,
    Downloading(Ticket),
    OnWire { settling: bool },
    OffWire { settling: bool },
    Uploading(Ticket),
    Done,
}

struct Move {
    job: Job,
    piece: Piece,
    stage: Stage,
}

#[derive(Default)]
pub(super) struct Mover {
    waiting: VecDeque<Job>,
    moves: [Option<Move>; MOVES],
    /// For each transfer that has not ended, its connection and the bytes left.
    unfinished: HashMap<u64, (u32, usize)>,
    last_ticket: u64,
    adopted: bool,
}

/// The mover, as one connection's inbox sees it.
pub(super) struct Client<'a> {
    pub mover: &'a mut Mover,
    pub host: &'a dyn Host,
    pub connection: u32,
}

impl message::Mover for Client<'_> {
    fn begin(&mut self, Transfer { offset, len, motion }: Transfer) -> Result<u64> {
        let at = SymmetricAddress { segment: Segment::Device, offset };
        let Reach::Staged(device) = self.host.own_memory(at, len.into())? else {
            return Err(malformed("a staged transfer on memory that is not staged"));
        };
        let (mover, connection, len) = (&mut *self.mover, self.connection, len as usize);
        mover.last_ticket += 1;
        let ticket = mover.last_ticket;
        mover.unfinished.insert(ticket, (connection, len));
        mover.waiting.push_back(Job { ticket, connection, device, len, motion });
        Ok(ticket)
    }

    fn has_ended(&self, ticket: u64) -> bool {
        !self.mover.unfinished.contains_key(&ticket)
    }
}

impl Mover {
    /// Does what takes no waiting. `post` sends a work request on a connection, and the memory
    /// that it names stays valid until [`complete`](Self::complete).
    pub fn step(
        &mut self,
        shared: &Shared,
        mut post: impl FnMut(u32, &mut sys::ibv_send_wr) -> Result<()>,
    ) -> Result<bool> {
        if self.unfinished.is_empty() {
            return Ok(false);
        }
        if !std::mem::replace(&mut self.adopted, true) {
            shared.host.adopt_thread()?;
        }
        let mut depot = shared.depot.lock();
        let depot =
            depot.as_mut().ok_or_else(|| malformed("a staged transfer, but has no staging"))?;
        depot.staging.poll()?;
        let mut happened = false;
        for (index, slot) in self.moves.iter_mut().enumerate() {
            if slot.is_none()
                && let Some(&job) = self.waiting.front()
                && let Some(piece) =
                    depot.staging.take_if_free(job.len.min(depot.staging.lane_bytes))
            {
                self.waiting.pop_front();
                self.waiting.extend(job.after(piece.len));
                *slot = Some(Move { job: Job { len: piece.len, ..job }, piece, stage: Stage::New });
            }
            let Some(moving) = slot else { continue };
            happened |= moving.advance(depot, MOVE | index as u64, &mut post)?;
            if let Some(Move { job, .. }) = slot.take_if(|it| matches!(it.stage, Stage::Done))
                && let Some((_, left)) = self.unfinished.get_mut(&job.ticket)
            {
                *left -= job.len;
                if *left == 0 {
                    self.unfinished.remove(&job.ticket);
                }
            }
        }
        Ok(happened)
    }

    /// Takes a work request's completion. After a failure its transfer never ends.
    pub fn complete(&mut self, id: u64, succeeded: bool) {
        let slot = &mut self.moves[(id & !MOVE) as usize];
        match slot {
            Some(Move { job, stage: stage @ Stage::OnWire { .. }, .. })
                if succeeded && self.unfinished.contains_key(&job.ticket) =>
            {
                *stage =
                    Stage::OffWire { settling: matches!(stage, Stage::OnWire { settling: true }) };
            }
            _ => *slot = None,
        }
    }

    /// Forgets a connection's transfers. Pieces that the NIC has stay until it gives them back.
    pub fn cancel(&mut self, connection: u32) {
        self.waiting.retain(|job| job.connection != connection);
        self.unfinished.retain(|_, (owner, _)| *owner != connection);
        for slot in &mut self.moves {
            slot.take_if(|it| {
                it.job.connection == connection && !matches!(it.stage, Stage::OnWire { .. })
            });
        }
    }

    pub fn serves(&self, connection: u32) -> bool {
        self.moves.iter().flatten().any(|it| it.job.connection == connection)
    }
}

impl Move {
    /// Goes on to the next stage, if it can. Returns whether it did.
    fn advance(
        &mut self,
        Depot { region, staging }: &mut Depot,
        id: u64,
        post: &mut impl FnMut(u32, &mut sys::ibv_send_wr) -> Result<()>,
    ) -> Result<bool> {
        let (Job { connection, device, len, motion, .. }, start) = (self.job, self.piece.start);
        let mut send = |opcode, address, key, len: usize| {
            let mut local =
                sys::ibv_sge { addr: start as u64, length: len as u32, lkey: region.local_key };
            let mut request = sys::ibv_send_wr {
                wr_id: id,
                sg_list: &mut local,
                num_sge: 1,
                opcode,
                send_flags: sys::IBV_SEND_SIGNALED,
                ..Default::default()
            };
            (request.wr.rdma.remote_addr, request.wr.rdma.rkey) = (address, key);
            post(connection, &mut request)
        };
        // SAFETY: the device's range was checked, and the piece is this move's alone.
        self.stage = unsafe {
            match (self.stage, motion) {
                (Stage::New, Motion::Store { value, .. }) => {
                    opaque::copy(start, value.to_le_bytes().as_ptr(), len);
                    Stage::Uploading(staging.upload(device, start, len)?)
                }
                (Stage::New, Motion::Pull { address, key }) => {
                    send(sys::IBV_WR_RDMA_READ, address, key, len)?;
                    Stage::OnWire { settling: false }
                }
                (Stage::OffWire { .. }, Motion::Pull { .. }) => {
                    Stage::Uploading(staging.upload(device, start, len)?)
                }
                (Stage::Uploading(copy), _) if staging.has_ended(copy) => Stage::Done,

                (Stage::New, Motion::Push { .. }) => {
                    Stage::Downloading(staging.download(&self.piece, device)?)
                }
                (Stage::Downloading(copy), Motion::Push { address, key, .. })
                    if staging.has_ended(copy) =>
                {
                    send(sys::IBV_WR_RDMA_WRITE, address, key, len)?;
                    Stage::OnWire { settling: false }
                }
                // A read cannot return until the write before it has landed.
                (
                    Stage::OffWire { settling: false },
                    Motion::Push { address, key, settle: true },
                ) => {
                    send(sys::IBV_WR_RDMA_READ, address, key, 1)?;
                    Stage::OnWire { settling: true }
                }
                (Stage::OffWire { .. }, _) => Stage::Done,
                _ => return Ok(false),
            }
        };
        Ok(true)
    }
}
