//! `cvt`: conversions between all the types.

use super::floating::{Mode, rounding};
use super::{Decoded, Decoder, Refusal};
use crate::ptx::float::{Format, Round, round_to_integer};
use crate::ptx::syntax::Operand;
use crate::ptx::types::Type;

impl Decoder<'_> {
    pub(super) fn convert(&mut self) -> Decoded {
        if self.take("pack") {
            return self.pack_integers();
        }
        if self.take("tf32") {
            return self.convert_to_tf32();
        }
        let (to, from, mode) = (self.take_type()?, self.take_type()?, self.take_mode(Format::F32));
        let (round, integral) = (mode.round, self.take_with(|it| rounding(it.strip_suffix('i')?)));
        // Only single precision is ever flushed.
        let mode_of =
            |format| Mode { format, flushes: mode.flushes && format == Format::F32, ..mode };
        match (to.format(), from.format()) {
            (None, None) if mode.saturates => {
                self.apply(from, move |[a]| to.saturate(from.value(a)))
            }
            (None, None) => self.apply(from, move |[a]| to.extend(from.extend(a))),
            (Some(format), None) => {
                let mode = mode_of(format);
                self.apply(from, move |[a]| mode.result(format.round_integer(from.value(a), round)))
            }
            (None, Some(format)) => {
                let (mode, round) = (mode_of(format), integral.ok_or(Refusal::Unsupported)?);
                let for_nan =
                    if to.bits == 64 || format == Format::F64 { 1 << (to.bits - 1) } else { 0 };
                self.apply(from, move |[a]| match format.widen(mode.operand(a)) {
                    value if value.is_nan() => to.extend(for_nan),
                    value => to.saturate(round_to_integer(value, round) as i128),
                })
            }
            (Some(target), Some(source)) => {
                let limit = if self.take("satfinite") { target.largest() } else { f64::INFINITY };
                let (before, after) = (mode_of(source), mode_of(target));
                let convert = move |bits: u64| {
                    let value = source.widen(before.operand(bits)).clamp(-limit, limit);
                    let value = integral.map_or(value, |round| round_to_integer(value, round));
                    after.result(target.narrow(value, round))
                };
                let pack = move |high, low| convert(high) << to.bits | convert(low);
                match (to.packed, from.packed) {
                    (false, false) => self.apply(from, move |[a]| convert(a)),
                    (true, false) => self.apply(from, move |[a, b]| pack(a, b)),
                    (true, true) => self.apply(from, move |[a]| pack(a >> from.bits, a)),
                    (false, true) => Err(Refusal::Unsupported),
                }
            }
        }
    }

    /// A `tf32` is a single whose lowest 13 bits are zero.
    fn convert_to_tf32(&mut self) -> Decoded {
        const DROPPED: u64 = 0x1fff;
        const INFINITY: u64 = 0x7f80_0000;
        let round = self.take_with(rounding).ok_or(Refusal::Unsupported)?;
        let (from, finite) = (self.take_type()?, self.take("satfinite"));
        let mode = self.take_mode(Format::F32);
        self.apply(from, move |[bits]| {
            let magnitude = bits & Format::F32.nan();
            let increment = match round {
                _ if magnitude > INFINITY => return Format::F32.nan() & !DROPPED,
                Round::NearestTiesToAway => DROPPED / 2 + 1,
                Round::NearestTiesToEven => DROPPED / 2 + (magnitude >> 13 & 1),
                _ => 0,
            };
            let rounded = (magnitude + increment).min(INFINITY - u64::from(finite)) & !DROPPED;
            mode.result(rounded | bits & Format::F32.sign())
        })
    }

    fn pack_integers(&mut self) -> Decoded {
        self.take_one(&["sat"])?;
        let (to, from) = (self.take_type()?, self.take_type()?);
        if to.bits == 16 {
            self.instruction.operands.push(Operand::Integer(0));
        } else if to.bits != 8 || !self.take("b32") {
            return Err(Refusal::Unsupported);
        }
        let narrow = move |bits| to.truncate(to.saturate(from.value(bits)));
        self.apply(Type::B32, move |[a, b, c]| (c << to.bits | narrow(a)) << to.bits | narrow(b))
    }
}
