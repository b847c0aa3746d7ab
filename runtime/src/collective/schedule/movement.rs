//! The collectives in which each member has data for every other.

use super::Buffer::{Dest, Source};
use super::builder::{Builder, at};
use super::{At, NOTE, Spacing, Step};

impl Builder<'_> {
    pub fn concatenate(&mut self, len: u64) {
        let (shape, all) = (self.shape, self.shape.all());
        let (source, dest) = (self.own(Source), self.own(Dest));
        let (own, total) = (dest + len * u64::from(all.me), len * u64::from(all.size));
        let is_short = self.fits_message(all, len);
        // Doubling's longest run is of half the blocks.
        let is_messaged = total <= shape.limits.messaged
            || !shape.opens_by_tree() && self.fits_message(all, len * u64::from(all.size / 2));
        if is_short && is_messaged {
            self.copy(own, source, len);
            self.share_blocks(dest, len);
        } else if is_short && shape.opens_by_tree() {
            self.copy(own, source, len);
            self.gather_blocks(dest, len);
            self.spread(all, 0, dest, total);
        } else if self.puts_among(all) && !shape.has_levels() {
            self.sync_all();
            for distance in all.doublings() {
                let to = all.ahead(distance);
                for (offset, part) in self.runs(all.me, distance, len) {
                    let from = if distance == 1 { source } else { dest + offset };
                    self.put(at(to, Dest) + offset, from, part);
                }
                self.signal(to);
                if distance == 1 {
                    self.copy(own, source, len);
                }
                self.await_signal(all.behind(distance));
            }
        } else {
            self.sync_all();
            for member in (0..all.size).map(|distance| all.ahead(distance)) {
                self.copy(dest + len * u64::from(member), at(member, Source), len);
            }
            self.sync_all();
        }
    }

    /// Fills in a table that has a block for each member, of which each starts with its own, by
    /// messages alone.
    fn share_blocks(&mut self, table: At, len: u64) {
        let all = self.shape.all();
        if self.shape.opens_by_tree() {
            self.gather_blocks(table, len);
            return self.send_down(all, 0, table, len * u64::from(all.size));
        }
        if self.shape.is_flat(all) {
            let block = |member: u32| table + len * u64::from(member);
            return self.exchange_blocks(|_| block(all.me), block, len);
        }
        for distance in all.doublings() {
            let (ahead, behind) = (all.ahead(distance), all.behind(distance));
            self.runs(all.me, distance, len)
                .for_each(|(at, len)| self.send(ahead, table + at, len));
            for (at, len) in self.runs(behind, distance, len) {
                self.receive(behind, table + at, len);
            }
        }
    }

    /// The offsets and lengths of what `member` passes on in a round of Bruck's allgather. Each round
    /// doubles the run of blocks held, which ends at one's own and may wrap.
    fn runs(
        &self,
        member: u32,
        distance: u32,
        len: u64,
    ) -> impl Iterator<Item = (u64, u64)> + use<> {
        let size = self.shape.size;
        let count = distance.min(size - distance);
        let unwrapped = count.min(member + 1);
        let wrapped = count - unwrapped;
        [(member + 1 - unwrapped, unwrapped), (size - wrapped, wrapped)]
            .into_iter()
            .filter(|run| run.1 > 0)
            .map(move |(first, count)| (len * u64::from(first), len * u64::from(count)))
    }

    /// Fills in such a table on member 0, by messages up the tree that opens the schedule.
    fn gather_blocks(&mut self, table: At, len: u64) {
        let (tree, me) = (self.shape.tree(self.shape.all(), 0), self.shape.me);
        let below = |member| (table + len * u64::from(member), len * u64::from(tree.span(member)));
        for child in tree.children(me) {
            self.receive(child, below(child).0, below(child).1);
        }
        tree.parent(me).into_iter().for_each(|parent| self.send(parent, below(me).0, below(me).1));
    }

    /// One round of messages between all members.
    pub fn exchange_blocks(
        &mut self,
        outgoing: impl Fn(u32) -> At,
        incoming: impl Fn(u32) -> At,
        len: u64,
    ) {
        let all = self.shape.all();
        self.open_by_ring();
        (1..all.size).map(|by| all.ahead(by)).for_each(|to| self.send(to, outgoing(to), len));
        for from in (1..all.size).map(|by| all.behind(by)) {
            self.receive(from, incoming(from), len);
        }
    }

    pub fn collect(&mut self) {
        let notes = self.work(0, NOTE * u64::from(self.shape.size));
        self.share_blocks(notes, NOTE);
        self.push(Step::Gather);
        self.sync_all();
    }

    pub fn exchange(&mut self, len: u64, strides: Option<Spacing>) {
        let (all, source, dest) = (self.shape.all(), self.own(Source), self.own(Dest));
        let block = |first: At, member: u32| first + len * u64::from(member);
        if strides.is_none() && self.fits_message(all, len) {
            self.exchange_blocks(|to| block(source, to), |from| block(dest, from), len);
            return self.copy(block(dest, all.me), block(source, all.me), len);
        }
        self.sync_all();
        for member in (0..all.size).map(|distance| all.ahead(distance)) {
            let Some(strides) = strides else {
                self.copy(block(dest, member), block(at(member, Source), all.me), len);
                continue;
            };
            let count = len / strides.element;
            let to = dest + count * strides.dest * u64::from(member);
            let from = at(member, Source) + count * strides.source * u64::from(all.me);
            self.push(Step::CopyStrided { to, from, count, strides });
        }
        self.sync_all();
    }

    pub fn exchange_varying(&mut self) {
        let (me, table) = (self.shape.me, NOTE * u64::from(self.shape.size));
        let (incoming, outgoing) = (self.work(0, table), self.work(table, table));
        let note = |table: At, member: u32| table + NOTE * u64::from(member);
        self.exchange_blocks(|to| note(outgoing, to), |from| note(incoming, from), NOTE);
        self.copy(note(incoming, me), note(outgoing, me), NOTE);
        self.push(Step::Gather);
        self.sync_all();
    }
}
