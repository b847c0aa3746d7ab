//! The symmetric heaps: collective allocation, and growth by chunks.

mod allocator;
pub(crate) mod data_path;
pub(crate) mod device;
pub(crate) mod globals;
pub(crate) mod growth;
pub(crate) mod host;

use crate::collective::{Purpose, Tag};
use crate::op::{Local, Place, Segment};
use crate::pe::{Collective, Pe};
use crate::settings::size;
use crate::{Error, ErrorKind, Result};
use allocator::{Allocator, Block};

/// Which symmetric heap.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Memory {
    /// The host's memory.
    Host,
    /// The memory of the PE's device. The first allocation opens it.
    Device,
}

impl Memory {
    pub(crate) fn segment(self) -> Segment {
        match self {
            Self::Host => Segment::Host,
            Self::Device => Segment::Device,
        }
    }
}

/// One heap's books.
pub(crate) struct Heap {
    allocator: Allocator,
    capacity: u64,
    /// Bytes from here on are still zero.
    pristine_from: u64,
}

impl Heap {
    /// Blocks never share a cache line.
    pub fn host(capacity: u64) -> Self {
        Self { allocator: Allocator::new(0..capacity, 64), capacity, pristine_from: 0 }
    }

    /// Blocks are aligned as `cudaMalloc`'s are.
    pub fn device(capacity: u64) -> Self {
        let range = device::RESERVED..device::RESERVED + capacity;
        Self { allocator: Allocator::new(range, 256), capacity, pristine_from: u64::MAX }
    }

    /// Forgets a block. Nothing reuses it before the barrier of the next allocation.
    pub fn free(&mut self, offset: u64) {
        self.allocator.free(offset);
    }

    fn full(&self, segment: Segment, len: u64) -> Error {
        let (name, setting) = match segment {
            Segment::Device => ("device", "SYMHEAP_DEVICE_SIZE"),
            _ => ("host", "SHMEM_SYMMETRIC_SIZE"),
        };
        let (capacity, largest) = (size::format(self.capacity), self.allocator.largest_gap());
        let message = format!(
            "the {name} heap of {capacity} has no room for {len} bytes: its largest free block has \
             {largest} ({setting} sets its size)"
        );
        Error::new(ErrorKind::OutOfMemory, message)
    }
}

impl Pe {
    /// Collective. `align` is a power of two, up to the heap's limit.
    pub(crate) fn allocate(
        &self,
        memory: Memory,
        len: u64,
        align: u64,
        zeroed: bool,
    ) -> Result<Place> {
        let limit = match memory {
            Memory::Host => host::alignment(growth::host_span(self.space().settings.host_size)),
            Memory::Device => device::MAX_ALIGN,
        };
        if !align.is_power_of_two() {
            let message = format!("alignment {align} is not a power of two");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        if align > limit {
            let message =
                format!("this heap has no block of alignment {align}: its largest is {limit}");
            return Err(Error::new(ErrorKind::OutOfMemory, message));
        }
        let mut collective = self.collective.lock();
        if memory == Memory::Device {
            self.attach_device(&mut collective)?;
        }
        let segment = memory.segment();
        let found = self.heap(segment, |heap| heap.allocator.find(len, align));
        let (block, grown) =
            self.make_room(&mut collective, Purpose::Allocate, segment, len, found)?;
        self.heap(segment, |heap| heap.allocator.take(block));
        let place = Place { segment, offset: block.offset };
        self.first_use(place, if zeroed { len } else { 0 }, block)?;
        if zeroed || grown {
            self.synchronize(&mut collective, Tag::plain(Purpose::Allocate))?;
        }
        Ok(place)
    }

    /// Collective. Keeps the alignment and the content; after an error, the old block too. Bytes
    /// from `zero_from` on are zeroed.
    pub(crate) fn reallocate(&self, old: Place, len: u64, zero_from: u64) -> Result<Place> {
        let mut collective = self.collective.lock();
        let segment = old.segment;
        let old_block = self.block_at(old)?;
        let found = self.heap(segment, |heap| heap.allocator.find_resized(old_block, len));
        let (block, _) =
            self.make_room(&mut collective, Purpose::Reallocate, segment, len, found)?;
        let new = Place { segment, offset: block.offset };
        if new != old {
            let context = self.teams.engine.context();
            // SAFETY: the source is symmetric, and lies in a committed block.
            unsafe {
                context.put(
                    new,
                    Local::Symmetric(old),
                    old_block.len.min(zero_from),
                    self.rank(),
                    true,
                )
            }?;
            context.quiet()?;
        }
        self.heap(segment, |heap| {
            heap.free(old.offset);
            heap.allocator.take(block);
        });
        let kept = zero_from.min(len);
        self.first_use(new + kept, len - kept, block)?;
        self.synchronize(&mut collective, Tag::plain(Purpose::Reallocate))?;
        Ok(new)
    }

    /// Collective. Frees a block once no PE uses it.
    pub(crate) fn deallocate(&self, place: Place) -> Result<()> {
        let mut collective = self.collective.lock();
        self.block_at(place)?;
        self.heap(place.segment, |heap| heap.free(place.offset));
        self.synchronize(
            &mut collective,
            Tag::about(Purpose::Free, place.segment, 0, Some(place.offset)),
        )
    }

    fn block_at(&self, place: Place) -> Result<Block> {
        let in_heap = matches!(place.segment, Segment::Host | Segment::Device);
        let block = || self.heap(place.segment, |heap| heap.allocator.block_at(place.offset));
        in_heap.then(block).flatten().ok_or_else(|| {
            let message = format!(
                "no allocation starts at {}; was it freed already?",
                crate::space::named(place)
            );
            Error::new(ErrorKind::InvalidArgument, message)
        })
    }

    /// Checks that every PE found the same block, and commits it. Also tells whether that took
    /// growth, in which case a barrier must come before the block's use.
    fn make_room(
        &self,
        collective: &mut Collective,
        purpose: Purpose,
        segment: Segment,
        len: u64,
        found: Option<Block>,
    ) -> Result<(Block, bool)> {
        self.synchronize(
            collective,
            Tag::about(purpose, segment, len, found.map(|block| block.offset)),
        )?;
        let block = found.ok_or_else(|| self.heap(segment, |heap| heap.full(segment, len)))?;
        let grown = block.end() > self.space().committed(segment);
        if grown {
            self.grow(segment, block.end())?;
        }
        Ok((block, grown))
    }

    /// Zeroes `len` bytes of a new block, leaving untouched pages untouched.
    fn first_use(&self, from: Place, len: u64, block: Block) -> Result<()> {
        let pristine_from = self.heap(from.segment, |heap| {
            let before = heap.pristine_from;
            heap.pristine_from = before.max(block.end());
            before
        });
        self.zero(from, len.min(pristine_from.saturating_sub(from.offset)))
    }

    pub(crate) fn zero(&self, from: Place, len: u64) -> Result<()> {
        const PIECE: u64 = 256 << 10;
        let context = self.teams.engine.context();
        let mut zeros = vec![0; len.min(PIECE) as usize];
        for done in (0..len).step_by(PIECE as usize) {
            let source = Local::Private(zeros.as_mut_ptr());
            // SAFETY: `zeros` is long enough, and the put is blocking.
            unsafe { context.put(from + done, source, PIECE.min(len - done), self.rank(), true) }?;
        }
        context.quiet()
    }
}
