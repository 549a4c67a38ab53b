use super::assemble;
use crate::Cpu::{self, Mos6502, Z80};
use ::mos6502::Variant;
use ::mos6502::instruction::{AddressingMode, Nmos6502};
use iz80::Machine;

#[track_caller]
fn bytes(cpu: Cpu, source: &str) -> Vec<u8> {
    assemble(cpu, source).unwrap().bytes
}

#[track_caller]
fn error(cpu: Cpu, source: &str) -> String {
    assemble(cpu, source).unwrap_err().to_string()
}

/// What iz80 makes of the bytes, in our syntax.
fn disassemble(code: &[u8]) -> String {
    let mut memory = iz80::PlainMachine::new();
    (0..).zip(code).for_each(|(address, byte)| memory.poke(address, *byte));
    let text = iz80::Cpu::new().disasm_instruction(&mut memory).to_lowercase();
    if let Some(address) = text.strip_prefix("rst ") {
        return format!("rst ${}", address.trim_end_matches('h'));
    }
    let spellings = [
        ("1212h", "$1212"),
        ("12h", "$12"),
        ("+14", "$14"),
        ("ld (ix+18), r", "r"),
        ("ld (ix+18), s", "s"),
        (" n,", " m,"),
        ("jp hl", "jp (hl)"),
    ];
    let text = if text == "ret n" { "ret m".into() } else { text };
    spellings.iter().fold(text, |text, (theirs, ours)| text.replace(theirs, ours))
}

#[test]
fn every_documented_z80_opcode_agrees_with_the_emulators_disassembler() {
    // The rest of each page is prefixes, second spellings and undocumented instructions.
    // The disassembler names an index register only where it has a displacement.
    let pages: [(&[u8], usize); 6] = [
        (&[], 252 + 1), // CB and the byte after it make an instruction too.
        (&[0xcb], 248),
        (&[0xed], 56),
        (&[0xdd], 25),
        (&[0xfd], 25),
        (&[0xdd, 0xcb, 0x12], 31),
    ];
    for (prefix, documented) in pages {
        let agrees = |opcode: &u8| {
            let code = [prefix, &[*opcode, 0x12, 0x12]].concat();
            assemble(Z80, &disassemble(&code))
                .is_ok_and(|ours| ours.bytes.len() > prefix.len() && code.starts_with(&ours.bytes))
        };
        assert_eq!((0..=255).filter(agrees).count(), documented, "after {prefix:02x?}");
    }
}

#[test]
fn an_index_register_is_hl_with_a_prefix() {
    for (indexed, prefix, plain) in [
        ("ld ix,$1234", 0xdd, "ld hl,$1234"),
        ("ld ($1234),iy", 0xfd, "ld ($1234),hl"),
        ("add ix,ix", 0xdd, "add hl,hl"),
        ("push iy", 0xfd, "push hl"),
        ("ex (sp),ix", 0xdd, "ex (sp),hl"),
        ("jp (ix)", 0xdd, "jp (hl)"),
        ("ld ixh,ixl", 0xdd, "ld h,l"),
        ("cp iyl", 0xfd, "cp l"),
    ] {
        assert_eq!(bytes(Z80, indexed), [vec![prefix], bytes(Z80, plain)].concat());
    }
}

#[test]
fn every_documented_6502_opcode_agrees_with_the_emulators_decoder() {
    let mut agreed = 0;
    for opcode in 0..=255 {
        let Some((instruction, mode)) = Nmos6502::decode(opcode) else { continue };
        let (operand, tail): (_, &[u8]) = match mode {
            AddressingMode::Implied => ("", &[]),
            AddressingMode::Accumulator => ("a", &[]),
            AddressingMode::Immediate => ("#$12", &[0x12]),
            AddressingMode::ZeroPage => ("$12", &[0x12]),
            AddressingMode::ZeroPageX => ("$12,x", &[0x12]),
            AddressingMode::ZeroPageY => ("$12,y", &[0x12]),
            AddressingMode::Relative => ("* + $14", &[0x12]),
            AddressingMode::Absolute => ("$3412", &[0x12, 0x34]),
            AddressingMode::AbsoluteX => ("$3412,x", &[0x12, 0x34]),
            AddressingMode::AbsoluteY => ("$3412,y", &[0x12, 0x34]),
            AddressingMode::IndexedIndirectX => ("($12,x)", &[0x12]),
            AddressingMode::IndirectIndexedY => ("($12),y", &[0x12]),
            _ => ("($3412)", &[0x12, 0x34]),
        };
        let source = format!("{instruction:?} {operand}").to_lowercase();
        let expected = [&[opcode], tail].concat();
        agreed += usize::from(assemble(Mos6502, &source).is_ok_and(|ours| ours.bytes == expected));
    }
    assert_eq!(agreed, 151);
}

