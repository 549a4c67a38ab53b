//! What an interpreter of `.dat` games does by itself, as routines. A game gets those it uses.

use anyhow::Result;

use super::lower::{Count, Lowering, TREASURE_TRAIT};
use crate::flat::{self, NOUN_PROPERTY, is_direction, no_noun, refuse};
use crate::model::Step::{self, Halt, Stop};
use crate::model::{
    Among, Amount, Arithmetic, Call, Flag, Origin, RoutineId, Test, Thing, Value, Variable,
};

pub const NIGHT: i64 = 15;
const LIGHT_USED_UP: i64 = 16;
/// Ours, and out of the game's reach: the room is shown as dark.
const DARK: i64 = -1;
const LAMP: i64 = 9;
const LIGHT_WARNINGS: i16 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stock {
    Automatic,
    Die,
    EndTurn,
    GameOver,
    Inventory,
    NotYet,
    Pause,
    Refill,
    Save,
    Score,
    ShowRoom,
    SwapRoom(i64),
    Take,
    Walk,
}

impl Stock {
    fn name(self) -> String {
        let name = match self {
            Stock::Automatic => "automatic lines",
            Stock::Die => "die",
            Stock::EndTurn => "end turn",
            Stock::GameOver => "end game",
            Stock::Inventory => "show inventory",
            Stock::NotYet => "not yet",
            Stock::Pause => "show and wait",
            Stock::Refill => "refill lamp",
            Stock::Save => "save game",
            Stock::Score => "show score",
            Stock::ShowRoom => "show room",
            Stock::SwapRoom(slot) => return format!("swap with room {slot}"),
            Stock::Take => "pick up",
            Stock::Walk => "walk",
        };
        name.into()
    }
}

/// Only these flags mean the same in every game.
pub fn flag_label(number: i64) -> Option<&'static str> {
    match number {
        NIGHT => Some("night"),
        LIGHT_USED_UP => Some("light used up"),
        DARK => Some("shown dark"),
        _ => None,
    }
}

fn say(text: &str) -> Step {
    Step::say(text)
}

/// Adds the turn, and the two verbs that follow the game's own.
pub fn finish(game: &mut Lowering) -> Result<()> {
    let unknown = vec![
        Step::when(
            Test::All(vec![!no_noun(), is_direction()]),
            vec![game.call(Stock::Walk)?, Stop],
        ),
        Step::If(
            no_noun(),
            vec![say("Pardon?\n")],
            vec![say("I don't know how to "), Step::Echo, say(".\n")],
        ),
        Halt,
    ];
    for (name, steps) in [("unknown verb", unknown), ("RESTORE", flat::restore(vec![Stop]))] {
        let routine = game.model.add_routine(name, steps);
        game.model.performed.push(routine);
    }
    let restoring = Thing(game.model.performed.len() as u8);
    let start = vec![Step::SetFlag(Flag::ROOM_CHANGED, true), game.call(Stock::Automatic)?, Halt];
    let again = vec![Test::Flag(Flag::OVER), !Test::Same(Variable::VERB.into(), restoring.into())];
    let unanswered = Step::If(
        Test::WordMatched,
        vec![game.call(Stock::NotYet)?],
        vec![say("I don't understand.\n")],
    );
    let mut turn = vec![
        Step::when(Test::All(again), [vec![Step::Restart], start.clone()].concat()),
        Step::when(!Test::PerformStops(Variable::VERB), vec![unanswered]),
    ];
    turn.extend(game.steps(Stock::EndTurn)?);
    game.model.hooks =
        vec![game.model.add_routine("start", start), game.model.add_routine("turn", turn)];
    Ok(())
}

