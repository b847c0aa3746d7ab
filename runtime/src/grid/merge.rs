//! Gives each changed page an owner, who merges it if several members have changed it.

use super::abi::{NO_CONFLICT, PAGE};
use super::twins::{Changes, Twinned};
use super::workshop::{Helper, SCRATCH_BYTES, Workshop};
use super::{GridKernel, Pages};
use crate::error::Sent;
use crate::{Error, ErrorKind, Result};

const SCRATCH_PAGES: u64 = SCRATCH_BYTES / PAGE;

/// Another member's changes, which this one is to take.
struct Contribution {
    array: usize,
    member: u32,
    pages: Pages,
}

/// An array, an offset in it, and one of the members that changed that byte.
type Conflict = (usize, u64, u32);

/// Visits each longest run of pages that the same members have changed, with those members.
fn sweep<'a>(changes: impl Iterator<Item = &'a Changes>, mut visit: impl FnMut(Pages, &[u32])) {
    let mut edges = Vec::new();
    for (member, changes) in (0u32..).zip(changes) {
        edges.extend(changes.runs().flat_map(|run| [(run.start, member), (run.end, member)]));
    }
    edges.sort();
    let (mut writers, mut since) = (Vec::new(), 0);
    for (page, member) in edges {
        if page > since && !writers.is_empty() {
            visit(since..page, &writers);
        }
        since = page;
        match writers.binary_search(&member) {
            Ok(index) => drop(writers.remove(index)),
            Err(index) => writers.insert(index, member),
        }
    }
}

/// `changes` has each member's for each array. Collective if any page has several writers.
pub fn settle(
    kernel: &GridKernel<'_>,
    arrays: &mut [Twinned<'_>],
    changes: &[Vec<Changes>],
    workshop: &mut Workshop,
) -> Result<()> {
    let team = &kernel.team;
    // No page is twice in a round, so that one kernel can merge all of a round's.
    let mut rounds: Vec<Vec<Contribution>> = (1..team.size()).map(|_| Vec::new()).collect();
    let mut contested = 0;
    for (array, Twinned { books, .. }) in arrays.iter_mut().enumerate() {
        sweep(changes.iter().map(|of_member| &of_member[array]), |run, writers| {
            contested += usize::from(writers.len() > 1);
            // The writers share the work, and take turns to be first, in case runs are short.
            let part = (run.end - run.start).div_ceil(writers.len() as u64);
            for (turn, first) in (contested..).zip(run.clone().step_by(part as usize)) {
                let (pages, owner) =
                    (first..run.end.min(first + part), writers[turn % writers.len()]);
                books.changed(pages.clone(), owner, team);
                if owner as usize != team.rank() {
                    continue;
                }
                for (distance, round) in (1..writers.len()).zip(&mut rounds) {
                    let member = writers[(turn + distance) % writers.len()];
                    let parts = pages.clone().step_by(SCRATCH_PAGES as usize);
                    let parts = parts.map(|first| first..pages.end.min(first + SCRATCH_PAGES));
                    round.extend(parts.map(|pages| Contribution { array, member, pages }));
                }
            }
        });
    }
    if contested == 0 {
        return Ok(());
    }

    let merged = merge(arrays, &rounds, kernel, workshop);
    let all = team.exchange(&merged.map_err(|error| Sent::of(&error)))?;
    team.first_failure(all.iter().map(|outcome| outcome.as_ref().err()))?;
    let Some((array, offset, member)) = all.into_iter().flatten().flatten().min() else {
        return Ok(());
    };
    let (name, pe, byte) =
        (&kernel.name, team.core.pe(member), arrays[array].array.byte_named(offset));
    let message =
        format!("in kernel {name}, PE {pe} and another changed {byte} to different values");
    Err(Error::new(ErrorKind::Conflict, message))
}

/// Returns the first conflict.
fn merge(
    arrays: &mut [Twinned<'_>],
    rounds: &[Vec<Contribution>],
    kernel: &GridKernel<'_>,
    workshop: &mut Workshop,
) -> Result<Option<Conflict>> {
    let mut first_conflict = None;
    for round in rounds.iter().filter(|round| !round.is_empty()) {
        let (address, scratch) = workshop.scratch()?;
        let mut waiting = round.iter().peekable();
        while waiting.peek().is_some() {
            let (mut used, mut pieces, mut origins) = (0, Vec::new(), Vec::new());
            let bytes = |it: &Contribution| (it.pages.end - it.pages.start) * PAGE;
            while let Some(next) = waiting.next_if(|it| used + bytes(it) <= SCRATCH_BYTES) {
                let twinned = &mut arrays[next.array];
                let theirs = (next.member, &next.pages);
                // SAFETY: the scratch has room, and a get that fails ends the use of all buffers.
                unsafe { twinned.array.start_copy(&mut twinned.books, scratch + used, theirs) }?;
                pieces.extend(twinned.pieces(next.pages.clone(), address + used));
                origins.resize(pieces.len(), next);
                used += bytes(next);
            }
            kernel.team.pe.quiet()?;
            // SAFETY: each piece lies in its array, its twins and the scratch.
            unsafe { workshop.work_on(Helper::Merge, &mut pieces) }?;
            let conflicts = pieces.iter().zip(origins).filter(|(it, _)| it.result != NO_CONFLICT);
            let conflicts = conflicts.map(|(piece, &Contribution { array, member, .. })| {
                (array, piece.mine - arrays[array].array.address() + piece.result, member)
            });
            first_conflict = conflicts.chain(first_conflict).min();
        }
    }
    Ok(first_conflict)
}
