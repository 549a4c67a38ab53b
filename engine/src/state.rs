//! Variables, flags, numbers, and the bits that say what is true of each thing.

use crate::console::Console;
use crate::game::Game;
use crate::world::Thing;

/// A byte of the state, by its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variable(pub u8);

/// What the engine tells the rules.
impl Variable {
    /// The interpreter's own. An instruction that names it works on what others have worked out.
    pub const SUBJECT: Variable = Variable(0);
    /// The verb from the two-word front, or the action from the sentence parser.
    pub const VERB: Variable = Variable(1);
    /// The noun's meaning, or else the topic's, or the preposition's in a question.
    pub const WORD: Variable = Variable(2);
    pub const NOUN: Variable = Variable(3);
    pub const SECOND: Variable = Variable(4);
    pub const ACTOR: Variable = Variable(5);
    pub const DIRECTION: Variable = Variable(6);
    pub const ADVERB: Variable = Variable(7);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flag(pub u8);

impl Flag {
    /// Something has come into this room or left it. A nested world does not keep track.
    pub const ROOM_CHANGED: Flag = Flag(0);
    pub const OVER: Flag = Flag(1);
    pub const DARK: Flag = Flag(2);
    /// The rest of the line is not to be played.
    pub const INTERRUPTED: Flag = Flag(3);
}

/// Something that is always true of some things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trait(pub u8);

impl Trait {
    pub const TRANSPARENT: Trait = Trait(0);
    pub const PLURAL: Trait = Trait(1);
}

/// Something that is true of some things for now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State(pub u8);

impl State {
    pub const SHUT: State = State(0);
}

const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

fn mask(bit: u8) -> u8 {
    BITS[usize::from(bit % 8)]
}

impl<C: Console> Game<'_, C> {
    pub fn variable(&self, variable: Variable) -> Thing {
        Thing(self.state[usize::from(variable.0)])
    }

    pub fn assign(&mut self, variable: Variable, value: Thing) {
        self.state[usize::from(variable.0)] = value.0;
    }

    pub fn flag(&self, flag: Flag) -> bool {
        self.bit(self.story.flags_at, flag.0)
    }

    pub fn set_flag(&mut self, flag: Flag, value: bool) {
        self.set_bit(self.story.flags_at, flag.0, value);
    }

    pub(crate) fn has_trait(&self, thing: Thing, which: Trait) -> bool {
        let row = usize::from(self.story.trait_rows[usize::from(which.0)]);
        self.story.trait_bits[row + usize::from(thing.0 / 8)] & mask(thing.0) != 0
    }

    fn state_row(&self, state: State) -> usize {
        usize::from(self.story.state_rows[usize::from(state.0)])
    }

    pub fn has_state(&self, thing: Thing, state: State) -> bool {
        self.bit(self.state_row(state), thing.0)
    }

    pub fn set_state(&mut self, thing: Thing, state: State, value: bool) {
        if thing != Thing::NOTHING {
            self.set_bit(self.state_row(state), thing.0, value);
        }
    }

    fn bit(&self, row: usize, bit: u8) -> bool {
        self.state[row + usize::from(bit / 8)] & mask(bit) != 0
    }

    fn set_bit(&mut self, row: usize, bit: u8, value: bool) {
        let (byte, mask) = (&mut self.state[row + usize::from(bit / 8)], mask(bit));
        *byte |= mask;
        if !value {
            *byte ^= mask;
        }
    }

    /// A number is named by the offset of its two bytes.
    pub fn number(&self, number: u8) -> u16 {
        let at = self.story.numbers_at + usize::from(number);
        u16::from_le_bytes([self.state[at], self.state[at + 1]])
    }

    pub fn set_number(&mut self, number: u8, value: u16) {
        let at = self.story.numbers_at + usize::from(number);
        let [low, high] = value.to_le_bytes();
        self.state[at] = low;
        self.state[at + 1] = high;
    }
}
