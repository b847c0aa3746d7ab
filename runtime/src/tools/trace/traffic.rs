//! Who sent how much to whom. Every operation is counted, whatever becomes of its event.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::event::{Initiator, Opcode, Operation, RouteName};

/// Rows in the printed table. A row is one PE's, so the job's largest are among each PE's largest.
const ROWS: usize = 32;

/// Data that went one way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Flow {
    from: u32,
    to: u32,
    route: RouteName,
    by: Initiator,
    /// Whether the receiver asked for it.
    fetched: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Amount {
    operations: u64,
    bytes: u64,
}

impl Amount {
    fn add(&mut self, more: Self) {
        self.operations = self.operations.saturating_add(more.operations);
        self.bytes = self.bytes.saturating_add(more.bytes);
    }
}

/// The flows of the operations that one PE has started.
#[derive(Default)]
pub(super) struct TrafficMatrix(BTreeMap<Flow, Amount>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Summary {
    flows: u64,
    largest: Vec<(Flow, Amount)>,
    totals: BTreeMap<RouteName, Amount>,
}

impl TrafficMatrix {
    pub fn add(&mut self, rank: u32, operation: &Operation) {
        let Operation { opcode, peer, bytes, route, by, .. } = *operation;
        let fetched = opcode == Opcode::Get;
        let (from, to) = if fetched { (peer, rank) } else { (rank, peer) };
        let amount = self.0.entry(Flow { from, to, route, by, fetched }).or_default();
        amount.add(Amount { operations: 1, bytes });
    }

    pub fn summary(&self) -> Summary {
        let largest = self.0.iter().map(|(&flow, &amount)| (flow, amount)).collect();
        let mut summary = Summary { flows: self.0.len() as u64, largest, totals: BTreeMap::new() };
        for &(flow, amount) in &summary.largest {
            summary.totals.entry(flow.route).or_default().add(amount);
        }
        summary.trim();
        summary
    }
}

impl Summary {
    fn trim(&mut self) {
        self.largest.sort_unstable_by_key(|&(flow, amount)| (Reverse(amount.bytes), flow));
        self.largest.truncate(ROWS);
    }

    pub fn absorb(&mut self, other: &Self) {
        self.flows = self.flows.saturating_add(other.flows);
        self.largest.extend(&other.largest);
        for (&route, &more) in &other.totals {
            self.totals.entry(route).or_default().add(more);
        }
        self.trim();
    }

    pub fn table(mut self) -> String {
        use std::fmt::Display;
        let line = |[from, to, route, by, operations, bytes]: [&dyn Display; 6]| {
            format!("  {from:>5} {to:>5}  {route:6}  {by:12} {operations:>12} {bytes:>16}\n")
        };
        let mut table = line([&"From", &"To", &"Route", &"By", &"Operations", &"Bytes"]);
        self.largest.sort_unstable_by_key(|&(flow, _)| flow);
        for (Flow { from, to, route, by, fetched }, amount) in &self.largest {
            let by = format!("{by}{}", if *fetched { " get" } else { "" });
            table += &line([from, to, route, &by, &amount.operations, &amount.bytes]);
        }
        if let rest @ 1.. = self.flows.saturating_sub(self.largest.len() as u64) {
            table += &format!("  and {rest} smaller rows, which the totals include\n");
        }
        for (route, amount) in &self.totals {
            table += &line([&"all", &"all", route, &"all", &amount.operations, &amount.bytes]);
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_jobs_table_has_its_largest_rows_and_exact_totals() {
        let mut job = Summary::default();
        for rank in 0..100 {
            let mut traffic = TrafficMatrix::default();
            for peer in 0..100 {
                let (bytes, route, by) =
                    (u64::from(100 * rank + peer), RouteName::Tcp, Initiator::Host);
                traffic.add(
                    rank,
                    &Operation { opcode: Opcode::Put, peer, bytes, route, by, at: (0, 0) },
                );
            }
            job.absorb(&traffic.summary());
        }
        let table = job.table();
        let rows: Vec<Vec<_>> = table.lines().map(|it| it.split_whitespace().collect()).collect();
        assert_eq!(rows.len(), 1 + ROWS + 2);
        assert_eq!(rows[1], ["99", "68", "tcp", "host", "1", "9968"]);
        assert_eq!(rows[ROWS + 1][..2], ["and", "9968"]);
        assert_eq!(rows[ROWS + 2], ["all", "all", "tcp", "all", "10000", "49995000"]);
    }
}
