//! The second stage of the sentence parser: finds the grammar line that a command fits.
//!
//! A line is a run of codes: the roles of the words that it needs, slots for what the player
//! chooses, and last its action. This stage only marks out the words of each slot.
//!
//! Lines that begin alike make a group: their first code, the group's length, and then the rest of
//! each line. So a command passes over other verbs a group at a time.

use crate::console::Console;
use crate::game::Game;
use crate::state::Variable;
use crate::story::Cursor;
use crate::tokens::Role;
use crate::world::Thing;

/// The rest is a command of its own, as in an order.
pub const COMMAND_SLOT: u8 = 0;
pub const DIRECTION_SLOT: u8 = 1;
/// Any words at all.
pub const TOPIC_SLOT: u8 = 2;
pub const FIRST_THING_SLOT: u8 = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Grammar<'a> {
    pub lines: Cursor,
    pub lines_end: Cursor,
    pub last_verb: Role,
    pub first_adverb: Role,
    /// The codes of slot 0 and of action 1.
    pub first_slot: u8,
    pub first_action: u8,
    /// Actions from this one up are about the game and not in it, and take no turn.
    pub first_meta: u8,
    /// The words that a topic follows.
    pub topic_words: &'a [Role],
    /// For each thing slot: its flags, and the routine that stops for the things that suit it.
    pub slot_flags: &'a [u8],
    pub slot_filters: &'a [u8],
    /// Where each thing's names start, its noun first. They end where the next thing's start.
    pub thing_names: &'a [Cursor],
    /// Names from this one up stand for all that they fit.
    pub first_plural: u8,
    /// The variable for IT. Those for HIM and HER follow.
    pub it: Variable,
    pub uses: Uses,
}

/// The parts of the parser that a game has any use for. A machine carries only these.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub adverbs: bool,
    pub orders: bool,
    pub topics: bool,
    pub plurals: bool,
    /// One slot straight after another, as in GIVE BOB THE HAT.
    pub adjoining_slots: bool,
}

/// The words that were typed for a slot. It is empty if there were none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) slot: u8,
    pub(crate) start: u8,
    pub(crate) end: u8,
}

#[derive(Default)]
pub(crate) struct Parse {
    /// The command's first token, and the one that matching has reached.
    pub(crate) start: u8,
    pub(crate) position: u8,
    pub(crate) noun: Span,
    pub(crate) second: Span,
    /// The slot that the command ended before, or `COMMAND_SLOT` if it is whole.
    pub(crate) missing: u8,
    /// No slot follows the missing one.
    pub(crate) missing_is_last: bool,
    /// The line's word before the missing slot, and that again if it was not typed.
    pub(crate) preposition: Role,
    pub(crate) implied: Role,
}

