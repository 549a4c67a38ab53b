//! The engine's own text, for the cross-compiler.

macro_rules! sources {
    ($($file:literal),*) => {
        &[$(($file, include_str!($file))),*]
    };
}

/// Each module's file name and source.
pub const SOURCES: &[(&str, &str)] = sources![
    "console.rs",
    "device.rs",
    "dice.rs",
    "game.rs",
    "op.rs",
    "rules.rs",
    "save.rs",
    "story.rs",
    "terminal.rs",
    "text.rs",
    "two_word.rs",
    "words.rs",
    "world.rs"
];
