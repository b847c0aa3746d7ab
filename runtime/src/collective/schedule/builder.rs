//! Writes steps, and the synchronisation that all algorithms share.

use super::shape::{Group, Shape};
use super::{At, Buffer, Plan, Schedule, Step};
use crate::collective::pieces;

pub(super) struct Builder<'a> {
    schedule: &'a mut Schedule,
    pub shape: &'a Shape,
    pub on_device: bool,
    /// As in [`Plan`].
    pub wide: bool,
    /// The previous member's greeting is yet to be received.
    awaits_greeting: bool,
    copies_under_way: bool,
    /// Unlike copies, these need not be complete before the next message.
    puts_under_way: bool,
}

pub(super) fn at(member: u32, buffer: Buffer) -> At {
    At { member, buffer, offset: 0 }
}

impl<'a> Builder<'a> {
    pub fn new(schedule: &'a mut Schedule, shape: &'a Shape, plan: Plan) -> Self {
        let (Plan { on_device, wide, .. }, [awaits_greeting, copies_under_way, puts_under_way]) =
            (plan, [false; 3]);
        Self { schedule, shape, on_device, wide, awaits_greeting, copies_under_way, puts_under_way }
    }

    pub fn finish(mut self) {
        self.copies_under_way |= self.puts_under_way;
        self.complete();
        self.take_greeting();
    }

    pub fn own(&self, buffer: Buffer) -> At {
        at(self.shape.me, buffer)
    }

    /// `len` bytes of `Work`.
    pub fn work(&mut self, offset: u64, len: u64) -> At {
        self.schedule.work_bytes = self.schedule.work_bytes.max(offset + len);
        self.own(Buffer::Work) + offset
    }

    /// Whether members of `group` send each other `len` bytes eagerly, in one message.
    pub fn fits_message(&self, group: Group<'_>, len: u64) -> bool {
        let limits = &self.shape.limits;
        !self.on_device
            && len <= if group.one_host { limits.mapped_payload } else { limits.payload }
    }

    /// Whether longer data travels among `group` by puts that a signal follows.
    pub fn puts_among(&self, group: Group<'_>) -> bool {
        !self.on_device && !group.one_host
    }

    /// Whether `len` bytes are worth a transfer between each two members of `group`.
    pub fn is_worth_sharding(&self, group: Group<'_>, len: u64) -> bool {
        let limits = &self.shape.limits;
        let takes_turns = self.puts_among(group) && self.shape.prefers_trees(group);
        len / u64::from(group.size) >= if takes_turns { limits.crowded_shard } else { limits.shard }
    }

    /// This member's rail's part of `len` bytes, if they are worth sharing out among the rails.
    pub fn rail_shard(&self, len: u64) -> Option<(u64, u64)> {
        let Shape { rails, limits, .. } = *self.shape;
        let is_long = rails > 1 && len / u64::from(rails) >= limits.shard;
        (is_long && !self.on_device && self.shape.has_levels())
            .then(|| self.shard(self.shape.on_this_host().me, rails, len))
    }

    /// The unit in which `len` bytes are pipelined; long ranges take larger ones, to bound the steps.
    pub fn piece(&self, one_host: bool, len: u64) -> u64 {
        let [mapped, network, kernel] = self.shape.limits.pieces;
        match (one_host, self.on_device) {
            (false, _) => network * len.div_ceil(1024 * network).max(1),
            (true, true) => kernel,
            (true, false) => mapped * len.div_ceil(1024 * mapped).max(1),
        }
    }

    /// As [`piece`](Self::piece), for a member of `group` that deals with one other at a time.
    pub fn lone_piece(&self, group: Group<'_>, len: u64) -> u64 {
        let least = if self.puts_among(group) { self.shape.limits.stream } else { 0 };
        self.piece(group.one_host, len).max(least)
    }

    /// The start and length of part `index` of `len` bytes, which have `parts`.
    pub fn shard(&self, index: u32, parts: u32, len: u64) -> (u64, u64) {
        let each = len.div_ceil(parts.into()).next_multiple_of(self.shape.limits.granule);
        let start = (each * u64::from(index)).min(len);
        (start, each.min(len - start))
    }

    pub fn push(&mut self, step: Step) {
        self.copies_under_way |= match step {
            Step::Copy { to, from, .. } => to.member != from.member || self.on_device,
            Step::CopyStrided { .. } | Step::Gather => true,
            _ => false,
        };
        self.schedule.steps.push(step);
    }

    pub fn copy(&mut self, to: At, from: At, len: u64) {
        if len > 0 && to != from {
            self.push(Step::Copy { to, from, len });
        }
    }

