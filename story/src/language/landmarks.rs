//! Tells a map what the story said of its geography, which the rules no longer show plainly.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use super::lexer::Line;
use super::names::Symbol;
use crate::model::{Door, Landmarks, Thing};

impl Compiler<'_> {
    pub fn landmarks(&self) -> Landmarks {
        let lines = || {
            let things = self.things.iter();
            things.flat_map(|(&owner, it)| it.line.children.iter().map(move |line| (owner, line)))
        };
        let by_start = BTreeMap::from_iter(lines().map(|(_, line)| (line.tokens[0].span, line)));
        let conditions =
            self.books.exits.iter().filter_map(|(&way, start)| {
                Some((way, self.written_condition(by_start.get(start)?)?))
            });
        let dark = lines().filter(|(_, line)| line.word(0) == "dark");
        let mut dark = BTreeMap::from_iter(dark.map(|it| (it.0, self.written_condition(it.1))));
        dark.extend(self.marked(&["unlit"]).into_iter().map(|room| (room, None)));
        let (locked, keys) = (self.marked(&["locked"]), self.values("matching_key"));
        let doors = self.books.doors.iter().map(|&(door, rooms)| {
            let key = keys.get(&door).copied();
            (door, Door { rooms, is_locked: locked.contains(&door), key })
        });
        let actions = self.actions.iter().filter_map(|it| Some((Thing(it.number?), it.name())));
        let mut treasures = self.marked(&["treasure"]);
        for measure in ["for_finding", "for_storing"] {
            treasures.extend(self.values(measure).iter().filter(|it| it.1.0 > 0).map(|it| *it.0));
        }
        Landmarks {
            conditions: conditions.collect(),
            doors: doors.collect(),
            dark,
            destinations: self.values("destination"),
            actions: actions.collect(),
            people: self.marked(&["person"]),
            scenery: self.marked(&["scenery"]),
            fixed: self.marked(&["scenery", "fixed", "person", "enterable"]),
            treasures,
        }
    }

    /// The words between `when` and any `else`.
    fn written_condition(&self, line: &Line) -> Option<String> {
        let start = (0..line.tokens.len()).find(|&at| line.word(at) == "when")? + 1;
        let words = (start..line.tokens.len()).take_while(|&at| line.word(at) != "else");
        let words = Vec::from_iter(words.map(|at| self.source(line.tokens[at].span)));
        Some(words.join(" ").replace("( ", "(").replace(" )", ")").replace(" %", "%"))
    }

    /// The things that have any of these traits, or start in any of these states.
    fn marked(&self, names: &[&str]) -> BTreeSet<Thing> {
        let symbols = names.iter().flat_map(|name| [self.library.get(name), self.story.get(name)]);
        let things = symbols.flatten().flat_map(|(symbol, _)| match *symbol {
            Symbol::Trait(which) => &self.model.traits[usize::from(which.0)][..],
            Symbol::State(index, true) => &self.states[index].things,
            _ => &[],
        });
        things.copied().collect()
    }

    /// Each thing's value for one of the library's properties or measures.
    fn values(&self, name: &str) -> BTreeMap<Thing, Thing> {
        let property = match self.library.get(name) {
            Some(&(Symbol::Property(property), _)) => property,
            Some(&(Symbol::PerThing(index), _)) => self.per_thing[index].property,
            _ => return BTreeMap::new(),
        };
        let values = &self.model.properties[usize::from(property.0)];
        values.iter().map(|&(thing, value)| (thing, Thing(value))).collect()
    }
}
