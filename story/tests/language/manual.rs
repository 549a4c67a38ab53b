//! The manual's examples. On each page the `story` blocks add up to one story, and the `play`
//! blocks to one game of it, with a part of each reply.

use std::fs;
use std::path::Path;

use rushlight_story::Dice;

use crate::{HALL, begin, story};

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Each block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// Plays each `play` block in the story as it stands by then, and gives the whole story.
fn follow(page: &str) -> String {
    let (mut source, mut script) = (String::new(), String::new());
    for (language, text) in blocks(page) {
        match language {
            "story" => source += &format!("{text}\n"),
            "play" => {
                script += text;
                let (mut player, mut reply) = (begin(&source, Dice::Fixed(49)), String::new());
                for line in script.lines() {
                    match line.strip_prefix("> ") {
                        Some(command) => reply = player.types(command),
                        None => assert!(reply.contains(line), "{line} is not in: {reply}"),
                    }
                }
            }
            _ => {}
        }
    }
    source
}

#[test]
fn the_examples_of_the_reference_compile_and_pass_their_test() {
    let report = story(&follow(&read("../docs/language.md"))).tests.unwrap().run().unwrap();
    assert_eq!(report.outcomes[0].failure, None);
}

#[test]
fn the_classic_example_can_be_won() {
    assert_eq!(story(&follow(&read("../docs/classic.md"))).warnings, [""; 0]);
}

#[test]
fn the_library_has_what_its_page_lists() {
    let page = read("../docs/library.md");
    follow(&page);
    let names = |from: &str, to: &str| {
        let table = &page[page.find(from).unwrap()..page.find(to).unwrap()];
        Vec::from_iter(table.split('`').skip(1).step_by(2))
    };
    story(&format!("{HALL}use {}", names("| Always", "Naming any action").join(", ")));
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("library")).unwrap();
    let files = files.map(|it| it.unwrap().path()).filter(|path| path.is_file());
    let library = String::from_iter(files.map(|path| fs::read_to_string(path).unwrap()));
    for reply in names("| About", "Those marked") {
        assert!(library.contains(&format!("\nreply {reply} ")), "there is no reply {reply}");
    }
}
