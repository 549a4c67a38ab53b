//! iz80 with true timing, a running R register, and interrupts in every mode.
//!
//! iz80 is never told of an interrupt, so the two flags that govern them are kept here.

use iz80::{Cpu, Flag, Machine, Reg8, Reg16, Registers};

const DJNZ: u8 = 0x10;
const DI: u8 = 0xF3;
const EI: u8 = 0xFB;
const BITS: u8 = 0xCB;
const EXTENDED: u8 = 0xED;
const IX: u8 = 0xDD;
const IY: u8 = 0xFD;
pub const HALT: u8 = 0x76;
// These follow `EXTENDED`.
const LD_R_A: u8 = 0x4F;
const LD_A_I: u8 = 0x57;
const LD_A_R: u8 = 0x5F;

const INTERRUPT_HANDLER: u16 = 0x0038;
const NMI_HANDLER: u16 = 0x0066;

pub struct Z80 {
    cpu: Cpu,
    /// Opcode fetches since R was last brought up to date.
    fetches: u8,
    /// Zilog's IFF1.
    is_enabled: bool,
    /// IFF2: the same, except that an NMI leaves it alone.
    is_enabled_outside_nmi: bool,
    /// An interrupt is not taken straight after EI or a prefix.
    is_shielded: bool,
    is_halted: bool,
}

impl Clone for Z80 {
    fn clone(&self) -> Z80 {
        let mut cpu = Cpu::new();
        cpu.deserialize(&self.cpu.serialize()).expect("iz80 reads its own state");
        Z80 { cpu, ..*self }
    }
}

impl Z80 {
    pub fn new() -> Z80 {
        Z80 {
            cpu: Cpu::new(),
            fetches: 0,
            is_enabled: false,
            is_enabled_outside_nmi: false,
            is_shielded: false,
            is_halted: false,
        }
    }

    pub fn registers(&mut self) -> &mut Registers {
        self.cpu.registers()
    }

    pub fn program_counter(&self) -> u16 {
        self.cpu.immutable_registers().pc()
    }

    pub fn interrupts_enabled(&self) -> bool {
        self.is_enabled
    }

    pub fn accepts_interrupt(&self) -> bool {
        self.interrupts_enabled() && !self.is_shielded
    }

    /// Runs the instruction that begins with these two bytes, and gives its T-states.
    #[inline]
    pub fn step(&mut self, bus: &mut impl Machine, code: [u8; 2]) -> u64 {
        self.is_shielded = code[0] == EI;
        let mut fetches = 1 + u8::from(matches!(code[0], BITS | EXTENDED | IX | IY));
        let mut skipped = 0;
        match code {
            [HALT, _] => {
                self.is_halted = true;
                self.count_fetches(1);
                return 4;
            }
            [IX | IY, IX | IY | EXTENDED | HALT | DI | EI] => {
                // The prefix has no effect on what follows.
                self.advance();
                self.count_fetches(1);
                self.is_shielded = true;
                return 4;
            }
            [DI | EI, _] => self.enable_interrupts(code[0] == EI),
            // RETN, RETI and their undocumented twins.
            [EXTENDED, opcode] if opcode & 0b1100_0111 == 0b0100_0101 => {
                self.is_enabled = self.is_enabled_outside_nmi;
            }
            [DJNZ, 0xFE] if !self.interrupts_enabled() => {
                // Tape routines spend most of their time in this delay, so go to its last round.
                let rounds = self.registers().get8(Reg8::B).wrapping_sub(1);
                self.registers().set8(Reg8::B, 1);
                (fetches, skipped) = (rounds.wrapping_add(1), 13 * u64::from(rounds));
            }
            _ => {}
        }
        self.count_fetches(fetches);
        if let [EXTENDED, LD_R_A | LD_A_R] = code {
            self.update_refresh_register();
        }
        let before = self.cpu.cycle_count();
        self.cpu.execute_instruction(bus);
        if let [EXTENDED, LD_A_I | LD_A_R] = code {
            self.set_flags_for_special_load();
        }
        skipped + corrected(code, self.cpu.cycle_count() - before)
    }

