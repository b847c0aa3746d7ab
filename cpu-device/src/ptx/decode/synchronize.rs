//! Barriers and warp operations.

use super::{Decoded, Decoder, Refusal};
use crate::ptx::code::{
    Barrier, Delivery, Exchange, Predicate, Register, Row, Source, Terminator, each_lane,
    lanes_where,
};
use crate::ptx::syntax::Operand;
use crate::ptx::types::{Kind, Type};

fn ballot(members: u32, votes: &Row) -> u32 {
    lanes_where(members, |lane| votes[lane] != 0)
}

fn words(members: u32, values: &Row) -> impl Iterator<Item = u32> {
    each_lane(members).map(|lane| values[lane] as u32)
}

fn integers(members: u32, values: &Row) -> impl Iterator<Item = i32> {
    words(members, values).map(|word| word as i32)
}

impl<'a> Decoder<'a> {
    pub(super) fn synchronize(&mut self) -> Decoded {
        if self.instruction.opcode == "activemask" {
            let (to, []) = self.take_type().and_then(|of| self.signature(of))?;
            self.emit(move |lanes, active| {
                lanes.map(active, to, &[], |[]| active.into());
                Ok(())
            });
            return Ok(());
        }
        let name = [self.instruction.opcode, &self.instruction.modifiers.join(".")].join(".");
        self.branch_around(|decoder| {
            let opcode = decoder.instruction.opcode;
            if opcode.starts_with("bar") && !decoder.take("warp") {
                return decoder.barrier();
            }
            decoder.take_one(&["sync"])?;
            let members = decoder.optional_operand(0).ok_or(Refusal::Unsupported)?;
            let members = decoder.source(&members, Type::B32)?;
            let exchange = &mut |decoder: &mut Self, value, delivery| {
                let (members, result, name) = (members.clone(), decoder.temporary(), name.clone());
                decoder.suspend(Terminator::Exchange(Exchange {
                    members,
                    value,
                    delivery,
                    result,
                    name,
                }));
                Source::from(result)
            };
            match opcode {
                "shfl" => decoder.shuffle(exchange),
                "vote" => decoder.vote(exchange),
                "match" => decoder.match_values(exchange),
                "redux" => decoder.reduce(exchange),
                "elect" => decoder.elect(exchange),
                _ => {
                    exchange(decoder, Register::SINK.into(), Delivery::Reduce(|_, _| 0));
                    Ok(())
                }
            }
        })
    }

    fn barrier(&mut self) -> Decoded {
        self.take("cta");
        self.take("aligned");
        if self.take("cluster") {
            return self.cluster_barrier();
        }
        let action = self.take_one(&["sync", "arrive", "red"])?;
        let (mut vote, mut result) = (Predicate::TRUE, None);
        if action == "red" {
            let last = self.optional_operand(2).ok_or(Refusal::Unsupported)?;
            vote = self.predicate(&last)?;
            result = Some(self.instruction.operands.remove(0));
        }
        let threads = self.optional_operand(1).map(|it| self.source(&it, Type::B32)).transpose()?;
        let [number] = self.operands().and_then(|it| self.sources(&it, Type::B32))?;
        let (tally, waits) = (self.temporary(), action != "arrive");
        self.suspend(Terminator::Barrier(Barrier {
            number: Some(number),
            threads,
            waits,
            vote,
            tally,
        }));
        let Some(result) = result else { return Ok(()) };
        self.take_type()?;
        match self.take_one(&["popc", "and", "or"])? {
            "popc" => self.register(&result).map(|to| self.copy(to, tally.into())),
            "and" => self
                .predicate(&result)
                .map(|to| self.test(to, [tally.into()], |[it]| it >> 32 == 0)),
            _ => self
                .predicate(&result)
                .map(|to| self.test(to, [tally.into()], |[it]| it as u32 != 0)),
        }
    }

    /// Every block is a cluster of its own, whose threads meet when they wait.
    fn cluster_barrier(&mut self) -> Decoded {
        self.take_any(&["release", "relaxed", "acquire"]);
        if self.take_one(&["arrive", "wait"])? == "wait" {
            let (vote, tally) = (Predicate::TRUE, Register::SINK);
            self.suspend(Terminator::Barrier(Barrier {
                number: None,
                threads: None,
                waits: true,
                vote,
                tally,
            }));
        }
        Ok(())
    }

    fn lane_number(&mut self) -> Decoded<Source> {
        self.source(&Operand::named("%laneid"), Type::B32)
    }

