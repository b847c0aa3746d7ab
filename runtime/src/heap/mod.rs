//! The symmetric heaps: collective allocation, and growth by chunks.

mod allocator;
pub(crate) mod data_path;
pub(crate) mod device;
mod gaps;
pub(crate) mod globals;
pub(crate) mod growth;
mod holds;
pub(crate) mod host;
mod red_zones;
mod reuse;

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::Location;

use crate::base::op::{Local, Segment, SymmetricAddress};
use crate::base::settings::size;
use crate::collective::{Purpose, Tag};
use crate::context::observer::Event;
use crate::job::{Collective, Pe};
use crate::{Error, ErrorKind, Result, Settings};
use allocator::{Allocator, Block};
use holds::Holds;
use red_zones::RedZoneAllocator;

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
    /// In a checked job this places the blocks, and `allocator` only decides whether they fit.
    red_zones: Option<RedZoneAllocator>,
    capacity: u64,
    /// Bytes from here on are still zero.
    pristine_from: u64,
    holds: Holds,
    /// Freed ranges that some PE was found to hold, in the same order on every PE.
    withheld: VecDeque<Range<u64>>,
    /// Whether bytes have been freed since the other contexts were last completed.
    has_freed: bool,
}

/// Where a block lies, and where [`Heap::allocator`] has it: the same unless the job is checked.
#[derive(Clone, Copy)]
struct Placed {
    block: Block,
    twin: Block,
}

impl Heap {
    /// Blocks never share a cache line.
    pub fn host(settings: &Settings) -> Self {
        Self::new(settings, 0, settings.host_size, 64)
    }

    /// Blocks are aligned as `cudaMalloc`'s are.
    pub fn device(settings: &Settings, capacity: u64) -> Self {
        Self { pristine_from: u64::MAX, ..Self::new(settings, device::RESERVED, capacity, 256) }
    }

    fn new(settings: &Settings, start: u64, capacity: u64, quantum: u64) -> Self {
        let red_zones = || {
            RedZoneAllocator::new(start..start + settings.heap_extent(capacity), quantum, capacity)
        };
        Self {
            allocator: Allocator::new(start..start + capacity, quantum),
            red_zones: settings.check.then(red_zones),
            capacity,
            pristine_from: 0,
            holds: Holds::default(),
            withheld: VecDeque::new(),
            has_freed: false,
        }
    }

    /// The allocator whose offsets the program sees.
    fn layout(&mut self) -> &mut Allocator {
        self.red_zones.as_mut().map_or(&mut self.allocator, |red_zones| &mut red_zones.layout)
    }

    fn block_at(&self, offset: u64) -> Option<Placed> {
        let (block, twin) = match &self.red_zones {
            Some(red_zones) => red_zones.block_at(offset)?,
            None => self.allocator.block_at(offset).map(|block| (block, block))?,
        };
        Some(Placed { block, twin })
    }

    /// Where a new block would go, or `old` with a new length. Memory may be `short`.
    fn find(&mut self, old: Option<Placed>, len: u64, align: u64, short: bool) -> Option<Placed> {
        let twin = match old {
            Some(old) => self.allocator.find_resized(old.twin, len),
            None => self.allocator.find(len, align),
        }?;
        let block = match &mut self.red_zones {
            Some(red_zones) => red_zones.find(old.map(|old| old.block), twin, short)?,
            None => twin,
        };
        Some(Placed { block, twin })
    }

    fn take(&mut self, Placed { block, twin }: Placed) {
        self.allocator.take(twin);
        self.red_zones.iter_mut().for_each(|red_zones| red_zones.take(block, twin));
    }

    /// Forgets a block. Nothing reuses it before a later allocation's [`Pe::claim`].
    fn free(&mut self, offset: u64) {
        self.has_freed = true;
        let twin = match &mut self.red_zones {
            Some(red_zones) => red_zones.free(offset).map(|twin| twin.offset),
            None => Some(offset),
        };
        twin.into_iter().for_each(|offset| self.allocator.free(offset));
    }

