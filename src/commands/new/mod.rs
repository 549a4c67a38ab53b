//! `rushlight new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::report::{plain, usage};
use crate::{files, script};

const STORY: &str = include_str!("starter.story");
const WALKTHROUGH: &str = include_str!("starter.walkthrough");
/// Some system or other allows none of these in a file's name.
const FORBIDDEN: &str = "\"*:<>?\\|";

const EXAMPLES: &str = "\
Examples:
  rushlight new tower                    tower.story and tower.walkthrough
  rushlight new \"games/The Bell Tower\"   In a folder, with a longer title";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// What to call the story and its files, which a folder may go before
    #[arg(required = true)]
    name: Vec<String>,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let given = arguments.name.join(" ");
    let (folder, name) = given.split_at(given.rfind(is_separator).map_or(0, |at| at + 1));
    let name = match name.trim().rsplit_once('.') {
        Some((stem, ending)) if ending.eq_ignore_ascii_case("story") => stem,
        _ => name,
    };
    if !name.contains(char::is_alphanumeric) {
        return Err(usage("a story's name needs a letter or a digit, as in `rushlight new tower`"));
    }
    let stem = name.replace(|it: char| it.is_control() || FORBIDDEN.contains(it), "");
    let path = |ending| PathBuf::from(format!("{folder}{}.{ending}", stem.trim()));
    let (story, walkthrough) = (path("story"), path("walkthrough"));
    let source = STORY.replacen("\"TITLE\"", &script::quoted(&title(name)), 1);
    create_all(&[(&story, &source), (&walkthrough, WALKTHROUGH)])?;

    let word = shell_word(&story);
    let (story, walkthrough) = (story.display(), walkthrough.display());
    Ok(writeln!(
        io::stdout(),
        "Made {}.\n\
         Open the story in a text editor, and try:\n\n  \
         rushlight play {word} --watch   # play it, and see each change as you save\n  \
         rushlight test {word}           # run its test and its walkthrough\n  \
         rushlight boot {word}           # run it on an emulated 16K TRS-80",
        plain(&format!("{story}, and {walkthrough}, which wins it")),
    )?)
}

/// `bell-tower` is Bell Tower. A name with capitals of its own keeps them.
fn title(name: &str) -> String {
    let name = rushlight_story::plain(&name.replace(|it: char| it == '_' || it.is_control(), " "));
    if name.contains(char::is_uppercase) {
        return name.trim().to_owned();
    }
    let words = name.split([' ', '-']).filter(|word| !word.is_empty());
    Vec::from_iter(words.map(|word| word[..1].to_uppercase() + &word[1..])).join(" ")
}

/// Makes every file or none, and replaces nothing.
fn create_all(files: &[(&Path, &str)]) -> Result<()> {
    let mut made = Vec::new();
    let outcome = files.iter().try_for_each(|&(path, text)| {
        let shown = path.display();
        ensure!(path.symlink_metadata().is_err(), "{shown} already exists: choose another name");
        // This claims the name, and fails if another program has just done so.
        File::create_new(path).with_context(|| format!("cannot make {shown}"))?;
        made.push(path);
        files::write(path, text.as_bytes())
    });
    if outcome.is_err() {
        made.into_iter().for_each(|path| drop(fs::remove_file(path)));
    }
    outcome
}

/// The path as it can be pasted into a command. Double quotes suit every shell, but in most they
/// do not hide every sign.
fn shell_word(path: &Path) -> String {
    let path = plain(&path.display().to_string());
    let path = if path.starts_with('-') { format!("./{path}") } else { path };
    if path.chars().all(|it| it.is_alphanumeric() || is_separator(it) || "._-".contains(it)) {
        path
    } else if path.contains(['$', '`', '!', '"']) {
        format!("'{}'", path.replace('\'', r"'\''"))
    } else {
        format!("\"{path}\"")
    }
}
