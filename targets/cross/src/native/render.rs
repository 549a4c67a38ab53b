//! Writes the finished code as assembly source.

use super::code::*;
use super::target::Target;
use super::z80::uses_index_register;
use crate::Cpu;
use crate::ir::{FunctionId, Program, StaticId, Storage};
use crate::object::{ENTRY, FRAMES, Object, Piece, PieceKind, Variable};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

/// Spells labels, and notes which symbols the code uses.
pub struct Names<'a> {
    program: &'a Program,
    used: RefCell<BTreeSet<Symbol>>,
    paged: RefCell<BTreeSet<Symbol>>,
    skips: Cell<usize>,
    tables: Cell<usize>,
}

impl Names<'_> {
    pub fn label(&self, label: Label) -> String {
        match label {
            Label::Function(id) => function_label(self.program, id),
            Label::Helper(helper) => format!("native_{helper:?}").to_lowercase(),
            Label::Inner(number) => format!("at{number}"),
        }
    }

    pub fn fresh_label(&self) -> String {
        format!(".skip{}", self.skips.replace(self.skips.get() + 1))
    }

    pub fn address(&self, address: Address) -> String {
        match (address.symbol, address.offset) {
            (Symbol::Absolute, number) => format!("${number:04x}"),
            (symbol, 0) => self.symbol(symbol),
            (symbol, offset @ ..0x100) => format!("{}+{offset}", self.symbol(symbol)),
            (symbol, offset) => format!("{}+{offset}&$ffff", self.symbol(symbol)),
        }
    }

    pub fn constant(&self, constant: Constant) -> String {
        match constant {
            Constant::Number(number) => number.to_string(),
            Constant::Low(address) => format!("<{}", self.address(address)),
            Constant::High(address) => format!(">{}", self.address(address)),
            Constant::Page(symbol) => {
                self.paged.borrow_mut().insert(symbol);
                format!(">{}", self.symbol(symbol))
            }
        }
    }

    fn symbol(&self, symbol: Symbol) -> String {
        self.used.borrow_mut().insert(symbol);
        match symbol {
            Symbol::Absolute => "0".into(),
            Symbol::Static(id) => static_label(self.program, StaticId(id.into())),
            Symbol::Frames => "native_frames".into(),
            Symbol::Work => "native_work".into(),
            Symbol::DriverWord(number) => format!("driver_word{number}"),
        }
    }
}

pub fn function_label(program: &Program, id: FunctionId) -> String {
    match &program.functions[id.0] {
        _ if id == program.entry => ENTRY.to_owned(),
        driver if driver.body.is_none() => driver.name.clone(),
        function => format!("f{}_{}", id.0, plain(&function.name)),
    }
}

pub fn static_label(program: &Program, id: StaticId) -> String {
    format!("s{}_{}", id.0, plain(&program.statics[id.0].name))
}

fn plain(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}

