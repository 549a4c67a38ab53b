//! The number in SAVE 2 and RESTORE 2. It is taken out of the line before either parser sees it.

use crate::console::Console;
use crate::game::Game;

pub const SLOTS: u8 = 9;

impl<C: Console> Game<'_, C> {
    /// A line with neither verb leaves the slot as it was, for AGAIN. In one with both, or with
    /// one twice, the numbers stay for the parser to refuse.
    pub(crate) fn take_slot(&mut self) {
        let mut verbs: u8 = 0;
        // SAVE GAME 2 has a word between.
        let mut words_to_come: u8 = 0;
        let mut number_at = 0;
        self.words.end = 0;
        loop {
            self.read_word();
            if self.word_is_empty() {
                break;
            }
            if self.word_takes_slot() {
                self.slot = 1;
                verbs += 1;
                words_to_come = 2;
            } else if words_to_come != 0 {
                words_to_come -= 1;
                if self.typed_at(self.words.start).is_ascii_digit() {
                    self.slot = 0;
                    number_at = self.words.start;
                }
            }
        }
        if verbs == 1 && number_at != 0 && !self.typed_at(number_at + 1).is_ascii_alphanumeric() {
            self.slot = self.typed_at(number_at) - b'0';
            self.line[usize::from(number_at)] = b' ';
        }
    }

    fn word_takes_slot(&mut self) -> bool {
        let verb = if self.story.sentences {
            self.look_up_in_buckets();
            self.words.role.0
        } else {
            self.look_up_verb()
        };
        self.story.slot_verbs.contains(&verb)
    }

    /// Tells the player if the number was no slot's.
    pub(crate) fn slot_exists(&mut self) -> bool {
        if !self.story.slot_verbs.is_empty() && self.slot == 0 {
            self.print_plain(b"SLOTS ARE 1 TO 9. ");
            return false;
        }
        true
    }
}
