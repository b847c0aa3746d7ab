//! Turns a function's statements into [`code`](super::code), once, when it is first needed.
//!
//! Each family of instructions has a file. An instruction takes the modifiers that it knows, and is
//! unsupported if any is left, so none is ever ignored by accident.

mod asynchronous;
mod bits;
mod compare;
mod control;
mod convert;
mod floating;
mod integer;
mod memory;
mod movement;
mod operands;
mod ranks;
mod synchronize;

use std::collections::HashMap;
use std::sync::Arc;

use symheap_cuda_device::{FailureCause, KernelFailure};

use self::operands::Symbol;
use super::code::{
    BasicBlock, Edge, Function, Location, Operation, Predicate, Register, Row, Slot, Source,
    Terminator, each_lane,
};
use super::link::Program;
use super::run::{Executed, Lanes};
use super::syntax::{Instruction, Operand, Signature, SourcePosition, Statement};
use super::types::{Kind, Type};

/// Why an instruction cannot be decoded.
enum Refusal {
    Unsupported,
    Invalid(String),
}

type Decoded<T = ()> = Result<T, Refusal>;

/// What the closures that instructions become must be.
trait Shareable: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shareable for T {}

/// Computes one lane's result from its `N` operands.
trait Compute<const N: usize, T = u64>: Fn([u64; N]) -> T + Shareable {}
impl<const N: usize, T, F: Fn([u64; N]) -> T + Shareable> Compute<N, T> for F {}

#[derive(Default)]
struct Scope<'a> {
    symbols: HashMap<&'a str, Symbol>,
    /// Registers such as `%r<5>`, which are given rows when first named.
    numbered: HashMap<&'a str, (Type, u64)>,
}

struct Decoder<'a> {
    program: &'a Program,
    function: Function,
    scopes: Vec<Scope<'a>>,
    /// The basic block that is being filled.
    block: u32,
    /// The instruction being decoded, less the modifiers that have been taken.
    instruction: Instruction<'a>,
    guard: Predicate,
    location: Location,
    /// For each source position, the outermost call that it was last inlined into.
    callers: HashMap<SourcePosition, SourcePosition>,
    constants: HashMap<u64, Arc<Row>>,
    /// Registers for the steps of one instruction, and how many of them it has taken.
    temporaries: (Vec<Register>, usize),
    carry: Option<Register>,
    /// Results that are declared as registers, which `ret` stores for the caller.
    register_results: Vec<(Register, Slot)>,
    is_kernel: bool,
}

/// Decodes a function of one of the program's units, or says why it cannot run.
pub fn function<'a>(
    program: &'a Program,
    unit: usize,
    signature: &Signature<'a>,
    body: Vec<Statement<'a>>,
) -> Result<Function, KernelFailure> {
    let function = Function {
        unit,
        blocks: vec![BasicBlock::default()],
        // The first of each is the sink.
        registers: 1,
        predicates: 1,
        local_alignment: 16,
        ..Function::default()
    };
    let mut decoder = Decoder {
        program,
        function,
        scopes: vec![Scope::default()],
        block: 0,
        instruction: Instruction::default(),
        guard: Predicate::TRUE,
        location: Location::default(),
        callers: HashMap::new(),
        constants: HashMap::new(),
        temporaries: Default::default(),
        carry: None,
        register_results: Vec::new(),
        is_kernel: signature.is_kernel,
    };
    decoder.declare_signature(signature).map_err(|it| decoder.explain(it, signature.name))?;
    decoder.scope(body)?;
    decoder.guard = Predicate::TRUE;
    decoder.leave();
    ranks::assign(&mut decoder.function.blocks);
    Ok(decoder.function)
}

impl<'a> Decoder<'a> {
    fn explain(&self, refusal: Refusal, subject: &str) -> KernelFailure {
        let place = self.program.describe(self.function.unit, self.location);
        match refusal {
            Refusal::Unsupported => KernelFailure {
                cause: FailureCause::IllegalInstruction,
                reason: format!("unsupported instruction {subject} at {place}"),
            },
            Refusal::Invalid(problem) => {
                format!("invalid PTX at {place}: in {subject}, {problem}").into()
            }
        }
    }

