//! Whole messages, each with at most one descriptor, over a Unix socket pair.

use std::io::{IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use symheap_cuda_device::process::{new_descriptor, reserve_standard_descriptors};

use crate::{Error, Result};

pub(super) const LONGEST_MESSAGE: usize = 16 << 10;
/// Reasons are cut to this many bytes, so that they fit a message.
pub(crate) const LONGEST_REASON: usize = 4 << 10;

/// What ended a job early.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    /// The PE that caused it.
    pub pe: usize,
    /// Words that continue "PE 3 …".
    pub what: String,
    /// The status that every PE is to exit with, if the PE ended the job on purpose.
    pub exit_status: Option<i32>,
    /// Whether a wait of the PE ran out of time. Its process may never notice.
    pub timed_out: bool,
    /// Whether the launcher is at fault. The PE may have ended without hearing why.
    pub by_launcher: bool,
}

impl Failure {
    pub(crate) fn new(pe: usize, what: impl Into<String>) -> Self {
        Self { pe, what: what.into(), exit_status: None, timed_out: false, by_launcher: false }
    }

    /// The launcher could not serve `pe`.
    pub(super) fn of_launcher(pe: usize, cause: &Error) -> Self {
        Self { by_launcher: true, ..Self::new(pe, format!("was failed by its launcher: {cause}")) }
    }
}

/// What PEs and brokers send each other. A broker passes it on unchanged.
#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
    /// A PE's part of the next exchange, for all PEs.
    Part { from: usize, bytes: Vec<u8> },
    /// For the message handler of one PE.
    Direct { from: usize, to: usize, bytes: Vec<u8> },
    /// The job has failed.
    Failed(Failure),
    /// From a PE: its socket is about to close, and that is no failure. From a broker: all its PEs
    /// have left, and the root answers by closing the connection.
    Leave,
    /// A note for the root broker's [extension](super::broker::Extension).
    Up { from: usize, note: Vec<u8> },
    /// A note from a broker's extension to one PE, or to all.
    Down { to: Option<usize>, note: Vec<u8> },
}

pub(crate) fn pair() -> Result<(OwnedFd, OwnedFd)> {
    net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)
        .map_err(|errno| Error::system("open a control socket", errno))
}

pub(crate) fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("plain data always encodes")
}

pub(crate) fn send(
    socket: BorrowedFd<'_>,
    bytes: &[u8],
    fd: Option<BorrowedFd<'_>>,
    flags: SendFlags,
) -> Result<(), Errno> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    if fd.is_some() {
        ancillary.push(SendAncillaryMessage::ScmRights(fd.as_slice()));
    }
    let flags = flags | SendFlags::NOSIGNAL;
    retry_on_intr(|| net::sendmsg(socket, &[IoSlice::new(bytes)], &mut ancillary, flags)).map(drop)
}

/// The next message, or `None` once the other end has closed.
pub(crate) fn receive<T: DeserializeOwned>(
    socket: BorrowedFd<'_>,
) -> Result<Option<(T, Option<OwnedFd>)>, Errno> {
    let mut bytes = [0; LONGEST_MESSAGE];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let mut read = |ancillary: &mut RecvAncillaryBuffer<'_>, flags| loop {
        match net::recvmsg(socket, &mut [IoSliceMut::new(&mut bytes)], ancillary, flags) {
            // A reset is reported once, ahead of what the other end sent before it closed.
            Err(Errno::INTR | Errno::CONNRESET) => {}
            result => break result,
        }
    };
    // The program may close a standard descriptor during the wait, so the wait takes none.
    let next = read(&mut RecvAncillaryBuffer::default(), RecvFlags::PEEK)?;
    if next.flags.contains(ReturnFlags::CTRUNC) {
        reserve_standard_descriptors();
    }
    let received = read(&mut ancillary, RecvFlags::CMSG_CLOEXEC)?;
    let fd = ancillary.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut fds) => fds.next(),
        _ => None,
    });
    let fd = fd.map(|fd| new_descriptor(|| Ok::<_, Errno>(fd))).transpose()?;
    if received.bytes == 0 {
        Ok(None)
    } else if received.flags.contains(ReturnFlags::CTRUNC) {
        Err(Errno::MFILE)
    } else {
        let message = postcard::from_bytes(&bytes[..received.bytes]).map_err(|_| Errno::PROTO)?;
        Ok(Some((message, fd)))
    }
}
