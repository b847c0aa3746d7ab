//! Draws a machine as a tree of NUMA nodes, bridges, GPUs and NICs.

use std::collections::BTreeSet;

use symheap::internal::topology::{Location, Preview};

/// A device, and the bridges above it within its node.
struct Leaf {
    node: Option<u32>,
    above: Vec<String>,
    label: String,
}

pub fn lines(Preview { machine, visible, .. }: &Preview) -> Vec<String> {
    let mut leaves = Vec::new();
    let mut add = |at: &Location, label| {
        let root = at.host_bridge.iter().map(|bus| format!("host bridge {bus}"));
        let switches = at.bridges.iter().map(|bridge| format!("switch {bridge}"));
        leaves.push(Leaf { node: at.node, above: root.chain(switches).collect(), label });
    };
    for gpu in &machine.gpus {
        let ordinal = visible.iter().position(|&it| it == gpu.bus_id);
        let state = ordinal.map_or("not visible".into(), |ordinal| format!("CUDA {ordinal}"));
        add(&gpu.location, format!("GPU {} ({state})", gpu.bus_id));
    }
    for nic in &machine.nics {
        let label = match (nic.bus_id, &nic.port) {
            (Some(bus_id), Some(_)) => format!("NIC {bus_id} ({nic})"),
            _ => format!("NIC {nic}"),
        };
        let state = if nic.problem.is_some() { ", not usable" } else { "" };
        add(&nic.location, label + state);
    }
    leaves.sort_by(|a, b| a.above.cmp(&b.above));

    let cpus = machine.cpus_by_node();
    let nodes: BTreeSet<_> = cpus.keys().copied().chain(leaves.iter().map(|it| it.node)).collect();
    let mut lines = Vec::new();
    for node in nodes {
        let cores = cpus.get(&node).filter(|cpus| !cpus.is_empty());
        let cores = cores.map(|cpus| format!(", cores {cpus}")).unwrap_or_default();
        lines.push(format!("NUMA node {}{cores}", super::plan::node_number(node)));
        let in_node: Vec<_> = leaves.extract_if(.., |it| it.node == node).collect();
        draw(&in_node, 0, "", &mut lines);
    }
    lines
}

/// Draws leaves that share `depth` bridges. Only the bridges at which devices part are shown.
fn draw(leaves: &[Leaf], depth: usize, indent: &str, lines: &mut Vec<String>) {
    let share =
        |a: &Leaf, b: &Leaf, at| a.above.get(at).is_some() && a.above.get(at) == b.above.get(at);
    let mut branches = leaves.chunk_by(|a, b| share(a, b, depth)).peekable();
    while let Some(branch) = branches.next() {
        let (fork, below) =
            if branches.peek().is_some() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
        match branch {
            [first, .., last] => {
                let shared = depth + (depth..).take_while(|&at| share(first, last, at)).count();
                lines.push(format!("{indent}{fork}{}", first.above[shared - 1]));
                draw(branch, shared, &format!("{indent}{below}"), lines);
            }
            _ => lines.push(format!("{indent}{fork}{}", branch[0].label)),
        }
    }
}
