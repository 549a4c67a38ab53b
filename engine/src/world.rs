//! Where things are, and how rooms join.

use crate::console::Console;
use crate::game::Game;
use crate::state::Flag;

/// A direction, room or thing. Variables and properties also hold other small values in one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thing(pub u8);

impl Thing {
    /// As a place, out of play.
    pub const NOTHING: Thing = Thing(0);
}

/// Every thing in turn.
pub(crate) struct Things {
    previous: Thing,
    last: Thing,
}

impl Iterator for Things {
    type Item = Thing;

    fn next(&mut self) -> Option<Thing> {
        if self.previous == self.last {
            return None;
        }
        self.previous.0 += 1;
        Some(self.previous)
    }
}

impl<C: Console> Game<'_, C> {
    fn things_after(&self, thing: Thing) -> Things {
        let previous =
            if thing == Thing::NOTHING { Thing(self.story.first_thing.0 - 1) } else { thing };
        Things { previous, last: self.story.last_thing }
    }

    /// For arrays that have an element for each thing.
    pub(crate) fn index(&self, thing: Thing) -> usize {
        usize::from(thing.0) - usize::from(self.story.first_thing.0)
    }

    /// Rather than a room, a direction or nothing.
    pub(crate) fn is_thing(&self, thing: Thing) -> bool {
        thing >= self.story.first_thing
    }

    pub(crate) fn here(&self) -> Thing {
        self.variable(self.story.here)
    }

    pub fn parent(&self, thing: Thing) -> Thing {
        if self.story.nested && !self.is_thing(thing) {
            return Thing::NOTHING;
        }
        self.place_of(thing)
    }

    /// As `parent`, for what is known to be a thing.
    pub(crate) fn place_of(&self, thing: Thing) -> Thing {
        Thing(self.state[self.story.parents_at + self.index(thing)])
    }

    pub(crate) fn is_within(&self, mut thing: Thing, holder: Thing) -> bool {
        while self.is_thing(thing) {
            thing = self.place_of(thing);
            if thing == holder {
                return true;
            }
        }
        false
    }

    /// Does nothing if that would put the thing inside itself.
    pub fn move_to(&mut self, thing: Thing, place: Thing) {
        if !self.story.nested {
            let former = self.place_of(thing);
            if former != place && (former == self.here() || place == self.here()) {
                self.set_flag(Flag::ROOM_CHANGED, true);
            }
        } else if !self.is_thing(thing) || thing == place || self.is_within(place, thing) {
            return;
        }
        self.state[self.story.parents_at + self.index(thing)] = place.0;
        if self.story.nested {
            self.find_player();
        }
    }

    fn find_player(&mut self) {
        let mut place = self.story.player;
        while self.is_thing(place) {
            place = self.place_of(place);
        }
        self.assign(self.story.here, place);
    }

    pub(crate) fn next_of_all(&self, thing: Thing) -> Thing {
        self.things_after(thing).next().unwrap_or(Thing::NOTHING)
    }

    /// The first thing in the place that comes after `thing`, or nothing.
    pub(crate) fn next_in(&self, place: Thing, thing: Thing) -> Thing {
        for next in self.things_after(thing) {
            if self.place_of(next) == place {
                return next;
            }
        }
        Thing::NOTHING
    }

    pub(crate) fn next_within(&self, holder: Thing, thing: Thing) -> Thing {
        for next in self.things_after(thing) {
            // Most things lie in other rooms, and are passed over without a call.
            let place = self.place_of(next);
            if place == holder || self.is_thing(place) && self.is_within(place, holder) {
                return next;
            }
        }
        Thing::NOTHING
    }

    pub(crate) fn holds_at_least(&self, place: Thing, count: u8) -> bool {
        let mut thing = Thing::NOTHING;
        for _ in 0..count {
            thing = self.next_in(place, thing);
            if thing == Thing::NOTHING {
                return false;
            }
        }
        true
    }

    /// Properties never change. A room's exits are the properties numbered as the directions.
    pub(crate) fn property(&self, thing: Thing, property: u8) -> Thing {
        let property = usize::from(property);
        let place = thing.0.wrapping_sub(self.story.property_firsts[property]);
        if place >= self.story.property_counts[property] {
            return Thing::NOTHING;
        }
        Thing(self.story.byte(self.story.property_values[property].ahead(u16::from(place))))
    }

    /// The first direction after this one that leads out of the room, or nothing.
    pub(crate) fn next_exit(&self, room: Thing, mut direction: Thing) -> Thing {
        while direction.0 != self.story.directions {
            direction.0 += 1;
            if self.property(room, direction.0) != Thing::NOTHING {
                return direction;
            }
        }
        Thing::NOTHING
    }
}
