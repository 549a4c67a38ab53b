//! Chooses what a recorded test expects: enough to notice that the game has gone another way, and
//! not so much that every change of wording breaks it.

use super::playthrough::Turn;
use crate::wording::one_line;

/// With `expect` and its quotes, this fits in 80 columns.
const LONGEST: usize = 68;

/// For each turn: how the answer starts, the room if it is a new one, and how the game ended.
pub fn of(turns: &[Turn]) -> Vec<Vec<String>> {
    let mut last_room = None;
    let mut was_over = false;
    let choose = |turn: &Turn| {
        let lines = || turn.reply.iter().filter(|line| line.text.contains(char::is_alphanumeric));
        let answer = lines().find(|line| !line.is_in_panel);
        let room = lines().find(|line| line.is_in_panel);
        let is_elsewhere = room.is_some() && room != last_room.as_ref();
        let room_if_useful = room.filter(|_| is_elsewhere || answer.is_none());
        let ending = lines().next_back().filter(|_| turn.is_over && !was_over);
        last_room = room.cloned().or(last_room.take());
        was_over = turn.is_over;

        let mut chosen = vec![answer, room_if_useful, ending];
        let mut first_time = |line| chosen.extract_if(.., |it| *it == Some(line)).count() > 0;
        lines().filter(|line| first_time(line)).map(|line| beginning(&line.text)).collect()
    };
    turns.iter().map(choose).collect()
}

/// As many whole sentences as fit, or else as many words.
fn beginning(line: &str) -> String {
    let line = one_line(line);
    if line.len() <= LONGEST {
        return line;
    }
    let starts = || line[..=LONGEST].rmatch_indices(' ').map(|(end, _)| &line[..end]);
    let sentences = starts().find(|it| it.trim_end_matches('"').ends_with(['.', '!', '?']));
    sentences.or(starts().next()).unwrap_or(&line[..LONGEST]).to_owned()
}
