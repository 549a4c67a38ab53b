//! Lowers a `.dat` game's world and words to the model, and numbers its state as it is used.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};

use super::file::File;
use super::library::{self, Stock};
use super::{Quirks, prose};
use crate::flat::{DIRECTIONS, DROP, GET, GO, NOUN_PROPERTY, THING_LIMIT, listed};
use crate::model::{Flag, Model, Number, Origin, RoutineId, Thing, Trait, Variable, Vocabulary};
use crate::word_list::WordList;

pub const TREASURE_TRAIT: Trait = Trait(0);
/// Stands for the entry of a SAVE verb that the game lacks.
const ADDED_SAVE: usize = usize::MAX;

pub struct Lowering<'a> {
    pub file: &'a File,
    pub quirks: Quirks,
    pub model: Model,
    /// The meaning of each noun that makes a difference, by its entry.
    pub nouns: BTreeMap<usize, Thing>,
    /// Nouns that take and drop the items of an earlier noun, each with that noun.
    pub repeated_nouns: Vec<(Thing, Thing)>,
    pub stock: BTreeMap<Stock, RoutineId>,
    /// Holds a thing while a stock routine runs.
    pub scratch: Variable,
    flags: BTreeMap<i64, Flag>,
    numbers: BTreeMap<Count, Number>,
    stored_rooms: BTreeMap<i64, Variable>,
    /// Rooms that lines and items name, although the file has no such room.
    missing_rooms: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Counter,
    Stored(i64),
    Light,
    Treasures,
    Score,
    Remainder,
}

impl Count {
    fn label(self) -> String {
        match self {
            Count::Counter => "counter".into(),
            Count::Stored(slot) => format!("stored counter {slot}"),
            Count::Light => "light left".into(),
            Count::Treasures => "treasures stored".into(),
            Count::Score => "points".into(),
            Count::Remainder => "part of a point".into(),
        }
    }
}

pub fn lower(title: &str, file: &File, quirks: Quirks) -> Result<Model> {
    let mut lowering = Lowering {
        file,
        quirks,
        model: Model { title: title.into(), flags: 2, ..Model::default() },
        nouns: BTreeMap::new(),
        repeated_nouns: Vec::new(),
        stock: BTreeMap::new(),
        scratch: Variable(3),
        flags: BTreeMap::new(),
        numbers: BTreeMap::new(),
        stored_rooms: BTreeMap::new(),
        missing_rooms: super::lines::missing_rooms(file),
    };
    let count = file.rooms.len() + lowering.missing_rooms.len() + file.items.len();
    ensure!(
        count <= THING_LIMIT,
        "the game has {count} rooms and items, and the limit is {THING_LIMIT}"
    );
    lowering.world()?;
    lowering.words_and_rules()?;
    Ok(lowering.model)
}

