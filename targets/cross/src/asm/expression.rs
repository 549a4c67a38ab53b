//! Expressions, and the names in them.

use super::token::Token;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;

/// Gives each name a number, so that laying out never compares strings.
#[derive(Default)]
pub struct Names {
    pub spellings: Vec<String>,
    numbers: HashMap<String, usize>,
    /// The last plain label, which owns the `.local` ones.
    pub scope: String,
}

impl Names {
    pub fn number(&mut self, name: &str) -> usize {
        let scope = if name.starts_with('.') { self.scope.as_str() } else { "" };
        *self.numbers.entry([scope, name].concat()).or_insert_with_key(|full_name| {
            self.spellings.push(full_name.clone());
            self.spellings.len() - 1
        })
    }
}

type Operator = fn(i32, i32) -> Option<i32>;

#[derive(Clone)]
pub enum Expression {
    Number(i32),
    Name(usize),
    Here,
    Apply(Operator, Box<[Expression; 2]>),
}

/// Why an expression has no value.
#[derive(Clone, Copy)]
pub enum Unknown {
    Name(usize),
    Arithmetic,
}

impl Expression {
    pub fn parse(tokens: &[Token], names: &mut Names) -> Result<Self> {
        let mut parser = Parser { tokens, names };
        let expression = parser.binary(0)?;
        ensure!(parser.tokens.is_empty(), "something is left over after the expression");
        Ok(expression)
    }

    pub fn value(&self, values: &[Option<i32>], here: i32) -> Result<i32, Unknown> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Name(name) => values[*name].ok_or(Unknown::Name(*name)),
            Self::Here => Ok(here),
            Self::Apply(operator, sides) => {
                operator(sides[0].value(values, here)?, sides[1].value(values, here)?)
                    .ok_or(Unknown::Arithmetic)
            }
        }
    }
}

/// A higher rank binds more tightly.
fn binary_operator(sign: &str) -> Option<(u8, Operator)> {
    Some(match sign {
        "||" => (1, |left, right| Some((left != 0 || right != 0).into())),
        "&&" => (2, |left, right| Some((left != 0 && right != 0).into())),
        "==" | "=" => (3, |left, right| Some((left == right).into())),
        "!=" => (3, |left, right| Some((left != right).into())),
        "<" => (3, |left, right| Some((left < right).into())),
        ">" => (3, |left, right| Some((left > right).into())),
        "<=" => (3, |left, right| Some((left <= right).into())),
        ">=" => (3, |left, right| Some((left >= right).into())),
        "|" => (4, |left, right| Some(left | right)),
        "^" => (5, |left, right| Some(left ^ right)),
        "&" => (6, |left, right| Some(left & right)),
        "<<" => (7, |left, right| left.checked_shl(right.try_into().ok()?)),
        ">>" => (7, |left, right| left.checked_shr(right.try_into().ok()?)),
        "+" => (8, i32::checked_add),
        "-" => (8, i32::checked_sub),
        "*" => (9, i32::checked_mul),
        "/" => (9, i32::checked_div),
        "%" => (9, i32::checked_rem),
        _ => return None,
    })
}

struct Parser<'p, 'a> {
    tokens: &'p [Token<'a>],
    names: &'p mut Names,
}

impl Parser<'_, '_> {
    /// binary = unary (operator unary)*
    fn binary(&mut self, above_rank: u8) -> Result<Expression> {
        let mut left = self.unary()?;
        while let [Token::Sign(sign), rest @ ..] = self.tokens
            && let Some((rank, operator)) = binary_operator(sign)
            && rank > above_rank
        {
            self.tokens = rest;
            left = Expression::Apply(operator, Box::new([left, self.binary(rank)?]));
        }
        Ok(left)
    }

    /// unary = number | name | "*" | "(" binary ")" | ("<" | ">") binary | sign unary
    fn unary(&mut self) -> Result<Expression> {
        let apply = |operator: Operator, operand| {
            Expression::Apply(operator, Box::new([operand, Expression::Number(0)]))
        };
        Ok(match *self.tokens.split_off_first().context("a value is missing")? {
            Token::Number(number) => Expression::Number(number),
            Token::Name(name) => Expression::Name(self.names.number(name)),
            Token::Sign("*") => Expression::Here,
            Token::Sign("(") => {
                let inside = self.binary(0)?;
                ensure!(self.tokens.split_off_first() == Some(&Token::Sign(")")), "`)` is missing");
                inside
            }
            Token::Sign("<") => apply(|word, _| Some(word & 0xff), self.binary(0)?),
            Token::Sign(">") => apply(|word, _| Some(word >> 8 & 0xff), self.binary(0)?),
            Token::Sign("+") => self.unary()?,
            Token::Sign("-") => apply(|value, _| value.checked_neg(), self.unary()?),
            Token::Sign("~") => apply(|value, _| Some(!value), self.unary()?),
            Token::Sign("!") => apply(|value, _| Some((value == 0).into()), self.unary()?),
            Token::Sign(text) | Token::Text(text) => bail!("`{text}` is not a value"),
        })
    }
}
