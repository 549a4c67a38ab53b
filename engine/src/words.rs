//! Finding typed words in the game's word lists.
//!
//! No word is spelt out. Each is a key: its letters as the digits of a number in base 33, cut to
//! the game's key size.
//!
//! A two-word game has two lists. A list holds the keys of its first meaning, then those of its
//! second, and so on, and the lowest bit marks each meaning's first key.
//!
//! Sentences have more words, so theirs are dealt into buckets. A bucket is its own length and
//! then its keys. The lowest bit marks a name, and a key's last byte, for which the choice of
//! bucket stands, gives way to its meaning.

use crate::console::Console;
use crate::game::Game;
use crate::story::Cursor;
use crate::tokens::Role;

pub const KEY_LIMIT: usize = 6;
pub const NEW_MEANING: u8 = 1;
pub const IS_NAME: u8 = 1;
/// To the sentence parser, each of these is a word by itself.
pub const PUNCTUATION: &[u8] = b",.\"!?;";

/// Low byte first. Digits are doubled, which leaves the lowest bit clear.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub bytes: [u8; KEY_LIMIT],
}

impl Key {
    /// Adds a capital letter or other character to the end of the word.
    pub fn push(&mut self, character: u8, size: u8) {
        let mut carry = character.wrapping_sub(b'@').wrapping_mul(2);
        for place in 0..size {
            // Times 33, without the cost of a multiplication.
            let digit = u16::from(self.bytes[usize::from(place)]);
            let sum = (digit << 5) + digit + u16::from(carry);
            let [low, high] = sum.to_le_bytes();
            self.bytes[usize::from(place)] = low;
            carry = high;
        }
    }

    /// The first byte is mixed in, because short words all have the same last one.
    pub fn bucket(&self, size: u8, last_bucket: u8) -> u8 {
        (self.bytes[0] ^ self.bytes[usize::from(size - 1)]) & last_bucket
    }
}

/// The word of the line that was read last.
#[derive(Default)]
pub(crate) struct Words {
    pub(crate) start: u8,
    pub(crate) end: u8,
    key: Key,
    /// What `look_up_in_buckets` found it to be.
    pub(crate) role: Role,
    pub(crate) name: u8,
}

impl<C: Console> Game<'_, C> {
    pub(crate) fn typed_at(&self, position: u8) -> u8 {
        self.line[usize::from(position)]
    }

    /// Moves on to the next word, which is empty at the end of the line.
    pub(crate) fn read_word(&mut self) {
        let mut position = self.words.end;
        while self.typed_at(position) == b' ' {
            position += 1;
        }
        self.words.start = position;
        for place in 0..self.story.key_size {
            self.words.key.bytes[usize::from(place)] = 0;
        }
        let cut = position + self.story.word_length;
        while self.typed_at(position) > b' ' {
            let is_mark = self.story.sentences && is_punctuation(self.typed_at(position));
            if is_mark && position != self.words.start {
                break;
            }
            if self.story.word_length == self.story.line_size || position < cut {
                self.words.key.push(self.line[usize::from(position)], self.story.key_size);
            }
            position += 1;
            if is_mark {
                break;
            }
        }
        self.words.end = position;
    }

    pub(crate) fn word_is_empty(&self) -> bool {
        self.words.start == self.words.end
    }

    /// The number of the word's meaning, from 1, or one past the last if it is not in the list.
    pub(crate) fn look_up(&self, mut entry: Cursor, end: Cursor) -> u8 {
        let mut meaning: u8 = 0;
        while entry != end {
            let first = self.story.byte(entry);
            meaning += first & NEW_MEANING;
            if first & !NEW_MEANING == self.words.key.bytes[0] && self.rest_of_key_is_at(entry) {
                return meaning;
            }
            entry = entry.ahead(u16::from(self.story.key_size));
        }
        meaning + 1
    }

    pub(crate) fn look_up_in_buckets(&mut self) {
        let key_size = u16::from(self.story.key_size);
        let mut end = self.story.buckets;
        for _ in 0..self.words.key.bucket(self.story.key_size, self.story.last_bucket) {
            end = self.after_bucket(end);
        }
        let mut entry = end.ahead(1);
        end = self.after_bucket(end);
        self.words.role = Role::NONE;
        self.words.name = 0;
        while entry != end {
            let first = self.story.byte(entry);
            if first & !IS_NAME == self.words.key.bytes[0] && self.rest_of_key_is_at(entry) {
                let meaning = self.story.byte(entry.ahead(key_size - 1));
                if first & IS_NAME == 0 {
                    self.words.role = Role(meaning);
                } else {
                    self.words.name = meaning;
                }
            }
            entry = entry.ahead(key_size);
        }
    }

    fn after_bucket(&self, bucket: Cursor) -> Cursor {
        bucket.ahead(u16::from(self.story.byte(bucket)))
    }

    fn rest_of_key_is_at(&self, mut entry: Cursor) -> bool {
        for place in 1..self.story.key_size - u8::from(self.story.sentences) {
            entry = entry.ahead(1);
            if self.story.byte(entry) != self.words.key.bytes[usize::from(place)] {
                return false;
            }
        }
        true
    }

    /// Prints the word last read.
    pub(crate) fn echo_word(&mut self, capital: bool) {
        for position in self.words.start..self.words.end {
            let mut character = self.typed_at(position);
            if self.story.echoes_lower_case && !(capital && position == self.words.start) {
                character = character.to_ascii_lowercase();
            }
            self.console.print(character);
        }
    }
}

fn is_punctuation(character: u8) -> bool {
    character < b'A' && PUNCTUATION.contains(&character)
}
