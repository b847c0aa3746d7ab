//! Scans, whose order of additions depends only on the plan and the team's shape.

use super::Buffer::{Dest, Source};
use super::Step;
use super::builder::{Builder, at};
use crate::collective::pieces;

impl Builder<'_> {
    pub fn scan(&mut self, len: u64, inclusive: bool) {
        let (all, partial) = (self.shape.all(), self.partial(len));
        let few_rounds =
            !self.shape.is_flat(all) && !self.on_device && partial <= self.shape.limits.messaged;
        if self.fits_message(all, partial) || few_rounds {
            return self.scan_by_doubling(len, inclusive);
        }
        // Each member scans a shard across the team, with two running sums that take turns.
        let (start, part) = self.shard(all.me, all.size, len);
        self.sync_all();
        for (done, part) in pieces(part, self.piece(false, part)) {
            let (offset, partial) = (start + done, self.partial(part));
            let mut sums = [self.work(0, partial), self.work(partial, partial)];
            self.complete();
            self.push(Step::Zero { offset: 0, len: partial });
            for member in 0..all.size {
                let [before, after] = sums;
                let input = self.within_reach(at(member, Source) + offset, 2 * partial, part);
                self.complete();
                if member == 0 || self.wide {
                    self.widen(after, input, part);
                    self.complete();
                }
                if member > 0 {
                    self.combine(after, before, if self.wide { after } else { input }, partial);
                }
                let mut result = if inclusive { after } else { before };
                if self.wide {
                    let rounded = self.work(2 * partial + part, part);
                    self.narrow(rounded, result, part);
                    result = rounded;
                }
                self.copy(at(member, Dest) + offset, result, part);
                sums.reverse();
            }
        }
        self.sync_all();
    }

    /// After the round at `distance`, a member holds the sum of twice that many, up to itself.
    fn scan_by_doubling(&mut self, len: u64, inclusive: bool) {
        let (all, partial) = (self.shape.all(), self.partial(len));
        let [sum, heard, others] = [0, 1, 2].map(|index| self.work(index * partial, partial));
        self.greet();
        self.widen(sum, self.own(Source), len);
        self.push(Step::Zero { offset: others.offset, len: partial });
        for distance in all.doublings() {
            if all.me + distance < all.size {
                self.send(all.ahead(distance), sum, partial);
            }
            if all.me >= distance {
                self.receive(all.behind(distance), heard, partial);
                self.combine(sum, heard, sum, partial);
                match (inclusive, distance) {
                    (true, _) => {}
                    (false, 1) => self.copy(others, heard, partial),
                    (false, _) => self.combine(others, heard, others, partial),
                }
            }
        }
        self.narrow(self.own(Dest), if inclusive { sum } else { others }, len);
    }
}
