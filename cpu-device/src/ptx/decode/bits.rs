//! Logic, shifts and bit fields.

use super::{Decoded, Decoder, Refusal};
use crate::ptx::code::{Predicate, each_lane};
use crate::ptx::types::{Kind, Type, low_bits};

const NOT_FOUND: u64 = u32::MAX as u64;

/// For each mode of `prmt`, the selectors that its four cases stand for.
const PERMUTATIONS: [(&str, [u64; 4]); 6] = [
    ("f4e", [0x3210, 0x4321, 0x5432, 0x6543]),
    ("b4e", [0x5670, 0x6701, 0x7012, 0x0123]),
    ("rc8", [0x0000, 0x1111, 0x2222, 0x3333]),
    ("ecl", [0x3210, 0x3211, 0x3222, 0x3333]),
    ("ecr", [0x0000, 0x1110, 0x2210, 0x3210]),
    ("rc16", [0x1010, 0x3232, 0x1010, 0x3232]),
];

impl Decoder<'_> {
    pub(super) fn bits(&mut self, of: Type) -> Decoded {
        let unused = 64 - of.bits;
        match self.instruction.opcode {
            "and" => self.apply(of, |[a, b]| a & b),
            "or" => self.apply(of, |[a, b]| a | b),
            "xor" => self.apply(of, |[a, b]| a ^ b),
            "not" => self.apply(of, |[a]| !a),
            "cnot" => self.apply(of, move |[a]| (of.truncate(a) == 0).into()),
            "lop3" => self.apply(of, look_up),
            "shl" => self.apply(of, |[a, count]| a.unbounded_shl(count as u32)),
            "shr" if of.kind == Kind::Signed => self.apply(of, move |[a, count]| {
                (of.extend(a) as i64 >> (count as u32).min(63)) as u64
            }),
            "shr" => self.apply(of, move |[a, count]| of.truncate(a).unbounded_shr(count as u32)),
            "shf" => {
                let (left, limit) = (self.take_one(&["l", "r"])? == "l", self.count_limit()?);
                self.apply(of, move |[a, b, count]| {
                    join(a, b) >> if left { 32 - limit(count) } else { limit(count) }
                })
            }
            "popc" => self.apply(of, move |[a]| of.truncate(a).count_ones().into()),
            "clz" => self.apply(of, move |[a]| (of.truncate(a).leading_zeros() - unused).into()),
            "brev" => self.apply(of, move |[a]| a.reverse_bits() >> unused),
            "bfind" => {
                let as_shift = self.take("shiftamt");
                self.apply(of, move |[a]| {
                    let value = of.value(a);
                    let found = value.max(!value).checked_ilog2();
                    let position = |at| if as_shift { of.bits - 1 - at } else { at };
                    found.map(position).map_or(NOT_FOUND, u64::from)
                })
            }
            "fns" => self.apply(of, find_nth_set),
            "bfe" => self.apply(of, move |[a, start, len]| {
                field(of.kind, (of.value(a) >> (start & 0xff).min(127)) as u64, len as u32 & 0xff)
            }),
            "bfi" => self.apply(of, |[a, b, start, len]| {
                let place = |bits: u64| bits.unbounded_shl(start as u32 & 0xff);
                let mask = place(low_bits(len as u32 & 0xff));
                place(a) & mask | b & !mask
            }),
            "szext" => {
                let limit = self.count_limit()?;
                self.apply(of, move |[a, len]| field(of.kind, a, limit(len)))
            }
            "bmsk" => {
                let limit = self.count_limit()?;
                self.apply(of, move |[start, len]| low_bits(limit(len)) << limit(start))
            }
            "prmt" => {
                let mode = self.take_with(|name| PERMUTATIONS.iter().find(|it| it.0 == name));
                self.apply(of, move |[a, b, selectors]| {
                    permute(join(a, b), mode.map_or(selectors, |it| it.1[selectors as usize % 4]))
                })
            }
            _ => Err(Refusal::Unsupported),
        }
    }

    /// How a count of bits is brought into 0 to 32.
    fn count_limit(&mut self) -> Decoded<impl Fn(u64) -> u32 + use<>> {
        let clamps = self.take_one(&["clamp", "wrap"])? == "clamp";
        Ok(move |count: u64| if clamps { (count as u32).min(32) } else { count as u32 % 32 })
    }

    pub(super) fn predicate_logic(&mut self) -> Decoded {
        let opcode = self.instruction.opcode;
        let second = self.optional_operand(2);
        let [to, first] = self.operands()?;
        let (to, first) = (self.predicate(&to)?, self.predicate(&first)?);
        let (combine, second) = match (opcode, second) {
            ("mov", None) => (logic("and"), Predicate::TRUE),
            ("not", None) => (logic("xor"), Predicate::TRUE),
            (_, Some(second)) => (logic(opcode), self.predicate(&second)?),
            _ => return Err(Refusal::Unsupported),
        };
        let combine = combine.ok_or(Refusal::Unsupported)?;
        self.emit(move |lanes, active| {
            let result = combine(first.lanes(lanes.predicates), second.lanes(lanes.predicates));
            lanes.set_predicate(active, to, result);
        });
        Ok(())
    }
}

/// An operation on two predicates.
pub type Logic = fn(u32, u32) -> u32;

pub fn logic(name: &str) -> Option<Logic> {
    match name {
        "and" => Some(|a, b| a & b),
        "or" => Some(|a, b| a | b),
        "xor" => Some(|a, b| a ^ b),
        _ => None,
    }
}

fn join(low: u64, high: u64) -> u64 {
    low & low_bits(32) | high << 32
}

/// The lowest `len` bits, extended as `kind` says.
fn field(kind: Kind, bits: u64, len: u32) -> u64 {
    Type::new(kind, len, false).extend(bits)
}

fn look_up([a, b, c, table]: [u64; 4]) -> u64 {
    let matching = |bits: u64, wanted: usize| if wanted == 0 { !bits } else { bits };
    let row = |row: usize| matching(a, row & 4) & matching(b, row & 2) & matching(c, row & 1);
    each_lane(table as u32 & 0xff).map(row).fold(0, |result, row| result | row)
}

fn find_nth_set([mask, base, offset]: [u64; 3]) -> u64 {
    let (base, offset) = (base % 32, offset as i32);
    let (is_set, skipped) = (|at: &u64| mask >> at & 1 == 1, offset.unsigned_abs() as usize);
    let found = match offset {
        0 => Some(base).filter(is_set),
        1.. => (base..32).filter(is_set).nth(skipped - 1),
        _ => (0..=base).rev().filter(is_set).nth(skipped - 1),
    };
    found.unwrap_or(NOT_FOUND)
}

fn permute(bytes: u64, selectors: u64) -> u64 {
    let select = |at: usize| {
        let selector = selectors >> (4 * at);
        let byte = bytes.to_le_bytes()[selector as usize % 8];
        if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    };
    u32::from_le_bytes(std::array::from_fn(select)).into()
}
