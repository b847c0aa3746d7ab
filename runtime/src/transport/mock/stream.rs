//! Copy engines that work as late as they can.

use std::ptr::NonNull;
use std::sync::Arc;

use memmap2::{MmapMut, MmapRaw};
use parking_lot::Mutex;
use symheap_cuda_device::{DevicePtr, Kernel, LaunchConfig, PinnedBuffer, Result, Stream};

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

/// Where to, where from, and how many bytes.
type Transfer = (u64, u64, usize);

/// Its copies, and whether it has been asked about them. It does them when asked again.
#[derive(Default)]
struct LateStream(Mutex<(Vec<Transfer>, bool)>);

impl Stream for LateStream {
    unsafe fn copy_to_device(&self, to: DevicePtr, from: *const u8, len: usize) -> Result<()> {
        self.0.lock().0.push((to.0, from as u64, len));
        Ok(())
    }

    unsafe fn copy_to_host(&self, to: *mut u8, from: DevicePtr, len: usize) -> Result<()> {
        self.0.lock().0.push((to as u64, from.0, len));
        Ok(())
    }

    unsafe fn copy_on_device(&self, _: DevicePtr, _: DevicePtr, _: usize) -> Result<()> {
        unreachable!("it would need a multiprocessor")
    }

    unsafe fn launch(&self, _: &Arc<dyn Kernel>, _: LaunchConfig, _: &[&[u8]]) -> Result<()> {
        unreachable!("it would need a multiprocessor")
    }

    fn record(&self) -> symheap_cuda_device::Result<Option<symheap_cuda_device::Event>> {
        unreachable!("only the application's work is recorded")
    }

    fn is_idle(&self) -> Result<bool> {
        let (copies, asked) = &mut *self.0.lock();
        *asked = !*asked;
        if !*asked {
            for (to, from, len) in copies.drain(..) {
                // SAFETY: whoever queued the copy keeps both ranges valid until now.
                unsafe { (to as *mut u8).copy_from(from as *const u8, len) };
            }
        }
        Ok(copies.is_empty())
    }
}
