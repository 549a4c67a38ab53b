//! The terminal is left as it was found, however the program ends.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::ptr::null_mut;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use rustix::termios::{LocalModes, tcgetattr};

use crate::fixtures::Hall;
use crate::support::*;
use crate::watch::{PATIENCE, STORY};

/// The program on a terminal of its own.
struct Terminal {
    child: Child,
    /// The player's end, and the program's.
    outer: File,
    inner: File,
    shown: Receiver<u8>,
}

impl Terminal {
    fn start(folder: &Folder, arguments: &str) -> Terminal {
        let (mut outer, mut inner) = (0, 0);
        let mut size = libc::winsize { ws_row: 30, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the pointers are valid or may be null, and nothing else owns the two files.
        let (outer, inner) = unsafe {
            assert_eq!(
                libc::openpty(&mut outer, &mut inner, null_mut(), null_mut(), &raw mut size),
                0
            );
            (File::from_raw_fd(outer), File::from_raw_fd(inner))
        };
        let end = || inner.try_clone().unwrap();
        let mut command = folder.command(arguments);
        heed_signals(&mut command);
        command.env("TERM", "xterm").stdin(end()).stdout(end()).stderr(end());
        let (screen, (sender, shown)) =
            (BufReader::new(outer.try_clone().unwrap()), mpsc::channel());
        thread::spawn(move || {
            screen.bytes().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Terminal { child: command.spawn().unwrap(), outer, inner, shown }
    }

    fn waits_for(&mut self, words: &str) {
        let mut shown = Vec::new();
        while !shown.ends_with(words.as_bytes()) {
            shown.push(self.shown.recv_timeout(PATIENCE).expect(words));
        }
    }

    fn echoes_lines(&self) -> bool {
        tcgetattr(&self.inner).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON)
    }

    fn signal(&self, signal: i32) {
        // SAFETY: it only sends a signal, to a child that has not been waited for.
        unsafe { libc::kill(self.child.id() as i32, signal) };
    }
}

#[test]
fn a_signal_gives_the_terminal_back() {
    let folder = Folder::with("game.dat", Hall::default().dat());
    for signal in [libc::SIGTERM, libc::SIGHUP] {
        let mut play = Terminal::start(&folder, "play game.dat");
        play.waits_for("> ");
        assert!(!play.echoes_lines());
        play.signal(signal);
        assert_eq!(play.child.wait().unwrap().signal(), Some(signal));
        assert!(play.echoes_lines());

        let mut boot = Terminal::start(&folder, "boot game.dat --terminal");
        boot.waits_for("\x1b[?1049h");
        boot.signal(signal);
        boot.waits_for("\x1b[?1049l");
        assert_eq!(boot.child.wait().unwrap().signal(), Some(signal));
        assert!(boot.echoes_lines());
    }
}

#[test]
fn a_player_can_go_on_after_a_turn_with_no_end() {
    let story = format!("{STORY}instead of wait:\n  for each thing: now it is note\n");
    let folder = Folder::with("my.story", story);
    let mut play = Terminal::start(&folder, "play my.story");
    for (typed, answer) in [("wait\r", "without end"), ("north\r", "Yard"), ("\x03", "")] {
        play.waits_for("> ");
        play.outer.write_all(typed.as_bytes()).unwrap();
        play.waits_for(answer);
    }
    assert!(play.child.wait().unwrap().success() && play.echoes_lines());
}
