//! The arithmetic of reductions on the host. `include/symheap/arithmetic.cuh` is the devices', and
//! a test keeps the two alike.
//!
//! Operands are loaded and results stored through [`opaque`], a vector at a time. In between they are
//! plain values, and no operation has a branch, so the compiler keeps them in vector registers.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use symheap_cuda_device::combine::{DataType, Reduction};

use super::{Arithmetic, long_double};
use crate::base::opaque::{self, BaselineVector, Vector};

/// The left and right operands.
type Inputs = [*const u8; 2];

/// Makes `to[i] = left[i] op right[i]` for `len` bytes of elements.
///
/// # Safety
/// The ranges are valid and aligned for the type, and `to` equals each input or lies apart from it.
#[inline]
pub unsafe fn combine(how: Arithmetic, to: *mut u8, inputs: Inputs, len: usize) {
    // SAFETY: the caller's promise; the processor has the loop's instructions.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return combine_avx2(how, to, inputs, len);
        }
        combine_baseline(how, to, inputs, len)
    }
}

#[inline(never)]
pub(super) unsafe fn combine_baseline(how: Arithmetic, to: *mut u8, inputs: Inputs, len: usize) {
    // SAFETY: as for `combine`.
    unsafe { dispatch::<BaselineVector>(how, to, inputs, len) }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn combine_avx2(how: Arithmetic, to: *mut u8, inputs: Inputs, len: usize) {
    // SAFETY: as for `combine`.
    unsafe { dispatch::<std::arch::x86_64::__m256i>(how, to, inputs, len) }
}

#[inline(always)]
unsafe fn dispatch<V: Vector>((ty, op): Arithmetic, to: *mut u8, inputs: Inputs, len: usize) {
    use DataType::*;
    use Reduction::*;
    macro_rules! loops {
        ($element:ty: $($op:ident => $apply:expr),*) => {
            match op {
                $($op => run::<V, $element>(to, inputs, len, $apply),)*
                _ => unreachable!("{ty:?} has no {op:?}"),
            }
        };
    }
    // Only order depends on the sign, so all else shares the unsigned loops.
    macro_rules! integers {
        ($signed:ty, $unsigned:ty) => {
            match (ty, op) {
                (I8 | I16 | I32 | I64, Min | Max) => loops!($signed: Min => Ord::min, Max => Ord::max),
                _ => loops!($unsigned: Sum => <$unsigned>::wrapping_add, Product => <$unsigned>::wrapping_mul,
                    Min => Ord::min, Max => Ord::max, And => |a, b| a & b, Or => |a, b| a | b, Xor => |a, b| a ^ b),
            }
        };
    }
    // A NaN on either side wins.
    macro_rules! floats {
        ($element:ty, $widen:expr, $round:expr) => {
            floats!($element, $widen, $round, |a, b| Sum => a + b, Product => a * b,
                Min => if (b < a) | b.is_nan() { b } else { a }, Max => if (b > a) | b.is_nan() { b } else { a })
        };
        ($element:ty, $widen:expr, $round:expr, |$a:ident, $b:ident| $($op:ident => $result:expr),*) => {
            loops!($element: $($op => #[inline(always)] |a, b| {
                let ($a, $b) = ($widen(a), $widen(b));
                $round($result)
            }),*)
        };
    }
    // The compiler makes poor code for products in wider vectors.
    macro_rules! complex_product {
        ($part:ty) => {
            run::<BaselineVector, [$part; 2]>(to, inputs, len, |a, b| {
                [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
            })
        };
    }
    // SAFETY: as for `combine`.
    unsafe {
        match ty {
            I8 | U8 => integers!(i8, u8),
            I16 | U16 => integers!(i16, u16),
            I32 | U32 => integers!(i32, u32),
            I64 | U64 => integers!(i64, u64),
            F16 => floats!(u16, widen_f16, round_to_f16),
            BF16 => floats!(u16, widen_bf16, round_to_bf16),
            C32 if op == Product => complex_product!(f32),
            C64 if op == Product => complex_product!(f64),
            F32 | C32 => floats!(f32, f32::from, f32::from),
            F64 | C64 => floats!(f64, f64::from, f64::from),
            LongDouble => long_double::combine(op, to, inputs, len),
        }
    }
}

#[inline(always)]
unsafe fn run<V: Vector, T: Pod>(
    to: *mut u8,
    [left, right]: Inputs,
    len: usize,
    apply: impl Fn(T, T) -> T,
) {
    let mut at = 0;
    macro_rules! step {
        ($bytes:expr, $load:expr, $store:expr) => {{
            let (mut result, other) = ([$load(left, at)], [$load(right, at)]);
            for (a, b) in cast_slice_mut(&mut result).iter_mut().zip(cast_slice(&other)) {
                *a = apply(*a, *b);
            }
            $store(result[0], to, at);
            at += $bytes;
        }};
    }
    // SAFETY: as for `combine`; each access ends within `len`.
    unsafe {
        while at < len - len % size_of::<V>() {
            step!(size_of::<V>(), V::load, V::store);
        }
        // Longer elements come with a vector of their own length, and so leave no tail.
        if size_of::<T>() <= 8 {
            for bytes in [8, size_of::<T>()] {
                let load = |from: *const u8, at| opaque::load(from.add(at), bytes);
                let store = |word, to: *mut u8, at| opaque::store(to.add(at), bytes, word);
                while len - at >= bytes {
                    step!(bytes, load, store);
                }
            }
        }
    }
}

/// Turns `count` 16-bit floats into `f32` if it `widens`, and otherwise rounds as many back.
///
/// # Safety
/// The ranges are valid, aligned for their types, and apart.
pub unsafe fn convert(ty: DataType, widens: bool, to: *mut u8, from: *const u8, count: usize) {
    // SAFETY: the caller's promise; the processor has the loop's instructions.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return convert_avx2(ty, widens, to, from, count);
        }
        convert_with::<BaselineVector>(ty, widens, to, from, count)
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn convert_avx2(ty: DataType, widens: bool, to: *mut u8, from: *const u8, count: usize) {
    // SAFETY: as for `convert`.
    unsafe { convert_with::<std::arch::x86_64::__m256i>(ty, widens, to, from, count) }
}

#[inline(always)]
unsafe fn convert_with<V: Vector>(
    ty: DataType,
    widens: bool,
    to: *mut u8,
    from: *const u8,
    count: usize,
) {
    // SAFETY: as for `convert`.
    unsafe {
        match (ty, widens) {
            (DataType::F16, true) => map::<V, _, _, 1, 2>(to, from, count, widen_f16),
            (DataType::F16, false) => map::<V, _, _, 2, 1>(to, from, count, round_to_f16),
            (DataType::BF16, true) => map::<V, _, _, 1, 2>(to, from, count, widen_bf16),
            (DataType::BF16, false) => map::<V, _, _, 2, 1>(to, from, count, round_to_bf16),
            _ => unreachable!("{ty:?} is no 16-bit float"),
        }
    }
}

/// Makes `to[i] = apply(from[i])`. `IN` vectors of one hold as many elements as `OUT` of the other.
#[inline(always)]
unsafe fn map<V: Vector, A: Pod, B: Pod, const IN: usize, const OUT: usize>(
    to: *mut u8,
    from: *const u8,
    count: usize,
    apply: impl Fn(A) -> B,
) {
    let [a, b, vector] = [size_of::<A>(), size_of::<B>(), size_of::<V>()];
    let lanes = IN * vector / a;
    // SAFETY: as for `convert`; each access ends within `count` elements.
    unsafe {
        for at in (0..count / lanes).map(|step| step * lanes) {
            let (mut inputs, mut results) = ([V::zeroed(); IN], [V::zeroed(); OUT]);
            for (i, input) in inputs.iter_mut().enumerate() {
                *input = V::load(from, at * a + i * vector);
            }
            for (result, input) in cast_slice_mut(&mut results).iter_mut().zip(cast_slice(&inputs))
            {
                *result = apply(*input);
            }
            for (i, result) in results.into_iter().enumerate() {
                result.store(to, at * b + i * vector);
            }
        }
        for at in count - count % lanes..count {
            let mut word = [0u64];
            cast_slice_mut(&mut word)[0] =
                apply(cast_slice(&[opaque::load(from.add(at * a), a)])[0]);
            opaque::store(to.add(at * b), b, word[0]);
        }
    }
}

// The 16-bit floats compute in 32 bits, which is wide enough that rounding twice does no harm. The
// `half` crate's conversions have branches, and so do not become vector code.

#[inline(always)]
fn widen_f16(bits: u16) -> f32 {
    let (sign, magnitude) = (u32::from(bits) & 0x8000, u32::from(bits) & 0x7fff);
    let normal = (magnitude << 13) + if magnitude >= 0x7c00 { 224 << 23 } else { 112 << 23 };
    let subnormal = (magnitude as i32 as f32 / (1 << 24) as f32).to_bits();
    f32::from_bits(if magnitude < 0x400 { subnormal } else { normal } | sign << 16)
}

#[inline(always)]
fn round_to_f16(value: f32) -> u16 {
    let (sign, magnitude) = (value.to_bits() >> 16 & 0x8000, value.abs().to_bits());
    // Next to 0.5 a float's last place is 2^-24, so the addition does the rounding.
    let subnormal = (value.abs() + 0.5).to_bits().wrapping_sub(0.5f32.to_bits());
    let normal =
        magnitude.wrapping_add(0xfff + (magnitude >> 13 & 1)).wrapping_sub(112 << 23) >> 13;
    let finite = if magnitude < 113 << 23 { subnormal } else { normal };
    let special = if value.is_nan() { 0x7e00 } else { 0x7c00 };
    (if magnitude < 143 << 23 { finite } else { special } | sign) as u16
}

#[inline(always)]
fn widen_bf16(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

#[inline(always)]
fn round_to_bf16(value: f32) -> u16 {
    let rounded = value.to_bits().wrapping_add(0x7fff + (value.to_bits() >> 16 & 1)) >> 16;
    (if value.is_nan() { 0x7fc0 } else { rounded }) as u16
}
