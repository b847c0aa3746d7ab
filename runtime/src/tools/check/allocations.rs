//! What each symmetric address belongs to, or did.

use std::collections::BTreeMap;
use std::fmt;

use super::Site;
use super::executable::{Symbol, executable};
use crate::base::op::{Segment, SymAddr};
use crate::context::Domain;
use crate::segment::named;

pub(super) struct Allocation {
    /// From 1, in the order in which both heaps' were made.
    number: u64,
    at: SymAddr,
    len: u64,
    made: Site,
    freed: Option<Site>,
}

impl Allocation {
    fn end(&self) -> u64 {
        self.at.offset + self.len
    }
}

/// What a symmetric address lies in.
pub(super) enum Holder<'a> {
    Allocation(&'a Allocation),
    Global(&'static Symbol, SymAddr),
}

impl Holder<'_> {
    pub fn start(&self) -> SymAddr {
        match self {
            Self::Allocation(allocation) => allocation.at,
            Self::Global(_, at) => *at,
        }
    }

    fn len(&self) -> u64 {
        match self {
            Self::Allocation(allocation) => allocation.len,
            Self::Global(symbol, _) => symbol.len,
        }
    }
}

impl fmt::Display for Holder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (len, at) = (self.len(), named(self.start()));
        match self {
            Self::Global(it, _) => write!(f, "the global {} ({len} bytes at {at})", it.name),
            Self::Allocation(Allocation { number, made, freed, .. }) => {
                write!(f, "allocation {number} ({len} bytes at {at}, made by {made}")?;
                freed.iter().try_for_each(|site| write!(f, ", freed by {site}"))?;
                f.write_str(")")
            }
        }
    }
}

/// A freed allocation stays until its address is reused.
#[derive(Default)]
pub(super) struct Allocations {
    /// By segment, and then by offset.
    heaps: [BTreeMap<u64, Allocation>; 2],
    made: u64,
}

impl Allocations {
    pub fn add(&mut self, at: SymAddr, len: u64, room: u64, made: Site) {
        let heap = &mut self.heaps[at.segment as usize];
        while let Some((&offset, last)) = heap.range(..at.offset + room).next_back()
            && (offset >= at.offset || last.end() > at.offset)
        {
            heap.remove(&offset);
        }
        self.made += 1;
        heap.insert(at.offset, Allocation { number: self.made, at, len, made, freed: None });
    }

    pub fn free(&mut self, at: SymAddr, site: Site) {
        if let Some(allocation) = self.heaps[at.segment as usize].get_mut(&at.offset) {
            allocation.freed = Some(site);
        }
    }

    pub fn holder(&self, domain: &Domain, at: SymAddr) -> Option<Holder<'_>> {
        if at.segment == Segment::Globals {
            let base = domain.segments.own_address(Segment::Globals);
            let symbol = executable().variable_at(base + at.offset)?;
            let offset = symbol.address.checked_sub(base)?;
            return Some(Holder::Global(symbol, SymAddr { offset, ..at }));
        }
        let (_, last) = self.heaps.get(at.segment as usize)?.range(..=at.offset).next_back()?;
        (at.offset < last.end() || at == last.at).then_some(Holder::Allocation(last))
    }

    /// What is wrong with using `len` bytes at `at`, as a sentence's predicate.
    pub fn objection(&self, domain: &Domain, at: SymAddr, len: u64) -> Option<String> {
        let Some(holder) = self.holder(domain, at) else {
            // A global that has no symbol may still be one.
            return (at.segment != Segment::Globals).then(|| self.whereabouts(at));
        };
        if let Holder::Allocation(Allocation { freed: Some(_), .. }) = holder {
            return Some(format!("is used after the free of {holder}"));
        }
        let excess = len.saturating_sub(holder.start().offset + holder.len() - at.offset);
        (excess > 0).then(|| format!("runs {excess} bytes past the end of {holder}"))
    }

    pub fn why_not_a_start(&self, domain: &Domain, at: SymAddr) -> Option<String> {
        let holder = self.holder(domain, at)?;
        Some(match (at.offset - holder.start().offset, &holder) {
            (_, Holder::Global(..)) => format!("{holder} is no allocation"),
            (0, _) => format!("{holder} was freed already"),
            (inside, _) => format!("the address is {inside} bytes inside {holder}"),
        })
    }

    /// Where an address between allocations lies, by the nearer of them.
    fn whereabouts(&self, at: SymAddr) -> String {
        let heap = &self.heaps[at.segment as usize];
        let behind = heap.range(..at.offset).next_back().map(|(_, it)| it);
        let ahead = heap.range(at.offset..).next().map(|(_, it)| it);
        let sides = [
            behind.map(|it| (at.offset - it.end(), "after the end", it)),
            ahead.map(|it| (it.at.offset - at.offset, "before the start", it)),
        ];
        match sides.into_iter().flatten().min_by_key(|side| side.0) {
            Some((distance, side, it)) => {
                format!("lies {distance} bytes {side} of {}", Holder::Allocation(it))
            }
            None => "lies in a heap that has no allocation".into(),
        }
    }
}
