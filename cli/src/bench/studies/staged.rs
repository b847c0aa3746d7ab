//! The staged path, beside the two things that bound it: a pinned copy, and the link.

use anyhow::Result;
use symheap::internal::topology::row_of;
use symheap::{Memory, Pe};
use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::cuda::CudaDevice;
use symheap_cuda_device::{Priority, Stream};

use crate::bench::arena::{Arena, check};
use crate::bench::figures::{Figures, Measure, named};
use crate::bench::operation::Operation;
use crate::bench::samples::{Pace, Summary, Timing, timed};

const MEASURES: [Measure; 9] = [
    Measure::new("upload_megabytes_per_second", "A pinned copy to the device, MB/s"),
    Measure::new("download_megabytes_per_second", "A pinned copy from the device, MB/s"),
    Measure::new("link_megabytes_per_second", "The link: a put from host to host, MB/s"),
    Measure::new("to_device_megabytes_per_second", "From host to device, MB/s"),
    Measure::new("to_device_percent", "  against the slower of link and copy, %"),
    Measure::new("from_device_megabytes_per_second", "From device to host, MB/s"),
    Measure::new("from_device_percent", "  against the slower of link and copy, %"),
    Measure::new("between_devices_megabytes_per_second", "From device to device, MB/s"),
    Measure::new("between_devices_percent", "  against the slower of link and copies, %"),
];

/// Collective, in a job whose data path is staged. PE 0 gets the figures.
pub fn measure(device: &Arena<'_>, words: usize, timing: Timing) -> Result<Figures> {
    let host = &Arena::new(device.pe, Memory::Host, words)?;
    device.by_first(true, || {
        let [up, down] = pinned_copies(device.pe, 8 * words, timing)?;
        let puts = |from: &Arena<'_>, to: &Arena<'_>, bound: f64| {
            let (source, dest) = (from.source.slice(..words)?, to.dest.slice(..words)?);
            timing.sample(|pace| {
                let work = device.work(Operation::Put, words, 1, pace);
                from.fill(work, words, 0)?;
                let put = |_| device.pe.nonblocking(|scope| scope.put(&dest, &source, to.target));
                let seconds = timed(|| (0..pace.count).try_for_each(put))?;
                check(&dest, to.target, |index| work.seed.wrapping_add(index as u64))?;
                let rate = rate(8 * words, pace, seconds);
                Ok((seconds, [rate, 100.0 * rate / bound]))
            })
        };
        let [link, _] = puts(host, host, f64::INFINITY)?;
        let [a, b] = puts(host, device, link.median.min(up.median))?;
        let [c, d] = puts(device, host, link.median.min(down.median))?;
        let [e, f] = puts(device, device, link.median.min(up.median).min(down.median))?;
        Ok(named(MEASURES, [up, down, link, a, b, c, d, e, f]))
    })
}

fn rate(bytes: usize, pace: Pace, seconds: f64) -> f64 {
    bytes as f64 * pace.count as f64 / seconds / 1e6
}

/// The rates to the PE's device and from it. On a GPU these are the calls behind `cudaMemcpyAsync`.
fn pinned_copies(pe: &Pe, bytes: usize, timing: Timing) -> Result<[Summary; 2]> {
    let device = if pe.device()?.is_gpu() {
        let (own, gpus) = (row_of(pe).share.gpu, symheap_cuda_device::cuda::list()?);
        CudaDevice::open(gpus.iter().position(|gpu| gpu.bus_id.parse().ok() == own).unwrap_or(0))
    } else {
        CpuDevice::open(Options::default())
    }?;
    let (pinned, memory) = (device.alloc_pinned(bytes)?, device.alloc(bytes)?);
    let stream = device.stream(Priority::Normal)?;
    let time = |copy: &dyn Fn(&dyn Stream) -> symheap_cuda_device::Result<()>| {
        timing.sample(|pace| {
            let seconds = timed(|| {
                (0..pace.count).try_for_each(|_| copy(&*stream))?;
                while !stream.is_idle()? {
                    std::thread::yield_now();
                }
                anyhow::Ok(())
            })?;
            Ok((seconds, [rate(bytes, pace, seconds)]))
        })
    };
    let (host, on_device) = (pinned.host().as_ptr(), memory.ptr());
    // SAFETY: both buffers have this length, and the stream is dropped before them.
    let [up] = time(&|stream| unsafe { stream.copy_to_device(on_device, host, bytes) })?;
    // SAFETY: as above.
    let [down] = time(&|stream| unsafe { stream.copy_to_host(host, on_device, bytes) })?;
    Ok([up, down])
}
