//! Each test shows both that the right ordering is enough and that a weaker one is exposed.

use std::time::Duration;

use super::super::model::{CAPACITY, LONGEST_HOLD};
use super::{Rig, Thread};
use crate::address_map::Region;
use crate::ptx::access::Access;
use crate::ptx::access::Order::{self, AcqRel, Acquire, Relaxed, Release, Sc, Weak};
use crate::ptx::access::Scope::{self, Cta, Gpu, Sys};

const SCOPES: [Scope; 3] = [Cta, Gpu, Sys];
const DATA: usize = 0;
const FLAG: usize = 2;
const RELAY: usize = 4;
const WRITER: Thread = (0, 0);
const SIBLING: Thread = (0, 1);
const STRANGER: Thread = (1, 0);
/// Longer than a relaxed store is held.
const A_WHILE: Duration = Duration::from_millis(5);

fn rig() -> Rig {
    Rig::new(1, 6)
}

impl Rig {
    fn read(&mut self, thread: Thread, word: usize) -> u64 {
        self.load(thread, self.access(word, Weak, Cta))
    }

    fn write(&mut self, thread: Thread, word: usize, value: u64) {
        self.store(thread, self.access(word, Weak, Cta), value);
    }

    fn raise(&mut self, thread: Thread, flag: usize, order: Order, scope: Scope) {
        self.store(thread, self.access(flag, order, scope), 1);
    }

    fn poll(&mut self, thread: Thread, flag: usize, order: Order, scope: Scope) {
        assert!((0..4).any(|_| self.load(thread, self.access(flag, order, scope)) != 0));
    }
}

#[test]
fn a_message_needs_a_release_and_an_acquire_that_both_reach_the_other_thread() {
    for (reader, needed) in [(SIBLING, Cta), (STRANGER, Gpu)] {
        for (out, back) in SCOPES.into_iter().flat_map(|out| SCOPES.map(|back| (out, back))) {
            for (release, acquire) in [(Release, Acquire), (Relaxed, Acquire), (Release, Relaxed)] {
                let mut rig = rig();
                rig.write(WRITER, DATA, 7);
                rig.raise(WRITER, FLAG, release, out);
                rig.poll(reader, FLAG, acquire, back);
                let is_ordered =
                    (release, acquire) == (Release, Acquire) && out.min(back) >= needed;
                assert_eq!(rig.read(reader, DATA) == 7, is_ordered, "{out:?} {back:?}");
            }
            let mut rig = rig();
            rig.write(WRITER, DATA, 7);
            rig.fence(WRITER, AcqRel, out);
            rig.raise(WRITER, FLAG, Relaxed, Sys);
            rig.poll(reader, FLAG, Relaxed, Sys);
            rig.fence(reader, AcqRel, back);
            assert_eq!(rig.read(reader, DATA) == 7, out.min(back) >= needed, "{out:?} {back:?}");
        }
    }
}

#[test]
fn a_message_to_or_from_the_host_needs_system_scope() {
    for scope in SCOPES {
        let mut rig = rig();
        rig.write(WRITER, DATA, 7);
        rig.raise(WRITER, FLAG, Release, scope);
        assert_eq!((rig.host_load(FLAG), rig.host_load(DATA) == 7), (1, scope == Sys));

        let mut rig = self::rig();
        rig.read(SIBLING, DATA);
        rig.host_store(DATA, 7);
        rig.host_store(FLAG, 1);
        rig.poll(STRANGER, FLAG, Acquire, scope);
        assert_eq!(rig.read(STRANGER, DATA) == 7, scope == Sys);
    }
}

#[test]
fn ordering_is_cumulative_through_barriers_and_narrower_scopes() {
    for has_barrier in [true, false] {
        let mut rig = rig();
        rig.write(SIBLING, DATA, 7);
        if has_barrier {
            rig.barrier(0);
        }
        rig.raise(WRITER, RELAY, Release, Gpu);
        rig.poll(STRANGER, RELAY, Acquire, Gpu);
        rig.raise(STRANGER, FLAG, Release, Sys);
        assert_eq!(rig.host_load(DATA) == 7, has_barrier);

        let mut rig = self::rig();
        rig.read(SIBLING, DATA);
        rig.host_store(DATA, 7);
        rig.host_store(FLAG, 1);
        rig.poll(STRANGER, FLAG, Acquire, Sys);
        rig.raise(STRANGER, RELAY, Release, Gpu);
        rig.poll(WRITER, RELAY, Acquire, Gpu);
        if has_barrier {
            rig.barrier(0);
        }
        assert_eq!(rig.read(SIBLING, DATA) == 7, has_barrier);
    }
}

#[test]
fn only_sequentially_consistent_fences_keep_a_load_behind_a_store() {
    for (order, scope) in [(Sc, Sys), (Sc, Gpu), (Sc, Cta), (AcqRel, Sys)] {
        let mut rig = rig();
        let seen = [(WRITER, DATA, FLAG), (STRANGER, FLAG, DATA)].map(|(thread, own, other)| {
            rig.raise(thread, own, Relaxed, Sys);
            rig.fence(thread, order, scope);
            rig.load(thread, rig.access(other, Relaxed, Sys))
        });
        assert_eq!(seen != [0, 0], order == Sc && scope >= Gpu);
    }
}

