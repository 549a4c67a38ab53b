//! `play --watch`

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use crate::support::*;

/// Only so that a fault is a failure, and not a hang.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub const STORY: &str = r#"room hall "Hall"
  north to yard and back
  thing note "note"
    "It says \"Go north\" (rule #1)."
room yard "Yard"
instead of sing: "[one of]Do[or]Re[or]Mi[or]Fa[end] [one of]do[or]re[or]mi[or]fa[end]."
instead of jump: win "You fly."
"#;

/// The program on pipes, with its output and its errors as one.
pub struct Player {
    pub child: Child,
    lines: Receiver<String>,
}

impl Player {
    pub fn start(folder: &Folder, arguments: &str) -> Player {
        let (reader, writer) = io::pipe().unwrap();
        let mut command = folder.command(arguments);
        #[cfg(unix)]
        heed_signals(&mut command);
        command.stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().try_for_each(|it| sender.send(it.unwrap()))
        });
        Player { child: command.spawn().unwrap(), lines }
    }

    /// Gives all that is printed, up to the line with these words.
    #[track_caller]
    pub fn waits_for(&mut self, words: &str) -> String {
        let mut said = String::new();
        while !said.contains(words) {
            let line = self.lines.recv_timeout(PATIENCE);
            said += &(line.unwrap_or_else(|_| panic!("{words} is not in: {said}")) + "\n");
        }
        said
    }

    #[track_caller]
    pub fn types(&mut self, lines: &str, answer: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{lines}").unwrap();
        self.waits_for(answer)
    }

    pub fn leaves(&mut self) -> String {
        drop(self.child.stdin.take());
        self.lines.iter().map(|line| line + "\n").collect()
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// As careful editors do it.
fn save(folder: &Folder, name: &str, text: &str) {
    folder.write("draft", text);
    fs::rename(folder.path("draft"), folder.path(name)).unwrap();
}

#[test]
fn a_saved_story_is_played_again_to_the_same_point() {
    let folder = Folder::with("my.story", STORY);
    let mut player = Player::start(&folder, "play my.story --watch --record");
    player.types("sing\nsing\nsing\nsing\nread note\nnorth", "Exits: south");
    let edited = STORY.replace("It says", "It reads").replace("\"Yard\"", "\"Garden\"");
    save(&folder, "my.story", &edited);
    let said = player.waits_for("Garden");
    let news = "replayed 6 commands; the reply to command 5 (read note) has changed\n> north\n";
    assert!(said.contains(news), "{said}");

    folder.write("my.story", edited.replace("to yard", "to yrad"));
    assert!(player.waits_for("last good version").contains("did you mean `yard`?"));
    player.types("look", "Garden");
    save(&folder, "my.story", &edited);
    player.waits_for("replayed 7 commands\n");
    player.leaves();
    let story = String::from_utf8(folder.read("my.story")).unwrap();
    assert!(story.contains("expect \"It reads") && story.contains("expect \"Garden\""), "{story}");
}

#[test]
fn included_files_are_watched_even_before_they_exist() {
    let folder = Folder::with("my.story", STORY);
    let mut player = Player::start(&folder, "play my.story --watch");
    player.types("wait", "Time passes");
    save(&folder, "my.story", &format!("{STORY}include \"more.story\""));
    player.waits_for("cannot read more.story");
    for reply in ["Ages pass.", "Eons pass."] {
        folder.write("more.story", format!("reply time_passes \"{reply}\""));
        player.waits_for(&format!("> wait\n{reply}"));
    }
}

#[test]
fn a_replay_touches_no_save_file() {
    let folder = Folder::with("my.story", STORY);
    folder.transcript("play --save my.sav", "my.story", "north\nsave");
    let mut player = Player::start(&folder, "play my.story --watch --save my.sav");
    player.types("restore\nsouth\nsave\nnorth\nrestore\nwait", "Time passes");
    fs::remove_file(folder.path("my.sav")).unwrap();
    save(&folder, "my.story", &format!("{STORY}# A remark"));
    player.waits_for("replayed 6 commands\n");
    player.types("north\nrestore", "Hall");
    assert!(!folder.path("my.sav").exists());
}

#[test]
fn the_bytes_left_are_those_that_size_gives() {
    let folder = Folder::with("my.story", STORY);
    let mut player = Player::start(&folder, "play my.story --watch --machine apple2 --ram 32");
    let size = folder.succeed("size my.story --json --machine apple2 --ram 32").output;
    let size: serde_json::Value = serde_json::from_str(&size).unwrap();
    player.waits_for(&format!(" {} bytes left on a 32K Apple", size["free"]));
    folder.refuse("play my.story --machine apple2", 2, "is for --watch");
    folder.refuse("play cloak --watch", 2, "bundled");
}
