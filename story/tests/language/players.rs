//! Several characters, their deaths, and the maximum score.

use crate::plays;

const PAIR: &str = r#"
include characters, death
number hunger 0 to 9 starts at 1 for player
number thirst 0 to 9 for playable
state giddy
room yard "Yard"
  person bo "Bo"
    playable
room hall "Hall"
  person al "Al"
    playable, thirst 5
instead of sing:
  add 2 to hunger
  add 1 to thirst of player
  now player is giddy
  "La."
instead of listen: "[playing] [hunger] [thirst of player][if player is giddy] giddy[end]"
instead of jump: player_dies
"#;

#[test]
fn each_character_keeps_their_own_numbers_and_states_with_either_parser() {
    for parser in ["parser two words", "parser full sentences"] {
        plays(
            &format!("{parser}{PAIR}"),
            "sing => La.
             listen => Bo 3 1 giddy
             become al => You're Al. / Hall
             listen => Al 1 5
             save => Saved.
             next => ~You're Bo.
             listen => Bo 3 1 giddy
             restore => ~You're Al.
             listen => Al 1 5",
        );
    }
}

#[test]
fn spare_lives_go_first_and_then_each_character() {
    plays(
        &format!("{PAIR}at start: now spare_lives is 1"),
        "jump => You have died. / You're given another chance. / You're Bo. / Yard
         jump => You have died. / That is the end of Bo. / You're Al. / Hall
         next => There is nobody else to play.
         jump => ~You have lost.",
    );
}

#[test]
fn a_scored_measure_adds_what_things_have_of_it_to_the_maximum() {
    let source = r#"
measure worth
room hall "Hall"
  thing pea "pea"
    worth 3
  thing pod "pod"
    worth 40
after take: score worth of noun
after wait: score worth of pea
"#;
    plays(source, "score => ~0 of 46.");
}
