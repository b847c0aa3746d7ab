//! Device addresses and the kinds of memory that a device hands out.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::ptr::NonNull;

use crate::{Error, Result};

/// An address that kernels and copy engines can use, and host code cannot dereference.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct DevicePtr(pub u64);

impl std::ops::Add<u64> for DevicePtr {
    type Output = Self;

    fn add(self, bytes: u64) -> Self {
        Self(self.0 + bytes)
    }
}

/// Names exported device memory. The runtime carries both parts to a peer, and only the device
/// interprets them.
#[derive(Debug)]
pub struct MemoryHandle {
    /// The part that can travel to any host, such as a fabric handle.
    pub bytes: Vec<u8>,
    /// The part that can travel only within a host.
    pub descriptor: Option<OwnedFd>,
}

impl MemoryHandle {
    /// The descriptor, for a device that shares memory by no other means.
    pub fn require_descriptor(&self) -> Result<BorrowedFd<'_>> {
        let missing = || Error::Invalid("a peer's device memory came with no descriptor".into());
        self.descriptor.as_ref().map(AsFd::as_fd).ok_or_else(missing)
    }
}

impl From<OwnedFd> for MemoryHandle {
    fn from(descriptor: OwnedFd) -> Self {
        Self { bytes: Vec::new(), descriptor: Some(descriptor) }
    }
}

/// Reserved device addresses, backed piece by piece. Dropping it gives back every piece.
///
/// Offsets and lengths are multiples of [`DeviceInfo::granularity`](crate::DeviceInfo).
pub trait AddressRange: Send + Sync {
    /// The first address, aligned to the granularity.
    fn base(&self) -> DevicePtr;

    /// Backs a piece with new memory of unspecified content. The handle lets another PE
    /// [`import`](Self::import) it.
    fn commit(&self, offset: u64, len: u64) -> Result<MemoryHandle>;

    /// Backs a piece with memory that another PE committed, in this process or another.
    fn import(&self, offset: u64, len: u64, memory: &MemoryHandle) -> Result<()>;

    /// Gives back the piece that starts at `offset`, if there is one.
    ///
    /// # Safety
    /// Nothing uses the piece any more.
    unsafe fn release(&self, offset: u64);
}

/// Device memory private to this process, of unspecified content, aligned to 256 bytes.
pub trait DeviceBuffer: Send + Sync {
    /// Its first address.
    fn ptr(&self) -> DevicePtr;
}

/// Page-aligned, zeroed host memory that kernels and copy engines reach too.
///
/// # Safety
/// It has as many bytes as were asked for, at addresses that never change.
pub unsafe trait PinnedBuffer: Send + Sync {
    /// Its address for host code.
    fn host(&self) -> NonNull<u8>;

    /// Its address for kernels.
    fn device(&self) -> DevicePtr;
}

/// Keeps the application's host memory within the copy engines' reach, until it is dropped.
pub type Pinning = Box<dyn Send + Sync>;
