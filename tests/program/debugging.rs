//! `rushlight play --debug`

use crate::support::{Folder, HOST, TRS80, assert_same, random_script};

const DEBUG: &str = "play --debug";
const STORY: &str = r#"flag cheat_mode
number coins -5 to 50 starts at 3
weather is one of fair, foul
room hall "Hall"
  down to lair
room lair "Dank Lair"
  thing bell "brass bell"
    instead of pull bell when coins > 1 and (cheat_mode or weather is foul), once: "Dong."
  thing lamp "lamp"
    switchable
    timer fuel 9 turns, runs when lamp is on
      at 0: "Dark."
instead of jump:
  for each thing: now it is bell
"#;

/// Each line of the session is a command after `> `, or else what it prints.
#[track_caller]
fn assert_session(folder: &Folder, game: &str, session: &str) {
    let commands = Vec::from_iter(session.lines().filter_map(|line| line.strip_prefix("> ")));
    let transcript = folder.transcript(DEBUG, game, &commands.join("\n"));
    assert_eq!(&transcript[transcript.find("> ").unwrap()..], session);
}

#[test]
fn state_is_shown_and_set_by_the_storys_names() {
    let session = "\
> /go dank
Now player is in lair.
Dank Lair
You can see a brass bell and a lamp.
> /get lamp
Now lamp is carried.
> /set lamp on
Now lamp is on.
> /set coins -2
Now coins is -2.
> /set weather fowl
`weather` cannot be `fowl`. It can be: fair, foul. Did you mean `foul`?
> /set cheat_mod yes
No flag, number, variable, room or thing is called `cheat_mod`. Did you mean `cheat_mode`?
> /set player nowhere
The player must be in a room.
> /do add 99 to coins
Done.
> /if coins > 49 and player has lamp
Yes.
> /if player has bel
Error: `bel` is not the name of a thing or room; did you mean `bell`?
> /show
cheat_mode is no
coins is 50
weather is fair
fuel is 9
> /things
bell  brass bell (in lair)
lamp  lamp (carried)
> jump
Stopped: the rules run on without end.
> /show lamp
lamp is carried
lamp is on
";
    assert_session(&Folder::with("my.story", STORY), "my.story", session);
}

#[test]
fn a_trace_tells_which_condition_failed() {
    // The story never sets the flag, so the game itself never tests it.
    let script = "d\n/trace\npull bell\n/set cheat_mode yes\npull it\ng\nxyzzy\nturn on lamp";
    let transcript = Folder::with("my.story", STORY).transcript(DEBUG, "my.story", script);
    let mut rest = transcript.as_str();
    for expected in [
        "[parsed: action pull, noun bell]",
        "[skips `instead of pull bell` (my.story:8): `(cheat_mode or weather is foul)` is false]",
        "[runs `action \"pull THING\"` (library/verbs.story:",
        "[runs `instead of pull bell` (my.story:8)]\nDong.\n",
        "(my.story:8): it has run once]",
        "[parser: unknown_word]",
        "[runs `timer fuel 9 turns` (my.story:11)]",
        "[now fuel is 8 (was 9)]",
    ] {
        rest = rest.split_once(expected).unwrap_or_else(|| panic!("{expected}\n{transcript}")).1;
    }
}

#[test]
fn a_dat_game_has_rooms_things_and_a_trace() {
    let folder = Folder::with("tide.dat", include_bytes!("../dat/lowtide.dat"));
    let things = folder.transcript(DEBUG, "tide.dat", "/things");
    let hidden = things.lines().find(|line| line.ends_with("(nowhere)")).unwrap();
    let (name, title) = hidden.trim_end_matches(" (nowhere)").split_once("  ").unwrap();
    let rooms = folder.transcript(DEBUG, "tide.dat", "/rooms");
    let room = rooms.lines().rev().nth(2).unwrap().split(' ').next().unwrap();
    let script =
        format!("/go {room}\n/get {name}\ni\nsave game\n/if {name} is carried\n/trace\nget xyzzy");
    let transcript = folder.transcript(DEBUG, "tide.dat", &script);
    assert!(transcript.contains(&format!("Now player is in {room}.\nI'm ")), "{transcript}");
    assert!(transcript.split("> i\n").nth(1).unwrap().contains(title.trim()), "{transcript}");
    assert!(
        transcript.contains("\nYes.\n") && transcript.contains("noun unknown]"),
        "{transcript}"
    );
    let restored = folder.transcript(HOST, "tide.dat", "restore\ni");
    assert!(restored.split("> i\n").nth(1).unwrap().contains(title.trim()), "{restored}");
}

#[test]
fn a_dat_games_lines_are_traced_as_import_writes_them() {
    let folder = Folder::with("hall.dat", crate::fixtures::Hall::default().dat());
    folder.succeed("import hall.dat");
    let line = "if noun is \"coin\" and player is in yard";
    let story = String::from_utf8(folder.read("hall.story")).unwrap();
    let number = story.lines().position(|it| it.contains(line)).unwrap() + 1;
    let transcript = folder.transcript(DEBUG, "hall.dat", "/trace\nget coin\nn\nget coin\nget it");
    let name = format!("`{line}` (imported.story:{number})");
    let traced = Vec::from_iter(transcript.lines().map(str::trim).filter(|it| it.contains(line)));
    let skips = format!("[skips {name}: `player is in yard` is false]");
    assert_eq!(traced, [skips, format!("[runs {name}]")], "{transcript}");
}

#[test]
fn the_debugger_plays_the_same_game() {
    let dat = include_bytes!("../dat/lowtide.dat");
    let folder = Folder::with("tide.dat", dat);
    for (game, script) in [
        ("dawn", include_str!("../../games/dawn.walkthrough")),
        ("lowtide", include_str!("../../games/lowtide.walkthrough")),
        ("tide.dat", &random_script(dat, 1, 300)),
    ] {
        let play = |runner| folder.transcript(runner, &format!("{game} --seed 3"), script);
        assert_eq!(play(DEBUG), play(HOST), "{game}");
    }
}

#[test]
fn its_saves_restore_without_it_and_none_of_it_is_exported() {
    let folder = Folder::with("my.story", STORY);
    folder.transcript(DEBUG, "my.story", "/go lair\n/do move bell to player\nsave");
    let restored = folder.transcript(HOST, "my.story", "restore\ni");
    assert!(restored.contains("Restored.\nDank Lair") && restored.ends_with("a brass bell.\n"));

    let play = |runner| folder.transcript(runner, "my.story", "/go lair\n/trace\nlook");
    assert!(!play(HOST).contains("Lair"));
    assert_same(&play(HOST), &play(TRS80), "without --debug");
    let size = folder.succeed("size my.story --json --largest=9999").output;
    assert!(size.contains("Dank Lair") && !size.contains('^'), "{size}");
    // What the debugger keeps alive, the game drops: this rule needs a flag that is never set.
    assert!(!size.contains("Dong"), "{size}");
}
