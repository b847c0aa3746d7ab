//! Memory and copies on the CPU device.

mod cpu_support;

use cpu_support::{Words, finish, open};
use symheap_cuda_device::{Device, DevicePtr, Error, Priority};

fn write(device: &dyn Device, to: DevicePtr, values: &[u32]) {
    let (words, stream) =
        (Words::new(device, values.len()), device.stream(Priority::Normal).unwrap());
    values.iter().enumerate().for_each(|(index, &value)| words.set(index, value));
    // SAFETY: the tests write only backed memory, and the stream finishes first.
    unsafe { stream.copy_to_device(to, words.host(), values.len() * 4) }.unwrap();
    finish(&*stream).unwrap();
}

fn read(device: &dyn Device, from: DevicePtr, len: usize) -> Vec<u32> {
    let (words, stream) = (Words::new(device, len), device.stream(Priority::Normal).unwrap());
    // SAFETY: the tests read only backed memory, and the stream finishes first.
    unsafe { stream.copy_to_host(words.host(), from, len * 4) }.unwrap();
    finish(&*stream).unwrap();
    words.all()
}

/// The `rwxp` column of the mapping that holds `address`.
fn protection(address: DevicePtr) -> String {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let found = maps.lines().find_map(|line| {
        let columns: Vec<_> = line.split([' ', '-']).take(2).collect();
        let bound = |at: usize| u64::from_str_radix(columns[at], 16).unwrap();
        (bound(0)..bound(1)).contains(&address.0).then(|| line.split(' ').nth(1).unwrap())
    });
    found.unwrap().to_owned()
}

#[test]
fn the_modes_describe_themselves() {
    for discrete in [false, true] {
        let device = open(discrete, 2);
        let info = device.info();
        assert_eq!((info.host_addressable, info.orders_nic_writes), (!discrete, !discrete));
        assert!(info.granularity.is_power_of_two() && info.granularity >= 64 << 10);
        assert!(device.peer_link(open(!discrete, 1).info().uuid).unwrap().has_atomics);
        assert!(!device.peer_link([7; 16]).unwrap().has_access);
        device.adopt_thread().unwrap();
    }
}

#[test]
fn copies_of_every_size_arrive() {
    for discrete in [false, true] {
        let device = open(discrete, 2);
        for len in [0, 1, 2, 3, 100_000] {
            let buffer = device.alloc(len * 4).unwrap();
            assert_eq!(buffer.ptr().0 % 256, 0);
            let values: Vec<u32> = (1..=len as u32).collect();
            write(&*device, buffer.ptr(), &values);
            assert!(read(&*device, buffer.ptr(), len) == values);
        }
    }
}

#[test]
fn discrete_memory_starts_dirty_and_pinned_memory_zeroed() {
    let device = open(true, 2);
    let buffer = device.alloc(4000).unwrap();
    assert!(!read(&*device, buffer.ptr(), 1000).contains(&0));
    assert_eq!(Words::new(&*device, 1000).all(), [0; 1000]);
}

#[test]
fn discrete_copies_refuse_memory_that_is_not_pinned() {
    let (device, other) = (open(true, 2), open(true, 2));
    let (buffer, mut pageable) = (device.alloc(64).unwrap(), [0u8; 16]);
    let (pinned, foreign) = (Words::new(&*device, 4), Words::new(&*other, 4));
    let freed = Words::new(&*device, 4).host();
    let stream = device.stream(Priority::Normal).unwrap();
    for host in [pageable.as_mut_ptr(), pinned.host().wrapping_add(1), foreign.host(), freed] {
        // SAFETY: they are refused.
        unsafe {
            assert!(matches!(
                stream.copy_to_device(buffer.ptr(), host, 16),
                Err(Error::Invalid(_))
            ));
            assert!(matches!(stream.copy_to_host(host, buffer.ptr(), 16), Err(Error::Invalid(_))));
        }
    }
}

#[test]
fn an_imported_piece_is_the_same_memory_and_outlives_its_owner() {
    let (owner, peer) = (open(true, 2), open(false, 2));
    let granule = owner.info().granularity;
    let (mine, theirs) = (owner.reserve(4 * granule).unwrap(), peer.reserve(1 << 36).unwrap());
    assert_eq!((mine.base().0 | theirs.base().0) % granule, 0);
    let piece = mine.commit(granule, 2 * granule).unwrap();
    theirs.import(0, 2 * granule, &piece).unwrap();

    write(&*owner, mine.base() + (3 * granule - 8), &[5, 6]);
    write(&*peer, theirs.base(), &[7]);
    assert_eq!(read(&*owner, mine.base() + granule, 1), [7]);
    drop((mine, piece));
    assert_eq!(read(&*peer, theirs.base() + (2 * granule - 8), 2), [5, 6]);
}

#[test]
fn a_released_piece_is_reserved_again() {
    let device = open(false, 2);
    let granule = device.info().granularity;
    let range = device.reserve(2 * granule).unwrap();
    let protections = || [protection(range.base()), protection(range.base() + granule)];
    range.commit(granule, granule).unwrap();
    assert_eq!(protections(), ["---p", "rw-s"]);
    // SAFETY: nothing uses the range.
    [0, granule].into_iter().for_each(|offset| unsafe { range.release(offset) });
    assert_eq!(protections(), ["---p", "---p"]);
    range.commit(0, 2 * granule).unwrap();
    assert_eq!(protections(), ["rw-s", "rw-s"]);
}

#[test]
fn bad_pieces_are_refused() {
    let device = open(false, 2);
    let granule = device.info().granularity;
    assert!(matches!(device.reserve(granule + 1), Err(Error::Invalid(_))));
    let range = device.reserve(8 * granule).unwrap();
    let piece = range.commit(2 * granule, 2 * granule).unwrap();
    for (offset, len, words) in [
        (1, granule, "whole granules"),
        (0, 0, "whole granules"),
        (7 * granule, 2 * granule, "run past"),
        (granule.wrapping_neg(), granule, "run past"),
        (granule, 2 * granule, "overlap"),
        (3 * granule, granule, "overlap"),
    ] {
        let error = range.commit(offset, len).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(matches!(range.import(4 * granule, 3 * granule, &piece), Err(Error::Invalid(_))));
}

#[test]
fn more_than_the_machine_has_is_out_of_memory() {
    let device = open(false, 2);
    let len = (device.info().memory + 1).next_multiple_of(device.info().granularity);
    assert!(matches!(device.alloc(len as usize), Err(Error::OutOfMemory(_))));
    assert!(matches!(device.alloc_pinned(usize::MAX), Err(Error::OutOfMemory(_))));
    assert!(matches!(device.reserve(1 << 62), Err(Error::OutOfMemory(_))));
    assert!(matches!(device.reserve(len).unwrap().commit(0, len), Err(Error::OutOfMemory(_))));
}
