//! The whole program on a page, as `Game::run` is on a machine. It is not a module of this crate:
//! the cross-compiler reads it as one more of the engine's. `engine.js` has the same numbers.

use crate::console::Console;
use crate::game::{Game, LINE_LIMIT};

pub enum Request {
    Start = 0,
    Submit = 1,
    /// Judge the block that `restore` gives. This spoils UNDO, so the page asks a second engine.
    Examine = 2,
}

pub enum Answer {
    Done = 0,
    NotThisGames = 1,
    Damaged = 2,
}

/// What the page offers beyond a console.
pub trait Page {
    fn request(&mut self) -> Request;

    /// Copies as much of the player's command as fits, and gives that length.
    fn command(&mut self, line: &mut [u8]) -> usize;

    fn noise(&mut self) -> u16;

    /// The page ends a turn that never would. Without this, our compiler would take `Console`'s
    /// empty default and import nothing.
    fn step(&mut self);
}

impl<C: Console + Page> Game<'_, C> {
    pub fn serve(&mut self) -> Answer {
        if self.story.seed.is_none() {
            self.dice.state = self.console.noise();
        }
        match self.console.request() {
            Request::Start => self.start(),
            Request::Submit => {
                let mut line = [0u8; LINE_LIMIT];
                let length = self.console.command(&mut line);
                self.submit(&line[..length]);
            }
            Request::Examine => {
                self.console.restore(0, &mut self.spare[..self.story.initial.len()]);
                if !self.spare_is_this_games() {
                    return Answer::NotThisGames;
                }
                if !self.spare_is_sound() {
                    return Answer::Damaged;
                }
            }
        }
        Answer::Done
    }
}
