//! Which part of an array each block touches.

use std::ops::Range;

use rangemap::RangeSet;

use super::abi::Axis;
use super::pages_of;
use super::share::Blocks;
use crate::Result;
use crate::base::error::invalid;

const LARGEST_SHAPE_BYTES: u128 = 1 << 48;
/// An axis that a footprint does not name.
const FLAT: Axis = Axis { size: 1, tile: 0, origin: 0, halo: 0 };

/// A statement of which elements of an array each block touches: its own tile, and a halo around
/// that. Numbers are of elements, in the order x, y, z.
///
/// ```
/// # use symheap::Footprint;
/// // Blocks of 32 by 8 threads, each of which reads a cell and its four neighbours.
/// let reads = Footprint::tiles([1024, 768], [32, 8]).halo([1, 1]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Footprint {
    axes: [Axis; 3],
    wraps: bool,
}

impl Footprint {
    /// The array is a box of `shape`, with x fastest, in up to three dimensions. Block (x, y, z)
    /// touches the tile at that place. A tile of 0 is the whole of its axis, for every block.
    pub fn tiles<const N: usize>(shape: [usize; N], tile: [usize; N]) -> Self {
        let flat = Self { axes: [FLAT; 3], wraps: false };
        flat.with(shape, |axis| &mut axis.size).with(tile, |axis| &mut axis.tile)
    }

    /// Each block also touches this many elements on both sides of its tile.
    pub fn halo<const N: usize>(self, halo: [usize; N]) -> Self {
        self.with(halo, |axis| &mut axis.halo)
    }

    /// The first block's tile begins here, as it does in an array with a border.
    pub fn origin<const N: usize>(self, origin: [usize; N]) -> Self {
        self.with(origin, |axis| &mut axis.origin)
    }

    /// What reaches past an edge of the shape goes on at the opposite edge, instead of ending there.
    pub fn wrapping(self) -> Self {
        Self { wraps: true, ..self }
    }

    fn with<const N: usize>(mut self, values: [usize; N], of: fn(&mut Axis) -> &mut u64) -> Self {
        const { assert!(N >= 1 && N <= 3, "a footprint has 1 to 3 dimensions") };
        self.axes.iter_mut().zip(values).for_each(|(axis, value)| *of(axis) = value as u64);
        self
    }

    /// The same with x in bytes, and no number larger than its axis.
    pub(super) fn in_bytes(self, element: u64) -> Result<Extent> {
        let shape = self.axes.map(|axis| axis.size);
        let bytes =
            shape.iter().fold(element.into(), |all, &it| u128::saturating_mul(all, it.into()));
        if !(1..=LARGEST_SHAPE_BYTES).contains(&bytes) {
            return Err(invalid(format!("a footprint's shape of {shape:?} is empty or too large")));
        }
        let mut axes = self.axes;
        for (axis, unit) in axes.iter_mut().zip([element, 1, 1]) {
            if axis.origin >= axis.size {
                let why = format!("a footprint's origin is outside its shape, {shape:?}");
                return Err(invalid(why));
            }
            let [size, tile, origin, halo] =
                [axis.size, axis.tile, axis.origin, axis.halo].map(|it| it.min(axis.size) * unit);
            *axis = Axis { size, tile, origin, halo };
        }
        Ok(Extent { axes, wraps: self.wraps })
    }
}

/// A checked footprint, with x in bytes. `within` of `symheap/grid/watch.h` reads it alike.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub axes: [Axis; 3],
    pub wraps: bool,
}

impl Extent {
    pub fn whole(bytes: u64) -> Self {
        Self { axes: [Axis { size: bytes.max(1), ..FLAT }, FLAT, FLAT], wraps: false }
    }

