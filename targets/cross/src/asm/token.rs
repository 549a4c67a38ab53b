//! Splits a line into tokens.

use anyhow::{Context, Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(i32),
    Text(&'a str),
    Sign(&'static str),
}

/// Longer signs come first, so that they win.
const SIGNS: [&str; 26] = [
    "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", ",", "(", ")", ":", "#", "+", "-", "*", "/",
    "%", "&", "|", "^", "~", "!", "<", ">", "=",
];

pub fn split(line: &str) -> Result<Vec<Token<'_>>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() && !rest.starts_with(';') {
        let (token, length) = first(rest, follows_value(&tokens))?;
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// After a value `%` is the remainder, and elsewhere it starts a binary number.
fn follows_value(tokens: &[Token]) -> bool {
    match tokens {
        [Token::Name(_)] | [.., Token::Sign(":"), Token::Name(_)] => false,
        [.., Token::Name(_) | Token::Number(_) | Token::Sign(")")] => true,
        _ => false,
    }
}

fn first(text: &str, follows_value: bool) -> Result<(Token<'_>, usize)> {
    Ok(match text.as_bytes() {
        [b'a', b'f', b'\'', ..] => (Token::Name("af'"), 3),
        [b'\'', character, b'\'', ..] => (Token::Number(i32::from(*character)), 3),
        [b'"', ..] => {
            let (inside, _) = text[1..].split_once('"').context("the string does not end")?;
            (Token::Text(inside), inside.len() + 2)
        }
        [b'$', ..] => number(text, 1, 16)?,
        [b'%', b'0' | b'1', ..] if !follows_value => number(text, 1, 2)?,
        [b'0'..=b'9', ..] => number(text, 0, 10)?,
        _ if !word(text).is_empty() => (Token::Name(word(text)), word(text).len()),
        _ => match SIGNS.iter().find(|sign| text.starts_with(**sign)) {
            Some(sign) => (Token::Sign(sign), sign.len()),
            None => bail!("cannot read `{text}`"),
        },
    })
}

fn word(text: &str) -> &str {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    &text[..text.bytes().take_while(belongs).count()]
}

fn number(text: &str, prefix: usize, radix: u32) -> Result<(Token<'_>, usize)> {
    let digits = word(&text[prefix..]);
    let length = prefix + digits.len();
    match i32::from_str_radix(digits, radix) {
        Ok(value) => Ok((Token::Number(value), length)),
        Err(_) => bail!("`{}` is not a number", &text[..length]),
    }
}

/// What stands between the brackets, if one pair encloses all the tokens.
pub fn bracketed<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let [Token::Sign("("), inside @ .., Token::Sign(")")] = tokens else { return None };
    let mut depth = 0_u32;
    for token in inside {
        match token {
            Token::Sign("(") => depth += 1,
            Token::Sign(")") => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    Some(inside)
}

pub fn operands<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    if tokens.is_empty() {
        return Vec::new();
    }
    tokens.split(|token| *token == Token::Sign(",")).collect()
}
