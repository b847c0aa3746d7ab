//! Comparison and selection.

use super::bits::{Logic, logic};
use super::{Decoded, Decoder, Refusal};
use crate::ptx::code::{Predicate, Source, each_lane};
use crate::ptx::float::NEAREST;
use crate::ptx::types::Type;

// A comparison is the set of relations for which it holds.
const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

fn relations(name: &str) -> Option<u8> {
    Some(match name {
        "eq" => EQUAL,
        "ne" => LESS | GREATER,
        "lt" | "lo" => LESS,
        "le" | "ls" => LESS | EQUAL,
        "gt" | "hi" => GREATER,
        "ge" | "hs" => GREATER | EQUAL,
        "num" => LESS | EQUAL | GREATER,
        "nan" => UNORDERED,
        _ => relations(name.strip_suffix('u')?)? | UNORDERED,
    })
}

#[derive(Clone, Copy)]
struct Comparison {
    of: Type,
    relations: u8,
    flushes: bool,
}

impl Comparison {
    #[inline(always)]
    fn holds(self, a: u64, b: u64) -> bool {
        let order = match self.of.format() {
            None => Some(self.of.order(a).cmp(&self.of.order(b))),
            Some(format) => {
                let value =
                    |bits| format.widen(if self.flushes { format.flush(bits) } else { bits });
                value(a).partial_cmp(&value(b))
            }
        };
        self.relations & order.map_or(UNORDERED, |order| 1 << (order as i8 + 1)) != 0
    }
}

impl Decoder<'_> {
    pub(super) fn compare(&mut self) -> Decoded {
        let of = self.take_type()?;
        match self.instruction.opcode {
            "setp" => self.set_predicates(of),
            "set" => self.set(of),
            "selp" => {
                let condition = self.optional_operand(3).ok_or(Refusal::Unsupported)?;
                let (condition, (to, [a, b])) = (self.predicate(&condition)?, self.signature(of)?);
                self.emit(move |lanes, active| {
                    let first = condition.lanes(lanes.predicates);
                    for lane in each_lane(active) {
                        let chosen = if first >> lane & 1 == 1 { &a } else { &b };
                        lanes.set(to, lane, lanes.get(chosen, lane));
                    }
                });
                Ok(())
            }
            "slct" => {
                let (tested, flushes) = (self.take_type()?, self.take("ftz"));
                let sign = Comparison { of: tested, relations: GREATER | EQUAL, flushes };
                let [to, a, b, c] = self.operands()?;
                let from = [self.source(&a, of)?, self.source(&b, of)?, self.source(&c, tested)?];
                let to = self.register(&to)?;
                self.map(to, from, move |[a, b, c]| if sign.holds(c, 0) { a } else { b });
                Ok(())
            }
            _ => self.test_property(of),
        }
    }

    /// Takes a comparison, and the logic and predicate that its result is combined with.
    fn comparison(&mut self, of: Type) -> Decoded<(Comparison, Logic, Predicate)> {
        let relations = self.take_with(relations).ok_or(Refusal::Unsupported)?;
        let comparison = Comparison { of, relations, flushes: self.take("ftz") };
        match (self.take_with(logic), self.optional_operand(3)) {
            (Some(combine), Some(other)) => Ok((comparison, combine, self.predicate(&other)?)),
            (None, None) => Ok((comparison, |result, _| result, Predicate::TRUE)),
            _ => Err(Refusal::Unsupported),
        }
    }

    fn set_predicates(&mut self, of: Type) -> Decoded {
        let (comparison, combine, other) = self.comparison(of)?;
        let [to, a, b] = self.operands()?;
        let ([first, second], from) = (Self::pair(to), self.sources(&[a, b], of)?);
        let (first, second) = (self.predicate(&first)?, self.predicate(&second)?);
        self.emit(move |lanes, active| {
            let low = lanes.test(active, &from, |[a, b]| comparison.holds(a, b));
            let high = match of.packed {
                true => lanes.test(active, &from, |[a, b]| comparison.holds(a >> 16, b >> 16)),
                false => !low,
            };
            let other = other.lanes(lanes.predicates);
            lanes.set_predicate(active, first, combine(low, other));
            lanes.set_predicate(active, second, combine(high, other));
        });
        Ok(())
    }

    fn set(&mut self, result: Type) -> Decoded {
        let of = self.take_type()?;
        let (comparison, combine, other) = self.comparison(of)?;
        let (other, (to, [a, b])) = (self.predicate_value(other), self.signature(of)?);
        let truth = result.format().map_or(!0, |format| format.narrow(1.0, NEAREST));
        self.map(to, [a, b, other], move |[a, b, other]| {
            of.each([a, b], |[a, b]| {
                truth * u64::from(combine(comparison.holds(a, b).into(), other as u32))
            })
        });
        Ok(())
    }

    /// A predicate as the number 0 or 1.
    pub(super) fn predicate_value(&mut self, predicate: Predicate) -> Source {
        let to = self.temporary();
        self.emit(move |lanes, active| {
            let holds = predicate.lanes(lanes.predicates);
            each_lane(active).for_each(|lane| lanes.set(to, lane, (holds >> lane & 1).into()));
        });
        to.into()
    }

    fn test_property(&mut self, of: Type) -> Decoded {
        let format = of.format().ok_or(Refusal::Unsupported)?;
        let name =
            self.take_one(&["finite", "infinite", "number", "notanumber", "normal", "subnormal"])?;
        let property: fn(f64, bool) -> bool = match name {
            "finite" => |value, _| value.is_finite(),
            "infinite" => |value, _| value.is_infinite(),
            "number" => |value, _| !value.is_nan(),
            "notanumber" => |value, _| value.is_nan(),
            "normal" => |value, subnormal| value.is_finite() && !subnormal,
            _ => |_, subnormal| subnormal,
        };
        let [to, a] = self.operands()?;
        let is_subnormal = move |a| (format.flush(a) ^ a) & format.nan() != 0;
        let from = self.source(&a, of)?;
        self.test(&to, [from], move |[a]| property(format.widen(a), is_subnormal(a)))
    }
}
