//! The documented instructions of the Z80, and those on the halves of IX and IY.
//!
//! An instruction is reduced to its shape, such as `ld a,(n)`, and looked up. An index register
//! is looked up as HL, and then given its prefix.

use super::expression::{Expression, Names};
use super::statement::{Field, Statement};
use super::token::{Token, bracketed};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::sync::LazyLock;

const BITS_PREFIX: u8 = 0xcb;
const EXTENDED_PREFIX: u8 = 0xed;
const JUMP: u8 = 0xc3;
const JUMP_RELATIVE: u8 = 0x18;
const UNKNOWN: &str = "the Z80 has no such instruction";

/// A capital in a shape stands for each of these in turn, and adds this step to the opcode.
const FAMILIES: [(char, u16, &[&str]); 8] = [
    ('R', 8, &["b", "c", "d", "e", "h", "l", "(hl)", "a"]),
    ('S', 1, &["b", "c", "d", "e", "h", "l", "(hl)", "a"]),
    ('P', 16, &["bc", "de", "hl", "sp"]),
    ('Q', 16, &["bc", "de", "hl", "af"]),
    ('C', 8, &["nz", "z", "nc", "c", "po", "pe", "p", "m"]),
    ('D', 8, &["nz", "z", "nc", "c"]),
    ('A', 8, &["add", "adc", "sub", "sbc", "and", "xor", "or", "cp"]),
    ('T', 8, &["rlc", "rrc", "rl", "rr", "sla", "sra"]),
];

/// Shapes that the families produce, but whose opcodes mean something else.
const GAPS: [&str; 3] = ["ld (hl),(hl)", "in (hl),(c)", "out (c),(hl)"];

/// What becomes of the `n` in a shape.
#[derive(Clone, Copy)]
enum Value {
    Absent,
    Byte,
    Word,
    Relative,
    Bit,
    Restart,
    InterruptMode,
}

/// Where two rows give one shape, the earlier wins.
#[rustfmt::skip]
const SHAPES: [(Value, &[(&str, u16)]); 7] = [
    (Value::Absent, &[
        ("nop", 0x00), ("rlca", 0x07), ("rrca", 0x0f), ("rla", 0x17), ("rra", 0x1f),
        ("daa", 0x27), ("cpl", 0x2f), ("scf", 0x37), ("ccf", 0x3f), ("halt", 0x76),
        ("di", 0xf3), ("ei", 0xfb), ("ret", 0xc9), ("ret C", 0xc0), ("jp (hl)", 0xe9),
        ("ex af,af'", 0x08), ("exx", 0xd9), ("ex (sp),hl", 0xe3), ("ex de,hl", 0xeb),
        ("ld (bc),a", 0x02), ("ld a,(bc)", 0x0a), ("ld (de),a", 0x12), ("ld a,(de)", 0x1a),
        ("ld R,S", 0x40), ("ld sp,hl", 0xf9), ("pop Q", 0xc1), ("push Q", 0xc5),
        ("inc P", 0x03), ("dec P", 0x0b), ("inc R", 0x04), ("dec R", 0x05),
        ("A S", 0x80), ("A a,S", 0x80), ("add hl,P", 0x09), ("T S", 0xcb00), ("srl S", 0xcb38),
        ("sbc hl,P", 0xed42), ("adc hl,P", 0xed4a), ("in R,(c)", 0xed40), ("out (c),R", 0xed41),
        ("neg", 0xed44), ("retn", 0xed45), ("reti", 0xed4d), ("rrd", 0xed67), ("rld", 0xed6f),
        ("ld i,a", 0xed47), ("ld r,a", 0xed4f), ("ld a,i", 0xed57), ("ld a,r", 0xed5f),
        ("ldi", 0xeda0), ("cpi", 0xeda1), ("ini", 0xeda2), ("outi", 0xeda3),
        ("ldd", 0xeda8), ("cpd", 0xeda9), ("ind", 0xedaa), ("outd", 0xedab),
        ("ldir", 0xedb0), ("cpir", 0xedb1), ("inir", 0xedb2), ("otir", 0xedb3),
        ("lddr", 0xedb8), ("cpdr", 0xedb9), ("indr", 0xedba), ("otdr", 0xedbb),
    ]),
    (Value::Byte, &[
        ("ld R,n", 0x06), ("A n", 0xc6), ("A a,n", 0xc6), ("out (n),a", 0xd3), ("in a,(n)", 0xdb),
    ]),
    (Value::Word, &[
        ("ld P,n", 0x01), ("ld (n),hl", 0x22), ("ld hl,(n)", 0x2a), ("ld (n),a", 0x32),
        ("ld a,(n)", 0x3a), ("ld (n),P", 0xed43), ("ld P,(n)", 0xed4b),
        ("jp n", 0xc3), ("jp C,n", 0xc2), ("call n", 0xcd), ("call C,n", 0xc4),
    ]),
    (Value::Relative, &[("djnz n", 0x10), ("jr n", 0x18), ("jr D,n", 0x20)]),
    (Value::Bit, &[("bit n,S", 0xcb40), ("res n,S", 0xcb80), ("set n,S", 0xcbc0)]),
    (Value::Restart, &[("rst n", 0xc7)]),
    (Value::InterruptMode, &[("im n", 0xed46)]),
];

