//! The front for two-word games: a verb and perhaps a noun. Any more is ignored.

use crate::console::Console;
use crate::game::Game;
use crate::state::Variable;
use crate::world::Thing;

impl<C: Console> Game<'_, C> {
    /// Leaves the words' meanings in `VERB` and `WORD`. A first word that is no verb is tried
    /// as the noun, so that a direction can stand alone.
    pub(crate) fn read_two_words(&mut self) {
        self.words.end = 0;
        self.read_word();
        let verb = self.look_up_verb();
        self.assign(Variable::VERB, Thing(verb));
        if verb != self.story.unknown_verb {
            self.read_word();
        }
        let mut noun = 0;
        if !self.word_is_empty() {
            noun = self.find_noun(self.story.nested && verb != self.story.unknown_verb);
        } else if self.story.nested {
            // Back to the verb, for a story's question to echo.
            self.words.end = 0;
            self.read_word();
        }
        self.assign(Variable::WORD, Thing(noun));
        self.rules.word_matched = false;
    }

    /// A story passes over words that it lacks, as in LOOK AT THE CHALKED SLATE.
    fn find_noun(&mut self, may_skip: bool) -> u8 {
        loop {
            let noun = self.look_up(self.story.nouns, self.story.nouns_end);
            if !may_skip || noun != self.story.unknown_noun || self.typed_at(self.words.end) == 0 {
                return noun;
            }
            self.read_word();
        }
    }

    pub(crate) fn look_up_verb(&self) -> u8 {
        if !self.story.restore_word.is_empty() && self.word_is_restore() {
            return self.story.unknown_verb + 1;
        }
        self.look_up(self.story.verbs, self.story.nouns)
    }

    fn word_is_restore(&self) -> bool {
        let mut position = self.words.start;
        for &letter in self.story.restore_word {
            if self.typed_at(position) != letter {
                return false;
            }
            position += 1;
        }
        position == self.words.end
    }
}
