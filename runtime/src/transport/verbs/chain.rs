//! Work requests that wait to be posted together, at the cost of one doorbell and one completion.

use std::{io, ptr};

use super::keys::Key;
use super::queue_pair::SendQueue;
use super::sys;
use crate::base::opaque;

pub(super) const LENGTH: usize = 16;
pub(super) const INLINE_BYTES: usize = 128;

/// What a work request does.
#[derive(Clone, Copy)]
pub(super) enum Opcode {
    Write(Key),
    Read(Key),
    Send,
}

/// The local side of a work request.
#[derive(Clone, Copy)]
pub(super) enum Payload {
    Registered(sys::ibv_sge),
    /// The end of one registration and the start of the next.
    Straddling([sys::ibv_sge; 2]),
    /// At most [`INLINE_BYTES`] of host memory, copied at once.
    Inline(*const u8, usize),
}

#[derive(Clone, Copy)]
struct WorkRequest {
    request: sys::ibv_send_wr,
    local: [sys::ibv_sge; 2],
    inline: [u8; INLINE_BYTES],
}

pub(super) struct Chain {
    entries: Box<[WorkRequest]>,
    len: usize,
    queue: SendQueue,
}

impl Chain {
    /// # Safety
    /// The queue pair outlives every [`post`](Self::post).
    pub unsafe fn new(queue: SendQueue) -> Self {
        let (request, local) = Default::default();
        let entry = WorkRequest { request, local, inline: [0; INLINE_BYTES] };
        Self { entries: vec![entry; LENGTH].into(), len: 0, queue }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_full(&self) -> bool {
        self.len == LENGTH
    }

    /// With `after_reads`, the NIC starts the request only once earlier reads have completed.
    ///
    /// # Safety
    /// An inline payload is readable now. The NIC may use a registered one until it completes.
    #[inline]
    pub unsafe fn push(&mut self, id: u64, opcode: Opcode, payload: Payload, after_reads: bool) {
        #[cfg(test)]
        super::tests::trace::record(opcode, after_reads);
        let WorkRequest { request, local, inline } = &mut self.entries[self.len];
        self.len += 1;
        request.wr_id = id;
        request.send_flags = if after_reads { sys::IBV_SEND_FENCE } else { 0 };
        request.opcode = match opcode {
            Opcode::Write(_) => sys::IBV_WR_RDMA_WRITE,
            Opcode::Read(_) => sys::IBV_WR_RDMA_READ,
            Opcode::Send => sys::IBV_WR_SEND,
        };
        if let Opcode::Write(remote) | Opcode::Read(remote) = opcode {
            request.wr.rdma.remote_addr = remote.address;
            request.wr.rdma.rkey = remote.key;
        }
        request.num_sge = 1;
        match payload {
            Payload::Registered(registered) => local[0] = registered,
            Payload::Straddling(parts) => (*local, request.num_sge) = (parts, 2),
            Payload::Inline(from, len) => {
                // SAFETY: the caller vouches for the source, and the slice checks the length.
                unsafe { opaque::copy_out(inline[..len].as_mut_ptr(), from, len) };
                local[0].length = len as u32;
                request.send_flags |= sys::IBV_SEND_INLINE;
            }
        }
    }

    /// Posts the chain. Only its last request is signalled, and that completes all before it.
    pub fn post(&mut self) -> io::Result<()> {
        #[cfg(test)]
        super::tests::trace::record_post(self.len);
        let mut first: *mut sys::ibv_send_wr = ptr::null_mut();
        for WorkRequest { request, local, inline } in self.entries[..self.len].iter_mut().rev() {
            if request.send_flags & sys::IBV_SEND_INLINE != 0 {
                local[0].addr = inline.as_ptr() as u64;
            }
            if first.is_null() {
                request.send_flags |= sys::IBV_SEND_SIGNALED;
            }
            request.sg_list = local.as_mut_ptr();
            request.next = first;
            first = request;
        }
        self.len = 0;
        // SAFETY: the list was linked just now, and `push` was promised the memory that it names.
        if first.is_null() { Ok(()) } else { unsafe { self.queue.post(first) } }
    }
}
