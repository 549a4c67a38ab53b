//! Chooses the pairs that make a game's texts smallest.
//!
//! The commonest neighbours are joined until the codes run out. Then, again and again, the texts
//! are parsed afresh in the fewest codes, and the least useful pairs give way to new ones.

use rushlight_engine::format::PAIR_DEPTH_LIMIT;

pub type Symbol = u8;

/// A pair's entry in the table.
const PAIR_COST: usize = 2;
/// Keeps long runs of one character from making pairs of any length.
const LONGEST_SPELLING: usize = 64;
const _: () = assert!(LONGEST_SPELLING <= PAIR_DEPTH_LIMIT, "a pair is no deeper than it is long");
/// Characters to be parsed over all rounds, so that time stays in step with the text's size.
const EFFORT: usize = 400_000;
const MOST_ROUNDS: usize = 60;

#[derive(Clone)]
pub struct Pairs {
    /// By symbol. A literal has no halves, and a free symbol no spelling either.
    halves: Vec<Option<(Symbol, Symbol)>>,
    spellings: Vec<Vec<u8>>,
}

pub fn choose(texts: &[Vec<u8>], literal_count: usize) -> Pairs {
    let spelling = |symbol| if symbol < literal_count { vec![symbol as u8] } else { Vec::new() };
    let mut best = Pairs { halves: vec![None; 256], spellings: (0..256).map(spelling).collect() };
    best.grow(&mut texts.to_vec());
    let mut best_parse = best.parse(texts);

    let characters = texts.iter().map(Vec::len).sum::<usize>().max(1);
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..(EFFORT / characters).clamp(2, MOST_ROUNDS) {
        let mut trial = best.clone();
        trial.prune(&best_parse, &mut random);
        trial.grow(&mut trial.parse(texts));
        let parse = trial.parse(texts);
        if trial.size(&parse) <= best.size(&best_parse) {
            (best, best_parse) = (trial, parse);
        }
    }
    best
}

impl Pairs {
    pub fn halves(&self, symbol: Symbol) -> Option<(Symbol, Symbol)> {
        self.halves[usize::from(symbol)]
    }

    pub fn spelling(&self, symbol: Symbol) -> &[u8] {
        &self.spellings[usize::from(symbol)]
    }

    pub fn pair_symbols(&self) -> impl Iterator<Item = Symbol> {
        (0..=255).filter(|&symbol| self.halves(symbol).is_some())
    }

    /// How many right halves wait at once while the symbol is expanded.
    pub fn depth(&self, symbol: Symbol) -> usize {
        self.halves(symbol).map_or(0, |(left, right)| (self.depth(left) + 1).max(self.depth(right)))
    }

    fn size(&self, parse: &[Vec<Symbol>]) -> usize {
        parse.iter().map(Vec::len).sum::<usize>() + self.pair_symbols().count() * PAIR_COST
    }

    /// Joins the commonest neighbours while that pays and symbols are free.
    fn grow(&mut self, parse: &mut [Vec<Symbol>]) {
        let mut counts = vec![0u32; 1 << 16];
        while let Some(free) = self.spellings.iter().position(Vec::is_empty) {
            let Some((left, right)) = self.commonest(parse, &mut counts) else { return };
            self.halves[free] = Some((left, right));
            self.spellings[free] = [self.spelling(left), self.spelling(right)].concat();
            for symbols in parse.iter_mut() {
                symbols.dedup_by(|next, kept| {
                    let joins = (*kept, *next) == (left, right);
                    if joins {
                        *kept = free as Symbol;
                    }
                    joins
                });
            }
        }
    }