#[test]
fn expressions() {
    let source =
        "db 1 + 2 * 3, (1 + 2) * 3, %101, 7 % 10, ';', ''', -1, ~1, 1 << 4 | 1, 2 > 1, \"a;,\"";
    assert_eq!(bytes(Z80, source), b"\x07\x09\x05\x07;'\xff\xfe\x11\x01a;,");
    assert_eq!(bytes(Z80, "org $12ff\ndb <* + 1, >* + 1\ndw * * 2"), [0, 0x13, 2, 0x26]);
    assert_eq!(bytes(Z80, "ld a,(1 + 2) * (3)\nld a,(ix - 2 + 1)"), [0x3e, 9, 0xdd, 0x7e, 0xff]);
}

#[test]
fn names_may_be_local_and_used_early() {
    let source = "org start\none: db size\n.x: dw .x\ntwo:\n.x: dw one.x\n\
                  size = end - one\nend:\nstart = $100";
    let assembled = assemble(Z80, source).unwrap();
    assert_eq!((assembled.origin, assembled.bytes), (0x100, vec![5, 1, 1, 1, 1]));
    assert_eq!(assembled.symbols["two.x"], 0x103);
}

#[test]
fn conditions_nest_and_space_is_filled() {
    let source = "if late\nif 0\ndb 1\nelse\ndb 2\nendif\nelse\nif 1\ndb missing\nendif\nendif\n\
                  ds 2, 9\norg 5\ndb 3\nlate = 1";
    assert_eq!(bytes(Z80, source), [2, 9, 9, 0, 0, 3]);
}

#[test]
fn the_zero_page_is_chosen_by_value() {
    let source = "lda low\nlda high\nlda low,y\nlow = $ff\nhigh = low + 1";
    assert_eq!(bytes(Mos6502, source), [0xa5, 0xff, 0xad, 0, 1, 0xb9, 0xff, 0]);
}

#[test]
fn jumps_widen_only_when_they_must() {
    let jump = |cpu, instruction, gap: usize| {
        let code = bytes(cpu, &format!("{instruction} far\nds {gap}\nfar:"));
        code[..code.len() - gap].to_vec()
    };
    assert_eq!(jump(Z80, "jr", 127), [0x18, 127]);
    assert_eq!(jump(Z80, "jr", 128), [0xc3, 131, 0]);
    assert_eq!(jump(Z80, "jr c,", 128), [0xda, 131, 0]);
    assert_eq!(jump(Z80, "djnz", 128), [0x10, 2, 0x18, 3, 0xc3, 135, 0]);
    assert_eq!(jump(Mos6502, "beq", 128), [0xd0, 3, 0x4c, 133, 0]);
    let pushed_out_of_reach = "jr near\njr $1000\nds 125\nnear:";
    assert_eq!(bytes(Z80, pushed_out_of_reach)[..3], [0xc3, 131, 0]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    assert_eq!(error(Z80, "nop\n jp lost"), "line 2: `lost` is not defined, in `jp lost`");
    for (cpu, source, cause) in [
        (Z80, "x:\nx:", "defined twice"),
        (Z80, "ld a,256", "out of range"),
        (Z80, "ld a,(ix + 128)", "out of range"),
        (Z80, "bit 8,a", "out of range"),
        (Z80, "add ix,hl", "no such"),
        (Z80, "ld ixh,(ix + 1)", "no such"),
        (Z80, "ld ixl,h", "no such"),
        (Z80, "sbc ix,de", "no such"),
        (Z80, "ex de,ix", "no such"),
        (Z80, "jp (ix + 1)", "no such"),
        (Z80, "db 1 / 0", "division"),
        (Z80, "db 1, 2\norg 1", "runs past"),
        (Z80, "org $ffff\ndw 0", "runs past"),
        (Z80, "assert * == 1", "assertion"),
        (Z80, "if 1", "endif"),
        (Z80, "ds 1 - end\nend:", "never settles"),
        (Mos6502, "lda ($100),y", "out of range"),
        (Mos6502, "stx $12,x", "addressing mode"),
    ] {
        assert!(error(cpu, source).contains(cause), "{source}: {}", error(cpu, source));
    }
}
