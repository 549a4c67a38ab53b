//! The JSON reader, on a small model-written game.

mod common;

use std::path::Path;

use common::{Player, play};
use rushlight_story::{Dice, Model, Quirks, read};
use serde_json::{Value, json};

const GO: u32 = 1;
const TEST: u32 = 2;
const POKE: u32 = 3;
const GET: u32 = 10;
const DROP: u32 = 18;
const NORTH: u32 = 1;
const EAST: u32 = 3;
const CUP: u32 = 7;
const PEN: u32 = 9;
const CAT: u32 = 11;
const ARGUMENT: u32 = 0;
/// The op that prints message 52.
const LATE: u32 = 102;
const NOT_NOW: &str = "I can't do that here and now.";

#[derive(Clone)]
struct Json(Value);

/// A pantry, with a yard to the north and a dark cellar below. Messages 1 to 3 are "One.", "Two."
/// and "Three.". Items 1 to 6 are a cup, a pen, a rat, a lit lamp, an unlit lamp and a cat.
fn pantry() -> Json {
    let words = |list: &str| Vec::from_iter(list.split(',').map(String::from));
    Json(json!({
        "headers": {
            "title": "Crème", "author": "A model", "introText": "Begin.", "origin": 1,
            "maxCarry": 2, "lightTime": 6, "lightOnItemId": 4, "lightOffItemId": 5,
            "gameWonMessage": "Won.", "deathMessage": "Dead."
        },
        "verbs": words("AUT,GO,TES,POK,,,,,,,GET,*TAK,*CAT,,,,,,DRO"),
        "nouns": words("ANY,NORTH,SOUTH,EAST,WEST,UP,DOWN,CUP,*MUG,PEN,LAM,CAT"),
        "rooms": [
            {"name": "", "exits": [null, 0, 0, 0, 0, 0, 0]},
            {"name": "in a pantry", "exits": [null, 2, 0, 0, 0, 0, 3]},
            {"name": "*Yard", "exits": [null, 0, 1, 0, 0, 0, 0]},
            {"name": "in a cellar", "dark": true, "exits": [null, 0, 0, 0, 0, 1, 0]},
            {"name": "*Limbo", "exits": [null, 0, 0, 0, 0, 0, 0]}
        ],
        "items": [
            {"name": "", "loc": -1},
            {"article": "a", "name": "cup", "loc": 1, "short": "CUP"},
            {"article": "a", "name": "pen", "loc": 999, "short": "PEN"},
            {"article": "", "name": "rat", "loc": 2},
            {"article": "a", "name": "lit lamp", "loc": 0, "short": "LAM", "invModifier": "hot"},
            {"article": "an", "name": "unlit lamp", "loc": 0, "short": "LAM"},
            {"article": "a", "name": "cat", "loc": 2, "short": "CAT", "fakeTake": true}
        ],
        "bitFlagInfo": [{"label": "", "value": 0}, {"label": "Tidy", "value": 10}, {"value": 5}],
        "messages": {"1": "One.", "2": "Two.", "3": "Three.", "//": "---", "52": "Late.", "": ""},
        "vocab": [],
        "events": []
    }))
}

impl Json {
    fn with(mut self, pointer: &str, value: Value) -> Json {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match self.0.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
        self
    }

    /// Conditions are (number, value).
    fn add(mut self, list: &str, mut line: Value, conditions: &[(u32, u32)], ops: &[u32]) -> Json {
        line["conditions"] = conditions.iter().map(|(kind, value)| value * 20 + kind).collect();
        line["actions"] = ops.chunks(2).map(|it| it[0] * 150 + it.get(1).unwrap_or(&0)).collect();
        self.0[list].as_array_mut().unwrap().push(line);
        self
    }

    fn rule(self, verb: u32, noun: u32, conditions: &[(u32, u32)], ops: &[u32]) -> Json {
        self.add("vocab", json!({"matches": [verb * 150 + noun]}), conditions, ops)
    }

    fn event(self, chance: u32, conditions: &[(u32, u32)], ops: &[u32]) -> Json {
        self.add("events", json!({"prob": chance}), conditions, ops)
    }

