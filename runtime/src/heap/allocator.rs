//! Hands out offsets. It keeps nothing in the heap, where peers could overwrite it, and its answers
//! depend only on which ranges are free: so every PE gets the same ones.

use std::collections::BTreeMap;
use std::ops::Range;

use super::gaps::Gaps;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Block {
    pub offset: u64,
    pub len: u64,
    pub align: u64,
}

impl Block {
    pub fn end(&self) -> u64 {
        self.offset + self.len
    }

    pub fn range(&self) -> Range<u64> {
        self.offset..self.end()
    }
}

/// Best fit. A call takes time logarithmic in the number of blocks.
pub(crate) struct Allocator {
    /// Every offset and length is a multiple of this power of two.
    quantum: u64,
    gaps: Gaps,
    live: BTreeMap<u64, Block>,
}

impl Allocator {
    pub fn new(range: Range<u64>, quantum: u64) -> Self {
        let gaps = Gaps::new(range.start..range.end.next_multiple_of(quantum));
        Self { quantum, gaps, live: BTreeMap::new() }
    }

    /// Where a block would go. `align` is a power of two.
    pub fn find(&mut self, len: u64, align: u64) -> Option<Block> {
        let len = self.rounded(len)?;
        let offset = self.gaps.best_fit(len, align.max(self.quantum))?;
        Some(Block { offset, len, align })
    }

    /// Where a live block would go with a new length: in place if it can, else clear of itself.
    pub fn find_resized(&mut self, block: Block, len: u64) -> Option<Block> {
        let room = self.gaps.around(block.end()).map_or(block.end(), |gap| gap.end) - block.offset;
        let rounded = self.rounded(len)?;
        if rounded <= room {
            Some(Block { len: rounded, ..block })
        } else {
            self.find(len, block.align)
        }
    }

    /// Makes live a block that lies in a gap.
    pub fn take(&mut self, block: Block) {
        self.gaps.close(block.range());
        self.live.insert(block.offset, block);
    }

    pub fn block_at(&self, offset: u64) -> Option<Block> {
        self.live.get(&offset).copied()
    }

    /// The live block that `offset` lies in.
    pub fn block_around(&self, offset: u64) -> Option<Block> {
        let (_, &block) = self.live.range(..=offset).next_back()?;
        (offset < block.end()).then_some(block)
    }

    pub fn free(&mut self, offset: u64) {
        if let Some(block) = self.live.remove(&offset) {
            self.gaps.open(block.range());
        }
    }

    /// Keeps from use, and returns, as much of `range` as lies in the gap around its offset `inside`.
    pub fn withhold(&mut self, range: Range<u64>, inside: u64) -> Range<u64> {
        let gap = self.gaps.around(inside).expect("a found block lies in a gap");
        let withheld = range.start.max(gap.start)..range.end.min(gap.end);
        self.gaps.close(withheld.clone());
        withheld
    }

    /// Undoes [`withhold`](Self::withhold).
    pub fn restore(&mut self, withheld: Range<u64>) {
        self.gaps.open(withheld);
    }

    pub fn largest_gap(&mut self) -> u64 {
        self.gaps.longest(self.quantum)
    }

    fn rounded(&self, len: u64) -> Option<u64> {
        len.max(1).checked_next_multiple_of(self.quantum)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::heap::gaps::STEPS;

    const QUANTUM: u64 = 8;
    const RANGE: Range<u64> = 16..2048;

    /// One flag a byte, searched by brute force.
    struct Model(Vec<bool>);

    impl Model {
        fn is_free(&self, range: Range<u64>) -> bool {
            range.end <= RANGE.end && range.into_iter().all(|byte| !self.0[byte as usize])
        }

        fn find(&self, len: u64, align: u64) -> Option<Block> {
            let is_free = |at: u64| RANGE.contains(&at) && !self.0[at as usize];
            let starts = RANGE.filter(|&at| is_free(at) && !is_free(at - 1));
            let rooms = starts.map(|start| {
                let (offset, end) =
                    (start.next_multiple_of(align), (start..).find(|&at| !is_free(at)));
                (end.unwrap().saturating_sub(offset), offset)
            });
            let (_, offset) = rooms.filter(|&(room, _)| room >= len).min()?;
            Some(Block { offset, len, align })
        }

        fn mark(&mut self, block: Block, used: bool) {
            self.0[block.offset as usize..block.end() as usize].fill(used);
        }
    }

    proptest! {
        #[test]
        fn agrees_with_a_model(steps in prop::collection::vec((0..4u8, 0..500u64, 0..9u32, any::<usize>()), 0..80)) {
            let mut allocator = Allocator::new(RANGE, QUANTUM);
            let mut model = Model(vec![false; RANGE.end as usize]);
            let mut live: Vec<Block> = Vec::new();
            for (action, len, align_bits, pick) in steps {
                let rounded = len.max(1).next_multiple_of(QUANTUM);
                let old = (action >= 2 && !live.is_empty()).then(|| live.swap_remove(pick % live.len()));
                let new = match old {
                    None => {
                        let found = allocator.find(len, 1 << align_bits);
                        prop_assert_eq!(found, model.find(rounded, 1 << align_bits));
                        found
                    }
                    Some(_) if action == 2 => None,
                    Some(old) => {
                        let found = allocator.find_resized(old, len);
                        let in_place = Block { len: rounded, ..old };
                        let fits = model.is_free(old.end()..in_place.end());
                        prop_assert_eq!(found, if fits { Some(in_place) } else { model.find(rounded, old.align) });
                        found.or(Some(old))
                    }
                };
                if let Some(old) = old {
                    prop_assert_eq!(allocator.block_at(old.offset), Some(old));
                    allocator.free(old.offset);
                    model.mark(old, false);
                }
                if let Some(new) = new {
                    allocator.take(new);
                    model.mark(new, true);
                    live.push(new);
                }
            }
            live.iter().for_each(|block| allocator.free(block.offset));
            prop_assert_eq!(allocator.largest_gap(), RANGE.end - RANGE.start);
        }
    }

    /// Each block leaves a hole that is long enough for the next, but is not aligned for it.
    fn steps_a_block(blocks: u64) -> u64 {
        let (mut allocator, before) = (Allocator::new(0..1 << 40, 64), STEPS.get());
        let mut allocate = |index: u64| {
            let block = allocator.find(64, 256 << (index % 4)).unwrap();
            allocator.take(block);
            block.offset
        };
        let offsets: Vec<_> = (0..blocks).map(&mut allocate).collect();
        for first in [0, 1] {
            offsets[first..].iter().step_by(2).for_each(|&offset| allocator.free(offset));
        }
        assert_eq!(allocator.largest_gap(), 1 << 40);
        (STEPS.get() - before) / blocks
    }

    #[test]
    fn steps_grow_with_the_logarithm_of_the_holes() {
        let (few, many) = (steps_a_block(1 << 8), steps_a_block(1 << 14));
        assert!(
            few > 0 && many <= 3 * few,
            "64 times the blocks took {many} steps each, not {few}"
        );
    }

    #[test]
    fn huge_requests_do_not_overflow() {
        let mut allocator = Allocator::new(RANGE, QUANTUM);
        assert_eq!(allocator.find(u64::MAX, 8), None);
        assert_eq!(allocator.find(u64::MAX - 64, 8), None);
        assert_eq!(allocator.find(8, 1 << 63), None);
    }
}
