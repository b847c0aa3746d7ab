//! Non-blocking sockets, and bytes on their way in and out of them.
//!
//! Transfers take pointers, because symmetric memory can never be a slice.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::fd::AsRawFd;
use std::time::Duration;

use rustix::io::Errno;
use rustix::net::{self, AddressFamily, SocketFlags, SocketType};
use symheap_cuda_device::process::new_descriptor;

use crate::base::opaque;
use crate::net::{forks, liveness};

/// How much is read at once, when it is not yet known where the bytes belong.
pub const SCRATCH_BYTES: usize = 64 << 10;
/// Queued bytes are sent, whatever else may follow, once there are this many.
pub const FULL: usize = 32 << 10;
/// A private payload this long goes straight between its memory and the socket.
pub const LARGE: u64 = 8 << 10;
/// Device memory goes to and from a socket in pieces of up to this size.
pub const PIECE: usize = crate::transport::bounce::SHORTEST_LANE;

/// Listens on a port that the kernel chooses, with the longest backlog that it allows.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = new(address)?;
    forks::withhold(&socket);
    net::bind(&socket, &address)?;
    net::listen(&socket, i32::MAX)?;
    Ok(socket.into())
}

/// Starts to connect. The socket is writable, or has an error, once that is over.
pub fn connect(address: SocketAddr, host_timeout: Duration) -> io::Result<TcpStream> {
    let socket = TcpStream::from(new(address)?);
    prepare(&socket, host_timeout)?;
    match net::connect(&socket, &address) {
        Ok(()) | Err(Errno::INPROGRESS | Errno::INTR) => Ok(socket),
        Err(errno) => Err(errno.into()),
    }
}

fn new(address: SocketAddr) -> io::Result<std::os::fd::OwnedFd> {
    let family = if address.is_ipv4() { AddressFamily::INET } else { AddressFamily::INET6 };
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    Ok(new_descriptor(|| net::socket_with(family, SocketType::STREAM, flags, None))?)
}

pub fn prepare(socket: &TcpStream, host_timeout: Duration) -> io::Result<()> {
    forks::withhold(socket);
    socket.set_nonblocking(true)?;
    socket.set_nodelay(true)?;
    liveness::keep_alive(socket, host_timeout)
}

/// Has the kernel acknowledge only every second short segment, until its timer next sends one.
///
/// It does so by itself only where data flows both ways. An acknowledgement costs the reader half
/// as much as a send.
pub fn delay_acks(socket: &TcpStream) {
    let _ = net::sockopt::set_tcp_quickack(socket, false);
}

fn moved(count: isize) -> io::Result<usize> {
    usize::try_from(count).or_else(|_| match io::Error::last_os_error() {
        error if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
        error => Err(error),
    })
}

/// Returns how many bytes have come, perhaps none. The stream's end is `UnexpectedEof`.
///
/// # Safety
/// `to` has `len` bytes, at least one, that may be written.
pub unsafe fn receive(socket: &TcpStream, to: *mut u8, len: usize) -> io::Result<usize> {
    // SAFETY: the caller's promise.
    match unsafe { libc::recv(socket.as_raw_fd(), to.cast(), len, 0) } {
        0 => Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the connection was closed")),
        count => moved(count),
    }
}

/// Moves bytes that were read earlier and could not yet be used to the start of `scratch`, and
/// returns their number. Usually there are none, so that a connection needs no buffer of its own.
pub fn restore(held: &mut Vec<u8>, scratch: &mut [u8]) -> usize {
    let held = std::mem::take(held);
    scratch[..held.len()].copy_from_slice(&held);
    held.len()
}

/// Bytes that wait to be sent.
#[derive(Default)]
pub struct Outgoing {
    pub bytes: Vec<u8>,
    sent: usize,
}

impl Outgoing {
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.bytes.len() >= FULL
    }

    /// # Safety
    /// `from` has `len` bytes.
    #[inline(always)]
    pub unsafe fn append(&mut self, from: *const u8, len: usize) {
        self.bytes.reserve(len);
        // SAFETY: the caller's promise, and there is room.
        unsafe {
            opaque::copy_out(self.bytes.spare_capacity_mut().as_mut_ptr().cast(), from, len);
            self.bytes.set_len(self.bytes.len() + len);
        }
    }

    /// Sends what the socket takes. Returns whether it took anything.
    pub fn send(&mut self, socket: &TcpStream) -> io::Result<bool> {
        // SAFETY: there is no payload.
        Ok(!self.is_empty()
            && unsafe { self.send_with(socket, std::ptr::null(), 0, false) }?.is_some())
    }

    /// Sends what the socket takes of these bytes and then of a payload. Returns how much of the
    /// payload that was, or `None` if it took nothing at all. If `more` is sure to follow, the
    /// payload's end waits to share a segment with that.
    ///
    /// # Safety
    /// `payload` has `len` bytes.
    pub unsafe fn send_with(
        &mut self,
        socket: &TcpStream,
        payload: *const u8,
        len: usize,
        more: bool,
    ) -> io::Result<Option<usize>> {
        let (fd, queued) = (socket.as_raw_fd(), &self.bytes[self.sent..]);
        // SAFETY: the caller's promise; a `msghdr` of zeros is empty, and the kernel only reads.
        let count = moved(unsafe {
            if len == 0 {
                libc::send(fd, queued.as_ptr().cast(), queued.len(), libc::MSG_NOSIGNAL)
            } else {
                let mut parts = [(queued.as_ptr(), queued.len()), (payload, len)]
                    .map(|(base, iov_len)| libc::iovec { iov_base: base as _, iov_len });
                let mut message: libc::msghdr = std::mem::zeroed();
                (message.msg_iov, message.msg_iovlen) = (parts.as_mut_ptr(), 2);
                libc::sendmsg(
                    fd,
                    &message,
                    libc::MSG_NOSIGNAL | if more { libc::MSG_MORE } else { 0 },
                )
            }
        })?;
        let of_payload = count.saturating_sub(queued.len());
        self.sent += count - of_payload;
        if self.sent == self.bytes.len() {
            self.bytes.clear();
            self.sent = 0;
        }
        Ok((count > 0).then_some(of_payload))
    }

    /// Takes over a buffer that another connection has finished with.
    pub fn borrow_from(&mut self, spare: &mut Vec<u8>) {
        if self.bytes.capacity() == 0 {
            self.bytes = std::mem::take(spare);
        }
    }

    /// Gives up the buffer if it is empty, so that an idle connection holds none.
    pub fn return_to(&mut self, spare: &mut Vec<u8>) {
        if self.is_empty() {
            let buffer = std::mem::take(&mut self.bytes);
            if buffer.capacity() > spare.capacity() {
                *spare = buffer;
            }
        }
    }
}