    fn scope(&mut self, statements: Vec<Statement<'a>>) -> Result<(), KernelFailure> {
        self.scopes.push(Scope::default());
        for statement in &statements {
            if let Statement::Label(label) = statement {
                let block = self.new_block();
                self.define(label, Symbol::Label(block));
            }
        }
        statements.into_iter().try_for_each(|statement| self.statement(statement))?;
        self.scopes.pop();
        Ok(())
    }

    fn statement(&mut self, statement: Statement<'a>) -> Result<(), KernelFailure> {
        let (outcome, subject) = match statement {
            Statement::Scope(statements) => return self.scope(statements),
            Statement::Location { position, inlined_at } => {
                let outermost = inlined_at.map(|call| *self.callers.get(&call).unwrap_or(&call));
                self.callers.insert(position, outermost.unwrap_or(position));
                // Line 0 marks code that belongs to no line.
                let line = |[file, line, _]: SourcePosition| (line != 0).then_some([file, line]);
                if let Some(source) = line(position) {
                    self.location.source = Some(source);
                    self.location.inlined_at = outermost.and_then(line);
                }
                return Ok(());
            }
            Statement::Variables(variables) => {
                (variables.iter().try_for_each(|it| self.declare(it)), vec!["a declaration"])
            }
            Statement::Label(label) => {
                (self.label(label).map(|it| self.fall_into(it)), vec![label])
            }
            Statement::BranchTargets(name, labels) => {
                let targets: Decoded<_> = labels.iter().map(|label| self.label(label)).collect();
                (targets.map(|targets| self.define(name, Symbol::Targets(targets))), vec![name])
            }
            Statement::Instruction(instruction) => {
                let name = [&[instruction.opcode], &instruction.modifiers[..]].concat();
                (self.instruction(instruction), name)
            }
        };
        outcome.map_err(|refusal| self.explain(refusal, &subject.join(".")))
    }

    fn instruction(&mut self, mut instruction: Instruction<'a>) -> Decoded {
        self.location.ptx_line = instruction.line;
        self.temporaries.1 = 0;
        self.guard =
            instruction.guard.take().map_or(Ok(Predicate::TRUE), |it| self.predicate(&it))?;
        self.instruction = instruction;
        let block = &mut self.function.blocks[self.block as usize];
        (block.instructions, block.location) = (block.instructions + 1, self.location);
        match self.instruction.opcode {
            "bra" | "brx" | "call" | "ret" | "exit" | "trap" | "brkpt" | "nanosleep" => {
                self.control()
            }
            "bar" | "barrier" | "shfl" | "vote" | "match" | "redux" | "elect" => {
                self.branch_around(Self::synchronize)
            }
            "activemask" => self.active_mask(),
            "ld" | "ldu" => self.load(),
            "st" => self.store(),
            "atom" | "red" => self.atomic(),
            "fence" | "membar" => self.fence(),
            "cp" => self.copy_asynchronously(),
            "mbarrier" => self.memory_barrier(),
            "mov" => self.move_value(),
            "cvta" | "isspacep" => self.convert_address(),
            "cvt" => self.convert(),
            "set" | "setp" | "selp" | "slct" | "testp" => self.compare(),
            // These only tune a GPU's speed. A kernel here starts after the one before has ended.
            "prefetch" | "prefetchu" | "applypriority" | "discard" | "createpolicy" | "pmevent"
            | "setmaxnreg" | "griddepcontrol" => return Ok(()),
            _ => self.arithmetic(),
        }?;
        if self.instruction.modifiers.is_empty() { Ok(()) } else { Err(Refusal::Unsupported) }
    }

    fn arithmetic(&mut self) -> Decoded {
        let of = self.take_type()?;
        match of.kind {
            Kind::Predicate => self.predicate_logic(),
            Kind::Float(format) => self.floating(of, format),
            _ if of.bits > 64 => Err(Refusal::Unsupported),
            _ => self.integer(of),
        }
    }

    /// Takes the first modifier that `read` knows.
    fn take_with<T>(&mut self, read: impl Fn(&'a str) -> Option<T>) -> Option<T> {
        let modifiers = &mut self.instruction.modifiers;
        let (at, value) =
            modifiers.iter().enumerate().find_map(|(at, it)| Some((at, read(it)?)))?;
        modifiers.remove(at);
        Some(value)
    }

    fn take_any(&mut self, names: &[&str]) -> Option<&'a str> {
        self.take_with(|modifier| names.contains(&modifier).then_some(modifier))
    }

