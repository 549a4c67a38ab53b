//! What the player types. It is read on a thread of its own, so that we can do other things
//! while the prompt waits.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{mem, thread};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor, ExternalPrinter};

use crate::script::{self, printable};
use crate::{report, signals};

pub const PROMPT: &str = "> ";
const LULL: Duration = Duration::from_millis(100);
/// How far a pipe is read ahead.
const WAITING_LINES: usize = 256;

pub enum Event {
    Line(String),
    /// Nothing has come for a moment.
    Lull,
    End,
}

pub struct Input {
    lines: Receiver<Result<String>>,
    keyboard: Option<Keyboard>,
}

struct Keyboard {
    /// Each message puts up one prompt, which must not come before the reply to the last.
    prompts: Sender<()>,
    is_prompting: bool,
    printer: Option<Box<dyn ExternalPrinter>>,
    #[cfg(unix)]
    usual_modes: rustix::termios::Termios,
}

/// The editor puts the terminal right after each line, but we may leave in the middle of one.
#[cfg(unix)]
impl Drop for Keyboard {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcsetattr};
        // This fails only if the terminal has gone.
        let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.usual_modes);
    }
}

impl Input {
    pub fn script(path: &Path) -> Result<Input> {
        let (sender, lines) = mpsc::channel();
        script::read(path, printable)?.into_iter().try_for_each(|line| sender.send(Ok(line)))?;
        Ok(Input { lines, keyboard: None })
    }

    pub fn pipe() -> Input {
        let (sender, lines) = mpsc::sync_channel(WAITING_LINES);
        thread::spawn(move || {
            script::standard_input(printable).try_for_each(|line| sender.send(line))
        });
        Input { lines, keyboard: None }
    }

    pub fn keyboard() -> Result<Input> {
        signals::hold();
        // Each pasted line is then a command of its own.
        let config = Config::builder().auto_add_history(true).bracketed_paste(false).build();
        let mut editor = DefaultEditor::with_config(config)?;
        // Only with a printer does the editor hear of signals that reach another thread, such as
        // for a resized window. A terminal that cannot edit a line has none.
        let printer = editor.create_external_printer().ok();
        let printer = printer.map(|it| Box::new(it) as Box<dyn ExternalPrinter>);
        let ((prompts, wanted), (sender, lines)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || {
            let mut typed = wanted.iter().map_while(|()| match editor.readline(PROMPT) {
                Ok(line) => Some(Ok(printable(&line))),
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => None,
                Err(error) => Some(Err(error.into())),
            });
            typed.try_for_each(|line| sender.send(line))
        });
        report::note("the up arrow brings back a command, and QUIT or Ctrl-D leaves");
        let keyboard = Keyboard {
            prompts,
            is_prompting: false,
            printer,
            #[cfg(unix)]
            usual_modes: rustix::termios::tcgetattr(io::stdin())?,
        };
        Ok(Input { lines, keyboard: Some(keyboard) })
    }

    pub fn next(&mut self) -> Result<Event> {
        if let Some(keyboard) = &mut self.keyboard
            && !mem::replace(&mut keyboard.is_prompting, true)
        {
            keyboard.prompts.send(())?;
        }
        let line = match self.lines.recv_timeout(LULL) {
            Ok(line) => line?,
            Err(RecvTimeoutError::Timeout) => return Ok(Event::Lull),
            Err(RecvTimeoutError::Disconnected) => return Ok(Event::End),
        };
        if let Some(keyboard) = &mut self.keyboard {
            keyboard.is_prompting = false;
        }
        Ok(Event::Line(line))
    }

    /// Prints whole lines above the prompt, and keeps what is half typed. They are no part of the
    /// transcript, and there is nowhere to say that they failed.
    pub fn tell(&mut self, lines: &str) {
        match self.keyboard.as_mut().and_then(|keyboard| keyboard.printer.as_mut()) {
            Some(printer) => drop(printer.print(lines.into())),
            None => drop(io::stderr().write_all(lines.as_bytes())),
        }
    }
}
