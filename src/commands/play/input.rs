//! What the player types.

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::report;
use crate::script::{self, Commands};

pub const PROMPT: &str = "> ";

pub fn keyboard() -> Result<Commands> {
    let mut editor = DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?;
    report::note("the up arrow brings back a command, and QUIT or Ctrl-D leaves");
    Ok(Box::new(std::iter::from_fn(move || match editor.readline(PROMPT) {
        Ok(line) => Some(Ok(script::typable(&line))),
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => None,
        Err(error) => Some(Err(error.into())),
    })))
}
