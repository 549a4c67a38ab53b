//! The first stage of the sentence parser: a typed line becomes tokens.
//!
//! A word has a *role* in the grammar, or is the *name* of some things, or both. The tokens
//! outlive the line, so that an answer or an OOPS can be spliced in and the command parsed again.

use core::mem;

use crate::console::Console;
use crate::game::Game;
use crate::grammar::Grammar;
use crate::hook::Hook;

const TOKEN_LIMIT: u8 = 48;
/// A question may add a preposition, and `THEN` always follows the last token.
const TOKEN_ROOM: usize = TOKEN_LIMIT as usize + 2;

/// After these come the directions, the verbs, the prepositions and then the adverbs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Role(pub u8);

impl Role {
    pub const NONE: Role = Role(0);
    /// Such as THE. These are dropped.
    pub const NOISE: Role = Role(1);
    /// Marks where an answer was spliced in.
    pub const ANSWER: Role = Role::NOISE;
    pub const OOPS: Role = Role(2);
    pub const QUOTE: Role = Role(3);
    pub const THEN: Role = Role(4);
    pub const AND: Role = Role(5);
    pub const BUT: Role = Role(6);
    pub const ALL: Role = Role(7);
    pub const THEM: Role = Role(8);
    pub const IT: Role = Role(9);
    pub const HIM: Role = Role(10);
    pub const HER: Role = Role(11);
    /// The direction numbered 1 is the role after this one.
    pub const AGAIN: Role = Role(12);

    pub(crate) fn is_between(self, first: Role, last: Role) -> bool {
        (first.0..=last.0).contains(&self.0)
    }
}

pub(crate) struct Tokens {
    roles: [Role; TOKEN_ROOM],
    names: [u8; TOKEN_ROOM],
    pub(crate) count: u8,
    /// Where the next word goes.
    gap: u8,
    /// The next line may be an answer, to go in the gap.
    asked: bool,
    /// One past the first unknown word, or 0.
    mistake: u8,
    /// Any word will do from here on.
    in_topic: bool,
}

impl Default for Tokens {
    fn default() -> Self {
        Tokens {
            roles: [Role::NONE; TOKEN_ROOM],
            names: [0; TOKEN_ROOM],
            count: 0,
            gap: 0,
            asked: false,
            mistake: 0,
            in_topic: false,
        }
    }
}

impl<C: Console> Game<'_, C> {
    pub(crate) fn role_at(&self, position: u8) -> Role {
        self.tokens.roles[usize::from(position)]
    }

    pub(crate) fn name_at(&self, position: u8) -> u8 {
        self.tokens.names[usize::from(position)]
    }

    pub(crate) fn is_verb(&self, role: Role) -> bool {
        role.is_between(Role::AGAIN, self.story.grammar.last_verb)
    }

    /// Tells whether there is something to parse. If not, the player has been told why.
    pub(crate) fn read_tokens(&mut self) -> bool {
        self.words.end = 0;
        self.read_token();
        let mistake = mem::take(&mut self.tokens.mistake);
        let asked = mem::take(&mut self.tokens.asked);
        if self.words.role == Role::OOPS {
            return self.correct(mistake);
        }
        if !(asked && self.begin_answer()) {
            self.tokens.count = 0;
            self.tokens.gap = 0;
            self.tokens.in_topic = false;
            self.tokens.roles[0] = Role::THEN;
            self.tokens.names[0] = 0;
            self.begin_line();
        }
        while !self.word_is_empty() {
            if self.words.role != Role::NOISE {
                if self.tokens.count >= TOKEN_LIMIT {
                    self.tokens.mistake = 0;
                    return self.refuse(Hook::LineTooLong);
                }
                self.open_gap();
                self.fill_gap();
            }
            self.read_token();
        }
        self.tokens.mistake == 0
    }

    fn correct(&mut self, mistake: u8) -> bool {
        self.read_token();
        if mistake == 0 || self.word_is_empty() {
            return self.refuse(Hook::NothingToCorrect);
        }
        self.tokens.gap = mistake - 1;
        self.tokens.in_topic = false;
        self.fill_gap();
        self.tokens.mistake == 0
    }

    /// A line that starts with a verb is no answer, unless it repeats the question's last word.
    fn begin_answer(&mut self) -> bool {
        if self.tokens.count >= TOKEN_LIMIT {
            return false;
        }
        if self.words.name == 0 {
            if self.words.role == self.parse.preposition && self.words.role != Role::NONE {
                self.read_token();
            } else if self.is_verb(self.words.role) {
                return false;
            }
        }
        self.insert_role(Role::ANSWER);
        true
    }

    /// The next line may go on from this position, after the word with this role if there is one.
    pub(crate) fn await_answer(&mut self, position: u8, implied: Role) {
        self.tokens.asked = true;
        self.tokens.gap = position;
        if implied != Role::NONE {
            self.insert_role(implied);
        }
    }

    /// Makes the token the word last read, if it was typed on the latest line.
    pub(crate) fn find_in_line(&mut self, position: u8) -> bool {
        self.words.end = 0;
        loop {
            self.read_token();
            if self.word_is_empty() {
                return false;
            }
            if self.words.role == self.role_at(position)
                && self.words.name == self.name_at(position)
            {
                return true;
            }
        }
    }

    fn read_token(&mut self) {
        self.read_word();
        self.look_up_in_buckets();
    }

    fn insert_role(&mut self, role: Role) {
        self.open_gap();
        self.store(role, 0);
    }

    fn open_gap(&mut self) {
        self.tokens.count += 1;
        let mut position = self.tokens.count;
        while position != self.tokens.gap {
            self.tokens.roles[usize::from(position)] = self.role_at(position - 1);
            self.tokens.names[usize::from(position)] = self.name_at(position - 1);
            position -= 1;
        }
    }

    fn fill_gap(&mut self) {
        self.store(self.words.role, self.words.name);
        let is_unknown = self.words.role == Role::NONE && self.words.name == 0;
        if is_unknown && !self.tokens.in_topic && self.tokens.mistake == 0 {
            self.tokens.mistake = self.tokens.gap;
            self.hook(Hook::UnknownWord);
        }
    }

    fn store(&mut self, role: Role, name: u8) {
        self.tokens.roles[usize::from(self.tokens.gap)] = role;
        self.tokens.names[usize::from(self.tokens.gap)] = name;
        self.tokens.gap += 1;
        let Grammar { uses, topic_words, .. } = self.story.grammar;
        if uses.topics && (role == Role::THEN || topic_words.contains(&role)) {
            self.tokens.in_topic = role != Role::THEN;
        }
    }
}
