//! Measures what kernels pay for symheap's operations, and checks every word that they move.
//!
//! Two PEs are threads of this process, so that they can share a GPU without taking turns. PE 0
//! runs the kernels, and PE 1 only lends its memory.

mod staged;

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use symheap::{Array, DeviceChoice, Kernel, LaunchConfig, Memory, Pe, Settings, Slice};

const PEER: usize = 1;
const KERNELS: [&str; 6] = ["stream", "issue", "put_quiet", "fill", "block_put", "plain_copy"];
/// The bytes that each block moves.
const BLOCK_BYTES: usize = 64 << 10;

/// Benchmarks of symheap's kernel API. Other settings come from the environment.
#[derive(Parser)]
struct Args {
    /// What runs the kernels [env: SYMHEAP_DEVICE]
    #[arg(long, value_name = "auto|cuda|cpu")]
    device: Option<DeviceChoice>,
    /// Timed runs of each benchmark, after one to warm up
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Do a 64th of the work: enough to see that it runs, and too little to measure
    #[arg(long)]
    quick: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let mut settings = Settings::from_env()?;
    settings.device = args.device.unwrap_or(settings.device);
    ensure!(!settings.proxy, "unset SYMHEAP_PROXY: each benchmark chooses its own route");
    let shrink = if args.quick { 64 } else { 1 };
    symheap::run_threads(2, &settings, |pe| {
        let on_device = if pe.device()?.is_gpu() { 32 << 20 } else { 8 << 20 };
        let bench = Bench {
            pe,
            runs: args.runs,
            shrink,
            host: pe.alloc(Memory::Host, (8 << 20) / shrink)?,
            device: pe.alloc(Memory::Device, on_device / shrink)?,
            source: pe.alloc(Memory::Device, on_device / shrink)?,
            elapsed: pe.alloc(Memory::Device, 1)?,
        };
        if pe.rank() == 0 {
            println!("Device: {}; transport: {}", pe.device()?.name(), settings.transport);
            bench.run_all()?;
        }
        Ok::<_, anyhow::Error>(pe.barrier()?)
    })?;
    staged::run(&settings, shrink, args.runs)
}

/// Prints one row, and returns its median. Each run is given the first of a range of values that
/// no other run of the row writes.
fn report(what: &str, unit: &str, runs: u16, run: impl Fn(u64) -> Result<f64>) -> Result<f64> {
    let figures = (0..=u64::from(runs)).map(|number| run((number + 1) << 32));
    let mut figures = figures.collect::<Result<Vec<_>>>()?.split_off(1);
    figures.sort_by(f64::total_cmp);
    let (median, least, most) =
        (figures[figures.len() / 2], figures[0], figures[figures.len() - 1]);
    println!("{what:<52}{median:>10.1}{least:>10.1}{most:>10.1} {unit}");
    Ok(median)
}

struct Bench<'pe> {
    pe: &'pe Pe,
    runs: u16,
    shrink: usize,
    host: Array<'pe, u64>,
    device: Array<'pe, u64>,
    source: Array<'pe, u64>,
    /// Where a kernel leaves the nanoseconds that it measured.
    elapsed: Array<'pe, u64>,
}

