//! Which blocks a member runs.

use std::ops::Range;

use crate::Result;
use crate::base::error::invalid;

/// CUDA's limits.
const LARGEST_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];

/// A box of blocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Blocks {
    pub first: [u32; 3],
    pub count: [u32; 3],
}

/// A member's blocks, numbered with x fastest. Shares follow each other in the members' order.
pub fn share_of(grid: [u32; 3], weights: &[u32], member: usize) -> Result<Range<u64>> {
    if grid.iter().zip(LARGEST_GRID).any(|(size, limit)| !(1..=limit).contains(size)) {
        let why = format!("a grid of {grid:?} is not between [1, 1, 1] and {LARGEST_GRID:?}");
        return Err(invalid(why));
    }
    let sum = |weights: &[u32]| weights.iter().copied().map(u128::from).sum::<u128>();
    if sum(weights) == 0 {
        return Err(invalid("every member's weight is 0".into()));
    }
    let blocks: u128 = grid.into_iter().map(u128::from).product();
    let before = |member: usize| (blocks * sum(&weights[..member])).div_ceil(sum(weights)) as u64;
    Ok(before(member)..before(member + 1))
}

/// A share as at most five boxes: the rest of a row, the rest of a plane, planes, rows, and blocks.
pub fn boxes(grid: [u32; 3], mut share: Range<u64>) -> Vec<Blocks> {
    let size = grid.map(u64::from);
    let steps = [1, size[0], size[0] * size[1]];
    let mut boxes = Vec::new();
    while !share.is_empty() {
        let (start, left) = (share.start, share.end - share.start);
        let first = [0, 1, 2].map(|axis| start / steps[axis] % size[axis]);
        let fits = |&axis: &usize| start.is_multiple_of(steps[axis]) && steps[axis] <= left;
        let axis = (0..3).rfind(fits).expect("a single block fits");
        let mut count = [1; 3];
        count[..axis].copy_from_slice(&size[..axis]);
        count[axis] = (left / steps[axis]).min(size[axis] - first[axis]);
        share.start += count[axis] * steps[axis];
        boxes.push(Blocks { first: first.map(|it| it as u32), count: count.map(|it| it as u32) });
    }
    boxes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_members_boxes_hold_each_block_once_and_follow_the_weights(
            grid in [1..6u32, 1..6u32, 1..6u32],
            weights in prop::collection::vec(0..5u32, 1..7),
        ) {
            let (total, sum) = (grid.iter().product::<u32>(), weights.iter().sum::<u32>());
            prop_assume!(sum > 0);
            let mut seen = Vec::new();
            for (member, weight) in weights.iter().enumerate() {
                let share = share_of(grid, &weights, member).unwrap();
                let due = f64::from(total * weight) / f64::from(sum);
                prop_assert!((share.clone().count() as f64 - due).abs() < 1.0);
                let boxes = boxes(grid, share);
                prop_assert!(boxes.len() <= 5);
                for Blocks { first, count } in boxes {
                    let [xs, ys, zs] = [0, 1, 2].map(|axis| first[axis]..first[axis] + count[axis]);
                    prop_assert!(xs.end <= grid[0] && ys.end <= grid[1]);
                    for row in zs.flat_map(|z| ys.clone().map(move |y| z * grid[1] + y)) {
                        seen.extend(xs.clone().map(|x| row * grid[0] + x));
                    }
                }
            }
            prop_assert_eq!(seen, Vec::from_iter(0..total));
        }
    }

    #[test]
    fn the_largest_grid_is_shared_without_overflow() {
        let share = share_of(LARGEST_GRID, &[u32::MAX; 4], 3).unwrap();
        assert_eq!(share.end, LARGEST_GRID.map(u64::from).iter().product());
        let last = *boxes(LARGEST_GRID, share).last().unwrap();
        assert_eq!(last.first[2] + last.count[2], LARGEST_GRID[2]);
    }
}
