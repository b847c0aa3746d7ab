//! Completion queues and shared receive queues.

use std::ffi::{CStr, c_int};
use std::os::fd::BorrowedFd;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::domain::{Domain, LOCAL, NicBuffer};
use super::handle::Handle;
use super::{status, sys};
use crate::{Error, Result};

/// Set in the id of every receive: a failed completion does not say which kind it is.
const RECEIVE: u64 = 1 << 63;

/// One piece of work that has ended.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(super) struct Completion(sys::ibv_wc);

/// What a [`Completion`] is for.
pub(super) enum Work {
    Sent { id: u64 },
    Received { slot: usize, len: usize },
}

impl Completion {
    pub fn work(&self) -> Work {
        match self.0.wr_id {
            id if id & RECEIVE == 0 => Work::Sent { id },
            id => Work::Received { slot: (id & !RECEIVE) as usize, len: self.0.byte_len as usize },
        }
    }

    pub fn queue_pair(&self) -> u32 {
        self.0.qp_num
    }

    /// Whether it failed because the peer's NIC did not answer.
    pub fn went_unanswered(&self) -> bool {
        self.0.status == sys::IBV_WC_RETRY_EXC_ERR
    }

    /// What went wrong, if anything did.
    #[inline]
    pub fn failure(&self, domain: &Domain) -> Option<String> {
        (self.0.status != sys::IBV_WC_SUCCESS).then(|| {
            // SAFETY: it returns a static string for any value.
            let text =
                unsafe { CStr::from_ptr((domain.library().ibv_wc_status_str)(self.0.status)) };
            format!("{} (vendor code {:#x})", text.to_string_lossy(), self.0.vendor_err)
        })
    }
}

pub(super) struct CompletionQueue {
    pub raw: Handle<sys::ibv_cq>,
    /// Its descriptor becomes readable when the armed queue gets a completion.
    channel: Option<Handle<sys::ibv_comp_channel>>,
    pub domain: Arc<Domain>,
}

impl CompletionQueue {
    /// With `can_sleep`, a thread can [`sleep`](Self::sleep) on it.
    pub fn new(domain: &Arc<Domain>, depth: usize, can_sleep: bool) -> Result<Self> {
        let (library, context) = (domain.library(), domain.context());
        // SAFETY: the fields are dropped in order, and `QueuePair::new` is promised that the
        // queue's users go first.
        unsafe {
            let (create, destroy) =
                (library.ibv_create_comp_channel, library.ibv_destroy_comp_channel);
            let channel = can_sleep.then(|| Handle::new(create(context), destroy)).transpose();
            let channel =
                channel.map_err(|why| domain.creation_error("a completion channel", why))?;
            let events = channel.as_ref().map_or(ptr::null_mut(), Handle::as_ptr);
            let raw = (library.ibv_create_cq)(context, depth as c_int, ptr::null_mut(), events, 0);
            let raw = Handle::new(raw, library.ibv_destroy_cq)
                .map_err(|cause| domain.creation_error("a completion queue", cause))?;
            Ok(Self { raw, channel, domain: domain.clone() })
        }
    }

