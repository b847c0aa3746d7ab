//! Each host loop against Rust's own arithmetic.

use bytemuck::Pod;
use half::{bf16, f16};

use super::Reduction::{And, Max, Min, Or, Product, Sum, Xor};
use super::*;

fn check<T: Pod + std::fmt::Debug>(
    how: (DataType, Reduction),
    (left, right): (&[T], &[T]),
    agrees: impl Fn(T, T, T) -> bool,
) {
    assert_eq!(how.0.size(), size_of::<T>() as u64);
    assert!(how.0.has(how.1));
    for run in [symheap_combine_baseline, widest_loop()] {
        let mut result = left.to_vec();
        let (to, len) = (result.as_mut_ptr().cast(), size_of_val(left));
        // SAFETY: all have one length, and the output is the left input.
        unsafe { run(to, to, right.as_ptr().cast(), len, how.0 as u32, how.1 as u32) };
        for ((&a, &b), &got) in left.iter().zip(right).zip(&result) {
            assert!(agrees(a, b, got), "{how:?} of {a:?} and {b:?} gave {got:?}");
        }
    }
}

fn noise<T: Pod>(seed: u64, count: usize) -> Vec<T> {
    let next = |x: &u64| Some(x.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    let bytes = std::iter::successors(Some(seed), next).map(|x| (x >> 56) as u8);
    let bytes: Vec<u8> = bytes.take(count * size_of::<T>()).collect();
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

#[test]
fn integers_wrap_and_order_by_their_sign() {
    macro_rules! each {
        ($($number:ident $ty:ty),*) => {$(
            let (left, right) = (noise::<$ty>(1, 1001), noise::<$ty>(2, 1001));
            let ops: [(_, fn($ty, $ty) -> $ty); 7] = [
                (Sum, <$ty>::wrapping_add),
                (Product, <$ty>::wrapping_mul),
                (Min, Ord::min),
                (Max, Ord::max),
                (And, |a, b| a & b),
                (Or, |a, b| a | b),
                (Xor, |a, b| a ^ b),
            ];
            for (op, model) in ops {
                check((DataType::$number, op), (&left, &right), |a, b, got| got == model(a, b));
            }
        )*};
    }
    each!(I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64);
}

#[test]
fn floats_round_to_nearest_and_keep_nans() {
    macro_rules! each {
        ($($number:ident $ty:ty = $left:expr),*) => {$(
            for seed in 0..4 {
                let (left, right): (Vec<$ty>, Vec<$ty>) = ($left, noise(seed, 1 << 16));
                let ops: [(_, fn($ty, $ty) -> $ty); 4] = [
                    (Sum, |a, b| a + b),
                    (Product, |a, b| a * b),
                    (Min, |a, b| if b < a || b.is_nan() { b } else { a }),
                    (Max, |a, b| if b > a || b.is_nan() { b } else { a }),
                ];
                for (op, model) in ops {
                    check((DataType::$number, op), (&left, &right), |a, b, got| {
                        let wanted = model(a, b);
                        got.to_bits() == wanted.to_bits() || got.is_nan() && wanted.is_nan()
                    });
                }
            }
        )*};
    }
    each!(
        F16 f16 = (0..=u16::MAX).map(f16::from_bits).collect(),
        BF16 bf16 = (0..=u16::MAX).map(bf16::from_bits).collect(),
        F32 f32 = noise(9, 1 << 16),
        F64 f64 = noise(9, 1 << 16)
    );
}

#[test]
fn complex_products_fuse_nothing() {
    macro_rules! each {
        ($($number:ident $ty:ty),*) => {$(
            let values = |seed| -> Vec<[$ty; 2]> {
                noise::<[i16; 2]>(seed, 99).iter().map(|z| z.map(|x| <$ty>::from(x) / 7.0)).collect()
            };
            let inputs = (&*values(1), &*values(2));
            check((DataType::$number, Sum), inputs, |a, b, got| got == [a[0] + b[0], a[1] + b[1]]);
            check((DataType::$number, Product), inputs, |a, b, got| {
                got == [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
            });
        )*};
    }
    each!(C32 f32, C64 f64);
}
