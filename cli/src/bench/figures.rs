//! What was measured, and its form in JSON.

use serde_json::{Value, json};
use symheap::NicChoice;

use super::operation::{Heap, Initiator, Operation};
use super::samples::Summary;

/// A kind of figure. Both names end in its unit.
#[derive(Clone, Copy, PartialEq)]
pub struct Measure {
    pub key: &'static str,
    pub label: &'static str,
}

impl Measure {
    pub const fn new(key: &'static str, label: &'static str) -> Self {
        Self { key, label }
    }
}

pub const LATENCY: Measure = Measure::new("latency_us", "Latency, µs");
pub const BANDWIDTH: Measure = Measure::new("megabytes_per_second", "Bandwidth, MB/s");
pub const RATE: Measure = Measure::new("million_per_second", "Rate, million/s");
pub const COMMON: [Measure; 3] = [LATENCY, BANDWIDTH, RATE];

pub type Figures = Vec<(Measure, Summary)>;

pub fn named<const N: usize>(measures: [Measure; N], summaries: [Summary; N]) -> Figures {
    measures.into_iter().zip(summaries).collect()
}

/// Who starts operations, on which heap, and whether the proxy carries them out.
#[derive(Clone, Copy, PartialEq)]
pub struct Way {
    pub initiator: Initiator,
    pub heap: Heap,
    pub through_proxy: bool,
}

pub struct Row {
    pub way: Way,
    pub operation: Operation,
    pub bytes: usize,
    pub figures: Figures,
}

impl Row {
    pub fn figure(&self, measure: Measure) -> Option<Summary> {
        self.figures.iter().find(|(it, _)| *it == measure).map(|&(_, summary)| summary)
    }
}

#[derive(PartialEq, serde::Serialize)]
pub struct Skipped {
    pub what: String,
    pub reason: String,
}

impl Skipped {
    pub fn new(what: impl ToString, reason: impl ToString) -> Self {
        Self { what: what.to_string(), reason: reason.to_string() }
    }
}

/// What one job measured.
pub struct Trial {
    pub route: String,
    pub proxy: bool,
    pub staged: bool,
    pub nic: Option<NicChoice>,
    pub size: usize,
    pub as_threads: bool,
    /// Its name and whether it is a GPU, if the job opened one.
    pub device: Option<(String, bool)>,
    /// The initiator and the target, and what each was given.
    pub placements: [(usize, String); 2],
    pub rows: Vec<Row>,
    pub start_up: Figures,
    pub skipped: Vec<Skipped>,
}

impl Trial {
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.start_up.is_empty()
    }

    pub fn has(&self, operation: Operation) -> bool {
        self.rows.iter().any(|row| row.operation == operation)
            || (operation == Operation::StartUp && !self.start_up.is_empty())
    }

    pub fn title(&self) -> String {
        let proxy = if self.proxy { " with --proxy" } else { "" };
        let staged = if self.staged { ", staged" } else { "" };
        let nic = self.nic.map(|nic| format!(", through the {nic} NIC")).unwrap_or_default();
        format!("{}{proxy}{staged}{nic}", self.route)
    }
}

pub fn json(trials: &[Trial], skipped: &[Skipped]) -> String {
    let with = |mut object: Value, figures: &Figures| {
        figures.iter().for_each(|(measure, summary)| object[measure.key] = json!(summary));
        object
    };
    let row = |Row { way, operation, bytes, figures }: &Row| {
        let about = json!({
            "operation": operation.to_string(),
            "initiator": way.initiator.to_string(),
            "memory": way.heap.to_string(),
            "through_proxy": way.through_proxy,
            "bytes": bytes,
        });
        with(about, figures)
    };
    let trial = |trial: &Trial| {
        let placement = |(pe, text): &(usize, String)| json!({"pe": pe, "placement": text});
        json!({
            "route": trial.route,
            "proxy": trial.proxy,
            "staged": trial.staged,
            "nic": trial.nic.map(|nic| nic.to_string()),
            "size": trial.size,
            "threads": trial.as_threads,
            "device": trial.device.as_ref().map(|(name, _)| name),
            "pes": trial.placements.each_ref().map(placement),
            "rows": trial.rows.iter().map(row).collect::<Value>(),
            "start_up": with(Value::Null, &trial.start_up),
        })
    };
    let report = json!({
        "version": env!("CARGO_PKG_VERSION"),
        "trials": trials.iter().map(trial).collect::<Value>(),
        "skipped": skipped,
    });
    format!("{report:#}\n")
}
