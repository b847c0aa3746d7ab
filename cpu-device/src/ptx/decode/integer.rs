//! Integer arithmetic.

use super::{Decoded, Decoder, Refusal, Shareable};
use crate::ptx::code::Source;
use crate::ptx::syntax::Operand;
use crate::ptx::types::Type;

impl Decoder<'_> {
    pub(super) fn integer(&mut self, of: Type) -> Decoded {
        let opcode = self.instruction.opcode;
        if matches!(opcode, "addc" | "subc" | "madc") || self.instruction.modifiers.contains(&"cc")
        {
            return self.extended_precision(of);
        }
        let value = move |bits| of.value(bits);
        match opcode {
            "add" if of.packed => self.apply(of, move |it| of.each(it, |[a, b]| a.wrapping_add(b))),
            "min" | "max" => self.extremum(of, opcode == "max"),
            _ if of.packed => Err(Refusal::Unsupported),
            "add" if self.take("sat") => {
                self.apply(of, move |[a, b]| of.saturate(value(a) + value(b)))
            }
            "sub" if self.take("sat") => {
                self.apply(of, move |[a, b]| of.saturate(value(a) - value(b)))
            }
            "add" => self.apply(of, |[a, b]| a.wrapping_add(b)),
            "sub" => self.apply(of, |[a, b]| a.wrapping_sub(b)),
            "neg" => self.apply(of, |[a]| a.wrapping_neg()),
            "abs" => self.apply(of, move |[a]| value(a).unsigned_abs() as u64),
            "sad" => {
                self.apply(of, move |[a, b, c]| c.wrapping_add(value(a).abs_diff(value(b)) as u64))
            }
            // The ISA leaves division by zero to the machine, where it does not trap.
            "div" => {
                self.apply(of, move |[a, b]| value(a).checked_div(value(b)).unwrap_or(-1) as u64)
            }
            "rem" => {
                self.apply(of, move |[a, b]| value(a).checked_rem(value(b)).unwrap_or(-1) as u64)
            }
            "mul" | "mad" => match self.take_one(&["lo", "hi", "wide"])? {
                "lo" => self.product(of, u64::wrapping_mul),
                "hi" => self.product(of, move |a, b| high_product(of, a, b)),
                _ => self.product(of, move |a, b| of.extend(a).wrapping_mul(of.extend(b))),
            },
            "mul24" | "mad24" => {
                let shift = if self.take_one(&["lo", "hi"])? == "hi" { 16 } else { 0 };
                let factor = Type::new(of.kind, 24, false);
                self.product(of, move |a, b| {
                    factor.extend(a).wrapping_mul(factor.extend(b)) >> shift
                })
            }
            "dp4a" | "dp2a" => self.dot_product(of),
            "vadd" | "vsub" | "vabsdiff" | "vmin" | "vmax" | "vabsdiff4" | "vabsdiff2" => {
                self.video(of)
            }
            _ => self.bits(of),
        }
    }

    fn extremum(&mut self, of: Type, greatest: bool) -> Decoded {
        let floor = if self.take("relu") { of.order(0) } else { 0 };
        self.apply(of, move |operands| {
            of.each(operands, |[a, b]| {
                let chosen = if (of.order(a) < of.order(b)) == greatest { b } else { a };
                if of.order(chosen) < floor { 0 } else { chosen }
            })
        })
    }

    /// A multiplication, with an addend if the instruction has one.
    fn product(&mut self, of: Type, multiply: impl Fn(u64, u64) -> u64 + Shareable) -> Decoded {
        if self.instruction.opcode.starts_with("mul") {
            self.apply(of, move |[a, b]| multiply(a, b))
        } else if self.take("sat") {
            self.apply(of, move |[a, b, c]| of.saturate(of.value(multiply(a, b)) + of.value(c)))
        } else {
            self.apply(of, move |[a, b, c]| multiply(a, b).wrapping_add(c))
        }
    }

    /// The instructions that read or write the carry flag. A GPU subtracts by adding the complement,
    /// so the flag is then set if there was no borrow. nvcc's 128-bit division reads it with `addc`.
    fn extended_precision(&mut self, of: Type) -> Decoded {
        let carry = self.carry.unwrap_or_else(|| self.new_registers(1));
        self.carry = Some(carry);
        let opcode = self.instruction.opcode;
        let subtracts = opcode.starts_with("sub");
        let carry_in =
            if opcode.ends_with('c') { carry.into() } else { self.constant(subtracts.into()) };
        let (to, [a, b]): (_, [Source; 2]) = match opcode.trim_end_matches('c') {
            "add" | "sub" => self.signature(of)?,
            "mad" => {
                let (high, (to, [a, b, c])) =
                    (self.take_one(&["lo", "hi"])? == "hi", self.signature(of)?);
                let product = self.derive([a, b], move |[a, b]| {
                    if high { high_product(of, a, b) } else { a.wrapping_mul(b) }
                });
                (to, [product.into(), c])
            }
            _ => return Err(Refusal::Unsupported),
        };
        let exact = move |[a, b, carry]: [u64; 3]| {
            let terms = [of.truncate(a), of.truncate(if subtracts { !b } else { b }), carry & 1];
            terms.map(u128::from).into_iter().sum::<u128>()
        };
        let operands = [a, b, carry_in];
        let result = self.derive(operands.clone(), move |it| exact(it) as u64);
        if self.take("cc") {
            self.map(carry, operands, move |it| (exact(it) >> of.bits) as u64);
        }
        self.copy(to, result.into());
        Ok(())
    }

    fn dot_product(&mut self, of: Type) -> Decoded {
        let right = Type::new(self.take_type()?.kind, 8, false);
        let (terms, skipped) = match self.instruction.opcode {
            "dp4a" => (4, 0),
            _ => (2, if self.take_one(&["lo", "hi"])? == "hi" { 16 } else { 0 }),
        };
        let left = Type::new(of.kind, 32 / terms, false);
        self.apply(of, move |[a, b, c]| {
            let term =
                |at: u32| left.value(a >> (at * left.bits)) * right.value(b >> (skipped + at * 8));
            c.wrapping_add((0..terms).map(term).sum::<i128>() as u64)
        })
    }

    /// The forms of the video instructions that CUDA's intrinsics and CUB use: whole operands, with
    /// or without a sum.
    fn video(&mut self, result: Type) -> Decoded {
        let (left, right) = (self.take_type()?, self.take_type()?);
        let (opcode, saturates, sums) =
            (self.instruction.opcode, self.take("sat"), self.take("add"));
        let combine: fn(i128, i128) -> i128 = match opcode {
            "vadd" => |a, b| a + b,
            "vsub" => |a, b| a - b,
            "vmin" => i128::min,
            "vmax" => i128::max,
            _ => |a, b| (a - b).abs(),
        };
        let parts = opcode.strip_prefix("vabsdiff").and_then(|it| it.parse().ok()).unwrap_or(1);
        let narrow = |of: Type| Type::new(of.kind, 32 / parts, false);
        let [result, left, right] = [result, left, right].map(narrow);
        if !sums && parts == 1 {
            self.instruction.operands.push(Operand::Integer(0));
        }
        self.apply(Type::B32, move |[a, b, c]| {
            let part = |shift: u32| {
                let exact = combine(left.value(a >> shift), right.value(b >> shift));
                let part = if saturates { result.saturate(exact) } else { exact as u64 };
                if sums { part } else { result.truncate(part) << shift }
            };
            (0..parts).map(|at| part(at * result.bits)).fold(c * u64::from(sums), u64::wrapping_add)
        })
    }
}

#[inline(always)]
fn high_product(of: Type, a: u64, b: u64) -> u64 {
    (of.value(a).wrapping_mul(of.value(b)) >> of.bits) as u64
}
