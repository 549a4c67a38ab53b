//! Works out the rounds of the loop that times a half-cycle, in place of running them. A load
//! spends most of its time there, and comes out the same to the cycle.
//!
//! ```text
//! poll:   iny             ; or dey
//!         lda $c060
//!         eor level       ; in the zero page
//!         bmi poll        ; or bpl
//! ```

use mos6502::registers::Registers;

use crate::board::Board;

const INY: u8 = 0xC8;
const DEY: u8 = 0x88;
const BMI: u8 = 0x30;
const BPL: u8 = 0x10;
const LOOP_LENGTH: u16 = 8;
const CYCLES_A_ROUND: u64 = 12;

/// Skips all but the last round that is sure to end before the signal changes.
#[inline]
pub fn skip(registers: &mut Registers, board: &mut Board) {
    let address = registers.program_counter;
    let [count @ (INY | DEY), 0xAD, 0x60, 0xC0, 0x45, level, branch @ (BMI | BPL), 0xF8, ..] =
        board.memory[usize::from(address)..]
    else {
        return;
    };
    let Some((is_high, until)) = board.deck.steady_side() else { return };
    let differs = is_high != (board.peek(level.into()) >= 0x80);
    if differs == (branch == BMI) {
        let crosses_page = address % 256 + LOOP_LENGTH >= 256;
        let round = CYCLES_A_ROUND + u64::from(crosses_page);
        let rounds = (until.saturating_sub(board.clock) / round).saturating_sub(1);
        board.clock += rounds * round;
        let change = if count == INY { rounds } else { rounds.wrapping_neg() };
        registers.index_y = registers.index_y.wrapping_add(change as u8);
    }
}
