//! The documented instructions of the NMOS 6502.

use super::expression::{Expression, Names};
use super::statement::{Field, Statement};
use super::token::Token::{self, Name, Sign};
use super::token::bracketed;
use anyhow::{Context, Result, bail};

const JUMP: u8 = 0x4c;
const JUMP_INDIRECT: u8 = 0x6c;
/// The bit that turns a branch into its opposite.
const OPPOSITE: u8 = 0x20;

#[rustfmt::skip]
const BRANCHES: [(&str, u8); 8] = [
    ("bpl", 0x10), ("bmi", 0x30), ("bvc", 0x50), ("bvs", 0x70),
    ("bcc", 0x90), ("bcs", 0xb0), ("bne", 0xd0), ("beq", 0xf0),
];

#[rustfmt::skip]
const IMPLIED: [(&str, u8); 29] = [
    ("brk", 0x00), ("php", 0x08), ("asl", 0x0a), ("clc", 0x18), ("plp", 0x28), ("rol", 0x2a),
    ("sec", 0x38), ("rti", 0x40), ("pha", 0x48), ("lsr", 0x4a), ("cli", 0x58), ("rts", 0x60),
    ("pla", 0x68), ("ror", 0x6a), ("sei", 0x78), ("dey", 0x88), ("txa", 0x8a), ("tya", 0x98),
    ("txs", 0x9a), ("tay", 0xa8), ("tax", 0xaa), ("clv", 0xb8), ("tsx", 0xba), ("iny", 0xc8),
    ("dex", 0xca), ("cld", 0xd8), ("inx", 0xe8), ("nop", 0xea), ("sed", 0xf8),
];

/// The columns of `ADDRESSED`. Each zero-page column has its absolute form next to it.
const IMMEDIATE: usize = 0;
const PLAIN: usize = 1;
const BY_X: usize = 3;
const BY_Y: usize = 5;
const POINTER_BY_X: usize = 7;
const POINTER_THEN_Y: usize = 8;

/// Zero marks a mode that the instruction lacks.
#[rustfmt::skip]
const ADDRESSED: [(&str, [u8; 9]); 23] = [
    //       #     zp    abs   zp,x  abs,x zp,y  abs,y (,x)  (),y
    ("ora", [0x09, 0x05, 0x0d, 0x15, 0x1d, 0,    0x19, 0x01, 0x11]),
    ("and", [0x29, 0x25, 0x2d, 0x35, 0x3d, 0,    0x39, 0x21, 0x31]),
    ("eor", [0x49, 0x45, 0x4d, 0x55, 0x5d, 0,    0x59, 0x41, 0x51]),
    ("adc", [0x69, 0x65, 0x6d, 0x75, 0x7d, 0,    0x79, 0x61, 0x71]),
    ("sta", [0,    0x85, 0x8d, 0x95, 0x9d, 0,    0x99, 0x81, 0x91]),
    ("lda", [0xa9, 0xa5, 0xad, 0xb5, 0xbd, 0,    0xb9, 0xa1, 0xb1]),
    ("cmp", [0xc9, 0xc5, 0xcd, 0xd5, 0xdd, 0,    0xd9, 0xc1, 0xd1]),
    ("sbc", [0xe9, 0xe5, 0xed, 0xf5, 0xfd, 0,    0xf9, 0xe1, 0xf1]),
    ("asl", [0,    0x06, 0x0e, 0x16, 0x1e, 0,    0,    0,    0]),
    ("rol", [0,    0x26, 0x2e, 0x36, 0x3e, 0,    0,    0,    0]),
    ("lsr", [0,    0x46, 0x4e, 0x56, 0x5e, 0,    0,    0,    0]),
    ("ror", [0,    0x66, 0x6e, 0x76, 0x7e, 0,    0,    0,    0]),
    ("dec", [0,    0xc6, 0xce, 0xd6, 0xde, 0,    0,    0,    0]),
    ("inc", [0,    0xe6, 0xee, 0xf6, 0xfe, 0,    0,    0,    0]),
    ("stx", [0,    0x86, 0x8e, 0,    0,    0x96, 0,    0,    0]),
    ("ldx", [0xa2, 0xa6, 0xae, 0,    0,    0xb6, 0xbe, 0,    0]),
    ("sty", [0,    0x84, 0x8c, 0x94, 0,    0,    0,    0,    0]),
    ("ldy", [0xa0, 0xa4, 0xac, 0xb4, 0xbc, 0,    0,    0,    0]),
    ("cpx", [0xe0, 0xe4, 0xec, 0,    0,    0,    0,    0,    0]),
    ("cpy", [0xc0, 0xc4, 0xcc, 0,    0,    0,    0,    0,    0]),
    ("bit", [0,    0x24, 0x2c, 0,    0,    0,    0,    0,    0]),
    ("jmp", [0,    0,    JUMP, 0,    0,    0,    0,    0,    0]),
    ("jsr", [0,    0,    0x20, 0,    0,    0,    0,    0,    0]),
];

fn find<T: Copy>(table: &[(&str, T)], mnemonic: &str) -> Option<T> {
    table.iter().find(|(name, _)| *name == mnemonic).map(|(_, entry)| *entry)
}

pub fn instruction(mnemonic: &str, operand: &[Token], names: &mut Names) -> Result<Statement> {
    const UNKNOWN: &str = "the 6502 has no such instruction";
    let is_shift = matches!(mnemonic, "asl" | "rol" | "lsr" | "ror");
    if operand.is_empty() || is_shift && operand == [Name("a")] {
        let opcode = find(&IMPLIED, mnemonic).context(UNKNOWN)?;
        return Ok(Statement::Emit(vec![Field::Fixed(opcode)]));
    }
    if let Some(opcode) = find(&BRANCHES, mnemonic) {
        let target = Expression::parse(operand, names)?;
        return Ok(Statement::jump(opcode, &[opcode ^ OPPOSITE, 3, JUMP], target));
    }
    let opcodes = find(&ADDRESSED, mnemonic).context(UNKNOWN)?;
    let (column, tokens) = mode(operand);
    let value = Expression::parse(tokens, names)?;
    let (short, long) = match column {
        PLAIN if mnemonic == "jmp" && bracketed(operand).is_some() => (0, JUMP_INDIRECT),
        PLAIN | BY_X | BY_Y => (opcodes[column], opcodes[column + 1]),
        _ => (opcodes[column], 0),
    };
    let byte = if column == IMMEDIATE { Field::Byte } else { Field::ZeroPage };
    Ok(match (short, long) {
        (0, 0) => bail!("`{mnemonic}` has no such addressing mode"),
        (_, 0) => Statement::Emit(vec![Field::Fixed(short), byte(value)]),
        (0, _) => Statement::Emit(vec![Field::Fixed(long), Field::Word(value)]),
        _ => Statement::Either {
            short,
            operand: byte(value.clone()),
            long: vec![Field::Fixed(long), Field::Word(value)],
        },
    })
}

fn mode<'t, 'a>(operand: &'t [Token<'a>]) -> (usize, &'t [Token<'a>]) {
    match operand {
        [Sign("#"), value @ ..] => (IMMEDIATE, value),
        [Sign("("), pointer @ .., Sign(","), Name("x"), Sign(")")] => (POINTER_BY_X, pointer),
        [base @ .., Sign(","), Name("x")] => (BY_X, base),
        [base @ .., Sign(","), Name("y")] if bracketed(base).is_some() => (POINTER_THEN_Y, base),
        [base @ .., Sign(","), Name("y")] => (BY_Y, base),
        _ => (PLAIN, operand),
    }
}