pub fn object(
    program: &Program,
    target: &Target,
    routines: &[Routine],
    frames: u16,
    stack: u16,
) -> Object {
    let names = Names {
        program,
        used: RefCell::default(),
        paged: RefCell::default(),
        skips: Cell::new(0),
        tables: Cell::new(0),
    };
    let piece = |name: &str, kind, assembly| Piece { name: name.to_owned(), kind, assembly };
    let text = |routine: &Routine| {
        let mut pace = Pace::Cold;
        let lines = routine.lines.iter().map(|it| {
            let text = line(&names, target, it);
            match it {
                Line::Do(_, own) => pace = *own,
                Line::Call(..) if pace == Pace::Hot => return text.replace('\n', " ; hot\n"),
                Line::Label(_) => pace = Pace::Cold,
                _ => {}
            }
            text
        });
        lines.collect()
    };
    let mut pieces: Vec<_> =
        routines.iter().map(|it| piece(&it.name, PieceKind::Code, text(it))).collect();

    let lines = || routines.iter().flat_map(|routine| &routine.lines);
    for helper in helpers(lines()) {
        let (label, code) = (names.label(Label::Helper(helper)), target.processor.helper(helper));
        pieces.push(piece(&label, PieceKind::Code, format!("{label}:\n{}", code.assembly)));
    }

    let (mut used, outside) = (names.used.take(), &target.outside);
    used.extend(outside.near.iter().chain(&outside.far).map(|id| Symbol::Static(id.0 as u16)));
    let mut near = Vec::new();
    let mut far = Vec::new();
    let mut declare = |name: &str, symbol, size, zero_page: bool| {
        let variable = Variable { name: name.into(), label: names.symbol(symbol), size, zero_page };
        if zero_page { near.push(variable) } else { far.push(variable) }
    };
    if target.cpu == Cpu::Mos6502 {
        declare("work", Symbol::Work, 2, true);
    }
    if frames > 0 {
        declare(FRAMES, Symbol::Frames, frames, true);
    }
    let mut statics: Vec<_> = program.statics.iter().enumerate().collect();
    statics.sort_by_key(|(id, _)| outside.near.iter().position(|other| other.0 == *id));
    for (id, item) in statics {
        let symbol = Symbol::Static(id as u16);
        match &item.storage {
            _ if !used.contains(&symbol) => {}
            Storage::Variable { size } => {
                declare(&item.name, symbol, *size, target.near[id].is_some());
            }
            Storage::Table(bytes) => {
                let rows = bytes.chunks(16).map(|row| data(row.iter().map(u8::to_string)));
                let assembly = format!("{}:\n{}", names.symbol(symbol), rows.collect::<String>());
                let is_paged = names.paged.borrow().contains(&symbol);
                let kind = if is_paged { PieceKind::PagedTable } else { PieceKind::Table };
                pieces.push(piece(&item.name, kind, assembly));
            }
        }
    }

    let uses_base = lines().any(|it| matches!(it, Line::Do(it, _) if uses_index_register(*it)));
    if target.cpu == Cpu::Z80 && uses_base {
        let entry = format!("{ENTRY}:\n");
        let base = format!("native_base = {}+128\n{entry}\tld ix,native_base\n", near[0].label);
        let entries = pieces.iter_mut().filter(|piece| piece.assembly.starts_with(&entry));
        entries.for_each(|piece| piece.assembly = piece.assembly.replacen(&entry, &base, 1));
    }
    Object { pieces, variables: [near, far].concat(), stack }
}

fn helpers<'a>(lines: impl Iterator<Item = &'a Line>) -> BTreeSet<Helper> {
    let mut helpers = BTreeSet::new();
    for line in lines {
        if matches!(line, Line::Switch(entries) if !is_wide(entries.len())) {
            helpers.insert(Helper::Switch);
        }
        for label in line.targets() {
            if let Label::Helper(helper) = label {
                helpers.insert(*helper);
            }
        }
    }
    helpers
}

pub fn data(items: impl Iterator<Item = String>) -> String {
    format!("\tdb {}\n", items.collect::<Vec<_>>().join(", "))
}

fn line(names: &Names, target: &Target, line: &Line) -> String {
    match line {
        Line::Label(label) => format!("{}:\n", names.label(*label)),
        Line::Pick => target.processor.pick(&format!("native_table{}", names.tables.get())),
        Line::Switch(entries) if is_wide(entries.len()) => {
            let table = format!("native_table{}", names.tables.replace(names.tables.get() + 1));
            let entries: Vec<_> = entries.iter().map(|&entry| names.label(entry)).collect();
            target.processor.wide_switch(&table, &entries)
        }
        Line::Switch(entries) => {
            let call = Line::Call(None, Label::Helper(Helper::Switch));
            let distances = entries.iter().enumerate().map(|(at, &label)| {
                let back = if target.cpu == Cpu::Z80 { 0 } else { at + 1 };
                format!("\tdb {}+{back}-*\n", names.label(label))
            });
            self::line(names, target, &call) + &distances.collect::<String>()
        }
        _ => format!("\t{}\n", target.processor.text(names, line)),
    }
}