impl Lowering<'_> {
    fn world(&mut self) -> Result<()> {
        let file = self.file;
        let start = self.room(file.start_room).context("the starting room")?;
        for saved in [true, false, false, false] {
            self.model.add_variable(start, saved);
        }
        // Room 0 is where things out of play lie, and a careless game can send the player there.
        let mut rooms = file.rooms.iter().map(|room| prose::room(&room.text));
        let mut names: Vec<String> = rooms.next().into_iter().collect();
        names.extend(DIRECTIONS.map(|direction| format!(" {direction}")));
        names.extend(rooms);
        names.resize(usize::from(self.player().0) + 1, String::new());
        names.extend(file.items.iter().map(|item| listed(&prose::item(&item.text).0)));

        let mut properties = vec![Vec::new(); DIRECTIONS.len() + 1];
        for (number, room) in (0..).zip(&file.rooms) {
            for (direction, &exit) in (1..).zip(&room.exits).filter(|(_, exit)| **exit != 0) {
                let to = self.room(exit).with_context(|| format!("an exit of room {number}"))?;
                properties[direction].push((self.room(number)?, to.0));
            }
        }
        let mut treasures = Vec::new();
        for (number, item) in (0..).zip(&file.items) {
            let place = self.place(item.place).with_context(|| format!("item {number}"))?;
            self.model.places.push(place);
            if item.text.starts_with('*') {
                treasures.push(self.item(number)?);
            }
        }
        if file.treasures > 0 {
            self.model.traits.push(treasures);
            self.model.labels.traits.insert(TREASURE_TRAIT, "treasure".into());
        }
        self.model.labels.properties.insert(NOUN_PROPERTY, "handle".into());
        // White space is left out, so that saves survive a change in how lines are joined.
        let prose = names.iter().chain(&file.messages).flat_map(|text| text.bytes());
        self.model.identity = prose.filter(u8::is_ascii_alphanumeric).collect();
        self.model.identity.extend(file.header.iter().flat_map(|it| it.to_le_bytes()));
        self.model.player = self.player();
        self.model.directions = DIRECTIONS.len() as u8;
        self.model.names = names;
        self.model.properties = properties;
        Ok(())
    }

    fn words_and_rules(&mut self) -> Result<()> {
        let file = self.file;
        let mut verbs = WordList::new(&file.verbs, file.word_length);
        let mut nouns = WordList::new(&file.nouns, file.word_length);
        nouns.add_initials();
        if let Some(inventory) = verbs.find("INVENTORY") {
            verbs.add("I", inventory);
        }
        verbs.add("SAVE", ADDED_SAVE);
        let noun_meanings = self.number_nouns(&nouns, &verbs.reachable())?;

        // Verbs with no lines of their own are all alike, and share the last meaning.
        let has_lines = |verb: &usize| file.lines.iter().any(|line| line.verb == *verb);
        let save = verbs.find("SAVE");
        let (own, idle): (Vec<usize>, Vec<usize>) = verbs
            .reachable()
            .into_iter()
            .partition(|it| has_lines(it) || [GO, GET, DROP].contains(it) || Some(*it) == save);
        let mut verb_meanings = Vec::new();
        let nothing = self.model.add_routine("other verbs", Vec::new());
        for verb in own {
            let words = verbs.words_for(verb);
            let steps = self.verb(verb, Some(verb) == save)?;
            let routine = self.model.add_routine(&words.join(", "), steps);
            let origin = Origin { heading: words.join(", "), place: "verb".into() };
            self.model.origins.insert(routine, origin);
            self.model.performed.push(routine);
            verb_meanings.push(words);
        }
        if !idle.is_empty() {
            self.model.performed.push(nothing);
            verb_meanings.push(idle.iter().flat_map(|&verb| verbs.words_for(verb)).collect());
        }
        self.model.vocabulary = Vocabulary {
            word_length: Some(file.word_length as u8),
            verbs: verb_meanings,
            nouns: noun_meanings,
            restore_word: "RESTORE".into(),
            echoes_lower_case: false,
        };
        library::finish(self)
    }

    /// A noun that no line or item names acts just as an unknown word does, so it is left out.
    fn number_nouns(
        &mut self,
        list: &WordList,
        verbs: &BTreeSet<usize>,
    ) -> Result<Vec<Vec<String>>> {
        let file = self.file;
        let portable: Vec<(i64, usize)> = (0..)
            .zip(&file.items)
            .filter_map(|(number, item)| {
                Some((number, list.find_main(prose::item(&item.text).1?)?))
            })
            .collect();
        let mut uses: BTreeMap<usize, usize> = portable.iter().map(|it| (it.1, 0)).collect();
        let mut repeats = list.repeats();
        repeats.retain(|(_, first)| uses.contains_key(first));
        uses.extend(repeats.iter().map(|&(entry, _)| (entry, 0)));
        for line in file.lines.iter().filter(|line| verbs.contains(&line.verb)) {
            *uses.entry(line.noun).or_default() += 1;
        }
        // The most used come first, where one fold can cover them.
        let mut others: Vec<usize> = list.reachable().into_iter().collect();
        others.retain(|entry| *entry > DIRECTIONS.len() && uses.contains_key(entry));
        others.sort_by_key(|entry| std::cmp::Reverse(uses[entry]));
        let entries: Vec<usize> = (1..=DIRECTIONS.len()).chain(others).collect();
        self.nouns = entries.iter().copied().zip((1..=255).map(Thing)).collect();
        ensure!(entries.len() <= 240, "the game has {} nouns; the limit is 240", entries.len());
        self.repeated_nouns =
            repeats.iter().map(|it| (self.nouns[&it.0], self.nouns[&it.1])).collect();
        for (number, entry) in portable {
            let noun = self.nouns[&entry].0;
            let item = self.item(number)?;
            self.model.properties[usize::from(NOUN_PROPERTY.0)].push((item, noun));
        }
        Ok(entries.into_iter().map(|entry| list.words_for(entry)).collect())
    }

    pub fn player(&self) -> Thing {
        Thing((DIRECTIONS.len() + self.file.rooms.len() + self.missing_rooms.len()) as u8)
    }

    pub fn room(&self, number: i64) -> Result<Thing> {
        let count = self.file.rooms.len();
        let index = match self.missing_rooms.iter().position(|&missing| missing == number) {
            Some(position) => count + position,
            None => usize::try_from(number)
                .ok()
                .filter(|&it| it < count)
                .with_context(|| format!("there is no room {number}; the last is {}", count - 1))?,
        };
        Ok(if index == 0 { Thing::NOTHING } else { Thing((DIRECTIONS.len() + index) as u8) })
    }

    pub fn place(&self, number: i64) -> Result<Thing> {
        if is_carried(number) { Ok(self.player()) } else { self.room(number) }
    }

    pub fn item(&self, number: i64) -> Result<Thing> {
        let last = self.file.items.len() as i64 - 1;
        ensure!(number <= last, "there is no item {number}; the last is {last}");
        Ok(Thing(self.player().0 + 1 + number as u8))
    }

    pub fn flag(&mut self, number: i64) -> Flag {
        *self.flags.entry(number).or_insert_with(|| {
            let flag = Flag(self.model.flags as u8);
            self.model.flags += 1;
            self.model.labels.flags.extend(library::flag_label(number).map(|it| (flag, it.into())));
            flag
        })
    }

    pub fn number(&mut self, count: Count) -> Number {
        let initial = if count == Count::Light { self.light() } else { 0 };
        *self.numbers.entry(count).or_insert_with(|| {
            let number = self.model.add_number(initial);
            self.model.labels.numbers.insert(number, count.label());
            number
        })
    }

    pub fn light(&self) -> i16 {
        self.file.light.clamp(0, i16::MAX.into()) as i16
    }

    pub fn stored_room(&mut self, slot: i64) -> Variable {
        *self.stored_rooms.entry(slot).or_insert_with(|| {
            let variable = self.model.add_variable(Thing::NOTHING, true);
            self.model.labels.variables.insert(variable, format!("stored room {slot}"));
            variable
        })
    }
}

pub fn is_carried(place: i64) -> bool {
    place == -1 || place == 255
}
