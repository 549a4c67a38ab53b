//! The machines break rows between words, and as late as they can.

use crate::support::*;

#[test]
fn words_of_every_length_meet_the_edge_and_wrap_whole() {
    let mut random = fastrand::Rng::with_seed(64);
    let word = |_| (0..random.usize(1..=20)).map(|_| random.uppercase()).collect::<String>();
    let text = Vec::from_iter((0..200).map(word)).join(" ");
    let story = format!("title \"Edges\"\nroom hall \"Hall\"\n  \"{text}\"\n");
    for (machine, columns) in [(TRS80, 64), (APPLE2, 40)] {
        let found = Folder::with("edges.story", &story).transcript(machine, "edges.story", "");
        let rows = textwrap::fill(&text, columns);
        assert!(rows.lines().any(|row| row.len() == columns));
        assert!(found.contains(&rows), "{machine}:\n{found}");
    }
}
