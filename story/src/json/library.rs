//! What the interpreter of JSON games does by itself, as routines. A game gets those it uses.

use super::lower::{Count, Lowering, Switch};
use super::order::when_all;
use crate::flat::{self, NOUN_PROPERTY, TOO_MUCH, amount, is_direction, no_noun, refuse};
use crate::model::Step::{self, Halt, Return, Stop};
use crate::model::{
    Among, Arithmetic, Flag, Origin, RoutineId, State, Test, Thing, Value, Variable,
};

const DESCRIBED: State = State(0);
const LIGHT_WARNINGS: [i64; 5] = [5, 10, 15, 20, 25];
const HELP: &str = "Give me a verb and a noun, such as GO NORTH or GET LAMP. I also know LOOK, I for \
    inventory, DROP ALL, SCORE, SAVE, RESTORE and QUIT.\n";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stock {
    Die,
    Drop,
    Go,
    Help,
    Inventory,
    Load,
    Look,
    Quit,
    Save,
    Score,
    ShowRoom,
    Take,
    Win,
}

fn say(text: &str) -> Step {
    Step::say(text)
}

fn is_nothing(value: impl Into<Value>) -> Test {
    Test::Same(value.into(), Thing::NOTHING.into())
}

fn has_typed_noun(item: Variable) -> Test {
    Test::Same(Value::of(item.into(), NOUN_PROPERTY), Variable::WORD.into())
}

