//! Compares transcripts, and shows how they differ.

use std::io::{self, IsTerminal};

use crossterm::style::Stylize;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use crate::report::plain;

const CONTEXT_LINES: usize = 3;
/// After the first change, the rest of a long game often differs too.
const MOST_LINES: usize = 60;

/// Without case or spacing, which differ from one machine to another.
pub fn letters(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_uppercase()
}

/// Without what an editor might add or take away.
fn lines(transcript: &str) -> Vec<&str> {
    transcript.trim_end().lines().map(str::trim_end).collect()
}

pub fn is_same(one: &str, other: &str) -> bool {
    lines(one) == lines(other)
}

/// The opening, and then each command with its reply.
fn turns(transcript: &str) -> Vec<String> {
    let lines = lines(transcript);
    let turns = lines.chunk_by(|_, next| !next.starts_with('>'));
    turns.map(|turn| turn.join("\n") + "\n").collect()
}

/// A machine's transcript, with the host's own case and lines wherever a turn has the same letters.
pub fn as_on_host(on_machine: &str, on_host: &str) -> String {
    if letters(on_machine) == letters(on_host) {
        return on_host.into();
    }
    let mut expected = turns(on_host).into_iter();
    let matched =
        |turn: String| expected.next().filter(|it| letters(it) == letters(&turn)).unwrap_or(turn);
    turns(on_machine).into_iter().map(matched).collect()
}

/// A unified difference between two transcripts, each given after its name. Each part is headed
/// by the command that it starts under.
pub fn unified((old_name, old): (&str, &str), (new_name, new): (&str, &str)) -> String {
    let (old, new) = (lines(old), lines(new));
    let mut shown = vec![format!("--- {old_name}"), format!("+++ {new_name}")];
    for part in group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), CONTEXT_LINES) {
        shown.push(heading(&part, &old));
        for (tag, in_old, in_new) in part.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                shown.extend(old[in_old].iter().map(|line| format!(" {line}")));
            } else {
                shown.extend(old[in_old].iter().map(|line| format!("-{line}")));
                shown.extend(new[in_new].iter().map(|line| format!("+{line}")));
            }
        }
    }
    if shown.len() > MOST_LINES + 1 {
        let more = shown.split_off(MOST_LINES).len();
        shown.push(format!("and {more} more lines"));
    }
    Vec::from_iter(shown.iter().map(|line| coloured(plain(line)))).join("\n")
}

fn heading(part: &[DiffOp], old: &[&str]) -> String {
    let (first, last) = (part[0], part[part.len() - 1]);
    let range = |start: usize, end: usize| format!("{},{}", start + 1, end - start);
    let in_old = range(first.old_range().start, last.old_range().end);
    let in_new = range(first.new_range().start, last.new_range().end);
    let before = &old[..old.len().min(first.old_range().start + 1)];
    let command = before.iter().rfind(|line| line.starts_with('>')).unwrap_or(&"");
    format!("@@ -{in_old} +{in_new} @@ {command}").trim_end().into()
}

fn coloured(line: String) -> String {
    let is_wanted = std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    match line.chars().next().filter(|_| is_wanted && io::stdout().is_terminal()) {
        Some('-') => line.red().to_string(),
        Some('+') => line.green().to_string(),
        Some('@') => line.cyan().to_string(),
        _ => line,
    }
}
