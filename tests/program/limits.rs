//! What has no end, or is past a limit, is refused with a message.

use crate::support::*;
use crate::watch::STORY;

const MEGABYTE: usize = 1 << 20;

#[test]
fn a_turn_with_no_end_ends_a_script() {
    let circle = "instead of wait:\n  for each thing: now it is note\n".to_owned();
    let babble = "instead of wait:\n  for each thing:\n    now it is note\n    say \"La. \"\n";
    let double = |at: usize| format!("routine r{at}:\n  r{0}\n  r{0}\n  r{0}\n", at + 1);
    let calls = String::from_iter((0..24).map(double))
        + "flag rung\nroutine r24: now rung\ninstead of wait when not rung: r0\n";
    for rules in [circle, babble.to_owned(), calls] {
        let folder = Folder::with("my.story", format!("{STORY}{rules}"));
        folder.write("script", "look\nwait\njump\n");
        folder.refuse("play my.story --script script", 1, "after `wait`: the rules run on without");
    }
}

#[test]
fn so_does_an_opening_with_none() {
    let story = format!("{STORY}at start:\n  for each thing: now it is note\n");
    Folder::with("my.story", story).refuse("play my.story", 1, "at the start: the rules run on");
}

#[test]
fn a_script_and_a_piped_line_have_a_limit() {
    let folder = Folder::with("my.story", STORY);
    folder.write("under", "x".repeat(MEGABYTE));
    folder.write("past", "x".repeat(MEGABYTE + 1));
    folder.succeed("play my.story --script under");
    folder.refuse("play my.story --script past", 1, "limit of 1 MB");
    assert_eq!(folder.feed("play my.story", "under").status, Some(0));
    let refusal = folder.feed("play my.story", "past");
    assert!(refusal.status == Some(1) && refusal.errors.contains("line 1 is past the limit"));
}

#[cfg(unix)]
#[test]
fn a_pipe_or_a_device_is_not_waited_for() {
    let folder = Folder::with("my.story", "include \"pipe.story\"\n");
    let made = std::process::Command::new("mkfifo").arg(folder.path("pipe.story")).status();
    assert!(made.unwrap().success());
    for command in ["play", "check", "map", "inspect"] {
        folder.refuse(&format!("{command} pipe.story"), 1, "not a plain file");
    }
    assert!(folder.run("check my.story").errors.contains("pipe.story is not a file"));
    folder.refuse("play cloak --script /dev/zero", 1, "limit of 1 MB");
    assert!(folder.feed("play cloak", "/dev/zero").errors.contains("limit of 1 MB"));
}
