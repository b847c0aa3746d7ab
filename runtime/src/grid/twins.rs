//! Copies of the pages that a member's blocks may write, which afterwards show what has changed; and
//! digests of those that they may only read, which show that nothing has.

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
    /// From an array's pieces, in order, whose results have a bit for each changed page.
    fn of(array: &Replica<'_>, pieces: impl Iterator<Item = Piece>) -> Self {
        let (mut runs, mut end) = (Vec::<(u64, u64)>::new(), 0);
        for Piece { mine, mut result, .. } in pieces {
            let mut page = (mine - array.address()) / PAGE;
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
        Self(runs)
    }

    pub fn runs(&self) -> impl Iterator<Item = Pages> {
        self.0.iter().scan(0, |end, (gap, len)| {
            *end += gap + len;
            Some(*end - len..*end)
        })
    }
}

/// An array of a launch.
pub struct Twinned<'a> {
    pub array: &'a Replica<'a>,
    pub books: MutexGuard<'a, Books>,
    usage: Use,
    /// The bytes of the widest element that the array or the kernel declares for it.
    pub element: u64,
    /// The runs that this member may write, in order, and the address of each one's twin.
    runs: Vec<(Pages, u64)>,
    /// The pages that it may only read, if they are checked.
    sealed: RangeSet<u64>,
}

impl<'a> Twinned<'a> {
    /// Makes room for the twins of `pages`.
    pub fn new(
        array: &'a Replica<'a>,
        mut books: MutexGuard<'a, Books>,
        (usage, element): (Use, u64),
        [pages, sealed]: [RangeSet<u64>; 2],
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
        Ok(Self {
            array,
            books,
            usage,
            element,
            runs: pages.into_iter().map(place).collect(),
            sealed,
        })
    }

    /// Some pages as the helpers take them, given the addresses of their twins and of another
    /// member's copy.
    fn cut(&self, pages: Pages, twin: u64, theirs: u64) -> impl Iterator<Item = Piece> {
        pages.clone().step_by(PIECE_PAGES as usize).map(move |first| {
            let bytes = self.array.bytes_in(&(first..pages.end.min(first + PIECE_PAGES)));
            Piece {
                mine: self.array.address() + bytes.start,
                twin: twin + (first - pages.start) * PAGE,
                theirs: theirs + (first - pages.start) * PAGE,
                bytes: bytes.end - bytes.start,
                usage: self.usage as u64,
                element: self.element,
                phase: bytes.start % self.element,
                result: 0,
            }
        })
    }

    /// Some pages of one run that this member may write. `theirs` has another member's copy of them.
    pub fn pieces(&self, pages: Pages, theirs: u64) -> impl Iterator<Item = Piece> {
        let (run, twin) = &self.runs[self.runs.partition_point(|(run, _)| run.end <= pages.start)];
        self.cut(pages.clone(), twin + (pages.start - run.start) * PAGE, theirs)
    }

    fn twinned_pieces(&self) -> impl Iterator<Item = Piece> {
        self.runs.iter().flat_map(|(run, twin)| self.cut(run.clone(), *twin, 0))
    }

    fn sealed_pieces(&self) -> impl Iterator<Item = Piece> {
        self.sealed.iter().flat_map(|run| self.cut(run.clone(), 0, 0))
    }
}

/// # Safety
/// As for [`Workshop::work_on`].
unsafe fn work_on_all(
    helper: Helper,
    pieces: impl Iterator<Item = Piece>,
    workshop: &mut Workshop,
) -> Result<Vec<Piece>> {
    let mut pieces: Vec<_> = pieces.collect();
    // SAFETY: the caller's promise.
    unsafe { workshop.work_on(helper, &mut pieces) }?;
    Ok(pieces)
}

/// The sealed pieces of all arrays, each with its digest.
pub struct Digests(Vec<Piece>);

fn digests(arrays: &[Twinned<'_>], workshop: &mut Workshop) -> Result<Digests> {
    let pieces = arrays.iter().flat_map(Twinned::sealed_pieces);
    // SAFETY: each piece lies in its array, and the helper uses no other address.
    unsafe { work_on_all(Helper::Digest, pieces, workshop) }.map(Digests)
}

/// Precedes a launch.
pub fn take(arrays: &[Twinned<'_>], workshop: &mut Workshop) -> Result<Digests> {
    let pieces = arrays.iter().flat_map(Twinned::twinned_pieces);
    // SAFETY: each piece lies in its array and its twins, and the helper does not use `theirs`.
    unsafe { work_on_all(Helper::Snapshot, pieces, workshop) }?;
    digests(arrays, workshop)
}

/// Undoes a launch in this member's copies.
pub fn restore(arrays: &[Twinned<'_>], workshop: &mut Workshop) -> Result<()> {
    let pieces = arrays.iter().flat_map(Twinned::twinned_pieces);
    let reversed = pieces.map(|piece| Piece { mine: piece.twin, twin: piece.mine, ..piece });
    // SAFETY: as in `take`.
    unsafe { work_on_all(Helper::Snapshot, reversed, workshop) }.map(drop)
}

/// For each array, the pages that differ from their twins.
pub fn changes(arrays: &[Twinned<'_>], workshop: &mut Workshop) -> Result<Vec<Changes>> {
    let pieces = arrays.iter().flat_map(Twinned::twinned_pieces);
    // SAFETY: as in `take`.
    let mut compared = unsafe { work_on_all(Helper::Compare, pieces, workshop) }?.into_iter();
    let of_array = |it: &Twinned<'_>| {
        Changes::of(it.array, compared.by_ref().take(it.twinned_pieces().count()))
    };
    Ok(arrays.iter().map(of_array).collect())
}

/// For each array, all pages of the sealed pieces that have changed since `before`.
pub fn broken_seals(
    arrays: &[Twinned<'_>],
    before: Digests,
    workshop: &mut Workshop,
) -> Result<Vec<Changes>> {
    let mut compared = digests(arrays, workshop)?.0.into_iter().zip(before.0).map(|(now, then)| {
        let every_page = u64::MAX >> (PIECE_PAGES - now.bytes.div_ceil(PAGE));
        Piece { result: if now.result == then.result { 0 } else { every_page }, ..now }
    });
    let of_array = |it: &Twinned<'_>| {
        Changes::of(it.array, compared.by_ref().take(it.sealed_pieces().count()))
    };
    Ok(arrays.iter().map(of_array).collect())
}
