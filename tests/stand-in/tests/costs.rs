//! What host calls ask of the driver, and what the device knows of its kernels without asking.

use std::path::Path;

use symheap_cuda_device::{Device, LaunchConfig, Priority};
use symheap_tests::{Run, compile, symheap_path};

use crate::harness::*;

#[test]
fn each_host_call_makes_just_the_driver_calls_in_its_row() {
    let driver = library();
    let flags = [&format!("-L{}", driver.parent().unwrap().display()), "-l:libsymheap_stand_in.so"];
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/costs.c");
    let (machine, program) = (machine(), compile(&source, "driver-costs", &flags));
    let mut job = machine.command(symheap_path());
    job.args(["run", "-n", "2", "--device", "cuda"]).arg(program).succeeds();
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
        for (priority, counts) in [(Priority::Normal, true), (Priority::High, false)] {
            let stream = device.stream(priority).unwrap();
            launch(&*stream, &nothing, one, &[]).unwrap();
            assert_eq!(kernels_may_run(&*device), counts);
            finish(&*stream).unwrap();
            assert!(!kernels_may_run(&*device));
        }
        device.expect_foreign_kernels();
        assert!(kernels_may_run(&*device));
    });
}
