//! Where a team's members are, and the sizes at which algorithms change.

use std::collections::HashMap;

use crate::collective::mailbox::PAYLOAD;

/// Every byte count here is a multiple of every element's size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    /// What one message carries.
    pub payload: u64,
    /// What a collective may send through messages in all.
    pub messaged: u64,
    /// Shards are multiples of this.
    pub granule: u64,
    /// Below this a shard is not worth a transfer to each member.
    pub shard: u64,
    /// The unit of a pipeline: for mapped host memory (it stays in cache), across hosts, and for a
    /// kernel.
    pub pieces: [u64; 3],
    /// Up to so many members on one host all talk to each other in one round.
    pub flat: usize,
    /// The same, for a sync when PEs outnumber cores, and each round costs a turn of the scheduler.
    pub flat_crowded: usize,
}

impl Limits {
    const DEFAULT: Self = Self {
        payload: PAYLOAD as u64,
        messaged: 16 << 10,
        granule: 64,
        shard: 4 << 10,
        pieces: [16 << 10, 128 << 10, 4 << 20],
        flat: 8,
        flat_crowded: 64,
    };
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
    pub crowded: bool,
    pub limits: Limits,
}

impl Shape {
    /// Members whose `host` is the same map each other's memory.
    pub fn new(me: usize, size: usize, crowded: bool, host: impl Fn(usize) -> usize) -> Self {
        let (mut leaders, mut known) = (Vec::new(), HashMap::new());
        let host_index = |member: usize| {
            *known.entry(host(member)).or_insert_with(|| {
                leaders.push(member as u32);
                leaders.len() as u32 - 1
            })
        };
        let hosts: Vec<u32> = (0..size).map(host_index).collect();
        let (me, size) = (me as u32, size as u32);
        let neighbours = (0..size).filter(|&m| hosts[m as usize] == hosts[me as usize]).collect();
        Self { me, size, hosts, leaders, neighbours, crowded, limits: Limits::DEFAULT }
    }

    /// How many bytes each member can give to all by messages alone.
    pub fn most_messaged(&self) -> usize {
        self.limits.payload.min(self.limits.messaged / u64::from(self.size)) as usize
    }

    pub fn is_near(&self, member: u32) -> bool {
        self.hosts[member as usize] == self.hosts[self.me as usize]
    }

    /// Whether there are several hosts, and some have several members.
    pub fn has_levels(&self) -> bool {
        (2..self.hosts.len()).contains(&self.leaders.len())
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

    /// The parent of `index` in a tree from 0, a star or binomial, and its children, nearest first.
    pub fn tree(
        &self,
        index: u32,
        star: bool,
    ) -> (Option<u32>, impl DoubleEndedIterator<Item = u32> + Clone + use<>) {
        let parent = (index > 0).then(|| if star { 0 } else { index & (index - 1) });
        let children = match star {
            true if index == 0 => self.size - 1,
            true => 0,
            false => (self.size - index).next_power_of_two().ilog2().min(index.trailing_zeros()),
        };
        (parent, (0..children).map(move |child| index + if star { child + 1 } else { 1 << child }))
    }
}