    /// `counts` is scratch space, given and left as zeros.
    fn commonest(&self, parse: &[Vec<Symbol>], counts: &mut [u32]) -> Option<(Symbol, Symbol)> {
        let neighbours = || parse.iter().flat_map(|symbols| symbols.windows(2));
        let slot = |pair: &[Symbol]| usize::from(u16::from_le_bytes([pair[0], pair[1]]));
        let mut best = (PAIR_COST as u32, None);
        for pair in neighbours() {
            let count = &mut counts[slot(pair)];
            *count += 1;
            if *count > best.0
                && self.spelling(pair[0]).len() + self.spelling(pair[1]).len() <= LONGEST_SPELLING
            {
                best = (*count, Some((pair[0], pair[1])));
            }
        }
        neighbours().for_each(|pair| counts[slot(pair)] = 0);
        best.1
    }

    /// Frees some pairs that no other is made of, the seldom used ones most likely.
    fn prune(&mut self, parse: &[Vec<Symbol>], random: &mut fastrand::Rng) {
        let mut uses = [0usize; 256];
        parse.iter().flatten().for_each(|&symbol| uses[usize::from(symbol)] += 1);
        // A `usize` would be drawn differently on a 32-bit computer.
        for _ in 0..random.u64(2..16) {
            let mut is_half = [false; 256];
            for &(left, right) in self.halves.iter().flatten() {
                is_half[usize::from(left)] = true;
                is_half[usize::from(right)] = true;
            }
            let leaves = self.pair_symbols().map(usize::from).filter(|&symbol| !is_half[symbol]);
            let Some(symbol) = leaves.min_by_key(|&it| uses[it] as u64 * random.u64(8..40)) else {
                return;
            };
            if let Some((left, right)) = self.halves[symbol].take() {
                uses[usize::from(left)] += uses[symbol];
                uses[usize::from(right)] += uses[symbol];
            }
            self.spellings[symbol].clear();
        }
    }

    /// Each text in the fewest symbols.
    pub fn parse(&self, texts: &[Vec<u8>]) -> Vec<Vec<Symbol>> {
        let trie = Trie::new(&self.spellings);
        texts.iter().map(|text| self.shortest(text, &trie)).collect()
    }

    fn shortest(&self, text: &[u8], trie: &Trie) -> Vec<Symbol> {
        // From each position: how many symbols finish the text, and the first of them.
        let mut best = vec![(0, 0); text.len() + 1];
        for start in (0..text.len()).rev() {
            let choices = trie.prefixes(&text[start..]);
            let costs = choices.map(|(length, symbol)| (best[start + length].0 + 1, symbol));
            best[start] = costs.min().expect("every character has a literal");
        }
        let mut symbols = Vec::new();
        let mut position = 0;
        while position < text.len() {
            symbols.push(best[position].1);
            position += self.spelling(best[position].1).len();
        }
        symbols
    }
}

/// The symbols by their spellings. Node 0 is the root, and so stands for no child.
struct Trie {
    children: Vec<[u16; 128]>,
    symbols: Vec<Option<Symbol>>,
}

impl Trie {
    fn new(spellings: &[Vec<u8>]) -> Trie {
        let mut trie = Trie { children: vec![[0; 128]], symbols: vec![None] };
        for (symbol, spelling) in spellings.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let mut node = 0;
            for &literal in spelling {
                if trie.children[node][usize::from(literal)] == 0 {
                    trie.children[node][usize::from(literal)] = trie.children.len() as u16;
                    trie.children.push([0; 128]);
                    trie.symbols.push(None);
                }
                node = usize::from(trie.children[node][usize::from(literal)]);
            }
            trie.symbols[node] = Some(symbol as Symbol);
        }
        trie
    }

    /// The symbols that the text starts with, each with its length.
    fn prefixes(&self, text: &[u8]) -> impl Iterator<Item = (usize, Symbol)> {
        let nodes = text.iter().scan(0, |node, &literal| {
            *node = usize::from(self.children[*node][usize::from(literal)]);
            (*node != 0).then_some(*node)
        });
        (1..).zip(nodes).filter_map(|(length, node)| Some((length, self.symbols[node]?)))
    }
}
