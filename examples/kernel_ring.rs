//! Each PE's kernel sends a buffer to the next PE, on a GPU or on the CPU device.
//!
//!     cargo build --release --example kernel_ring -p symheap-examples
//!     symheap run -n 4 target/release/examples/kernel_ring

use symheap::{LaunchConfig, Memory};

const THREADS: usize = 128;

fn main() -> symheap::Result<()> {
    symheap::run(|pe| {
        let device = pe.device()?;
        // SAFETY: the source holds only device code.
        let [pass_on] = unsafe {
            device.compile("kernel_ring.cu", include_str!("kernel_ring.cu"), ["pass_on"])
        }?;
        let outbox = pe.alloc::<i32>(Memory::Device, THREADS)?;
        let inbox = pe.alloc::<i32>(Memory::Device, THREADS)?;
        let arrived = pe.alloc::<u64>(Memory::Device, 1)?;

        // SAFETY: the arguments are the kernel's, and each buffer has an element for each thread.
        unsafe {
            pass_on.launch(LaunchConfig::new(1, THREADS as u32), &[pe, &outbox, &inbox, &arrived])
        }?;
        device.synchronize()?;
        println!("PE {} received {}", pe.rank(), inbox.at(THREADS - 1)?.get(pe.rank())?);
        Ok(())
    })
}
