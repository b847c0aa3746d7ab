//! Times the CPU device: launches, kernels beside plain loops, barriers and shuffles. It fails if a
//! kernel's result is not its loop's. An argument gives the number of launches, by default 201.

use std::time::Instant;

use bytemuck::bytes_of;
use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::{LaunchConfig, Priority, Result, Source};

const SIDE: u32 = 1024;
const ALL: u32 = SIDE * SIDE;

/// What is timed, its kernel, launch and size, and the units of work in it. A row that is indented
/// does the work of the plain loop above it.
type Row = (&'static str, &'static str, LaunchConfig, u32, u32);

fn rows() -> Vec<Row> {
    let line = LaunchConfig::new;
    let square = |side: u32, [x, y]: [u32; 2]| {
        LaunchConfig::shaped([side.div_ceil(x), side.div_ceil(y), 1], [x, y, 1])
    };
    let (one, each) = (line(1, 1), line(ALL / 256, 256));
    vec![
        ("launch and wait", "nothing", one, 0, 1),
        ("scale an element, in a plain loop", "scale_loop", one, ALL, ALL),
        ("  int index", "scale_int", each, ALL, ALL),
        ("  unsigned index", "scale_unsigned", each, ALL, ALL),
        ("  64-bit index", "scale_wide", each, ALL, ALL),
        ("  index summed in two steps", "scale_by_block", each, ALL, ALL),
        ("  two indices, in blocks of 32 by 8", "scale_square", square(SIDE, [32, 8]), SIDE, ALL),
        ("  grid-stride loop of 4 turns", "scale_strided", line(SIDE, 256), ALL, ALL),
        ("  of 128 turns, with a 64-bit index", "scale_strided_wide", line(32, 256), ALL, ALL),
        ("a cell of a stencil, in a plain loop", "stencil_loop", one, SIDE, ALL),
        ("  in blocks of 16 by 16", "stencil", square(SIDE, [16, 16]), SIDE, ALL),
        ("  with indices that begin at 1", "stencil_inside", square(SIDE, [16, 16]), SIDE, ALL),
        ("  with 64-bit indices", "stencil_wide", square(SIDE, [16, 16]), SIDE, ALL),
        ("an option's price, in a plain loop", "prices_loop", one, 1 << 16, 1 << 16),
        ("  by a thread each", "prices", line(256, 256), 1 << 16, 1 << 16),
        ("a term of a matrix product, in a plain loop", "product_loop", one, 120, 120 * 120 * 120),
        ("  in blocks of 16 by 16", "product", square(120, [16, 16]), 120, 120 * 120 * 120),
        ("a thread's __syncthreads(), 256 to a block", "barriers", line(1, 256), 200, 256 * 200),
        ("a thread's life with one __syncthreads()", "barriers", line(200, 256), 1, 256 * 200),
        ("a thread's shuffle", "shuffles", line(1, 256), 200, 256 * 200),
    ]
}

fn main() -> Result<()> {
    let launches = std::env::args().nth(1).map(|it| it.parse().ok().filter(|count| *count > 0));
    measure(launches.unwrap_or(Some(201)).expect("usage: cpu_speed [LAUNCHES]"))
}

fn measure(launches: usize) -> Result<()> {
    let kernels: Vec<_> = rows().iter().map(|row| row.1).collect();
    let source =
        Source { name: "cpu_speed.cu", text: include_str!("cpu_speed.cu"), kernels: &kernels };
    // One multiprocessor, so that figures are those of one core.
    let device = CpuDevice::open(Options { multiprocessors: Some(1), ..Options::default() })?;
    let start = Instant::now();
    // SAFETY: the source holds only device code.
    let module = unsafe { device.compile(source) }?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    println!("{:<48} {milliseconds:>9.1} ms", "compile, or load from the cache");

    let (output, input) =
        (device.alloc_pinned(ALL as usize * 4)?, device.alloc_pinned(ALL as usize * 4)?);
    let [x, values] = [&output, &input].map(|buffer| {
        std::ptr::slice_from_raw_parts_mut(buffer.host().as_ptr().cast::<f32>(), ALL as usize)
    });
    // SAFETY: here and below, the buffers are that long, and no kernel is running.
    unsafe { &mut *values }
        .iter_mut()
        .zip((10..61u8).cycle())
        .for_each(|(it, value)| *it = value.into());
    let stream = device.stream(Priority::Normal)?;

    let time = |(_, name, config, n, units): Row| {
        let (kernel, pointers) = (module.kernel(name)?, [output.device(), input.device()]);
        let arguments = [bytes_of(&pointers[0]), bytes_of(&pointers[1]), bytes_of(&n)];
        let start = Instant::now();
        // SAFETY: the arguments suit each kernel, and the buffers outlive the stream.
        unsafe { stream.launch(&kernel, config, &arguments) }?;
        while !stream.is_idle()? {
            std::thread::yield_now();
        }
        Ok(start.elapsed().as_secs_f64() * 1e9 / f64::from(units))
    };

    let mut expected = Vec::new();
    for row in rows() {
        // SAFETY: as above.
        unsafe { &mut *x }.fill(0.0);
        time(row)?;
        // SAFETY: as above.
        let found = unsafe { &*x };
        match row.0.starts_with(' ') {
            true => assert!(found == expected, "{} differs from its plain loop", row.1),
            false => expected = found.to_vec(),
        }
    }

    // The rows take turns, so that a slow spell of the machine's falls on all alike.
    let rounds = (0..launches).map(|_| rows().into_iter().map(time).collect());
    let rounds: Vec<Vec<f64>> = rounds.collect::<Result<_>>()?;
    let mut plain = 0.0;
    for (index, (what, ..)) in rows().into_iter().enumerate() {
        let mut times: Vec<_> = rounds.iter().map(|round| round[index]).collect();
        times.sort_by(f64::total_cmp);
        let (least, median) = (times[0], times[launches / 2]);
        print!("{what:<48} {median:>9.2} ns, at best {least:.2}");
        match what.starts_with(' ') {
            true => print!(": {:.2} times the loop", least / plain),
            false => plain = least,
        }
        println!();
    }
    Ok(())
}

#[test]
fn each_kernel_gives_what_its_plain_loop_gives() {
    measure(1).unwrap();
}
