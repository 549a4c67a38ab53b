//! What `test` and `check` know about a game's tests.

pub mod bench;
pub mod difference;
pub mod transcripts;

use std::path::PathBuf;

use anyhow::Result;
use rushlight_story::{Case, Dice, Report, Suite};

use crate::game::{self, Game};
use crate::{files, script};

/// Chances of a half or more come up, and lesser ones do not.
pub const WALKTHROUGH_DICE: Dice = Dice::Fixed(49);

const BUNDLED_WALKTHROUGHS: &[(&str, &str)] = &[
    ("cloak", include_str!("../../games/cloak.walkthrough")),
    ("dawn", include_str!("../../games/dawn.walkthrough")),
    ("lowtide", include_str!("../../games/lowtide.walkthrough")),
];

pub fn walkthrough_path(game: &Game) -> PathBuf {
    game.path().with_extension("walkthrough")
}

pub fn walkthrough(game: &Game, dice: Dice) -> Result<Option<Case>> {
    let path = walkthrough_path(game);
    let commands = if game::is_bundled(game.path()) {
        let is_its = |name: &str| name.eq_ignore_ascii_case(&files::stem(&path));
        let found = BUNDLED_WALKTHROUGHS.iter().find(|(name, _)| is_its(name));
        found.map(|(_, text)| text.lines().map(script::typable).collect())
    } else {
        path.exists().then(|| script::read(&path)?.collect()).transpose()?
    };
    Ok(commands.map(|commands| Case::walkthrough(commands, dice)))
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

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
