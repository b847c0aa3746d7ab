//! Where a team's members are, and the sizes at which algorithms change.

use std::collections::HashMap;

use crate::collective::mailbox::INLINE;

/// Every byte count here is a multiple of every element's size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// What one message carries.
    pub payload: u64,
    /// Longer data is read in place from a mapped member, which saves two copies.
    pub mapped_payload: u64,
    /// What a collective may send through messages in all, however short each is.
    pub messaged: u64,
    /// Shards are multiples of this.
    pub granule: u64,
    /// Below this a shard is not worth a transfer to each member.
    pub shard: u64,
    /// The same across hosts when PEs outnumber cores, and each transfer costs a turn of the scheduler.
    pub crowded_shard: u64,
    /// The unit of a pipeline: for mapped host memory (it stays in cache), across hosts, and for a
    /// kernel.
    pub pieces: [u64; 3],
    /// The unit across hosts while a member deals with one other at a time, and so needs little scratch.
    pub stream: u64,
    /// Up to so many members on one host all talk to each other in one round.
    pub flat: usize,
    /// The radix of trees when PEs outnumber cores: a power of two. All members then share the
    /// cores, so the number of messages counts, and each level costs a turn of the scheduler.
    pub crowded_radix: u32,
    /// With more data than this, one member should not send to so many.
    pub crowded_star: u64,
    /// The network has copied a put's source when the call returns, as a socket has.
    pub buffers_puts: bool,
}

impl Limits {
    pub fn new(payload: u64, buffers_puts: bool) -> Self {
        Self {
            payload,
            mapped_payload: payload.min(1 << 10),
            messaged: 16 << 10,
            granule: 64,
            shard: 4 << 10,
            crowded_shard: 256 << 10,
            pieces: [16 << 10, 256 << 10, 4 << 20],
            stream: 1 << 20,
            flat: 8,
            crowded_radix: 64,
            crowded_star: 32 << 10,
            buffers_puts,
        }
    }
}

/// One member's view of a team. Members are numbered as in the team.
#[derive(Debug)]
pub(crate) struct Shape {
    pub me: u32,
    pub size: u32,
    /// For each member, its host's index in `leaders`.
    pub hosts: Vec<u32>,
    /// Each host's first member.
    pub leaders: Vec<u32>,
    /// The members on this host.
    pub neighbours: Vec<u32>,
    /// The fewest members on any host. So many *rails* cross the hosts: each host's first member,
    /// each host's second, and so on.
    pub rails: u32,
    /// The members of this one's rail, if it is on one and the team [has levels](Self::has_levels).
    rail: Vec<u32>,
    /// PEs outnumber cores on every host.
    pub crowded: bool,
    pub limits: Limits,
}

impl Shape {
    /// Members whose `host` is the same map each other's memory.
    pub fn new(
        me: usize,
        size: usize,
        crowded: bool,
        limits: Limits,
        host: impl Fn(usize) -> usize,
    ) -> Self {
        let (mut leaders, mut known) = (Vec::new(), HashMap::new());
        let host_index = |member: usize| {
            *known.entry(host(member)).or_insert_with(|| {
                leaders.push(member as u32);
                leaders.len() as u32 - 1
            })
        };
        let hosts: Vec<u32> = (0..size).map(host_index).collect();
        let (me, size) = (me as u32, size as u32);
        let neighbours: Vec<_> =
            (0..size).filter(|&m| hosts[m as usize] == hosts[me as usize]).collect();
        let own_rail = neighbours.partition_point(|&member| member < me) as u32;
        let (mut counts, mut rail) = (vec![0; leaders.len()], Vec::new());
        for (member, &host) in (0..).zip(&hosts) {
            if counts[host as usize] == own_rail && leaders.len() < hosts.len() {
                rail.push(member);
            }
            counts[host as usize] += 1;
        }
        let rails = counts.into_iter().min().unwrap_or(0);
        Self { me, size, hosts, leaders, neighbours, rails, rail, crowded, limits }
    }

    /// How many bytes each member can give to all by messages alone.
    pub fn most_messaged(&self) -> usize {
        (INLINE as u64).min(self.limits.messaged / u64::from(self.size)) as usize
    }

    pub fn is_near(&self, member: u32) -> bool {
        self.hosts[member as usize] == self.hosts[self.me as usize]
    }

    /// Whether there are several hosts, and some have several members.
    pub fn has_levels(&self) -> bool {
        (2..self.hosts.len()).contains(&self.leaders.len())
    }

