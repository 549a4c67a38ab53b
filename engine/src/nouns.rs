//! The third stage of the sentence parser: finds the things that the words of each slot mean.
//!
//! A slot's words are phrases, joined by AND and BUT. Every visible thing is weighed against
//! each phrase, and the best fit is taken.

use core::mem;

use crate::console::Console;
use crate::game::Game;
use crate::grammar::{COMMAND_SLOT, FIRST_THING_SLOT, Span};
use crate::hook::Hook;
use crate::state::{Trait, Variable};
use crate::tokens::Role;
use crate::world::Thing;

pub const SLOT_TAKES_MANY: u8 = 1;
pub const SLOT_IS_SECOND: u8 = 2;
const THING_LIMIT: usize = 256;

/// A fit is the sum of these, so BIRD prefers a bird to bird seed, however well the seed suits.
const SUITS_SLOT: u8 = 1;
const HAS_EVERY_WORD: u8 = 2;
const ENDS_IN_NOUN: u8 = 4;

/// Some things, each at most once.
pub(crate) struct List {
    things: [Thing; THING_LIMIT],
    pub(crate) count: u8,
}

impl Default for List {
    fn default() -> Self {
        List { things: [Thing::NOTHING; THING_LIMIT], count: 0 }
    }
}

impl List {
    pub(crate) fn at(&self, place: u8) -> Thing {
        self.things[usize::from(place)]
    }

    fn push(&mut self, thing: Thing) {
        self.things[usize::from(self.count)] = thing;
        self.count += 1;
    }

    fn contains(&self, thing: Thing) -> bool {
        for place in 0..self.count {
            if self.at(place) == thing {
                return true;
            }
        }
        false
    }
}

#[derive(Default)]
pub(crate) struct Nouns {
    /// The things that best fit the phrase last weighed.
    best: List,
    /// What the slot's phrases have come to, in the order that they were named.
    pub(crate) chosen: List,
    them: List,
    /// The words being weighed.
    phrase: Span,
    /// The phrase has ALL, THEM or a plural.
    wants_all: bool,
    /// The phrase has a name or a pronoun, and is not a bare ALL or empty.
    is_named: bool,
    /// Something that fits the words suits the slot too.
    any_suits: bool,
}

