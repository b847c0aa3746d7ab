//! Reductions and scans.
//!
//! Each element of a result is either computed by one member and copied, or by all in one order, so
//! floating-point results are the same everywhere. The order depends only on the plan, the team's
//! size and its hosts.

use super::Buffer::{self, Dest, Source};
use super::builder::{Builder, at};
use super::shape::Group;
use super::{At, Step};
use crate::collective::pieces;

/// How many other hosts' pieces are fetched at once.
const FETCHES: u64 = 8;

impl Builder<'_> {
    pub fn reduce(&mut self, len: u64) {
        let shape = self.shape;
        let all = shape.all();
        if all.size == 1 {
            self.copy(self.own(Dest), self.own(Source), len);
        } else if self.is_flat(all) && self.fits_message(len) {
            self.reduce_flat(len);
        } else if shape.has_levels() {
            let host = shape.on_this_host();
            self.greet();
            self.reduce_to_first(host, Source, len);
            if let Some(leaders) = shape.among_leaders() {
                self.reduce_among(leaders, Dest, len);
            }
            self.spread(host, 0, Dest, len);
        } else {
            // Between two members, doubling's one exchange already goes round the ring.
            let one_exchange = all.size == 2 && self.fits_message(len);
            if !one_exchange && !self.has_shards(all, len) {
                self.greet();
            }
            self.reduce_among(all, Source, len);
        }
    }

    fn has_shards(&self, group: Group<'_>, len: u64) -> bool {
        let enough = len / u64::from(group.size) >= self.shape.limits.shard;
        !self.fits_message(len) && (enough || self.is_flat(group))
    }

    /// Leaves the result in the `Dest` of all the group's members, of which there are several.
    fn reduce_among(&mut self, group: Group<'_>, input: Buffer, len: u64) {
        if self.fits_message(len) {
            self.reduce_by_doubling(group, input, len);
        } else if self.has_shards(group, len) {
            self.reduce_shards(group, input, len, group.size);
        } else {
            self.reduce_to_first(group, input, len);
            self.spread(group, 0, Dest, len);
        }
    }

    /// Everyone hears from everyone, and combines in the members' order.
    fn reduce_flat(&mut self, len: u64) {
        let (all, source) = (self.shape.all(), self.own(Source));
        let table = self.work(0, len * u64::from(all.size));
        let value =
            |member| if member == all.me { source } else { table + len * u64::from(member) };
        self.exchange_blocks(|_| source, value, len);
        for member in 1..all.size {
            let to = if member + 1 == all.size { self.own(Dest) } else { table };
            self.combine(to, if member == 1 { value(0) } else { table }, value(member), len);
        }
    }

    /// Recursive doubling. Members past a power of two hand their part in, and get the result back.
    fn reduce_by_doubling(&mut self, group: Group<'_>, input: Buffer, len: u64) {
        let (dest, heard, mut held) = (self.own(Dest), self.work(0, len), self.own(input));
        let core = 1 << group.size.ilog2();
        if group.me >= core {
            self.send(group.behind(core), held, len);
            return self.receive(group.behind(core), dest, len);
        }
        let extra = (group.me + core < group.size).then(|| group.ahead(core));
        if let Some(extra) = extra {
            self.receive(extra, heard, len);
            self.combine(dest, held, heard, len);
            held = dest;
        }
        for bit in group.doublings().filter(|&bit| bit < core) {
            let partner = group.member(group.me ^ bit);
            self.send(partner, held, len);
            self.receive(partner, heard, len);
            let (left, right) = if group.me & bit == 0 { (held, heard) } else { (heard, held) };
            self.combine(dest, left, right, len);
            held = dest;
        }
        extra.into_iter().for_each(|extra| self.send(extra, dest, len));
    }

    /// Each member reduces a shard, and puts each piece to the first `receivers` as it is done.
    fn reduce_shards(&mut self, group: Group<'_>, input: Buffer, len: u64, receivers: u32) {
        let (start, part) = self.shard(group, len);
        self.sync(group);
        for (done, part) in pieces(part, self.piece(group.one_host, part)) {
            let offset = start + done;
            let (result, others) = (self.own(Dest) + offset, 1..group.size);
            let inputs = others.clone().map(|distance| at(group.ahead(distance), input) + offset);
            self.fold(result, self.own(input) + offset, inputs, part);
            for index in others.map(|distance| (group.me + distance) % group.size) {
                if index < receivers {
                    self.copy(at(group.member(index), Dest) + offset, result, part);
                }
            }
        }
        self.sync(group);
    }

    /// Leaves the result in the first member's `Dest`. The others' buffers are in use until they
    /// next hear from their parents.
    fn reduce_to_first(&mut self, group: Group<'_>, input: Buffer, len: u64) {
        if group.size > 1 && self.has_shards(group, len) {
            return self.reduce_shards(group, input, len, 1);
        }
        let (dest, mut held, star) = (self.own(Dest), self.own(input), self.is_flat(group));
        let (parent, children) = group.tree(group.me, star);
        for child in children {
            let member = group.member(child);
            if self.fits_message(len) {
                let heard = self.work(0, len);
                self.receive(member, heard, len);
                self.combine(dest, held, heard, len);
            } else {
                self.await_signal(member);
                let is_leaf = group.tree(child, star).1.next().is_none();
                let theirs = at(member, if is_leaf { input } else { Dest });
                for (done, part) in pieces(len, self.piece(group.one_host, len)) {
                    self.fold(dest + done, held + done, [theirs + done].into_iter(), part);
                }
            }
            held = dest;
        }
        match parent.map(|parent| group.member(parent)) {
            Some(parent) if self.fits_message(len) => self.send(parent, held, len),
            Some(parent) => self.signal(parent),
            None => self.copy(dest, held, len),
        }
    }

    /// Combines `first` with each of `rest` in turn. Those on other hosts are fetched into `Work`.
    fn fold(&mut self, to: At, first: At, rest: impl Iterator<Item = At> + Clone, len: u64) {
        let (mut held, mut rest) = (first, rest.peekable());
        while rest.peek().is_some() {
            let mut batch = [None; FETCHES as usize];
            for ((slot, index), input) in batch.iter_mut().zip(0..).zip(&mut rest) {
                *slot = Some(self.within_reach(input, index * len, len));
            }
            if batch.iter().flatten().any(|input| input.buffer == Buffer::Work) {
                self.complete();
            }
            for input in batch.into_iter().flatten() {
                self.combine(to, held, input, len);
                held = to;
            }
        }
        self.copy(to, held, len);
    }

    /// `input` if it is on this host, or else a copy under way to `offset` in `Work`.
    fn within_reach(&mut self, input: At, offset: u64, len: u64) -> At {
        if self.shape.is_near(input.member) {
            return input;
        }
        let copy = self.work(offset, len);
        self.copy(copy, input, len);
        copy
    }

    pub fn reduce_scatter(&mut self, len: u64) {
        let all = self.shape.all();
        self.sync_all();
        for (done, part) in pieces(len, self.piece(all.one_host, len)) {
            let input =
                |distance| at(all.ahead(distance), Source) + (len * u64::from(all.me) + done);
            self.fold(self.own(Dest) + done, input(0), (1..all.size).map(input), part);
        }
        self.sync_all();
    }

    pub fn scan(&mut self, len: u64, inclusive: bool) {
        let all = self.shape.all();
        let few_rounds = !self.is_flat(all) && !self.on_device && len <= self.shape.limits.messaged;
        if self.fits_message(len) || few_rounds {
            return self.scan_by_doubling(len, inclusive);
        }
        // Each member scans a shard across the team, with two running sums that take turns.
        let (start, part) = self.shard(all, len);
        self.sync_all();
        for (done, part) in pieces(part, self.piece(false, part)) {
            let (offset, mut sums) = (start + done, [self.work(0, part), self.work(part, part)]);
            self.complete();
            self.push(Step::Zero { offset: 0, len: part });
            for member in 0..all.size {
                let (input, [before, after]) = (at(member, Source) + offset, sums);
                if member == 0 {
                    self.copy(after, input, part);
                    self.complete();
                } else {
                    let input = self.within_reach(input, 2 * part, part);
                    self.complete();
                    self.combine(after, before, input, part);
                }
                self.copy(at(member, Dest) + offset, if inclusive { after } else { before }, part);
                sums.reverse();
            }
        }
        self.sync_all();
    }

    /// After the round at `distance`, a member holds the sum of twice that many, up to itself.
    fn scan_by_doubling(&mut self, len: u64, inclusive: bool) {
        let all = self.shape.all();
        let [sum, heard, others] = [0, 1, 2].map(|index| self.work(index * len, len));
        self.greet();
        self.copy(sum, self.own(Source), len);
        self.push(Step::Zero { offset: others.offset, len });
        for distance in all.doublings() {
            if all.me + distance < all.size {
                self.send(all.ahead(distance), sum, len);
            }
            if all.me >= distance {
                self.receive(all.behind(distance), heard, len);
                self.combine(sum, heard, sum, len);
                match (inclusive, distance) {
                    (true, _) => {}
                    (false, 1) => self.copy(others, heard, len),
                    (false, _) => self.combine(others, heard, others, len),
                }
            }
        }
        self.copy(self.own(Dest), if inclusive { sum } else { others }, len);
    }
}
