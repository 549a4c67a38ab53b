//! The engine's own text, for the cross-compiler.

macro_rules! sources {
    ($($file:literal),*) => {
        &[$(($file, include_str!($file))),*]
    };
}

/// Each module's file name and source.
pub const SOURCES: &[(&str, &str)] = sources![
    "command.rs",
    "console.rs",
    "device.rs",
    "dice.rs",
    "disk.rs",
    "game.rs",
    "grammar.rs",
    "hook.rs",
    "nouns.rs",
    "op.rs",
    "pager.rs",
    "rules.rs",
    "save.rs",
    "scope.rs",
    "slots.rs",
    "state.rs",
    "story.rs",
    "terminal.rs",
    "text.rs",
    "tokens.rs",
    "two_word.rs",
    "words.rs",
    "world.rs"
];
