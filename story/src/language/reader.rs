//! Steps through the tokens of one line.

use super::lexer::{Lexeme, Line, Token};
use super::source::{Checked, Problem, Span};

/// A word as it was written somewhere.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    tokens: &'a [Token],
    at: usize,
    /// The lines under this one, until something takes them.
    children: &'a [Line],
}

impl<'a> Reader<'a> {
    pub fn new(line: &'a Line) -> Reader<'a> {
        Reader { tokens: &line.tokens, at: 0, children: &line.children }
    }

    /// There must be at least one token.
    pub fn over(tokens: &'a [Token]) -> Reader<'a> {
        Reader { tokens, at: 0, children: &[] }
    }

    pub fn peek(&self) -> Option<&'a Lexeme> {
        self.tokens.get(self.at).map(|token| &token.lexeme)
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    /// Of the next token, or at the end, of the last.
    pub fn span(&self) -> Span {
        self.tokens[self.at.min(self.tokens.len() - 1)].span
    }

    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    /// The next word or symbol, or an empty one.
    pub fn next_word(&self) -> &'a str {
        match self.peek() {
            Some(Lexeme::Word(word)) => word,
            Some(Lexeme::Symbol(symbol)) => symbol,
            _ => "",
        }
    }

    pub fn skip(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len());
    }

    pub fn after(mut self, count: usize) -> Reader<'a> {
        (0..count).for_each(|_| self.skip());
        self
    }

    /// Whether these words, which spaces divide, come next.
    pub fn sees(&self, phrase: &str) -> bool {
        self.clone().eat(phrase)
    }

    pub fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        for word in phrase.split(' ') {
            if ahead.next_word() != word {
                return false;
            }
            ahead.skip();
        }
        *self = ahead;
        true
    }

    pub fn expect(&mut self, phrase: &str) -> Checked<()> {
        if self.eat(phrase) { Ok(()) } else { Err(self.expected(&format!("`{phrase}`"))) }
    }

    pub fn expected(&self, what: &str) -> Problem {
        let place = if self.is_done() { "after this" } else { "here" };
        self.span().problem(format!("expected {what} {place}"))
    }

    pub fn name(&mut self) -> Checked<Name<'a>> {
        let Some(Lexeme::Word(text)) = self.peek() else { return Err(self.expected("a name")) };
        let name = Name { text, span: self.span() };
        self.skip();
        Ok(name)
    }

    pub fn number(&mut self) -> Checked<i32> {
        let Some(&Lexeme::Number(number)) = self.peek() else {
            return Err(self.expected("a number"));
        };
        self.skip();
        Ok(number)
    }

    pub fn number_in(&mut self, least: i32, most: i32) -> Checked<i32> {
        let span = self.span();
        let number = self.number()?;
        if !(least..=most).contains(&number) {
            return span.fail(format!("this must be from {least} to {most}"));
        }
        Ok(number)
    }

    pub fn sees_number(&self) -> bool {
        matches!(self.peek(), Some(Lexeme::Number(_)))
    }

    pub fn sees_text(&self) -> bool {
        matches!(self.peek(), Some(Lexeme::Text(_)))
    }

    /// The span of what is between the quotes.
    pub fn text(&mut self) -> Checked<Span> {
        let Some(&Lexeme::Text(span)) = self.peek() else {
            return Err(self.expected("text in quotes"));
        };
        self.skip();
        Ok(span)
    }

    /// One or more, with commas between.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn take_children(&mut self) -> &'a [Line] {
        std::mem::take(&mut self.children)
    }

    /// Nothing on the line or under it may go unread.
    pub fn finish(&self) -> Checked<()> {
        if !self.is_done() {
            return Err(self.expected("the end of the line"));
        }
        match self.children.first() {
            Some(child) => child
                .span()
                .fail("this line is indented, but the one above takes no lines under it"),
            None => Ok(()),
        }
    }
}
