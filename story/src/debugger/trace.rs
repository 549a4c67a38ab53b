//! A console that turns a game's marks into lines of a trace, and passes on the rest. With or
//! without the debugger, it also limits a turn and keeps an impossible save from the engine.

use std::mem;

use rushlight_engine::Console;

use super::chart::{Chart, Detail, Event};
use crate::Packed;
use crate::language::marks::{Printed, Sieve};
use crate::patience::Patience;

/// Keeps a turn that has no end from burying the screen.
const MOST_NOTES: usize = 500;

pub struct Tracer<'a, C> {
    pub console: C,
    pub detail: Detail,
    packed: &'a Packed,
    chart: Option<&'a Chart>,
    sieve: Sieve,
    patience: Patience,
    /// The game is in the middle of a line, which the trace must wait for.
    is_in_line: bool,
    waiting: String,
    notes: usize,
    values: Vec<u8>,
    last_command: String,
}

impl<'a, C: Console> Tracer<'a, C> {
    pub fn new(console: C, packed: &'a Packed, chart: Option<&'a Chart>) -> Self {
        Tracer {
            console,
            detail: Detail::None,
            packed,
            chart,
            sieve: Sieve::default(),
            patience: Patience::default(),
            is_in_line: false,
            waiting: String::new(),
            notes: 0,
            values: Vec::new(),
            last_command: String::new(),
        }
    }

    pub fn begin_turn(&mut self) {
        (self.sieve, self.patience) = Default::default();
        self.values.clear();
        self.notes = 0;
    }

    pub fn end_turn(&mut self) {
        if mem::take(&mut self.is_in_line) {
            self.console.new_line();
        }
        self.tell("");
    }

    pub fn tell(&mut self, lines: &str) {
        self.waiting.extend(lines.lines().flat_map(|line| [line, "\n"]));
        if self.is_in_line {
            return;
        }
        // A console takes only ASCII, and a file's name may hold anything.
        for character in mem::take(&mut self.waiting).chars() {
            match character {
                '\n' => self.console.new_line(),
                ' ' => self.console.space(),
                _ => {
                    let plain = deunicode::deunicode_char(character).unwrap_or("?").bytes();
                    plain.filter(u8::is_ascii_graphic).for_each(|it| self.console.print(it));
                }
            }
        }
    }

    pub fn trace(&mut self, detail: Detail, note: &str) {
        if detail > self.detail {
            return;
        }
        self.notes += 1;
        if self.notes <= MOST_NOTES {
            self.tell(&format!("  [{}]", if self.notes < MOST_NOTES { note } else { "and more" }));
        }
    }

    fn hear(&mut self, event: &Event) {
        match event {
            Event::Unshown => {}
            Event::Note(detail, note) => self.trace(*detail, note),
            Event::Value(value) => self.values.push(*value),
            Event::Command { is_typed, fields } => {
                let given = fields.iter().zip(mem::take(&mut self.values));
                let parts = given.filter_map(|(field, value)| {
                    let word = field.values.get(usize::from(value)).filter(|it| !it.is_empty())?;
                    Some(format!("{} {word}", field.name))
                });
                let command = Vec::from_iter(parts).join(", ");
                if *is_typed {
                    // Each of several nouns is named before its action.
                    if self.is_in_line && self.detail > Detail::None {
                        self.new_line();
                    }
                    self.trace(Detail::Usual, &format!("parsed: {command}"));
                } else if command != self.last_command {
                    self.trace(Detail::Usual, &format!("tries: {command}"));
                }
                self.last_command = command;
            }
        }
    }

    fn line_ends(&mut self) {
        self.is_in_line = false;
        self.tell("");
    }
}

impl<C: Console> Console for Tracer<'_, C> {
    fn print(&mut self, character: u8) {
        self.patience.count_character();
        let Some(chart) = self.chart else { return self.console.print(character) };
        match self.sieve.sift(character) {
            Printed::Character(character) => {
                self.is_in_line = true;
                self.console.print(character);
            }
            Printed::Mark(number) => self.hear(&chart.events[number]),
            Printed::Nothing => {}
        }
    }

    fn space(&mut self) {
        self.patience.count_character();
        self.is_in_line = self.chart.is_some();
        self.console.space();
    }

    fn new_line(&mut self) {
        self.patience.count_character();
        self.console.new_line();
        self.line_ends();
    }

    fn begin_panel(&mut self) {
        self.console.begin_panel();
    }

    fn begin_status(&mut self) {
        self.console.begin_status();
        self.is_in_line = self.chart.is_some();
    }

    fn end_panel(&mut self) {
        self.console.end_panel();
        self.line_ends();
    }

    fn pause(&mut self) {
        self.console.pause();
    }

    fn step(&mut self) {
        self.patience.count_step();
    }

    fn save(&mut self, slot: u8, block: &[u8]) -> bool {
        self.console.save(slot, block)
    }

    fn restore(&mut self, slot: u8, block: &mut [u8]) {
        self.console.restore(slot, block);
        if let Some(reason) = self.packed.impossibility_in(block) {
            self.tell(&format!("The save is damaged: {reason}."));
            block.fill(0);
        }
    }
}
