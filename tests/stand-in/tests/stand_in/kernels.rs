//! Compiling, launching, and what may go on while a kernel spins.
#![allow(clippy::undocumented_unsafe_blocks)] // The stand-in checks each call.

use std::sync::atomic::Ordering::SeqCst;

use symheap_cuda_device::{Error, LaunchConfig, Priority, Source};

use crate::harness::*;

const ADD: &str = KERNELS.kernels[0];

fn add_in_three_dimensions(parameter_sizes: Option<&[usize]>) {
    let device = open();
    let (total, stream) = (device.alloc(8).unwrap(), device.stream(Priority::Normal).unwrap());
    let add = kernel(&*device, ADD);
    assert_eq!(add.parameter_sizes(), parameter_sizes);
    write(&*device, total.ptr(), 1);
    launch(&*stream, &add, LaunchConfig::shaped([2, 3, 5], [7, 2, 2]), &[total.ptr().0, 10])
        .unwrap();
    launch(&*stream, &kernel(&*device, "nothing"), LaunchConfig::new(1, 1), &[]).unwrap();
    finish(&*stream).unwrap();
    assert_eq!(read(&*device, total.ptr()), 1 + 30 * 28 * 10);
    assert_eq!(
        device.service_kernel().unwrap().parameter_sizes().is_some(),
        parameter_sizes.is_some()
    );
}

#[test]
fn a_template_kernel_runs() {
    machine().run(|| add_in_three_dimensions(Some(&[8, 8])));
}

#[test]
fn the_oldest_driver_runs_kernels() {
    let old = machine().with("STAND_IN_VERSION", "12010");
    old.without(&["cuFuncLoad", "cuFuncGetParamInfo"]).run(|| add_in_three_dimensions(None));
}

#[test]
fn a_block_gets_more_than_48_kib() {
    machine().run(|| {
        let (device, bytes) = (open(), 98 << 10);
        let (words, stream) =
            (device.alloc(bytes).unwrap(), device.stream(Priority::High).unwrap());
        write(&*device, words.ptr() + (bytes as u64 - 8), 77);
        let config = LaunchConfig::new(1, 32).shared_bytes(bytes as u32);
        let arguments = [words.ptr().0, bytes as u64 / 8];
        launch(&*stream, &kernel(&*device, "reverse"), config, &arguments).unwrap();
        finish(&*stream).unwrap();
        assert_eq!(read(&*device, words.ptr()), 77);
    });
}

#[test]
fn bad_launches_are_refused_with_the_reason() {
    machine().run(|| {
        let device = open();
        let (stream, one) = (device.stream(Priority::Normal).unwrap(), LaunchConfig::new(1, 1));
        let nothing = kernel(&*device, "nothing");
        for (config, reason) in [
            (LaunchConfig::new(0, 1), "a grid of [0, 1, 1]"),
            (LaunchConfig::shaped([1, 65_536, 1], [1; 3]), "a grid of"),
            (LaunchConfig::new(1, 1025), "a block of [1025, 1, 1]"),
            (LaunchConfig::shaped([1; 3], [32, 32, 2]), "limit of 1024"),
            (one.shared_bytes((98 << 10) + 1), "limit of 100352"),
            (LaunchConfig::new(9, 1).cooperative(), "cannot all be resident"),
        ] {
            let refusal = refusal(launch(&*stream, &nothing, config, &[]));
            assert!(
                refusal.starts_with("cannot launch nothing") && refusal.contains(reason),
                "{refusal}"
            );
        }
        let too_few = refusal(launch(&*stream, &kernel(&*device, ADD), one, &[0]));
        assert!(too_few.contains("[8, 8] bytes, and the arguments of [8]"), "{too_few}");
        let foreign = refusal(launch(&*stream, &kernel(&*open(), "nothing"), one, &[]));
        assert!(foreign.contains("another device"));
    });
}

#[test]
fn bad_sources_are_refused_with_the_reason() {
    machine().run(|| {
        let device = open();
        let broken = Source { name: "broken.cu", text: "int x = undeclared;", kernels: &[] };
        let error = unsafe { device.compile(broken) }.err().unwrap();
        assert!(
            matches!(&error, Error::Compile { log, .. } if log.contains("undeclared")),
            "{error}"
        );
        assert!(
            refusal(unsafe { device.compile(Source { text: "\0", ..broken }) }).contains("NUL")
        );
        assert!(
            refusal(unsafe { device.compile(KERNELS) }.unwrap().kernel("other"))
                .contains("`other`")
        );
    });
}

