//! The bytes that an argument stands for.

use crate::context::Domain;
use crate::segment::named;

/// Evenly spaced blocks of bytes that a call reads or writes.
#[derive(Debug, Clone, Copy)]
pub struct Operand {
    name: &'static str,
    /// As this PE addresses its own copy.
    pub(crate) address: u64,
    block: u64,
    step: u64,
    blocks: u64,
    /// Whose copy it is, unless this PE's.
    peer: Option<usize>,
    is_written: bool,
}

impl Operand {
    /// `len` bytes of this PE that are only read. A null address stands for none.
    pub fn read(name: &'static str, address: u64, len: u64) -> Self {
        let blocks = u64::from(address != 0 && len != 0);
        let address = address * blocks;
        Self { name, address, block: len, step: len, blocks, peer: None, is_written: false }
    }

    /// As [`read`](Self::read), for bytes that no other argument may share.
    pub fn written(name: &'static str, address: u64, len: u64) -> Self {
        Self { is_written: true, ..Self::read(name, address, len) }
    }

    /// The dest and source of a put to `pe`, or of a get from it, each an address and a length.
    pub(crate) fn ends(
        domain: &Domain,
        puts: bool,
        [dest, source]: [(u64, u64); 2],
        pe: usize,
    ) -> [Self; 2] {
        let dest = Self::written("dest", dest.0, dest.1);
        let source = Self::read("source", source.0, source.1);
        if puts { [dest.on(domain, pe), source] } else { [dest, source.on(domain, pe)] }
    }

    /// Repeats each of two operands so many times, with a step of its own.
    pub(crate) fn spaced([a, b]: [Self; 2], blocks: u64, steps: [u64; 2]) -> [Self; 2] {
        [a.repeated(blocks, steps[0]), b.repeated(blocks, steps[1])]
    }

    /// The copy on `pe`.
    pub(crate) fn on(self, domain: &Domain, pe: usize) -> Self {
        Self { peer: Some(pe).filter(|&pe| pe != domain.rank), ..self }
    }

    /// So many blocks like this one, `step` bytes apart.
    fn repeated(self, blocks: u64, step: u64) -> Self {
        let address = if blocks == 0 { 0 } else { self.address };
        Self { address, step, blocks: blocks * self.blocks, ..self }
    }

    /// From the start of the first block to the end of the last.
    pub(crate) fn extent(&self) -> u64 {
        let before_last = self.blocks.checked_sub(1);
        before_last.map_or(0, |blocks| blocks.saturating_mul(self.step).saturating_add(self.block))
    }

    pub(crate) fn describe(&self, domain: &Domain) -> String {
        let sym_addr = domain.segments.locate(self.address);
        let at = sym_addr.map_or_else(|| format!("{:#x}", self.address), named);
        let Self { name, block, step, blocks, .. } = self;
        match blocks {
            1 => format!("{name} ({block} bytes at {at})"),
            _ => format!("{name} ({blocks} blocks of {block} bytes, {step} apart, at {at})"),
        }
    }

    /// Whether the two share a byte that one of them writes.
    pub(crate) fn clashes(&self, other: &Self) -> bool {
        let end = |it: &Self| it.address.saturating_add(it.extent());
        if self.peer != other.peer
            || !(self.is_written || other.is_written)
            || self.address.max(other.address) >= end(self).min(end(other))
        {
            return false;
        }
        let (mut mine, mut theirs) = (0, 0);
        while mine < self.blocks && theirs < other.blocks {
            let (a, b) = (self.address + mine * self.step, other.address + theirs * other.step);
            if a.saturating_add(self.block) <= b {
                mine += 1;
            } else if b.saturating_add(other.block) <= a {
                theirs += 1;
            } else {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn blocks_clash_just_if_they_share_a_byte(
            shapes in prop::array::uniform2((1..60u64, 0..5u64, 0..6u64, 0..6u64))
        ) {
            let [a, b] = shapes.map(|(start, block, gap, blocks)| {
                let bytes = (0..blocks * block).map(|i| start + i / block * (block + gap) + i % block);
                (Operand::written("", start, block).repeated(blocks, block + gap), Vec::from_iter(bytes))
            });
            prop_assert_eq!(a.0.clashes(&b.0), a.1.iter().any(|byte| b.1.contains(byte)));
        }
    }
}
