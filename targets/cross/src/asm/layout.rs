//! Gives every name its value and every instruction its size.
//!
//! All instructions start short. Passes repeat until no name changes; then those whose operands
//! do not fit are widened, and it begins again. Nothing ever shrinks, so this ends.

use super::expression::{Expression, Unknown};
use super::statement::{Field, Listing, Statement};
use super::{Assembled, Fault};
use anyhow::anyhow;
use std::ops::RangeInclusive;

const ADDRESS_SPACE: i32 = 0x1_0000;
/// Only names that depend on themselves need anything like this many passes.
const MOST_PASSES: usize = 100;

pub fn lay_out(listing: Listing) -> Result<Assembled, Fault> {
    let mut values = vec![None; listing.names.spellings.len()];
    let mut wide = vec![false; listing.statements.len()];
    let mut unsettled_passes = 0;
    loop {
        let pass = Pass::run(&listing, values, &wide);
        if let Some(line) = pass.changed_line {
            unsettled_passes += 1;
            if unsettled_passes == MOST_PASSES {
                return Err(Fault { line, error: anyhow!("the value never settles") });
            }
        } else if pass.too_short.is_empty() {
            return pass.finish();
        } else {
            unsettled_passes = 0;
            pass.too_short.iter().for_each(|&index| wide[index] = true);
        }
        values = pass.values;
    }
}

/// What is wrong with a statement. It may yet come right in a later pass.
#[derive(Clone, Copy)]
enum Problem {
    Unknown(Unknown),
    OutOfRange(i32),
    DefinedTwice(usize),
    Other(&'static str),
}

#[derive(Default)]
struct Pass<'a> {
    spellings: &'a [String],
    /// From this pass, or else from the one before.
    values: Vec<Option<i32>>,
    defined: Vec<bool>,
    origin: i32,
    bytes: Vec<u8>,
    /// The address and the line of the statement in hand.
    here: i32,
    line: usize,
    /// The condition of each open `if`, or `None` while it is unknown.
    conditions: Vec<Option<bool>>,
    changed_line: Option<usize>,
    too_short: Vec<usize>,
    first_problem: Option<(usize, Problem)>,
}

impl<'a> Pass<'a> {
    fn run(listing: &'a Listing, values: Vec<Option<i32>>, wide: &[bool]) -> Self {
        let (spellings, defined) = (&listing.names.spellings, vec![false; values.len()]);
        let mut pass = Pass { spellings, values, defined, ..Pass::default() };
        for (index, (line, statement)) in listing.statements.iter().enumerate() {
            (pass.line, pass.here) = (*line, pass.address());
            if pass.is_chosen(statement)
                && let Err(problem) = pass.place(statement, index, wide[index])
            {
                pass.note(problem);
            }
        }
        for (value, defined) in pass.values.iter_mut().zip(&pass.defined) {
            if !defined && value.take().is_some() {
                pass.changed_line = Some(pass.line);
            }
        }
        pass
    }

    fn address(&self) -> i32 {
        self.origin + self.bytes.len() as i32
    }

    fn note(&mut self, problem: Problem) {
        self.first_problem.get_or_insert((self.line, problem));
    }

    /// Follows `if`, `else` and `endif`, and says whether the statement is to be assembled.
    fn is_chosen(&mut self, statement: &Statement) -> bool {
        let chosen = self.conditions.iter().all(|condition| *condition == Some(true));
        match statement {
            Statement::If(condition) if chosen => {
                let value = self.value(condition).map_err(|problem| self.note(problem));
                self.conditions.push(value.ok().map(|value| value != 0));
            }
            Statement::If(_) => self.conditions.push(None),
            Statement::Else => {
                if let Some(Some(condition)) = self.conditions.last_mut() {
                    *condition = !*condition;
                }
            }
            Statement::EndIf => self.conditions.truncate(self.conditions.len() - 1),
            _ => return chosen,
        }
        false
    }