impl Bench<'_> {
    fn run_all(&self) -> Result<()> {
        // SAFETY: the source holds only device code.
        let [stream, issue, put_quiet, fill, block_put, plain_copy] = unsafe {
            self.pe.device()?.compile("kernels.cu", include_str!("kernels.cu"), KERNELS)
        }?;
        println!("Two PEs in one process; {} runs of each\n", self.runs);
        println!("{:<52}{:>10}{:>10}{:>10}", "", "median", "least", "most");

        self.report("8-byte puts drained by one proxy thread", "M/s", |first| {
            self.drain_rate(&stream, first)
        })?;
        for (what, kernel, words, count) in [
            ("issuing a put, through the proxy", &issue, &self.host, 1 << 17),
            ("issuing a put, to a peer's device memory", &issue, &self.device, 1 << 17),
            ("put + quiet, through the proxy to host memory", &put_quiet, &self.host, 1 << 11),
            ("put + quiet, to a peer's device memory", &put_quiet, &self.device, 1 << 11),
        ] {
            let words = words.slice(..count / self.shrink)?;
            self.report(what, "ns", |first| self.time_per_word(kernel, &words, first))?;
        }
        for (what, kernel, target) in [
            ("block puts to a peer's device memory", &block_put, PEER),
            ("plain copy kernel, within the device", &plain_copy, 0),
        ] {
            self.report(what, "GB/s", |first| self.bandwidth(&fill, kernel, target, first))?;
        }
        Ok(())
    }

    fn report(&self, what: &str, unit: &str, run: impl Fn(u64) -> Result<f64>) -> Result<()> {
        report(what, unit, self.runs, run).map(drop)
    }

    /// A GPU needs many threads to keep busy, and the CPU device's would only take turns.
    fn shape(&self, blocks: u32, threads: u32) -> Result<LaunchConfig> {
        Ok(LaunchConfig::new(blocks, if self.pe.device()?.is_gpu() { threads } else { 1 }))
    }

    fn drain_rate(&self, stream: &Kernel<'_>, first: u64) -> Result<f64> {
        let (count, start) = (self.host.len() as u64, Instant::now());
        // SAFETY: these are the kernel's parameters, and the array outlives `synchronize`.
        unsafe { stream.launch(self.shape(1, 1024)?, &[self.pe, &self.host, &count, &first]) }?;
        self.pe.device()?.synchronize()?;
        let rate = count as f64 / start.elapsed().as_secs_f64() / 1e6;
        check(&self.host, PEER, first).map(|()| rate)
    }

    fn time_per_word(
        &self,
        kernel: &Kernel<'_>,
        words: &Slice<'_, u64>,
        first: u64,
    ) -> Result<f64> {
        let count = words.len() as u64;
        // SAFETY: these are the parameters of both timing kernels; the arrays outlive `synchronize`.
        unsafe {
            kernel.launch(LaunchConfig::new(1, 1), &[self.pe, words, &count, &first, &self.elapsed])
        }?;
        self.pe.device()?.synchronize()?;
        check(words, PEER, first)?;
        Ok(self.elapsed.at(0)?.get(0)? as f64 / count as f64)
    }

    fn bandwidth(
        &self,
        fill: &Kernel<'_>,
        copy: &Kernel<'_>,
        pe: usize,
        first: u64,
    ) -> Result<f64> {
        // Enough copies that launching and waiting take a small part of the time.
        let copies = if self.pe.device()?.is_gpu() { 64 } else { 4 };
        let (count, bytes) = (self.source.len() as u64, self.source.len() * 8);
        let (config, share) =
            (self.shape((bytes / BLOCK_BYTES) as u32, 512)?, BLOCK_BYTES as u64 / 16);
        // SAFETY: these are the kernel's parameters, and the array outlives `synchronize`.
        unsafe { fill.launch(self.shape(1, 1024)?, &[&self.source, &count, &first]) }?;
        self.pe.device()?.synchronize()?;

        let start = Instant::now();
        for _ in 0..copies {
            // SAFETY: as above, and the blocks' shares add up to the length of both arrays.
            unsafe { copy.launch(config, &[self.pe, &self.device, &self.source, &share]) }?;
        }
        self.pe.device()?.synchronize()?;
        let rate = (copies * bytes) as f64 / start.elapsed().as_secs_f64() / 1e9;
        check(&self.device, pe, first).map(|()| rate)
    }
}

fn check(words: &Slice<'_, u64>, pe: usize, first: u64) -> Result<()> {
    let wrong = words.to_vec(pe)?.into_iter().zip(first..).position(|(found, due)| found != due);
    wrong.map_or(Ok(()), |index| Err(anyhow::anyhow!("word {index} of {words:?} is wrong")))
}

#[cfg(test)]
mod tests {
    use symheap_cuda_device::Source;
    use symheap_cuda_device::cuda::{Compiler, ComputeCapability};

    use super::KERNELS;

    #[test]
    #[ignore = "needs nvcc and NVRTC"]
    fn nvidias_compilers_accept_the_kernels() {
        let source =
            Source { name: "kernels.cu", text: include_str!("kernels.cu"), kernels: &KERNELS };
        for (compiler, major) in [(Compiler::Nvcc, 8), (Compiler::Nvrtc, 9)] {
            let binary = compiler.compile(source, ComputeCapability { major, minor: 0 }).unwrap();
            assert_eq!(binary.symbols.len(), KERNELS.len());
            assert!(binary.cubin.starts_with(b"\x7fELF"));
        }
    }
}
