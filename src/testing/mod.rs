//! What `test` and `check` know about a game's tests.

pub mod bench;
pub mod difference;
pub mod transcripts;

use anyhow::Result;
use rushlight_story::{Case, Dice, Report, Suite};

use crate::game::Game;

/// Chances of a half or more come up, and lesser ones do not.
pub const WALKTHROUGH_DICE: Dice = Dice::Fixed(49);

pub fn walkthrough(game: &Game, dice: Dice) -> Result<Option<Case>> {
    Ok(game.walkthrough()?.map(|commands| Case::walkthrough(commands, dice)))
}

/// Plays a story's `test` blocks on this computer. What its walkthrough prints counts as tested.
pub fn run_blocks(game: &Game) -> Result<Report> {
    if !game.model().tests.as_deref().is_some_and(Suite::has_tests) {
        return Ok(Report::default());
    }
    let mut tester = game.tester()?;
    if let Some(walkthrough) = walkthrough(game, WALKTHROUGH_DICE)? {
        tester.run(&walkthrough);
    }
    Ok(tester.run_all())
}