    fn play(&self) -> Player<'static> {
        let mut player = play(&model(self.0.to_string().as_bytes()), Dice::Fixed(49));
        assert_eq!(player.printed(), "Creme\nby A model\n\nBegin.");
        player
    }

    fn error(&self) -> String {
        error(self.0.to_string().as_bytes())
    }
}

fn model(bytes: &[u8]) -> Model {
    read(Path::new("pantry.json"), bytes, Quirks::default()).unwrap()
}

fn error(bytes: &[u8]) -> String {
    format!("{:#}", read(Path::new("x.JSON"), bytes, Quirks::default()).unwrap_err())
}

#[test]
fn each_condition() {
    // The condition, a value that makes it true, and one that makes it false.
    let cases = [(1, 2, 1), (2, 1, 2), (3, 1, 3), (3, 2, 4), (4, 1, 2), (5, 1, 2), (6, 3, 1)];
    let more = [(6, 4, 2), (7, 2, 1), (8, 1, 2), (9, 2, 1), (12, 4, 1), (13, 3, 4), (14, 0, 3)];
    let rest = [(15, 2, 1), (16, 2, 3), (17, 1, 6), (18, 6, 1), (19, 0, 1)];
    for (kind, yes, no) in cases.into_iter().chain(more).chain(rest) {
        let game = pantry().rule(POKE, CUP, &[(ARGUMENT, 1), (ARGUMENT, 6)], &[58, 55]);
        let game = game.rule(TEST, CUP, &[(kind, no)], &[2]).rule(TEST, CUP, &[(kind, yes)], &[1]);
        assert_eq!(game.play().types("poke cup; test cup"), "One.", "condition {kind}");
    }
    let hands = pantry().rule(TEST, CUP, &[(10, 0)], &[1]).rule(TEST, CUP, &[(11, 0)], &[2]);
    assert_eq!(hands.play().types("test cup; drop pen; test cup"), "One.\nOK.\nTwo.");
}

#[test]
fn ops_that_move_things() {
    let cases = [
        (52, [3, 0], "A cup.", "A pen. Rat."),
        (53, [3, 0], "A cup. Rat.", "A pen."),
        (54, [2, 0], "Rat. A cat.", "A pen."),
        (55, [2, 0], "A cup.", "Nothing."),
        (59, [2, 0], "A cup.", "Nothing."),
        (62, [5, 1], "A cup. An unlit lamp.", "A pen."),
        (62, [4, 999], "A cup.", "A pen. A lit lamp (hot)."),
        (72, [1, 2], "A pen.", "A cup."),
        (74, [3, 0], "A cup.", "A pen. Rat."),
        (75, [1, 2], "A cup.", "A pen."),
        (55, [0, 0], "A cup.", "A pen."),
    ];
    for (op, arguments, seen, carried) in cases {
        let mut player =
            pantry().rule(TEST, CUP, &arguments.map(|it| (ARGUMENT, it)), &[op]).play();
        player.types("test cup");
        assert!(player.panel().ends_with(&format!("I see: {seen}")), "op {op}");
        assert_eq!(player.types("i"), format!("I'm carrying: {carried}"), "op {op}");
    }
}

#[test]
fn the_counter_and_the_noun() {
    let game = pantry().rule(TEST, CUP, &[(ARGUMENT, 1)], &[79, 77, 77, 78]);
    let game = game.rule(TEST, CUP, &[(ARGUMENT, 4), (ARGUMENT, 9)], &[82, 83, 78, 85]);
    assert_eq!(game.play().types("test mug"), "0\n-5\nMUG");
}

#[test]
fn every_matching_rule_runs_after_the_built_in_verb() {
    let game = pantry().rule(GET, CUP, &[], &[1]).rule(GET, CUP, &[(8, 1)], &[2]);
    let game = game.rule(GET, CUP, &[], &[3]).rule(GET, CUP, &[(8, 1)], &[2]);
    assert_eq!(game.play().types("take mug; i"), "OK.\nOne.\nThree.\nI'm carrying: A cup. A pen.");
}

