//! A story gives the same game however an editor saves it.

use rushlight_story::{Dice, Packing, pack};

use crate::try_story;

const SOURCE: &str = r#"# Comment.
title "Zoë's Café"
room hall "Hall"
    "A \"grand\" hall, and it's
    long."
    thing épée "king's épée", also "d'or"
        article "an"
        instead of take,
                drop:
            if dark: "No."
            else:
                "Yes [the épée]."
understand "wave THING" as take
test "t"
    > take king's épée
    expect "Yes"
"#;

fn game(bytes: &[u8]) -> (String, String) {
    let model = try_story(bytes).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(model.tests.as_ref().unwrap().run().unwrap().outcomes[0].failure, None);
    let packed = pack(&model, Packing::for_host(Dice::Timed)).unwrap();
    (model.title, format!("{:?}", packed.story()))
}

/// As a word processor turns them.
fn curled(text: &str) -> String {
    let mut previous = ' ';
    let curl = |it| match (std::mem::replace(&mut previous, it), it) {
        (' ', '"') => '“',
        (_, '"') => '”',
        (_, '\'') => '’',
        _ => it,
    };
    text.chars().map(curl).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_tables() {
    let utf16 = format!("\u{feff}{SOURCE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let all_at_once =
        format!("\u{feff}{}", curled(SOURCE)).replace('\n', "\r\n").replace("    ", "\t");
    let variants: [(&str, Vec<u8>); 11] = [
        ("CRLF", SOURCE.replace('\n', "\r\n").into()),
        ("CR", SOURCE.replace('\n', "\r").into()),
        ("byte-order mark", format!("\u{feff}{SOURCE}").into()),
        ("UTF-16", utf16),
        ("tabs", SOURCE.replace("    ", "\t").into()),
        ("tabs for eight spaces", SOURCE.replace("        ", "\t").into()),
        ("curly quotes", curled(SOURCE).into()),
        ("no-break spaces", SOURCE.replace(' ', "\u{a0}").into()),
        ("trailing spaces", SOURCE.replace('\n', " \t\n").trim_end().into()),
        ("separate accents", SOURCE.replace('é', "e\u{301}").replace('ë', "e\u{308}").into()),
        ("all at once", all_at_once.into()),
    ];
    let clean = game(SOURCE.as_bytes());
    assert_eq!(clean.0, "Zoe's Cafe");
    for (name, bytes) in variants {
        assert!(game(&bytes) == clean, "{name} changes the game");
    }
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let error = try_story(b"room hall \"Hall\"\n  \"Caf\xe9\"").unwrap_err();
    assert!(error.contains("not UTF-8") && error.contains("my.story:2:7"), "{error}");
}

#[test]
fn the_checksum_is_the_crc_that_the_manual_names() {
    assert_eq!(rushlight_engine::format::checksum(b"123456789"), 0x29b1);
}
