//! What `inspect` says about a file.

use std::fmt::{self, Display};

use anyhow::Result;
use rushlight_engine::format::{HEADER_SIZE, STAMP_SIZE};
use rushlight_machines::Target;
use rushlight_machines::disk::{GameDisk, Label, Slot};
use rushlight_media::disk::{Disk, Flaw, Format, SECTOR_SIZE};
use rushlight_media::{Image, Part, Survey, system};

use super::subject::{Cassette, Save, Subject};
use crate::report::plain;
use crate::wording::hexadecimal;
use crate::{emulation, image};

const HEADING_WIDTH: usize = 11;

#[derive(Default)]
pub struct Sheet {
    rows: Vec<(&'static str, String)>,
    faults: Vec<String>,
}

impl Sheet {
    pub fn is_sound(&self) -> bool {
        self.faults.is_empty()
    }

    fn row(&mut self, heading: &'static str, text: impl Display) {
        self.rows.push((heading, text.to_string()));
    }

    fn fault(&mut self, fault: impl Display) {
        let fault = format!("{fault:#}");
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }
}

/// A heading stands only beside the first of its rows.
impl Display for Sheet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let rows = self.rows.iter().map(|(heading, text)| (*heading, text.as_str()));
        let faults = self.faults.iter().map(|fault| ("Damage", fault.as_str()));
        let mut above = "";
        for (heading, text) in
            rows.chain(faults).chain(self.is_sound().then_some(("Damage", "none")))
        {
            let shown = if heading == above { "" } else { heading };
            writeln!(formatter, "  {shown:HEADING_WIDTH$}{}", plain(text))?;
            above = heading;
        }
        Ok(())
    }
}

pub fn sheet(subject: Subject) -> Sheet {
    let mut sheet = Sheet::default();
    match subject {
        Subject::Program(image, survey, cassette) => program(&mut sheet, &image, survey, cassette),
        Subject::Disk(contents, format) => disk(&mut sheet, contents, format),
        Subject::Save(contents, cassette) => save(&mut sheet, contents, cassette),
    }
    sheet
}

fn program(sheet: &mut Sheet, image: &Image, survey: Survey, cassette: Option<Cassette>) {
    let cmd = || "program for a TRS-80 DOS (.cmd), which has no checksums".to_owned();
    sheet.row("Format", cassette.map_or_else(cmd, |it| format!("program on {}", tape(it))));
    sheet.row("Machine", image::least_target(image));
    let (heading, start) = match image {
        Image::Trs80Tape { name, program, .. } => {
            sheet.row("Name", name);
            ("Blocks", system::self_start(program))
        }
        _ => ("Records", Some(survey.program.entry)),
    };
    if matches!(image, Image::AppleTape { .. }) && !survey.parts.is_empty() {
        sheet.row(heading, format!("{:9}the length, for LOAD", "1"));
    }
    let follows_on = |a: &Part, b: &Part| {
        a.is_sound && b.is_sound && usize::from(a.address) + a.size == usize::from(b.address)
    };
    for run in survey.parts.chunk_by(follows_on) {
        sheet.row(heading, parts(run, cassette.is_some()));
    }
    match start {
        _ if !survey.has_entry => {}
        Some(entry) => sheet.row("Entry", format!("{entry:04X}")),
        None => sheet.row("Entry", format!("{:04X}, after you type /", survey.program.entry)),
    }
    if let Some(cassette) = cassette {
        sheet.row("Load time", seconds(cassette.seconds));
    }
    sheet.faults = survey.faults;
}

/// One row for parts that load one after another.
fn parts(run: &[Part], has_checksums: bool) -> String {
    let (first, last) = (run[0], run[run.len() - 1]);
    let size: usize = run.iter().map(|part| part.size).sum();
    let numbers = match run.len() {
        1 => first.number.to_string(),
        _ => format!("{}-{}", first.number, last.number),
    };
    let time = first.time.map_or(String::new(), |time| format!("  at {time}"));
    let verdict = match first.is_sound {
        true if has_checksums => "  good",
        true => "",
        false => "  BAD",
    };
    format!("{numbers:9}{}{size:7} bytes{time}{verdict}", addresses(first.address, size))
}

fn save(sheet: &mut Sheet, Save { block, fault }: Save, cassette: Option<Cassette>) {
    match cassette {
        Some(cassette) => sheet.row("Format", format!("saved game on {}", tape(cassette))),
        None => sheet.row("Format", "saved game for `play`"),
    }
    if block.len() >= HEADER_SIZE {
        sheet.row("Game", fingerprint(&block));
        sheet.row("Save", summary(&block));
    }
    if let Some(cassette) = cassette {
        sheet.row("Load time", seconds(cassette.seconds));
    }
    sheet.faults.extend(fault);
}

