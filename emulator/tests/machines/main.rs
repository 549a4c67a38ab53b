//! Small programs, loaded from tape through our ROMs, show what the hardware does.

mod apple2;
mod disk2;
mod hardware;
mod loading;
mod saving;
mod transcripts;
mod trs80_disks;

use anyhow::Result;
use rushlight_cross::Cpu;
use rushlight_cross::asm::assemble;
use rushlight_emulator::{Machine, Model};
use rushlight_media::{Baud, Image, Program, apple, cas, system};

/// Where the programs leave their findings: RAM on every model.
fn results(model: Model) -> u16 {
    if model.is_apple() { 0x3000 } else { 0x7000 }
}

/// The program ends in a loop that takes keys, unless it goes elsewhere first.
fn program(model: Model, source: &str) -> Program {
    let (cpu, origin, ending) = match model.is_apple() {
        true => (Cpu::Mos6502, 0x0900, "idle: lda $c000\n bpl idle\n bit $c010\n jmp idle"),
        false => (Cpu::Z80, 0x4300, "idle: call $0049\n jr idle"),
    };
    let source =
        format!("results = {}\n org {origin}\nstart:\n {source}\n{ending}\n", results(model));
    Program::new(origin, &assemble(cpu, &source).unwrap().bytes, origin)
}

fn trs80_tape(program: &Program, baud: Baud) -> Image {
    Image::read(&cas::write(&system::write("TEST", program).unwrap(), baud)).unwrap()
}

fn tape(model: Model, source: &str) -> Image {
    let program = program(model, source);
    if model.is_apple() {
        let signal = apple::write(program.entry, &program.blocks[0].bytes, program.entry);
        Image::from_signal(signal.unwrap()).unwrap()
    } else {
        trs80_tape(&system::self_starting(program), Baud::Low)
    }
}

fn boot(model: Model, source: &str) -> Result<Machine> {
    let mut machine = Machine::new(model, 16, None)?;
    machine.load(&tape(model, source))?;
    Ok(machine)
}

fn complaint(model: Model, source: &str) -> String {
    boot(model, source).err().expect("the program fails").to_string()
}

fn findings(machine: &Machine, length: u16) -> Vec<u8> {
    (0..length).map(|offset| machine.peek(results(machine.model()) + offset)).collect()
}

fn bytes_directive(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!(" db {byte}\n")).collect()
}
