//! The distributed lock.

use std::sync::Arc;

use crate::context::{Context, job};
use crate::op::{Segment, SymAddr};
use crate::sync::{Plain, check, spawn};

product!("lock.rs");

const WORD: SymAddr = SymAddr { segment: Segment::Host, offset: 0 };

/// PE `pe` adds 1 to the counter under the lock, `rounds[pe]` times.
fn count<const PES: usize>(rounds: [u64; PES]) {
    #[allow(clippy::arc_with_non_send_sync, reason = "loom's threads take turns on one")]
    let shared = Arc::new((job::<PES>(), Plain::default()));
    let work = move |(contexts, counter): &([Context; PES], Plain), pe: usize| {
        let lock = product::Lock::new(&contexts[pe], WORD);
        for round in 0..rounds[pe] {
            if round == 0 || !lock.try_acquire().unwrap() {
                lock.acquire().unwrap();
            }
            counter.set(counter.get() + 1);
            lock.release().unwrap();
        }
    };
    let others: Vec<_> = (1..PES).map(|pe| spawn(&shared, move |it| work(it, pe))).collect();
    work(&shared, 0);
    others.into_iter().for_each(|thread| thread.join().unwrap());
    assert_eq!(shared.1.get(), rounds.iter().sum());
}

#[test]
fn holders_take_turns_and_see_each_others_writes() {
    check(|| count([2, 2]));
}