type Table = HashMap<String, (u16, Value)>;

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::new();
    for (value, shapes) in SHAPES {
        for (shape, opcode) in shapes {
            expand(&mut table, shape.to_string(), *opcode, value);
        }
    }
    table.retain(|shape, _| !GAPS.contains(&shape.as_str()));
    table
});

fn expand(table: &mut Table, shape: String, opcode: u16, value: Value) {
    let Some((letter, step, members)) = FAMILIES.iter().find(|family| shape.contains(family.0))
    else {
        table.entry(shape).or_insert((opcode, value));
        return;
    };
    for (place, member) in (0..).zip(*members) {
        expand(table, shape.replace(*letter, member), opcode + place * step, value);
    }
}

struct Operand {
    shape: &'static str,
    index_prefix: Option<u8>,
    /// The `n` of the shape, or the displacement from an index register.
    value: Option<Expression>,
}

const KEYWORDS: [&str; 22] = [
    "a", "b", "c", "d", "e", "h", "l", "hl", "de", "bc", "sp", "af", "af'", "i", "r", "nz", "z",
    "nc", "po", "pe", "p", "m",
];

fn index_register(name: &str) -> Option<(&'static str, u8)> {
    Some(match name {
        "ix" => ("hl", 0xdd),
        "ixh" => ("h", 0xdd),
        "ixl" => ("l", 0xdd),
        "iy" => ("hl", 0xfd),
        "iyh" => ("h", 0xfd),
        "iyl" => ("l", 0xfd),
        _ => return None,
    })
}

fn operand(tokens: &[Token], names: &mut Names) -> Result<Operand> {
    let plain = |shape| Operand { shape, index_prefix: None, value: None };
    if let [Token::Name(name)] = tokens {
        if let Some(keyword) = KEYWORDS.iter().find(|keyword| *keyword == name) {
            return Ok(plain(keyword));
        }
        if let Some((shape, prefix)) = index_register(name) {
            return Ok(Operand { index_prefix: Some(prefix), ..plain(shape) });
        }
    }
    Ok(match bracketed(tokens) {
        Some([Token::Name("hl")]) => plain("(hl)"),
        Some([Token::Name("de")]) => plain("(de)"),
        Some([Token::Name("bc")]) => plain("(bc)"),
        Some([Token::Name("sp")]) => plain("(sp)"),
        Some([Token::Name("c")]) => plain("(c)"),
        Some([Token::Name(name @ ("ix" | "iy")), offset @ ..]) => Operand {
            shape: "(hl)",
            index_prefix: index_register(name).map(|(_, prefix)| prefix),
            value: (!offset.is_empty()).then(|| Expression::parse(offset, names)).transpose()?,
        },
        Some(address) => {
            Operand { value: Some(Expression::parse(address, names)?), ..plain("(n)") }
        }
        None => Operand { value: Some(Expression::parse(tokens, names)?), ..plain("n") },
    })
}