    /// Takes one of `names`, which the instruction cannot do without.
    fn take_one(&mut self, names: &[&str]) -> Decoded<&'a str> {
        self.take_any(names).ok_or(Refusal::Unsupported)
    }

    fn take(&mut self, name: &str) -> bool {
        self.take_any(&[name]).is_some()
    }

    fn take_type(&mut self) -> Decoded<Type> {
        self.take_with(Type::named).ok_or(Refusal::Unsupported)
    }

    /// Adds an operation under the instruction's guard.
    fn emit_fallible(&mut self, action: impl Fn(&mut Lanes<'_>, u32) -> Executed + Shareable) {
        let (guard, location) = (self.guard, self.location);
        let operation = Operation { guard, action: Box::new(action), location };
        self.function.blocks[self.block as usize].operations.push(operation);
    }

    /// Adds an operation that cannot fault.
    fn emit(&mut self, action: impl Fn(&mut Lanes<'_>, u32) + Shareable) {
        self.emit_fallible(move |lanes, active| {
            action(lanes, active);
            Ok(())
        });
    }

    /// Adds an operation that the active lanes do one after another, until one faults.
    fn emit_per_lane(&mut self, step: impl Fn(&mut Lanes<'_>, usize) -> Executed + Shareable) {
        self.emit_fallible(move |lanes, active| {
            each_lane(active).try_for_each(|lane| step(lanes, lane))
        });
    }

    /// Adds an operation that computes one register from others.
    fn map<const N: usize>(&mut self, to: Register, from: [Source; N], compute: impl Compute<N>) {
        self.emit(move |lanes, active| lanes.map(active, to, &from, &compute));
    }

    /// As [`map`](Self::map), to a temporary register.
    fn derive<const N: usize>(&mut self, from: [Source; N], compute: impl Compute<N>) -> Register {
        let to = self.temporary();
        self.map(to, from, compute);
        to
    }

    /// Adds an operation that computes a predicate from registers.
    fn test<const N: usize>(
        &mut self,
        to: &Operand<'a>,
        from: [Source; N],
        holds: impl Compute<N, bool>,
    ) -> Decoded {
        let to = self.predicate(to)?;
        self.emit(move |lanes, active| {
            lanes.set_predicate(active, to, lanes.test(active, &from, &holds))
        });
        Ok(())
    }

    /// Decodes the usual form: a destination, and then `N` sources.
    fn apply<const N: usize>(&mut self, of: Type, compute: impl Compute<N>) -> Decoded {
        let (to, from) = self.signature(of)?;
        self.map(to, from, compute);
        Ok(())
    }

    fn new_block(&mut self) -> u32 {
        self.function.blocks.push(BasicBlock::default());
        self.function.blocks.len() as u32 - 1
    }

    /// Ends the current basic block, and goes on to fill `next`.
    fn terminate(&mut self, terminator: Terminator, successors: &[u32], next: u32) {
        let block = &mut self.function.blocks[self.block as usize];
        (block.terminator, block.location) = (terminator, self.location);
        block.successors =
            successors.iter().map(|&target| Edge { target, rank: ranks::UNRANKED }).collect();
        self.block = next;
    }

    fn fall_into(&mut self, next: u32) {
        self.terminate(Terminator::Jump, &[next], next);
    }

    /// Ends the basic block with something that lanes come back from.
    fn suspend(&mut self, terminator: Terminator) {
        let next = self.new_block();
        self.terminate(terminator, &[next], next);
    }

    /// Decodes an instruction that ends a basic block. Its guard becomes a branch around it.
    fn branch_around<T>(&mut self, decode: impl FnOnce(&mut Self) -> T) -> T {
        let guard = std::mem::replace(&mut self.guard, Predicate::TRUE);
        if guard == Predicate::TRUE {
            return decode(self);
        }
        let (inside, after) = (self.new_block(), self.new_block());
        self.terminate(Terminator::Branch(guard), &[inside, after], inside);
        let decoded = decode(self);
        self.fall_into(after);
        decoded
    }
}
