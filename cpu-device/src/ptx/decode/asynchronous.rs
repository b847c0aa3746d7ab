//! Asynchronous copies, which are done at once, and the barriers in shared memory that await them.

use super::operands::Address;
use super::{Decoded, Decoder, Refusal};
use crate::ptx::access::{Order, Scope};
use crate::ptx::code::{Register, Source};
use crate::ptx::run::Semantics;
use crate::ptx::syntax::{Operand, Space};
use crate::ptx::types::{Type, low_bits};

/// The state of an `mbarrier`, whose layout PTX leaves to the machine.
#[derive(Clone, Copy, Default)]
struct Phase {
    parity: u64,
    expected: u64,
    pending: u64,
    /// Bytes of copies yet to complete, which may run below zero.
    transactions: u64,
}

impl Phase {
    const FIELD: u64 = low_bits(21);

    fn read(word: u64) -> Self {
        let [expected, pending, transactions] = [0, 21, 42].map(|at| word >> at & Self::FIELD);
        Self { parity: word >> 63, expected, pending, transactions }
    }

    /// Counts arrivals and expects more bytes. The phase ends when neither is outstanding.
    fn advance(self, arrivals: u64, bytes: u64) -> u64 {
        let mut pending = self.pending.wrapping_sub(arrivals) & Self::FIELD;
        let (transactions, mut parity) =
            (self.transactions.wrapping_add(bytes) & Self::FIELD, self.parity);
        if pending == 0 && transactions == 0 {
            (pending, parity) = (self.expected & Self::FIELD, parity ^ 1);
        }
        self.expected & Self::FIELD | pending << 21 | transactions << 42 | parity << 63
    }

    /// Notes that a copy of these bytes is complete.
    fn complete(self, bytes: u64) -> u64 {
        self.advance(0, bytes.wrapping_neg())
    }

    /// Expects fewer arrivals in each later phase.
    fn without(self, arrivals: u64) -> Self {
        Self { expected: self.expected.wrapping_sub(arrivals), ..self }
    }
}

/// Gives an `mbarrier`'s new word, from its state and the instruction's count.
type Change = fn(Phase, u64) -> u64;

impl<'a> Decoder<'a> {
    pub(super) fn copy_asynchronously(&mut self) -> Decoded {
        self.take_one(&["async"])?;
        self.drop_cache_hints();
        if self.take_any(&["commit_group", "wait_group", "wait_all", "prefetch"]).is_some() {
            self.instruction.modifiers.clear();
            return Ok(());
        }
        if self.take("mbarrier") {
            // Without `.noinc`, the arrival only undoes an increment of its own.
            let arrivals = u64::from(self.take("noinc"));
            let (space, [at]) = (self.take_with(Space::named), self.operands()?);
            let (at, arrivals) = (self.address(&at, space)?, self.constant(arrivals));
            self.instruction.modifiers.retain(|it| !["arrive", "b64"].contains(it));
            self.change_phase(at, Register::SINK, arrivals, |phase, count| phase.advance(count, 0));
            return Ok(());
        }
        let spaces = [self.take_with(Space::named), self.take_with(Space::named)];
        let (is_bulk, last) = (self.take("bulk"), self.optional_operand(3));
        let [to, from, len] = self.operands()?;
        let (to, from) = (self.address(&to, spaces[0])?, self.address(&from, spaces[1])?);
        let len = self.source(&len, Type::B32)?;
        if !is_bulk {
            let available = last.map_or(Ok(len.clone()), |it| self.bytes_to_read(&it, &len))?;
            self.copy_bytes(to, from, len, available);
            return Ok(());
        }
        self.copy_bytes(to, from, len.clone(), len.clone());
        if self.take_one(&["bulk_group", "mbarrier::complete_tx::bytes"])? != "bulk_group" {
            let at = self.address(&last.ok_or(Refusal::Unsupported)?, spaces[0])?;
            self.change_phase(at, Register::SINK, len, Phase::complete);
        }
        Ok(())
    }

    /// The last operand of `cp.async` is a size, or a predicate that says to read nothing.
    fn bytes_to_read(&mut self, operand: &Operand<'a>, len: &Source) -> Decoded<Source> {
        let (Operand::Name { .. }, Ok(ignores)) = (operand, self.predicate(operand)) else {
            return self.source(operand, Type::B32);
        };
        let reads = self.predicate_value(ignores.negated());
        Ok(self.derive([len.clone(), reads], |[len, reads]| len * reads).into())
    }

