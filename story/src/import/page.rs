//! Lines of a story: indented, and broken where the language allows.

const WIDTH: usize = 100;
const INDENT: &str = "  ";

#[derive(Default)]
pub struct Page {
    text: String,
    pub depth: usize,
}

impl Page {
    pub fn section(&mut self, heading: &str) {
        self.gap();
        self.text += &format!("\n# {heading}\n");
    }

    pub fn gap(&mut self) {
        if !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn comment(&mut self, text: &str) {
        self.text += &format!("# {text}\n");
    }

    pub fn fits(&self, line: &str) -> bool {
        self.depth * INDENT.len() + line.len() <= WIDTH
    }

    pub fn line(&mut self, line: &str) {
        let indent = INDENT.repeat(self.depth);
        let mut row = indent.clone();
        for (position, piece) in pieces(line).into_iter().enumerate() {
            if position > 0 && row.len() + 1 + piece.len() > WIDTH {
                self.text += &(row + "\n");
                row = format!("{indent}{INDENT}{INDENT}");
            } else if position > 0 {
                row.push(' ');
            }
            row += piece;
        }
        self.text += &(row + "\n");
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// A line may break at a lone space in a text, and otherwise after a comma, `and` or `or`.
fn pieces(line: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut is_in_text) = (Vec::new(), 0, false);
    for (at, character) in line.char_indices() {
        let (before, after) = (&line[..at], &line[at + character.len_utf8()..]);
        is_in_text ^= character == '"' && !before.ends_with('\\');
        let may_break = match is_in_text {
            true => !before.ends_with([' ', '"']) && !after.starts_with([' ', '"']),
            false => [",", " and", " or"].iter().any(|ending| before.ends_with(ending)),
        };
        if character == ' ' && may_break {
            pieces.push(&line[start..at]);
            start = at + 1;
        }
    }
    pieces.push(&line[start..]);
    pieces
}

/// As it stands between quotes.
pub fn escaped(text: &str) -> String {
    text.replace('"', "\\\"").replace('\n', "[line]")
}

pub fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}
