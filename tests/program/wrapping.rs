//! The machines break rows between words, and as late as they can, and scroll them intact.

use rushlight_emulator::{Machine, Model};
use rushlight_media::Image;

use crate::support::*;

#[test]
fn words_of_every_length_meet_the_edge_and_wrap_whole() {
    let mut random = fastrand::Rng::with_seed(64);
    let word = |_| (0..random.usize(1..=20)).map(|_| random.uppercase()).collect::<String>();
    let text = Vec::from_iter((0..200).map(word)).join(" ");
    let story = format!("title \"Edges\"\nroom hall \"Hall\"\n  \"{text}\"\n");
    let folder = Folder::with("edges.story", story);
    for (name, model) in [("trs80", Model::Trs80Model1), ("apple2", Model::Apple2Plus)] {
        folder.succeed(&format!("export edges.story --machine {name} -o {name}.wav"));
        let mut machine = Machine::new(model, 16, None).unwrap();
        machine.load(&Image::read(&folder.read(format!("{name}.wav").as_str())).unwrap()).unwrap();
        let transcript = machine.run_script("").unwrap().text;

        let rows = textwrap::wrap(&text, model.columns());
        assert!(rows.iter().any(|row| row.len() == model.columns()));
        assert!(transcript.contains(&rows.join("\n")), "{name}:\n{transcript}");
        let (screen, last_rows) =
            (machine.screen().to_string(), &rows[rows.len() + 5 - model.rows()..]);
        assert!(screen.contains(&last_rows.join("\n")), "{name}:\n{screen}");
    }
}
