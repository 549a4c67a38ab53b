//! Texts, as codes. The engine's `text` module describes the format.

use rushlight_engine::Cursor;
use rushlight_engine::format::{END, LITERAL_OFFSET, NEW_LINE};

use super::pairs::{self, Symbol};
use super::{Memory, Part};

/// Paged texts are all indexed, since to skip one might mean reading it.
const TEXTS_PER_INDEX: u16 = 8;

#[derive(Clone, Debug)]
pub struct Tables {
    pub first_pair: u8,
    pub final_pairs: u8,
    pub lefts: Vec<u8>,
    pub rights: Vec<u8>,
    pub texts_per_index: u16,
    pub index: Vec<Cursor>,
    /// The most codes that wait while a pair is expanded.
    pub depth: usize,
}

/// Also gives the size of each text.
pub fn pack(
    texts: &[&String],
    lower_case: bool,
    is_paged: bool,
    memory: &mut Memory,
) -> (Tables, Vec<usize>) {
    let texts_per_index = if is_paged { 1 } else { TEXTS_PER_INDEX };
    let texts: Vec<Vec<u8>> = texts.iter().map(|text| literals(text, lower_case)).collect();
    let literal_count = usize::from(*texts.iter().flatten().max().unwrap_or(&END)) + 1;
    let pairs = pairs::choose(&texts, literal_count);

    let is_final = |symbol: Symbol| pairs.spelling(symbol).last() == Some(&END);
    let mut order: Vec<Symbol> = pairs.pair_symbols().collect();
    order.sort_by_key(|&symbol| is_final(symbol));
    // With no pairs, the highest code stands for them all and is never used.
    let first_pair = 256 - order.len().max(1);
    let mut codes: Vec<u8> = (0..=255).collect();
    for (position, &symbol) in order.iter().enumerate() {
        codes[usize::from(symbol)] = (first_pair + position) as u8;
    }
    let code = |symbol: Symbol| codes[usize::from(symbol)];
    let (lefts, rights) = order
        .iter()
        .filter_map(|&symbol| pairs.halves(symbol))
        .map(|(left, right)| (code(left), code(right)))
        .unzip();

    let mut index = Vec::new();
    let mut sizes = Vec::new();
    for (number, symbols) in pairs.parse(&texts).into_iter().enumerate() {
        let start =
            memory.place(Part::Text, &symbols.iter().map(|&it| code(it)).collect::<Vec<_>>());
        if number % usize::from(texts_per_index) == 0 {
            index.push(start);
        }
        sizes.push(symbols.len());
    }
    let tables = Tables {
        first_pair: first_pair as u8,
        final_pairs: order.iter().filter(|&&symbol| is_final(symbol)).count() as u8,
        lefts,
        rights,
        texts_per_index,
        index,
        depth: order.iter().map(|&symbol| pairs.depth(symbol)).max().unwrap_or(0),
    };
    (tables, sizes)
}

fn literals(text: &str, lower_case: bool) -> Vec<u8> {
    let literal = |character: u8| match character {
        b'\n' => NEW_LINE,
        _ if lower_case => character - LITERAL_OFFSET,
        _ => character.to_ascii_uppercase() - LITERAL_OFFSET,
    };
    text.bytes().map(literal).chain([END]).collect()
}
