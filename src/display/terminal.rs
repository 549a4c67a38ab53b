//! The machine's screen in the terminal.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::style::{Attribute, Print, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use rushlight_emulator::Cell;
use signal_hook::consts::TERM_SIGNALS;

use super::{ENTER, ESCAPE, FRAME, RUB_OUT, View, is_inverse};
use crate::session::Session;

/// Gives the terminal back as it was, however the session ends.
struct Takeover;

impl Takeover {
    fn begin() -> io::Result<Takeover> {
        terminal::enable_raw_mode()?;
        let takeover = Takeover;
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
        // These fail only if the terminal has gone.
        let _ = execute!(
            io::stdout(),
            cursor::Show,
            terminal::EnableLineWrap,
            terminal::LeaveAlternateScreen
        );
        let _ = terminal::disable_raw_mode();
    }
}

pub fn run(session: &mut Session) -> Result<()> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        signal_hook::flag::register(signal, Arc::clone(&is_stopped))?;
    }
    let _takeover = Takeover::begin()?;
    let mut drawn = None;
    while !is_stopped.load(Ordering::Relaxed) {
        session.keep_pace()?;
        let view = session.view();
        let flash = view.flashes() && session.is_flash_on();
        let wanted = (view, flash);
        if drawn.as_ref() != Some(&wanted) {
            draw(&wanted.0, flash)?;
            drawn = Some(wanted);
        }
        if !event::poll(FRAME)? {
            continue;
        }
        match event::read()? {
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
    for (row, line) in (0..rows).zip(lines.iter().map(String::as_str).chain(std::iter::repeat("")))
    {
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
