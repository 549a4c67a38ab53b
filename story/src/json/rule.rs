//! A rule or event, decoded: what it asks and what it does, in the model's things.

use anyhow::{Context, Result};

use super::file::Line;
use super::library::Stock;
use super::lower::{Count, Lowering, Switch};
use crate::flat::{TOO_MUCH, amount, split_condition, split_pair};
use crate::model::{Arithmetic, Flag, Step, Test, Thing, Value, Variable};

/// Any more are ignored.
const MOST_CONDITIONS: usize = 7;
const MOST_ACTIONS: usize = 2;

pub struct Rule {
    /// The rule's comment, or else its number.
    pub name: String,
    pub conditions: Vec<Condition>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Condition {
    pub fact: Fact,
    pub holds: bool,
}

/// Each is of the time before the turn, unless it says "now".
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Carried(Thing),
    Here(Thing),
    CarriedOrHere(Thing),
    /// The item was carried, or was where the player is now.
    CarriedOrHereNow(Thing),
    In(Thing, Thing),
    At(Thing),
    AtNow(Thing),
    Flag(Flag),
    CarriesAnything,
    TurnAtMost(i64),
    LightIsEmptyNow,
}

impl Rule {
    /// Whether no turn can run both.
    pub fn excludes(&self, other: &Rule) -> bool {
        let denies = |one: &Condition, other: &Condition| one.denies(*other) || other.denies(*one);
        self.conditions.iter().any(|one| other.conditions.iter().any(|other| denies(one, other)))
    }
}

impl Condition {
    fn denies(self, other: Condition) -> bool {
        use Fact::{At, Carried, CarriedOrHere, CarriedOrHereNow, Here, LightIsEmptyNow};
        self.holds
            && match (self.fact, other.fact, other.holds) {
                (CarriedOrHereNow(_) | LightIsEmptyNow, ..) => false,
                (At(one), At(other), true) => one != other,
                (Carried(one), Here(other), true) => one == other,
                (Carried(one) | Here(one), CarriedOrHere(other), false) => one == other,
                (one, other, holds) => one == other && !holds,
            }
    }
}

impl Line {
    /// Each a kind and a value. Kind 0 queues an argument.
    fn decoded_conditions(&self) -> impl Iterator<Item = (i64, i64)> {
        let words = self.conditions.iter().take(MOST_CONDITIONS).filter(|&&word| word != 0);
        words.map(|&word| split_condition(word.into()))
    }

    pub fn asks_about_item_0(&self) -> bool {
        self.decoded_conditions().any(|it| matches!(it, (1..=3 | 5 | 6 | 12..=14 | 17 | 18, 0)))
    }
}

