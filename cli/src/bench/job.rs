//! One job's measurements, as each of its PEs goes through them.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, ensure};
use symheap::internal::topology::row_of;
use symheap::internal::{Raw, format_size};
use symheap::{Memory, Pe, Settings, Stream};

use super::arena::Arena;
use super::figures::{BANDWIDTH, COMMON, Figures, LATENCY, RATE, Row, Skipped, Trial, Way, named};
use super::kernel::Kernels;
use super::operation::{Family, Initiator, Operation};
use super::plan::Setup;
use super::samples::{Summary, Timing};
use super::studies::kernels::Study;
use super::studies::{overlap, reduce, staged};
use super::{Args, cores, host, stream};
use crate::options;

/// A stream of transfers has this many under way, or as many as fit in [`WINDOW_WORDS`].
const WINDOW: usize = 64;
const WINDOW_WORDS: usize = (4 << 20) / 8;
/// How many words streamed single values cycle through: on the host, as many as in `benches/host.c`.
const HOST_VALUES: usize = 512;
const KERNEL_VALUES: usize = 1 << 20;

fn window_of(words: usize) -> usize {
    (WINDOW_WORDS / words).clamp(1, WINDOW)
}

/// The words that each array of an arena needs.
fn room(setup: &Setup, sizes: &[usize], pes: usize) -> usize {
    let need = |operation: Operation, words: usize| match operation.family() {
        Family::Word if setup.uses(Initiator::Kernel) => KERNEL_VALUES,
        Family::Word => HOST_VALUES,
        _ if operation.is_wide() => words * pes,
        _ => words * window_of(words),
    };
    let needs = setup.operations.iter().flat_map(|&it| sizes.iter().map(move |&n| need(it, n)));
    needs.max().unwrap_or(1)
}

/// Collective. PE 0 gets the figures.
pub fn measure(pe: &Pe, args: &Args, setup: &Setup, as_threads: bool) -> Result<Option<Trial>> {
    ensure!(pe.size() >= 2, "the benchmark needs at least 2 PEs, and its launcher started 1");
    if as_threads && setup.settings.bind {
        cores::bind(pe, setup.opens_device())?;
    }
    let sizes = Vec::from_iter(args.sizes.iter().map(|bytes| bytes / 8).collect::<BTreeSet<_>>());
    let room = room(setup, &sizes, pe.size());
    let heaps = setup.heaps.iter().filter(|&&heap| setup.busy().any(|(_, it)| it == heap));
    let arenas = heaps.map(|&heap| Ok((heap, Arena::new(pe, heap.into(), room)?)));
    let arenas = arenas.collect::<Result<Vec<_>>>()?;

    let stream = setup.uses(Initiator::Stream).then(|| pe.device()?.stream()).transpose()?;
    let (mut kernels, mut skipped) = (None, Vec::new());
    let copies = stream.is_some() && setup.operations.contains(&Operation::ReduceBesideCopy);
    if setup.uses(Initiator::Kernel) || copies {
        pe.device()?;
        match on_all_or_none(&arenas[0].1, Kernels::compile(pe))? {
            Ok(compiled) => kernels = Some(compiled),
            Err(why) if args.initiator.contains(&Initiator::Kernel) => return Err(why),
            Err(why) => skipped.push(Skipped::new("kernels", crate::console::describe(&why))),
        }
    }

    let mut rows = Vec::new();
    for &initiator in &setup.initiators {
        let runner = match (initiator, &stream, &kernels) {
            (Initiator::Host, ..) => Runner::Host,
            (Initiator::Stream, Some(stream), _) => Runner::Stream(stream, kernels.as_ref()),
            (Initiator::Kernel, _, Some(kernels)) => Runner::Kernel(kernels),
            _ => continue,
        };
        for &(heap, ref arena) in &arenas {
            let through_proxy = initiator != Initiator::Host && !kernels_map(arena);
            let way = Way { initiator, heap, through_proxy };
            let bench = Bench { arena, runner, way, timing: args.timing };
            for &operation in setup.operations.iter().filter(|it| it.suits(initiator, heap)) {
                rows.extend(bench.rows(operation, &sizes)?);
            }
        }
    }

    let device = setup.opens_device().then(|| pe.device()).transpose()?;
    let placements = placements(pe)?;
    Ok((pe.rank() == 0).then(|| Trial {
        route: options::route(pe, &setup.settings),
        proxy: setup.settings.proxy,
        staged: setup.operations == [Operation::Staged],
        nic: setup.nic,
        size: pe.size(),
        as_threads,
        device: device.map(|device| (device.name().into(), device.is_gpu())),
        placements,
        rows,
        start_up: Vec::new(),
        skipped,
    }))
}

/// Collective. Turns this PE's success into an error if another PE has failed.
fn on_all_or_none<T>(arena: &Arena<'_>, own: Result<T>) -> Result<Result<T>> {
    let last_failed = arena.most(if own.is_err() { arena.pe.rank() as u64 + 1 } else { 0 })?;
    Ok(own.and_then(|value| match last_failed.checked_sub(1) {
        None => Ok(value),
        Some(pe) => Err(anyhow!("PE {pe} cannot compile them")),
    }))
}

/// Whether this PE's kernels load and store the arrays of the target and of the next PE themselves.
fn kernels_map(arena: &Arena<'_>) -> bool {
    let (raw, dest) = (Raw::new(arena.pe), arena.dest.address() as *const u8);
    let Settings { proxy, check, shuffle, trace, .. } = raw.settings();
    let all_use_the_ring = *proxy || *check || shuffle.is_some() || trace.is_some();
    let maps = |pe: usize| raw.device_pointer(dest, pe as i32).is_some();
    !all_use_the_ring && maps(arena.target) && maps((arena.pe.rank() + 1) % arena.pe.size())
}

