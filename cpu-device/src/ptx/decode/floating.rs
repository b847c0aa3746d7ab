//! Floating-point arithmetic. An approximate instruction gives the nearest value to the exact one.

use std::cmp::Ordering;

use super::{Compute, Decoded, Decoder, Refusal};
use crate::ptx::float::{Arithmetic, Format, NEAREST, Round};
use crate::ptx::types::{Type, low_bits};

/// A format, and what an instruction's modifiers do to operands and results of that format.
#[derive(Clone, Copy, PartialEq)]
pub struct Mode {
    pub format: Format,
    pub round: Round,
    /// `.ftz`
    pub flushes: bool,
    /// `.sat`
    pub saturates: bool,
    /// `.relu`
    pub rectifies: bool,
}

impl Mode {
    /// The mode of an instruction without modifiers.
    pub fn plain(format: Format) -> Self {
        Self { format, round: NEAREST, flushes: false, saturates: false, rectifies: false }
    }

    #[inline(always)]
    pub fn operand(self, bits: u64) -> u64 {
        if self.flushes { self.format.flush(bits) } else { bits }
    }

    #[inline(always)]
    pub fn result(self, bits: u64) -> u64 {
        let bits = self.operand(bits);
        if self.saturates || self.rectifies { self.limit(bits) } else { bits }
    }

    fn limit(self, bits: u64) -> u64 {
        match self.format.widen(bits) {
            ..=0.0 => 0,
            1.0.. if self.saturates => self.format.narrow(1.0, NEAREST),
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
    pub(super) fn take_mode(&mut self, format: Format) -> Mode {
        let round = self.take_with(rounding).unwrap_or(NEAREST);
        let [flushes, saturates, rectifies] = ["ftz", "sat", "relu"].map(|name| self.take(name));
        Mode { format, round, flushes, saturates, rectifies }
    }

    pub(super) fn floating(&mut self, of: Type, format: Format) -> Decoded {
        let (mode, approximate) = (self.take_mode(format), self.take("approx"));
        self.take("full");
        match self.instruction.opcode {
            "div" if approximate => self.elementwise(of, mode, approximate_quotient),
            "add" => self.rounded::<2>(of, mode, Arithmetic::Add),
            "sub" => self.rounded::<2>(of, mode, Arithmetic::Subtract),
            "mul" => self.rounded::<2>(of, mode, Arithmetic::Multiply),
            "div" => self.rounded::<2>(of, mode, Arithmetic::Divide),
            "fma" | "mad" => self.rounded::<3>(of, mode, Arithmetic::MultiplyAdd),
            "min" => self.select(of, mode, Ordering::Less),
            "max" => self.select(of, mode, Ordering::Greater),
            "abs" => self.elementwise(of, mode, move |[a]| a & format.nan()),
            "neg" => self.elementwise(of, mode, move |[a]| a ^ format.sign()),
            "copysign" => self.apply(of, move |[a, b]| a & format.sign() | b & format.nan()),
            "sqrt" => self.elementwise(of, mode, move |[a]| format.square_root(a, mode.round)),
            "rcp" if !approximate => {
                let (one, divide) = (format.narrow(1.0, NEAREST), Arithmetic::Divide);
                self.elementwise(of, mode, move |[a]| {
                    format.compute(divide, mode.round, [one, a, 0])
                })
            }
            "rcp" => self.approximate(of, mode, f64::recip),
            "rsqrt" => self.approximate(of, mode, |x| x.sqrt().recip()),
            "sin" => self.approximate(of, mode, f64::sin),
            "cos" => self.approximate(of, mode, f64::cos),
            "lg2" => self.approximate(of, mode, f64::log2),
            "ex2" => self.approximate(of, mode, f64::exp2),
            "tanh" => self.approximate(of, mode, f64::tanh),
            _ => Err(Refusal::Unsupported),
        }
    }

    fn approximate(&mut self, of: Type, mode: Mode, exact: fn(f64) -> f64) -> Decoded {
        // The flushing approximations of doubles read and write only the upper word.
        let kept = if mode.format == Format::F64 && mode.flushes { !low_bits(32) } else { !0 };
        self.elementwise(of, mode, move |[a]| {
            mode.format.narrow(exact(mode.format.widen(a & kept)), NEAREST) & kept
        })
    }

    fn elementwise<const N: usize>(&mut self, of: Type, mode: Mode, f: impl Compute<N>) -> Decoded {
        self.apply(of, move |all| of.each(all, |it| mode.result(f(it.map(|it| mode.operand(it))))))
    }

    fn rounded<const N: usize>(&mut self, of: Type, mode: Mode, arithmetic: Arithmetic) -> Decoded {
        let Mode { format, round, .. } = mode;
        let padded = |operands: [u64; N]| [operands[0], operands[1], operands[N - 1]];
        // The commonest forms get loops of their own, in which nothing is left to decide.
        macro_rules! plain {
            ($($format:ident $arithmetic:ident),*) => {
                match (format, arithmetic) {
                    _ if mode != Mode::plain(format) => {}
                    $((Format::$format, Arithmetic::$arithmetic) => return self.apply(of, move |it| {
                        Format::$format.compute(Arithmetic::$arithmetic, NEAREST, padded(it))
                    }),)*
                    _ => {}
                }
            };
        }
        plain!(F32 Add, F32 Subtract, F32 Multiply, F32 MultiplyAdd, F64 Add, F64 MultiplyAdd);
        self.elementwise(of, mode, move |it| format.compute(arithmetic, round, padded(it)))
    }

    fn select(&mut self, of: Type, mode: Mode, wanted: Ordering) -> Decoded {
        let (format, keeps_nan) = (mode.format, self.take("NaN"));
        let by_magnitude = self.take("xorsign") && self.take("abs");
        let is_nan = move |bits| format.widen(bits).is_nan();
        self.elementwise(of, mode, move |[a, b]| {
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
