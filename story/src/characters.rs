//! The characters that every machine can show.

/// Accents are dropped, and symbols that some machine lacks become their nearest kin.
pub fn plain(text: &str) -> String {
    let nearest = |character: char| match character {
        '`' => Some('\''),
        '[' | '{' => Some('('),
        ']' | '}' => Some(')'),
        '\\' | '|' => Some('/'),
        '^' | '_' | '~' => Some('-'),
        '\t' => Some(' '),
        '\n' | ' '..='z' => Some(character),
        _ => None,
    };
    deunicode::deunicode_with_tofu(text, "?").chars().filter_map(nearest).collect()
}
