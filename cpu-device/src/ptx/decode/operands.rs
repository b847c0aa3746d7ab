//! Declares names, and resolves operands to registers, constants and addresses.

use std::sync::Arc;

use super::{Decoded, Decoder, Refusal};
use crate::ptx::code::{Predicate, Register, Slot, Source, each_lane};
use crate::ptx::link::Definition;
use crate::ptx::run::{MAX_LOCAL_BYTES, special_register, window};
use crate::ptx::syntax::{Operand, Signature, Space, Variable};
use crate::ptx::types::{Kind, Type};

#[derive(Clone)]
pub enum Symbol {
    /// A vector or a 128-bit register has consecutive rows.
    Register {
        first: Register,
        element: Type,
        elements: u32,
    },
    Predicate(Predicate),
    /// A local variable, or a parameter of a call.
    Local(Slot),
    KernelParameter(u64),
    Module(Definition),
    Label(u32),
    Targets(Vec<u32>),
}

/// A memory operand.
#[derive(Clone)]
pub struct Address {
    pub base: Source,
    /// The bits of the base that count.
    pub mask: u64,
    pub offset: u64,
    /// `None` for a generic address.
    pub space: Option<Space>,
}

pub fn invalid<T>(problem: impl Into<String>) -> Decoded<T> {
    Err(Refusal::Invalid(problem.into()))
}

impl<'a> Decoder<'a> {
    pub(super) fn define(&mut self, name: &'a str, symbol: Symbol) {
        self.scopes.last_mut().expect("a scope is open").symbols.insert(name, symbol);
    }

    pub(super) fn new_registers(&mut self, count: u32) -> Register {
        self.function.registers += count;
        Register(self.function.registers - count)
    }

    pub(super) fn temporary(&mut self) -> Register {
        if self.temporaries.1 == self.temporaries.0.len() {
            let register = self.new_registers(1);
            self.temporaries.0.push(register);
        }
        self.temporaries.1 += 1;
        self.temporaries.0[self.temporaries.1 - 1]
    }

    fn register_symbol(&mut self, element: Type, elements: u32) -> Symbol {
        if element.kind == Kind::Predicate {
            self.function.predicates += 1;
            return Symbol::Predicate(Predicate::register(self.function.predicates - 1));
        }
        let elements = if element.bits == 128 { 2 } else { elements };
        Symbol::Register { first: self.new_registers(elements), element, elements }
    }

    pub(super) fn new_slot(&mut self, len: u64, alignment: u64) -> Decoded<Slot> {
        let (function, alignment) = (&mut self.function, alignment.max(16));
        let offset = function.local_bytes.next_multiple_of(alignment);
        function.local_bytes = offset.saturating_add(len);
        function.local_alignment = function.local_alignment.max(alignment);
        if function.local_bytes.max(alignment) > MAX_LOCAL_BYTES {
            return invalid(format!("a thread's stack would pass {} KiB", MAX_LOCAL_BYTES >> 10));
        }
        Ok(Slot { offset, len })
    }

    pub(super) fn declare(&mut self, variable: &Variable<'a>) -> Decoded {
        let symbol = match (variable.space, variable.numbered) {
            (Space::Register, Some(count)) if variable.elements == 1 => {
                let scope = self.scopes.last_mut().expect("a scope is open");
                scope.numbered.insert(variable.name, (variable.element, count));
                return Ok(());
            }
            (Space::Register, None) if variable.elements <= 4 => {
                self.register_symbol(variable.element, variable.elements as u32)
            }
            (Space::Local | Space::Parameter, None) => {
                Symbol::Local(self.new_slot(variable.len(), variable.alignment)?)
            }
            (Space::Shared, None) => {
                Symbol::Module(self.program.add_shared(variable).map_err(Refusal::Invalid)?)
            }
            _ => return invalid(format!("{} cannot be declared in a function", variable.name)),
        };
        self.define(variable.name, symbol);
        Ok(())
    }

    pub(super) fn declare_signature(&mut self, signature: &Signature<'a>) -> Decoded {
        for result in &signature.results {
            let (slot, register) = self.declare_formal(result)?;
            self.function.results.push(slot);
            self.register_results.extend(register.map(|register| (register, slot)));
        }
        for parameter in &signature.parameters {
            let slot = if self.is_kernel {
                let end = self.function.parameters.last().map_or(0, |it| it.offset + it.len);
                let offset = end.next_multiple_of(parameter.alignment.max(16));
                self.define(parameter.name, Symbol::KernelParameter(offset));
                Slot { offset, len: parameter.len() }
            } else {
                let (slot, register) = self.declare_formal(parameter)?;
                register.into_iter().for_each(|register| self.reload(register, slot));
                slot
            };
            self.function.parameters.push(slot);
        }
        Ok(())
    }