    fn place(&mut self, statement: &Statement, index: usize, wide: bool) -> Result<(), Problem> {
        match statement {
            Statement::Define(name, expression) => self.define(*name, expression)?,
            Statement::Emit(fields) => fields.iter().for_each(|field| self.emit(field)),
            Statement::Either { long, .. } if wide => {
                long.iter().for_each(|field| self.emit(field))
            }
            Statement::Either { short, operand, .. } => {
                if let Err(Problem::OutOfRange(_)) = self.encode(operand) {
                    self.too_short.push(index);
                }
                self.bytes.push(*short);
                self.emit(operand);
            }
            Statement::Space { count, fill } => {
                let count = self.within(count, 0..=ADDRESS_SPACE)?;
                self.pad(count, self.within(fill, -128..=255)? as u8);
            }
            Statement::Origin(address) => {
                let address = self.within(address, 0..=ADDRESS_SPACE)?;
                if self.bytes.is_empty() {
                    self.origin = address;
                } else if address < self.here {
                    return Err(Problem::Other("the code before this runs past that address"));
                }
                self.pad(address - self.address(), 0);
            }
            Statement::Assert(claim) if self.value(claim)? == 0 => {
                return Err(Problem::Other("the assertion fails"));
            }
            Statement::Assert(_) | Statement::If(_) | Statement::Else | Statement::EndIf => {}
        }
        if self.address() > ADDRESS_SPACE {
            return Err(Problem::Other("the program runs past $ffff"));
        }
        Ok(())
    }

    fn pad(&mut self, count: i32, fill: u8) {
        self.bytes.resize(self.bytes.len() + count as usize, fill);
    }

    fn define(&mut self, name: usize, expression: &Expression) -> Result<(), Problem> {
        if self.defined[name] {
            return Err(Problem::DefinedTwice(name));
        }
        let value = Some(self.value(expression)?);
        if self.values[name] != value {
            self.changed_line = Some(self.line);
        }
        (self.values[name], self.defined[name]) = (value, true);
        Ok(())
    }

    /// A field that has no value yet still takes up its room.
    fn emit(&mut self, field: &Field) {
        let value = self.encode(field).map_err(|problem| self.note(problem)).unwrap_or(0);
        self.bytes.push(value as u8);
        if let Field::Word(_) = field {
            self.bytes.push((value >> 8) as u8);
        }
    }

    fn encode(&self, field: &Field) -> Result<i32, Problem> {
        match field {
            Field::Fixed(byte) => Ok(i32::from(*byte)),
            Field::Byte(value) => self.within(value, -256..=255),
            Field::Word(value) => self.within(value, -ADDRESS_SPACE..=ADDRESS_SPACE - 1),
            Field::ZeroPage(address) => self.within(address, 0..=255),
            Field::Displacement(offset) => self.within(offset, -128..=127),
            Field::Relative(target) => {
                check(self.value(target)?.saturating_sub(self.here + 2), -128..=127)
            }
            Field::OneOf(value, choices) => {
                let value = self.value(value)?;
                let choice = choices.iter().find(|(key, _)| *key == value);
                choice.map(|(_, opcode)| i32::from(*opcode)).ok_or(Problem::OutOfRange(value))
            }
        }
    }

    fn value(&self, expression: &Expression) -> Result<i32, Problem> {
        expression.value(&self.values, self.here).map_err(Problem::Unknown)
    }

    fn within(&self, value: &Expression, range: RangeInclusive<i32>) -> Result<i32, Problem> {
        check(self.value(value)?, range)
    }

    fn finish(self) -> Result<Assembled, Fault> {
        if let Some((line, problem)) = self.first_problem {
            let error = match problem {
                Problem::Unknown(Unknown::Name(name)) => {
                    anyhow!("`{}` is not defined", self.spellings[name])
                }
                Problem::Unknown(Unknown::Arithmetic) => anyhow!("overflow or division by zero"),
                Problem::OutOfRange(value) => anyhow!("{value} is out of range"),
                Problem::DefinedTwice(name) => {
                    anyhow!("`{}` is defined twice", self.spellings[name])
                }
                Problem::Other(message) => anyhow!(message),
            };
            return Err(Fault { line, error });
        }
        let names = self.spellings.iter().zip(self.values);
        let symbols = names.filter_map(|(name, value)| Some((name.clone(), value? as u16)));
        Ok(Assembled { origin: self.origin as u16, bytes: self.bytes, symbols: symbols.collect() })
    }
}

fn check(value: i32, range: RangeInclusive<i32>) -> Result<i32, Problem> {
    if range.contains(&value) { Ok(value) } else { Err(Problem::OutOfRange(value)) }
}
