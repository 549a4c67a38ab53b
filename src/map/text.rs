//! Measures and wraps text. An SVG cannot ask its viewer's font, so the widths here are a little
//! above those of Helvetica and its like.

use crate::report::plain;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: i32,
    pub is_bold: bool,
}

/// On one line, and without the characters that XML cannot hold.
pub fn tidy(text: &str) -> String {
    let line = crate::wording::one_line(text);
    plain(&line).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Ends at a sentence or a word if it can.
pub fn shorten(text: &str, most: usize) -> String {
    let Some((limit, _)) = text.char_indices().nth(most) else { return text.into() };
    let start = &text[..limit];
    match (start.rfind(". "), start.rfind(' ')) {
        (Some(end), _) if end >= most / 4 => start[..end].into(),
        (_, Some(end)) if end >= most / 2 => format!("{}…", &start[..end]),
        _ => format!("{start}…"),
    }
}

/// In hundredths of the font's size.
fn advance(character: char) -> i32 {
    match character {
        'i' | 'j' | 'l' | '\'' | '|' => 26,
        ' ' | '.' | ',' | ':' | ';' | '!' | 'f' | 't' | 'I' | '/' | '\\' | '[' | ']' => 30,
        'r' | '(' | ')' | '-' | '"' | '*' | '`' => 39,
        'w' => 74,
        'm' | 'M' | '%' => 89,
        'W' | '@' => 102,
        'A'..='Z' | '&' => 74,
        ' '..='~' => 58,
        _ => 105,
    }
}

impl Font {
    pub const fn plain(size: i32) -> Font {
        Font { size, is_bold: false }
    }

    pub const fn bold(size: i32) -> Font {
        Font { size, is_bold: true }
    }

    pub fn line_height(self) -> i32 {
        self.size + 3
    }

    pub fn width(self, text: &str) -> i32 {
        let weight = if self.is_bold { 4 } else { 0 };
        let sum: i32 = text.chars().map(|it| advance(it) + weight).sum();
        (sum * self.size + 99) / 100
    }

    /// Breaks between words, and within one that is too long for a line.
    pub fn wrap(self, text: &str, width: i32) -> Vec<String> {
        let mut lines = Vec::new();
        let mut line = String::new();
        for character in text.chars() {
            line.push(character);
            if character != ' ' && self.width(&line) > width {
                let end = line.rfind(' ').unwrap_or(line.len() - character.len_utf8());
                let rest = line.split_off(end).trim_start().into();
                lines.push(std::mem::replace(&mut line, rest));
            }
        }
        lines.push(line);
        lines
    }
}
