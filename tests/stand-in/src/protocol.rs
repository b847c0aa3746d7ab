//! What the driver library and the GPU process say to each other.
//!
//! Each request has a socket of its own, handed over on the GPU process's standard input, so that
//! a kernel that runs for long holds up nothing else.
#![allow(missing_docs)]

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::mm::{self, MapFlags, ProtFlags};
use rustix::net::{self, RecvAncillaryMessage, SendAncillaryMessage};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub const ARENA_LEN: u64 = 16 << 40;

/// Whose memory a mapping is, as one GPU sees it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Owner {
    Own,
    Peer,
    PeerWithoutAtomics,
    Host,
}

/// The GPUs whose kernels may touch a mapping.
pub type Access = Vec<(i32, Owner)>;

#[derive(Clone, Serialize, Deserialize)]
pub struct KernelInfo {
    pub parameter_sizes: Vec<usize>,
    pub static_shared_bytes: u32,
    pub local_bytes: u32,
    pub max_threads: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub gpu: i32,
    pub high_priority: bool,
    pub module: u64,
    pub kernel: String,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: u32,
    pub cooperative: bool,
    pub arguments: Vec<Vec<u8>>,
}

/// Each is answered with a [`Reply`], which holds nothing unless it says so here.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Maps the descriptor that came with the request, or unmaps if none did.
    Map {
        address: u64,
        len: usize,
        access: Access,
    },
    /// Answered with the module's number.
    Load {
        gpu: i32,
        ptx: String,
    },
    Unload {
        module: u64,
    },
    /// Answered with a [`KernelInfo`].
    Kernel {
        module: u64,
        name: String,
    },
    /// Answered with the variable's addresses.
    Variable {
        module: u64,
        name: String,
    },
    /// Answered with bytes of a variable.
    Read {
        address: u64,
        len: usize,
    },
    /// Changes bytes of a variable.
    Write {
        address: u64,
        bytes: Vec<u8>,
    },
    /// Answered when the kernel has ended.
    Launch(Launch),
    /// Answered once a multiprocessor has been free.
    AwaitMultiprocessor {
        gpu: i32,
        high_priority: bool,
    },
}

/// A failure has CUDA's code for it, were it to end a stream's work, and its message.
pub type Reply<T> = Result<T, (u32, String)>;

pub fn write(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    socket.write_all(&serde_json::to_vec(message)?)?;
    socket.shutdown(Shutdown::Write)
}

pub fn read<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<T> {
    let mut bytes = Vec::new();
    socket.read_to_end(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}

pub fn send_descriptors(socket: BorrowedFd<'_>, descriptors: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = net::SendAncillaryBuffer::new(&mut space);
    assert!(control.push(SendAncillaryMessage::ScmRights(descriptors)));
    net::sendmsg(socket, &[IoSlice::new(&[0])], &mut control, net::SendFlags::NOSIGNAL)?;
    Ok(())
}

/// Empty once the other end has closed.
pub fn receive_descriptors(socket: BorrowedFd<'_>) -> Vec<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut control = net::RecvAncillaryBuffer::new(&mut space);
    let flags = net::RecvFlags::CMSG_CLOEXEC;
    let _closed = rustix::io::retry_on_intr(|| {
        net::recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)
    });
    match control.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    }
}

pub fn reserve_arena(start: u64) {
    let flags = MapFlags::PRIVATE | MapFlags::NORESERVE | MapFlags::FIXED_NOREPLACE;
    // SAFETY: replaces nothing.
    unsafe { mm::mmap_anonymous(start as _, ARENA_LEN as usize, ProtFlags::empty(), flags) }
        .expect("the arena's addresses are free");
}

/// Makes a range show `memory`, or fault if there is none.
///
/// # Safety
/// The range is in the arena, and no reference points into it.
pub unsafe fn map_in_arena(address: u64, len: usize, memory: Option<BorrowedFd<'_>>) {
    let (at, writable) = (address as _, ProtFlags::READ | ProtFlags::WRITE);
    let hole = MapFlags::FIXED | MapFlags::PRIVATE | MapFlags::NORESERVE;
    // SAFETY: by this function's contract.
    unsafe {
        match memory {
            Some(file) => mm::mmap(at, len, writable, MapFlags::FIXED | MapFlags::SHARED, file, 0),
            None => mm::mmap_anonymous(at, len, ProtFlags::empty(), hole),
        }
    }
    .expect("mmap");
}