pub fn instruction(mnemonic: &str, operands: &[&[Token]], names: &mut Names) -> Result<Statement> {
    let mut operands: Vec<_> =
        operands.iter().map(|tokens| operand(tokens, names)).collect::<Result<_>>()?;
    let shapes: Vec<_> = operands.iter().map(|operand| operand.shape).collect();
    let shape = [mnemonic, " ", &shapes.join(",")].concat();
    let (code, kind) = *TABLE.get(shape.trim_end()).context(UNKNOWN)?;
    let [prefix, opcode] = code.to_be_bytes();

    let mut fields = Vec::new();
    let mut displacement = None;
    if let Some(indexed) = operands.iter().position(|operand| operand.index_prefix.is_some()) {
        ensure!(can_index(&shape, prefix, &operands[indexed], &operands), UNKNOWN);
        let Operand { shape, index_prefix, value } = &mut operands[indexed];
        fields.extend(index_prefix.map(Field::Fixed));
        if *shape == "(hl)" && mnemonic != "jp" {
            displacement = Some(Field::Displacement(value.take().unwrap_or(Expression::Number(0))));
        }
    }
    if prefix != 0 {
        fields.push(Field::Fixed(prefix));
        fields.extend(displacement.take());
    }

    let value = operands.into_iter().find_map(|operand| operand.value);
    let eight = |step: u8| (0..8).map(|n| (i32::from(n * step), opcode + n * 8)).collect();
    let (opcode, last) = match (kind, value) {
        (Value::Absent, value) => {
            ensure!(value.is_none(), UNKNOWN);
            (Field::Fixed(opcode), None)
        }
        (kind, value) => {
            let value = value.context(UNKNOWN)?;
            match kind {
                Value::Relative => return Ok(relative_jump(opcode, value)),
                Value::Bit => (Field::OneOf(value, eight(1)), None),
                Value::Restart => (Field::OneOf(value, eight(8)), None),
                Value::InterruptMode => {
                    (Field::OneOf(value, vec![(0, 0x46), (1, 0x56), (2, 0x5e)]), None)
                }
                Value::Word => (Field::Fixed(opcode), Some(Field::Word(value))),
                Value::Byte | Value::Absent => (Field::Fixed(opcode), Some(Field::Byte(value))),
            }
        }
    };
    fields.extend([Some(opcode), displacement, last].into_iter().flatten());
    Ok(Statement::Emit(fields))
}

/// A prefix turns every HL, H and L into the index register, unless one operand is `(hl)`:
/// then it changes that one alone.
fn can_index(shape: &str, prefix: u8, indexed: &Operand, operands: &[Operand]) -> bool {
    let in_memory = indexed.shape == "(hl)";
    let agrees = |operand: &Operand| match operand.shape {
        "(hl)" => in_memory,
        "h" | "l" if in_memory => operand.index_prefix.is_none(),
        "h" | "l" | "hl" => operand.index_prefix == indexed.index_prefix,
        _ => true,
    };
    prefix != EXTENDED_PREFIX
        && (prefix != BITS_PREFIX || in_memory)
        && shape != "ex de,hl"
        && operands.iter().all(agrees)
}

fn relative_jump(opcode: u8, target: Expression) -> Statement {
    match opcode {
        JUMP_RELATIVE => Statement::jump(opcode, &[JUMP], target),
        // `dec b` would change the flags, so a far `djnz` hops to a jump.
        0x10 => Statement::jump(opcode, &[opcode, 2, JUMP_RELATIVE, 3, JUMP], target),
        _ => Statement::jump(opcode, &[0xc2 | opcode & 0x18], target),
    }
}
