//! Shares a machine out among the PEs of one host. Nothing here touches the system.
//! Each resource has a file: `gpus`, `nics` and `cores`.

mod cores;
mod gpus;
mod nics;

use std::collections::BTreeMap;

pub(super) use self::nics::{distance_to, nics};
use super::{BusId, Cpus, Machine};

/// What a PE may be given.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Bounds {
    /// What its cpuset and its launcher allow.
    pub cpus: Cpus,
    /// In CUDA's order; only one if the program or the user has chosen.
    pub gpus: Vec<BusId>,
}

/// A PE's GPU, cores and memory.
#[derive(Debug, Clone, PartialEq)]
pub struct Share {
    /// Its GPU, if it has one.
    pub gpu: Option<BusId>,
    /// That GPU's place in the PE's bounds, which tells apart the MIG instances of one GPU.
    pub(super) gpu_index: usize,
    /// Its logical processors.
    pub cpus: Cpus,
    /// The NUMA node that holds all of them, if one does.
    pub node: Option<u32>,
}

pub(super) fn shares(machine: &Machine, pes: &[Bounds]) -> Vec<Share> {
    let picks = gpus::assign(machine, pes);
    let gpu_of = |pe: usize| picks[pe].map(|index| pes[pe].gpus[index]);
    let home_of = |pe: usize| machine.gpu(gpu_of(pe)?)?.location.node;
    let mut cpus = vec![Cpus::default(); pes.len()];
    // PEs that are allowed different processors have been bound by someone else.
    for (allowed, members) in groups(pes.iter().map(|pe| &pe.cpus)) {
        let homes: Vec<_> = members.iter().map(|&pe| home_of(pe)).collect();
        for (pe, share) in members.into_iter().zip(cores::divide(machine, allowed, &homes)) {
            cpus[pe] = share;
        }
    }
    let share = |(pe, cpus): (usize, Cpus)| {
        let node = match cpus.is_empty() {
            true => home_of(pe),
            false => common(cpus.iter().map(|&cpu| machine.cpu(cpu).node)),
        };
        Share { gpu: gpu_of(pe), gpu_index: picks[pe].unwrap_or(0), cpus, node }
    };
    cpus.into_iter().enumerate().map(share).collect()
}

/// The node that all have, if there is one.
pub(super) fn common(mut nodes: impl Iterator<Item = Option<u32>>) -> Option<u32> {
    let first = nodes.next()?;
    first.filter(|_| nodes.all(|node| node == first))
}

/// The positions at which each key occurs.
fn groups<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, Vec<usize>> {
    let mut groups = BTreeMap::<K, Vec<usize>>::new();
    keys.enumerate().for_each(|(position, key)| groups.entry(key).or_default().push(position));
    groups
}

/// One of `parts` runs, whose lengths differ by one at most.
fn part<T>(items: &[T], index: usize, parts: usize) -> &[T] {
    &items[index * items.len() / parts..(index + 1) * items.len() / parts]
}
