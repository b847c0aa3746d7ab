//! Floating-point arithmetic on bits, in every format and rounding mode.
//!
//! The processor does what it rounds correctly, and `rustc_apfloat` the rest.

use std::cmp::Ordering;

use half::{bf16, f16};
pub use rustc_apfloat::Round;
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::types::low_bits;

pub const NEAREST: Round = Round::NearestTiesToEven;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    E4M3,
    E5M2,
    F16,
    BF16,
    F32,
    F64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    MultiplyAdd,
}

/// Evaluates `$body` with `Soft` naming the software type of a format.
macro_rules! in_software {
    ($format:expr, $body:expr) => {
        in_software!($format, $body, E4M3 Float8E4M3FN, E5M2 Float8E5M2, F16 Half, BF16 BFloat,
            F32 Single, F64 Double)
    };
    ($format:expr, $body:expr, $($variant:ident $soft:ty),*) => {
        match $format {
            $(Format::$variant => {
                type Soft = $soft;
                $body
            })*
        }
    };
}

macro_rules! in_hardware {
    ($arithmetic:expr, $operands:expr) => {{
        let [a, b, c] = $operands;
        match $arithmetic {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide => a / b,
            Arithmetic::MultiplyAdd => a.mul_add(b, c),
        }
    }};
}

impl Format {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "e4m3" => Self::E4M3,
            "e5m2" => Self::E5M2,
            "f16" => Self::F16,
            "bf16" => Self::BF16,
            "f32" => Self::F32,
            "f64" => Self::F64,
            _ => return None,
        })
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        in_software!(self, Soft::BITS as u32)
    }

    #[inline(always)]
    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The canonical NaN, which is also the mask of all but the sign.
    #[inline(always)]
    pub fn nan(self) -> u64 {
        self.sign() - 1
    }

    pub fn largest(self) -> f64 {
        self.widen(in_software!(self, Soft::largest().to_bits() as u64))
    }

    /// Replaces a subnormal number with a zero of its sign.
    #[inline(always)]
    pub fn flush(self, bits: u64) -> u64 {
        let fraction = low_bits(in_software!(self, Soft::PRECISION) as u32 - 1);
        if bits & self.nan() <= fraction { bits & self.sign() } else { bits }
    }

    /// The exact value.
    #[inline(always)]
    pub fn widen(self, bits: u64) -> f64 {
        match self {
            Self::F64 => f64::from_bits(bits),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F16 => f16::from_bits(bits as u16).to_f32().into(),
            Self::BF16 => bf16::from_bits(bits as u16).to_f32().into(),
            Self::E4M3 => widen_in_software::<Float8E4M3FN>(bits),
            Self::E5M2 => widen_in_software::<Float8E5M2>(bits),
        }
    }

    #[inline(always)]
    pub fn narrow(self, value: f64, round: Round) -> u64 {
        let is_single = || f64::from(value as f32) == value;
        match (self, round) {
            (Self::F64, _) => value.to_bits(),
            _ if value.is_nan() => self.nan(),
            (Self::F32, NEAREST) => (value as f32).to_bits().into(),
            (Self::F16, NEAREST) if is_single() => f16::from_f32(value as f32).to_bits().into(),
            (Self::BF16, NEAREST) if is_single() => bf16::from_f32(value as f32).to_bits().into(),
            _ => self.narrow_in_software(value, round),
        }
    }

    fn narrow_in_software(self, value: f64, round: Round) -> u64 {
        let wide = Double::from_bits(value.to_bits().into());
        in_software!(self, convert::<_, Soft>(wide, round).to_bits() as u64)
    }

    pub fn round_integer(self, value: i128, round: Round) -> u64 {
        match i32::try_from(value) {
            Ok(exact) => self.narrow(exact.into(), round),
            Err(_) => in_software!(self, Soft::from_i128_r(value, round).value.to_bits() as u64),
        }
    }

    /// Only [`Arithmetic::MultiplyAdd`] reads the third operand.
    #[inline(always)]
    pub fn compute(self, arithmetic: Arithmetic, round: Round, operands: [u64; 3]) -> u64 {
        match (self, round) {
            (Self::F64, NEAREST) => {
                in_hardware!(arithmetic, operands.map(f64::from_bits)).to_bits()
            }
            (Self::F32, NEAREST) => {
                let result = in_hardware!(arithmetic, operands.map(|it| f32::from_bits(it as u32)));
                if result.is_nan() { self.nan() } else { result.to_bits().into() }
            }
            _ => self.compute_slowly(arithmetic, round, operands),
        }
    }

    fn compute_slowly(self, arithmetic: Arithmetic, round: Round, operands: [u64; 3]) -> u64 {
        if round == NEAREST && arithmetic != Arithmetic::MultiplyAdd {
            // Single precision has over twice the digits of a half, so rounding twice does no harm.
            let result = in_hardware!(arithmetic, operands.map(|it| self.widen(it) as f32));
            return self.narrow(result.into(), round);
        }
        in_software!(self, {
            let [a, b, c] = operands.map(|it| Soft::from_bits((it & low_bits(self.bits())).into()));
            let result = match arithmetic {
                Arithmetic::Add => a.add_r(b, round),
                Arithmetic::Subtract => a.sub_r(b, round),
                Arithmetic::Multiply => a.mul_r(b, round),
                Arithmetic::Divide => a.div_r(b, round),
                Arithmetic::MultiplyAdd => a.mul_add_r(b, c, round),
            };
            if result.value.is_nan() { self.nan() } else { result.value.to_bits() as u64 }
        })
    }

    pub fn square_root(self, bits: u64, round: Round) -> u64 {
        let (square, mut root) = (self.widen(bits), self.widen(bits).sqrt());
        if self == Self::F64 && round != NEAREST {
            // Quadruple precision holds the root's square exactly.
            let exact = |it: f64| convert::<_, Quad>(Double::from_bits(it.to_bits().into()), round);
            root = match ((exact(root) * exact(root)).value.partial_cmp(&exact(square)), round) {
                (Some(Ordering::Less), Round::TowardPositive) => root.next_up(),
                (Some(Ordering::Greater), Round::TowardZero | Round::TowardNegative) => {
                    root.next_down()
                }
                _ => root,
            };
        }
        self.narrow(root, round)
    }

    /// The lesser or greater operand, where -0 is less than +0 and a NaN loses to any number.
    pub fn select(self, wanted: Ordering, a: u64, b: u64) -> u64 {
        let (x, y) = (self.widen(a), self.widen(b));
        match (x.is_nan(), y.is_nan()) {
            (true, true) => self.nan(),
            (true, false) => b,
            (false, false) if y.total_cmp(&x) == wanted => b,
            _ => a,
        }
    }
}

fn convert<F: FloatConvert<T>, T: Float>(value: F, round: Round) -> T {
    value.convert_r(round, &mut false).value
}

fn widen_in_software<F: FloatConvert<Double>>(bits: u64) -> f64 {
    let narrow = F::from_bits((bits & low_bits(F::BITS as u32)).into());
    f64::from_bits(convert(narrow, NEAREST).to_bits() as u64)
}

pub fn round_to_integer(value: f64, round: Round) -> f64 {
    match round {
        Round::NearestTiesToEven => value.round_ties_even(),
        Round::NearestTiesToAway => value.round(),
        Round::TowardZero => value.trunc(),
        Round::TowardNegative => value.floor(),
        Round::TowardPositive => value.ceil(),
    }
}
