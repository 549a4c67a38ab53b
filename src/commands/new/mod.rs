//! `rushlight new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf, is_separator};

use anyhow::{Context, Result, ensure};
use clap::Args;
use rushlight_story::drives_terminal;

use crate::report::{plain, usage};
use crate::{files, script, signals};

const STORY: &str = include_str!("starter.story");
const WALKTHROUGH: &str = include_str!("starter.walkthrough");
/// Windows keeps these names for devices, whatever their extension.
const DEVICES: [&str; 4] = ["aux", "con", "nul", "prn"];
/// And these, with a digit.
const PORTS: [&str; 2] = ["com", "lpt"];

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
    let stem = name.replace(|it: char| drives_terminal(it) || files::FORBIDDEN.contains(it), "");
    if is_device(&stem) {
        return Err(usage(format!("Windows allows no file called {stem}: choose another name")));
    }
    let path = |ending| PathBuf::from(format!("{folder}{}.{ending}", stem.trim()));
    let (story, walkthrough) = (path("story"), path("walkthrough"));
    let source = STORY.replacen("\"TITLE\"", &script::quoted(&title(name)), 1);
    signals::hold_during(|| create_all(&[(&story, &source), (&walkthrough, WALKTHROUGH)]))?;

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

fn is_device(stem: &str) -> bool {
    let name = stem.split('.').next().unwrap_or_default().trim().to_lowercase();
    let port = name.strip_suffix(|it: char| it.is_ascii_digit());
    DEVICES.contains(&name.as_str()) || port.is_some_and(|port| PORTS.contains(&port))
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
