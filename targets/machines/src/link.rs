//! Puts an image together: start-up code, the story's bytes, the compiled engine, the drivers.
//!
//! Start-up code comes first so that it is in RAM that exists, however little is fitted. Its size
//! depends on the machine alone, so the story's address is known before the story is packed.

use crate::assembly::define;
use crate::board::Board;
use crate::disk::Contents;
use crate::drivers::Drivers;
use crate::hires;
use crate::memory::{Memory, Place, Slot};
use crate::restarts;
use crate::tables::{self, Table};
use crate::{Footprint, Image, Item, Machine, Medium, Part, Target};
use anyhow::{Context, Result, ensure};
use rushlight_cross::asm::{self, Assembled};
use rushlight_cross::object::{ENTRY, FRAMES, Object, Piece, PieceKind, Variable};
use rushlight_media::disk::SECTOR_SIZE;
use std::collections::BTreeMap;
use std::ops::Range;

/// The image starts with its own sum, which covers the rest.
const SUM_SIZE: usize = 2;
const STACK: &str = "link.stack";
/// This variable comes last, and is cut to the RAM that the machine has.
const CACHE: &str = "pager.cache";
/// With fewer, one room's texts would push each other out.
const LEAST_FRAMES: usize = 4;

/// The story's share of an image.
#[derive(Default)]
pub struct Payload {
    pub bytes: Vec<u8>,
    /// What the bytes are.
    pub data: Vec<Item>,
    pub texts: Vec<Item>,
    pub disk: Option<Contents>,
}

#[derive(Clone, Copy)]
pub struct Linker {
    target: Target,
    pub board: &'static Board,
    start_up_end: u16,
    /// Where the payload's bytes go.
    pub story_origin: u16,
}

/// A program whose size is known, though it may be too big to link.
pub struct Layout {
    pub footprint: Footprint,
    linker: Linker,
    story: Vec<u8>,
    disk: Option<Contents>,
    /// What goes below the hi-res page, if that is in use.
    below: String,
    /// Defines the variables, and holds all that follows the story.
    source: String,
    /// The name and the number of each piece of code.
    code: Vec<(String, usize)>,
    settings: Settings,
}

/// What start-up code is told. None of it changes that code's size.
#[derive(Default)]
struct Settings {
    near_used: u16,
    low_zeroed: u16,
    writes_tape: bool,
    /// Where each `rst` goes.
    vectors: Vec<String>,
    /// The address after the highest byte in use.
    end: usize,
}

impl Linker {
    pub fn new(target: Target) -> Result<Linker> {
        ensure!(Target::RAM_SIZES.contains(&target.ram_k), "RAM must be 16K, 32K or 48K");
        let board = Board::of(target);
        let mut linker = Linker { target, board, start_up_end: 0, story_origin: 0 };
        let start_up = linker.start_up(&Settings { end: target.ram_end(), ..Settings::default() });
        let stand_ins =
            [ENTRY, "key.resume", "link.stack_end", "link.below_end", "link.story", "link.end"]
                .map(|label| format!("{label} = *\n"));
        linker.start_up_end =
            linker.assemble(&(start_up + &stand_ins.concat()))?.symbols["link.story"];
        linker.story_origin = if target.wide { hires::PAGE.end } else { linker.start_up_end };
        Ok(linker)
    }

    pub fn lay_out(self, payload: Payload, object: &Object) -> Result<Layout> {
        let board = self.board;
        let font = hires::font();
        let files = [&[board.screen_drivers, &font], board.drivers].concat();
        let drivers = Drivers::called_by(&object.pieces, &files);
        let mut slots = self.slots(object, &drivers)?;
        let (object, vectors) = &restarts::shorten_calls(object, board, &mut slots);
        let memory = Memory::arrange(board, self.start_up_end, slots)?;
        let mut pieces: Vec<(&Piece, Part)> = Vec::new();
        pieces.extend(object.pieces.iter().map(|piece| (piece, part_of(piece))));
        pieces.extend(drivers.linked.iter().map(|piece| (piece, Part::Drivers)));

        // Tables come first, where their order does not change the length of any jump.
        pieces.sort_by_key(|(piece, _)| piece.kind == PieceKind::Code);
        let definitions = format!("{}\n{}", drivers.constants, self.definitions(&memory, object));
        let measure = |pieces: &[_], above| self.measure(&definitions, pieces, above);
        let above = match self.target.wide {
            true => {
                hires::divide(&mut pieces, (hires::PAGE.start - self.start_up_end).into(), measure)?
            }
            false => pieces.len(),
        };
        let sizes = measure(&pieces, above)?;
        let story_end = usize::from(self.story_origin) + payload.bytes.len();
        let (arranged, padding) = after_story(story_end, &pieces[..above], &sizes);
        let source = format!("{definitions}{arranged}link.end = *\n");

        let cache_start =
            story_end + sizes[..above].iter().sum::<usize>() + padding + memory.after_image;
        let most_frames = cache(object).map_or(0, |it| usize::from(it.size) / SECTOR_SIZE);
        let least_frames = LEAST_FRAMES.min(most_frames);
        let room = self.target.ram_end().saturating_sub(cache_start) / SECTOR_SIZE;
        let cache_size = room.clamp(least_frames, most_frames) * SECTOR_SIZE;

        let code = pieces.iter().zip(0..).filter(|((piece, part), _)| is_code(piece, *part));
        let code = code.map(|((piece, _), index)| (piece.name.clone(), index)).collect();
        let (mut functions, mut data) = (Vec::new(), payload.data);
        for (&(piece, part), size) in pieces.iter().zip(sizes) {
            let list = if is_code(piece, part) { &mut functions } else { &mut data };
            list.push(Item { name: piece.name.clone(), part, size });
        }
        data.push(Item { name: "padding".into(), part: Part::Engine, size: padding });
        data.extend(self.working_ram(&memory, object));
        data.push(Item { name: CACHE.into(), part: Part::Cache, size: cache_size });
        let paged = payload.disk.as_ref().map_or(0, |disk| disk.pages.len());
        let end = cache_start + cache_size;

        Ok(Layout {
            footprint: Footprint::new(self.target, end, paged, functions, data, payload.texts),
            linker: self,
            story: payload.bytes,
            disk: payload.disk,
            below: labelled_source(&pieces, above..pieces.len()),
            source,
            code,
            settings: Settings {
                near_used: memory.near_used,
                low_zeroed: memory.low_zeroed,
                writes_tape: drivers.uses("write_tape"),
                vectors: vectors.clone(),
                end: cache_start + least_frames * SECTOR_SIZE,
            },
        })
    }

