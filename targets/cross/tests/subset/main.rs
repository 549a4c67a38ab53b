//! Each program is built by rustc and by our compiler, and must give the same output from both.

mod algebra;
mod bindings;
mod errors;
mod interpreter;
mod native;
mod random;
mod shrinking;
mod wasm;
mod writer;

#[path = "../common/mod.rs"]
mod common;
#[path = "../programs/port.rs"]
mod port;

use rushlight_cross::front::translate;
use rushlight_cross::ir::Program;
use rushlight_cross::optimise::{Pass, optimise_with};
use rushlight_cross::pcode::{self, Choice};
use rushlight_cross::request::{Binding, Request};
use std::collections::BTreeSet;

/// Gives the values at which arithmetic goes wrong as often as it gives any others.
struct Host {
    random: fastrand::Rng,
    inputs: Vec<u8>,
    outputs: Vec<u8>,
}

impl Default for Host {
    fn default() -> Host {
        Host { random: fastrand::Rng::with_seed(1980), inputs: Vec::new(), outputs: Vec::new() }
    }
}

impl port::Port for Host {
    fn input(&mut self) -> u8 {
        let edge = self.random.choice([0, 1, 2, b'9', b'A', b'z', 127, 128, 254, 255]);
        let byte = edge.filter(|_| self.random.bool()).unwrap_or_else(|| self.random.u8(..));
        self.inputs.push(byte);
        byte
    }

    fn output(&mut self, byte: u8) {
        self.outputs.push(byte);
    }
}

fn compile(text: &str, bindings: &[(&str, Binding)]) -> anyhow::Result<Program> {
    translate(&Request {
        sources: &[("port.rs", include_str!("../programs/port.rs")), ("test.rs", text)],
        root: "Program<Drivers>",
        entry: "run",
        bindings: bindings.iter().map(|(path, to)| (path.to_string(), to.clone())).collect(),
        hot: &[],
    })
}

fn interpret(program: &Program, memory: &[u8], inputs: &[u8]) -> Vec<u8> {
    let (mut inputs, mut outputs) = (inputs.iter(), Vec::new());
    interpreter::run(program, memory, &mut |driver, arguments, _| match driver {
        "input" => inputs.next().map(|&byte| byte.into()),
        _ => {
            outputs.push(arguments[0] as u8);
            Some(0)
        }
    });
    outputs
}

fn optimised(program: &Program, passes: &[Pass]) -> Program {
    let mut program = program.clone();
    optimise_with(&mut program, passes);
    program
}

fn hottest(program: &Program) -> Program {
    let mut program = program.clone();
    for function in program.functions.iter_mut().filter(|function| function.body.is_some()) {
        (function.is_hot, function.is_hottest) = (true, true);
    }
    program
}

fn assert_same(found: &[u8], host: &Host, how: &str, program: &Program) {
    let first = found.iter().zip(&host.outputs).take_while(|(a, b)| a == b).count();
    assert!(found == host.outputs, "{how}: output {first} differs\n{program}");
}

/// Runs the program as WebAssembly, as cold and as hot machine code, as p-code, and as each half of
/// a random mixture.
fn assert_compiled(program: &Program, inputs: &[u8], expected: &[u8], how: &str) {
    assert!(wasm::run(program, inputs) == expected, "{how}, WebAssembly\n{program}");
    let all = pcode::possible(program);
    let mut random = fastrand::Rng::with_seed(expected.iter().map(|&byte| u64::from(byte)).sum());
    let (some, others) = all.iter().partition(|_| random.bool());
    let choices = BTreeSet::from([Choice::new(), all, some, others]);
    let (hottest, none) = (hottest(program), Choice::new());
    let builds = choices.iter().map(|choice| (program, choice)).chain([(&hottest, &none)]);
    for ((program, as_pcode), cpu) in builds.flat_map(|it| common::CPUS.map(|cpu| (it, cpu))) {
        let found = common::run(program, as_pcode, cpu, inputs);
        let first = found.iter().zip(expected).take_while(|(a, b)| a == b).count();
        let listing = || common::listing(program, as_pcode, cpu);
        assert!(
            found == expected,
            "{how}, {cpu:?}, p-code for {as_pcode:?}: output {first} differs\n{program}{}",
            listing()
        );
    }
}

fn check(program: &Program, host: &Host) {
    assert_compiled(program, &host.inputs, &host.outputs, "plain");
    assert_compiled(&optimised(program, &Pass::ALL), &host.inputs, &host.outputs, "optimised");
    let all_but = |left_out| Pass::ALL.into_iter().filter(|pass| *pass != left_out).collect();
    let alone = Pass::ALL.map(|pass| vec![pass]);
    let fast = optimised(&hottest(program), &Pass::ALL);
    assert_same(&interpret(&fast, &[], &host.inputs), host, "hottest", &fast);
    let extremes = [Vec::new(), Pass::ALL.to_vec()];
    for passes in extremes.into_iter().chain(alone).chain(Pass::ALL.map(all_but)) {
        let program = optimised(program, &passes);
        assert_same(
            &interpret(&program, &[], &host.inputs),
            host,
            &format!("{passes:?}"),
            &program,
        );
    }
}

macro_rules! programs {
    ($($name:ident $file:literal),*) => {$(
        #[path = $file]
        mod $name;

        #[test]
        fn $name() {
            let mut host = $name::Program::<Host>::default();
            host.run();
            check(&compile(include_str!($file), &[]).unwrap(), &host.port);
        }
    )*};
}

programs!(
    arrays "../programs/arrays.rs",
    control "../programs/control.rs",
    numbers "../programs/numbers.rs",
    options "../programs/options.rs",
    structs "../programs/structs.rs"
);
