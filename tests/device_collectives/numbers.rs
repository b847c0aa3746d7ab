//! Every type that can be reduced, with inputs and a serial reduction for it.

use bytemuck::Pod;
use symheap::{Number, Reduction, bf16, f16};

pub trait Modelled: Number + Pod + PartialEq + std::fmt::Debug {
    const OPERATIONS: &[Reduction];

    /// An operand. The floats' results are exact in an `f32` in any order, but not in 16 bits.
    fn from_noise(noise: u64, op: Reduction) -> Self;

    fn reduced(operands: &[Self], op: Reduction) -> Self;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Modelled for $ty {
            const OPERATIONS: &[Reduction] = <Reduction as symheap_cuda_device::link::Coded>::ALL;

            fn from_noise(noise: u64, op: Reduction) -> Self {
                (noise | u64::from(op == Reduction::Product)) as Self
            }

            fn reduced(operands: &[Self], op: Reduction) -> Self {
                let apply = |a: Self, b: Self| match op {
                    Reduction::Sum => a.wrapping_add(b),
                    Reduction::Product => a.wrapping_mul(b),
                    Reduction::Min => a.min(b),
                    Reduction::Max => a.max(b),
                    Reduction::And => a & b,
                    Reduction::Or => a | b,
                    Reduction::Xor => a ^ b,
                    _ => panic!("the model has no {op:?}"),
                };
                operands.iter().copied().reduce(apply).unwrap()
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, u8, u16, u32, u64);

macro_rules! floats {
    ($($ty:ty: $narrow:expr),*) => {$(
        impl Modelled for $ty {
            const OPERATIONS: &[Reduction] =
                &[Reduction::Sum, Reduction::Product, Reduction::Min, Reduction::Max];

            fn from_noise(noise: u64, op: Reduction) -> Self {
                let factors = [1.5, -1.25, 0.75, 1.0, -2.0];
                let term = f64::from(noise as u8 | 1) * [1.0, -0.25, 16.0, 0.125][noise as usize >> 8 & 3];
                $narrow(if op == Reduction::Product { factors[noise as usize % 5] } else { term })
            }

            fn reduced(operands: &[Self], op: Reduction) -> Self {
                let apply = |a: f64, b: f64| match op {
                    Reduction::Sum => a + b,
                    Reduction::Product => a * b,
                    Reduction::Min => a.min(b),
                    _ => a.max(b),
                };
                $narrow(operands.iter().map(|&it| f64::from(it)).reduce(apply).unwrap())
            }
        }
    )*};
}
floats!(f16: f16::from_f64, bf16: bf16::from_f64, f32: |wide| wide as f32, f64: f64::from);

/// Calls `$call::<T>($arguments)` for each of them, and gives the first error.
macro_rules! for_every_type {
    ($call:ident $arguments:tt) => {
        $crate::numbers::for_every_type!(
            $call $arguments: i8, i16, i32, i64, u8, u16, u32, u64, symheap::f16, symheap::bf16, f32, f64
        )
    };
    ($call:ident $arguments:tt: $($ty:ty),*) => { Ok(())$(.and_then(|()| $call::<$ty> $arguments))* };
}
pub(crate) use for_every_type;
