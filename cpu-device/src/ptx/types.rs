//! The types of instructions and variables.
//!
//! A register holds 64 bits, of which those above its type's width mean nothing. So an instruction
//! narrows what it reads, and need not tidy what it writes.

use super::float::Format;
use super::syntax::Operand;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Predicate,
    Unsigned,
    Signed,
    Float(Format),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub kind: Kind,
    /// The width of one element.
    pub bits: u32,
    /// Two elements share a register, as in `f16x2`.
    pub packed: bool,
    /// An element's bits, and its sign bit if it is a signed integer.
    mask: u64,
    sign: u64,
}

impl Type {
    pub const B32: Self = Self::new(Kind::Unsigned, 32, false);
    pub const B64: Self = Self::new(Kind::Unsigned, 64, false);

    pub const fn new(kind: Kind, bits: u32, packed: bool) -> Self {
        let mask = low_bits(bits);
        let sign = if matches!(kind, Kind::Signed) { mask ^ mask >> 1 } else { 0 };
        Self { kind, bits, packed, mask, sign }
    }

    pub fn named(name: &str) -> Option<Self> {
        let (element, packed) = name.strip_suffix("x2").map_or((name, false), |it| (it, true));
        let (kind, bits) = match (Format::named(element), element.split_at_checked(1)?) {
            (Some(format), _) => (Kind::Float(format), format.bits()),
            (_, ("p", "red")) => (Kind::Predicate, 1),
            (_, ("b", "128")) => (Kind::Unsigned, 128),
            (_, (letter @ ("b" | "u" | "s"), bits @ ("8" | "16" | "32" | "64"))) => {
                (if letter == "s" { Kind::Signed } else { Kind::Unsigned }, bits.parse().ok()?)
            }
            _ => return None,
        };
        (!packed || bits <= 16).then(|| Self::new(kind, bits, packed))
    }

    pub fn bytes(self) -> u64 {
        u64::from(self.bits.div_ceil(8)) << u8::from(self.packed)
    }

    pub fn format(self) -> Option<Format> {
        if let Kind::Float(format) = self.kind { Some(format) } else { None }
    }

    /// The element with zeros above it.
    #[inline(always)]
    pub fn truncate(self, bits: u64) -> u64 {
        bits & self.mask
    }

    /// The element, extended with its sign if it has one.
    #[inline(always)]
    pub fn extend(self, bits: u64) -> u64 {
        self.order(bits).wrapping_sub(self.sign)
    }

    /// A number that sorts as the integer does.
    #[inline(always)]
    pub fn order(self, bits: u64) -> u64 {
        self.truncate(bits) ^ self.sign
    }

    /// The integer's value.
    #[inline(always)]
    pub fn value(self, bits: u64) -> i128 {
        i128::from(self.order(bits)) - i128::from(self.sign)
    }

    /// The nearest value that this integer type holds.
    pub fn saturate(self, value: i128) -> u64 {
        value.clamp(-i128::from(self.sign), i128::from(self.mask - self.sign)) as u64
    }

    /// Applies `operation` to the operands' one element, or to each of their two.
    #[inline(always)]
    pub fn each<const N: usize>(
        self,
        operands: [u64; N],
        operation: impl Fn([u64; N]) -> u64,
    ) -> u64 {
        let low = operation(operands);
        if !self.packed {
            return low;
        }
        self.truncate(low) | operation(operands.map(|it| it >> self.bits)) << self.bits
    }

    /// A literal as this type holds it.
    pub fn literal(self, operand: &Operand<'_>) -> Option<u64> {
        Some(match (operand, self.format()) {
            (Operand::Integer(value), Some(Format::F32)) => (*value as i64 as f32).to_bits().into(),
            (Operand::Integer(value), Some(Format::F64)) => (*value as i64 as f64).to_bits(),
            (Operand::Integer(bits), _) => *bits,
            (Operand::Single(bits), Some(Format::F64)) => {
                f64::from(f32::from_bits(*bits)).to_bits()
            }
            (Operand::Single(bits), _) => (*bits).into(),
            (Operand::Double(value), _) if self.bits == 32 => (*value as f32).to_bits().into(),
            (Operand::Double(value), _) if self.bits == 64 => value.to_bits(),
            _ => return None,
        })
    }
}

/// A word with its lowest `count` bits set.
#[inline(always)]
pub const fn low_bits(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}