    fn enable_interrupts(&mut self, is_enabled: bool) {
        (self.is_enabled, self.is_enabled_outside_nmi) = (is_enabled, is_enabled);
    }

    fn count_fetches(&mut self, count: u8) {
        self.fetches = self.fetches.wrapping_add(count);
    }

    fn advance(&mut self) {
        let next = self.program_counter().wrapping_add(1);
        self.registers().set_pc(next);
    }

    fn update_refresh_register(&mut self) {
        let (old, fetches) = (self.registers().get8(Reg8::R), std::mem::take(&mut self.fetches));
        self.registers().set8(Reg8::R, old & 0x80 | old.wrapping_add(fetches) & 0x7F);
    }

    fn set_flags_for_special_load(&mut self) {
        let enabled = self.is_enabled_outside_nmi;
        let registers = self.registers();
        registers.put_flag(Flag::S, registers.a() >= 0x80);
        registers.put_flag(Flag::Z, registers.a() == 0);
        registers.put_flag(Flag::P, enabled);
        registers.clear_flag(Flag::H);
        registers.clear_flag(Flag::N);
    }

    /// Takes a maskable interrupt with nothing driving the bus, and gives its T-states.
    pub fn interrupt(&mut self, bus: &mut impl Machine) -> u64 {
        self.enable_interrupts(false);
        if self.registers().get_interrupt_mode().1 == 2 {
            let handler = bus.peek16(u16::from_le_bytes([0xFF, self.registers().get8(Reg8::I)]));
            self.call(bus, handler);
            return 19;
        }
        self.call(bus, INTERRUPT_HANDLER);
        13
    }

    /// Takes the interrupt that cannot be masked, and gives its T-states.
    pub fn force_interrupt(&mut self, bus: &mut impl Machine) -> u64 {
        self.is_enabled = false;
        self.call(bus, NMI_HANDLER);
        11
    }

    fn call(&mut self, bus: &mut impl Machine, handler: u16) {
        if std::mem::take(&mut self.is_halted) {
            self.advance();
        }
        let resume = self.program_counter();
        let stack = self.registers().get16(Reg16::SP).wrapping_sub(2);
        self.count_fetches(1);
        bus.poke16(stack, resume);
        self.registers().set16(Reg16::SP, stack);
        self.registers().set_pc(handler);
    }
}

/// The true T-states of an instruction that iz80 has counted.
#[inline]
fn corrected(code: [u8; 2], counted: u64) -> u64 {
    match code {
        [EXTENDED, _] => counted.max(8),
        [IX | IY, BITS] => counted,
        [IX | IY, 0x36] => 19,
        [IX | IY, opcode] if has_displacement(opcode) => counted + 12,
        [IX | IY, opcode] => corrected_unprefixed(opcode, counted) + 4,
        [opcode, _] => corrected_unprefixed(opcode, counted),
    }
}

#[inline]
fn corrected_unprefixed(opcode: u8, counted: u64) -> u64 {
    let is_conditional_jr = opcode & 0b1110_0111 == 0b0010_0000;
    let is_conditional_jp = opcode & 0b1100_0111 == 0b1100_0010;
    match counted {
        8 if is_conditional_jr => 7,
        _ if is_conditional_jp => 10,
        _ => counted,
    }
}

