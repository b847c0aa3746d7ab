//! Copies of the pages that a member's blocks may write, which afterwards show what has changed.

use parking_lot::MutexGuard;
use rangemap::RangeSet;

use super::abi::{PAGE, PIECE_PAGES, Piece};
use super::replica::Books;
use super::workshop::{Helper, Workshop};
use super::{Pages, Replica, Use};
use crate::Result;

/// The pages of one array that a member has changed: for each run of them, the pages since the last
/// run and its own, which are small numbers and so short to send.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Changes(Vec<(u64, u64)>);

impl Changes {
    pub fn runs(&self) -> impl Iterator<Item = Pages> {
        self.0.iter().scan(0, |end, (gap, len)| {
            *end += gap + len;
            Some(*end - len..*end)
        })
    }
}

/// An array that a launch may write.
pub struct Twinned<'a> {
    pub array: &'a Replica<'a>,
    pub books: MutexGuard<'a, Books>,
    usage: Use,
    /// The bytes that are merged as one.
    unit: u64,
    /// The runs that this member may write, in order, and the address of each one's twin.
    runs: Vec<(Pages, u64)>,
}

impl<'a> Twinned<'a> {
    /// Makes room for the twins of `pages`.
    pub fn new(
        array: &'a Replica<'a>,
        mut books: MutexGuard<'a, Books>,
        usage: Use,
        pages: RangeSet<u64>,
        workshop: &Workshop,
    ) -> Result<Self> {
        let bytes = |run: &Pages| (run.end - run.start) * PAGE;
        let needed = pages.iter().map(bytes).sum();
        if books.twins.as_ref().map_or(0, |(_, room)| *room) < needed {
            // The old room is given back first.
            books.twins = None;
            books.twins = Some((workshop.device.alloc(needed as usize)?, needed));
        }
        let mut next = books.twins.as_ref().map_or(0, |(twins, _)| twins.ptr().0);
        let place = |run: Pages| {
            let twin = next;
            next += bytes(&run);
            (run, twin)
        };
        // Two stores to one word may change different bytes of it, which would merge into neither.
        let unit = match usage {
            Use::Write if workshop.has_short_stores || !array.element.is_multiple_of(4) => 1,
            Use::Write => 4,
            _ => array.element,
        };
        Ok(Self { array, books, usage, unit, runs: pages.into_iter().map(place).collect() })
    }

    /// Some pages of one run, as the helpers take them. `theirs` has another member's copy of them.
    pub fn pieces(&self, pages: Pages, theirs: u64) -> impl Iterator<Item = Piece> {
        let (run, twin) = &self.runs[self.runs.partition_point(|(run, _)| run.end <= pages.start)];
        pages.clone().step_by(PIECE_PAGES as usize).map(move |first| {
            let bytes = self.array.bytes_in(&(first..pages.end.min(first + PIECE_PAGES)));
            Piece {
                mine: self.array.address() + bytes.start,
                twin: twin + (first - run.start) * PAGE,
                theirs: theirs + (first - pages.start) * PAGE,
                bytes: bytes.end - bytes.start,
                usage: self.usage as u64,
                unit: self.unit,
                result: 0,
            }
        })
    }

    fn all_pieces(&self) -> impl Iterator<Item = Piece> {
        self.runs.iter().flat_map(|(run, _)| self.pieces(run.clone(), 0))
    }
}

fn work_on_all(helper: Helper, arrays: &[Twinned<'_>], shop: &mut Workshop) -> Result<Vec<Piece>> {
    let mut pieces: Vec<_> = arrays.iter().flat_map(Twinned::all_pieces).collect();
    // SAFETY: each piece lies in its array and its twins, and neither helper uses `theirs`.
    unsafe { shop.work_on(helper, &mut pieces) }?;
    Ok(pieces)
}

pub fn take(arrays: &[Twinned<'_>], workshop: &mut Workshop) -> Result<()> {
    work_on_all(Helper::Snapshot, arrays, workshop).map(drop)
}

/// For each array, the pages that differ from their twins.
pub fn changes(arrays: &[Twinned<'_>], workshop: &mut Workshop) -> Result<Vec<Changes>> {
    let mut compared = work_on_all(Helper::Compare, arrays, workshop)?.into_iter();
    let of_array = |twinned: &Twinned<'_>| {
        let (mut runs, mut end) = (Vec::<(u64, u64)>::new(), 0);
        for Piece { mine, mut result, .. } in compared.by_ref().take(twinned.all_pieces().count()) {
            let mut page = (mine - twinned.array.address()) / PAGE;
            while result != 0 {
                let unchanged = result.trailing_zeros();
                let changed = (result >> unchanged).trailing_ones();
                page += u64::from(unchanged);
                match runs.last_mut() {
                    Some((_, len)) if page == end => *len += u64::from(changed),
                    _ => runs.push((page - end, changed.into())),
                }
                page += u64::from(changed);
                (end, result) = (page, result.unbounded_shr(unchanged + changed));
            }
        }
        Changes(runs)
    };
    Ok(arrays.iter().map(of_array).collect())
}
