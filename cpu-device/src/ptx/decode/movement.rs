//! Moves between registers, and conversions of addresses between state spaces.

use super::operands::invalid;
use super::{Decoded, Decoder, Refusal};
use crate::ptx::code::{Register, Source};
use crate::ptx::run::window;
use crate::ptx::syntax::Space;
use crate::ptx::types::{Kind, Type, low_bits};

impl Decoder<'_> {
    pub(super) fn convert_address(&mut self) -> Decoded {
        let space = self.take_with(Space::named).ok_or(Refusal::Unsupported)?;
        if self.instruction.opcode == "isspacep" {
            let [to, address] = self.operands()?;
            let (address, constants) =
                (self.source(&address, Type::B64)?, self.program.constants.clone());
            return self.test(&to, [address], move |[address]| match window::space_of(address) {
                Space::Global if constants.iter().any(|it| it.contains(&address)) => {
                    space == Space::Constant
                }
                // A kernel's parameters lie within the global window.
                Space::Parameter => matches!(space, Space::Parameter | Space::Global),
                found => space == found,
            });
        }
        let of = self.take_type()?;
        if self.take("to") {
            self.apply(of, move |[address]| window::from_generic(space, address))
        } else {
            self.apply(of, move |[address]| window::to_generic(space, address))
        }
    }

    pub(super) fn copy(&mut self, to: Register, from: Source) {
        self.map(to, [from], |[value]| value);
    }

    /// Copies of a vector's elements, since the instruction may write one before it has read all.
    pub(super) fn hold(&mut self, elements: Vec<Source>) -> Vec<Source> {
        if elements.len() == 1 {
            return elements;
        }
        elements.into_iter().map(|it| self.derive([it], |[it]| it).into()).collect()
    }

    pub(super) fn move_value(&mut self) -> Decoded {
        let of = self.take_type()?;
        if of.kind == Kind::Predicate {
            return self.predicate_logic();
        }
        let is_vector = self.take_any(&["v2", "v4"]).is_some();
        let [to, from] = self.operands()?;
        let (to, from) = (self.registers(&to)?, self.source_list(&from, of)?);
        let width = |parts: usize| 8 * of.bytes() as u32 / parts as u32;
        match (&to[..], &from[..]) {
            (&[to], [from]) => self.copy(to, from.clone()),
            _ if to.len() == from.len() => {
                let held = self.hold(from);
                to.into_iter().zip(held).for_each(|(to, held)| self.copy(to, held));
            }
            _ if is_vector => return Err(Refusal::Unsupported),
            ([_, _] | [_, _, _, _], [whole]) if of.bits <= 64 => {
                for (&part, shift) in to.iter().zip((0..).step_by(width(to.len()) as usize)) {
                    self.map(part, [whole.clone()], move |[whole]| whole >> shift as u32);
                }
            }
            (&[whole], [a, b]) if of.bits <= 64 => self.pack(whole, [a, b], width(2)),
            (&[whole], [a, b, c, d]) if of.bits <= 64 => self.pack(whole, [a, b, c, d], width(4)),
            (&[low, high], [a, b, c, d]) if of.bits == 128 => {
                self.pack(low, [a, b], 32);
                self.pack(high, [c, d], 32);
            }
            ([_, _, _, _], [_, _]) if of.bits == 128 => {
                for (at, &part) in to.iter().enumerate() {
                    self.map(part, [from[at / 2].clone()], move |[half]| half >> (at % 2 * 32));
                }
            }
            _ => return invalid("the operands differ in size"),
        }
        Ok(())
    }

    fn pack<const N: usize>(&mut self, whole: Register, parts: [&Source; N], width: u32) {
        self.map(whole, parts.map(Source::clone), move |parts| {
            parts.iter().rfold(0, |whole, part| whole << width | part & low_bits(width))
        });
    }
}
