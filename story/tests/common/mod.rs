//! Plays a model on the host and gives back what it printed.

use rushlight_engine::{Console, Game};
use rushlight_story::{Dice, Model, Packing, pack};

/// The panel is kept apart from the text, as on a screen.
#[derive(Default)]
pub struct Paper {
    pub text: String,
    pub panel: String,
    pub saved: Vec<u8>,
    in_panel: bool,
}

impl Console for Paper {
    fn print(&mut self, character: u8) {
        if self.in_panel { &mut self.panel } else { &mut self.text }.push(character.into());
    }

    fn space(&mut self) {
        self.print(b' ');
    }

    fn new_line(&mut self) {
        self.print(b'\n');
    }

    fn begin_panel(&mut self) {
        self.panel.clear();
        self.in_panel = true;
    }

    fn begin_status(&mut self) {
        self.begin_panel();
    }

    fn end_panel(&mut self) {
        self.in_panel = false;
    }

    fn pause(&mut self) {
        self.text += "(pause)";
    }

    fn save(&mut self, _slot: u8, block: &[u8]) -> bool {
        self.saved = block.to_vec();
        true
    }

    fn restore(&mut self, _slot: u8, block: &mut [u8]) {
        block.iter_mut().zip(&self.saved).for_each(|(byte, saved)| *byte = *saved);
    }
}

pub struct Player<'a>(pub Game<'a, Paper>);

impl Player<'_> {
    /// Types the lines, which `;` divides, and gives all that was printed since last time.
    pub fn types(&mut self, lines: &str) -> String {
        lines.split(';').for_each(|line| self.0.submit(line.trim().as_bytes()));
        self.printed()
    }

    pub fn printed(&mut self) -> String {
        std::mem::take(&mut self.0.console().text).trim_end().into()
    }

    pub fn panel(&mut self) -> String {
        self.0.console().panel.trim_end().into()
    }
}

pub fn play(model: &Model, dice: Dice) -> Player<'static> {
    let packed = pack(model, Packing::for_host(dice)).unwrap();
    let mut game = Game::new(Box::leak(Box::new(packed)).story(), Paper::default());
    game.start();
    Player(game)
}
