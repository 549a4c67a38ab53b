//! A game as the engine sees it.
//!
//! On the host these are slices and numbers. On a target they are constants of the build, so a
//! branch on a feature that the game lacks costs nothing.

use crate::disk::Disk;
use crate::grammar::Grammar;
use crate::op::Op;
use crate::state::Variable;
use crate::world::Thing;

/// A position in [`Story::bytes`]. On a target it is an address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor(pub u16);

impl Cursor {
    pub(crate) fn ahead(self, distance: u16) -> Cursor {
        Cursor(self.0 + distance)
    }

    pub(crate) fn behind(self, distance: u16) -> Cursor {
        Cursor(self.0 - distance)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Story<'a> {
    /// Text, rules, words and properties.
    pub bytes: &'a [u8],

    /// Text codes from this one up stand for two others.
    pub first_pair: u8,
    /// How many of the highest codes end a text.
    pub final_pairs: u8,
    pub pair_lefts: &'a [u8],
    pub pair_rights: &'a [u8],
    /// Where the first of each so many texts starts, in `bytes` or else in the pages.
    pub texts_per_index: u16,
    pub text_index: &'a [Cursor],
    /// The text of `Say` 0. The names of things come before it.
    pub first_message: u16,

    /// The ops that this game uses, in five runs: those with no operand, with a constant, with a
    /// variable, then negated tests with a variable and with a constant.
    pub ops: &'a [Op],
    pub first_with_operand: u8,
    pub first_with_variable: u8,
    pub first_negated: u8,
    pub first_negated_constant: u8,
    /// From this code on, each is an op and its operand in one byte. They go in fours, for one
    /// op and four operands in a row: the tables give the op, and what to add to the code to get
    /// the operand.
    pub first_fold: u8,
    pub fold_ops: &'a [u8],
    pub fold_offsets: &'a [u8],
    /// This many of the highest codes are `If 1`, `If 2` and so on.
    pub short_ifs: u8,
    /// The hooks come first, and then those that `Perform` calls.
    pub routines: &'a [Cursor],
    pub first_performed: u8,
    /// A `Halt`, for a hook to return to.
    pub halt: Cursor,
    /// Some operand is more than a byte.
    pub long_operands: bool,
    /// Some number can fall below zero.
    pub signed_numbers: bool,

    pub line_size: u8,
    /// Letters past this many are ignored.
    pub word_length: u8,
    pub key_size: u8,
    /// The sentence parser's words. The number of buckets is a power of two.
    pub buckets: Cursor,
    pub last_bucket: u8,
    /// The two-word parser's lists.
    pub verbs: Cursor,
    pub nouns: Cursor,
    pub nouns_end: Cursor,
    pub unknown_verb: u8,
    pub unknown_noun: u8,
    /// Spelt out, since cut to length it may be one of the game's own verbs. It may be empty.
    pub restore_word: &'a [u8],
    /// Typed words are repeated in small letters.
    pub echoes_lower_case: bool,
    /// Chooses the sentence parser, and not the two-word one.
    pub sentences: bool,
    pub grammar: Grammar<'a>,

    /// Directions and rooms come before this one, and have no place of their own.
    pub first_thing: Thing,
    pub last_thing: Thing,
    pub player: Thing,
    pub directions: u8,
    /// The player is a thing, and things hold things. Otherwise all lie directly in places.
    pub nested: bool,
    /// Something can be shut, and so hide or guard what it holds.
    pub can_shut: bool,
    pub here: Variable,
    /// Each property has a byte for a run of things: where, the first thing, and how many.
    pub property_values: &'a [Cursor],
    pub property_firsts: &'a [u8],
    pub property_counts: &'a [u8],
    /// Each trait is a row of bits, one for each thing. This is where it starts in the bits.
    pub trait_rows: &'a [u16],
    pub trait_bits: &'a [u8],

    /// The save block of a new game. The rest are positions in the state.
    pub initial: &'a [u8],
    /// Before the block lie the variables that are not worth saving.
    pub block_at: usize,
    pub flags_at: usize,
    pub numbers_at: usize,
    pub parents_at: usize,
    pub state_rows: &'a [u16],

    /// The meanings of SAVE and RESTORE, where they take a slot's number.
    pub slot_verbs: &'a [u8],
    pub disk: Disk<'a>,

    /// With no seed, the timing of keys stirs the dice.
    pub seed: Option<u16>,
    pub fixed_roll: Option<u8>,
}

impl Story<'_> {
    pub(crate) fn byte(&self, at: Cursor) -> u8 {
        self.bytes[usize::from(at.0)]
    }
}
