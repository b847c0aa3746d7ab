//! What puts, collectives and teams take from the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use symheap::{Memory, Reduction};

use crate::job;

thread_local! {
    /// This thread's allocations, and how many of them it has freed.
    static COUNTS: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

struct Counting;

fn count(which: usize) {
    let mut counts = COUNTS.get();
    counts[which] += 1;
    COUNTS.set(counts);
}

// SAFETY: it passes every call on.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(1);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A transport has buffers of its own, so the runs over a network leave this out.
#[test]
fn blocking_collectives_allocate_nothing_once_warm() {
    job(3, |pe| {
        let (team, array) = (pe.world(), pe.alloc::<f64>(Memory::Host, 6000)?);
        let received = pe.alloc(Memory::Host, 3)?;
        // More kinds of call than there are kept schedules.
        let round = || {
            [1, 1000].into_iter().try_for_each(|len| {
                let (one, all) = (array.slice(..len)?, array.slice(3000..3000 + 3 * len)?);
                team.barrier()?;
                team.broadcast(&one, &one, 1)?;
                team.reduce(&one, &one, Reduction::Sum)?;
                team.exclusive_scan(&one, &one)?;
                team.reduce_scatter(&one, &all, Reduction::Max)?;
                team.fcollect(&all, &one)?;
                team.collect(&all, &one)?;
                team.alltoallv(&all, &one, &[len, 0, 0], &received)
            })
        };
        (0..8).try_for_each(|_| round())?;
        let before = COUNTS.get()[0];
        (0..20).try_for_each(|_| round())?;
        assert_eq!(COUNTS.get()[0], before);
        Ok(())
    })
    .unwrap();
}

/// The run over TCP leaves this out, for a thread that waits there serves its peers.
#[test]
fn puts_need_no_allocation() {
    job(2, |pe| {
        let (context, array) = (pe.context()?, pe.alloc::<u8>(Memory::Host, 4096)?);
        let (array, other) = (array.via(&context)?, 1 - pe.rank());
        let round = || {
            for len in [8, 100, 4096].into_iter().cycle().take(60) {
                array.slice(..len)?.put(&[1; 4096][..len], other)?;
            }
            context.quiet()
        };
        round()?;
        let before = COUNTS.get()[0];
        round()?;
        assert_eq!(COUNTS.get()[0], before);
        Ok(())
    })
    .unwrap();
}

#[test]
fn a_dropped_team_gives_everything_back() {
    job(1, |pe| {
        let array = pe.alloc::<u8>(Memory::Host, 8)?;
        let live = || {
            let (row, _) = pe.world().split_2d(1)?;
            row.inclusive_scan(&array, &array)?;
            drop(row);
            Ok::<_, symheap::Error>(COUNTS.get())
        };
        let ([made, freed], [made_later, freed_later]) = (live()?, live()?);
        assert!(made_later > made && made_later - made == freed_later - freed);
        Ok(())
    })
    .unwrap();
}