    /// Every argument and result travels through local memory, even one declared as a register.
    fn declare_formal(&mut self, formal: &Variable<'a>) -> Decoded<(Slot, Option<Register>)> {
        self.declare(formal)?;
        match self.symbol(formal.name)? {
            Symbol::Local(slot) => Ok((slot, None)),
            Symbol::Register { first, elements: 1, .. } => Ok((self.new_slot(8, 8)?, Some(first))),
            _ => invalid(format!("{} cannot be a parameter", formal.name)),
        }
    }

    fn find(&mut self, name: &'a str) -> Option<Symbol> {
        let digits = name.bytes().rev().take_while(u8::is_ascii_digit).count();
        for depth in (0..self.scopes.len()).rev() {
            let scope = &self.scopes[depth];
            if let Some(symbol) = scope.symbols.get(name) {
                return Some(symbol.clone());
            }
            let numbered = (name.len() - digits..name.len()).find_map(|split| {
                let (element, count) = *scope.numbered.get(&name[..split])?;
                (name[split..].parse::<u64>().ok()? < count).then_some(element)
            });
            if let Some(element) = numbered {
                let symbol = self.register_symbol(element, 1);
                self.scopes[depth].symbols.insert(name, symbol.clone());
                return Some(symbol);
            }
        }
        self.program.find(self.function.unit, name).map(Symbol::Module)
    }

    pub(super) fn symbol(&mut self, name: &'a str) -> Decoded<Symbol> {
        self.find(name).map_or_else(|| invalid(format!("{name} is not defined")), Ok)
    }

    /// What an operand names, if it is a plain name that is defined.
    pub(super) fn named(&mut self, operand: &Operand<'a>) -> Option<Symbol> {
        let Operand::Name { name, component: None, offset: 0 } = operand else { return None };
        self.find(name)
    }

    pub(super) fn label(&mut self, name: &'a str) -> Decoded<u32> {
        match self.symbol(name)? {
            Symbol::Label(block) => Ok(block),
            _ => invalid(format!("{name} is no label")),
        }
    }

    /// The instruction's operands, of which there must be `N`.
    pub(super) fn operands<const N: usize>(&mut self) -> Decoded<[Operand<'a>; N]> {
        std::mem::take(&mut self.instruction.operands).try_into().or(Err(Refusal::Unsupported))
    }

