//! `rushlight test`

use crate::support::{Folder, HOST};

const STORY: &str = r#"flag rung
room hall "Hall"
  "Bare."
  down to lair
room lair "Lair"
  "Foul."
  thing bell "bell"
    "Brass."
    instead of pull bell when not rung:
      now rung
      "Dong."
    instead of push bell: now not rung
  thing ore "gold ore"
    after take ore: win
"#;
const TESTS: &str = r#"
test "The bell rings: once?"
  start in lair
  expect "Foul."
  expect not rung
  > pull bell
  expect rung
  expect "Dong."
"#;

fn folder() -> Folder {
    let folder = Folder::with("my.story", [STORY, TESTS].concat());
    folder.write("my.walkthrough", "down\r\ntake ore\r\n");
    folder
}

#[track_caller]
fn failing(folder: &Folder, arguments: &str) -> String {
    let outcome = folder.run(arguments);
    assert_eq!(outcome.status, Some(1), "{}{}", outcome.output, outcome.errors);
    outcome.output
}

#[test]
fn what_no_test_reaches_is_listed() {
    let expected = "\
ok      The bell rings: once?
ok      walkthrough

No test reaches:
  my.story:8: text \"Brass.\"
  my.story:12: rule instead of push bell

The tests reach 3 of 4 texts (75%) and 2 of 3 rules (66%)
my: 2 tests passed
";
    let folder = folder();
    assert_eq!(folder.succeed("test").output, expected);
    assert_eq!(folder.list(""), ["my.story", "my.walkthrough"]);
}

#[test]
fn a_name_chooses_tests_and_the_game_may_be_left_out() {
    let folder = folder();
    for arguments in ["test my.story WALK", "test walk"] {
        assert_eq!(folder.succeed(arguments).output, "ok      walkthrough\nmy: 1 test passed\n");
    }
    folder.refuse("test my.story gong", 1, "no test of my.story has \"gong\"");
    folder.write("other.story", STORY);
    folder.refuse("test", 2, "this folder has 2 stories");
    folder.refuse("test other.story", 1, "put the commands that win it in other.walkthrough");
    Folder::default().refuse("test", 2, "no story in this folder");
}

#[test]
fn transcripts_are_stored_compared_and_refreshed() {
    let folder = folder();
    folder.succeed("test --refresh");
    let names = ["test-the-bell-rings-once.txt", "walkthrough.txt"];
    assert_eq!(folder.list("my.transcripts"), names);
    let path = "my.transcripts/walkthrough.txt";
    let played = folder.transcript(HOST, "my.story", "down\ntake ore");
    assert_eq!(folder.read(path), played.as_bytes());

    let as_edited = format!("\u{feff}{}\r\n", played.replace('\n', " \r\n"));
    folder.write(path, &as_edited);
    folder.succeed("test --refresh");
    assert_eq!(folder.read(path), as_edited.as_bytes());

    folder.write("my.story", [STORY, TESTS].concat().replace("Foul", "foul"));
    let output = failing(&folder, "test walkthrough");
    assert!(output.contains("\n Lair\n-Foul.\n+foul.\n") && !output.contains('\x1b'), "{output}");
    assert!(folder.succeed("test --refresh").output.contains("walkthrough (refreshed)"));
    folder.succeed("test");
}

#[test]
fn no_transcript_is_lost() {
    let folder = folder();
    folder.succeed("test --refresh");
    let stored = folder.read("my.transcripts/walkthrough.txt");
    folder.write("my.walkthrough", "up\ntake ore");
    let output = failing(&folder, "test --refresh");
    assert!(output.contains("does not end in \"You have won\"") && output.contains("+> up"));
    assert_eq!(folder.read("my.transcripts/walkthrough.txt"), stored);

    let names = ["../A", "a", "walkthrough", "", &"long ".repeat(99)];
    let tests = names.map(|name| format!("test \"{name}\"\n  > look\n"));
    folder.write("my.story", STORY.to_owned() + &tests.concat());
    folder.write("my.walkthrough", "down\ntake ore");
    assert!(folder.succeed("test --refresh").errors.contains("rings-once.txt is no test's"));
    assert_eq!(folder.list("my.transcripts").len(), names.len() + 2);
}

#[test]
fn the_walkthrough_has_its_dice_and_a_story_its_own_words_for_a_win() {
    let story = STORY.replace("take ore:", "take ore, 50%:") + "reply you_have_won \"Bravo.\"";
    let folder = folder();
    folder.write("my.story", story);
    folder.succeed("test");
    failing(&folder, "test --dice 50");
}

#[test]
fn other_games_have_walkthroughs_too() {
    let folder = Folder::with("tide.dat", include_bytes!("../dat/lowtide.dat"));
    folder.write("tide.walkthrough", include_bytes!("../dat/lowtide.walkthrough"));
    assert_eq!(
        folder.succeed("test tide.dat").output,
        "ok      walkthrough\ntide: 1 test passed\n"
    );
    assert!(folder.succeed("test cloak").output.starts_with("ok      walkthrough\n"));
    folder.refuse("test cloak --refresh", 2, "a bundled one has no transcripts");
}

#[test]
fn a_story_that_never_ends_a_turn_fails() {
    let circle = "instead of jump:\n  for each thing: now it is bell\n".to_owned();
    let fan = |at: usize| format!("condition c{at}: c{0} and c{0} and c{0} and c{0}\n", at + 1);
    let fans = String::from_iter((0..20).map(fan)) + "condition c20: not rung\n";
    for rules in [circle, fans + "instead of jump when c0: now rung\n"] {
        let folder = Folder::with("my.story", format!("{STORY}{rules}test \"t\"\n  > jump"));
        assert!(failing(&folder, "test").contains("after `jump`: the rules run on without end"));
        assert!(folder.run("check my.story").errors.contains("without end"));
    }
}

#[test]
fn the_emulated_cpu_arranges_and_answers() {
    let question = "thing slag \"tin ore\"\n  in lair\ntest \"asks\"\n  start in lair\n  \
        > take ore\n  expect slag is not carried\n  > tin\n  expect slag is carried\n";
    let folder = Folder::with("my.story", [STORY, TESTS, question].concat());
    assert!(folder.succeed("test --machine trs80").output.contains("2 tests passed, here and on"));

    // Only an Apple II+ could fail this, since it has no small letters.
    let shouts = "parser two words\ntest \"case\"\n  start in lair\n  expect not \"FOUL\"\n";
    folder.write("my.story", [STORY, TESTS, shouts].concat());
    let output = failing(&folder, "test --machine apple2");
    assert!(output.starts_with("ok      The bell"), "{output}");
    assert!(output.contains("the reply was: ") && output.contains("LAIR FOUL."), "{output}");
    assert!(output.contains("it passes on this computer"), "{output}");
}