impl Lowering<'_> {
    pub fn rule(&mut self, line: &Line, index: usize, is_event: bool) -> Result<Rule> {
        let number = format!("{} {index}", if is_event { "event" } else { "rule" });
        let place = line.comment().map_or(number.clone(), |it| format!("{number} ({it})"));
        let asked = line.decoded_conditions().filter(|it| it.0 != 0);
        let conditions: Result<_> =
            asked.map(|(kind, value)| self.condition(kind, value, is_event)).collect();
        Ok(Rule {
            name: line.comment().unwrap_or(number),
            conditions: conditions.context(place.clone())?,
            steps: self.actions(line).context(place)?,
        })
    }

    fn condition(&mut self, kind: i64, value: i64, is_event: bool) -> Result<Condition> {
        let fact = match kind {
            1 | 5 => Fact::Carried(self.item(value)?),
            2 => Fact::Here(self.item(value)?),
            3 | 6 => Fact::CarriedOrHere(self.item(value)?),
            4 if is_event => Fact::AtNow(self.room(value)?),
            4 | 7 => Fact::At(self.room(value)?),
            8 | 9 => Fact::Flag(self.flag(Switch::Numbered(value))),
            10 | 11 => Fact::CarriesAnything,
            12 => Fact::CarriedOrHereNow(self.item(value)?),
            13 | 14 => Fact::In(self.item(value)?, Thing::NOTHING),
            15 => Fact::TurnAtMost(value),
            16 => Fact::TurnAtMost((value - 1).max(0)),
            17 | 18 => {
                Fact::In(self.item(value)?, self.place(self.file.items[value as usize].loc)?)
            }
            _ => Fact::LightIsEmptyNow,
        };
        let is_denied = matches!((kind, value), (5..=7 | 9 | 11..=13 | 16 | 18, _) | (19, 1..));
        Ok(Condition { fact, holds: !is_denied })
    }

    /// Low messages come first and high ones last, whatever their slots.
    fn actions(&mut self, line: &Line) -> Result<Vec<Step>> {
        let mut arguments = line.decoded_conditions().filter(|it| it.0 == 0).map(|it| it.1);
        let (mut early, mut steps, mut late) = (Vec::new(), Vec::new(), Vec::new());
        for op in line.actions.iter().take(MOST_ACTIONS).flat_map(|&it| split_pair(it.into())) {
            match op {
                0 => {}
                1..=51 => early.push(self.message(op)?),
                102.. => late.push(self.message(op - 50)?),
                // Going anywhere shows the room afresh.
                64 | 70 if steps.iter().any(|step| matches!(step, Step::Go(_))) => {}
                _ => {
                    let count = match op {
                        62 | 72 => 2,
                        52..=55 | 58..=60 | 65 | 74 | 79 | 82 | 83 => 1,
                        _ => 0,
                    };
                    let given: Vec<i64> = arguments.by_ref().take(count).collect();
                    steps.extend(self.op(op, &given)?);
                }
            }
        }
        Ok([early, steps, late].concat())
    }

    fn op(&mut self, op: i64, arguments: &[i64]) -> Result<Vec<Step>> {
        let player = self.model.player;
        let put = |item, place: Value| anyhow::Ok(Step::Move(self.item(item)?.into(), place));
        let step = match (op, arguments) {
            (52, &[item]) => {
                let take = vec![put(item, player.into())?, Step::say("OK.\n")];
                Step::If(self.hands_are_full(), vec![Step::say(TOO_MUCH)], take)
            }
            (53, &[item]) => put(item, Variable::HERE.into())?,
            (54, &[room]) => Step::Go(self.room(room)?.into()),
            (55 | 59, &[item]) => put(item, Thing::NOTHING.into())?,
            (56 | 57, _) => Step::SetFlag(self.flag(Switch::Night), op == 56),
            (58 | 60, &[flag]) => Step::SetFlag(self.flag(Switch::Numbered(flag)), op == 58),
            (61, _) => self.call(Stock::Die),
            (62, &[item, place]) => put(item, self.place(place)?.into())?,
            (63, _) => self.call(Stock::Win),
            (64 | 70, _) => Step::SetFlag(Flag::ROOM_CHANGED, true),
            (65, &[item]) => put(item, self.first_room.into())?,
            (67 | 68, _) => Step::SetFlag(self.flag(Switch::Numbered(0)), op == 67),
            (69, _) => {
                let turns = i64::from(self.file.headers.light_time) + 1;
                Step::Calculate(self.number(Count::Light), Arithmetic::Set, amount(turns))
            }
            (72, &[one, other]) => Step::Swap(self.item(one)?.into(), self.item(other)?.into()),
            (74, &[item]) => put(item, player.into())?,
            (77, _) => {
                let counter = self.number(Count::Counter);
                let lessen = Step::Calculate(counter, Arithmetic::Subtract, amount(1));
                Step::when(!Test::AtMost(counter, amount(0)), vec![lessen])
            }
            (78, _) => {
                return Ok(vec![Step::SayNumber(self.number(Count::Counter)), Step::say("\n")]);
            }
            (79, &[value]) => self.count(Arithmetic::Set, value),
            (82, &[value]) => self.count(Arithmetic::Add, value),
            (83, &[value]) => self.count(Arithmetic::Subtract, value),
            (84, _) => return Ok(vec![Step::Echo, Step::say(" ")]),
            (85, _) => return Ok(vec![Step::Echo, Step::say("\n")]),
            (86, _) => Step::say("\n"),
            (90, _) => Step::SetFlag(self.flag(Switch::EventsStopped), true),
            // The other ops do nothing. Nor does one that lacks its argument.
            _ => return Ok(Vec::new()),
        };
        Ok(vec![step])
    }

    fn count(&mut self, arithmetic: Arithmetic, value: i64) -> Step {
        self.model.signed_numbers |= arithmetic == Arithmetic::Subtract;
        Step::Calculate(self.number(Count::Counter), arithmetic, amount(value))
    }

    fn message(&self, number: i64) -> Result<Step> {
        let text = self.file.messages.get(&number.to_string());
        Ok(text.with_context(|| format!("there is no message {number}"))?.line())
    }
}
