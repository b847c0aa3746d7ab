//! Repeated runs, and their summary.

use std::time::{Duration, Instant};

use anyhow::Result;

#[derive(Clone, Copy, clap::Args)]
pub struct Timing {
    /// Timed runs of each figure
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub runs: u16,
    /// Milliseconds that a run should last
    #[arg(long, value_name = "MS", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=10_000))]
    run_time: u16,
}

/// How often a run repeats its work, and how long that should take, going by the run before.
#[derive(Clone, Copy)]
pub struct Pace {
    pub count: u64,
    pub expected: Duration,
}

impl Timing {
    /// Summarises the figures of runs that all have one count, and last at least half the run time.
    /// `run` also gives the seconds that it took: PEs that give the same take the same steps.
    pub fn sample<const N: usize>(
        self,
        mut run: impl FnMut(Pace) -> Result<(f64, [f64; N])>,
    ) -> Result<[Summary; N]> {
        let mut pace = Pace { count: 1, expected: Duration::ZERO };
        // It opens connections, touches pages and starts threads.
        run(pace)?;
        let (wanted, mut samples) = (f64::from(self.run_time) / 1e3, Vec::new());
        while samples.len() < self.runs.into() {
            let (seconds, figures) = run(pace)?;
            // A GPU's clock may not tick at all in a short run.
            let growth = if seconds < wanted / 2.0 { (wanted / seconds).min(100.0) } else { 1.0 };
            let count = (pace.count as f64 * growth) as u64;
            if count > pace.count {
                samples.clear();
            } else {
                samples.push(figures);
            }
            pace = Pace { count, expected: Duration::from_secs_f64(seconds * growth) };
        }
        Ok(std::array::from_fn(|at| Summary::of(samples.iter().map(|figures| figures[at]))))
    }
}

/// The seconds that `work` takes.
pub fn timed<E>(work: impl FnOnce() -> Result<(), E>) -> Result<f64, E> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Summary {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

impl Summary {
    /// There is at least one sample.
    pub fn of(samples: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = samples.collect();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        let median = sorted[last / 2].midpoint(sorted[last.div_ceil(2)]);
        Self { median, least: sorted[0], most: sorted[last] }
    }
}

#[test]
fn the_median_is_in_the_middle() {
    let summary = |samples: &[f64]| Summary::of(samples.iter().copied());
    assert_eq!(summary(&[9.0, 1.0, 2.0]), Summary { median: 2.0, least: 1.0, most: 9.0 });
    assert_eq!((summary(&[4.0, 1.0, 2.0, 8.0]).median, summary(&[5.0]).median), (3.0, 5.0));
}

#[test]
fn a_short_run_that_was_interrupted_does_not_count() {
    let mut seconds_each = [9.0, 9.0, 0.0].into_iter().chain(std::iter::repeat(1.0 / 1024.0));
    let run = |Pace { count, .. }| {
        let each = seconds_each.next().unwrap();
        Ok((each * count as f64, [each, count as f64]))
    };
    let [each, count] = Timing { runs: 3, run_time: 1000 }.sample(run).unwrap();
    assert_eq!((each.most, count.least, count.most), (1.0 / 1024.0, 1024.0, 1024.0));
}
