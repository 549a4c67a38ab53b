//! The `.dat` reader, on small model-written games.

mod common;

use std::path::Path;

use common::{Player, play};
use rushlight_story::{Dice, Model, Quirks, read};

const TEST: usize = 2;
const SHOW: usize = 3;
const GET: usize = 10;
const CUP: usize = 7;
const ARGUMENT: i32 = 0;

#[derive(Clone)]
struct Dat {
    limit: i32,
    light: i32,
    treasures: i32,
    lines: String,
    line_count: i32,
    messages: Vec<String>,
    items: Vec<(&'static str, i32)>,
    quirks: Quirks,
}

/// A pantry with a cellar to the north. Messages 1 to 3 are "One.", "Two." and "Three.".
fn pantry() -> Dat {
    let mut items = vec![("Cup/CUP/", 1), ("Pen/PEN/", -1), ("Rat", 2), ("*Gem*/GEM/", 0)];
    items.resize(9, ("", 0));
    items.push(("Lamp/LAMP/", 0));
    let messages = ["", "One.", "Two.", "Three."].map(String::from).to_vec();
    let (lines, quirks) = Default::default();
    Dat { limit: 5, light: -1, treasures: 1, lines, line_count: 0, messages, items, quirks }
}

impl Dat {
    /// Conditions are (number, value).
    fn line(mut self, verb: usize, noun: usize, conditions: &[(i32, i32)], ops: &[i32]) -> Dat {
        let condition = |at| conditions.get(at).map_or(0, |(kind, value)| value * 20 + kind);
        let op = |at: usize| ops.get(at).unwrap_or(&0);
        self.lines += &format!("{}\n", verb * 150 + noun);
        (0..5).for_each(|at| self.lines += &format!(" {} ", condition(at)));
        self.lines += &format!("{} {}\n", op(0) * 150 + op(1), op(2) * 150 + op(3));
        self.line_count += 1;
        self
    }

    fn text(&self) -> String {
        let verbs = "AUT,GO,TEST,SHOW,INVENTORY,REST,,,,,GET,*TAKE,,,,,,,DROP".split(',');
        let nouns = "ANY,NORT,SOUT,EAST,WEST,UP,DOWN,CUP,*MUG,PEN,LAMP,GEM,CUP,*BEAKER,.,.,.,.,.";
        let words: String =
            verbs.zip(nouns.split(',')).map(|it| format!("{:?} {:?}\n", it.0, it.1)).collect();
        let rooms = "0 0 0 0 0 0 \"\"\n2 0 0 0 0 0 \"pantry\"\n0 1 0 0 0 0 \"*Cellar\"\n0 0 0 0 0 0 \"limbo\"";
        let messages: String = self.messages.iter().map(|it| format!("\"{it}\"\n")).collect();
        let items: String =
            self.items.iter().map(|it| format!("\"{}\" {}\n", it.0, it.1)).collect();
        let Dat { limit, light, treasures, lines, .. } = self;
        let (last_item, last_line) = (self.items.len() as i32 - 1, self.line_count - 1);
        let last_message = self.messages.len() - 1;
        format!(
            "0 {last_item} {last_line} 18 3 {limit} 1 {treasures} 4 {light} {last_message} 1\n\
             {lines}{words}{rooms}\n{messages}{items}"
        )
    }

    fn model(&self) -> Model {
        read(Path::new("pantry.dat"), self.text().as_bytes(), self.quirks).unwrap()
    }

    fn play(&self) -> Player<'static> {
        play(&self.model(), Dice::Fixed(49))
    }
}

fn error(bytes: &[u8]) -> String {
    format!("{:#}", read(Path::new("x.DAT"), bytes, Quirks::default()).unwrap_err())
}