impl Lowering<'_> {
    pub fn stock(&mut self, stock: Stock) -> RoutineId {
        if let Some(&routine) = self.stock.get(&stock) {
            return routine;
        }
        let (headers, end) = (&self.file.headers, Step::SetFlag(Flag::OVER, true));
        let (name, steps) = match stock {
            Stock::Die => ("die", vec![headers.death_message.line(), end]),
            Stock::Drop => ("drop what is named", self.drop()),
            Stock::Go => ("go that way", Vec::new()),
            Stock::Help => ("give help", vec![say(HELP), Halt]),
            Stock::Inventory => ("list what is carried", self.inventory()),
            Stock::Load => ("explain loading", vec![say("To load a game, type RESTORE.\n"), Halt]),
            Stock::Look => ("look around", self.look()),
            Stock::Quit => ("give up", vec![end]),
            Stock::Save => ("save the game", vec![flat::save()]),
            Stock::Score => ("tell the score", self.score()),
            Stock::ShowRoom => ("show room", self.show_room()),
            Stock::Take => ("take what is named", self.take()),
            Stock::Win => {
                ("win", vec![headers.game_won_message.line(), self.call(Stock::Score), end])
            }
        };
        let routine = self.model.add_routine(name, steps);
        self.stock.insert(stock, routine);
        routine
    }

    pub fn call(&mut self, stock: Stock) -> Step {
        Step::call(self.stock(stock))
    }

    /// Adds the hooks, and the two verbs that follow the game's own. `first` notes what the events
    /// need to know of the time before the turn.
    pub fn add_turn(&mut self, first: Vec<Step>, events: Vec<Step>) {
        let unknown = vec![
            Step::when(no_noun(), vec![say("Pardon?\n"), Halt]),
            say("I don't know how to "),
            Step::Echo,
            say(".\n"),
            Stop,
        ];
        let restore = flat::restore(vec![self.call(Stock::ShowRoom), Halt]);
        for (name, steps) in [("unknown verb", unknown), ("RESTORE", restore)] {
            let routine = self.model.add_routine(name, steps);
            self.model.performed.push(routine);
        }
        let restoring = Thing(self.model.performed.len() as u8);
        let is_playing = !Test::Same(Variable::VERB.into(), restoring.into());
        let start = self.start();
        let start = self.model.add_routine("start", start);
        let again = Test::All(vec![Test::Flag(Flag::OVER), is_playing.clone()]);

        let mut turn = vec![Step::when(again, vec![Step::Restart, Step::call(start)])];
        turn.extend(self.count_turn());
        turn.push(Step::Assign(self.first_room, Variable::HERE.into()));
        turn.extend(first);
        let stopped = self.flags.get(&Switch::EventsStopped).copied();
        turn.extend(stopped.map(|flag| Step::SetFlag(flag, false)));
        let unanswered = !Test::PerformStops(Variable::VERB);
        turn.push(Step::If(
            Test::All(vec![!no_noun(), is_direction(), is_playing]),
            vec![self.call(Stock::Go)],
            vec![Step::when(unanswered, vec![say("I can't do that here and now.\n")])],
        ));
        if !events.is_empty() {
            let events = self.model.add_routine("run an event", events);
            let origin = Origin { heading: "events".into(), place: "every turn".into() };
            self.model.origins.insert(events, origin);
            let calm = [Flag::OVER].into_iter().chain(stopped).map(|flag| !Test::Flag(flag));
            turn.extend(when_all(calm.collect(), vec![Step::call(events)]));
        }
        let go_on = [self.burn_light(), vec![self.call(Stock::ShowRoom)]].concat();
        turn.push(Step::If(Test::Flag(Flag::OVER), vec![say(flat::GAME_OVER)], go_on));
        self.model.hooks = vec![start, self.model.add_routine("turn", turn)];
    }

    fn start(&mut self) -> Vec<Step> {
        let headers = &self.file.headers;
        let mut opening = format!("{}\n", headers.title.0);
        if !headers.author.0.is_empty() {
            opening += &format!("by {}\n", headers.author.0);
        }
        opening += &format!("\n{}", headers.intro_text.0);
        let opening = Some(opening.trim()).filter(|it| !it.is_empty());
        let show = [Step::SetFlag(Flag::ROOM_CHANGED, true), self.call(Stock::ShowRoom), Halt];
        opening.map(|text| Step::Say(format!("{text}\n\n"))).into_iter().chain(show).collect()
    }

    /// The count stops before it would overflow.
    fn count_turn(&self) -> Option<Step> {
        let turn = *self.numbers.get(&Count::Turn)?;
        let count = Step::Calculate(turn, Arithmetic::Add, amount(1));
        Some(Step::when(Test::AtMost(turn, amount(i64::from(i16::MAX) - 1)), vec![count]))
    }

    /// The walk comes first, and the rules for its direction may undo it.
    pub fn add_going(&mut self, rules: Vec<Step>) {
        let exit = self.variable("destination", false);
        let way = Value::Property(Box::new(Variable::HERE.into()), Variable::WORD.into());
        let mut steps = vec![Step::Assign(exit, way)];
        let mut fall = Vec::new();
        if let (Some(dark), Some((last, _))) = (self.darkness(), self.rooms().last()) {
            let text = "I fell in the dark and broke my neck! Type RESTORE or QUIT.\n";
            fall.push(Step::when(dark, vec![say(text), Step::Go(last.into())]));
        }
        steps.push(Step::If(!is_nothing(exit), vec![Step::Go(exit.into())], fall));
        if !rules.is_empty() {
            steps.push(Step::call(self.model.add_routine("follow the rules for going", rules)));
        }
        let stayed = Test::Same(Variable::HERE.into(), self.first_room.into());
        let blocked = Test::All(vec![is_nothing(exit), stayed]);
        steps.push(Step::when(blocked, vec![say("I can't go that way.\n")]));
        let routine = self.stock(Stock::Go);
        self.model.routines[routine.0].steps = steps;
    }

    /// Takes the last item here that has the typed noun, and stops if it has said anything.
    fn take(&mut self) -> Vec<Step> {
        let (item, found) = (self.variable("item", false), self.variable("named item", false));
        let choose = Step::when(has_typed_noun(item), vec![Step::Assign(found, item.into())]);
        let fakes = self.items().filter(|it| it.1.fake_take).map(|it| it.0).collect();
        let is_fake = self.is_among(found, "taken only by rules", fakes);
        let mut steps = vec![
            Step::Assign(found, Thing::NOTHING.into()),
            Step::Each(item, Among::Contents(Variable::HERE.into()), vec![choose]),
            Step::when(is_nothing(found), vec![Return]),
        ];
        steps.extend(is_fake.map(|test| Step::when(test, vec![Return])));
        steps.extend([
            refuse(self.hands_are_full(), TOO_MUCH),
            Step::Move(found.into(), self.model.player.into()),
            say("OK.\n"),
            Stop,
        ]);
        steps
    }

    /// Drops every item that has the typed noun, and stops if there was one.
    fn drop(&mut self) -> Vec<Step> {
        let (item, found) = (self.variable("item", false), self.variable("named item", false));
        let is_all = Test::Same(Variable::WORD.into(), self.all.into());
        let drop =
            vec![Step::Move(item.into(), Variable::HERE.into()), Step::Assign(found, item.into())];
        let drop = Step::when(Test::Any(vec![is_all, has_typed_noun(item)]), drop);
        vec![
            Step::Assign(found, Thing::NOTHING.into()),
            Step::Each(item, Among::Contents(self.model.player.into()), vec![drop]),
            refuse(!is_nothing(found), "OK.\n"),
        ]
    }

    fn inventory(&mut self) -> Vec<Step> {
        let player = self.model.player;
        let noted: Vec<_> = self.items().filter(|it| !it.1.inv_modifier.0.is_empty()).collect();
        if noted.is_empty() {
            return flat::inventory(player, Step::SayContents(player.into()));
        }
        let each = self.variable("item", false);
        let mut name = Step::SayName(each.into());
        for (thing, item) in noted.into_iter().rev() {
            let noted = Step::Say(item.listed(&format!(" ({})", item.inv_modifier.0)));
            name = Step::If(Test::Same(each.into(), thing.into()), vec![noted], vec![name]);
        }
        flat::inventory(player, Step::Each(each, Among::Contents(player.into()), vec![name]))
    }

    fn score(&mut self) -> Vec<Step> {
        let score = self.number(Count::Score);
        let mut steps = vec![Step::Calculate(score, Arithmetic::Set, amount(0))];
        let mut most = 0;
        for (number, info) in (0..).zip(&self.file.bit_flag_info) {
            most += i64::from(info.value);
            if info.value > 0 {
                let add = Step::Calculate(score, Arithmetic::Add, amount(info.value.into()));
                steps.push(Step::when(Test::Flag(self.flag(Switch::Numbered(number))), vec![add]));
            }
        }
        steps.extend([say("Score: "), Step::SayNumber(score), Step::Say(format!(" of {most}.\n"))]);
        steps
    }

    fn descriptions(&self) -> Vec<(Thing, String)> {
        let described = self.rooms().filter(|(_, room)| !room.desc.0.is_empty());
        described.map(|(thing, room)| (thing, format!("{}\n", room.desc.0))).collect()
    }

    fn look(&self) -> Vec<Step> {
        let forget = Step::SetState(Variable::HERE.into(), DESCRIBED, false);
        let forget = (!self.descriptions().is_empty()).then_some(forget);
        forget.into_iter().chain([Step::SetFlag(Flag::ROOM_CHANGED, true)]).collect()
    }

    /// A description is too long for the panel, so it scrolls with the replies.
    fn show_room(&mut self) -> Vec<Step> {
        let here = Variable::HERE;
        let dark = self.darkness();
        let shown_dark = dark.is_some().then(|| self.flag(Switch::ShownDark));
        let mut steps = flat::show_room(dark.zip(shown_dark));
        let descriptions = self.descriptions();
        if !descriptions.is_empty() {
            self.model.states.push(Vec::new());
            self.model.labels.states.insert(DESCRIBED, "described".into());
            let mut tests = vec![!Test::HasState(here.into(), DESCRIBED)];
            tests.extend(shown_dark.map(|flag| !Test::Flag(flag)));
            tests.push(Test::SaysFor(here.into(), descriptions));
            steps.extend(when_all(tests, vec![Step::SetState(here.into(), DESCRIBED, true)]));
        }
        steps
    }

    /// A test that the player cannot see, unless that never happens.
    fn darkness(&mut self) -> Option<Test> {
        let rooms = self.rooms().filter(|it| it.1.dark).map(|it| it.0).collect();
        let night = self.flags.get(&Switch::Night).map(|&flag| Test::Flag(flag));
        let causes: Vec<Test> =
            night.into_iter().chain(self.is_among(Variable::HERE, "unlit", rooms)).collect();
        let carried = self.lamp().map(|lamp| Test::In(lamp.into(), self.model.player.into()));
        (!causes.is_empty()).then(|| {
            Test::All([Test::Any(causes)].into_iter().chain(carried.map(|it| !it)).collect())
        })
    }

    /// A game with no lamp may name any item.
    fn lamp(&self) -> Option<Thing> {
        self.item(self.file.headers.light_on_item_id?).ok()
    }

    fn burn_light(&self) -> Vec<Step> {
        let (Some(lamp), Some(&light)) = (self.lamp(), self.numbers.get(&Count::Light)) else {
            return Vec::new();
        };
        let headers = &self.file.headers;
        let go_out = match headers.light_off_item_id.and_then(|it| self.item(it).ok()) {
            Some(unlit) => Step::Swap(lamp.into(), unlit.into()),
            None => Step::Move(lamp.into(), Thing::NOTHING.into()),
        };
        let is_at = |turns| Test::Equals(light, amount(turns));
        let is_low = Test::Any(LIGHT_WARNINGS.map(is_at).into());
        let burn = vec![
            Step::Calculate(light, Arithmetic::Subtract, amount(1)),
            Step::when(is_at(0), vec![go_out, say("My light is out.\n")]),
            Step::when(is_low, flat::light_left(light)),
        ];
        when_all(vec![Test::In(lamp.into(), self.model.player.into()), !is_at(0)], burn)
    }
}
