//! The model of a machine, and how far apart its parts are.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use super::{BusId, Cpus};

/// Processors, GPUs and NICs, and where each lies.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Machine {
    /// By number.
    pub(super) cpus: BTreeMap<usize, Cpu>,
    /// By number.
    pub(super) nodes: BTreeMap<u32, Node>,
    /// All of them, visible or not, by bus id.
    pub gpus: Vec<Gpu>,
    /// Each port, by bus id.
    pub nics: Vec<Nic>,
}

/// A logical processor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cpu {
    /// Equal for the hardware threads of one core.
    pub core: usize,
    pub node: Option<u32>,
    /// The kernel's number for its node, which a topology file need not share.
    pub memory: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Node {
    pub socket: Option<u32>,
    /// The firmware's relative cost of reaching each node.
    pub costs: BTreeMap<u32, u32>,
}

/// A place in the PCI tree.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// Its NUMA node, unless that is -1.
    pub node: Option<u32>,
    /// The root bus, such as `0000:3a`. Topology files name none.
    pub host_bridge: Option<String>,
    /// The root port and switch ports above it, from the top.
    pub bridges: Vec<BusId>,
}

/// A GPU.
#[derive(Debug, Clone, PartialEq)]
pub struct Gpu {
    /// Its PCI address.
    pub bus_id: BusId,
    /// Where it lies.
    pub location: Location,
}

/// One port of a NIC.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Nic {
    /// Its PCI address. A software NIC may have none.
    pub bus_id: Option<BusId>,
    /// The verbs device and port, which a topology file may leave out.
    pub port: Option<(String, u8)>,
    /// Where it lies.
    pub location: Location,
    /// Whether it is known to speak RoCE, and so cannot reach InfiniBand ports.
    pub roce: bool,
    /// Why a job cannot use it, as a clause that names it.
    pub problem: Option<String>,
}

/// `name:port`, or else the bus id.
impl fmt::Display for Nic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.port, self.bus_id) {
            (Some((name, port)), _) => write!(f, "{name}:{port}"),
            (None, Some(bus_id)) => bus_id.fmt(f),
            (None, None) => f.write_str("an unnamed NIC"),
        }
    }
}

/// What lies between two locations. Nearer is less.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    /// Only switches. It holds how many bridges are above both.
    Switch(Reverse<usize>),
    /// One host bridge.
    HostBridge,
    /// The links within a NUMA node.
    Node,
    /// One of them has no NUMA node.
    Unknown,
    /// The links within a socket, at this cost.
    Socket(u32),
    /// The links between sockets, at this cost.
    AcrossSockets(u32),
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Switch(_) => "same switch",
            Self::HostBridge => "same host bridge",
            Self::Node => "same NUMA node",
            Self::Unknown => "unknown distance",
            Self::Socket(_) => "same socket",
            Self::AcrossSockets(_) => "crosses sockets",
        })
    }
}

impl Machine {
    /// The processors of each NUMA node. `None` holds those that have no node, if there are any.
    pub fn cpus_by_node(&self) -> BTreeMap<Option<u32>, Cpus> {
        let of = |node| self.cpus.iter().filter(move |(_, cpu)| cpu.node == node).map(|it| *it.0);
        let nodeless = of(None).next().map(|_| None);
        let nodes = self.nodes.keys().copied().map(Some).chain(nodeless);
        nodes.map(|node| (node, of(node).collect())).collect()
    }

    /// A processor that the model lacks is a core of its own, on no node.
    pub(super) fn cpu(&self, number: usize) -> Cpu {
        self.cpus.get(&number).copied().unwrap_or(Cpu { core: number, node: None, memory: None })
    }

    pub(super) fn gpu(&self, bus_id: BusId) -> Option<&Gpu> {
        self.gpus.iter().find(|gpu| gpu.bus_id == bus_id)
    }

    /// Puts devices in order. With one node, a device that names none is on it.
    pub(super) fn tidy(&mut self) {
        self.gpus.sort_by_key(|gpu| gpu.bus_id);
        self.gpus.dedup_by_key(|gpu| gpu.bus_id);
        self.nics.sort_by(|a, b| (a.bus_id, &a.port).cmp(&(b.bus_id, &b.port)));
        let nodes = self.cpus_by_node();
        if let (1, Some(&only)) = (nodes.len(), nodes.keys().next()) {
            let gpus = self.gpus.iter_mut().map(|gpu| &mut gpu.location);
            for location in gpus.chain(self.nics.iter_mut().map(|nic| &mut nic.location)) {
                location.node = location.node.or(only);
            }
        }
    }

    pub(super) fn distance(&self, a: &Location, b: &Location) -> Distance {
        let by_node = self.node_distance(a.node, b.node);
        // A virtual machine may hang devices of several nodes on one made-up bridge.
        if by_node > Distance::Unknown {
            return by_node;
        }
        match a.bridges.iter().zip(&b.bridges).take_while(|(a, b)| a == b).count() {
            0 if a.host_bridge.is_some() && a.host_bridge == b.host_bridge => Distance::HostBridge,
            0 => by_node,
            shared => Distance::Switch(Reverse(shared)),
        }
    }

    pub(super) fn node_distance(&self, a: Option<u32>, b: Option<u32>) -> Distance {
        let (Some(a), Some(b)) = (a, b) else { return Distance::Unknown };
        let socket = |node| self.nodes.get(&node).and_then(|node| node.socket);
        let cost = self.nodes.get(&a).and_then(|node| node.costs.get(&b)).map_or(u32::MAX, |c| *c);
        match socket(a) {
            _ if a == b => Distance::Node,
            Some(own) if Some(own) == socket(b) => Distance::Socket(cost),
            _ => Distance::AcrossSockets(cost),
        }
    }
}
