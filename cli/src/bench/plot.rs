//! The figures as a picture: a column of panels for each job, and a row for each kind of figure.

use anyhow::Result;
use clap::ValueEnum;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use symheap::internal::format_size;

use super::figures::{BANDWIDTH, LATENCY, Measure, RATE, Row, Trial};
use super::operation::{Family, Heap, Initiator, Operation};
use super::samples::Summary;

const PANEL: (u32, u32) = (440, 270);
const HEADER: u32 = 84;
const FONT: &str = "sans-serif";

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// What a row of panels shows: one operation over sizes, or side by side those that have no size.
struct Subject {
    operations: Vec<Operation>,
    measure: Measure,
}

impl Subject {
    fn has_sizes(&self) -> bool {
        self.operations[0].has_sizes()
    }

    /// Where a row goes on the horizontal axis, and its figure.
    fn point(&self, row: &Row) -> Option<(f64, Summary)> {
        let place = self.operations.iter().position(|&it| it == row.operation)?;
        let x = if self.has_sizes() { (row.bytes as f64).log2() } else { place as f64 };
        Some((x, row.figure(self.measure)?))
    }

    fn label(&self, x: f64) -> String {
        if self.has_sizes() {
            format_size(x.exp2().round() as u64)
        } else {
            self.operations[x as usize].to_string()
        }
    }
}

fn subjects(trials: &[&Trial]) -> Vec<Subject> {
    let is_shown =
        |it: &Operation| it.family() != Family::Study && trials.iter().any(|t| t.has(*it));
    let shown = Operation::value_variants().iter().copied().filter(is_shown);
    let (sized, plain): (Vec<_>, Vec<_>) = shown.partition(|it| it.has_sizes());
    let sized = sized.into_iter().flat_map(|it| [LATENCY, BANDWIDTH].map(|what| (vec![it], what)));
    let plain = [LATENCY, RATE].map(|what| (plain.clone(), what));
    let all = sized.chain(plain).filter(|(operations, _)| !operations.is_empty());
    all.map(|(operations, measure)| Subject { operations, measure }).collect()
}

/// Each initiator with each heap.
fn series() -> impl Iterator<Item = (Initiator, Heap)> {
    let with_heaps = |&by| Heap::value_variants().iter().map(move |&heap| (by, heap));
    Initiator::value_variants().iter().flat_map(with_heaps)
}

/// Colours that the colour-blind can tell apart.
fn colour(initiator: Initiator) -> RGBColor {
    match initiator {
        Initiator::Host => RGBColor(0, 114, 178),
        Initiator::Stream => RGBColor(230, 159, 0),
        Initiator::Kernel => RGBColor(0, 158, 115),
    }
}

pub fn svg(trials: &[Trial]) -> Result<String> {
    let has_curves = |it: &&Trial| it.rows.iter().any(|row| row.figure(LATENCY).is_some());
    let trials: Vec<_> = trials.iter().filter(has_curves).collect();
    let subjects = subjects(&trials);
    let (columns, rows) = (trials.len().max(2), subjects.len().max(1));
    let mut text = String::new();
    {
        let size = (PANEL.0 * columns as u32, HEADER + PANEL.1 * rows as u32);
        let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
        page.fill(&WHITE)?;
        let (header, body) = page.split_vertically(HEADER);
        legend(&header, &trials)?;
        for (subject, areas) in subjects.iter().zip(body.split_evenly((rows, 1))) {
            for (trial, area) in trials.iter().zip(areas.split_evenly((1, trials.len()))) {
                panel(&area, subject, trial, &trials)?;
            }
        }
        page.present()?;
    }
    Ok(text)
}

