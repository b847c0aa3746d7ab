//! A PE's host segments: one memory file, which peers on its host map too.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use memmap2::{MmapOptions, MmapRaw};
use symheap_cuda_device::process::{ForkHook, Sharer, memory_file};

use crate::{Error, Result};

/// What a heap of this size starts at a multiple of, on every PE: up to the largest huge page.
pub(crate) fn alignment(heap_bytes: u64) -> u64 {
    heap_bytes.next_power_of_two().clamp(2 << 20, 1 << 30)
}

/// A whole memory file, mapped.
pub(super) struct SharedMap {
    // First, so that no fork reads the pages once they are gone.
    _at_fork: ForkHook,
    pub pages: MmapRaw,
}

impl SharedMap {
    /// `own` is the file again, if the memory is this PE's.
    pub fn new(file: BorrowedFd<'_>, own: Option<OwnedFd>) -> Result<Self> {
        let pages = MmapOptions::new().map_raw(&file).map_err(|cause| {
            let doing = "map symmetric memory (is SHMEM_SYMMETRIC_SIZE within `ulimit -v`?)";
            Error::system(doing, cause)
        })?;
        // A core dump would read, and so allocate, every untouched page of every PE's heap.
        let _ = pages.advise(memmap2::Advice::DontDump);
        let start = pages.as_mut_ptr().expose_provenance();
        let sharer = if own.is_some() { Sharer::Own } else { Sharer::Peer };
        // SAFETY: the hook is dropped before the pages.
        let _at_fork = unsafe { ForkHook::copy(start..start + pages.len(), sharer, own) };
        Ok(Self { _at_fork, pages })
    }
}

pub(crate) struct HostMemory {
    map: SharedMap,
    /// Where the heap starts in the file: chosen to align it in its owner's address space.
    pub heap_start: u64,
}

impl HostMemory {
    /// The runtime's segment starts the file.
    pub fn create(runtime_bytes: u64, heap_bytes: u64) -> Result<(Self, OwnedFd)> {
        let len = runtime_bytes + alignment(heap_bytes) + heap_bytes;
        let cannot = |cause: std::io::Error| match cause.kind() {
            std::io::ErrorKind::FileTooLarge => {
                let kib = len.div_ceil(1 << 10);
                let file = format!("a memory file of {kib} KiB for this SHMEM_SYMMETRIC_SIZE");
                Error::system(format_args!("create the host heap, {file}"), cause)
            }
            _ => Error::system("create the host heap", cause),
        };
        let file = memory_file("symheap", len).map_err(cannot)?;
        let map = SharedMap::new(file.as_fd(), Some(file.try_clone().map_err(cannot)?))?;
        let address = map.pages.as_ptr().addr() as u64;
        let heap_start =
            (address + runtime_bytes).next_multiple_of(alignment(heap_bytes)) - address;
        Ok((Self { map, heap_start }, file))
    }

    /// Maps a peer's.
    pub fn map(file: BorrowedFd<'_>, heap_start: u64) -> Result<Self> {
        Ok(Self { map: SharedMap::new(file, None)?, heap_start })
    }

    pub fn runtime_base(&self) -> u64 {
        self.map.pages.as_mut_ptr().expose_provenance() as u64
    }

    /// The addresses of the whole file.
    pub fn span(&self) -> std::ops::Range<u64> {
        self.runtime_base()..self.runtime_base() + self.map.pages.len() as u64
    }

    pub fn heap_base(&self) -> u64 {
        self.runtime_base() + self.heap_start
    }
}
