//! Counts the bytes that take each path, off the mapped fast path.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::DataPath;
use crate::base::op::Segment;

/// Bytes that a PE has moved, from [`Pe::counters`](crate::Pe::counters).
///
/// Each put or get that the PE or its proxy starts adds to one of the first five; one with device
/// memory at both ends, to the worse of their paths. Loads and stores of mapped memory add to none.
///
/// ```
/// # let pe = symheap::Pe::init()?;
/// let array = pe.alloc::<u8>(symheap::Memory::Host, 100)?;
/// let before = pe.counters();
/// array.put(&[1; 100], (pe.rank() + 1) % pe.size())?;
/// println!("{} bytes went over the network", pe.counters().since(before).host);
/// # Ok::<(), symheap::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Over the network, with host memory at both ends.
    pub host: u64,
    /// Over the network, by [`DataPath::DmaBuf`].
    pub dma_buf: u64,
    /// Over the network, by [`DataPath::PeerMemory`].
    pub peer_memory: u64,
    /// Over the network, by [`DataPath::Staged`].
    pub staged: u64,
    /// Within this host, by the device's copies.
    pub copy_engine: u64,
    /// Copied by this PE's CPU into or out of the library's buffers, for its own transfers and its
    /// peers'. Transfers of up to 8 bytes, and what the kernel copies for a socket, are left out.
    pub copied_by_cpu: u64,
}

impl Counters {
    /// What has been added since `earlier` was read.
    pub fn since(self, earlier: Self) -> Self {
        let (now, earlier) = (self.to_array(), earlier.to_array());
        Self::from_array(std::array::from_fn(|index| now[index].saturating_sub(earlier[index])))
    }

    fn to_array(self) -> [u64; KINDS] {
        let Self { host, dma_buf, peer_memory, staged, copy_engine, copied_by_cpu } = self;
        [host, dma_buf, peer_memory, staged, copy_engine, copied_by_cpu]
    }

    fn from_array(counts: [u64; KINDS]) -> Self {
        let [host, dma_buf, peer_memory, staged, copy_engine, copied_by_cpu] = counts;
        Self { host, dma_buf, peer_memory, staged, copy_engine, copied_by_cpu }
    }
}

/// In the order of the fields of [`Counters`].
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Host,
    DmaBuf,
    PeerMemory,
    Staged,
    CopyEngine,
    CopiedByCpu,
}

const KINDS: usize = Kind::CopiedByCpu as usize + 1;
const SHARDS: usize = 8;

impl From<Option<DataPath>> for Kind {
    fn from(path: Option<DataPath>) -> Self {
        match path {
            None => Self::Host,
            Some(DataPath::DmaBuf) => Self::DmaBuf,
            Some(DataPath::PeerMemory) => Self::PeerMemory,
            Some(DataPath::Staged) => Self::Staged,
        }
    }
}

/// Whether copies for a transfer of `len` bytes, to or from a peer's `segment`, are counted.
#[inline(always)]
pub(crate) fn copies_count(segment: Segment, len: u64) -> bool {
    len > 8 && segment != Segment::Runtime
}

#[derive(Default)]
#[repr(align(128))]
struct Shard([AtomicU64; KINDS]);

/// Threads seldom share a cache line of it. It guards no data, so accesses are relaxed.
#[derive(Default)]
pub(crate) struct Tally(Box<[Shard; SHARDS]>);

impl Tally {
    #[inline]
    pub fn add(&self, kind: Kind, bytes: u64) {
        thread_local!(static ANCHOR: u8 = const { 0 });
        let thread = ANCHOR.with(|anchor| std::ptr::from_ref(anchor).addr()) as u64;
        let shard = thread.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHARDS.ilog2());
        self.0[shard as usize].0[kind as usize].fetch_add(bytes, Relaxed);
    }

    pub fn sum(&self) -> Counters {
        Counters::from_array(std::array::from_fn(|kind| {
            self.0.iter().map(|shard| shard.0[kind].load(Relaxed)).sum()
        }))
    }
}
