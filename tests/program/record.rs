//! `play --record`

use crate::support::*;
use crate::watch::{Player, STORY};

fn text(folder: &Folder) -> String {
    String::from_utf8(folder.read("my.story")).unwrap()
}

#[track_caller]
fn assert_tests_pass(folder: &Folder, count: usize) {
    let path = folder.path("my.story");
    let model = rushlight_story::read(&path, &folder.read("my.story"), Default::default());
    let outcomes = model.unwrap().tests.unwrap().run().unwrap().outcomes;
    assert_eq!(Vec::from_iter(outcomes.into_iter().map(|it| it.failure)), vec![None; count]);
}

#[test]
fn a_session_becomes_a_test() {
    let folder = Folder::with("my.story", STORY);
    let script = "x [note] # \"it\",\nread note\n\nnorth\njump\nquit\n";
    folder.transcript("play --seed 7 --record=my_\"[first]\"", "my.story", script);
    let expected = r##"
test "my-\"(first)\"", seed 7
  > x note # "it",
  expect "I don't know the word \"#\"."
  > read note
  expect "It says \"Go north\" (rule #1)."
  >
  expect "Pardon?"
  > north
  expect "Yard"
  > jump
  expect "You fly."
  expect "You have won."
"##;
    assert_eq!(text(&folder), format!("{STORY}{expected}"));
    assert_tests_pass(&folder, 1);
}

#[test]
fn chance_is_repeated_and_names_are_kept_apart() {
    let folder = Folder::with("my.story", STORY);
    for runner in ["play --record", "play --dice 3 --record", "play --record RECORDED"] {
        folder.transcript(runner, "my.story", &"sing\n".repeat(20));
    }
    for heading in ["\"recorded\", seed ", "\"recorded 2\", dice 3\n", "\"RECORDED 3\", seed "] {
        assert!(text(&folder).contains(heading), "{}", text(&folder));
    }
    assert_tests_pass(&folder, 3);
}

#[test]
fn the_bundled_stories_can_be_recorded() {
    for game in ["dawn", "lowtide"] {
        let path = |ending| format!("{}/games/{game}.{ending}", env!("CARGO_MANIFEST_DIR"));
        let folder = Folder::with("my.story", std::fs::read(path("story")).unwrap());
        let walkthrough = std::fs::read_to_string(path("walkthrough")).unwrap();
        folder.transcript("play --seed 5 --record", "my.story", &walkthrough);
        assert!(text(&folder).matches("\n  expect ").count() >= walkthrough.lines().count());
        assert_tests_pass(&folder, text(&folder).matches("\ntest ").count());
    }
}

#[test]
fn the_story_stays_as_it_was_saved() {
    let variants: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}\x1a").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("{text}\x1a").into(),
        |text| format!("\t{}\n", text.trim().replace('\n', "\n\t")).replace("\t\n", "\n").into(),
    ];
    let whole = format!("{STORY}\ntest \"recorded\", dice 0\n  > north\n  expect \"Yard\"\n");
    let endings =
        [STORY.trim_end().into(), format!("{STORY}\n")].map(|it| (it.into(), whole.clone().into()));
    for (before, after) in
        variants.map(|save| (save(STORY), save(&whole))).into_iter().chain(endings)
    {
        let folder = Folder::with("my.story", before);
        folder.transcript("play --dice 0 --record", "my.story", "north");
        assert_eq!(folder.read("my.story"), after);
        assert_tests_pass(&folder, 1);
    }
}

#[test]
fn restore_knows_only_the_saves_of_the_recording() {
    let folder = Folder::with("my.story", STORY);
    folder.transcript(HOST, "my.story", "north\nsave");
    let played = folder.transcript("play --record", "my.story", "restore\nsave\nnorth\nrestore");
    assert!(!turns(&played)[1].contains("Yard") && turns(&played)[4].contains("Hall"), "{played}");
    assert_tests_pass(&folder, 1);
}

#[test]
fn edits_made_meanwhile_survive() {
    let folder = Folder::with("my.story", STORY);
    let mut player = Player::start(&folder, "play my.story --record");
    player.types("read note\nnorth", "Yard");
    let edited = STORY.replace("It says", "It reads");
    folder.write("my.story", &edited);
    assert!(player.leaves().contains("left out 1 `expect` line"));
    assert!(text(&folder).starts_with(&edited) && text(&folder).contains("expect \"Yard\""));
    assert_tests_pass(&folder, 1);
}

#[test]
fn a_test_that_cannot_be_added_is_printed() {
    let folder = Folder::with("my.story", STORY);
    let mut player = Player::start(&folder, "play my.story --record");
    player.types("north", "Yard");
    std::fs::remove_file(folder.path("my.story")).unwrap();
    let said = player.leaves();
    assert!(
        said.contains("  > north\n  expect \"Yard\"") && said.contains("cannot read"),
        "{said}"
    );
}

#[cfg(unix)]
#[test]
fn a_signal_loses_nothing() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let folder = Folder::with("my.story", STORY);
        let mut player = Player::start(&folder, "play my.story --record");
        player.types("north", "Yard");
        // SAFETY: it only sends a signal, to a child that has not been waited for.
        unsafe { libc::kill(player.child.id() as i32, signal) };
        player.waits_for("added the test");
        assert_tests_pass(&folder, 1);
    }
}

#[test]
fn what_cannot_be_recorded_is_refused_before_play() {
    let folder = Folder::with("my.story", STORY);
    folder.write("game.dat", crate::fixtures::LOWTIDE);
    folder.refuse("play cloak --record", 2, "bundled");
    folder.refuse("play game.dat --record", 2, ".story file");
    folder.refuse("play my.story --record --seed 3000000000", 2, "at most");
    folder.refuse("play --record", 2, "name the story");
    assert!(folder.succeed("play --record my.story").errors.contains("nothing was played"));
    assert_eq!(text(&folder), STORY);
}
