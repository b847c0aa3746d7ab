//! The results, by route, device, memory and initiator.

use std::fmt;

use symheap::Memory;

use super::cases::Case;
use super::interpreter::Initiator;
use super::plan::{Obstacle, Setup};
use super::trial::{MEMORIES, memory_name};

#[derive(Default)]
pub struct Table {
    rows: Vec<String>,
    passed: usize,
    failed: usize,
    skipped: usize,
    missing: usize,
}

fn row(route: &str, device: &str, rest: &str) -> String {
    format!("{route:<15}{device:<14}{rest}").trim_end().into()
}

fn results(memory: &str, cells: [String; 4]) -> String {
    format!("{memory:<8}{}", cells.map(|cell| format!("{cell:<14}")).concat())
}

impl Table {
    pub fn add(&mut self, setup: &Setup, cases: &[Case], passed: &[bool]) {
        let cell = |memory: Memory, initiator: Initiator| {
            let here = |case: &Case| (case.memory, case.initiator) == (memory, initiator);
            let verdicts = cases.iter().zip(passed).filter(|(case, _)| here(case));
            match (verdicts.clone().count(), verdicts.filter(|(_, passed)| !**passed).count()) {
                (0, _) => "-".into(),
                (all, 0) => format!("{all} ok"),
                (all, failed) => format!("FAILED {failed}/{all}"),
            }
        };
        for memory in MEMORIES {
            let cells = Initiator::ALL.map(|initiator| cell(memory, initiator));
            self.rows.push(row(setup.route, setup.device, &results(memory_name(memory), cells)));
        }
        let good = passed.iter().filter(|&&passed| passed).count();
        self.passed += good;
        self.failed += passed.len() - good;
    }

    pub fn add_unavailable(&mut self, setup: &Setup, Obstacle { reason, required }: &Obstacle) {
        let (verdict, count) = match required {
            true => ("FAILED, asked for but unavailable", &mut self.missing),
            false => ("skipped", &mut self.skipped),
        };
        *count += 1;
        self.rows.push(row(setup.route, setup.device, &format!("{verdict}: {reason}")));
    }

    pub fn all_passed(&self) -> bool {
        self.failed + self.missing == 0
    }

    pub fn summary(&self) -> String {
        let verdict = if self.all_passed() { "PASSED" } else { "FAILED" };
        let (passed, failed, unavailable) = (self.passed, self.failed, self.skipped + self.missing);
        format!("{verdict}: {passed} cases passed, {failed} failed, {unavailable} rows unavailable")
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let initiators = Initiator::ALL.map(|initiator| format!("from {}", initiator.name()));
        writeln!(f, "{}", row("route", "device", &results("memory", initiators)))?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{row}"))
    }
}
