//! Compiles a program, assembles it and runs it on an emulated processor.
//!
//! The drivers are `input` and `output`. They spoil every register that a driver may spoil.

use iz80::Machine;
use mos6502::memory::Bus;
use rushlight_cross::ir::Program;
use rushlight_cross::object::{ENTRY, Environment, FRAMES, Object, PieceKind};
use rushlight_cross::pcode::{self, Choice};
use rushlight_cross::{Cpu, asm, restarts};

pub const CPUS: [Cpu; 2] = [Cpu::Z80, Cpu::Mos6502];

const ENVIRONMENT: Environment = Environment { zero_page: 200, driver_stack: 0 };
const ORIGIN: u16 = 0x4000;
const VARIABLES: u16 = 0x2000;
pub const PORT: u16 = 0x3000;
const STACK_TOP: u16 = 0x01ff;
/// How many `rst` instructions the Z80 has, apart from its reset.
pub const RESTARTS: usize = 7;
const Z80_JUMP: u8 = 0xc3;
/// Clear of the Z80's `rst` vectors.
const Z80_NEAR: u16 = 0x1010;
const NOISE: u8 = 0xa5;
const MOST_INSTRUCTIONS: usize = 20_000_000;

const Z80_START: &str = "
        ld sp,stack_top
        call main
stop:   jr stop
input:  ld a,(port)
        jr spoil
output: ld (port),a
        ld a,$5a
spoil:  ld bc,$1234
        ld de,$5678
        ld hl,$9abc
        cp h
        ret
";

const MOS6502_START: &str = "
        cld
        jsr main
stop:   jmp stop
input:  lda port
        jmp spoil
output: sta port
        lda #$5a
spoil:  ldx #$12
        ldy #$34
        cmp #$9a
        rts
";

struct Memory<'a> {
    bytes: Vec<u8>,
    inputs: std::slice::Iter<'a, u8>,
    outputs: Vec<u8>,
    is_starved: bool,
}

impl Machine for Memory<'_> {
    fn peek(&mut self, address: u16) -> u8 {
        if address != PORT {
            return self.bytes[usize::from(address)];
        }
        self.is_starved |= self.inputs.len() == 0;
        self.inputs.next().copied().unwrap_or(NOISE)
    }

    fn poke(&mut self, address: u16, value: u8) {
        if address == PORT {
            self.outputs.push(value);
        }
        self.bytes[usize::from(address)] = value;
    }

    fn port_in(&mut self, _: u16) -> u8 {
        NOISE
    }

    fn port_out(&mut self, _: u16, _: u8) {}
}

impl Bus for Memory<'_> {
    fn get_byte(&mut self, address: u16) -> u8 {
        self.peek(address)
    }

    fn set_byte(&mut self, address: u16, value: u8) {
        self.poke(address, value);
    }
}

/// What the program outputs before it returns or runs out of input. Panics if it takes more stack
/// than the back end said it would.
pub fn run(program: &Program, as_pcode: &Choice, cpu: Cpu, inputs: &[u8]) -> Vec<u8> {
    run_with(program, as_pcode, cpu, 0, inputs)
}

/// Calls as many as `restarts` routines by `rst`.
pub fn run_with(
    program: &Program,
    as_pcode: &Choice,
    cpu: Cpu,
    restarts: usize,
    inputs: &[u8],
) -> Vec<u8> {
    let object = pcode::generate(program, as_pcode, cpu, ENVIRONMENT)
        .unwrap_or_else(|error| panic!("{cpu:?}: {error}\n{program}"));
    let (object, vectors) = restarts::shorten_calls(&object, restarts);
    let mut bytes = vec![NOISE; 0x10000];
    let source = link(&object, cpu, &mut bytes);
    let image = asm::assemble(cpu, &source).unwrap_or_else(|error| panic!("{error}\n{source}"));
    bytes[ORIGIN.into()..][..image.bytes.len()].copy_from_slice(&image.bytes);
    for (vector, label) in bytes.chunks_mut(8).skip(1).zip(vectors) {
        let [low, high] = image.symbols[&label].to_le_bytes();
        vector[..3].copy_from_slice(&[Z80_JUMP, low, high]);
    }
    let memory = Memory { bytes, inputs: inputs.iter(), outputs: Vec::new(), is_starved: false };
    let (mut lowest, mut instructions) = (STACK_TOP, 0);
    let mut goes_on = |at: u16, stack: u16, memory: &Memory| {
        (lowest, instructions) = (lowest.min(stack), instructions + 1);
        assert!(instructions < MOST_INSTRUCTIONS, "{cpu:?} never stops\n{program}\n{source}");
        at != image.symbols["stop"] && !memory.is_starved
    };
    let outputs = match cpu {
        Cpu::Z80 => run_z80(memory, &mut goes_on),
        Cpu::Mos6502 => run_mos6502(memory, &mut goes_on),
    };
    let used = STACK_TOP - lowest - 2;
    assert!(used <= object.stack, "{used} bytes of stack, not {}\n{source}", object.stack);
    outputs
}

/// The assembly source of the whole program, for the message of a test that fails.
pub fn listing(program: &Program, as_pcode: &Choice, cpu: Cpu) -> String {
    link(&pcode::generate(program, as_pcode, cpu, ENVIRONMENT).unwrap(), cpu, &mut vec![0; 0x10000])
}

/// Places and zeroes the variables, and gives the source of the whole program.
fn link(object: &Object, cpu: Cpu, memory: &mut [u8]) -> String {
    let mut source = format!("port = {PORT}\nstack_top = {STACK_TOP}\n");
    let (mut near, mut far) = (if cpu == Cpu::Z80 { Z80_NEAR } else { 0x10 }, VARIABLES);
    for variable in &object.variables {
        let next = if variable.zero_page { &mut near } else { &mut far };
        source += &format!("{} = {next}\n", variable.label);
        if variable.name != FRAMES {
            memory[usize::from(*next)..][..variable.size.into()].fill(0);
        }
        *next += variable.size;
    }
    let start = if cpu == Cpu::Z80 { Z80_START } else { MOS6502_START };
    source += &format!("\torg {ORIGIN}{}", start.replace("main", ENTRY));
    for piece in &object.pieces {
        if piece.kind == PieceKind::PagedTable {
            source += "\tds (32 - *) & 255\n";
        }
        source += &piece.assembly;
    }
    source
}

/// Takes the program counter, the stack pointer and the memory.
type GoesOn<'a> = &'a mut dyn FnMut(u16, u16, &Memory) -> bool;

fn run_z80(mut memory: Memory, goes_on: GoesOn) -> Vec<u8> {
    let mut cpu = iz80::Cpu::new_z80();
    cpu.registers().set_pc(ORIGIN);
    cpu.execute_instruction(&mut memory);
    while goes_on(cpu.registers().pc(), cpu.registers().get16(iz80::Reg16::SP), &memory) {
        cpu.execute_instruction(&mut memory);
    }
    memory.outputs
}

fn run_mos6502(memory: Memory, goes_on: GoesOn) -> Vec<u8> {
    let mut cpu = mos6502::cpu::CPU::new(memory, mos6502::instruction::Nmos6502);
    cpu.registers.program_counter = ORIGIN;
    cpu.registers.stack_pointer.0 = STACK_TOP as u8;
    while goes_on(cpu.registers.program_counter, cpu.registers.stack_pointer.to_u16(), &cpu.memory)
    {
        cpu.single_step();
    }
    cpu.memory.outputs
}
