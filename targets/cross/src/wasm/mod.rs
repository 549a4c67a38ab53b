//! The WebAssembly back end.
//!
//! The module exports its memory and its entry, and imports each driver that it calls, by name.
//! A slice reaches a driver as an address in that memory and a length.

mod expression;
mod memory;
mod statement;

use crate::ir::{Function, Program};
use anyhow::Result;
use memory::Memory;
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, EntityType, ExportKind, ExportSection, FunctionSection,
    ImportSection, MemorySection, MemoryType, TypeSection, ValType,
};

/// The module that drivers are imported from.
pub const DRIVERS: &str = "host";
/// The names of the two exports.
pub const ENTRY: &str = "run";
pub const MEMORY: &str = "memory";

#[derive(Clone, Debug)]
pub struct Module {
    pub bytes: Vec<u8>,
    /// Between calls of the entry, all that the program remembers is in this many bytes at the
    /// start of its memory.
    pub variables: usize,
}

/// What each function must know of the whole.
struct Context<'a> {
    program: &'a Program,
    memory: &'a Memory,
    /// Each function's number in the module.
    numbers: &'a [u32],
}

pub fn generate(program: &Program) -> Result<Module> {
    let memory = Memory::lay_out(program)?;
    // WebAssembly numbers the imports first.
    let mut order = Vec::from_iter(program.functions.iter().enumerate());
    order.sort_by_key(|(_, function)| function.body.is_some());
    let mut numbers = vec![0; order.len()];
    for (number, &(id, _)) in (0..).zip(&order) {
        numbers[id] = number;
    }

    let context = Context { program, memory: &memory, numbers: &numbers };
    let mut signatures = Signatures::default();
    let (mut imports, mut functions) = (ImportSection::new(), FunctionSection::new());
    let mut code = CodeSection::new();
    for (_, function) in order {
        let signature = signatures.number(function);
        if let Some(body) = &function.body {
            functions.function(signature);
            code.function(&statement::encode(function, body, &context));
        } else {
            imports.import(DRIVERS, function.source_name(), EntityType::Function(signature));
        }
    }

    let mut memories = MemorySection::new();
    memories.memory(MemoryType {
        minimum: memory.pages(),
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    });
    let mut exports = ExportSection::new();
    exports.export(ENTRY, ExportKind::Func, numbers[program.entry.0]);
    exports.export(MEMORY, ExportKind::Memory, 0);
    let mut data = DataSection::new();
    data.active(0, &ConstExpr::i32_const(memory.variables as i32), memory.tables);

    let mut module = wasm_encoder::Module::new();
    module.section(&signatures.section).section(&imports).section(&functions);
    module.section(&memories).section(&exports).section(&code).section(&data);
    Ok(Module { bytes: module.finish(), variables: memory.variables })
}

/// Bytes and words are both `i32`, so a signature is a count of parameters and one of results.
#[derive(Default)]
struct Signatures {
    known: Vec<(usize, usize)>,
    section: TypeSection,
}

impl Signatures {
    fn number(&mut self, function: &Function) -> u32 {
        let counts = (function.parameters, usize::from(function.result.is_some()));
        let number = self.known.iter().position(|known| *known == counts).unwrap_or_else(|| {
            self.section.ty().function(vec![ValType::I32; counts.0], vec![ValType::I32; counts.1]);
            self.known.push(counts);
            self.known.len() - 1
        });
        number as u32
    }
}
