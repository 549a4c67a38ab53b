//! The bundled stories, on the host and on every machine.

use crate::support::{APPLE2, Folder, HOST, TRS80, assert_same};

fn is_won_everywhere(game: &str, walkthrough: &str) {
    let play =
        |runner| Folder::default().transcript(runner, &format!("{game} --dice 49"), walkthrough);
    let expected = play(HOST);
    assert!(expected.ends_with("You have won.\n"), "{expected}");
    for machine in [TRS80, APPLE2, "boot --machine trs80-3", "boot --machine apple2e"] {
        assert_same(&expected, &play(machine), machine);
    }
    assert_eq!(Folder::default().succeed(&format!("check {game}")).errors, "");
}

#[test]
fn cloak_is_won() {
    is_won_everywhere("cloak", include_str!("../../games/cloak.walkthrough"));
}

#[test]
fn five_to_dawn_is_won() {
    is_won_everywhere("dawn", include_str!("../../games/dawn.walkthrough"));
}

#[test]
fn low_tide_is_won() {
    is_won_everywhere("lowtide", include_str!("../../games/lowtide.walkthrough"));
}
