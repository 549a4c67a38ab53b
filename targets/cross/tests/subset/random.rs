//! Random programs give rustc's result on every back end, with and without each optimisation.

use crate::{common, compile, interpret, optimised, wasm, writer};
use fastrand::Rng;
use rushlight_cross::Cpu;
use rushlight_cross::ir::{Program, Stage};
use rushlight_cross::optimise::Pass;
use rushlight_cross::pcode::{self, Choice};
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

/// How many programs one run of rustc builds.
const BATCH: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Switch {
    Pass(Pass),
    Stage(Stage),
    /// Some functions are compiled for speed.
    Heat,
    Restarts,
}

fn switches() -> Vec<Switch> {
    let (passes, stages) = (Pass::ALL.map(Switch::Pass), Stage::ALL.map(Switch::Stage));
    [&passes[..], &stages, &[Switch::Heat, Switch::Restarts]].concat()
}

/// A program, and what it did when rustc built it.
struct Case {
    seed: u64,
    text: String,
    inputs: Vec<u8>,
    outputs: Vec<u8>,
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Overflow and index checks are on, so a program that has no defined result fails here.
fn run_with_rustc(seeds: &[u64]) -> Vec<Case> {
    let texts: Vec<String> = seeds.iter().copied().map(writer::program).collect();
    let mut source = format!(
        "mod port {{ {} }} mod recorder {{ {} }}\n",
        include_str!("../programs/port.rs"),
        include_str!("../programs/recorder.rs")
    );
    let mut main = String::new();
    for (seed, text) in seeds.iter().zip(&texts) {
        source += &format!("mod seed{seed} {{ {text} }}\n");
        main += &format!(
            "let mut it = seed{seed}::Program::<recorder::Recorder>::default();
             it.port.state = {seed}; it.run(); it.port.print();\n"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let (file, batch) = (folder.path().join("batch.rs"), folder.path().join("batch.exe"));
    fs::write(&file, format!("{source}fn main() {{ {main} }}")).unwrap();
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let options = ["--edition=2024", "--cap-lints=allow", "-Coverflow-checks=on", "-o"];
    output_of(Command::new(rustc).args(options).args([&batch, &file]));

    let printed = output_of(&mut Command::new(batch));
    let mut lines = printed.lines();
    let mut bytes =
        || lines.next().unwrap().split_whitespace().map(|it| it.parse().unwrap()).collect();
    let case = |(&seed, text)| Case { seed, text, inputs: bytes(), outputs: bytes() };
    seeds.iter().zip(texts).map(case).collect()
}

impl Case {
    /// Runs the IR and WebAssembly; then machine code, p-code and a mixture on each processor.
    fn check(&self, plain: &Program, off: &[Switch]) {
        let mut random = Rng::with_seed(self.seed);
        let is_on = |switch| !off.contains(&switch);
        let mut program = plain.clone();
        program.left_out = Stage::ALL.into_iter().filter(|&it| !is_on(Switch::Stage(it))).collect();
        for function in program.functions.iter_mut().filter(|it| it.body.is_some()) {
            let heat = if is_on(Switch::Heat) { random.u8(..3) } else { 0 };
            (function.is_hot, function.is_hottest) = (heat > 0, heat > 1);
        }
        let passes: Vec<_> = Pass::ALL.into_iter().filter(|&it| is_on(Switch::Pass(it))).collect();
        let program = optimised(&program, &passes);
        let found = interpret(&program, &[], &self.inputs);
        self.compare(&found, &format!("IR without {off:?}"), || program.to_string());
        let found = wasm::run(&program, &self.inputs);
        self.compare(&found, &format!("WebAssembly without {off:?}"), || program.to_string());

        let all = pcode::possible(&program);
        let some = all.iter().copied().filter(|_| random.bool()).collect();
        for as_pcode in BTreeSet::from([Choice::new(), some, all]) {
            for cpu in common::CPUS {
                let uses_rst = cpu == Cpu::Z80 && is_on(Switch::Restarts);
                let restarts = if uses_rst { common::RESTARTS } else { 0 };
                let found = common::run_with(&program, &as_pcode, cpu, restarts, &self.inputs);
                let how = format!("{cpu:?} without {off:?}, p-code for {as_pcode:?}");
                let listing = || format!("{program}{}", common::listing(&program, &as_pcode, cpu));
                self.compare(&found, &how, listing);
            }
        }
    }

    fn compare(&self, found: &[u8], how: &str, listing: impl Fn() -> String) {
        if found != self.outputs {
            let first = found.iter().zip(&self.outputs).take_while(|(a, b)| a == b).count();
            let path =
                Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed{}.txt", self.seed));
            fs::write(&path, format!("{}\n{}", self.text, listing())).unwrap();
            panic!("{how}: output {first} differs. The program is in {}", path.display());
        }
    }

    /// With every switch on, with every one off, and then with `singles` of them off in turn.
    fn check_builds(&self, singles: usize) {
        let plain = compile(&self.text, &[]).unwrap_or_else(|it| panic!("{it}\n{}", self.text));
        let all = switches();
        self.check(&plain, &[]);
        self.check(&plain, &all);
        for &switch in
            all.iter().cycle().skip(self.seed as usize * singles % all.len()).take(singles)
        {
            self.check(&plain, &[switch]);
        }
    }
}

fn setting(name: &str, usual: usize) -> usize {
    env::var(name).map_or(usual, |value| value.parse().expect(name))
}

#[test]
fn random_programs_give_rustc_s_result() {
    let singles = setting("RANDOM_SWITCHES", 3).min(switches().len());
    // The usual run leaves each switch off once.
    let count = setting("RANDOM_PROGRAMS", switches().len().div_ceil(singles.max(1)));
    let seeds: Vec<u64> = (setting("RANDOM_FIRST", 0) as u64..).take(count).collect();
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut failed = Vec::new();
    for batch in seeds.chunks(BATCH) {
        for cases in run_with_rustc(batch).chunks(cores) {
            thread::scope(|scope| {
                // A thread's name heads the message of any panic in it.
                let named = |seed| thread::Builder::new().name(format!("seed {seed}"));
                let mut threads = Vec::new();
                for case in cases {
                    let check = move || case.check_builds(singles);
                    threads.push((case.seed, named(case.seed).spawn_scoped(scope, check).unwrap()));
                }
                failed.extend(
                    threads.into_iter().filter_map(|(seed, it)| it.join().err().map(|_| seed)),
                );
            });
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}