#[test]
fn each_condition() {
    // The condition, a value that makes it true, and one that makes it false.
    let cases =
        [(1, 1, 0), (2, 0, 1), (3, 1, 2), (3, 0, 3), (4, 1, 2), (5, 1, 0), (6, 0, 1), (7, 2, 1)];
    let more = [(8, 4, 5), (9, 5, 4), (12, 2, 0), (13, 2, 3), (14, 3, 2), (15, 300, 299)];
    let rest = [(16, 299, 300), (17, 0, 2), (18, 2, 0), (19, 300, 44)];
    for (kind, yes, no) in cases.into_iter().chain(more).chain(rest) {
        let arguments = [(ARGUMENT, 4), (ARGUMENT, 300), (ARGUMENT, 2), (ARGUMENT, 3)];
        let dat = pantry().line(0, 100, &arguments, &[58, 79, 62]);
        let dat = dat.line(TEST, 0, &[(kind, no)], &[2]).line(TEST, 0, &[(kind, yes)], &[1]);
        assert_eq!(dat.play().types("test"), "One.", "condition {kind}");
    }
    let hands = pantry().line(TEST, 0, &[(10, 0)], &[1]).line(TEST, 0, &[(11, 0)], &[2]);
    assert_eq!(hands.play().types("test; drop pen; test"), "One.\nOK.\nTwo.");
}

#[test]
fn ops_that_move_things() {
    let cases = [
        (52, [2, 0], "Cup.", "Pen. Rat."),
        (53, [2, 0], "Cup. Rat.", "Pen."),
        (54, [2, 0], "Rat.", "Pen."),
        (55, [1, 0], "Cup.", "Nothing."),
        (59, [1, 0], "Cup.", "Nothing."),
        (62, [3, 1], "Cup. *Gem*.", "Pen."),
        (62, [3, 255], "Cup.", "Pen. *Gem*."),
        (69, [0, 0], "Cup.", "Pen. Lamp."),
        (72, [0, 1], "Pen.", "Cup."),
        (74, [2, 0], "Cup.", "Pen. Rat."),
        (75, [2, 1], "Cup.", "Pen. Rat."),
    ];
    for (op, arguments, here, carried) in cases {
        let dat = pantry().line(TEST, 0, &arguments.map(|it| (ARGUMENT, it)), &[op, 66]);
        let mut player = dat.play();
        assert_eq!(player.types("test"), format!("I'm carrying: {carried}"), "op {op}");
        assert!(player.panel().ends_with(&format!("I see: {here}")), "op {op}");
    }
}

#[test]
fn counters_are_signed_and_can_be_stored() {
    let dat = pantry()
        .line(TEST, 0, &[(ARGUMENT, 950), (ARGUMENT, 3), (ARGUMENT, 7)], &[82, 81, 83, 77])
        .line(SHOW, 0, &[(15, 0), (ARGUMENT, 3)], &[78, 81, 78]);
    assert_eq!(dat.play().types("test; show"), "-8 950");
}

#[test]
fn a_room_can_be_shown_for_a_moment() {
    let dat =
        pantry().line(TEST, 0, &[(ARGUMENT, 1), (ARGUMENT, 2), (ARGUMENT, 1)], &[87, 54, 88, 87]);
    let mut player = dat.play();
    assert_eq!(player.types("test"), "(pause)");
    assert!(player.panel().starts_with("I'm in a pantry"));
}

#[test]
fn a_picture_takes_its_argument() {
    let dat = pantry().line(TEST, 0, &[(ARGUMENT, 0), (ARGUMENT, 2)], &[70, 89, 74, 66]);
    assert_eq!(dat.play().types("test"), "I'm carrying: Pen. Rat.");
}

#[test]
fn a_chain_survives_a_failed_line_and_ends_at_a_real_one() {
    let dat =
        pantry().line(TEST, 0, &[], &[73, 1]).line(0, 0, &[(4, 2)], &[3]).line(0, 0, &[], &[2]);
    let dat = dat.line(SHOW, 0, &[], &[1]).line(0, 0, &[], &[3]);
    assert_eq!(dat.play().types("test; show"), "One.\nTwo.\nOne.");
}

#[test]
fn full_hands_end_the_line() {
    let dat = Dat { limit: 1, ..pantry() }.line(TEST, 0, &[(ARGUMENT, 0)], &[1, 52, 2]);
    assert_eq!(dat.play().types("test"), "One.\nI'm carrying too much.");
    assert_eq!(Dat { limit: -1, ..dat }.play().types("test"), "One.\nTwo.");
}