/// Collective. Where the initiator and the target are.
fn placements(pe: &Pe) -> Result<[(usize, String); 2]> {
    const ROOM: usize = 4 << 10;
    let text = pe.alloc::<u8>(Memory::Host, ROOM)?;
    let mut own = row_of(pe).to_string().into_bytes();
    own.resize(ROOM, b' ');
    text.put(&own, pe.rank())?;
    pe.barrier()?;
    let of = |rank| {
        let bytes = text.to_vec(rank)?;
        anyhow::Ok((rank, String::from_utf8_lossy(&bytes).trim_end().to_owned()))
    };
    let placements = [of(0)?, of(pe.size() - 1)?];
    text.free()?;
    Ok(placements)
}

#[derive(Clone, Copy)]
enum Runner<'a> {
    Host,
    Stream(&'a Stream<'a>, Option<&'a Kernels<'a>>),
    Kernel(&'a Kernels<'a>),
}

/// One initiator on one heap.
struct Bench<'a> {
    arena: &'a Arena<'a>,
    runner: Runner<'a>,
    way: Way,
    timing: Timing,
}

impl Bench<'_> {
    /// Collective. `sizes` ascend.
    fn rows(&self, operation: Operation, sizes: &[usize]) -> Result<Vec<Row>> {
        let Self { arena, way, .. } = *self;
        let sizes = match operation.family() {
            _ if operation.has_sizes() => sizes,
            Family::Study => &sizes[sizes.len() - 1..],
            Family::Word => &[1],
            _ => &[0],
        };
        let row = |&words: &usize| {
            let (bytes, Way { initiator, heap, .. }) = (8 * words, way);
            let figures = self.figures(operation, words).with_context(|| {
                let bytes = format_size(bytes as u64);
                format!("{operation} of {bytes} bytes, by {initiator}, in the {heap} heap")
            })?;
            Ok((!figures.is_empty()).then_some(Row { way, operation, bytes, figures }))
        };
        let rows = || sizes.iter().filter_map(|it| row(it).transpose()).collect();
        let involves_all = matches!(
            operation,
            Operation::Overlap | Operation::Staged | Operation::ReduceBesideCopy
        );
        if involves_all || operation.family() == Family::Collective {
            return rows();
        }
        // Kernels and the proxy need the cores more than the target does.
        let is_remote = arena.pe.shared().size() < arena.pe.size();
        arena.by_first(way.initiator == Initiator::Host && is_remote, rows)
    }

    /// Empty if the route does not allow the operation.
    fn figures(&self, operation: Operation, words: usize) -> Result<Figures> {
        let Self { arena, timing, way: Way { through_proxy, .. }, .. } = *self;
        let study = match self.runner {
            Runner::Kernel(kernels) => Some(Study { kernels, arena, timing }),
            _ => None,
        };
        let values = if study.is_some() { KERNEL_VALUES } else { HOST_VALUES };
        let time = |window| self.time(operation, words, window);
        Ok(match (operation, study) {
            (Operation::BesideBulk, Some(study)) if through_proxy => {
                study.beside_bulk(words, window_of(words))?
            }
            (Operation::Copy, Some(study)) if !through_proxy => study.copy(words)?,
            (Operation::ReduceBesideCopy, _) => match self.runner {
                Runner::Stream(stream, Some(kernels)) if arena.most(through_proxy.into())? == 0 => {
                    reduce::measure((stream, kernels), arena, words, timing)?
                }
                _ => Vec::new(),
            },
            (Operation::Overlap, _) => overlap::measure(arena, words, timing)?,
            (Operation::Staged, _) if arena.pe.data_path().is_some() => {
                staged::measure(arena, words, timing)?
            }
            _ if operation.family() == Family::Study => Vec::new(),
            (Operation::FetchAdd | Operation::CompareSwap | Operation::Barrier, _) => {
                let [latency, _, rate] = time(1)?;
                named([LATENCY, RATE], [latency, rate])
            }
            (_, study) if operation.family() == Family::Word => {
                let ([latency, ..], [.., rate]) = (time(1)?, time(values)?);
                let study = study.filter(|_| operation == Operation::PutValue);
                let issue = study.map(|study| study.issue(values)).transpose()?;
                [named([LATENCY, RATE], [latency, rate]), issue.unwrap_or_default()].concat()
            }
            _ if operation.family() == Family::Transfer => {
                let ([latency, ..], [_, bandwidth, rate]) = (time(1)?, time(window_of(words))?);
                named([LATENCY, BANDWIDTH, RATE], [latency, bandwidth, rate])
            }
            _ => named(COMMON, time(1)?),
        })
    }

    /// Microseconds for each operation, megabytes a second, and millions of operations a second.
    fn time(&self, operation: Operation, words: usize, window: usize) -> Result<[Summary; 3]> {
        let in_a_round = if operation.family() == Family::Transfer { window } else { 1 };
        self.timing.sample(|pace| {
            let work = self.arena.work(operation, words, window, pace);
            let seconds = self.arena.checked(work, || match self.runner {
                Runner::Host => host::run(self.arena, work),
                Runner::Stream(stream, _) => stream::run(stream, self.arena, work),
                Runner::Kernel(kernels) => kernels.run(self.arena, work),
            })?;
            let rate = pace.count as f64 * in_a_round as f64 / seconds / 1e6;
            Ok((seconds, [1.0 / rate, rate * (8 * words) as f64, rate]))
        })
    }
}
