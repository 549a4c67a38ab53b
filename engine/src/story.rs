//! A game as the engine sees it.
//!
//! On the host these are slices and numbers. On a target they are constants of the build, so a
//! branch on a feature that the game lacks costs nothing.

use crate::op::Op;
use crate::world::{Thing, Variable};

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
    /// Where every eighth text starts.
    pub text_index: &'a [Cursor],
    /// The text of `Say` 0. The names of things come before it.
    pub first_message: u16,

    /// The ops that this game uses: those with no operand, those with one, then negated tests.
    pub ops: &'a [Op],
    pub first_with_operand: u8,
    pub first_negated: u8,
    /// Each code past the ops is an op and its operand in one byte. They form runs, listed
    /// from the highest: the run's first code, its op, and what to add to get the operand.
    pub fold_codes: &'a [u8],
    pub fold_ops: &'a [u8],
    pub fold_offsets: &'a [u8],
    pub routines: &'a [Cursor],
    pub start: Cursor,
    pub turn: Cursor,
    /// Some operand is more than a byte.
    pub long_operands: bool,
    /// Some number can fall below zero.
    pub signed_numbers: bool,

    pub line_size: u8,
    /// Letters past this many are ignored.
    pub word_length: u8,
    pub key_size: u8,
    pub verbs: Cursor,
    pub nouns: Cursor,
    pub nouns_end: Cursor,
    /// Spelt out, since cut to length it may be one of the game's own verbs.
    pub restore_word: &'a [u8],
    pub restore_verb: u8,
    pub unknown_verb: u8,

    /// Directions and rooms come before this one, and have no place of their own.
    pub first_thing: Thing,
    pub last_thing: Thing,
    pub player: Thing,
    pub directions: u8,
    /// Operands from this one up stand for what the variable holds.
    pub first_variable: Variable,
    pub here: Variable,
    /// Each property has a byte for a run of things: where, the first thing, and how many.
    pub property_values: &'a [Cursor],
    pub property_firsts: &'a [u8],
    pub property_counts: &'a [u8],

    /// The save block of a new game. The rest are positions in it.
    pub initial: &'a [u8],
    pub flags_at: usize,
    pub traits_at: &'a [u16],
    pub numbers_at: usize,
    pub parents_at: usize,
    /// The last variables lie past the block's end, and are not saved.
    pub variables_at: usize,

    /// With no seed, the timing of keys stirs the dice.
    pub seed: Option<u16>,
    pub fixed_roll: Option<u8>,
}

impl Story<'_> {
    pub(crate) fn byte(&self, at: Cursor) -> u8 {
        self.bytes[usize::from(at.0)]
    }
}
