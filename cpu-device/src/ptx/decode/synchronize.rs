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
    pub(super) fn active_mask(&mut self) -> Decoded {
        let (to, []) = self.take_type().and_then(|of| self.signature(of))?;
        self.emit(move |lanes, active| lanes.map(active, to, &[], |[]| active.into()));
        Ok(())
    }

    pub(super) fn synchronize(&mut self) -> Decoded {
        let opcode = self.instruction.opcode;
        let name = [opcode, &self.instruction.modifiers.join(".")].join(".");
        if opcode.starts_with("bar") && !self.take("warp") {
            return self.barrier();
        }
        self.take_one(&["sync"])?;
        let members = self.optional_operand(0).ok_or(Refusal::Unsupported)?;
        let (members, result) = (self.source(&members, Type::B32)?, self.temporary());
        // This is `bar.warp.sync`. The other operations add a value, and a way to deliver it.
        let (value, delivery) = (Register::SINK.into(), Delivery::Reduce(|_, _| 0));
        let sync = Exchange { members, value, delivery, result, name };
        match opcode {
            "shfl" => self.shuffle(sync)?,
            "vote" => self.vote(sync)?,
            "match" => self.match_values(sync)?,
            "redux" => self.reduce(sync)?,
            "elect" => self.elect(sync)?,
            _ => self.suspend(Terminator::Exchange(sync)),
        }
        Ok(())
    }

    /// Has the lanes offer a value and wait for each other, and returns what each receives.
    fn exchange(&mut self, sync: Exchange, value: Source, delivery: Delivery) -> Source {
        let received = sync.result.into();
        self.suspend(Terminator::Exchange(Exchange { value, delivery, ..sync }));
        received
    }

    fn copy_to(&mut self, to: &Operand<'a>, from: Source) -> Decoded {
        self.register(to).map(|to| self.copy(to, from))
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
        let barrier = Barrier { number: Some(number), threads, waits, vote, tally };
        self.suspend(Terminator::Barrier(barrier));
        let Some(result) = result else { return Ok(()) };
        self.take_type()?;
        match self.take_one(&["popc", "and", "or"])? {
            "popc" => self.copy_to(&result, tally.into()),
            "and" => self.test(&result, [tally.into()], |[tally]| tally >> 32 == 0),
            _ => self.test(&result, [tally.into()], |[tally]| tally as u32 != 0),
        }
    }

    /// Every block is a cluster of its own, whose threads meet when they wait.
    fn cluster_barrier(&mut self) -> Decoded {
        self.take_any(&["release", "relaxed", "acquire"]);
        if self.take_one(&["arrive", "wait"])? == "wait" {
            let (vote, tally) = (Predicate::TRUE, Register::SINK);
            let barrier = Barrier { number: None, threads: None, waits: true, vote, tally };
            self.suspend(Terminator::Barrier(barrier));
        }
        Ok(())
    }

    fn lane_number(&mut self) -> Decoded<Source> {
        self.source(&Operand::named("%laneid"), Type::B32)
    }

    fn shuffle(&mut self, sync: Exchange) -> Decoded {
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
        let received = self.exchange(sync, value, Delivery::Shuffle(selector));
        let [to, valid] = Self::pair(to);
        self.copy_to(&to, received)?;
        self.test(&valid, [selector.into()], |[selector]| selector & IN_RANGE != 0)
    }

    fn vote(&mut self, sync: Exchange) -> Decoded {
        let count: fn(u32, &Row) -> u64 = match self.take_one(&["all", "any", "uni", "ballot"])? {
            "all" => |members, votes| (ballot(members, votes) == members).into(),
            "uni" => |members, votes| [0, members].contains(&ballot(members, votes)).into(),
            _ => |members, votes| ballot(members, votes).into(),
        };
        let (of, [to, vote]) = (self.take_type()?, self.operands()?);
        let vote = self.predicate(&vote).map(|vote| self.predicate_value(vote))?;
        let outcome = self.exchange(sync, vote, Delivery::Reduce(count));
        match of.kind {
            Kind::Predicate => self.test(&to, [outcome], |[outcome]| outcome != 0),
            _ => self.copy_to(&to, outcome),
        }
    }

    fn match_values(&mut self, sync: Exchange) -> Decoded {
        let delivery = match self.take_one(&["any", "all"])? {
            "any" => Delivery::Match,
            _ => Delivery::Reduce(|members, values| {
                let first = values[members.trailing_zeros() as usize];
                let are_equal = each_lane(members).all(|lane| values[lane] == first);
                if are_equal { members.into() } else { 0 }
            }),
        };
        let (of, [to, value]) = (self.take_type()?, self.operands()?);
        let value =
            self.source(&value, of).map(|it| self.derive([it], move |[it]| of.truncate(it)))?;
        let (matching, [to, all]) = (self.exchange(sync, value.into(), delivery), Self::pair(to));
        self.copy_to(&to, matching.clone())?;
        self.test(&all, [matching], |[lanes]| lanes != 0)
    }

    fn reduce(&mut self, sync: Exchange) -> Decoded {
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
        let reduced = self.exchange(sync, value, Delivery::Reduce(reduce));
        self.copy(to, reduced);
        Ok(())
    }

    fn elect(&mut self, sync: Exchange) -> Decoded {
        let [to, is_leader] = self.operands().map(|[pair]| Self::pair(pair))?;
        let lowest = Delivery::Reduce(|members, _| members.trailing_zeros().into());
        let leader = self.exchange(sync, Register::SINK.into(), lowest);
        let lane = self.lane_number()?;
        self.copy_to(&to, leader.clone())?;
        self.test(&is_leader, [leader, lane], |[leader, lane]| leader == lane)
    }
}
