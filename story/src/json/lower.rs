//! Lowers a JSON game's world to the model, and numbers and labels its state as it is used.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::file::{File, Item, Room, Text};
use super::library::Stock;
use crate::flat::{DIRECTIONS, NOUN_PROPERTY, THING_LIMIT, listed};
use crate::model::{Flag, Model, Number, RoutineId, Step, Test, Thing, Trait, Variable};

const CARRIED: i64 = 999;
const FLAG_LIMIT: usize = 256;

pub struct Lowering<'a> {
    pub file: &'a File,
    pub model: Model,
    /// The room that the turn began in.
    pub first_room: Variable,
    /// The meaning of the noun in DROP ALL.
    pub all: Thing,
    pub stock: BTreeMap<Stock, RoutineId>,
    /// The routines of rules that serve several commands.
    pub shared: BTreeMap<usize, RoutineId>,
    pub flags: BTreeMap<Switch, Flag>,
    pub numbers: BTreeMap<Count, Number>,
    former_places: BTreeMap<Thing, Variable>,
    /// 1, unless item 0 is more than the usual placeholder.
    first_item: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    Numbered(i64),
    Night,
    ShownDark,
    Answered,
    EventsStopped,
    RuleApplies(usize),
    EventIsDue(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Counter,
    Light,
    Score,
    Turn,
}

pub fn lower(name: &str, file: &File) -> Result<Model> {
    let count = file.rooms.len() + file.items.len();
    ensure!(
        count <= THING_LIMIT,
        "the game has {count} rooms and items, and the limit is {THING_LIMIT}"
    );
    ensure!(file.rooms.len() > 1, "the game needs a room besides room 0, which is out of play");
    let points: i32 = file.bit_flag_info.iter().map(|it| i32::from(it.value.max(0))).sum();
    ensure!(
        points <= i16::MAX.into(),
        "the flags score {points} points; the limit is {}",
        i16::MAX
    );

    let has_item_0 = file.items.first().is_some_and(|item| item.loc > 0)
        || file.vocab.iter().chain(&file.events).any(|line| line.asks_about_item_0());
    let title = file.headers.title.0.replace('\n', " ");
    let mut lowering = Lowering {
        file,
        model: Model {
            title: if title.is_empty() { name.into() } else { title },
            directions: DIRECTIONS.len() as u8,
            player: Thing((DIRECTIONS.len() + file.rooms.len()) as u8),
            flags: 2,
            ..Model::default()
        },
        first_room: Variable::HERE,
        all: Thing::NOTHING,
        stock: BTreeMap::new(),
        shared: BTreeMap::new(),
        flags: BTreeMap::new(),
        numbers: BTreeMap::new(),
        former_places: BTreeMap::new(),
        first_item: usize::from(!has_item_0),
    };
    lowering.world()?;
    lowering.words_and_rules()?;
    lowering.note_landmarks();
    let flags = lowering.model.flags;
    ensure!(flags <= FLAG_LIMIT, "the game needs {flags} flags; the limit is {FLAG_LIMIT}");
    Ok(lowering.model)
}

impl<'a> Lowering<'a> {
    fn world(&mut self) -> Result<()> {
        let file = self.file;
        ensure!(file.headers.origin != 0, "the origin is room 0, which is out of play");
        let start = self.room(file.headers.origin).context("the origin")?;
        for saved in [true, false, false] {
            self.model.add_variable(start, saved);
        }
        self.first_room = self.variable("room the turn began in", true);

        let mut names = vec![String::new()];
        names.extend(DIRECTIONS.map(|direction| format!(" {direction}")));
        names.extend(self.rooms().map(|(_, room)| room.heading()));
        names.push(String::new());
        names.extend(self.items().map(|(_, item)| item.listed("")));

        let mut properties = vec![Vec::new(); DIRECTIONS.len() + 1];
        for (number, (thing, room)) in (1..).zip(self.rooms()) {
            for (exits, exit) in properties.iter_mut().zip(&room.exits).skip(1) {
                if let Some(exit @ 1..) = *exit {
                    let to =
                        self.room(exit).with_context(|| format!("an exit of room {number}"))?;
                    exits.push((thing, to.0));
                }
            }
        }
        for (number, item) in file.items.iter().enumerate().skip(self.first_item) {
            let place = self.place(item.loc).with_context(|| format!("item {number}"))?;
            self.model.places.push(place);
        }
        let prose = names.iter().chain(file.messages.values().map(|text| &text.0));
        let prose = prose.flat_map(|text| text.bytes());
        self.model.identity = prose.filter(u8::is_ascii_alphanumeric).collect();
        self.model.names = names;
        self.model.properties = properties;
        self.model.labels.properties.insert(NOUN_PROPERTY, "handle".into());
        Ok(())
    }

    fn note_landmarks(&mut self) {
        let (rooms, items, portable) = (self.rooms(), self.items(), self.portable());
        let landmarks = &mut self.model.landmarks;
        landmarks.dark = rooms.filter(|it| it.1.dark).map(|it| (it.0, None)).collect();
        landmarks.fixed = items.map(|it| it.0).filter(|it| !portable.contains(it)).collect();
    }

