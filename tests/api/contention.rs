//! Many initiators at once: atomics, the ring and locks.

use symheap::ErrorKind::JobFailed;
use symheap::{LaunchConfig, Memory, Result, run_threads};

use crate::{HEAPS, job, kernel, refused, routes, settings};

#[test]
fn hosts_and_kernels_lose_no_update_of_one_word() {
    const ROUNDS: i32 = 100;
    for settings in routes() {
        job(3, &settings, |pe| {
            let count = kernel(pe, "count")?;
            for memory in HEAPS {
                let word = pe.alloc::<i32>(memory, 1)?;
                // SAFETY: these are the kernel's parameters; the word lives until it has ended.
                unsafe { count.launch(LaunchConfig::new(2, 8), &[pe, &word, &ROUNDS]) }?;
                (0..ROUNDS).try_for_each(|_| word.at(0)?.add(1, 0))?;
                pe.device()?.synchronize()?;
                pe.barrier()?;
                assert_eq!(word.to_vec(0)?, [3 * (2 * 8 + 1) * ROUNDS]);
            }
            Ok(())
        });
    }
}

#[test]
fn a_full_ring_loses_nothing() {
    const LEN: u64 = 100_000;
    let mut settings = settings();
    settings.proxy = true;
    job(2, &settings, |pe| {
        for memory in HEAPS {
            let (words, peer) = (pe.alloc::<u64>(memory, LEN as usize)?, 1 - pe.rank() as i32);
            // SAFETY: these are the kernel's parameters; the array lives until it has ended.
            unsafe {
                kernel(pe, "flood")?.launch(LaunchConfig::new(3, 64), &[pe, &words, &LEN, &peer])
            }?;
            pe.device()?.synchronize()?;
            pe.barrier()?;
            assert!(words.to_vec(pe.rank())?.into_iter().eq((0..LEN).map(|index| !index)));
        }
        Ok(())
    });
}

#[test]
fn a_lock_keeps_pes_apart() {
    for settings in routes() {
        job(4, &settings, |pe| {
            for memory in HEAPS {
                let words = pe.alloc::<u64>(memory, 2)?;
                let (lock, total) = (words.at(0)?, words.at(1)?);
                for _ in 0..20 {
                    let _guard = lock.lock()?;
                    let seen = total.get(3)?;
                    std::thread::yield_now();
                    total.put(seen + 1, 3)?;
                }
                pe.barrier()?;
                assert_eq!(total.get(3)?, 80);
            }
            Ok(())
        });
    }
}

#[test]
fn pes_get_a_lock_in_the_order_in_which_they_asked() {
    const ORDER: [usize; 5] = [2, 4, 0, 3, 1];
    let served = run_threads(ORDER.len(), &settings(), |pe| -> Result<u64> {
        let words = pe.alloc::<u64>(Memory::Host, 3)?;
        let (lock, go, tickets) = (words.at(0)?, words.at(1)?, words.at(2)?);
        if pe.rank() != ORDER[0] {
            go.wait_until(symheap::Compare::Eq, 1)?;
        }
        let _guard = lock.lock()?;
        if pe.rank() == ORDER[0] {
            for pair in ORDER.windows(2) {
                // A PE has joined the queue once the lock's word changes on the PE before it.
                let upper_half = || lock.fetch(pair[0]).map(|word| word >> 32);
                let before = upper_half()?;
                go.set(1, pair[1])?;
                while upper_half()? == before {
                    std::thread::yield_now();
                }
            }
        }
        tickets.fetch_add(1, 0)
    });
    let served = served.unwrap();
    assert_eq!(ORDER.map(|pe| served[pe]), [0, 1, 2, 3, 4]);
}

#[test]
fn asking_again_for_a_held_lock_fails_the_job() {
    let outcome = run_threads(1, &settings(), |pe| {
        let word = pe.alloc::<u64>(Memory::Host, 1)?;
        let _held = word.at(0)?.lock()?;
        word.at(0)?.lock().map(drop)
    });
    refused(outcome, JobFailed, &["already holds the lock"]);
}
