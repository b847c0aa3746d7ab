//! A block's barriers. A warp arrives when all its live lanes have, and counts as 32 threads.

use super::warp::{Group, State, Warp};
use crate::ptx::access::{Order, Scope};
use crate::ptx::code::{Barrier, Source, Terminator, each_lane};
use crate::ptx::weak;

/// How many have numbers. The cluster's comes after them.
pub const BARRIERS: usize = 16;

#[derive(Clone, Copy, Default)]
struct Arrivals {
    /// A bit for each warp, and how many arrivals there were, since one that does not wait may come twice.
    warps: u32,
    count: u32,
    /// How many threads take part, if not all.
    threads: Option<u32>,
    /// As [`Barrier::tally`].
    tally: u64,
}

#[derive(Default)]
pub struct Barriers([Arrivals; BARRIERS + 1]);

fn barrier_of<'p>(group: &Group<'p>) -> &'p Barrier {
    match &group.block().terminator {
        Terminator::Barrier(barrier) => barrier,
        _ => unreachable!("the group waits at a barrier"),
    }
}

impl Warp<'_> {
    /// An operand that is the same in all of a group's lanes.
    pub fn uniform(&self, group: &Group<'_>, source: &Source) -> u32 {
        self.row(group, source)[group.lanes.trailing_zeros() as usize] as u32
    }

    /// The barrier that a group waits at, if it is in this state.
    fn barrier_number(&self, group: &Group<'_>, state: State) -> Option<usize> {
        let number = |number| self.uniform(group, number) as usize;
        (group.state == state).then(|| barrier_of(group).number.as_ref().map_or(BARRIERS, number))
    }

    /// Lets the groups that `select` go on, with the barrier's tally.
    fn release(&mut self, tally: u64, select: impl Fn(&Self, &Group<'_>) -> bool) {
        while let Some(index) = self.groups.iter().position(|group| select(self, group)) {
            let group = self.groups.swap_remove(index);
            let row = group.frame.first_register + barrier_of(&group).tally.0 as usize;
            each_lane(group.lanes).for_each(|lane| self.storage.registers[row][lane] = tally);
            self.insert(group.onward(group.lanes, 0));
        }
    }

    pub fn bit(&self) -> u32 {
        1 << (self.first_thread / 32)
    }
}

impl Barriers {
    /// Follows a warp's turn: counts its arrival, if all its lanes are at one barrier.
    pub fn note_arrival(&mut self, warp: &mut Warp<'_>, weak: &mut Option<weak::Block>) {
        let mut numbers =
            warp.groups.iter().map(|group| warp.barrier_number(group, State::AtBarrier));
        let Some(Some(number)) = numbers.next().filter(|&first| numbers.all(|it| it == first))
        else {
            return;
        };
        let arrivals = &mut self.0[number];
        (arrivals.warps, arrivals.count) = (arrivals.warps | warp.bit(), arrivals.count + 1);
        for group in &warp.groups {
            let barrier = barrier_of(group);
            if let Some(weak) = weak.as_mut().filter(|_| !barrier.waits) {
                // These threads may have ended by the time that the barrier opens.
                warp.threads(group.lanes).for_each(|it| weak.fence(it, Order::Release, Scope::Cta));
            }
            let votes = barrier.vote.lanes(&warp.storage.predicates[group.frame.first_predicate..]);
            let [yes, no] = [votes, !votes].map(|it| u64::from((it & group.lanes).count_ones()));
            arrivals.tally += yes | no << 32;
            arrivals.threads = barrier.threads.as_ref().map(|threads| warp.uniform(group, threads));
        }
        warp.groups.iter_mut().for_each(|group| group.state = State::InBarrier);
        warp.release(0, |_, group| group.state == State::InBarrier && !barrier_of(group).waits);
    }

    /// Opens each barrier that has its threads, or that waits only for warps that are not `live`.
    /// Returns how many it has opened.
    pub fn open(
        &mut self,
        warps: &mut [Warp<'_>],
        live: u32,
        weak: &mut Option<weak::Block>,
    ) -> u64 {
        let mut opened = 0;
        for (number, arrivals) in self.0.iter_mut().enumerate().filter(|(_, it)| it.count > 0) {
            let is_waiting =
                |warp: &Warp<'_>| warp.groups.iter().all(|it| it.state == State::InBarrier);
            let is_full = arrivals.threads.is_some_and(|threads| 32 * arrivals.count >= threads);
            if !is_full && (live & !arrivals.warps != 0 || !warps.iter().all(is_waiting)) {
                continue;
            }
            opened += 1;
            let Arrivals { warps: arrived, tally, .. } = std::mem::take(arrivals);
            if let Some(weak) = weak {
                let present = warps.iter().filter(|warp| warp.bit() & arrived != 0);
                weak.barrier(present.flat_map(|warp| warp.threads(warp.live)));
            }
            for warp in &mut *warps {
                warp.release(tally, |warp, group| {
                    warp.barrier_number(group, State::InBarrier) == Some(number)
                });
            }
        }
        opened
    }
}
