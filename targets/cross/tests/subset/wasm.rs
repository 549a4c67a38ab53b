//! Runs a program as WebAssembly, on an interpreter that first validates it.

use crate::{compile, optimised};
use rushlight_cross::ir::Program;
use rushlight_cross::optimise::Pass;
use rushlight_cross::request::Binding;
use rushlight_cross::wasm::{self, DRIVERS, ENTRY};
use wasmi::{Caller, Engine, Error, Linker, Module, Store};

struct Port {
    inputs: std::vec::IntoIter<u8>,
    outputs: Vec<u8>,
}

/// The program stops when it wants more input than there is.
pub fn run(program: &Program, inputs: &[u8]) -> Vec<u8> {
    let engine = Engine::default();
    let module = Module::new(&engine, wasm::generate(program).unwrap().bytes);
    let module = module.unwrap_or_else(|error| panic!("{error}\n{program}"));
    let port = Port { inputs: Vec::from(inputs).into_iter(), outputs: Vec::new() };
    let (mut store, mut linker) = (Store::new(&engine, port), Linker::new(&engine));
    let input = |mut caller: Caller<Port>| {
        caller.data_mut().inputs.next().map(i32::from).ok_or(Error::i32_exit(0))
    };
    let output = |mut caller: Caller<Port>, byte: i32| {
        caller.data_mut().outputs.push(byte.try_into().expect("an argument is cut to its width"));
    };
    linker.func_wrap(DRIVERS, "input", input).unwrap();
    linker.func_wrap(DRIVERS, "output", output).unwrap();
    let instance = linker.instantiate_and_start(&mut store, &module).unwrap();
    let entry = instance.get_typed_func::<(), ()>(&store, ENTRY).unwrap();
    if let Err(error) = entry.call(&mut store, ()) {
        assert!(error.i32_exit_status().is_some(), "{error}\n{program}");
    }
    store.into_data().outputs
}

fn with_longest_table(statement: &str) -> Program {
    let text = format!(
        "struct Program<'a, P> {{ port: P, bytes: &'a [u8], cells: [u8; 300] }}
         impl<P: Port> Program<'_, P> {{ fn run(&mut self) {{ loop {{
             let at = usize::from(self.port.input_word());
             {statement}
         }} }} }}"
    );
    let bytes = (0..u16::MAX).map(|at| (at % 251) as u8).collect();
    optimised(&compile(&text, &[("bytes", Binding::Bytes(bytes))]).unwrap(), &Pass::ALL)
}

#[test]
fn a_table_may_take_the_whole_range_of_a_word_beside_the_variables() {
    let program = with_longest_table(
        "self.cells[at % 300] = self.bytes[at];
         self.port.output(self.bytes[at.wrapping_sub(2)]);
         self.port.output(self.bytes[at.wrapping_add(40000)]);
         self.port.all(&self.cells[at % 300..][..1]);",
    );
    for at in [2u16, 300, 30000, 65534] {
        let byte = |at: u16| (at % 251) as u8;
        let expected = [byte(at - 2), byte(at.wrapping_add(40000)), 1, byte(at)];
        assert_eq!(run(&program, &at.to_le_bytes()), expected, "{at}");
    }
}

#[test]
fn a_pointer_into_such_a_table_is_refused() {
    let program = with_longest_table(
        "self.port.all(&self.bytes[at..]); self.cells[at] = 1; self.port.all(&self.cells[at..]);",
    );
    let error = wasm::generate(&program).unwrap_err().to_string();
    assert_eq!(error, "`bytes` lies beyond the reach of a pointer");
}
