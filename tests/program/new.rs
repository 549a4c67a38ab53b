//! `rushlight new`

use crate::support::*;

#[test]
fn the_starter_runs_at_once() {
    let folder = Folder::default();
    assert!(folder.succeed("new tower").output.contains("rushlight play tower.story"));
    assert_eq!(folder.list(""), ["tower.story", "tower.walkthrough"]);
    let checked = folder.succeed("check tower.story");
    assert_eq!([checked.output, checked.errors], ["Tower: no mistakes, 1 test passed\n", ""]);
    let tested = folder.succeed("test").output;
    assert!(
        tested.contains("ok      walkthrough") && tested.contains("2 tests passed"),
        "{tested}"
    );
}

#[test]
fn any_name_gives_a_file_a_title_and_a_command_to_paste() {
    for (name, word, title) in [
        ("bell-tower.STORY", "bell-tower.story", "Bell Tower"),
        ("games/old_mill", "games/old_mill.story", "Old Mill"),
        ("St. Mary's Café", "\"St. Mary's Café.story\"", "St. Mary's Cafe"),
        ("The \"Ship\": [Part] #2", "\"The Ship [Part] #2.story\"", "The \"Ship\": (Part) #2"),
        ("It's $5!", r"'It'\''s $5!.story'", "It's $5!"),
        ("башня", "башня.story", "Bashnia"),
    ] {
        let folder = Folder::with("games/notes.txt", "");
        let said = folder.command("new").arg(name).output().unwrap().stdout;
        assert!(String::from_utf8(said).unwrap().contains(&format!("play {word} ")), "{name}");
        let played = folder.command("play").args(shlex::split(word).unwrap()).output().unwrap();
        assert_eq!(String::from_utf8(played.stdout).unwrap().lines().next(), Some(title));
    }
}

#[test]
fn nothing_is_overwritten_or_left_half_made() {
    for file in ["tower.story", "tower.walkthrough"] {
        let folder = Folder::with(file, "mine");
        folder.refuse("new tower", 1, &format!("{file} already exists"));
        assert_eq!(folder.read(file), b"mine");
    }
    Folder::default().refuse("new nowhere/tower", 1, "cannot make nowhere/tower.story");
    Folder::default().refuse("new .story", 2, "needs a letter");
}
