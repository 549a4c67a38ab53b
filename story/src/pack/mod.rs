//! Turns a model into the engine's tables, and proves that it is within the engine's limits.

mod disk;
mod emit;
mod encode;
mod folds;
mod grammar;
mod locals;
mod origins;
mod pairs;
mod peephole;
mod possible;
mod program;
mod properties;
mod state;
mod text;
mod traits;
mod words;

use anyhow::{Result, ensure};
use rushlight_engine::format::{FRAME_LIMIT, SECTOR_SIZE};
use rushlight_engine::{Cursor, Op, Story};

pub use self::disk::DiskPlan;
pub use self::origins::RuleCode;
use crate::model::{Model, Variable};

/// Two words fit with room to spare, and it stays on one row of the narrowest screen.
const TWO_WORD_LINE: u8 = 30;
const SENTENCE_LINE: u8 = 96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dice {
    /// Stirred by the timing of keys. The host has none, and picks a seed instead.
    #[default]
    Timed,
    Seeded(u64),
    /// Every roll gives this.
    Fixed(u8),
}

#[derive(Clone, Copy, Debug)]
pub struct Packing {
    /// Where `Packed::bytes` will be. On the host, 0.
    pub origin: u16,
    pub lower_case: bool,
    pub dice: Dice,
    pub storage: Storage,
}

impl Packing {
    pub fn for_host(dice: Dice) -> Packing {
        Packing { origin: 0, lower_case: true, dice, storage: Storage::Files }
    }
}

/// What the game saves to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Files,
    Tape,
    Disk(DiskPlan),
}

/// What a byte of the game is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Text,
    Rules,
    Words,
    State,
}