#[test]
fn relaxed_stores_pass_each_other_by_the_seed_and_arrive_soon() {
    let is_passed = |seed| {
        let mut rig = Rig::new(seed, 6);
        rig.raise(WRITER, DATA, Relaxed, Sys);
        rig.raise(WRITER, FLAG, Relaxed, Sys);
        let is_passed = rig.host_load(FLAG) > rig.host_load(DATA);
        rig.wait(A_WHILE);
        assert_eq!([rig.host_load(DATA), rig.host_load(FLAG)], [1, 1]);
        is_passed
    };
    let run = || (0..32).map(is_passed).collect::<Vec<_>>();
    assert!(run().contains(&true) && run().contains(&false));
    assert_eq!(run(), run());
}

#[test]
fn a_plain_store_arrives_in_the_end() {
    let endings: [fn(&mut Rig); 3] = [
        |rig| rig.wait(LONGEST_HOLD),
        |rig| rig.model.end_launch(rig.launch),
        |rig| (1..=CAPACITY).for_each(|word| rig.write(STRANGER, 2 * word, 1)),
    ];
    for ending in endings {
        let mut rig = Rig::new(1, 2 * CAPACITY + 1);
        rig.write(WRITER, DATA, 7);
        rig.wait(A_WHILE);
        assert_eq!(rig.host_load(DATA), 0);
        ending(&mut rig);
        assert_eq!(rig.host_load(DATA), 7);
    }
}

#[test]
fn a_kernels_end_publishes_its_own_stores_to_kernels_that_start_later() {
    let mut rig = rig();
    let second = rig.model.start_launch(rig.clock);
    rig.blocks[1] = rig.model.start_block(second, 2);
    rig.write(WRITER, FLAG, 1);
    rig.write(STRANGER, DATA, 7);
    rig.model.end_launch(second);
    assert_eq!([rig.host_load(DATA), rig.host_load(FLAG), rig.read(WRITER, DATA)], [7, 0, 0]);
    let third = rig.model.start_launch(rig.clock);
    rig.blocks[1] = rig.model.start_block(third, 2);
    assert_eq!(rig.read(STRANGER, DATA), 7);
}

#[test]
fn device_scope_reaches_a_native_kernel() {
    let mut rig = rig();
    rig.read(STRANGER, RELAY);
    rig.write(WRITER, DATA, 7);
    rig.fence(WRITER, AcqRel, Gpu);
    rig.model.start_native();
    assert_eq!(rig.host_load(DATA), 7);
    rig.write(WRITER, DATA, 8);
    rig.fence(WRITER, AcqRel, Gpu);
    assert_eq!(rig.host_load(DATA), 8);
    rig.host_store(RELAY, 9);
    rig.host_store(FLAG, 1);
    rig.model.end_native();
    rig.poll(STRANGER, FLAG, Acquire, Gpu);
    assert_eq!(rig.read(STRANGER, RELAY), 9);
}

#[test]
fn the_parts_of_a_word_are_held_apart_and_overlapping_ones_keep_their_order() {
    let mut rig = rig();
    let whole = rig.access(DATA, Weak, Sys);
    let part = |at, size, order| Access { address: whole.address + at, size, order, ..whole };
    rig.store(WRITER, part(0, 4, Weak), 0x4433_2211);
    rig.store(WRITER, part(1, 1, Weak), 0xaa);
    rig.update(STRANGER, part(6, 2, Relaxed), |old| old + 0x8877);
    assert_eq!(rig.host_load(DATA), 0x8877 << 48);
    rig.host_store(DATA, 0x8877_6655 << 32);
    assert_eq!(rig.load(WRITER, part(0, 2, Weak)), 0xaa11);
    rig.fence(WRITER, AcqRel, Sys);
    assert_eq!(rig.host_load(DATA), 0x8877_6655_4433_aa11);
}

#[test]
fn sixteen_bytes_are_not_torn() {
    let mut rig = rig();
    let both = Access { size: 16, ..rig.access(DATA, Relaxed, Gpu) };
    // SAFETY: the access is to the rig's first two words.
    let seen = [(); 4].map(|()| unsafe {
        rig.model.store(&mut rig.blocks[0], both, !0);
        rig.model.load(&mut rig.blocks[1], both)
    });
    assert!(seen[0] == 0 && seen[3] == !0 && seen.iter().all(|it| [0, !0].contains(it)));
}

#[test]
fn a_scope_that_leaves_out_a_user_of_the_word_is_counted() {
    let count = |rig: &Rig| rig.blocks[0].narrow_scopes + rig.blocks[1].narrow_scopes;
    for scope in SCOPES {
        for (other, needed) in [(SIBLING, Cta), (STRANGER, Gpu)] {
            let mut rig = rig();
            rig.raise(WRITER, FLAG, Relaxed, scope);
            rig.poll(other, FLAG, Relaxed, Sys);
            assert_eq!(count(&rig) > 0, scope < needed);
        }
        let mut rig = rig();
        rig.load(WRITER, rig.access(FLAG, Relaxed, scope));
        rig.host_store(FLAG, 1);
        rig.poll(WRITER, FLAG, Relaxed, scope);
        assert_eq!(count(&rig) > 0, scope < Sys);

        let mut rig = self::rig();
        rig.load(WRITER, Access { region: Region::Peer, ..rig.access(FLAG, Relaxed, scope) });
        assert_eq!(count(&rig) > 0, scope < Sys);
    }
}