#[test]
fn chance_comes_up_below_its_percentage() {
    let dat = pantry().line(0, 49, &[], &[1]).line(0, 50, &[], &[2]);
    assert_eq!(dat.play().printed(), "Two.");
    let mut player = play(&pantry().line(0, 30, &[], &[1]).model(), Dice::Seeded(1));
    let hits = player.types(&"test;".repeat(2000)).matches("One.").count();
    assert!((540..660).contains(&hits), "{hits} of 2000");
}

#[test]
fn built_in_get_after_a_failed_line_depends_on_the_game() {
    let dat = pantry().line(GET, CUP, &[(4, 2)], &[1]).line(GET, 0, &[(4, 2)], &[1]);
    assert_eq!(dat.play().types("take mug"), "OK.");
    let strict = Dat { quirks: Quirks { no_fallback: true, remove_lamp: false }, ..dat };
    assert_eq!(strict.play().types("get cup; drop pen; get pen"), "I can't do that yet.\nOK.\nOK.");
}

#[test]
fn a_synonym_of_a_repeated_noun_still_takes_the_item() {
    assert_eq!(pantry().play().types("get beaker; drop beaker"), "OK.\nOK.");
}

#[test]
fn light_runs_out_once() {
    let dat =
        Dat { light: 2, ..pantry() }.line(TEST, 0, &[], &[69]).line(SHOW, 0, &[(8, 16)], &[66]);
    let out = "Turns of light left: 1.\nI can't do that yet.\nMy light is out.\nI'm carrying: Pen.";
    assert_eq!(dat.play().types("test; show; show"), format!("{out} Lamp."));
    let removed = Dat { quirks: Quirks { no_fallback: false, remove_lamp: true }, ..dat };
    assert_eq!(removed.play().types("test; show; show"), out);
}

#[test]
fn a_wrong_step_in_the_dark_kills() {
    let mut player = pantry().line(TEST, 0, &[], &[56]).play();
    player.types("test");
    assert_eq!(player.panel(), "It's too dark to see.");
    assert!(player.types("east").ends_with("I'm dead!"));
    assert_eq!(player.panel(), "I'm in a limbo\nExits: None");
}

#[test]
fn storing_every_treasure_wins_and_the_game_can_begin_again() {
    let mut dat = pantry().line(SHOW, 0, &[], &[65, 1]).line(TEST, 0, &[(ARGUMENT, 3)], &[53]);
    dat.items[4] = (" *No treasure*", 1);
    let mut player = dat.play();
    assert_eq!(player.types("show"), "Treasures stored: 0. Score: 0 of 100.\nOne.");
    assert!(
        player
            .types("test; show")
            .ends_with("100 of 100.\nYou have won!\nThe game is over. ENTER starts it again.")
    );
    assert!(player.0.is_over());
    player.types("");
    assert!(!player.0.is_over() && !player.panel().contains("Gem"));
}

#[test]
fn restore_is_a_whole_word() {
    let mut player = pantry().line(5, 0, &[], &[1]).play();
    assert_eq!(player.types("save; n; rest; restores; restore"), "Saved.\nOne.\nOne.\nRestored.");
    assert!(player.panel().starts_with("I'm in a pantry"));
}

