//! `export -o game.html`, short of a browser. `tests/browser/` has the rest.

use crate::page::{agreed_with_host, module};
use crate::support::*;

#[test]
fn each_bundled_game_is_won_with_the_hosts_transcript() {
    for (game, walkthrough) in [
        ("cloak", include_str!("../../games/cloak.walkthrough")),
        ("dawn", include_str!("../../games/dawn.walkthrough")),
        ("lowtide", include_str!("../../games/lowtide.walkthrough")),
    ] {
        let script = format!("save 3\nrestore 2\nsave 0\n{walkthrough}\nrestore 3\nlook\n");
        let found = agreed_with_host(&Folder::default(), &format!("{game} --dice 49"), &script);
        assert!(says(&found, "You have won") && says(&found, "Restored"), "{game}");
    }
}

#[test]
fn a_dat_game_plays_random_commands_as_the_host_does() {
    let game = include_bytes!("../dat/lowtide.dat");
    let script = random_script(game, 7, 100);
    agreed_with_host(&Folder::with("game.dat", game), "game.dat --seed 7", &script);
}

#[test]
fn a_game_that_no_machine_could_hold_in_memory_plays_as_on_the_host() {
    let game = large::towards_the_limits(100);
    let folder = Folder::with("game.story", &game.source);
    let script = Vec::from_iter(game.tour.lines().take(12)).join("\n");
    agreed_with_host(&folder, "game.story --seed 1", &script);
    let size = module(&String::from_utf8(folder.read("game.html")).unwrap()).len();
    assert!(size > 0x10000, "{size}");
}

#[test]
fn a_machines_options_are_refused() {
    for (option, value) in
        [("--machine", "trs80"), ("--ram", "48"), ("--screen", "64x16"), ("--baud", "500")]
    {
        let command = format!("export cloak -o game.html {option} {value}");
        Folder::default().refuse(&command, 2, &format!("{option} is for a tape or a disk"));
    }
}

#[test]
fn a_page_is_ascii_and_the_same_each_time() {
    let folder = Folder::with("café&{{script}}.dat", include_bytes!("../dat/lowtide.dat"));
    let [first, second] = ["a.html", "b.HTM"].map(|name| {
        folder.succeed(&format!("export café&{{{{script}}}}.dat -o {name}"));
        String::from_utf8(folder.read(name)).unwrap()
    });
    assert!(first == second && first.is_ascii());
    assert!(first.contains("<title>caf&#233;&#38;{{script}}</title>"));
}
