//! A classic story's verbs and nouns, and the two rules that the engine calls.

use std::collections::BTreeMap;

use crate::characters::plain;
use crate::flat::DIRECTIONS;
use crate::language::Compiler;
use crate::language::lexer::Line;
use crate::language::names::Kind;
use crate::language::reader::Reader;
use crate::language::source::{Checked, Span};
use crate::language::vocabulary::MEANING_LIMIT;
use crate::model::{Step, Test, Thing, Variable};

/// The longest line that a two-word game reads.
const LONGEST_WORD: i32 = 30;

/// The meaning of each word, and where it was given.
type List = BTreeMap<String, (Thing, Span)>;

#[derive(Default)]
pub struct Words {
    verbs: List,
    nouns: List,
}

impl<'a> Compiler<'a> {
    /// `, N letters`, after `parser classic`
    pub fn word_length(&mut self, reader: &mut Reader) -> Checked<()> {
        if reader.eat(",") {
            self.model.vocabulary.word_length = Some(reader.number_in(1, LONGEST_WORD)? as u8);
            reader.expect("letters")?;
        }
        Ok(())
    }

    pub(super) fn number_classic_words(&mut self, lines: &'a [Line]) -> Checked<()> {
        self.model.vocabulary.nouns = vec![Vec::new(); DIRECTIONS.len()];
        for line in lines {
            let mut reader = Reader::new(line).after(1);
            let read = match line.word(0) {
                "noun" => self.declare_noun(&mut reader),
                "verb" => self.declare_verb(&mut reader),
                _ => Ok(()),
            };
            self.note(read);
        }
        // A rule that tests for a word makes it a noun.
        for word in self.known.topics.clone() {
            if !self.classic.nouns.contains_key(&word) {
                let meaning = add_meaning(&mut self.model.vocabulary.nouns, Span::default())?;
                self.model.vocabulary.nouns[usize::from(meaning.0) - 1].push(word.clone());
                self.classic.nouns.insert(word, (meaning, Span::default()));
            }
        }
        Ok(())
    }

    /// `noun "WORD", "WORD" [for DIRECTION]`
    fn declare_noun(&mut self, reader: &mut Reader<'a>) -> Checked<()> {
        let spans = reader.list(Reader::text)?;
        let meaning = if reader.eat("for") {
            self.constant(reader.name()?, &[Kind::Direction])?
        } else {
            add_meaning(&mut self.model.vocabulary.nouns, spans[0])?
        };
        let words = self.claim_words(&spans, meaning, |words| &mut words.nouns)?;
        self.model.vocabulary.nouns[usize::from(meaning.0) - 1].extend(words);
        reader.finish()
    }

    /// `verb "WORD", "WORD":`, `verb exactly "WORD":` or `verb unknown:`
    fn declare_verb(&mut self, reader: &mut Reader<'a>) -> Checked<()> {
        if reader.eat("exactly") {
            let span = reader.text()?;
            if !self.model.vocabulary.restore_word.is_empty() {
                return span.fail("only one verb can be exact");
            }
            self.model.vocabulary.restore_word = self.whole_word(span)?;
        } else if !reader.sees("unknown") {
            let spans = reader.list(Reader::text)?;
            let meaning = add_meaning(&mut self.model.vocabulary.verbs, spans[0])?;
            let words = self.claim_words(&spans, meaning, |words| &mut words.verbs)?;
            self.model.vocabulary.verbs[usize::from(meaning.0) - 1] = words;
        }
        Ok(())
    }

    fn claim_words(
        &mut self,
        spans: &[Span],
        meaning: Thing,
        list: fn(&mut Words) -> &mut List,
    ) -> Checked<Vec<String>> {
        let mut words = Vec::new();
        for &span in spans {
            let word = self.clipped_word(span)?;
            match *list(&mut self.classic).entry(word.clone()).or_insert((meaning, span)) {
                (_, first) if first == span => words.push(word),
                (same, _) if same == meaning => {}
                (_, earlier) => {
                    let place = self.whereabouts(earlier);
                    return span.fail(format!("{word} has another meaning, {place}"));
                }
            }
        }
        Ok(words)
    }