#[test]
fn any_flipped_bit_or_missing_byte_spoils_a_save() {
    let mut player = pantry().play();
    player.types("save; n");
    let good = player.0.console().saved.clone();
    for bit in 0..good.len() * 8 {
        player.0.console().saved = good.clone();
        player.0.console().saved[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(player.types("restore"), "I found no good save of this game.");
    }
    player.types("save");
    player.0.console().saved.clear();
    assert_eq!(player.types("restore"), "I found no good save of this game.");
    assert!(player.panel().starts_with("Cellar"));
}

#[test]
fn a_game_with_the_same_layout_has_its_own_saves() {
    let (mut one, mut other) = (pantry().play(), pantry());
    other.messages[1] = "Uno.".into();
    let mut other = other.play();
    one.types("save");
    other.0.console().saved = one.0.console().saved.clone();
    assert_eq!(other.types("restore"), "I found no good save of this game.");
}

#[test]
fn text_is_made_plain_and_reflowed() {
    let mut dat = pantry().line(TEST, 0, &[], &[1, 2, 3, 85]);
    dat.messages[1] = "`Hi`\tand \"\"bye\"\"\x1b[2J".into();
    dat.messages[2] = "It runs on\r\nhere.\r\nNot here.".into();
    dat.messages[3] = "citt@".into();
    let latin: Vec<u8> = dat.text().bytes().map(|it| if it == b'@' { 0xe0 } else { it }).collect();
    let model = read(Path::new("x.sao"), &latin, Quirks::default()).unwrap();
    let printed = play(&model, Dice::Timed).types("test Typed");
    assert_eq!(printed, "\"Hi\" and \"bye\"(2J\nIt runs on here.\nNot here.\ncitta\nTYPED");
}

#[test]
fn long_and_many_messages_come_back_whole() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut dat = pantry().line(TEST, 0, &[], &[73]);
    dat.messages.resize(52, String::new());
    let mut expected = String::new();
    for number in 52..400 {
        let words =
            (0..random.usize(1..70)).map(|_| ["the", "Zq", "aaaa", "x.", "7"][random.usize(..5)]);
        dat.messages.push(format!("{number} {}", words.collect::<Vec<_>>().join(" ")));
        dat = dat.line(0, 0, &[(4, 1)], &[number + 50]);
        expected += &format!("{}\n", dat.messages[number as usize]);
    }
    let dat = dat.line(TEST, 0, &[], &[1]);
    assert_eq!(dat.play().types("test"), expected.trim_end());
}

#[test]
fn odd_items_are_accepted() {
    let items =
        vec![("Far away", 50), ("Held", 255), ("Pen/PEN", 1), ("Either/or", 1), ("Fixed//", 1)];
    let mut player = Dat { items, ..pantry() }.line(4, 0, &[(13, 0), (17, 0)], &[66]).play();
    assert_eq!(player.types("get pen; i"), "OK.\nI'm carrying: Held. Pen.");
    assert!(player.panel().ends_with("I see: Either/or. Fixed."));
    assert_eq!(Dat { items: Vec::new(), ..pantry() }.play().types("get cup"), "I can't take that.");
}

#[test]
fn errors_name_the_cause() {
    assert_eq!(error(b""), "not a Scott Adams game: the file is empty");
    assert_eq!(
        error(b"Dear Sir"),
        "not a Scott Adams game: line 1 should have a number, but has \"Dear Sir\""
    );
    let bad = |dat: Dat| error(dat.text().as_bytes());
    assert_eq!(
        bad(pantry().line(TEST, 0, &[(1, 99)], &[])),
        "action line 0: there is no item 99; the last is 9"
    );
    assert_eq!(
        bad(pantry().line(TEST, 0, &[], &[40])),
        "action line 0: there is no message 40; the last is 3"
    );
    assert_eq!(
        bad(Dat { items: vec![("", 0); 300], ..pantry() }),
        "the game has 304 rooms and items, and the limit is 240"
    );
    let text = pantry().line(TEST, 0, &[], &[1]).text();
    for length in 40..text.len() - 3 {
        assert!(
            error(&text.as_bytes()[..length]).contains("cut off") || text[..length].ends_with('-'),
            "{length}"
        );
    }
}

#[test]
fn the_score_is_the_share_of_treasures_stored_rounded_down() {
    for total in [3, 7, 13, 20, 150] {
        let mut dat = pantry().line(SHOW, 0, &[], &[65]);
        dat.treasures = total;
        dat.items.extend([("*Pearl*", 1), ("*Ruby*", 1)]);
        let expected = format!("Treasures stored: 2. Score: {} of 100.", 200 / total);
        assert_eq!(dat.play().types("show"), expected);
    }
}
