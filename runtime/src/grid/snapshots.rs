//! Copies of the pages that a member's blocks may write, which afterwards show what has changed; and
//! digests of those that they may only read, which show that nothing has.

use parking_lot::MutexGuard;
use rangemap::RangeSet;

use super::abi::{PAGE, PIECE_PAGES, Piece};
use super::module::GridModule;
use super::replica::PageDirectory;
use super::source::{COMPARE, DIGEST, SNAPSHOT};
use super::{Pages, Replica, Use};
use crate::Result;

/// The runs of one array's pages that a member has changed. Each is its distance from the last run
/// and its length, which are small numbers and so short to send.
#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Changes(Vec<(u64, u64)>);

impl Changes {
    /// From those of `pieces` that lie in `array`, in order. Results have a bit for each changed page.
    fn of(array: &Replica<'_>, pieces: &[Piece]) -> Self {
        let (mut runs, mut end) = (Vec::<(u64, u64)>::new(), 0);
        let own = array.addresses();
        for &Piece { mine, mut result, .. } in pieces.iter().filter(|it| own.contains(&it.mine)) {
            let mut page = (mine - own.start) / PAGE;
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
pub struct LaunchArray<'a> {
    pub array: &'a Replica<'a>,
    pub directory: MutexGuard<'a, PageDirectory>,
    usage: Use,
    /// The bytes of the widest element that the array or the kernel declares for it.
    pub element: u64,
    /// The runs that this member may write, in order, and the address of each one's snapshot.
    runs: Vec<(Pages, u64)>,
    /// The pages that it may only read, if they are checked.
    read_only: RangeSet<u64>,
}

impl<'a> LaunchArray<'a> {
    /// Makes room for the snapshots of `pages`.
    pub fn new(
        array: &'a Replica<'a>,
        mut directory: MutexGuard<'a, PageDirectory>,
        (usage, element): (Use, u64),
        [pages, read_only]: [RangeSet<u64>; 2],
        module: &GridModule,
    ) -> Result<Self> {
        let bytes = |run: &Pages| (run.end - run.start) * PAGE;
        let needed = pages.iter().map(bytes).sum();
        if directory.snapshots.as_ref().map_or(0, |(_, room)| *room) < needed {
            // The old room is given back first.
            directory.snapshots = None;
            directory.snapshots = Some((module.device.alloc(needed as usize)?, needed));
        }
        let mut next = directory.snapshots.as_ref().map_or(0, |(snapshots, _)| snapshots.ptr().0);
        let lay_out = |run: Pages| {
            let snapshot = next;
            next += bytes(&run);
            (run, snapshot)
        };
        let runs = pages.into_iter().map(lay_out).collect();
        Ok(Self { array, directory, usage, element, runs, read_only })
    }

    /// Some pages as the page kernels take them, given the addresses of their snapshots and of another
    /// member's copy.
    fn cut(&self, pages: Pages, snapshot: u64, theirs: u64) -> impl Iterator<Item = Piece> {
        pages.clone().step_by(PIECE_PAGES as usize).map(move |first| {
            let bytes = self.array.bytes_in(&(first..pages.end.min(first + PIECE_PAGES)));
            Piece {
                mine: self.array.address() + bytes.start,
                snapshot: snapshot + (first - pages.start) * PAGE,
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
        let (run, snapshot) =
            &self.runs[self.runs.partition_point(|(run, _)| run.end <= pages.start)];
        self.cut(pages.clone(), snapshot + (pages.start - run.start) * PAGE, theirs)
    }

    fn writable_pieces(&self) -> impl Iterator<Item = Piece> {
        self.runs.iter().flat_map(|(run, snapshot)| self.cut(run.clone(), *snapshot, 0))
    }

    fn read_only_pieces(&self) -> impl Iterator<Item = Piece> {
        self.read_only.iter().flat_map(|run| self.cut(run.clone(), 0, 0))
    }
}

/// The read-only pieces of all arrays, each with its digest for a result.
fn digests(arrays: &[LaunchArray<'_>], module: &mut GridModule) -> Result<Vec<Piece>> {
    let pieces = arrays.iter().flat_map(LaunchArray::read_only_pieces).collect();
    // SAFETY: each piece lies in its array, and the page kernel uses no other address.
    unsafe { module.run_on(DIGEST, pieces) }
}

/// Takes the snapshots before a launch, and returns the digests.
pub fn take(arrays: &[LaunchArray<'_>], module: &mut GridModule) -> Result<Vec<Piece>> {
    let pieces = arrays.iter().flat_map(LaunchArray::writable_pieces).collect();
    // SAFETY: each piece lies in its array and its snapshots, and the page kernel does not use `theirs`.
    unsafe { module.run_on(SNAPSHOT, pieces) }?;
    digests(arrays, module)
}

/// Undoes a launch in this member's copies.
pub fn restore(arrays: &[LaunchArray<'_>], module: &mut GridModule) -> Result<()> {
    let pieces = arrays.iter().flat_map(LaunchArray::writable_pieces);
    let reversed = pieces.map(|it| Piece { mine: it.snapshot, snapshot: it.mine, ..it });
    // SAFETY: as in `take`.
    unsafe { module.run_on(SNAPSHOT, reversed.collect()) }.map(drop)
}

/// For each array, the pages that differ from their snapshots.
pub fn changes(arrays: &[LaunchArray<'_>], module: &mut GridModule) -> Result<Vec<Changes>> {
    let pieces = arrays.iter().flat_map(LaunchArray::writable_pieces).collect();
    // SAFETY: as in `take`.
    let compared = unsafe { module.run_on(COMPARE, pieces) }?;
    Ok(arrays.iter().map(|it| Changes::of(it.array, &compared)).collect())
}

/// For each array, all pages of the read-only pieces whose digests are no longer those `before`.
pub fn stray_writes(
    arrays: &[LaunchArray<'_>],
    before: Vec<Piece>,
    module: &mut GridModule,
) -> Result<Vec<Changes>> {
    let mut compared = digests(arrays, module)?;
    for (now, then) in compared.iter_mut().zip(before) {
        let every_page = u64::MAX >> (PIECE_PAGES - now.bytes.div_ceil(PAGE));
        now.result = if now.result == then.result { 0 } else { every_page };
    }
    Ok(arrays.iter().map(|it| Changes::of(it.array, &compared)).collect())
}