    /// The size of each piece, when the first `above` follow the story and the rest come before it.
    /// The story itself is left out, since it might push them out of the address space.
    fn measure(
        &self,
        definitions: &str,
        pieces: &[(&Piece, Part)],
        above: usize,
    ) -> Result<Vec<usize>> {
        let Assembled { symbols, .. } = self.assemble(&format!(
            "link.is_placed = 0\n{definitions}org {}\n{}org {}\n{}link.end = *\n",
            self.start_up_end,
            labelled_source(pieces, above..pieces.len()),
            self.story_origin,
            labelled_source(pieces, 0..above)
        ))?;
        Ok((0..pieces.len()).map(|index| extent(&symbols, index).len()).collect())
    }

    fn slots(&self, object: &Object, drivers: &Drivers) -> Result<Vec<Slot>> {
        let own = |name: &str, label: &str, part, size| Slot {
            name: name.to_owned(),
            label: label.to_owned(),
            part,
            size,
            near: false,
            zeroed: false,
        };
        let used = self.board.variables().filter(|(label, _)| drivers.uses(label));
        let mut slots: Vec<Slot> = used
            .map(|&(label, size)| Slot {
                near: true,
                zeroed: true,
                ..own(label, label, Part::Drivers, size)
            })
            .collect();
        slots.extend(object.variables.iter().filter(|it| it.name != CACHE).map(slot_for));
        match self.board.stack_end {
            None => slots.push(own("stack", STACK, Part::Stack, object.stack)),
            Some(_) => ensure!(object.stack <= 256, "the program needs too deep a stack"),
        }
        Ok(slots)
    }

    fn definitions(&self, memory: &Memory, object: &Object) -> String {
        let mut source = match self.board.stack_end {
            Some(end) => format!("link.stack_end = {end}\nlink.stack_size = {}\n", object.stack),
            None => format!("link.stack_end = ({STACK} + {}) & $ffff\n", object.stack),
        };
        source += &define(&[("model_3", (self.target.machine == Machine::Trs80Model3).into())]);
        if let Some(Variable { label, size, .. }) = cache(object) {
            source += &format!(
                "link.cache = link.end + {}\n{label} = link.cache\nlink.most_frames = {}\n",
                memory.after_image,
                usize::from(*size) / SECTOR_SIZE
            );
        }
        for (Slot { label, .. }, place) in &memory.places {
            source += &match place {
                Place::At(address) => format!("{label} = {address}\n"),
                Place::AfterImage(offset) => format!("{label} = link.end + {offset}\n"),
            };
        }
        source
    }

    /// All that is neither code nor story.
    fn working_ram(&self, memory: &Memory, object: &Object) -> Vec<Item> {
        let item =
            |name: &str, part, size: u16| Item { name: name.into(), part, size: size.into() };
        let mut items = vec![item("start-up code", Part::Drivers, memory.bare_start_up)];
        items.extend(memory.places.iter().map(|(slot, _)| item(&slot.name, slot.part, slot.size)));
        items.extend(
            self.board.fixed_ram.iter().map(|(name, size)| item(name, Part::Drivers, *size)),
        );
        items.extend(self.board.stack_end.map(|_| item("stack", Part::Stack, object.stack)));
        items
    }