    pub fn rooms(&self) -> impl Iterator<Item = (Thing, &'a Room)> + use<'a> {
        (DIRECTIONS.len() as u8 + 1..=u8::MAX).map(Thing).zip(&self.file.rooms[1..])
    }

    pub fn items(&self) -> impl Iterator<Item = (Thing, &'a Item)> + use<'a> {
        let things = (self.model.player.0 + 1..=u8::MAX).map(Thing);
        things.zip(self.file.items.iter().skip(self.first_item))
    }

    /// The items that a noun names.
    pub fn nouns_of_items(&self) -> &[(Thing, u8)] {
        &self.model.properties[usize::from(NOUN_PROPERTY.0)]
    }

    pub fn portable(&self) -> BTreeSet<Thing> {
        let is_carried = |place: &Thing| *place == self.model.player;
        let mut items: BTreeSet<Thing> = self.nouns_of_items().iter().map(|it| it.0).collect();
        // DROP ALL drops these too, though they have no noun.
        let placed = self.items().zip(&self.model.places);
        items.extend(placed.filter(|it| is_carried(it.1)).map(|it| it.0.0));
        items
    }

    pub fn room(&self, number: i64) -> Result<Thing> {
        let last = self.file.rooms.len() as i64 - 1;
        ensure!((0..=last).contains(&number), "there is no room {number}; the last is {last}");
        Ok(if number == 0 { Thing::NOTHING } else { Thing(DIRECTIONS.len() as u8 + number as u8) })
    }

    pub fn place(&self, number: i64) -> Result<Thing> {
        if number == CARRIED { Ok(self.model.player) } else { self.room(number.max(0)) }
    }

    pub fn item(&self, number: i64) -> Result<Thing> {
        let (first, last) = (self.first_item as i64, self.file.items.len() as i64 - 1);
        ensure!((first..=last).contains(&number), "there is no item {number}; the last is {last}");
        Ok(Thing(self.model.player.0 + 1 + (number - first) as u8))
    }

    pub fn hands_are_full(&self) -> Test {
        let limit = u8::try_from(self.file.headers.max_carry);
        limit.map_or(Test::NEVER, |limit| Test::Holds(self.model.player.into(), limit))
    }

    pub fn flag(&mut self, switch: Switch) -> Flag {
        if let Some(&flag) = self.flags.get(&switch) {
            return flag;
        }
        let flag = Flag(self.model.flags as u8);
        self.model.flags += 1;
        self.model.labels.flags.insert(flag, self.label(switch));
        self.flags.insert(switch, flag);
        flag
    }

    fn label(&self, switch: Switch) -> String {
        let file = self.file;
        match switch {
            Switch::Numbered(number) => match file.bit_flag_info.get(number as usize) {
                Some(info) if !info.label.0.is_empty() => info.label.0.clone(),
                _ => format!("flag {number}"),
            },
            Switch::Night => "night".into(),
            Switch::ShownDark => "shown as dark".into(),
            Switch::Answered => "command answered".into(),
            Switch::EventsStopped => "events stopped".into(),
            Switch::RuleApplies(index) => {
                file.vocab[index].comment().unwrap_or(format!("rule {index}")) + " applies"
            }
            Switch::EventIsDue(index) => {
                file.events[index].comment().unwrap_or(format!("event {index}")) + " is due"
            }
        }
    }

    pub fn number(&mut self, count: Count) -> Number {
        *self.numbers.entry(count).or_insert_with(|| {
            let label = match count {
                Count::Counter => "counter",
                Count::Light => "light left",
                Count::Score => "points",
                Count::Turn => "turn number",
            };
            let number = self.model.add_number(0);
            self.model.labels.numbers.insert(number, label.into());
            number
        })
    }

    pub fn variable(&mut self, label: &str, saved: bool) -> Variable {
        let variable = self.model.add_variable(Thing::NOTHING, saved);
        self.model.labels.variables.insert(variable, label.into());
        variable
    }

    pub fn former_place(&mut self, item: Thing) -> Variable {
        if !self.former_places.contains_key(&item) {
            let name = self.model.names[usize::from(item.0)].trim_matches([' ', '.']);
            let variable = self.variable(&format!("former place of {name}"), true);
            self.former_places.insert(item, variable);
        }
        self.former_places[&item]
    }

    /// A test that the value is one of these things, if there are any.
    pub fn is_among(&mut self, value: Variable, label: &str, things: Vec<Thing>) -> Option<Test> {
        if things.is_empty() {
            return None;
        }
        let known = self.model.labels.traits.iter().find(|it| it.1 == label).map(|it| *it.0);
        let which = known.unwrap_or(Trait(self.model.traits.len() as u8));
        if known.is_none() {
            self.model.traits.push(things);
            self.model.labels.traits.insert(which, label.into());
        }
        Some(Test::HasTrait(value.into(), which))
    }
}

impl Room {
    fn heading(&self) -> String {
        match self.name.0.strip_prefix('*') {
            Some(whole) => whole.trim_start().into(),
            None if self.name.0.ends_with(['.', '!', '?']) => format!("I am {}", self.name.0),
            None => format!("I am {}.", self.name.0),
        }
    }
}

impl Item {
    /// As a list shows it, with a note after it.
    pub fn listed(&self, note: &str) -> String {
        let mut name = format!("{} {}{note}", self.article.0, self.name.0).trim().to_string();
        if let Some(initial) = name.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
        listed(&name)
    }
}

impl Text {
    pub fn line(&self) -> Step {
        Step::Say(format!("{}\n", self.0))
    }
}
