//! Text to tokens, and indentation to a tree of lines.

use super::source::{Checked, Problem, Span};
use crate::characters::plain;

const NESTING_LIMIT: usize = 40;
const WORD_LIMIT: usize = 100;
const TOKEN_LIMIT: usize = 1000;
const LINE_LIMIT: usize = 20_000;
const TAB_STOP: usize = 8;
const SYMBOLS: [&str; 11] = ["<=", ">=", "<", ">", "=", ",", ":", "(", ")", "%", "|"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lexeme {
    /// In small letters, without accents.
    Word(String),
    Number(i32),
    Symbol(&'static str),
    /// The span of what is between the quotes.
    Text(Span),
    /// What follows `>` at the start of a line, in a test.
    Command(String),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub lexeme: Lexeme,
    pub span: Span,
}

/// A line that is not empty, and those indented under it.
#[derive(Clone, Debug)]
pub struct Line {
    pub tokens: Vec<Token>,
    pub children: Vec<Line>,
}

impl Line {
    pub fn span(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }

    /// The word at this position, or an empty one.
    pub fn word(&self, position: usize) -> &str {
        match self.tokens.get(position) {
            Some(Token { lexeme: Lexeme::Word(word), .. }) => word,
            _ => "",
        }
    }
}

pub fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}

/// What the lexer has met in all of a story's files.
#[derive(Clone, Default)]
pub struct Tally {
    pub problems: Vec<Problem>,
    /// The lines that could be read only in part.
    pub spoilt: Vec<Span>,
    lines: usize,
}

/// Fails only if the text is past a limit. Other problems go into the tally.
pub fn lines(file: usize, text: &str, tally: &mut Tally) -> Checked<Vec<Line>> {
    let mut lexer = Lexer { file, text, at: 0, indent: 0 };
    // The lines that are still open, outermost first, each with its indentation.
    let mut open: Vec<(usize, Line)> = Vec::new();
    let mut done = Vec::new();
    while !lexer.rest().is_empty() {
        let (start, mut tokens) = (lexer.at, Vec::new());
        // The start of a bad line is kept, for the name that it declares and the lines under it.
        if let Err(problem) = lexer.line(&mut tokens) {
            tally.problems.push(problem);
            lexer.take_while(|it| it != '\n');
            tally.spoilt.push(lexer.since(start));
        } else if tokens.is_empty() {
            continue;
        }
        tally.lines += 1;
        if tally.lines > LINE_LIMIT {
            return Span::default()
                .fail(format!("the story is past the limit of {LINE_LIMIT} lines"));
        }
        let Some(first) = tokens.first() else { continue };
        let closed = close(&mut open, &mut done, lexer.indent);
        if closed.is_some_and(|sibling| sibling != lexer.indent) {
            tally
                .problems
                .push(first.span.problem("this line is not in line with those before it"));
        }
        if open.len() == NESTING_LIMIT {
            return first.span.fail(format!("lines nest past the limit of {NESTING_LIMIT}"));
        }
        open.push((lexer.indent, Line { tokens, children: Vec::new() }));
    }
    close(&mut open, &mut done, 0);
    Ok(done)
}

/// The tokens of part of a text, as between square brackets.
pub fn tokens(text: &str, span: Span) -> Checked<Vec<Token>> {
    let mut lexer = Lexer { file: span.file, text: &text[..span.end], at: span.start, indent: 0 };
    let mut tokens = Vec::new();
    loop {
        lexer.take_while(char::is_whitespace);
        if lexer.rest().is_empty() {
            return Ok(tokens);
        }
        tokens.push(lexer.token()?);
    }
}

/// Closes the lines indented this far or more, and gives the indentation of the last.
fn close(open: &mut Vec<(usize, Line)>, done: &mut Vec<Line>, indent: usize) -> Option<usize> {
    let mut last = None;
    while let Some((depth, line)) = open.pop_if(|(depth, _)| *depth >= indent) {
        open.last_mut().map_or(&mut *done, |(_, parent)| &mut parent.children).push(line);
        last = Some(depth);
    }
    last
}

fn width(indentation: &str) -> usize {
    let step =
        |at: usize, it| if it == '\t' { (at + 1).next_multiple_of(TAB_STOP) } else { at + 1 };
    indentation.chars().fold(0, step)
}

fn is_blank(character: char) -> bool {
    character != '\n' && character.is_whitespace()
}

struct Lexer<'a> {
    file: usize,
    text: &'a str,
    at: usize,
    indent: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        Span { file: self.file, start, end: self.at }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|it| !wanted(it)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// A line that ends in a comma, `and` or `or` goes on to the next.
    fn line(&mut self, tokens: &mut Vec<Token>) -> Checked<()> {
        self.indent = width(self.take_while(is_blank));
        if self.rest().starts_with('>') {
            let start = self.at;
            let command = plain(self.take_while(|it| it != '\n')[1..].trim());
            tokens.push(Token { lexeme: Lexeme::Command(command), span: self.since(start) });
        }
        loop {
            self.take_while(is_blank);
            if self.rest().starts_with('#') {
                self.take_while(|it| it != '\n');
            }
            if self.rest().is_empty() {
                return Ok(());
            }
            if !self.rest().starts_with('\n') {
                let token = self.token()?;
                if tokens.len() == TOKEN_LIMIT {
                    let message =
                        format!("this line is past the limit of {TOKEN_LIMIT} words and signs");
                    return token.span.fail(message);
                }
                tokens.push(token);
                continue;
            }
            self.at += 1;
            match tokens.last().map(|token| &token.lexeme) {
                Some(Lexeme::Symbol(",")) => {}
                Some(Lexeme::Word(word)) if word == "and" || word == "or" => {}
                _ => return Ok(()),
            }
        }
    }

    fn token(&mut self) -> Checked<Token> {
        let (start, rest) = (self.at, self.rest());
        let first = rest.chars().next().unwrap_or_default();
        let lexeme = if is_quote(first) {
            Lexeme::Text(self.text(first)?)
        } else if let Some(symbol) = SYMBOLS.into_iter().find(|it| rest.starts_with(it)) {
            self.at += symbol.len();
            Lexeme::Symbol(symbol)
        } else if rest.strip_prefix('-').unwrap_or(rest).starts_with(|it: char| it.is_ascii_digit())
        {
            self.at += 1;
            self.take_while(char::is_alphanumeric);
            let number = self.text[start..self.at].parse();
            Lexeme::Number(
                number.or(self.since(start).fail("this is not a number that can be used"))?,
            )
        } else if first.is_alphabetic() {
            let is_mark = |it| ('\u{300}'..='\u{36f}').contains(&it);
            let word = self.take_while(|it| it.is_alphanumeric() || it == '_' || is_mark(it));
            if word.chars().count() > WORD_LIMIT {
                return self
                    .since(start)
                    .fail(format!("this name is past the limit of {WORD_LIMIT} letters"));
            }
            let word = deunicode::deunicode_with_tofu(word, "").to_lowercase();
            if !word.contains(|it: char| it.is_ascii_alphabetic()) {
                return self.since(start).fail("this name has no spelling in Latin letters");
            }
            Lexeme::Word(word)
        } else {
            self.at += first.len_utf8();
            let problem = self.since(start).problem(format!("{first:?} has no meaning here"));
            return Err(problem.help("text goes in double quotes, and a comment starts with #"));
        };
        Ok(Token { lexeme, span: self.since(start) })
    }

    /// Text may run over several lines, if they are indented as far as the first. Between
    /// straight quotes, curly ones are part of the text.
    fn text(&mut self, opening: char) -> Checked<Span> {
        let start = self.at;
        self.at += opening.len_utf8();
        let (inside, rest) = (self.at, self.rest());
        let mut characters = rest.char_indices();
        let mut has_run_on = false;
        while let Some((offset, character)) = characters.next() {
            let after = &rest[offset + character.len_utf8()..];
            if character == '\\' && after.starts_with(is_quote) {
                characters.next();
            } else if character == '\n' {
                let next_line = after.trim_start_matches(is_blank);
                has_run_on = true;
                if next_line.starts_with('\n')
                    || width(&after[..after.len() - next_line.len()]) < self.indent
                {
                    break;
                }
            } else if character == '"' || is_quote(character) && opening != '"' {
                // This is more likely the next text's opening quote.
                if has_run_on && after.starts_with(|it: char| it.is_alphanumeric() || it == '[') {
                    break;
                }
                self.at = inside + offset + character.len_utf8();
                return Ok(Span { file: self.file, start: inside, end: inside + offset });
            }
        }
        let problem = self.since(start).problem("this text has no closing quote");
        Err(problem.help("a blank line ends a text; to print one, write [line][line]"))
    }
}