#[test]
fn no_compiler_is_explained_and_the_service_kernel_needs_none() {
    let bare = machine().with("PATH", "/nonexistent").with("CUDA_HOME", "/nonexistent");
    bare.without(&["nvrtcGetCUBIN"]).run(|| {
        let why = refusal(unsafe { open().compile(KERNELS) });
        assert!(
            why.contains("too old to have nvrtcGetCUBIN") && why.contains("CUDA_HOME"),
            "{why}"
        );
        assert_eq!(open().service_kernel().unwrap().parameter_sizes(), Some(&[8][..]));
    });
}

#[test]
fn an_image_that_the_driver_refuses_is_explained() {
    machine().with("STAND_IN_FAIL", "cuModuleLoadDataEx:1:200").run(|| {
        assert!(
            refusal(unsafe { open().compile(KERNELS) }).contains("later release than the driver")
        );
    });
}

#[test]
#[ignore = "needs nvcc"]
fn nvcc_is_used_where_there_is_no_nvrtc() {
    // The stand-in cannot run nvcc's cubin: getting as far as its refusal is the test.
    machine().without(&["nvrtcGetCUBIN"]).run(|| {
        let why = refusal(unsafe { open().compile(KERNELS) });
        assert!(why.starts_with("cuModuleLoadDataEx") && why.ends_with("JIT log"), "{why}");
    });
}

#[test]
fn a_kernels_fault_is_reported() {
    machine().run(|| {
        let device = open();
        let (stream, add) = (device.stream(Priority::Normal).unwrap(), kernel(&*device, ADD));
        let freed = device.alloc(8).unwrap().ptr();
        launch(&*stream, &add, LaunchConfig::new(1, 1), &[freed.0, 1]).unwrap();
        assert!(refusal(finish(&*stream)).starts_with("cuStreamQuery failed: a kernel"));
    });
}

#[test]
fn an_adopted_thread_copies_and_launches_while_a_kernel_spins() {
    machine().with("STAND_IN_PATIENCE", "5").run(|| {
        let device = open();
        let (stream, add) = (device.stream(Priority::High).unwrap(), kernel(&*device, ADD));
        let (buffer, staging) = (device.alloc(16).unwrap(), pinned_word(&*device));
        let spinner = Spinner::start(&*device, 7);
        word(&*staging).store(5, SeqCst);
        let work = || unsafe {
            device.adopt_thread().unwrap();
            stream.copy_to_device(buffer.ptr(), staging.host().as_ptr(), 8).unwrap();
            launch(&*stream, &add, LaunchConfig::new(1, 2), &[buffer.ptr().0, 3]).unwrap();
            // The stream now holds the last reference, and must not unload it on this thread.
            drop(add);
            stream.copy_on_device(buffer.ptr() + 8, buffer.ptr(), 8).unwrap();
            stream.copy_to_host(staging.host().as_ptr(), buffer.ptr() + 8, 8).unwrap();
            device.flush_nic_writes().unwrap();
            finish(&*stream).unwrap();
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().name("symheap-proxy".into());
            thread.spawn_scoped(scope, work).unwrap();
        });
        assert_eq!(word(&*staging).load(SeqCst), 11);
        assert!(!spinner.stream.is_idle().unwrap());
    });
}

#[test]
fn a_copy_reads_its_source_when_its_turn_comes() {
    machine().run(|| {
        let device = open();
        let (buffer, staging) = (device.alloc(8).unwrap(), pinned_word(&*device));
        let spinner = Spinner::start(&*device, 1);
        unsafe { spinner.stream.copy_to_device(buffer.ptr(), staging.host().as_ptr(), 8) }.unwrap();
        word(&*staging).store(6, SeqCst);
        drop(spinner);
        assert_eq!(read(&*device, buffer.ptr()), 6);
    });
}

#[test]
fn only_a_copy_on_the_device_waits_for_a_multiprocessor() {
    machine().run(|| {
        let device = open();
        let (buffer, staging) = (device.alloc(16).unwrap(), pinned_word(&*device));
        let stream = device.stream(Priority::High).unwrap();
        let spinner = Spinner::start(&*device, device.info().multiprocessors);
        unsafe { stream.copy_to_device(buffer.ptr(), staging.host().as_ptr(), 8) }.unwrap();
        finish(&*stream).unwrap();
        unsafe { stream.copy_on_device(buffer.ptr() + 8, buffer.ptr(), 8) }.unwrap();
        std::thread::sleep(std::time::Duration::from_millis(500));
        assert!(!stream.is_idle().unwrap());
        spinner.end();
        finish(&*stream).unwrap();
    });
}
