//! Writes steps, and the synchronisation that all algorithms share.

use super::shape::{Group, Shape};
use super::{At, Buffer, Schedule, Step};
use crate::collective::pieces;

pub(super) struct Builder<'a> {
    schedule: &'a mut Schedule,
    pub shape: &'a Shape,
    pub on_device: bool,
    /// The previous member's greeting is yet to be received.
    awaits_greeting: bool,
    copies_under_way: bool,
}

pub(super) fn at(member: u32, buffer: Buffer) -> At {
    At { member, buffer, offset: 0 }
}

impl<'a> Builder<'a> {
    pub fn new(schedule: &'a mut Schedule, shape: &'a Shape, on_device: bool) -> Self {
        Self { schedule, shape, on_device, awaits_greeting: false, copies_under_way: false }
    }

    pub fn finish(mut self) {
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

    pub fn fits_message(&self, len: u64) -> bool {
        !self.on_device && len <= self.shape.limits.payload
    }

    pub fn is_flat(&self, group: Group<'_>) -> bool {
        group.one_host && group.size as usize <= self.shape.limits.flat
    }

    /// The unit in which `len` bytes are pipelined; long ranges take larger ones, to bound the steps.
    pub fn piece(&self, one_host: bool, len: u64) -> u64 {
        let [mapped, network, kernel] = self.shape.limits.pieces;
        match (one_host, self.on_device) {
            (false, _) => network,
            (true, true) => kernel,
            (true, false) => mapped * len.div_ceil(1024 * mapped).max(1),
        }
    }

    /// The start and length of the part of `len` bytes that this member of `group` looks after.
    pub fn shard(&self, group: Group<'_>, len: u64) -> (u64, u64) {
        let each = len.div_ceil(group.size.into()).next_multiple_of(self.shape.limits.granule);
        let start = (each * u64::from(group.me)).min(len);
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

    pub fn combine(&mut self, to: At, left: At, right: At, len: u64) {
        self.push(Step::Combine { to, left, right, len });
    }

    pub fn complete(&mut self) {
        if std::mem::take(&mut self.copies_under_way) {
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

    /// Starts an algorithm whose own first messages do not go round the ring.
    pub fn greet(&mut self) {
        if self.shape.size > 1 {
            self.signal(self.shape.all().ahead(1));
            self.awaits_greeting = true;
        }
    }

    fn take_greeting(&mut self) {
        if std::mem::take(&mut self.awaits_greeting) {
            self.await_signal(self.shape.all().behind(1));
        }
    }

    /// No member of `group` goes on before all have come, and completed their copies.
    pub fn sync(&mut self, group: Group<'_>) {
        self.complete();
        let few = self.shape.crowded && group.size as usize <= self.shape.limits.flat_crowded;
        if self.is_flat(group) || group.one_host && few {
            (1..group.size).for_each(|distance| self.signal(group.ahead(distance)));
            (1..group.size).for_each(|distance| self.await_signal(group.behind(distance)));
        } else {
            for distance in group.doublings() {
                self.signal(group.ahead(distance));
                self.await_signal(group.behind(distance));
            }
        }
    }

    /// Syncs the team; only leaders talk across hosts.
    pub fn sync_all(&mut self) {
        let shape = self.shape;
        if !shape.has_levels() {
            return self.sync(shape.all());
        }
        if self.schedule.steps.is_empty() {
            self.greet();
        }
        let host = shape.on_this_host();
        let (parent, children) = host.tree(host.me, self.is_flat(host));
        children.clone().for_each(|child| self.await_signal(host.member(child)));
        if let Some(parent) = parent {
            self.signal(host.member(parent));
            self.await_signal(host.member(parent));
        }
        if let Some(leaders) = shape.among_leaders() {
            self.sync(leaders);
        }
        children.rev().for_each(|child| self.signal(host.member(child)));
    }
}
