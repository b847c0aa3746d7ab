//! Commits and registers a segment's next chunk, on every PE or on none.

use super::data_path::BEST_FIRST;
use super::device::RESERVED;
use crate::base::op::{Segment, SymmetricAddress};
use crate::collective::runtime_bytes;
use crate::job::Pe;
use crate::segment::named;
use crate::transport::{Chunk, NicAccess};
use crate::{Error, ErrorKind, Result, Settings};

/// A multiple of every page size.
const HOST_GRANULARITY: u64 = 64 << 10;
/// Segments double, so that chunks stay few, but by no more than this beyond what is needed.
const LARGEST_STEP: u64 = 1 << 30;
const SMALLEST_STEP: u64 = 256 << 10;

/// The bytes that a host heap of this capacity spans.
pub(crate) fn host_span(capacity: u64) -> u64 {
    capacity.next_multiple_of(HOST_GRANULARITY)
}

impl Settings {
    pub(crate) fn host_span(&self) -> u64 {
        host_span(self.heap_extent(self.host_size))
    }
}

impl Pe {
    /// Collective. Makes the first `needed` bytes of a segment usable from the next barrier on.
    pub(crate) fn grow(&self, segment: Segment, needed: u64) -> Result<()> {
        let space = self.space();
        let (granularity, span) = match (segment, space.device.get()) {
            (Segment::Device, Some(memory)) => {
                (memory.granularity, RESERVED + space.settings.heap_extent(memory.capacity))
            }
            (Segment::Host, _) => (HOST_GRANULARITY, space.settings.host_span()),
            (Segment::Globals, _) => (1, space.globals.len),
            _ => (HOST_GRANULARITY, runtime_bytes(space.size)),
        };
        let start = space.committed(segment);
        let least = needed.next_multiple_of(granularity);
        let roomy = (start + start.clamp(SMALLEST_STEP, LARGEST_STEP)).min(span);
        let roomy = roomy.next_multiple_of(granularity).max(least);
        let end = match self.add_chunk(segment, start, roomy - start) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && least < roomy => {
                self.add_chunk(segment, start, least - start).map(|()| least)
            }
            outcome => outcome.map(|()| roomy),
        }?;
        space.debug(format_args!(
            "memory is ready up to {}",
            named(SymmetricAddress { segment, offset: end })
        ));
        space.set_committed(segment, end).map_err(|error| space.fail(error))
    }

    fn add_chunk(&self, segment: Segment, offset: u64, len: u64) -> Result<()> {
        let space = self.space();
        let address = space.own_address(segment) + offset;
        let chunk =
            |access, orders_writes| Chunk { segment, offset, len, address, access, orders_writes };
        let Some(memory) = space.device.get().filter(|_| segment == Segment::Device) else {
            return self.register_on_host(chunk(NicAccess::Address, true));
        };
        let added = memory.commit(space, offset, len).and_then(|()| {
            let ordered = memory.device.info().orders_nic_writes;
            self.register_on_device(address, len, |access| chunk(access, ordered))
        });
        // After the job's failure a transport may hold the piece, which then goes with the rest.
        if added.is_err() && space.health.check().is_ok() {
            // SAFETY: the piece lies past the committed length, and its registration is gone.
            unsafe { memory.release(offset) };
        }
        added
    }

    fn register_on_host(&self, chunk: Chunk) -> Result<()> {
        let Some(transport) = &*self.transport else { return Ok(()) };
        let space = self.space();
        // SAFETY: the space owns the memory, and the transport and every context hold the space.
        let registered = unsafe { transport.register(chunk) };
        let key = registered.as_ref().map(|registration| registration.key.clone());
        let keys = space.control.agree(key.map_err(Error::clone))?;
        transport.publish(registered?, &keys).map_err(|error| space.fail(error))
    }

    /// The first chunk settles each PE's data path.
    fn register_on_device(
        &self,
        address: u64,
        len: u64,
        chunk: impl Fn(NicAccess) -> Chunk,
    ) -> Result<()> {
        let space = self.space();
        let Some(transport) = space.transport() else { return Ok(()) };
        // SAFETY: as for host memory.
        let registered =
            space.by_data_path(address, len, |access| unsafe { transport.register(chunk(access)) });
        let offer = registered.as_ref().map(|(made, choice)| (made.key.clone(), choice.path as u8));
        let (keys, paths): (Vec<_>, Vec<u8>) =
            space.control.agree(offer.map_err(Error::clone))?.into_iter().unzip();
        let (registration, choice) = registered?;
        space.adopt_data_paths(
            choice,
            paths.into_iter().map(|path| BEST_FIRST[path as usize]).collect(),
        );
        transport.publish(registration, &keys).map_err(|error| space.fail(error))
    }
}
