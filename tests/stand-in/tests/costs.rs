//! What host calls ask of the driver, and what the device knows of its kernels without asking.

use std::sync::Barrier;

use symheap::{DeviceChoice, Memory, Settings};
use symheap_cuda_device::{Device, LaunchConfig, Priority};

use crate::harness::*;
use crate::streams::calls;

#[test]
fn each_host_call_makes_just_the_driver_calls_in_its_row() {
    machine().runs_c_program("costs", 2);
}

#[test]
fn a_barrier_from_rust_makes_no_driver_call() {
    machine().run(|| {
        let (mut settings, threads) = (Settings::default(), Barrier::new(2));
        settings.device = DeviceChoice::Cuda;
        // The counts are the process's, so they are taken while neither PE is in a call.
        let take_calls = || {
            threads.wait();
            let made = calls("");
            threads.wait();
            made
        };
        let counts: symheap::Result<_> = symheap::run_threads(2, &settings, |pe| {
            let _on_device = pe.alloc::<u64>(Memory::Device, 1)?;
            let opening = take_calls();
            pe.barrier()?;
            Ok([opening, take_calls()])
        });
        let [first, second] = counts.unwrap()[..] else { unreachable!("there are two PEs") };
        assert!(first[0] + second[0] > 0);
        assert_eq!(first[1] + second[1], 0);
    });
}

fn kernels_may_run(device: &dyn Device) -> bool {
    let (activity, mut cursor) = (device.kernel_activity(), 0);
    // The first answer covers those that have ended.
    activity.has_run(&mut cursor);
    activity.has_run(&mut cursor)
}

#[test]
fn kernels_count_as_running_until_seen_to_end_and_foreign_ones_for_good() {
    machine().run(|| {
        let device = open();
        let (nothing, one) = (kernel(&*device, "nothing"), LaunchConfig::new(1, 1));
        for priority in [Priority::Normal, Priority::High] {
            let stream = device.stream(priority).unwrap();
            launch(&*stream, &nothing, one, &[]).unwrap();
            assert!(kernels_may_run(&*device));
            finish(&*stream).unwrap();
            assert!(!kernels_may_run(&*device));
        }
        device.expect_foreign_kernels();
        assert!(kernels_may_run(&*device));
    });
}