#[test]
fn a_command_is_refused_only_if_nothing_answered_it() {
    let game = pantry().rule(TEST, CUP, &[(2, 1)], &[1]).rule(TEST, CUP, &[(8, 1)], &[2]);
    let mut player = game.rule(GET, CUP, &[(8, 1)], &[3]).rule(TEST, 0, &[], &[3]).play();
    assert_eq!(player.types("test cup; get cup; get cup"), "One.\nOK.\nI can't take that.");
    assert_eq!(player.types("test cup; test pen; test"), [NOT_NOW; 3].join("\n"));
}

#[test]
fn conditions_see_the_time_before_the_turn() {
    let toggle = pantry().rule(TEST, CUP, &[(9, 1), (2, 1), (ARGUMENT, 1)], &[1, 58]);
    let toggle = toggle.rule(TEST, CUP, &[(ARGUMENT, 1), (8, 1)], &[2, 60]);
    assert_eq!(toggle.play().types("test cup; test cup; test cup"), "One.\nTwo.\nOne.");
    let followed = toggle.rule(TEST, CUP, &[], &[3]);
    assert_eq!(followed.play().types("test cup; test cup"), "One.\nThree.\nTwo.\nThree.");

    let game =
        pantry().rule(TEST, CUP, &[(ARGUMENT, 1), (ARGUMENT, 1), (ARGUMENT, 2)], &[58, 55, 54]);
    let game = game.rule(TEST, CUP, &[(9, 1), (2, 1), (4, 1), (6, 3)], &[1]);
    assert_eq!(game.rule(TEST, CUP, &[(8, 1)], &[2]).play().types("test cup"), "One.");

    let hands = pantry().rule(GET, CUP, &[(2, 1)], &[1]).rule(DROP, PEN, &[(1, 2)], &[2]);
    assert_eq!(hands.play().types("get cup; drop pen"), "OK.\nOne.\nOK.\nTwo.");

    let walk = pantry().rule(GO, NORTH, &[(4, 1), (2, 1), (ARGUMENT, 5)], &[1, 65]);
    let mut player = walk.rule(GO, NORTH, &[(3, 3)], &[2]).play();
    assert_eq!(player.types("n; s"), "One.");
    assert!(player.panel().ends_with("A cup. An unlit lamp."));
}

#[test]
fn some_conditions_see_the_turn_so_far() {
    let light = pantry().rule(TEST, CUP, &[], &[69]).rule(TEST, CUP, &[(19, 1)], &[1]);
    assert_eq!(light.play().types("test cup"), "One.");
    let room = pantry().event(100, &[(4, 2), (7, 2), (2, 1)], &[1]);
    assert_eq!(room.play().types("n; i"), "One.\nI'm carrying: A pen.");

    // Condition 12 asks whether the item lay where the player is now.
    let game = pantry().rule(TEST, CUP, &[(ARGUMENT, 2), (ARGUMENT, 3)], &[54, 55]);
    let game = game.rule(TEST, CUP, &[(12, 1)], &[1]).rule(TEST, CUP, &[(12, 3)], &[2]);
    assert_eq!(game.play().types("test cup"), "One.");
}

#[test]
fn at_most_one_event_follows_the_rules() {
    let game = pantry().event(49, &[], &[3]).event(100, &[(1, 1)], &[1]).event(50, &[], &[2]);
    let mut player = game.rule(TEST, CUP, &[], &[3]).rule(POKE, CUP, &[], &[3, 90]).play();
    assert_eq!(player.types("get cup; test cup"), "OK.\nTwo.\nThree.\nOne.");
    assert_eq!(player.types("poke cup; sing"), "Three.\nI don't know how to SING.\nOne.");
}

#[test]
fn low_messages_come_first_and_a_third_action_is_ignored() {
    let game = pantry().rule(TEST, CUP, &[], &[LATE, 78, 2, 1, 3]);
    assert_eq!(game.play().types("test cup"), "Two.\nOne.\n0\nLate.");
}

