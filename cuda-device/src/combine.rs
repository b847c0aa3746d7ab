//! What a reduction computes. `include/symheap/collective/arithmetic.cuh` does so on a device.

use crate::link::vocabulary::shared_enum;

shared_enum! {
    /// What a reduction's elements are.
    #[allow(missing_docs, reason = "the plain ones are named after Rust's types")]
    DataType {
        I8 = 0,
        I16 = 1,
        I32 = 2,
        I64 = 3,
        U8 = 4,
        U16 = 5,
        U32 = 6,
        U64 = 7,
        /// IEEE binary16.
        F16 = 8,
        /// bfloat16.
        BF16 = 9,
        F32 = 10,
        F64 = 11,
        /// A complex number of two `f32`.
        C32 = 12,
        /// A complex number of two `f64`.
        C64 = 13,
        /// C's `long double`, which only the host can compute with.
        LongDouble = 14,
    }
}

shared_enum! {
    /// How a reduction combines two elements.
    #[non_exhaustive]
    exported Reduction {
        /// Adds; integers wrap.
        Sum = 0,
        /// Multiplies; integers wrap.
        Product = 1,
        /// Takes the smaller, or a NaN if either is one.
        Min = 2,
        /// Takes the larger, or a NaN if either is one.
        Max = 3,
        /// Bitwise and, of integers.
        And = 4,
        /// Bitwise or, of integers.
        Or = 5,
        /// Bitwise exclusive or, of integers.
        Xor = 6,
    }
}

impl DataType {
    /// The bytes of one element.
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::C32 => 8,
            Self::C64 | Self::LongDouble => 16,
        }
    }

    /// What an element's address is a multiple of.
    pub fn align(self) -> u64 {
        if matches!(self, Self::C32 | Self::C64) { self.size() / 2 } else { self.size() }
    }

    /// Whether `op` is defined on such numbers.
    pub fn has(self, op: Reduction) -> bool {
        match op {
            Reduction::Sum | Reduction::Product => true,
            Reduction::Min | Reduction::Max => !matches!(self, Self::C32 | Self::C64),
            _ => self as u8 <= Self::U64 as u8,
        }
    }
}
