//! The machine's screen in the terminal.

use std::io::{self, Write};
use std::sync::mpsc;
use std::{iter, panic, thread};

use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::{Attribute, Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use rushlight_emulator::Cell;

use super::{ENTER, ESCAPE, FRAME, RUB_OUT, View, is_inverse};
use crate::session::Session;
use crate::signals;

/// Gives the terminal back as it was, however the session ends.
struct Takeover;

impl Takeover {
    fn begin() -> io::Result<Takeover> {
        terminal::enable_raw_mode()?;
        let takeover = Takeover;
        // A panic's message comes before any drop, and would vanish with the alternate screen.
        let tell = panic::take_hook();
        panic::set_hook(Box::new(move |cause| {
            give_back();
            tell(cause);
        }));
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(takeover)
    }
}

impl Drop for Takeover {
    fn drop(&mut self) {
        if !thread::panicking() {
            give_back();
        }
    }
}

fn give_back() {
    // These fail only if the terminal has gone.
    let _ = execute!(
        io::stdout(),
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}

pub fn run(session: &mut Session) -> Result<()> {
    signals::hold();
    let _takeover = Takeover::begin()?;
    // On a thread of its own, since crossterm never returns from reading a terminal that has gone.
    let (sender, events) = mpsc::sync_channel(0);
    thread::spawn(move || iter::repeat_with(event::read).try_for_each(|it| sender.send(it)));
    let mut drawn = None;
    while !signals::has_come() {
        session.keep_pace()?;
        let view = session.view();
        let flash = view.flashes() && session.is_flash_on();
        let wanted = (view, flash);
        if drawn.as_ref() != Some(&wanted) {
            draw(&wanted.0, flash)?;
            drawn = Some(wanted);
        }
        let Ok(event) = events.recv_timeout(FRAME) else { continue };
        match event? {
            Event::Resize(..) => drawn = None,
            Event::Key(key) if key.kind != KeyEventKind::Release => {
                match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                    (KeyCode::Char('q' | 'c' | 'd'), true) => break,
                    (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => session.press(ENTER),
                    (KeyCode::Backspace | KeyCode::Delete | KeyCode::Left, _)
                    | (KeyCode::Char('h'), true) => session.press(RUB_OUT),
                    (KeyCode::Esc, _) => session.press(ESCAPE),
                    (KeyCode::Char(character), false) => session.press(character),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn draw(view: &View, is_flash_on: bool) -> io::Result<()> {
    let (columns, rows) = terminal::size()?;
    let screen = &view.screen;
    let symbols = |row| screen.row(row).iter().map(|&cell| styled(cell, is_flash_on)).collect();
    let mut lines: Vec<String> = (0..screen.rows).map(symbols).collect();
    let help = view.help().map(|line| line.dim().to_string());
    if usize::from(columns) < screen.columns || usize::from(rows) < screen.rows {
        lines = vec![format!("Enlarge the terminal to {}x{}.", screen.columns, screen.rows)];
    }
    if usize::from(rows) > lines.len() + help.len() {
        lines.push(String::new());
        lines.extend(help);
    } else {
        // An Apple fills the height of a 24-row terminal, but only half of its width.
        let spare = usize::from(columns).saturating_sub(screen.columns + 3).max(1);
        let beside = view.help().into_iter().flat_map(|line| textwrap::wrap(line, spare));
        for (line, help) in lines.iter_mut().zip(beside) {
            *line += &format!("   {}", help.as_ref().dim());
        }
    }
    let mut frame = Vec::new();
    for (row, line) in (0..rows).zip(lines.iter().map(String::as_str).chain(iter::repeat(""))) {
        queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine), Print(line))?;
    }
    let mut output = io::stdout();
    output.write_all(&frame)?;
    output.flush()
}

fn styled(cell: Cell, is_flash_on: bool) -> String {
    match cell {
        Cell::Blocks(blocks) => sextant(blocks).to_string(),
        _ if is_inverse(cell, is_flash_on) => {
            format!("{}{}{}", Attribute::Reverse, cell.character(), Attribute::NoReverse)
        }
        _ => cell.character().to_string(),
    }
}

/// Unicode has the sextants in the TRS-80's order, less four shapes that it had already. Many
/// fonts lack them, so rules and cursors take older characters of nearly the same shape.
fn sextant(blocks: u8) -> char {
    const LEFT: u8 = 0b01_01_01;
    const RIGHT: u8 = 0b10_10_10;
    match blocks {
        0 => ' ',
        LEFT => '▌',
        RIGHT => '▐',
        0b11_11_11 => '█',
        0b00_11_00 => '━',
        0b11_00_00 => '▂',
        _ => {
            let index = blocks - 1 - u8::from(blocks > LEFT) - u8::from(blocks > RIGHT);
            char::from_u32(0x1FB00 + u32::from(index)).unwrap_or('#')
        }
    }
}