    fn whole_word(&self, span: Span) -> Checked<String> {
        let word = plain(&self.source(span).replace('\\', "")).to_uppercase();
        if word.is_empty() || word.contains(char::is_whitespace) {
            return span.fail("this must be one word that a player can type");
        }
        Ok(word)
    }

    fn clipped_word(&self, span: Span) -> Checked<String> {
        let mut word = self.whole_word(span)?;
        word.truncate(self.model.vocabulary.word_length.map_or(usize::MAX, usize::from));
        Ok(word)
    }

    /// The meaning of a word in quotes, which is known once the story has been surveyed.
    pub fn noun(&mut self, span: Span) -> Checked<Thing> {
        let word = self.clipped_word(span)?;
        let meaning = self.classic.nouns.get(&word).map_or(self.unknown_noun(), |it| it.0);
        self.found.topics.insert(word);
        Ok(meaning)
    }

    pub(super) fn unknown_noun(&self) -> Thing {
        Thing(self.model.vocabulary.nouns.len() as u8 + 1)
    }

    /// `"WORD"`, `exactly "WORD"` or `unknown`
    pub(super) fn verb(&self, reader: &mut Reader) -> Checked<Thing> {
        let unknown = self.model.vocabulary.verbs.len() as u8 + 1;
        if reader.eat("unknown") {
            return Ok(Thing(unknown));
        }
        let is_exact = reader.eat("exactly");
        let span = reader.text()?;
        let meaning = if is_exact {
            (self.whole_word(span)? == self.model.vocabulary.restore_word).then_some(unknown + 1)
        } else {
            self.classic.verbs.get(&self.clipped_word(span)?).map(|(meaning, _)| meaning.0)
        };
        meaning.map(Thing).ok_or_else(|| span.problem("no `verb` has this word"))
    }

    fn is_claimed_elsewhere(&self, verb: Span) -> bool {
        self.clipped_word(verb).is_ok_and(|word| self.classic.verbs[&word].1 != verb)
    }

    /// The bodies of the verbs, `at start` and `every command`.
    pub(super) fn read_verbs(&mut self, lines: &'a [Line]) {
        let nothing = self.model.add_routine("nothing", Vec::new());
        let perform = vec![Step::when(Test::PerformStops(Variable::VERB), vec![Step::Stop])];
        self.model.hooks = vec![nothing, self.model.add_routine("turn", perform)];
        self.model.performed = vec![nothing; self.model.vocabulary.verbs.len() + 2];
        for line in lines.iter().filter(|line| matches!(line.word(0), "verb" | "at" | "every")) {
            self.within(None, |compiler| compiler.classic_rule(line));
        }
    }

    fn classic_rule(&mut self, line: &'a Line) -> Checked<()> {
        let mut reader = Reader::new(line);
        let (is_hook, index) = if reader.eat("verb") {
            let (first, verb) = (reader, self.verb(&mut reader)?);
            // Its word belongs to an earlier verb, which has been reported.
            if first.clone().text().is_ok_and(|span| self.is_claimed_elsewhere(span)) {
                return Ok(());
            }
            while reader.eat(",") {
                reader.text()?;
            }
            (false, usize::from(verb.0) - 1)
        } else if reader.eat("at start") {
            (true, 0)
        } else if reader.eat("every command") {
            (true, 1)
        } else {
            return Err(reader.expected("`at start` or `every command`"));
        };
        let steps = self.body(&mut reader)?;
        let routine = self.own_routine(line, steps);
        let table = if is_hook { &mut self.model.hooks } else { &mut self.model.performed };
        let earlier = std::mem::replace(&mut table[index], routine);
        match self.origins.get(&earlier) {
            Some(&at) => {
                line.span().fail(format!("this is said already, {}", self.whereabouts(at)))
            }
            None => Ok(()),
        }
    }
}

fn add_meaning(meanings: &mut Vec<Vec<String>>, span: Span) -> Checked<Thing> {
    if meanings.len() == MEANING_LIMIT {
        return span.fail(format!("the limit is {MEANING_LIMIT} verbs, and as many nouns"));
    }
    meanings.push(Vec::new());
    Ok(Thing(meanings.len() as u8))
}
