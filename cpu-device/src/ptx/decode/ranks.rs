//! Ranks basic blocks so that divergent lanes reconverge as early as they can.
//!
//! A warp always runs its lanes of least rank. Ranks follow a topological order in which each loop
//! is contiguous, so lanes that reach a join wait there for all that can still reach it. An edge
//! back to a loop's header ranks after the loop's body, so no lane starts the next iteration early.

use std::collections::HashMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

use crate::ptx::code::BasicBlock;

/// An edge's rank until it is known whether the edge goes back.
pub const UNRANKED: u32 = u32::MAX;

pub fn assign(blocks: &mut [BasicBlock]) {
    let all: Vec<u32> = (0..blocks.len() as u32).collect();
    let graph = subgraph(blocks, &all);
    let reachable = Dfs::new(&graph, NodeIndex::new(0)).iter(&graph).map(|node| graph[node]);
    rank_region(blocks, &reachable.collect::<Vec<_>>(), &mut 0);
    let ranks: Vec<u32> = blocks.iter().map(|block| block.rank).collect();
    let edges = blocks.iter_mut().flat_map(|block| &mut block.successors);
    edges.filter(|it| it.rank == UNRANKED).for_each(|it| it.rank = ranks[it.target as usize]);
}

/// The blocks of `region`, and the edges among them that are not known to go back.
fn subgraph(blocks: &[BasicBlock], region: &[u32]) -> DiGraph<u32, ()> {
    let mut graph = DiGraph::new();
    let nodes: HashMap<_, _> = region.iter().map(|&block| (block, graph.add_node(block))).collect();
    for block in region {
        let edges = blocks[*block as usize].successors.iter().filter(|it| it.rank == UNRANKED);
        for &target in edges.filter_map(|edge| nodes.get(&edge.target)) {
            graph.add_edge(nodes[block], target, ());
        }
    }
    graph
}

/// `region` is in depth-first order, so a loop's header comes before the rest of it.
fn rank_region(blocks: &mut [BasicBlock], region: &[u32], next: &mut u32) {
    let graph = subgraph(blocks, region);
    for mut component in kosaraju_scc(&graph).into_iter().rev() {
        component.sort();
        let header = graph[component[0]];
        if component.len() == 1 && !graph.contains_edge(component[0], component[0]) {
            blocks[header as usize].rank = *next;
        } else {
            let body: Vec<u32> = component.iter().map(|&node| graph[node]).collect();
            rank_back_edges(blocks, &body, header, 0);
            rank_region(blocks, &body, next);
            rank_back_edges(blocks, &body, header, *next);
        }
        *next += 1;
    }
}

fn rank_back_edges(blocks: &mut [BasicBlock], body: &[u32], header: u32, rank: u32) {
    for &block in body {
        let edges = blocks[block as usize].successors.iter_mut();
        edges.filter(|edge| edge.target == header).for_each(|edge| edge.rank = rank);
    }
}
