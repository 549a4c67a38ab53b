//! What the player can see and touch.

use crate::console::Console;
use crate::game::Game;
use crate::state::{Flag, State, Trait};
use crate::world::Thing;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    Sight,
    Touch,
}

impl<C: Console> Game<'_, C> {
    /// In the dark, only what the player holds or is held by can be found.
    pub(crate) fn is_visible(&self, thing: Thing) -> bool {
        let player = self.story.player;
        self.is_in_sight(thing)
            && (!self.flag(Flag::DARK)
                || thing == player
                || self.is_within(thing, player)
                || self.is_within(player, thing))
    }

    pub(crate) fn is_in_sight(&self, thing: Thing) -> bool {
        self.is_open_to(Sense::Sight, thing)
    }

    pub(crate) fn is_reachable(&self, thing: Thing) -> bool {
        self.is_open_to(Sense::Touch, thing)
    }

    fn is_open_to(&self, sense: Sense, thing: Thing) -> bool {
        if !self.story.can_shut {
            return thing == self.here() || self.is_within(thing, self.here());
        }
        let bounds = self.enclosure(sense, self.story.player);
        thing == bounds || self.enclosure(sense, thing) == bounds
    }

    /// The room, or the nearest container that stops the sense.
    fn enclosure(&self, sense: Sense, mut thing: Thing) -> Thing {
        loop {
            thing = self.parent(thing);
            if !self.is_thing(thing) || self.stops(sense, thing) {
                return thing;
            }
        }
    }

    fn stops(&self, sense: Sense, container: Thing) -> bool {
        self.has_state(container, State::SHUT)
            && (sense == Sense::Touch || !self.has_trait(container, Trait::TRANSPARENT))
    }
}