    /// What some blocks touch along one axis: a range, and what has wrapped around.
    fn along(&self, axis: usize, blocks: Blocks) -> [Range<u64>; 2] {
        let Axis { size, tile, origin, halo } = self.axes[axis];
        let [size, tile, origin, halo] = [size, tile, origin, halo].map(i128::from);
        let low = origin + i128::from(blocks.first[axis]) * tile - halo;
        let length = i128::from(blocks.count[axis]) * tile + 2 * halo;
        let clipped = |low: i128, high: i128| low.clamp(0, size) as u64..high.clamp(0, size) as u64;
        if tile == 0 || self.wraps && length >= size {
            [clipped(0, size), 0..0]
        } else if self.wraps {
            let low = low.rem_euclid(size);
            [clipped(low, low + length), clipped(0, low + length - size)]
        } else {
            [clipped(low, low + length), 0..0]
        }
    }

    /// Adds the pages that `blocks` touch in an array of `bytes`.
    pub fn add_pages(&self, blocks: Blocks, bytes: u64, pages: &mut RangeSet<u64>) {
        let ranges = [0, 1, 2].map(|axis| self.along(axis, blocks));
        // Whole rows are adjacent, and so are whole planes.
        let is_partial = |&axis: &usize| ranges[axis][0] != (0..self.axes[axis].size);
        let lowest = (0..3).find(is_partial).unwrap_or(2);
        let steps = [1, self.axes[0].size, self.axes[0].size * self.axes[1].size];
        let starts = |axis: usize, base: u64| {
            let ranges = if axis > lowest { ranges[axis].clone() } else { [0..1, 0..0] };
            let within = move |range: Range<u64>| {
                range.map(move |at| base + at * steps[axis]).take_while(move |&at| at < bytes)
            };
            ranges.into_iter().flat_map(within)
        };
        for base in starts(2, 0).flat_map(|plane| starts(1, plane)) {
            for Range { start, end } in &ranges[lowest] {
                let run =
                    pages_of(base + start * steps[lowest]..bytes.min(base + end * steps[lowest]));
                if !run.is_empty() {
                    pages.insert(run);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::super::abi::PAGE;
    use super::*;

    proptest! {
        #[test]
        fn the_pages_are_those_of_the_elements_touched(
            shape in [1..12usize, 1..7usize, 1..5usize],
            [tile, halo, origin] in [[0..4usize, 0..4, 0..4], [0..3usize, 0..3, 0..3], [0..3usize, 0..3, 0..3]],
            (first, count) in ([0..4u32, 0..3, 0..3], [1..4u32, 1..3, 1..3]),
            (wraps, missing) in (any::<bool>(), 0..9usize),
        ) {
            const ELEMENT: u64 = 100;
            let [tile, halo] = [tile, halo].map(|it| [0, 1, 2].map(|axis| it[axis].min(shape[axis])));
            let origin = [0, 1, 2].map(|axis| origin[axis] % shape[axis]);
            let footprint = Footprint { wraps, ..Footprint::tiles(shape, tile).halo(halo).origin(origin) };
            let len = shape.iter().product::<usize>().saturating_sub(missing);
            let mut pages = RangeSet::new();
            footprint.in_bytes(ELEMENT).unwrap().add_pages(Blocks { first, count }, len as u64 * ELEMENT, &mut pages);

            let touches = |axis: usize, at: usize| {
                let [size, tile, halo, origin] = [shape, tile, halo, origin].map(|it| it[axis] as i64);
                let low = origin + i64::from(first[axis]) * tile;
                let mut reached = low - halo..low + i64::from(count[axis]) * tile + halo;
                tile == 0 || reached.any(|it| at as i64 == if wraps { it.rem_euclid(size) } else { it })
            };
            let touched = (0..len).filter(|at| {
                touches(0, at % shape[0]) && touches(1, at / shape[0] % shape[1]) && touches(2, at / shape[0] / shape[1])
            });
            let bytes = touched.flat_map(|at| [at as u64 * ELEMENT, (at as u64 + 1) * ELEMENT - 1]);
            let expected: BTreeSet<_> = bytes.map(|byte| byte / PAGE).collect();
            prop_assert_eq!(pages.into_iter().flatten().collect::<BTreeSet<_>>(), expected);
        }
    }
}