impl<C: Console> Game<'_, C> {
    /// A line that is typed in full wins over any that would need a question.
    pub(crate) fn match_grammar(&mut self) -> bool {
        self.match_any_line(false) || self.match_any_line(true)
    }

    fn match_any_line(&mut self, may_lack: bool) -> bool {
        let verb = self.role_at(self.parse.start);
        let mut group = self.story.grammar.lines;
        while group != self.story.grammar.lines_end {
            let first = self.story.byte(group);
            let mut line = group.ahead(2);
            group = group.ahead(u16::from(self.story.byte(group.ahead(1))));
            if first != verb.0 && first < self.story.grammar.first_slot {
                continue;
            }
            while line != group {
                let matched = self.match_line(first, line, may_lack);
                while self.story.byte(line) < self.story.grammar.first_action {
                    line = line.ahead(1);
                }
                if matched {
                    self.command.action =
                        self.story.byte(line) - (self.story.grammar.first_action - 1);
                    return true;
                }
                line = line.ahead(1);
            }
        }
        false
    }

    fn match_line(&mut self, mut code: u8, mut rest: Cursor, may_lack: bool) -> bool {
        let Grammar { first_slot, first_action, uses, .. } = self.story.grammar;
        self.forget_match();
        loop {
            if code >= first_action {
                return self.at_command_end();
            }
            let next = self.story.byte(rest);
            if uses.orders && code == first_slot + COMMAND_SLOT {
                return self.role() > Role::AGAIN;
            }
            if code < first_slot {
                self.parse.preposition = Role(code);
                if self.role() == Role(code) {
                    self.advance();
                } else if may_lack
                    && self.at_command_end()
                    && (first_slot..first_action).contains(&next)
                {
                    self.parse.implied = Role(code);
                } else {
                    return false;
                }
            } else if self.at_command_end() {
                self.parse.missing = code - first_slot;
                self.parse.missing_is_last = next >= first_action;
                return may_lack;
            } else if !self.match_slot(code - first_slot, next) {
                return false;
            }
            code = next;
            rest = rest.ahead(1);
        }
    }

    fn forget_match(&mut self) {
        self.parse.position = self.parse.start;
        self.parse.noun.end = 0;
        self.parse.second.end = 0;
        self.parse.missing = COMMAND_SLOT;
        self.parse.implied = Role::NONE;
        self.command.direction = Thing::NOTHING;
        self.command.topic = 0;
    }

    fn match_slot(&mut self, slot: u8, next: u8) -> bool {
        self.parse.preposition = Role::NONE;
        match slot {
            DIRECTION_SLOT => self.match_direction(),
            TOPIC_SLOT if self.story.grammar.uses.topics => self.match_topic(),
            _ => self.match_things(slot, next),
        }
    }

    fn match_direction(&mut self) -> bool {
        let direction = self.role().0.wrapping_sub(Role::AGAIN.0);
        self.command.direction = Thing(direction);
        self.advance();
        (1..=self.story.directions).contains(&direction)
    }

    /// The topic is the last word that the game knows as a name.
    fn match_topic(&mut self) -> bool {
        while self.role() != Role::THEN {
            if self.name_at(self.parse.position) != 0 {
                self.command.topic = self.name_at(self.parse.position);
            }
            self.advance();
        }
        true
    }

    /// Takes words up to the line's next one. Before another slot, as in GIVE BOB THE HAT, it
    /// takes as many as fit something that suits this slot.
    fn match_things(&mut self, slot: u8, next: u8) -> bool {
        let Grammar { first_slot, first_action, uses, .. } = self.story.grammar;
        let before_slot =
            uses.adjoining_slots && (first_slot + DIRECTION_SLOT..first_action).contains(&next);
        let mut span = Span { slot, start: self.parse.position, end: 0 };
        while self.may_be_in_phrase() && !self.at_command_end() {
            if span.end != 0 && self.role() == Role(next) {
                break;
            }
            if before_slot && !self.something_suits(slot, span.start, self.parse.position + 1) {
                break;
            }
            self.advance();
            span.end = self.parse.position;
        }
        if self.slot_is_second(slot) {
            self.parse.second = span;
        } else {
            self.parse.noun = span;
        }
        span.end != 0
    }

    fn may_be_in_phrase(&self) -> bool {
        self.name_at(self.parse.position) != 0 || self.role().is_between(Role::AND, Role::HER)
    }

    /// AND ends a command when a verb follows. A verb that is also a name needs a pronoun after it.
    fn at_command_end(&self) -> bool {
        if self.role() != Role::AND {
            return self.role().is_between(Role::QUOTE, Role::THEN);
        }
        let next = self.parse.position + 1;
        self.role_at(next) == Role::THEN
            || self.is_adverb(self.role_at(next))
            || self.is_verb(self.role_at(next))
                && (self.name_at(next) == 0
                    || self.role_at(next + 1).is_between(Role::THEM, Role::HER))
    }

    pub(crate) fn role(&self) -> Role {
        self.role_at(self.parse.position)
    }

    pub(crate) fn advance(&mut self) {
        self.parse.position += 1;
        self.skip_fillers();
    }

    /// Adverbs may stand anywhere.
    pub(crate) fn skip_fillers(&mut self) {
        while self.is_filler(self.role()) {
            if self.is_adverb(self.role()) {
                self.command.adverb = self.role();
            }
            self.parse.position += 1;
        }
    }

    pub(crate) fn is_filler(&self, role: Role) -> bool {
        role == Role::ANSWER || self.is_adverb(role)
    }

    fn is_adverb(&self, role: Role) -> bool {
        self.story.grammar.uses.adverbs && role >= self.story.grammar.first_adverb
    }
}
