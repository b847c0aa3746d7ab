//! Broadcasts, which also end the reductions and allgathers that go through a tree.

use super::At;
use super::Buffer::{Dest, Source};
use super::builder::{Builder, at};
use super::shape::Group;
use crate::collective::pieces;

impl Builder<'_> {
    pub fn broadcast(&mut self, root: u32, writes_root: bool, len: u64) {
        let (shape, all) = (self.shape, self.shape.all());
        let (source, dest) = (self.own(Source), self.own(Dest));
        if let Some(shard) = self.rail_shard(len) {
            self.broadcast_by_rails(root, shard);
        } else {
            match self.puts_among(all) && !self.fits_message(all, len) {
                true => self.sync_all(),
                false => self.greet(),
            }
            if shape.has_levels() {
                let (host, roots_host) = (shape.on_this_host(), shape.hosts[root as usize]);
                if let Some(root) = host.index_of(root) {
                    self.spread(host, root, source, len);
                }
                if let Some(leaders) = shape.among_leaders() {
                    let from = if leaders.member(roots_host) == root { source } else { dest };
                    self.spread(leaders, roots_host, from, len);
                }
                if !shape.is_near(root) {
                    self.spread(host, 0, dest, len);
                }
            } else {
                self.spread(all, root, source, len);
            }
        }
        if shape.me == root && writes_root {
            self.copy(dest, source, len);
        }
    }

    /// Each rail carries a shard between the hosts, and its members hand that to their neighbours.
    fn broadcast_by_rails(&mut self, root: u32, (start, part): (u64, u64)) {
        let shape = self.shape;
        self.sync_all();
        if let Some(rail) = shape.on_own_rail().filter(|_| part > 0) {
            let is_by_root =
                |index| shape.hosts[rail.member(index) as usize] == shape.hosts[root as usize];
            let first = (0..rail.size).find(|&index| is_by_root(index));
            let first = first.expect("a rail has a member on each host");
            let held_by = |member| self.own(if member == root { Source } else { Dest }) + start;
            let (from, held) = (held_by(rail.member(first)), held_by(shape.me));
            if rail.me == first {
                self.copy(held, at(root, Source) + start, part);
                self.complete();
            }
            self.spread(rail, first, from, part);
            self.hand_out(shape.on_this_host(), held, part, Some(root));
        }
        self.sync(shape.on_this_host());
    }

    /// Starts to copy `held` to the same offset in the `Dest` of the group's others, but for `except`.
    pub fn hand_out(&mut self, group: Group<'_>, held: At, len: u64, except: Option<u32>) {
        for other in (1..group.size).map(|distance| group.ahead(distance)) {
            if Some(other) != except {
                self.copy(at(other, Dest) + held.offset, held, len);
            }
        }
    }

    /// Copies the root's `from` to the same offset in the `Dest` of the group's other members. If
    /// that takes [puts](Self::puts_among), the root knows that they are all ready for it.
    pub fn spread(&mut self, group: Group<'_>, root: u32, from: At, len: u64) {
        let (shape, dest) = (self.shape, self.own(Dest) + from.offset);
        if self.fits_message(group, len) {
            return self.send_down(group, root, if group.me == root { from } else { dest }, len);
        }
        // Where all members share the cores, sharing out the sends gains nothing.
        let is_pipelined = self.puts_among(group) && shape.crowded;
        if group.size > 2
            && !shape.is_flat(group)
            && !is_pipelined
            && self.is_worth_sharding(group, len)
        {
            return self.scatter_and_share(group, root, from, len);
        }
        let member = |index: u32| group.member(root + index);
        let holder = |index| At { member: member(index), ..if index == 0 { from } else { dest } };
        let (tree, me) = (shape.tree(group, len), (group.me + group.size - root) % group.size);
        if self.puts_among(group) {
            // Pieces only help a member that passes them on.
            let piece = if group.size > 2 { self.lone_piece(group, len) } else { len };
            for (done, part) in pieces(len, piece) {
                tree.parent(me).into_iter().for_each(|parent| self.await_signal(member(parent)));
                for child in tree.children(me).rev() {
                    self.put(holder(child) + done, holder(me) + done, part);
                    self.signal(member(child));
                }
            }
            return;
        }
        if let Some(parent) = tree.parent(me) {
            self.await_signal(member(parent));
            self.copy(holder(me), holder(parent), len);
            self.signal(member(parent));
        }
        tree.children(me).rev().for_each(|child| self.signal(member(child)));
        tree.children(me).for_each(|child| self.await_signal(member(child)));
    }

    /// Fills each member's `held` with the root's, by messages alone.
    pub fn send_down(&mut self, group: Group<'_>, root: u32, held: At, len: u64) {
        let (tree, me) = (self.shape.tree(group, len), (group.me + group.size - root) % group.size);
        if let Some(parent) = tree.parent(me) {
            self.receive(group.member(root + parent), held, len);
        }
        tree.children(me).rev().for_each(|child| self.send(group.member(root + child), held, len));
    }

    /// Each member fetches a shard and passes it on, so that none sends the data more than twice.
    fn scatter_and_share(&mut self, group: Group<'_>, root: u32, from: At, len: u64) {
        let (root, (start, part)) = (group.member(root), self.shard(group.me, group.size, len));
        let held = if self.shape.me == root { from } else { self.own(Dest) + from.offset } + start;
        self.sync(group);
        self.copy(held, At { member: root, ..from } + start, part);
        self.complete();
        self.hand_out(group, held, part, Some(root));
        self.sync(group);
    }
}