    #[inline]
    pub fn poll<'a>(&self, into: &'a mut [Completion]) -> Result<&'a [Completion]> {
        // SAFETY: `Completion` is an `ibv_wc`, and `into` has room for as many as are asked for.
        let count = unsafe {
            let poll = (*self.domain.context()).ops.poll_cq.expect("every driver has poll_cq");
            poll(self.raw.as_ptr(), into.len() as c_int, into.as_mut_ptr().cast())
        };
        match usize::try_from(count) {
            Ok(count) => Ok(&into[..count]),
            Err(_) => Err(self.domain.error("poll for completions", format!("code {count}"))),
        }
    }

    /// Makes the next completion end a [`sleep`](Self::sleep). Earlier ones do not, so poll again.
    pub fn arm(&self) -> Result<()> {
        // SAFETY: the queue is alive.
        let code = unsafe {
            let ops = &(*self.domain.context()).ops;
            ops.req_notify_cq.expect("every driver has req_notify_cq")(self.raw.as_ptr(), 0)
        };
        status(code).map_err(|cause| self.domain.error("ask for a completion event", cause))
    }

    /// Sleeps until the armed queue gets a completion, one of `others` is readable, or time is up.
    pub fn sleep(&self, others: [BorrowedFd<'_>; 2], limit: Option<Duration>) -> Result<()> {
        let channel = self.channel.as_ref().expect("it was made for sleeping").as_ptr();
        // SAFETY: the channel owns the descriptor, and outlives this call.
        let events = unsafe { BorrowedFd::borrow_raw((*channel).fd) };
        let mut fds =
            [events, others[0], others[1]].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        let limit = limit.and_then(|limit| Timespec::try_from(limit).ok());
        match poll(&mut fds, limit.as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(cause) => return Err(Error::system("wait for the NIC", cause)),
        }
        if !fds[0].revents().is_empty() {
            let library = self.domain.library();
            let (mut queue, mut context) = (ptr::null_mut(), ptr::null_mut());
            // SAFETY: only this thread reads the channel, so the call finds the event and does not
            // block. An event left unacknowledged would hang `ibv_destroy_cq`.
            unsafe {
                status((library.ibv_get_cq_event)(channel, &mut queue, &mut context))
                    .map_err(|cause| self.domain.error("read a completion event", cause))?;
                (library.ibv_ack_cq_events)(queue, 1);
            }
        }
        Ok(())
    }
}

/// Equal slots that many connections receive into.
pub(super) struct ReceiveQueue {
    pub raw: Handle<sys::ibv_srq>,
    slots: NicBuffer,
    slot_bytes: usize,
    domain: Arc<Domain>,
}

impl ReceiveQueue {
    pub fn new(domain: &Arc<Domain>, count: usize, slot_bytes: usize) -> Result<Self> {
        let slots = NicBuffer::new(domain, count * slot_bytes, LOCAL)?;
        let mut attributes = sys::ibv_srq_init_attr::default();
        attributes.attr.max_wr = count as u32;
        attributes.attr.max_sge = 1;
        let (create, destroy) = (domain.library().ibv_create_srq, domain.library().ibv_destroy_srq);
        // SAFETY: the domain outlives it, and `QueuePair::new` is promised that its users go first.
        let raw = unsafe { Handle::new(create(domain.raw.as_ptr(), &mut attributes), destroy) }
            .map_err(|cause| domain.creation_error("a receive queue", cause))?;
        let queue = Self { raw, slots, slot_bytes, domain: domain.clone() };
        (0..count).try_for_each(|slot| queue.post(slot))?;
        Ok(queue)
    }

    /// Shows a message to `read`, then hands its slot back to the NIC.
    ///
    /// # Safety
    /// A completion of this queue has just named `slot`.
    pub unsafe fn consume<T>(
        &self,
        slot: usize,
        len: usize,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let message = self.slots.slice(slot * self.slot_bytes, len.min(self.slot_bytes));
        // SAFETY: the NIC leaves the slot alone until it is posted again.
        let value =
            read(unsafe { std::slice::from_raw_parts(message.addr as _, message.length as usize) });
        self.post(slot)?;
        Ok(value)
    }

    fn post(&self, slot: usize) -> Result<()> {
        let mut room = self.slots.slice(slot * self.slot_bytes, self.slot_bytes);
        let (wr_id, next) = (RECEIVE | slot as u64, ptr::null_mut());
        let mut request = sys::ibv_recv_wr { wr_id, next, sg_list: &mut room, num_sge: 1 };
        // SAFETY: the slot outlives the queue, and the request is copied.
        let code = unsafe {
            let post = (*self.domain.context()).ops.post_srq_recv.expect("it made the queue");
            post(self.raw.as_ptr(), &mut request, &mut ptr::null_mut())
        };
        status(code).map_err(|cause| self.domain.error("post a receive", cause))
    }
}
