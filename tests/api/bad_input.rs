//! A wrong call is refused with its reason, writes nothing, and the job goes on.

use symheap::ErrorKind::*;
use symheap::{Array, LaunchConfig, Memory, Pe, Result, SignalOp, Strides, run_threads};

use crate::{HEAPS, job, kernel, refused, routes, settings};

fn assert_untouched(pe: &Pe, array: &Array<'_, u64>) -> Result<()> {
    pe.barrier()?;
    assert!(array.to_vec(pe.rank())?.iter().all(|&word| word == 0));
    Ok(())
}

#[test]
fn a_pe_out_of_range() {
    for settings in routes() {
        job(2, &settings, |pe| {
            for (memory, to) in HEAPS.into_iter().zip([2, 1 << 32]) {
                let (array, context) = (pe.alloc::<u64>(memory, 2)?, pe.context()?);
                let (word, mut local) = (array.at(0)?, [7; 2]);
                let strides = Strides { remote: 1, local: 1, block: 1, blocks: 2 };
                for outcome in [
                    array.put(&local, to),
                    array.get(&mut local, to),
                    array.slice(..0)?.put(&[], to),
                    array.via(&context)?.put(&local, to),
                    array.put_signal(&local, word, 1, SignalOp::Add, to),
                    array.put_strided(&local, strides, to),
                    array.get_strided(&mut local, strides, to),
                    pe.nonblocking(|scope| scope.put(&array, &[7; 2], to)),
                    word.put(7, to),
                    word.get(to).map(drop),
                    word.add(7, to),
                    word.swap(7, to).map(drop),
                    word.signal(7, SignalOp::Set, to),
                    pe.quiet_pe(to),
                    context.quiet_pe(to),
                ] {
                    refused(outcome, NoSuchPe, &[&format!("PE {to} "), "0 to 1"]);
                }
                assert_eq!(local, [7; 2]);
                assert_untouched(pe, &array)?;
            }
            Ok(())
        });
    }
}

#[test]
fn a_range_past_its_array() {
    job(2, &settings(), |pe| {
        for memory in HEAPS {
            let array = pe.alloc::<u64>(memory, 4)?;
            refused(array.at(4), OutOfRange, &["4..5", "of 4"]);
            refused(array.at(usize::MAX), OutOfRange, &["of 4"]);
            refused(array.slice(3..5), OutOfRange, &["3..5"]);
            refused(array.slice(5..), OutOfRange, &["5..4"]);
            refused(array.slice(..2)?.at(2), OutOfRange, &["of 2"]);
            refused(array.put(&[7; 5], 0), OutOfRange, &["has 4", "has 5"]);
            refused(array.get(&mut [7; 3], 0), OutOfRange, &["has 4", "has 3"]);
            let signalled = array.put_signal(&[7], array.at(0)?, 7, SignalOp::Set, 0);
            refused(signalled, OutOfRange, &["has 1"]);
            let strided = |remote, local, block, blocks| {
                array.put_strided(&[7; 4], Strides { remote, local, block, blocks }, 0)
            };
            refused(strided(2, 1, 1, 3), OutOfRange, &["span 5"]);
            refused(strided(1, 4, 1, 2), OutOfRange, &["5 of a local buffer of 4"]);
            refused(strided(1 << 63, 1, 1, 3), OutOfRange, &["slice of 4"]);
            refused(strided(1, 2, 2, 2), InvalidArgument, &["stride of 1"]);
            assert_untouched(pe, &array)?;
        }
        Ok(())
    });
}