impl<C: Console> Game<'_, C> {
    /// Tells whether the command is ready. If not, the player has been told why, or asked.
    ///
    /// The second noun comes first, because what ALL means may depend on it.
    pub(crate) fn find_nouns(&mut self) -> bool {
        self.command.noun = Thing::NOTHING;
        self.command.second = Thing::NOTHING;
        self.command.several = false;
        self.choose(self.parse.second) && self.choose(self.parse.noun) && self.supply_missing()
    }

    pub(crate) fn slot_is_second(&self, slot: u8) -> bool {
        self.slot_flags(slot) & SLOT_IS_SECOND != 0
    }

    fn slot_flags(&self, slot: u8) -> u8 {
        self.story.grammar.slot_flags[usize::from(slot) - usize::from(FIRST_THING_SLOT)]
    }

    pub(crate) fn note_them(&mut self) {
        if self.command.several {
            self.nouns.them.count = 0;
            for place in 0..self.nouns.chosen.count {
                self.nouns.them.push(self.nouns.chosen.at(place));
            }
        } else if self.has_trait(self.command.noun, Trait::PLURAL) {
            self.nouns.them.count = 0;
            self.nouns.them.push(self.command.noun);
        }
    }

    fn choose(&mut self, span: Span) -> bool {
        if span.end == 0 {
            return true;
        }
        self.nouns.chosen.count = 0;
        let takes_many = self.slot_flags(span.slot) & SLOT_TAKES_MANY != 0;
        let mut excluding = false;
        let mut explained = false;
        let mut start = span.start;
        while start < span.end {
            let mut end = start;
            while end != span.end && !self.role_at(end).is_between(Role::AND, Role::BUT) {
                end += 1;
            }
            self.weigh_answer_or_all(span.slot, start, end);
            let (wants_all, is_named) = (self.nouns.wants_all, self.nouns.is_named);
            let best_count = self.nouns.best.count;
            let several = end != span.end || wants_all && (best_count > 1 || !is_named);
            if several && !takes_many {
                return self.refuse(Hook::OnlyOne);
            }
            self.command.several |= several;
            if !is_named {
                if wants_all && !excluding {
                    self.include();
                }
            } else if excluding {
                self.exclude();
            } else if best_count == 0 {
                self.explain_absence();
                explained = true;
            } else if wants_all || best_count == 1 {
                self.include();
            } else {
                return self.ask_which();
            }
            excluding |= self.role_at(end) == Role::BUT;
            start = end + 1;
        }
        if self.nouns.chosen.count == 0 {
            return !explained && self.refuse(Hook::NothingSuits);
        }
        self.fill(span.slot, self.nouns.chosen.at(0));
        true
    }

    fn fill(&mut self, slot: u8, thing: Thing) {
        if self.slot_is_second(slot) {
            self.command.second = thing;
        } else {
            self.command.noun = thing;
        }
    }

    fn include(&mut self) {
        // Only an earlier phrase can have chosen a thing already.
        let is_first = self.nouns.chosen.count == 0;
        for place in 0..self.nouns.best.count {
            let thing = self.nouns.best.at(place);
            if is_first || !self.nouns.chosen.contains(thing) {
                self.nouns.chosen.push(thing);
            }
        }
    }

    /// Drops all that fits the phrase, however poorly.
    fn exclude(&mut self) {
        for place in 0..mem::take(&mut self.nouns.chosen.count) {
            let thing = self.nouns.chosen.at(place);
            if self.fit(thing) == 0 {
                self.nouns.chosen.push(thing);
            }
        }
    }

    fn explain_absence(&mut self) {
        let start = self.nouns.phrase.start;
        let role = self.role_at(start);
        let is_unset = role.is_between(Role::IT, Role::HER) && self.pronoun(role) == Thing::NOTHING;
        if is_unset && self.find_in_line(start) {
            self.hook(Hook::NoMeaning);
        } else {
            self.hook(Hook::NotHere);
        }
    }

    fn ask_which(&mut self) -> bool {
        let end = self.nouns.phrase.end;
        if self.find_in_line(end - 1) {
            self.hook(Hook::AskWhich);
        } else {
            self.hook(Hook::AskWhichOne);
        }
        let last = self.nouns.best.count - 1;
        for place in 0..last {
            self.hook_on(Hook::Choice, self.nouns.best.at(place));
        }
        self.hook_on(Hook::LastChoice, self.nouns.best.at(last));
        self.parse.preposition = Role::NONE;
        self.await_answer(end, Role::NONE);
        false
    }

    /// Takes the one thing that suits the last slot, or else asks.
    fn supply_missing(&mut self) -> bool {
        let slot = self.parse.missing;
        if slot == COMMAND_SLOT {
            return true;
        }
        if slot >= FIRST_THING_SLOT && self.parse.missing_is_last {
            self.weigh(slot, 0, 0);
            if self.nouns.best.count == 1 {
                self.fill(slot, self.nouns.best.at(0));
                if self.slot_is_second(slot) {
                    self.assign(Variable::WORD, Thing(self.parse.preposition.0));
                }
                self.hook_on(Hook::Guess, self.nouns.best.at(0));
                return true;
            }
        }
        let mut is_first = true;
        for position in self.parse.start..self.parse.position {
            if self.role_at(position) != Role::ANSWER && self.find_in_line(position) {
                self.echo_word(is_first);
                self.console.space();
                is_first = false;
            }
        }
        self.publish();
        self.assign(Variable::WORD, Thing(self.parse.implied.0));
        self.hook(Hook::AskWhat);
        self.await_answer(self.parse.position, self.parse.implied);
        false
    }

    pub(crate) fn something_suits(&mut self, slot: u8, start: u8, end: u8) -> bool {
        self.weigh(slot, start, end);
        self.nouns.any_suits && self.nouns.is_named
    }

    /// An answer that does not go with the words before it replaces them.
    fn weigh_answer_or_all(&mut self, slot: u8, start: u8, end: u8) {
        self.weigh(slot, start, end);
        for position in start..end {
            if self.nouns.best.count == 0 && self.role_at(position) == Role::ANSWER {
                self.weigh(slot, position + 1, end);
            }
        }
    }

    fn weigh(&mut self, slot: u8, start: u8, end: u8) {
        self.nouns.phrase = Span { slot, start, end };
        self.survey_phrase();
        self.publish();
        self.nouns.best.count = 0;
        self.nouns.any_suits = false;
        let mut best_fit = HAS_EVERY_WORD;
        let mut thing = Thing::NOTHING;
        loop {
            thing = self.next_within(self.here(), thing);
            if thing == Thing::NOTHING {
                return;
            }
            let fit = self.fit(thing);
            if fit > best_fit {
                best_fit = fit;
                self.nouns.best.count = 0;
            }
            if fit == best_fit {
                self.nouns.best.push(thing);
            }
        }
    }

    fn survey_phrase(&mut self) {
        self.nouns.wants_all = false;
        self.nouns.is_named = false;
        for position in self.nouns.phrase.start..self.nouns.phrase.end {
            let is_plural = self.story.grammar.uses.plurals
                && self.name_at(position) >= self.story.grammar.first_plural;
            self.nouns.wants_all |=
                is_plural || self.role_at(position).is_between(Role::ALL, Role::THEM);
            self.nouns.is_named |= self.narrows(position);
        }
    }

    fn narrows(&self, position: u8) -> bool {
        let role = self.role_at(position);
        role.is_between(Role::THEM, Role::HER)
            || self.name_at(position) != 0 && !self.is_filler(role)
    }

    fn fit(&mut self, thing: Thing) -> u8 {
        let mut fit = HAS_EVERY_WORD;
        for position in self.nouns.phrase.start..self.nouns.phrase.end {
            if self.narrows(position) {
                fit = self.fit_of_word(thing, position);
                if fit == 0 {
                    return 0;
                }
            }
        }
        if !self.is_visible(thing) {
            return 0;
        }
        if self.role_at(self.nouns.phrase.start) == Role::THEM && self.nouns.is_named {
            return fit;
        }
        let slot = usize::from(self.nouns.phrase.slot) - usize::from(FIRST_THING_SLOT);
        self.set_subject(thing);
        if self.run_rules(self.story.grammar.slot_filters[slot]) {
            self.nouns.any_suits = true;
            return fit + SUITS_SLOT;
        }
        if self.nouns.is_named { fit } else { 0 }
    }

    fn fit_of_word(&self, thing: Thing, position: u8) -> u8 {
        let name = self.name_at(position);
        if name == 0 {
            let is_meant = match self.role_at(position) {
                Role::THEM => self.nouns.them.contains(thing),
                role => self.pronoun(role) == thing,
            };
            return if is_meant { HAS_EVERY_WORD } else { 0 };
        }
        let mut fit = HAS_EVERY_WORD + ENDS_IN_NOUN;
        let mut names = self.story.grammar.thing_names[self.index(thing)];
        while names != self.story.grammar.thing_names[self.index(thing) + 1] {
            if self.story.byte(names) == name {
                return fit;
            }
            fit = HAS_EVERY_WORD;
            names = names.ahead(1);
        }
        0
    }

    /// What IT, HIM or HER stands for.
    fn pronoun(&self, role: Role) -> Thing {
        self.variable(Variable(self.story.grammar.it.0 + (role.0 - Role::IT.0)))
    }
}
