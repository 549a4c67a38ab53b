//! `rushlight check`

use crate::support::{Folder, large};

const STORY: &str = "room hall \"Hall\"\n  thing hat \"hat\"\n    \"Felt.\"\n";

#[test]
fn tests_are_run_and_warnings_do_not_fail() {
    let source = format!("{STORY}test \"hat\"\n  > take hat\n  expect player has hat");
    let outcome = Folder::with("my.story", source).succeed("check my.story");
    assert_eq!(outcome.output, "my: no mistakes, 1 test passed, but see the warnings\n");
    assert!(outcome.errors.contains("no test prints this text\n --> my.story:3:6"));
}

#[test]
fn a_failed_test_is_shown_with_its_line() {
    let source = format!("{STORY}test \"hat\"\n  expect player has hat");
    let outcome = Folder::with("my.story", source).run("check my.story");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.errors.contains("5 |   expect player has hat"), "{}", outcome.errors);
    assert!(outcome.errors.ends_with("1 of 1 test failed\n"), "{}", outcome.errors);
}

#[test]
fn a_story_must_fit_the_machine_that_is_named() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise = String::from_iter((0..12_000).map(|_| random.alphanumeric()));
    let folder = Folder::with("my.story", format!("{STORY}  \"{noise}\""));
    assert!(folder.succeed("check my.story").output.contains("Model I with a disk"));
    assert!(!folder.succeed("check my.story --ram 32").output.contains("disk"));

    folder.write("ring.story", large::with_too_many_rules());
    let outcome = folder.run("check ring.story");
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.errors.contains("too big for a 16K") && outcome.errors.contains("a text of"));
}

#[test]
fn many_untested_texts_make_one_warning() {
    let things =
        String::from_iter((0..6).map(|it| format!("  thing t{it} \"toy{it}\"\n    \"Text.\"\n")));
    let story = format!("room hall \"Hall\"\n{things}test \"wait\"\n  > wait\n");
    let errors = Folder::with("my.story", story).succeed("check my.story").errors;
    assert!(
        errors.contains("`rushlight test` lists them") && errors.trim().lines().count() == 1,
        "{errors}"
    );
}
