//! The CPU device runs every thread of a kernel to its end while they wait for each other.

use symheap::{DeviceChoice, LaunchConfig, Memory, Result, Settings, run_threads};

#[test]
fn kernels_that_contend_for_bounce_buffers_or_a_lock_all_finish() {
    let mut settings = Settings::default();
    settings.device = DeviceChoice::Cpu;
    let job = run_threads(1, &settings, |pe| -> Result<()> {
        let device = pe.device()?;
        // SAFETY: the source holds only device code.
        let [crowd, lock] = unsafe {
            device.compile(
                "contention.cu",
                include_str!("../cuda/contention.cu"),
                ["crowd_the_buffers", "lock_by_fetch_or"],
            )
        }?;
        let (counter, words) =
            (pe.alloc::<i32>(Memory::Host, 1)?, pe.alloc::<i32>(Memory::Host, 256)?);
        let shared = pe.alloc::<u32>(Memory::Device, 2)?;
        // SAFETY: the arguments are the kernels', and there is a word for each warp.
        unsafe {
            crowd.launch(LaunchConfig::new(8, 1024), &[&device.handle(), &counter, &words])?;
            lock.launch(LaunchConfig::new(1, 16), &[pe, &shared.at(0)?, &shared.at(1)?])?;
        }
        device.synchronize()?;
        assert_eq!((counter.to_vec(0)?, words.to_vec(0)?), (vec![256 * 31 * 2], vec![1; 256]));
        assert_eq!(shared.to_vec(0)?, [0, 16]);
        Ok(())
    });
    job.unwrap();
}
