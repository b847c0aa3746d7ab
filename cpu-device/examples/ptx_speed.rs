//! Times the PTX interpreter on one core, beside the same kernels compiled from source, and fails if
//! their results differ. It needs NVRTC or nvcc. An argument gives the number of launches, by
//! default 11.

use std::time::Instant;

use bytemuck::bytes_of;
use symheap_cpu_device::{CpuDevice, Options, ptx};
use symheap_cuda_device::cuda::{Compiler, ComputeCapability};
use symheap_cuda_device::{LaunchConfig, Module, Priority, Result, Source};

const ALL: u32 = 1 << 18;

fn main() -> Result<()> {
    let launches = std::env::args().nth(1).map(|it| it.parse().ok().filter(|count| *count > 0));
    measure(launches.unwrap_or(Some(11)).expect("usage: ptx_speed [LAUNCHES]"))
}

fn measure(launches: usize) -> Result<()> {
    let rows = [
        ("scale an element", "scale", LaunchConfig::new(ALL / 256, 256), ALL),
        ("a tiled matrix product", "product", LaunchConfig::shaped([8, 8, 1], [16, 16, 1]), 128),
        ("softmax with expf and shuffles", "softmax", LaunchConfig::new(ALL / 1024, 256), 0),
        ("loops of unequal length", "collatz", LaunchConfig::new(64, 256), 1 << 14),
        ("the same in one thread", "collatz", LaunchConfig::new(1, 1), 1 << 11),
    ];
    let kernels = ["scale", "product", "softmax", "collatz"];
    let source =
        Source { name: "ptx_speed.cu", text: include_str!("ptx_speed.cu"), kernels: &kernels };
    let binary = Compiler::find()?.compile(source, ComputeCapability { major: 9, minor: 0 })?;
    // One multiprocessor, so that figures are those of one core.
    let device = CpuDevice::open(Options { multiprocessors: Some(1), ..Options::default() })?;
    // SAFETY: the source holds only device code.
    let (native, interpreted) =
        (unsafe { device.compile(source) }?, device.load_ptx(&binary.ptx, &kernels)?);

    let buffers = [device.alloc_pinned(ALL as usize * 4)?, device.alloc_pinned(ALL as usize * 4)?];
    let pointers = buffers.each_ref().map(|buffer| buffer.device());
    let [output, input] = buffers.each_ref().map(|buffer| {
        std::ptr::slice_from_raw_parts_mut(buffer.host().as_ptr().cast::<f32>(), ALL as usize)
    });
    // SAFETY: here and below, the buffers are that long, and no kernel is running.
    unsafe { &mut *input }
        .iter_mut()
        .zip((0..7u8).cycle())
        .for_each(|(it, value)| *it = value.into());
    let stream = device.stream(Priority::Normal)?;

    for (what, name, config, n) in rows {
        let time = |module: &dyn Module| {
            let (kernel, mut best) = (module.kernel(name)?, f64::INFINITY);
            // SAFETY: as above.
            unsafe { &mut *output }.fill(0.0);
            for _ in 0..launches {
                let start = Instant::now();
                // SAFETY: the arguments suit each kernel, and the buffers outlive the stream.
                unsafe {
                    stream.launch(
                        &kernel,
                        config,
                        &[bytes_of(&pointers[0]), bytes_of(&pointers[1]), bytes_of(&n)],
                    )
                }?;
                while !stream.is_idle()? {
                    stream.doze(std::time::Duration::from_secs(1));
                }
                best = best.min(start.elapsed().as_secs_f64());
            }
            // SAFETY: as above.
            Result::Ok((best, unsafe { &*output }.to_vec(), ptx::last_counts(&*kernel)))
        };
        let ((from_source, expected, _), (seconds, found, counts)) =
            (time(&*native)?, time(&*interpreted)?);
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= b * 1e-5),
            "{what} differs"
        );
        let rate = counts.unwrap_or_default().instructions as f64 / seconds / 1e6;
        let slowdown = seconds / from_source;
        println!(
            "{what:<32} {rate:>6.0} million instructions a second; {slowdown:.1} times the time from source"
        );
    }
    Ok(())
}

#[test]
#[ignore = "needs NVRTC or nvcc"]
fn each_kernel_gives_what_its_source_gives() {
    measure(1).unwrap();
}