    /// Writes a member's memory for it to see after the next [`signal`](Self::signal) to it, which
    /// saves the round trip of a completion. Nothing writes `from` again in this call.
    pub fn put(&mut self, to: At, from: At, len: u64) {
        let blocking = self.shape.limits.buffers_puts;
        self.puts_under_way |= !blocking;
        self.push(Step::Put { to, from, len, blocking });
    }

    /// Combines partial results of `len` bytes.
    pub fn combine(&mut self, to: At, left: At, right: At, len: u64) {
        self.push(Step::Combine { to, left, right, len, wide: self.wide });
    }

    /// The bytes of a partial result of `len` bytes of elements.
    pub fn partial(&self, len: u64) -> u64 {
        len << u32::from(self.wide)
    }

    /// Makes a partial result of `len` bytes of elements.
    pub fn widen(&mut self, to: At, from: At, len: u64) {
        match self.wide {
            true => self.push(Step::Convert { to, from, len, widens: true }),
            false => self.copy(to, from, len),
        }
    }

    /// Makes `len` bytes of elements of a partial result.
    pub fn narrow(&mut self, to: At, from: At, len: u64) {
        match self.wide {
            true => self.push(Step::Convert { to, from, len, widens: false }),
            false => self.copy(to, from, len),
        }
    }

    pub fn complete(&mut self) {
        if std::mem::take(&mut self.copies_under_way) {
            self.puts_under_way = false;
            self.push(Step::Complete);
        }
    }

    /// Sends `len` bytes in as many messages as it takes, and at least one, after the copies so far.
    pub fn send(&mut self, to: u32, from: At, len: u64) {
        self.complete();
        for (done, part) in pieces(len.max(1), self.shape.limits.payload) {
            self.push(Step::Send { to, from: from + done, len: part.min(len) });
        }
    }

    pub fn receive(&mut self, from: u32, to: At, len: u64) {
        self.take_greeting();
        for (done, part) in pieces(len.max(1), self.shape.limits.payload) {
            self.push(Step::Receive { from, to: to + done, len: part.min(len) });
        }
    }

    pub fn signal(&mut self, to: u32) {
        self.send(to, self.own(Buffer::Work), 0);
    }

    pub fn await_signal(&mut self, from: u32) {
        self.receive(from, self.own(Buffer::Work), 0);
    }

    /// Opens an algorithm whose own first messages do not.
    pub fn greet(&mut self) {
        let all = self.shape.all();
        if self.shape.opens_by_tree() {
            self.arrive(all);
        } else if all.size > 1 {
            self.signal(all.ahead(1));
            self.awaits_greeting = true;
        }
    }

    /// Opens an algorithm whose own first messages go round the ring.
    pub fn open_by_ring(&mut self) {
        if self.shape.opens_by_tree() {
            self.greet();
        }
    }

    fn take_greeting(&mut self) {
        if std::mem::take(&mut self.awaits_greeting) {
            self.await_signal(self.shape.all().behind(1));
        }
    }

    /// Tells this member's parent that it has come, once all below it have.
    fn arrive(&mut self, group: Group<'_>) {
        let tree = self.shape.tree(group, 0);
        tree.children(group.me).for_each(|child| self.await_signal(group.member(child)));
        tree.parent(group.me).into_iter().for_each(|parent| self.signal(group.member(parent)));
    }

    /// No member of `group` goes on before all have come, and completed their copies. Only leaders
    /// talk across hosts. A sync of the whole team can open a schedule.
    pub fn sync(&mut self, group: Group<'_>) {
        let shape = self.shape;
        self.complete();
        if group.size == shape.size && shape.has_levels() {
            if self.schedule.steps.is_empty() {
                self.greet();
            }
            self.sync_by_tree(shape.on_this_host(), shape.among_leaders());
        } else if shape.prefers_trees(group) {
            self.sync_by_tree(group, None);
        } else if shape.is_flat(group) {
            (1..group.size).for_each(|distance| self.signal(group.ahead(distance)));
            (1..group.size).for_each(|distance| self.await_signal(group.behind(distance)));
        } else {
            for distance in group.doublings() {
                self.signal(group.ahead(distance));
                self.await_signal(group.behind(distance));
            }
        }
    }

    pub fn sync_all(&mut self) {
        self.sync(self.shape.all());
    }

    /// Goes up the tree and down again. In between, its root syncs with `leaders`.
    fn sync_by_tree(&mut self, group: Group<'_>, leaders: Option<Group<'_>>) {
        let tree = self.shape.tree(group, 0);
        self.arrive(group);
        tree.parent(group.me)
            .into_iter()
            .for_each(|parent| self.await_signal(group.member(parent)));
        leaders.into_iter().for_each(|leaders| self.sync(leaders));
        tree.children(group.me).rev().for_each(|child| self.signal(group.member(child)));
    }
}