#[test]
fn an_ending_lets_the_rules_finish_but_stops_events() {
    let over = "The game is over. ENTER starts it again.";
    let game = pantry().rule(TEST, CUP, &[(ARGUMENT, 1)], &[58, 63]).rule(TEST, CUP, &[], &[1]);
    let mut player = game.rule(POKE, CUP, &[], &[61, LATE]).event(100, &[], &[3]).play();
    assert_eq!(player.types("test cup"), format!("Won.\nScore: 10 of 15.\nOne.\n{over}"));
    assert!(player.types("").ends_with("Begin."));
    assert_eq!(player.types("score; save game"), "Score: 0 of 15.\nThree.\nSaved.\nThree.");
    assert_eq!(player.types("poke cup"), format!("Dead.\nLate.\n{over}"));
    assert_eq!(player.types("restore; quit"), format!("Restored.\n{over}"));
}

#[test]
fn a_direction_makes_any_verb_go() {
    let game =
        pantry().rule(TEST, NORTH, &[], &[1]).rule(GO, EAST, &[(4, 2), (ARGUMENT, 1)], &[54]);
    let mut player = game.play();
    assert_eq!(player.types("test north"), "");
    assert_eq!(player.panel(), "Yard\nExits: South\nI see: Rat. A cat.");
    assert_eq!(player.types("east; e; go"), "I can't go that way.\nWhich way?");
    assert_eq!(player.panel(), "I am in a pantry.\nExits: North Down\nI see: A cup.");
}

#[test]
fn a_lone_word_is_both_verb_and_noun_and_the_last_spelling_wins() {
    let mut player = pantry().rule(GET, CAT, &[(2, 6)], &[1]).play();
    assert_eq!(player.types("n; cat; take; catch cat"), "One.\nWhat?\nOne.");
    assert_eq!(player.types("s; catch cup; inventory"), "OK.\nI'm carrying: A cup. A pen.");

    let twice = pantry().with("/verbs/3", json!("TES")).rule(TEST, CUP, &[], &[1]);
    assert_eq!(twice.rule(POKE, CUP, &[], &[2]).play().types("test cup"), "Two.");
}

#[test]
fn hands_have_a_limit_and_drop_all_empties_them() {
    let game =
        pantry().with("/items/5/loc", json!(1)).rule(TEST, CUP, &[(ARGUMENT, 3)], &[52, LATE]);
    let mut player = game.play();
    let full = "I'm carrying too much.";
    assert_eq!(player.types("get cup; get lamp; test cup"), format!("OK.\n{full}\n{full}\nLate."));
    assert_eq!(player.types("drop all; drop all"), "OK.\nI can't drop that.");
    assert!(player.panel().ends_with("A cup. A pen. An unlit lamp."));
}

#[test]
fn a_description_is_given_on_the_first_lit_visit_and_for_look() {
    let game = pantry().with("/rooms/2/desc", json!("Mud.")).with("/rooms/3/desc", json!("Coal."));
    let mut player = game.rule(TEST, CUP, &[(ARGUMENT, 4)], &[74]).play();
    assert_eq!(player.types("n; s; n"), "Mud.");
    assert_eq!(player.types("look; s; d"), "Mud.");
    assert_eq!(player.types("test cup"), "Coal.");
}

#[test]
fn only_a_carried_lamp_lights_and_burns() {
    let dark = "It's too dark to see.";
    let mut player = pantry().rule(TEST, CUP, &[(ARGUMENT, 4)], &[74, 69]).play();
    assert_eq!(player.types("test cup; d"), "Turns of light left: 5.");
    assert!(player.panel().starts_with("I am in a cellar."));
    player.types("drop lamp; i; i; i; i; i; i");
    assert_eq!(player.panel(), dark);
    assert_eq!(player.types("get lamp; u; d; u"), "OK.");
    assert_eq!(player.types("d; i"), "My light is out.\nI'm carrying: A pen. An unlit lamp.");
    assert_eq!(player.panel(), dark);
    assert!(player.types("w").starts_with("I fell in the dark"));
    assert!(player.panel().starts_with("Limbo"));

    let mut player = pantry().rule(TEST, CUP, &[], &[56]).rule(POKE, CUP, &[], &[57]).play();
    player.types("test cup");
    assert_eq!(player.panel(), dark);
    player.types("poke cup");
    assert_ne!(player.panel(), dark);
}

