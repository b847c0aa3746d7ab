//! One PE's failure ends every other's waits, with an error that names it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use symheap::ErrorKind::JobFailed;
use symheap::{Array, Compare, Kernel, LaunchConfig, Memory, Pe, Result, Settings, run_threads};

use crate::{kernel, refused, routes, settings};

type Wait = fn(&Pe, &Array<'_, u64>, &Kernel<'_>) -> Result<()>;

fn in_kernel(pe: &Pe, stuck: &Kernel<'_>, way: i32, words: &Array<'_, u64>) -> Result<()> {
    // SAFETY: these are the kernel's parameters, and the array outlives the wait for its end.
    unsafe { stuck.launch(LaunchConfig::new(1, 40), &[pe, &way, words]) }?;
    pe.device()?.synchronize()
}

/// Word 0 on PE 0 counts the PEs that are about to wait, word 1 never changes, and word 2 is a
/// lock that PE 0 never releases.
const WAITS: [Wait; 8] = [
    |_, words, _| {
        words.at(0)?.fetch_add(1, 0).and(words.at(1)?.wait_until(Compare::Ne, 0)).map(drop)
    },
    |pe, words, _| words.at(0)?.fetch_add(1, 0).and(pe.barrier()),
    |pe, words, _| words.at(0)?.fetch_add(1, 0).and(pe.alloc::<u8>(Memory::Host, 1)).map(drop),
    |_, words, _| words.at(0)?.fetch_add(1, 0).and(words.at(2)?.lock()).map(drop),
    |_, words, _| {
        words.at(0)?.fetch_add(1, 0)?;
        while !words.at(1)?.test(Compare::Ne, 0)? {}
        Ok(())
    },
    |pe, words, stuck| in_kernel(pe, stuck, 0, words),
    |pe, words, stuck| in_kernel(pe, stuck, 1, words),
    |pe, words, stuck| in_kernel(pe, stuck, 2, words),
];

/// PE 0 fails once the others wait. Gives what the job returned, or `None` after a panic.
fn fail_during(
    wait: Wait,
    settings: &Settings,
    fail: fn(&Pe) -> Result<()>,
    why: &str,
) -> Option<Result<Vec<()>>> {
    let heard = Mutex::new(Vec::new());
    let work = |pe: &Pe| {
        // PEs that share a GPU's context cannot load code while one's kernel is stuck.
        let stuck = kernel(pe, "stuck")?;
        let words = pe.alloc::<u64>(Memory::Device, 3)?;
        if pe.rank() == 0 {
            std::mem::forget(words.at(2)?.lock()?);
        }
        pe.barrier()?;
        if pe.rank() == 0 {
            words.at(0)?.wait_until(Compare::Eq, 2)?;
            return fail(pe);
        }
        let outcome = wait(pe, &words, &stuck);
        heard.lock().unwrap().push(outcome.clone());
        outcome
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| run_threads(3, settings, work)));
    let heard = heard.into_inner().unwrap();
    assert_eq!(heard.len(), 2, "{outcome:?}");
    for outcome in heard {
        assert_eq!(outcome.as_ref().unwrap_err().failed_pe(), Some(0), "{outcome:?}");
        refused(outcome, JobFailed, &["PE 0", why]);
    }
    outcome.ok()
}

fn each_wait_on_each_route(check: impl Fn(Wait, &Settings)) {
    routes().iter().for_each(|settings| WAITS.into_iter().for_each(|wait| check(wait, settings)));
}

#[test]
fn an_error_ends_the_others_waits_and_is_the_jobs_error() {
    each_wait_on_each_route(|wait, settings| {
        let outcome = fail_during(wait, settings, |pe| pe.quiet_pe(77), "PE 77 is not");
        refused(outcome.unwrap(), symheap::ErrorKind::NoSuchPe, &["PE 77"]);
    });
}

#[test]
fn a_panic_ends_the_others_waits_and_is_resumed() {
    each_wait_on_each_route(|wait, settings| {
        assert!(fail_during(wait, settings, |_| panic!("on purpose"), "panicked").is_none());
    });
}

#[test]
fn an_abort_ends_the_others_waits_with_its_reason() {
    let abort = |pe: &Pe| {
        pe.abort("the input is bad");
        Ok(())
    };
    each_wait_on_each_route(|wait, settings| {
        let outcome = fail_during(wait, settings, abort, "the input is bad");
        refused(outcome.unwrap(), JobFailed, &["PE 0", "the input is bad"]);
    });
}

#[test]
fn a_panic_does_not_wait_for_the_pes_own_kernel() {
    for settings in routes() {
        let work = |pe: &Pe| -> Result<()> {
            let words = pe.alloc::<u64>(Memory::Device, 2)?;
            // SAFETY: these are the kernel's parameters, and the heap outlives the kernel.
            unsafe { kernel(pe, "stuck")?.launch(LaunchConfig::new(1, 40), &[pe, &0, &words]) }?;
            words.at(0)?.wait_until(Compare::Eq, 1)?;
            std::panic::panic_any(42)
        };
        let panic = catch_unwind(AssertUnwindSafe(|| run_threads(1, &settings, work)));
        assert_eq!(panic.unwrap_err().downcast_ref(), Some(&42));
    }
}

#[test]
fn pes_in_different_collectives_fail_the_job_with_both_sides() {
    type Call = fn(&Pe, [Array<'_, u8>; 2]) -> Result<()>;
    let cases: [(Call, Call, [&str; 2]); 6] = [
        (|pe, _| pe.barrier(), |_, _| Ok(()), ["a barrier", "finalize"]),
        (|pe, _| pe.barrier(), |pe, _| pe.device().map(drop), ["a barrier", "opening the device"]),
        (
            |pe, _| pe.alloc::<u8>(Memory::Host, 10).map(drop),
            |pe, _| pe.alloc::<u8>(Memory::Host, 11).map(drop),
            ["of 10 bytes", "of 11 bytes"],
        ),
        (|_, [a, _]| a.free(), |_, [_, b]| b.free(), ["a free at host heap+0x0", "host heap+0x40"]),
        (|_, [mut a, _]| a.resize(5), |_, [a, _]| a.free(), ["a reallocation of 5", "a free"]),
        // One PE still holds what the other has dropped, so their offsets would differ.
        (
            |pe, _held| pe.alloc::<u8>(Memory::Host, 1).map(drop),
            |pe, arrays| {
                drop(arrays);
                pe.alloc::<u8>(Memory::Host, 1).map(drop)
            },
            ["host heap+0x80", "host heap+0x0"],
        ),
    ];
    for (most, last, words) in cases {
        for pes in [2, 5] {
            let outcome = run_threads(pes, &settings(), |pe| {
                let arrays = [pe.alloc(Memory::Host, 1)?, pe.alloc(Memory::Host, 1)?];
                if pe.rank() + 1 < pes { most(pe, arrays) } else { last(pe, arrays) }
            });
            refused(outcome, JobFailed, &words);
        }
    }
}
