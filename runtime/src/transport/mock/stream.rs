//! Copy engines that work as late as they can.

use std::ptr::NonNull;

use memmap2::{MmapMut, MmapRaw};
use symheap_cuda_device::link::{CopyStream, DeviceCopy};
use symheap_cuda_device::{DevicePtr, PinnedBuffer, Result};

use crate::transport::bounce::{BouncePool, LANES, SHORTEST_LANE};

pub fn bounce_pool() -> BouncePool {
    let memory = Pages(MmapMut::map_anon(LANES * SHORTEST_LANE).unwrap().into());
    let streams = (0..LANES).map(|_| Box::new(LateStream::default()) as _).collect();
    BouncePool::pinned(Box::new(memory), streams, SHORTEST_LANE)
}

struct Pages(MmapRaw);

// SAFETY: the pages are zeroed, and as many as were asked for.
unsafe impl PinnedBuffer for Pages {
    fn host(&self) -> NonNull<u8> {
        NonNull::new(self.0.as_mut_ptr()).unwrap()
    }

    fn device(&self) -> DevicePtr {
        unreachable!("no kernel runs")
    }
}

/// It does its copies when it is asked about them a second time.
#[derive(Default)]
struct LateStream {
    copies: Vec<DeviceCopy>,
    was_asked: bool,
}

impl CopyStream for LateStream {
    unsafe fn copy(&mut self, copy: DeviceCopy) -> Result<()> {
        self.copies.push(copy);
        Ok(())
    }

    fn is_idle(&mut self) -> Result<bool> {
        self.was_asked = !self.was_asked;
        if !self.was_asked {
            for DeviceCopy { to, from, len, .. } in self.copies.drain(..) {
                // SAFETY: whoever queued the copy keeps both ranges valid until now.
                unsafe { (to as *mut u8).copy_from(from as *const u8, len) };
            }
        }
        Ok(self.copies.is_empty())
    }
}
