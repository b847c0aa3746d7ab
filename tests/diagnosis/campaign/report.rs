//! A campaign's counts and times. Nothing is asserted of the times.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::trial::{Fault, Phase, Trial};
use super::verdict::{Ending, Verdict};

#[derive(Default)]
pub struct Report {
    /// The seeds of the trials that went wrong.
    pub failed: Vec<u64>,
    counts: BTreeMap<(Fault, Phase, Ending), usize>,
    times: BTreeMap<(&'static str, &'static str), Vec<Duration>>,
}

impl Report {
    pub fn add(&mut self, trial: &Trial, verdict: Option<Verdict>) {
        let Some(Verdict { ending, times }) = verdict else { return self.failed.push(trial.seed) };
        *self.counts.entry((trial.fault, trial.phase, ending)).or_default() += 1;
        let kind = match (trial.is_cut(), trial.hosts.contains(&1)) {
            _ if trial.is_watched => "any fault of a watched job",
            (true, _) => "a cut, with a limit of 1 s",
            (false, true) => "a death across hosts",
            (false, false) => "a death on one host",
        };
        for (until, time) in ["all calls fail", "all drop the job"].into_iter().zip(times) {
            time.inspect(|&time| self.times.entry((kind, until)).or_default().push(time));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((fault, phase, ending), count) in &self.counts {
            writeln!(out, "{count:5} {fault:?} in {phase:?}: {ending:?}")?;
        }
        for ((kind, until), times) in &self.times {
            let mut times = times.clone();
            times.sort();
            let [median, most, longest] =
                [50, 99, 100].map(|it| times[(times.len() - 1) * it / 100]);
            writeln!(
                out,
                "From {kind} until {until}, {} jobs: median {median:.1?}, 99% {most:.1?}, longest {longest:.1?}",
                times.len()
            )?;
        }
        write!(out, "{} passed, {} failed", self.counts.values().sum::<usize>(), self.failed.len())
    }
}