    /// Whether every schedule starts up the tree from member 0, and not round the ring. That takes
    /// no message beyond those of a sync or reduction by the same tree.
    pub fn opens_by_tree(&self) -> bool {
        !self.has_levels() && self.prefers_trees(self.all())
    }

    /// Whether few messages matter more to `group` than few rounds.
    pub(super) fn prefers_trees(&self, group: Group<'_>) -> bool {
        self.crowded && group.size > 2 && !self.is_flat(group)
    }

    pub(super) fn is_flat(&self, group: Group<'_>) -> bool {
        group.one_host && group.size as usize <= self.limits.flat
    }

    /// The tree in which members of `group` pass on `len` bytes.
    pub(super) fn tree(&self, group: Group<'_>, len: u64) -> Tree {
        let radix = match self.crowded {
            _ if self.is_flat(group) => group.size.next_power_of_two().max(2),
            true if len <= self.limits.crowded_star => self.limits.crowded_radix,
            _ => 2,
        };
        Tree { size: group.size, digit_bits: radix.ilog2() }
    }

    pub(super) fn all(&self) -> Group<'_> {
        Group { list: None, me: self.me, size: self.size, one_host: self.leaders.len() == 1 }
    }

    pub(super) fn on_this_host(&self) -> Group<'_> {
        Group::of(&self.neighbours, self.me, true).expect("a member is on its own host")
    }

    /// The leaders, if this member is one.
    pub(super) fn among_leaders(&self) -> Option<Group<'_>> {
        Group::of(&self.leaders, self.me, false)
    }

    /// This member's rail, if it is on one.
    pub(super) fn on_own_rail(&self) -> Option<Group<'_>> {
        Group::of(&self.rail, self.me, false)
            .filter(|rail| rail.size as usize == self.leaders.len())
    }
}

/// The members that one part of an algorithm runs among, numbered from 0.
#[derive(Clone, Copy)]
pub(super) struct Group<'a> {
    /// In rising order; none for the whole team.
    list: Option<&'a [u32]>,
    pub me: u32,
    pub size: u32,
    pub one_host: bool,
}

impl<'a> Group<'a> {
    fn of(list: &'a [u32], me: u32, one_host: bool) -> Option<Self> {
        let me = list.binary_search(&me).ok()? as u32;
        Some(Self { list: Some(list), me, size: list.len() as u32, one_host })
    }

    /// The team's number for `index`, which wraps.
    pub fn member(&self, index: u32) -> u32 {
        let index = index % self.size;
        self.list.map_or(index, |list| list[index as usize])
    }

    pub fn index_of(&self, member: u32) -> Option<u32> {
        self.list.map_or(Some(member), |list| Some(list.binary_search(&member).ok()? as u32))
    }

    pub fn ahead(&self, distance: u32) -> u32 {
        self.member(self.me + distance)
    }

    pub fn behind(&self, distance: u32) -> u32 {
        self.member(self.me + self.size - distance)
    }

    /// 1, 2, 4, … below the size.
    pub fn doublings(&self) -> impl DoubleEndedIterator<Item = u32> + use<> {
        (0..self.size.next_power_of_two().ilog2()).map(|round| 1 << round)
    }
}

/// A k-nomial tree over the indices from 0, its root. A radix of 2 makes it binomial, and one that
/// reaches its size a star.
#[derive(Clone, Copy)]
pub(super) struct Tree {
    size: u32,
    digit_bits: u32,
}

impl Tree {
    /// How many levels can lie below `index`.
    fn height(self, index: u32) -> u32 {
        match index {
            0 => self.size.next_power_of_two().ilog2().div_ceil(self.digit_bits),
            _ => index.trailing_zeros() / self.digit_bits,
        }
    }

    pub fn parent(self, index: u32) -> Option<u32> {
        (index > 0).then(|| index & u32::MAX << ((self.height(index) + 1) * self.digit_bits))
    }

    /// The nearest comes first.
    pub fn children(self, index: u32) -> impl DoubleEndedIterator<Item = u32> + Clone {
        let bits = self.digit_bits;
        let level = move |level: u32| {
            (1..1 << bits).map(move |digit: u32| index + (digit << (level * bits)))
        };
        (0..self.height(index)).flat_map(level).filter(move |&child| child < self.size)
    }

    /// How many indices, from `index` on, are it or lie below it.
    pub fn span(self, index: u32) -> u32 {
        (self.size - index).min(1 << (self.height(index) * self.digit_bits))
    }
}
