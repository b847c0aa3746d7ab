//! Jobs of threads that start with no launcher.

use std::convert::Infallible;
use std::sync::{Barrier, Mutex};

use crate::bootstrap::tests::{each, on_loopback};
use crate::{ErrorKind, Memory, Pe, Result, UniqueId};

fn count_everyone(pe: Pe) -> Result<u64> {
    let counter = pe.alloc::<u64>(Memory::Host, 1)?;
    counter.at(0)?.fetch_add(1, 0)?;
    pe.barrier()?;
    let count = counter.at(0)?.get(0)?;
    counter.free()?;
    pe.finalize().map(|()| count)
}

#[test]
fn threads_start_a_job_from_a_unique_id() {
    let bytes = UniqueId::new(&on_loopback()).unwrap().to_bytes();
    let counts = each(5, |rank| {
        count_everyone(Pe::init_with_id(&UniqueId::from_bytes(&bytes)?, rank, 5, on_loopback())?)
    });
    assert_eq!(counts.into_iter().collect::<Result<Vec<_>>>().unwrap(), [5; 5]);

    let again = Pe::init_with_id(&UniqueId::from_bytes(&bytes).unwrap(), 1, 5, on_loopback());
    assert!(again.unwrap_err().to_string().contains("has it gone"));
}

#[test]
fn bad_ids_and_ranks_are_refused() {
    for bytes in [&[0; UniqueId::BYTES][..], b"short"] {
        assert_eq!(UniqueId::from_bytes(bytes).unwrap_err().kind(), ErrorKind::InvalidArgument);
    }
    let start = |rank, size, allgather: fn(&[u8], &mut [u8]) -> Result<(), &'static str>| {
        Pe::init_with_allgather(rank, size, on_loopback(), allgather).unwrap_err().to_string()
    };
    assert!(start(2, 2, |_, _| Ok(())).contains("PE 2 is not in the job"));
    assert!(start(0, usize::MAX, |_, _| Ok(())).contains("a job has 1 to"));
    assert!(start(0, 2, |_, _| Ok(())).contains("misplaced"));
    assert!(start(0, 2, |_, _| Err("no route")).contains("callback failed: no route"));
}

#[test]
fn threads_start_a_job_from_an_allgather() {
    let (posts, barrier) = (Mutex::new(vec![Vec::new(); 3]), Barrier::new(3));
    let counts = each(3, |rank| {
        count_everyone(Pe::init_with_allgather(rank, 3, on_loopback(), |mine, all| {
            posts.lock().unwrap()[rank] = mine.to_vec();
            barrier.wait();
            all.copy_from_slice(&posts.lock().unwrap().concat());
            barrier.wait();
            Ok::<(), Infallible>(())
        })?)
    });
    assert_eq!(counts.into_iter().collect::<Result<Vec<_>>>().unwrap(), [3; 3]);
}
