//! Where things are and what is true of them. All that can change lives in the state bytes.

use crate::console::Console;
use crate::game::Game;

/// A direction, room or thing. Variables and properties also hold other small values in one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thing(pub u8);

impl Thing {
    /// As a place, out of play.
    pub const NOTHING: Thing = Thing(0);
}

/// Variables take the highest numbers, so that one operand can name a thing or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable(pub u8);

impl Variable {
    pub const VERB: Variable = Variable(255);
    pub const WORD: Variable = Variable(254);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag(pub u8);

impl Flag {
    /// Something has come into this room or left it.
    pub const ROOM_CHANGED: Flag = Flag(0);
    pub const OVER: Flag = Flag(1);
}

const BITS: [u8; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

impl<C: Console> Game<'_, C> {
    fn variable_at(&self, variable: Variable) -> usize {
        self.story.variables_at + usize::from(variable.0) - usize::from(self.story.first_variable.0)
    }

    pub(crate) fn variable(&self, variable: Variable) -> Thing {
        Thing(self.state[self.variable_at(variable)])
    }

    pub(crate) fn assign(&mut self, variable: Variable, value: Thing) {
        self.state[self.variable_at(variable)] = value.0;
    }

    pub(crate) fn here(&self) -> Thing {
        self.variable(self.story.here)
    }

    fn parent_at(&self, thing: Thing) -> usize {
        self.story.parents_at + usize::from(thing.0) - usize::from(self.story.first_thing.0)
    }

    pub(crate) fn parent(&self, thing: Thing) -> Thing {
        Thing(self.state[self.parent_at(thing)])
    }

    pub(crate) fn move_to(&mut self, thing: Thing, place: Thing) {
        let former = self.parent(thing);
        self.state[self.parent_at(thing)] = place.0;
        if former != place && (former == self.here() || place == self.here()) {
            self.set_flag(Flag::ROOM_CHANGED, true);
        }
    }

    /// The first thing in the place that comes after `thing`, or nothing.
    pub(crate) fn next_in(&self, place: Thing, mut thing: Thing) -> Thing {
        if thing == Thing::NOTHING {
            thing = Thing(self.story.first_thing.0 - 1);
        }
        while thing != self.story.last_thing {
            thing.0 += 1;
            if self.parent(thing) == place {
                return thing;
            }
        }
        Thing::NOTHING
    }

    pub(crate) fn holds_at_least(&self, place: Thing, count: u8) -> bool {
        let mut thing = Thing::NOTHING;
        for _ in 0..count {
            thing = self.next_in(place, thing);
            if thing == Thing::NOTHING {
                return false;
            }
        }
        true
    }

    /// Properties never change. A room's exits are the properties numbered as the directions.
    pub(crate) fn property(&self, thing: Thing, property: u8) -> Thing {
        let property = usize::from(property);
        let place = thing.0.wrapping_sub(self.story.property_firsts[property]);
        if place >= self.story.property_counts[property] {
            return Thing::NOTHING;
        }
        Thing(self.story.byte(self.story.property_values[property].ahead(u16::from(place))))
    }

    /// The first direction after this one that leads out of the room, or nothing.
    pub(crate) fn next_exit(&self, room: Thing, mut direction: Thing) -> Thing {
        while direction.0 != self.story.directions {
            direction.0 += 1;
            if self.property(room, direction.0) != Thing::NOTHING {
                return direction;
            }
        }
        Thing::NOTHING
    }

    pub(crate) fn flag(&self, flag: Flag) -> bool {
        self.bit(self.story.flags_at, flag.0)
    }

    pub(crate) fn set_flag(&mut self, flag: Flag, value: bool) {
        self.set_bit(self.story.flags_at, flag.0, value);
    }

    /// A trait is a row of bits, one for each thing.
    pub(crate) fn has_trait(&self, thing: Thing, number: u8) -> bool {
        self.bit(usize::from(self.story.traits_at[usize::from(number)]), thing.0)
    }

    fn bit(&self, row: usize, bit: u8) -> bool {
        self.state[row + usize::from(bit / 8)] & BITS[usize::from(bit % 8)] != 0
    }

    fn set_bit(&mut self, row: usize, bit: u8, value: bool) {
        let mask = BITS[usize::from(bit % 8)];
        let at = row + usize::from(bit / 8);
        let with_bit = self.state[at] | mask;
        self.state[at] = if value { with_bit } else { with_bit ^ mask };
    }

    /// A number is named by the offset of its two bytes.
    pub(crate) fn number(&self, number: u8) -> u16 {
        let at = self.story.numbers_at + usize::from(number);
        u16::from_le_bytes([self.state[at], self.state[at + 1]])
    }

    pub(crate) fn set_number(&mut self, number: u8, value: u16) {
        let at = self.story.numbers_at + usize::from(number);
        let [low, high] = value.to_le_bytes();
        self.state[at] = low;
        self.state[at + 1] = high;
    }
}
