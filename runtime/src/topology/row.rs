//! What a PE has been given, for people.

use std::fmt;

use super::plan::{self, Share};
use super::{Distance, Machine, Nic};

/// All that one PE is given.
#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// Its GPU, cores and memory.
    pub share: Share,
    /// Its NICs, and how far each is from its GPU, or else from its cores.
    pub nics: Vec<(Nic, Distance)>,
}

impl Row {
    pub(super) fn new(machine: &Machine, share: Share, nics: Vec<&Nic>) -> Self {
        let with_distance = |nic: &Nic| (nic.clone(), plan::distance_to(machine, &share, nic));
        let nics = nics.into_iter().map(with_distance).collect();
        Self { share, nics }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cores {}", self.share.cpus)?;
        self.share.node.iter().try_for_each(|node| write!(f, " of NUMA node {node}"))?;
        self.share.gpu.iter().try_for_each(|gpu| write!(f, ", GPU {gpu}"))?;
        self.nics.iter().try_for_each(|(nic, distance)| write!(f, ", NIC {nic} ({distance})"))
    }
}