impl Lowering<'_> {
    pub fn stock(&mut self, stock: Stock) -> Result<RoutineId> {
        if let Some(&routine) = self.stock.get(&stock) {
            return Ok(routine);
        }
        let steps = self.steps(stock)?;
        let routine = self.model.add_routine(&stock.name(), steps);
        if stock == Stock::Automatic {
            let origin = Origin { heading: "automatic lines".into(), place: "every turn".into() };
            self.model.origins.insert(routine, origin);
        }
        if stock == Stock::Take {
            let parameter = self.model.add_variable(Thing::NOTHING, false);
            self.model.routines[routine.0].parameter = Some(parameter);
        }
        self.stock.insert(stock, routine);
        Ok(routine)
    }

    pub fn call(&mut self, stock: Stock) -> Result<Step> {
        Ok(Step::call(self.stock(stock)?))
    }

    fn call_on(&mut self, stock: Stock, argument: Value) -> Result<Call> {
        Ok(Call { routine: self.stock(stock)?, argument: Some(argument) })
    }

    fn steps(&mut self, stock: Stock) -> Result<Vec<Step>> {
        let (player, it) = (self.player(), self.scratch);
        // `stock` declares a routine's parameter next.
        let given = Variable(self.model.variables.len());
        Ok(match stock {
            Stock::Automatic => {
                [self.automatic_lines()?, vec![self.call(Stock::ShowRoom)?]].concat()
            }
            Stock::Die => vec![
                say("I'm dead!\n"),
                Step::SetFlag(self.flag(NIGHT), false),
                Step::Go(self.room(self.file.rooms.len() as i64 - 1)?.into()),
            ],
            Stock::EndTurn => [self.burn_light(), vec![self.call(Stock::Automatic)?]].concat(),
            Stock::GameOver => vec![
                self.call(Stock::ShowRoom)?,
                say(flat::GAME_OVER),
                Step::SetFlag(Flag::OVER, true),
                Halt,
            ],
            Stock::Inventory => flat::inventory(player, Step::SayContents(player.into())),
            Stock::NotYet => vec![say("I can't do that yet.\n")],
            Stock::Pause => vec![self.call(Stock::ShowRoom)?, Step::Pause],
            Stock::Refill => self.refill()?,
            Stock::Save => vec![flat::save()],
            Stock::Score => self.score()?,
            Stock::ShowRoom => self.show_room()?,
            Stock::SwapRoom(slot) => {
                let stored = self.stored_room(slot);
                vec![
                    Step::Assign(it, stored.into()),
                    Step::Assign(stored, Variable::HERE.into()),
                    Step::Go(it.into()),
                ]
            }
            Stock::Take => {
                let limit = u8::try_from(self.file.carrying_limit).ok();
                let full = limit.map(|limit| Test::Holds(player.into(), limit));
                let check = full.map(|full| refuse(full, flat::TOO_MUCH));
                check.into_iter().chain([Step::Move(given.into(), player.into())]).collect()
            }
            Stock::Walk => self.walk()?,
        })
    }

    pub fn built_in_go(&mut self) -> Result<Vec<Step>> {
        let walk = vec![self.call(Stock::Walk)?, Stop];
        Ok(vec![refuse(no_noun(), "Which way?\n"), Step::when(is_direction(), walk)])
    }

    fn walk(&mut self) -> Result<Vec<Step>> {
        let (dark, room) = (Test::Flag(self.flag(DARK)), self.scratch);
        let exit = Value::Property(Box::new(Variable::HERE.into()), Variable::WORD.into());
        let fall = vec![say("I fell and broke my neck!\n"), self.call(Stock::Die)?];
        Ok(vec![
            Step::when(dark.clone(), vec![say("It's risky to move in the dark!\n")]),
            Step::Assign(room, exit),
            Step::when(
                !Test::Same(room.into(), Thing::NOTHING.into()),
                vec![Step::Go(room.into()), Stop],
            ),
            Step::If(dark, fall, vec![say("I can't go that way.\n")]),
        ])
    }

    /// Runs the steps for the first thing in the place that has the typed noun, then stops.
    fn for_named(&self, place: Value, steps: Vec<Step>) -> Step {
        let noun = Value::Property(Box::new(self.scratch.into()), NOUN_PROPERTY.into());
        let named =
            Step::when(Test::Same(noun, Variable::WORD.into()), [steps, vec![Stop]].concat());
        Step::Each(self.scratch, Among::Contents(place), vec![named])
    }

    pub fn built_in_get(&mut self) -> Result<Vec<Step>> {
        let refused = Test::Stops(self.call_on(Stock::Take, self.scratch.into())?);
        let take = vec![Step::when(refused, vec![Stop]), say("OK.\n")];
        Ok(vec![
            refuse(no_noun(), "What?\n"),
            self.for_named(Variable::HERE.into(), take),
            self.for_named(self.player().into(), vec![say("I have it.\n")]),
            say(flat::CANNOT_TAKE),
            Stop,
        ])
    }

    pub fn built_in_drop(&self) -> Vec<Step> {
        let drop = vec![Step::Move(self.scratch.into(), Variable::HERE.into()), say("OK.\n")];
        vec![
            refuse(no_noun(), "What?\n"),
            self.for_named(self.player().into(), drop),
            say(flat::CANNOT_DROP),
            Stop,
        ]
    }

    fn show_room(&mut self) -> Result<Vec<Step>> {
        let dark = self.flag(DARK);
        let mut unlit = vec![Test::Flag(self.flag(NIGHT))];
        unlit.extend(self.item(LAMP).map(|lamp| !Test::CarriedOrHere(lamp.into())));
        Ok(flat::show_room(Some((Test::All(unlit), dark))))
    }

    fn burn_light(&mut self) -> Vec<Step> {
        let (Ok(lamp), 1..) = (self.item(LAMP), self.file.light) else { return Vec::new() };
        let light = self.number(Count::Light);
        let at_most = |turns| Test::AtMost(light, Amount::Constant(turns));
        let mut out =
            vec![say("My light is out.\n"), Step::SetFlag(self.flag(LIGHT_USED_UP), true)];
        if self.quirks.remove_lamp {
            out.push(Step::Move(lamp.into(), Thing::NOTHING.into()));
        }
        let warning = flat::light_left(light);
        let low = Test::All(vec![at_most(LIGHT_WARNINGS), Test::CarriedOrHere(lamp.into())]);
        let burning = Test::All(vec![!Test::In(lamp.into(), Thing::NOTHING.into()), !at_most(0)]);
        let burn = vec![
            Step::Calculate(light, Arithmetic::Subtract, Amount::Constant(1)),
            Step::If(at_most(0), out, vec![Step::when(low, warning)]),
        ];
        vec![Step::when(burning, burn)]
    }

    fn refill(&mut self) -> Result<Vec<Step>> {
        Ok(vec![
            Step::Calculate(
                self.number(Count::Light),
                Arithmetic::Set,
                Amount::Constant(self.light()),
            ),
            Step::SetFlag(self.flag(LIGHT_USED_UP), false),
            Step::Move(self.item(LAMP)?.into(), self.player().into()),
        ])
    }

    /// Each treasure adds its share of 100. What the shares leave over is gathered until it makes
    /// a point.
    fn score(&mut self) -> Result<Vec<Step>> {
        let Ok(total @ 1..) = i16::try_from(self.file.treasures) else {
            return Ok(vec![say("Treasures stored: 0. Score: 0 of 100.\n")]);
        };
        let (stored, score) = (self.number(Count::Treasures), self.number(Count::Score));
        let calculate = |number, how, by| Step::Calculate(number, how, Amount::Constant(by));
        let add = |number, by| calculate(number, Arithmetic::Add, by);
        let mut steps = Vec::from([score, stored].map(|it| calculate(it, Arithmetic::Set, 0)));
        let mut count = vec![add(stored, 1), add(score, 100 / total)];
        if 100 % total != 0 {
            let rest = self.number(Count::Remainder);
            let carry = vec![calculate(rest, Arithmetic::Subtract, total), add(score, 1)];
            steps.push(calculate(rest, Arithmetic::Set, 0));
            count.push(add(rest, 100 % total));
            count.push(Step::when(!Test::AtMost(rest, Amount::Constant(total - 1)), carry));
        }
        let store = Among::Contents(self.room(self.file.treasure_room)?.into());
        let count = Step::when(Test::HasTrait(self.scratch.into(), TREASURE_TRAIT), count);
        let win = vec![say("You have won!\n"), self.call(Stock::GameOver)?];
        steps.extend([
            Step::Each(self.scratch, store, vec![count]),
            say("Treasures stored: "),
            Step::SayNumber(stored),
            say(". Score: "),
            Step::SayNumber(score),
            say(" of 100.\n"),
            Step::when(Test::Equals(score, Amount::Constant(100)), win),
        ]);
        Ok(steps)
    }
}
