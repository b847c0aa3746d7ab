//! PTX's grammar, with no knowledge of any instruction: an instruction is an opcode, modifiers and
//! operands. A module is first read without its functions' bodies, which are parsed when needed.

mod lexer;
mod operands;
mod parser;

pub use lexer::Cursor;
pub use parser::Parser;

use super::types::Type;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Register,
    Global,
    Constant,
    Shared,
    Local,
    Parameter,
}

impl Space {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "reg" => Self::Register,
            "global" => Self::Global,
            "const" => Self::Constant,
            // Every block is a cluster of its own.
            "shared" | "shared::cta" | "shared::cluster" => Self::Shared,
            "local" => Self::Local,
            "param" | "param::entry" | "param::func" => Self::Parameter,
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Linkage {
    Internal,
    Visible,
    Weak,
    External,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Operand<'a> {
    /// An integer literal, in two's complement.
    Integer(u64),
    /// The bits of a `0f` literal.
    Single(u32),
    /// Any other floating-point literal.
    Double(f64),
    /// A register, variable, function or label, with the `x` of `%tid.x` and the 4 of `array+4`.
    Name { name: &'a str, component: Option<&'a str>, offset: u64 },
    /// `!p`
    Not(Box<Self>),
    /// `[base+offset]`
    Address(Box<Self>),
    /// `{a, b}`, `d|p`, or a call's `(a, b)`.
    List(Vec<Self>),
    /// `0xff00(address)` in an initializer: the byte that the mask selects.
    Byte(u64, Box<Self>),
}

impl<'a> Operand<'a> {
    pub fn named(name: &'a str) -> Self {
        Self::Name { name, component: None, offset: 0 }
    }
}

#[derive(Debug, Clone)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub space: Space,
    pub element: Type,
    pub alignment: u64,
    /// How many elements, counting those of vectors. Zero for `name[]` with no initializer.
    pub elements: u64,
    /// The 5 of `%r<5>`, which declares `%r0` to `%r4`.
    pub numbered: Option<u64>,
    /// The elements that are given a value, by index.
    pub initializer: Vec<(u64, Operand<'a>)>,
}

impl Variable<'_> {
    pub fn len(&self) -> u64 {
        self.elements.saturating_mul(self.element.bytes())
    }
}

#[derive(Debug, Default)]
pub struct Signature<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    pub results: Vec<Variable<'a>>,
    pub parameters: Vec<Variable<'a>>,
    /// Such as `.maxntid 256, 1, 1`.
    pub directives: Vec<(&'a str, Vec<u64>)>,
}

#[derive(Debug)]
pub enum Item<'a> {
    Variable(Linkage, Variable<'a>),
    /// A definition, and where its signature starts.
    Function(Linkage, Signature<'a>, Cursor),
    Alias(&'a str, &'a str),
    File(u64, &'a str),
}

/// A file's number, a line and a column.
pub type SourcePosition = [u32; 3];

#[derive(Debug)]
pub enum Statement<'a> {
    Variables(Vec<Variable<'a>>),
    Label(&'a str),
    BranchTargets(&'a str, Vec<&'a str>),
    Location { position: SourcePosition, inlined_at: Option<SourcePosition> },
    Scope(Vec<Self>),
    Instruction(Instruction<'a>),
}

#[derive(Debug, Clone, Default)]
pub struct Instruction<'a> {
    pub line: u32,
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub modifiers: Vec<&'a str>,
    pub operands: Vec<Operand<'a>>,
}
