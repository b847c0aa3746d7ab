//! Branches, calls and the ends of threads.

use super::operands::{Symbol, invalid};
use super::{Decoded, Decoder, Refusal};
use crate::ptx::code::{Call, Predicate, Slot, Terminator};
use crate::ptx::link::Definition;
use crate::ptx::run::{Executed, Fault, Lanes, system_call};
use crate::ptx::syntax::Operand;
use crate::ptx::types::Type;

impl<'a> Decoder<'a> {
    pub(super) fn control(&mut self) -> Decoded {
        self.take("uni");
        match self.instruction.opcode {
            "bra" => self.branch()?,
            "brx" => self.branch_around(Self::switch)?,
            "call" => self.branch_around(Self::call)?,
            "ret" => self.branch_around(Self::leave),
            "exit" => self.branch_around(|decoder| decoder.end_with(Terminator::Exit, &[])),
            // The ISA lets a sleep be as short as zero, so it only marks the warp as waiting.
            "nanosleep" => {
                self.take_type()?;
                self.emit(|lanes, _| lanes.memory.polls.fruitless += 1);
            }
            _ => self.emit_per_lane(|_, lane| Err(Fault::new(lane, "trapped"))),
        }
        Ok(())
    }

    /// Ends the basic block with no way on to the next instruction.
    fn end_with(&mut self, terminator: Terminator, successors: &[u32]) {
        let next = self.new_block();
        self.terminate(terminator, successors, next);
    }

    /// Returns from the function.
    pub(super) fn leave(&mut self) {
        for (register, slot) in self.register_results.clone() {
            self.spill(register.into(), slot);
        }
        self.end_with(if self.is_kernel { Terminator::Exit } else { Terminator::Return }, &[]);
    }

    fn branch(&mut self) -> Decoded {
        let [Operand::Name { name, .. }] = self.operands()? else {
            return invalid("a label is expected");
        };
        let (target, next) = (self.label(name)?, self.new_block());
        match self.guard {
            Predicate::TRUE => self.terminate(Terminator::Jump, &[target], next),
            guard => self.terminate(Terminator::Branch(guard), &[target, next], next),
        }
        Ok(())
    }

    fn switch(&mut self) -> Decoded {
        self.take_one(&["idx"])?;
        let [index, list] = self.operands()?;
        let Some(Symbol::Targets(targets)) = self.named(&list) else {
            return invalid("a list of branch targets is expected");
        };
        let index = self.source(&index, Type::B32)?;
        self.end_with(Terminator::Switch(index), &targets);
        Ok(())
    }

    fn call(&mut self) -> Decoded {
        let operands = std::mem::take(&mut self.instruction.operands);
        let (results, rest) = match &operands[..] {
            [Operand::List(results), rest @ ..] => (&results[..], rest),
            rest => (&[][..], rest),
        };
        let (callee, arguments) = match rest {
            [callee, Operand::List(arguments), ..] => (callee, &arguments[..]),
            [callee, ..] => (callee, &[][..]),
            [] => return Err(Refusal::Unsupported),
        };
        let arguments = arguments.iter().map(|it| self.argument(it)).collect::<Decoded<_>>()?;
        let slots = results.iter().map(|it| self.slot(it)).collect::<Decoded<Vec<_>>>()?;
        match (callee, self.named(callee)) {
            (Operand::Name { name, .. }, None) => self.call_system(name, arguments, &slots)?,
            (_, symbol) => {
                if let Some(Symbol::Module(Definition::Function(index))) = symbol {
                    self.function.callees.push(index);
                }
                let callee = self.source(callee, Type::B64)?;
                self.suspend(Terminator::Call(Call { callee, arguments, results: slots.clone() }));
            }
        }
        for (result, slot) in results.iter().zip(slots) {
            if let Ok(register) = self.register(result) {
                self.reload(register, slot);
            }
        }
        Ok(())
    }

    /// The local memory through which an argument or a result passes.
    fn slot(&mut self, operand: &Operand<'a>) -> Decoded<Slot> {
        match self.named(operand) {
            Some(Symbol::Local(slot)) => Ok(slot),
            _ => self.new_slot(8, 8),
        }
    }

    fn argument(&mut self, operand: &Operand<'a>) -> Decoded<Slot> {
        let slot = self.slot(operand)?;
        if !matches!(self.named(operand), Some(Symbol::Local(_))) {
            let value = self.source(operand, Type::B64)?;
            self.spill(value, slot);
        }
        Ok(slot)
    }

    /// Calls one of the functions that a GPU's driver provides.
    fn call_system(&mut self, name: &str, arguments: Vec<Slot>, results: &[Slot]) -> Decoded {
        let Some(function) = system_call(name, arguments.len()) else {
            return invalid(format!("the function {name} is not defined"));
        };
        let result = results.first().copied();
        self.emit_per_lane(move |Lanes { memory, .. }, lane| {
            let values = arguments.iter().map(|&slot| memory.load_slot(lane, slot));
            let values = values.collect::<Executed<Vec<_>>>()?;
            let value = function(memory, lane, &values)?;
            result.map_or(Ok(()), |slot| memory.store_slot(lane, slot, value))
        });
        Ok(())
    }
}
