//! Reads the source, once, into statements that no longer depend on the processor.

use super::expression::{Expression, Names};
use super::token::{self, Token};
use super::{Fault, mos6502, z80};
use crate::Cpu;
use anyhow::{Result, anyhow, bail};

pub struct Listing {
    /// Each with the number of its line.
    pub statements: Vec<(usize, Statement)>,
    pub names: Names,
}

pub enum Statement {
    Define(usize, Expression),
    Emit(Vec<Field>),
    /// The short form stands until its operand is found not to fit.
    Either {
        short: u8,
        operand: Field,
        long: Vec<Field>,
    },
    Space {
        count: Expression,
        fill: Expression,
    },
    Origin(Expression),
    Assert(Expression),
    If(Expression),
    Else,
    EndIf,
}

pub enum Field {
    Fixed(u8),
    /// Signed or not.
    Byte(Expression),
    Word(Expression),
    ZeroPage(Expression),
    Displacement(Expression),
    /// The target of a two-byte jump.
    Relative(Expression),
    /// A value that picks an opcode, as in `bit 3,a`.
    OneOf(Expression, Vec<(i32, u8)>),
}

impl Statement {
    /// A relative jump, and the bytes that lead up to its address when it cannot reach.
    pub fn jump(short: u8, long: &[u8], target: Expression) -> Self {
        let long = long.iter().copied().map(Field::Fixed).chain([Field::Word(target.clone())]);
        Self::Either { short, long: long.collect(), operand: Field::Relative(target) }
    }
}

pub fn parse(cpu: Cpu, source: &str) -> Result<Listing, Fault> {
    let mut listing = Listing { statements: Vec::new(), names: Names::default() };
    for (line, text) in source.lines().enumerate() {
        listing.add(cpu, line, text).map_err(|error| Fault { line, error })?;
    }
    check_nesting(&listing.statements)?;
    Ok(listing)
}

impl Listing {
    /// line = (name ":")* (name "=" expression | directive | instruction)?
    fn add(&mut self, cpu: Cpu, line: usize, text: &str) -> Result<()> {
        let tokens = token::split(text)?;
        let mut tokens = tokens.as_slice();
        let names = &mut self.names;
        while let [Token::Name(label), Token::Sign(":"), rest @ ..] = tokens {
            if !label.starts_with('.') {
                names.scope = label.to_string();
            }
            self.statements.push((line, Statement::Define(names.number(label), Expression::Here)));
            tokens = rest;
        }
        let statement = match tokens {
            [] => return Ok(()),
            [Token::Name(name), Token::Sign("="), value @ ..] => {
                Statement::Define(names.number(name), Expression::parse(value, names)?)
            }
            [Token::Name(word), rest @ ..] => operation(cpu, word, rest, names)?,
            _ => bail!("expected a label or an instruction"),
        };
        self.statements.push((line, statement));
        Ok(())
    }
}

fn operation(cpu: Cpu, word: &str, rest: &[Token], names: &mut Names) -> Result<Statement> {
    let mut parse = |tokens| Expression::parse(tokens, names);
    Ok(match (word, token::operands(rest).as_slice()) {
        ("db", items) => {
            let mut fields = Vec::new();
            for item in items {
                match item {
                    [Token::Text(text)] => fields.extend(text.bytes().map(Field::Fixed)),
                    _ => fields.push(Field::Byte(parse(item)?)),
                }
            }
            Statement::Emit(fields)
        }
        ("dw", items) => Statement::Emit(
            items.iter().map(|item| parse(item).map(Field::Word)).collect::<Result<_>>()?,
        ),
        ("ds", [count]) => Statement::Space { count: parse(count)?, fill: Expression::Number(0) },
        ("ds", [count, fill]) => Statement::Space { count: parse(count)?, fill: parse(fill)? },
        ("org", [address]) => Statement::Origin(parse(address)?),
        ("assert", [claim]) => Statement::Assert(parse(claim)?),
        ("if", [condition]) => Statement::If(parse(condition)?),
        ("else", []) => Statement::Else,
        ("endif", []) => Statement::EndIf,
        (_, operands) => match cpu {
            Cpu::Z80 => z80::instruction(word, operands, names)?,
            Cpu::Mos6502 => mos6502::instruction(word, rest, names)?,
        },
    })
}

fn check_nesting(statements: &[(usize, Statement)]) -> Result<(), Fault> {
    let mut open = Vec::new();
    for &(line, ref statement) in statements {
        match statement {
            Statement::If(_) => open.push(line),
            Statement::Else | Statement::EndIf if open.is_empty() => {
                return Err(Fault { line, error: anyhow!("no `if` is open") });
            }
            Statement::EndIf => open.truncate(open.len() - 1),
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |line| Err(Fault { line, error: anyhow!("`endif` is missing") }))
}