fn disk(sheet: &mut Sheet, disk: Disk, format: Format) {
    let (kind, lock) = (disk.kind, if disk.is_protected { ", write-protected" } else { "" });
    sheet.row("Format", format!("{kind} (.{}){lock}", format.extension()));
    let (tracks, sectors) = (kind.tracks(), kind.sectors_per_track());
    sheet.row("Sectors", format!("{tracks} tracks of {sectors}, {SECTOR_SIZE} bytes each"));
    for (address, flaw) in disk.flaws() {
        match flaw {
            Flaw::Missing => sheet.fault(format!("{address} is missing")),
            Flaw::BadData => sheet.fault(format!("{address} has a bad checksum")),
        }
    }
    match GameDisk::on(&disk) {
        Ok(Some(game)) => game_disk(sheet, &game),
        Ok(None) => {
            sheet.row("Title", "unknown: Rushlight did not make this disk");
            // It may need a ROM or a device that we lack, which is no damage.
            let time = boot_time(disk, image::target_for_any(kind), None);
            sheet.row("Load time", time.unwrap_or_else(|error| format!("unknown: {error:#}")));
        }
        Err(error) => sheet.fault(error),
    }
}

fn game_disk(sheet: &mut Sheet, game: &GameDisk) {
    let Label { title, stamp, target, origin, entry, program_size, page_count, .. } = &game.label;
    let size = usize::from(*program_size);
    sheet.row("Machine", target);
    sheet.row("Title", title);
    sheet.row("Game", fingerprint(stamp));
    let sectors = size.div_ceil(SECTOR_SIZE);
    sheet
        .row("Program", format!("{}, {size} bytes in {sectors} sectors", addresses(*origin, size)));
    if *page_count > 0 {
        sheet.row("Text", format!("{page_count} sectors, read as needed"));
    }
    sheet.row("Entry", format!("{entry:04X}"));
    let faults = game.faults();
    if faults.is_empty() {
        match boot_time(game.disk.clone(), *target, Some(*entry)) {
            Ok(time) => sheet.row("Load time", time),
            Err(error) => sheet.fault(error.context("the disk does not boot")),
        }
    }
    faults.iter().for_each(|fault| sheet.fault(fault));
    slots(sheet, game);
}

fn slots(sheet: &mut Sheet, game: &GameDisk) {
    let mut empty = Vec::new();
    for (number, slot) in game.slots() {
        match slot {
            Slot::Empty => empty.push(number.to_string()),
            Slot::Saved(block) => sheet.row("Saves", format!("slot {number}: {}", summary(&block))),
            Slot::Damaged(_) => sheet.row("Saves", format!("slot {number}: damaged")),
        }
        for copy in game.slot_copies(number) {
            if let Slot::Damaged(reason) = copy {
                sheet.fault(reason);
            }
        }
    }
    if !empty.is_empty() {
        sheet.row("Saves", format!("empty: {}", empty.join(", ")));
    }
}

fn boot_time(disk: Disk, target: Target, entry: Option<u16>) -> Result<String> {
    let mut machine = emulation::switch_on(target, None)?;
    machine.boot(disk, entry)?;
    let time = seconds(machine.cycles() as f64 / machine.model().cycles_per_second() as f64);
    Ok(format!("{time} from power-on to the first prompt, in our emulator"))
}

fn tape(Cassette { extension, baud, .. }: Cassette) -> String {
    match baud {
        Some(baud) => format!("a TRS-80 tape at {} baud (.{extension})", baud.bits_per_second()),
        None => format!("an Apple II tape (.{extension})"),
    }
}

fn addresses(first: u16, size: usize) -> String {
    format!("{first:04X}-{:04X}", usize::from(first) + size.saturating_sub(1))
}

fn seconds(seconds: f64) -> String {
    format!("{seconds:.1} seconds")
}

/// As it stands in the name of the game's own save file.
fn fingerprint(block: &[u8]) -> String {
    hexadecimal(&block[..STAMP_SIZE])
}

/// Enough to tell one position from another.
fn summary(block: &[u8]) -> String {
    let checksum = u16::from_le_bytes([block[STAMP_SIZE], block[STAMP_SIZE + 1]]);
    format!("{} bytes, checksum {checksum:04X}", block.len())
}