impl Part {
    /// The part that one of the engine's tables or variables belongs to, by its field path.
    pub fn of_field(path: &str) -> Option<Part> {
        match path.trim_start_matches("story.") {
            "pair_lefts" | "pair_rights" | "text_index" | "disk.page_sums" => Some(Part::Text),
            "ops" | "fold_ops" | "fold_offsets" | "routines" => Some(Part::Rules),
            "property_values" | "property_firsts" | "property_counts" => Some(Part::Rules),
            "trait_rows" | "trait_bits" => Some(Part::Rules),
            "restore_word" | "slot_verbs" => Some(Part::Words),
            path if path.starts_with("grammar.") => Some(Part::Words),
            "initial" | "state_rows" | "state" | "spare" => Some(Part::State),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Packed {
    /// To be placed at the origin.
    pub bytes: Vec<u8>,
    /// The text of a paged game, in whole sectors.
    pub pages: Vec<u8>,
    /// How `bytes` divides, in order.
    pub parts: Vec<(Part, usize)>,
    /// Each text and its packed size.
    pub texts: Vec<(String, usize)>,
    /// Each routine's name and size.
    pub routines: Vec<(String, usize)>,
    pub dice: Dice,
    text: text::Tables,
    rules: encode::Tables,
    words: words::Tables,
    grammar: grammar::Tables,
    properties: properties::Tables,
    traits: traits::Tables,
    state: state::Layout,
    disk: disk::Tables,
    call_depth: usize,
}

/// What the cross-compiler needs to build the engine for one game.
#[derive(Clone, Debug)]
pub struct Bindings {
    /// The value of the field `story`, but for `story.bytes`, which is the machine's memory.
    pub story: String,
    /// How many elements each of the engine's arrays needs, by field path.
    pub lengths: Vec<(&'static str, u16)>,
}

/// The bytes that cursors read, as they are laid down.
struct Memory {
    origin: u16,
    bytes: Vec<u8>,
    parts: Vec<(Part, usize)>,
}

impl Memory {
    fn at(origin: u16) -> Memory {
        Memory { origin, bytes: Vec::new(), parts: Vec::new() }
    }

    /// `pack` refuses the game if this has wrapped.
    fn cursor(&self) -> Cursor {
        Cursor((usize::from(self.origin) + self.bytes.len()) as u16)
    }

    fn place(&mut self, part: Part, bytes: &[u8]) -> Cursor {
        let start = self.cursor();
        self.bytes.extend(bytes);
        match self.parts.last_mut() {
            Some((last, size)) if *last == part => *size += bytes.len(),
            _ => self.parts.push((part, bytes.len())),
        }
        start
    }
}

pub fn pack(model: &Model, packing: Packing) -> Result<Packed> {
    let plan = if let Storage::Disk(plan) = packing.storage { Some(plan) } else { None };
    let is_paged = plan.is_some_and(|plan| plan.is_paged);
    let (program, state) = program::compile(model, is_paged)?;
    let mut memory = Memory::at(packing.origin);
    // The first page is numbered 1.
    let mut pages = Memory::at(SECTOR_SIZE as u16);

    let texts: Vec<&String> = model.names.iter().chain(&program.messages).collect();
    let text_memory = if is_paged { &mut pages } else { &mut memory };
    let (text, text_sizes) = text::pack(&texts, packing.lower_case, is_paged, text_memory);
    let mut pages = pages.bytes;
    pages.resize(pages.len().next_multiple_of(SECTOR_SIZE), 0);
    let disk = plan.map(|plan| disk::lay_out(plan, state.initial.len(), &pages)).transpose()?;
    let (rules, routine_sizes) = encode::encode(&program, &mut memory);
    let properties = properties::pack(model, &program, &mut memory);
    let words = words::pack(model, packing, &mut memory)?;
    let grammar = grammar::pack(model, &program, &state, &mut memory)?;

    let room = usize::from(u16::MAX - packing.origin);
    ensure!(
        memory.bytes.len() <= room,
        "the game's text and rules pack to {} bytes, and the limit is {room}",
        memory.bytes.len()
    );
    Ok(Packed {
        bytes: memory.bytes,
        pages,
        disk: disk.unwrap_or_default(),
        parts: memory.parts,
        texts: texts.into_iter().cloned().zip(text_sizes).collect(),
        routines: program.routines.iter().map(|it| it.name.clone()).zip(routine_sizes).collect(),
        dice: packing.dice,
        call_depth: program.call_depth,
        text,
        rules,
        words,
        grammar,
        properties,
        traits: traits::pack(model, &program.traits),
        state,
    })
}

impl Packed {
    /// The tables as the engine takes them. The host can play them if the origin is 0.
    pub fn story(&self) -> Story<'_> {
        let Packed { text, rules, words, grammar, properties, traits, state, .. } = self;
        let line_size = if grammar.sentences { SENTENCE_LINE } else { TWO_WORD_LINE };
        Story {
            bytes: &self.bytes,
            first_pair: text.first_pair,
            final_pairs: text.final_pairs,
            pair_lefts: &text.lefts,
            pair_rights: &text.rights,
            texts_per_index: text.texts_per_index,
            text_index: &text.index,
            first_message: u16::from(state.last_thing.0) + 1,
            ops: &rules.ops,
            first_with_operand: rules.first_with_operand,
            first_with_variable: rules.first_with_variable,
            first_negated: rules.first_negated,
            first_negated_constant: rules.first_negated_constant,
            first_fold: rules.first_fold,
            short_ifs: rules.short_ifs,
            fold_ops: &rules.fold_ops,
            fold_offsets: &rules.fold_offsets,
            routines: &rules.routines,
            first_performed: rules.first_performed,
            halt: rules.halt,
            long_operands: rules.ops.iter().any(|op| matches!(op, Op::High | Op::Amount)),
            signed_numbers: state.signed_numbers,
            line_size,
            word_length: words.word_length.unwrap_or(line_size),
            key_size: words.key_size,
            buckets: words.buckets,
            last_bucket: words.last_bucket,
            verbs: words.verbs,
            nouns: words.nouns,
            nouns_end: words.nouns_end,
            restore_word: &words.restore_word,
            echoes_lower_case: words.echoes_lower_case,
            sentences: grammar.sentences,
            grammar: grammar.for_engine(),
            unknown_noun: words.unknown_noun,
            unknown_verb: words.unknown_verb,
            first_thing: state.first_thing,
            last_thing: state.last_thing,
            player: state.player,
            directions: state.directions,
            nested: state.nested,
            can_shut: state.can_shut,
            here: state.variable(Variable::HERE),
            property_values: &properties.values,
            property_firsts: &properties.firsts,
            property_counts: &properties.counts,
            initial: &state.initial,
            flags_at: state.flags_at,
            state_rows: &state.state_rows,
            trait_rows: &traits.rows,
            trait_bits: &traits.bits,
            numbers_at: state.numbers_at,
            parents_at: state.parents_at,
            block_at: state.block_at,
            slot_verbs: &words.slot_verbs,
            disk: self.disk.for_engine(),
            seed: match self.dice {
                Dice::Timed => None,
                // Mixed, so that seeds 1 and 2 do not start with nearly the same roll.
                Dice::Seeded(seed) => Some((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16),
                Dice::Fixed(_) => Some(0),
            },
            fixed_roll: if let Dice::Fixed(roll) = self.dice { Some(roll) } else { None },
        }
    }

    pub fn bindings(&self) -> Bindings {
        let things =
            usize::from(self.state.last_thing.0) + 1 - usize::from(self.state.first_thing.0);
        let sectors = usize::from(self.disk.for_engine().sectors_per_save);
        let frames = (self.pages.len() / SECTOR_SIZE).clamp(1, FRAME_LIMIT);
        let lengths = [
            ("nouns.best.things", things),
            ("nouns.chosen.things", things),
            ("nouns.them.things", things),
            ("state", self.state.block_at + self.state.initial.len()),
            ("spare", self.state.initial.len().max(sectors * SECTOR_SIZE)),
            ("pager.pages", frames),
            ("pager.frames", frames),
            ("pager.cache", frames * SECTOR_SIZE),
            ("line", usize::from(self.story().line_size) + 1),
            ("pending_codes", self.text.depth.max(1)),
            ("words.key.bytes", usize::from(self.words.key_size)),
            ("rules.returns", self.call_depth),
        ];
        Bindings {
            story: format!("{:?}", Story { bytes: &[], ..self.story() }),
            lengths: lengths.into_iter().map(|(path, length)| (path, length as u16)).collect(),
        }
    }

    /// Where a variable that is not a local lies in the engine's state.
    pub fn position_of(&self, variable: Variable) -> u8 {
        self.state.variable(variable).0
    }

    /// The bytes that start every save of this game.
    pub fn stamp(&self) -> &[u8] {
        &self.state.initial[..rushlight_engine::format::STAMP_SIZE]
    }
}
