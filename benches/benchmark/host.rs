//! How long each command takes on this computer.

use std::fs;
use std::time::Duration;

use anyhow::Result;

use crate::in_project;
use crate::support::{Folder, large};
use crate::table::{grouped, markdown};

const TRIES: usize = 3;
/// Each with its guide for a usual story. `inspect` reads what `export` has written.
const COMMANDS: [(&str, &str); 9] = [
    ("check game.story --ram 48", "0.05 s"),
    ("size game.story --ram 48 --machine trs80", "0.3 s"),
    ("export game.story --ram 48 -o game.dmk", "0.3 s"),
    ("inspect game.dmk", ""),
    ("export game.story -o game.html", "0.3 s"),
    ("map game.story", ""),
    ("play game.story --script empty.txt", ""),
    ("boot game.story --ram 48 --script empty.txt", "2 s"),
    ("boot game.story --ram 48 --machine apple2 --script empty.txt", "2 s"),
];

pub fn table() -> Result<String> {
    let sources = [
        fs::read_to_string(in_project("games/cloak.story"))?,
        large::towards_the_limits(50).source,
        large::towards_the_limits(100).source,
    ];
    let folders = sources.each_ref().map(|source| {
        let folder = Folder::with("game.story", source);
        folder.write("empty.txt", "");
        folder
    });
    let row = |label: String, guide: &str, [usual, half, full]: [String; 3]| {
        [label, guide.into(), usual, half, full]
    };
    let sizes = row("Bytes of source".into(), "", sources.map(|it| grouped(it.len() as u64)));
    let timings = COMMANDS.into_iter().map(|(command, guide)| {
        let times = folders.each_ref().map(|it| format!("{:.3} s", least_time(it, command)));
        row(format!("`{command}`"), guide, times)
    });
    let headings = ["Command", "Guide", "Cloak of Darkness", "Half the limits", "At the limits"];
    Ok(markdown(headings, 1, [sizes].into_iter().chain(timings)))
}

fn least_time(folder: &Folder, command: &str) -> f64 {
    let time = |_| {
        let before = clock();
        folder.succeed(command);
        (clock() - before).as_secs_f64()
    };
    (0..TRIES).map(time).fold(f64::INFINITY, f64::min)
}

/// The processor time of finished commands, which other work on the computer hardly changes.
#[cfg(unix)]
fn clock() -> Duration {
    // SAFETY: the struct is plain numbers, and the call only fills it in.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage), 0);
        usage
    };
    let duration = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

#[cfg(not(unix))]
fn clock() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}