    /// The instruction's last operand, if it has more than `usual`.
    pub(super) fn optional_operand(&mut self, usual: usize) -> Option<Operand<'a>> {
        let operands = &mut self.instruction.operands;
        (operands.len() > usual).then(|| operands.pop()).flatten()
    }

    /// Takes the first of the operands that are left.
    pub(super) fn first_operand(&mut self) -> Decoded<Operand<'a>> {
        let operands = &mut self.instruction.operands;
        if operands.is_empty() { Err(Refusal::Unsupported) } else { Ok(operands.remove(0)) }
    }

    /// A destination and `N` sources, which must be all of the operands.
    pub(super) fn signature<const N: usize>(
        &mut self,
        of: Type,
    ) -> Decoded<(Register, [Source; N])> {
        let to = self.first_operand()?;
        let from = self.operands()?;
        Ok((self.register(&to)?, self.sources(&from, of)?))
    }

    pub(super) fn sources<const N: usize>(
        &mut self,
        operands: &[Operand<'a>; N],
        of: Type,
    ) -> Decoded<[Source; N]> {
        let mut sources = std::array::from_fn(|_| Register::SINK.into());
        for (source, operand) in sources.iter_mut().zip(operands) {
            *source = self.source(operand, of)?;
        }
        Ok(sources)
    }

    pub(super) fn constant(&mut self, value: u64) -> Source {
        let row = self.constants.entry(value).or_insert_with(|| Arc::new([value; 32]));
        Source::Constant(row.clone())
    }

    pub(super) fn register(&mut self, operand: &Operand<'a>) -> Decoded<Register> {
        let Operand::Name { name, component, offset: 0 } = *operand else {
            return invalid("a register is expected");
        };
        if name == "_" {
            return Ok(Register::SINK);
        }
        let index = component.map_or(Some(0), |it| "xyzw".find(it).or("rgba".find(it)));
        if let Symbol::Register { first, elements, .. } = self.symbol(name)?
            && let Some(index) = index.filter(|&index| index < elements as usize)
        {
            return Ok(Register(first.0 + index as u32));
        }
        invalid(format!("{name} is no register of this kind"))
    }

    /// The registers of a scalar, a list, a vector register or a 128-bit register.
    pub(super) fn registers(&mut self, operand: &Operand<'a>) -> Decoded<Vec<Register>> {
        match (operand, self.named(operand)) {
            (Operand::List(parts), _) => parts.iter().map(|part| self.register(part)).collect(),
            (_, Some(Symbol::Register { first, elements, .. })) => {
                Ok((first.0..first.0 + elements).map(Register).collect())
            }
            _ => Ok(vec![self.register(operand)?]),
        }
    }

    /// As [`registers`](Self::registers), for values to read.
    pub(super) fn source_list(&mut self, operand: &Operand<'a>, of: Type) -> Decoded<Vec<Source>> {
        match (operand, self.named(operand)) {
            (Operand::List(parts), _) => parts.iter().map(|part| self.source(part, of)).collect(),
            (_, Some(Symbol::Register { .. })) => {
                Ok(self.registers(operand)?.into_iter().map(Source::from).collect())
            }
            _ => Ok(vec![self.source(operand, of)?]),
        }
    }

    /// The two destinations of `d|p`, of which the second is optional.
    pub(super) fn pair(operand: Operand<'a>) -> [Operand<'a>; 2] {
        match operand {
            Operand::List(parts) if parts.len() == 2 => [parts[0].clone(), parts[1].clone()],
            single => [single, Operand::named("_")],
        }
    }

    pub(super) fn predicate(&mut self, operand: &Operand<'a>) -> Decoded<Predicate> {
        match (operand, self.named(operand)) {
            (_, Some(Symbol::Predicate(predicate))) => Ok(predicate),
            (Operand::Name { name: "_", .. }, _) => Ok(Predicate::SINK),
            (Operand::Name { name: "%is_explicit_cluster", .. } | Operand::Integer(0), _) => {
                Ok(Predicate::TRUE.negated())
            }
            (Operand::Integer(_), _) => Ok(Predicate::TRUE),
            (Operand::Not(inner), _) => self.predicate(inner).map(Predicate::negated),
            _ => invalid("a predicate is expected"),
        }
    }

    /// A value to read. A variable's name stands for its address in its own state space.
    pub(super) fn source(&mut self, operand: &Operand<'a>, of: Type) -> Decoded<Source> {
        let Operand::Name { name, component, offset } = *operand else {
            let literal = of.literal(operand).map(|value| self.constant(value));
            return literal.map_or_else(|| invalid("an operand has the wrong form"), Ok);
        };
        let address = match self.find(name) {
            Some(Symbol::Register { .. }) => {
                let register = self.register(&Operand::Name { name, component, offset: 0 })?.into();
                return Ok(match offset {
                    0 => register,
                    _ => self.derive([register], move |[it]| it.wrapping_add(offset)).into(),
                });
            }
            Some(Symbol::Local(slot)) => {
                return Ok(self.frame_address(slot.offset.wrapping_add(offset)).into());
            }
            Some(Symbol::KernelParameter(at)) => window::PARAMETERS + at,
            Some(Symbol::Module(definition)) => {
                if let Definition::Shared(index) = definition {
                    self.function.shared_variables.push(index);
                }
                definition.address()
            }
            Some(_) => return invalid(format!("{name} has no value")),
            None => return self.special(name, component).map(Source::from),
        };
        Ok(self.constant(address.wrapping_add(offset)))
    }

    fn frame_address(&mut self, offset: u64) -> Register {
        let to = self.temporary();
        self.emit(move |lanes, active| {
            let address = lanes.memory.frame.start.wrapping_add(offset);
            lanes.map(active, to, &[], |[]| address);
        });
        to
    }

    fn special(&mut self, name: &str, component: Option<&str>) -> Decoded<Register> {
        let Some(read) = special_register(name) else {
            return invalid(format!("{name} is not defined"));
        };
        let (to, axis) = (self.temporary(), component.and_then(|it| "xyz".find(it)).unwrap_or(0));
        self.emit(move |lanes, active| {
            for lane in each_lane(active) {
                lanes.set(
                    to,
                    lane,
                    read(lanes.memory.block, lanes.memory.thread(lane) as u32, axis),
                );
            }
        });
        Ok(to)
    }

    pub(super) fn address(&mut self, at: &Operand<'a>, space: Option<Space>) -> Decoded<Address> {
        let Operand::Address(inner) = at else { return invalid("an address is expected") };
        let Operand::Name { name, component, offset } = **inner else {
            let base = self.source(inner, Type::B64)?;
            return Ok(Address { base, mask: !0, offset: 0, space });
        };
        let (mask, own_space) = match self.symbol(name)? {
            Symbol::Register { element, .. } => (element.truncate(!0), None),
            Symbol::Local(_) => (!0, Some(Space::Local)),
            Symbol::Module(Definition::Shared(_)) => (!0, Some(Space::Shared)),
            _ => (!0, None),
        };
        let base = self.source(&Operand::Name { name, component, offset: 0 }, Type::B64)?;
        Ok(Address { base, mask, offset, space: space.or(own_space) })
    }
}
