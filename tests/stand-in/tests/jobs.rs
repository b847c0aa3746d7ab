//! Whole jobs whose PEs are threads.

use symheap::{DeviceChoice, LaunchConfig, Memory, Reduction, Result, Settings, TransportChoice};

use crate::failures::{CLEANUP, calls_in_the_source, control, fail, failed};
use crate::harness::*;

/// PEs as threads. Each one's host serves its neighbour's spinning kernel, and so does its proxy.
fn relay(size: usize, proxy: bool) -> Result<()> {
    relay_over(TransportChoice::Shm, size, proxy)
}

fn relay_over(transport: TransportChoice, size: usize, proxy: bool) -> Result<()> {
    let mut settings = Settings::default();
    (settings.device, settings.proxy, settings.transport) = (DeviceChoice::Cuda, proxy, transport);
    symheap::run_threads(size, &settings, |pe| {
        // SAFETY: the source holds only device code.
        let [relay] =
            unsafe { pe.device()?.compile("relay.cu", include_str!("relay.cu"), ["relay"]) }?;
        let words = pe.alloc::<u64>(Memory::Device, 200)?;
        let flags = pe.alloc::<u64>(Memory::Device, 2)?;
        let (next, previous) = ((pe.rank() + 1) % size, (pe.rank() + size - 1) % size);
        flags.put(&[0, 0], pe.rank())?;
        pe.barrier()?;
        // SAFETY: the arguments are the kernel's, and outlive it.
        unsafe { relay.launch(LaunchConfig::new(1, 64), &[pe, &words, &flags]) }?;
        words.slice(..100)?.put(&[next as u64; 100], next)?;
        pe.fence()?;
        assert_eq!(flags.at(0)?.fetch_add(1, next)?, 0);
        pe.device()?.synchronize()?;
        assert_eq!(words.slice(100..)?.to_vec(pe.rank())?, [previous as u64; 100]);
        Ok(())
    })
    .map(drop)
}

#[test]
#[ignore = "needs NVRTC"]
fn threads_share_gpus_through_mapped_memory() {
    machine().run(|| relay(3, false).unwrap());
}

#[test]
#[ignore = "needs NVRTC"]
fn threads_share_gpus_through_the_proxy() {
    machine().run(|| relay(3, true).unwrap());
}

#[test]
#[ignore = "needs NVRTC"]
fn threads_meet_over_tcp() {
    machine().run(|| relay_over(TransportChoice::Tcp, 3, false).unwrap());
}

#[test]
#[ignore = "needs NVRTC"]
fn races_and_broken_marks_in_a_grid_invent_no_value() {
    machine().run(|| {
        let mut settings = Settings::default();
        settings.device = DeviceChoice::Cuda;
        symheap::run_threads(3, &settings, symheap_tests::play_grid_races).unwrap();
    });
}

#[test]
fn reductions_run_on_the_gpu() {
    machine().run(|| {
        let mut settings = Settings::default();
        settings.device = DeviceChoice::Cuda;
        let outcome = symheap::run_threads(3, &settings, |pe| {
            let (world, me) = (pe.world(), pe.rank());
            let values = pe.alloc::<f32>(Memory::Device, 3000)?;
            let on_host = pe.alloc::<f32>(Memory::Host, 3000)?;
            values.put(&[me as f32 + 0.5; 3000], me)?;
            world.reduce(&values, &values, Reduction::Sum)?;
            world.start_inclusive_scan(&values, &values)?.wait()?;
            assert_eq!(values.to_vec(me)?, [4.5 * (me + 1) as f32; 3000]);
            world.reduce(&on_host, &values, Reduction::Max)?;
            on_host.to_vec(me)
        });
        assert_eq!(outcome.unwrap(), [[13.5; 3000]; 3]);
    });
}

#[test]
#[ignore = "needs NVRTC"]
fn a_failed_call_ends_the_job_with_its_name_and_no_leak() {
    machine().with("STAND_IN_PATIENCE", "20").run(|| {
        relay(2, true).unwrap();
        // Entering a context is also a part of giving things back, which then cannot be done.
        let entering = ["cuCtxGetCurrent", "cuCtxPushCurrent_v2"];
        let mut calls = calls_in_the_source();
        calls
            .retain(|call| !CLEANUP.contains(&call.as_str()) && !entering.contains(&call.as_str()));
        // Calls that poll have no last one, so even the long form stops somewhere.
        let (transports, turns): (&[_], Vec<_>) = match std::env::var_os("STAND_IN_EVERY_CALL") {
            Some(_) => (&[TransportChoice::Shm, TransportChoice::Tcp], (1..=100).collect()),
            None => (&[TransportChoice::Shm], vec![1, 2, 3, 5, 8, 13]),
        };
        let mut struck = 0;
        for (call, &transport) in
            calls.iter().flat_map(|it| transports.iter().map(move |to| (it, to)))
        {
            for nth in &turns {
                println!("{call}:{nth} over {transport}");
                fail(&format!("{call}:{nth}"));
                let outcome = (relay_over(transport, 2, true), failed());
                control::<extern "C" fn()>("standInCheckLeaks")();
                match outcome {
                    (Err(error), Some(_)) => assert!(error.to_string().contains(call), "{error}"),
                    (Ok(()), None) => break,
                    other => panic!("{other:?}"),
                }
                struck += 1;
            }
        }
        println!("{struck} calls failed");
        assert!(struck > calls.len(), "only {struck} calls failed");
    });
}
