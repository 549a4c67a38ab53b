//! Writes the p-code, its tables and its kernel as assembly source.

use super::code::*;
use super::layout::Layout;
use super::opcodes::{Class, Opcodes};
use crate::Cpu;
use crate::ir::Program;
use crate::native::{function_label, static_label};
use crate::object::{Piece, PieceKind};
use std::collections::{BTreeMap, BTreeSet};

const Z80_KERNEL: &str = include_str!("z80.asm");
const MOS6502_KERNEL: &str = include_str!("mos6502.asm");
/// The line of a kernel that its table of classes replaces.
const CLASSES: &str = "        ; classes\n";

/// The 6502's kernel keeps these in the zero page, under this label.
pub const REGISTERS: (&str, u16) = ("pcode.registers", 7);

pub struct Renderer<'a> {
    pub program: &'a Program,
    pub cpu: Cpu,
}

impl Renderer<'_> {
    /// `names` has the name of each routine, by its label.
    pub fn routines(
        &self,
        ops: &[Op],
        layout: &Layout,
        names: &BTreeMap<Label, String>,
        doors: &BTreeSet<Label>,
    ) -> Vec<Piece> {
        let call = if self.cpu == Cpu::Z80 { "call" } else { "jsr" };
        let mut pieces: Vec<Piece> = Vec::new();
        for (&op, bytes) in ops.iter().zip(&layout.bytes) {
            if let Op::Label(label) = op
                && let Some(name) = names.get(&label)
            {
                let name = format!("{name} (p-code)");
                if pieces.last().is_none_or(|piece| piece.name != name) {
                    pieces.push(Piece { name, kind: PieceKind::Code, assembly: String::new() });
                }
            }
            let Some(Piece { assembly, .. }) = pieces.last_mut() else { continue };
            *assembly += &match op {
                Op::Label(label @ Label::Function(id)) if doors.contains(&label) => {
                    let door = function_label(self.program, id);
                    format!("{door}:\n\t{call} pcode\n{}:\n", spell(label))
                }
                Op::Label(label) => format!("{}:\n", spell(label)),
                _ => {
                    let bytes: Vec<_> = bytes.iter().map(u8::to_string).collect();
                    format!("\tdb {}\t; {op:?}\n", bytes.join(", "))
                }
            };
        }
        pieces
    }

    pub fn kernel(&self, opcodes: &Opcodes) -> Piece {
        let kernel = if self.cpu == Cpu::Z80 { Z80_KERNEL } else { MOS6502_KERNEL };
        let drops = opcodes.tables.values().flatten().any(|&op| op == Op::Drop);
        let mut used: Vec<_> = opcodes.runs.keys().map(|&class| class_name(class)).collect();
        let mut classes: String =
            opcodes.runs.values().map(|run| format!("\tdb {run}\n")).collect();
        classes += ".handlers:\n";
        let origin = if self.cpu == Cpu::Z80 { "*" } else { ".origin" };
        classes.extend(used.iter().map(|name| format!("\tdb .{name}-{origin}\n")));

        used.extend(drops.then(|| "drop".to_owned()));
        let words = kernel.split_whitespace();
        let switches: BTreeSet<_> = words.filter_map(|it| it.strip_prefix(".has_")).collect();
        let switch =
            |name| format!("pcode.has_{name} = {}\n", u8::from(used.iter().any(|it| it == name)));
        let mut assembly: String = switches.into_iter().map(switch).collect();
        if let Some(&first) = opcodes.variables.first() {
            assembly += &format!("pcode.variables = {}\n", static_label(self.program, first));
        }
        assembly += &kernel.replace(CLASSES, &classes);
        Piece { name: "p-code kernel".into(), kind: PieceKind::Code, assembly }
    }

    /// The 6502 has the low bytes apart from the high ones.
    pub fn tables(&self, opcodes: &Opcodes) -> Piece {
        let halves: &[_] = match self.cpu {
            Cpu::Z80 => &[("table", "dw ")],
            Cpu::Mos6502 => &[("low", "db <"), ("high", "db >")],
        };
        let mut assembly = String::new();
        for (&class, entries) in &opcodes.tables {
            for (half, directive) in halves {
                assembly += &format!("pcode.{}_{half}:\n", class_name(class));
                assembly
                    .extend(entries.iter().map(|&it| format!("\t{directive}{}\n", self.entry(it))));
            }
        }
        Piece { name: "p-code tables".into(), kind: PieceKind::Table, assembly }
    }

    /// The 6502 steps before it fetches, as its `rts` does.
    fn entry(&self, op: Op) -> String {
        let code = match op {
            Op::Index((None, address)) => return address.to_string(),
            Op::Index((Some(base), offset)) => {
                return format!("{}+{offset}&$ffff", static_label(self.program, base));
            }
            Op::Native(function) => function_label(self.program, function),
            Op::Call(label) | Op::Goto(label) => spell(label),
            Op::Drop => "pcode.drop".into(),
            Op::Return => "pcode.return".into(),
            _ => unreachable!("{op:?} has no table"),
        };
        if self.cpu == Cpu::Z80 { code } else { code + "-1" }
    }
}

fn class_name(class: Class) -> String {
    match class {
        Class::Jump(when) => format!("{when:?}").to_lowercase(),
        _ => format!("{class:?}").to_lowercase(),
    }
}

fn spell(label: Label) -> String {
    match label {
        Label::Function(id) => format!("pcode_function{}", id.0),
        Label::Inner(number) => format!("pcode_at{number}"),
    }
}