#[test]
fn all_hidden_state_has_a_label() {
    let game = pantry().with("/rooms/2/desc", json!("Mud.")).rule(DROP, PEN, &[(1, 2)], &[69]);
    let model = model(game.event(50, &[(1, 1)], &[90]).0.to_string().as_bytes());
    assert_eq!(model.labels.flags.len(), model.flags - 2);
    assert!(model.labels.flags.values().any(|label| label == "Tidy"));
    assert_eq!(model.labels.numbers.len(), model.numbers.len());
    assert_eq!(model.labels.states.len(), model.states.len());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = format!("{:#}", pantry().rule(TEST, CUP, &[], &[1]).0);
    let commented = text.replace("\"matches\"", "\"//\": \"a\", \"//\": 2, \"matches\"");
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [commented.as_bytes(), marked.as_bytes(), &wide] {
        let model = model(bytes);
        assert_eq!(model.title, "Creme");
        assert!(play(&model, Dice::Fixed(0)).types("test cup").ends_with("One."));
    }
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let many = |line: Value, count| Value::Array(vec![line; count]);
    let rule = json!({"matches": [TEST * 150 + CUP], "conditions": [], "actions": []});
    let flags = (1..300).fold(pantry(), |game, flag| game.event(1, &[(8, flag)], &[]));
    let cases = [
        (error(b" "), "the file is empty"),
        (error(b"{\n\"headers\": {"), "cut off at line 2"),
        (error(b"{\n\"headers\": {},}"), "not valid JSON: trailing comma at line 2 column 15"),
        (error(b"{\n\"headers\": \"\xe9\"}"), "line 2 is not UTF-8"),
        (error(b"[{\"name\": \"a\"}]"), "not a game"),
        (error(b"{\"name\": \"a\"}"), "not a game"),
        (error(b"{\"headers\": {\"origin\": 1}}"), "missing field `maxCarry` at line 1"),
        (pantry().with("/headers/origin", json!(9)).error(), "the origin: there is no room 9"),
        (pantry().with("/rooms/2/exits/1", json!(5)).error(), "exit of room 2: there is no room 5"),
        (pantry().with("/items/3/loc", json!(70)).error(), "item 3: there is no room 70"),
        (pantry().rule(TEST, CUP, &[(1, 7)], &[]).error(), "rule 0: there is no item 7"),
        (pantry().event(1, &[], &[4]).error(), "event 0: there is no message 4"),
        (pantry().with("/messages/1", json!("a".repeat(8001))).error(), "limit of 8000"),
        (pantry().with("/vocab", many(rule.clone(), 201)).error(), "200 rules for one command"),
        (pantry().with("/vocab", many(rule, 4001)).error(), "4001 matches"),
        (pantry().with("/items", many(json!({"name": "", "loc": 0}), 236)).error(), "limit is 240"),
        (flags.error(), "flags; the limit is 256"),
    ];
    for (error, words) in cases {
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn any_value_anywhere_is_read_or_refused() {
    fn pointers(value: &Value, at: String, found: &mut Vec<String>) {
        match value {
            Value::Array(list) => {
                (0..).zip(list).for_each(|(key, it)| pointers(it, format!("{at}/{key}"), found))
            }
            Value::Object(map) => {
                let named = map.iter().filter(|(key, _)| !key.contains('/'));
                named.for_each(|(key, it)| pointers(it, format!("{at}/{key}"), found))
            }
            _ => {}
        }
        found.extend((!at.is_empty()).then_some(at));
    }
    let game =
        pantry().rule(GET, CUP, &[(17, 1), (ARGUMENT, 1)], &[69, 79]).event(5, &[(15, 3)], &[1]);
    let mut places = Vec::new();
    pointers(&game.0, String::new(), &mut places);
    let values = json!([0, -1, 255, u32::MAX, i64::MAX, i64::MIN, 0.5, "", "*", null, [], {}]);
    let mut refused = 0;
    for (place, value) in
        places.iter().flat_map(|it| values.as_array().unwrap().iter().map(move |value| (it, value)))
    {
        let text = game.clone().with(place, value.clone()).0.to_string();
        let read = rushlight_story::read_as_written(
            Path::new("x.json"),
            text.as_bytes(),
            Quirks::default(),
        );
        refused += usize::from(read.is_err());
    }
    assert!((places.len()..places.len() * 11).contains(&refused), "{refused}");
}
