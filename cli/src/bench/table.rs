//! The figures as text.

use symheap::internal::format_size;

use super::figures::{COMMON, Row, Skipped, Trial, Way};
use super::operation::Initiator;
use super::samples::Summary;
use crate::columns;

/// At least three significant digits.
fn number(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
    format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize)
}

fn cell(Summary { median, least, most }: Summary) -> String {
    format!("{} ({} to {})", number(median), number(least), number(most))
}

fn size(row: &Row) -> String {
    if row.bytes == 0 { String::new() } else { format_size(row.bytes as u64) }
}

/// No lines if there are no rows.
fn table<const N: usize>(
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let lines = columns::align(heading, rows);
    lines.iter().filter(|_| lines.len() > 1).map(|line| format!("    {line}")).collect()
}

/// A table of the rows for which `cells` has any of the common figures.
fn common_table(rows: &[Row], cells: impl Fn(&Row) -> [Option<String>; 3]) -> Vec<String> {
    let line = |row: &Row| {
        let [a, b, c] = Some(cells(row)).filter(|it| it.iter().any(Option::is_some))?;
        let [a, b, c] = [a, b, c].map(Option::unwrap_or_default);
        Some([row.operation.to_string(), size(row), a, b, c])
    };
    let [a, b, c] = COMMON.map(|measure| measure.label);
    table(["Operation", "Bytes", a, b, c], rows.iter().filter_map(line))
}

/// The tables of each way in turn, under its name.
fn by_way(rows: &[Row], tables: impl Fn(&[Row]) -> Vec<String>) -> Vec<String> {
    let section = |rows: &[Row]| {
        let Way { initiator, heap, through_proxy } = rows[0].way;
        let who = if initiator == Initiator::Host { "the" } else { "a" };
        let proxy = if through_proxy { ", through the proxy" } else { "" };
        let name = format!("\n  By {who} {initiator}, in the {heap} heap{proxy}");
        [name].into_iter().chain(tables(rows))
    };
    rows.chunk_by(|a, b| a.way == b.way).flat_map(section).collect()
}

pub fn trial(trial: &Trial) -> String {
    let form = if trial.as_threads { "threads of one process" } else { "processes" };
    let device = trial.device.as_ref().map(|(name, _)| format!("; {name}")).unwrap_or_default();
    let mut lines = vec![format!("Over {}: {} PEs as {form}{device}", trial.title(), trial.size)];
    lines.extend(trial.placements.iter().map(|(pe, text)| format!("  PE {pe}: {text}")));
    let start_up = trial.start_up.iter();
    lines.extend(start_up.map(|&(what, summary)| format!("  {}: {}", what.label, cell(summary))));
    lines.extend(by_way(&trial.rows, |rows| {
        let others = rows.iter().flat_map(|row| {
            let own = row.figures.iter().filter(|(what, _)| !COMMON.contains(what));
            own.map(|&(what, summary)| {
                [row.operation.to_string(), size(row), what.label.into(), cell(summary)]
            })
        });
        let common = common_table(rows, |row| COMMON.map(|what| row.figure(what).map(cell)));
        [common, table(["Operation", "Bytes", "Figure", ""], others)].concat()
    }));
    lines.join("\n") + "\n\n"
}

fn nearest_against_farthest(near: &Trial, far: &Trial) -> Vec<String> {
    let change = |row: &Row| {
        let same =
            |it: &&Row| (it.way, it.operation, it.bytes) == (row.way, row.operation, row.bytes);
        let other = far.rows.iter().find(same);
        COMMON.map(|what| {
            let ratio = row.figure(what)?.median / other?.figure(what)?.median;
            Some(format!("{:+.0}%", 100.0 * (ratio - 1.0)))
        })
    };
    let mut lines = vec!["The nearest NIC against the farthest".to_owned()];
    if near.placements == far.placements {
        lines.push("  Both jobs used the same NICs, so these differences are noise.".into());
    }
    lines.extend(by_way(&near.rows, |rows| common_table(rows, change)));
    lines.push(String::new());
    lines
}

/// What follows the last trial.
pub fn ending(trials: &[Trial], skipped: &[Skipped]) -> String {
    let by_nic: Vec<_> = trials.iter().filter(|it| it.nic.is_some() && !it.staged).collect();
    let mut lines = match by_nic[..] {
        [near, far] => nearest_against_farthest(near, far),
        _ => Vec::new(),
    };
    lines.extend(skipped.iter().map(|it| format!("Skipped {}: {}", it.what, it.reason)));
    lines.push("Medians, with the least and the most of the runs. All data was checked.\n".into());
    lines.join("\n")
}

#[test]
fn numbers_keep_three_digits() {
    let shown = [0.0, 0.001234, -12.34, 98765.4].map(number);
    assert_eq!(shown, ["0", "0.00123", "-12.3", "98765"]);
}
