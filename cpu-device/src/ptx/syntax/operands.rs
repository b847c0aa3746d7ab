//! Parses operands, and evaluates the constant expressions in them.

use super::Operand;
use super::lexer::Token;
use super::parser::{Parsed, Parser};

/// C's binary operators, from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 6] =
    [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

impl<'a> Parser<'a> {
    pub(super) fn operand(&mut self) -> Parsed<Operand<'a>> {
        self.expression(0)
    }

    /// In a call, round brackets hold a list.
    pub(super) fn call_operand(&mut self) -> Parsed<Operand<'a>> {
        if self.accept("(") {
            self.list(")", Self::operand).map(Operand::List)
        } else {
            self.operand()
        }
    }

    fn expression(&mut self, least_precedence: usize) -> Parsed<Operand<'a>> {
        let mut left = self.nested(Self::unary)?;
        while let Token::Symbol(operator) = self.token
            && let Some(precedence) = PRECEDENCE.iter().position(|it| it.contains(&operator))
            && precedence >= least_precedence
        {
            self.advance();
            match combine(operator, left, self.expression(precedence + 1)?) {
                Some(value) => left = value,
                None => return self.error(&format!("{operator:?} cannot take these operands")),
            }
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Operand<'a>> {
        let Token::Symbol(operator @ ("-" | "+" | "~" | "!")) = self.token else {
            return self.primary();
        };
        self.advance();
        Ok(match (operator, self.nested(Self::unary)?) {
            ("+", operand) => operand,
            ("-", Operand::Integer(value)) => Operand::Integer(value.wrapping_neg()),
            ("-", Operand::Single(bits)) => Operand::Single(bits ^ 1 << 31),
            ("-", Operand::Double(value)) => Operand::Double(-value),
            ("~", Operand::Integer(value)) => Operand::Integer(!value),
            ("!", Operand::Integer(value)) => Operand::Integer((value == 0).into()),
            ("!", predicate) => Operand::Not(predicate.into()),
            _ => return self.error(&format!("{operator:?} needs a constant")),
        })
    }

    fn primary(&mut self) -> Parsed<Operand<'a>> {
        if let Token::Dotted(_) | Token::String(_) | Token::End = self.token {
            return self.expected("an operand");
        }
        Ok(match self.advance() {
            Token::Integer(mask) if self.accept("(") => {
                Operand::Byte(mask, self.bracketed()?.into())
            }
            Token::Integer(value) => Operand::Integer(value),
            Token::Single(bits) => Operand::Single(bits),
            Token::Double(value) => Operand::Double(value),
            Token::Word("WARP_SZ") => Operand::Integer(32),
            // A global or constant variable's generic address is its own.
            Token::Word("generic") if self.accept("(") => self.bracketed()?,
            Token::Word(name) => Operand::Name { name, component: self.dotted(), offset: 0 },
            Token::Symbol("(") => self.bracketed()?,
            Token::Symbol("{") => Operand::List(self.list("}", Self::operand)?),
            Token::Symbol("[") => {
                // Texture instructions have several operands here.
                let mut parts = self.list("]", Self::operand)?;
                let address = if parts.len() == 1 { parts.remove(0) } else { Operand::List(parts) };
                Operand::Address(address.into())
            }
            _ => return self.error("an operand is missing or malformed"),
        })
    }

    fn bracketed(&mut self) -> Parsed<Operand<'a>> {
        let inner = self.operand()?;
        self.expect(")").map(|()| inner)
    }
}

fn combine<'a>(operator: &str, left: Operand<'a>, right: Operand<'a>) -> Option<Operand<'a>> {
    match (left, right) {
        (Operand::Integer(a), Operand::Integer(b)) => {
            evaluate(operator, a, b).map(Operand::Integer)
        }
        (Operand::Name { name, component, offset }, Operand::Integer(b))
            if matches!(operator, "+" | "-") =>
        {
            Some(Operand::Name { name, component, offset: evaluate(operator, offset, b)? })
        }
        (left, right @ Operand::Name { .. }) if operator == "|" => {
            Some(Operand::List(vec![left, right]))
        }
        _ => None,
    }
}

fn evaluate(operator: &str, a: u64, b: u64) -> Option<u64> {
    Some(match operator {
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "<<" => a.checked_shl(b.try_into().ok()?)?,
        ">>" => (a as i64).checked_shr(b.try_into().ok()?)? as u64,
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "/" => (a as i64).checked_div(b as i64)? as u64,
        _ => a.checked_rem(b)?,
    })
}