    fn start_up(&self, settings: &Settings) -> String {
        let Self { target, board, .. } = self;
        let needed = target.smallest_reaching(settings.end).unwrap_or(*target);
        let values = [
            ("lower_case", (target.machine.has_lower_case() && !target.wide).into()),
            ("is_packed", 0),
            ("wide", target.wide.into()),
            ("ram_k", needed.ram_k.into()),
            ("last_byte", settings.end - 1),
            ("near", board.near.start.into()),
            ("near_used", settings.near_used.into()),
            ("low", board.low.start.into()),
            ("low_zeroed", settings.low_zeroed.into()),
            ("is_on_disk", (target.medium == Medium::Disk).into()),
            ("writes_tape", settings.writes_tape.into()),
        ];
        let vectors = restarts::definitions(board, &settings.vectors);
        format!(
            "{vectors}{}link.main = {ENTRY}\nlink.above_size = link.end - link.story\n\
             link.summed = link.below_end - link.entry + link.above_size\norg {}\n{}",
            define(&values),
            board.origin,
            board.start_up
        )
    }

    fn assemble(&self, source: &str) -> Result<Assembled> {
        asm::assemble(self.board.cpu, source).context("cannot assemble the image")
    }
}

impl Layout {
    pub fn link(self) -> Result<Image> {
        let Layout { footprint, linker, story, disk, below, source, code, settings } = self;
        footprint.ensure_fits()?;
        let Assembled { origin, mut bytes, symbols } = linker.assemble(&format!(
            "link.is_placed = 1\n{}link.start_up_end = *\nassert * == {}\n\
             {below}link.below_end = *\norg {}\nlink.story:\nds {}\n{source}",
            linker.start_up(&settings),
            linker.start_up_end,
            linker.story_origin,
            story.len()
        ))?;
        let offset = |label| usize::from(symbols[label] - origin);
        bytes[offset("link.story")..][..story.len()].copy_from_slice(&story);
        bytes.drain(offset("link.below_end")..offset("link.story"));
        set_sum(&mut bytes);
        let entry = symbols["link.entry"];
        let code = code.into_iter().map(|(name, index)| (name, extent(&symbols, index))).collect();
        Ok(Image { target: linker.target, origin, bytes, entry, symbols, code, footprint, disk })
    }
}

/// The source of the pieces that follow the story, and how much padding their tables need.
fn after_story(story_end: usize, pieces: &[(&Piece, Part)], sizes: &[usize]) -> (String, usize) {
    let table_count = pieces.partition_point(|(piece, _)| piece.kind != PieceKind::Code);
    let table = |id: usize| Table {
        id,
        size: sizes[id],
        needs_one_page: pieces[id].0.kind == PieceKind::PagedTable,
    };
    let tables = tables::arrange(story_end, &Vec::from_iter((0..table_count).map(table)));
    let mut source = String::new();
    for (padding, table) in &tables {
        source += &format!("ds {padding}\n{}", labelled_source(pieces, table.id..table.id + 1));
    }
    source += &labelled_source(pieces, table_count..pieces.len());
    (source, tables.iter().map(|(padding, _)| padding).sum())
}

/// A driver that must lie within a page is placed as a table is.
fn is_code(piece: &Piece, part: Part) -> bool {
    piece.kind == PieceKind::Code || part == Part::Drivers
}

/// The numbered pieces, each between the labels that [`extent`] looks for.
fn labelled_source(pieces: &[(&Piece, Part)], indexes: Range<usize>) -> String {
    let labelled = |index: usize| {
        format!("link.piece{index} = *\n{}\nlink.after{index} = *\n", pieces[index].0.assembly)
    };
    indexes.map(labelled).collect()
}

fn extent(symbols: &BTreeMap<String, u16>, index: usize) -> Range<usize> {
    let address = |label| usize::from(symbols[&format!("link.{label}{index}")]);
    address("piece")..address("after")
}

fn cache(object: &Object) -> Option<&Variable> {
    object.variables.iter().find(|variable| variable.name == CACHE)
}

/// Some of the story's tables reach the image by way of the compiler.
fn part_of(piece: &Piece) -> Part {
    let table = (piece.kind != PieceKind::Code).then_some(&piece.name);
    table.and_then(|name| rushlight_story::Part::of_field(name)).map_or(Part::Engine, Part::from)
}

/// The engine writes its arrays, and compiled code its locals, before reading them.
fn slot_for(variable: &Variable) -> Slot {
    let Variable { name, label, size, zero_page } = variable.clone();
    let is_frames = name == FRAMES;
    let part = if is_frames { Part::Stack } else { Part::State };
    Slot { name, label, part, size, near: zero_page, zeroed: size <= 2 && !is_frames }
}

pub fn set_sum(image: &mut [u8]) {
    let (sum, summed) = image.split_at_mut(SUM_SIZE);
    sum.copy_from_slice(&checksum(summed));
}

/// The sum of the bytes, and the sum of its running values, which makes their order count.
fn checksum(bytes: &[u8]) -> [u8; SUM_SIZE] {
    bytes.iter().fold([0, 0], |[sum, sums], byte| {
        let sum = sum.wrapping_add(*byte);
        [sum, sums.wrapping_add(sum)]
    })
}