fn legend(area: &Area<'_>, trials: &[&Trial]) -> Result<()> {
    let device = trials.iter().find_map(|it| it.device.as_ref());
    let device = device.map(|(name, _)| format!(", {name}")).unwrap_or_default();
    let pes = trials.first().map_or(0, |it| it.size);
    let title = format!("symheap bench: {pes} PEs{device}. Medians; bars span the runs");
    area.draw(&Text::new(title, (16, 12), (FONT, 20)))?;
    let ways = || trials.iter().flat_map(|it| &it.rows).map(|it| (it.way.initiator, it.way.heap));
    for (at, (by, heap)) in series().filter(|&it| ways().any(|way| way == it)).enumerate() {
        let (x, y) = (16 + 230 * (at as i32 / 2), 50 + 20 * (at as i32 % 2));
        let (ends, style) = ([(x, y), (x + 36, y)], colour(by).stroke_width(2));
        match heap {
            Heap::Host => area.draw(&PathElement::new(ends, style)),
            Heap::Device => area.draw(&DashedPathElement::new(ends, 6, 4, style)),
        }?;
        area.draw(&Circle::new((x + 18, y), 4, marker(by, heap)))?;
        area.draw(&Text::new(format!("{by}, {heap} heap"), (x + 44, y - 6), (FONT, 15)))?;
    }
    Ok(())
}

fn marker(initiator: Initiator, heap: Heap) -> ShapeStyle {
    ShapeStyle { filled: heap == Heap::Host, ..colour(initiator).stroke_width(1) }
}

/// Its axes are those that fit `all` trials, so that a row's panels can be compared.
fn panel(area: &Area<'_>, subject: &Subject, trial: &Trial, all: &[&Trial]) -> Result<()> {
    let points: Vec<_> =
        all.iter().flat_map(|it| &it.rows).flat_map(|it| subject.point(it)).collect();
    let mut ticks: Vec<_> = points.iter().map(|&(x, _)| x).collect();
    ticks.sort_by(f64::total_cmp);
    ticks.dedup();
    let across = ticks[0] - 0.5..ticks[ticks.len() - 1] + 0.5;
    let ticks = ticks.iter().copied().step_by(ticks.len().div_ceil(8)).collect();
    let least = points.iter().map(|(_, it)| it.least).fold(f64::INFINITY, f64::min);
    let most = points.iter().map(|(_, it)| it.most).fold(0.0, f64::max);
    let (bottom, top) = (least.log10().floor(), most.log10().floor() + 1.0);
    let decades = (bottom as i32..=top as i32).map(f64::from).collect();

    let name =
        if subject.has_sizes() { format!("{} over", subject.operations[0]) } else { "Over".into() };
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{name} {}", trial.title()), (FONT, 17))
        .margin(10)
        .x_label_area_size(36)
        .y_label_area_size(66)
        .build_cartesian_2d(Axis(across, ticks), Axis(bottom..top, decades))?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 13))
        .x_label_formatter(&|&x| subject.label(x))
        .y_label_formatter(&|&y| format!("{:.*}", (-y).max(0.0) as usize, 10f64.powf(y)))
        .x_desc(if subject.has_sizes() { "Bytes" } else { "" })
        .y_desc(subject.measure.label)
        .draw()?;

    for (at, (by, heap)) in series().enumerate() {
        let aside = if subject.has_sizes() { 0.0 } else { (at as f64 - 2.5) / 10.0 };
        let rows = trial.rows.iter().filter(|it| (it.way.initiator, it.way.heap) == (by, heap));
        let points: Vec<_> = rows.flat_map(|it| subject.point(it)).collect();
        let at = |x: f64, figure: f64| (x + aside, figure.log10());
        let medians: Vec<_> = points.iter().map(|&(x, it)| at(x, it.median)).collect();
        let (line, style) = (medians.clone(), colour(by).stroke_width(2));
        if subject.has_sizes() {
            match heap {
                Heap::Host => chart.draw_series(LineSeries::new(line, style)),
                Heap::Device => chart.draw_series(DashedLineSeries::new(line, 6, 4, style)),
            }?;
        }
        let bar = |&(x, it): &(f64, Summary)| {
            PathElement::new([at(x, it.least), at(x, it.most)], colour(by))
        };
        chart.draw_series(points.iter().map(bar))?;
        chart.draw_series(medians.into_iter().map(|it| Circle::new(it, 4, marker(by, heap))))?;
    }
    Ok(())
}

/// A linear axis with these ticks.
struct Axis(std::ops::Range<f64>, Vec<f64>);

impl Ranged for Axis {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let share = (value - self.0.start) / (self.0.end - self.0.start);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<H: plotters::coord::ranged1d::KeyPointHint>(&self, _: H) -> Vec<f64> {
        self.1.clone()
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.0.clone()
    }
}
