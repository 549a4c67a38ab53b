//! What `.dat` and JSON games have in common: their encoding, and a flat world with two words.

use std::collections::BTreeMap;

use crate::model::{Amount, Flag, Number, Step, Test, Thing, Variable};

pub const DIRECTIONS: [&str; 6] = ["North", "South", "East", "West", "Up", "Down"];
pub const GO: usize = 1;
pub const GET: usize = 10;
pub const DROP: usize = 18;
/// The property that holds the noun by which a thing is taken and dropped.
pub const NOUN_PROPERTY: Thing = Thing(0);
/// Of rooms and items together.
pub const THING_LIMIT: usize = 240;

pub const TOO_MUCH: &str = "I'm carrying too much.\n";
pub const CANNOT_TAKE: &str = "I can't take that.\n";
pub const CANNOT_DROP: &str = "I can't drop that.\n";
pub const GAME_OVER: &str = "The game is over. ENTER starts it again.\n";

/// A verb and a noun, or two ops.
pub fn split_pair(pair: i64) -> [i64; 2] {
    [pair / 150, pair % 150]
}

/// A condition's kind and its value.
pub fn split_condition(condition: i64) -> (i64, i64) {
    (condition % 20, condition / 20)
}

pub fn amount(value: i64) -> Amount {
    Amount::Constant(value.min(i16::MAX.into()) as i16)
}

/// An item's name is only ever printed in a list, so it holds its own space and full stop.
pub fn listed(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!(" {name}.") }
}

pub fn no_noun() -> Test {
    Test::Same(Variable::WORD.into(), Thing::NOTHING.into())
}

/// Also true of no noun.
pub fn is_direction() -> Test {
    Test::Below(Variable::WORD.into(), Thing(DIRECTIONS.len() as u8 + 1).into())
}

pub fn refuse(test: Test, text: &str) -> Step {
    Step::when(test, vec![Step::say(text), Step::Stop])
}

pub fn choose_by_noun(cases: BTreeMap<Thing, Vec<Step>>) -> impl Iterator<Item = Step> {
    cases.into_iter().map(|(noun, lines)| Step::when(Test::Word(noun.into()), lines))
}

pub fn save() -> Step {
    Step::If(Test::Saves, vec![Step::say("Saved.\n")], vec![Step::say("Not saved.\n")])
}

/// The steps follow a restore that succeeds.
pub fn restore(then: Vec<Step>) -> Vec<Step> {
    let restored = vec![Step::say("Restored.\n"), Step::SetFlag(Flag::ROOM_CHANGED, true)];
    vec![
        Step::when(Test::Restores, [restored, then].concat()),
        Step::say("I found no good save of this game.\n"),
        Step::Halt,
    ]
}

pub fn inventory(player: Thing, list: Step) -> Vec<Step> {
    vec![
        Step::say("I'm carrying:"),
        list,
        Step::when(!Test::Holds(player.into(), 1), vec![Step::say(" Nothing.")]),
        Step::say("\n"),
    ]
}

pub fn light_left(light: Number) -> Vec<Step> {
    vec![Step::say("Turns of light left: "), Step::SayNumber(light), Step::say(".\n")]
}

/// Draws the panel if it has changed. A game with darkness gives the test for it, and a flag to
/// hold whether the room is shown as dark.
pub fn show_room(darkness: Option<(Test, Flag)>) -> Vec<Step> {
    let (here, say) = (Variable::HERE, Step::say);
    let contents = vec![say("I see:"), Step::SayContents(here.into()), say("\n")];
    let mut view = vec![
        Step::SayName(here.into()),
        say("\nExits:"),
        Step::when(!Test::SaysExits(here.into()), vec![say(" None")]),
        say("\n"),
        Step::when(Test::Holds(here.into(), 1), contents),
    ];
    let mut steps = Vec::new();
    if let Some((is_dark, shown_dark)) = darkness {
        let turn = |to: bool| {
            let was = if to { !Test::Flag(shown_dark) } else { Test::Flag(shown_dark) };
            let change = [Step::SetFlag(shown_dark, to), Step::SetFlag(Flag::ROOM_CHANGED, true)];
            vec![Step::when(was, change.into())]
        };
        steps.push(Step::If(is_dark, turn(true), turn(false)));
        view = vec![Step::If(Test::Flag(shown_dark), vec![say("It's too dark to see.\n")], view)];
    }
    let drawn = vec![Step::EndPanel, Step::SetFlag(Flag::ROOM_CHANGED, false)];
    let draw = [vec![Step::BeginPanel], view, drawn].concat();
    steps.push(Step::when(Test::Flag(Flag::ROOM_CHANGED), draw));
    steps
}