#[test]
fn a_kernels_wrong_call_reaches_its_host() {
    const CALLS: [&str; 5] = ["put", "get", "atomic", "signal", "wait"];
    for settings in routes() {
        job(2, &settings, |pe| {
            let (one_call, status) = (kernel(pe, "one_call")?, pe.alloc::<i32>(Memory::Device, 1)?);
            for memory in HEAPS {
                let array = pe.alloc::<u64>(memory, 4)?;
                let (good, private) = (array.address(), (&raw const settings).addr() as u64);
                // The call, its address, count, signal word and PE; its status, and the error.
                let cases: [(i32, u64, u64, u64, i32, i32, _, _); 12] = [
                    (0, good, 2, 0, 2, 2, NoSuchPe, "PE 2 is not"),
                    (1, good, 2, 0, -1, 2, NoSuchPe, "PE -1 is not"),
                    (2, good, 1, 0, 1 << 16, 2, NoSuchPe, "PE 65536 is not"),
                    (0, private, 2, 0, 1, 3, NotSymmetric, "no symmetric heap"),
                    (2, 0, 1, 0, 1, 3, NotSymmetric, "at 0x0"),
                    (3, good, 2, private, 1, 3, NotSymmetric, "no symmetric heap"),
                    (4, private, 1, 0, 1, 3, NotSymmetric, "no symmetric heap"),
                    (0, good, 1 << 20, 0, 1, 4, OutOfRange, "8388608 bytes"),
                    (1, good, (1 << 61) + 1, 0, 1, 4, OutOfRange, "past the heap's end"),
                    (2, good + 4, 1, 0, 1, 5, Misaligned, "not aligned"),
                    (3, good, 2, good + 20, 1, 5, Misaligned, "not aligned"),
                    (4, good + 1, 1, 0, 1, 5, Misaligned, "not aligned"),
                ];
                for (call, at, count, flag, to, code, kind, why) in cases {
                    // SAFETY: these are the kernel's parameters, and it checks the addresses.
                    unsafe {
                        let config = LaunchConfig::new(1, 1);
                        one_call.launch(config, &[pe, &call, &at, &count, &flag, &to, &status])
                    }?;
                    refused(pe.device()?.synchronize(), kind, &[CALLS[call as usize], why]);
                    assert_eq!(status.to_vec(pe.rank())?, [code]);
                }
                assert_untouched(pe, &array)?;
            }
            Ok(())
        });
    }
}

#[test]
fn a_bad_kernel_or_launch() {
    job(1, &settings(), |pe| {
        let device = pe.device()?;
        refused(
            // SAFETY: the source holds only device code.
            unsafe { device.compile("typo.cu", "__global__ void k() { oops; }", ["k"]) },
            Compile,
            &["typo.cu", "oops"],
        );
        let (count, word) = (kernel(pe, "count")?, pe.alloc::<u32>(Memory::Device, 1)?);
        // A GPU's multiprocessor holds up to 32 blocks.
        let resident = device.multiprocessors() * if device.is_gpu() { 32 } else { 1 };
        let too_wide = LaunchConfig::new(resident + 1, 1).cooperative();
        // SAFETY: each launch is refused.
        unsafe {
            refused(
                count.launch(LaunchConfig::new(1, 1), &[pe, &word]),
                InvalidArgument,
                &["count", "[8, 8, 4]"],
            );
            refused(
                count.launch(LaunchConfig::new(1, 2000), &[pe, &word, &1]),
                InvalidArgument,
                &["2000"],
            );
            refused(count.launch(too_wide, &[pe, &word, &1]), InvalidArgument, &["cooperative"]);
        }
        device.synchronize()?;
        assert_eq!(word.to_vec(0)?, [0]);
        Ok(())
    });
}

#[test]
fn a_handle_of_another_pe() {
    // A job inside a job is the one way to have two PEs' handles in scope.
    job(1, &settings(), |outer| {
        let (theirs, their_context) = (outer.alloc::<u64>(Memory::Device, 1)?, outer.context()?);
        job(1, &settings(), |pe| {
            let (ours, count) = (pe.alloc::<u64>(Memory::Device, 1)?, kernel(pe, "count")?);
            let (one, config) =
                (Strides { remote: 1, local: 1, block: 1, blocks: 1 }, LaunchConfig::new(1, 1));
            for outcome in [
                ours.put(&theirs, 0),
                ours.get(&theirs, 0),
                ours.put_strided(&theirs, one, 0),
                ours.put_signal(&[7], theirs.at(0)?, 7, SignalOp::Set, 0),
                ours.via(&their_context).map(drop),
                pe.nonblocking(|scope| scope.put(&theirs, &[7], 0)),
                pe.nonblocking(|scope| {
                    scope.put_signal(&ours, &[7], theirs.at(0)?, 7, SignalOp::Set, 0)
                }),
                // SAFETY: the launch is refused.
                unsafe { count.launch(config, &[pe, &theirs, &1]) },
                // SAFETY: the launch is refused.
                unsafe { count.launch(config, &[outer, &ours, &1]) },
            ] {
                refused(outcome, InvalidArgument, &["another PE"]);
            }
            assert_untouched(pe, &ours)
        });
        assert_untouched(outer, &theirs)
    });
}

#[test]
fn bad_settings_start_no_pe() {
    let start =
        |pes, settings| run_threads(pes, &settings, |_| -> Result<()> { panic!("it started") });
    let mut huge = settings();
    huge.host_size = u64::MAX;
    refused(start(2, huge), Setting, &["SHMEM_SYMMETRIC_SIZE"]);
    let mut huge = settings();
    huge.device_size = Some(1 << 50);
    refused(start(2, huge), Setting, &["SYMHEAP_DEVICE_SIZE"]);
    refused(start(0, settings()), InvalidArgument, &["not 0"]);
    refused(start(1 << 20, settings()), InvalidArgument, &["not 1048576"]);
}