    fn shuffle(&mut self, exchange: Meet<'_, 'a>) -> Decoded {
        const IN_RANGE: u64 = 32;
        // Each gives the source lane, from the own lane, the operand, and the segment's mask.
        let (source, goes_up): (fn(i64, i64, i64) -> i64, _) =
            match self.take_one(&["up", "down", "bfly", "idx"])? {
                "up" => (|lane, b, _| lane - b, true),
                "down" => (|lane, b, _| lane + b, false),
                "bfly" => (|lane, b, _| lane ^ b, false),
                _ => (|lane, b, segment| lane & segment | b & !segment, false),
            };
        let (of, [to, value, b, c]) = (self.take_type()?, self.operands()?);
        let ([value, b, c], lane) = (self.sources(&[value, b, c], of)?, self.lane_number()?);
        let selector = self.derive([lane, b, c], move |[lane, b, c]| {
            let [lane, b, clamp, segment] = [lane, b, c, c >> 8].map(|it| it as i64 & 31);
            let (source, limit) = (source(lane, b, segment), lane & segment | clamp & !segment);
            let in_range = if goes_up { source >= limit } else { source <= limit };
            if in_range { source as u64 | IN_RANGE } else { lane as u64 }
        });
        let (received, [to, valid]) =
            (exchange(self, value, Delivery::Shuffle(selector)), Self::pair(to));
        let (to, valid) = (self.register(&to)?, self.predicate(&valid)?);
        self.copy(to, received);
        self.test(valid, [selector.into()], |[selector]| selector & IN_RANGE != 0);
        Ok(())
    }

    fn vote(&mut self, exchange: Meet<'_, 'a>) -> Decoded {
        let count: fn(u32, &Row) -> u64 = match self.take_one(&["all", "any", "uni", "ballot"])? {
            "all" => |members, votes| (ballot(members, votes) == members).into(),
            "uni" => |members, votes| [0, members].contains(&ballot(members, votes)).into(),
            _ => |members, votes| ballot(members, votes).into(),
        };
        let (of, [to, vote]) = (self.take_type()?, self.operands()?);
        let vote = self.predicate(&vote).map(|vote| self.predicate_value(vote))?;
        let outcome = exchange(self, vote, Delivery::Reduce(count));
        match of.kind {
            Kind::Predicate => {
                self.predicate(&to).map(|to| self.test(to, [outcome], |[it]| it != 0))
            }
            _ => self.register(&to).map(|to| self.copy(to, outcome)),
        }
    }

    fn match_values(&mut self, exchange: Meet<'_, 'a>) -> Decoded {
        let delivery = match self.take_one(&["any", "all"])? {
            "any" => Delivery::Match,
            _ => Delivery::Reduce(|members, values| {
                let first = values[members.trailing_zeros() as usize];
                if each_lane(members).all(|lane| values[lane] == first) {
                    members.into()
                } else {
                    0
                }
            }),
        };
        let (of, [to, value]) = (self.take_type()?, self.operands()?);
        let value =
            self.source(&value, of).map(|it| self.derive([it], move |[it]| of.truncate(it)))?;
        let (matching, [to, all]) = (exchange(self, value.into(), delivery), Self::pair(to));
        let (to, all) = (self.register(&to)?, self.predicate(&all)?);
        self.copy(to, matching.clone());
        self.test(all, [matching], |[lanes]| lanes != 0);
        Ok(())
    }

    fn reduce(&mut self, exchange: Meet<'_, 'a>) -> Decoded {
        let (of, name) =
            (self.take_type()?, self.take_one(&["add", "min", "max", "and", "or", "xor"])?);
        let reduce: fn(u32, &Row) -> u64 = match (name, of.kind) {
            (_, Kind::Float(_)) => return Err(Refusal::Unsupported),
            ("add", _) => |members, values| words(members, values).map(u64::from).sum(),
            ("min", Kind::Signed) => {
                |members, values| integers(members, values).fold(i32::MAX, i32::min) as u64
            }
            ("max", Kind::Signed) => {
                |members, values| integers(members, values).fold(i32::MIN, i32::max) as u64
            }
            ("min", _) => |members, values| words(members, values).fold(!0, u32::min).into(),
            ("max", _) => |members, values| words(members, values).fold(0, u32::max).into(),
            ("and", _) => |members, values| words(members, values).fold(!0, |a, b| a & b).into(),
            ("or", _) => |members, values| words(members, values).fold(0, |a, b| a | b).into(),
            _ => |members, values| words(members, values).fold(0, |a, b| a ^ b).into(),
        };
        let (to, [value]) = self.signature(of)?;
        let reduced = exchange(self, value, Delivery::Reduce(reduce));
        self.copy(to, reduced);
        Ok(())
    }

    fn elect(&mut self, exchange: Meet<'_, 'a>) -> Decoded {
        let [to, is_leader] = self.operands().map(|[pair]| Self::pair(pair))?;
        let lowest = Delivery::Reduce(|members, _| members.trailing_zeros().into());
        let (leader, lane) = (exchange(self, Register::SINK.into(), lowest), self.lane_number()?);
        let (to, is_leader) = (self.register(&to)?, self.predicate(&is_leader)?);
        self.copy(to, leader.clone());
        self.test(is_leader, [leader, lane], |[leader, lane]| leader == lane);
        Ok(())
    }
}

/// Has the lanes offer a value and wait for each other, and returns what each receives.
type Meet<'m, 'a> = &'m mut dyn FnMut(&mut Decoder<'a>, Source, Delivery) -> Source;
