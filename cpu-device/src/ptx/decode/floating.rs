//! Floating-point arithmetic. An approximate instruction gives the nearest value to the exact one.

use std::cmp::Ordering;

use super::{Decoded, Decoder, Refusal, Shareable};
use crate::ptx::float::{Arithmetic, Format, NEAREST, Round};
use crate::ptx::types::{Type, low_bits};

/// What modifiers do to an instruction's operands and result.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Clamps {
    /// `.ftz`
    pub flushes: bool,
    /// `.sat`
    pub saturates: bool,
    /// `.relu`
    pub rectifies: bool,
}

impl Clamps {
    #[inline(always)]
    pub fn operand(self, format: Format, bits: u64) -> u64 {
        if self.flushes { format.flush(bits) } else { bits }
    }

    #[inline(always)]
    pub fn result(self, format: Format, bits: u64) -> u64 {
        let bits = self.operand(format, bits);
        if self.saturates || self.rectifies { self.limit(format, bits) } else { bits }
    }

    fn limit(self, format: Format, bits: u64) -> u64 {
        match format.widen(bits) {
            ..=0.0 => 0,
            1.0.. if self.saturates => format.narrow(1.0, NEAREST),
            value if value.is_nan() && self.saturates => 0,
            _ => bits,
        }
    }
}

pub fn rounding(name: &str) -> Option<Round> {
    match name {
        "rn" => Some(NEAREST),
        "rna" => Some(Round::NearestTiesToAway),
        "rz" => Some(Round::TowardZero),
        "rm" => Some(Round::TowardNegative),
        "rp" => Some(Round::TowardPositive),
        _ => None,
    }
}

impl Decoder<'_> {
    pub(super) fn take_clamps(&mut self) -> Clamps {
        Clamps {
            flushes: self.take("ftz"),
            saturates: self.take("sat"),
            rectifies: self.take("relu"),
        }
    }

    pub(super) fn floating(&mut self, of: Type, format: Format) -> Decoded {
        let (clamps, round) = (self.take_clamps(), self.take_with(rounding).unwrap_or(NEAREST));
        let approximate = self.take("approx");
        self.take("full");
        let exact: fn(f64) -> f64 = match self.instruction.opcode {
            "div" if approximate => {
                return self.elementwise(of, format, clamps, approximate_quotient);
            }
            "add" => return self.rounded::<2>(of, format, Arithmetic::Add, round, clamps),
            "sub" => return self.rounded::<2>(of, format, Arithmetic::Subtract, round, clamps),
            "mul" => return self.rounded::<2>(of, format, Arithmetic::Multiply, round, clamps),
            "div" => return self.rounded::<2>(of, format, Arithmetic::Divide, round, clamps),
            "fma" | "mad" => {
                return self.rounded::<3>(of, format, Arithmetic::MultiplyAdd, round, clamps);
            }
            "min" => return self.select(of, format, clamps, Ordering::Less),
            "max" => return self.select(of, format, clamps, Ordering::Greater),
            "abs" => return self.elementwise(of, format, clamps, move |[a]| a & format.nan()),
            "neg" => return self.elementwise(of, format, clamps, move |[a]| a ^ format.sign()),
            "copysign" => {
                return self.apply(of, move |[a, b]| a & format.sign() | b & format.nan());
            }
            "sqrt" => {
                return self
                    .elementwise(of, format, clamps, move |[a]| format.square_root(a, round));
            }
            "rcp" if !approximate => {
                let one = format.narrow(1.0, NEAREST);
                let invert =
                    move |[a]: [u64; 1]| format.compute(Arithmetic::Divide, round, [one, a, 0]);
                return self.elementwise(of, format, clamps, invert);
            }
            "rcp" => f64::recip,
            "rsqrt" => |x| x.sqrt().recip(),
            "sin" => f64::sin,
            "cos" => f64::cos,
            "lg2" => f64::log2,
            "ex2" => f64::exp2,
            "tanh" => f64::tanh,
            _ => return Err(Refusal::Unsupported),
        };
        // The flushing approximations of doubles read and write only the upper word.
        let kept = if format == Format::F64 && clamps.flushes { !low_bits(32) } else { !0 };
        self.elementwise(of, format, clamps, move |[a]| {
            format.narrow(exact(format.widen(a & kept)), NEAREST) & kept
        })
    }

    fn elementwise<const N: usize>(
        &mut self,
        of: Type,
        format: Format,
        clamps: Clamps,
        compute: impl Fn([u64; N]) -> u64 + Shareable,
    ) -> Decoded {
        self.apply(of, move |operands| {
            of.each(operands, |it| {
                clamps.result(format, compute(it.map(|it| clamps.operand(format, it))))
            })
        })
    }

    fn rounded<const N: usize>(
        &mut self,
        of: Type,
        format: Format,
        arithmetic: Arithmetic,
        round: Round,
        clamps: Clamps,
    ) -> Decoded {
        let padded = |operands: [u64; N]| [operands[0], operands[1], operands[N - 1]];
        // The commonest forms get loops of their own, in which nothing is left to decide.
        macro_rules! plain {
            ($($format:ident $arithmetic:ident),*) => {
                match (format, arithmetic) {
                    _ if round != NEAREST || clamps != Clamps::default() => {}
                    $((Format::$format, Arithmetic::$arithmetic) => return self.apply(of, move |it| {
                        Format::$format.compute(Arithmetic::$arithmetic, NEAREST, padded(it))
                    }),)*
                    _ => {}
                }
            };
        }
        plain!(F32 Add, F32 Subtract, F32 Multiply, F32 MultiplyAdd, F64 Add, F64 MultiplyAdd);
        self.elementwise(of, format, clamps, move |it| {
            format.compute(arithmetic, round, padded(it))
        })
    }

    fn select(&mut self, of: Type, format: Format, clamps: Clamps, wanted: Ordering) -> Decoded {
        let (keeps_nan, by_magnitude) =
            (self.take("NaN"), self.take("xorsign") && self.take("abs"));
        let is_nan = move |bits| format.widen(bits).is_nan();
        self.elementwise(of, format, clamps, move |[a, b]| {
            if keeps_nan && (is_nan(a) || is_nan(b)) || is_nan(a) && is_nan(b) {
                format.nan()
            } else if by_magnitude {
                format.select(wanted, a & format.nan(), b & format.nan()) | (a ^ b) & format.sign()
            } else {
                format.select(wanted, a, b)
            }
        })
    }
}

/// The reciprocal of a divisor above 2¹²⁶ is subnormal, and this instruction takes it as zero.
fn approximate_quotient([a, b]: [u64; 2]) -> u64 {
    let [a, b] = [a, b].map(|it| Format::F32.widen(it));
    let is_huge = b.abs().recip() < f32::MIN_POSITIVE.into();
    Format::F32.narrow(if is_huge { a * 0.0 * b.signum() } else { a / b }, NEAREST)
}