/// Whether the opcode works on `(HL)`, which a prefix turns into `(IX+d)`.
fn has_displacement(opcode: u8) -> bool {
    match opcode {
        0x34..=0x36 | 0x70..=0x77 => true,
        0x40..=0xBF => opcode & 7 == 6,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use iz80::PlainMachine;

    /// Runs to the end of the code with the zero flag clear, and gives the T-states.
    fn run(cpu: &mut Z80, bus: &mut PlainMachine, code: &[u8]) -> u64 {
        (0..).zip(code).for_each(|(address, &byte)| bus.poke(address, byte));
        cpu.registers().clear_flag(Flag::Z);
        cpu.registers().set16(Reg16::IX, 0x8000);
        let mut total = 0;
        while usize::from(cpu.program_counter()) < code.len() {
            let next = bus.peek16(cpu.program_counter()).to_le_bytes();
            total += cpu.step(bus, next);
        }
        total
    }

    #[test]
    fn timing_is_that_of_the_zilog_manual() {
        let cases: [(&str, &[u8], u64); 19] = [
            ("jr z, not taken", &[0x28, 0], 7),
            ("jr nz, taken", &[0x20, 0], 12),
            ("jp z, not taken", &[0xCA, 3, 0], 10),
            ("jp nz, taken", &[0xC2, 3, 0], 10),
            ("ld ix,nn", &[IX, 0x21, 0, 0], 14),
            ("add iy,bc", &[IY, 0x09], 15),
            ("push ix", &[IX, 0xE5], 15),
            ("ld a,ixh", &[IX, 0x7C], 8),
            ("ld a,(ix+d)", &[IX, 0x7E, 1], 19),
            ("ld (ix+d),b", &[IX, 0x70, 1], 19),
            ("cp (iy+d)", &[IY, 0xBE, 1], 19),
            ("inc (ix+d)", &[IX, 0x34, 1], 23),
            ("ld (ix+d),n", &[IX, 0x36, 1, 2], 19),
            ("bit 0,(ix+d)", &[IX, BITS, 1, 0x46], 20),
            ("undefined ED", &[EXTENDED, 0x00], 8),
            ("two prefixes", &[IY, IX, 0x23], 14),
            ("neg", &[EXTENDED, 0x44], 8),
            ("five rounds of djnz", &[0x06, 5, DJNZ, 0xFE], 7 + 4 * 13 + 8),
            ("256 rounds of djnz", &[0x06, 0, DJNZ, 0xFE], 7 + 255 * 13 + 8),
        ];
        for (name, code, expected) in cases {
            assert_eq!(run(&mut Z80::new(), &mut PlainMachine::new(), code), expected, "{name}");
        }
    }

    #[test]
    fn the_refresh_register_counts_fetches() {
        let mut cpu = Z80::new();
        run(
            &mut cpu,
            &mut PlainMachine::new(),
            &[0x06, 5, DJNZ, 0xFE, IY, IX, 0x23, EXTENDED, LD_A_R],
        );
        assert_eq!(cpu.registers().a(), 1 + 5 + 3 + 2);
        assert!(!cpu.registers().get_flag(Flag::S));
    }

    #[test]
    fn whether_interrupts_were_on_outlasts_any_number_of_nmis() {
        let (mut cpu, mut bus) = (Z80::new(), PlainMachine::new());
        run(&mut cpu, &mut bus, &[IX, EI]);
        for (address, byte) in (NMI_HANDLER..).zip([EXTENDED, LD_A_I, EXTENDED, 0x45]) {
            bus.poke(address, byte);
        }
        cpu.force_interrupt(&mut bus);
        cpu.force_interrupt(&mut bus);
        cpu.step(&mut bus, [EXTENDED, LD_A_I]);
        assert!(cpu.registers().get_flag(Flag::P) && !cpu.interrupts_enabled());
        cpu.step(&mut bus, [EXTENDED, 0x45]);
        assert!(cpu.interrupts_enabled());
    }

    #[test]
    fn an_interrupt_in_mode_0_ends_a_halt() {
        let (mut cpu, mut bus) = (Z80::new(), PlainMachine::new());
        run(&mut cpu, &mut bus, &[EI]);
        assert!(!cpu.accepts_interrupt());
        assert_eq!(cpu.step(&mut bus, [HALT, 0]), 4);
        assert!(cpu.accepts_interrupt());
        assert_eq!(cpu.interrupt(&mut bus), 13);
        let stack = cpu.registers().get16(Reg16::SP);
        assert_eq!((cpu.program_counter(), bus.peek16(stack)), (0x38, 2));
        assert!(!cpu.interrupts_enabled());
    }
}
