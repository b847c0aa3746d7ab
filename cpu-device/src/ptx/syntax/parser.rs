//! Parses directives, declarations and statements.

use super::lexer::{Cursor, Lexer, Token};
use super::{
    Instruction, Item, Linkage, Operand, Signature, SourcePosition, Space, Statement, Variable,
};
use crate::ptx::types::Type;

/// An error's text begins with its line.
pub(super) type Parsed<T> = Result<T, String>;

/// The parser is recursive, so this bounds its stack.
const MAX_NESTING: u32 = 100;
const MAX_ALIGNMENT: u64 = 1 << 20;

pub struct Parser<'a> {
    lexer: Lexer<'a>,
    pub(super) token: Token<'a>,
    at: Cursor,
    nesting: u32,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, from: Cursor) -> Self {
        let mut lexer = Lexer::new(text, from);
        let (token, at) = lexer.next();
        Self { lexer, token, at, nesting: 0 }
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        let taken = self.token;
        (self.token, self.at) = self.lexer.next();
        taken
    }

    pub(super) fn error<T>(&self, problem: &str) -> Parsed<T> {
        Err(format!("line {}: {problem}", self.at.line))
    }

    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = match self.token {
            Token::Word(text) | Token::Symbol(text) | Token::String(text) => format!("{text:?}"),
            Token::Dotted(name) => format!("\".{name}\""),
            Token::Integer(_) | Token::Single(_) | Token::Double(_) => "a number".into(),
            Token::End => "the end".into(),
        };
        self.error(&format!("expected {what}, but found {found}"))
    }

    pub(super) fn accept(&mut self, symbol: &str) -> bool {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.accept(symbol) { Ok(()) } else { self.expected(&format!("{symbol:?}")) }
    }

    pub(super) fn dotted(&mut self) -> Option<&'a str> {
        let Token::Dotted(name) = self.token else { return None };
        self.advance();
        Some(name)
    }

    fn word(&mut self) -> Parsed<&'a str> {
        let Token::Word(word) = self.token else { return self.expected("a name") };
        self.advance();
        Ok(word)
    }

    fn integer(&mut self) -> Parsed<u64> {
        let Token::Integer(value) = self.token else { return self.expected("an integer") };
        self.advance();
        Ok(value)
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            return self.error(&format!("brackets nest more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Items with commas between them, and then the symbol `end`.
    pub(super) fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            if !items.is_empty() && !self.accept(",") {
                return self.expected(&format!("\",\" or {end:?}"));
            }
            items.push(self.nested(&mut item)?);
        }
        Ok(items)
    }

    /// Skips to the end of the group that `open` begins, or to the first `close` if there is none.
    fn skip_past(&mut self, open: &str, close: &str) -> Parsed<()> {
        let mut depth = 0;
        loop {
            match self.advance() {
                Token::Symbol(symbol) if symbol == open => depth += 1,
                Token::Symbol(symbol) if symbol == close && depth <= 1 => return Ok(()),
                Token::Symbol(symbol) if symbol == close => depth -= 1,
                Token::End => return self.expected(&format!("{close:?}")),
                _ => {}
            }
        }
    }

    fn skip_line(&mut self) {
        let line = self.at.line;
        while self.at.line == line && self.advance() != Token::End {}
    }

    /// Everything that a module defines or refers to.
    pub fn module(&mut self) -> Parsed<Vec<Item<'a>>> {
        if self.token != Token::Dotted("version") {
            return self.expected("\".version\", with which PTX begins");
        }
        let (mut items, mut linkage) = (Vec::new(), Linkage::Internal);
        while self.token != Token::End {
            let Token::Dotted(directive) = self.token else { return self.expected("a directive") };
            if let "entry" | "func" = directive {
                let (start, signature) = (self.at, self.signature()?);
                if !self.accept(";") {
                    self.skip_past("{", "}")?;
                    items.push(Item::Function(linkage, signature, start));
                }
            } else if Space::named(directive).is_some() {
                items.extend(self.variables()?.into_iter().map(|it| Item::Variable(linkage, it)));
            } else {
                self.advance();
                items.extend(self.directive(directive)?);
            }
            linkage = match directive {
                "visible" => Linkage::Visible,
                "weak" | "common" => Linkage::Weak,
                "extern" => Linkage::External,
                _ => Linkage::Internal,
            };
        }
        Ok(items)
    }

    fn directive(&mut self, name: &str) -> Parsed<Option<Item<'a>>> {
        match name {
            "visible" | "weak" | "common" | "extern" => {}
            "version" => drop(self.advance()),
            "target" => {
                self.word()?;
                while self.accept(",") {
                    self.word()?;
                }
            }
            "address_size" if self.integer()? == 64 => {}
            "address_size" => return self.error("addresses must have 64 bits"),
            "pragma" => self.skip_past("", ";")?,
            "section" => self.skip_past("{", "}")?,
            "file" => {
                let number = self.integer()?;
                let Token::String(path) = self.token else { return self.expected("a file's name") };
                self.skip_line();
                return Ok(Some(Item::File(number, path)));
            }
            "alias" => match self.list(";", Self::word)?[..] {
                [alias, function] => return Ok(Some(Item::Alias(alias, function))),
                _ => return self.error("an alias has two names"),
            },
            _ => return self.error(&format!("\".{name}\" is no directive")),
        }
        Ok(None)
    }

    /// The function that starts here.
    pub fn function(&mut self) -> Parsed<(Signature<'a>, Vec<Statement<'a>>)> {
        let signature = self.signature()?;
        self.expect("{")?;
        Ok((signature, self.statements()?))
    }

    fn signature(&mut self) -> Parsed<Signature<'a>> {
        let is_kernel = self.dotted() == Some("entry");
        if self.token == Token::Dotted("attribute") {
            self.skip_past("(", ")")?;
        }
        let (results, name, parameters) = (self.parameters()?, self.word()?, self.parameters()?);
        let mut directives = Vec::new();
        while let Some(directive) = self.dotted() {
            if directive == "pragma" {
                self.skip_past("", ";")?;
            }
            let mut values = Vec::new();
            while matches!(self.token, Token::Integer(_)) || self.accept(",") {
                values.push(self.integer()?);
            }
            directives.push((directive, values));
        }
        Ok(Signature { name, is_kernel, results, parameters, directives })
    }

    fn parameters(&mut self) -> Parsed<Vec<Variable<'a>>> {
        if !self.accept("(") {
            return Ok(Vec::new());
        }
        self.list(")", |parser| parser.specifiers().and_then(|common| parser.declarator(&common)))
    }

    fn variables(&mut self) -> Parsed<Vec<Variable<'a>>> {
        let common = self.specifiers()?;
        self.list(";", |parser| parser.declarator(&common))
    }

    /// What comes before the names in a declaration.
    fn specifiers(&mut self) -> Parsed<Variable<'a>> {
        let Some(space) = self.dotted().and_then(Space::named) else {
            return self.error("a declaration begins with a state space");
        };
        let (mut element, mut alignment, mut elements) = (None, 1, 1);
        while let Some(specifier) = self.dotted() {
            match specifier {
                "align" => alignment = self.integer()?,
                "attribute" => self.skip_past("(", ")")?,
                "v2" => elements = 2,
                "v4" => elements = 4,
                // Only the instructions that use these are unsupported.
                "texref" | "samplerref" | "surfref" => element = Some(Type::B64),
                // These describe what a parameter points to.
                _ if specifier == "ptr" || Space::named(specifier).is_some() => {}
                _ => element = Type::named(specifier),
            }
        }
        let Some(element) = element else { return self.error("a declaration needs a type") };
        if !alignment.is_power_of_two() || alignment > MAX_ALIGNMENT {
            return self.error("an alignment is a power of two, up to 1 MiB");
        }
        let initializer = Vec::new();
        Ok(Variable { name: "", space, element, alignment, elements, numbered: None, initializer })
    }

    fn declarator(&mut self, common: &Variable<'a>) -> Parsed<Variable<'a>> {
        let mut variable = Variable { name: self.word()?, ..common.clone() };
        if self.accept("<") {
            variable.numbered = Some(self.integer()?);
            self.expect(">")?;
        }
        let mut extents = Vec::new();
        while self.accept("[") {
            extents.push(self.list("]", Self::integer)?.pop().unwrap_or(0));
        }
        if extents.iter().skip(1).any(|&extent| extent == 0) {
            return self.error("only an array's first extent may be left out");
        }
        extents.extend((common.elements > 1).then_some(common.elements));
        variable.elements = product(&extents);
        if self.accept("=") {
            let given = self.initializer(&extents, 0, &mut variable.initializer)?;
            if variable.elements == 0 {
                variable.elements = given;
            }
        }
        Ok(variable)
    }

    /// Reads the values of an array that starts at element `first`, and returns how far they reach.
    fn initializer(
        &mut self,
        extents: &[u64],
        first: u64,
        values: &mut Vec<(u64, Operand<'a>)>,
    ) -> Parsed<u64> {
        let Some((&extent, inner)) = extents.split_first() else {
            values.push((first, self.operand()?));
            return Ok(1);
        };
        self.expect("{")?;
        let mut next = first;
        let rows = self.list("}", |parser| {
            parser.initializer(inner, next, values)?;
            next = next.saturating_add(product(inner));
            Ok(())
        })?;
        if extent != 0 && rows.len() as u64 > extent {
            return self.error("an initializer is longer than its array");
        }
        Ok(next - first)
    }

    /// The rest of a scope, with its closing brace.
    fn statements(&mut self) -> Parsed<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !self.accept("}") {
            statements.extend(self.statement()?);
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Option<Statement<'a>>> {
        Ok(match self.token {
            Token::Symbol(";") => self.expect(";").map(|()| None)?,
            Token::Symbol("{") => {
                self.advance();
                Some(Statement::Scope(self.nested(Self::statements)?))
            }
            Token::Dotted("pragma") => self.skip_past("", ";").map(|()| None)?,
            Token::Dotted("loc") => Some(self.location()?),
            Token::Dotted(_) => Some(Statement::Variables(self.variables()?)),
            _ => {
                let line = self.at.line;
                let guard = self.accept("@").then(|| self.guard()).transpose()?;
                let opcode = self.word()?;
                if guard.is_none() && self.accept(":") {
                    return self.labelled(opcode);
                }
                let modifiers = std::iter::from_fn(|| self.dotted()).collect();
                let operand = if opcode == "call" { Self::call_operand } else { Self::operand };
                let operands = self.list(";", operand)?;
                let instruction = Instruction { line, guard, opcode, modifiers, operands };
                Some(Statement::Instruction(instruction))
            }
        })
    }

    fn guard(&mut self) -> Parsed<Operand<'a>> {
        let (negated, predicate) = (self.accept("!"), Operand::named(self.word()?));
        Ok(if negated { Operand::Not(predicate.into()) } else { predicate })
    }

    fn labelled(&mut self, label: &'a str) -> Parsed<Option<Statement<'a>>> {
        match self.token {
            Token::Dotted("callprototype" | "calltargets") => {
                self.skip_past("", ";").map(|()| None)
            }
            Token::Dotted("branchtargets") => {
                self.advance();
                Ok(Some(Statement::BranchTargets(label, self.list(";", Self::word)?)))
            }
            _ => Ok(Some(Statement::Label(label))),
        }
    }

    fn location(&mut self) -> Parsed<Statement<'a>> {
        self.advance();
        let (position, mut inlined_at) = (self.position()?, None);
        while self.accept(",") {
            match self.word()? {
                "inlined_at" => inlined_at = Some(self.position()?),
                _ if self.dotted().is_some() && self.token != Token::Symbol("+") => {}
                _ => drop(self.operand()?),
            }
        }
        Ok(Statement::Location { position, inlined_at })
    }

    fn position(&mut self) -> Parsed<SourcePosition> {
        Ok([self.integer()?, self.integer()?, self.integer()?].map(|number| number as u32))
    }
}

fn product(extents: &[u64]) -> u64 {
    extents.iter().fold(1, |product, &extent| extent.saturating_mul(product))
}
