//! Reductions.
//!
//! Each element of a result is either computed by one member and copied, or by all in one order, so
//! floating-point results are the same everywhere. The order depends only on the plan and the
//! team's shape.
//!
//! An `input` is a place in this member's `Source` or `Dest`. The others' inputs, and the result in
//! `Dest`, have the same offset.

use super::At;
use super::Buffer::{Dest, Source, Work};
use super::builder::{Builder, at};
use super::shape::Group;
use crate::collective::pieces;

/// How many other hosts' pieces are fetched at once.
const FETCHES: u64 = 8;

impl Builder<'_> {
    pub fn reduce(&mut self, len: u64) {
        let (shape, all) = (self.shape, self.shape.all());
        let (source, dest) = (self.own(Source), self.own(Dest));
        let rail_shard = self.rail_shard(len).filter(|_| !self.wide);
        if all.size == 1 {
            self.copy(dest, source, len);
        } else if shape.is_flat(all) && self.fits_message(all, len) {
            self.exchange_and_fold(|_| source, len);
        } else if let Some(shard) = rail_shard {
            self.reduce_by_rails(shard);
        } else if self.is_eager(all, len) {
            self.reduce_by_messages(len);
        } else if self.wide {
            // No member can read another's partial results, which need more room than `Dest` has.
            self.reduce_shards(all, source, len, all.size);
        } else if shape.has_levels() {
            let host = shape.on_this_host();
            self.greet();
            self.reduce_to_first(host, source, len);
            if let Some(leaders) = shape.among_leaders() {
                self.reduce_among(leaders, dest, len);
            }
            self.spread(host, 0, dest, len);
        } else {
            if !self.has_shards(all, len) {
                self.greet();
            }
            self.reduce_among(all, source, len);
        }
    }

    /// Whether `len` bytes are best reduced by messages, in which a member sends all of them in each round.
    fn is_eager(&self, group: Group<'_>, len: u64) -> bool {
        self.fits_message(group, self.partial(len))
            && (group.size == 2 || !self.is_worth_sharding(group, len / 4))
    }

    fn has_shards(&self, group: Group<'_>, len: u64) -> bool {
        self.is_worth_sharding(group, len) || self.shape.is_flat(group)
    }

    /// Leaves the result in the `Dest` of all the group's members, of which there are several.
    fn reduce_among(&mut self, group: Group<'_>, input: At, len: u64) {
        let dest = self.own(Dest) + input.offset;
        if self.is_eager(group, len) {
            self.reduce_by_doubling(group, dest, input, len);
        } else if self.has_shards(group, len) {
            self.reduce_shards(group, input, len, group.size);
        } else {
            self.reduce_to_first(group, input, len);
            self.spread(group, 0, dest, len);
        }
    }

    /// Reduce-scatter on each host, a reduction along each rail, and allgather on each host. So a
    /// host's data crosses the network once, through as many NICs as the smallest host has members.
    fn reduce_by_rails(&mut self, (start, part): (u64, u64)) {
        let (host, result) = (self.shape.on_this_host(), self.own(Dest) + start);
        self.greet();
        self.sync(host);
        if let Some(rail) = self.shape.on_own_rail().filter(|_| part > 0) {
            for (done, part) in pieces(part, self.piece(true, part)) {
                let input = |distance| at(host.ahead(distance), Source) + (start + done);
                self.fold(result + done, (0..host.size).map(input), part);
            }
            self.reduce_among(rail, result, part);
            self.hand_out(host, result, part, None);
        }
        self.sync(host);
    }

    /// Each member hears from every other, and combines in the members' order.
    fn exchange_and_fold(&mut self, outgoing: impl Fn(u32) -> At, len: u64) {
        let (all, dest) = (self.shape.all(), self.own(Dest));
        let table = self.work(self.fold_bytes(len), len * u64::from(all.size));
        let own = outgoing(all.me);
        let value = |member| if member == all.me { own } else { table + len * u64::from(member) };
        self.exchange_blocks(outgoing, value, len);
        // In place, `Dest` holds an operand that the first combination would overwrite.
        let to = if all.me > 1 && !self.wide { table } else { dest };
        self.fold(to, (0..all.size).map(value), len);
        self.copy(dest, to, len);
    }

    fn reduce_by_messages(&mut self, len: u64) {
        let (shape, all, partial) = (self.shape, self.shape.all(), self.partial(len));
        let (dest, mut held) = (self.own(Dest), self.own(Source));
        // The tree opens the schedule itself, as does doubling's one exchange between two members.
        if !shape.opens_by_tree() && all.size > 2 {
            self.greet();
        }
        let sum = if self.wide { self.work(partial, partial) } else { dest };
        if self.wide {
            self.widen(sum, held, len);
            held = sum;
        }
        if !shape.has_levels() && !shape.opens_by_tree() {
            self.reduce_by_doubling(all, sum, held, partial);
            return self.narrow(dest, sum, len);
        }
        let group = if shape.has_levels() { shape.on_this_host() } else { all };
        let (tree, heard) = (shape.tree(group, 0), self.work(0, partial));
        for child in tree.children(group.me) {
            self.receive(group.member(child), heard, partial);
            self.combine(sum, held, heard, partial);
            held = sum;
        }
        if let Some(parent) = tree.parent(group.me) {
            self.send(group.member(parent), held, partial);
        } else {
            if let Some(leaders) = shape.among_leaders().filter(|_| shape.has_levels()) {
                self.reduce_by_doubling(leaders, sum, held, partial);
            }
            self.narrow(dest, sum, len);
        }
        self.spread(group, 0, dest, len);
    }

    /// Recursive doubling of partial results, from `held` to `sum`. Members past a power of two hand
    /// their part in, and get the result back.
    fn reduce_by_doubling(&mut self, group: Group<'_>, sum: At, mut held: At, len: u64) {
        let (heard, core) = (self.work(0, len), 1 << group.size.ilog2());
        if group.me >= core {
            self.send(group.behind(core), held, len);
            return self.receive(group.behind(core), sum, len);
        }
        let extra = (group.me + core < group.size).then(|| group.ahead(core));
        if let Some(extra) = extra {
            self.receive(extra, heard, len);
            self.combine(sum, held, heard, len);
            held = sum;
        }
        for bit in group.doublings().filter(|&bit| bit < core) {
            let partner = group.member(group.me ^ bit);
            self.send(partner, held, len);
            self.receive(partner, heard, len);
            let (left, right) = if group.me & bit == 0 { (held, heard) } else { (heard, held) };
            self.combine(sum, left, right, len);
            held = sum;
        }
        extra.into_iter().for_each(|extra| self.send(extra, sum, len));
    }

    /// Members reduce a shard each, and put each piece to the first `receivers` as it is done.
    fn reduce_shards(&mut self, group: Group<'_>, input: At, len: u64, receivers: u32) {
        // Short data comes here only for want of another way, and then has fewer shards.
        let parts = match self.has_shards(group, len) {
            true => group.size,
            false => len.div_ceil(self.shape.limits.shard).min(group.size.into()) as u32,
        };
        let ((start, part), puts) = (self.shard(group.me, parts, len), self.puts_among(group));
        let others = (1..group.size).map(|distance| (group.me + distance) % group.size);
        self.sync(group);
        let piece = match group.size {
            2 => self.lone_piece(group, part),
            _ => self.piece(group.one_host, part),
        };
        for (done, part) in pieces(part, piece) {
            let offset = input.offset + start + done;
            let result = self.own(Dest) + offset;
            let inputs = (0..group.size).map(|by| at(group.ahead(by), input.buffer) + offset);
            self.fold(result, inputs, part);
            for index in others.clone().filter(|&index| index < receivers) {
                match at(group.member(index), Dest) + offset {
                    to if puts => self.put(to, result, part),
                    to => self.copy(to, result, part),
                }
            }
        }
        if !puts {
            return self.sync(group);
        }
        for index in others.clone().filter(|_| group.me < parts) {
            self.signal(group.member(index));
        }
        for index in others.rev().filter(|&index| index < parts) {
            self.await_signal(group.member(index));
        }
    }

    /// Leaves the result in the first member's `Dest`. The others' buffers are in use until they
    /// next hear from their parents.
    fn reduce_to_first(&mut self, group: Group<'_>, input: At, len: u64) {
        if group.size > 1 && self.has_shards(group, len) {
            return self.reduce_shards(group, input, len, 1);
        }
        let (dest, mut held) = (self.own(Dest) + input.offset, input);
        let tree = self.shape.tree(group, len);
        for child in tree.children(group.me) {
            let member = group.member(child);
            self.await_signal(member);
            let theirs = At { member, ..if tree.span(child) == 1 { input } else { dest } };
            for (done, part) in pieces(len, self.lone_piece(group, len)) {
                self.fold(dest + done, [held + done, theirs + done].into_iter(), part);
            }
            held = dest;
        }
        match tree.parent(group.me) {
            Some(parent) => self.signal(group.member(parent)),
            None => self.copy(dest, held, len),
        }
    }

    /// How much of the start of `Work` a [`fold`](Self::fold) takes for partial results.
    fn fold_bytes(&self, len: u64) -> u64 {
        if self.wide { 2 * self.partial(len) } else { 0 }
    }

    /// Combines `inputs` in turn. The first is on this host; any others that are not are fetched
    /// into `Work`.
    fn fold(&mut self, to: At, inputs: impl Iterator<Item = At>, len: u64) {
        let (mut inputs, partial) = (inputs.peekable(), self.partial(len));
        let (mut held, mut sum) = (inputs.next().expect("there is an input"), to);
        if self.wide {
            sum = self.work(0, self.fold_bytes(len));
            self.widen(sum, held, len);
            held = sum;
        }
        while inputs.peek().is_some() {
            let mut batch = [None; FETCHES as usize];
            for ((slot, index), input) in batch.iter_mut().zip(0..).zip(&mut inputs) {
                *slot = Some(self.within_reach(input, self.fold_bytes(len) + index * len, len));
            }
            if batch.iter().flatten().any(|input| input.buffer == Work) {
                self.complete();
            }
            for mut input in batch.into_iter().flatten() {
                if self.wide {
                    self.widen(sum + partial, input, len);
                    input = sum + partial;
                }
                self.combine(sum, held, input, partial);
                held = sum;
            }
        }
        self.narrow(to, held, len);
    }

    /// `input` if it is on this host, or else a copy under way to `offset` in `Work`.
    pub fn within_reach(&mut self, input: At, offset: u64, len: u64) -> At {
        if self.shape.is_near(input.member) {
            return input;
        }
        let copy = self.work(offset, len);
        self.copy(copy, input, len);
        copy
    }

    pub fn reduce_scatter(&mut self, len: u64) {
        let (all, source) = (self.shape.all(), self.own(Source));
        let total = len * u64::from(all.size);
        let limit = self.shape.limits.messaged.max(2 * self.shape.limits.payload);
        if self.fits_message(all, len) && total <= limit {
            return self.exchange_and_fold(|to| source + len * u64::from(to), len);
        }
        self.sync_all();
        for (done, part) in pieces(len, self.piece(all.one_host, len)) {
            let input =
                |distance| at(all.ahead(distance), Source) + (len * u64::from(all.me) + done);
            self.fold(self.own(Dest) + done, (0..all.size).map(input), part);
        }
        self.sync_all();
    }
}
