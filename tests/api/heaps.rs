//! Allocation: limits, growth, alignment and moves.

use symheap::ErrorKind::{InvalidArgument, OutOfMemory};
use symheap::{Memory, run_threads};

use crate::{HEAPS, job, refused, routes, settings};

#[test]
fn a_full_heap_is_an_error_on_every_pe_and_the_job_goes_on() {
    for (memory, setting) in HEAPS.into_iter().zip(["SHMEM_SYMMETRIC_SIZE", "SYMHEAP_DEVICE_SIZE"])
    {
        job(3, &settings(), |pe| {
            refused(
                pe.alloc::<u8>(memory, (4 << 20) + 1),
                OutOfMemory,
                &[setting, "4M", "4194305"],
            );
            refused(pe.alloc::<u64>(memory, (1 << 61) + 1), OutOfMemory, &[setting]);
            refused(pe.alloc::<u8>(memory, usize::MAX), OutOfMemory, &[setting]);
            let everything = pe.alloc::<u8>(memory, 4 << 20)?;
            refused(pe.alloc::<u8>(memory, 1), OutOfMemory, &[setting]);
            everything.free()?;

            let mut array = pe.alloc::<usize>(memory, 1)?;
            array.put(&[pe.rank()], (pe.rank() + 1) % 3)?;
            refused(array.resize(1 << 20), OutOfMemory, &[setting]);
            assert_eq!(array.to_vec((pe.rank() + 1) % 3)?, [pe.rank()]);
            Ok(())
        });
    }
}

#[test]
fn the_device_heap_grows_in_place_and_transfers_span_its_pieces() {
    for mut settings in routes() {
        settings.device_size = None;
        job(2, &settings, |pe| {
            let (mut array, peer) = (pe.alloc::<u32>(Memory::Device, 1)?, 1 - pe.rank());
            let address = array.address();
            array.put(&[7], peer)?;
            for len in [100_000, 1_000_000, 3_000_000] {
                array.resize(len)?;
                assert_eq!(array.address(), address);
                assert_eq!(
                    (array.at(0)?.get(peer)?, array.at(len - 1)?.fetch_add(1, peer)?),
                    (7, 0)
                );
            }
            let data = Vec::from_iter(0..251).repeat(12_000)[..3_000_000].to_vec();
            array.put(&data, peer)?;
            pe.barrier()?;
            assert!(array.to_vec(pe.rank())? == data);
            Ok(())
        });
    }
}

#[test]
fn alignments_are_kept_up_to_each_heaps_limit() {
    for (memory, limit) in HEAPS.into_iter().zip([2 << 20, 64 << 10]) {
        let offsets = run_threads(2, &settings(), |pe| {
            let first = pe.alloc::<u8>(memory, 1)?;
            let mut offsets = Vec::new();
            for align in (0..).map(|shift| 1 << shift).take_while(|&align| align <= limit) {
                let array = pe.alloc_aligned::<u64>(memory, 3, align)?;
                assert_eq!(array.address() % align.max(8) as u64, 0);
                offsets.push(array.address() - first.address());
            }
            refused(pe.alloc_aligned::<u8>(memory, 1, 0), InvalidArgument, &["alignment 0"]);
            refused(pe.alloc_aligned::<u8>(memory, 1, 48), InvalidArgument, &["alignment 48"]);
            refused(pe.alloc_aligned::<u8>(memory, 1, 4 * limit), OutOfMemory, &[]);
            Ok::<_, symheap::Error>(offsets)
        });
        let offsets = offsets.unwrap();
        assert_eq!(offsets[0], offsets[1]);
    }
}

#[test]
fn empty_arrays_and_heaps_work() {
    job(2, &settings(), |pe| {
        for memory in HEAPS {
            let (mut empty, units) = (pe.alloc::<u64>(memory, 0)?, pe.alloc::<()>(memory, 5)?);
            empty.put(&[], 0)?;
            units.at(4)?.put((), 1)?;
            assert_eq!((empty.to_vec(1)?.len(), units.to_vec(1)?.len()), (0, 5));
            empty.resize(2)?;
            assert_eq!(empty.to_vec(1)?, [0, 0]);
        }
        Ok(())
    });
    let mut none = settings();
    (none.host_size, none.device_size) = (0, Some(0));
    job(2, &none, |pe| {
        HEAPS.into_iter().for_each(|memory| refused(pe.alloc::<u8>(memory, 1), OutOfMemory, &[]));
        pe.barrier()
    });
}

#[test]
fn what_a_shrink_cut_off_does_not_return_with_a_move() {
    job(1, &settings(), |pe| {
        let mut array = pe.alloc::<u8>(Memory::Host, 64)?;
        let _in_the_way = pe.alloc::<u8>(Memory::Host, 1)?;
        array.put(&[0xff; 64], 0)?;
        array.resize(8)?;
        array.resize(1000)?;
        assert_eq!(array.to_vec(0)?, [&[0xff; 8][..], &[0; 992]].concat());
        Ok(())
    });
}

#[test]
fn a_large_overlapping_put_on_the_device_is_a_move() {
    let mut settings = settings();
    settings.cpu_discrete = true;
    job(1, &settings, |pe| {
        let mut model: Vec<u32> = (0..400_000).collect();
        let array = pe.alloc(Memory::Device, model.len())?;
        array.put(&model, 0)?;
        for (from, to) in [(0..399_997, 3), (5..400_000, 0)] {
            pe.quiet()?;
            array.slice(to..to + from.len())?.put(&array.slice(from.clone())?, 0)?;
            model.copy_within(from, to);
            assert!(array.to_vec(0)? == model);
        }
        Ok(())
    });
}
