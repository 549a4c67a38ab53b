//! A story's own `test` blocks.

use rushlight_story::{Dice, Packing, Report, pack};

use crate::{begin, numbered, story};

const LAIR: &str = r#"room hall "Hall"
  "Bare."
  down to lair
room lair "Lair"
  "Foul."
  person thief "thief"
    mood is one of prowling, asleep
    after give wine to thief:
      now thief is asleep
      "He drinks[if 50%] deeply[end]."
thing wine "wine"
  in hall
"#;

fn run(tests: &str) -> Report {
    story(&[LAIR, tests].concat()).tests.unwrap().run().unwrap()
}

#[test]
fn tests_arrange_play_and_expect() {
    let report = run(r#"
test "wine stops the thief", dice 0
  start in lair with wine
  expect "Foul."
  > give wine to thief
  expect thief is asleep
  expect "drinks
    deeply"
test "each begins afresh", dice 99
  expect thief is prowling and wine is here
  move thief to hall
  > take wine then give it to thief
  expect not "deeply""#);
    let failures = Vec::from_iter(report.outcomes.iter().map(|it| it.failure.as_deref()));
    assert_eq!(failures, [None, None]);
    assert!(report.outcomes[0].transcript.ends_with("> give wine to thief\nHe drinks deeply.\n"));
    assert_eq!(report.unprinted, [""; 0]);
}

#[test]
fn a_failure_shows_its_line_and_the_reply() {
    let report = run(r#"test "state"
  expect thief is asleep
test "stale text"
  > down
  expect "Bare."
test "unwanted text"
  > down
  expect not "Foul""#);
    let failures = Vec::from_iter(report.outcomes.into_iter().map(|it| it.failure.unwrap()));
    assert!(failures[0].contains("test \"state\" fails") && failures[0].contains("my.story:14:3"));
    assert!(failures[1].contains("expect \"Bare.\"") && failures[1].contains("was: Lair Foul."));
    assert!(failures[2].contains("the reply has this"));
}

#[test]
fn text_that_no_test_prints_is_told_of() {
    let report =
        run("test \"t\", dice 99\n  move thief to hall\n  > take wine. give wine to thief");
    let places = ["my.story:5:4", "my.story:10:25"];
    assert_eq!(report.unprinted.len(), places.len());
    for (warning, place) in report.unprinted.iter().zip(places) {
        assert!(warning.contains("no test prints") && warning.contains(place), "{warning}");
    }
}

#[test]
fn a_seeded_test_rolls_as_the_game_does() {
    // Only the test reads the flag, so the game itself has no use for the first roll.
    let rules = "flag lucky\nevery turn, 50%: now lucky\nevery turn, 50%: \"Drip.\"\n";
    let tests = format!("test \"t\", seed 7\n{}  expect lucky", "  > z\n".repeat(30));
    let transcript = run(&[rules, &tests].concat()).outcomes.remove(0).transcript;
    let played = begin(&[LAIR, rules].concat(), Dice::Seeded(7)).types(&["z"; 30].join(";"));
    assert!(transcript.replace("> z\n", "").trim_end().ends_with(&played));
}

#[test]
fn tests_add_nothing_to_the_game() {
    let packing = Packing::for_host(Dice::Timed);
    let bytes = |source: &str| pack(&story(source), packing).unwrap().bytes;
    let tests = "test \"t\"\n  score 5\n  try swim\n  \"Hello.\"\n  expect wine is visible";
    assert_eq!(bytes(LAIR), bytes(&[LAIR, tests].concat()));
}

#[test]
fn hundreds_of_expectations_are_each_their_own() {
    let steps = numbered(300, "  expect count is #\n  add 1 to count\n");
    let report = run(&format!("number count 0 to 999\ntest \"t\"\n{steps}  expect count is 7"));
    let failure = report.outcomes[0].failure.as_ref().unwrap();
    assert!(failure.contains("my.story:615:3"), "{failure}");
}
