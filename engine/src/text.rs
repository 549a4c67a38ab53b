//! Printing the game's texts and numbers.
//!
//! A text is a run of codes. A low code is one character; any other stands for a pair of codes,
//! each of which may be a pair again. The pairs that end a text have the highest codes, so a
//! text can be skipped without being expanded.

use crate::console::Console;
use crate::game::Game;
use crate::story::Cursor;
use crate::world::Thing;

pub const END: u8 = 0;
pub const NEW_LINE: u8 = 1;
const SPACE: u8 = 2;
/// A character is its code plus this.
pub const LITERAL_OFFSET: u8 = b' ' - SPACE;
pub const PAIR_DEPTH_LIMIT: usize = 256;
const POWERS_OF_TEN: [u16; 4] = [10_000, 1000, 100, 10];

impl<C: Console> Game<'_, C> {
    pub(crate) fn say(&mut self, text: u16) {
        let mut at = self.find_text(text);
        loop {
            let code = self.text_code(at);
            at = at.ahead(1);
            self.expand(code);
            if self.ends_text(code) {
                return;
            }
        }
    }

    pub(crate) fn say_name(&mut self, thing: Thing) {
        self.say(u16::from(thing.0));
    }

    pub(crate) fn say_contents(&mut self, place: Thing) {
        let mut thing = Thing::NOTHING;
        loop {
            thing = self.next_in(place, thing);
            if thing == Thing::NOTHING {
                return;
            }
            self.say_name(thing);
        }
    }

    pub(crate) fn say_exits(&mut self, room: Thing) -> bool {
        let mut any = false;
        for direction in 1..=self.story.directions {
            if self.property(room, direction) != Thing::NOTHING {
                self.say_name(Thing(direction));
                any = true;
            }
        }
        any
    }

    /// For the few words that are the engine's own.
    pub(crate) fn print_plain(&mut self, text: &[u8]) {
        for &character in text {
            if character == b' ' {
                self.console.space();
            } else {
                self.console.print(character);
            }
        }
    }

    fn text_code(&mut self, at: Cursor) -> u8 {
        if self.is_paged() { self.paged_byte(at) } else { self.story.byte(at) }
    }

    fn find_text(&self, text: u16) -> Cursor {
        let mut at = self.story.text_index[usize::from(text / self.story.texts_per_index)];
        for _ in 0..(text % self.story.texts_per_index) as u8 {
            at = self.skip_text(at);
        }
        at
    }

    fn skip_text(&self, mut at: Cursor) -> Cursor {
        loop {
            let code = self.story.byte(at);
            at = at.ahead(1);
            if self.ends_text(code) {
                return at;
            }
        }
    }

    /// `END` wraps round to join the final pairs.
    fn ends_text(&self, code: u8) -> bool {
        code.wrapping_sub(1) >= u8::MAX - self.story.final_pairs
    }

    fn expand(&mut self, mut code: u8) {
        let mut depth: u8 = 0;
        loop {
            while code >= self.story.first_pair {
                let pair = usize::from(code) - usize::from(self.story.first_pair);
                self.pending_codes[usize::from(depth)] = self.story.pair_rights[pair];
                depth += 1;
                code = self.story.pair_lefts[pair];
            }
            if code > SPACE {
                self.console.print(code + LITERAL_OFFSET);
            } else if code == SPACE {
                self.console.space();
            } else if code != END {
                self.console.new_line();
            }
            if depth == 0 {
                return;
            }
            depth -= 1;
            code = self.pending_codes[usize::from(depth)];
        }
    }

    pub(crate) fn say_number(&mut self, mut number: u16) {
        if self.story.signed_numbers && (number as i16) < 0 {
            self.console.print(b'-');
            number = 0u16.wrapping_sub(number);
        }
        // Neither processor can divide.
        let mut has_begun = false;
        for &power in &POWERS_OF_TEN {
            let mut digit = b'0';
            while number >= power {
                number -= power;
                digit += 1;
                has_begun = true;
            }
            if has_begun {
                self.console.print(digit);
            }
        }
        self.console.print(number as u8 + b'0');
    }
}