    fn full(&mut self, segment: Segment, len: u64) -> Error {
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
    #[track_caller]
    pub(crate) fn allocate(
        &self,
        memory: Memory,
        len: u64,
        align: u64,
        zeroed: bool,
    ) -> Result<SymmetricAddress> {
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
        let (placed, grown) = self.make_room(&mut collective, segment, None, len, align)?;
        self.heap(segment, |heap| heap.take(placed));
        let block = placed.block;
        let place = SymmetricAddress { segment, offset: block.offset };
        let caller = ("Pe::alloc", Some(Location::caller()));
        self.space().inform(Event::Allocated { at: place, len, room: block.len, caller });
        self.first_use(place, if zeroed { len } else { 0 }, block)?;
        if zeroed || grown {
            self.synchronize(&mut collective, Tag::plain(Purpose::Allocate))?;
        }
        Ok(place)
    }

    /// Collective. Keeps the alignment and the content; after an error, the old block too. Bytes
    /// from `zero_from` on are zeroed.
    #[track_caller]
    pub(crate) fn reallocate(
        &self,
        old: SymmetricAddress,
        len: u64,
        zero_from: u64,
    ) -> Result<SymmetricAddress> {
        let mut collective = self.collective.lock();
        let segment = old.segment;
        let was = self.block_at(old)?;
        let (placed, _) = self.make_room(&mut collective, segment, Some(was), len, 1)?;
        let (block, kept) = (placed.block, zero_from.min(len));
        let new = SymmetricAddress { segment, offset: block.offset };
        if new != old {
            let tag = Tag::plain(Purpose::Reallocate);
            self.await_unused(&mut collective, tag, segment, was.block.range())?;
            let context = self.teams.engine.context();
            // SAFETY: the source is symmetric, and lies in a committed block.
            unsafe {
                context.put(new, Local::Symmetric(old), was.block.len.min(kept), self.rank(), true)
            }?;
            context.quiet()?;
        }
        self.heap(segment, |heap| {
            heap.free(old.offset);
            heap.take(placed);
            if new == old {
                heap.holds.split(block.offset, block.end());
            }
        });
        let caller = ("Array::resize", Some(Location::caller()));
        let freed = self.space().notify(Event::Freed(old, caller));
        self.space().inform(Event::Allocated { at: new, len, room: block.len, caller });
        self.first_use(new + kept, len - kept, block)?;
        self.synchronize(&mut collective, Tag::plain(Purpose::Reallocate))?;
        // The old block is gone, so the call cannot be refused.
        freed.map(|()| new).map_err(|finding| self.space().fail(finding))
    }

    /// Collective. Frees a block after a barrier.
    #[track_caller]
    pub(crate) fn deallocate(&self, place: SymmetricAddress) -> Result<()> {
        let mut collective = self.collective.lock();
        self.block_at(place)?;
        self.heap(place.segment, |heap| heap.free(place.offset));
        self.synchronize(
            &mut collective,
            Tag::about(Purpose::Free, place.segment, 0, Some(place.offset)),
        )?;
        self.space().notify(Event::Freed(place, ("Array::free", Some(Location::caller()))))
    }

    /// Frees a block without waiting for peers, or for operations.
    pub(crate) fn drop_block(&self, place: SymmetricAddress) {
        // The checker hears before another thread can be given the place, unless queued work still
        // has a right to it.
        let is_unused =
            || matches!(self.first_in_use(place.segment, place.offset..place.offset + 1), Ok(None));
        if self.space().settings.check && is_unused() {
            self.space().inform(Event::Freed(place, ("dropping it", None)));
        }
        self.heap(place.segment, |heap| heap.free(place.offset));
    }

    fn block_at(&self, place: SymmetricAddress) -> Result<Placed> {
        let in_heap = matches!(place.segment, Segment::Host | Segment::Device);
        let block = || self.heap(place.segment, |heap| heap.block_at(place.offset));
        in_heap.then(block).flatten().ok_or_else(|| {
            let space = self.space();
            let message = format!(
                "no allocation starts at {}; was it freed already?",
                crate::segment::named(place)
            );
            let finding = space.notify(Event::BadFree(place)).err();
            finding.unwrap_or_else(|| Error::new(ErrorKind::InvalidArgument, message))
        })
    }

    /// Finds and commits a new block, or `old` with a new length. Also tells whether that took
    /// growth, in which case a barrier must come before the block's use.
    fn make_room(
        &self,
        collective: &mut Collective,
        segment: Segment,
        old: Option<Placed>,
        len: u64,
        align: u64,
    ) -> Result<(Placed, bool)> {
        let purpose = if old.is_some() { Purpose::Reallocate } else { Purpose::Allocate };
        let tag = Tag::about(purpose, segment, len, None);
        self.reclaim(collective, tag, segment)?;
        let is_full = |error: &Error| error.kind() == ErrorKind::OutOfMemory;
        let could_fit = len <= self.heap(segment, |heap| heap.capacity);
        loop {
            let mut attempt = |short| {
                let find = |heap: &mut Heap| heap.find(old, len, align, short);
                self.commit(collective, purpose, segment, len, old, find)
            };
            let outcome = match attempt(false) {
                // Red zones and quarantine take memory that the machine may not have.
                Err(error) if is_full(&error) && self.space().settings.check => attempt(true),
                outcome => outcome,
            };
            match outcome {
                Err(error) if is_full(&error) && could_fit => {
                    self.await_reclaim(collective, tag, segment, error)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Finds a block that no PE can touch, checks that every PE found the same, and grows the heap to
    /// hold it.
    fn commit(
        &self,
        collective: &mut Collective,
        purpose: Purpose,
        segment: Segment,
        len: u64,
        old: Option<Placed>,
        find: impl Fn(&mut Heap) -> Option<Placed>,
    ) -> Result<(Placed, bool)> {
        let found = loop {
            let found = self.heap(segment, &find);
            let block = found.map(|it| it.block);
            let gained = match (block, old.map(|it| it.block)) {
                (Some(new), Some(old)) if new.offset == old.offset => old.end()..new.end(),
                (new, _) => new.map_or(0..0, |new| new.range()),
            };
            let tag = Tag::about(purpose, segment, len, block.map(|it| it.offset));
            if self.claim(collective, tag, segment, gained)? {
                break found;
            }
        };
        let placed = found.ok_or_else(|| self.heap(segment, |heap| heap.full(segment, len)))?;
        let block = placed.block;
        let grown = block.end() > self.space().committed(segment);
        if grown {
            self.grow(segment, block.end())?;
        }
        Ok((placed, grown))
    }

    /// Zeroes `len` bytes of a new block, leaving untouched pages untouched.
    fn first_use(&self, from: SymmetricAddress, len: u64, block: Block) -> Result<()> {
        let pristine_from = self.heap(from.segment, |heap| {
            let before = heap.pristine_from;
            heap.pristine_from = before.max(block.end());
            before
        });
        self.zero(from, len.min(pristine_from.saturating_sub(from.offset)))
    }

    pub(crate) fn zero(&self, from: SymmetricAddress, len: u64) -> Result<()> {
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
