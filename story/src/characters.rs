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

/// Whether `plain` keeps the character, or its sense: a Latin letter or a printer's mark.
pub fn can_show(character: char) -> bool {
    match character {
        '`' | '\\' | '^' | '_' => false,
        ' '..='z' | '\t' | '\n' => true,
        '\u{a0}' | '¡' | '¿' | '«' | '»' | '©' | '\u{ad}' | '\u{202f}' => true,
        '\u{c0}'..='\u{24f}' | '\u{300}'..='\u{36f}' | '\u{1e00}'..='\u{1eff}' => true,
        '\u{2000}'..='\u{201f}' | '…' | '\u{2212}' => true,
        _ => false,
    }
}

/// Whether a terminal would obey the character and not show it: a control, or one that turns the
/// direction of what follows.
pub fn drives_terminal(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
