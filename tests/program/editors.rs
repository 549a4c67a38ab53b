//! Colouring and completions.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::*;

const GRAMMAR: &str = include_str!("../../editors/vscode/story.tmLanguage.json");
const LANGUAGE: &str = include_str!("../../docs/language.md");
const CLASSIC: &str = include_str!("../../docs/classic.md");
const LIBRARY: &str = include_str!("../../docs/library.md");

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_alphabetic() && !"_'".contains(it));
    words.filter(|word| word.len() > 1 && !word.contains(char::is_uppercase))
}

/// The words in the grammar's patterns.
fn coloured(rule: &Value) -> BTreeSet<String> {
    match rule {
        Value::Object(fields) => match fields.get("match").and_then(Value::as_str) {
            Some(pattern) => {
                let pieces = pattern.split('\\').map(|piece| piece.get(1..).unwrap_or_default());
                pieces.flat_map(words).map(String::from).collect()
            }
            None => fields.values().flat_map(coloured).collect(),
        },
        Value::Array(rules) => rules.iter().flat_map(coloured).collect(),
        _ => BTreeSet::new(),
    }
}

/// The words between backticks, but for those in quotes, which are text.
fn code(markdown: &str) -> impl Iterator<Item = &str> {
    let spans = markdown.split('`').skip(1).step_by(2);
    spans.flat_map(|span| span.split('"').step_by(2)).flat_map(words)
}

#[test]
fn the_grammar_has_the_words_of_the_reference_and_no_others() {
    let coloured = coloured(&serde_json::from_str(GRAMMAR).unwrap());
    let forms =
        LANGUAGE.lines().filter_map(|row| row.strip_prefix("| `").and(row.split(" | ").next()));
    let starts = LANGUAGE.split("```story").skip(1).flat_map(|block| {
        let lines = block.split("```").next().unwrap().lines();
        lines.filter(|line| !line.starts_with([' ', '#']) && !line.contains(" is one of "))
    });
    let reference = forms.flat_map(code).chain(starts.filter_map(|line| words(line).next()));
    let missing = BTreeSet::from_iter(reference.filter(|word| !coloured.contains(*word)));
    assert!(missing.is_empty(), "editors/vscode/story.tmLanguage.json lacks {missing:?}");

    let documented = BTreeSet::from_iter([LANGUAGE, CLASSIC, LIBRARY].into_iter().flat_map(code));
    let stale = Vec::from_iter(coloured.iter().filter(|it| !documented.contains(it.as_str())));
    assert!(stale.is_empty(), "the language has no {stale:?}");
}

#[test]
fn the_extension_names_files_that_it_has() {
    let read = |name: &Value| -> Value {
        let path =
            format!("{}/editors/vscode/{}", env!("CARGO_MANIFEST_DIR"), name.as_str().unwrap());
        serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
    };
    let parts = &read(&"package.json".into())["contributes"];
    let (language, grammar) = (&parts["languages"][0], &parts["grammars"][0]);
    assert_eq!(read(&language["configuration"])["comments"]["lineComment"], "#");
    assert_eq!(read(&grammar["path"])["scopeName"], grammar["scopeName"]);
    assert_eq!(language["id"], grammar["language"]);
}

#[test]
fn each_shell_is_told_of_commands_and_options() {
    let folder = Folder::default();
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = folder.succeed(&format!("completions {shell}")).output;
        assert!(script.contains("inspect") && script.contains("watch"), "{shell}");
    }
    let zsh = folder.succeed("completions zsh").output;
    assert!(zsh.contains(":FILE:_files") && zsh.contains("apple2e"));
    folder.refuse("completions dos", 2, "bash");
}