    /// Copies `available` bytes, and fills the rest of `len` with zeros.
    fn copy_bytes(&mut self, to: Address, from: Address, len: Source, available: Source) {
        self.emit_per_lane(move |lanes, lane| {
            let [len, available] = [&len, &available].map(|it| lanes.get(it, lane) & low_bits(32));
            let (mut to, mut from) = (to.of(lanes, lane), from.of(lanes, lane));
            let unit = if available == len { 1 << len.trailing_zeros().min(4) } else { 1 };
            for done in (0..len).step_by(unit as usize) {
                let read =
                    (done < available).then(|| lanes.memory.load(from, unit, Semantics::WEAK));
                lanes.memory.store(to, unit, Semantics::WEAK, read.unwrap_or(Ok(0))?)?;
                (to.address, from.address) = (to.address + unit, from.address.wrapping_add(unit));
            }
            Ok(())
        });
    }

    pub(super) fn memory_barrier(&mut self) -> Decoded {
        let waits = self.take_any(&["test_wait", "try_wait"]).is_some();
        let semantics =
            self.semantics(if waits { Order::Acquire } else { Order::Release }, Scope::Cta);
        let (space, _) = (self.take_with(Space::named), self.take_one(&["b64"])?);
        if waits {
            return self.test_phase(space, semantics);
        }
        if self.take("pending_count") {
            return self.apply(Type::B64, |[state]| Phase::read(state).pending);
        }
        if self.take("inval") {
            return Ok(());
        }
        let action =
            self.take_one(&["init", "arrive", "arrive_drop", "expect_tx", "complete_tx"])?;
        let first = action.starts_with("arrive").then(|| self.first_operand()).transpose()?;
        let state = first.map_or(Ok(Register::SINK), |it| self.register(&it))?;
        let count = self.optional_operand(1).unwrap_or(Operand::Integer(1));
        let [at] = self.operands()?;
        let (at, count) = (self.address(&at, space)?, self.source(&count, Type::B32)?);
        self.take("noComplete");
        let change: Change = match (action, self.take("expect_tx")) {
            ("init", _) => {
                |_, n| Phase { expected: n, pending: n, ..Phase::default() }.advance(0, 0)
            }
            ("expect_tx", _) => |phase, bytes| phase.advance(0, bytes),
            ("complete_tx", _) => Phase::complete,
            ("arrive", false) => |phase, arrivals| phase.advance(arrivals, 0),
            ("arrive", true) => |phase, bytes| phase.advance(1, bytes),
            (_, false) => |phase, arrivals| phase.without(arrivals).advance(arrivals, 0),
            (_, true) => |phase, bytes| phase.without(1).advance(1, bytes),
        };
        self.change_phase(at, state, count, change);
        Ok(())
    }

    fn change_phase(&mut self, at: Address, before: Register, count: Source, change: Change) {
        let semantics = Semantics { order: Order::Release, scope: Scope::Cta };
        self.emit_per_lane(move |lanes, lane| {
            let (at, count) = (at.of(lanes, lane), lanes.get(&count, lane));
            let old = lanes.memory.update(at, 8, semantics, &|old| change(Phase::read(old), count));
            old.map(|old| lanes.set(before, lane, old))
        });
    }

    fn test_phase(&mut self, space: Option<Space>, semantics: Semantics) -> Decoded {
        // The fourth operand says how long a GPU may suspend the thread.
        self.optional_operand(3);
        let (shift, [to, at, awaited]) =
            (if self.take("parity") { 0 } else { 63 }, self.operands()?);
        let (to, at) = (self.predicate(&to)?, self.address(&at, space)?);
        let awaited = self.source(&awaited, Type::B64)?;
        self.emit_per_lane(move |lanes, lane| {
            let now = Phase::read(lanes.memory.load(at.of(lanes, lane), 8, semantics)? as u64);
            let is_complete = now.parity != lanes.get(&awaited, lane) >> shift & 1;
            lanes.set_predicate(1 << lane, to, u32::from(is_complete) << lane);
            Ok(())
        });
        Ok(())
    }
}
