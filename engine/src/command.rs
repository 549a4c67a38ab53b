//! The front for full sentences: takes a line a command at a time, and hands each to the rules.
//!
//! A line passes through `tokens`, then each of its commands through `grammar` and `nouns`.

use crate::console::Console;
use crate::game::Game;
use crate::hook::Hook;
use crate::state::{Flag, Variable};
use crate::tokens::Role;
use crate::world::Thing;

/// The last command understood. The rules get a copy, so that AGAIN finds it unchanged.
#[derive(Default)]
pub(crate) struct Command {
    /// 0 when there is nothing to repeat.
    pub(crate) action: u8,
    actor: Thing,
    pub(crate) noun: Thing,
    /// The nouns are all the things that were chosen.
    pub(crate) several: bool,
    pub(crate) second: Thing,
    pub(crate) direction: Thing,
    pub(crate) adverb: Role,
    pub(crate) topic: u8,
}

impl<C: Console> Game<'_, C> {
    pub(crate) fn play_sentences(&mut self) {
        if !self.read_tokens() {
            self.command.action = 0;
        } else if self.find_command() {
            while self.play_command() && self.find_command() {}
        } else {
            self.hook(Hook::EmptyLine);
        }
    }

    pub(crate) fn begin_line(&mut self) {
        self.parse.start = 0;
        self.hand_over(self.story.player);
    }

    /// Chooses who is to do the next command.
    fn hand_over(&mut self, actor: Thing) {
        if self.story.grammar.uses.orders {
            self.assign(Variable::ACTOR, actor);
        }
    }

    /// Passes over what joins two commands. An order lasts to its closing quote.
    fn find_command(&mut self) -> bool {
        while self.parse.start != self.tokens.count {
            match self.role_at(self.parse.start) {
                Role::QUOTE => self.hand_over(self.story.player),
                Role::THEN | Role::AND => {}
                _ => return true,
            }
            self.parse.start += 1;
        }
        false
    }

    /// Tells whether the line goes on.
    fn play_command(&mut self) -> bool {
        let start = self.parse.start;
        if self.role_at(start) == Role::AGAIN {
            if self.command.action == 0 {
                return self.refuse(Hook::NothingToRepeat);
            }
            self.parse.position = start + 1;
        } else if !self.understand() {
            // After an answer, the command is parsed again from its first adverb.
            self.parse.start = start;
            self.command.action = 0;
            return false;
        }
        self.parse.start = self.parse.position;
        self.carry_out()
    }

    fn understand(&mut self) -> bool {
        self.command.actor = self.variable(Variable::ACTOR);
        self.command.adverb = Role::NONE;
        self.parse.position = self.parse.start;
        self.skip_fillers();
        self.parse.start = self.parse.position;
        let has_verb = self.is_verb(self.role());
        if self.role() != Role::THEN && self.match_grammar() {
            return self.find_nouns();
        }
        self.refuse(if has_verb { Hook::NotUnderstood } else { Hook::NoVerb })
    }

    fn carry_out(&mut self) -> bool {
        let takes_turn = self.command.action < self.story.grammar.first_meta;
        self.set_flag(Flag::INTERRUPTED, false);
        if takes_turn && !self.flag(Flag::OVER) {
            self.remember();
        }
        self.note_them();
        if self.command.several {
            self.act_on_each();
        } else {
            self.act();
        }
        if takes_turn {
            self.hook(Hook::EndTurn);
            // An order goes on to the next command.
            self.hand_over(self.command.actor);
        }
        !self.flag(Flag::INTERRUPTED)
    }

    fn act_on_each(&mut self) {
        for place in 0..self.nouns.chosen.count {
            if !self.flag(Flag::INTERRUPTED) {
                self.command.noun = self.nouns.chosen.at(place);
                self.hook_on(Hook::Label, self.command.noun);
                self.act();
            }
        }
    }

    fn act(&mut self) {
        self.publish();
        self.hook(Hook::Act);
    }

    /// Copies the command to where rules can read it.
    pub(crate) fn publish(&mut self) {
        self.assign(Variable::VERB, Thing(self.command.action));
        self.assign(Variable::WORD, Thing(self.command.topic));
        self.assign(Variable::NOUN, self.command.noun);
        self.assign(Variable::SECOND, self.command.second);
        self.hand_over(self.command.actor);
        self.assign(Variable::DIRECTION, self.command.direction);
        self.assign(Variable::ADVERB, Thing(self.command.adverb.0));
    }
}
